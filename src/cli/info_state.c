#include "cli/info_state.h"

#include "cli/info_fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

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

static void print_field(const printer *p, const gr_info_field *f, const uint8_t *bytes) {
    const char *name = f->name;
    uint64_t value = 0;
    if (f->size <= sizeof value) memcpy(&value, bytes, f->size);
    switch (f->type) {
    case GR_INFO_BYTE: gr_record_integer(p->out, name, *bytes); break;
    case GR_INFO_FLAG: gr_record_flag(p->out, name, *bytes); break;
    case GR_INFO_NAMED: print_name(p->out, name, f->names, (uint32_t)value); break;
    case GR_INFO_OBJECT: gr_record_integer(p->out, name, gr_walk_number(p->walk, value)); break;
    default: gr_record_numbers(p->out, name, (gr_number_type)f->type, bytes, f->size / sizeof(uint32_t));
    }
}

static bool is_zero(const uint8_t *bytes, size_t size) {
    while (size && !bytes[size - 1]) size--;
    return !size;
}

/* Prints the fields that are not zero: under a name such as "blend[0]" or, with none, in the open record. */
static void print_group(const printer *p, const char *name, const gr_info_field *fields, const void *owner) {
    bool open = false;
    for (const gr_info_field *f = fields; f->name; f++) {
        const uint8_t *bytes = (const uint8_t *)owner + f->offset;
        if (is_zero(bytes, f->size)) continue;
        if (name && !open) gr_record_open_object(p->out, name);
        open = name;
        print_field(p, f, bytes);
    }
    if (open) gr_record_close(p->out);
}

static void print_item(const printer *p, const char *stage, const char *array, uint32_t index,
                       const gr_info_field *fields, const void *owner) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s%s[%" PRIu32 "]", stage, *stage ? "." : "", array, index);
    print_group(p, name, fields, owner);
}

static void print_rect(const printer *p, const char *name, const gr_rect *rect) {
    if (!rect) return;
    gr_record_open_object(p->out, name);
    for (const gr_info_field *f = gr_info_rect_fields; f->name; f++)
        print_field(p, f, (const uint8_t *)rect + f->offset);
    gr_record_close(p->out);
}

static void print_framebuffer(const printer *p, const gr_framebuffer *framebuffer) {
    print_group(p, "framebuffer", gr_info_framebuffer_fields, framebuffer);
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++)
        print_item(p, "framebuffer", "color", i, gr_info_attachment_fields, &framebuffer->color[i]);
    print_group(p, "framebuffer.depth", gr_info_attachment_fields, &framebuffer->depth);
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
        print_item(p, name, "textures", i, gr_info_binding_fields, &stage->textures[i]);
        print_item(p, name, "samplers", i, gr_info_sampler_fields, &stage->textures[i].sampler);
    }
    for (uint32_t i = 0; i < stage->buffer_count; i++)
        print_item(p, name, "buffers", i, gr_info_buffer_fields, &stage->buffers[i]);
    for (uint32_t i = 0; i < stage->image_count; i++)
        print_item(p, name, "images", i, gr_info_image_fields, &stage->images[i]);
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
    print_group(p, NULL, gr_info_draw_fields, &d);
    if (d.sorted) gr_record_integer(p->out, "sort_key", d.sort_key);
    for (uint32_t i = 0; d.clip_planes && i < GR_MAX_CLIP_PLANES; i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "clip_planes[%" PRIu32 "]", i);
        if (d.clip_mask >> i & 1) gr_record_numbers(p->out, name, GR_NUMBER_FLOAT, d.clip_planes[i], 4);
    }
    print_framebuffer(p, &d.framebuffer);
    if (d.index_type) print_group(p, "indices", gr_info_source_fields, &d.indices);
    for (uint32_t i = 0; i < d.stream_count; i++) print_item(p, "", "streams", i, gr_info_stream_fields, &d.streams[i]);
    for (uint32_t i = 0; i < d.attribute_count; i++)
        print_item(p, "", "attributes", i, gr_info_attribute_fields, &d.attributes[i]);
    print_stage(p, "vertex", &d.vertex);
    print_stage(p, "fragment", &d.fragment);
    if (d.fixed_transform) print_group(p, "fixed_transform", gr_info_fixed_fields, d.fixed_transform);
    print_group(p, "viewport", gr_info_viewport_fields, &d.viewport);
    print_rect(p, "scissor", d.scissor);
    print_group(p, "raster", gr_info_raster_fields, &d.raster);
    print_group(p, "depth", gr_info_depth_fields, &d.depth);
    print_group(p, "stencil.front", gr_info_stencil_fields, &d.stencil.front);
    print_group(p, "stencil.back", gr_info_stencil_fields, &d.stencil.back);
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++)
        if (d.framebuffer.color[i].texture.id) print_item(p, "", "blend", i, gr_info_blend_fields, &d.blend[i]);
}

static void print_polygons(const printer *p, const gr_polygons_desc *d) {
    gr_record_integer(p->out, "polygon_count", d->polygon_count);
    gr_record_integer(p->out, "corner_count", d->corner_count);
    if (d->tables.id) gr_record_integer(p->out, "tables", gr_walk_number(p->walk, d->tables.id));
    if (d->sorted) gr_record_integer(p->out, "sort_key", d->sort_key);
    print_group(p, "target", gr_info_attachment_fields, &d->target);
    print_rect(p, "clip", d->clip);
    for (uint32_t i = 0; i < d->texture_count; i++)
        print_item(p, "", "textures", i, gr_info_attachment_fields, &(gr_attachment){.texture = d->textures[i]});
}

static void print_state(gr_records *out, const gr_walk *walk, const gr_step *step) {
    const printer p = {out, walk};
    switch (step->kind) {
    case GR_STEP_WRITE_BUFFER:
        gr_record_integer(out, "buffer", gr_walk_number(walk, step->object));
        gr_record_integer(out, "offset", step->offset);
        gr_record_integer(out, "size", step->size);
        break;
    case GR_STEP_WRITE_TEXTURE: print_group(&p, NULL, gr_info_region_fields, &step->region); break;
    case GR_STEP_BLIT:
        print_group(&p, NULL, gr_info_blit_fields, &step->blit);
        print_group(&p, "source", gr_info_region_fields, &step->blit.source);
        print_group(&p, "destination", gr_info_region_fields, &step->blit.destination);
        break;
    case GR_STEP_CLEAR:
        print_group(&p, NULL, gr_info_clear_fields, &step->clear);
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
    print_group(&(printer){.out = out}, NULL, gr_info_texture_fields, &desc);
}
