/* BC6H: one or two pairs of ends, mixed as integers whose bits are then taken as half floats. */
#include "texture/bptc.h"
#include "texture/convert.h"

enum { R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, FIELDS, MOST_RUNS = 24 };

/* The next `count` bits of the block go to a field, from its bit `low` up. */
typedef struct bit_run {
    uint8_t field, low, count;
} bit_run;

typedef struct bc6h_mode {
    uint8_t bits;          /* of an end; 0 in a reserved mode */
    uint8_t delta_bits[3]; /* of the later ends, as differences from the first; 0 if they are stored whole */
    bit_run runs[MOST_RUNS];
} bc6h_mode;

/* clang-format off */
static const bc6h_mode modes[32] = {
    [0] = {10, {5, 5, 5}, {{G2, 4, 1}, {B2, 4, 1}, {B3, 4, 1}, {R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 5},
        {G3, 4, 1}, {G2, 0, 4}, {G1, 0, 5}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 5}, {B3, 1, 1}, {B2, 0, 4}, {R2, 0, 5},
        {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}}},
    [1] = {7, {6, 6, 6}, {{G2, 5, 1}, {G3, 4, 1}, {G3, 5, 1}, {R0, 0, 7}, {B3, 0, 1}, {B3, 1, 1}, {B2, 4, 1},
        {G0, 0, 7}, {B2, 5, 1}, {B3, 2, 1}, {G2, 4, 1}, {B0, 0, 7}, {B3, 3, 1}, {B3, 5, 1}, {B3, 4, 1}, {R1, 0, 6},
        {G2, 0, 4}, {G1, 0, 6}, {G3, 0, 4}, {B1, 0, 6}, {B2, 0, 4}, {R2, 0, 6}, {R3, 0, 6}}},
    [2] = {11, {5, 4, 4}, {{R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 5}, {R0, 10, 1}, {G2, 0, 4}, {G1, 0, 4},
        {G0, 10, 1}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 4}, {B0, 10, 1}, {B3, 1, 1}, {B2, 0, 4}, {R2, 0, 5},
        {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}}},
    [6] = {11, {4, 5, 4}, {{R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 4}, {R0, 10, 1}, {G3, 4, 1}, {G2, 0, 4},
        {G1, 0, 5}, {G0, 10, 1}, {G3, 0, 4}, {B1, 0, 4}, {B0, 10, 1}, {B3, 1, 1}, {B2, 0, 4}, {R2, 0, 4},
        {B3, 0, 1}, {B3, 2, 1}, {R3, 0, 4}, {G2, 4, 1}, {B3, 3, 1}}},
    [10] = {11, {4, 4, 5}, {{R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 4}, {R0, 10, 1}, {B2, 4, 1}, {G2, 0, 4},
        {G1, 0, 4}, {G0, 10, 1}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 5}, {B0, 10, 1}, {B2, 0, 4}, {R2, 0, 4},
        {B3, 1, 1}, {B3, 2, 1}, {R3, 0, 4}, {B3, 4, 1}, {B3, 3, 1}}},
    [14] = {9, {5, 5, 5}, {{R0, 0, 9}, {B2, 4, 1}, {G0, 0, 9}, {G2, 4, 1}, {B0, 0, 9}, {B3, 4, 1}, {R1, 0, 5},
        {G3, 4, 1}, {G2, 0, 4}, {G1, 0, 5}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 5}, {B3, 1, 1}, {B2, 0, 4}, {R2, 0, 5},
        {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}}},
    [18] = {8, {6, 5, 5}, {{R0, 0, 8}, {G3, 4, 1}, {B2, 4, 1}, {G0, 0, 8}, {B3, 2, 1}, {G2, 4, 1}, {B0, 0, 8},
        {B3, 3, 1}, {B3, 4, 1}, {R1, 0, 6}, {G2, 0, 4}, {G1, 0, 5}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 5}, {B3, 1, 1},
        {B2, 0, 4}, {R2, 0, 6}, {R3, 0, 6}}},
    [22] = {8, {5, 6, 5}, {{R0, 0, 8}, {B3, 0, 1}, {B2, 4, 1}, {G0, 0, 8}, {G2, 5, 1}, {G2, 4, 1}, {B0, 0, 8},
        {G3, 5, 1}, {B3, 4, 1}, {R1, 0, 5}, {G3, 4, 1}, {G2, 0, 4}, {G1, 0, 6}, {G3, 0, 4}, {B1, 0, 5}, {B3, 1, 1},
        {B2, 0, 4}, {R2, 0, 5}, {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}}},
    [26] = {8, {5, 5, 6}, {{R0, 0, 8}, {B3, 1, 1}, {B2, 4, 1}, {G0, 0, 8}, {B2, 5, 1}, {G2, 4, 1}, {B0, 0, 8},
        {B3, 5, 1}, {B3, 4, 1}, {R1, 0, 5}, {G3, 4, 1}, {G2, 0, 4}, {G1, 0, 5}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 6},
        {B2, 0, 4}, {R2, 0, 5}, {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}}},
    [30] = {6, {0, 0, 0}, {{R0, 0, 6}, {G3, 4, 1}, {B3, 0, 1}, {B3, 1, 1}, {B2, 4, 1}, {G0, 0, 6}, {G2, 5, 1},
        {B2, 5, 1}, {B3, 2, 1}, {G2, 4, 1}, {B0, 0, 6}, {G3, 5, 1}, {B3, 3, 1}, {B3, 5, 1}, {B3, 4, 1}, {R1, 0, 6},
        {G2, 0, 4}, {G1, 0, 6}, {G3, 0, 4}, {B1, 0, 6}, {B2, 0, 4}, {R2, 0, 6}, {R3, 0, 6}}},
    [3] = {10, {0, 0, 0}, {{R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 10}, {G1, 0, 10}, {B1, 0, 10}}},
    [7] = {11, {9, 9, 9}, {{R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 9}, {R0, 10, 1}, {G1, 0, 9}, {G0, 10, 1},
        {B1, 0, 9}, {B0, 10, 1}}},
    [11] = {12, {8, 8, 8}, {{R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 8}, {R0, 11, 1}, {R0, 10, 1}, {G1, 0, 8},
        {G0, 11, 1}, {G0, 10, 1}, {B1, 0, 8}, {B0, 11, 1}, {B0, 10, 1}}},
    [15] = {16, {4, 4, 4}, {{R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 4}, {R0, 15, 1}, {R0, 14, 1},
        {R0, 13, 1}, {R0, 12, 1}, {R0, 11, 1}, {R0, 10, 1}, {G1, 0, 4}, {G0, 15, 1}, {G0, 14, 1}, {G0, 13, 1},
        {G0, 12, 1}, {G0, 11, 1}, {G0, 10, 1}, {B1, 0, 4}, {B0, 15, 1}, {B0, 14, 1}, {B0, 13, 1}, {B0, 12, 1},
        {B0, 11, 1}, {B0, 10, 1}}},
};
/* clang-format on */

