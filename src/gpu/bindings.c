/* What a stage reads and writes: its parameters, textures, storage buffers and storage images. */
#include "gpu/layer.h"

static const gr_shader_info no_shader;

static const gr_shader_info *info_of(const gr_spirv_shader *shader) {
    return shader ? &shader->listing.info : &no_shader;
}

/* Those of the slots in `mask` that the caller has filled. */
static uint32_t given(uint32_t mask, uint32_t count) { return count < 32 ? mask & ((1u << count) - 1) : mask; }

bool gr_gpu_stage_stands_alone(const gr_gpu *gpu, const gr_stage_desc *stage, const gr_gpu_aim *aim) {
    const gr_shader_info *info = info_of(gr_gpu_shader_of(gpu, stage));
    bool alone = info->in_order || info->has_effects;
    GR_EACH_BIT(slot, given(info->texture_mask, stage->texture_count)) {
        alone |= gr_gpu_aim_has(aim, gr_gpu_image_of(gpu, stage->textures[slot].texture));
    }
    GR_EACH_BIT(slot, given(info->image_mask, stage->image_count)) {
        alone |= gr_gpu_aim_has(aim, gr_gpu_image_of(gpu, stage->images[slot].texture));
    }
    return alone;
}

/* Whether it mixes texels, as opposed to the outcomes of comparing them. */
static bool filters(const gr_sampler *sampler) {
    return sampler->compare == GR_COMPARE_OFF &&
           (sampler->min_filter == GR_FILTER_LINEAR || sampler->mag_filter == GR_FILTER_LINEAR ||
            sampler->mip_filter == GR_MIP_LINEAR);
}

/* The image that a look-up reads, and whether its view decodes sRGB. */
static gr_status image_to_sample(gr_gpu *gpu, const gr_texture_binding *binding, const gr_gpu_aim *aim,
                                 gr_gpu_image **image, bool *srgb) {
    gr_gpu_image *own = *image = gr_gpu_image_of(gpu, binding->texture);
    const gr_format_info *format = &gr_formats[own->desc.format];
    bool shadow = binding->sampler.compare != GR_COMPARE_OFF && !gr_format_is_integer(format);
    bool encoded = binding->srgb && !shadow && gr_gpu_has_srgb(own->desc.format);
    *srgb = false;
    if (own->desc.format == GR_FORMAT_S8)
        return gr_gpu_stand_in(gpu, binding->texture, GR_FORMAT_R8_UINT, false, image);
    if (shadow && !format->depth) return gr_gpu_stand_in(gpu, binding->texture, GR_FORMAT_D32F, false, image);
    if (format->depth && own->desc.samples == 1 && filters(&binding->sampler) &&
        !(gpu->limits.formats[own->held][0] & GR_GPU_FILTERED))
        return gr_gpu_stand_in(gpu, binding->texture, GR_FORMAT_R32F, false, image);
    if (encoded && !(gpu->limits.formats[own->held][1] & GR_GPU_SAMPLED))
        return gr_gpu_stand_in(gpu, binding->texture, GR_FORMAT_RGBA32F, true, image);
    *srgb = encoded;
    if (!aim || !gr_gpu_aim_has(aim, own)) return GR_OK;
    GR_TRY(gr_gpu_image_copy(gpu, own, binding->first_level, binding->level_count, image));
    gr_gpu_image_retire(gpu, *image);
    return GR_OK;
}

static gr_status fit_sampler(gr_gpu *gpu, const gr_gpu_image *image, gr_texture_kind kind, gr_sampler *sampler) {
    if (gr_format_is_integer(&gr_formats[image->held]) || image->desc.samples > 1) {
        sampler->min_filter = sampler->mag_filter = GR_FILTER_NEAREST;
        if (sampler->mip_filter == GR_MIP_LINEAR) sampler->mip_filter = GR_MIP_NEAREST;
    }
    bool anisotropic = sampler->min_filter == GR_FILTER_LINEAR && kind != GR_TEXTURE_VOLUME;
    sampler->max_anisotropy = anisotropic ? gr_max_u32(sampler->max_anisotropy, 1) : 1;
    sampler->max_anisotropy = gr_min_u32(sampler->max_anisotropy, gr_max_u32(gpu->limits.max_anisotropy, 1));
    bool linear = sampler->min_filter == GR_FILTER_LINEAR || sampler->mag_filter == GR_FILTER_LINEAR;
    if (filters(sampler) && !(gpu->limits.formats[image->held][0] & GR_GPU_FILTERED))
        return GR_GPU_REFUSE(gpu, "filter %s on this device", gr_format_name(image->desc.format));
    sampler->seamless |= !linear || (kind != GR_TEXTURE_CUBE && kind != GR_TEXTURE_CUBE_ARRAY);
    if (sampler->seamless || gpu->limits.unseamed_cubes) return GR_OK;
    return GR_GPU_REFUSE(gpu, "%s", "clamp a filter to each face of a cube on this device");
}

