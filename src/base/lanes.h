/* Vectors of GR_LANES 32-bit lanes (4, 8 or 16), for files named NAME_simd.c. The C operators work on them, and a
 * comparison gives a gr_vi of 0 or -1. A cast between vector types keeps the bits.
 * Every primitive gives the same bits on every instruction set, within the domain that its comment states.
 * Four neighbouring lanes form a quad: 128 bits, and in a fragment batch the pixels 0 1 over 2 3. */
#ifndef GR_BASE_LANES_H
#define GR_BASE_LANES_H

#include "base/util.h"

#if defined(__AVX512F__)
#define GR_LANES 16
#define GR_ISA(name) name##_avx512
#define GR_X86(name) _mm512_##name
#define GR_EACH_QUAD(F, ...) F(0, __VA_ARGS__), F(4, __VA_ARGS__), F(8, __VA_ARGS__), F(12, __VA_ARGS__)
#elif defined(__AVX2__)
#define GR_LANES 8
#define GR_ISA(name) name##_avx2
#define GR_X86(name) _mm256_##name
#define GR_EACH_QUAD(F, ...) F(0, __VA_ARGS__), F(4, __VA_ARGS__)
#elif defined(__SSE2__)
#define GR_LANES 4
#define GR_ISA(name) name##_sse2
#define GR_X86(name) _mm_##name
#define GR_EACH_QUAD(F, ...) F(0, __VA_ARGS__)
#else
#define GR_LANES 4
#define GR_ISA(name) name##_neon
#define GR_EACH_QUAD(F, ...) F(0, __VA_ARGS__)
#endif

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#else
#include <arm_neon.h>
#endif

enum { GR_QUADS = GR_LANES / 4 };

typedef float gr_vf __attribute__((vector_size(4 * GR_LANES)));
typedef int32_t gr_vi __attribute__((vector_size(4 * GR_LANES)));
typedef uint32_t gr_vu __attribute__((vector_size(4 * GR_LANES)));
typedef long long gr_vraw __attribute__((vector_size(4 * GR_LANES))); /* what x86 integer intrinsics take */
typedef int32_t gr_quad __attribute__((vector_size(16)));

#define GR_QUAD_ROW(base, a, b, c, d) (base) + (a), (base) + (b), (base) + (c), (base) + (d)
#define GR_QUAD_SAME(base, a, b, c, d) a, b, c, d

/* Picks lanes within each quad: 0 to 3 from `x`, and GR_LANES + (0 to 3) from `y`. */
#define GR_QUAD_MIX(x, y, a, b, c, d) __builtin_shufflevector(x, y, GR_EACH_QUAD(GR_QUAD_ROW, a, b, c, d))
#define GR_QUAD_SWIZZLE(x, a, b, c, d) GR_QUAD_MIX(x, x, a, b, c, d)
#define GR_QUAD_SPREAD(x, lane) GR_QUAD_SWIZZLE(x, lane, lane, lane, lane)
/* The lanes of a vector initialiser whose quads are all (a, b, c, d). */
#define GR_QUAD_REPEAT(a, b, c, d) GR_EACH_QUAD(GR_QUAD_SAME, a, b, c, d)

GR_INLINE gr_vf gr_splat_f(float x) { return (gr_vf){GR_QUAD_REPEAT(x, x, x, x)}; }
GR_INLINE gr_vi gr_splat_i(int32_t x) { return (gr_vi){GR_QUAD_REPEAT(x, x, x, x)}; }
GR_INLINE gr_vi gr_lane_numbers(void) { return (gr_vi){GR_EACH_QUAD(GR_QUAD_ROW, 0, 1, 2, 3)}; }

/* Loads and stores need no alignment. */
GR_INLINE gr_vi gr_load_i(const void *from) {
    gr_vi v;
    memcpy(&v, from, sizeof v);
    return v;
}
GR_INLINE gr_vf gr_load_f(const void *from) { return (gr_vf)gr_load_i(from); }
GR_INLINE void gr_store_i(void *to, gr_vi v) { memcpy(to, &v, sizeof v); }
GR_INLINE void gr_store_f(void *to, gr_vf v) { memcpy(to, &v, sizeof v); }

/* Keeps an array out of registers: loading its words costs less than taking them out of a vector one by one. */
#define GR_IN_MEMORY(array) __asm__("" : "+m"(array))

