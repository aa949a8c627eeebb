/* From shaded vertices to outcodes and screen positions, one at a time: the float stage's oracle, the fixed-point
 * stage, and user clip planes. */
#include "fixedpoint/matrix.h"
#include "raster/clip.h"

#include <float.h>

static uint32_t output_lane(const gr_geometry *g, uint32_t slot, uint32_t lane) {
    const uint32_t *lanes = gr_output(g->plan->vertex_shader, g->workspace, slot);
    return lanes ? lanes[lane] : gr_unwritten(slot);
}

static bool is_finite(float x) { return __builtin_fabsf(x) <= FLT_MAX; }
static bool is_safe(float at) { return at >= GR_SAFE_MIN && at <= GR_SAFE_MAX; }

/* To the nearest whole subpixel, with ties to even. */
static float snap(float at) { return (float)(((double)at + 0x1.8p52) - 0x1.8p52); }

static uint32_t project_vertex(const gr_plan *plan, const float p[4], gr_vertex *v) {
    const gr_raster_state *raster = &plan->raster;
    float w = raster->screen_space ? 1 : p[3], divide = 1 / w, screen[3];
    for (int i = 0; i < 3; i++) screen[i] = p[i] * divide * plan->projection.scale[i] + plan->projection.offset[i];
    uint32_t code = 0;
    if (!raster->depth_clamp && p[2] < (raster->depth_minus_one ? -w : 0)) code |= GR_OUT_NEAR;
    if (!raster->depth_clamp && p[2] > w) code |= GR_OUT_FAR;
    if (!(w >= GR_MIN_W && is_safe(screen[0]) && is_safe(screen[1]))) code |= GR_OUT_GUARD;
    if (!(is_finite(p[0]) && is_finite(p[1]) && is_finite(p[2]) && is_finite(w))) code |= GR_OUT_INVALID;
    v->x = code ? 0 : snap(screen[0]);
    v->y = code ? 0 : snap(screen[1]);
    v->z = screen[2];
    v->q = raster->screen_space ? gr_screen_q(p[3]) : divide;
    return code;
}

void gr_project_float(gr_geometry *g, uint32_t first, uint32_t count) {
    const gr_cpu_shader *fragment = g->plan->fragment_shader;
    for (uint32_t lane = 0, n = first; lane < count; lane++, n++) {
        gr_vertex *v = gr_geometry_vertex(g, n);
        float position[4];
        for (uint32_t i = 0; i < 4; i++) {
            g->position[i][n] = output_lane(g, GR_SLOT_POSITION + i, lane);
            position[i] = gr_bits_float(g->position[i][n]);
        }
        g->outcodes[n] = project_vertex(g->plan, position, v);
        g->any_outcode |= g->outcodes[n] != 0;
        for (uint32_t i = 0; i < fragment->varying_count; i++)
            v->varyings[i] = output_lane(g, fragment->varying_slot[i], lane);
    }
}

static uint32_t project_fixed_vertex(const gr_plan *plan, const gr_fixed clip[4], gr_vertex *v) {
    int64_t p[4] = {clip[0], clip[1], clip[2], clip[3]};
    uint32_t code = 0;
    if (!plan->raster.depth_clamp && p[2] < (plan->raster.depth_minus_one ? -p[3] : 0)) code |= GR_OUT_NEAR;
    if (!plan->raster.depth_clamp && p[2] > p[3]) code |= GR_OUT_FAR;
    v->x = v->y = 0;
    if (p[3] <= 0) return code | GR_OUT_GUARD;
    gr_place_fixed(plan, p, GR_FIXED_BITS, v);
    return is_safe(v->x) && is_safe(v->y) ? code : code | GR_OUT_GUARD;
}

/* Replaces the positions and outcodes that the float stage left. */
void gr_project_fixed(gr_geometry *g, uint32_t first, uint32_t count) {
    const gr_plan *plan = g->plan;
    const gr_fetch *fetch = &plan->fixed_fetch;
    for (uint32_t n = first; n < first + count; n++) {
        gr_fixed model[4], clip[4];
        gr_fetch_fixed(fetch, fetch->divisor ? plan->first_instance + g->instances[n] / fetch->divisor : g->ids[n],
                       model);
        gr_mat4_transform(plan->fixed->matrix, model, clip);
        for (int i = 0; i < 4; i++) g->position[i][n] = (uint32_t)clip[i];
        g->outcodes[n] = project_fixed_vertex(plan, clip, gr_geometry_vertex(g, n));
        g->any_outcode |= g->outcodes[n] != 0;
    }
}

static float float_distance(const gr_geometry *g, const float plane[4], uint32_t n) {
    float sum = plane[0] * gr_bits_float(g->position[0][n]);
    for (int i = 1; i < 4; i++) sum += plane[i] * gr_bits_float(g->position[i][n]);
    return sum;
}

static gr_fixed fixed_distance(const gr_geometry *g, const float plane[4], uint32_t n) {
    int64_t sum = 0;
    for (int i = 0; i < 4; i++) {
        int64_t factor = gr_fixed_from_float_bits(gr_float_bits(plane[i]));
        sum += gr_round_shift64(factor * (gr_fixed)g->position[i][n], GR_FIXED_BITS);
    }
    return gr_fixed_saturate(sum);
}

/* Stores one vertex's distance from one plane, and gives the outcode bits that follow from it. */
static uint32_t measure(gr_geometry *g, uint32_t plane, uint32_t n, uint32_t given) {
    const gr_plan *plan = g->plan;
    uint32_t outside = (uint32_t)GR_OUT_USER << plane;
    if (plan->fixed) {
        gr_fixed distance =
            plan->clip_planes ? fixed_distance(g, plan->clip_planes[plane], n) : gr_fixed_from_float_bits(given);
        g->distance[plane][n] = (uint32_t)distance;
        return distance < 0 ? outside : 0;
    }
    float distance = plan->clip_planes ? float_distance(g, plan->clip_planes[plane], n) : gr_bits_float(given);
    g->distance[plane][n] = gr_float_bits(distance);
    return !is_finite(distance) ? GR_OUT_INVALID : distance < 0 ? outside : 0;
}

void gr_measure_user_planes(gr_geometry *g, uint32_t first, uint32_t count) {
    GR_EACH_BIT(plane, g->plan->clip_mask) {
        const uint32_t *given = gr_output(g->plan->vertex_shader, g->workspace, GR_SLOT_CLIP_DISTANCE + plane);
        for (uint32_t lane = 0; lane < count; lane++) {
            uint32_t code = measure(g, plane, first + lane, given ? given[lane] : 0);
            g->outcodes[first + lane] |= code;
            g->any_outcode |= code != 0;
        }
    }
}
