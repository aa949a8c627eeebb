/* The public calls on textures. */
#include "base/fpmode.h"
#include "core/context.h"
#include "core/sinks.h"

static gr_texture_desc with_defaults(gr_texture_desc desc) {
    bool cube = desc.kind == GR_TEXTURE_CUBE || desc.kind == GR_TEXTURE_CUBE_ARRAY;
    if (!desc.depth) desc.depth = cube ? 6 : 1;
    if (!desc.levels) desc.levels = 1;
    if (!desc.samples) desc.samples = 1;
    desc.label = gr_label(desc.label);
    return desc;
}

static gr_status check_shape(gr_context *context, const gr_texture_desc *d) {
    if (!d->width || !d->height)
        return GR_REFUSE(context, "texture \"%s\": the size is %" PRIu32 "x%" PRIu32 "; use at least 1x1", d->label,
                         d->width, d->height);
    if (d->width > GR_MAX_SIZE || d->height > GR_MAX_SIZE || d->depth > GR_MAX_DEPTH)
        return gr_fail(&context->error, GR_ERR_LIMIT,
                       "texture \"%s\": the size is %" PRIu32 "x%" PRIu32 "x%" PRIu32 "; the most is %dx%dx%d",
                       d->label, d->width, d->height, d->depth, GR_MAX_SIZE, GR_MAX_SIZE, GR_MAX_DEPTH);
    const char *rule = NULL;
    if (d->kind == GR_TEXTURE_2D && d->depth != 1) rule = "1 for a 2D texture";
    if (d->kind == GR_TEXTURE_CUBE && d->depth != 6) rule = "6 for a cube";
    if (d->kind == GR_TEXTURE_CUBE_ARRAY && d->depth % 6) rule = "a multiple of 6 for a cube array";
    if (rule) return GR_REFUSE(context, "texture \"%s\": depth is %" PRIu32 "; use %s", d->label, d->depth, rule);
    if ((d->kind == GR_TEXTURE_CUBE || d->kind == GR_TEXTURE_CUBE_ARRAY) && d->width != d->height)
        return GR_REFUSE(context, "texture \"%s\": a cube's faces are square, not %" PRIu32 "x%" PRIu32, d->label,
                         d->width, d->height);
    uint32_t largest = d->width | d->height | (d->kind == GR_TEXTURE_VOLUME ? d->depth : 0);
    uint32_t most_levels = 32 - (uint32_t)__builtin_clz(largest);
    if (d->levels > most_levels)
        return GR_REFUSE(context, "texture \"%s\": levels is %" PRIu32 "; this size has at most %" PRIu32, d->label,
                         d->levels, most_levels);
    return GR_OK;
}

static gr_status check_samples(gr_context *context, const gr_texture_desc *d) {
    if (d->samples > GR_MAX_SAMPLES || (d->samples & (d->samples - 1)))
        return gr_fail(&context->error, GR_ERR_UNSUPPORTED, "texture \"%s\": samples is %" PRIu32 "; use 1, 2, 4 or 8",
                       d->label, d->samples);
    if (d->samples > 1 && (d->levels > 1 || d->kind > GR_TEXTURE_2D_ARRAY || !gr_format_is_renderable(d->format)))
        return GR_REFUSE(context, "texture \"%s\": multisampling needs one level, a 2D kind and a renderable format",
                         d->label);
    return GR_OK;
}

gr_status gr_texture_create(gr_context *context, const gr_texture_desc *desc, gr_texture *texture) {
    GR_NEEDS(context, desc && texture);
    *texture = (gr_texture){0};
    GR_CHECK_RESERVED(gr_texture_desc, desc, &context->error);
    GR_CHECK_AT_MOST(context, "texture", desc->kind, GR_TEXTURE_VOLUME);
    GR_CHECK_AT_MOST(context, "texture", desc->format, GR_FORMAT_COUNT - 1);
    gr_texture_desc full = with_defaults(*desc);
    GR_TRY(check_shape(context, &full));
    GR_TRY(check_samples(context, &full));
    gr_object object = {.kind = GR_OBJECT_TEXTURE, .texture = full};
    object.texture.label = NULL;
    gr_command command = {.kind = GR_COMMAND_CREATE_TEXTURE, .texture = &full};
    return gr_object_create(context, &object, full.label, &command, &texture->id);
}

gr_status gr_texture_destroy(gr_context *context, gr_texture texture) {
    return gr_object_destroy(context, GR_OBJECT_TEXTURE, texture.id);
}

gr_status gr_texture_find(gr_context *context, gr_texture texture, uint32_t level, const char *use,
                          const gr_object **object) {
    GR_TRY(gr_object_find(context, GR_OBJECT_TEXTURE, texture.id, use, object));
    if (level < (*object)->texture.levels) return GR_OK;
    return GR_REFUSE(context, "%s: the level is %" PRIu32 "; \"%s\" has 0 to %" PRIu32, use, level, (*object)->label,
                     (*object)->texture.levels - 1);
}

static bool fits(uint32_t start, uint32_t size, uint32_t whole) { return size && (uint64_t)start + size <= whole; }

static bool on_blocks(uint32_t start, uint32_t size, uint32_t whole, uint32_t block) {
    return start % block == 0 && (size % block == 0 || start + size == whole);
}

