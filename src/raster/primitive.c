/* The general way from one assembled primitive to screen triangles: culling, clipping, wireframe, lines and points.
 * Kernels take plain triangles themselves and hand everything else to this. */
#include "raster/clip.h"

enum { MAX_POINT_SIZE = 8192 };

/* A primitive on its way. `vertices` are the shaded ones, which have outcodes; `records` hold its varyings. */
typedef struct primitive {
    uint16_t vertices[3], records[3];
    uint16_t provoking; /* a record */
    uint16_t flags;
    float bias; /* for the edges or corners of a triangle that is not filled */
} primitive;

static uint16_t copy_record(gr_geometry *g, uint32_t record) {
    memcpy(gr_geometry_vertex(g, g->made_count), gr_geometry_vertex(g, record), g->plan->vertex_bytes);
    return (uint16_t)g->made_count++;
}

static gr_triangle triangle_of(const gr_geometry *g, gr_prim prim) {
    return gr_triangle_of(g->vertices, g->plan->vertex_bytes, prim);
}

static void keep(gr_geometry *g, gr_prim prim) {
    gr_triangle triangle = triangle_of(g, prim);
    gr_bounds bounds = gr_triangle_bounds(g->plan, &triangle);
    if (gr_bounds_empty(bounds) || !gr_triangle_area(&triangle)) return;
    g->kept[g->kept_count] = prim;
    g->spans[g->kept_count++] = gr_span_of(g->grid, bounds);
}

/* Sets GR_PRIM_BACK by the sign of the area; false if that side is culled. */
static bool face(const gr_plan *plan, int64_t area, uint16_t *flags) {
    bool back = (area > 0) != plan->raster.front_clockwise;
    *flags = back ? GR_PRIM_BACK : 0;
    return plan->raster.cull != (back ? GR_CULL_BACK : GR_CULL_FRONT);
}

static void keep_facing(gr_geometry *g, gr_prim prim) {
    gr_triangle triangle = triangle_of(g, prim);
    if (face(g->plan, gr_triangle_area(&triangle), &prim.flags)) keep(g, prim);
}

static uint32_t mix(const uint32_t values[3], const double weight[2]) {
    double first = (double)gr_bits_float(values[0]);
    double to_second = (double)gr_bits_float(values[1]) - first, to_third = (double)gr_bits_float(values[2]) - first;
    return gr_float_bits((float)(first + (weight[0] * to_second + weight[1] * to_third)));
}

/* Any corner may come first in a triangle, so each gets the provoking vertex's flat varyings. */
static uint16_t make_corner(gr_geometry *g, const primitive *p, const gr_clipped *corner) {
    uint16_t record = copy_record(g, p->records[corner->source < 0 ? 0 : corner->source]);
    gr_vertex *v = gr_geometry_vertex(g, record);
    v->x = corner->x, v->y = corner->y, v->z = corner->z + p->bias, v->q = corner->q;
    for (uint32_t i = 0; i < g->plan->fragment_shader->varying_count; i++) {
        gr_interpolation kind = g->plan->interpolation[i];
        if (kind == GR_INTERPOLATE_FLAT) {
            v->varyings[i] = gr_geometry_vertex(g, p->provoking)->varyings[i];
        } else if (corner->source < 0) {
            uint32_t values[3];
            for (int j = 0; j < 3; j++) values[j] = gr_geometry_vertex(g, p->records[j])->varyings[i];
            bool linear = kind == GR_INTERPOLATE_LINEAR || kind == GR_INTERPOLATE_LINEAR_CENTROID;
            v->varyings[i] = mix(values, linear ? corner->linear_weight : corner->weight);
        }
    }
    return record;
}

static uint32_t any_outcode(const gr_geometry *g, const primitive *p) {
    return g->outcodes[p->vertices[0]] | g->outcodes[p->vertices[1]] | g->outcodes[p->vertices[2]];
}

/* Makes records for what clipping leaves of the first `corners` vertices, and returns their count. */
static uint32_t clip(gr_geometry *g, const primitive *p, uint32_t corners, uint16_t records[GR_MAX_CLIPPED]) {
    gr_clipped clipped[GR_MAX_CLIPPED];
    uint32_t count = corners;
    if (any_outcode(g, p)) {
        count = gr_clip(g, p->vertices, corners, clipped);
    } else {
        for (uint32_t i = 0; i < corners; i++) {
            const gr_vertex *v = gr_geometry_vertex(g, p->vertices[i]);
            clipped[i] = (gr_clipped){.source = (int32_t)i, .x = v->x, .y = v->y, .z = v->z, .q = v->q};
        }
    }
    for (uint32_t i = 0; i < count; i++) records[i] = make_corner(g, p, &clipped[i]);
    return count;
}