/* Each lane of `mask` is 0 or -1. */
GR_INLINE gr_vi gr_select_i(gr_vi mask, gr_vi yes, gr_vi no) {
#if GR_LANES == 8
    return (gr_vi)_mm256_blendv_ps((gr_vf)no, (gr_vf)yes, (gr_vf)mask);
#else
    return (mask & yes) | (~mask & no);
#endif
}
GR_INLINE gr_vf gr_select_f(gr_vi mask, gr_vf yes, gr_vf no) { return (gr_vf)gr_select_i(mask, (gr_vi)yes, (gr_vi)no); }

/* Bit N is the sign of lane N. */
GR_INLINE uint32_t gr_sign_bits(gr_vi v) {
#if GR_LANES == 16
    return _mm512_movepi32_mask((gr_vraw)v);
#elif defined(GR_X86)
    return (uint32_t)GR_X86(movemask_ps)((gr_vf)v);
#else
    return vaddvq_u32((uint32x4_t)((v >> 31) & (gr_vi){1, 2, 4, 8}));
#endif
}

/* Lane N is -1 if bit N is set. */
GR_INLINE gr_vi gr_mask_from_bits(uint32_t bits) {
#if GR_LANES == 16
    return (gr_vi)_mm512_movm_epi32((__mmask16)bits);
#else
    gr_vi lane_bit = gr_splat_i(1) << gr_lane_numbers();
    return (gr_splat_i((int32_t)bits) & lane_bit) == lane_bit;
#endif
}

/* Exactly `a < b ? a : b` and `a > b ? a : b`: so `b` if either is NaN, or both are zero. */
#ifdef GR_X86
GR_INLINE gr_vf gr_min_f(gr_vf a, gr_vf b) { return GR_X86(min_ps)(a, b); }
GR_INLINE gr_vf gr_max_f(gr_vf a, gr_vf b) { return GR_X86(max_ps)(a, b); }
GR_INLINE gr_vf gr_sqrt_f(gr_vf a) { return GR_X86(sqrt_ps)(a); }
#else
GR_INLINE gr_vf gr_min_f(gr_vf a, gr_vf b) { return gr_select_f(a < b, a, b); }
GR_INLINE gr_vf gr_max_f(gr_vf a, gr_vf b) { return gr_select_f(a > b, a, b); }
GR_INLINE gr_vf gr_sqrt_f(gr_vf a) { return (gr_vf)vsqrtq_f32((float32x4_t)a); }
#endif

/* NaN gives `low`, as gr_clamp_float does. */
GR_INLINE gr_vf gr_clamp_f(gr_vf x, gr_vf low, gr_vf high) { return gr_min_f(gr_max_f(x, low), high); }
GR_INLINE gr_vf gr_abs_f(gr_vf x) { return (gr_vf)((gr_vi)x & INT32_MAX); }

#if GR_LANES > 4
GR_INLINE gr_vi gr_min_i(gr_vi a, gr_vi b) { return (gr_vi)GR_X86(min_epi32)((gr_vraw)a, (gr_vraw)b); }
GR_INLINE gr_vi gr_max_i(gr_vi a, gr_vi b) { return (gr_vi)GR_X86(max_epi32)((gr_vraw)a, (gr_vraw)b); }
#elif defined(GR_X86)
GR_INLINE gr_vi gr_min_i(gr_vi a, gr_vi b) { return gr_select_i(a < b, a, b); }
GR_INLINE gr_vi gr_max_i(gr_vi a, gr_vi b) { return gr_select_i(a > b, a, b); }
#else
GR_INLINE gr_vi gr_min_i(gr_vi a, gr_vi b) { return (gr_vi)vminq_s32((int32x4_t)a, (int32x4_t)b); }
GR_INLINE gr_vi gr_max_i(gr_vi a, gr_vi b) { return (gr_vi)vmaxq_s32((int32x4_t)a, (int32x4_t)b); }
#endif

GR_INLINE gr_vf gr_to_float(gr_vi x) { return __builtin_convertvector(x, gr_vf); }

