/* Filling a pass, and putting its draws in order. flush.c runs it. */
#include "raster/pass.h"
#include "base/error.h"
#include "raster/tile_layout.h"

#include <stdlib.h>

enum {
    WHOLE_TARGET_SHIFT = 14,
    WAITING_BYTES = 16 << 20, /* of plans and retired objects */
    WAITING_CHUNKS = 1 << 16,
    CHUNK_ENTRIES = 1 << 22, /* in the bins, if every primitive touched every tile */
};

gr_status gr_pass_init(gr_pass *pass, uint32_t threads, gr_isa isa, gr_error *error) {
    static const gr_raster_kernels oracle = {
        gr_fetch_lanes, gr_project_float, gr_cull_all, gr_oracle_draw_tile, gr_expand_row, 0, false};
    static const gr_raster_kernels *const kernels[GR_ISA_COUNT] = {[GR_ISA_SCALAR] = &oracle,
                                                                   GR_ISA_ROWS(gr_raster_kernels)};
    *pass = (gr_pass){.kernels = kernels[isa], .number = 1, .geometry_round = 1};
    pass->workers = calloc(threads, sizeof *pass->workers);
    pass->bin_blocks = gr_depot_create();
    if (!pass->workers || !pass->bin_blocks)
        return gr_fail(error, GR_ERR_MEMORY, "out of memory for %" PRIu32 " workers", threads);
    pass->threads = threads;
    return gr_pool_create(threads, &pass->pool, error);
}

static void free_worker(gr_worker *worker) {
    gr_room *rooms[] = {&worker->workspace,     &worker->vertices, &worker->tile_slots,
                        &worker->touched_tiles, &worker->scratch,  &worker->planes};
    for (size_t i = 0; i < GR_COUNT_OF(rooms); i++) gr_aligned_free(rooms[i]->memory);
    if (worker->geometry) gr_arena_free(&worker->geometry->arena);
    gr_aligned_free(worker->geometry);
}

void gr_pass_free(gr_pass *pass) {
    gr_pass_drop(pass);
    gr_pool_destroy(pass->pool);
    for (uint32_t i = 0; i < pass->threads; i++) free_worker(&pass->workers[i]);
    gr_depot_destroy(pass->bin_blocks);
    gr_arena_free(&pass->arena);
    free(pass->workers);
    free(pass->watcher.commands);
    free(pass->chunks);
    free(pass->progress.tiles);
    free(pass->progress.busy_tiles);
}

void gr_pass_aim(gr_pass *pass, const gr_targets *targets, bool in_order) {
    uint32_t shift = in_order ? WHOLE_TARGET_SHIFT : GR_TILE_SHIFT;
    pass->targets = *targets;
    pass->in_order = in_order;
    pass->grid = (gr_grid){shift, ((targets->width - 1) >> shift) + 1, ((targets->height - 1) >> shift) + 1};
}

static int compare_chunks(const void *left, const void *right) {
    const gr_chunk *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key ? -1 : 1) : (a->order > b->order) - (a->order < b->order);
}

void gr_pass_end_run(gr_pass *pass) {
    uint32_t count = pass->chunk_count - pass->sorted_from;
    if (count > 1) {
        gr_pass_halt(pass);
        qsort(pass->chunks + pass->sorted_from, count, sizeof(gr_chunk), compare_chunks);
        pass->progress.binned_count = gr_min_u32(pass->progress.binned_count, pass->sorted_from);
    }
    pass->sorted_from = pass->chunk_count;
}

static bool reserve_chunks(gr_pass *pass, uint32_t count) {
    if ((size_t)pass->chunk_count + count > pass->chunk_capacity) gr_pass_halt(pass);
    return count <= INT32_MAX - pass->chunk_count &&
           gr_reserve(&pass->chunks, &pass->chunk_capacity, pass->chunk_count + count, sizeof(gr_chunk));
}

static void add_chunk(gr_pass *pass, gr_chunk chunk, bool sorted) {
    chunk.order = pass->chunk_count;
    pass->has_draws |= !chunk.clear;
    pass->chunks[pass->chunk_count++] = chunk;
    if (!sorted) pass->sorted_from = pass->chunk_count;
}

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

uint32_t gr_pass_chunk_size(const gr_pass *pass, uint32_t most) {
    return gr_min_u32(most, CHUNK_ENTRIES / (pass->grid.columns * pass->grid.rows));
}

bool gr_pass_add_draw(gr_pass *pass, const gr_plan *plan, const int64_t *key) {
    /* Points, lines and wireframe make many vertices each, so they go in smaller chunks. */
    uint32_t size = gr_pass_chunk_size(pass, plan->plain ? GR_CHUNK_PRIMS : GR_CHUNK_PRIMS / 8);
    uint32_t total = plan->primitives * plan->instance_count;
    if (!key) gr_pass_end_run(pass);
    if (!reserve_chunks(pass, total / size + 1)) return false;
    for (uint32_t first = 0; first < total; first += size) {
        gr_chunk chunk = {
            .plan = plan, .first = first, .count = gr_min_u32(size, total - first), .key = key ? *key : 0};
        add_chunk(pass, chunk, key);
    }
    pass->fresh_draws++;
    pass->may_fail |= gr_can_fail(plan->fragment_shader->program);
    pass->vertex_bytes = larger(pass->vertex_bytes, plan->vertex_bytes);
    pass->workspace_bytes = larger(pass->workspace_bytes, plan->vertex_shader->workspace_bytes);
    pass->workspace_bytes = larger(pass->workspace_bytes, plan->fragment_shader->workspace_bytes);
    return true;
}

bool gr_pass_add_polygons(gr_pass *pass, const gr_polygon_run *run, uint32_t count, const int64_t *key) {
    if (!key) gr_pass_end_run(pass);
    if (!reserve_chunks(pass, 1)) return false;
    add_chunk(pass, (gr_chunk){.polygons = run, .count = count, .key = key ? *key : 0}, key);
    return true;
}

bool gr_pass_add_clear(gr_pass *pass, const gr_clear_plan *clear) {
    gr_pass_end_run(pass);
    if (!reserve_chunks(pass, 1)) return false;
    add_chunk(pass, (gr_chunk){.clear = clear}, false);
    return true;
}

void gr_pass_retire(gr_pass *pass, gr_cpu_object *object) {
    if (object->used_in_pass != pass->number && object->used_in_geometry != pass->geometry_round) {
        gr_cpu_object_destroy(object);
        return;
    }
    object->next_retired = pass->retired;
    pass->retired = object;
    pass->retired_bytes += sizeof *object + object->size + (object->store ? object->store->size : 0) +
                           (object->shader ? sizeof *object->shader : 0);
}

bool gr_pass_is_full(const gr_pass *pass) {
    bool heavy = pass->arena.total + pass->retired_bytes > WAITING_BYTES || pass->chunk_count > WAITING_CHUNKS;
    return heavy && !gr_pass_run_is_open(pass);
}
