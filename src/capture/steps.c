/* A draw's arrays are valid only where the draw looks, so the rest is left out before the tables follow pointers. */
#include "capture/steps.h"
#include "capture/contents.h"

#include <stdlib.h>

/* Shaders read zeros past this much of a uniform block. */
enum { MOST_BLOCK_BYTES = 1 << 26 };

typedef struct stage_slots {
    gr_uniform_block uniforms[GR_MAX_UNIFORM_BLOCKS];
    gr_texture_binding textures[GR_MAX_TEXTURES];
    gr_buffer_binding buffers[GR_MAX_STORAGE_BUFFERS];
    gr_image_binding images[GR_MAX_STORAGE_IMAGES];
} stage_slots;

/* Copies the slots in `mask`, with zeros between them, and gives how many that makes. */
static uint32_t keep_slots(void *to, const void *from, size_t size, uint32_t mask, uint32_t count) {
    if (count < 32) mask &= (1u << count) - 1;
    count = mask ? 32 - (uint32_t)__builtin_clz(mask) : 0;
    memset(to, 0, count * size);
    GR_EACH_BIT(slot, mask) memcpy((uint8_t *)to + slot * size, (const uint8_t *)from + slot * size, size);
    return count;
}

static gr_stage_desc named_slots(const gr_context *context, const gr_stage_desc *given, stage_slots *slots) {
    if (!given->shader.id) return (gr_stage_desc){0};
    const gr_shader_info *info = &context->objects[gr_handle_slot(given->shader.id)].shader;
    gr_stage_desc stage = {
        .shader = given->shader,
        .uniforms = slots->uniforms,
        .textures = slots->textures,
        .buffers = slots->buffers,
        .images = slots->images,
        .uniform_count = keep_slots(slots->uniforms, given->uniforms, sizeof *given->uniforms, info->uniform_mask,
                                    given->uniform_count),
        .texture_count = keep_slots(slots->textures, given->textures, sizeof *given->textures, info->texture_mask,
                                    given->texture_count),
        .buffer_count =
            keep_slots(slots->buffers, given->buffers, sizeof *given->buffers, info->buffer_mask, given->buffer_count),
        .image_count =
            keep_slots(slots->images, given->images, sizeof *given->images, info->image_mask, given->image_count),
    };
    for (uint32_t i = 0; i < stage.uniform_count; i++)
        slots->uniforms[i].size = gr_min_u32(slots->uniforms[i].size, MOST_BLOCK_BYTES);
    return stage;
}

static gr_source used_source(gr_source source) {
    return source.buffer.id ? (gr_source){.buffer = source.buffer, .offset = source.offset} : source;
}

/* What any step holds that is not in its command. Only some kinds store it. */
static gr_step start_step(const gr_encoder *encoder, const gr_context *context) {
    return (gr_step){.scope = context->scopes.depth ? context->scopes.path : NULL, .left_out = encoder->left_out};
}

static void encode_draw(gr_encoder *encoder, const gr_context *context, const gr_draw_desc *given) {
    gr_step step = start_step(encoder, context);
    step.kind = GR_STEP_DRAW, step.draw = *given;
    gr_draw_desc *draw = &step.draw;
    stage_slots vertex, fragment;
    draw->vertex = named_slots(context, &given->vertex, &vertex);
    draw->fragment = named_slots(context, &given->fragment, &fragment);
    draw->indices = given->index_type ? used_source(given->indices) : (gr_source){0};

    gr_vertex_stream streams[GR_MAX_STREAMS];
    uint32_t stream_mask = 0;
    for (uint32_t i = 0; i < given->attribute_count; i++) stream_mask |= 1u << given->attributes[i].stream;
    draw->streams = streams;
    draw->stream_count = keep_slots(streams, given->streams, sizeof *streams, stream_mask, given->stream_count);
    for (uint32_t i = 0; i < draw->stream_count; i++) streams[i].source = used_source(streams[i].source);

    float planes[GR_MAX_CLIP_PLANES][4] = {{0}};
    bool has_planes = given->clip_planes &&
                      keep_slots(planes, given->clip_planes, sizeof *planes, given->clip_mask, GR_MAX_CLIP_PLANES);
    draw->clip_planes = has_planes ? (const float(*)[4])planes : NULL;
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++)
        if (!given->framebuffer.color[i].texture.id) draw->blend[i] = (gr_blend_state){0};
    gr_encode_step(encoder, &step);
}

static void encode_dispatch(gr_encoder *encoder, const gr_context *context, const gr_dispatch_desc *given) {
    stage_slots slots;
    gr_step step = {.kind = GR_STEP_DISPATCH, .dispatch = *given};
    step.dispatch.compute = named_slots(context, &given->compute, &slots);
    gr_encode_step(encoder, &step);
}

