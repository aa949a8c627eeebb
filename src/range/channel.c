#include "range/channel.h"

#include "texture/convert.h"
#include "texture/srgb.h"

/* How far a decoded sRGB value may be from the curve, in 8-bit codes: Direct3D 11.3, 3.2.3. */
static const double SRGB_DECODING = 0.5;

/* The standard curve at each 8-bit code. Straight lines between them are within 0.02 of a code of it. */
static const float curve[256] = {0,
                                 0.000303527f,
                                 0.000607054f,
                                 0.000910581f,
                                 0.001214108f,
                                 0.001517635f,
                                 0.001821162f,
                                 0.002124689f,
                                 0.002428216f,
                                 0.002731743f,
                                 0.00303527f,
                                 0.003346536f,
                                 0.003676507f,
                                 0.004024717f,
                                 0.004391442f,
                                 0.004776953f,
                                 0.005181517f,
                                 0.005605392f,
                                 0.006048833f,
                                 0.006512091f,
                                 0.00699541f,
                                 0.007499032f,
                                 0.008023193f,
                                 0.008568126f,
                                 0.009134059f,
                                 0.009721217f,
                                 0.01032982f,
                                 0.01096009f,
                                 0.01161225f,
                                 0.01228649f,
                                 0.01298303f,
                                 0.01370208f,
                                 0.01444384f,
                                 0.01520851f,
                                 0.01599629f,
                                 0.01680738f,
                                 0.01764195f,
                                 0.01850022f,
                                 0.01938236f,
                                 0.02028856f,
                                 0.02121901f,
                                 0.02217388f,
                                 0.02315337f,
                                 0.02415763f,
                                 0.02518686f,
                                 0.02624122f,
                                 0.02732089f,
                                 0.02842604f,
                                 0.02955683f,
                                 0.03071344f,
                                 0.03189603f,
                                 0.03310477f,
                                 0.03433981f,
                                 0.03560131f,
                                 0.03688945f,
                                 0.03820437f,
                                 0.03954624f,
                                 0.0409152f,
                                 0.04231141f,
                                 0.04373503f,
                                 0.0451862f,
                                 0.04666509f,
                                 0.04817182f,
                                 0.04970657f,
                                 0.05126946f,
                                 0.05286065f,
                                 0.05448028f,
                                 0.05612849f,
                                 0.05780543f,
                                 0.05951124f,
                                 0.06124605f,
                                 0.06301002f,
                                 0.06480327f,
                                 0.06662594f,
                                 0.06847817f,
                                 0.0703601f,
                                 0.07227185f,
                                 0.07421357f,
                                 0.07618538f,
                                 0.07818742f,
                                 0.08021982f,
                                 0.08228271f,
                                 0.08437621f,
                                 0.08650046f,
                                 0.08865559f,
                                 0.09084171f,
                                 0.09305896f,
                                 0.09530747f,
                                 0.09758735f,
                                 0.09989873f,
                                 0.1022417f,
                                 0.1046165f,
                                 0.1070231f,
                                 0.1094617f,
                                 0.1119324f,
                                 0.1144354f,
                                 0.1169707f,
                                 0.1195384f,
                                 0.1221388f,
                                 0.1247718f,
                                 0.1274377f,
                                 0.1301365f,
                                 0.1328683f,
                                 0.1356333f,
                                 0.1384316f,
                                 0.1412633f,
                                 0.1441285f,
                                 0.1470273f,
                                 0.1499598f,
                                 0.1529262f,
                                 0.1559265f,
                                 0.1589608f,
                                 0.1620294f,
                                 0.1651322f,
                                 0.1682694f,
                                 0.1714411f,
                                 0.1746474f,
                                 0.1778884f,
                                 0.1811642f,
                                 0.184475f,
                                 0.1878208f,
                                 0.1912017f,
                                 0.1946178f,
                                 0.1980693f,
                                 0.2015563f,
                                 0.2050787f,
                                 0.2086369f,
                                 0.2122308f,
                                 0.2158605f,
                                 0.2195262f,
                                 0.223228f,
                                 0.2269659f,
                                 0.23074f,
                                 0.2345506f,
                                 0.2383976f,
                                 0.2422811f,
                                 0.2462013f,
                                 0.2501583f,
                                 0.2541521f,
                                 0.2581829f,
                                 0.2622507f,
                                 0.2663556f,
                                 0.2704978f,
                                 0.2746773f,
                                 0.2788943f,
                                 0.2831487f,
                                 0.2874408f,
                                 0.2917706f,
                                 0.2961383f,
                                 0.3005438f,
                                 0.3049873f,
                                 0.3094689f,
                                 0.3139887f,
                                 0.3185468f,
                                 0.3231432f,
                                 0.3277781f,
                                 0.3324515f,
                                 0.3371636f,
                                 0.3419144f,
                                 0.3467041f,
                                 0.3515326f,
                                 0.3564001f,
                                 0.3613068f,
                                 0.3662526f,
                                 0.3712377f,
                                 0.3762621f,
                                 0.381326f,
                                 0.3864294f,
                                 0.3915725f,
                                 0.3967552f,
                                 0.4019778f,
                                 0.4072402f,
                                 0.4125426f,
                                 0.4178851f,
                                 0.4232677f,
                                 0.4286905f,
                                 0.4341536f,
                                 0.4396572f,
                                 0.4452012f,
                                 0.4507858f,
                                 0.456411f,
                                 0.462077f,
                                 0.4677838f,
                                 0.4735315f,
                                 0.4793202f,
                                 0.4851499f,
                                 0.4910208f,
                                 0.496933f,
                                 0.5028865f,
                                 0.5088813f,
                                 0.5149177f,
                                 0.5209956f,
                                 0.5271151f,
                                 0.5332764f,
                                 0.5394795f,
                                 0.5457245f,
                                 0.5520114f,
                                 0.5583404f,
                                 0.5647115f,
                                 0.5711248f,
                                 0.5775804f,
                                 0.5840784f,
                                 0.5906188f,
                                 0.5972018f,
                                 0.6038273f,
                                 0.6104956f,
                                 0.6172066f,
                                 0.6239604f,
                                 0.6307571f,
                                 0.6375969f,
                                 0.6444797f,
                                 0.6514056f,
                                 0.6583748f,
                                 0.6653873f,
                                 0.6724432f,
                                 0.6795425f,
                                 0.6866853f,
                                 0.6938718f,
                                 0.7011019f,
                                 0.7083758f,
                                 0.7156935f,
                                 0.7230551f,
                                 0.7304607f,
                                 0.7379104f,
                                 0.7454042f,
                                 0.7529422f,
                                 0.7605245f,
                                 0.7681511f,
                                 0.7758222f,
                                 0.7835378f,
                                 0.7912979f,
                                 0.7991027f,
                                 0.8069523f,
                                 0.8148466f,
                                 0.8227858f,
                                 0.8307699f,
                                 0.838799f,
                                 0.8468732f,
                                 0.8549926f,
                                 0.8631572f,
                                 0.8713671f,
                                 0.8796224f,
                                 0.8879231f,
                                 0.8962694f,
                                 0.9046612f,
                                 0.9130987f,
                                 0.9215819f,
                                 0.9301109f,
                                 0.9386857f,
                                 0.9473065f,
                                 0.9559734f,
                                 0.9646862f,
                                 0.9734453f,
                                 0.9822506f,
                                 0.9911021f,
                                 1};

