/* The arithmetic of evaluate.c on vectors, bit for bit. For files named NAME_simd.c. */
#ifndef GR_SHADER_LANE_MATH_H
#define GR_SHADER_LANE_MATH_H

#include "base/lanes.h"
#include "shader/polynomials.h"

#if defined(__AVX2__)
GR_INLINE gr_vf gr_fused_f(gr_vf a, gr_vf b, gr_vf c) { return GR_X86(fmadd_ps)(a, b, c); }
#elif defined(__SSE2__)
/* The low two lanes, in double and rounded to odd. */
GR_INLINE __m128 gr_fused_pair(__m128 a, __m128 b, __m128 c) {
    __m128d product = _mm_cvtps_pd(a) * _mm_cvtps_pd(b), addend = _mm_cvtps_pd(c), sum = product + addend;
    __m128d addend_part = sum - product, zero = _mm_setzero_pd();
    __m128d error = (product - (sum - addend_part)) + (addend - addend_part);
    __m128i below = (__m128i)_mm_cmplt_pd(error, zero), inexact = below | (__m128i)_mm_cmpgt_pd(error, zero);
    __m128i towards_zero = (below ^ (__m128i)_mm_cmplt_pd(sum, zero)) & inexact;
    return _mm_cvtpd_ps((__m128d)(_mm_add_epi64((__m128i)sum, towards_zero) | _mm_srli_epi64(inexact, 63)));
}

/* Rounding to double first can go wrong only on a tie between floats, or where floats are denormal. */
__attribute__((noinline, unused)) static gr_vf gr_fused_f(gr_vf a, gr_vf b, gr_vf c) {
    __m128d low = _mm_cvtps_pd(a) * _mm_cvtps_pd(b) + _mm_cvtps_pd(c);
    __m128d high =
        _mm_cvtps_pd(_mm_movehl_ps(a, a)) * _mm_cvtps_pd(_mm_movehl_ps(b, b)) + _mm_cvtps_pd(_mm_movehl_ps(c, c));
    gr_vi tails = GR_QUAD_MIX((gr_vi)low, (gr_vi)high, 0, 2, 4, 6),
          heads = GR_QUAD_MIX((gr_vi)low, (gr_vi)high, 1, 3, 5, 7) & INT32_MAX;
    if (!gr_sign_bits(((tails & 0x1fffffff) == 0x10000000) | ((heads > 0) & (heads < 0x38100000))))
        return _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high));
    return _mm_movelh_ps(gr_fused_pair(a, b, c),
                         gr_fused_pair(_mm_movehl_ps(a, a), _mm_movehl_ps(b, b), _mm_movehl_ps(c, c)));
}
#else
GR_INLINE gr_vf gr_fused_f(gr_vf a, gr_vf b, gr_vf c) {
    return (gr_vf)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
}
#endif

GR_INLINE gr_vf gr_splat_bits(uint32_t bits) { return (gr_vf)gr_splat_i((int32_t)bits); }
GR_INLINE gr_vi gr_is_nan_f(gr_vf x) { return x != x; } // NOLINT(misc-redundant-expression)

GR_INLINE bool gr_any_nan(gr_vf a, gr_vf b) {
#if GR_LANES == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_UNORD_Q) != 0;
#elif GR_LANES == 8
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_UNORD_Q)) != 0;
#else
    return gr_sign_bits(gr_is_nan_f(a) | gr_is_nan_f(b)) != 0;
#endif
}

/* GR_NAN_BITS where `mask` is set. */
GR_INLINE gr_vf gr_nan_where(gr_vi mask, gr_vf x) { return gr_select_f(mask, gr_splat_bits(GR_NAN_BITS), x); }
GR_INLINE gr_vf gr_canonical_f(gr_vf x) { return gr_nan_where(gr_is_nan_f(x), x); }

/* The lanes in which one factor is zero and the other infinite or NaN. */
GR_INLINE gr_vi gr_zero_wins(gr_vf a, gr_vf b) { return ((a == 0.0f) | (b == 0.0f)) & gr_is_nan_f(a * b); }
GR_INLINE gr_vf gr_zero_where(gr_vi mask, gr_vf x) { return (gr_vf)((gr_vi)x & ~mask); }

GR_INLINE gr_vf gr_with_sign_of(gr_vf magnitude, gr_vf x) {
    return (gr_vf)((gr_vi)gr_abs_f(magnitude) | ((gr_vi)x & INT32_MIN));
}

/* Taken both ways round, the plain minimum is `a` once and `b` once wherever the order of zeros or a NaN matters. */
GR_INLINE gr_vf gr_extreme_f(gr_vf a, gr_vf b, bool greatest) {
    if (__builtin_expect(gr_any_nan(a, b), 0)) {
        a = gr_select_f(gr_is_nan_f(a), gr_canonical_f(b), a);
        b = gr_select_f(gr_is_nan_f(b), a, b);
    }
    if (greatest) return (gr_vf)((gr_vi)gr_max_f(a, b) & (gr_vi)gr_max_f(b, a));
    return (gr_vf)((gr_vi)gr_min_f(a, b) | (gr_vi)gr_min_f(b, a));
}

GR_INLINE gr_vf gr_round_even_f(gr_vf x) {
    gr_vf size = gr_abs_f(x);
    return gr_select_f(size < 0x1p23f, gr_with_sign_of((size + 0x1p23f) - 0x1p23f, x), x);
}

