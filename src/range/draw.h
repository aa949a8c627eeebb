/* A draw on ranges, from its vertices to the shapes that tiles cover.
 *
 * Nothing is cut into pieces: a primitive is one shape, with a set of edges within which it surely covers samples and
 * another outside which it surely does not. Moving a triangle's corners gives each sample the values of a point nearby,
 * so snapping, however a GPU clips, is a `shift` of the place at which exact planes are read. */
#ifndef GR_RANGE_DRAW_H
#define GR_RANGE_DRAW_H

#include "range/merge.h"
#include "raster/kernels.h"

/* What a gr_plan's `extra` points to. */
typedef struct gr_range_draw {
    gr_range_bound vertex, fragment;
    gr_range_merger merger;
    size_t workspace_at; /* words of the plain vertex shader's, before those of the one on ranges */
    uint32_t vertex_at;  /* bytes from a gr_vertex to its gr_range_vertex */
    uint32_t varying_count;
    uint32_t plane_count;             /* near, far, and the user's */
    double view_low[2], view_high[2]; /* subpixels within which no GPU clips x or y */
    double extent;                    /* the largest of their magnitudes */
    float line_width;
} gr_range_draw;

/* What a gr_targets' `extra` points to. */
typedef struct gr_range_tiles {
    gr_range_targets targets;
    const gr_raster_kernels *plain; /* for polygons of indices */
    size_t scratch_at;              /* bytes of their scratch memory, before ours */
} gr_range_tiles;

/* As in ranges.h. */
typedef union gr_word_range {
    struct {
        uint32_t low, high;
    };
    float f[2];
} gr_word_range;

typedef struct gr_range_vertex {
    double at[4];  /* x and y in subpixels and depth, each times w; and w */
    double x, y;   /* not snapped; only for a vertex that is `in_front` */
    float error;   /* of those two */
    float z_error; /* of depth */
    /* Of `at`, as a point in the viewport feels it, with the roundings of a clipper. */
    float clip_error, clip_z_error, w_error;
    gr_word_range size;
    uint16_t may_be_out, surely_out; /* a bit for each plane */
    bool in_front, in_view;
    bool unbounded;         /* it could be anywhere */
    gr_word_range values[]; /* the varyings, then the distance from each plane */
} gr_range_vertex;

/* The value at (x, y) pixels from the centre of a shape's first pixel is at + x * per_x + y * per_y. */
typedef struct gr_slope {
    float at, per_x, per_y;
} gr_slope;

/* With weights b1 and b2, it is at + b1 * to[0] + b2 * to[1]. */
typedef struct gr_range_varying {
    union {
        float to[2];
        gr_word_range fixed; /* if `size` is negative: the same everywhere */
    };
    float at;
    float size;  /* the largest magnitude among the vertices */
    float error; /* the largest at a vertex */
} gr_range_varying;

enum { GR_MOST_EDGES = 3 + 2 + GR_MAX_CLIP_PLANES };

/* A triangle, a line or a point. Its edges follow its varyings: those that bound the possible samples, then the sure.
 */
typedef struct gr_shape {
    gr_bounds bounds;
    gr_slope weight[2], q; /* a weight over q is perspective-correct; times its vertex's `w` it is linear */
    gr_slope first;        /* the weight of vertex 0, which subtracting the others could lose */
    gr_slope depth;
    float w[2];
    float depth_error;
    float outside;      /* how many times that error grows in pixels beside the shape */
    float shift;        /* pixels, in x and in y, to which is added */
    float shift_by[3];  /* this times the magnitude of each vertex's weight */
    float q_error;      /* of float arithmetic on `q` and the weights; infinite if nothing is known of them */
    float w_error;      /* a further share of `q` itself */
    float linear_error; /* the same for linear weights */
    uint8_t possible_count, sure_count; /* of edges; the second is 0 if no sample is sure */
    bool back_facing;
    bool in_pieces; /* a GPU may draw it as several triangles */
    gr_range_varying varyings[];
} gr_shape;

static inline const gr_edge *gr_shape_edges(const gr_shape *shape, const gr_range_draw *draw) {
    size_t bytes = gr_round_up(sizeof *shape + draw->varying_count * sizeof(gr_range_varying), sizeof(int64_t));
    return (const gr_edge *)((const uint8_t *)shape + bytes);
}

static inline double gr_least(double a, double b) { return a < b ? a : b; }
static inline double gr_most(double a, double b) { return a > b ? a : b; }
static inline double gr_size(double x) { return __builtin_fabs(x); }

static inline gr_bounds gr_range_bounds_join(gr_bounds a, gr_bounds b) {
    return (gr_bounds){gr_min_i32(a.x0, b.x0), gr_min_i32(a.y0, b.y0), gr_max_i32(a.x1, b.x1), gr_max_i32(a.y1, b.y1)};
}

/* shapes.c: a `cull` kernel. A segment's `records` are pointers to shapes. */
void gr_range_keep_all(gr_geometry *g);

/* tile_simd.c */
typedef struct gr_range_kernel {
    gr_status (*draw_tile)(const gr_tile_job *job);
    size_t scratch_bytes;
} gr_range_kernel;

GR_ISA_DECLARE(const gr_range_kernel, gr_range_kernel);

#endif
