/* Lines and points as shapes.
 *
 * Vulkan, OpenGL and Direct3D draw a line as a rectangle, as a parallelogram whose width lies along the minor axis, or
 * by the diamond-exit rule. What they all cover is sure, apart from a pixel at each end; what any covers is possible.
 */
#include "range/shapes.h"
#include "raster/clip.h"

/* Sizes and widths that are not whole may be off by a step: NVIDIA reports 1/16 pixel to Vulkan. */
#define SIZE_STEP (GR_PIXEL / 16.0)
enum { MOST_POINT_SIZE = 8192, MOST_LINE_WIDTH = 256 };

/* A part of a line, by the weight of its second vertex. */
typedef struct part {
    double from, to;
} part;

typedef struct end {
    double at[2], z, q, weight;
} end;

static void keep_inside(part *p, double first, double second) {
    if (first < 0 && second < 0) p->from = 2;
    if (first < 0 && second >= 0) p->from = gr_most(p->from, first / (first - second));
    if (first >= 0 && second < 0) p->to = gr_least(p->to, first / (first - second));
}

/* The part within `margin` of the viewport, and inside the planes by one end of their distances. A plane whose distance
 * has no bound may cut off all of it, or none. */
static part visible_part(const gr_draft *d, int distances, double margin) {
    const double *a = d->v[0]->at, *b = d->v[1]->at;
    part p = {0, 1};
    GR_EACH_BIT(plane, (uint32_t)(d->v[0]->may_be_out | d->v[1]->may_be_out)) {
        double first = gr_plane_distance(d, d->v[0], plane, distances);
        double second = gr_plane_distance(d, d->v[1], plane, distances);
        if (__builtin_isfinite(first - second))
            keep_inside(&p, first, second);
        else if (distances == 0)
            p.from = 2;
    }
    for (int i = 0; i < 2; i++) {
        double low = d->draw->view_low[i] - margin, high = d->draw->view_high[i] + margin;
        keep_inside(&p, a[i] - low * a[3], b[i] - low * b[3]);
        keep_inside(&p, high * a[3] - a[i], high * b[3] - b[i]);
    }
    return p;
}

static end end_at(const gr_draft *d, double weight) {
    double at[4];
    for (int i = 0; i < 4; i++) at[i] = d->v[0]->at[i] * (1 - weight) + d->v[1]->at[i] * weight;
    return (end){{at[0] / at[3], at[1] / at[3]}, at[2] / at[3], 1 / at[3], weight};
}

/* The plane that grows by `x` and `y` each subpixel, and is zero at a place. */
static gr_plane plane_through(const gr_draft *d, const double at[2], double x, double y) {
    return (gr_plane){x, y, x * (d->origin[0] - at[0]) + y * (d->origin[1] - at[1])};
}

static gr_plane between(gr_plane share, double first, double second) {
    return gr_plane_sum((gr_plane){.c = first}, share, second - first);
}

/* Adds the two edges of where a plane is from `low` to `high`. */
static void add_band(gr_draft *d, bool sure, gr_plane plane, double low, double high, double margin) {
    gr_edge *edges = sure ? d->sure : d->possible;
    uint8_t *count = sure ? &d->head->sure_count : &d->head->possible_count;
    edges[(*count)++] = gr_draft_edge(d, gr_plane_sum((gr_plane){.c = -low}, plane, 1), sure ? -margin : margin);
    edges[(*count)++] = gr_draft_edge(d, gr_plane_sum((gr_plane){.c = high}, plane, -1), sure ? -margin : margin);
}

static void add_sure_band(gr_draft *d, gr_plane across, gr_plane along, double half, double margin) {
    part p = visible_part(d, 0, 0);
    if (!(p.from < p.to)) return;
    end ends[2] = {end_at(d, p.from), end_at(d, p.to)};
    double at[2], short_by = GR_PIXEL + half;
    for (int i = 0; i < 2; i++)
        at[i] = along.c + along.a * (ends[i].at[0] - d->origin[0]) + along.b * (ends[i].at[1] - d->origin[1]);
    add_band(d, true, across, -half, half, margin);
    add_band(d, true, along, at[0] + short_by, at[1] - short_by, margin);
}

/* Values follow the major axis or the line itself, and from ends that may have been moved to pixels. */
static void interpolate_line(gr_draft *d, const end e[2], gr_plane share, double shift, const gr_facing *facing) {
    gr_shape *head = d->head;
    gr_plane q = between(share, e[0].q, e[1].q), depth = between(share, e[0].z, e[1].z);
    double q_most = gr_most(e[0].q, e[1].q), w_error = 0, z_error = 0;
    for (int i = 0; i < 2; i++) {
        const gr_range_vertex *v = d->v[i];
        bool whole = e[0].weight == 0 && e[1].weight == 1;
        w_error = gr_most(w_error, (double)v->w_error * q_most);
        z_error = gr_most(z_error, whole || (v->in_front && v->z_error == 0 && e[0].z == e[1].z)
                                       ? (double)v->z_error
                                       : (double)v->clip_z_error * q_most);
    }
    double outside = 1 + 4 * shift * gr_steepness(share);
    double rounding = GR_CLIP_ULPS * GR_PLANE_ULPS * GR_ULP * (outside + d->draw->extent * gr_steepness(share));
    head->weight[0] = gr_slope_of(between(share, e[0].q * e[0].weight, e[1].q * e[1].weight));
    head->w[0] = (float)d->v[1]->at[3];
    head->q = gr_slope_of(q);
    head->shift = (float)(shift / GR_PIXEL);
    head->outside = (float)outside;
    head->q_error = (float)((rounding + 2 * w_error) * q_most);
    head->linear_error = (float)(rounding + 2 * w_error);
    if (z_error > 0 || e[0].z != e[1].z) z_error += GR_PLANE_ULPS * GR_ULP * (gr_size(e[0].z) + gr_size(e[1].z));
    gr_draft_depth(d, depth, z_error * outside + gr_steepness(depth) * shift, facing);
}

