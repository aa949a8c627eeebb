/* The public calls that clear, draw and dispatch: their checks and their defaults. */
#include "core/bindings.h"

enum { MAX_VIEWPORT = 65536, MAX_GROUPS = 65535 };

/* Far above real use, but below most counts that come from stale or damaged memory, which would run for hours. */
enum { MAX_INSTANCES = 1 << 24, MAX_PRIMITIVES = 1 << 28, MAX_ALL_GROUPS = 1 << 24 };

static gr_status check_amount(gr_context *context, const char *use, uint64_t amount, const char *what, int most) {
    if (amount <= (uint64_t)most) return GR_OK;
    return gr_fail(&context->error, GR_ERR_LIMIT, "%s: it has %" PRIu64 " %s; the most is %d", use, amount, what, most);
}

gr_status gr_clear(gr_context *context, const gr_clear_desc *desc) {
    GR_NEEDS(context, desc);
    GR_CHECK_RESERVED(gr_clear_desc, desc, &context->error);
    gr_clear_desc full = *desc;
    uint32_t all = GR_CLEAR_COLOR | GR_CLEAR_DEPTH | GR_CLEAR_STENCIL;
    GR_CHECK_AT_MOST(context, "clear", desc->planes, all);
    GR_CHECK_AT_MOST(context, "clear", desc->kept_channels, GR_CHANNEL_ALL);
    GR_TRY(gr_check_framebuffer(context, &full.framebuffer));
    if (!full.planes) full.planes = all;
    return gr_submit(context, &(gr_command){.kind = GR_COMMAND_CLEAR, .clear = &full});
}

static gr_status check_stencil(gr_context *context, const gr_stencil_face *face) {
    GR_CHECK_AT_MOST(context, "stencil", face->compare, GR_COMPARE_ALWAYS);
    GR_CHECK_AT_MOST(context, "stencil", face->fail, GR_STENCIL_DECREMENT_WRAP);
    GR_CHECK_AT_MOST(context, "stencil", face->depth_fail, GR_STENCIL_DECREMENT_WRAP);
    GR_CHECK_AT_MOST(context, "stencil", face->pass, GR_STENCIL_DECREMENT_WRAP);
    return GR_OK;
}

static gr_status check_equation(gr_context *context, const gr_blend_equation *equation) {
    GR_CHECK_AT_MOST(context, "blend", equation->op, GR_BLEND_MAX);
    GR_CHECK_AT_MOST(context, "blend", equation->source, GR_BLEND_INV_SRC1_ALPHA);
    GR_CHECK_AT_MOST(context, "blend", equation->destination, GR_BLEND_INV_SRC1_ALPHA);
    return GR_OK;
}

static gr_status check_state(gr_context *context, const gr_draw_desc *desc) {
    GR_CHECK_RESERVED(gr_raster_state, &desc->raster, &context->error);
    GR_CHECK_AT_MOST(context, "draw", desc->raster.cull, GR_CULL_FRONT);
    GR_CHECK_AT_MOST(context, "draw", desc->raster.fill_mode, GR_FILL_POINTS);
    GR_CHECK_AT_MOST(context, "draw", desc->alpha_test.compare, GR_COMPARE_ALWAYS);
    GR_CHECK_AT_MOST(context, "draw", desc->alpha_test.bits, 16);
    GR_CHECK_AT_MOST(context, "draw", desc->depth.compare, GR_COMPARE_ALWAYS);
    GR_TRY(check_stencil(context, &desc->stencil.front));
    GR_TRY(check_stencil(context, &desc->stencil.back));
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++) {
        if (!desc->framebuffer.color[i].texture.id) continue;
        GR_CHECK_AT_MOST(context, "draw", desc->blend[i].kept_channels, GR_CHANNEL_ALL);
        GR_CHECK_AT_MOST(context, "draw", desc->blend[i].logic_op, GR_LOGIC_SET);
        GR_TRY(check_equation(context, &desc->blend[i].color));
        GR_TRY(check_equation(context, &desc->blend[i].alpha));
    }
    const gr_object *query = NULL;
    return desc->query.id ? gr_object_find(context, GR_OBJECT_QUERY, desc->query.id, "draw", &query) : GR_OK;
}

static gr_status check_geometry(gr_context *context, const gr_draw_desc *desc) {
    GR_CHECK_AT_MOST(context, "draw", desc->topology, GR_POINTS);
    GR_CHECK_AT_MOST(context, "draw", desc->index_type, GR_INDEX_U32);
    GR_CHECK_AT_MOST(context, "draw", desc->clip_mask, (1u << GR_MAX_CLIP_PLANES) - 1);
    if (desc->index_type) GR_TRY(gr_check_source(context, &desc->indices, "indices"));
    if (desc->fixed_transform) GR_CHECK_AT_MOST(context, "draw", desc->fixed_transform->location, GR_MAX_LOCATIONS - 1);
    if (desc->fixed_transform && desc->raster.screen_space)
        return GR_REFUSE(context, "draw: a fixed transform gives clip space, so raster.screen_space must be off");
    uint64_t primitives = (uint64_t)gr_primitive_count(desc->topology, desc->count) * desc->instance_count;
    GR_TRY(check_amount(context, "draw", desc->instance_count, "instances", MAX_INSTANCES));
    GR_TRY(check_amount(context, "draw", primitives, "primitives", MAX_PRIMITIVES));
    return gr_check_vertex_input(context, desc);
}

