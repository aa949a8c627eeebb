/* Vertices that are shaded for the caller to read. A CPU sink does that, and is lent the objects for one command. */
#include "base/isa.h"
#include "gpu/layer.h"
#include "raster/cpu_sink.h"

/* The command with handles of the CPU sink's, which count from 1. */
typedef struct loan {
    gr_gpu *gpu;
    uint64_t count;
    gr_draw_desc desc;
    gr_vertex_stream streams[GR_MAX_STREAMS];
    gr_texture_binding textures[GR_MAX_TEXTURES];
    gr_buffer_binding buffers[GR_MAX_STORAGE_BUFFERS];
    gr_image_binding images[GR_MAX_STORAGE_IMAGES];
} loan;

static gr_status run(const loan *l, const gr_command *command) {
    return l->gpu->cpu->execute(l->gpu->cpu, command, l->gpu->error);
}

static gr_status lend_texels(loan *l, gr_texture texture, gr_texture lent) {
    const gr_gpu_image *image = gr_gpu_image_of(l->gpu, texture);
    if (image->desc.samples > 1)
        return GR_GPU_REFUSE(l->gpu, "%s", "give back vertices that read a multisampled texture");
    for (uint32_t level = 0; level < image->desc.levels; level++) {
        uint8_t *texels = NULL;
        size_t size = 0;
        GR_TRY(gr_gpu_read_level(l->gpu, texture, level, &texels, &size));
        gr_box box = gr_gpu_level_box(image, level);
        GR_TRY(run(l, &(gr_command){GR_COMMAND_WRITE_TEXTURE, lent.id,
                                    .texels = {{lent, level, box}, gr_gpu_tight_pitch(image->desc.format, box)},
                                    .input = texels}));
    }
    return GR_OK;
}

/* Replaces a handle with that of a copy. */
static gr_status lend(loan *l, uint64_t *id) {
    if (!*id) return GR_OK;
    gr_gpu_object object = *gr_gpu_object_at(l->gpu, *id);
    gr_buffer_desc buffer = {.size = object.size, .data = object.bytes};
    gr_command create = {GR_COMMAND_CREATE_BUFFER, l->count + 1, .buffer = &buffer};
    if (object.image) create.kind = GR_COMMAND_CREATE_TEXTURE, create.texture = &object.image->desc;
    if (object.shader) {
        create.kind = GR_COMMAND_CREATE_SHADER;
        create.shader = (gr_shader_code){object.shader->spirv.listing.words, object.shader->word_count};
    }
    GR_TRY(run(l, &create));
    *id = ++l->count;
    return object.image ? lend_texels(l, (gr_texture){object.id}, (gr_texture){*id}) : GR_OK;
}

static gr_status lend_stage(loan *l, gr_stage_desc *stage) {
    const gr_spirv_shader *shader = gr_gpu_shader_of(l->gpu, stage);
    if (!shader) return GR_OK;
    GR_EACH_BIT(slot, shader->listing.info.texture_mask) {
        if (slot < stage->texture_count) l->textures[slot] = stage->textures[slot];
        GR_TRY(lend(l, &l->textures[slot].texture.id));
    }
    GR_EACH_BIT(slot, shader->listing.info.buffer_mask) {
        if (slot < stage->buffer_count) l->buffers[slot] = stage->buffers[slot];
        GR_TRY(lend(l, &l->buffers[slot].buffer.id));
    }
    GR_EACH_BIT(slot, shader->listing.info.image_mask) {
        if (slot < stage->image_count) l->images[slot] = stage->images[slot];
        GR_TRY(lend(l, &l->images[slot].texture.id));
    }
    stage->textures = l->textures;
    stage->buffers = l->buffers;
    stage->images = l->images;
    return lend(l, &stage->shader.id);
}

static gr_status lend_all(loan *l) {
    uint32_t used = 0;
    for (uint32_t i = 0; i < l->desc.attribute_count; i++) used |= 1u << l->desc.attributes[i].stream;
    GR_EACH_BIT(i, used) {
        l->streams[i] = l->desc.streams[i];
        GR_TRY(lend(l, &l->streams[i].source.buffer.id));
    }
    l->desc.streams = l->streams;
    return lend_stage(l, &l->desc.vertex);
}

gr_status gr_gpu_on_cpu(gr_gpu *gpu, const gr_command *command) {
    if (!gpu->cpu) {
        gr_isa isa = GR_ISA_DEFAULT;
        GR_TRY(gr_isa_resolve(GR_ISA_DEFAULT, &isa, gpu->error));
        GR_TRY(gr_cpu_sink_create(1, isa, &gpu->cpu, gpu->error));
    }
    loan l = {.gpu = gpu, .desc = *command->draw};
    gr_command lent = *command;
    lent.draw = &l.desc;
    gr_status status = lend_all(&l);
    if (status == GR_OK) status = run(&l, &lent);
    for (; l.count; l.count--) (void)run(&l, &(gr_command){.kind = GR_COMMAND_DESTROY, .object = l.count});
    return status;
}
