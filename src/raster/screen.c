#include "raster/screen.h"
#include "raster/plan.h"

#include <stdlib.h>

typedef struct point {
    int32_t x, y;
} point;

static point point_of(const gr_vertex *v) { return (point){(int32_t)v->x, (int32_t)v->y}; }

/* The first pixel whose centre is at or after `at`. */
static int32_t pixel_from(int32_t at) { return (at + GR_HALF_PIXEL - 1) >> GR_SUBPIXEL_BITS; }

/* The pixels whose centres are within `margin` of the box round the points. */
static gr_bounds box_bounds(point a, point b, point c, int32_t margin) {
    return (gr_bounds){pixel_from(gr_min_i32(a.x, gr_min_i32(b.x, c.x)) - margin),
                       pixel_from(gr_min_i32(a.y, gr_min_i32(b.y, c.y)) - margin),
                       pixel_from(gr_max_i32(a.x, gr_max_i32(b.x, c.x)) + margin + 1),
                       pixel_from(gr_max_i32(a.y, gr_max_i32(b.y, c.y)) + margin + 1)};
}

static bool is_x_major(const gr_triangle *line) { return line->v[2]->x == line->v[0]->x; }

/* The diamond-exit rule: a line draws the pixels whose diamonds it leaves. This gives the first column (or row)
 * whose diamond it has not left on reaching `p`, going in `direction`. A diamond includes its lower edges and bottom
 * corner, and for a y-major line its right corner. */
static int32_t next_on_line(point p, bool x_major, int32_t direction) {
    point pixel = {(p.x - 1) >> GR_SUBPIXEL_BITS, (p.y - 1) >> GR_SUBPIXEL_BITS};
    point off = {p.x - pixel.x * GR_PIXEL - GR_HALF_PIXEL, p.y - pixel.y * GR_PIXEL - GR_HALF_PIXEL};
    int32_t distance = abs(off.x) + abs(off.y);
    bool on_own_edge = distance == GR_HALF_PIXEL && (off.y > 0 || (!x_major && off.x == GR_HALF_PIXEL));
    bool inside = distance < GR_HALF_PIXEL || on_own_edge;
    bool past_center = (x_major ? off.x : off.y) * direction > 0;
    return (x_major ? pixel.x : pixel.y) + (past_center && !inside ? direction : 0);
}

static gr_bounds line_bounds(const gr_plan *plan, const gr_triangle *line) {
    point from = point_of(line->v[0]), to = point_of(line->v[1]);
    bool x_major = is_x_major(line);
    int32_t direction = (x_major ? to.x > from.x : to.y > from.y) ? 1 : -1;
    int32_t first = next_on_line(from, x_major, direction);
    int32_t end = next_on_line(to, x_major, direction) + (plan->raster.last_pixel ? direction : 0);
    gr_bounds bounds = box_bounds(from, to, to, plan->half_line_width + GR_PIXEL);
    *(x_major ? &bounds.x0 : &bounds.y0) = direction > 0 ? first : end + 1;
    *(x_major ? &bounds.x1 : &bounds.y1) = direction > 0 ? end : first + 1;
    return bounds;
}

gr_bounds gr_triangle_bounds(const gr_plan *plan, const gr_triangle *t) {
    if (t->flags & GR_PRIM_LINE) return gr_bounds_meet(line_bounds(plan, t), plan->bounds);
    gr_bounds box = box_bounds(point_of(t->v[0]), point_of(t->v[1]), point_of(t->v[2]), plan->sample_reach);
    return gr_bounds_meet(box, plan->bounds);
}

/* The side of the line from `p` to `q` that is on the right, walking through the picture. */
static gr_edge edge_through(point p, point q) {
    gr_edge edge = {.a = p.y - q.y, .b = q.x - p.x};
    edge.c = -(int64_t)edge.a * p.x - (int64_t)edge.b * p.y;
    return edge;
}

static gr_edge opposite(gr_edge edge) { return (gr_edge){-edge.a, -edge.b, -edge.c}; }

/* A band of the line's width, measured along the minor axis, that owns its top (or left) side. */
static void line_edges(const gr_plan *plan, const gr_triangle *line, gr_edge edges[3]) {
    gr_edge middle = edge_through(point_of(line->v[0]), point_of(line->v[1]));
    int32_t across = is_x_major(line) ? middle.b : middle.a;
    edges[0] = across > 0 ? middle : opposite(middle);
    edges[1] = opposite(edges[0]);
    edges[0].c += (int64_t)plan->half_line_width * abs(across);
    edges[1].c += (int64_t)plan->half_line_width * abs(across) - 1;
    edges[2] = (gr_edge){0};
}

