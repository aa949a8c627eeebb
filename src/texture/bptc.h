/* BC6H and BC7, which the Khronos Data Format Specification calls BPTC. It fixes every bit of their results. */
#ifndef GR_TEXTURE_BPTC_H
#define GR_TEXTURE_BPTC_H

#include "texture/block_bits.h"

enum { GR_BPTC_TEXELS = 16 };

/* BC6H gives RGBA16F and BC7 gives RGBA8. A reserved mode gives zeros, though BC6H's alpha is always 1. */
void gr_decode_bc6h_unsigned(const uint8_t *block, uint8_t *texels);
void gr_decode_bc6h_signed(const uint8_t *block, uint8_t *texels);
void gr_decode_bc7(const uint8_t *block, uint8_t *texels);

/* How a block's texels are divided among 1 to 3 pairs of ends. */
typedef struct gr_bptc_shape {
    uint32_t subsets, partition;
} gr_bptc_shape;

uint32_t gr_bptc_subset(gr_bptc_shape shape, uint32_t texel);

/* Reads an index of 2 to 4 bits for each texel, and gives its weight in 64ths. */
void gr_bptc_read_weights(gr_block_bits *bits, gr_bptc_shape shape, uint32_t index_bits,
                          uint8_t weights[GR_BPTC_TEXELS]);

#endif
