#include "core/bindings.h"

static gr_status check_attachment(gr_context *context, gr_framebuffer *framebuffer, const gr_attachment *attachment,
                                  uint32_t *samples) {
    bool depth = attachment == &framebuffer->depth;
    const char *use = depth ? "depth target" : "colour target";
    const gr_object *object = NULL;
    GR_TRY(gr_texture_find(context, attachment->texture, attachment->level, use, &object));
    const gr_format_info *format = &gr_formats[object->texture.format];
    if (!format->renderable || format->depth != depth)
        return GR_REFUSE(context, "%s \"%s\": the format %s cannot be one", use, object->label, format->name);
    gr_box whole = gr_level_box(&object->texture, attachment->level);
    GR_CHECK_AT_MOST(context, use, attachment->layer, whole.depth - 1);
    if (*samples && *samples != object->texture.samples)
        return GR_REFUSE(context, "%s \"%s\": it has %" PRIu32 " samples, and another target has %" PRIu32, use,
                         object->label, object->texture.samples, *samples);
    *samples = object->texture.samples;
    framebuffer->width = gr_min_u32(framebuffer->width, whole.width);
    framebuffer->height = gr_min_u32(framebuffer->height, whole.height);
    return GR_OK;
}

gr_status gr_check_framebuffer(gr_context *context, gr_framebuffer *framebuffer) {
    GR_CHECK_RESERVED(gr_framebuffer, framebuffer, &context->error);
    GR_CHECK_AT_MOST(context, "framebuffer", framebuffer->width, GR_MAX_SIZE);
    GR_CHECK_AT_MOST(context, "framebuffer", framebuffer->height, GR_MAX_SIZE);
    bool sized = framebuffer->width && framebuffer->height;
    if (!framebuffer->width) framebuffer->width = GR_MAX_SIZE;
    if (!framebuffer->height) framebuffer->height = GR_MAX_SIZE;
    uint32_t samples = 0;
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++) {
        const gr_attachment *color = &framebuffer->color[i];
        if (!color->texture.id) continue;
        GR_TRY(check_attachment(context, framebuffer, color, &samples));
        for (uint32_t j = 0; j < i; j++)
            if (memcmp(color, &framebuffer->color[j], sizeof *color) == 0)
                return GR_REFUSE(context, "framebuffer: colour targets %" PRIu32 " and %" PRIu32 " are the same", j, i);
    }
    if (framebuffer->depth.texture.id) GR_TRY(check_attachment(context, framebuffer, &framebuffer->depth, &samples));
    if (!samples && !sized) return GR_REFUSE(context, "framebuffer: give it an attachment, or a width and a height");
    return GR_OK;
}

static gr_status check_sampler(gr_context *context, const gr_sampler *sampler, const char *use) {
    GR_CHECK_RESERVED(gr_sampler, sampler, &context->error);
    GR_CHECK_AT_MOST(context, use, sampler->min_filter, GR_FILTER_LINEAR);
    GR_CHECK_AT_MOST(context, use, sampler->mag_filter, GR_FILTER_LINEAR);
    GR_CHECK_AT_MOST(context, use, sampler->mip_filter, GR_MIP_LINEAR);
    GR_CHECK_AT_MOST(context, use, sampler->max_anisotropy, 16);
    GR_CHECK_AT_MOST(context, use, sampler->compare, GR_COMPARE_ALWAYS);
    for (int i = 0; i < 3; i++) GR_CHECK_AT_MOST(context, use, sampler->address[i], GR_ADDRESS_MIRROR_HALF_BORDER);
    return GR_OK;
}

static gr_status check_texture(gr_context *context, const gr_texture_binding *binding) {
    static const char use[] = "texture binding";
    const gr_object *object = NULL;
    GR_CHECK_RESERVED(gr_texture_binding, binding, &context->error);
    GR_TRY(check_sampler(context, &binding->sampler, use));
    for (int i = 0; i < 4; i++) GR_CHECK_AT_MOST(context, use, binding->swizzle[i], GR_SWIZZLE_ONE);
    if (!binding->texture.id) return GR_OK;
    GR_TRY(gr_texture_find(context, binding->texture, binding->first_level, use, &object));
    GR_CHECK_AT_MOST(context, use, binding->level_count, object->texture.levels - binding->first_level);
    return GR_OK;
}

static gr_status check_buffer(gr_context *context, const gr_buffer_binding *binding) {
    static const char use[] = "storage buffer";
    const gr_object *object = NULL;
    if (!binding->buffer.id) return GR_OK;
    GR_TRY(gr_object_find(context, GR_OBJECT_BUFFER, binding->buffer.id, use, &object));
    GR_CHECK_AT_MOST(context, use, binding->offset, object->buffer_size);
    GR_CHECK_AT_MOST(context, use, binding->size, object->buffer_size - binding->offset);
    if (binding->offset % 4 == 0) return GR_OK;
    return GR_REFUSE(context, "%s \"%s\": offset is %" PRIu32 "; use a multiple of 4", use, object->label,
                     binding->offset);
}

static gr_status check_image(gr_context *context, const gr_image_binding *binding) {
    const gr_object *object = NULL;
    GR_CHECK_RESERVED(gr_image_binding, binding, &context->error);
    if (!binding->texture.id) return GR_OK;
    GR_TRY(gr_texture_find(context, binding->texture, binding->level, "storage image", &object));
    if (!gr_formats[object->texture.format].block && object->texture.samples == 1) return GR_OK;
    return gr_fail(&context->error, GR_ERR_UNSUPPORTED, "storage image \"%s\": it is compressed or multisampled",
                   object->label);
}

