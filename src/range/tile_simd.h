/* What the steps of a tile share: a batch of quads from the shapes of one draw. */
#ifndef GR_RANGE_TILE_SIMD_H
#define GR_RANGE_TILE_SIMD_H

#include "base/lanes.h"
#include "range/draw.h"

/* Each run is worked in whole vectors from its first lane, so the last needs room for the widest. */
enum { GR_RANGE_LANES = GR_BATCH - 12 };

/* The lanes of one shape, up to where the next run starts. */
typedef struct gr_shape_run {
    const gr_shape *shape;
    uint32_t first;
} gr_shape_run;

typedef struct gr_range_batch {
    const gr_plan *plan;
    uint32_t lanes, run_count, fragment_count;
    gr_shape_run runs[GR_BATCH / 4 + 1];
    int32_t x[GR_BATCH], y[GR_BATCH];
    int32_t sure[GR_BATCH]; /* samples */
    gr_range_fragment fragments[GR_BATCH];
    gr_depth_range depths[GR_BATCH * GR_MAX_SAMPLES];
} gr_range_batch;

GR_INLINE gr_vf gr_slope_at(gr_slope slope, gr_vf x, gr_vf y) { return slope.at + (x * slope.per_x + y * slope.per_y); }

/* interpolate_simd.c: fills the fragment shader's inputs. */
void GR_ISA(gr_range_interpolate)(gr_range_batch *batch, uint32_t *workspace);

#endif
