#include "cli/info_vertices.h"

#include <goldrast/inspect.h>

enum { BATCH = 1024, FIXED_ONE = 1 << 16 };

static gr_status print_instance(gr_records *out, const gr_walk *walk, const gr_draw_desc *draw, uint32_t instance) {
    gr_clip_vertex vertices[BATCH];
    for (uint32_t first = 0, count; first < draw->count; first += count) {
        count = draw->count - first < BATCH ? draw->count - first : BATCH;
        gr_status status = gr_walk_check(walk, gr_clip_vertices(walk->context, draw, instance, first, count, vertices));
        if (status != GR_OK) return status;
        for (uint32_t i = 0; i < count; i++) {
            gr_record_open(out);
            if (draw->instance_count > 1) gr_record_integer(out, "instance", instance);
            gr_record_integer(out, "vertex", vertices[i].id);
            gr_record_array(out, draw->raster.screen_space ? "screen" : "clip", GR_NUMBER_FLOAT, vertices[i].position,
                            4);
            gr_record_close(out);
        }
    }
    return GR_OK;
}

/* Polygons of indices are given in pixels, and never have a clip space. */
static void print_corners(gr_records *out, const gr_polygons_desc *desc) {
    for (uint32_t polygon = 0, at = 0; polygon < desc->polygon_count; polygon++) {
        for (uint32_t i = 0; i < desc->polygons[polygon].corner_count && at < desc->corner_count; i++, at++) {
            const float place[] = {(float)desc->corners[at].x / FIXED_ONE, (float)desc->corners[at].y / FIXED_ONE};
            gr_record_open(out);
            gr_record_integer(out, "polygon", polygon);
            gr_record_array(out, "screen", GR_NUMBER_FLOAT, place, 2);
            gr_record_close(out);
        }
    }
}

gr_status gr_info_vertices(gr_records *out, const gr_walk *walk, const gr_step *step) {
    gr_status status = GR_OK;
    gr_record_open_list(out, "vertices");
    if (step->kind == GR_STEP_DRAW_POLYGONS) print_corners(out, &step->polygons);
    for (uint32_t instance = 0; status == GR_OK && step->draw.count && instance < step->draw.instance_count; instance++)
        status = print_instance(out, walk, &step->draw, instance);
    gr_record_close_list(out);
    return status;
}
