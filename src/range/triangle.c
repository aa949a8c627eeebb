/* Triangles as shapes. One that no GPU clips has a few candidates for each snapped corner, and exact integer edges. Any
 * other has the edges of its homogeneous coordinates, and one for each plane that may cut it. */
#include "range/triangle.h"
#include "raster/clip.h"

#include <float.h>

/* Pixels beside a sliver that clipping made extrapolate from its snapped corners. All of a triangle allows for that up
 * to this factor, and the pixels that a thinner one covers allow for the rest. */
#define MOST_EXTRAPOLATION 64.0
/* Further than this, a snapped position is not worth counting in whole subpixels. */
#define MOST_SNAP_ERROR 1024.0f

/* The snapped positions that a vertex can have: `at`, plus 0 to `more`. */
typedef struct candidates {
    int32_t at[2], more[2];
} candidates;

static int32_t floor_of(double x) {
    int32_t whole = (int32_t)x;
    return whole - (whole > x);
}

static void include(gr_range_triangle *t, double x, double y, double q) {
    t->low[0] = gr_least(t->low[0], x), t->high[0] = gr_most(t->high[0], x);
    t->low[1] = gr_least(t->low[1], y), t->high[1] = gr_most(t->high[1], y);
    t->q_most = gr_most(t->q_most, q);
}

static bool begin(gr_draft *d, gr_range_triangle *t, double margin, bool filled) {
    if (!filled) margin = DBL_MAX; /* its edges and corners reach beyond it */
    if (!gr_draft_begin(d, (double[]){t->low[0] - margin, t->low[1] - margin},
                        (double[]){t->high[0] + margin, t->high[1] + margin}))
        return false;
    for (int i = 0; i < 2; i++) {
        t->size[i] = t->high[i] - t->low[i] + 2 * GR_PIXEL;
        t->reach[i] = gr_most(-t->low[i], t->high[i]) + GR_PIXEL;
    }
    if (!filled) d->origin[0] = t->low[0], d->origin[1] = t->low[1];
    return true;
}

static bool face(const gr_plan *plan, bool clockwise, bool certain, gr_facing *facing) {
    bool back = clockwise != plan->raster.front_clockwise;
    *facing = (gr_facing){.front = (!back || !certain) && plan->raster.cull != GR_CULL_FRONT,
                          .back = (back || !certain) && plan->raster.cull != GR_CULL_BACK,
                          .certain = certain};
    return facing->front || facing->back;
}

/* Leaves in each weight a plane that is zero on the opposite edge, and returns what divides them into weights. It is
 * positive if the triangle goes clockwise. */
static double find_cofactors(const gr_draft *d, gr_range_triangle *t) {
    double x[3], y[3], w[3];
    for (int i = 0; i < 3; i++) {
        w[i] = d->v[i]->at[3];
        x[i] = d->v[i]->at[0] - d->origin[0] * w[i], y[i] = d->v[i]->at[1] - d->origin[1] * w[i];
    }
    for (int i = 0, j = 1, k = 2; i < 3; j = k, k = i++)
        t->weight[i] = (gr_plane){y[j] * w[k] - y[k] * w[j], w[j] * x[k] - w[k] * x[j], x[j] * y[k] - x[k] * y[j]};
    return t->weight[0].a * x[0] + t->weight[0].b * y[0] + t->weight[0].c * w[0];
}

static void find_weights(gr_range_triangle *t, double determinant) {
    double inverse = 1 / determinant;
    t->q = (gr_plane){0};
    for (int i = 0; i < 3; i++) {
        t->weight[i] = gr_plane_sum((gr_plane){0}, t->weight[i], inverse);
        t->q = gr_plane_sum(t->q, t->weight[i], 1);
    }
}

