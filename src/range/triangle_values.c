/* What a triangle interpolates: its weights, its depth and its bias, each with its error. */
#include "range/triangle.h"

#include <float.h>

/* Once errors can move a corner this far towards the opposite edge, its weights have no useful bound. */
#define TOO_THIN 0.75
/* Vulkan lets the step of a fixed-point depth format be up to twice its last place. */
#define MOST_BIAS_STEP 2.0

static double float_step(double depth) {
    return (double)gr_bits_float(gr_float_bits((float)depth) & 0x7f800000) * GR_ULP;
}

/* The slope of depth per pixel is from `slope[0]` to `slope[1]`. */
static void find_bias(const gr_draft *d, const double slope[2], double error, gr_facing *facing) {
    const gr_depth_state *depth = &d->plan->depth;
    double deepest = 0, step[2];
    for (int i = 0; i < 3; i++) deepest = gr_most(deepest, gr_size(d->v[i]->at[2] / d->v[i]->at[3]));
    if (d->plan->depth_bits < 32) {
        step[0] = 1.0 / (1 << d->plan->depth_bits), step[1] = MOST_BIAS_STEP / ((1 << d->plan->depth_bits) - 1);
    } else {
        step[0] = d->head->in_pieces || !(deepest > error) ? 0 : float_step(deepest - error);
        step[1] = float_step(d->head->in_pieces ? gr_most(deepest, 1) : gr_least(deepest + error, 2 * deepest));
    }
    double units = (double)depth->bias_units, factor = (double)depth->slope_bias, limit = (double)depth->bias_clamp;
    for (int end = 0; end < 2; end++) {
        double bias = (double)depth->bias + units * step[end != (units < 0)];
        if (factor != 0) bias += factor * slope[end != (factor < 0)];
        facing->bias[end] = limit > 0 ? gr_least(bias, limit) : limit < 0 ? gr_most(bias, limit) : bias;
    }
}

static void find_depth(gr_draft *d, const gr_range_triangle *t, double growth, double linear_steepness,
                       gr_facing *facing) {
    const gr_range_vertex *const *v = d->v;
    double base = t->cut ? 0 : v[0]->at[2] / v[0]->at[3], error = 0, moved = 0, apart = 0, deepest = t->z_most;
    gr_plane depth = {.c = base};
    for (int i = 0; i < 3; i++) {
        double w = v[i]->at[3], z = v[i]->at[2] / w;
        depth = gr_plane_sum(depth, t->weight[i], t->cut ? v[i]->at[2] : (z - base) * w);
        error = gr_most(error, t->cut ? (double)v[i]->clip_z_error * t->q_seen : (double)v[i]->z_error);
        moved = gr_most(moved, t->moved[i] * (t->cut ? t->q_seen : 1 / w));
        apart = t->cut ? deepest : gr_most(apart, gr_size(z - base));
        if (!t->cut) deepest = gr_most(deepest, gr_size(z));
    }
    if (d->head->in_pieces && (error > 0 || apart > 0)) error += GR_CLIP_ULPS * GR_ULP * deepest;
    error = (error + gr_steepness(depth) * (moved + t->shift)) * growth;
    if (apart > 0) error += GR_PLANE_ULPS * GR_ULP * (deepest + apart * (t->linear_change + t->leverage));
    if (d->plan->biased) {
        /* The slope is the larger of the two, or the length of the gradient. */
        double doubt = error * (linear_steepness * GR_PIXEL + t->slivers - 1);
        double slope[2] = {gr_most(gr_most(gr_size(depth.a), gr_size(depth.b)) * GR_PIXEL - doubt, 0),
                           __builtin_sqrt(depth.a * depth.a + depth.b * depth.b) * GR_PIXEL + doubt};
        find_bias(d, slope, error, facing);
    }
    gr_draft_depth(d, depth, error, facing);
}

void gr_draft_values(gr_draft *d, gr_range_triangle *t, gr_facing *facing) {
    gr_shape *head = d->head;
    double thin = gr_thinness(t), change = 0, linear_steepness = 0, w_error = 0;
    if (!(thin < TOO_THIN)) {
        if (d->plan->biased) find_bias(d, (double[]){0, (double)FLT_MAX}, 1, facing);
        gr_draft_lose_weights(d, facing);
        return;
    }
    double growth = 1 / (1 - thin), rounding = GR_PLANE_ULPS * GR_ULP;
    t->shift += rounding * gr_most(t->reach[0], t->reach[1]);
    for (int i = 0; i < 3; i++) {
        change += gr_change_over(t->weight[i], t->size);
        t->linear_change += gr_change_over(t->weight[i], t->size) * gr_size(d->v[i]->at[3]);
        linear_steepness += gr_steepness(t->weight[i]) * gr_size(d->v[i]->at[3]);
        w_error = gr_most(w_error, (double)d->v[i]->w_error * (t->cut ? t->q_seen : 1 / d->v[i]->at[3]));
        head->shift_by[i] = (float)(t->moved[i] * growth / GR_PIXEL);
    }
    for (int i = 0; i < 2; i++) head->weight[i] = gr_slope_of(t->weight[i + 1]), head->w[i] = (float)d->v[i + 1]->at[3];
    head->q = gr_slope_of(t->q);
    head->first = gr_slope_of(t->weight[0]);
    head->shift = (float)(t->shift * t->slivers * growth / GR_PIXEL);
    head->outside = (float)(t->slivers + 2 * GR_PIXEL * linear_steepness);
    head->q_error = (float)(rounding * (t->q_most * (1 + t->leverage) + gr_change_over(t->q, t->reach) + change) +
                            (t->cut ? 0 : 2 * w_error * t->q_most));
    /* Where errors are those of clip space, the shift holds what w does to the weights. */
    head->w_error = (float)(t->cut ? 2 * w_error : 0);
    head->linear_error = (float)(rounding * (1 + t->leverage + t->linear_change) + (t->cut ? 2 * w_error : 0));
    find_depth(d, t, (1 + thin) * growth, linear_steepness, facing);
}
