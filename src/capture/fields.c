/* A field's place in its table is its number in files, so only append, and let zero mean what its absence meant. */
#include "capture/fields.h"
#include "base/util.h"

#include <goldrast/inspect.h>

#define SIZE(T, m) sizeof(((T *)0)->m)
#define PLACE(T, m, kind) .name = #m, .type = (kind), .offset = offsetof(T, m)
#define IN_PLACE(T, m, kind, n) PLACE(T, m, kind), .size = SIZE(T, m) / (n), .elements = (n)
#define POINTER(T, m, kind) PLACE(T, m, kind), .size = sizeof(void *), .elements = 1

/* clang-format off */
#define ENUMS(T, m, n, last) {IN_PLACE(T, m, GR_FIELD_NUMBER, n), .most = (last)}
#define WORDS(T, m, n) ENUMS(T, m, n, UINT32_MAX)
#define AT_MOST(T, m, last) ENUMS(T, m, 1, last)
#define NUMBER(T, m) AT_MOST(T, m, UINT64_MAX >> (64 - 8 * SIZE(T, m)))
#define BOOLEAN(T, m) AT_MOST(T, m, 1)
#define HANDLE(T, m) {IN_PLACE(T, m, GR_FIELD_HANDLE, 1)}
#define STRUCTS(T, m, of, n) {IN_PLACE(T, m, GR_FIELD_STRUCT, n), .layout = &(of)}
#define STRUCT(T, m, of) STRUCTS(T, m, of, 1)
#define OPTIONAL(T, m, of) {POINTER(T, m, GR_FIELD_OPTIONAL), .layout = &(of)}
#define LIST(T, m, of, n, limit) \
    {POINTER(T, m, GR_FIELD_LIST), .layout = &(of), .count_offset = offsetof(T, n), .most = (limit)}
#define PACKED(T, m, n, bytes) {POINTER(T, m, GR_FIELD_BLOB), .count_offset = offsetof(T, n), .item_size = (bytes)}
#define BLOB(T, m, n) PACKED(T, m, n, 1)
#define TEXT(T, m, bytes) {POINTER(T, m, GR_FIELD_LABEL), .most = (bytes)}
#define LABEL(T, m) TEXT(T, m, GR_CAPTURE_MAX_LABEL)
#define OBJECT AT_MOST(gr_step, object, GR_CAPTURE_MAX_OBJECT)

