/* Vertices as ranges: the vertex shader's own precision, and that of projection. */
#include "fixedpoint/fixed.h"
#include "range/shapes.h"
#include "raster/clip.h"

#include <float.h>

/* A vertex on the viewport's side is not clipped, though rounding puts it this far outside. */
#define ON_THE_SIDE 0x1p-10

/* The lanes of one output's two ends, or a constant. */
typedef struct output {
    const uint32_t *low, *high;
    uint32_t unwritten;
} output;

typedef struct number {
    double at, error;
} number;

static output find_output(const gr_geometry *g, uint32_t slot, uint32_t unwritten) {
    const gr_range_draw *draw = g->plan->extra;
    const gr_range_program *program = draw->vertex.program;
    if (!program) {
        const uint32_t *lanes = gr_output(g->plan->vertex_shader, g->workspace, slot);
        return (output){lanes, lanes, unwritten};
    }
    for (uint32_t i = 0; i < program->output_count; i++) {
        const uint32_t *lanes = g->workspace + draw->workspace_at + program->outputs[i].offset;
        if (program->outputs[i].slot == slot) return (output){lanes, lanes + GR_BATCH, 0};
    }
    return (output){.unwritten = unwritten};
}

GR_INLINE gr_word_range lane_of(const output *o, uint32_t lane) {
    return o->low ? (gr_word_range){{o->low[lane], o->high[lane]}} : (gr_word_range){{o->unwritten, o->unwritten}};
}

GR_INLINE number number_of(gr_word_range r) {
    return (number){((double)r.f[0] + (double)r.f[1]) / 2, ((double)r.f[1] - (double)r.f[0]) / 2};
}

static void run_shader(gr_geometry *g, uint32_t first, uint32_t count) {
    const gr_range_draw *draw = g->plan->extra;
    const gr_range_program *program = draw->vertex.program;
    gr_geometry_fetch(g, first, count);
    if (!program) return;
    uint32_t *workspace = g->workspace + draw->workspace_at;
    for (uint32_t i = 0; i < program->input_count; i++) {
        const gr_port *port = &program->inputs[i];
        uint32_t at = g->plan->vertex_shader->input_at[port->slot];
        for (size_t end = 0; end < 2 && at != GR_NO_PORT; end++)
            memcpy(workspace + port->offset + end * GR_BATCH, g->workspace + at, gr_round_up(count, 16) * sizeof at);
    }
    gr_range_program_run(&draw->vertex, workspace, count);
}

/* A GPU does the fixed-point stage in floats. */
static void fixed_position(const gr_geometry *g, uint32_t n, number p[4]) {
    double largest = 0;
    for (int i = 0; i < 4; i++) {
        p[i].at = (double)(int32_t)g->position[i][n] / GR_FIXED_ONE;
        largest = gr_most(largest, gr_size(p[i].at));
    }
    for (int i = 0; i < 4; i++) p[i].error = 1.0 / GR_FIXED_ONE + GR_CLIP_ULPS * GR_ULP * largest;
}

/* A vertex that the reference finds exactly on a plane, as when a shader copies w to z, is on it for every GPU. */
static void set_distance(gr_range_vertex *v, uint32_t at, uint32_t plane, number d, double largest, bool on_plane) {
    if (on_plane) d = (number){0, 0};
    v->may_be_out |= (uint16_t)(!(d.at >= d.error) << plane);
    v->surely_out |= (uint16_t)((d.at < -d.error) << plane);
    double error = d.error + GR_CLIP_ULPS * GR_ULP * largest;
    v->values[at + plane] = (gr_word_range){.f = {(float)(d.at - error), (float)(d.at + error)}};
}

/* `unit` is what makes a screen-space position's distances those of clip space. */
static void measure_depth_planes(const gr_geometry *g, uint32_t n, const number p[4], double unit, gr_range_vertex *v) {
    const gr_raster_state *raster = &g->plan->raster;
    if (raster->depth_clamp) return;
    uint32_t at = ((const gr_range_draw *)g->plan->extra)->varying_count, z = g->position[2][n], w = g->position[3][n];
    double low = raster->depth_minus_one, largest = (gr_size(p[2].at) + gr_size(p[3].at)) * unit;
    number near = {(p[2].at + low * p[3].at) * unit, (p[2].error + low * p[3].error) * unit};
    number far = {(p[3].at - p[2].at) * unit, (p[2].error + p[3].error) * unit};
    bool copies = !raster->screen_space && !g->plan->fixed;
    set_distance(v, at, 0, near, largest, copies && raster->depth_minus_one && z == (w ^ 0x80000000u));
    set_distance(v, at, 1, far, largest, copies && z == w);
}

static number user_distance(const gr_plan *plan, uint32_t plane, const number given[4]) {
    number sum = {0, plan->fixed ? 4.0 / GR_FIXED_ONE : 0};
    for (int i = 0; i < 4; i++) {
        double factor = (double)plan->clip_planes[plane][i], term = factor * given[i].at;
        sum.at += term;
        sum.error += gr_size(factor) * given[i].error + 2 * GR_ULP * gr_size(term);
        if (plan->fixed) sum.error += gr_size(given[i].at) / GR_FIXED_ONE;
    }
    return sum;
}

/* Depth that no step of projection has to round is the same everywhere. */
static double depth_error(const gr_projection *projection, const number p[4], double w) {
    double scale = (double)projection->scale[2], term = p[2].at * scale, depth = term + (double)projection->offset[2];
    bool exact = p[2].error == 0 && (p[2].at == 0 || (w == 1 && p[3].error == 0));
    if (exact && (double)(float)term == term && (double)(float)depth == depth) return 0;
    double shading = (p[2].error + gr_size(p[2].at / p[3].at) * p[3].error) * gr_size(scale);
    return (shading + GR_PROJECT_ULPS * GR_ULP * gr_size(term)) / (p[3].at - p[3].error) +
           GR_ULP * gr_size((double)projection->offset[2]);
}