static double clamp(double x, double low, double high) { return x > low ? gr_lesser(x, high) : low; }

static double curve_at(double position) {
    position = clamp(position, 0, 255);
    int32_t code = gr_min_i32((int32_t)position, 254);
    return (double)curve[code] + (double)(curve[code + 1] - curve[code]) * (position - code);
}

/* The inverse, from 0 to 1. */
static double curve_position(double x) {
    uint32_t code = gr_float_to_srgb8((float)x);
    code = gr_min_u32(code && x < (double)curve[code] ? code - 1 : code, 254);
    return clamp((code + (x - (double)curve[code]) / (double)(curve[code + 1] - curve[code])) / 255, 0, 1);
}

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

static double float_value(int64_t code, uint32_t bits) {
    uint32_t n = float_pattern(code, bits);
    return (double)(bits == 32 ? gr_bits_float(n) : gr_small_to_float(n, bits));
}

static int64_t load(const gr_format_info *format, int c, const uint8_t *texel) {
    uint32_t word = 0, bits = format->bits[c];
    if (!bits) return 0;
    gr_texel_copy(&word, texel + (size_t)format->shift[c] / 32 * 4, gr_min_u32(format->bytes, 4));
    uint32_t n = word >> format->shift[c] % 32 & gr_channel_max(bits);
    if (format->type[c] == GR_TYPE_FLOAT) return float_code(n, bits);
    return format->type[c] == GR_TYPE_SNORM || format->type[c] == GR_TYPE_SINT ? (int64_t)gr_sign_extend(n, bits) : n;
}

static void store(const gr_format_info *format, int c, int64_t code, uint8_t *texel) {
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
static int64_t float_beside(double x, uint32_t bits, int side) {
    int64_t most = gr_channel_max(bits < 16 ? bits : bits - 1);
    if (__builtin_isnan(x)) return side > 0 ? most : bits < 16 ? 0 : -1 - most;
    if (bits < 16 && x <= 0) return 0;
    int64_t code = float_code(bits == 32 ? gr_float_bits((float)x) : gr_float_to_small((float)x, bits), bits);
    return float_value(code, bits) * side < x * side ? code + side : code;
}

static gr_codes float_codes(gr_reals x, uint32_t bits) {
    return (gr_codes){float_beside(x.low, bits, -1), float_beside(x.high, bits, 1)};
}

gr_reals gr_reals_round_out(gr_reals x, uint32_t bits) {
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
    gr_reals position = {curve_position(x.low), curve_position(x.high)};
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

/* 0 and 1 are exact. */
static double srgb_value(double encoded, double side) {
    return encoded > 0 && encoded < 1 ? curve_at(255 * encoded + side * SRGB_DECODING) : encoded;
}

gr_reals gr_reals_of_codes(const gr_format_info *format, int c, bool srgb, gr_codes codes) {
    uint32_t bits = format->bits[c];
    if (!bits) return (gr_reals){c == 3, c == 3};
    if (format->type[c] == GR_TYPE_FLOAT)
        return (gr_reals){float_value(codes.low, bits), float_value(codes.high, bits)};
    double most = gr_channel_max(bits - (format->type[c] == GR_TYPE_SNORM));
    gr_reals x = {gr_greater((double)codes.low / most, -1), gr_greater((double)codes.high / most, -1)};
    srgb = is_srgb(format, c, srgb);
    if (srgb) x = (gr_reals){srgb_value(x.low, -1), srgb_value(x.high, 1)};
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
