/* Running a pass on its threads: geometry a chunk at a time, then tiles. Segments are linked in chunk order by one
 * thread between the two, so the picture never depends on which thread did what. */
#include "raster/pass.h"
#include "raster/tile_layout.h"

enum {
    BIN_BYTES = 24 << 20,      /* geometry stops for the tiles to be drawn once it has made this much */
    PRIMS_FOR_A_THREAD = 1024, /* less work than this, or than the next, is not worth waking another thread for */
    TILE_WORK_FOR_A_THREAD = 12,
    CHUNK_COST = 16, /* in primitives */
};

/* What the threads of one step share. */
typedef struct step {
    gr_pass *pass;
    atomic_uint next;
    uint32_t end;
    atomic_size_t bytes;
    size_t most_bytes;
    _Atomic gr_status failure;
} step;

bool gr_room_reserve(gr_room *room, size_t size) {
    if (size <= room->size) return true;
    void *memory = gr_aligned_calloc(size);
    if (!memory) return false;
    gr_aligned_free(room->memory);
    *room = (gr_room){memory, size};
    return true;
}

bool gr_pass_ready_geometry(const gr_pass *pass, gr_worker *worker) {
    size_t tile_bytes = sizeof(uint32_t) * pass->grid.columns * pass->grid.rows;
    if (!worker->geometry) worker->geometry = gr_aligned_calloc(sizeof *worker->geometry);
    if (!worker->geometry || !gr_room_reserve(&worker->workspace, pass->workspace_bytes) ||
        !gr_room_reserve(&worker->vertices, pass->vertex_bytes * (GR_VERTEX_ROOM + GR_MADE_VERTICES)) ||
        !gr_room_reserve(&worker->tile_slots, tile_bytes) || !gr_room_reserve(&worker->touched_tiles, tile_bytes))
        return false;
    gr_geometry *g = worker->geometry;
    g->kernels = pass->kernels;
    g->grid = pass->grid;
    g->failure = GR_OK;
    g->workspace = worker->workspace.memory;
    g->vertices = worker->vertices.memory;
    g->tile_slots = worker->tile_slots.memory;
    g->touched_tiles = worker->touched_tiles.memory;
    return true;
}

/* Chunks are taken in order, so those that are done always form a prefix. */
static void geometry_task(void *data, uint32_t index) {
    step *s = data;
    gr_worker *worker = &s->pass->workers[index];
    if (!gr_pass_ready_geometry(s->pass, worker)) {
        s->failure = GR_ERR_MEMORY;
        return;
    }
    gr_geometry *g = worker->geometry;
    while (s->bytes <= s->most_bytes && !s->failure) {
        uint32_t taken = s->next++;
        if (taken >= s->end) break;
        size_t before = g->arena.total;
        if (!s->pass->chunks[taken].done) gr_geometry_run(g, &s->pass->chunks[taken]);
        s->bytes += g->arena.total - before;
        if (g->failure) s->failure = g->failure;
    }
}

static uint32_t threads_for(const gr_pass *pass, uint64_t work, uint32_t work_for_a_thread, uint32_t jobs) {
    return (uint32_t)gr_clamp_i64((int64_t)(work / work_for_a_thread), 1, gr_min_u32(pass->threads, jobs));
}

static size_t binned_bytes(const gr_pass *pass) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < pass->threads; i++)
        if (pass->workers[i].geometry) bytes += pass->workers[i].geometry->arena.total;
    return bytes;
}

/* After a failure the rest of the pass is dropped. */
static void fail(gr_pass *pass, gr_status status) {
    if (!pass->failure) pass->failure = status;
    pass->drawn_count = pass->binned_count = pass->sorted_from = pass->chunk_count;
}

/* Bins chunks until they run out or `room` bytes are used. */
static void run_geometry(gr_pass *pass, size_t room) {
    if (pass->binned_count == pass->chunk_count) return;
    uint64_t work = 0;
    for (uint32_t i = pass->binned_count; i < pass->chunk_count && work < 1 << 20; i++)
        work += pass->chunks[i].count + CHUNK_COST;
    step s = {.pass = pass, .next = pass->binned_count, .end = pass->chunk_count, .most_bytes = room};
    uint32_t threads = threads_for(pass, work, PRIMS_FOR_A_THREAD, pass->chunk_count - pass->binned_count);
    gr_pool_run(pass->pool, threads, geometry_task, &s);
    pass->binned_count = gr_min_u32(s.next, s.end);
    if (s.failure) fail(pass, s.failure);
}

static size_t plane_bytes(const gr_targets *targets) {
    size_t planes = 0;
    GR_EACH_BIT(i, targets->mask) planes += gr_tile_planes(targets->at[i].texel_bytes);
    return planes * targets->samples * GR_TILE_PIXELS * sizeof(uint32_t);
}

