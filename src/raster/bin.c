/* Binning: a counting sort of the kept primitives by the tiles that their bounds touch. */
#include "raster/geometry.h"

static gr_segment *add_segments(gr_geometry *g, uint32_t count) {
    gr_segment *segments = gr_arena_alloc(&g->arena, count * sizeof *segments);
    if (!segments) {
        g->failure = GR_ERR_MEMORY;
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        segments[i] = (gr_segment){.plan = g->plan};
        *g->link = &segments[i];
        g->link = &segments[i].next;
    }
    return segments;
}

GR_INLINE bool is_one_tile(gr_tile_span span) { return span.x0 == span.x1 && span.y0 == span.y1; }

/* Leaves each tile's count in `tile_slots`, and returns how many tiles were touched. */
static uint32_t count_tiles(gr_geometry *g, size_t *total) {
    uint32_t touched = 0, columns = g->grid.columns, *slots = g->tile_slots;
    for (uint32_t i = 0; i < g->kept_count; i++) {
        gr_tile_span span = g->spans[i];
        if (is_one_tile(span) && slots[span.y0 * columns + span.x0]) {
            slots[span.y0 * columns + span.x0]++;
            continue;
        }
        for (uint32_t y = span.y0; y <= span.y1; y++)
            for (uint32_t tile = y * columns + span.x0; tile <= y * columns + span.x1; tile++)
                if (slots[tile]++ == 0) g->touched_tiles[touched++] = tile;
    }
    *total = 0;
    for (uint32_t i = 0; i < touched; i++) *total += slots[g->touched_tiles[i]];
    return touched;
}

/* `tile_slots` says where each tile's next primitive goes. */
static void scatter(gr_geometry *g, gr_prim *prims) {
    uint32_t columns = g->grid.columns, *slots = g->tile_slots;
    for (uint32_t i = 0; i < g->kept_count; i++) {
        gr_tile_span span = g->spans[i];
        if (is_one_tile(span)) {
            prims[slots[span.y0 * columns + span.x0]++] = g->kept[i];
            continue;
        }
        for (uint32_t y = span.y0; y <= span.y1; y++)
            for (uint32_t x = span.x0; x <= span.x1; x++) prims[slots[y * columns + x]++] = g->kept[i];
    }
}

static void make_segments(gr_geometry *g, const void *vertices, uint32_t touched, size_t total) {
    gr_prim *prims = total < SIZE_MAX / 16 ? gr_arena_alloc(&g->arena, (total + GR_PRIM_SLACK) * sizeof *prims) : NULL;
    gr_segment *segments = vertices && prims ? add_segments(g, touched) : NULL;
    if (!segments) {
        g->failure = GR_ERR_MEMORY;
        return;
    }
    for (uint32_t i = 0, start = 0; i < touched; start += segments[i++].count) {
        uint32_t tile = g->touched_tiles[i];
        segments[i].vertices = vertices;
        segments[i].prims = prims + start;
        segments[i].count = g->tile_slots[tile];
        segments[i].tile = tile;
        g->tile_slots[tile] = start;
    }
    scatter(g, prims);
    memset(prims + total, 0, GR_PRIM_SLACK * sizeof *prims);
}

/* `vertices` are what the primitives number, in the arena; NULL if there was no memory for them. */
static void bin_kept(gr_geometry *g, const void *vertices) {
    size_t total = 0;
    uint32_t touched = count_tiles(g, &total);
    if (touched) make_segments(g, vertices, touched, total);
    for (uint32_t i = 0; i < touched; i++) g->tile_slots[g->touched_tiles[i]] = 0;
    g->kept_count = 0;
}

void gr_bin(gr_geometry *g) {
    if (g->kept_count)
        bin_kept(g, gr_arena_copy(&g->arena, g->vertices, (size_t)g->made_count * g->plan->vertex_bytes));
    g->made_count = g->vertex_count;
}

void gr_bin_records(gr_geometry *g, const void *records) { bin_kept(g, records); }

void gr_bin_clear(gr_geometry *g, const gr_clear_plan *clear) {
    gr_tile_span span = gr_span_of(g->grid, clear->bounds);
    gr_segment *segment = add_segments(g, (span.x1 - span.x0 + 1u) * (span.y1 - span.y0 + 1u));
    for (uint32_t y = span.y0; segment && y <= span.y1; y++)
        for (uint32_t x = span.x0; x <= span.x1; x++, segment++) {
            segment->clear = clear;
            segment->tile = y * g->grid.columns + x;
        }
}