static uint16_t moved_copy(gr_geometry *g, uint32_t record, int32_t dx, int32_t dy) {
    uint16_t copy = copy_record(g, record);
    gr_vertex *v = gr_geometry_vertex(g, copy);
    v->x = gr_clamp_float(v->x + (float)dx, GR_COORD_MIN, GR_COORD_MAX);
    v->y = gr_clamp_float(v->y + (float)dy, GR_COORD_MIN, GR_COORD_MAX);
    return copy;
}

/* The corners are 0 1 over 2 3. */
static void keep_rectangle(gr_geometry *g, const uint16_t c[4], uint16_t flags) {
    keep(g, (gr_prim){{c[0], c[1], c[2]}, flags | GR_PRIM_UNBIASED});
    keep(g, (gr_prim){{c[3], c[2], c[1]}, flags | GR_PRIM_UNBIASED});
}

static void set_sprite_coordinates(gr_geometry *g, uint32_t record, uint32_t corner) {
    const gr_cpu_shader *fragment = g->plan->fragment_shader;
    const float sprite[4] = {(float)(corner & 1), (float)(corner >> 1), 0, 1};
    for (uint32_t i = 0; i < fragment->varying_count; i++) {
        uint32_t slot = fragment->varying_slot[i];
        if (g->plan->raster.sprite_mask >> slot / 4 & 1)
            gr_geometry_vertex(g, record)->varyings[i] = gr_float_bits(sprite[slot % 4]);
    }
}

/* A square, drawn whole or not at all by where its centre is. Its size is cut to 1/32 pixel, and is at least 1. */
static void keep_point(gr_geometry *g, const primitive *p) {
    uint16_t center[GR_MAX_CLIPPED], corners[4];
    float size = gr_bits_float(g->point_size[p->vertices[0]]);
    if (!(size > 0) || any_outcode(g, p) || !clip(g, p, 1, center)) return;
    int32_t half = (int32_t)(gr_clamp_float(size, 1, MAX_POINT_SIZE) * 32) * (GR_HALF_PIXEL / 32);
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = moved_copy(g, center[0], i & 1 ? half : -half, i & 2 ? half : -half);
        set_sprite_coordinates(g, corners[i], i);
    }
    keep_rectangle(g, corners, p->flags);
}

/* With multisampling a line is a rectangle of its width, ending at its vertices. */
static void keep_smooth_line(gr_geometry *g, const uint16_t ends[2], double dx, double dy, uint16_t flags) {
    double scale = g->plan->half_line_width / __builtin_sqrt(dx * dx + dy * dy);
    int32_t x = (int32_t)(-dy * scale + (dy > 0 ? -0.5 : 0.5)), y = (int32_t)(dx * scale + (dx < 0 ? -0.5 : 0.5));
    uint16_t corners[4];
    for (uint32_t i = 0; i < 4; i++) corners[i] = moved_copy(g, ends[i & 1], i & 2 ? x : -x, i & 2 ? y : -y);
    keep_rectangle(g, corners, flags);
}

static void keep_line(gr_geometry *g, const primitive *p) {
    uint16_t ends[GR_MAX_CLIPPED];
    if (clip(g, p, 2, ends) != 2) return;
    const gr_vertex *from = gr_geometry_vertex(g, ends[0]), *to = gr_geometry_vertex(g, ends[1]);
    float dx = to->x - from->x, dy = to->y - from->y;
    if (dx == 0 && dy == 0) return;
    if (g->plan->sample_reach) {
        keep_smooth_line(g, ends, (double)dx, (double)dy, p->flags);
        return;
    }
    bool x_major = __builtin_fabsf(dx) >= __builtin_fabsf(dy);
    uint16_t beside = moved_copy(g, ends[0], x_major ? 0 : GR_PIXEL, x_major ? GR_PIXEL : 0);
    keep(g, (gr_prim){{ends[0], ends[1], beside}, p->flags | GR_PRIM_LINE | GR_PRIM_UNBIASED});
}

