/* The vector primitives that only the sampler needs. */
#ifndef GR_TEXTURE_SAMPLE_LANES_H
#define GR_TEXTURE_SAMPLE_LANES_H

#include "base/lanes.h"
#include "texture/sample.h"

/* For helpers of many loads. A sanitizer checks each load, and inlining them all would take minutes to compile.
 */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define GR_BULKY static __attribute__((noinline, unused))
#else
#define GR_BULKY GR_INLINE
#endif

/* Each 32-bit lane as two 16-bit halves, and half of a vector's lanes as doubles. */
typedef uint16_t gr_vh __attribute__((vector_size(4 * GR_LANES)));
typedef double gr_vd __attribute__((vector_size(4 * GR_LANES)));

GR_INLINE gr_vh gr_splat_h(uint32_t x) { return (gr_vh)gr_splat_i((int32_t)(x * 0x10001u)); }
GR_INLINE bool gr_any(gr_vi mask) { return gr_sign_bits(mask) != 0; }
GR_INLINE gr_vi gr_clamp_i(gr_vi x, gr_vi low, gr_vi high) { return gr_min_i(gr_max_i(x, low), high); }
GR_INLINE gr_vf gr_negate_if(gr_vi mask, gr_vf x) { return (gr_vf)((gr_vi)x ^ (mask & INT32_MIN)); }
GR_INLINE gr_vi gr_is_number(gr_vf x) { return gr_abs_f(x) >= 0.0f; }

/* One byte of each lane, in both its halves. */
GR_INLINE gr_vh gr_byte_twice(gr_vi x, int byte) {
#if GR_LANES > 4
    gr_vi pick = ((gr_vi){GR_QUAD_REPEAT(0, 4, 8, 12)} + byte) * 0x10001 | (int32_t)0x80008000;
    return (gr_vh)GR_X86(shuffle_epi8)((gr_vraw)x, (gr_vraw)pick);
#else
    gr_vi picked = x >> 8 * byte & 255;
    return (gr_vh)(picked | picked << 16);
#endif
}

/* The low half of each lane from `low`, and the high half from `high`. */
GR_INLINE gr_vh gr_pick_halves(gr_vh low, gr_vh high) {
#if GR_LANES == 8
    return (gr_vh)_mm256_blend_epi16((gr_vraw)low, (gr_vraw)high, 0xaa);
#else
    return (gr_vh)gr_select_i(gr_splat_i(0xffff), (gr_vi)low, (gr_vi)high);
#endif
}

GR_INLINE gr_vh gr_min_h(gr_vh a, gr_vh b) {
#if GR_LANES > 4
    return (gr_vh)GR_X86(min_epu16)((gr_vraw)a, (gr_vraw)b);
#elif defined(GR_X86)
    return a - (gr_vh)_mm_subs_epu16((gr_vraw)a, (gr_vraw)b);
#else
    return (gr_vh)vminq_u16((uint16x8_t)a, (uint16x8_t)b);
#endif
}

/* The sum of the products of each lane's halves, which are below 2^15. */
GR_INLINE gr_vi gr_dot_halves(gr_vh a, gr_vh b) {
#ifdef GR_X86
    return (gr_vi)GR_X86(madd_epi16)((gr_vraw)a, (gr_vraw)b);
#else
    uint16x8_t x = (uint16x8_t)a, y = (uint16x8_t)b;
    return (gr_vi)vpaddq_u32(vmull_u16(vget_low_u16(x), vget_low_u16(y)), vmull_high_u16(x, y));
#endif
}

/* Both are in [0, 2^15). */
GR_INLINE gr_vi gr_multiply_short(gr_vi a, gr_vi b) {
#ifdef GR_X86
    return (gr_vi)GR_X86(madd_epi16)((gr_vraw)a, (gr_vraw)b);
#else
    return a * b;
#endif
}

/* The size of a mip level. */
GR_INLINE gr_vi gr_halve(uint32_t size, gr_vi times) {
#if GR_LANES == 4 && defined(GR_X86)
    gr_vf halved = (gr_vf)((gr_vi)gr_splat_f((float)size) - (times << 23));
    return gr_trunc_to_int(gr_max_f(halved, gr_splat_f(1.0f)));
#else
    return gr_max_i(gr_splat_i((int32_t)size) >> times, gr_splat_i(1));
#endif
}

/* For |x| < 2^31. */
GR_INLINE gr_vi gr_floor_to_int(gr_vf x) {
    gr_vi whole = gr_trunc_to_int(x);
    return whole + (gr_to_float(whole) > x);
}

