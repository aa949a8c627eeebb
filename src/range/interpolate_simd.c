/* The ranges of a fragment shader's inputs. */
#include "range/tile_simd.h"

#include <float.h>

/* A vector of pixels of one shape. */
typedef struct pixels {
    const gr_shape *shape;
    gr_vf x, y; /* from the shape's first pixel */
    gr_vf weight[2], q;
    gr_vf shift;
} pixels;

/* The weights of one kind of interpolation, and how far from them a GPU's can be. */
typedef struct weights {
    gr_vf at[2];
    gr_vf by_x[2], by_y[2]; /* what the whole shift does to each */
    gr_vf rounding;         /* as a share of a varying's size */
    gr_vf spread;           /* the sum of the magnitudes of all three */
} weights;

/* Where each input goes, or NULL. */
typedef struct ports {
    uint32_t *at[GR_SLOT_COUNT];
} ports;

/* Moving by d changes n / q by exactly (n' - q' n / q) d / (q + q' d), where ' is the gradient. */
GR_INLINE weights find_weights(const gr_slope slopes[2], const gr_vf values[2], gr_slope q_slope, gr_vf q, float error,
                               gr_vf shift) {
    weights w;
    gr_vf least = gr_abs_f(q) - (__builtin_fabsf(q_slope.per_x) + __builtin_fabsf(q_slope.per_y)) * shift - error;
    gr_vf inverse = 1 / q, most_inverse = 1 / gr_max_f(least, gr_splat_f(0)), step = shift * most_inverse;
    GR_UNROLL
    for (int i = 0; i < 2; i++) {
        w.at[i] = values[i] * inverse;
        w.by_x[i] = (slopes[i].per_x - w.at[i] * q_slope.per_x) * step;
        w.by_y[i] = (slopes[i].per_y - w.at[i] * q_slope.per_y) * step;
    }
    gr_vf shifted = gr_abs_f(w.by_x[0]) + gr_abs_f(w.by_y[0]) + gr_abs_f(w.by_x[1]) + gr_abs_f(w.by_y[1]);
    w.spread = gr_abs_f(w.at[0]) + gr_abs_f(w.at[1]) + gr_abs_f(1 - w.at[0] - w.at[1]) + 2 * shifted;
    w.rounding = error * most_inverse * w.spread;
    return w;
}

GR_INLINE weights weights_of(const pixels *p, bool linear, gr_vf shift) {
    const gr_shape *s = p->shape;
    if (!linear) return find_weights(s->weight, p->weight, s->q, p->q, s->q_error, shift);
    gr_slope slopes[2];
    for (int i = 0; i < 2; i++) slopes[i] = (gr_slope){0, s->weight[i].per_x * s->w[i], s->weight[i].per_y * s->w[i]};
    return find_weights(slopes, (gr_vf[]){p->weight[0] * s->w[0], p->weight[1] * s->w[1]}, (gr_slope){0}, gr_splat_f(1),
                        s->linear_error, shift);
}

GR_INLINE void put_bits(uint32_t *to, gr_vi low, gr_vi high) {
    gr_store_i(to, low);
    gr_store_i(to + GR_BATCH, high);
}

GR_INLINE void put_around(uint32_t *to, gr_vf at, gr_vf error) {
    gr_vi bounded = gr_abs_f(at) + error <= FLT_MAX;
    put_bits(to, (gr_vi)(at - error) | ~bounded, gr_select_i(bounded, (gr_vi)(at + error), gr_splat_i(INT32_MAX)));
}

GR_INLINE void put_varying(uint32_t *to, const gr_range_varying *v, const weights *w) {
    gr_vf at = v->at + (w->at[0] * v->to[0] + w->at[1] * v->to[1]);
    gr_vf shifted = gr_abs_f(w->by_x[0] * v->to[0] + w->by_x[1] * v->to[1]) +
                    gr_abs_f(w->by_y[0] * v->to[0] + w->by_y[1] * v->to[1]);
    put_around(to, at, shifted + (w->rounding * v->size + w->spread * v->error));
}

/* The centroid of a pixel that one triangle may not cover wholly is anywhere in it. Vulkan allows that in any
 * pixel, and llvmpipe takes it from the samples that pass the depth and stencil tests. */
GR_INLINE gr_vf centroid_shift(const gr_range_batch *batch, const pixels *p, uint32_t lane) {
    if (!batch->plan->sample_reach) return p->shift;
    if (batch->plan->depth.compare || batch->plan->tests_stencil) return p->shift + 0.5f;
    gr_vi whole = gr_load_i(batch->sure + lane) == (int32_t)(1u << batch->plan->samples) - 1;
    return p->shift + gr_select_f(p->shape->in_pieces ? gr_splat_i(0) : whole, gr_splat_f(0), gr_splat_f(0.5f));
}

