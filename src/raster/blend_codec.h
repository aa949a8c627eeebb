/* The rules of texture/convert.h and texture/srgb.h, a vector at a time. For NAME_simd.c files. */
#ifndef GR_RASTER_BLEND_CODEC_H
#define GR_RASTER_BLEND_CODEC_H

#include "base/lanes.h"
#include "texture/convert.h"
#include "texture/format.h"
#include "texture/srgb.h"

typedef enum gr_codec_kind {
    GR_CODEC_UNORM,
    GR_CODEC_SNORM,
    GR_CODEC_SRGB8,
    GR_CODEC_SRGB_OTHER,
    GR_CODEC_HALF,
    GR_CODEC_UNSIGNED_FLOAT,
    GR_CODEC_BITS, /* any 32-bit channel */
    GR_CODEC_UINT,
    GR_CODEC_SINT,
} gr_codec_kind;

/* How one channel is stored. */
typedef struct gr_codec {
    gr_codec_kind kind;
    int32_t bits;
    int32_t mask;     /* of a code */
    int32_t fraction; /* bits of a magnitude, or of a small float's mantissa */
    float most;       /* the code of 1, in UNORM and SNORM */
    float scale;      /* 2^(fraction + 4) */
} gr_codec;

GR_INLINE gr_codec_kind gr_codec_kind_of(gr_channel_type type, uint32_t bits, bool srgb) {
    if (bits == 32) return GR_CODEC_BITS;
    switch (type) {
    case GR_TYPE_SNORM: return GR_CODEC_SNORM;
    case GR_TYPE_FLOAT: return bits == 16 ? GR_CODEC_HALF : GR_CODEC_UNSIGNED_FLOAT;
    case GR_TYPE_UINT: return GR_CODEC_UINT;
    case GR_TYPE_SINT: return GR_CODEC_SINT;
    default: return !srgb ? GR_CODEC_UNORM : bits == 8 ? GR_CODEC_SRGB8 : GR_CODEC_SRGB_OTHER;
    }
}

/* `bits` is at least 1. */
GR_INLINE gr_codec gr_codec_of(gr_channel_type type, uint32_t bits, bool srgb) {
    gr_codec codec = {gr_codec_kind_of(type, bits, srgb), (int32_t)bits, .mask = (int32_t)gr_channel_max(bits)};
    if (bits == 32) return codec;
    codec.fraction = (int32_t)(type == GR_TYPE_FLOAT ? gr_small_mantissa_bits(bits) : bits - (type == GR_TYPE_SNORM));
    codec.most = (float)((1 << codec.fraction) - 1);
    codec.scale = (float)(16 << codec.fraction);
    return codec;
}

/* Words of a table. Plain loads are faster than gather instructions on AMD. */
GR_INLINE gr_vi gr_look_up(const void *table, gr_vi index) {
    int32_t indices[GR_LANES];
    gr_store_i(indices, index);
    gr_quad quads[GR_QUADS];
    GR_UNROLL
    for (int lane = 0; lane < GR_LANES; lane++) {
        int32_t word;
        memcpy(&word, (const uint32_t *)table + indices[lane], sizeof word);
        quads[lane / 4] = lane % 4 ? quads[lane / 4] : (gr_quad){0};
        quads[lane / 4][lane % 4] = word;
    }
    return gr_quads_join(quads);
}

GR_INLINE gr_vf gr_saturate_lanes(gr_vf x) { return gr_clamp_f(x, gr_splat_f(0.0f), gr_splat_f(1.0f)); }

GR_INLINE gr_vi gr_encode_unorm(const gr_codec *codec, gr_vf x) {
    gr_vi t = gr_trunc_to_int(gr_saturate_lanes(x) * codec->scale);
    return (t + (((8 << codec->fraction) - 1 - t) >> codec->fraction)) >> 4;
}

