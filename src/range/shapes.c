/* From assembled primitives to binned shapes: what triangles, lines and points have in common. */
#include "range/shapes.h"

#include <float.h>

/* The share by which a constant can drift on a shape whose weights have no bound. */
#define THIN_CONSTANT_ERROR 0x1p-10f
/* Beyond this w, dividing by its reciprocal can overflow. */
#define MOST_W 0x1p120

enum { EDGE_BITS = 22 }; /* of the larger factor of an edge made from a plane */

/* The first pixel whose centre is at or after `at`, held to the targets' greatest size. NaN gives `otherwise`. */
static int32_t pixel_from(double at, int32_t otherwise) {
    if (__builtin_isnan(at)) return otherwise;
    double pixel = gr_least(gr_most((at - GR_HALF_PIXEL) / GR_PIXEL, 0), GR_MAX_SIZE);
    int32_t whole = (int32_t)pixel;
    return whole + (whole < pixel);
}

bool gr_draft_begin(gr_draft *d, const double low[2], const double high[2]) {
    double reach = d->plan->sample_reach, after = reach + 0x1p-8;
    gr_bounds box = {pixel_from(low[0] - reach, 0), pixel_from(low[1] - reach, 0),
                     pixel_from(high[0] + after, GR_MAX_SIZE), pixel_from(high[1] + after, GR_MAX_SIZE)};
    box = gr_bounds_meet(box, d->limit);
    if (gr_bounds_empty(box)) return false;
    *d->head = (gr_shape){.bounds = box, .outside = 1};
    d->origin[0] = box.x0 * GR_PIXEL + GR_HALF_PIXEL;
    d->origin[1] = box.y0 * GR_PIXEL + GR_HALF_PIXEL;
    d->sprite = false;
    return true;
}

gr_edge gr_draft_edge(const gr_draft *d, gr_plane plane, double margin) {
    const gr_bounds *box = &d->head->bounds;
    double way = margin < 0 ? -1 : 1, scale = (1 << EDGE_BITS) / gr_most(gr_size(plane.a), gr_size(plane.b));
    double c = (plane.c + margin * gr_steepness(plane)) * scale;
    if (plane.a == 0 && plane.b == 0 && !__builtin_isnan(plane.c)) return (gr_edge){.c = plane.c >= 0 ? 0 : -1};
    if (!(scale <= DBL_MAX) || __builtin_isnan(c + plane.a * scale + plane.b * scale))
        return (gr_edge){.c = margin < 0 ? -1 : 0};
    gr_edge edge = {.a = (int32_t)(plane.a * scale), .b = (int32_t)(plane.b * scale)};
    c += way * (box->x1 - box->x0 + box->y1 - box->y0) * GR_PIXEL;
    edge.c = (int64_t)gr_least(gr_most(c, -0x1p60), 0x1p60) - edge.a * (int64_t)d->origin[0] -
             edge.b * (int64_t)d->origin[1];
    return edge;
}

void gr_draft_depth(gr_draft *d, gr_plane depth, double error, const gr_facing *facing) {
    double bias = (facing->bias[0] + facing->bias[1]) / 2;
    if (facing->bias[0] != 0 || facing->bias[1] != 0)
        error += (facing->bias[1] - bias) + GR_ULP * (gr_size(depth.c) + 2 * gr_size(bias));
    depth.c += bias;
    d->head->depth = gr_slope_of(depth);
    d->head->depth_error = (float)error;
    if (!(gr_size(depth.c) + gr_steepness(depth) + error < 0x1p64))
        d->head->depth = (gr_slope){0}, d->head->depth_error = __builtin_inff();
}

void gr_draft_lose_weights(gr_draft *d, const gr_facing *facing) {
    gr_shape *head = d->head;
    head->weight[0] = head->weight[1] = (gr_slope){0};
    head->q = (gr_slope){.at = 1};
    head->q_error = head->linear_error = __builtin_inff();
    double depth = d->v[0]->at[2] / d->v[0]->at[3], error = 0;
    for (int i = 0; i < 3; i++) {
        const gr_range_vertex *v = d->v[i];
        bool agrees = v->in_front && !v->unbounded && v->z_error == 0 && v->at[2] / v->at[3] == depth;
        if (!agrees) error = __builtin_inf();
    }
    gr_draft_depth(d, (gr_plane){.c = depth}, error, facing);
}

static gr_range_varying fixed_varying(uint32_t low, uint32_t high) {
    return (gr_range_varying){.fixed = {{low, high}}, .size = -1};
}

static float middle_of(gr_word_range r) { return r.f[0] + (r.f[1] - r.f[0]) / 2; }

/* Moves varying `i` by 1 where that brings it nearer to the primitive's first vertex's, which an edge or a corner of a
 * triangle need not touch. At a tie it may move or not, and then the result is true. */
