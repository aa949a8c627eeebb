#include "nvn_cpu/stage.h"

#include <stdlib.h>

gr_status gr_nvn_stage_blame(const gr_nvn_stage *stage, gr_status status) {
    if (status == GR_OK) return GR_OK;
    static const char *const names[] = {"vertex", "fragment", "compute"};
    gr_error *error = &stage->queue->device->error;
    gr_error_set(error, status, "the %s shader of program \"%s\": %s", names[stage->shader->source.stage], stage->label,
                 error->message);
    if (stage->stray)
        gr_error_set(error, status, "%s; a buffer is bound at 0x%" PRIx64 ", outside every pool", error->message,
                     stage->stray);
    return status;
}

static gr_status bind(gr_nvn_stage *stage, const uint32_t parameters[3]) {
    const gr_maxwell_needs *needs = &stage->shader->needs;
    bool global = needs->reads_global || needs->writes_global;
    stage->table = (gr_maxwell_table){0};
    bool fragment = stage->shader->source.stage == GR_STAGE_FRAGMENT;
    const gr_nvn_state *state = &stage->queue->state;
    stage->key =
        (gr_maxwell_key){.multisampled = fragment && state->multisample.enable && state->multisample.samples > 1};
    GR_TRY(gr_nvn_bind_banks(stage, parameters));
    GR_TRY(gr_nvn_bind_textures(stage));
    if (global) GR_TRY(gr_nvn_bind_global(stage));
    /* Captures hold each block whole, so these end where the shader stops reading. */
    for (uint32_t i = 0; i < GR_MAXWELL_BANKS; i++)
        stage->banks[i].size = gr_min_u32(stage->banks[i].size, needs->bank_bytes[i]);
    stage->banks[GR_MAXWELL_BANKS] = (gr_uniform_block){&stage->table, sizeof stage->table};
    stage->desc = (gr_stage_desc){.uniforms = stage->banks,
                                  .textures = stage->textures,
                                  .buffers = &stage->global,
                                  .images = stage->images,
                                  .uniform_count = GR_COUNT_OF(stage->banks),
                                  .texture_count = needs->texture_count,
                                  .buffer_count = global,
                                  .image_count = needs->image_count};
    return gr_nvn_shader_translate(stage->queue->device, stage->shader, &stage->key, &stage->desc.shader);
}

gr_status gr_nvn_stage_open(gr_nvn_stage *stage, gr_nvn_queue *queue, NVNshaderStage which,
                            const uint32_t parameters[3]) {
    stage->queue = queue;
    stage->bound = &queue->state.stages[which];
    stage->desc = (gr_stage_desc){0};
    stage->global = (gr_buffer_binding){0};
    stage->before = NULL;
    stage->stray = 0;
    GR_TRY(gr_nvn_bound_shader(queue, which, &stage->shader, &stage->label));
    return stage->shader ? gr_nvn_stage_blame(stage, bind(stage, parameters)) : GR_OK;
}

gr_status gr_nvn_stage_close(gr_nvn_stage *stage, gr_status status) {
    if (!stage->before) return status;
    if (status == GR_OK && stage->shader->needs.writes_global)
        status = gr_nvn_stage_blame(stage, gr_nvn_store_global(stage));
    if (stage->global.buffer.id) gr_buffer_destroy(stage->queue->device->context, stage->global.buffer);
    free(stage->before);
    return status;
}
