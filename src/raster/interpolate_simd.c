/* The inputs of a batch of fragments. Each quad of a vector may come from another triangle: it loads four words from
 * each of its own vertices, and spreads them over its lanes. A batch from one triangle loads them once. */
#include "raster/tile_simd.h"

enum {
    LINEAR_KINDS = 1 << GR_INTERPOLATE_LINEAR | 1 << GR_INTERPOLATE_LINEAR_CENTROID,
    CENTROID_KINDS = 1 << GR_INTERPOLATE_PERSPECTIVE_CENTROID | 1 << GR_INTERPOLATE_LINEAR_CENTROID,
};

/* A quad's triangle. */
typedef struct source {
    uint32_t vertex[3]; /* bytes into the segment's vertices */
    float inverse_area;
} source;

/* For each lane, the weights of vertices 1 and 2. */
typedef struct weights {
    _Alignas(GR_ALIGN) float of[2][GR_BATCH];
} weights;

typedef struct context {
    const gr_tile *tile;
    const gr_plan *plan;
    const gr_batch *batch;
    const uint8_t *vertices;
    uint32_t *workspace;
    source sources[GR_BATCH_QUADS + 4];
    weights by_kind[GR_INTERPOLATE_LINEAR_CENTROID + 1];
} context;

/* Fills at least one vector. */
GR_INLINE void find_sources(context *c, const gr_run *run, uint32_t quads) {
    uint32_t stride = c->plan->vertex_bytes;
    for (uint32_t q = 0; q < GR_QUADS || q < quads; q++) {
        uint32_t place = c->tile->place[c->batch->record[q]];
        const uint16_t *v = gr_run_prim(run, place)->v;
        c->sources[q] = (source){{v[0] * stride, v[1] * stride, v[2] * stride}, c->tile->inverse_area[place >> 8]};
    }
}

/* For each quad of a vector, four words from `offset` bytes into one of its vertices. */
GR_INLINE gr_vf load_vertex(const uint8_t *vertices, const source *sources, int vertex, size_t offset) {
    gr_quad quads[GR_QUADS];
    GR_UNROLL
    for (int q = 0; q < GR_QUADS; q++) quads[q] = gr_quad_load(vertices + offset + sources[q].vertex[vertex]);
    return (gr_vf)gr_quads_join(quads);
}

/* The lanes' pixels, in subpixels from the tile's first. */
GR_INLINE void load_places(const gr_tile *tile, const uint16_t *words, gr_vf *x, gr_vf *y) {
    gr_quad quads[GR_QUADS];
    GR_UNROLL
    for (int q = 0; q < GR_QUADS; q++) quads[q] = gr_quad_load(tile->quad_at[words[q] / 4]);
    gr_vf at = (gr_vf)gr_quads_join(quads);
    *x = GR_QUAD_SPREAD(at, 0) + (gr_vf){GR_QUAD_REPEAT(0, GR_PIXEL, 0, GR_PIXEL)};
    *y = GR_QUAD_SPREAD(at, 1) + (gr_vf){GR_QUAD_REPEAT(0, 0, GR_PIXEL, GR_PIXEL)};
}

GR_INLINE gr_vf canonical(gr_vf x) {
    return gr_select_f(x != x, (gr_vf)gr_splat_i(GR_NAN_BITS), x); // NOLINT(misc-redundant-expression)
}

/* What the weights need of the triangles in a vector. */
typedef struct shape {
    gr_vf origin_x, origin_y, dx1, dy1, dx2, dy2, inverse_area;
    gr_vf q0, q1, q2, dq1, dq2;
} shape;

GR_INLINE shape load_shape(const uint8_t *vertices, const source *sources, gr_vf origin) {
    gr_vf v0 = load_vertex(vertices, sources, 0, 0), v1 = load_vertex(vertices, sources, 1, 0);
    gr_vf v2 = load_vertex(vertices, sources, 2, 0), d1 = v1 - v0, d2 = v2 - v0, from = origin - v0;
    gr_vf tail = gr_load_f(sources);
    return (shape){GR_QUAD_SPREAD(from, 0), GR_QUAD_SPREAD(from, 1), GR_QUAD_SPREAD(d1, 0),   GR_QUAD_SPREAD(d1, 1),
                   GR_QUAD_SPREAD(d2, 0),   GR_QUAD_SPREAD(d2, 1),   GR_QUAD_SPREAD(tail, 3), GR_QUAD_SPREAD(v0, 3),
                   GR_QUAD_SPREAD(v1, 3),   GR_QUAD_SPREAD(v2, 3),   GR_QUAD_SPREAD(d1, 3),   GR_QUAD_SPREAD(d2, 3)};
}

