/* gr_range_blend_texel for a blend that has `by_bytes`, with the four channels as one vector. */
#ifndef GR_RANGE_BLEND_BYTES_H
#define GR_RANGE_BLEND_BYTES_H

#include "range/blend.h"
#include "range/srgb.h"

#include <goldrast/range.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

typedef float gr_floats4 __attribute__((vector_size(16)));
typedef int32_t gr_ints4 __attribute__((vector_size(16)));
typedef uint8_t gr_bytes4 __attribute__((vector_size(4)));

GR_INLINE gr_floats4 gr_floats4_load(const void *from) {
    gr_floats4 x;
    memcpy(&x, from, sizeof x);
    return x;
}

GR_INLINE gr_floats4 gr_floats4_select(gr_ints4 mask, gr_floats4 yes, gr_floats4 no) {
    return (gr_floats4)((mask & (gr_ints4)yes) | (~mask & (gr_ints4)no));
}

#if defined(__SSE2__)
GR_INLINE gr_floats4 gr_floats4_min(gr_floats4 a, gr_floats4 b) { return _mm_min_ps(a, b); }
GR_INLINE gr_floats4 gr_floats4_max(gr_floats4 a, gr_floats4 b) { return _mm_max_ps(a, b); }

GR_INLINE gr_floats4 gr_floats4_of_bytes(uint32_t bytes) {
    __m128i zero = _mm_setzero_si128();
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128((int)bytes), zero), zero));
}

GR_INLINE uint32_t gr_floats4_to_bytes(gr_floats4 x) {
    __m128i halves = _mm_packs_epi32(_mm_cvttps_epi32(x), _mm_setzero_si128());
    return (uint32_t)_mm_cvtsi128_si32(_mm_packus_epi16(halves, halves));
}
#else
GR_INLINE gr_floats4 gr_floats4_min(gr_floats4 a, gr_floats4 b) { return gr_floats4_select(a < b, a, b); }
GR_INLINE gr_floats4 gr_floats4_max(gr_floats4 a, gr_floats4 b) { return gr_floats4_select(a > b, a, b); }

GR_INLINE gr_floats4 gr_floats4_of_bytes(uint32_t bytes) {
    return __builtin_convertvector((gr_bytes4)bytes, gr_floats4);
}

GR_INLINE uint32_t gr_floats4_to_bytes(gr_floats4 x) {
    return (uint32_t) __builtin_convertvector(__builtin_convertvector(x, gr_ints4), gr_bytes4);
}
#endif

/* In codes, from 0 to 255. */
typedef struct gr_byte_range {
    gr_floats4 low, high;
} gr_byte_range;

GR_INLINE gr_floats4 gr_floats4_trunc(gr_floats4 x) {
    return __builtin_convertvector(__builtin_convertvector(x, gr_ints4), gr_floats4);
}

GR_INLINE gr_byte_range gr_byte_codes(gr_byte_range x, float tolerance) {
    return (gr_byte_range){gr_floats4_trunc(x.low + (1 - tolerance)), gr_floats4_trunc(x.high + tolerance)};
}

/* As gr_words_clamp, but a range that holds a NaN at its top is all of [0, 1]. */
GR_INLINE gr_byte_range gr_byte_source(gr_floats4 low, gr_floats4 high) {
    const gr_floats4 zero = {0}, one = {1, 1, 1, 1};
    low = gr_floats4_select(high == high, gr_floats4_min(gr_floats4_max(low, zero), one), zero); /* NOLINT: NaN */
    return (gr_byte_range){low * 255, gr_floats4_max(gr_floats4_min(high, one), zero) * 255};
}

/* The result is linear in alpha, so it is least and greatest where alpha is. Where alpha is also the source and is not
 * squared, that too is the same alpha. */
GR_INLINE gr_byte_range gr_byte_sum(const gr_range_byte_blend *blend, gr_byte_range s, gr_byte_range d, float alpha) {
    gr_floats4 slope = gr_floats4_load(blend->source_slope), a = {alpha, alpha, alpha, alpha}, share = a * (1.0f / 255);
    gr_floats4 fs = gr_floats4_load(blend->source_base) + slope * share;
    gr_floats4 fd = gr_floats4_load(blend->destination_base) + gr_floats4_load(blend->destination_slope) * share;
    gr_ints4 same = (slope == 0) & (gr_ints4){0, 0, 0, -1};
    return (gr_byte_range){gr_floats4_select(same, a, s.low) * fs + d.low * fd,
                           gr_floats4_select(same, a, s.high) * fs + d.high * fd};
}

