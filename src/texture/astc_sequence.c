/* ASTC's sequences of numbers. A number is some low bits, and perhaps above them a digit of base 3 or 5. Five digits
 * of base 3 are packed in 8 bits and three of base 5 in 7, and those bits are dealt out between the low bits. */
#include "texture/astc.h"

const gr_astc_range gr_astc_ranges[GR_ASTC_RANGES] = {
    {1, 1}, {3, 0}, {1, 2}, {5, 0}, {3, 1}, {1, 3}, {5, 1}, {3, 2}, {1, 4}, {5, 2}, {3, 3},
    {1, 5}, {5, 3}, {3, 4}, {1, 6}, {5, 4}, {3, 5}, {1, 7}, {5, 5}, {3, 6}, {1, 8},
};

uint32_t gr_astc_sequence_bits(gr_astc_range range, uint32_t count) {
    uint32_t digits = range.base == 3 ? (8 * count + 4) / 5 : range.base == 5 ? (7 * count + 2) / 3 : 0;
    return digits + count * range.bits;
}

static void unpack_trits(uint32_t packed, uint32_t digits[5]) {
    uint32_t rest = packed & 31, middle = packed >> 5 & 3, top = packed >> 7;
    digits[3] = middle == 3 ? top : middle;
    digits[4] = middle == 3 ? 2 : top;
    if (rest >> 2 == 7) {
        rest = packed >> 5 << 2 | (packed & 3);
        digits[3] = digits[4] = 2;
    }
    uint32_t low = rest & 3, high = rest >> 2 & 3;
    digits[0] = low == 3 ? gr_min_u32(high, 2) : low;
    digits[1] = low == 3 ? rest >> 4 : gr_min_u32(high, 2);
    digits[2] = low == 3 || high == 3 ? 2 : rest >> 4;
}

static void unpack_quints(uint32_t packed, uint32_t digits[3]) {
    bool escaped = (packed & 6) == 6;
    uint32_t top = packed >> 5;
    if (escaped && top == 0) {
        digits[0] = digits[1] = 4;
        digits[2] = packed & 1 ? 4 : packed >> 3 & 3;
        return;
    }
    uint32_t low = escaped ? (~top & 3) << 1 | (packed & 1) : packed & 7, high = packed >> 3 & 3;
    digits[0] = low == 5 ? high : low;
    digits[1] = low == 5 ? 4 : high;
    digits[2] = escaped ? 4 : top;
}

/* Gives each number as its digit above its low bits. A short last group lacks its later bits, which are zeros. */
static void read_sequence(gr_block_bits bits, gr_astc_range range, uint32_t count, uint8_t *numbers) {
    static const uint8_t dealt[6][5] = {[3] = {2, 2, 1, 2, 1}, [5] = {3, 2, 2}};
    uint32_t group = range.base == 5 ? 3 : 5;
    for (uint32_t first = 0; first < count; first += group, numbers += group) {
        uint32_t size = gr_min_u32(group, count - first), packed = 0, digits[5] = {0};
        for (uint32_t i = 0, place = 0; i < size; place += dealt[range.base][i++]) {
            numbers[i] = (uint8_t)gr_block_take(&bits, range.bits);
            packed |= gr_block_take(&bits, dealt[range.base][i]) << place;
        }
        if (range.base == 3) unpack_trits(packed, digits);
        if (range.base == 5) unpack_quints(packed, digits);
        for (uint32_t i = 0; i < size; i++) numbers[i] |= (uint8_t)(digits[i] << range.bits);
    }
}

/* What a number's digit is worth, and what each of its low bits but the lowest adds; in quarters. */
typedef struct stretch {
    uint16_t digit, bits[5];
} stretch;

/* By whether the base is 5, and then by the count of low bits. */
static const stretch color_stretches[2][7] = {
    {[1] = {204, {0}},
     {93, {0x116}},
     {44, {0x085, 0x10a}},
     {22, {0x041, 0x082, 0x104}},
     {11, {0x020, 0x040, 0x081, 0x102}},
     {5, {0x010, 0x020, 0x040, 0x080, 0x101}}},
    {[1] = {113, {0}},
     {54, {0x10c}},
     {26, {0x082, 0x105}},
     {13, {0x040, 0x081, 0x102}},
     {6, {0x020, 0x040, 0x080, 0x101}}},
};
static const stretch weight_stretches[2][4] = {
    {[1] = {50, {0}}, {23, {0x45}}, {11, {0x21, 0x42}}},
    {[1] = {28, {0}}, {13, {0x42}}},
};

/* The lowest bit mirrors the result to the upper half of its `wide` bits. */
static uint32_t stretched(const stretch *rules, gr_astc_range range, uint32_t number, uint32_t wide) {
    if (range.base == 1) return gr_repeat_bits(number, range.bits, wide);
    const stretch *rule = &rules[range.bits];
    uint32_t quarters = (number >> range.bits) * rule->digit;
    for (uint32_t bit = 1; bit < range.bits; bit++) quarters += (number >> bit & 1) * rule->bits[bit - 1];
    return number & 1 ? (1u << wide) - 1 - quarters / 4 : quarters / 4;
}

void gr_astc_read_colors(gr_block_bits bits, gr_astc_range range, uint32_t count, uint8_t *colors) {
    read_sequence(bits, range, count, colors);
    for (uint32_t i = 0; i < count; i++)
        colors[i] = (uint8_t)stretched(color_stretches[range.base == 5], range, colors[i], 8);
}

void gr_astc_read_weights(gr_block_bits bits, gr_astc_range range, uint32_t count, uint8_t *weights) {
    read_sequence(bits, range, count, weights);
    for (uint32_t i = 0; i < count; i++) {
        if (range.bits) {
            uint32_t weight = stretched(weight_stretches[range.base == 5], range, weights[i], 6);
            weights[i] = (uint8_t)(weight + (weight > 32));
        } else {
            weights[i] = (uint8_t)(weights[i] * (range.base == 3 ? 32 : 16));
        }
    }
}