/* `moves` holds each lane's offset from its pixel's centre. It, `linear` and `q_out` may be NULL. */
GR_INLINE void weigh(const context *c, bool one_triangle, const weights *moves, weights *perspective, weights *linear,
                     uint32_t *q_out) {
    const gr_tile *tile = c->tile;
    const uint8_t *vertices = c->vertices;
    const uint16_t *words = c->batch->word;
    float left = (float)(tile->job->bounds.x0 * GR_PIXEL + GR_HALF_PIXEL);
    float top = (float)(tile->job->bounds.y0 * GR_PIXEL + GR_HALF_PIXEL);
    gr_vf origin = {GR_QUAD_REPEAT(left, top, 0, 0)}, x, y;
    shape s = load_shape(vertices, c->sources, origin);
    for (size_t lane = 0, lanes = 4 * (size_t)c->batch->count; lane < lanes; lane += GR_LANES) {
        if (!one_triangle) s = load_shape(vertices, c->sources + lane / 4, origin);
        load_places(tile, words + lane / 4, &x, &y);
        gr_vf dx = x + s.origin_x, dy = y + s.origin_y;
        if (moves) dx += gr_load_f(&moves->of[0][lane]), dy += gr_load_f(&moves->of[1][lane]);
        gr_vf l1 = (dx * s.dy2 - dy * s.dx2) * s.inverse_area, l2 = (dy * s.dx1 - dx * s.dy1) * s.inverse_area;
        gr_vf q = s.q0 + (l1 * s.dq1 + l2 * s.dq2), w = 1 / q;
        gr_store_f(&perspective->of[0][lane], l1 * s.q1 * w);
        gr_store_f(&perspective->of[1][lane], l2 * s.q2 * w);
        if (linear) gr_store_f(&linear->of[0][lane], l1), gr_store_f(&linear->of[1][lane], l2);
        if (q_out) gr_store_f(q_out + lane, canonical(q));
    }
}

static void weigh_general(context *c, const weights *moves, gr_interpolation perspective, gr_interpolation linear,
                          uint32_t *q_out) {
    weigh(c, false, moves, &c->by_kind[perspective], &c->by_kind[linear], q_out);
}

static void weigh_centroids(context *c) {
    const gr_batch *batch = c->batch;
    uint32_t samples = c->plan->samples;
    weights moves;
    memset(&moves, 0, sizeof moves);
    for (uint32_t lane = 0; samples > 1 && lane < 4 * batch->count; lane++) {
        const uint16_t *masks = &c->tile->masks[(size_t)batch->record[lane / 4] * 2 * samples + samples];
        uint32_t bit = batch->word[lane / 4] % 16 + lane % 4, covered = 0;
        for (uint32_t s = 0; s < samples; s++) covered |= (masks[s] >> bit & 1u) << s;
        gr_sample_offset offset = gr_centroid(c->plan, covered);
        moves.of[0][lane] = offset.x;
        moves.of[1][lane] = offset.y;
    }
    weigh_general(c, &moves, GR_INTERPOLATE_PERSPECTIVE_CENTROID, GR_INTERPOLATE_LINEAR_CENTROID, NULL);
}

GR_INLINE uint32_t *input(const context *c, uint32_t slot) {
    uint32_t at = c->plan->fragment_shader->input_at[slot];
    return at == GR_NO_PORT ? NULL : c->workspace + at;
}

GR_INLINE gr_vf mix(const weights *w, size_t lane, gr_vf first, gr_vf d1, gr_vf d2) {
    if (!w) return first;
    return canonical(first + (gr_load_f(&w->of[0][lane]) * d1 + gr_load_f(&w->of[1][lane]) * d2));
}

/* NULL for a flat varying. */
GR_INLINE const weights *weights_of(const context *c, uint32_t varying) {
    gr_interpolation kind = c->plan->interpolation[varying];
    return kind == GR_INTERPOLATE_FLAT ? NULL : &c->by_kind[kind];
}

static void vary_one_triangle(const context *c) {
    const gr_cpu_shader *shader = c->plan->fragment_shader;
    size_t lanes = 4 * (size_t)c->batch->count;
    for (uint32_t i = 0; i < shader->varying_count; i++) {
        gr_vf at[3];
        for (int v = 0; v < 3; v++)
            at[v] = (gr_vf)gr_splat_i((int32_t)((const gr_vertex *)(c->vertices + c->sources->vertex[v]))->varyings[i]);
        gr_vf d1 = at[1] - at[0], d2 = at[2] - at[0];
        const weights *w = weights_of(c, i);
        uint32_t *out = input(c, shader->varying_slot[i]);
        for (size_t lane = 0; lane < lanes; lane += GR_LANES) gr_store_f(out + lane, mix(w, lane, at[0], d1, d2));
    }
}

#define VARY(i)                                                                                                        \
    if ((i) < count)                                                                                                   \
    gr_store_f(out[i] + lane, mix(w[i], lane, GR_QUAD_SPREAD(v0, i), GR_QUAD_SPREAD(d1, i), GR_QUAD_SPREAD(d2, i)))