static gr_bounds tile_bounds(const gr_pass *pass, uint32_t tile) {
    int32_t size = 1 << pass->grid.shift;
    int32_t x = (int32_t)(tile % pass->grid.columns) * size, y = (int32_t)(tile / pass->grid.columns) * size;
    return (gr_bounds){x, y, gr_min_i32(x + size, (int32_t)pass->targets.width),
                       gr_min_i32(y + size, (int32_t)pass->targets.height)};
}

static gr_status draw_tile(const gr_pass *pass, const gr_tile_job *job) {
    if (gr_watcher_is_in(&pass->watcher, job->bounds)) return gr_oracle_watch_tile(job, &pass->watcher);
    return (pass->in_order ? gr_oracle_draw_tile : pass->kernels->draw_tile)(job);
}

static void tile_task(void *data, uint32_t index) {
    step *s = data;
    const gr_pass *pass = s->pass;
    gr_worker *worker = &pass->workers[index];
    if (!gr_room_reserve(&worker->workspace, pass->workspace_bytes) ||
        !gr_room_reserve(&worker->scratch, pass->kernels->scratch_bytes) ||
        !gr_room_reserve(&worker->planes, plane_bytes(&pass->targets))) {
        s->failure = GR_ERR_MEMORY;
        return;
    }
    gr_tile_job job = {.targets = &pass->targets,
                       .workspace = worker->workspace.memory,
                       .scratch = worker->scratch.memory,
                       .planes = worker->planes.memory};
    for (uint32_t taken = s->next++; taken < s->end && !s->failure; taken = s->next++) {
        job.bounds = tile_bounds(pass, pass->busy_tiles[taken]);
        job.segments = pass->tiles[pass->busy_tiles[taken]].first;
        gr_status status = draw_tile(pass, &job);
        if (status) s->failure = status;
    }
}

/* Moves the segments of the binned chunks to their tiles. Returns how many tiles got some. */
static uint32_t link_segments(gr_pass *pass, uint64_t *work) {
    uint32_t busy = 0;
    for (; pass->drawn_count < pass->binned_count; pass->drawn_count++) {
        for (gr_segment *segment = pass->chunks[pass->drawn_count].segments, *next; segment; segment = next) {
            gr_tile_list *tile = &pass->tiles[segment->tile];
            next = segment->next;
            segment->next = NULL;
            if (!tile->first) pass->busy_tiles[busy++] = segment->tile;
            *(tile->first ? &tile->last->next : &tile->first) = segment;
            tile->last = segment;
            *work += 1 + segment->count / 4;
        }
    }
    return busy;
}

static void run_tiles(gr_pass *pass) {
    size_t tiles = (size_t)pass->grid.columns * pass->grid.rows;
    if (!gr_reserve(&pass->tiles, &pass->tile_capacity, tiles, sizeof *pass->tiles) ||
        !gr_reserve(&pass->busy_tiles, &pass->busy_capacity, tiles, sizeof *pass->busy_tiles)) {
        fail(pass, GR_ERR_MEMORY);
        return;
    }
    uint64_t work = 0;
    step s = {.pass = pass, .end = link_segments(pass, &work)};
    if (s.end) gr_pool_run(pass->pool, threads_for(pass, work, TILE_WORK_FOR_A_THREAD, s.end), tile_task, &s);
    for (uint32_t i = 0; i < s.end; i++) pass->tiles[pass->busy_tiles[i]].first = NULL;
    if (s.failure) fail(pass, s.failure);
}

static void forget_bins(gr_pass *pass) {
    for (uint32_t i = 0; i < pass->threads; i++)
        if (pass->workers[i].geometry) gr_arena_reset(&pass->workers[i].geometry->arena);
}

/* A sorted chunk may have been binned before those that now come first, and its bins must outlive theirs. */
static bool bins_wait(const gr_pass *pass) {
    for (uint32_t i = pass->drawn_count; i < pass->chunk_count; i++)
        if (pass->chunks[i].done) return true;
    return false;
}

void gr_pass_flush_geometry(gr_pass *pass) {
    bool run_is_open = gr_pass_run_is_open(pass);
    if (!run_is_open && binned_bytes(pass) > BIN_BYTES) {
        gr_pass_flush(pass);
        return;
    }
    run_geometry(pass, run_is_open ? SIZE_MAX : BIN_BYTES);
    if (pass->binned_count < pass->chunk_count) gr_pass_flush(pass);
    pass->geometry_round++;
}

void gr_pass_flush(gr_pass *pass) {
    gr_pass_end_run(pass);
    while (pass->drawn_count < pass->chunk_count) {
        run_geometry(pass, BIN_BYTES);
        run_tiles(pass);
        if (!bins_wait(pass)) forget_bins(pass);
    }
    forget_bins(pass);
    gr_arena_reset(&pass->arena);
    for (gr_cpu_object *object = pass->retired, *next; object; object = next) {
        next = object->next_retired;
        gr_cpu_object_destroy(object);
    }
    pass->retired = NULL;
    pass->retired_bytes = 0;
    pass->chunk_count = pass->drawn_count = pass->binned_count = pass->sorted_from = 0;
    pass->number++;
    pass->geometry_round++;
}