void gr_draft_line(gr_draft *d, const gr_facing *facing) {
    double asked = (double)gr_clamp_float(d->draw->line_width, 0, MOST_LINE_WIDTH) * GR_HALF_PIXEL;
    double step = asked == (int32_t)(asked / GR_HALF_PIXEL) * GR_HALF_PIXEL ? 0 : SIZE_STEP / 2;
    double narrow = gr_least(asked - step, d->plan->half_line_width);
    double wide = gr_most(gr_most(asked + step, d->plan->half_line_width), GR_HALF_PIXEL);
    double beyond = GR_PIXEL * (d->plan->raster.last_pixel ? 1.5 : 0.5) + wide;
    part p = visible_part(d, 1, beyond + wide);
    if (!(p.from <= p.to)) return;
    const end e[2] = {end_at(d, p.from), end_at(d, p.to)};
    if (!(e[0].q > 0 && e[1].q > 0 && e[0].q + e[1].q < 1 / (double)GR_MIN_W)) return;
    double error = (double)(d->v[0]->clip_error + d->v[1]->clip_error) * gr_most(e[0].q, e[1].q);
    double margin = 3 * GR_SNAP + error, low[2], high[2];
    for (int i = 0; i < 2; i++) {
        low[i] = gr_least(e[0].at[i], e[1].at[i]) - beyond - margin;
        high[i] = gr_most(e[0].at[i], e[1].at[i]) + beyond + margin;
    }
    if (!gr_draft_begin(d, low, high)) return;
    d->head->in_pieces = true;
    double dx = e[1].at[0] - e[0].at[0], dy = e[1].at[1] - e[0].at[1], length = __builtin_sqrt(dx * dx + dy * dy);
    double major = gr_most(gr_size(dx), gr_size(dy));
    if (!(major > 8 * margin)) {
        gr_draft_lose_weights(d, facing);
        gr_draft_keep(d, facing);
        return;
    }
    gr_plane across = plane_through(d, e[0].at, -dy / major, dx / major);
    gr_plane along =
        gr_size(dx) == major ? plane_through(d, e[0].at, dx / major, 0) : plane_through(d, e[0].at, 0, dy / major);
    double half = wide * length / major, tilt = margin * (1 + 2 * beyond / major);
    add_band(d, false, across, -half, half, tilt);
    add_band(d, false, along, -beyond, major + beyond, margin);
    add_sure_band(d, across, along, narrow, margin);
    interpolate_line(d, e, gr_plane_sum((gr_plane){0}, along, 1 / major), GR_HALF_PIXEL + half + 2 * tilt, facing);
    gr_draft_keep(d, facing);
}

/* One end of the range of half a point's side. */
static double half_size(gr_word_range size, int end_number) {
    float pixels = gr_clamp_float(size.f[end_number], 1, MOST_POINT_SIZE);
    if (end_number && __builtin_isnan(size.f[1])) pixels = MOST_POINT_SIZE;
    bool whole = size.low == size.high && pixels == (float)(int32_t)pixels;
    return (double)pixels * GR_HALF_PIXEL + (whole ? 0 : end_number ? SIZE_STEP / 2 : -SIZE_STEP / 2);
}

/* Where the centre is outside the viewport, or the size is under a pixel, APIs differ on whether anything is drawn. */
void gr_draft_point(gr_draft *d, const gr_facing *facing) {
    const gr_range_vertex *v = d->v[0];
    if (!v->in_front || v->surely_out) return;
    double small = half_size(v->size, 0), large = half_size(v->size, 1), margin = 2 * GR_SNAP + (double)v->error;
    double center[2] = {v->x, v->y}, reach = large + margin, q = 1 / v->at[3];
    if (!gr_draft_begin(d, (double[]){v->x - reach, v->y - reach}, (double[]){v->x + reach, v->y + reach})) return;
    gr_shape *head = d->head;
    for (int i = 0; i < 2; i++) {
        gr_plane offset = plane_through(d, center, i == 0, i == 1);
        add_band(d, false, offset, -large, large, margin);
        if (v->in_view && !v->may_be_out && v->size.f[0] >= 1) add_band(d, true, offset, -small, small, margin);
        head->weight[i] = gr_slope_of(gr_plane_sum((gr_plane){.c = q / 2}, offset, q / (small + large)));
        head->w[i] = (float)v->at[3];
    }
    d->sprite = head->in_pieces = true;
    head->q = (gr_slope){.at = (float)q};
    head->shift = (float)((margin + (large - small) / 2) * (1 + 1.5 * GR_PIXEL / small) / GR_PIXEL);
    head->linear_error = (float)(GR_CLIP_ULPS * GR_PLANE_ULPS * GR_ULP);
    head->q_error = (float)(((double)head->linear_error + 2 * (double)v->w_error * q) * q);
    gr_draft_depth(d, (gr_plane){.c = v->at[2] * q}, (double)v->z_error, facing);
    gr_draft_keep(d, facing);
}
