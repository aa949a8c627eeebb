/* 16.16 and Q15 numbers, in integer code alone. Each function forms its exact result in a wider type, rounds it once
 * to nearest with ties away from zero, and saturates. So negating an input negates the result, short of the limits. */
#ifndef GR_FIXEDPOINT_FIXED_H
#define GR_FIXEDPOINT_FIXED_H

#include <stdint.h>

typedef int32_t gr_fixed; /* 16 fraction bits; saturates at INT32_MIN and INT32_MAX */
typedef int16_t gr_q15;   /* 15 fraction bits; saturates at +-GR_Q15_MAX, so any result can be negated */

enum {
    GR_FIXED_BITS = 16,
    GR_FIXED_ONE = 1 << GR_FIXED_BITS,
    GR_Q15_BITS = 15,
    GR_Q15_MAX = 32767, /* stands for 1, which Q15 cannot hold */
};

/* C leaves this to the compiler, and every floor below relies on it. */
_Static_assert(INT64_C(-3) >> 1 == -2, "shifting a negative number right must round down");

static inline gr_fixed gr_fixed_saturate(int64_t x) {
    return (gr_fixed)(x < INT32_MIN ? INT32_MIN : x > INT32_MAX ? INT32_MAX : x);
}

static inline gr_q15 gr_q15_saturate(int64_t x) {
    return (gr_q15)(x < -GR_Q15_MAX ? -GR_Q15_MAX : x > GR_Q15_MAX ? GR_Q15_MAX : x);
}

/* Unsigned, so that INT64_MIN has one. */
static inline uint64_t gr_magnitude64(int64_t x) { return x < 0 ? 0 - (uint64_t)x : (uint64_t)x; }

/* x / 2^bits, for `bits` from 1 to 62. */
static inline int64_t gr_round_shift64(int64_t x, uint32_t bits) {
    int64_t rounded = (int64_t)((gr_magnitude64(x) + (UINT64_C(1) << (bits - 1))) >> bits);
    return x < 0 ? -rounded : rounded;
}

/* a * b / c through a 128-bit product, saturating. Where c is 0, the limit with the product's sign; 0 / 0 gives 0. */
int64_t gr_muldiv64(int64_t a, int64_t b, int64_t c);

/* The floor of the square root. */
uint32_t gr_isqrt64(uint64_t x);

/* The square root to nearest, which cannot tie. It reaches 2^32. */
uint64_t gr_isqrt64_nearest(uint64_t x);

/* From the bits of an IEEE 754 single. Infinities saturate and NaN gives 0. */
gr_fixed gr_fixed_from_float_bits(uint32_t bits);

static inline gr_fixed gr_fixed_from_int(int32_t x) { return gr_fixed_saturate((int64_t)x * GR_FIXED_ONE); }
static inline gr_fixed gr_fixed_from_q15(gr_q15 x) { return x * 2; }

static inline int32_t gr_fixed_floor(gr_fixed x) { return x >> GR_FIXED_BITS; }
static inline int32_t gr_fixed_ceil(gr_fixed x) { return (int32_t)(((int64_t)x + GR_FIXED_ONE - 1) >> GR_FIXED_BITS); }
static inline int32_t gr_fixed_round(gr_fixed x) { return (int32_t)gr_round_shift64(x, GR_FIXED_BITS); }

static inline gr_fixed gr_fixed_add(gr_fixed a, gr_fixed b) { return gr_fixed_saturate((int64_t)a + b); }
static inline gr_fixed gr_fixed_sub(gr_fixed a, gr_fixed b) { return gr_fixed_saturate((int64_t)a - b); }

static inline gr_fixed gr_fixed_mul(gr_fixed a, gr_fixed b) {
    return gr_fixed_saturate(gr_round_shift64((int64_t)a * b, GR_FIXED_BITS));
}

/* Division by 0 is as in gr_muldiv64. */
static inline gr_fixed gr_fixed_div(gr_fixed a, gr_fixed b) {
    return gr_fixed_saturate(gr_muldiv64(a, GR_FIXED_ONE, b));
}

/* A negative number gives 0. */
static inline gr_fixed gr_fixed_sqrt(gr_fixed x) {
    return x <= 0 ? 0 : (gr_fixed)gr_isqrt64_nearest((uint64_t)x << GR_FIXED_BITS);
}

static inline gr_q15 gr_q15_from_fixed(gr_fixed x) { return gr_q15_saturate(gr_round_shift64(x, 1)); }

static inline gr_q15 gr_q15_mul(gr_q15 a, gr_q15 b) {
    return gr_q15_saturate(gr_round_shift64((int64_t)a * b, GR_Q15_BITS));
}

/* The result has as many fraction bits as `x`. */
static inline int32_t gr_q15_scale(gr_q15 factor, int32_t x) {
    return gr_fixed_saturate(gr_round_shift64((int64_t)factor * x, GR_Q15_BITS));
}

#endif