static gr_status bind_texture(gr_gpu *gpu, gr_gpu_stage *stage, uint32_t slot, const gr_gpu_aim *aim, bool flat_cubes,
                              gr_gpu_binding bound[2]) {
    gr_texture_binding binding = stage->desc->textures[slot];
    gr_gpu_image *image = gr_gpu_image_of(gpu, binding.texture);
    gr_texture_desc desc = image->desc;
    if (!binding.level_count) binding.level_count = desc.levels - binding.first_level;
    if (flat_cubes && desc.kind != GR_TEXTURE_VOLUME) desc.kind = GR_TEXTURE_2D_ARRAY;
    image->used_in_run = gpu->run_number;
    gr_gpu_view_desc view = {.kind = desc.kind,
                             .first_level = binding.first_level,
                             .level_count = binding.level_count,
                             .layer_count = desc.kind == GR_TEXTURE_VOLUME ? 1 : desc.depth,
                             .use = GR_GPU_SAMPLED};
    GR_TRY(image_to_sample(gpu, &binding, aim, &image, &view.srgb));
    GR_TRY(gr_gpu_view_for(gpu, image, view, &bound[0].view));
    if (desc.format == GR_FORMAT_S8 || image->desc.format == GR_FORMAT_D32F) desc.format = image->desc.format;
    gr_sampler sampler;
    gr_spirv_set_texture(&stage->spirv, slot, &desc, &binding, &gpu->limits, &sampler);
    GR_TRY(fit_sampler(gpu, image, desc.kind, &sampler));
    GR_TRY(gr_gpu_sampler_for(gpu, &sampler, &bound[0].sampler));
    if (!stage->spirv.key.textures[slot].own_border) return GR_OK;
    bool integer = gr_format_is_integer(&gr_formats[image->held]);
    for (int c = 0; c < 4; c++) sampler.border.u[c] = integer ? 1 : gr_float_bits(1);
    bound[1].view = bound[0].view;
    return gr_gpu_sampler_for(gpu, &sampler, &bound[1].sampler);
}

static gr_status bind_image(gr_gpu *gpu, gr_gpu_stage *stage, uint32_t slot) {
    const gr_image_binding *binding = &stage->desc->images[slot];
    const gr_gpu_image *image = gr_gpu_image_of(gpu, binding->texture);
    gr_box box = gr_gpu_level_box(image, binding->level);
    gr_spirv_set_image(&stage->spirv, slot, image->desc.format, (uint32_t[]){box.width, box.height, box.depth});
    GR_EACH_BIT(other, given(info_of(stage->shader)->image_mask, slot)) {
        const gr_image_binding *earlier = &stage->desc->images[other];
        if (earlier->texture.id == binding->texture.id && earlier->level == binding->level)
            stage->images[slot] = stage->images[other];
    }
    if (stage->images[slot].buffer) return GR_OK;
    uint8_t *texels = NULL;
    size_t size = 0;
    GR_TRY(gr_gpu_read_level(gpu, binding->texture, binding->level, &texels, &size));
    GR_TRY(gr_gpu_take(gpu, size, &stage->images[slot]));
    memcpy(stage->images[slot].bytes, texels, size);
    return GR_OK;
}

/* Slots that name one buffer share a copy of all of it. One that will be written is shared with nothing earlier. */
static gr_status bind_buffers(gr_gpu *gpu, gr_gpu_stage *stage) {
    const gr_buffer_binding *bindings = stage->desc->buffers;
    uint32_t slots = given(info_of(stage->shader)->buffer_mask, stage->desc->buffer_count);
    GR_EACH_BIT(slot, slots ? slots & stage->shader->written_buffers : 0) {
        if (bindings[slot].buffer.id) gr_gpu_object_at(gpu, bindings[slot].buffer.id)->copy_epoch = 0;
    }
    GR_EACH_BIT(slot, slots) {
        if (!bindings[slot].buffer.id) continue;
        gr_gpu_object *buffer = gr_gpu_object_at(gpu, bindings[slot].buffer.id);
        GR_TRY(gr_gpu_buffer_copy(gpu, buffer, &(uint32_t){0}, buffer->size, &stage->buffers[slot]));
        uint32_t size = bindings[slot].size ? bindings[slot].size : buffer->size - bindings[slot].offset;
        stage->spirv.params.buffers[slot].start = bindings[slot].offset / 4;
        stage->spirv.params.buffers[slot].count = size / 4;
    }
    return GR_OK;
}