/* x - floor(x), which rounds to 1 for a tiny negative x; 0 for NaN and the infinities. */
GR_INLINE gr_vf gr_fraction_or_one(gr_vf x) {
#if GR_LANES == 16
    gr_vf whole = _mm512_floor_ps(x);
#elif GR_LANES == 8
    gr_vf whole = _mm256_floor_ps(x);
#elif defined(GR_X86)
    x = (gr_vf)((gr_vi)x & (gr_abs_f(x) < 0x1p23f));
    gr_vf whole = gr_to_float(gr_floor_to_int(x));
#else
    gr_vf whole = (gr_vf)vrndmq_f32((float32x4_t)x);
#endif
    return gr_max_f(x - whole, gr_splat_f(0.0f));
}

GR_INLINE gr_vf gr_fraction_f(gr_vf x) { return gr_min_f(gr_fraction_or_one(x), gr_splat_f(GR_BELOW_ONE)); }

/* As gr_limit. */
GR_INLINE gr_vf gr_limit_f(gr_vf x, float limit) {
    return gr_clamp_f((gr_vf)((gr_vi)x & gr_is_number(x)), gr_splat_f(-limit), gr_splat_f(limit));
}

/* The first (0) or second (1) half of the lanes as doubles. */
GR_INLINE gr_vd gr_widen(gr_vf x, int half) {
#if GR_LANES == 16
    return _mm512_cvtps_pd(half ? _mm512_extractf32x8_ps(x, 1) : _mm512_castps512_ps256(x));
#elif GR_LANES == 8
    return _mm256_cvtps_pd(half ? _mm256_extractf128_ps(x, 1) : _mm256_castps256_ps128(x));
#elif defined(GR_X86)
    return _mm_cvtps_pd(half ? (gr_vf)_mm_movehl_ps(x, x) : x);
#else
    return (gr_vd)(half ? vcvt_high_f64_f32((float32x4_t)x) : vcvt_f64_f32(vget_low_f32((float32x4_t)x)));
#endif
}

GR_INLINE gr_vf gr_narrow(gr_vd first, gr_vd second) {
#if GR_LANES == 16
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(first)), _mm512_cvtpd_ps(second), 1);
#elif GR_LANES == 8
    return _mm256_set_m128(_mm256_cvtpd_ps(second), _mm256_cvtpd_ps(first));
#elif defined(GR_X86)
    return _mm_movelh_ps(_mm_cvtpd_ps(first), _mm_cvtpd_ps(second));
#else
    return (gr_vf)vcvt_high_f32_f64(vcvt_f32_f64((float64x2_t)first), (float64x2_t)second);
#endif
}

/* Any address is safe, which is why it is a number. */
GR_INLINE void gr_prefetch(uintptr_t address) {
    const void *pointer;
    memcpy(&pointer, &address, sizeof pointer);
    __builtin_prefetch(pointer);
}

/* Lanes of a vector in memory are read as scalars, which is cheaper than extracting them from a register. */
GR_INLINE uint32_t gr_lane(const gr_vi *v, size_t lane) {
    uint32_t value;
    memcpy(&value, (const uint8_t *)v + 4 * lane, 4);
    return value;
}

GR_INLINE int32_t gr_read32(const uint8_t *base, const gr_vi *offsets, size_t unit, size_t lane) {
    int32_t word;
    memcpy(&word, base + unit * gr_lane(offsets, lane), 4);
    return word;
}

GR_INLINE long long gr_read64(const uint8_t *base, const gr_vi *offsets, size_t unit, size_t lane) {
    long long words;
    memcpy(&words, base + unit * gr_lane(offsets, lane), 8);
    return words;
}

/* Gather instructions are slow on AMD and on patched Intel CPUs, while a broadcast from memory and a blend are cheap
 * on all. */
#if GR_LANES > 4
GR_INLINE __m256i gr_join_eight(const __m256i v[8]) {
    __m256i low = _mm256_blend_epi32(_mm256_blend_epi32(v[0], v[1], 2), _mm256_blend_epi32(v[2], v[3], 8), 12);
    __m256i high = _mm256_blend_epi32(_mm256_blend_epi32(v[4], v[5], 32), _mm256_blend_epi32(v[6], v[7], 128), 192);
    return _mm256_blend_epi32(low, high, 240);
}

