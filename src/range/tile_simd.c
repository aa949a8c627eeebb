/* Drawing a tile on ranges: coverage a row of quads at a time, and batches of them for the shader and the merger. */
#include "range/tile_simd.h"
#include "base/error.h"

/* An edge within a tile, for one sample: inside where at + per_x * x + per_y * y is not negative, in pixels. */
typedef struct tile_edge {
    int32_t at, per_x, per_y;
} tile_edge;

/* Those of a set of edges that cross the box. */
typedef struct crossing {
    uint32_t count;
    bool outside;
    tile_edge edges[GR_MOST_EDGES];
} crossing;

typedef struct tile {
    const gr_tile_job *job;
    const gr_range_tiles *tiles;
    gr_range_batch *batch;
} tile;

/* The samples of a vector of pixels. */
typedef struct block {
    int32_t x, y;
    uint32_t possible[GR_MAX_SAMPLES], sure[GR_MAX_SAMPLES]; /* a bit for each lane */
} block;

GR_INLINE gr_vi lane_x(void) { return (gr_lane_numbers() >> 2) * 2 + (gr_lane_numbers() & 1); }
GR_INLINE gr_vi lane_y(void) { return gr_lane_numbers() >> 1 & 1; }

static void flush(const tile *t) {
    gr_range_batch *batch = t->batch;
    if (!batch->lanes) return;
    const gr_range_draw *draw = batch->plan->extra;
    if (draw->fragment.program) {
        GR_ISA(gr_range_interpolate)(batch, t->job->workspace);
        gr_range_program_run(&draw->fragment, t->job->workspace, batch->lanes);
    }
    gr_range_merge(&draw->merger, &t->tiles->targets, batch->fragments, batch->depths, batch->fragment_count,
                   t->job->workspace);
    batch->lanes = batch->run_count = batch->fragment_count = 0;
}

/* An edge that crosses a box of 64 pixels stays within 31 bits there. */
GR_INLINE void find_crossing(const gr_edge *edges, uint32_t count, gr_bounds box, gr_sample_offset offset,
                             crossing *c) {
    int64_t x = box.x0 * GR_PIXEL + GR_HALF_PIXEL + offset.x, y = box.y0 * GR_PIXEL + GR_HALF_PIXEL + offset.y;
    c->count = 0, c->outside = false;
    for (uint32_t i = 0; i < count; i++) {
        int64_t at = (edges[i].a * x + edges[i].b * y + edges[i].c) >> GR_SUBPIXEL_BITS;
        int32_t across = edges[i].a * (box.x1 - 1 - box.x0), down = edges[i].b * (box.y1 - 1 - box.y0);
        c->outside |= at + gr_max_i32(across, 0) + gr_max_i32(down, 0) < 0;
        c->edges[c->count] = (tile_edge){(int32_t)at, edges[i].a, edges[i].b};
        c->count += at + gr_min_i32(across, 0) + gr_min_i32(down, 0) < 0;
    }
}

GR_INLINE uint32_t lanes_inside(const crossing *c, gr_vi x, gr_vi y) {
    if (c->outside) return 0;
    gr_vu signs = {0};
    for (const tile_edge *e = c->edges; e < c->edges + c->count; e++)
        signs |= (uint32_t)e->at + (gr_vu)x * (uint32_t)e->per_x + (gr_vu)y * (uint32_t)e->per_y;
    return ~gr_sign_bits((gr_vi)signs);
}

GR_INLINE gr_vi samples_by_lane(const uint32_t *lanes, uint32_t samples) {
    gr_vi masks = {0};
    for (uint32_t s = 0; s < samples; s++) masks |= gr_mask_from_bits(lanes[s]) & (1 << s);
    return masks;
}

/* The depth of each sample of a vector of pixels. */
typedef struct depths {
    float low[GR_MAX_SAMPLES][GR_LANES], high[GR_MAX_SAMPLES][GR_LANES];
} depths;

GR_INLINE void find_depths(const gr_plan *plan, const gr_shape *shape, const block *b, uint32_t samples, depths *z) {
    gr_vf x = gr_to_float(lane_x() + (b->x - shape->bounds.x0)), y = gr_to_float(lane_y() + (b->y - shape->bounds.y0));
    for (uint32_t s = 0; s < samples; s++) {
        gr_sample_offset offset = plan->sample_offsets[s];
        gr_vf at = gr_slope_at(shape->depth, x + (float)offset.x / GR_PIXEL, y + (float)offset.y / GR_PIXEL);
        gr_store_f(z->low[s], at - shape->depth_error);
        gr_store_f(z->high[s], at + shape->depth_error);
    }
}

/* Returns the lanes that still have a possible sample. */
GR_INLINE uint32_t drop_hidden(const tile *t, block *b, const depths *z, uint32_t samples) {
    const gr_range_merger *merger = &((const gr_range_draw *)t->batch->plan->extra)->merger;
    uint32_t left = 0;
    for (uint32_t s = 0; s < samples; s++) {
        GR_EACH_BIT(lane, merger->rejects_early ? b->possible[s] : 0) {
            int32_t x = b->x + (int32_t)(lane / 4 * 2 + lane % 2), y = b->y + (int32_t)(lane / 2 % 2);
            if (gr_range_hidden(merger, &t->tiles->targets, x, y, s,
                                (gr_depth_range){z->low[s][lane], z->high[s][lane]}))
                b->possible[s] &= ~(1u << lane);
        }
        left |= b->possible[s];
    }
    return left;
}