/* The least and the most by which a vertex's other candidates move an edge inwards. */
static void widen_by(const gr_edge *edge, const candidates *c, int64_t moves[2]) {
    int64_t x = (int64_t)edge->a * c->more[0], y = (int64_t)edge->b * c->more[1];
    int64_t least = (x < 0 ? x : 0) + (y < 0 ? y : 0), most = x + y - least;
    moves[0] = least < moves[0] ? least : moves[0];
    moves[1] = most > moves[1] ? most : moves[1];
}

/* An edge that no candidate moves keeps the fill rule. Returns whether the triangle keeps its facing. */
static bool snap_edges(gr_draft *d, const candidates c[3], const gr_triangle *snapped) {
    int64_t moves[3][2] = {{0}}, doubt = 0, more = 0;
    gr_triangle_edges(d->plan, snapped, d->sure);
    for (int i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
        int64_t opposite[2] = {0};
        widen_by(&d->sure[i], &c[i], moves[i]);
        widen_by(&d->sure[i], &c[j], moves[i]);
        widen_by(&d->sure[i], &c[k], opposite);
        doubt += opposite[1] - opposite[0];
        more += c[i].more[0] + c[i].more[1];
    }
    bool certain = __builtin_llabs(gr_triangle_area(snapped)) > doubt + more * more;
    for (int i = 0; i < 3; i++) {
        if (!certain) widen_by(&d->sure[i], &c[(i + 2) % 3], moves[i]);
        int64_t tie = !certain || moves[i][0] || moves[i][1];
        d->possible[i] = d->sure[i];
        d->possible[i].c += tie - moves[i][0];
        d->sure[i].c -= tie + moves[i][1];
    }
    d->head->possible_count = d->head->sure_count = 3;
    return certain || !more;
}

/* Two corners that are one vertex, or copies of one, fall together on every GPU. */
static bool is_degenerate(const gr_draft *d) {
    for (int i = 0, j = 2; i < 3; j = i++)
        if (d->v[i]->at[0] == d->v[j]->at[0] && d->v[i]->at[1] == d->v[j]->at[1] && d->v[i]->at[3] == d->v[j]->at[3] &&
            (double)d->v[i]->error < GR_SNAP)
            return true;
    return false;
}

static bool snap(gr_draft *d, gr_range_triangle *t, bool filled, gr_facing *facing) {
    if (filled && is_degenerate(d)) return false;
    candidates c[3];
    gr_vertex a = {0}, b = {0}, e = {0}, *corners[3] = {&a, &b, &e};
    for (int i = 0; i < 3; i++) {
        const gr_range_vertex *v = d->v[i];
        double error = (double)v->error, at[2] = {v->x, v->y}, moved = 0;
        for (int axis = 0; axis < 2; axis++) {
            c[i].at[axis] = floor_of(at[axis] - error + GR_SNAP);
            c[i].more[axis] = floor_of(at[axis] + error + GR_SNAP) - c[i].at[axis];
            t->low[axis] = gr_least(t->low[axis], c[i].at[axis]);
            t->high[axis] = gr_most(t->high[axis], c[i].at[axis] + c[i].more[axis]);
            moved = gr_most(moved, gr_most(at[axis] - c[i].at[axis], c[i].at[axis] + c[i].more[axis] - at[axis]));
        }
        corners[i]->x = (float)c[i].at[0], corners[i]->y = (float)c[i].at[1];
        t->moved[i] = gr_most(moved, error) * v->at[3]; /* some interpolate between positions that are not snapped */
    }
    if (!begin(d, t, 0, filled)) return false;
    gr_triangle snapped = {{&a, &b, &e}, 0};
    int64_t area = gr_triangle_area(&snapped);
    bool certain = snap_edges(d, c, &snapped);
    if (filled && certain && !area) return false;
    if (!face(d->plan, area > 0, certain && area, facing)) return false;
    for (int i = 0; i < 3; i++) t->q_most = gr_most(t->q_most, 1 / d->v[i]->at[3]);
    find_weights(t, find_cofactors(d, t));
    return true;
}

