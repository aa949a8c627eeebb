#include "cli/info_fields.h"

#include <goldrast/goldrast.h>

#define FIELD(owner, member, type)                                                                                     \
    { #member, offsetof(owner, member), sizeof((owner *)0)->member, GR_INFO_##type, NULL }
#define ENUM(owner, member, names)                                                                                     \
    { #member, offsetof(owner, member), sizeof(uint32_t), GR_INFO_NAMED, names }

static const char compare_names[] = "off never less equal less_equal greater not_equal greater_equal always ";
static const char topology_names[] = "triangles triangle_strip triangle_fan lines line_strip points ";
static const char index_names[] = "none u8 u16 u32 ";
static const char cull_names[] = "none back front ";
static const char fill_names[] = "solid wireframe points ";
static const char stencil_names[] =
    "keep zero replace increment_clamp decrement_clamp invert increment_wrap decrement_wrap ";
static const char factor_names[] =
    "zero one src_color inv_src_color src_alpha inv_src_alpha dst_color inv_dst_color dst_alpha inv_dst_alpha "
    "constant_color inv_constant_color constant_alpha inv_constant_alpha src_alpha_saturate src1_color inv_src1_color "
    "src1_alpha inv_src1_alpha ";
static const char blend_names[] = "off add subtract reverse_subtract min max ";
static const char attribute_names[] = "f32 f16 fixed u8 i8 u16 i16 u32 i32 u10_10_10_2 i10_10_10_2 f11_11_10 ";
static const char read_names[] = "float normalized integer ";
static const char filter_names[] = "nearest linear ";
static const char mip_names[] = "none nearest linear ";
static const char address_names[] = "repeat mirror clamp border mirror_once ";
static const char swizzle_names[] = "same r g b a zero one ";
static const char kind_names[] = "2d 2d_array cube cube_array volume ";

const gr_info_field gr_info_rect_fields[] = {
    FIELD(gr_rect, x, SIGNED),
    FIELD(gr_rect, y, SIGNED),
    FIELD(gr_rect, width, UNSIGNED),
    FIELD(gr_rect, height, UNSIGNED),
    {0},
};

const gr_info_field gr_info_attachment_fields[] = {
    FIELD(gr_attachment, texture, OBJECT),
    FIELD(gr_attachment, level, UNSIGNED),
    FIELD(gr_attachment, layer, UNSIGNED),
    {0},
};

const gr_info_field gr_info_framebuffer_fields[] = {
    FIELD(gr_framebuffer, width, UNSIGNED),
    FIELD(gr_framebuffer, height, UNSIGNED),
    FIELD(gr_framebuffer, srgb_mask, UNSIGNED),
    {0},
};

const gr_info_field gr_info_region_fields[] = {
    FIELD(gr_region, texture, OBJECT),
    FIELD(gr_region, level, UNSIGNED),
    FIELD(gr_region, box.x, UNSIGNED),
    FIELD(gr_region, box.y, UNSIGNED),
    FIELD(gr_region, box.z, UNSIGNED),
    FIELD(gr_region, box.width, UNSIGNED),
    FIELD(gr_region, box.height, UNSIGNED),
    FIELD(gr_region, box.depth, UNSIGNED),
    {0},
};

const gr_info_field gr_info_blit_fields[] = {
    ENUM(gr_blit_desc, filter, filter_names),
    FIELD(gr_blit_desc, srgb, FLAG),
    {0},
};

const gr_info_field gr_info_clear_fields[] = {
    FIELD(gr_clear_desc, planes, UNSIGNED),
    FIELD(gr_clear_desc, color, FLOAT),
    FIELD(gr_clear_desc, depth, FLOAT),
    FIELD(gr_clear_desc, stencil, BYTE),
    FIELD(gr_clear_desc, kept_stencil_bits, BYTE),
    FIELD(gr_clear_desc, kept_channels, UNSIGNED),
    {0},
};

const gr_info_field gr_info_draw_fields[] = {
    ENUM(gr_draw_desc, topology, topology_names),
    FIELD(gr_draw_desc, first, UNSIGNED),
    FIELD(gr_draw_desc, count, UNSIGNED),
    FIELD(gr_draw_desc, base_vertex, SIGNED),
    FIELD(gr_draw_desc, first_instance, UNSIGNED),
    FIELD(gr_draw_desc, instance_count, UNSIGNED),
    ENUM(gr_draw_desc, index_type, index_names),
    FIELD(gr_draw_desc, clip_mask, UNSIGNED),
    FIELD(gr_draw_desc, blend_constant, FLOAT),
    FIELD(gr_draw_desc, query, OBJECT),
    FIELD(gr_draw_desc, sorted, FLAG),
    ENUM(gr_draw_desc, alpha_test.compare, compare_names),
    FIELD(gr_draw_desc, alpha_test.reference, FLOAT),
    FIELD(gr_draw_desc, alpha_test.bits, UNSIGNED),
    {0},
};

const gr_info_field gr_info_viewport_fields[] = {
    FIELD(gr_viewport, x, FLOAT),
    FIELD(gr_viewport, y, FLOAT),
    FIELD(gr_viewport, width, FLOAT),
    FIELD(gr_viewport, height, FLOAT),
    FIELD(gr_viewport, has_depth_range, FLAG),
    FIELD(gr_viewport, min_depth, FLOAT),
    FIELD(gr_viewport, max_depth, FLOAT),
    {0},
};

const gr_info_field gr_info_raster_fields[] = {
    ENUM(gr_raster_state, cull, cull_names),
    ENUM(gr_raster_state, fill_mode, fill_names),
    FIELD(gr_raster_state, point_size, FLOAT),
    FIELD(gr_raster_state, line_width, FLOAT),
    FIELD(gr_raster_state, flat_mask, UNSIGNED),
    FIELD(gr_raster_state, sprite_mask, UNSIGNED),
    FIELD(gr_raster_state, wrap_mask, UNSIGNED),
    FIELD(gr_raster_state, disabled_samples, UNSIGNED),
    FIELD(gr_raster_state, front_clockwise, FLAG),
    FIELD(gr_raster_state, integer_centers, FLAG),
    FIELD(gr_raster_state, bottom_left_rule, FLAG),
    FIELD(gr_raster_state, provoking_last, FLAG),
    FIELD(gr_raster_state, depth_minus_one, FLAG),
    FIELD(gr_raster_state, depth_clamp, FLAG),
    FIELD(gr_raster_state, screen_space, FLAG),
    FIELD(gr_raster_state, last_pixel, FLAG),
    FIELD(gr_raster_state, single_sample, FLAG),
    FIELD(gr_raster_state, alpha_to_coverage, FLAG),
    {0},
};

const gr_info_field gr_info_depth_fields[] = {
    ENUM(gr_depth_state, compare, compare_names), FIELD(gr_depth_state, write, FLAG),
    FIELD(gr_depth_state, bias, FLOAT),           FIELD(gr_depth_state, bias_units, FLOAT),
    FIELD(gr_depth_state, slope_bias, FLOAT),     FIELD(gr_depth_state, bias_clamp, FLOAT),
    FIELD(gr_depth_state, test_bounds, FLAG),     FIELD(gr_depth_state, min_bound, FLOAT),
    FIELD(gr_depth_state, max_bound, FLOAT),      {0},
};

const gr_info_field gr_info_stencil_fields[] = {
    ENUM(gr_stencil_face, compare, compare_names),    ENUM(gr_stencil_face, fail, stencil_names),
    ENUM(gr_stencil_face, depth_fail, stencil_names), ENUM(gr_stencil_face, pass, stencil_names),
    FIELD(gr_stencil_face, reference, BYTE),          FIELD(gr_stencil_face, ignored_bits, BYTE),
    FIELD(gr_stencil_face, kept_bits, BYTE),          {0},
};

const gr_info_field gr_info_blend_fields[] = {
    ENUM(gr_blend_state, color.op, blend_names),
    ENUM(gr_blend_state, color.source, factor_names),
    ENUM(gr_blend_state, color.destination, factor_names),
    ENUM(gr_blend_state, alpha.op, blend_names),
    ENUM(gr_blend_state, alpha.source, factor_names),
    ENUM(gr_blend_state, alpha.destination, factor_names),
    FIELD(gr_blend_state, kept_channels, UNSIGNED),
    FIELD(gr_blend_state, logic_op, UNSIGNED),
    {0},
};

const gr_info_field gr_info_source_fields[] = {
    FIELD(gr_source, buffer, OBJECT),
    FIELD(gr_source, size, UNSIGNED),
    FIELD(gr_source, offset, UNSIGNED),
    {0},
};

const gr_info_field gr_info_stream_fields[] = {
    FIELD(gr_vertex_stream, source.buffer, OBJECT),   FIELD(gr_vertex_stream, source.size, UNSIGNED),
    FIELD(gr_vertex_stream, source.offset, UNSIGNED), FIELD(gr_vertex_stream, stride, UNSIGNED),
    FIELD(gr_vertex_stream, divisor, UNSIGNED),       {0},
};

const gr_info_field gr_info_attribute_fields[] = {
    FIELD(gr_vertex_attribute, location, UNSIGNED),   FIELD(gr_vertex_attribute, stream, UNSIGNED),
    FIELD(gr_vertex_attribute, offset, UNSIGNED),     FIELD(gr_vertex_attribute, components, UNSIGNED),
    ENUM(gr_vertex_attribute, type, attribute_names), ENUM(gr_vertex_attribute, read, read_names),
    FIELD(gr_vertex_attribute, bgra, FLAG),           {0},
};

const gr_info_field gr_info_binding_fields[] = {
    FIELD(gr_texture_binding, texture, OBJECT),
    FIELD(gr_texture_binding, first_level, UNSIGNED),
    FIELD(gr_texture_binding, level_count, UNSIGNED),
    ENUM(gr_texture_binding, swizzle[0], swizzle_names),
    ENUM(gr_texture_binding, swizzle[1], swizzle_names),
    ENUM(gr_texture_binding, swizzle[2], swizzle_names),
    ENUM(gr_texture_binding, swizzle[3], swizzle_names),
    FIELD(gr_texture_binding, srgb, FLAG),
    {0},
};

const gr_info_field gr_info_sampler_fields[] = {
    ENUM(gr_sampler, min_filter, filter_names),
    ENUM(gr_sampler, mag_filter, filter_names),
    ENUM(gr_sampler, mip_filter, mip_names),
    ENUM(gr_sampler, address[0], address_names),
    ENUM(gr_sampler, address[1], address_names),
    ENUM(gr_sampler, address[2], address_names),
    FIELD(gr_sampler, lod_bias, FLOAT),
    FIELD(gr_sampler, min_lod, FLOAT),
    FIELD(gr_sampler, has_max_lod, FLAG),
    FIELD(gr_sampler, max_lod, FLOAT),
    FIELD(gr_sampler, max_anisotropy, UNSIGNED),
    ENUM(gr_sampler, compare, compare_names),
    FIELD(gr_sampler, border, FLOAT),
    FIELD(gr_sampler, seamless, FLAG),
    {0},
};

const gr_info_field gr_info_buffer_fields[] = {
    FIELD(gr_buffer_binding, buffer, OBJECT),
    FIELD(gr_buffer_binding, offset, UNSIGNED),
    FIELD(gr_buffer_binding, size, UNSIGNED),
    {0},
};

const gr_info_field gr_info_image_fields[] = {
    FIELD(gr_image_binding, texture, OBJECT),
    FIELD(gr_image_binding, level, UNSIGNED),
    {0},
};

const gr_info_field gr_info_fixed_fields[] = {
    FIELD(gr_fixed_transform, matrix, SIGNED),
    FIELD(gr_fixed_transform, location, UNSIGNED),
    {0},
};

const gr_info_field gr_info_texture_fields[] = {
    FIELD(gr_texture_desc, width, UNSIGNED),
    FIELD(gr_texture_desc, height, UNSIGNED),
    FIELD(gr_texture_desc, depth, UNSIGNED),
    ENUM(gr_texture_desc, kind, kind_names),
    FIELD(gr_texture_desc, levels, UNSIGNED),
    FIELD(gr_texture_desc, samples, UNSIGNED),
    {0},
};
