#include "range/channel.h"

#include "range/srgb.h"
#include "texture/convert.h"

static double clamp(double x, double low, double high) { return x > low ? gr_lesser(x, high) : low; }

static gr_reals clamp_reals(gr_reals x, double least) {
    return (gr_reals){clamp(x.low, least, 1), __builtin_isnan(x.high) ? 1 : clamp(x.high, least, 1)};
}

gr_reals gr_words_clamp(gr_words words, double least) {
    gr_reals x = {(double)gr_bits_float(words.low), (double)gr_bits_float(words.high)};
    bool low_nan = __builtin_isnan(x.low), high_nan = __builtin_isnan(x.high);
    if (!low_nan && !high_nan) return clamp_reals(x, least);
    if (low_nan && high_nan && !((words.low ^ words.high) >> 31)) return (gr_reals){0, 0};
    return gr_reals_unite(clamp_reals(x, least), (gr_reals){0, 0});
}

static bool is_signed_float(const gr_format_info *format, int c) {
    return format->type[c] == GR_TYPE_FLOAT && format->bits[c] >= 16;
}

static int64_t float_code(uint32_t n, uint32_t bits) {
    return bits >= 16 && n >> (bits - 1) ? -1 - (int64_t)(n & gr_channel_max(bits - 1)) : n;
}

static uint32_t float_pattern(int64_t code, uint32_t bits) {
    return code < 0 ? (uint32_t)(-1 - code) | 1u << (bits - 1) : (uint32_t)code;
}

GR_INLINE double float_value(int64_t code, uint32_t bits) {
    uint32_t n = float_pattern(code, bits);
    return (double)(bits == 32 ? gr_bits_float(n) : gr_small_to_float(n, bits));
}

GR_INLINE int64_t load(const gr_format_info *format, int c, const uint8_t *texel) {
    uint32_t word = 0, bits = format->bits[c];
    if (!bits) return 0;
    gr_texel_copy(&word, texel + (size_t)format->shift[c] / 32 * 4, gr_min_u32(format->bytes, 4));
    uint32_t n = word >> format->shift[c] % 32 & gr_channel_max(bits);
    if (format->type[c] == GR_TYPE_FLOAT) return float_code(n, bits);
    return format->type[c] == GR_TYPE_SNORM || format->type[c] == GR_TYPE_SINT ? (int64_t)gr_sign_extend(n, bits) : n;
}

GR_INLINE void store(const gr_format_info *format, int c, int64_t code, uint8_t *texel) {
    uint32_t word = 0, bits = format->bits[c], shift = format->shift[c] % 32, bytes = gr_min_u32(format->bytes, 4);
    if (!bits) return;
    uint32_t n = is_signed_float(format, c) ? float_pattern(code, bits) : (uint32_t)code & gr_channel_max(bits);
    texel += (size_t)format->shift[c] / 32 * 4;
    gr_texel_copy(&word, texel, bytes);
    word = (word & ~(gr_channel_max(bits) << shift)) | n << shift;
    gr_texel_copy(texel, &word, bytes);
}

gr_codes gr_codes_load(const gr_format_info *format, int c, const void *low, const void *high) {
    return (gr_codes){load(format, c, low), load(format, c, high)};
}

void gr_codes_store(const gr_format_info *format, int c, gr_codes codes, void *low, void *high) {
    store(format, c, codes.low, low);
    store(format, c, codes.high, high);
}

/* The nearest float on one side of `x`: above for a `side` of 1, below for -1. A NaN gives that side's last code. */
GR_INLINE int64_t float_beside(double x, uint32_t bits, int side) {
    int64_t most = gr_channel_max(bits < 16 ? bits : bits - 1);
    if (__builtin_isnan(x)) return side > 0 ? most : bits < 16 ? 0 : -1 - most;
    if (bits < 16 && x <= 0) return 0;
    int64_t code = float_code(bits == 32 ? gr_float_bits((float)x) : gr_float_to_small((float)x, bits), bits);
    return float_value(code, bits) * side < x * side ? code + side : code;
}

static gr_codes float_codes(gr_reals x, uint32_t bits) {
    return (gr_codes){float_beside(x.low, bits, -1), float_beside(x.high, bits, 1)};
}

/* Whether `x` is zero, or well within the normal halves, where rounding only drops low bits. */
static bool is_ordinary(double x) { return x == 0 || (__builtin_fabs(x) >= 0x1p-14 && __builtin_fabs(x) < 0x1p15); }

static double drop_bits(double x, uint64_t dropped, bool away_from_zero) {
    uint64_t word;
    memcpy(&word, &x, sizeof word);
    word = (word + (away_from_zero ? dropped : 0)) & ~dropped;
    memcpy(&x, &word, sizeof x);
    return x;
}

gr_reals gr_reals_round_out(gr_reals x, uint32_t bits) {
    uint64_t dropped = (UINT64_C(1) << (bits == 32 ? 52 - 23 : 52 - 10)) - 1;
    if (is_ordinary(x.low) && is_ordinary(x.high))
        return (gr_reals){drop_bits(x.low, dropped, x.low < 0), drop_bits(x.high, dropped, x.high > 0)};
    if (bits == 32 && x.low > 0 && x.low < 0x1p-126) x.low = 0;
    if (bits == 32 && x.high < 0 && x.high > -0x1p-126) x.high = 0;
    gr_codes codes = float_codes(x, bits);
    return (gr_reals){float_value(codes.low, bits), float_value(codes.high, bits)};
}

