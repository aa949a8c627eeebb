/* Drawing a tile on ranges: coverage a row of quads at a time, and batches of them for the shader and the merger. */
#include "range/tile_simd.h"
#include "base/error.h"
#include "range/veil.h"

/* A smaller shape costs more to cover twice than it saves by hiding earlier ones. */
enum { PIXELS_TO_LOOK_AHEAD = 12 };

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

typedef struct scratch {
    gr_range_batch batch;
    gr_veil veil;
} scratch;

typedef struct tile {
    const gr_tile_job *job;
    const gr_range_tiles *tiles;
    gr_range_batch *batch;
    gr_veil *veil;
    const gr_plan *plan;
    bool raises_veil;
    float order; /* the key of the shape in hand, where there is no depth test */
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

/* The least or the greatest key that a sample can have. */
GR_INLINE gr_vf key_of(const tile *t, const depths *z, uint32_t sample, bool greatest) {
    if (t->veil->kind == GR_VEIL_ORDER) return gr_splat_f(t->order);
    bool less = t->veil->kind == GR_VEIL_LESS;
    gr_vf depth = gr_clamp_f(gr_load_f(less == greatest ? z->high[sample] : z->low[sample]),
                             gr_splat_f(t->plan->min_depth), gr_splat_f(t->plan->max_depth));
    return less ? depth : -depth;
}

GR_INLINE void raise_veil(const tile *t, const block *b, const depths *z, uint32_t samples) {
    for (uint32_t s = 0; s < samples; s++) {
        float *keys = &t->veil->keys[s][gr_veil_place(b->x, b->y)];
        gr_vf old = gr_load_f(keys);
        gr_store_f(keys, gr_select_f(gr_mask_from_bits(b->sure[s]), gr_min_f(key_of(t, z, s, true), old), old));
    }
}

GR_INLINE uint32_t hidden_lanes(const tile *t, const block *b, const depths *z, uint32_t s) {
    if (t->veil->kind != GR_VEIL_NONE)
        return gr_sign_bits(key_of(t, z, s, false) >
                            gr_load_f(&t->veil->keys[s][gr_veil_place(b->x, b->y)]) + t->veil->slack);
    const gr_range_merger *merger = &((const gr_range_draw *)t->plan->extra)->merger;
    uint32_t hidden = 0;
    GR_EACH_BIT(lane, merger->rejects_early ? b->possible[s] : 0) {
        int32_t x = b->x + (int32_t)(lane / 4 * 2 + lane % 2), y = b->y + (int32_t)(lane / 2 % 2);
        gr_depth_range depth = {z->low[s][lane], z->high[s][lane]};
        hidden |= (uint32_t)gr_range_hidden(merger, &t->tiles->targets, x, y, s, depth) << lane;
    }
    return hidden;
}

GR_INLINE void add_block(const tile *t, const gr_shape *shape, block *b, const depths *z, uint32_t samples) {
    gr_range_batch *batch = t->batch;
    int32_t x[GR_LANES], y[GR_LANES], sure[GR_LANES], possible[GR_LANES];
    uint32_t left = 0;
    for (uint32_t s = 0; s < samples; s++) left |= b->possible[s] &= ~hidden_lanes(t, b, z, s);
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
                batch->depths[count * samples + s] = (gr_depth_range){z->low[s][lane], z->high[s][lane]};
            count += possible[lane] != 0;
        }
        batch->lanes += 4, batch->fragment_count = count;
    }
}

/* Looking `ahead` only raises the veil. */
GR_INLINE void cover(const tile *t, const gr_shape *shape, uint32_t samples, bool ahead) {
    const gr_plan *plan = t->plan;
    const gr_edge *edges = gr_shape_edges(shape, plan->extra);
    gr_bounds box = gr_bounds_meet(shape->bounds, t->job->bounds);
    if (ahead && (box.x1 - box.x0) * (box.y1 - box.y0) < PIXELS_TO_LOOK_AHEAD) return;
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
            depths z;
            find_depths(plan, shape, &b, samples, &z);
            if (!ahead) add_block(t, shape, &b, &z, samples);
            if (t->raises_veil) raise_veil(t, &b, &z, samples);
        }
    }
}

GR_INLINE void cover_segments(tile *t, const gr_segment *segment, bool ahead) {
    t->order = 0;
    for (; segment != t->veil->end; segment = segment->next) {
        const gr_shape *const *shapes = segment->records;
        uint32_t samples = segment->plan->samples;
        if (segment->plan != t->batch->plan) flush(t);
        t->plan = t->batch->plan = segment->plan;
        t->raises_veil = gr_veil_is_raised_by(t->veil, t->plan, t->job->targets);
        for (uint32_t i = 0; i < segment->count; i++) {
            t->order -= 1;
            if (ahead && !t->raises_veil) continue;
            if (samples == 1)
                cover(t, shapes[segment->prims[i].v[0]], 1, ahead);
            else
                cover(t, shapes[segment->prims[i].v[0]], samples, ahead);
        }
    }
}

/* Returns the first segment that it leaves. */
static const gr_segment *draw_shapes(tile *t, const gr_segment *first) {
    gr_veil_begin(t->veil, first, &t->tiles->targets, t->job->bounds);
    if (t->veil->looks_ahead) cover_segments(t, first, true);
    cover_segments(t, first, false);
    flush(t);
    return t->veil->end;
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
    scratch *memory = (scratch *)((uint8_t *)job->scratch + tiles->scratch_at);
    tile t = {.job = job, .tiles = tiles, .batch = &memory->batch, .veil = &memory->veil};
    for (const gr_segment *segment = job->segments; segment;) {
        if (segment->plan) {
            segment = draw_shapes(&t, segment);
            continue;
        }
        if (segment->count)
            GR_TRY(draw_polygons(&t, *segment));
        else
            gr_range_clear_apply(segment->clear->extra, &tiles->targets, job->bounds);
        segment = segment->next;
    }
    return GR_OK;
}

const gr_range_kernel GR_ISA(gr_range_kernel) = {draw_tile, sizeof(scratch)};
