/* Making shapes, in doubles, and the tolerances of geometry. Lengths are subpixels. */
#ifndef GR_RANGE_SHAPES_H
#define GR_RANGE_SHAPES_H

#include "range/draw.h"

/* The most that one unit in the last place is of a float. The counts below are in these. */
#define GR_ULP 0x1p-23
/* Dividing by w, as a reciprocal good to 1 and a product, and then scaling and offsetting in any order. */
#define GR_PROJECT_ULPS 2.5
/* The same, after a clipper has mixed two vertices, more than once. Of the largest clip coordinate. */
#define GR_CLIP_ULPS 4.0
/* Setting up a plane and reading it, of the sum of the magnitudes of its terms. */
#define GR_PLANE_ULPS 3.0
/* Snapping to the nearest of 8 fraction bits (Direct3D 11.3, 3.4.1; Vulkan's subPixelPrecisionBits). */
#define GR_SNAP 0.5

/* The value at (x, y) from a draft's origin is c + a * x + b * y. */
typedef struct gr_plane {
    double a, b, c;
} gr_plane;

/* A shape on its way. */
typedef struct gr_draft {
    gr_geometry *g;
    const gr_plan *plan;
    const gr_range_draw *draw;
    const gr_shape **shapes; /* those that wait to be binned */
    uint32_t room;           /* for them */
    uint16_t numbers[3];
    const gr_range_vertex *v[3];
    const gr_range_vertex *first, *provoking; /* of the primitive, which this may be an edge or a corner of */
    bool sprite;
    gr_bounds limit;      /* the plan's bounds, or the part of them in hand */
    gr_bounds thin;       /* round the pixels drawn by slivers that were too thin to follow */
    bool follows_slivers; /* however thin */
    double origin[2];     /* the centre of the first pixel of its bounds */
    gr_edge possible[GR_MOST_EDGES], sure[GR_MOST_EDGES];
    gr_shape *head; /* all but its varyings and edges */
} gr_draft;

/* Which sides a triangle may show, and its depth bias. Its edges or corners take these over. */
typedef struct gr_facing {
    bool front, back;
    bool certain;
    double bias[2];
} gr_facing;

static inline gr_range_vertex *gr_range_vertex_at(const gr_geometry *g, uint32_t number) {
    return (gr_range_vertex *)((uint8_t *)gr_geometry_vertex(g, number) +
                               ((const gr_range_draw *)g->plan->extra)->vertex_at);
}

/* One end of the range of a vertex's distance from a plane. */
static inline double gr_plane_distance(const gr_draft *d, const gr_range_vertex *v, uint32_t plane, int end) {
    return (double)v->values[d->draw->varying_count + plane].f[end];
}

static inline double gr_steepness(gr_plane p) { return gr_size(p.a) + gr_size(p.b); }

static inline gr_plane gr_plane_sum(gr_plane p, gr_plane q, double times) {
    return (gr_plane){p.a + q.a * times, p.b + q.b * times, p.c + q.c * times};
}

static inline gr_slope gr_slope_of(gr_plane p) {
    return (gr_slope){(float)p.c, (float)(p.a * GR_PIXEL), (float)(p.b * GR_PIXEL)};
}

/* vertices.c: fills in the gr_range_vertex of each shaded vertex. */
void gr_range_shade_vertices(gr_geometry *g);

/* shapes.c. Starts the head afresh on the samples within a box; false if there are none. */
bool gr_draft_begin(gr_draft *d, const double low[2], const double high[2]);
/* The edge of where the plane is not negative, moved outwards by `margin` in x and in y, or inwards if that is
 * negative. Rounding moves it further the same way. */
gr_edge gr_draft_edge(const gr_draft *d, gr_plane plane, double margin);
/* Depth is within `error` of the plane, before the bias. */
void gr_draft_depth(gr_draft *d, gr_plane depth, double error, const gr_facing *facing);
/* Says that nothing is known of the weights, nor of depth unless the vertices agree on it. */
void gr_draft_lose_weights(gr_draft *d, const gr_facing *facing);
/* Keeps the shape for each side that it may show and that is not culled. */
void gr_draft_keep(gr_draft *d, const gr_facing *facing);

/* triangle.c. With `filled` false it only finds the facing. False if the triangle surely draws nothing. */
bool gr_draft_triangle(gr_draft *d, bool filled, gr_facing *facing);

/* lines.c: from vertex 0 to 1, and at vertex 0. */
void gr_draft_line(gr_draft *d, const gr_facing *facing);
void gr_draft_point(gr_draft *d, const gr_facing *facing);

#endif