/* `p` has a w of 1 for a screen-space vertex, which a GPU takes to clip space and back. */
static void project(const gr_plan *plan, const number p[4], number w, gr_range_vertex *v) {
    const gr_range_draw *draw = plan->extra;
    const gr_projection *projection = &plan->projection;
    bool screen_space = plan->raster.screen_space;
    double unit = screen_space ? w.at : 1, q = 1 / (p[3].at - p[3].error), place[2], error = 0, clip_error = 0;
    v->in_front = v->in_view = p[3].at - p[3].error >= (double)GR_MIN_W;
    for (int i = 0; i < 2; i++) {
        double scale = (double)projection->scale[i], offset = (double)projection->offset[i], term = p[i].at * scale;
        v->at[i] = (term + offset * p[3].at) * unit;
        place[i] = term / p[3].at + offset;
        double shading = p[i].error * gr_size(scale), from_center = gr_size(place[i] - offset);
        error = gr_most(error, (shading + from_center * p[3].error) * q + GR_PROJECT_ULPS * GR_ULP * from_center);
        double largest = gr_size(term) + (screen_space ? draw->extent : gr_size(scale * p[3].at));
        clip_error = gr_most(clip_error, shading + gr_size(scale) * p[3].error + GR_CLIP_ULPS * GR_ULP * largest);
        v->in_view &= place[i] >= draw->view_low[i] - ON_THE_SIDE && place[i] <= draw->view_high[i] + ON_THE_SIDE;
    }
    /* The fixed-point stage rounds the scale and the offset to subpixels. */
    double offset_error = (screen_space ? GR_PROJECT_ULPS : 1) * GR_ULP * draw->extent + (plan->fixed ? 1 : 0);
    double z_scale = (double)projection->scale[2];
    v->at[2] = (p[2].at * z_scale + (double)projection->offset[2] * p[3].at) * unit;
    v->at[3] = w.at;
    v->x = place[0], v->y = place[1];
    v->error = (float)(error + offset_error);
    v->z_error = (float)depth_error(projection, p, w.at);
    v->clip_error = (float)(clip_error * unit + offset_error * gr_size(w.at));
    v->clip_z_error = (float)(((p[2].error + p[3].error) * gr_size(z_scale) +
                               GR_CLIP_ULPS * GR_ULP * (gr_size(p[2].at) + gr_size(p[3].at))) *
                              unit);
    v->w_error = (float)w.error;
    v->unbounded = !(p[0].error + p[1].error + p[2].error + w.error + gr_size(w.at) <= (double)FLT_MAX);
}

static void place(const gr_geometry *g, uint32_t n, uint32_t lane, const output *positions, const output *distances) {
    const gr_plan *plan = g->plan;
    gr_range_vertex *v = gr_range_vertex_at(g, n);
    number given[4], p[4];
    for (int i = 0; i < 4; i++) given[i] = number_of(lane_of(&positions[i], lane));
    if (plan->fixed) fixed_position(g, n, given);
    memcpy(p, given, sizeof p);
    number w = p[3];
    if (plan->raster.screen_space) {
        w.at = 1 / (double)gr_screen_q((float)p[3].at);
        w.error = p[3].error > 0 ? 2 * p[3].error * w.at * w.at : 0;
        p[3] = (number){1, 0};
    }
    project(plan, p, w, v);
    double unit = plan->raster.screen_space ? w.at : 1;
    v->may_be_out = v->surely_out = 0;
    measure_depth_planes(g, n, p, unit, v);
    uint32_t next = 2, at = ((const gr_range_draw *)plan->extra)->varying_count;
    GR_EACH_BIT(plane, plan->clip_mask) {
        number d = plan->clip_planes ? user_distance(plan, plane, given) : number_of(lane_of(&distances[plane], lane));
        if (plan->fixed) d.error += 1.0 / GR_FIXED_ONE;
        set_distance(v, at, next++, (number){d.at * unit, d.error * unit}, gr_size(d.at * unit), false);
    }
}

static void shade_batch(gr_geometry *g, uint32_t first, uint32_t count) {
    const gr_cpu_shader *fragment = g->plan->fragment_shader;
    output positions[4], distances[GR_MAX_CLIP_PLANES] = {0};
    run_shader(g, first, count);
    for (uint32_t i = 0; i < 4; i++) positions[i] = find_output(g, GR_SLOT_POSITION + i, gr_unwritten(i));
    GR_EACH_BIT(i, g->plan->clip_mask) distances[i] = find_output(g, GR_SLOT_CLIP_DISTANCE + i, 0);
    output size = find_output(g, GR_SLOT_POINT_SIZE, gr_float_bits(g->plan->raster.point_size));
    for (uint32_t lane = 0; lane < count; lane++) {
        place(g, first + lane, lane, positions, distances);
        gr_range_vertex_at(g, first + lane)->size = lane_of(&size, lane);
    }
    size_t stride = g->plan->vertex_bytes;
    for (uint32_t i = 0; i < fragment->varying_count; i++) {
        output varying = find_output(g, fragment->varying_slot[i], gr_unwritten(fragment->varying_slot[i]));
        uint8_t *to = (uint8_t *)&gr_range_vertex_at(g, first)->values[i];
        for (uint32_t lane = 0; lane < count; lane++, to += stride) *(gr_word_range *)to = lane_of(&varying, lane);
    }
}

void gr_range_shade_vertices(gr_geometry *g) {
    for (uint32_t first = 0; first < g->vertex_count; first += GR_BATCH)
        shade_batch(g, first, gr_min_u32(GR_BATCH, g->vertex_count - first));
}