/* Floats are looked at by their bits, since the caller's floating-point mode is still in force here. */
static uint32_t magnitude(float x) { return gr_float_bits(x) & INT32_MAX; }

static gr_status check_viewport(gr_context *context, const gr_viewport *v) {
    const float fields[] = {v->x, v->y, v->width, v->height, v->min_depth, v->max_depth};
    static const char *const names[] = {"x", "y", "width", "height", "min_depth", "max_depth"};
    for (size_t i = 0; i < GR_COUNT_OF(fields); i++)
        if (magnitude(fields[i]) > gr_float_bits(MAX_VIEWPORT))
            return GR_REFUSE(context, "draw: viewport.%s is %g; use -%d to %d", names[i], (double)fields[i],
                             MAX_VIEWPORT, MAX_VIEWPORT);
    return GR_OK;
}

static void fill_defaults(gr_draw_desc *desc) {
    gr_viewport *viewport = &desc->viewport;
    if (!magnitude(viewport->width)) {
        viewport->x = viewport->y = 0;
        viewport->width = (float)desc->framebuffer.width;
        viewport->height = (float)desc->framebuffer.height;
    }
    if (!viewport->has_depth_range) viewport->min_depth = 0, viewport->max_depth = 1;
    if (!desc->instance_count) desc->instance_count = 1;
    if (!magnitude(desc->raster.point_size)) desc->raster.point_size = 1;
    if (!magnitude(desc->raster.line_width)) desc->raster.line_width = 1;
}

gr_status gr_draw(gr_context *context, const gr_draw_desc *desc) {
    GR_NEEDS(context, desc);
    gr_draw_desc full = *desc;
    GR_TRY(gr_check_framebuffer(context, &full.framebuffer));
    fill_defaults(&full);
    GR_TRY(check_viewport(context, &full.viewport));
    GR_TRY(check_geometry(context, &full));
    GR_TRY(gr_check_stage(context, &full.fragment, GR_STAGE_FRAGMENT));
    GR_TRY(check_state(context, &full));
    return gr_submit(context, &(gr_command){.kind = GR_COMMAND_DRAW, .draw = &full});
}

gr_status gr_shade_vertices(gr_context *context, const gr_draw_desc *desc, gr_shaded_vertex *vertices) {
    GR_NEEDS(context, desc && vertices);
    GR_TRY(gr_check_vertex_input(context, desc));
    return gr_submit(context, &(gr_command){.kind = GR_COMMAND_SHADE_VERTICES, .draw = desc, .output = vertices});
}

/* An index past the end of its source is zero. */
static gr_status read_index(gr_context *context, const gr_draw_desc *desc, uint64_t place, uint32_t *index) {
    const gr_source *source = &desc->indices;
    uint32_t bytes = 1u << (desc->index_type - GR_INDEX_U8);
    uint32_t size = source->buffer.id ? context->objects[gr_handle_slot(source->buffer.id)].buffer_size : source->size;
    uint64_t at = source->offset + place * bytes;
    *index = 0;
    if (at + bytes > size) return GR_OK;
    if (source->buffer.id) return gr_buffer_read(context, source->buffer, (uint32_t)at, bytes, index);
    memcpy(index, (const uint8_t *)source->data + at, bytes);
    return GR_OK;
}

gr_status gr_clip_vertices(gr_context *context, const gr_draw_desc *desc, uint32_t instance, uint32_t first,
                           uint32_t count, gr_clip_vertex *vertices) {
    GR_NEEDS(context, desc && vertices);
    GR_TRY(check_geometry(context, desc));
    GR_CHECK_AT_MOST(context, "clip vertices", instance, gr_max_u32(desc->instance_count, 1) - 1);
    GR_CHECK_AT_MOST(context, "clip vertices", first, desc->count);
    GR_CHECK_AT_MOST(context, "clip vertices", count, desc->count - first);
    for (uint32_t i = 0; i < count; i++) {
        vertices[i].id = desc->first + first + i;
        if (!desc->index_type) continue;
        GR_TRY(read_index(context, desc, (uint64_t)desc->first + first + i, &vertices[i].id));
        vertices[i].id += (uint32_t)desc->base_vertex;
    }
    gr_draw_desc part = *desc;
    part.count = count;
    return gr_submit(
        context,
        &(gr_command){.kind = GR_COMMAND_CLIP_VERTICES, .draw = &part, .input = &instance, .output = vertices});
}

gr_status gr_dispatch(gr_context *context, const gr_dispatch_desc *desc) {
    GR_NEEDS(context, desc);
    GR_CHECK_RESERVED(gr_dispatch_desc, desc, &context->error);
    gr_dispatch_desc full = *desc;
    for (int i = 0; i < 3; i++) {
        GR_CHECK_AT_MOST(context, "dispatch", desc->groups[i], MAX_GROUPS);
        if (!full.groups[i]) full.groups[i] = 1;
    }
    uint64_t groups = (uint64_t)full.groups[0] * full.groups[1] * full.groups[2];
    GR_TRY(check_amount(context, "dispatch", groups, "groups", MAX_ALL_GROUPS));
    GR_TRY(gr_check_stage(context, &full.compute, GR_STAGE_COMPUTE));
    return gr_submit(context, &(gr_command){.kind = GR_COMMAND_DISPATCH, .dispatch = &full});
}