/* To the nearest integer with ties to even, and towards zero. Only for |x| < 2^31: CPUs disagree on the rest. */
#ifdef GR_X86
GR_INLINE gr_vi gr_round_to_int(gr_vf x) { return (gr_vi)GR_X86(cvtps_epi32)(x); }
GR_INLINE gr_vi gr_trunc_to_int(gr_vf x) { return (gr_vi)GR_X86(cvttps_epi32)(x); }
#else
GR_INLINE gr_vi gr_round_to_int(gr_vf x) { return (gr_vi)vcvtnq_s32_f32((float32x4_t)x); }
GR_INLINE gr_vi gr_trunc_to_int(gr_vf x) { return (gr_vi)vcvtq_s32_f32((float32x4_t)x); }
#endif

GR_INLINE gr_quad gr_quad_load(const void *from) {
    gr_quad q;
    memcpy(&q, from, sizeof q);
    return q;
}
GR_INLINE void gr_quad_store(void *to, gr_quad q) { memcpy(to, &q, sizeof q); }

GR_INLINE gr_vi gr_quads_join(const gr_quad quads[GR_QUADS]) {
#if GR_LANES == 16
    __m512i v = _mm512_inserti32x4(_mm512_castsi128_si512((__m128i)quads[0]), (__m128i)quads[1], 1);
    return (gr_vi)_mm512_inserti32x4(_mm512_inserti32x4(v, (__m128i)quads[2], 2), (__m128i)quads[3], 3);
#elif GR_LANES == 8
    return (gr_vi)_mm256_inserti128_si256(_mm256_castsi128_si256((__m128i)quads[0]), (__m128i)quads[1], 1);
#else
    return quads[0];
#endif
}

GR_INLINE void gr_quads_split(gr_vi v, gr_quad quads[GR_QUADS]) {
    quads[0] = __builtin_shufflevector(v, v, 0, 1, 2, 3);
#if GR_LANES >= 8
    quads[1] = __builtin_shufflevector(v, v, 4, 5, 6, 7);
#endif
#if GR_LANES == 16
    quads[2] = __builtin_shufflevector(v, v, 8, 9, 10, 11);
    quads[3] = __builtin_shufflevector(v, v, 12, 13, 14, 15);
#endif
}

/* Transposes the 4x4 matrix that four vectors hold in each quad. */
GR_INLINE void gr_transpose(gr_vi v[4]) {
    gr_vi low01 = GR_QUAD_MIX(v[0], v[1], 0, GR_LANES, 1, GR_LANES + 1);
    gr_vi high01 = GR_QUAD_MIX(v[0], v[1], 2, GR_LANES + 2, 3, GR_LANES + 3);
    gr_vi low23 = GR_QUAD_MIX(v[2], v[3], 0, GR_LANES, 1, GR_LANES + 1);
    gr_vi high23 = GR_QUAD_MIX(v[2], v[3], 2, GR_LANES + 2, 3, GR_LANES + 3);
    v[0] = GR_QUAD_MIX(low01, low23, 0, 1, GR_LANES, GR_LANES + 1);
    v[1] = GR_QUAD_MIX(low01, low23, 2, 3, GR_LANES + 2, GR_LANES + 3);
    v[2] = GR_QUAD_MIX(high01, high23, 0, 1, GR_LANES, GR_LANES + 1);
    v[3] = GR_QUAD_MIX(high01, high23, 2, 3, GR_LANES + 2, GR_LANES + 3);
}

/* Lane N of words[0..3] gets the four words at `base + offsets[N]` bytes. */
GR_INLINE void gr_gather4(const void *base, const uint32_t offsets[GR_LANES], gr_vi words[4]) {
    GR_UNROLL
    for (int lane = 0; lane < 4; lane++) {
        gr_quad quads[GR_QUADS];
        GR_UNROLL
        for (int q = 0; q < GR_QUADS; q++) {
            quads[q] = gr_quad_load((const uint8_t *)base + offsets[4 * q + lane]);
        }
        words[lane] = gr_quads_join(quads);
    }
    gr_transpose(words);
}

/* The reverse, to `base + N * stride` bytes. It spoils `words`. */
GR_INLINE void gr_scatter4(void *base, size_t stride, gr_vi words[4]) {
    gr_transpose(words);
    GR_UNROLL
    for (size_t lane = 0; lane < 4; lane++) {
        gr_quad quads[GR_QUADS];
        gr_quads_split(words[lane], quads);
        GR_UNROLL
        for (size_t q = 0; q < GR_QUADS; q++) gr_quad_store((uint8_t *)base + (4 * q + lane) * stride, quads[q]);
    }
}

#endif