/* Whether the whole viewport, and a pixel round it, is outside one edge of a piece. */
static bool misses_view(const gr_draft *d, const gr_clipped *const c[3], double side) {
    const double *low = d->draw->view_low, *high = d->draw->view_high;
    for (int i = 0, j = 2; i < 3; j = i++) {
        gr_plane edge = {(double)(c[j]->y - c[i]->y) * side, (double)(c[i]->x - c[j]->x) * side, 0};
        double x = (edge.a > 0 ? high : low)[0] - (double)c[i]->x, y = (edge.b > 0 ? high : low)[1] - (double)c[i]->y;
        if (edge.a * x + edge.b * y + gr_steepness(edge) * GR_PIXEL < 0) return true;
    }
    return false;
}

/* Cuts a row of pixels to those whose sample at `offset` is inside an edge. */
static void cut_row(gr_bounds *row, gr_edge edge, gr_sample_offset offset) {
    int64_t x = GR_HALF_PIXEL + offset.x, y = row->y0 * GR_PIXEL + GR_HALF_PIXEL + offset.y;
    int64_t at = edge.a * x + edge.b * y + edge.c, step = __builtin_llabs(edge.a) * GR_PIXEL;
    if (edge.a > 0 && at < 0) row->x0 = (int32_t)gr_clamp_i64((step - 1 - at) / step, row->x0, row->x1);
    if (edge.a <= 0 && at < 0) row->x1 = row->x0;
    if (edge.a < 0 && at >= 0) row->x1 = (int32_t)gr_clamp_i64(at / step + 1, row->x0, row->x1);
}

/* Adds the pixels in which the reference draws a piece to `thin`. */
static void note_sliver(gr_draft *d, const gr_clipped *const c[3]) {
    gr_vertex a = {.x = c[0]->x, .y = c[0]->y}, b = {.x = c[1]->x, .y = c[1]->y}, e = {.x = c[2]->x, .y = c[2]->y};
    gr_triangle piece = {{&a, &b, &e}, 0};
    gr_bounds box = gr_triangle_bounds(d->plan, &piece);
    gr_edge edges[3];
    gr_triangle_edges(d->plan, &piece, edges);
    for (int32_t y = box.y0; y < box.y1 && box.x0 < box.x1; y++) {
        for (uint32_t s = 0; s < d->plan->samples; s++) {
            gr_bounds row = {box.x0, y, box.x1, y + 1};
            for (int i = 0; i < 3; i++) cut_row(&row, edges[i], d->plan->sample_offsets[s]);
            if (!gr_bounds_empty(row)) d->thin = gr_bounds_empty(d->thin) ? row : gr_range_bounds_join(d->thin, row);
        }
    }
}

static gr_plane arm_of(const gr_clipped *from, const gr_clipped *to) {
    return (gr_plane){(double)to->y - (double)from->y, (double)to->x - (double)from->x, 0};
}

/* One triangle of the reference's fan, unless it is out of view. */
static void measure_piece(gr_draft *d, const gr_clipped *const c[3], gr_range_triangle *t) {
    gr_range_triangle box = {.low = {DBL_MAX, DBL_MAX}, .high = {-DBL_MAX, -DBL_MAX}};
    double arm[2], first[2] = {(double)c[0]->x, (double)c[0]->y};
    for (int i = 0; i < 3; i++) include(&box, (double)c[i]->x, (double)c[i]->y, 0);
    for (int i = 0; i < 2; i++) {
        double low = gr_most(box.low[i], d->draw->view_low[i] - GR_PIXEL);
        double high = gr_least(box.high[i], d->draw->view_high[i] + GR_PIXEL);
        if (low > high) return;
        arm[i] = gr_most(high - first[i], first[i] - low) + GR_PIXEL;
    }
    gr_plane u = arm_of(c[0], c[1]), v = arm_of(c[0], c[2]);
    double area = gr_size(u.a * v.b - u.b * v.a), around = 2 * (gr_steepness(u) + gr_steepness(v));
    if (area == 0 || misses_view(d, c, u.b * v.a > u.a * v.b ? 1 : -1)) return;
    t->has_piece = true;
    double least_area = GR_PIXEL * around / (MOST_EXTRAPOLATION - 1);
    if (area < least_area && !d->follows_slivers) note_sliver(d, c), area = least_area;
    t->slivers = gr_most(t->slivers, 1 + GR_PIXEL * around / area);
    t->leverage = gr_most(t->leverage, (gr_change_over(u, arm) + gr_change_over(v, arm)) / area);
}

