/* The inputs of a batch of fragments, which is cut into stretches. One that comes from a single triangle loads its
 * vertices once. In the others each quad of a vector loads four words from each of its own, and spreads them. */
#include "raster/tile_simd.h"

enum {
    LINEAR_KINDS = 1 << GR_INTERPOLATE_LINEAR | 1 << GR_INTERPOLATE_LINEAR_CENTROID,
    CENTROID_KINDS = 1 << GR_INTERPOLATE_PERSPECTIVE_CENTROID | 1 << GR_INTERPOLATE_LINEAR_CENTROID,
    LONG_STRETCH = 12, /* quads; fewer are not worth a stretch of their own */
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

/* Lanes of the batch, in whole vectors. */
typedef struct stretch {
    size_t first, end;
} stretch;

typedef struct context {
    const gr_tile *tile;
    const gr_plan *plan;
    const gr_run *run;
    const gr_batch *batch;
    const uint8_t *vertices;
    uint32_t *workspace;
    uint32_t *out[GR_SLOT_BUILTIN]; /* by varying */
    source sources[GR_BATCH_QUADS + 4];
    weights by_kind[GR_INTERPOLATE_LINEAR_CENTROID + 1];
} context;

/* Fills at least one vector. */
GR_INLINE void find_sources(context *c, stretch lanes) {
    const gr_prim *prims = c->run->prims;
    const float *inverse_area = c->tile->inverse_area;
    const uint16_t *numbers = c->batch->prim;
    uint32_t stride = c->plan->vertex_bytes, first_prim = c->run->first_prim;
    for (size_t q = lanes.first / 4, done = 0; done < GR_QUADS || q < lanes.end / 4; q++, done++) {
        const uint16_t *v = prims[numbers[q] - first_prim].v;
        c->sources[q] = (source){{v[0] * stride, v[1] * stride, v[2] * stride}, inverse_area[numbers[q]]};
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
    gr_quad areas[GR_QUADS];
    GR_UNROLL
    for (int q = 0; q < GR_QUADS; q++) {
        int32_t bits = (int32_t)gr_float_bits(sources[q].inverse_area);
        areas[q] = (gr_quad){bits, bits, bits, bits};
    }
    return (shape){GR_QUAD_SPREAD(from, 0),     GR_QUAD_SPREAD(from, 1), GR_QUAD_SPREAD(d1, 0),
                   GR_QUAD_SPREAD(d1, 1),       GR_QUAD_SPREAD(d2, 0),   GR_QUAD_SPREAD(d2, 1),
                   (gr_vf)gr_quads_join(areas), GR_QUAD_SPREAD(v0, 3),   GR_QUAD_SPREAD(v1, 3),
                   GR_QUAD_SPREAD(v2, 3),       GR_QUAD_SPREAD(d1, 3),   GR_QUAD_SPREAD(d2, 3)};
}

GR_INLINE gr_vf tile_origin(const gr_tile *tile) {
    float left = (float)(tile->job->bounds.x0 * GR_PIXEL + GR_HALF_PIXEL);
    float top = (float)(tile->job->bounds.y0 * GR_PIXEL + GR_HALF_PIXEL);
    return (gr_vf){GR_QUAD_REPEAT(left, top, 0, 0)};
}

/* `moves` holds each lane's offset from its pixel's centre. It, `linear` and `q_out` may be NULL.
 * The division has a loop of its own, as a long chain of steps keeps the CPU from overlapping vectors. */
GR_INLINE void weigh(const context *c, stretch lanes, bool one_triangle, const weights *moves, weights *perspective,
                     weights *linear, uint32_t *q_out) {
    const gr_tile *tile = c->tile;
    const uint8_t *vertices = c->vertices;
    const uint16_t *words = c->batch->word;
    _Alignas(GR_ALIGN) float qs[GR_BATCH];
    gr_vf origin = tile_origin(tile), x, y;
    shape s = load_shape(vertices, c->sources + lanes.first / 4, origin);
    for (size_t lane = lanes.first; lane < lanes.end; lane += GR_LANES) {
        if (!one_triangle) s = load_shape(vertices, c->sources + lane / 4, origin);
        load_places(tile, words + lane / 4, &x, &y);
        gr_vf dx = x + s.origin_x, dy = y + s.origin_y;
        if (moves) dx += gr_load_f(&moves->of[0][lane]), dy += gr_load_f(&moves->of[1][lane]);
        gr_vf l1 = (dx * s.dy2 - dy * s.dx2) * s.inverse_area, l2 = (dy * s.dx1 - dx * s.dy1) * s.inverse_area;
        gr_vf q = s.q0 + (l1 * s.dq1 + l2 * s.dq2);
        gr_store_f(&perspective->of[0][lane], l1 * s.q1);
        gr_store_f(&perspective->of[1][lane], l2 * s.q2);
        gr_store_f(qs + lane, q);
        if (linear) gr_store_f(&linear->of[0][lane], l1), gr_store_f(&linear->of[1][lane], l2);
        if (q_out) gr_store_f(q_out + lane, canonical(q));
    }
    for (size_t lane = lanes.first; lane < lanes.end; lane += GR_LANES) {
        gr_vf w = 1 / gr_load_f(qs + lane);
        gr_store_f(&perspective->of[0][lane], gr_load_f(&perspective->of[0][lane]) * w);
        gr_store_f(&perspective->of[1][lane], gr_load_f(&perspective->of[1][lane]) * w);
    }
}

GR_INLINE stretch whole_batch(const context *c) {
    return (stretch){0, gr_round_up(4 * (size_t)c->batch->count, GR_LANES)};
}

static void weigh_general(context *c, const weights *moves, gr_interpolation perspective, gr_interpolation linear,
                          uint32_t *q_out) {
    weigh(c, whole_batch(c), false, moves, &c->by_kind[perspective], &c->by_kind[linear], q_out);
}

static void weigh_centroids(context *c) {
    const gr_batch *batch = c->batch;
    uint32_t samples = c->plan->samples;
    weights moves;
    memset(&moves, 0, sizeof moves);
    for (uint32_t lane = 0; lane < 4 * batch->count; lane++) {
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

/* The weights that a kind of varying takes; NULL for a flat one. With one sample, centroids are centres. */
GR_INLINE const weights *weights_of(const context *c, gr_interpolation kind) {
    if (kind == GR_INTERPOLATE_FLAT) return NULL;
    if (c->plan->samples > 1) return &c->by_kind[kind];
    return &c->by_kind[LINEAR_KINDS >> kind & 1 ? GR_INTERPOLATE_LINEAR : GR_INTERPOLATE_PERSPECTIVE];
}

/* Four varyings at vertex 0, and how much more they are at vertices 1 and 2. */
typedef struct ramps {
    gr_vf first[4], d1[4], d2[4];
} ramps;

GR_INLINE void spread_all(gr_vf v, gr_vf spread[4]) {
    spread[0] = GR_QUAD_SPREAD(v, 0), spread[1] = GR_QUAD_SPREAD(v, 1);
    spread[2] = GR_QUAD_SPREAD(v, 2), spread[3] = GR_QUAD_SPREAD(v, 3);
}

GR_INLINE void load_ramps(const uint8_t *vertices, const source *sources, size_t offset, ramps *r) {
    gr_vf v0 = load_vertex(vertices, sources, 0, offset);
    spread_all(v0, r->first);
    spread_all(load_vertex(vertices, sources, 1, offset) - v0, r->d1);
    spread_all(load_vertex(vertices, sources, 2, offset) - v0, r->d2);
}

GR_INLINE gr_vf mix(const ramps *r, uint32_t i, gr_vf w1, gr_vf w2) {
    return r->first[i] + (w1 * r->d1[i] + w2 * r->d2[i]);
}

/* The lanes in which either is NaN. */
GR_INLINE gr_vi unordered(gr_vf a, gr_vf b) {
#if GR_LANES == 8
    return (gr_vi)_mm256_cmp_ps(a, b, _CMP_UNORD_Q);
#else
    return (a != a) | (b != b); // NOLINT(misc-redundant-expression)
#endif
}

/* The first `count` words at `offset` bytes into the vertices, all with perspective. Returns the lanes that got a NaN
 * in any vector, whose bits may be wrong. */
GR_INLINE gr_vi vary_plain(const context *c, stretch lanes, bool one_triangle, size_t offset, uint32_t *const shared[4],
                           uint32_t count) {
    const uint8_t *vertices = c->vertices + offset;
    const weights *w = &c->by_kind[GR_INTERPOLATE_PERSPECTIVE];
    uint32_t *out[4] = {shared[0], shared[1], shared[2], shared[3]};
    gr_vi spoilt = {0};
    ramps r;
    load_ramps(vertices, c->sources + lanes.first / 4, 0, &r);
    for (size_t lane = lanes.first; lane < lanes.end; lane += GR_LANES) {
        if (!one_triangle) load_ramps(vertices, c->sources + lane / 4, 0, &r);
        gr_vf w1 = gr_load_f(&w->of[0][lane]), w2 = gr_load_f(&w->of[1][lane]), values[4];
        GR_UNROLL
        for (uint32_t i = 0; i < count; i++) gr_store_f(out[i] + lane, values[i] = mix(&r, i, w1, w2));
        spoilt |= unordered(values[0], values[count > 1]);
        if (count > 2) spoilt |= unordered(values[2], values[count - 1]);
    }
    return spoilt;
}

GR_INLINE gr_vi give_plain(context *c, stretch lanes, bool one_triangle) {
    uint32_t varyings = c->plan->fragment_shader->varying_count;
    find_sources(c, one_triangle ? (stretch){lanes.first, lanes.first + GR_LANES} : lanes);
    weigh(c, lanes, one_triangle, NULL, &c->by_kind[GR_INTERPOLATE_PERSPECTIVE], NULL, NULL);
    gr_vi spoilt = {0};
    for (uint32_t i = 0; i < varyings; i += 4) {
        size_t offset = offsetof(gr_vertex, varyings) + i * sizeof(float);
        switch (varyings - i) {
        case 1: spoilt |= vary_plain(c, lanes, one_triangle, offset, c->out + i, 1); break;
        case 2: spoilt |= vary_plain(c, lanes, one_triangle, offset, c->out + i, 2); break;
        case 3: spoilt |= vary_plain(c, lanes, one_triangle, offset, c->out + i, 3); break;
        default: spoilt |= vary_plain(c, lanes, one_triangle, offset, c->out + i, 4); break;
        }
    }
    return spoilt;
}

/* Whether a long stretch of one triangle starts at a lane. */
GR_INLINE bool starts_long(const gr_batch *batch, size_t lane) {
    return lane / 4 + LONG_STRETCH <= batch->count && batch->prim[lane / 4] == batch->prim[lane / 4 + LONG_STRETCH - 1];
}

/* The usual case: every varying has perspective and is taken at the centre. Fails if any came out as NaN. */
static bool give_all_plain(context *c) {
    const gr_batch *batch = c->batch;
    gr_vi spoilt = {0};
    for (size_t first = 0, end = whole_batch(c).end, next; first < end; first = next) {
        uint16_t prim = batch->prim[first / 4];
        bool to_the_end = prim == batch->prim[batch->count - 1];
        next = to_the_end ? end : first + GR_LANES;
        if (to_the_end || starts_long(batch, first)) {
            while (next < end && batch->prim[next / 4 + GR_QUADS - 1] == prim) next += GR_LANES;
            spoilt |= give_plain(c, (stretch){first, next}, true);
        } else {
            while (next < end && !starts_long(batch, next)) next += GR_LANES;
            spoilt |= give_plain(c, (stretch){first, next}, false);
        }
    }
    return !gr_sign_bits(spoilt);
}

/* Up to four varyings of any kinds, from number `first`. */
static void vary_any(const context *c, uint32_t first, uint32_t count) {
    const weights *by_varying[4] = {0};
    for (uint32_t i = 0; i < count; i++) by_varying[i] = weights_of(c, c->plan->interpolation[first + i]);
    size_t offset = offsetof(gr_vertex, varyings) + first * sizeof(float);
    for (size_t lane = 0, end = whole_batch(c).end; lane < end; lane += GR_LANES) {
        ramps r;
        load_ramps(c->vertices, c->sources + lane / 4, offset, &r);
        GR_UNROLL
        for (uint32_t i = 0; i < 4; i++) {
            const weights *w = by_varying[i];
            if (i >= count) break;
            gr_store_f(c->out[first + i] + lane,
                       w ? canonical(mix(&r, i, gr_load_f(&w->of[0][lane]), gr_load_f(&w->of[1][lane]))) : r.first[i]);
        }
    }
}

/* For each quad of a vector, its triangle's entry in a table of the tile. */
GR_INLINE gr_vf load_entries(const uint16_t *prims, const float *table) {
    gr_quad quads[GR_QUADS];
    GR_UNROLL
    for (int q = 0; q < GR_QUADS; q++) quads[q] = gr_quad_load(&table[prims[q]]);
    gr_vf entries = (gr_vf)gr_quads_join(quads);
    return GR_QUAD_SPREAD(entries, 0);
}

static void give_positions(const context *c) {
    const gr_tile *tile = c->tile;
    uint32_t *out_x = input(c, GR_SLOT_POSITION), *out_y = input(c, GR_SLOT_POSITION + 1);
    uint32_t *out_z = input(c, GR_SLOT_POSITION + 2);
    float half = c->plan->raster.integer_centers ? 0 : 0.5f;
    for (size_t lane = 0; (out_x || out_y || out_z) && lane < 4 * (size_t)c->batch->count; lane += GR_LANES) {
        const uint16_t *prims = c->batch->prim + lane / 4;
        gr_vf x, y;
        load_places(tile, c->batch->word + lane / 4, &x, &y);
        if (out_x) gr_store_f(out_x + lane, x * (1.0f / GR_PIXEL) + ((float)tile->job->bounds.x0 + half));
        if (out_y) gr_store_f(out_y + lane, y * (1.0f / GR_PIXEL) + ((float)tile->job->bounds.y0 + half));
        if (!out_z) continue;
        gr_vf dx = x + load_entries(prims, tile->origin_x), dy = y + load_entries(prims, tile->origin_y);
        gr_vf z = load_entries(prims, tile->z) +
                  (load_entries(prims, tile->per_x) * dx + load_entries(prims, tile->per_y) * dy);
        gr_store_f(out_z + lane, gr_clamp_f(z, gr_splat_f(c->plan->min_depth), gr_splat_f(c->plan->max_depth)));
    }
}

static void give_facing(const context *c) {
    uint32_t *out = input(c, GR_SLOT_FRONT_FACING);
    for (size_t q = 0; out && q < c->batch->count; q++) {
        int32_t front = c->run->prims[c->batch->prim[q] - c->run->first_prim].flags & GR_PRIM_BACK ? 0 : -1;
        gr_quad_store(out + 4 * q, (gr_quad){front, front, front, front});
    }
}

void GR_ISA(gr_interpolate)(const gr_tile *tile, const gr_run *run, const gr_batch *batch) {
    const gr_plan *plan = run->segment->plan;
    context c;
    c.tile = tile, c.plan = plan, c.run = run, c.batch = batch;
    c.vertices = run->segment->vertices, c.workspace = tile->job->workspace;
    give_positions(&c);
    give_facing(&c);
    uint32_t varyings = plan->fragment_shader->varying_count, *q_out = input(&c, GR_SLOT_POSITION + 3);
    if (!varyings && !q_out) return;
    for (uint32_t i = 0; i < gr_round_up(varyings, 4); i++)
        c.out[i] = i < varyings ? input(&c, plan->fragment_shader->varying_slot[i]) : NULL;
    bool centroids = plan->samples > 1 && plan->interpolations & CENTROID_KINDS;
    bool plain = !q_out && !centroids && !(plan->interpolations & (LINEAR_KINDS | 1 << GR_INTERPOLATE_FLAT));
    if (plain && give_all_plain(&c)) return;
    find_sources(&c, whole_batch(&c));
    weigh_general(&c, NULL, GR_INTERPOLATE_PERSPECTIVE, GR_INTERPOLATE_LINEAR, q_out);
    if (centroids) weigh_centroids(&c);
    for (uint32_t first = 0; first < varyings; first += 4) vary_any(&c, first, gr_min_u32(4, varyings - first));
}