/* Packs the rows tightly. The region is inside a texture, and so under 2 GiB. */
static void encode_texels(gr_encoder *encoder, const gr_context *context, const gr_region *region, uint32_t sample,
                          const uint8_t *texels, gr_pitch pitch) {
    gr_format format = context->objects[gr_handle_slot(region->texture.id)].texture.format;
    size_t row = gr_format_row_bytes(format, region->box.width), rows = gr_format_row_count(format, region->box.height);
    size_t size = row * rows * region->box.depth;
    uint8_t *packed = NULL;
    if (pitch.row != row || pitch.slice != row * rows) {
        packed = malloc(size);
        if (!packed) {
            gr_chunks_fail(&encoder->out, GR_ERR_MEMORY, "out of memory for %zu bytes of texels", size);
            return;
        }
        for (size_t z = 0; z < region->box.depth; z++)
            for (size_t y = 0; y < rows; y++)
                memcpy(packed + (z * rows + y) * row, texels + z * pitch.slice + y * pitch.row, row);
    }
    gr_encode_step(encoder, &(gr_step){.kind = GR_STEP_WRITE_TEXTURE,
                                       .region = *region,
                                       .sample = sample,
                                       .data = packed ? packed : texels,
                                       .size = (uint32_t)size});
    free(packed);
}

void gr_encode_command(gr_encoder *encoder, const gr_context *context, const gr_command *command) {
    gr_step step = start_step(encoder, context);
    step.object = gr_handle_slot(command->object);
    if (step.object) step.label = context->objects[step.object].label;
    switch (command->kind) {
    case GR_COMMAND_CREATE_BUFFER:
        step.kind = GR_STEP_CREATE_BUFFER;
        step.buffer = *command->buffer;
        step.data = step.buffer.data;
        step.size = step.data ? step.buffer.size : 0;
        break;
    case GR_COMMAND_CREATE_SHADER:
        step.kind = GR_STEP_CREATE_SHADER;
        step.data = command->shader.words;
        step.size = (uint32_t)(command->shader.count * sizeof(uint32_t));
        break;
    case GR_COMMAND_WRITE_BUFFER:
        step.kind = GR_STEP_WRITE_BUFFER;
        step.offset = command->range.offset;
        step.data = command->input;
        step.size = command->range.size;
        break;
    case GR_COMMAND_CREATE_TEXTURE: step.kind = GR_STEP_CREATE_TEXTURE, step.texture = *command->texture; break;
    case GR_COMMAND_CREATE_QUERY: step.kind = GR_STEP_CREATE_QUERY; break;
    case GR_COMMAND_DESTROY: step.kind = GR_STEP_DESTROY; break;
    case GR_COMMAND_BLIT: step.kind = GR_STEP_BLIT, step.blit = *command->blit; break;
    case GR_COMMAND_CLEAR: step.kind = GR_STEP_CLEAR, step.clear = *command->clear; break;
    case GR_COMMAND_DRAW_POLYGONS: step.kind = GR_STEP_DRAW_POLYGONS, step.polygons = *command->polygons; break;
    case GR_COMMAND_APPLY_PALETTE:
        step.kind = GR_STEP_APPLY_PALETTE;
        step.palette = *command->palette;
        step.data = step.palette.colors;
        step.size = GR_PALETTE_BYTES;
        break;
    case GR_COMMAND_PRESENT: step.kind = GR_STEP_PRESENT; break;
    case GR_COMMAND_WRITE_TEXTURE:
        encode_texels(encoder, context, &command->texels.region, 0, command->input, command->texels.pitch);
        return;
    case GR_COMMAND_DRAW: encode_draw(encoder, context, command->draw); return;
    case GR_COMMAND_DISPATCH: encode_dispatch(encoder, context, command->dispatch); return;
    default: step.kind = GR_STEP_FINISH; break;
    }
    gr_encode_step(encoder, &step);
}

/* Sample 0 goes first, since writing it sets the others too. */
static void encode_levels(gr_encoder *encoder, const gr_context *context, uint64_t id, const gr_texture_desc *desc) {
    for (uint32_t level = 0; level < desc->levels; level++) {
        gr_region region = {{id}, level, gr_level_box(desc, level)};
        for (uint32_t sample = 0; sample < desc->samples; sample++) {
            gr_level plane = gr_contents_plane(context, id, level, sample);
            encode_texels(encoder, context, &region, sample, plane.texels,
                          (gr_pitch){plane.row_pitch, plane.slice_pitch});
        }
    }
}

void gr_encode_object(gr_encoder *encoder, const gr_context *context, uint32_t slot, gr_shader_code code) {
    const gr_object *object = &context->objects[slot];
    gr_command command = {.kind = GR_COMMAND_CREATE_QUERY, .object = slot};
    gr_buffer_desc buffer;
    if (object->kind == GR_OBJECT_BUFFER) {
        buffer = (gr_buffer_desc){.size = object->buffer_size, .data = gr_contents(context, slot)->bytes};
        command.kind = GR_COMMAND_CREATE_BUFFER, command.buffer = &buffer;
    }
    if (object->kind == GR_OBJECT_TEXTURE) command.kind = GR_COMMAND_CREATE_TEXTURE, command.texture = &object->texture;
    if (object->kind == GR_OBJECT_SHADER) command.kind = GR_COMMAND_CREATE_SHADER, command.shader = code;
    gr_encode_command(encoder, context, &command);
    if (object->kind == GR_OBJECT_TEXTURE) encode_levels(encoder, context, slot, &object->texture);
}