GR_INLINE __m256i gr_gather_eight(const uint8_t *base, const gr_vi *offsets, size_t unit, size_t first) {
    __m256i v[8];
    GR_UNROLL
    for (size_t i = 0; i < 8; i++) v[i] = _mm256_set1_epi32(gr_read32(base, offsets, unit, first + i));
    return gr_join_eight(v);
}

GR_INLINE __m256i gr_gather_four_pairs(const uint8_t *base, const gr_vi *offsets, size_t unit, size_t first) {
    __m256i v[4];
    GR_UNROLL
    for (size_t i = 0; i < 4; i++) v[i] = _mm256_set1_epi64x(gr_read64(base, offsets, unit, first + i % 2 + i / 2 * 4));
    return _mm256_blend_epi32(_mm256_blend_epi32(v[0], v[1], 12), _mm256_blend_epi32(v[2], v[3], 192), 240);
}
#endif

/* Lane N gets the word at `base` plus lane N of `offsets` times `unit` bytes. */
GR_BULKY gr_vi gr_gather1(const uint8_t *base, const gr_vi *offsets, size_t unit) {
#if GR_LANES == 16
    __m512i low = _mm512_castsi256_si512(gr_gather_eight(base, offsets, unit, 0));
    return (gr_vi)_mm512_inserti64x4(low, gr_gather_eight(base, offsets, unit, 8), 1);
#elif GR_LANES == 8
    return (gr_vi)gr_gather_eight(base, offsets, unit, 0);
#else
    return (gr_vi){gr_read32(base, offsets, unit, 0), gr_read32(base, offsets, unit, 1),
                   gr_read32(base, offsets, unit, 2), gr_read32(base, offsets, unit, 3)};
#endif
}

/* Two words each for lanes `first` and `first + 1` of every quad. */
GR_INLINE gr_vf gr_gather_half(const uint8_t *base, const gr_vi *offsets, size_t unit, size_t first) {
#if GR_LANES == 16
    __m512i low = _mm512_castsi256_si512(gr_gather_four_pairs(base, offsets, unit, first));
    return (gr_vf)_mm512_inserti64x4(low, gr_gather_four_pairs(base, offsets, unit, first + 8), 1);
#elif GR_LANES == 8
    return (gr_vf)gr_gather_four_pairs(base, offsets, unit, first);
#else
    return (gr_vf)(gr_vraw){gr_read64(base, offsets, unit, first), gr_read64(base, offsets, unit, first + 1)};
#endif
}

/* As gr_gather1, and the word after it. */
GR_BULKY void gr_gather2(const uint8_t *base, const gr_vi *offsets, size_t unit, gr_vi words[2]) {
    gr_vf low = gr_gather_half(base, offsets, unit, 0), high = gr_gather_half(base, offsets, unit, 2);
    words[0] = (gr_vi)GR_QUAD_MIX(low, high, 0, 2, GR_LANES, GR_LANES + 2);
    words[1] = (gr_vi)GR_QUAD_MIX(low, high, 1, 3, GR_LANES + 1, GR_LANES + 3);
}

/* Lane N gets the entry of `table` that one byte of lane N of `words` names. */
GR_BULKY gr_vf gr_byte_table(const float table[256], const gr_vi *words, size_t byte) {

#if GR_LANES == 16

    return _mm512_i32gather_ps((gr_vraw)(*words >> 8 * (int)byte & 255), table, 4);
#elif GR_LANES == 8
    __m256i v[8];
    GR_UNROLL
    for (size_t i = 0; i < 8; i++) v[i] = (__m256i)_mm256_broadcast_ss(&table[((const uint8_t *)words)[4 * i + byte]]);
    return (gr_vf)gr_join_eight(v);
#else
    gr_vi codes = *words >> 8 * (int)byte & 255;
    return (gr_vf){table[codes[0]], table[codes[1]], table[codes[2]], table[codes[3]]};
#endif
}

/* Each index is below 16. */
GR_BULKY gr_vi gr_table16(const int32_t table[16], gr_vi index) {
#if GR_LANES == 16
    return (gr_vi)_mm512_permutexvar_epi32((gr_vraw)index, (gr_vraw)gr_load_i(table));
#elif GR_LANES == 8
    return (gr_vi)_mm256_blendv_ps(_mm256_permutevar8x32_ps(gr_load_f(table), (gr_vraw)index),
                                   _mm256_permutevar8x32_ps(gr_load_f(table + 8), (gr_vraw)index),
                                   (gr_vf)((gr_vu)index << 28));
#else
    return (gr_vi){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

#endif