GR_INLINE gr_vf gr_round_down_f(gr_vf x) {
#if GR_LANES == 16
    return _mm512_floor_ps(x);
#elif GR_LANES == 8
    return _mm256_floor_ps(x);
#else
    gr_vf nearest = gr_round_even_f(x);
    return gr_select_f(nearest > x, nearest - 1.0f, nearest);
#endif
}

GR_INLINE gr_vf gr_horner_f(const float *terms, size_t count, gr_vf x) {
    gr_vf sum = gr_splat_f(terms[0]);
    GR_UNROLL
    for (size_t i = 1; i < count; i++) sum = gr_fused_f(sum, x, gr_splat_f(terms[i]));
    return sum;
}

/* At 128 the sum of the bits is infinity by itself. */
GR_INLINE gr_vf gr_exp2_f(gr_vf x) {
    gr_vf limited = gr_min_f(x, gr_splat_f(128.0f)), rounded = limited + GR_ROUNDER,
          f = limited - (rounded - GR_ROUNDER);
    gr_vf power = gr_fused_f(gr_horner_f(gr_exp2_terms, GR_COUNT_OF(gr_exp2_terms), f), f, gr_splat_f(1.0f));
    return gr_nan_where(gr_is_nan_f(x), gr_zero_where(x < -126.0f, (gr_vf)((gr_vu)power + ((gr_vu)rounded << 23))));
}

/* For a positive normal `x`; `offset` is added to its exponent. */
GR_INLINE gr_vf gr_log2_normal_f(gr_vf x, gr_vi offset) {
    gr_vu shifted = (gr_vu)x - GR_SQRT_HALF_BITS;
    gr_vf f = (gr_vf)((shifted & 0x7fffff) + GR_SQRT_HALF_BITS) - 1.0f;
    return gr_fused_f(gr_horner_f(gr_log2_terms, GR_COUNT_OF(gr_log2_terms), f), f,
                      gr_to_float(((gr_vi)shifted >> 23) + offset));
}

/* Zero is common, as a clamped dot product, so it stays on the quick path. */
GR_INLINE gr_vf gr_log2_f(gr_vf x) {
    gr_vi zero = x == 0.0f, usual = (gr_vi)((gr_vu)x + 0x00800000) > 0x00ffffff;
    gr_vf y;
    if (__builtin_expect(gr_sign_bits(zero | usual) == (1u << GR_LANES) - 1, 1)) {
        y = gr_log2_normal_f(x, gr_splat_i(0));
    } else {
        gr_vi denormal = x < 0x1p-126f;
        y = gr_log2_normal_f(gr_select_f(denormal, x * 0x1p24f, x), denormal & -24);
        y = gr_nan_where(~(x > 0.0f), gr_select_f(x == gr_splat_bits(GR_INFINITY_BITS), x, y));
    }
    return gr_select_f(zero, gr_splat_bits(GR_INFINITY_BITS | GR_SIGN_BIT), y);
}

GR_INLINE gr_vf gr_sine_f(gr_vf x, uint32_t quarter_turns, gr_vu sign) {
    gr_vf size = gr_abs_f(x), r = (gr_vf)((gr_vi)size & (size < GR_ANGLE_LIMIT));
    gr_vf rounded = gr_fused_f(r, gr_splat_f(GR_QUARTERS_PER_RADIAN), gr_splat_f(GR_ROUNDER));
    GR_UNROLL
    for (size_t i = 0; i < GR_COUNT_OF(gr_quarter_turn_parts); i++)
        r = gr_fused_f(rounded - GR_ROUNDER, gr_splat_f(gr_quarter_turn_parts[i]), r);
    gr_vu quarters = (gr_vu)rounded + quarter_turns;
    gr_vf s = r * r;
    gr_vf cosine = gr_fused_f(gr_horner_f(gr_cos_terms, GR_COUNT_OF(gr_cos_terms), s), s, gr_splat_f(1.0f));
    gr_vf sine = gr_fused_f(gr_horner_f(gr_sin_terms, GR_COUNT_OF(gr_sin_terms), s) * s, r, r);
    gr_vu y = (gr_vu)gr_select_f((quarters & 1) == 0, sine, cosine) ^ ((quarters & 2) << 30) ^ sign;
    return gr_nan_where((gr_vi)size >= (int32_t)GR_INFINITY_BITS, (gr_vf)y);
}

GR_INLINE gr_vi gr_to_signed(gr_vf x) {
    gr_vf limited = gr_clamp_f(x, gr_splat_f(-0x1p31f), gr_splat_f(0x1.fffffep30f));
    return (gr_trunc_to_int(limited) | (gr_vi)((gr_vu)(x >= 0x1p31f) >> 1)) & ~gr_is_nan_f(x);
}

GR_INLINE gr_vi gr_to_unsigned(gr_vf x) {
    gr_vf limited = gr_clamp_f(x, gr_splat_f(0.0f), gr_splat_f(0x1.fffffep31f));
    gr_vi high = limited >= 0x1p31f;
    return gr_trunc_to_int(gr_select_f(high, limited - 0x1p31f, limited)) | (high & INT32_MIN) | (x >= 0x1p32f);
}

/* Both halves convert exactly, so their sum is rounded once. */
GR_INLINE gr_vf gr_unsigned_to_float(gr_vu x) {
    return gr_to_float((gr_vi)(x >> 16)) * 65536.0f + gr_to_float((gr_vi)(x & 0xffff));
}

#endif