/* Fills in the region's defaults. */
static gr_status check_region(gr_context *context, gr_region *region, const char *use, const gr_object **object) {
    GR_TRY(gr_texture_find(context, region->texture, region->level, use, object));
    gr_box whole = gr_level_box(&(*object)->texture, region->level), *box = &region->box;
    if (!box->width) *box = whole;
    if (!box->depth) box->depth = 1;
    gr_block block = gr_format_block((*object)->texture.format);
    const char *fault = NULL;
    if (!fits(box->x, box->width, whole.width) || !fits(box->y, box->height, whole.height) ||
        !fits(box->z, box->depth, whole.depth))
        fault = "is empty or outside";
    else if (!on_blocks(box->x, box->width, whole.width, block.width) ||
             !on_blocks(box->y, box->height, whole.height, block.height))
        fault = "cuts a compressed block of";
    if (!fault) return GR_OK;
    return GR_REFUSE(context,
                     "%s: the box of %" PRIu32 "x%" PRIu32 "x%" PRIu32 " at (%" PRIu32 ", %" PRIu32 ", %" PRIu32
                     ") %s level %" PRIu32 " of \"%s\", which is %" PRIu32 "x%" PRIu32 "x%" PRIu32,
                     use, box->width, box->height, box->depth, box->x, box->y, box->z, fault, region->level,
                     (*object)->label, whole.width, whole.height, whole.depth);
}

static gr_status transfer(gr_context *context, gr_command *command, const char *use) {
    const gr_object *object = NULL;
    gr_region *region = &command->texels.region;
    gr_pitch *pitch = &command->texels.pitch;
    GR_TRY(check_region(context, region, use, &object));
    size_t row = gr_format_row_bytes(object->texture.format, region->box.width);
    size_t rows = gr_format_row_count(object->texture.format, region->box.height);
    if (!pitch->row) pitch->row = row;
    if (!pitch->slice) pitch->slice = pitch->row * rows;
    if (rows > 1 && pitch->row < row)
        return GR_REFUSE(context, "%s: pitch.row is %zu; a row of \"%s\" takes %zu", use, pitch->row, object->label,
                         row);
    if (region->box.depth > 1 && pitch->slice < pitch->row * (rows - 1) + row)
        return GR_REFUSE(context, "%s: pitch.slice is %zu; a slice of \"%s\" takes %zu", use, pitch->slice,
                         object->label, pitch->row * (rows - 1) + row);
    command->object = region->texture.id;
    return gr_submit(context, command);
}

gr_status gr_texture_write(gr_context *context, const gr_region *region, const void *data, gr_pitch pitch) {
    GR_NEEDS(context, region && data);
    gr_command command = {.kind = GR_COMMAND_WRITE_TEXTURE, .texels = {*region, pitch}, .input = data};
    return transfer(context, &command, "texture write");
}

gr_status gr_texture_read(gr_context *context, const gr_region *region, void *data, gr_pitch pitch) {
    GR_NEEDS(context, region && data);
    gr_command command = {.kind = GR_COMMAND_READ_TEXTURE, .texels = {*region, pitch}, .output = data};
    return transfer(context, &command, "texture read");
}

gr_status gr_texture_read_range(gr_context *context, const gr_region *region, const gr_texel_ranges *ranges) {
    GR_NEEDS(context, region && ranges && ranges->low && ranges->high && ranges->reasons);
    if (context->sink_kind != GR_SINK_RANGE)
        return gr_fail(&context->error, GR_ERR_UNSUPPORTED, "the %s sink keeps no ranges; use GR_SINK_RANGE",
                       gr_sink_name(context->sink_kind));
    const gr_object *object = NULL;
    gr_region full = *region;
    GR_TRY(check_region(context, &full, "range read", &object));
    gr_fpmode mode = gr_fpmode_enter();
    gr_status status = gr_sink_read_range(context->sink, &full, ranges, &context->error);
    gr_fpmode_leave(mode);
    return status;
}

gr_status gr_blit(gr_context *context, const gr_blit_desc *desc) {
    GR_NEEDS(context, desc);
    GR_CHECK_RESERVED(gr_blit_desc, desc, &context->error);
    GR_CHECK_AT_MOST(context, "blit", desc->filter, GR_FILTER_LINEAR);
    gr_blit_desc full = *desc;
    const gr_object *source = NULL, *destination = NULL;
    GR_TRY(check_region(context, &full.source, "blit source", &source));
    GR_TRY(check_region(context, &full.destination, "blit destination", &destination));
    GR_TRY(gr_store_blit_check(&source->texture, full.source.box, &destination->texture, full.destination.box,
                               &context->error));
    return gr_submit(context, &(gr_command){.kind = GR_COMMAND_BLIT, .blit = &full});
}

gr_status gr_texture_generate_mips(gr_context *context, gr_texture texture, gr_filter filter, bool srgb) {
    if (!context) return GR_ERR_INVALID;
    const gr_object *object = NULL;
    GR_TRY(gr_texture_find(context, texture, 0, "mip generation", &object));
    for (uint32_t level = 1; level < object->texture.levels; level++) {
        gr_blit_desc blit = {.source = {.texture = texture, .level = level - 1},
                             .destination = {.texture = texture, .level = level},
                             .filter = filter,
                             .srgb = srgb};
        GR_TRY(gr_blit(context, &blit));
    }
    return GR_OK;
}
