/* BC7: up to three pairs of 8-bit ends, in one of eight modes. */
#include "texture/bptc.h"

/* All but the first are counts of bits, in the order of the block. An end's lowest bit may be its own or its pair's. */
typedef struct bc7_mode {
    uint8_t subsets, partition, rotation, selector, color, alpha, own_low, shared_low, index, second_index;
} bc7_mode;

static const bc7_mode modes[8] = {
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
};

static void read_ends(gr_block_bits *bits, const bc7_mode *mode, uint8_t ends[6][4]) {
    uint32_t count = 2u * mode->subsets, low_bits = mode->own_low | mode->shared_low, low = 0;
    const uint32_t widths[4] = {mode->color, mode->color, mode->color, mode->alpha};
    for (int c = 0; c < 4; c++)
        for (uint32_t i = 0; i < count; i++) ends[i][c] = (uint8_t)gr_block_take(bits, widths[c]);
    for (uint32_t i = 0; i < count; i++) {
        if (mode->own_low || i % 2 == 0) low = gr_block_take(bits, low_bits);
        for (int c = 0; c < 4; c++) {
            uint32_t end = (uint32_t)ends[i][c] << low_bits | low;
            ends[i][c] = (uint8_t)(widths[c] ? gr_repeat_bits(end, widths[c] + low_bits, 8) : UINT8_MAX);
        }
    }
}

void gr_decode_bc7(const uint8_t *block, uint8_t *texels) {
    if (!block[0]) {
        memset(texels, 0, (size_t)4 * GR_BPTC_TEXELS);
        return;
    }
    uint32_t number = (uint32_t)__builtin_ctz(block[0]);
    const bc7_mode *mode = &modes[number];
    gr_block_bits bits = gr_block_skip(gr_block_load(block), number + 1);
    gr_bptc_shape shape = {mode->subsets, gr_block_take(&bits, mode->partition)};
    uint32_t alpha_place = (gr_block_take(&bits, mode->rotation) + 3) % 4;
    uint32_t color_set = gr_block_take(&bits, mode->selector), alpha_set = mode->second_index && !color_set;
    uint8_t ends[6][4] = {{0}}, weights[2][GR_BPTC_TEXELS] = {{0}};
    read_ends(&bits, mode, ends);
    gr_bptc_read_weights(&bits, shape, mode->index, weights[0]);
    if (mode->second_index) gr_bptc_read_weights(&bits, shape, mode->second_index, weights[1]);
    for (uint32_t texel = 0; texel < GR_BPTC_TEXELS; texel++, texels += 4) {
        uint32_t end = 2 * gr_bptc_subset(shape, texel);
        for (uint32_t c = 0; c < 4; c++) {
            uint32_t place = c == 3 ? alpha_place : c == alpha_place ? 3 : c;
            texels[place] =
                (uint8_t)gr_mix_64ths(ends[end][c], ends[end + 1][c], weights[c == 3 ? alpha_set : color_set][texel]);
        }
    }
}