/* Up to four varyings from number `first`. */
static void vary_group(const context *c, uint32_t first, uint32_t count) {
    const uint8_t *vertices = c->vertices;
    const weights *w[4] = {0};
    uint32_t *out[4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        w[i] = weights_of(c, first + i);
        out[i] = input(c, c->plan->fragment_shader->varying_slot[first + i]);
    }
    size_t offset = offsetof(gr_vertex, varyings) + first * sizeof(float);
    for (size_t lane = 0, lanes = 4 * (size_t)c->batch->count; lane < lanes; lane += GR_LANES) {
        const source *sources = c->sources + lane / 4;
        gr_vf v0 = load_vertex(vertices, sources, 0, offset);
        gr_vf d1 = load_vertex(vertices, sources, 1, offset) - v0, d2 = load_vertex(vertices, sources, 2, offset) - v0;
        VARY(0);
        VARY(1);
        VARY(2);
        VARY(3);
    }
}

/* For each quad of a vector, its triangle's entry in a table of the tile. */
GR_INLINE gr_vf load_entries(const gr_tile *tile, const uint16_t *records, const float *table) {
    gr_quad quads[GR_QUADS];
    GR_UNROLL
    for (int q = 0; q < GR_QUADS; q++) quads[q] = gr_quad_load(&table[tile->place[records[q]] >> 8]);
    gr_vf entries = (gr_vf)gr_quads_join(quads);
    return GR_QUAD_SPREAD(entries, 0);
}

static void give_positions(const context *c) {
    const gr_tile *tile = c->tile;
    uint32_t *out_x = input(c, GR_SLOT_POSITION), *out_y = input(c, GR_SLOT_POSITION + 1);
    uint32_t *out_z = input(c, GR_SLOT_POSITION + 2);
    float half = c->plan->raster.integer_centers ? 0 : 0.5f;
    for (size_t lane = 0; (out_x || out_y || out_z) && lane < 4 * (size_t)c->batch->count; lane += GR_LANES) {
        const uint16_t *records = c->batch->record + lane / 4;
        gr_vf x, y;
        load_places(tile, c->batch->word + lane / 4, &x, &y);
        if (out_x) gr_store_f(out_x + lane, x * (1.0f / GR_PIXEL) + ((float)tile->job->bounds.x0 + half));
        if (out_y) gr_store_f(out_y + lane, y * (1.0f / GR_PIXEL) + ((float)tile->job->bounds.y0 + half));
        if (!out_z) continue;
        gr_vf dx = x + load_entries(tile, records, tile->origin_x),
              dy = y + load_entries(tile, records, tile->origin_y);
        gr_vf z = load_entries(tile, records, tile->z) +
                  (load_entries(tile, records, tile->per_x) * dx + load_entries(tile, records, tile->per_y) * dy);
        gr_store_f(out_z + lane, gr_clamp_f(z, gr_splat_f(c->plan->min_depth), gr_splat_f(c->plan->max_depth)));
    }
}

static void give_facing(const context *c, const gr_run *run) {
    uint32_t *out = input(c, GR_SLOT_FRONT_FACING);
    for (size_t q = 0; out && q < c->batch->count; q++) {
        int32_t front = gr_run_prim(run, c->tile->place[c->batch->record[q]])->flags & GR_PRIM_BACK ? 0 : -1;
        gr_quad_store(out + 4 * q, (gr_quad){front, front, front, front});
    }
}

void GR_ISA(gr_interpolate)(const gr_tile *tile, const gr_run *run, const gr_batch *batch) {
    context c;
    c.tile = tile, c.plan = run->segment->plan, c.batch = batch;
    c.vertices = run->segment->vertices, c.workspace = tile->job->workspace;
    give_positions(&c);
    give_facing(&c, run);
    uint32_t kinds = c.plan->interpolations, varyings = c.plan->fragment_shader->varying_count;
    uint32_t *q_out = input(&c, GR_SLOT_POSITION + 3);
    if (!varyings && !q_out) return;
    bool general = q_out || (kinds & (LINEAR_KINDS | CENTROID_KINDS));
    find_sources(&c, run, batch->one_triangle && !general ? 1 : (uint32_t)gr_round_up(batch->count, GR_QUADS));
    if (general)
        weigh_general(&c, NULL, GR_INTERPOLATE_PERSPECTIVE, GR_INTERPOLATE_LINEAR, q_out);
    else if (kinds >> GR_INTERPOLATE_PERSPECTIVE & 1 && batch->one_triangle)
        weigh(&c, true, NULL, &c.by_kind[GR_INTERPOLATE_PERSPECTIVE], NULL, NULL);
    else if (kinds >> GR_INTERPOLATE_PERSPECTIVE & 1)
        weigh(&c, false, NULL, &c.by_kind[GR_INTERPOLATE_PERSPECTIVE], NULL, NULL);
    if (kinds & CENTROID_KINDS) weigh_centroids(&c);
    if (batch->one_triangle) vary_one_triangle(&c);
    for (uint32_t first = 0; !batch->one_triangle && first < varyings; first += 4)
        vary_group(&c, first, gr_min_u32(4, varyings - first));
}
