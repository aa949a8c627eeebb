/* Draws and dispatches, from their commands to the back end. */
#include "gpu/layer.h"

static gr_status build(gr_gpu *gpu, const gr_draw_desc *desc, bool chore, gr_gpu_stage stages[2], gr_gpu_job *job) {
    gr_gpu_state state;
    GR_TRY(gr_gpu_state_for(gpu, desc, &job->aim, &state, &job->draw));
    if (!job->draw.scissor.width) return GR_OK;
    float depth_offset = 0;
    GR_TRY(gr_gpu_set_bias(gpu, desc, &state, &job->draw, &depth_offset));
    gr_spirv_draw draw = {.desc = desc,
                          .vertex = stages[0].shader,
                          .fragment = stages[1].shader,
                          .limits = &gpu->limits,
                          .state = &state,
                          .viewport = job->draw.viewport,
                          .flipped_height = gr_gpu_turned_height(&job->aim)};
    gr_gpu_vertices vertices;
    gr_gpu_span streams[GR_MAX_STREAMS] = {{0}};
    GR_TRY(gr_gpu_list_vertices(gpu, desc, &vertices));
    GR_TRY(gr_gpu_bind_streams(gpu, &vertices, &draw, streams));
    gr_spirv_describe_draw(&draw, &stages[0].spirv, &stages[1].spirv);
    stages[0].spirv.params.base_vertex = vertices.least;
    stages[0].spirv.params.offset[2] += depth_offset;
    GR_TRY(gr_gpu_write_indices(gpu, desc, &vertices, &job->draw));
    for (int i = 0; i < 2; i++) {
        GR_TRY(gr_gpu_bind(gpu, &stages[i], &job->aim, streams, chore));
        job->draw.bindings[i] = stages[i].bindings;
    }
    return gr_gpu_pipeline_for(gpu, &state, (const gr_stage_desc *[]){&desc->vertex, &desc->fragment},
                               (const gr_spirv_key *[]){&stages[0].spirv.key, &stages[1].spirv.key},
                               &job->draw.pipeline);
}

static gr_status draw(gr_gpu *gpu, const gr_draw_desc *desc, gr_gpu_job *job, bool sorted, bool chore) {
    if (!gr_primitive_count(desc->topology, desc->count)) return GR_OK;
    gr_gpu_stage stages[2] = {{.desc = &desc->vertex, .shader = gr_gpu_shader_of(gpu, &desc->vertex)},
                              {.desc = &desc->fragment, .shader = gr_gpu_shader_of(gpu, &desc->fragment)}};
    GR_TRY(build(gpu, desc, chore, stages, job));
    if (!job->draw.pipeline) return GR_OK;
    if (sorted) return gr_gpu_issue_sorted(gpu, job);
    GR_TRY(gr_gpu_issue(gpu, job));
    GR_TRY(gr_gpu_collect(gpu, &stages[0]));
    return gr_gpu_collect(gpu, &stages[1]);
}

/* Lines have a rule of their own, which this one does not change. A multisampled target is refused later. */
static bool is_upside_down(const gr_draw_desc *desc, const gr_gpu_aim *aim) {
    bool lines = desc->topology == GR_LINES || desc->topology == GR_LINE_STRIP ||
                 (desc->topology != GR_POINTS && desc->raster.fill_mode == GR_FILL_WIREFRAME);
    return desc->raster.bottom_left_rule && !lines && gr_gpu_aim_samples(aim) == 1;
}

gr_status gr_gpu_draw_command(gr_gpu *gpu, const gr_draw_desc *desc) {
    gr_gpu_job job = {.aim = gr_gpu_aim_at(gpu, &desc->framebuffer), .query = desc->query.id, .key = desc->sort_key};
    bool sorted = desc->sorted && !gr_gpu_stage_stands_alone(gpu, &desc->vertex, &job.aim) &&
                  !gr_gpu_stage_stands_alone(gpu, &desc->fragment, &job.aim);
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++) sorted &= !job.aim.targets[i].image || !desc->blend[i].logic_op;
    GR_TRY(sorted ? gr_gpu_continue_run(gpu, &job.aim) : gr_gpu_end_run(gpu));
    if (gr_gpu_needs_lowering(gpu, desc, &job.aim)) return gr_gpu_draw_lowered(gpu, desc, &job.aim);
    job.aim.upside_down = is_upside_down(desc, &job.aim);
    return draw(gpu, desc, &job, sorted, false);
}

gr_status gr_gpu_draw_chore(gr_gpu *gpu, const gr_draw_desc *desc) {
    gr_gpu_job job = {.aim = gr_gpu_aim_at(gpu, &desc->framebuffer)};
    return draw(gpu, desc, &job, false, true);
}

gr_status gr_gpu_draw_pieces(gr_gpu *gpu, const gr_draw_desc *desc, gr_gpu_backdrop backdrop) {
    gr_gpu_job job = {.aim = gr_gpu_aim_at(gpu, &desc->framebuffer), .backdrop = backdrop, .key = desc->sort_key};
    return draw(gpu, desc, &job, desc->sorted, true);
}

gr_status gr_gpu_dispatch(gr_gpu *gpu, const gr_dispatch_desc *desc) {
    gr_gpu_stage stage = {.desc = &desc->compute, .shader = gr_gpu_shader_of(gpu, &desc->compute)};
    gr_gpu_pipeline *pipeline = NULL;
    GR_TRY(gr_gpu_leave(gpu));
    gr_spirv_describe_dispatch(stage.shader, &stage.spirv);
    GR_TRY(gr_gpu_bind(gpu, &stage, NULL, NULL, false));
    GR_TRY(gr_gpu_pipeline_for(gpu, NULL, &stage.desc, (const gr_spirv_key *[]){&stage.spirv.key}, &pipeline));
    gr_gpu_end_pass(gpu);
    gpu->api->dispatch(gpu->device, pipeline, stage.bindings, desc->groups);
    return gr_gpu_collect(gpu, &stage);
}