static bool wrap(const gr_draft *d, uint32_t i, float at[3], float error) {
    float first = middle_of(d->first->values[i]), errors = error + (d->first->values[i].f[1] - first);
    float tie = errors != 0 ? errors + (float)GR_ULP * (__builtin_fabsf(first) + 1) : 0;
    bool doubt = false;
    for (int k = 0; k < 3; k++) {
        if (d->v[k] == d->first) continue;
        float apart = __builtin_fabsf(at[k] - first);
        doubt |= !(__builtin_fabsf(apart - 0.5f) >= tie);
        if (apart > 0.5f) at[k] += at[k] > first ? -1 : 1;
    }
    return doubt;
}

/* Mesa multiplies a varying by 1/w and divides it again, so even a constant is exact only where w is 1. */
static bool divides(const gr_draft *d, gr_interpolation kind) {
    bool divided = false;
    for (int k = 0; k < 3; k++) divided |= d->v[k]->at[3] != 1 || d->v[k]->w_error != 0;
    return divided && kind != GR_INTERPOLATE_LINEAR && kind != GR_INTERPOLATE_LINEAR_CENTROID;
}

static gr_range_varying varying_of(const gr_draft *d, uint32_t i) {
    const gr_raster_state *raster = &d->plan->raster;
    uint32_t slot = d->plan->fragment_shader->varying_slot[i];
    bool flat = d->plan->interpolation[i] == GR_INTERPOLATE_FLAT;
    if (!flat && gr_most(d->v[0]->at[3], gr_most(d->v[1]->at[3], d->v[2]->at[3])) > MOST_W)
        return fixed_varying(GR_RANGE_LOWEST, GR_RANGE_HIGHEST);
    if (d->sprite && raster->sprite_mask >> slot / 4 & 1) {
        if (slot % 4 > 1) return fixed_varying(gr_unwritten(slot), gr_unwritten(slot));
        if (flat) return fixed_varying(0, gr_float_bits(1));
        return (gr_range_varying){.to = {slot % 4 == 0, slot % 4 == 1}, .size = 1};
    }
    gr_word_range first = (flat ? d->provoking : d->v[0])->values[i];
    if (flat) return fixed_varying(first.low, first.high);
    float at[3], error = 0, size = 0, total = 0;
    for (int k = 0; k < 3; k++) {
        gr_word_range r = d->v[k]->values[i];
        at[k] = middle_of(r);
        error = r.f[1] - at[k] > error ? r.f[1] - at[k] : error;
        size = __builtin_fabsf(at[k]) > size ? __builtin_fabsf(at[k]) : size;
        total += __builtin_fabsf(at[k]);
    }
    if (!(total <= FLT_MAX)) return fixed_varying(GR_RANGE_LOWEST, GR_RANGE_HIGHEST);
    if (!d->plan->plain && raster->wrap_mask[slot / 32] >> slot % 32 & 1) {
        if (wrap(d, i, at, error)) error += 1;
        size += 1;
    }
    if (error == 0 && at[1] == at[0] && at[2] == at[0]) {
        if (at[0] != middle_of(first)) first.f[0] = first.f[1] = at[0]; /* it has wrapped */
        if (at[0] == 0) return fixed_varying(first.low, 0);
        if (!divides(d, d->plan->interpolation[i])) return fixed_varying(first.low, first.high);
        float slack = size * THIN_CONSTANT_ERROR;
        if (d->head->q_error > FLT_MAX)
            return fixed_varying(gr_float_bits(at[0] - slack), gr_float_bits(at[0] + slack));
    }
    return (gr_range_varying){.to = {at[1] - at[0], at[2] - at[0]}, .at = at[0], .size = size, .error = error};
}

static void bin(gr_draft *d) {
    if (d->g->kept_count) gr_bin_records(d->g, d->shapes);
    d->shapes = NULL;
}

static void keep_side(gr_draft *d, bool back) {
    gr_geometry *g = d->g;
    const gr_shape *head = d->head;
    size_t edges_at = gr_round_up(sizeof *head + d->draw->varying_count * sizeof(gr_range_varying), sizeof(int64_t));
    if (g->kept_count == d->room) bin(d);
    if (!d->shapes) d->shapes = gr_arena_alloc(&g->arena, d->room * sizeof(gr_shape *));
    size_t bytes = edges_at + ((size_t)head->possible_count + head->sure_count) * sizeof(gr_edge);
    gr_shape *shape = d->shapes ? gr_arena_alloc(&g->arena, bytes) : NULL;
    if (!shape) {
        g->failure = GR_ERR_MEMORY;
        return;
    }
    *shape = *head;
    shape->back_facing = back;
    for (uint32_t i = 0; i < d->draw->varying_count; i++) shape->varyings[i] = varying_of(d, i);
    gr_edge *edges = (gr_edge *)((uint8_t *)shape + edges_at);
    for (uint32_t i = 0; i < head->possible_count; i++) *edges++ = d->possible[i];
    for (uint32_t i = 0; i < head->sure_count; i++) *edges++ = d->sure[i];
    d->shapes[g->kept_count] = shape;
    g->kept[g->kept_count] = (gr_prim){.v = {(uint16_t)g->kept_count}};
    g->spans[g->kept_count++] = gr_span_of(g->grid, head->bounds);
}

