/* Running a pass on its threads: geometry a chunk at a time, then tiles. Segments are linked in chunk order by one
 * thread between the two, so the picture never depends on which thread did what, or on when a tile was drawn. */
#include "raster/pass.h"
#include "raster/tile_layout.h"

enum {
    BIN_BYTES = 24 << 20,      /* geometry stops for the tiles to be drawn once it has made this much */
    PRIMS_FOR_A_THREAD = 1024, /* less work than this, or than the next, is not worth waking another thread for */
    TILE_WORK_FOR_A_THREAD = 12,
    CHUNK_COST = 16,     /* in primitives */
    PRIMS_AT_ONCE = 512, /* small chunks are taken together, or threads would queue for the counter */
    LINK_PREFETCH = 8,   /* chunks */
    WORK_CLASSES = 32,
    /* Running ahead loads and stores tiles more often and hides fewer pixels, so it needs cores that would be idle. */
    DRAWS_TO_RUN_AHEAD = 256,
    THREADS_TO_RUN_AHEAD = 4,
};

/* What the threads of one step share. */
typedef struct step {
    gr_pass *pass;
    uint32_t end;
    size_t most_bytes;
    _Atomic uint64_t failure; /* 0, or the complement of the first job that failed, above its status */
    char apart[GR_ALIGN];
    atomic_uint next;
    atomic_size_t bytes;
} step;

/* Jobs are taken in order and each is finished, so the first to fail is the same at any thread count. */
static void fail_job(step *s, uint32_t job, gr_status status) {
    uint64_t failure = (uint64_t)~job << 32 | (uint32_t)status, known = s->failure;
    while (known < failure && !atomic_compare_exchange_weak(&s->failure, &known, failure)) {
    }
}

static bool goes_on(const step *s) { return !s->failure && !s->pass->progress.halting; }

bool gr_room_reserve(gr_room *room, size_t size) {
    if (size <= room->size) return true;
    void *memory = gr_aligned_calloc(size);
    if (!memory) return false;
    gr_aligned_free(room->memory);
    *room = (gr_room){memory, size};
    return true;
}

bool gr_pass_ready_geometry(const gr_pass *pass, gr_worker *worker) {
    const gr_extent *due = &pass->progress.due;
    size_t tile_bytes = sizeof(uint32_t) * pass->grid.columns * pass->grid.rows;
    if (!worker->geometry) worker->geometry = gr_aligned_calloc(sizeof *worker->geometry);
    if (!worker->geometry || !gr_room_reserve(&worker->workspace, due->workspace_bytes) ||
        !gr_room_reserve(&worker->vertices, due->vertex_bytes * (GR_VERTEX_ROOM + GR_MADE_VERTICES)) ||
        !gr_room_reserve(&worker->tile_slots, tile_bytes) || !gr_room_reserve(&worker->touched_tiles, tile_bytes))
        return false;
    gr_geometry *g = worker->geometry;
    g->kernels = pass->kernels;
    g->grid = pass->grid;
    g->failure = GR_OK;
    g->arena.depot = pass->bin_blocks;
    g->workspace = worker->workspace.memory;
    g->vertices = worker->vertices.memory;
    g->tile_slots = worker->tile_slots.memory;
    g->touched_tiles = worker->touched_tiles.memory;
    return true;
}

/* Takes the chunks from `*first` to the number that it returns. */
static uint32_t take_chunks(step *s, uint32_t *first) {
    unsigned int next = s->next, end;
    do {
        end = next;
        for (uint32_t work = 0; end < s->end && work < PRIMS_AT_ONCE; end++)
            work += s->pass->chunks[end].count + CHUNK_COST;
    } while (!atomic_compare_exchange_weak(&s->next, &next, end));
    *first = next;
    return end;
}

