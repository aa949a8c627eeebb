/* Dispatches and the shading of vertices, which run at once and on the calling thread. */
#include "base/error.h"
#include "fixedpoint/matrix.h"
#include "raster/bind.h"

static gr_status run_group(const gr_bound_program *bound, uint32_t *workspace, const uint32_t group[3],
                           gr_error *error) {
    gr_status status = gr_program_run_group(bound, workspace, group) ? GR_OK : GR_ERR_LIMIT;
    if (!status) status = gr_program_fault(bound->program, workspace, bound->program->group_lanes, NULL);
    return status ? gr_fail(error, status, "dispatch: the shader %s", gr_program_failure(status)) : GR_OK;
}

/* Groups run one after another, x fastest, so atomics have one order. */
gr_status gr_cpu_dispatch(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    const gr_dispatch_desc *desc = command->dispatch;
    gr_room *workspace = &cpu->pass.workers[0].workspace;
    gr_pass_flush(&cpu->pass);
    gr_written written = gr_written_by(cpu, NULL, &desc->compute, GR_STAGE_COMPUTE);
    gr_bound_program bound = gr_bind_stage(cpu, &desc->compute, GR_STAGE_COMPUTE, &written);
    cpu->exhausted |= !gr_room_reserve(workspace, bound.program->workspace_bytes);
    gr_status status = gr_cpu_check_memory(cpu, error);
    for (uint32_t z = 0; z < desc->groups[2] && !status; z++)
        for (uint32_t y = 0; y < desc->groups[1] && !status; y++)
            for (uint32_t x = 0; x < desc->groups[0] && !status; x++)
                status = run_group(&bound, workspace->memory, (uint32_t[]){x, y, z}, error);
    gr_pass_flush(&cpu->pass);
    return status;
}

static void shade_batch(gr_geometry *g, uint32_t first, uint32_t count, uint32_t instance, gr_shaded_vertex *vertices) {
    for (uint32_t i = 0; i < count; i++) g->ids[i] = first + i, g->instances[i] = instance;
    gr_geometry_shade(g, 0, count);
    for (uint32_t slot = 0; slot < GR_COUNT_OF(vertices->slots); slot++) {
        const uint32_t *lanes = gr_output(g->plan->vertex_shader, g->workspace, slot);
        uint32_t unwritten = slot < GR_SLOT_CLIP_DISTANCE ? gr_unwritten(slot) : 0;
        for (uint32_t i = 0; i < count; i++)
            memcpy(&vertices[i].slots[slot], lanes ? &lanes[i] : &unwritten, sizeof(float));
    }
}

static void place_fixed(const gr_plan *plan, uint32_t instance, gr_clip_vertex *vertex) {
    const gr_fetch *fetch = &plan->fixed_fetch;
    gr_fixed vector[4];
    gr_fetch_fixed(fetch, fetch->divisor ? plan->first_instance + instance / fetch->divisor : vertex->id, vector);
    gr_mat4_transform(plan->fixed->matrix, vector, vector);
    for (int c = 0; c < 4; c++) vertex->position[c] = (float)vector[c] / GR_FIXED_ONE;
}

static void place_batch(gr_geometry *g, uint32_t instance, uint32_t count, gr_clip_vertex *vertices) {
    for (uint32_t i = 0; i < count; i++) g->ids[i] = vertices[i].id, g->instances[i] = instance;
    gr_geometry_shade(g, 0, count);
    for (uint32_t c = 0; c < 4; c++) {
        const uint32_t *lanes = gr_output(g->plan->vertex_shader, g->workspace, GR_SLOT_POSITION + c);
        for (uint32_t i = 0; i < count; i++)
            vertices[i].position[c] = gr_bits_float(lanes ? lanes[i] : gr_unwritten(c));
    }
    for (uint32_t i = 0; g->plan->fixed && i < count; i++) place_fixed(g->plan, instance, &vertices[i]);
}

gr_status gr_cpu_shade_vertices(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    const gr_draw_desc *desc = command->draw;
    gr_worker *worker = &cpu->pass.workers[0];
    gr_pass_flush(&cpu->pass);
    gr_plan plan = {.vertex = gr_bind_stage(cpu, &desc->vertex, GR_STAGE_VERTEX, &(gr_written){.count = 0})};
    bool places = command->kind == GR_COMMAND_CLIP_VERTICES;
    uint32_t instance = command->input ? *(const uint32_t *)command->input : 0;
    if (places) plan.fixed = desc->fixed_transform;
    if (command->input) plan.first_instance = desc->first_instance;
    gr_bind_vertices(cpu, &plan, desc, UINT32_MAX);
    cpu->exhausted |= !gr_room_reserve(&worker->workspace, plan.vertex_shader->workspace_bytes) ||
                      !gr_pass_ready_geometry(&cpu->pass, worker);
    GR_TRY(gr_cpu_check_memory(cpu, error));
    gr_geometry *g = worker->geometry;
    g->plan = &plan;
    for (uint64_t done = 0; done < desc->count && !g->failure; done += GR_BATCH) {
        uint32_t count = gr_min_u32(GR_BATCH, desc->count - (uint32_t)done);
        if (places)
            place_batch(g, instance, count, (gr_clip_vertex *)command->output + done);
        else
            shade_batch(g, desc->first + (uint32_t)done, count, instance, (gr_shaded_vertex *)command->output + done);
    }
    g->plan = NULL;
    return g->failure ? gr_fail(error, g->failure, "the vertex shader %s", gr_program_failure(g->failure)) : GR_OK;
}
