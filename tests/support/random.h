/* Seeded random numbers that are the same on every machine, so that a case can be replayed by its number.
 * C leaves the order of arguments and initialisers open: draw at most one number in each expression. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

/* SplitMix64. Any seed will do. */
static inline uint32_t rng_bits(rng *r) {
    uint64_t z = r->state += 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return (uint32_t)((z ^ (z >> 31)) >> 32);
}

static inline uint32_t rng_below(rng *r, uint32_t count) { return (uint32_t)(((uint64_t)rng_bits(r) * count) >> 32); }
static inline bool rng_one_in(rng *r, uint32_t count) { return rng_below(r, count) == 0; }

static inline float rng_float(rng *r, float low, float high) {
    return low + (high - low) * ((float)(rng_bits(r) >> 8) * 0x1p-24f);
}

#endif