/* Stretches an end to 16 bits, or to 15 and a sign. */
static int32_t widen(int32_t end, uint32_t bits, bool is_signed) {
    if (bits >= 16 || end == 0) return end;
    uint32_t magnitude = (uint32_t)(end < 0 ? -end : end), width = bits - is_signed, wide = 16u - is_signed;
    magnitude =
        magnitude >= gr_channel_max(width) ? gr_channel_max(wide) : ((2 * magnitude + 1) << (wide - 1)) >> width;
    return end < 0 ? -(int32_t)magnitude : (int32_t)magnitude;
}

static void read_ends(gr_block_bits *bits, const bc6h_mode *mode, bool is_signed, int32_t ends[FIELDS]) {
    uint32_t fields[FIELDS] = {0};
    for (const bit_run *run = mode->runs; run < mode->runs + MOST_RUNS && run->count; run++)
        fields[run->field] |= gr_block_take(bits, run->count) << run->low;
    for (uint32_t i = 0; i < FIELDS; i++) {
        uint32_t end = fields[i], delta_bits = mode->delta_bits[i % 3];
        if (i >= R1 && delta_bits)
            end = (fields[i % 3] + (uint32_t)gr_sign_extend(end, delta_bits)) & gr_channel_max(mode->bits);
        ends[i] = widen(is_signed ? gr_sign_extend(end, mode->bits) : (int32_t)end, mode->bits, is_signed);
    }
}

/* The scale of 31/32 keeps the largest magnitude finite. */
static uint16_t to_half(int32_t mixed, bool is_signed) {
    if (!is_signed) return (uint16_t)(mixed * 31 >> 6);
    return (uint16_t)(mixed < 0 ? 0x8000 | -mixed * 31 >> 5 : mixed * 31 >> 5);
}

static void decode(const uint8_t *block, bool is_signed, uint8_t *texels) {
    gr_block_bits bits = gr_block_load(block);
    uint32_t number = gr_block_take(&bits, block[0] & 2 ? 5 : 2);
    int32_t ends[FIELDS] = {0};
    if (modes[number].bits) read_ends(&bits, &modes[number], is_signed, ends);
    gr_bptc_shape shape = {.subsets = number % 4 == 3 ? 1 : 2};
    if (shape.subsets == 2) shape.partition = gr_block_take(&bits, 5);
    uint8_t weights[GR_BPTC_TEXELS];
    gr_bptc_read_weights(&bits, shape, shape.subsets == 2 ? 3 : 4, weights);
    for (uint32_t texel = 0; texel < GR_BPTC_TEXELS; texel++) {
        const int32_t *pair = ends + (gr_bptc_subset(shape, texel) ? R2 : R0);
        uint16_t halves[4] = {[3] = GR_HALF_ONE};
        for (int c = 0; c < 3; c++) halves[c] = to_half(gr_mix_64ths(pair[c], pair[R1 + c], weights[texel]), is_signed);
        memcpy(texels + texel * sizeof halves, halves, sizeof halves);
    }
}

void gr_decode_bc6h_unsigned(const uint8_t *block, uint8_t *texels) { decode(block, false, texels); }

void gr_decode_bc6h_signed(const uint8_t *block, uint8_t *texels) { decode(block, true, texels); }
