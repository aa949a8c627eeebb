/* The tuned way to draw a tile. Triangles become records, one for each 4x4 block that they cover; records are tested
 * for depth at once, but shaded only when the list is full or the tile is done. By then later opaque records have
 * taken away the pixels that they hide. raster/oracle.c is what all of it must equal. */
#ifndef GR_RASTER_TILE_SIMD_H
#define GR_RASTER_TILE_SIMD_H

#include "base/lanes.h"
#include "raster/kernels.h"
#include "raster/tile_layout.h"

enum {
    GR_GROUP = 64, /* triangles set up together */
    GR_TILE_PRIMS = 4096,
    GR_TILE_RECORDS = 8192,
    GR_TILE_RUNS = 256,
    GR_BATCH_QUADS = GR_BATCH / 4,
    GR_BLOCK_VECTORS = 16 / GR_LANES,
};

/* Records that come from one segment. */
typedef struct gr_run {
    const gr_segment *segment;
    const gr_prim *prims; /* the first of them, which has number `first_prim` in the tile */
    uint32_t first_prim;
    uint32_t first_record, end_record;
    bool opaque; /* it leaves nothing of the colours under it */
    bool late;   /* its depth and stencil tests come after the shader */
} gr_run;

/* A pixel's centre is inside if a * x + b * y + c >= 0, in pixels from the tile's corner. `c` has been divided by
 * GR_PIXEL, and `rest` is the remainder, which samples off the centre need. */
typedef struct gr_tile_edge {
    int32_t a, b, c, rest;
} gr_tile_edge;

/* Triangles that were set up together. */
typedef struct gr_group {
    gr_tile_edge edges[GR_GROUP][3];
    int32_t x0[GR_GROUP], y0[GR_GROUP], x1[GR_GROUP], y1[GR_GROUP]; /* bounds, in the tile */
    int32_t nearest[GR_GROUP]; /* at most the depth code of any sample; see gr_horizon_prepare */
    bool has_lines;            /* which their bounds cut short */
} gr_group;

/* Quads that are shaded together. All the quads of a record are in one batch. */
typedef struct gr_batch {
    uint32_t count;
    uint32_t first_record, end_record;
    bool one_triangle;
    uint16_t word[GR_BATCH_QUADS + 4]; /* in a plane */
    uint16_t record[GR_BATCH_QUADS + 4];
    uint16_t prim[GR_BATCH_QUADS + 4]; /* its triangle's number in the tile */
    uint8_t mask[GR_BATCH_QUADS + 4];
} gr_batch;

/* A bound on the depth in each block, which holds for as long as depth only gets less. */
typedef struct gr_horizon {
    int32_t farthest[GR_TILE_BLOCKS + 16];
    bool known;
    uint32_t writes; /* blocks drawn since it was found, or since a clear */
} gr_horizon;

typedef struct gr_tile {
    gr_group group;
    gr_horizon horizon;

    /* By triangle: its depth plane, and the centre of the tile's first pixel as seen from vertex 0. */
    float z[GR_TILE_PRIMS + 16], per_x[GR_TILE_PRIMS + 16], per_y[GR_TILE_PRIMS + 16], inverse_area[GR_TILE_PRIMS + 16];
    float origin_x[GR_TILE_PRIMS + 16], origin_y[GR_TILE_PRIMS + 16];

    /* By record: `triangle << 8 | block`, and a bit for each pixel of the block. With several samples there is a mask
     * for each, followed by the same as they were before any test. */
    uint32_t place[GR_TILE_RECORDS + 16];
    uint16_t masks[(GR_TILE_RECORDS + 16) * 2 * GR_MAX_SAMPLES];

    gr_run runs[GR_TILE_RUNS];
    uint32_t prim_count, record_count, run_count;

    const gr_tile_job *job;
    uint32_t *planes[GR_ATTACHMENTS]; /* of the first sample */
    uint32_t sample_words[GR_ATTACHMENTS];
    uint32_t loaded, changed; /* attachments */
    gr_status failure;        /* of a shader; the tile stops at the first */

    float quad_at[GR_TILE_PIXELS / 4 + 1][2]; /* each quad's first pixel, in subpixels from the tile's first */
} gr_tile;

