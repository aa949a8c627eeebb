/* The geometry stage: from a run of one draw's primitives to lists of screen primitives, one for each tile that they
 * touch. Runs are independent, so any thread takes any. */
#ifndef GR_RASTER_GEOMETRY_H
#define GR_RASTER_GEOMETRY_H

#include "base/memory.h"
#include "raster/plan.h"
#include "raster/polygon.h"

/* What one run of a draw, or one clear, does in one tile. */
typedef struct gr_segment {
    struct gr_segment *next; /* in its chunk, and later in its tile */
    const gr_plan *plan;     /* NULL for a clear or polygons */
    union {
        const uint8_t *vertices;
        const gr_clear_plan *clear;
        const void *records;
        const gr_outline *outlines; /* a primitive's first vertex numbers one */
    };
    gr_prim *prims; /* GR_PRIM_SLACK more may be read, and name valid vertices */
    uint32_t count; /* 0 only for a clear */
    uint32_t tile;
} gr_segment;

/* A run of primitives, counted through all the instances of a draw; or a clear; or a run of polygons. */
typedef struct gr_chunk {
    const gr_plan *plan;
    const gr_clear_plan *clear;
    const gr_polygon_run *polygons;
    uint32_t first, count;
    gr_segment *segments; /* the result, in drawing order within each tile */
    bool done;
    uint32_t order; /* of submission */
    int64_t key;    /* for the painter's sort */
} gr_chunk;

/* How the targets are cut into tiles. There are at most 256 each way. */
typedef struct gr_grid {
    uint32_t shift;
    uint32_t columns, rows;
} gr_grid;

enum {
    GR_CHUNK_PRIMS = 4096,
    GR_CHUNK_VERTICES = 3 * GR_CHUNK_PRIMS,
    GR_VERTEX_ROOM = GR_CHUNK_VERTICES + 16, /* kernels work in whole vectors */
    GR_MADE_VERTICES = 4096,                 /* by clipping, points and lines, between two binnings */
    GR_MOST_MADE = 64,                       /* vertices or triangles that one primitive can turn into */
    GR_VERTEX_CACHE = 8192,
    GR_PRIM_SLACK = 15,
};

/* Outcodes. A vertex with none is in front of the eye and safely within the guard band, and has been projected. */
enum {
    GR_OUT_NEAR = 1,
    GR_OUT_FAR = 2,
    GR_OUT_USER = 4, /* and the next GR_MAX_CLIP_PLANES - 1 bits */
    GR_OUT_GUARD = GR_OUT_USER << GR_MAX_CLIP_PLANES,
    GR_OUT_INVALID = GR_OUT_GUARD << 1, /* NaN or infinite: its primitives are dropped */
    /* The clipper cuts at GR_GUARD_MIN and GR_GUARD_MAX, leaving room for the width of a line. Vertices without
     * GR_OUT_GUARD are further in by more than any rounding, so the clipper agrees that they are inside. */
    GR_GUARD_MIN = GR_COORD_MIN + 512 * GR_PIXEL,
    GR_GUARD_MAX = GR_COORD_MAX - 512 * GR_PIXEL,
    GR_SAFE_MIN = GR_GUARD_MIN + 16 * GR_PIXEL,
    GR_SAFE_MAX = GR_GUARD_MAX - 16 * GR_PIXEL,
};

/* Nearer the eye than this, 1/w is no longer safe to compute with. */
#define GR_MIN_W 0x1p-100f

/* The first and last tile of a primitive, each way. */
typedef struct gr_tile_span {
    uint8_t x0, y0, x1, y1;
} gr_tile_span;

typedef struct gr_raster_kernels gr_raster_kernels;

