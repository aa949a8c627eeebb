/* From a descriptor of polygons to chunks that wait in the pass. */
#include "raster/bind.h"

/* A run's copy fits an arena's ordinary block, so memory is reused from frame to frame. */
enum { RUN_CORNERS = 4096 };

static const gr_level *use_texture(gr_cpu *cpu, gr_texture texture) {
    gr_cpu_object *object = gr_cpu_object_at(&cpu->objects, texture.id);
    object->used_in_pass = cpu->pass.number;
    return &object->store->levels[0];
}

const gr_polygon_plan *gr_bind_polygons(gr_cpu *cpu, const gr_polygons_desc *desc) {
    gr_polygon_plan *plan = gr_arena_alloc(&cpu->pass.arena, sizeof *plan + desc->texture_count * sizeof(gr_level *));
    if (!plan) return NULL;
    plan->clip = gr_rect_bounds(desc->clip, &cpu->pass.targets);
    plan->tables = desc->tables.id ? use_texture(cpu, desc->tables) : NULL;
    for (uint32_t i = 0; i < desc->texture_count; i++) plan->textures[i] = use_texture(cpu, desc->textures[i]);
    return plan;
}

bool gr_queue_polygons(gr_pass *pass, const gr_polygon_plan *plan, const gr_polygons_desc *desc) {
    const gr_corner *corners = desc->corners;
    uint32_t most = gr_pass_chunk_size(pass, GR_CHUNK_PRIMS);
    for (uint32_t first = 0; first < desc->polygon_count;) {
        uint32_t count = 0, corner_count = 0, left = gr_min_u32(most, desc->polygon_count - first);
        while (count < left && corner_count < RUN_CORNERS) corner_count += desc->polygons[first + count++].corner_count;
        gr_polygon_run run = {plan, gr_arena_copy(&pass->arena, desc->polygons + first, count * sizeof(gr_polygon)),
                              gr_arena_copy(&pass->arena, corners, corner_count * sizeof *corners)};
        const gr_polygon_run *kept = run.polygons && run.corners ? gr_arena_copy(&pass->arena, &run, sizeof run) : NULL;
        if (!kept || !gr_pass_add_polygons(pass, kept, count, desc->sorted ? &desc->sort_key : NULL)) return false;
        first += count;
        corners += corner_count;
    }
    return true;
}
