/* The oracle of these tests: the rounding rule in 128-bit integers, and inputs that seek out its edges. */
#ifndef TESTS_FIXEDPOINT_EXACT_H
#define TESTS_FIXEDPOINT_EXACT_H

#include "support/random.h"

#ifdef __SIZEOF_INT128__
typedef __int128 exact;
#elif defined(__BITINT_MAXWIDTH__) && __BITINT_MAXWIDTH__ >= 128
typedef _BitInt(128) exact;
#else
#error "These tests need a 128-bit integer: build them for a 64-bit target, or with a compiler that has _BitInt(128)."
#endif

#define TURN 6.283185307179586476925

/* To nearest, with ties away from zero. */
static inline exact exact_divide(exact n, exact d) {
    exact quotient = n / d, rest = n % d;
    if (2 * (rest < 0 ? -rest : rest) < (d < 0 ? -d : d)) return quotient;
    return (n < 0) == (d < 0) ? quotient + 1 : quotient - 1;
}

static inline int64_t exact_clamp(exact x, int64_t low, int64_t high) {
    return x < low ? low : x > high ? high : (int64_t)x;
}

static inline int64_t exact_fixed(exact n, exact d) { return exact_clamp(exact_divide(n, d), INT32_MIN, INT32_MAX); }
static inline int64_t exact_q15(exact n, exact d) { return exact_clamp(exact_divide(n, d), -32767, 32767); }

/* A signed number of up to `bits` bits: of any size, and often a limit or beside a power of two. */
static inline int64_t any_signed(rng *r, uint32_t bits) {
    uint64_t x = (uint64_t)rng_bits(r) << 32;
    x |= rng_bits(r);
    uint32_t kind = rng_below(r, 8), shift = rng_below(r, bits);
    if (kind == 0) x = (UINT64_C(1) << (bits - 1)) - (x & 1);
    if (kind == 1) x = (UINT64_C(1) << shift) + x % 3 - 1;
    if (kind == 2) x = (x & 7) << shift;
    if (kind > 3) x >>= 64 - bits + shift;
    if (rng_one_in(r, 2)) x = 0 - x;
    return (int64_t)(x << (64 - bits)) >> (64 - bits);
}

static inline int32_t any_fixed(rng *r) { return (int32_t)any_signed(r, 32); }
static inline int16_t any_q15(rng *r) { return (int16_t)any_signed(r, 16); }

#endif