/* The largest piece, in view or not, gives an unfilled triangle its facing and its slope. It may have no area. */
static void measure_largest(const gr_clipped *c, uint32_t count, gr_range_triangle *t) {
    double largest = 0, slivers = MOST_EXTRAPOLATION;
    for (uint32_t i = 2; i < count; i++) {
        gr_plane u = arm_of(&c[0], &c[i - 1]), v = arm_of(&c[0], &c[i]);
        double area = gr_size(u.a * v.b - u.b * v.a);
        if (area > largest) largest = area, slivers = 1 + GR_PIXEL * 2 * (gr_steepness(u) + gr_steepness(v)) / area;
    }
    t->slivers = gr_most(t->slivers, slivers);
}

/* Takes the box, and the slivers, from what the reference's clipper leaves. */
static void measure_pieces(gr_draft *d, gr_range_triangle *t) {
    gr_clipped c[GR_MAX_CLIPPED];
    uint32_t count = gr_clip(d->g, d->numbers, 3, c);
    for (uint32_t i = 0; i < count; i++) {
        include(t, (double)c[i].x, (double)c[i].y, (double)c[i].q);
        t->z_most = gr_most(t->z_most, gr_size((double)c[i].z));
    }
    for (uint32_t i = 2; i < count; i++) measure_piece(d, (const gr_clipped *[]){&c[0], &c[i - 1], &c[i]}, t);
    if (d->plan->raster.fill_mode != GR_FILL_SOLID) measure_largest(c, count, t);
}

static void add_edges(gr_draft *d, gr_plane possible, gr_plane sure, double margin) {
    d->possible[d->head->possible_count++] = gr_draft_edge(d, possible, margin);
    d->sure[d->head->sure_count++] = gr_draft_edge(d, sure, -margin);
}

static void add_plane(gr_draft *d, const gr_range_triangle *t, uint32_t plane, double margin) {
    gr_plane ends[2] = {{0}};
    for (int end = 0; end < 2; end++)
        for (int i = 0; i < 3; i++)
            ends[end] = gr_plane_sum(ends[end], t->weight[i], gr_plane_distance(d, d->v[i], plane, end));
    add_edges(d, ends[1], ends[0], margin);
}

/* The most that q is in any pixel of the bounds. */
static double most_seen(const gr_draft *d, const gr_range_triangle *t) {
    const gr_bounds *box = &d->head->bounds;
    double across = gr_most(t->q.a, 0) * (box->x1 - box->x0) + gr_most(t->q.b, 0) * (box->y1 - box->y0);
    return gr_most(gr_least(t->q.c + (across + gr_steepness(t->q)) * GR_PIXEL, t->q_most), 0);
}

/* Wherever a level or upright edge is cut, it stays on its row or column of subpixels, and keeps the fill rule. */
static void keep_straight_edge(gr_draft *d, int opposite, gr_plane edge, double error) {
    const gr_range_vertex *from = d->v[(opposite + 1) % 3], *to = d->v[(opposite + 2) % 3];
    bool level = gr_size(edge.b) > gr_size(edge.a);
    double a = level ? from->y : from->x, b = level ? to->y : to->x;
    if (!(error < GR_SNAP)) return;
    int32_t at = floor_of(gr_least(a, b) - error + GR_SNAP), way = (level ? edge.b : edge.a) > 0 ? 1 : -1;
    if (at != floor_of(gr_most(a, b) + error + GR_SNAP)) return;
    gr_edge exact = {.a = level ? 0 : way, .b = level ? way : 0, .c = -(int64_t)way * at};
    exact.c -= !gr_edge_owns(d->plan, exact);
    d->possible[opposite] = d->sure[opposite] = exact;
}

