/* Primitives on the screen, and the exact rules for their coverage and depth. See docs/rules.md. */
#ifndef GR_RASTER_SCREEN_H
#define GR_RASTER_SCREEN_H

#include "base/util.h"

typedef struct gr_plan gr_plan;

/* Positions count subpixels from the target's top left corner; a pixel's centre is always GR_HALF_PIXEL into it.
 * They lie within GR_COORD_MIN and GR_COORD_MAX, so a difference takes 24 bits and is exact in a float. */
enum {
    GR_SUBPIXEL_BITS = 8,
    GR_PIXEL = 1 << GR_SUBPIXEL_BITS,
    GR_HALF_PIXEL = GR_PIXEL / 2,
    GR_COORD_MIN = -8192 * GR_PIXEL,
    GR_COORD_MAX = 24576 * GR_PIXEL,
};

/* Pixels from (x0, y0) up to, but without, (x1, y1). */
typedef struct gr_bounds {
    int32_t x0, y0, x1, y1;
} gr_bounds;

GR_INLINE gr_bounds gr_bounds_meet(gr_bounds a, gr_bounds b) {
    return (gr_bounds){gr_max_i32(a.x0, b.x0), gr_max_i32(a.y0, b.y0), gr_min_i32(a.x1, b.x1), gr_min_i32(a.y1, b.y1)};
}

GR_INLINE bool gr_bounds_empty(gr_bounds b) { return b.x0 >= b.x1 || b.y0 >= b.y1; }
GR_INLINE bool gr_bounds_equal(gr_bounds a, gr_bounds b) { return memcmp(&a, &b, sizeof a) == 0; }

/* A vertex after projection. The varyings that the fragment shader reads follow, padded to groups of four. */
typedef struct gr_vertex {
    float x, y; /* whole numbers of subpixels */
    float z;    /* depth */
    float q;    /* 1/w */
    uint32_t varyings[];
} gr_vertex;

enum {
    GR_PRIM_BACK = 1,     /* it faces away */
    GR_PRIM_UNBIASED = 2, /* made from a point or a line; any depth bias is in its vertices already */
    GR_PRIM_LINE = 4,     /* an aliased line from vertex 0 to 1; vertex 2 is vertex 0 moved along the minor axis */
};

/* A triangle by the numbers of its vertices. The provoking vertex is first. */
typedef struct gr_prim {
    uint16_t v[3];
    uint16_t flags;
} gr_prim;

typedef struct gr_triangle {
    const gr_vertex *v[3];
    uint32_t flags;
} gr_triangle;

GR_INLINE gr_triangle gr_triangle_of(const uint8_t *vertices, size_t stride, gr_prim prim) {
    return (gr_triangle){{(const gr_vertex *)(vertices + prim.v[0] * stride),
                          (const gr_vertex *)(vertices + prim.v[1] * stride),
                          (const gr_vertex *)(vertices + prim.v[2] * stride)},
                         prim.flags};
}

/* Twice the area, in square subpixels; positive if the vertices go clockwise in the picture. */
GR_INLINE int64_t gr_triangle_area(const gr_triangle *t) {
    int32_t dx1 = (int32_t)(t->v[1]->x - t->v[0]->x), dy1 = (int32_t)(t->v[1]->y - t->v[0]->y);
    int32_t dx2 = (int32_t)(t->v[2]->x - t->v[0]->x), dy2 = (int32_t)(t->v[2]->y - t->v[0]->y);
    return (int64_t)dx1 * dy2 - (int64_t)dx2 * dy1;
}

/* The pixels that a primitive can cover within the draw's bounds. For a line this is what ends it. */
gr_bounds gr_triangle_bounds(const gr_plan *plan, const gr_triangle *triangle);

/* A sample at (x, y) subpixels is inside if a * x + b * y + c >= 0 for all three edges. */
typedef struct gr_edge {
    int32_t a, b;
    int64_t c;
} gr_edge;

/* A sample on an edge is inside only for a left edge, or a level one at the top (or bottom). */
bool gr_edge_owns(const gr_plan *plan, gr_edge edge);

void gr_triangle_edges(const gr_plan *plan, const gr_triangle *triangle, gr_edge edges[3]);

/* Depth at (dx, dy) subpixels from vertex 0 is z + (per_x * dx + per_y * dy). `bias` is included in `z`. */
typedef struct gr_depth_plane {
    float z, per_x, per_y;
    float bias;
    float inverse_area;
} gr_depth_plane;

/* The triangle has some area. */
gr_depth_plane gr_triangle_plane(const gr_plan *plan, const gr_triangle *triangle);

/* Subpixels from the pixel's centre. */
typedef struct gr_sample_offset {
    int8_t x, y;
} gr_sample_offset;

/* The standard pattern for 1, 2, 4 or 8 samples; with `centered`, that many at the centre. */
const gr_sample_offset *gr_sample_pattern(uint32_t samples, bool centered);

/* Where centroid varyings are taken in a pixel, given a bit for each sample that the primitive covers. */
gr_sample_offset gr_centroid(const gr_plan *plan, uint32_t covered);

/* The samples that alpha to coverage keeps in pixel (x, y). */
uint32_t gr_alpha_coverage(float alpha, uint32_t samples, uint32_t x, uint32_t y);

#endif