void gr_draft_keep(gr_draft *d, const gr_facing *facing) {
    if (!facing->certain) d->head->sure_count = 0;
    if (facing->front) keep_side(d, false);
    if (facing->back) keep_side(d, true);
}

/* The pixels of a very thin sliver become a shape of their own, so that their wide ranges do not spread to the rest. */
static void keep_filled(gr_draft *d) {
    gr_facing facing;
    d->thin = (gr_bounds){0};
    if (!gr_draft_triangle(d, true, &facing)) return;
    if (gr_bounds_empty(d->thin)) {
        gr_draft_keep(d, &facing);
        return;
    }
    const gr_bounds all = d->limit, thin = d->thin;
    const gr_bounds parts[] = {thin,
                               {all.x0, all.y0, all.x1, thin.y0},
                               {all.x0, thin.y0, thin.x0, thin.y1},
                               {thin.x1, thin.y0, all.x1, thin.y1},
                               {all.x0, thin.y1, all.x1, all.y1}};
    for (size_t i = 0; i < GR_COUNT_OF(parts); i++) {
        d->limit = parts[i];
        d->follows_slivers = i == 0;
        if (gr_draft_triangle(d, true, &facing)) gr_draft_keep(d, &facing);
    }
    d->limit = all;
}

static void keep_unfilled(gr_draft *d) {
    const gr_range_vertex *corners[3] = {d->v[0], d->v[1], d->v[2]};
    bool lines = d->plan->raster.fill_mode == GR_FILL_WIREFRAME;
    gr_facing facing;
    if (!gr_draft_triangle(d, false, &facing)) return;
    for (uint32_t i = 0; i < 3; i++) {
        d->v[0] = corners[i];
        d->v[1] = d->v[2] = corners[lines ? (i + 1) % 3 : i];
        (lines ? gr_draft_line : gr_draft_point)(d, &facing);
    }
}

/* For a primitive that may cover any sample. The three edges or corners of a triangle may all cover the same one. */
static void keep_anywhere(gr_draft *d) {
    const gr_facing either = {.front = true, .back = true};
    gr_fill_mode fill = d->plan->topology <= GR_TRIANGLE_FAN ? d->plan->raster.fill_mode : GR_FILL_SOLID;
    if (!gr_draft_begin(d, (double[]){-DBL_MAX, -DBL_MAX}, (double[]){DBL_MAX, DBL_MAX})) return;
    d->sprite = d->plan->topology == GR_POINTS || fill == GR_FILL_POINTS;
    gr_draft_lose_weights(d, &either);
    for (int i = 0; i < (fill == GR_FILL_SOLID ? 1 : 3); i++) gr_draft_keep(d, &either);
}

static void keep_primitive(gr_draft *d, gr_prim prim) {
    const gr_plan *plan = d->plan;
    gr_facing facing = {.front = true, .certain = true};
    uint32_t outcodes = 0;
    for (int i = 0; i < 3; i++) {
        d->numbers[i] = prim.v[i];
        d->v[i] = gr_range_vertex_at(d->g, prim.v[i]);
        outcodes |= d->g->outcodes[prim.v[i]];
    }
    if ((outcodes & GR_OUT_INVALID) || (d->v[0]->surely_out & d->v[1]->surely_out & d->v[2]->surely_out)) return;
    d->first = d->v[0];
    d->provoking = d->v[plan->topology > GR_TRIANGLE_FAN && plan->raster.provoking_last];
    if (d->v[0]->unbounded || d->v[1]->unbounded || d->v[2]->unbounded) {
        keep_anywhere(d);
    } else if (plan->topology == GR_POINTS) {
        gr_draft_point(d, &facing);
    } else if (plan->topology > GR_TRIANGLE_FAN) {
        gr_draft_line(d, &facing);
    } else if (plan->raster.fill_mode != GR_FILL_SOLID) {
        keep_unfilled(d);
    } else {
        keep_filled(d);
    }
}

void gr_range_keep_all(gr_geometry *g) {
    gr_shape head;
    gr_draft d = {.g = g, .plan = g->plan, .draw = g->plan->extra, .limit = g->plan->bounds, .head = &head};
    d.room = gr_min_u32(GR_CHUNK_PRIMS, 3 * g->prim_count);
    gr_range_shade_vertices(g);
    for (uint32_t i = 0; i < g->prim_count; i++) keep_primitive(&d, g->prims[i]);
    bin(&d);
}
