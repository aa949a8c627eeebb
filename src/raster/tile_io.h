/* Moving texels between a texture's rows and the planes of a tile. */
#ifndef GR_RASTER_TILE_IO_H
#define GR_RASTER_TILE_IO_H

#include "base/isa.h"
#include "raster/tile_layout.h"

/* The part of one sample of a texture that a tile covers. Nothing outside it is read or written. */
typedef struct gr_tile_window {
    uint8_t *texels; /* the top left one */
    size_t pitch;
    uint32_t width, height; /* 1 to GR_TILE_SIZE */
    uint32_t texel_bytes;   /* 1, 2, 4, 8 or 16 */
} gr_tile_window;

typedef struct gr_tile_io {
    void (*load)(const gr_tile_window *window, uint32_t *planes);
    void (*store)(const gr_tile_window *window, const uint32_t *planes);
} gr_tile_io;

/* Each instruction set's build is GR_ISA(gr_tile_io). */
GR_ISA_DECLARE(const gr_tile_io, gr_tile_io);

#endif