/* Chunks are taken in order, so those that are done always form a prefix. */
static void geometry_task(void *data, uint32_t index) {
    step *s = data;
    gr_worker *worker = &s->pass->workers[index];
    if (!gr_pass_ready_geometry(s->pass, worker)) {
        fail_job(s, 0, GR_ERR_MEMORY);
        return;
    }
    gr_geometry *g = worker->geometry;
    while (s->bytes <= s->most_bytes && goes_on(s)) {
        uint32_t taken, end = take_chunks(s, &taken);
        if (taken == end) break;
        size_t before = g->arena.total;
        for (; taken < end && !g->failure; taken++)
            if (!s->pass->chunks[taken].done) gr_geometry_run(g, &s->pass->chunks[taken]);
        if (g->failure) fail_job(s, taken, g->failure);
        s->bytes += g->arena.total - before;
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

/* Bins chunks until they run out or `room` bytes are used. */
static void run_geometry(gr_pass *pass, size_t room) {
    gr_progress *p = &pass->progress;
    step s = {.pass = pass, .next = p->binned_count, .end = p->due.chunk_count, .most_bytes = room};
    if (p->failure || p->binned_count == s.end) return;
    uint64_t work = 0, enough = (uint64_t)pass->threads * PRIMS_FOR_A_THREAD;
    for (uint32_t i = p->binned_count; i < s.end && work < enough; i++) work += pass->chunks[i].count + CHUNK_COST;
    gr_pool_run(pass->pool, threads_for(pass, work, PRIMS_FOR_A_THREAD, s.end - p->binned_count), geometry_task, &s);
    p->binned_count = s.next;
    p->failure = (gr_status)(uint32_t)s.failure;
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
    const gr_progress *p = &pass->progress;
    gr_worker *worker = &pass->workers[index];
    if (!gr_room_reserve(&worker->workspace, p->due.workspace_bytes) ||
        !gr_room_reserve(&worker->scratch, pass->kernels->scratch_bytes) ||
        !gr_room_reserve(&worker->planes, plane_bytes(&pass->targets))) {
        fail_job(s, 0, GR_ERR_MEMORY);
        return;
    }
    gr_tile_job job = {.targets = &pass->targets,
                       .workspace = worker->workspace.memory,
                       .scratch = worker->scratch.memory,
                       .planes = worker->planes.memory};
    for (uint32_t taken; goes_on(s) && (taken = s->next++) < s->end;) {
        job.bounds = tile_bounds(pass, p->busy_tiles[taken]);
        job.segments = p->tiles[p->busy_tiles[taken]].first;
        gr_status status = draw_tile(pass, &job);
        if (status) fail_job(s, taken, status);
    }
}

/* Moves the segments of the binned chunks to their tiles. */
static void link_segments(gr_progress *p, const gr_chunk *chunks) {
    uint32_t busy = p->busy_count, end = p->binned_count;
    for (uint32_t i = p->linked_count; i < end; i++) {
        if (i + LINK_PREFETCH < end) __builtin_prefetch(chunks[i + LINK_PREFETCH].segments, 1);
        for (gr_segment *segment = chunks[i].segments, *next; segment; segment = next) {
            gr_tile_list *tile = &p->tiles[segment->tile];
            next = segment->next;
            segment->next = NULL;
            if (!tile->first) p->busy_tiles[busy++] = segment->tile;
            *(tile->first ? &tile->last->next : &tile->first) = segment;
            tile->last = segment;
            tile->work += 1 + segment->count / 4;
        }
    }
    p->busy_count = busy;
    p->linked_count = end;
}

static uint32_t work_class(const gr_progress *p, uint32_t tile) {
    return (uint32_t)__builtin_clz(p->tiles[tile].work | 1);
}

/* Puts heavy tiles first, so that the threads end together; those within a factor of two keep their order. Returns
 * the work of them all. */
static uint64_t order_tiles(gr_progress *p) {
    uint32_t starts[WORK_CLASSES + 1] = {0}, *unordered = p->busy_tiles + p->busy_count;
    uint64_t work = 0;
    for (uint32_t i = 0; i < p->busy_count; i++) {
        unordered[i] = p->busy_tiles[i];
        starts[work_class(p, unordered[i]) + 1]++;
        work += p->tiles[unordered[i]].work;
    }
    for (uint32_t i = 1; i < WORK_CLASSES; i++) starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < p->busy_count; i++) p->busy_tiles[starts[work_class(p, unordered[i])]++] = unordered[i];
    return work;
}

/* Empties the lists of the first `count` busy tiles. */
static void release_tiles(gr_progress *p, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) p->tiles[p->busy_tiles[i]] = (gr_tile_list){0};
    p->busy_count -= count;
    if (p->busy_count) memmove(p->busy_tiles, p->busy_tiles + count, p->busy_count * sizeof *p->busy_tiles);
}