static gr_status check_arrays(gr_context *context, const gr_stage_desc *stage, const char *use) {
    GR_CHECK_AT_MOST(context, use, stage->uniform_count, GR_MAX_UNIFORM_BLOCKS);
    GR_CHECK_AT_MOST(context, use, stage->texture_count, GR_MAX_TEXTURES);
    GR_CHECK_AT_MOST(context, use, stage->buffer_count, GR_MAX_STORAGE_BUFFERS);
    GR_CHECK_AT_MOST(context, use, stage->image_count, GR_MAX_STORAGE_IMAGES);
    if ((stage->uniform_count && !stage->uniforms) || (stage->texture_count && !stage->textures) ||
        (stage->buffer_count && !stage->buffers) || (stage->image_count && !stage->images))
        return GR_REFUSE(context, "%s: an array of bindings is NULL but has a count", use);
    for (uint32_t i = 0; i < stage->uniform_count; i++)
        if (stage->uniforms[i].size && !stage->uniforms[i].data)
            return GR_REFUSE(context, "%s: uniform block %" PRIu32 " has a size but no data", use, i);
    return GR_OK;
}

/* Only the slots that the shader names are looked at, here and by sinks, so a front end may leave the rest stale. */
gr_status gr_check_stage(gr_context *context, const gr_stage_desc *stage, gr_stage kind) {
    static const char *const names[] = {"vertex stage", "fragment stage", "compute stage"};
    GR_CHECK_RESERVED(gr_stage_desc, stage, &context->error);
    if (!stage->shader.id && kind != GR_STAGE_COMPUTE) return GR_OK;
    const gr_object *object = NULL;
    GR_TRY(gr_object_find(context, GR_OBJECT_SHADER, stage->shader.id, names[kind], &object));
    const gr_shader_info *info = &object->shader;
    if (info->stage != kind)
        return GR_REFUSE(context, "%s: shader \"%s\" is for the %s", names[kind], object->label, names[info->stage]);
    GR_TRY(check_arrays(context, stage, names[kind]));
    GR_EACH_BIT(slot, info->texture_mask) {
        if (slot < stage->texture_count) GR_TRY(check_texture(context, &stage->textures[slot]));
    }
    GR_EACH_BIT(slot, info->buffer_mask) {
        if (slot < stage->buffer_count) GR_TRY(check_buffer(context, &stage->buffers[slot]));
    }
    GR_EACH_BIT(slot, info->image_mask) {
        if (slot < stage->image_count) GR_TRY(check_image(context, &stage->images[slot]));
    }
    return GR_OK;
}

gr_status gr_check_source(gr_context *context, const gr_source *source, const char *use) {
    const gr_object *object = NULL;
    if (source->buffer.id) return gr_object_find(context, GR_OBJECT_BUFFER, source->buffer.id, use, &object);
    GR_CHECK_AT_MOST(context, use, source->size, INT32_MAX);
    return source->size && !source->data ? GR_REFUSE(context, "%s: it has a size but no data", use) : GR_OK;
}

static gr_status check_attribute(gr_context *context, const gr_draw_desc *draw, const gr_vertex_attribute *attribute) {
    GR_CHECK_RESERVED(gr_vertex_attribute, attribute, &context->error);
    GR_CHECK_AT_MOST(context, "draw", attribute->location, GR_MAX_LOCATIONS - 1);
    GR_CHECK_AT_MOST(context, "draw", attribute->type, GR_ATTRIBUTE_F11_11_10);
    GR_CHECK_AT_MOST(context, "draw", attribute->read, GR_READ_INTEGER);
    if (attribute->components < 1 || attribute->components > 4)
        return GR_REFUSE(context, "attribute %" PRIu32 ": components is %" PRIu32 "; use 1 to 4", attribute->location,
                         attribute->components);
    if (attribute->stream >= draw->stream_count)
        return GR_REFUSE(context, "attribute %" PRIu32 ": stream is %" PRIu32 ", but stream_count is %" PRIu32,
                         attribute->location, attribute->stream, draw->stream_count);
    GR_CHECK_RESERVED(gr_vertex_stream, &draw->streams[attribute->stream], &context->error);
    return gr_check_source(context, &draw->streams[attribute->stream].source, "vertex stream");
}

gr_status gr_check_vertex_input(gr_context *context, const gr_draw_desc *draw) {
    GR_CHECK_RESERVED(gr_draw_desc, draw, &context->error);
    GR_CHECK_AT_MOST(context, "draw", draw->stream_count, GR_MAX_STREAMS);
    GR_CHECK_AT_MOST(context, "draw", draw->attribute_count, GR_MAX_LOCATIONS);
    if ((draw->stream_count && !draw->streams) || (draw->attribute_count && !draw->attributes))
        return GR_REFUSE(context, "draw: streams or attributes is NULL but has a count");
    uint32_t locations = 0;
    for (uint32_t i = 0; i < draw->attribute_count; i++) {
        uint32_t location = draw->attributes[i].location;
        GR_TRY(check_attribute(context, draw, &draw->attributes[i]));
        if (locations >> location & 1)
            return GR_REFUSE(context, "draw: two attributes have location %" PRIu32, location);
        locations |= 1u << location;
    }
    return gr_check_stage(context, &draw->vertex, GR_STAGE_VERTEX);
}
