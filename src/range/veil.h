/* What need not be shaded. A veil holds, for each sample of a tile, a key beyond which fragments leave no trace: they
 * fail the depth test, or something opaque surely covers them later. It serves a run of segments that agree on keys. */
#ifndef GR_RANGE_VEIL_H
#define GR_RANGE_VEIL_H

#include "range/draw.h"
#include "raster/tile_layout.h"

typedef enum gr_veil_kind {
    GR_VEIL_NONE,
    GR_VEIL_ORDER,   /* no test: a key is the negated number of the shape */
    GR_VEIL_LESS,    /* a key is depth */
    GR_VEIL_GREATER, /* a key is negated depth */
} gr_veil_kind;

/* Keys lie in rows of quads, with room for a vector past the last. */
enum { GR_VEIL_SIDE = 1 << GR_TILE_SHIFT, GR_VEIL_PITCH = 2 * GR_VEIL_SIDE + 16 };

typedef struct gr_veil {
    gr_veil_kind kind;
    bool looks_ahead;      /* later shapes may hide earlier ones */
    const gr_segment *end; /* the first that it does not serve */
    float slack;           /* keys nearer than this can be stored as one depth */
    float keys[GR_MAX_SAMPLES][GR_VEIL_SIDE / 2 * GR_VEIL_PITCH];
} gr_veil;

static inline uint32_t gr_veil_place(int32_t x, int32_t y) {
    uint32_t column = (uint32_t)x % GR_VEIL_SIDE, row = (uint32_t)y % GR_VEIL_SIDE;
    return row / 2 * GR_VEIL_PITCH + column / 2 * 4 + row % 2 * 2 + column % 2;
}

/* Starts a veil at a segment of shapes, from the depth that the targets hold. */
void gr_veil_begin(gr_veil *veil, const gr_segment *first, const gr_range_targets *targets, gr_bounds tile);

/* Whether a plan's sure samples hide what lies beyond them. */
bool gr_veil_is_raised_by(const gr_veil *veil, const gr_plan *plan, const gr_targets *targets);

#endif
