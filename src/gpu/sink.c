/* The GPU sink's commands, and when it waits for the device. */
#include "gpu/layer.h"

#include <stdlib.h>

enum { MAX_SPENT = 128 << 20 };

gr_status gr_gpu_recycle_if_full(gr_gpu *gpu) {
    return gpu->spent > MAX_SPENT && !gpu->run_count ? gr_gpu_recycle(gpu) : GR_OK;
}

/* Gives, once, the failure of a shader. */
static gr_status report(gr_gpu *gpu) {
    uint32_t word = 0;
    memcpy(&word, gpu->status.bytes, sizeof word);
    if (!word) return GR_OK;
    memset(gpu->status.bytes, 0, sizeof word);
    gr_status status = gr_spirv_status(word);
    return gr_fail(gpu->error, status, "a shader %s; the draws that were waiting are incomplete",
                   gr_program_failure(status));
}

static gr_status finish(gr_gpu *gpu) {
    GR_TRY(gr_gpu_recycle(gpu));
    return report(gpu);
}

static gr_status destroy(gr_gpu *gpu, uint64_t id) {
    const gr_gpu_image *image = gr_gpu_object_at(gpu, id)->image;
    gr_status status = image ? gr_gpu_settle(gpu, image) : GR_OK;
    gr_gpu_destroy(gpu, id);
    return status;
}

static gr_status run(gr_gpu *gpu, const gr_command *command) {
    switch (command->kind) {
    case GR_COMMAND_DESTROY: return destroy(gpu, command->object);
    case GR_COMMAND_WRITE_BUFFER: {
        gr_gpu_object *buffer = gr_gpu_object_at(gpu, command->object);
        memcpy(buffer->bytes + command->range.offset, command->input, command->range.size);
        buffer->copy_epoch = 0;
        return GR_OK;
    }
    case GR_COMMAND_WRITE_TEXTURE:
        return gr_gpu_write(gpu, &command->texels.region, command->input, command->texels.pitch);
    case GR_COMMAND_BLIT: return gr_gpu_blit(gpu, command->blit);
    case GR_COMMAND_CLEAR: return gr_gpu_clear(gpu, command->clear);
    case GR_COMMAND_DRAW: return gr_gpu_draw_command(gpu, command->draw);
    case GR_COMMAND_DRAW_POLYGONS: return gr_gpu_draw_polygons(gpu, command->polygons);
    case GR_COMMAND_APPLY_PALETTE: return gr_gpu_apply_palette(gpu, command->palette);
    case GR_COMMAND_DISPATCH: GR_TRY(gr_gpu_dispatch(gpu, command->dispatch)); return finish(gpu);
    case GR_COMMAND_PRESENT:
    case GR_COMMAND_FINISH: return finish(gpu);
    case GR_COMMAND_READ_BUFFER:
        memcpy(command->output, gr_gpu_object_at(gpu, command->object)->bytes + command->range.offset,
               command->range.size);
        return finish(gpu);
    case GR_COMMAND_READ_TEXTURE:
        GR_TRY(gr_gpu_read(gpu, &command->texels.region, command->output, command->texels.pitch));
        return finish(gpu);
    case GR_COMMAND_READ_QUERY: {
        gr_status status = finish(gpu);
        *(uint64_t *)command->output = gr_gpu_object_at(gpu, command->object)->samples;
        return status;
    }
    case GR_COMMAND_SHADE_VERTICES:
    case GR_COMMAND_CLIP_VERTICES: return gr_gpu_on_cpu(gpu, command);
    default: return gr_gpu_create(gpu, command);
    }
}

static bool ends_run(gr_command_kind kind) { return kind == GR_COMMAND_CLEAR || kind >= GR_COMMAND_DISPATCH; }

static gr_status execute(gr_sink *sink, const gr_command *command, gr_error *error) {
    gr_gpu *gpu = (gr_gpu *)sink;
    gpu->error = error;
    if (ends_run(command->kind)) GR_TRY(gr_gpu_end_run(gpu));
    if (command->kind != GR_COMMAND_DESTROY) GR_TRY(gr_gpu_recycle_if_full(gpu));
    return run(gpu, command);
}

static void free_handle(gr_gpu *gpu, void *handle) {
    (void)gpu;
    free(handle);
}

static void destroy_sink(gr_sink *sink) {
    gr_gpu *gpu = (gr_gpu *)sink;
    gr_error ignored;
    gpu->error = &ignored;
    gr_gpu_end_pass(gpu);
    for (gr_gpu_objects *objects = gpu->objects; objects < gpu->objects + GR_COUNT_OF(gpu->objects); objects++) {
        for (size_t slot = 0; slot < objects->capacity; slot++)
            if (objects->by_slot[slot].id) gr_gpu_destroy(gpu, objects->by_slot[slot].id);
    }
    (void)gr_gpu_recycle(gpu);
    gr_gpu_trim_caches(gpu, 0);
    gr_gpu_cache_clear(gpu, &gpu->chores, free_handle);
    gr_gpu_free_upload(gpu);
    if (gpu->status.buffer) gpu->api->free_buffer(gpu->device, gpu->status.buffer);
    gpu->api->close(gpu->device);
    if (gpu->cpu) gpu->cpu->destroy(gpu->cpu);
    free(gpu->objects[0].by_slot);
    free(gpu->objects[1].by_slot);
    free(gpu->run);
    free(gpu);
}

gr_status gr_gpu_sink_create(const gr_gpu_backend *backend, gr_sink **sink, gr_error *error) {
    gr_gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a context");
    gpu->sink = (gr_sink){execute, destroy_sink};
    gpu->api = backend;
    gpu->error = error;
    gpu->epoch = gpu->run_number = 1;
    gr_status status = backend->open(&gpu->device, &gpu->limits, error);
    if (status != GR_OK) {
        free(gpu);
        return status;
    }
    void *word = NULL;
    gpu->status = (gr_gpu_span){.buffer = backend->make_buffer(gpu->device, 4, &word), .size = 4};
    if (!gpu->status.buffer) {
        status = gr_gpu_explain(gpu, "a buffer");
        destroy_sink(&gpu->sink);
        return status;
    }
    gpu->status.bytes = memset(word, 0, 4);
    *sink = &gpu->sink;
    return GR_OK;
}

const char *gr_gpu_sink_device(const gr_sink *sink) { return ((const gr_gpu *)sink)->limits.name; }
