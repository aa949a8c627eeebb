/* Reading the fields of a 128-bit block, from its lowest bit up. */
#ifndef GR_TEXTURE_BLOCK_BITS_H
#define GR_TEXTURE_BLOCK_BITS_H

#include "base/util.h"

/* What has not been read yet. Zeros follow the end. */
typedef struct gr_block_bits {
    uint64_t low, high;
} gr_block_bits;

GR_INLINE gr_block_bits gr_block_load(const uint8_t *block) {
    gr_block_bits bits;
    memcpy(&bits, block, sizeof bits);
    return bits;
}

/* `count` is under 128. */
GR_INLINE gr_block_bits gr_block_skip(gr_block_bits bits, uint32_t count) {
    if (count >= 64) return (gr_block_bits){bits.high >> (count - 64), 0};
    return (gr_block_bits){bits.low >> count | bits.high << 1 << (63 - count), bits.high >> count};
}

/* `count` is under 32. */
GR_INLINE uint32_t gr_block_take(gr_block_bits *bits, uint32_t count) {
    uint32_t field = (uint32_t)bits->low & ((1u << count) - 1);
    *bits = gr_block_skip(*bits, count);
    return field;
}

/* Widens a field by repeating its bits. */
GR_INLINE uint32_t gr_repeat_bits(uint32_t field, uint32_t bits, uint32_t wide) {
    for (field <<= wide - bits; bits < wide; bits *= 2) field |= field >> bits;
    return field;
}

/* `weight` 64ths of the way from `a` to `b`, with ties up. */
GR_INLINE int32_t gr_mix_64ths(int32_t a, int32_t b, int32_t weight) {
    return (a * (64 - weight) + b * weight + 32) >> 6;
}

#endif