#define LAYOUT(name, T, ...) \
    static const gr_field name##_fields[] = {__VA_ARGS__}; \
    static const gr_layout name = {name##_fields, GR_COUNT_OF(name##_fields), sizeof(T)}

typedef struct all_planes {
    float planes[GR_MAX_CLIP_PLANES][4];
} all_planes;

LAYOUT(rect, gr_rect,
    NUMBER(gr_rect, x),
    NUMBER(gr_rect, y),
    NUMBER(gr_rect, width),
    NUMBER(gr_rect, height));

LAYOUT(box, gr_box,
    NUMBER(gr_box, x),
    NUMBER(gr_box, y),
    NUMBER(gr_box, z),
    NUMBER(gr_box, width),
    NUMBER(gr_box, height),
    NUMBER(gr_box, depth));

LAYOUT(region, gr_region,
    HANDLE(gr_region, texture),
    NUMBER(gr_region, level),
    STRUCT(gr_region, box, box));

LAYOUT(attachment, gr_attachment,
    HANDLE(gr_attachment, texture),
    NUMBER(gr_attachment, level),
    NUMBER(gr_attachment, layer));

LAYOUT(framebuffer, gr_framebuffer,
    STRUCTS(gr_framebuffer, color, attachment, GR_MAX_TARGETS),
    STRUCT(gr_framebuffer, depth, attachment),
    NUMBER(gr_framebuffer, width),
    NUMBER(gr_framebuffer, height),
    NUMBER(gr_framebuffer, srgb_mask));

LAYOUT(source, gr_source,
    HANDLE(gr_source, buffer),
    BLOB(gr_source, data, size),
    NUMBER(gr_source, offset));

LAYOUT(stream, gr_vertex_stream,
    STRUCT(gr_vertex_stream, source, source),
    NUMBER(gr_vertex_stream, stride),
    NUMBER(gr_vertex_stream, divisor));

LAYOUT(attribute, gr_vertex_attribute,
    NUMBER(gr_vertex_attribute, location),
    NUMBER(gr_vertex_attribute, stream),
    NUMBER(gr_vertex_attribute, offset),
    NUMBER(gr_vertex_attribute, components),
    AT_MOST(gr_vertex_attribute, type, GR_ATTRIBUTE_F11_11_10),
    AT_MOST(gr_vertex_attribute, read, GR_READ_INTEGER),
    BOOLEAN(gr_vertex_attribute, bgra));

LAYOUT(sampler, gr_sampler,
    AT_MOST(gr_sampler, min_filter, GR_FILTER_LINEAR),
    AT_MOST(gr_sampler, mag_filter, GR_FILTER_LINEAR),
    AT_MOST(gr_sampler, mip_filter, GR_MIP_LINEAR),
    ENUMS(gr_sampler, address, 3, GR_ADDRESS_MIRROR_HALF_BORDER),
    NUMBER(gr_sampler, lod_bias),
    NUMBER(gr_sampler, min_lod),
    NUMBER(gr_sampler, max_lod),
    NUMBER(gr_sampler, max_anisotropy),
    AT_MOST(gr_sampler, compare, GR_COMPARE_ALWAYS),
    WORDS(gr_sampler, border, 4),
    BOOLEAN(gr_sampler, has_max_lod),
    BOOLEAN(gr_sampler, seamless));

LAYOUT(uniform_block, gr_uniform_block,
    BLOB(gr_uniform_block, data, size));

LAYOUT(texture_binding, gr_texture_binding,
    HANDLE(gr_texture_binding, texture),
    NUMBER(gr_texture_binding, first_level),
    NUMBER(gr_texture_binding, level_count),
    ENUMS(gr_texture_binding, swizzle, 4, GR_SWIZZLE_ONE),
    BOOLEAN(gr_texture_binding, srgb),
    STRUCT(gr_texture_binding, sampler, sampler));

LAYOUT(buffer_binding, gr_buffer_binding,
    HANDLE(gr_buffer_binding, buffer),
    NUMBER(gr_buffer_binding, offset),
    NUMBER(gr_buffer_binding, size));

LAYOUT(image_binding, gr_image_binding,
    HANDLE(gr_image_binding, texture),
    NUMBER(gr_image_binding, level));

LAYOUT(stage, gr_stage_desc,
    HANDLE(gr_stage_desc, shader),
    LIST(gr_stage_desc, uniforms, uniform_block, uniform_count, GR_MAX_UNIFORM_BLOCKS),
    LIST(gr_stage_desc, textures, texture_binding, texture_count, GR_MAX_TEXTURES),
    LIST(gr_stage_desc, buffers, buffer_binding, buffer_count, GR_MAX_STORAGE_BUFFERS),
    LIST(gr_stage_desc, images, image_binding, image_count, GR_MAX_STORAGE_IMAGES));

LAYOUT(fixed_transform, gr_fixed_transform,
    WORDS(gr_fixed_transform, matrix, 16),
    NUMBER(gr_fixed_transform, location));

LAYOUT(planes, all_planes,
    WORDS(all_planes, planes, 32));

LAYOUT(viewport, gr_viewport,
    NUMBER(gr_viewport, x),
    NUMBER(gr_viewport, y),
    NUMBER(gr_viewport, width),
    NUMBER(gr_viewport, height),
    NUMBER(gr_viewport, min_depth),
    NUMBER(gr_viewport, max_depth),
    BOOLEAN(gr_viewport, has_depth_range));

LAYOUT(raster, gr_raster_state,
    AT_MOST(gr_raster_state, cull, GR_CULL_FRONT),
    AT_MOST(gr_raster_state, fill_mode, GR_FILL_POINTS),
    NUMBER(gr_raster_state, point_size),
    NUMBER(gr_raster_state, line_width),
    NUMBER(gr_raster_state, flat_mask),
    NUMBER(gr_raster_state, sprite_mask),
    WORDS(gr_raster_state, wrap_mask, 4),
    NUMBER(gr_raster_state, disabled_samples),
    BOOLEAN(gr_raster_state, front_clockwise),
    BOOLEAN(gr_raster_state, integer_centers),
    BOOLEAN(gr_raster_state, bottom_left_rule),
    BOOLEAN(gr_raster_state, provoking_last),
    BOOLEAN(gr_raster_state, depth_minus_one),
    BOOLEAN(gr_raster_state, depth_clamp),
    BOOLEAN(gr_raster_state, screen_space),
    BOOLEAN(gr_raster_state, last_pixel),
    BOOLEAN(gr_raster_state, single_sample),
    BOOLEAN(gr_raster_state, alpha_to_coverage));

LAYOUT(alpha_test, gr_alpha_test,
    AT_MOST(gr_alpha_test, compare, GR_COMPARE_ALWAYS),
    NUMBER(gr_alpha_test, reference),
    NUMBER(gr_alpha_test, bits));

LAYOUT(depth, gr_depth_state,
    AT_MOST(gr_depth_state, compare, GR_COMPARE_ALWAYS),
    NUMBER(gr_depth_state, bias),
    NUMBER(gr_depth_state, bias_units),
    NUMBER(gr_depth_state, slope_bias),
    NUMBER(gr_depth_state, bias_clamp),
    NUMBER(gr_depth_state, min_bound),
    NUMBER(gr_depth_state, max_bound),
    BOOLEAN(gr_depth_state, test_bounds),
    BOOLEAN(gr_depth_state, write));

LAYOUT(stencil_face, gr_stencil_face,
    AT_MOST(gr_stencil_face, compare, GR_COMPARE_ALWAYS),
    AT_MOST(gr_stencil_face, fail, GR_STENCIL_DECREMENT_WRAP),
    AT_MOST(gr_stencil_face, depth_fail, GR_STENCIL_DECREMENT_WRAP),
    AT_MOST(gr_stencil_face, pass, GR_STENCIL_DECREMENT_WRAP),
    NUMBER(gr_stencil_face, reference),
    NUMBER(gr_stencil_face, ignored_bits),
    NUMBER(gr_stencil_face, kept_bits));

LAYOUT(stencil, gr_stencil_state,
    STRUCT(gr_stencil_state, front, stencil_face),
    STRUCT(gr_stencil_state, back, stencil_face));

LAYOUT(equation, gr_blend_equation,
    AT_MOST(gr_blend_equation, op, GR_BLEND_MAX),
    AT_MOST(gr_blend_equation, source, GR_BLEND_INV_SRC1_ALPHA),
    AT_MOST(gr_blend_equation, destination, GR_BLEND_INV_SRC1_ALPHA));

LAYOUT(blend, gr_blend_state,
    STRUCT(gr_blend_state, color, equation),
    STRUCT(gr_blend_state, alpha, equation),
    NUMBER(gr_blend_state, kept_channels),
    AT_MOST(gr_blend_state, logic_op, GR_LOGIC_SET));

LAYOUT(create_buffer, gr_step,
    OBJECT,
    LABEL(gr_step, label),
    NUMBER(gr_step, buffer.size),
    BLOB(gr_step, data, size));

LAYOUT(create_texture, gr_step,
    OBJECT,
    LABEL(gr_step, label),
    NUMBER(gr_step, texture.width),
    NUMBER(gr_step, texture.height),
    NUMBER(gr_step, texture.depth),
    AT_MOST(gr_step, texture.kind, GR_TEXTURE_VOLUME),
    AT_MOST(gr_step, texture.format, GR_FORMAT_COUNT - 1),
    NUMBER(gr_step, texture.levels),
    NUMBER(gr_step, texture.samples));

LAYOUT(create_shader, gr_step,
    OBJECT,
    LABEL(gr_step, label),
    BLOB(gr_step, data, size));

LAYOUT(object_alone, gr_step,
    OBJECT);

LAYOUT(write_buffer, gr_step,
    OBJECT,
    NUMBER(gr_step, offset),
    BLOB(gr_step, data, size));

LAYOUT(write_texture, gr_step,
    STRUCT(gr_step, region, region),
    NUMBER(gr_step, sample),
    BLOB(gr_step, data, size));

LAYOUT(blit, gr_step,
    STRUCT(gr_step, blit.source, region),
    STRUCT(gr_step, blit.destination, region),
    AT_MOST(gr_step, blit.filter, GR_FILTER_LINEAR),
    BOOLEAN(gr_step, blit.srgb));

LAYOUT(clear, gr_step,
    STRUCT(gr_step, clear.framebuffer, framebuffer),
    NUMBER(gr_step, clear.planes),
    OPTIONAL(gr_step, clear.rect, rect),
    WORDS(gr_step, clear.color, 4),
    NUMBER(gr_step, clear.depth),
    NUMBER(gr_step, clear.stencil),
    NUMBER(gr_step, clear.kept_stencil_bits),
    NUMBER(gr_step, clear.kept_channels));

LAYOUT(draw, gr_step,
    STRUCT(gr_step, draw.framebuffer, framebuffer),
    AT_MOST(gr_step, draw.topology, GR_POINTS),
    NUMBER(gr_step, draw.first),
    NUMBER(gr_step, draw.count),
    NUMBER(gr_step, draw.base_vertex),
    NUMBER(gr_step, draw.first_instance),
    NUMBER(gr_step, draw.instance_count),
    AT_MOST(gr_step, draw.index_type, GR_INDEX_U32),
    STRUCT(gr_step, draw.indices, source),
    LIST(gr_step, draw.streams, stream, draw.stream_count, GR_MAX_STREAMS),
    LIST(gr_step, draw.attributes, attribute, draw.attribute_count, GR_MAX_LOCATIONS),
    STRUCT(gr_step, draw.vertex, stage),
    STRUCT(gr_step, draw.fragment, stage),
    OPTIONAL(gr_step, draw.fixed_transform, fixed_transform),
    NUMBER(gr_step, draw.clip_mask),
    OPTIONAL(gr_step, draw.clip_planes, planes),
    STRUCT(gr_step, draw.viewport, viewport),
    OPTIONAL(gr_step, draw.scissor, rect),
    STRUCT(gr_step, draw.raster, raster),
    STRUCT(gr_step, draw.alpha_test, alpha_test),
    STRUCT(gr_step, draw.depth, depth),
    STRUCT(gr_step, draw.stencil, stencil),
    STRUCTS(gr_step, draw.blend, blend, GR_MAX_TARGETS),
    WORDS(gr_step, draw.blend_constant, 4),
    HANDLE(gr_step, draw.query),
    BOOLEAN(gr_step, draw.sorted),
    NUMBER(gr_step, draw.sort_key),
    TEXT(gr_step, scope, GR_MAX_SCOPE_PATH),
    NUMBER(gr_step, left_out));

LAYOUT(dispatch, gr_step,
    STRUCT(gr_step, dispatch.compute, stage),
    WORDS(gr_step, dispatch.groups, 3));

LAYOUT(texture, gr_texture,
    HANDLE(gr_texture, id));

_Static_assert(sizeof(gr_polygon) == 8 && sizeof(gr_corner) == 24, "these are stored as they lie in memory");

LAYOUT(polygons, gr_step,
    STRUCT(gr_step, polygons.target, attachment),
    OPTIONAL(gr_step, polygons.clip, rect),
    PACKED(gr_step, polygons.polygons, polygons.polygon_count, sizeof(gr_polygon)),
    PACKED(gr_step, polygons.corners, polygons.corner_count, sizeof(gr_corner)),
    LIST(gr_step, polygons.textures, texture, polygons.texture_count, GR_MAX_POLYGON_TEXTURES),
    HANDLE(gr_step, polygons.tables),
    BOOLEAN(gr_step, polygons.sorted),
    NUMBER(gr_step, polygons.sort_key),
    TEXT(gr_step, scope, GR_MAX_SCOPE_PATH),
    NUMBER(gr_step, left_out));

LAYOUT(palette, gr_step,
    HANDLE(gr_step, palette.indices),
    HANDLE(gr_step, palette.picture),
    BLOB(gr_step, data, size));

LAYOUT(present, gr_step,
    OBJECT,
    NUMBER(gr_step, left_out));

LAYOUT(end, gr_step,
    BOOLEAN(gr_step, cut));

/* clang-format on */

static const gr_layout nothing = {.size = sizeof(gr_step)};

const gr_layout *const gr_step_layouts[GR_STEP_KINDS] = {
    [GR_STEP_END] = &end,
    [GR_STEP_CREATE_BUFFER] = &create_buffer,
    [GR_STEP_CREATE_TEXTURE] = &create_texture,
    [GR_STEP_CREATE_SHADER] = &create_shader,
    [GR_STEP_CREATE_QUERY] = &object_alone,
    [GR_STEP_DESTROY] = &object_alone,
    [GR_STEP_WRITE_BUFFER] = &write_buffer,
    [GR_STEP_WRITE_TEXTURE] = &write_texture,
    [GR_STEP_BLIT] = &blit,
    [GR_STEP_CLEAR] = &clear,
    [GR_STEP_DRAW] = &draw,
    [GR_STEP_DISPATCH] = &dispatch,
    [GR_STEP_PRESENT] = &present,
    [GR_STEP_FINISH] = &nothing,
    [GR_STEP_DRAW_POLYGONS] = &polygons,
    [GR_STEP_APPLY_PALETTE] = &palette,
};
