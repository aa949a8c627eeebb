#include "raster/clip.h"
#include "fixedpoint/fixed.h"

enum { X, Y, Z, W, USER, COORDS = USER + GR_MAX_CLIP_PLANES };

/* Integer coordinates get this many more fraction bits, so that cuts near the eye keep their place. Distances from
 * the guard band drop GUARD_SHIFT bits to fit. */
enum { EXTRA_BITS = 28, GUARD_SHIFT = 25, DEPTH_BITS = 30 };

/* A float in the float stage, an integer in the fixed-point stage. */
typedef union number {
    double f;
    int64_t i;
} number;

typedef struct corner {
    number at[COORDS];
    double weight[2];
    int32_t source;
} corner;

/* The distance from it is `scale * at[axis] + w_scale * w`, and the inside is where that is not negative. */
typedef struct plane {
    int axis;
    double scale, w_scale;
    bool guard;
} plane;

typedef struct polygon {
    uint32_t count;
    corner corners[GR_MAX_CLIPPED];
} polygon;

/* To the nearest, with ties to even, for magnitudes below 2^51. */
static double nearest(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

static corner load_corner(const gr_geometry *g, uint32_t vertex, int32_t source) {
    const gr_plan *plan = g->plan;
    corner c = {.weight = {source == 1, source == 2}, .source = source};
    double w = plan->raster.screen_space ? 1 / (double)gr_geometry_vertex(g, vertex)->q : 1;
    for (int i = 0; i < COORDS; i++) {
        if (i >= USER && !(plan->clip_mask >> (i - USER) & 1)) continue;
        uint32_t bits = i < USER ? g->position[i][vertex] : g->distance[i - USER][vertex];
        if (plan->fixed)
            c.at[i].i = (int32_t)bits * (INT64_C(1) << EXTRA_BITS);
        else
            c.at[i].f = i == W && plan->raster.screen_space ? w : (double)gr_bits_float(bits) * w;
    }
    return c;
}

static number distance(const plane *p, const corner *c, bool fixed) {
    if (!fixed) return (number){.f = p->scale * c->at[p->axis].f + p->w_scale * c->at[W].f};
    int64_t unit = p->guard ? INT64_C(1) << GUARD_SHIFT : 1;
    return (number){.i = gr_muldiv64(c->at[p->axis].i, (int64_t)nearest(p->scale), unit) +
                         gr_muldiv64(c->at[W].i, (int64_t)nearest(p->w_scale), unit)};
}

/* Always from the corner inside to the one outside, so that both primitives on an edge compute the same bits. */
static corner cut(const plane *p, const corner *in, const corner *out, bool fixed) {
    number near = distance(p, in, fixed), far = distance(p, out, fixed);
    double t = fixed ? (double)near.i / (double)(near.i - far.i) : near.f / (near.f - far.f);
    corner c = {.source = -1};
    for (int i = 0; i < COORDS; i++) {
        if (fixed)
            c.at[i].i = in->at[i].i + gr_muldiv64(out->at[i].i - in->at[i].i, near.i, near.i - far.i);
        else
            c.at[i].f = in->at[i].f + t * (out->at[i].f - in->at[i].f);
    }
    /* Between huge coordinates the sum above cancels, so put the corner on the plane outright. */
    if (!fixed && p->scale != 0) c.at[p->axis].f = -p->w_scale * c.at[W].f / p->scale;
    for (int i = 0; i < 2; i++) c.weight[i] = in->weight[i] + t * (out->weight[i] - in->weight[i]);
    return c;
}

static void add(polygon *shape, const corner *c) {
    if (shape->count < GR_MAX_CLIPPED) shape->corners[shape->count++] = *c;
}

/* Returns `from` if all of it is inside, and otherwise `to`. A line is a polygon that is not closed. */
static polygon *clip_to_plane(const plane *p, polygon *from, polygon *to, bool closed, bool fixed) {
    uint32_t outside = 0;
    for (uint32_t i = 0; i < from->count; i++) {
        number d = distance(p, &from->corners[i], fixed);
        outside |= (uint32_t)(fixed ? d.i < 0 : d.f < 0) << i;
    }
    if (!outside) return from;
    to->count = 0;
    for (uint32_t i = 0; i < from->count; i++) {
        uint32_t j = (i + 1) % from->count;
        const corner *here = &from->corners[i], *next = &from->corners[j];
        bool here_out = outside >> i & 1, next_out = outside >> j & 1;
        if (!here_out) add(to, here);
        if (here_out == next_out || (!closed && j == 0)) continue;
        corner crossing = here_out ? cut(p, next, here, fixed) : cut(p, here, next, fixed);
        add(to, &crossing);
    }
    return to;
}

/* Every primitive meets the planes in this order, which the bits of a shared cut depend on. Together the four sides
 * of the guard band also remove everything behind the eye. */
static uint32_t list_planes(const gr_plan *plan, plane planes[]) {
    uint32_t count = 0;
    if (!plan->raster.depth_clamp) {
        planes[count++] = (plane){Z, 1, plan->raster.depth_minus_one, false};
        planes[count++] = (plane){Z, -1, 1, false};
    }
    GR_EACH_BIT(user, plan->clip_mask) planes[count++] = (plane){USER + (int)user, 1, 0, false};
    for (int axis = X; axis <= Y; axis++) {
        double scale = (double)plan->projection.scale[axis], offset = (double)plan->projection.offset[axis];
        planes[count++] = (plane){axis, scale, offset - GR_GUARD_MIN, true};
        planes[count++] = (plane){axis, -scale, GR_GUARD_MAX - offset, true};
    }
    return count;
}

void gr_place_fixed(const gr_plan *plan, const int64_t clip[4], uint32_t fraction_bits, gr_vertex *v) {
    const gr_projection *p = &plan->projection;
    int64_t at[2];
    for (int i = 0; i < 2; i++) {
        int64_t from_center = gr_muldiv64(clip[i], (int64_t)nearest((double)p->scale[i]), clip[W]);
        at[i] = gr_clamp_i64(from_center, INT32_MIN, INT32_MAX) + (int64_t)nearest((double)p->offset[i]);
    }
    v->x = (float)gr_clamp_i64(at[X], GR_GUARD_MIN, GR_GUARD_MAX);
    v->y = (float)gr_clamp_i64(at[Y], GR_GUARD_MIN, GR_GUARD_MAX);
    float depth = (float)gr_muldiv64(clip[Z], 1 << DEPTH_BITS, clip[W]) / (1 << DEPTH_BITS);
    v->z = depth * p->scale[Z] + p->offset[Z];
    v->q = (float)(INT64_C(1) << fraction_bits) / (float)clip[W];
}

static void place_float(const gr_plan *plan, const corner *c, gr_vertex *v) {
    double at[3];
    for (int i = 0; i < 3; i++)
        at[i] = c->at[i].f / c->at[W].f * (double)plan->projection.scale[i] + (double)plan->projection.offset[i];
    for (int i = 0; i < 2; i++)
        at[i] = at[i] > GR_GUARD_MIN ? (at[i] < GR_GUARD_MAX ? at[i] : GR_GUARD_MAX) : GR_GUARD_MIN;
    v->x = (float)nearest(at[X]);
    v->y = (float)nearest(at[Y]);
    v->z = (float)at[Z];
    v->q = (float)(1 / c->at[W].f);
}

static double w_of(const corner *c, bool fixed) { return fixed ? (double)c->at[W].i : c->at[W].f; }

/* False for a corner at the eye. Its primitive is seen edge on, and covers nothing. */
static bool finish(const gr_geometry *g, const uint16_t *vertices, const double source_w[3], const corner *c,
                   gr_clipped *out) {
    const gr_plan *plan = g->plan;
    double w = w_of(c, plan->fixed);
    if (!(w >= (double)GR_MIN_W)) return false;
    gr_vertex v;
    if (c->source >= 0 && !g->outcodes[vertices[c->source]])
        v = *gr_geometry_vertex(g, vertices[c->source]);
    else if (plan->fixed)
        gr_place_fixed(plan, (int64_t[]){c->at[X].i, c->at[Y].i, c->at[Z].i, c->at[W].i}, GR_FIXED_BITS + EXTRA_BITS,
                       &v);
    else
        place_float(plan, c, &v);
    *out = (gr_clipped){.source = c->source, .x = v.x, .y = v.y, .z = v.z, .q = v.q};
    for (int i = 0; i < 2; i++) {
        out->weight[i] = c->weight[i];
        out->linear_weight[i] = c->weight[i] * source_w[i + 1] / w;
    }
    return true;
}

uint32_t gr_clip(const gr_geometry *g, const uint16_t *vertices, uint32_t corners, gr_clipped out[GR_MAX_CLIPPED]) {
    bool fixed = g->plan->fixed;
    polygon shapes[2], *shape = &shapes[0];
    double source_w[3] = {0};
    shape->count = corners;
    for (uint32_t i = 0; i < corners; i++) {
        shape->corners[i] = load_corner(g, vertices[i], (int32_t)i);
        source_w[i] = w_of(&shape->corners[i], fixed);
    }
    plane planes[6 + GR_MAX_CLIP_PLANES];
    uint32_t plane_count = list_planes(g->plan, planes);
    for (uint32_t i = 0; i < plane_count && shape->count; i++)
        shape = clip_to_plane(&planes[i], shape, &shapes[shape == &shapes[0]], corners == 3, fixed);
    for (uint32_t i = 0; i < shape->count; i++)
        if (!finish(g, vertices, source_w, &shape->corners[i], &out[i])) return 0;
    return shape->count;
}
