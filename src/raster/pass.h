/* A pass: the clears and draws that wait for one framebuffer, and the threads that will do them. Work is put off so
 * that each tile is loaded once and drawn by one thread, and so that hidden pixels are never shaded. */
#ifndef GR_RASTER_PASS_H
#define GR_RASTER_PASS_H

#include "base/pool.h"
#include "raster/watch.h"

/* Memory that only grows, and holds nothing from one use to the next. */
typedef struct gr_room {
    void *memory;
    size_t size;
} gr_room;

typedef struct gr_worker {
    gr_geometry *geometry;
    gr_room workspace, vertices, tile_slots, touched_tiles, scratch, planes;
} gr_worker;

typedef struct gr_tile_list {
    gr_segment *first, *last;
    uint32_t work; /* a guess */
} gr_tile_list;

/* How much of a pass there is. */
typedef struct gr_extent {
    uint32_t chunk_count;
    size_t workspace_bytes, vertex_bytes;
} gr_extent;

/* How far a pass has been run. While the pass runs ahead, all but `halting` belongs to the helpers. */
typedef struct gr_progress {
    gr_extent due;         /* what is to be run */
    uint32_t linked_count; /* the chunks before this one have reached their tiles' lists */
    uint32_t binned_count; /* and those before this one have been through geometry */
    gr_tile_list *tiles;
    uint32_t *busy_tiles; /* the `busy_count` whose lists are not empty, and as much room again */
    uint32_t busy_count;
    size_t tile_capacity, busy_capacity;
    gr_status failure; /* the rest of the pass is dropped */
    atomic_bool halting;
} gr_progress;

typedef struct gr_pass {
    const gr_raster_kernels *kernels;
    gr_pool *pool;
    gr_worker *workers;
    uint32_t threads;

    gr_targets targets;
    gr_grid grid;
    bool in_order; /* one tile, drawn by the oracle: a shader with effects must meet its pixels in the stated order */

    gr_watcher watcher;

    gr_chunk *chunks;
    size_t chunk_capacity;
    gr_progress progress;
    gr_depot *bin_blocks;

    /* Helpers read none of the rest, which changes with every draw. */
    char apart[GR_ALIGN];
    gr_arena arena; /* plans and all that they point to */
    uint32_t chunk_count;
    uint32_t sorted_from;                 /* the first chunk of the open run of sorted draws, or `chunk_count` */
    size_t workspace_bytes, vertex_bytes; /* the most that any plan needs */
    uint32_t fresh_draws;                 /* since the pass was last run, or halted */
    bool has_draws;                       /* and not only clears */
    bool may_fail;                        /* one of its fragment shaders */

    gr_cpu_object *retired; /* destroyed, but still needed by this pass */
    size_t retired_bytes;

    /* These count up, and objects note the values under which they were last used. */
    uint64_t number, geometry_round;
    gr_status failure; /* of work that was put off; kept until it is reported */
} gr_pass;

gr_status gr_pass_init(gr_pass *pass, uint32_t threads, gr_isa isa, gr_error *error);
void gr_pass_free(gr_pass *pass);

/* The pass is empty. */
void gr_pass_aim(gr_pass *pass, const gr_targets *targets, bool in_order);

/* The plans are in the pass's arena. `key` is NULL for a draw in submission order. False if out of memory. */
bool gr_pass_add_draw(gr_pass *pass, const gr_plan *plan, const int64_t *key);
bool gr_pass_add_polygons(gr_pass *pass, const gr_polygon_run *run, uint32_t count, const int64_t *key);
bool gr_pass_add_clear(gr_pass *pass, const gr_clear_plan *clear);

/* The primitives that a chunk may have: `most`, or fewer if the targets have very many tiles. */
uint32_t gr_pass_chunk_size(const gr_pass *pass, uint32_t most);

static inline bool gr_pass_run_is_open(const gr_pass *pass) { return pass->sorted_from < pass->chunk_count; }

/* Sorts the open run of sorted draws, if there is one. */
void gr_pass_end_run(gr_pass *pass);

/* Destroys an object once the pass no longer needs it. */
void gr_pass_retire(gr_pass *pass, gr_cpu_object *object);

/* Whether so much waits that it should be drawn. An open run of sorted draws cannot be. */
bool gr_pass_is_full(const gr_pass *pass);

static inline bool gr_can_fail(const gr_program *program) {
    return program && (program->info.faults || program->info.loops);
}

/* False if what waits must be drawn before a draw with this fragment shader, which may be NULL, is added. */
bool gr_pass_admits(const gr_pass *pass, const gr_program *fragment);

/* If many draws have gathered, has the helpers start on them while the caller goes on adding more. */
void gr_pass_run_ahead(gr_pass *pass);

/* Stops that, so that the pool is free. The pass's own functions call it where they need to. */
void gr_pass_halt(gr_pass *pass);

/* Runs geometry, after which no vertex or index buffer is needed. */
void gr_pass_flush_geometry(gr_pass *pass);

/* Draws everything, and leaves the pass empty but aimed. */
void gr_pass_flush(gr_pass *pass);
/* Empties it, and draws no more. */
void gr_pass_drop(gr_pass *pass);

/* palette.c: writes the colour of each index to `picture` now, on the pass's threads. */
void gr_expand_indices(const gr_pass *pass, const gr_level *indices, const void *colors, const gr_level *picture);

/* False if out of memory. */
bool gr_room_reserve(gr_room *room, size_t size);

/* Readies one worker's geometry for the plans that are due; false if out of memory. */
bool gr_pass_ready_geometry(const gr_pass *pass, gr_worker *worker);

#endif
