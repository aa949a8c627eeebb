/* Polygons of indices as the CPU sink holds them, and the exact rules for their spans. See docs/rules.md. */
#ifndef GR_RASTER_POLYGON_H
#define GR_RASTER_POLYGON_H

#include "raster/screen.h"
#include "texture/store.h"

#include <goldrast/polygon.h>

enum {
    GR_CORNER_BITS = 16,
    GR_CORNER_ONE = 1 << GR_CORNER_BITS,
    GR_MOST_STEP = 1 << 30, /* of a value from one pixel to the next */
    GR_PIECE = 16,          /* perspective mapping is exact at columns that are a multiple of this */
    GR_CUT_CORNERS = 1296,  /* each of four cuts can add half to a polygon that is not convex */
};

/* What the polygons of one command share. */
typedef struct gr_polygon_plan {
    gr_bounds clip;
    const gr_level *tables;
    const gr_level *textures[];
} gr_polygon_plan;

/* A chunk's part of the command. */
typedef struct gr_polygon_run {
    const gr_polygon_plan *plan;
    gr_polygon *polygons;
    gr_corner *corners;
} gr_polygon_run;

/* Whole numbers, both inclusive. */
typedef struct gr_limits {
    uint16_t low, high;
} gr_limits;

/* A polygon after cutting. */
typedef struct gr_outline {
    const gr_polygon_plan *plan;
    const gr_corner *corners;
    gr_bounds bounds; /* of the pixels that it can cover; within the clip rectangle */
    gr_polygon polygon;
    uint32_t count; /* of `corners` */
    gr_limits u, v, index;
} gr_outline;

/* The pixels of one row, both inclusive, and the two points whose values they interpolate. */
typedef struct gr_span {
    int32_t first, last;
    gr_corner left, right;
} gr_span;

/* In column x the value is at_zero + x * step, modulo 2^32. */
typedef struct gr_ramp {
    uint32_t at_zero, step;
} gr_ramp;

typedef struct gr_ramps {
    gr_ramp u, v, index;
} gr_ramps;

GR_INLINE int32_t gr_floor_pixel(int32_t at) { return at >> GR_CORNER_BITS; }
GR_INLINE int32_t gr_ceil_pixel(int32_t at) { return gr_floor_pixel(at) + ((at & (GR_CORNER_ONE - 1)) != 0); }

/* How far `to` lies beyond `from`, which takes all 32 bits. */
GR_INLINE uint32_t gr_distance(int32_t from, int32_t to) { return (uint32_t)to - (uint32_t)from; }

GR_INLINE const uint8_t *gr_table_row(const gr_polygon_plan *plan, uint32_t row) {
    return gr_level_row(plan->tables, row, 0, 0);
}

/* The point that lies `part` of `whole` of the way from `a` to `b` on the screen. 0 <= part <= whole, and whole > 0. */
gr_corner gr_corner_between(const gr_corner *a, const gr_corner *b, uint32_t part, uint32_t whole, gr_mapping mapping);

/* Cuts and measures a polygon; false if it has no pixels. The outline's corners are `corners`, whose depths may change,
 * or lie in `room`. Of the plan's textures only the sizes are read. */
bool gr_outline_make(gr_outline *outline, const gr_polygon_plan *plan, gr_polygon polygon, gr_corner *corners,
                     gr_corner room[2][GR_CUT_CORNERS]);

/* `y` is a row of the outline's bounds. The span is within the clip rectangle, and may be empty. */
gr_span gr_span_at(const gr_outline *outline, int32_t y);

/* The ramps of a span, for the piece that holds its column `x`. Only perspective mapping makes pieces differ. */
gr_ramps gr_ramps_at(const gr_span *span, int32_t x, gr_mapping mapping);

#endif
