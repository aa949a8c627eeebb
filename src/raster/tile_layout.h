/* How the tuned path holds a tile while it draws. A plane has one 32-bit word for each pixel. It is made of 4x4
 * blocks in rows; a block is four quads, 0 1 over 2 3; and a quad is four pixels, likewise. So a block is 16
 * neighbouring words and a quad is 4. Planes are aligned to GR_ALIGN. */
#ifndef GR_RASTER_TILE_LAYOUT_H
#define GR_RASTER_TILE_LAYOUT_H

#include "base/util.h"

enum {
    GR_TILE_SHIFT = 6,
    GR_TILE_SIZE = 1 << GR_TILE_SHIFT,
    GR_TILE_PIXELS = GR_TILE_SIZE * GR_TILE_SIZE,
    GR_TILE_ROW_BLOCKS = GR_TILE_SIZE / 4,
    GR_TILE_BLOCKS = GR_TILE_PIXELS / 16,
};

GR_INLINE uint32_t gr_tile_word(uint32_t x, uint32_t y) {
    return (y / 4 * GR_TILE_ROW_BLOCKS + x / 4) * 16 + (y & 2) * 4 + (x & 2) * 2 + (y & 1) * 2 + (x & 1);
}

/* A texel of up to 4 bytes takes the low bits of one plane. A wider one takes a plane for each of its words. */
GR_INLINE uint32_t gr_tile_planes(uint32_t texel_bytes) { return (texel_bytes + 3) / 4; }

#endif
