/* The order of the geometry stage's steps, and the running of vertex shaders. */
#include "raster/geometry.h"
#include "raster/kernels.h"

/* The elements that `count` vertices, from number `first`, read from an attribute's stream. */
static const uint32_t *elements_of(const gr_geometry *g, const gr_fetch *fetch, uint32_t first, uint32_t count,
                                   uint32_t room[GR_BATCH]) {
    if (!fetch->divisor) return g->ids + first;
    for (uint32_t i = 0; i < gr_round_up(count, 16); i++)
        room[i] = i < count ? g->plan->first_instance + g->instances[first + i] / fetch->divisor : 0;
    return room;
}

static uint32_t *input(const gr_geometry *g, uint32_t slot) {
    uint32_t at = g->plan->vertex_shader->input_at[slot];
    return at == GR_NO_PORT ? NULL : g->workspace + at;
}

void gr_geometry_fetch(gr_geometry *g, uint32_t first, uint32_t count) {
    const gr_plan *plan = g->plan;
    for (uint32_t i = 0; i < plan->fetch_count; i++) {
        const gr_fetch *fetch = &plan->fetches[i];
        uint32_t room[GR_BATCH], *out[4];
        for (uint32_t c = 0; c < 4; c++) out[c] = input(g, 4u * fetch->location + c);
        g->kernels->fetch(fetch, elements_of(g, fetch, first, count, room), count, out);
    }
    uint32_t *ids = input(g, GR_SLOT_VERTEX_ID), *instances = input(g, GR_SLOT_INSTANCE_ID);
    if (ids) memcpy(ids, g->ids + first, count * sizeof *ids);
    if (instances) memcpy(instances, g->instances + first, count * sizeof *instances);
}

void gr_geometry_shade(gr_geometry *g, uint32_t first, uint32_t count) {
    const gr_plan *plan = g->plan;
    gr_geometry_fetch(g, first, count);
    gr_status status = plan->vertex.program ? gr_program_try(&plan->vertex, g->workspace, count, NULL) : GR_OK;
    if (status) g->failure = status;
}

static void keep_point_sizes(gr_geometry *g, uint32_t first, uint32_t count) {
    const uint32_t *sizes = gr_output(g->plan->vertex_shader, g->workspace, GR_SLOT_POINT_SIZE);
    for (uint32_t i = 0; i < count; i++)
        g->point_size[first + i] = sizes ? sizes[i] : gr_float_bits(g->plan->raster.point_size);
}

static void transform(gr_geometry *g) {
    const gr_plan *plan = g->plan;
    g->any_outcode = false;
    for (uint32_t first = 0; first < g->vertex_count; first += GR_BATCH) {
        uint32_t count = gr_min_u32(GR_BATCH, g->vertex_count - first);
        gr_geometry_shade(g, first, count);
        g->kernels->project(g, first, count);
        if (plan->fixed) gr_project_fixed(g, first, count);
        if (plan->clip_mask) gr_measure_user_planes(g, first, count);
        if (!plan->plain) keep_point_sizes(g, first, count);
    }
    g->made_count = g->vertex_count;
}

void gr_geometry_run(gr_geometry *g, gr_chunk *chunk) {
    g->plan = chunk->plan;
    g->link = &chunk->segments;
    chunk->done = true;
    if (chunk->clear) {
        gr_bin_clear(g, chunk->clear);
        return;
    }
    if (chunk->polygons) {
        gr_outline_polygons(g, chunk->polygons, chunk->count);
        return;
    }
    gr_assemble(g, chunk->first, chunk->count);
    transform(g);
    if (chunk->plan->plain || g->kernels->culls_any)
        g->kernels->cull(g);
    else
        gr_cull_all(g);
    gr_bin(g);
}
