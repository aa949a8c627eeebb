#include "cli/info_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef enum field_type {
    FLOAT = GR_NUMBER_FLOAT,
    UNSIGNED = GR_NUMBER_UNSIGNED,
    SIGNED = GR_NUMBER_SIGNED,
    BYTE,
    FLAG,
    NAMED,
    OBJECT,
} field_type;

typedef struct field {
    const char *name; /* NULL ends a table */
    size_t offset, size;
    field_type type;
    const char *names; /* of an enumeration's values in order, with a space after each */
} field;

#define FIELD(owner, member, type)                                                                                     \
    { #member, offsetof(owner, member), sizeof((owner *)0)->member, type, NULL }
#define ENUM(owner, member, names)                                                                                     \
    { #member, offsetof(owner, member), sizeof(uint32_t), NAMED, names }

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

static const field attachment_fields[] = {
    FIELD(gr_attachment, texture, OBJECT),
    FIELD(gr_attachment, level, UNSIGNED),
    FIELD(gr_attachment, layer, UNSIGNED),
    {0},
};

static const field framebuffer_fields[] = {
    FIELD(gr_framebuffer, width, UNSIGNED),
    FIELD(gr_framebuffer, height, UNSIGNED),
    FIELD(gr_framebuffer, srgb_mask, UNSIGNED),
    {0},
};

static const field region_fields[] = {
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

static const field blit_fields[] = {
    ENUM(gr_blit_desc, filter, filter_names),
    FIELD(gr_blit_desc, srgb, FLAG),
    {0},
};

static const field clear_fields[] = {
    FIELD(gr_clear_desc, planes, UNSIGNED),
    FIELD(gr_clear_desc, color, FLOAT),
    FIELD(gr_clear_desc, depth, FLOAT),
    FIELD(gr_clear_desc, stencil, BYTE),
    FIELD(gr_clear_desc, kept_stencil_bits, BYTE),
    FIELD(gr_clear_desc, kept_channels, UNSIGNED),
    {0},
};

static const field draw_fields[] = {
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

static const field viewport_fields[] = {
    FIELD(gr_viewport, x, FLOAT),
    FIELD(gr_viewport, y, FLOAT),
    FIELD(gr_viewport, width, FLOAT),
    FIELD(gr_viewport, height, FLOAT),
    FIELD(gr_viewport, has_depth_range, FLAG),
    FIELD(gr_viewport, min_depth, FLOAT),
    FIELD(gr_viewport, max_depth, FLOAT),
    {0},
};

static const field raster_fields[] = {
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

static const field depth_fields[] = {
    ENUM(gr_depth_state, compare, compare_names), FIELD(gr_depth_state, write, FLAG),
    FIELD(gr_depth_state, bias, FLOAT),           FIELD(gr_depth_state, bias_units, FLOAT),
    FIELD(gr_depth_state, slope_bias, FLOAT),     FIELD(gr_depth_state, bias_clamp, FLOAT),
    FIELD(gr_depth_state, test_bounds, FLAG),     FIELD(gr_depth_state, min_bound, FLOAT),
    FIELD(gr_depth_state, max_bound, FLOAT),      {0},
};

static const field stencil_fields[] = {
    ENUM(gr_stencil_face, compare, compare_names),    ENUM(gr_stencil_face, fail, stencil_names),
    ENUM(gr_stencil_face, depth_fail, stencil_names), ENUM(gr_stencil_face, pass, stencil_names),
    FIELD(gr_stencil_face, reference, BYTE),          FIELD(gr_stencil_face, ignored_bits, BYTE),
    FIELD(gr_stencil_face, kept_bits, BYTE),          {0},
};

static const field blend_fields[] = {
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

static const field source_fields[] = {
    FIELD(gr_source, buffer, OBJECT),
    FIELD(gr_source, size, UNSIGNED),
    FIELD(gr_source, offset, UNSIGNED),
    {0},
};

static const field stream_fields[] = {
    FIELD(gr_vertex_stream, source.buffer, OBJECT),   FIELD(gr_vertex_stream, source.size, UNSIGNED),
    FIELD(gr_vertex_stream, source.offset, UNSIGNED), FIELD(gr_vertex_stream, stride, UNSIGNED),
    FIELD(gr_vertex_stream, divisor, UNSIGNED),       {0},
};

static const field attribute_fields[] = {
    FIELD(gr_vertex_attribute, location, UNSIGNED),   FIELD(gr_vertex_attribute, stream, UNSIGNED),
    FIELD(gr_vertex_attribute, offset, UNSIGNED),     FIELD(gr_vertex_attribute, components, UNSIGNED),
    ENUM(gr_vertex_attribute, type, attribute_names), ENUM(gr_vertex_attribute, read, read_names),
    FIELD(gr_vertex_attribute, bgra, FLAG),           {0},
};

static const field binding_fields[] = {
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

static const field sampler_fields[] = {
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

static const field buffer_fields[] = {
    FIELD(gr_buffer_binding, buffer, OBJECT),
    FIELD(gr_buffer_binding, offset, UNSIGNED),
    FIELD(gr_buffer_binding, size, UNSIGNED),
    {0},
};

static const field image_fields[] = {
    FIELD(gr_image_binding, texture, OBJECT),
    FIELD(gr_image_binding, level, UNSIGNED),
    {0},
};

static const field fixed_fields[] = {
    FIELD(gr_fixed_transform, matrix, SIGNED),
    FIELD(gr_fixed_transform, location, UNSIGNED),
    {0},
};

static const field texture_fields[] = {
    FIELD(gr_texture_desc, width, UNSIGNED),
    FIELD(gr_texture_desc, height, UNSIGNED),
    FIELD(gr_texture_desc, depth, UNSIGNED),
    ENUM(gr_texture_desc, kind, kind_names),
    FIELD(gr_texture_desc, levels, UNSIGNED),
    FIELD(gr_texture_desc, samples, UNSIGNED),
    {0},
};

enum { NAME_SIZE = 96 };

typedef struct printer {
    gr_records *out;
    const gr_walk *walk;
} printer;

static void print_name(gr_records *out, const char *name, const char *names, uint32_t value) {
    for (; value && *names; value--) names += strcspn(names, " ") + 1;
    char word[NAME_SIZE];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(names, " "), names);
    gr_record_word(out, name, *word ? word : "invalid");
}

static void print_field(const printer *p, const field *f, const uint8_t *bytes) {
    const char *name = f->name;
    uint64_t value = 0;
    if (f->size <= sizeof value) memcpy(&value, bytes, f->size);
    switch (f->type) {
    case BYTE: gr_record_integer(p->out, name, *bytes); break;
    case FLAG: gr_record_flag(p->out, name, *bytes); break;
    case NAMED: print_name(p->out, name, f->names, (uint32_t)value); break;
    case OBJECT: gr_record_integer(p->out, name, gr_walk_number(p->walk, value)); break;
    default: gr_record_numbers(p->out, name, (gr_number_type)f->type, bytes, f->size / sizeof(uint32_t));
    }
}

static bool is_zero(const uint8_t *bytes, size_t size) {
    while (size && !bytes[size - 1]) size--;
    return !size;
}

/* Prints the fields that are not zero: under a name such as "blend[0]" or, with none, in the open record. */
static void print_group(const printer *p, const char *name, const field *fields, const void *owner) {
    bool open = false;
    for (const field *f = fields; f->name; f++) {
        const uint8_t *bytes = (const uint8_t *)owner + f->offset;
        if (is_zero(bytes, f->size)) continue;
        if (name && !open) gr_record_open_object(p->out, name);
        open = name;
        print_field(p, f, bytes);
    }
    if (open) gr_record_close(p->out);
}

static void print_item(const printer *p, const char *stage, const char *array, uint32_t index, const field *fields,
                       const void *owner) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s%s[%" PRIu32 "]", stage, *stage ? "." : "", array, index);
    print_group(p, name, fields, owner);
}

static void print_rect(const printer *p, const char *name, const gr_rect *rect) {
    static const field fields[] = {FIELD(gr_rect, x, SIGNED), FIELD(gr_rect, y, SIGNED),
                                   FIELD(gr_rect, width, UNSIGNED), FIELD(gr_rect, height, UNSIGNED)};
    if (!rect) return;
    gr_record_open_object(p->out, name);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        print_field(p, &fields[i], (const uint8_t *)rect + fields[i].offset);
    gr_record_close(p->out);
}

static void print_framebuffer(const printer *p, const gr_framebuffer *framebuffer) {
    print_group(p, "framebuffer", framebuffer_fields, framebuffer);
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++)
        print_item(p, "framebuffer", "color", i, attachment_fields, &framebuffer->color[i]);
    print_group(p, "framebuffer.depth", attachment_fields, &framebuffer->depth);
}

/* Uniforms have no type, and most are floats. Each row of four is named by its first word; rows of zeros are left
 * out. */
static void print_uniforms(const printer *p, const char *stage, uint32_t slot, const gr_uniform_block *block) {
    enum { ROW_BYTES = 16 };
    char name[NAME_SIZE];
    if (!block->size || !block->data) return;
    snprintf(name, sizeof name, "%s.uniforms[%" PRIu32 "]", stage, slot);
    gr_record_open_object(p->out, name);
    gr_record_integer(p->out, "size", block->size);
    gr_record_open_list(p->out, "rows");
    for (uint64_t at = 0; at < block->size; at += ROW_BYTES) {
        uint8_t row[ROW_BYTES] = {0};
        memcpy(row, (const uint8_t *)block->data + at,
               block->size - at < ROW_BYTES ? (size_t)(block->size - at) : ROW_BYTES);
        if (is_zero(row, ROW_BYTES)) continue;
        gr_record_open(p->out);
        gr_record_integer(p->out, "word", (int64_t)(at / sizeof(float)));
        gr_record_numbers(p->out, "floats", GR_NUMBER_FLOAT, row, 4);
        gr_record_close(p->out);
    }
    gr_record_close_list(p->out);
    gr_record_close(p->out);
}

void gr_info_shader_hash(gr_records *out, const gr_walk *walk, gr_shader shader) {
    char text[NAME_SIZE];
    snprintf(text, sizeof text, "%016" PRIx64, gr_shader_hash(walk->context, shader));
    gr_record_word(out, "hash", text);
}

static void print_stage(const printer *p, const char *name, const gr_stage_desc *stage) {
    if (!stage->shader.id) return;
    gr_record_open_object(p->out, name);
    gr_record_integer(p->out, "shader", gr_walk_number(p->walk, stage->shader.id));
    gr_info_shader_hash(p->out, p->walk, stage->shader);
    gr_record_close(p->out);
    for (uint32_t i = 0; i < stage->uniform_count; i++) print_uniforms(p, name, i, &stage->uniforms[i]);
    for (uint32_t i = 0; i < stage->texture_count; i++) {
        if (!stage->textures[i].texture.id) continue;
        print_item(p, name, "textures", i, binding_fields, &stage->textures[i]);
        print_item(p, name, "samplers", i, sampler_fields, &stage->textures[i].sampler);
    }
    for (uint32_t i = 0; i < stage->buffer_count; i++)
        print_item(p, name, "buffers", i, buffer_fields, &stage->buffers[i]);
    for (uint32_t i = 0; i < stage->image_count; i++) print_item(p, name, "images", i, image_fields, &stage->images[i]);
}

/* A capture has the defaults filled in. This takes them out again, along with state that has no effect. */
static gr_draw_desc without_defaults(gr_draw_desc d) {
    gr_viewport *v = &d.viewport;
    if (!v->has_depth_range || (v->min_depth == 0 && v->max_depth == 1))
        *v = (gr_viewport){.x = v->x, .y = v->y, .width = v->width, .height = v->height};
    if (v->x == 0 && v->y == 0 && v->width == (float)d.framebuffer.width && v->height == (float)d.framebuffer.height)
        v->width = v->height = 0;
    if (d.instance_count == 1) d.instance_count = 0;
    if (d.raster.point_size == 1) d.raster.point_size = 0;
    if (d.raster.line_width == 1) d.raster.line_width = 0;
    if (!d.alpha_test.compare) d.alpha_test = (gr_alpha_test){0};
    if (!d.stencil.front.compare) d.stencil.front = (gr_stencil_face){0};
    if (!d.stencil.back.compare) d.stencil.back = (gr_stencil_face){0};
    return d;
}

static void print_draw(const printer *p, const gr_draw_desc *given) {
    gr_draw_desc d = without_defaults(*given);
    print_group(p, NULL, draw_fields, &d);
    if (d.sorted) gr_record_integer(p->out, "sort_key", d.sort_key);
    for (uint32_t i = 0; d.clip_planes && i < GR_MAX_CLIP_PLANES; i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "clip_planes[%" PRIu32 "]", i);
        if (d.clip_mask >> i & 1) gr_record_numbers(p->out, name, GR_NUMBER_FLOAT, d.clip_planes[i], 4);
    }
    print_framebuffer(p, &d.framebuffer);
    if (d.index_type) print_group(p, "indices", source_fields, &d.indices);
    for (uint32_t i = 0; i < d.stream_count; i++) print_item(p, "", "streams", i, stream_fields, &d.streams[i]);
    for (uint32_t i = 0; i < d.attribute_count; i++)
        print_item(p, "", "attributes", i, attribute_fields, &d.attributes[i]);
    print_stage(p, "vertex", &d.vertex);
    print_stage(p, "fragment", &d.fragment);
    if (d.fixed_transform) print_group(p, "fixed_transform", fixed_fields, d.fixed_transform);
    print_group(p, "viewport", viewport_fields, &d.viewport);
    print_rect(p, "scissor", d.scissor);
    print_group(p, "raster", raster_fields, &d.raster);
    print_group(p, "depth", depth_fields, &d.depth);
    print_group(p, "stencil.front", stencil_fields, &d.stencil.front);
    print_group(p, "stencil.back", stencil_fields, &d.stencil.back);
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++)
        if (d.framebuffer.color[i].texture.id) print_item(p, "", "blend", i, blend_fields, &d.blend[i]);
}

static void print_polygons(const printer *p, const gr_polygons_desc *d) {
    gr_record_integer(p->out, "polygon_count", d->polygon_count);
    gr_record_integer(p->out, "corner_count", d->corner_count);
    if (d->tables.id) gr_record_integer(p->out, "tables", gr_walk_number(p->walk, d->tables.id));
    if (d->sorted) gr_record_integer(p->out, "sort_key", d->sort_key);
    print_group(p, "target", attachment_fields, &d->target);
    print_rect(p, "clip", d->clip);
    for (uint32_t i = 0; i < d->texture_count; i++)
        print_item(p, "", "textures", i, attachment_fields, &(gr_attachment){.texture = d->textures[i]});
}

static void print_state(gr_records *out, const gr_walk *walk, const gr_step *step) {
    const printer p = {out, walk};
    switch (step->kind) {
    case GR_STEP_WRITE_BUFFER:
        gr_record_integer(out, "buffer", gr_walk_number(walk, step->object));
        gr_record_integer(out, "offset", step->offset);
        gr_record_integer(out, "size", step->size);
        break;
    case GR_STEP_WRITE_TEXTURE: print_group(&p, NULL, region_fields, &step->region); break;
    case GR_STEP_BLIT:
        print_group(&p, NULL, blit_fields, &step->blit);
        print_group(&p, "source", region_fields, &step->blit.source);
        print_group(&p, "destination", region_fields, &step->blit.destination);
        break;
    case GR_STEP_CLEAR:
        print_group(&p, NULL, clear_fields, &step->clear);
        print_rect(&p, "rect", step->clear.rect);
        print_framebuffer(&p, &step->clear.framebuffer);
        break;
    case GR_STEP_DISPATCH:
        gr_record_numbers(out, "groups", GR_NUMBER_UNSIGNED, step->dispatch.groups, 3);
        print_stage(&p, "compute", &step->dispatch.compute);
        break;
    case GR_STEP_DRAW: print_draw(&p, &step->draw); break;
    case GR_STEP_DRAW_POLYGONS: print_polygons(&p, &step->polygons); break;
    case GR_STEP_APPLY_PALETTE:
        gr_record_integer(out, "indices", gr_walk_number(walk, step->palette.indices.id));
        gr_record_integer(out, "picture", gr_walk_number(walk, step->palette.picture.id));
        break;
    default: break;
    }
}

const gr_step_name gr_step_names[] = {
    [GR_STEP_CREATE_BUFFER] = {"buffer", "buffers"},
    [GR_STEP_CREATE_TEXTURE] = {"texture", "textures"},
    [GR_STEP_CREATE_SHADER] = {"shader", "shaders"},
    [GR_STEP_CREATE_QUERY] = {"query", "queries"},
    [GR_STEP_WRITE_BUFFER] = {"write_buffer", "buffer_writes"},
    [GR_STEP_WRITE_TEXTURE] = {"write_texture", "texture_writes"},
    [GR_STEP_BLIT] = {"blit", "blits"},
    [GR_STEP_CLEAR] = {"clear", "clears"},
    [GR_STEP_DRAW] = {"draw", "draws"},
    [GR_STEP_DISPATCH] = {"dispatch", "dispatches"},
    [GR_STEP_DRAW_POLYGONS] = {"draw_polygons", NULL},
    [GR_STEP_APPLY_PALETTE] = {"apply_palette", NULL},
};

void gr_info_command(gr_records *out, const gr_walk *walk, const gr_step *step) {
    gr_record_word(out, "command", gr_step_names[step->kind].one);
    gr_record_integer(out, "frame", step->frame);
    if (gr_step_is_draw(step)) gr_record_integer(out, "draw", step->draw_index);
    if (step->left_out) gr_record_integer(out, "program_draw", (int64_t)step->draw_index + step->left_out);
    if (*step->scope) gr_record_text(out, "scope", step->scope);
    print_state(out, walk, step);
}

void gr_info_texture(gr_records *out, const gr_texture_desc *texture) {
    gr_texture_desc desc = *texture;
    if (desc.depth == 1) desc.depth = 0;
    if (desc.levels == 1) desc.levels = 0;
    if (desc.samples == 1) desc.samples = 0;
    gr_record_word(out, "format", gr_format_name(desc.format));
    print_group(&(printer){.out = out}, NULL, texture_fields, &desc);
}
