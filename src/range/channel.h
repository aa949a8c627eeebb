/* Ranges of a format's channels, as stored codes and as real values, and the conversions between the two. */
#ifndef GR_RANGE_CHANNEL_H
#define GR_RANGE_CHANNEL_H

#include "texture/format.h"

/* How far a code may be from the real value, in codes. Direct3D 11.3 (3.2.3) gives the first for a conversion. Vulkan
 * and OpenGL allow either neighbour; that stops short of 1, so that a value which is a code gives only that code. */
#define GR_NEAREST_CODE 0.6
#define GR_EITHER_CODE 0.99

/* Codes are numbered in the order of their values: sign-extended, and for floats -0 is -1. */
typedef struct gr_codes {
    int64_t low, high;
} gr_codes;

/* An end that is NaN stands for NaN and every value on that side. */
typedef struct gr_reals {
    double low, high;
} gr_reals;

/* A range of words, as ranges.h describes. */
typedef struct gr_words {
    uint32_t low, high;
} gr_words;

/* Where a texel's range is kept. */
typedef struct gr_range_texel {
    uint8_t *low, *high, *reasons;
} gr_range_texel;

GR_INLINE double gr_lesser(double a, double b) { return a < b ? a : b; }
GR_INLINE double gr_greater(double a, double b) { return a > b ? a : b; }

GR_INLINE gr_codes gr_codes_unite(gr_codes a, gr_codes b) {
    return (gr_codes){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

GR_INLINE gr_reals gr_reals_unite(gr_reals a, gr_reals b) {
    return (gr_reals){gr_lesser(a.low, b.low), gr_greater(a.high, b.high)};
}

GR_INLINE bool gr_reals_are_finite(gr_reals x) { return __builtin_isfinite(x.low) && __builtin_isfinite(x.high); }
GR_INLINE double gr_reals_size(gr_reals x) { return gr_greater(-x.low, x.high); }

/* The codes within `tolerance` of x * most, for x in [0, 1]. */
GR_INLINE gr_codes gr_unorm_codes(gr_reals x, uint32_t most, double tolerance) {
    return (gr_codes){most - (int64_t)(most - x.low * most + tolerance), (int64_t)(x.high * most + tolerance)};
}

/* The bits that are not the same in all words from `a` to `b`. */
GR_INLINE uint32_t gr_varying_bits(uint32_t a, uint32_t b) { return a == b ? 0 : UINT32_MAX >> __builtin_clz(a ^ b); }

/* Floats clamped to [least, 1], where NaN gives 0. */
gr_reals gr_words_clamp(gr_words words, double least);

gr_codes gr_codes_load(const gr_format_info *format, int c, const void *low, const void *high);
void gr_codes_store(const gr_format_info *format, int c, gr_codes codes, void *low, void *high);

/* What writing a shader's output or a clear value may store, for a channel of any type. */
gr_codes gr_codes_of_words(const gr_format_info *format, int c, bool srgb, gr_words words);

/* These two are for channels that are not integers. A missing channel reads as 0, or 1 for alpha. `tolerance` is for
 * UNORM and SNORM of 8 bits or more without sRGB; all else may take either neighbour. */
gr_codes gr_codes_of_reals(const gr_format_info *format, int c, bool srgb, gr_reals x, double tolerance);
gr_reals gr_reals_of_codes(const gr_format_info *format, int c, bool srgb, gr_codes codes);

/* Widens a range to the floats of 32 or 16 bits around it. A 32-bit denormal may also be flushed. */
gr_reals gr_reals_round_out(gr_reals x, uint32_t bits);

#endif
