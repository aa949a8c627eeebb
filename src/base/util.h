/* Small helpers that every module uses. */
#ifndef GR_BASE_UTIL_H
#define GR_BASE_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define GR_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* For functions whose constant arguments must fold away, and for vector primitives. */
#define GR_INLINE static inline __attribute__((always_inline))

/* Before a short loop of constant length, whose arrays must stay in registers. */
#define GR_UNROLL _Pragma("GCC unroll 16")

/* Visits the number of each set bit of a 32-bit mask, from the lowest. */
#define GR_EACH_BIT(bit, mask)                                                                                         \
    for (uint32_t bit##_rest = (mask), (bit) = 0; bit##_rest && ((bit) = (uint32_t)__builtin_ctz(bit##_rest), true);   \
         bit##_rest &= bit##_rest - 1)

/* The most lanes that a shader or sampler is given at once. It affects speed alone. */
enum { GR_BATCH = 256 };

GR_INLINE uint32_t gr_float_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

GR_INLINE float gr_bits_float(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* The one NaN that arithmetic gives, since x86 and Arm disagree on sign and payload. It is NVIDIA's. */
#define GR_NAN_BITS 0x7fffffffu

GR_INLINE int32_t gr_min_i32(int32_t a, int32_t b) { return a < b ? a : b; }
GR_INLINE int32_t gr_max_i32(int32_t a, int32_t b) { return a > b ? a : b; }
GR_INLINE uint32_t gr_min_u32(uint32_t a, uint32_t b) { return a < b ? a : b; }
GR_INLINE uint32_t gr_max_u32(uint32_t a, uint32_t b) { return a > b ? a : b; }
GR_INLINE int64_t gr_clamp_i64(int64_t x, int64_t low, int64_t high) { return x < low ? low : x > high ? high : x; }

/* NaN gives `low`. */
GR_INLINE float gr_clamp_float(float x, float low, float high) { return x > low ? (x < high ? x : high) : low; }

/* `multiple` is a power of two. */
GR_INLINE size_t gr_round_up(size_t size, size_t multiple) { return (size + multiple - 1) & ~(multiple - 1); }

#endif