/* Facing and depth bias are those of the largest triangle that clipping leaves. */
static void keep_unfilled(gr_geometry *g, const primitive *p, const uint16_t *corners, uint32_t count) {
    gr_triangle largest = triangle_of(g, (gr_prim){{corners[0], corners[1], corners[2]}, 0});
    for (uint32_t i = 3; i < count; i++) {
        gr_triangle next = triangle_of(g, (gr_prim){{corners[0], corners[i - 1], corners[i]}, 0});
        if (__builtin_llabs(gr_triangle_area(&next)) > __builtin_llabs(gr_triangle_area(&largest))) largest = next;
    }
    int64_t area = gr_triangle_area(&largest);
    primitive part = *p;
    if (!face(g->plan, area, &part.flags)) return;
    part.bias = area ? gr_triangle_plane(g->plan, &largest).bias : 0;
    bool lines = g->plan->raster.fill_mode == GR_FILL_WIREFRAME;
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t from = lines && k ? (i + 1) % 3 : i;
            part.vertices[k] = p->vertices[from];
            part.records[k] = p->records[from];
        }
        (lines ? keep_line : keep_point)(g, &part);
    }
}

static void keep_triangle(gr_geometry *g, const primitive *p) {
    bool solid = g->plan->raster.fill_mode == GR_FILL_SOLID;
    if (solid && !any_outcode(g, p)) {
        keep_facing(g, (gr_prim){{p->records[0], p->records[1], p->records[2]}, 0});
        return;
    }
    uint16_t corners[GR_MAX_CLIPPED];
    uint32_t count = clip(g, p, 3, corners);
    if (!solid && count >= 3) keep_unfilled(g, p, corners, count);
    for (uint32_t i = 2; solid && i < count; i++)
        keep_facing(g, (gr_prim){{corners[0], corners[i - 1], corners[i]}, 0});
}

/* Moves the wrapping varyings of the other vertices by 1, where that brings them nearer to the first's. */
static void wrap(gr_geometry *g, primitive *p) {
    const gr_cpu_shader *fragment = g->plan->fragment_shader;
    for (uint32_t i = 0; i < fragment->varying_count; i++) {
        uint32_t slot = fragment->varying_slot[i];
        if (!(g->plan->raster.wrap_mask[slot / 32] >> slot % 32 & 1)) continue;
        float first = gr_bits_float(gr_geometry_vertex(g, p->records[0])->varyings[i]);
        for (int k = 1; k < 3; k++) {
            float value = gr_bits_float(gr_geometry_vertex(g, p->records[k])->varyings[i]);
            if (!(__builtin_fabsf(value - first) > 0.5f)) continue;
            if (p->records[k] == p->vertices[k]) p->records[k] = copy_record(g, p->records[k]);
            gr_geometry_vertex(g, p->records[k])->varyings[i] = gr_float_bits(value > first ? value - 1 : value + 1);
        }
    }
}

void gr_keep_primitive(gr_geometry *g, gr_prim prim) {
    const gr_plan *plan = g->plan;
    primitive p = {.vertices = {prim.v[0], prim.v[1], prim.v[2]}, .records = {prim.v[0], prim.v[1], prim.v[2]}};
    uint32_t shared = g->outcodes[prim.v[0]] & g->outcodes[prim.v[1]] & g->outcodes[prim.v[2]];
    if ((shared & ~(uint32_t)GR_OUT_GUARD) || (any_outcode(g, &p) & GR_OUT_INVALID)) return;
    /* A primitive keeps no more triangles than it makes vertices, plus one, so this bounds both. */
    if (g->made_count - g->vertex_count > GR_MADE_VERTICES - GR_MOST_MADE) gr_bin(g);
    bool triangles = plan->topology <= GR_TRIANGLE_FAN;
    p.provoking = prim.v[!triangles && plan->raster.provoking_last];
    if (!plan->plain) wrap(g, &p);
    if (triangles)
        keep_triangle(g, &p);
    else if (plan->topology == GR_POINTS)
        keep_point(g, &p);
    else
        keep_line(g, &p);
}

void gr_cull_all(gr_geometry *g) {
    for (uint32_t i = 0; i < g->prim_count; i++) gr_keep_primitive(g, g->prims[i]);
}