GR_INLINE void add_block(const tile *t, const gr_shape *shape, block *b, uint32_t samples) {
    gr_range_batch *batch = t->batch;
    int32_t x[GR_LANES], y[GR_LANES], covered[GR_LANES], sure[GR_LANES], possible[GR_LANES];
    depths z;
    find_depths(batch->plan, shape, b, samples, &z);
    gr_store_i(covered, samples_by_lane(b->possible, samples));
    uint32_t left = drop_hidden(t, b, &z, samples);
    if (!left) return;
    gr_store_i(x, lane_x() + b->x), gr_store_i(y, lane_y() + b->y);
    gr_store_i(sure, samples_by_lane(b->sure, samples)), gr_store_i(possible, samples_by_lane(b->possible, samples));
    for (uint32_t quad = 0; quad < GR_LANES; quad += 4) {
        if (!(left >> quad & 15)) continue;
        if (batch->lanes == GR_RANGE_LANES) flush(t);
        uint32_t first = batch->lanes, count = batch->fragment_count;
        if (!batch->run_count || batch->runs[batch->run_count - 1].shape != shape)
            batch->runs[batch->run_count++] = (gr_shape_run){shape, first};
        gr_quad_store(batch->x + first, gr_quad_load(x + quad));
        gr_quad_store(batch->y + first, gr_quad_load(y + quad));
        gr_quad_store(batch->possible + first, gr_quad_load(covered + quad));
        gr_quad_store(batch->sure + first, gr_quad_load(sure + quad));
        GR_UNROLL
        for (uint32_t i = 0; i < 4; i++) {
            uint32_t lane = quad + i;
            batch->fragments[count] = (gr_range_fragment){.x = (uint16_t)x[lane],
                                                          .y = (uint16_t)y[lane],
                                                          .lane = (uint16_t)(first + i),
                                                          .possible = (uint8_t)possible[lane],
                                                          .sure = (uint8_t)(sure[lane] & possible[lane]),
                                                          .back_facing = shape->back_facing};
            for (uint32_t s = 0; s < samples; s++)
                batch->depths[count * samples + s] = (gr_depth_range){z.low[s][lane], z.high[s][lane]};
            count += possible[lane] != 0;
        }
        batch->lanes += 4, batch->fragment_count = count;
    }
}

GR_INLINE void cover(const tile *t, const gr_shape *shape, uint32_t samples) {
    const gr_plan *plan = t->batch->plan;
    const gr_edge *edges = gr_shape_edges(shape, plan->extra);
    gr_bounds box = gr_bounds_meet(shape->bounds, t->job->bounds);
    crossing possible[GR_MAX_SAMPLES], sure[GR_MAX_SAMPLES];
    bool any = false;
    for (uint32_t s = 0; s < samples; s++) {
        find_crossing(edges, shape->possible_count, box, plan->sample_offsets[s], &possible[s]);
        find_crossing(edges + shape->possible_count, shape->sure_count, box, plan->sample_offsets[s], &sure[s]);
        sure[s].outside |= !shape->sure_count;
        any |= !possible[s].outside;
    }
    block b;
    for (b.y = box.y0 & ~1; any && b.y < box.y1; b.y += 2) {
        for (b.x = box.x0 & ~1; b.x < box.x1; b.x += GR_LANES / 2) {
            gr_vi x = lane_x() + (b.x - box.x0), y = lane_y() + (b.y - box.y0);
            uint32_t in_box = gr_sign_bits(~(x | y) & (x - (box.x1 - box.x0)) & (y - (box.y1 - box.y0))), some = 0;
            for (uint32_t s = 0; s < samples; s++) some |= b.possible[s] = lanes_inside(&possible[s], x, y) & in_box;
            if (!some) continue;
            for (uint32_t s = 0; s < samples; s++) b.sure[s] = lanes_inside(&sure[s], x, y) & b.possible[s];
            add_block(t, shape, &b, samples);
        }
    }
}

static void draw_shapes(const tile *t, const gr_segment *segment) {
    const gr_shape *const *shapes = segment->records;
    uint32_t samples = segment->plan->samples;
    t->batch->plan = segment->plan;
    for (uint32_t i = 0; i < segment->count; i++) {
        if (samples == 1)
            cover(t, shapes[segment->prims[i].v[0]], 1);
        else
            cover(t, shapes[segment->prims[i].v[0]], samples);
    }
}

/* Polygons of indices follow integer rules, so both ends get the same. */
static gr_status draw_polygons(const tile *t, gr_segment segment) {
    gr_tile_job job = *t->job;
    segment.next = NULL;
    job.segments = &segment;
    job.targets = &t->tiles->targets.low;
    GR_TRY(t->tiles->plain->draw_tile(&job));
    job.targets = &t->tiles->targets.high;
    return t->tiles->plain->draw_tile(&job);
}

static gr_status draw_tile(const gr_tile_job *job) {
    const gr_range_tiles *tiles = job->targets->extra;
    tile t = {job, tiles, (gr_range_batch *)((uint8_t *)job->scratch + tiles->scratch_at)};
    for (const gr_segment *segment = job->segments; segment; segment = segment->next) {
        if (segment->plan != t.batch->plan) flush(&t);
        if (segment->plan)
            draw_shapes(&t, segment);
        else if (segment->count)
            GR_TRY(draw_polygons(&t, *segment));
        else
            gr_range_clear_apply(segment->clear->extra, &tiles->targets, job->bounds);
    }
    flush(&t);
    return GR_OK;
}

const gr_range_kernel GR_ISA(gr_range_kernel) = {draw_tile, sizeof(gr_range_batch)};