/* One thread's working memory. */
typedef struct gr_geometry {
    const gr_raster_kernels *kernels;
    const gr_plan *plan;
    gr_grid grid;
    uint32_t *workspace;
    gr_arena arena;    /* holds the results until their tiles are drawn */
    gr_status failure; /* GR_ERR_MEMORY, or what gr_program_try gave */

    /* Assembled: the distinct vertices, and the primitives over them. */
    uint32_t vertex_count, prim_count;
    uint32_t ids[GR_VERTEX_ROOM], instances[GR_VERTEX_ROOM];
    gr_prim prims[GR_CHUNK_PRIMS + 16];
    uint32_t indices[GR_VERTEX_ROOM];
    uint16_t cache[GR_VERTEX_CACHE];

    /* Shaded. Positions and distances are floats, or 16.16 in the fixed-point stage. */
    uint8_t *vertices;   /* gr_vertex records: the shaded ones, then those made since */
    uint32_t made_count; /* of records in all */
    bool any_outcode;
    uint32_t outcodes[GR_VERTEX_ROOM];
    uint32_t position[4][GR_VERTEX_ROOM];
    uint32_t distance[GR_MAX_CLIP_PLANES][GR_VERTEX_ROOM];
    uint32_t point_size[GR_VERTEX_ROOM];

    gr_corner cut[2][GR_CUT_CORNERS]; /* a polygon between two cuts */

    /* Kept: what survived culling and clipping, waiting to be binned. */
    uint32_t kept_count;
    gr_prim kept[GR_CHUNK_PRIMS + GR_MADE_VERTICES + 16];
    gr_tile_span spans[GR_CHUNK_PRIMS + GR_MADE_VERTICES + 16];

    /* Binning. `tile_slots` has a word for each tile, and is all zero between uses. */
    uint32_t *tile_slots, *touched_tiles;
    gr_segment **link; /* where the chunk's next segment goes */
} gr_geometry;

static inline gr_vertex *gr_geometry_vertex(const gr_geometry *g, uint32_t number) {
    return (gr_vertex *)(g->vertices + (size_t)number * g->plan->vertex_bytes);
}

/* The lanes of a shader's output, or NULL if it has none in that slot. */
static inline const uint32_t *gr_output(const gr_cpu_shader *shader, const uint32_t *workspace, uint32_t slot) {
    return shader->output_at[slot] == GR_NO_PORT ? NULL : workspace + shader->output_at[slot];
}

/* What a position or varying that the vertex shader never writes reads as. */
static inline uint32_t gr_unwritten(uint32_t slot) { return slot % 4 == 3 ? gr_float_bits(1.0f) : 0; }

/* geometry.c: does one chunk. */
void gr_geometry_run(gr_geometry *g, gr_chunk *chunk);
/* These leave the inputs, or the outputs, of `count` vertices, from number `first` of `ids`, in the workspace. */
void gr_geometry_fetch(gr_geometry *g, uint32_t first, uint32_t count);
void gr_geometry_shade(gr_geometry *g, uint32_t first, uint32_t count);

/* assemble.c */
void gr_assemble(gr_geometry *g, uint32_t first, uint32_t count);

/* project.c: the steps from the workspace to `count` vertices, from number `first`. */
void gr_project_float(gr_geometry *g, uint32_t first, uint32_t count);
void gr_project_fixed(gr_geometry *g, uint32_t first, uint32_t count);
void gr_measure_user_planes(gr_geometry *g, uint32_t first, uint32_t count);

/* primitive.c: culls, clips and keeps any one primitive. gr_cull does so to all of them. */
void gr_keep_primitive(gr_geometry *g, gr_prim prim);
void gr_cull_all(gr_geometry *g);

/* outline.c: cuts, keeps and bins the first `count` polygons of a run. */
void gr_outline_polygons(gr_geometry *g, const gr_polygon_run *run, uint32_t count);

/* bin.c: turns what was kept into segments, and makes room to keep more. */
void gr_bin(gr_geometry *g);
void gr_bin_records(gr_geometry *g, const void *records); /* in the arena; a primitive's first vertex numbers one */
void gr_bin_clear(gr_geometry *g, const gr_clear_plan *clear);

static inline gr_tile_span gr_span_of(gr_grid grid, gr_bounds b) {
    return (gr_tile_span){(uint8_t)(b.x0 >> grid.shift), (uint8_t)(b.y0 >> grid.shift),
                          (uint8_t)((b.x1 - 1) >> grid.shift), (uint8_t)((b.y1 - 1) >> grid.shift)};
}

#endif
