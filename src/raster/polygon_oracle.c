/* The plain way to draw polygons of indices: each pixel is worked out by itself. */
#include "raster/watch.h"

static uint32_t value_at(gr_ramp ramp, int32_t x, gr_limits limits) {
    int32_t value = (int32_t)(ramp.at_zero + (uint32_t)x * ramp.step);
    return (uint32_t)gr_clamp_i64(gr_floor_pixel(value), limits.low, limits.high);
}

/* False if the pixel is left alone. */
static bool paint(const gr_outline *outline, const gr_span *span, int32_t x, uint8_t *pixel) {
    gr_polygon polygon = outline->polygon;
    gr_ramps ramps = gr_ramps_at(span, x, polygon.mapping);
    uint8_t texel = GR_CLEAR_TEXEL;
    if (polygon.mapping != GR_MAPPING_NONE) {
        const gr_level *texture = outline->plan->textures[polygon.texture];
        texel = gr_level_row(texture, value_at(ramps.v, x, outline->v), 0, 0)[value_at(ramps.u, x, outline->u)];
    }
    if (texel != GR_CLEAR_TEXEL) {
        *pixel = polygon.shade ? gr_table_row(outline->plan, polygon.shade - 1u)[texel] : texel;
        return true;
    }
    switch (polygon.fill) {
    case GR_POLYGON_FLAT: *pixel = polygon.color; return true;
    case GR_POLYGON_GOURAUD: *pixel = (uint8_t)value_at(ramps.index, x, outline->index); return true;
    case GR_POLYGON_TINT: *pixel = gr_table_row(outline->plan, polygon.color)[*pixel]; return true;
    default: return false;
    }
}

void gr_oracle_draw_outline(const gr_tile_job *job, const gr_outline *outline, const gr_watcher *watcher) {
    gr_bounds b = gr_bounds_meet(outline->bounds, job->bounds);
    for (int32_t y = b.y0; y < b.y1; y++) {
        gr_span span = gr_span_at(outline, y);
        for (int32_t x = gr_max_i32(span.first, b.x0); x <= span.last && x < b.x1; x++) {
            uint8_t *pixel = gr_target_texel(&job->targets->at[0], x, y, 0);
            if (!watcher || !gr_watcher_is_in(watcher, (gr_bounds){x, y, x + 1, y + 1})) {
                paint(outline, &span, x, pixel);
                continue;
            }
            gr_pixel_event event = {.before = gr_watcher_read(watcher, job->targets, 0)};
            event.outcome = paint(outline, &span, x, pixel) ? GR_PIXEL_PASSED : GR_PIXEL_DISCARD;
            gr_watcher_report(watcher, job->targets, outline->plan, &event);
        }
    }
}
