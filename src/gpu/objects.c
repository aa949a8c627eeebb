/* The GPU sink's buffers, textures, shaders and queries, by handle. */
#include "gpu/layer.h"

#include <stdlib.h>

uint64_t gr_gpu_sink_new_handle(gr_sink *sink) {
    const gr_gpu_objects *own = &((gr_gpu *)sink)->objects[1];
    uint32_t slot = 0;
    while (slot < own->capacity && own->by_slot[slot].id) slot++;
    return GR_GPU_OWN_SLOT | slot;
}

static gr_status take_slot(gr_gpu *gpu, uint64_t id) {
    gr_gpu_objects *objects = &gpu->objects[gr_handle_slot(id) >> 31];
    size_t count = (size_t)(gr_handle_slot(id) & ~GR_GPU_OWN_SLOT) + 1;
    if (!gr_reserve(&objects->by_slot, &objects->capacity, count, sizeof *objects->by_slot))
        return gr_gpu_no_memory(gpu, "an object");
    *gr_gpu_object_at(gpu, id) = (gr_gpu_object){.id = id};
    return GR_OK;
}

static gr_status make_buffer(gr_gpu *gpu, gr_gpu_object *object, const gr_buffer_desc *desc) {
    object->size = desc->size;
    object->bytes = calloc(gr_max_u32(desc->size, 1), 1);
    if (!object->bytes) return gr_gpu_no_memory(gpu, "a buffer");
    if (desc->data) memcpy(object->bytes, desc->data, desc->size);
    return GR_OK;
}

static gr_status make_shader(gr_gpu *gpu, gr_gpu_object *object, gr_shader_code code) {
    gr_gpu_shader *shader = calloc(1, sizeof *shader);
    if (!shader) return gr_gpu_no_memory(gpu, "a shader");
    gr_status status = gr_spirv_shader_init(&shader->spirv, code, gpu->error);
    if (status != GR_OK) {
        free(shader);
        return status;
    }
    shader->word_count = code.count;
    shader->hash = gr_gpu_hash_of(code.words, code.count * sizeof *code.words, (gr_gpu_hash){0});
    object->shader = shader;
    return GR_OK;
}

static gr_status make(gr_gpu *gpu, const gr_command *command) {
    gr_gpu_object *object = gr_gpu_object_at(gpu, command->object);
    switch (command->kind) {
    case GR_COMMAND_CREATE_BUFFER: return make_buffer(gpu, object, command->buffer);
    case GR_COMMAND_CREATE_SHADER: return make_shader(gpu, object, command->shader);
    case GR_COMMAND_CREATE_TEXTURE:
        GR_TRY(gr_gpu_image_create(gpu, command->texture, &object->image));
        return gr_gpu_zero(gpu, (gr_texture){command->object});
    default: return GR_OK;
    }
}

gr_status gr_gpu_create(gr_gpu *gpu, const gr_command *command) {
    GR_TRY(take_slot(gpu, command->object));
    gr_status status = make(gpu, command);
    if (status != GR_OK) gr_gpu_destroy(gpu, command->object);
    return status;
}

gr_status gr_gpu_scratch(gr_gpu *gpu, gr_texture_desc shape, gr_box size, gr_region *region) {
    gr_texture_desc desc = {.width = size.width,
                            .height = size.height,
                            .depth = size.depth,
                            .kind = size.depth > 1 ? GR_TEXTURE_2D_ARRAY : GR_TEXTURE_2D,
                            .format = shape.format,
                            .levels = 1,
                            .samples = shape.samples};
    if (shape.kind == GR_TEXTURE_VOLUME) desc.kind = shape.kind;
    uint64_t id = gr_gpu_sink_new_handle(&gpu->sink);
    GR_TRY(take_slot(gpu, id));
    gr_status status = gr_gpu_image_create(gpu, &desc, &gr_gpu_object_at(gpu, id)->image);
    if (status != GR_OK) gr_gpu_destroy(gpu, id);
    if (status == GR_OK) *region = (gr_region){{id}, 0, {0, 0, 0, size.width, size.height, size.depth}};
    return status;
}

void gr_gpu_destroy(gr_gpu *gpu, uint64_t id) {
    if (!id) return;
    gr_gpu_object *object = gr_gpu_object_at(gpu, id);
    if (object->image && gr_gpu_aim_has(&gpu->aim, object->image)) {
        gr_gpu_end_pass(gpu);
        gpu->aim = (gr_gpu_aim){0};
    }
    gr_gpu_image_retire(gpu, object->image);
    if (object->shader) gr_spirv_shader_free(&object->shader->spirv);
    free(object->shader);
    free(object->bytes);
    *object = (gr_gpu_object){0};
}