GR_INLINE void put_varyings(const gr_range_batch *batch, const ports *in, const pixels *p, uint32_t lane) {
    const gr_plan *plan = batch->plan;
    const gr_cpu_shader *shader = plan->fragment_shader;
    GR_EACH_BIT(kind, plan->interpolations) {
        bool linear = kind == GR_INTERPOLATE_LINEAR || kind == GR_INTERPOLATE_LINEAR_CENTROID;
        bool centroid = kind == GR_INTERPOLATE_PERSPECTIVE_CENTROID || kind == GR_INTERPOLATE_LINEAR_CENTROID;
        weights w = weights_of(p, linear, centroid ? centroid_shift(batch, p, lane) : p->shift);
        /* Where 1 / q may be infinite, even a constant may be NaN. A shape with no weights has said what it allows. */
        gr_vi lost = ~(w.rounding <= FLT_MAX) & -(kind != GR_INTERPOLATE_FLAT && p->shape->q_error <= FLT_MAX);
        for (uint32_t i = 0; i < shader->varying_count; i++) {
            const gr_range_varying *v = &p->shape->varyings[i];
            uint32_t *to = in->at[shader->varying_slot[i]];
            if (!to || plan->interpolation[i] != kind) continue;
            if (v->size < 0)
                put_bits(to + lane, lost | (int32_t)v->fixed.low,
                         gr_select_i(lost, gr_splat_i(INT32_MAX), gr_splat_i((int32_t)v->fixed.high)));
            else
                put_varying(to + lane, v, &w);
        }
    }
}

/* The reference clamps the depth that a shader reads, and a GPU need not. */
GR_INLINE void put_depth(uint32_t *to, const gr_plan *plan, const pixels *p) {
    gr_vf at = gr_slope_at(p->shape->depth, p->x, p->y), error = gr_splat_f(p->shape->depth_error * p->shape->outside);
    put_bits(to, (gr_vi)gr_min_f(at - error, gr_splat_f(plan->max_depth)),
             (gr_vi)gr_max_f(at + error, gr_splat_f(plan->min_depth)));
}

GR_INLINE void put_builtins(const gr_range_batch *batch, const ports *in, const pixels *p, uint32_t lane) {
    uint32_t *const *position = &in->at[GR_SLOT_POSITION];
    const gr_shape *s = p->shape;
    for (int i = 0; i < 2; i++) {
        if (!position[i]) continue;
        gr_vf at = gr_to_float(gr_load_i((i ? batch->y : batch->x) + lane));
        if (!batch->plan->raster.integer_centers) at += 0.5f;
        put_bits(position[i] + lane, (gr_vi)at, (gr_vi)at);
    }
    if (position[2]) put_depth(position[2] + lane, batch->plan, p);
    if (position[3])
        put_around(position[3] + lane, p->q,
                   (__builtin_fabsf(s->q.per_x) + __builtin_fabsf(s->q.per_y)) * p->shift +
                       (s->q_error + gr_abs_f(p->q) * s->w_error) * s->outside);
    gr_vi front = gr_splat_i(s->back_facing ? 0 : -1);
    if (in->at[GR_SLOT_FRONT_FACING]) put_bits(in->at[GR_SLOT_FRONT_FACING] + lane, front, front);
}

GR_INLINE pixels pixels_at(const gr_range_batch *batch, const gr_shape *s, uint32_t lane) {
    pixels p = {.shape = s,
                .x = gr_to_float(gr_load_i(batch->x + lane) - s->bounds.x0),
                .y = gr_to_float(gr_load_i(batch->y + lane) - s->bounds.y0)};
    p.weight[0] = gr_slope_at(s->weight[0], p.x, p.y), p.weight[1] = gr_slope_at(s->weight[1], p.x, p.y);
    p.q = gr_slope_at(s->q, p.x, p.y);
    p.shift = s->shift + gr_abs_f(gr_slope_at(s->first, p.x, p.y)) * s->shift_by[0] +
              gr_abs_f(p.weight[0]) * s->shift_by[1] + gr_abs_f(p.weight[1]) * s->shift_by[2];
    return p;
}

void GR_ISA(gr_range_interpolate)(gr_range_batch *batch, uint32_t *workspace) {
    const gr_range_program *program = ((const gr_range_draw *)batch->plan->extra)->fragment.program;
    ports in = {0};
    bool builtins = false;
    for (uint32_t i = 0; i < program->input_count; i++) {
        in.at[program->inputs[i].slot] = workspace + program->inputs[i].offset;
        builtins |= program->inputs[i].slot >= GR_SLOT_BUILTIN;
    }
    batch->runs[batch->run_count].first = batch->lanes;
    for (const gr_shape_run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        for (uint32_t lane = run->first; lane < run[1].first; lane += GR_LANES) {
            pixels p = pixels_at(batch, run->shape, lane);
            put_varyings(batch, &in, &p, lane);
            if (builtins) put_builtins(batch, &in, &p, lane);
        }
    }
}