GR_INLINE gr_byte_range gr_byte_unite(gr_byte_range a, gr_byte_range b) {
    return (gr_byte_range){gr_floats4_min(a.low, b.low), gr_floats4_max(a.high, b.high)};
}

/* The steps of sRGB colour, on linear values times 255. Alpha, the last byte, passes through each. */

GR_INLINE gr_byte_range gr_byte_decode(gr_byte_range codes) {
    GR_UNROLL
    for (int c = 0; c < 3; c++) {
        codes.low[c] = 255 * gr_srgb_beside(codes.low[c], -1);
        codes.high[c] = 255 * gr_srgb_beside(codes.high[c], 1);
    }
    return codes;
}

/* As NVIDIA cuts a source, through the curve. */
GR_INLINE gr_byte_range gr_byte_cut(gr_byte_range source, gr_byte_range codes) {
    GR_UNROLL
    for (int c = 0; c < 3; c++) {
        codes.low[c] = 255 * gr_srgb8_to_float(gr_float_to_srgb8(source.low[c] * (0.999999f / 255)));
        codes.high[c] = 255 * gr_srgb8_to_float(gr_float_to_srgb8(source.high[c] * (1.000001f / 255)));
    }
    return codes;
}

GR_INLINE gr_byte_range gr_byte_encode(gr_byte_range x, gr_byte_range codes) {
    GR_UNROLL
    for (int c = 0; c < 3; c++) {
        x.low[c] = gr_srgb_position(x.low[c] * (1.0f / 255));
        x.high[c] = gr_srgb_position(x.high[c] * (1.0f / 255));
    }
    x = gr_byte_codes(x, (float)GR_EITHER_CODE);
    x.low[3] = codes.low[3];
    x.high[3] = codes.high[3];
    return x;
}

GR_INLINE gr_byte_range gr_byte_select(const int32_t mask[4], gr_byte_range yes, gr_byte_range no) {
    gr_ints4 chosen = (gr_ints4)gr_floats4_load(mask);
    return (gr_byte_range){gr_floats4_select(chosen, yes.low, no.low), gr_floats4_select(chosen, yes.high, no.high)};
}

GR_INLINE gr_byte_range gr_byte_blend(const gr_range_byte_blend *blend, gr_byte_range source, gr_byte_range cut,
                                      gr_byte_range stored, bool srgb) {
    const gr_floats4 most = {255, 255, 255, 255};
    gr_byte_range s = gr_byte_unite(source, srgb ? gr_byte_cut(source, cut) : cut);
    gr_byte_range d = srgb ? gr_byte_decode(stored) : stored;
    gr_byte_range sum = gr_byte_unite(gr_byte_sum(blend, s, d, s.low[3]), gr_byte_sum(blend, s, d, s.high[3]));
    sum = (gr_byte_range){gr_floats4_min(sum.low, most), gr_floats4_min(sum.high, most)};
    gr_byte_range codes = gr_byte_codes(sum, (float)GR_EITHER_CODE);
    return srgb ? gr_byte_select(blend->kept, stored, gr_byte_encode(sum, codes)) : codes;
}

/* `source` is in the order of the texel's bytes. `srgb` is the plan's. */
GR_INLINE void gr_range_blend_bytes(const gr_range_blend *blend, bool srgb, gr_byte_range source, uint32_t reasons,
                                    uint32_t doubt, gr_range_texel texel) {
    gr_byte_range result = gr_byte_codes(source, (float)GR_NEAREST_CODE);
    if (srgb) result = gr_byte_encode(source, result);
    uint32_t low, high, padding = blend->plan->format->bits[3] ? 0 : 0xff000000;
    if (doubt || !blend->plan->replaces) {
        memcpy(&low, texel.low, 4);
        memcpy(&high, texel.high, 4);
        gr_byte_range stored = {gr_floats4_of_bytes(low), gr_floats4_of_bytes(high)};
        if (!blend->plan->replaces)
            result = gr_byte_select(blend->bytes.unblended, result,
                                    gr_byte_blend(&blend->bytes, source, result, stored, srgb));
        if (doubt) result = gr_byte_unite(result, stored);
        reasons |= doubt | *texel.reasons;
    }
    low = gr_floats4_to_bytes(result.low) | padding;
    high = gr_floats4_to_bytes(result.high) | padding;
    memcpy(texel.low, &low, 4);
    memcpy(texel.high, &high, 4);
    *texel.reasons = low == high ? 0 : (uint8_t)(reasons | GR_REASON_ROUNDING);
}

#endif
