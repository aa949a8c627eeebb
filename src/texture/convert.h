/* The rules that turn one channel into a float and back. Kernels mirror these bit for bit. */
#ifndef GR_TEXTURE_CONVERT_H
#define GR_TEXTURE_CONVERT_H

#include "base/util.h"

/* 2^bits - 1, for 1 to 32 bits. */
GR_INLINE uint32_t gr_channel_max(uint32_t bits) { return UINT32_MAX >> (32 - bits); }

GR_INLINE int32_t gr_sign_extend(uint32_t n, uint32_t bits) { return (int32_t)(n << (32 - bits)) >> (32 - bits); }

/* For the result of arithmetic, whose NaNs differ between CPUs. */
GR_INLINE float gr_with_one_nan(float x) { return __builtin_isnan(x) ? gr_bits_float(GR_NAN_BITS) : x; }

/* The correctly rounded quotient, for up to 24 bits. Depth is read this way too. */
GR_INLINE float gr_unorm_to_float(uint32_t n, uint32_t bits) { return (float)n / (float)gr_channel_max(bits); }

/* For up to 16 bits. As NVIDIA does: clamp (NaN gives 0), truncate to t with bits + 4 fraction bits, then give
 * (t * (2^bits - 1) + 2^(bits + 3) - 1) >> (bits + 4). It is arranged here so that 32 bits are enough. */
GR_INLINE uint32_t gr_float_to_unorm(float x, uint32_t bits) {
    int32_t t = (int32_t)(gr_clamp_float(x, 0.0f, 1.0f) * (float)(16 << bits));
    return (uint32_t)((t + (((8 << bits) - 1 - t) >> bits)) >> 4);
}

/* `n` is sign-extended. The two lowest codes both give -1. */
GR_INLINE float gr_snorm_to_float(int32_t n, uint32_t bits) {
    float x = (float)n / (float)gr_channel_max(bits - 1);
    return x < -1.0f ? -1.0f : x;
}

/* The magnitude is converted as UNORM of one bit less; NaN gives 0. */
GR_INLINE int32_t gr_float_to_snorm(float x, uint32_t bits) {
    int32_t magnitude = (int32_t)gr_float_to_unorm(__builtin_fabsf(x), bits - 1);
    return x < 0.0f ? -magnitude : magnitude;
}

/* Exactly round(z * (2^bits - 1)) with ties up, after clamping; NaN gives 0. The product is exact in double. */
GR_INLINE uint32_t gr_float_to_depth(float z, uint32_t bits) {
    return (uint32_t)(int32_t)((double)gr_clamp_float(z, 0.0f, 1.0f) * (double)gr_channel_max(bits) + 0.5);
}

enum { GR_HALF_ONE = 0x3c00 };

/* Floats of 16, 11 or 10 bits have five exponent bits, and only halves have a sign. */
GR_INLINE uint32_t gr_small_mantissa_bits(uint32_t bits) { return bits == 16 ? 10 : bits - 5; }

/* Exact. A NaN keeps its sign and payload, and is not made quiet. */
GR_INLINE float gr_small_to_float(uint32_t n, uint32_t bits) {
    uint32_t sign = (n & 0x8000) << 16;
    uint32_t moved = (n & 0x7fff) << (23 - gr_small_mantissa_bits(bits));
    if (moved >= 31u << 23) return gr_bits_float(sign | 0x7f800000 | moved);
    if (moved >= 1u << 23) return gr_bits_float(sign | (moved + (112u << 23)));
    return gr_bits_float(sign | gr_float_bits(gr_bits_float(moved + (113u << 23)) - 0x1p-14f));
}

/* Towards zero, as NVIDIA writes targets: denormals are kept and finite values stay finite. Without a sign bit,
 * negative values give 0. A NaN keeps the top of its payload, or gets a payload of 1 if that is empty. */
GR_INLINE uint32_t gr_float_to_small(float x, uint32_t bits) {
    uint32_t kept = gr_small_mantissa_bits(bits), dropped = 23 - kept, infinity = 31u << kept;
    uint32_t negative = gr_float_bits(x) >> 31, magnitude = gr_float_bits(x) & 0x7fffffff;
    uint32_t sign = bits == 16 ? negative << 15 : 0;
    if (magnitude > 0x7f800000) return sign | infinity | gr_max_u32((magnitude & 0x7fffff) >> dropped, 1);
    if (negative && bits != 16) return 0;
    if (magnitude == 0x7f800000) return sign | infinity;
    if (magnitude < 113u << 23) return sign | (uint32_t)(int32_t)(gr_bits_float(magnitude) * (float)(1 << (14 + kept)));
    return sign | gr_min_u32((magnitude - (112u << 23)) >> dropped, infinity - 1);
}

/* Integers saturate. */
GR_INLINE uint32_t gr_saturate_uint(uint32_t n, uint32_t bits) { return gr_min_u32(n, gr_channel_max(bits)); }

GR_INLINE int32_t gr_saturate_sint(int32_t n, uint32_t bits) {
    int32_t high = (int32_t)gr_channel_max(bits - 1);
    return gr_max_i32(gr_min_i32(n, high), -high - 1);
}

#endif