GR_INLINE gr_vi gr_encode_snorm(const gr_codec *codec, gr_vf x) {
    gr_vi negative = (gr_vi)x >> 31;
    return ((gr_encode_unorm(codec, gr_abs_f(x)) ^ negative) - negative) & codec->mask;
}

GR_INLINE gr_vf gr_decode_snorm(const gr_codec *codec, gr_vi code) {
    gr_vi sign = gr_splat_i(1 << codec->fraction);
    return gr_max_f(gr_to_float((code ^ sign) - sign) / codec->most, gr_splat_f(-1.0f));
}

GR_INLINE gr_vi gr_encode_srgb8(gr_vf x) {
    gr_vi bits = (gr_vi)gr_clamp_f(x, gr_splat_f(GR_SRGB_FLOOR), gr_splat_f(1.0f));
    return (gr_look_up(gr_srgb_encode_table, (bits >> 16) - GR_SRGB_FIRST_SPAN) + (bits & 0xffff)) >> 16;
}

/* sRGB in other widths is too rare for vector code. */
GR_INLINE gr_vi gr_encode_srgb_other(const gr_codec *codec, gr_vf x) {
    for (int lane = 0; lane < GR_LANES; lane++) x[lane] = gr_linear_to_srgb(x[lane]);
    return gr_encode_unorm(codec, x);
}

GR_INLINE gr_vf gr_decode_srgb_other(const gr_codec *codec, gr_vi code) {
    gr_vf x = gr_to_float(code) / codec->most;
    for (int lane = 0; lane < GR_LANES; lane++) x[lane] = gr_srgb_to_linear(x[lane]);
    return x;
}

/* Without the sign. */
GR_INLINE gr_vi gr_encode_small(int32_t mantissa_bits, gr_vf x) {
    int32_t dropped = 23 - mantissa_bits, infinity = 31 << mantissa_bits;
    gr_vi magnitude = (gr_vi)gr_abs_f(x);
    gr_vf tiny = (gr_vf)gr_min_i(magnitude, gr_splat_i(113 << 23));
    gr_vi denormal = gr_trunc_to_int(tiny * (float)(1 << (14 + mantissa_bits)));
    gr_vi normal = gr_min_i((magnitude - (112 << 23)) >> dropped, gr_splat_i(infinity - 1));
    gr_vi special = gr_max_i((magnitude & 0x7fffff) >> dropped, -(magnitude > 0x7f800000)) | infinity;
    return gr_select_i(magnitude > 0x7f7fffff, special, gr_select_i(magnitude < 113 << 23, denormal, normal));
}

GR_INLINE gr_vi gr_encode_unsigned(const gr_codec *codec, gr_vf x) {
    return gr_encode_small(codec->fraction, x) & ~(x < 0.0f);
}

GR_INLINE gr_vi gr_nan_lanes(gr_vf x) { return (gr_vi)gr_abs_f(x) > 0x7f800000; }

/* The CPU's own conversions of halves follow our rules, except that they make NaNs quiet. */
#if GR_LANES > 4
#define GR_CPU_HALVES(x, rounding) ((gr_vi)GR_X86(cvtepu16_epi32)(GR_X86(cvtps_ph)(x, rounding)))
#endif

GR_INLINE gr_vi gr_encode_half(gr_vf x) {
#ifdef GR_CPU_HALVES
    if (!gr_sign_bits(gr_nan_lanes(x))) return GR_CPU_HALVES(x, _MM_FROUND_TO_ZERO);
#endif
    return gr_encode_small(10, x) | ((gr_vi)x >> 16 & 0x8000);
}

/* `code` has no sign. */
GR_INLINE gr_vf gr_decode_small(int32_t mantissa_bits, gr_vi code) {
    gr_vi moved = code << (23 - mantissa_bits);
    gr_vf denormal = (gr_vf)(moved + (113 << 23)) - 0x1p-14f;
    gr_vi normal = (moved + (112 << 23)) | ((moved > (31 << 23) - 1) & 0x7f800000);
    return gr_select_f(moved < 1 << 23, denormal, (gr_vf)normal);
}

