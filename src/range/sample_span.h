/* Intervals in vectors, and the state of one vector of look-ups. The including file supplies the vector primitives. */
#ifndef GR_RANGE_SAMPLE_SPAN_H
#define GR_RANGE_SAMPLE_SPAN_H

#include "range/sample.h"

#include <math.h>

typedef struct span {
    gr_vf low, high;
} span;

typedef struct int_span {
    gr_vi low, high;
} int_span;

/* Loops run until every lane is done. A lane that is done repeats its last step, which changes no bound, so no result
 * depends on the number of lanes. */
typedef struct job {
    const gr_range_view *view;
    const gr_view *bound;
    const gr_lookup_batch *ends[2];
    size_t first;        /* lane */
    uint32_t components; /* a bit for each that is read from texels */
    bool shadow, anisotropic;
    gr_vi live; /* the lanes that are in the batch */
    gr_vi lost; /* the lanes for which only the format's range is known */
    gr_vi reasons;
    span coord[3], offset[3], reference;
    gr_vf reach[2]; /* of anisotropic taps, in normalised coordinates */
} job;

/* Beyond this an operand is as good as infinite, and stands for all of [-HUGE_OPERAND, HUGE_OPERAND]. */
#define HUGE_OPERAND 0x1p40f

GR_INLINE span span_of(float low, float high) { return (span){gr_splat_f(low), gr_splat_f(high)}; }
GR_INLINE span empty_span(void) { return span_of(INFINITY, -INFINITY); }
GR_INLINE span join(span a, span b) { return (span){gr_min_f(a.low, b.low), gr_max_f(a.high, b.high)}; }
GR_INLINE span widen(span a, gr_vf by) { return (span){a.low - by, a.high + by}; }
GR_INLINE span add(span a, span b) { return (span){a.low + b.low, a.high + b.high}; }
GR_INLINE span negate(span a) { return (span){-a.high, -a.low}; }
GR_INLINE span subtract(span a, span b) { return add(a, negate(b)); }
GR_INLINE span scale(span a, gr_vf positive) { return (span){a.low * positive, a.high * positive}; }
GR_INLINE gr_vf largest(span a) { return gr_max_f(-a.low, a.high); }
GR_INLINE gr_vf smallest(span a) { return gr_max_f(gr_max_f(a.low, -a.high), gr_splat_f(0)); }
GR_INLINE gr_vi ceil_to_int(gr_vf x) { return -gr_floor_to_int(-x); }

GR_INLINE span choose(gr_vi mask, span yes, span no) {
    return (span){gr_select_f(mask, yes.low, no.low), gr_select_f(mask, yes.high, no.high)};
}

GR_INLINE span confine(span a, gr_vf low, gr_vf high) {
    return (span){gr_clamp_f(a.low, low, high), gr_clamp_f(a.high, low, high)};
}

GR_INLINE span multiply(span a, span b) {
    gr_vf p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return (span){gr_min_f(gr_min_f(p, q), gr_min_f(r, s)), gr_max_f(gr_max_f(p, q), gr_max_f(r, s))};
}

/* Turns the order of words into that of integers, and back. */
GR_INLINE gr_vi key_of(gr_vi word) { return word ^ (word >> 31 & INT32_MAX); }

GR_INLINE span join_words(span a, span b) {
    return (span){(gr_vf)key_of(gr_min_i(key_of((gr_vi)a.low), key_of((gr_vi)b.low))),
                  (gr_vf)key_of(gr_max_i(key_of((gr_vi)a.high), key_of((gr_vi)b.high)))};
}

GR_INLINE span every_word(void) { return (span){(gr_vf)gr_splat_i(-1), (gr_vf)gr_splat_i(INT32_MAX)}; }
GR_INLINE span no_word(void) { return (span){every_word().high, every_word().low}; }

/* Operands */

GR_INLINE gr_vi load_words(const job *j, const void *lanes) {
    gr_vi words = gr_splat_i(0);
    if (lanes) memcpy(&words, (const uint8_t *)lanes + 4 * j->first, sizeof words);
    return words & j->live;
}

GR_INLINE span load_floats(const job *j, const void *low, const void *high) {
    span s = {(gr_vf)load_words(j, low), (gr_vf)load_words(j, high)};
    gr_vi tame = (gr_abs_f(s.low) < HUGE_OPERAND) & (gr_abs_f(s.high) < HUGE_OPERAND) & (s.low <= s.high);
    return choose(tame, s, span_of(-HUGE_OPERAND, HUGE_OPERAND));
}

GR_INLINE int_span load_integers(const job *j, const void *low, const void *high) {
    gr_vi a = load_words(j, low), b = load_words(j, high), any = (a ^ b) < 0;
    return (int_span){gr_select_i(any, gr_splat_i(INT32_MIN), gr_min_i(a, b)),
                      gr_select_i(any, gr_splat_i(INT32_MAX), gr_max_i(a, b))};
}

#define FLOATS(j, operand) load_floats(j, (j)->ends[0]->operand, (j)->ends[1]->operand)
#define INTEGERS(j, operand) load_integers(j, (j)->ends[0]->operand, (j)->ends[1]->operand)

#endif