static bool is_srgb(const gr_format_info *format, int c, bool srgb) {
    return srgb && c < 3 && format->type[c] == GR_TYPE_UNORM && !format->depth;
}

/* Our own rules, NVIDIA's, for widths of which no specification speaks or that it reads through 8 bits. */
static int64_t own_code(const gr_format_info *format, int c, bool srgb, double x) {
    uint8_t texel[16];
    gr_color color = {{0}};
    color.f[c] = (float)x;
    gr_texel_pack(format, color, srgb, texel);
    return load(format, c, texel);
}

static double own_value(const gr_format_info *format, int c, bool srgb, int64_t code) {
    uint8_t texel[16] = {0};
    store(format, c, code, texel);
    return (double)gr_texel_unpack(format, texel, srgb).f[c];
}

static gr_codes srgb_codes(const gr_format_info *format, int c, gr_reals x) {
    gr_reals position = {(double)gr_srgb_position((float)x.low) / 255, (double)gr_srgb_position((float)x.high) / 255};
    gr_codes codes = gr_unorm_codes(position, gr_channel_max(format->bits[c]), GR_EITHER_CODE);
    if (format->bits[c] == 8) return codes;
    return gr_codes_unite(codes, (gr_codes){own_code(format, c, true, x.low), own_code(format, c, true, x.high)});
}

gr_codes gr_codes_of_reals(const gr_format_info *format, int c, bool srgb, gr_reals x, double tolerance) {
    uint32_t bits = format->bits[c];
    /* Arithmetic may give either zero, and NaN of either sign. */
    if (__builtin_isnan(x.low) || __builtin_isnan(x.high)) x.low = x.high = __builtin_nan("");
    if (format->type[c] == GR_TYPE_FLOAT)
        return float_codes((gr_reals){x.low == 0 ? -0.0 : x.low, x.high == 0 ? 0.0 : x.high}, bits);
    if (bits < 8 || format->depth) tolerance = GR_EITHER_CODE;
    if (format->type[c] == GR_TYPE_SNORM) {
        uint32_t most = gr_channel_max(bits - 1);
        x = clamp_reals(x, -1);
        gr_codes codes = gr_unorm_codes((gr_reals){(x.low + 1) / 2, (x.high + 1) / 2}, 2 * most, tolerance);
        return (gr_codes){codes.low - most, codes.high - most};
    }
    x = clamp_reals(x, 0);
    return is_srgb(format, c, srgb) ? srgb_codes(format, c, x) : gr_unorm_codes(x, gr_channel_max(bits), tolerance);
}

gr_reals gr_reals_of_codes(const gr_format_info *format, int c, bool srgb, gr_codes codes) {
    uint32_t bits = format->bits[c];
    if (!bits) return (gr_reals){c == 3, c == 3};
    if (format->type[c] == GR_TYPE_FLOAT)
        return (gr_reals){float_value(codes.low, bits), float_value(codes.high, bits)};
    double most = gr_channel_max(bits - (format->type[c] == GR_TYPE_SNORM));
    gr_reals x = {gr_greater((double)codes.low / most, -1), gr_greater((double)codes.high / most, -1)};
    srgb = is_srgb(format, c, srgb);
    if (srgb)
        x = (gr_reals){(double)gr_srgb_beside((float)(255 * x.low), -1),
                       (double)gr_srgb_beside((float)(255 * x.high), 1)};
    if (!srgb && !gr_format_dropped_bits(format, c)) return x;
    return gr_reals_unite(x, (gr_reals){own_value(format, c, srgb, codes.low), own_value(format, c, srgb, codes.high)});
}

static gr_codes integer_codes(gr_words words, uint32_t bits, bool is_signed) {
    bool negative = words.high >> 31, mixed = words.low >> 31 != negative;
    uint32_t least = negative ? words.high : words.low, most = negative ? words.low : words.high;
    if (is_signed)
        return (gr_codes){gr_saturate_sint(mixed ? INT32_MIN : (int32_t)least, bits),
                          gr_saturate_sint((int32_t)most, bits)};
    return (gr_codes){gr_saturate_uint(mixed ? 0 : least, bits), gr_saturate_uint(mixed ? words.low : most, bits)};
}

gr_codes gr_codes_of_words(const gr_format_info *format, int c, bool srgb, gr_words words) {
    uint32_t bits = format->bits[c];
    gr_reals x = {(double)gr_bits_float(words.low), (double)gr_bits_float(words.high)};
    switch (format->type[c]) {
    case GR_TYPE_UNORM: return gr_codes_of_reals(format, c, srgb, gr_words_clamp(words, 0), GR_NEAREST_CODE);
    case GR_TYPE_SNORM: return gr_codes_of_reals(format, c, srgb, gr_words_clamp(words, -1), GR_NEAREST_CODE);
    case GR_TYPE_FLOAT:
        if (bits == 32) return (gr_codes){float_code(words.low, 32), float_code(words.high, 32)};
        if (__builtin_isnan(x.low) || __builtin_isnan(x.high)) x.low = x.high = __builtin_nan("");
        return float_codes(x, bits);
    default: return integer_codes(words, bits, format->type[c] == GR_TYPE_SINT);
    }
}
