/* The shaders that draw polygons of indices and apply palettes. They use integers alone, so every GPU gives our bytes.
 */
#ifndef GR_GPU_POLYGON_SHADERS_H
#define GR_GPU_POLYGON_SHADERS_H

#include "raster/polygon.h"

/* Pixels of one row that share their ramps: one instance of a strip of four vertices. Word N is attribute slot N. */
typedef struct gr_gpu_piece {
    gr_ramps ramps;
    gr_limits u, v, index;
    uint32_t fill, mapping, color, shade;
    int32_t first, end, y;
} gr_gpu_piece;

/* Texture slots. The backdrop is a copy of the target. The palette's shader reads the first two. */
enum { GR_GPU_SLOT_TEXTURE, GR_GPU_SLOT_TABLES, GR_GPU_SLOT_BACKDROP, GR_GPU_POLYGON_SLOTS };

/* For gr_gpu_chore_shader; they have no key. */
void gr_gpu_build_piece_corners(gr_ir *ir, const void *key);
void gr_gpu_build_piece_pixels(gr_ir *ir, const void *key);
void gr_gpu_build_palette(gr_ir *ir, const void *key);

#endif