static gr_gpu_binding binding_of(gr_gpu_span span) {
    return (gr_gpu_binding){.buffer = span.buffer, .offset = span.offset, .size = span.size};
}

gr_status gr_gpu_bind(gr_gpu *gpu, gr_gpu_stage *stage, const gr_gpu_aim *aim, const gr_gpu_span *streams,
                      bool flat_cubes) {
    const gr_stage_desc *desc = stage->desc;
    const gr_shader_info *info = info_of(stage->shader);
    gr_gpu_binding textures[GR_MAX_TEXTURES][2] = {{{0}}};
    GR_EACH_BIT(slot, given(info->texture_mask, desc->texture_count)) {
        if (desc->textures[slot].texture.id) GR_TRY(bind_texture(gpu, stage, slot, aim, flat_cubes, textures[slot]));
    }
    GR_EACH_BIT(slot, given(info->image_mask, desc->image_count)) {
        if (desc->images[slot].texture.id) GR_TRY(bind_image(gpu, stage, slot));
    }
    GR_TRY(bind_buffers(gpu, stage));
    if (!gr_spirv_size_params(&stage->spirv, stage->shader, desc))
        return GR_GPU_REFUSE(gpu, "%s", "take 1 GiB of uniforms");
    gr_gpu_span params;
    GR_TRY(gr_gpu_take(gpu, stage->spirv.key.param_bytes, &params));
    gr_spirv_write_params(&stage->spirv, stage->shader, desc, params.bytes);

    gr_spirv_source sources[GR_GPU_MAX_BINDINGS];
    uint32_t count = gr_spirv_sources(stage->shader, &stage->spirv.key, sources);
    stage->bindings = gr_arena_alloc(&gpu->arena, gr_max_u32(count, 1) * sizeof *stage->bindings);
    if (!stage->bindings) return gr_gpu_no_memory(gpu, "bindings");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = sources[i].slot;
        gr_gpu_binding *binding = &stage->bindings[i];
        switch (sources[i].kind) {
        case GR_SPIRV_PARAMS: *binding = binding_of(params); break;
        case GR_SPIRV_STATUS: *binding = binding_of(gpu->status); break;
        case GR_SPIRV_STREAM: *binding = binding_of(streams ? streams[slot] : gpu->status); break;
        case GR_SPIRV_BUFFER:
            *binding = binding_of(stage->buffers[slot].buffer ? stage->buffers[slot] : gpu->status);
            break;
        case GR_SPIRV_IMAGE: *binding = binding_of(stage->images[slot]); break;
        default: *binding = textures[slot][sources[i].kind == GR_SPIRV_WHITE];
        }
    }
    return GR_OK;
}

gr_status gr_gpu_collect(gr_gpu *gpu, const gr_gpu_stage *stage) {
    if (!info_of(stage->shader)->has_effects) return GR_OK;
    GR_TRY(gr_gpu_wait(gpu));
    GR_EACH_BIT(slot, stage->shader->written_buffers) {
        if (!stage->buffers[slot].buffer) continue;
        gr_gpu_object *buffer = gr_gpu_object_at(gpu, stage->desc->buffers[slot].buffer.id);
        memcpy(buffer->bytes, stage->buffers[slot].bytes, buffer->size);
    }
    GR_EACH_BIT(slot, stage->shader->written_images) {
        if (!stage->images[slot].buffer) continue;
        const gr_image_binding *binding = &stage->desc->images[slot];
        const gr_gpu_image *image = gr_gpu_image_of(gpu, binding->texture);
        gr_region region = {binding->texture, binding->level, gr_gpu_level_box(image, binding->level)};
        GR_TRY(
            gr_gpu_write(gpu, &region, stage->images[slot].bytes, gr_gpu_tight_pitch(image->desc.format, region.box)));
    }
    return GR_OK;
}