/* Finds the box and how far vertices can move. Returns the largest of their errors on the screen. */
static double measure(gr_draft *d, gr_range_triangle *t, double clip_error) {
    uint32_t outcodes = 0;
    double error = 0;
    for (int i = 0; i < 3; i++) outcodes |= d->g->outcodes[d->numbers[i]], t->cut |= !d->v[i]->in_front;
    t->cut |= (outcodes & GR_OUT_GUARD) != 0;
    if (outcodes) measure_pieces(d, t);
    for (int i = 0; i < 3; i++) {
        const gr_range_vertex *v = d->v[i];
        if (!t->cut) include(t, v->x, v->y, 1 / v->at[3]), error = gr_most(error, (double)v->error);
        t->moved[i] = t->cut ? clip_error : GR_SNAP * v->at[3] + gr_most((double)v->error * v->at[3], clip_error);
    }
    t->shift = GR_SNAP;
    return error;
}

static bool clip(gr_draft *d, gr_range_triangle *t, bool filled, gr_facing *facing) {
    uint32_t planes = 0;
    double clip_error = 0, around = 0;
    for (int i = 0; i < 3; i++) {
        planes |= d->v[i]->may_be_out;
        clip_error = gr_most(clip_error, (double)d->v[i]->clip_error);
    }
    double error = measure(d, t, clip_error);
    if (t->low[0] > t->high[0] || !begin(d, t, 2 * GR_SNAP + error + 2 * clip_error * t->q_most, filled)) return false;
    d->head->in_pieces = true;
    double determinant = find_cofactors(d, t);
    /* It is seen edge on. Even so, a cut can be snapped off the line and give it an area. */
    if (filled && !t->has_piece && (is_degenerate(d) || (t->cut && determinant == 0))) return false;
    gr_plane edges[3];
    for (int i = 0; i < 3; i++) edges[i] = gr_plane_sum((gr_plane){0}, t->weight[i], determinant < 0 ? -1 : 1);
    find_weights(t, determinant);
    t->q_seen = filled && determinant != 0 ? most_seen(d, t) : t->q_most;
    error = gr_most(error, clip_error * t->q_seen);
    for (int i = 0; i < 3; i++) around += gr_steepness(t->weight[i]) * gr_size(d->v[i]->at[3]);
    bool certain = t->cut ? gr_thinness(t) < 1 : (GR_SNAP + error) * around < 1;
    for (int i = 0; i < 3; i++) {
        add_edges(d, edges[i], edges[i], GR_SNAP + error);
        if (certain && !t->cut) keep_straight_edge(d, i, edges[i], error);
    }
    GR_EACH_BIT(plane, determinant != 0 ? planes : 0) add_plane(d, t, plane, GR_SNAP + error);
    return face(d->plan, determinant > 0, certain && (filled || t->slivers < MOST_EXTRAPOLATION - 1), facing);
}

bool gr_draft_triangle(gr_draft *d, bool filled, gr_facing *facing) {
    gr_range_triangle t = {.low = {DBL_MAX, DBL_MAX}, .high = {-DBL_MAX, -DBL_MAX}, .slivers = 1};
    bool whole = true;
    for (int i = 0; i < 3; i++)
        whole &= d->v[i]->in_view && !d->v[i]->may_be_out && d->v[i]->error < MOST_SNAP_ERROR &&
                 !d->g->outcodes[d->numbers[i]];
    if (!(whole ? snap : clip)(d, &t, filled, facing)) return false;
    gr_draft_values(d, &t, facing);
    if (!filled && !facing->certain) { /* a triangle of no area has no bias */
        facing->bias[0] = gr_least(facing->bias[0], 0);
        facing->bias[1] = gr_most(facing->bias[1], 0);
    }
    return true;
}
