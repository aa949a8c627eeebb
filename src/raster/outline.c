/* The geometry stage of polygons: each is cut by the clip rectangle, measured and kept for binning. */
#include "raster/geometry.h"

/* The least and greatest coordinates, in 16.16. */
static gr_bounds extent_of(const gr_corner *corners, uint32_t count) {
    gr_bounds e = {corners->x, corners->y, corners->x, corners->y};
    for (const gr_corner *c = corners + 1; c < corners + count; c++)
        e = (gr_bounds){gr_min_i32(e.x0, c->x), gr_min_i32(e.y0, c->y), gr_max_i32(e.x1, c->x), gr_max_i32(e.y1, c->y)};
    return e;
}

static gr_bounds pixels_of(const gr_outline *outline, gr_bounds e) {
    gr_bounds b = {gr_floor_pixel(e.x0), gr_ceil_pixel(e.y0), gr_floor_pixel(e.x1) + 1, gr_ceil_pixel(e.y1)};
    if (outline->polygon.corner_count < 3) b.y0 = gr_floor_pixel(e.y0), b.y1 = gr_floor_pixel(e.y1) + 1;
    return gr_bounds_meet(b, outline->plan->clip);
}

static gr_limits limits_of(int32_t low, int32_t high, uint32_t count) {
    return (gr_limits){(uint16_t)gr_clamp_i64(gr_floor_pixel(low), 0, count - 1),
                       (uint16_t)gr_clamp_i64(gr_floor_pixel(high), 0, count - 1)};
}

static void set_limits(gr_outline *outline) {
    gr_corner low = {.u = 0}, high = {.u = INT32_MAX, .v = INT32_MAX, .index = INT32_MAX};
    if (outline->polygon.flags & GR_POLYGON_HELD) {
        low = high = outline->corners[0];
        for (const gr_corner *c = outline->corners + 1; c < outline->corners + outline->count; c++) {
            low.u = gr_min_i32(low.u, c->u), high.u = gr_max_i32(high.u, c->u);
            low.v = gr_min_i32(low.v, c->v), high.v = gr_max_i32(high.v, c->v);
            low.index = gr_min_i32(low.index, c->index), high.index = gr_max_i32(high.index, c->index);
        }
    }
    outline->index = limits_of(low.index, high.index, UINT8_MAX + 1);
    if (outline->polygon.mapping == GR_MAPPING_NONE) return;
    const gr_level *texture = outline->plan->textures[outline->polygon.texture];
    outline->u = limits_of(low.u, high.u, texture->width);
    outline->v = limits_of(low.v, high.v, texture->height);
}

/* Only the ratios of depths matter, so they are scaled to 31 bits, where rounding costs least. */
static void scale_depths(gr_corner *corners, uint32_t count) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++) bits |= (uint32_t)corners[i].depth;
    for (uint32_t i = 0; i < count; i++) corners[i].depth <<= __builtin_clz(bits) - 1;
}

/* One side of the clip rectangle. `at` is the last coordinate inside it. */
typedef struct side {
    int32_t at;
    bool horizontal, keeps_less;
} side;

/* Negative outside. */
static int64_t depth_within(side s, const gr_corner *corner) {
    int64_t beyond = (int64_t)(s.horizontal ? corner->y : corner->x) - s.at;
    return s.keeps_less ? -beyond : beyond;
}

static uint32_t cut_by(side s, const gr_corner *from, uint32_t count, gr_corner *to, gr_mapping mapping) {
    uint32_t made = 0;
    for (uint32_t i = 0; i < count; i++) {
        const gr_corner *a = &from[i], *b = &from[i + 1 < count ? i + 1 : 0];
        int64_t start = depth_within(s, a), end = depth_within(s, b);
        if (start >= 0) to[made++] = *a;
        if (start >= 0 && end < 0)
            to[made++] = gr_corner_between(a, b, (uint32_t)start, (uint32_t)(start - end), mapping);
        if (start < 0 && end >= 0)
            to[made++] = gr_corner_between(a, b, (uint32_t)-start, (uint32_t)(end - start), mapping);
    }
    return made;
}

/* Sutherland-Hodgman. False if nothing is left. */
static bool cut(gr_outline *outline, gr_bounds inside, gr_corner room[2][GR_CUT_CORNERS]) {
    const side sides[] = {
        {inside.x0, false, false}, {inside.x1, false, true}, {inside.y0, true, false}, {inside.y1, true, true}};
    for (size_t i = 0; i < GR_COUNT_OF(sides); i++) {
        outline->count = cut_by(sides[i], outline->corners, outline->count, room[i % 2], outline->polygon.mapping);
        outline->corners = room[i % 2];
    }
    if (outline->count < 3) return false;
    outline->bounds = pixels_of(outline, extent_of(outline->corners, outline->count));
    return !gr_bounds_empty(outline->bounds);
}

GR_INLINE bool make_outline(gr_outline *outline, const gr_polygon_plan *plan, gr_polygon polygon, gr_corner *corners,
                            gr_corner room[2][GR_CUT_CORNERS]) {
    *outline = (gr_outline){.plan = plan, .corners = corners, .polygon = polygon, .count = polygon.corner_count};
    gr_bounds extent = extent_of(corners, outline->count), clip = outline->plan->clip;
    outline->bounds = pixels_of(outline, extent);
    if (gr_bounds_empty(outline->bounds)) return false;
    if (polygon.fill == GR_POLYGON_GOURAUD || polygon.mapping) set_limits(outline);
    if (polygon.mapping == GR_MAPPING_PERSPECTIVE) scale_depths(corners, outline->count);
    gr_bounds inside = {clip.x0 * GR_CORNER_ONE, clip.y0 * GR_CORNER_ONE, clip.x1 * GR_CORNER_ONE - 1,
                        clip.y1 * GR_CORNER_ONE - 1};
    if (extent.x0 >= inside.x0 && extent.y0 >= inside.y0 && extent.x1 <= inside.x1 && extent.y1 <= inside.y1)
        return true;
    return outline->count < 3 || (polygon.flags & GR_POLYGON_UNCUT) || cut(outline, inside, room);
}

bool gr_outline_make(gr_outline *outline, const gr_polygon_plan *plan, gr_polygon polygon, gr_corner *corners,
                     gr_corner room[2][GR_CUT_CORNERS]) {
    return make_outline(outline, plan, polygon, corners, room);
}

void gr_outline_polygons(gr_geometry *g, const gr_polygon_run *run, uint32_t count) {
    gr_outline *outlines = gr_arena_alloc(&g->arena, count * sizeof *outlines);
    if (!outlines) {
        g->failure = GR_ERR_MEMORY;
        return;
    }
    gr_corner *corners = run->corners;
    for (uint32_t i = 0; i < count; corners += run->polygons[i++].corner_count) {
        gr_outline *outline = &outlines[g->kept_count];
        if (!make_outline(outline, run->plan, run->polygons[i], corners, g->cut)) continue;
        if (outline->corners != corners)
            outline->corners = gr_arena_copy(&g->arena, outline->corners, outline->count * sizeof(gr_corner));
        if (!outline->corners) {
            g->failure = GR_ERR_MEMORY;
            continue;
        }
        g->spans[g->kept_count] = gr_span_of(g->grid, outline->bounds);
        g->kept[g->kept_count] = (gr_prim){.v = {(uint16_t)g->kept_count}};
        g->kept_count++;
    }
    gr_bin_records(g, outlines);
}
