/* The steps that have both a plain form, which is the oracle, and a tuned form for each instruction set. */
#ifndef GR_RASTER_KERNELS_H
#define GR_RASTER_KERNELS_H

#include "base/isa.h"
#include "raster/geometry.h"

/* One tile to draw, and the thread's memory for it. */
typedef struct gr_tile_job {
    const gr_targets *targets;
    gr_bounds bounds;
    const gr_segment *segments;
    uint32_t *workspace;
    void *scratch;    /* `scratch_bytes`, zero at first and kept from tile to tile */
    uint32_t *planes; /* room for every attachment, as raster/tile_layout.h describes */
} gr_tile_job;

struct gr_raster_kernels {
    void (*fetch)(const gr_fetch *fetch, const uint32_t *elements, uint32_t count, uint32_t *const out[4]);
    void (*project)(gr_geometry *g, uint32_t first, uint32_t count);
    void (*cull)(gr_geometry *g);
    /* Gives the failure of a shader, as gr_program_try does. */
    gr_status (*draw_tile)(const gr_tile_job *job);
    void (*expand_row)(const uint8_t *indices, uint32_t count, const uint32_t *colors, uint8_t *pixels);
    size_t scratch_bytes;
    bool culls_any; /* `cull` also takes plans that are not `plain` */
};

GR_ISA_DECLARE(const gr_raster_kernels, gr_raster_kernels);

/* oracle.c. It takes a tile of any size, and uses neither `scratch` nor `planes`. */
gr_status gr_oracle_draw_tile(const gr_tile_job *job);

/* palette.c */
void gr_expand_row(const uint8_t *indices, uint32_t count, const uint32_t *colors, uint8_t *pixels);

#endif