GR_INLINE uint32_t gr_mask_stride(uint32_t samples) { return samples == 1 ? 1 : 2 * samples; }

GR_INLINE const gr_prim *gr_run_prim(const gr_run *run, uint32_t place) {
    return &run->prims[(place >> 8) - run->first_prim];
}

/* Where the lanes of vector `v` of a block lie in it, in pixels. */
GR_INLINE gr_vi gr_block_x(int v) {
    gr_vi word = gr_lane_numbers() + v * GR_LANES;
    return (word & 1) | (word >> 1 & 2);
}

GR_INLINE gr_vi gr_block_y(int v) {
    gr_vi word = gr_lane_numbers() + v * GR_LANES;
    return (word >> 1 & 1) | (word >> 2 & 2);
}

/* planes_simd.c: gives an attachment's planes, reading the target if this is their first use. */
void GR_ISA(gr_tile_open)(gr_tile *tile);
uint32_t *GR_ISA(gr_tile_use)(gr_tile *tile, uint32_t attachment, bool changes);
void GR_ISA(gr_tile_clear)(gr_tile *tile, const gr_clear_plan *clear);
void GR_ISA(gr_tile_close)(gr_tile *tile);

/* setup_simd.c: fills the group, and the tables by triangle, from up to GR_GROUP primitives. */
void GR_ISA(gr_set_up)(gr_tile *tile, const gr_segment *segment, const gr_prim *prims, uint32_t count);

/* cover_simd.c: appends the records of up to GR_GROUP primitives, and returns how many there was room for. If they are
 * `tested` at once, it may leave out blocks that would fail. */
uint32_t GR_ISA(gr_cover)(gr_tile *tile, const gr_segment *segment, const gr_prim *prims, uint32_t count, bool tested);

/* horizon_simd.c: whether blocks can be rejected by comparing the horizon with the group's `nearest`. It brings both up
 * to date if that is worth it for a group of `count` triangles, whose bounds meet so many `blocks`. */
bool GR_ISA(gr_horizon_prepare)(gr_tile *tile, const gr_plan *plan, uint32_t count, uint32_t blocks);

/* depth_simd.c. The early test takes the records from `first` on and drops those that fail; with `trial` it writes
 * nothing. The late one takes a batch's records, with 16 depths for each if the shader gave them. */
void GR_ISA(gr_test_early)(gr_tile *tile, const gr_run *run, uint32_t first, bool trial);
void GR_ISA(gr_test_late)(gr_tile *tile, const gr_run *run, const gr_batch *batch, const float *depths);

/* Stores the depth codes of `count` depths, rounded up to whole vectors. */
void GR_ISA(gr_depth_codes)(gr_tile *tile, const gr_plan *plan, const float *depths, uint32_t count, int32_t *codes);

GR_INLINE bool gr_wants_less(const gr_plan *plan) {
    return plan->depth.compare == GR_COMPARE_LESS || plan->depth.compare == GR_COMPARE_LESS_EQUAL;
}

/* interpolate_simd.c: fills the fragment shader's inputs. */
void GR_ISA(gr_interpolate)(const gr_tile *tile, const gr_run *run, const gr_batch *batch);

/* constant_simd.c: whether every quad of a batch has the same inputs, and how to fill the outputs of one that does. */
bool GR_ISA(gr_batch_is_constant)(const gr_run *run, const gr_batch *batch);
gr_status GR_ISA(gr_shade_constant)(const gr_tile *tile, const gr_run *run, gr_batch *batch);

/* shade_simd.c: shades a run's records and writes their colours. */
void GR_ISA(gr_shade_run)(gr_tile *tile, const gr_run *run);

#endif
