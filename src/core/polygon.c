/* The public calls that draw polygons of indices and turn indices into colours: their checks. */
#include "core/context.h"

enum { ALL_FLAGS = GR_POLYGON_NO_OVERLAP | GR_POLYGON_UNCUT | GR_POLYGON_HELD, TABLE_WIDTH = 256 };

static gr_status find_indices(gr_context *context, gr_texture texture, uint32_t level, const char *use,
                              const gr_object **object) {
    GR_TRY(gr_texture_find(context, texture, level, use, object));
    const gr_texture_desc *desc = &(*object)->texture;
    if (desc->format != GR_FORMAT_R8_UINT)
        return GR_REFUSE(context, "%s \"%s\": the format is %s; use %s", use, (*object)->label,
                         gr_formats[desc->format].name, gr_formats[GR_FORMAT_R8_UINT].name);
    if (desc->samples == 1) return GR_OK;
    return GR_REFUSE(context, "%s \"%s\": it has %" PRIu32 " samples; use 1", use, (*object)->label, desc->samples);
}

static gr_status find_source(gr_context *context, const gr_polygons_desc *desc, gr_texture texture, const char *use,
                             const gr_object **object) {
    GR_TRY(find_indices(context, texture, 0, use, object));
    if (texture.id != desc->target.texture.id) return GR_OK;
    return GR_REFUSE(context, "%s \"%s\": it is also the target", use, (*object)->label);
}

static gr_status check_textures(gr_context *context, const gr_polygons_desc *desc, uint32_t *table_rows) {
    const gr_object *object = NULL;
    GR_TRY(find_indices(context, desc->target.texture, desc->target.level, "polygon target", &object));
    GR_CHECK_AT_MOST(context, "polygons", desc->target.layer,
                     gr_level_box(&object->texture, desc->target.level).depth - 1);
    GR_CHECK_AT_MOST(context, "polygons", desc->texture_count, GR_MAX_POLYGON_TEXTURES);
    for (uint32_t i = 0; i < desc->texture_count; i++)
        GR_TRY(find_source(context, desc, desc->textures[i], "polygon texture", &object));
    if (!desc->tables.id) return GR_OK;
    GR_TRY(find_source(context, desc, desc->tables, "polygon tables", &object));
    *table_rows = object->texture.height;
    if (object->texture.width == TABLE_WIDTH) return GR_OK;
    return GR_REFUSE(context, "polygon tables \"%s\": the width is %" PRIu32 "; use %d", object->label,
                     object->texture.width, TABLE_WIDTH);
}

#define REFUSE_POLYGON(format, ...) GR_REFUSE(context, "polygon %" PRIu32 ": " format, number, __VA_ARGS__)

/* Its corners start at number `first`. */
static gr_status check_polygon(gr_context *context, const gr_polygons_desc *desc, uint32_t number, uint32_t first,
                               uint32_t table_rows) {
    gr_polygon p = desc->polygons[number];
    if (!p.corner_count) return REFUSE_POLYGON("corner_count is 0; use 1 to %d", GR_MAX_CORNERS);
    if (p.corner_count > desc->corner_count - first)
        return REFUSE_POLYGON("it has %d corners, but only %" PRIu32 " of the draw's are left", p.corner_count,
                              desc->corner_count - first);
    if (p.fill > GR_POLYGON_UNFILLED) return REFUSE_POLYGON("fill is %d; use 0 to %d", p.fill, GR_POLYGON_UNFILLED);
    if (p.flags > ALL_FLAGS) return REFUSE_POLYGON("flags is %d; use 0 to %d", p.flags, ALL_FLAGS);
    if (p.fill == GR_POLYGON_TINT && p.color >= table_rows)
        return REFUSE_POLYGON("it tints through row %d, but the tables have %" PRIu32 " rows", p.color, table_rows);
    if (p.mapping == GR_MAPPING_NONE) return GR_OK;
    if (p.mapping > GR_MAPPING_PERSPECTIVE)
        return REFUSE_POLYGON("mapping is %d; use 0 to %d", p.mapping, GR_MAPPING_PERSPECTIVE);
    if (p.texture >= desc->texture_count)
        return REFUSE_POLYGON("texture is %d, but texture_count is %" PRIu32, p.texture, desc->texture_count);
    if (p.shade > table_rows)
        return REFUSE_POLYGON("shade is %d, but the tables have %" PRIu32 " rows", p.shade, table_rows);
    for (uint32_t i = 0; p.mapping == GR_MAPPING_PERSPECTIVE && i < p.corner_count; i++)
        if (desc->corners[first + i].depth <= 0)
            return REFUSE_POLYGON("corner %" PRIu32 " has the depth %" PRId32 "; perspective mapping needs 1 or more",
                                  i, desc->corners[first + i].depth);
    return GR_OK;
}

gr_status gr_draw_polygons(gr_context *context, const gr_polygons_desc *desc) {
    GR_NEEDS(context, desc);
    GR_CHECK_RESERVED(gr_polygons_desc, desc, &context->error);
    if ((desc->polygon_count && !desc->polygons) || (desc->corner_count && !desc->corners) ||
        (desc->texture_count && !desc->textures))
        return GR_REFUSE(context, "polygons: polygons, corners or textures is NULL but has a count");
    GR_CHECK_AT_MOST(context, "polygons", desc->corner_count, GR_MAX_DRAW_CORNERS);
    uint32_t table_rows = 0;
    GR_TRY(check_textures(context, desc, &table_rows));
    gr_polygons_desc used = *desc;
    used.corner_count = 0;
    for (uint32_t i = 0; i < desc->polygon_count; used.corner_count += desc->polygons[i++].corner_count)
        GR_TRY(check_polygon(context, desc, i, used.corner_count, table_rows));
    return gr_submit(context, &(gr_command){.kind = GR_COMMAND_DRAW_POLYGONS, .polygons = &used});
}

gr_status gr_apply_palette(gr_context *context, const gr_palette_desc *desc) {
    GR_NEEDS(context, desc && desc->colors);
    GR_CHECK_RESERVED(gr_palette_desc, desc, &context->error);
    const gr_object *indices = NULL, *picture = NULL;
    GR_TRY(find_indices(context, desc->indices, 0, "palette indices", &indices));
    GR_TRY(gr_texture_find(context, desc->picture, 0, "palette picture", &picture));
    const gr_texture_desc *from = &indices->texture, *to = &picture->texture;
    const gr_format_info *format = &gr_formats[to->format];
    if (format->bytes != sizeof(uint32_t) || format->block || format->depth)
        return GR_REFUSE(context, "palette picture \"%s\": the format is %s; use a colour format of four bytes a pixel",
                         picture->label, format->name);
    if (to->samples != 1)
        return GR_REFUSE(context, "palette picture \"%s\": it has %" PRIu32 " samples; use 1", picture->label,
                         to->samples);
    if (to->width != from->width || to->height != from->height)
        return GR_REFUSE(
            context, "palette picture \"%s\": it is %" PRIu32 "x%" PRIu32 ", and the indices are %" PRIu32 "x%" PRIu32,
            picture->label, to->width, to->height, from->width, from->height);
    return gr_submit(context, &(gr_command){.kind = GR_COMMAND_APPLY_PALETTE, .palette = desc});
}