bool gr_edge_owns(const gr_plan *plan, gr_edge edge) {
    return edge.a > 0 || (edge.a == 0 && (edge.b > 0) != plan->raster.bottom_left_rule);
}

void gr_triangle_edges(const gr_plan *plan, const gr_triangle *t, gr_edge edges[3]) {
    if (t->flags & GR_PRIM_LINE) {
        line_edges(plan, t, edges);
        return;
    }
    bool clockwise = gr_triangle_area(t) > 0;
    for (int i = 0; i < 3; i++) {
        gr_edge edge = edge_through(point_of(t->v[i]), point_of(t->v[(i + 1) % 3]));
        if (!clockwise) edge = opposite(edge);
        edge.c -= !gr_edge_owns(plan, edge);
        edges[i] = edge;
    }
}

static float larger(float a, float b) { return a > b ? a : b; }

/* For float depth, a step is the last place of the deepest vertex. */
static float depth_step(const gr_plan *plan, const gr_triangle *t) {
    if (plan->depth_bits < 32) return 1.0f / (float)(1 << plan->depth_bits);
    uint32_t exponent = 0;
    for (int i = 0; i < 3; i++) exponent = gr_max_u32(exponent, gr_float_bits(t->v[i]->z) & 0x7f800000);
    return gr_bits_float(exponent) * 0x1p-23f;
}

static float depth_bias(const gr_plan *plan, const gr_triangle *t, const gr_depth_plane *plane) {
    const gr_depth_state *depth = &plan->depth;
    float slope = larger(__builtin_fabsf(plane->per_x), __builtin_fabsf(plane->per_y)) * GR_PIXEL;
    float bias = (depth->bias + depth->bias_units * depth_step(plan, t)) + depth->slope_bias * slope;
    if (depth->bias_clamp > 0 && bias > depth->bias_clamp) return depth->bias_clamp;
    if (depth->bias_clamp < 0 && bias < depth->bias_clamp) return depth->bias_clamp;
    return bias;
}

gr_depth_plane gr_triangle_plane(const gr_plan *plan, const gr_triangle *t) {
    const gr_vertex *v0 = t->v[0], *v1 = t->v[1], *v2 = t->v[2];
    float dz1 = v1->z - v0->z, dz2 = v2->z - v0->z;
    gr_depth_plane plane = {.z = v0->z, .inverse_area = 1.0f / (float)gr_triangle_area(t)};
    plane.per_x = (dz1 * (v2->y - v0->y) - dz2 * (v1->y - v0->y)) * plane.inverse_area;
    plane.per_y = (dz2 * (v1->x - v0->x) - dz1 * (v2->x - v0->x)) * plane.inverse_area;
    if (plan->biased && !(t->flags & GR_PRIM_UNBIASED)) {
        plane.bias = depth_bias(plan, t, &plane);
        plane.z += plane.bias;
    }
    return plane;
}

const gr_sample_offset *gr_sample_pattern(uint32_t samples, bool centered) {
    static const gr_sample_offset center[GR_MAX_SAMPLES] = {{0, 0}};
    static const gr_sample_offset two[] = {{64, 64}, {-64, -64}};
    static const gr_sample_offset four[] = {{-32, -96}, {96, -32}, {-96, 32}, {32, 96}};
    static const gr_sample_offset eight[] = {{16, -48}, {-16, 48},   {80, 16},  {-48, -80},
                                             {-80, 80}, {-112, -16}, {48, 112}, {112, -112}};
    return centered || samples == 1 ? center : samples == 2 ? two : samples == 4 ? four : eight;
}

gr_sample_offset gr_centroid(const gr_plan *plan, uint32_t covered) {
    bool partial = covered && covered != (1u << plan->samples) - 1;
    return partial ? plan->sample_offsets[__builtin_ctz(covered)] : (gr_sample_offset){0, 0};
}

uint32_t gr_alpha_coverage(float alpha, uint32_t samples, uint32_t x, uint32_t y) {
    /* For each pixel of a quad: its dither, and the order in which it takes 1, 2, 4 or 8 samples. */
    static const uint8_t dither[4] = {3, 1, 0, 2};
    static const char *const orders[4][4] = {{"0", "01", "3012", "64731205"},
                                             {"0", "10", "3012", "73640521"},
                                             {"0", "10", "3012", "46371250"},
                                             {"0", "01", "3012", "37460512"}};
    uint32_t pixel = (y & 1) * 2 + (x & 1), quarters = (gr_float_to_unorm(alpha, 8) * samples + 32) >> 6, mask = 0;
    const char *order = orders[pixel][__builtin_ctz(samples)];
    for (uint32_t i = 0; i < (quarters + dither[pixel]) / 4; i++) mask |= 1u << (order[i] - '0');
    return mask;
}