/* A NaN may change its payload, which blending never keeps. */
GR_INLINE gr_vf gr_decode_half(gr_vi code) {
#if GR_LANES == 16
    return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((gr_vraw)code));
#elif GR_LANES == 8
    return _mm256_cvtph_ps(
        _mm_packus_epi32(_mm256_castsi256_si128((gr_vraw)code), _mm256_extracti128_si256((gr_vraw)code, 1)));
#else
    return (gr_vf)((gr_vu)gr_decode_small(10, code & 0x7fff) | ((gr_vu)code & 0x8000) << 16);
#endif
}

GR_INLINE gr_vi gr_encode_uint(const gr_codec *codec, gr_vi n) { return (n | ((n & ~codec->mask) != 0)) & codec->mask; }

GR_INLINE gr_vi gr_encode_sint(const gr_codec *codec, gr_vi n) {
    gr_vi high = gr_splat_i(codec->mask >> 1);
    return gr_max_i(gr_min_i(n, high), ~high) & codec->mask;
}

/* The index `i` of `count` vectors. */
#define GR_EACH_VECTOR(count) for (size_t i = 0; i < (count); i++)

/* Codes have no bits outside the codec's mask. For integer channels `x` holds the integers' bits. */
static inline void gr_encode(gr_codec codec, const gr_vf *x, size_t count, gr_vi *codes) {
    // clang-format off
    switch (codec.kind) {
    case GR_CODEC_UNORM: GR_EACH_VECTOR(count) codes[i] = gr_encode_unorm(&codec, x[i]); break;
    case GR_CODEC_SNORM: GR_EACH_VECTOR(count) codes[i] = gr_encode_snorm(&codec, x[i]); break;
    case GR_CODEC_SRGB8: GR_EACH_VECTOR(count) codes[i] = gr_encode_srgb8(x[i]); break;
    case GR_CODEC_SRGB_OTHER: GR_EACH_VECTOR(count) codes[i] = gr_encode_srgb_other(&codec, x[i]); break;
    case GR_CODEC_HALF: GR_EACH_VECTOR(count) codes[i] = gr_encode_half(x[i]); break;
    case GR_CODEC_UNSIGNED_FLOAT: GR_EACH_VECTOR(count) codes[i] = gr_encode_unsigned(&codec, x[i]); break;
    case GR_CODEC_UINT: GR_EACH_VECTOR(count) codes[i] = gr_encode_uint(&codec, (gr_vi)x[i]); break;
    case GR_CODEC_SINT: GR_EACH_VECTOR(count) codes[i] = gr_encode_sint(&codec, (gr_vi)x[i]); break;
    default: memcpy(codes, x, count * sizeof *x);
    }
    // clang-format on
}

/* Not for integer channels, which are never blended. */
static inline void gr_decode(gr_codec codec, const gr_vi *codes, size_t count, gr_vf *x) {
    // clang-format off
    switch (codec.kind) {
    case GR_CODEC_UNORM: GR_EACH_VECTOR(count) x[i] = gr_to_float(codes[i]) / codec.most; break;
    case GR_CODEC_SNORM: GR_EACH_VECTOR(count) x[i] = gr_decode_snorm(&codec, codes[i]); break;
    case GR_CODEC_SRGB8: GR_EACH_VECTOR(count) x[i] = (gr_vf)gr_look_up(gr_srgb_decode_table, codes[i]); break;
    case GR_CODEC_SRGB_OTHER: GR_EACH_VECTOR(count) x[i] = gr_decode_srgb_other(&codec, codes[i]); break;
    case GR_CODEC_HALF: GR_EACH_VECTOR(count) x[i] = gr_decode_half(codes[i]); break;
    case GR_CODEC_UNSIGNED_FLOAT: GR_EACH_VECTOR(count) x[i] = gr_decode_small(codec.fraction, codes[i]); break;
    default: memcpy(x, codes, count * sizeof *x);
    }
    // clang-format on
}

#endif