/* After a halt, the tiles that were not reached keep their lists, and later segments are added to those. */
static void run_tiles(gr_pass *pass) {
    gr_progress *p = &pass->progress;
    size_t tiles = (size_t)pass->grid.columns * pass->grid.rows;
    if (!gr_reserve(&p->tiles, &p->tile_capacity, tiles, sizeof *p->tiles) ||
        !gr_reserve(&p->busy_tiles, &p->busy_capacity, 2 * tiles, sizeof *p->busy_tiles))
        p->failure = GR_ERR_MEMORY;
    if (p->failure) return;
    link_segments(p, pass->chunks);
    if (!p->busy_count) return;
    step s = {.pass = pass, .end = p->busy_count};
    gr_pool_run(pass->pool, threads_for(pass, order_tiles(p), TILE_WORK_FOR_A_THREAD, s.end), tile_task, &s);
    release_tiles(p, gr_min_u32(s.next, s.end));
    p->failure = (gr_status)(uint32_t)s.failure;
}

static void forget_bins(gr_pass *pass) {
    for (uint32_t i = 0; i < pass->threads; i++)
        if (pass->workers[i].geometry) gr_arena_reset(&pass->workers[i].geometry->arena);
}

/* A sorted chunk may have been binned before those that now come first, and its bins must outlive theirs. */
static bool bins_wait(const gr_pass *pass) {
    for (uint32_t i = pass->progress.linked_count; i < pass->progress.due.chunk_count; i++)
        if (pass->chunks[i].done) return true;
    return pass->progress.busy_count > 0;
}

/* Draws what is due, unless it fails or is halted. */
static void run_due(void *data, uint32_t worker) {
    (void)worker;
    gr_pass *pass = data;
    const gr_progress *p = &pass->progress;
    while ((p->linked_count < p->due.chunk_count || p->busy_count) && !p->failure && !p->halting) {
        if (!p->busy_count || binned_bytes(pass) <= BIN_BYTES) run_geometry(pass, BIN_BYTES);
        run_tiles(pass);
        if (!bins_wait(pass)) forget_bins(pass);
    }
}

static void make_due(gr_pass *pass) {
    pass->progress.due = (gr_extent){pass->chunk_count, pass->workspace_bytes, pass->vertex_bytes};
    pass->fresh_draws = 0;
}

/* Whether a shader fails depends on which of its pixels are hidden. So that timing has no say in that, one that can
 * shares no pass with draws that may have run ahead, at any thread count. */
bool gr_pass_admits(const gr_pass *pass, const gr_program *fragment) {
    return !gr_can_fail(fragment) || pass->may_fail || pass->chunk_count < DRAWS_TO_RUN_AHEAD ||
           gr_pass_run_is_open(pass);
}

void gr_pass_run_ahead(gr_pass *pass) {
    if (pass->fresh_draws < DRAWS_TO_RUN_AHEAD || pass->threads < THREADS_TO_RUN_AHEAD || pass->may_fail ||
        pass->watcher.watch.report || gr_pass_run_is_open(pass) || !gr_pool_is_back(pass->pool))
        return;
    make_due(pass);
    gr_pool_send(pass->pool, run_due, pass);
}

void gr_pass_halt(gr_pass *pass) {
    pass->fresh_draws = 0;
    if (!pass->pool || gr_pool_is_back(pass->pool)) return;
    pass->progress.halting = true;
    gr_pool_wait(pass->pool);
    pass->progress.halting = false;
}

void gr_pass_flush_geometry(gr_pass *pass) {
    gr_pass_halt(pass);
    make_due(pass);
    bool run_is_open = gr_pass_run_is_open(pass);
    if (run_is_open || binned_bytes(pass) <= BIN_BYTES) run_geometry(pass, run_is_open ? SIZE_MAX : BIN_BYTES);
    if (pass->progress.binned_count < pass->chunk_count || pass->progress.failure) gr_pass_flush(pass);
    pass->geometry_round++;
}

static void empty(gr_pass *pass) {
    gr_progress *p = &pass->progress;
    release_tiles(p, p->busy_count);
    p->linked_count = p->binned_count = 0;
    p->failure = GR_OK;
    forget_bins(pass);
    gr_arena_reset(&pass->arena);
    for (gr_cpu_object *object = pass->retired, *next; object; object = next) {
        next = object->next_retired;
        gr_cpu_object_destroy(object);
    }
    pass->retired = NULL;
    pass->retired_bytes = 0;
    pass->chunk_count = pass->sorted_from = 0;
    pass->has_draws = pass->may_fail = false;
    pass->number++;
    pass->geometry_round++;
}

void gr_pass_flush(gr_pass *pass) {
    gr_pass_halt(pass);
    gr_pass_end_run(pass);
    make_due(pass);
    run_due(pass, 0);
    if (!pass->failure) pass->failure = pass->progress.failure;
    empty(pass);
}

void gr_pass_drop(gr_pass *pass) {
    gr_pass_halt(pass);
    empty(pass);
}
