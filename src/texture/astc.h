/* Two-dimensional ASTC in the LDR profile of the Khronos Data Format Specification. */
#ifndef GR_TEXTURE_ASTC_H
#define GR_TEXTURE_ASTC_H

#include "texture/block_bits.h"

/* Gives RGBA8 by the rule for sRGB, or else RGBA16F. What is illegal or HDR is opaque magenta. */
void gr_decode_astc(const uint8_t *block, uint32_t width, uint32_t height, bool srgb, uint8_t *texels);

/* The values that a sequence's numbers can take: `base` (1, 3 or 5) times 2^bits. */
typedef struct gr_astc_range {
    uint8_t base, bits;
} gr_astc_range;

/* From 2 values to 256. Weights use the first 12, and colours those from GR_ASTC_FIRST_COLOR_RANGE. */
enum { GR_ASTC_RANGES = 21, GR_ASTC_FIRST_COLOR_RANGE = 4 };
extern const gr_astc_range gr_astc_ranges[GR_ASTC_RANGES];

uint32_t gr_astc_sequence_bits(gr_astc_range range, uint32_t count);

/* These read `count` numbers, and stretch them to 0-255 and to 0-64. */
void gr_astc_read_colors(gr_block_bits bits, gr_astc_range range, uint32_t count, uint8_t *colors);
void gr_astc_read_weights(gr_block_bits bits, gr_astc_range range, uint32_t count, uint8_t *weights);

typedef struct gr_astc_ends {
    int32_t rgba[2][4];
} gr_astc_ends;

static inline uint32_t gr_astc_color_count(uint32_t end_mode) { return end_mode / 4 * 2 + 2; }

/* A partition's two 8-bit ends from its colour numbers; false if the mode is HDR. */
bool gr_astc_make_ends(uint32_t end_mode, const uint8_t *colors, gr_astc_ends *ends);

#endif
