/* Faces and strokes as polygons, and the batch in which they wait for the core. */
#include "base/memory.h"
#include "sh/painter.h"

enum {
    HALF = GR_FIXED_ONE / 2,
    BATCH_POLYGONS = 4096,
    OBJECT_TEXTURES = GR_MAX_POLYGON_TEXTURES / 2, /* a batch always has room for so many more */
    TINT_ROW = GR_SH_SHADES / 2,
};

typedef enum fallback { FALLBACK_NO_TEXTURE, FALLBACK_TINT } fallback;

static const char *const fallback_messages[] = {
    [FALLBACK_NO_TEXTURE] = "a textured face has no texture file; only the fill under such faces is drawn",
    [FALLBACK_TINT] = "a colour from 256 up needs the game's see-through tables; such faces darken what is behind them",
};

static void warn_once(gr_sh_painter *painter, fallback kind) {
    if (painter->warned >> kind & 1) return;
    painter->warned |= 1u << kind;
    gr_sh_assets_warn(&painter->assets, "%s: %s", painter->name, fallback_messages[kind]);
}

GR_INLINE bool make_room(gr_sh_painter *painter) {
    gr_sh_batch *batch = &painter->batch;
    size_t polygons = (size_t)batch->polygon_count + 1, corners = (size_t)batch->corner_count + GR_MAX_CORNERS;
    if (polygons <= batch->polygon_capacity && corners <= batch->corner_capacity) return true;
    if (corners <= INT32_MAX && gr_reserve(&batch->polygons, &batch->polygon_capacity, polygons, sizeof(gr_polygon)) &&
        gr_reserve(&batch->corners, &batch->corner_capacity, corners, sizeof(gr_corner)))
        return true;
    gr_error_set(&painter->failure, GR_ERR_MEMORY, "%s: out of memory for its polygons", painter->name);
    return false;
}

/* Starts a polygon, with its corners' places. Returns NULL if it is not to be drawn. */
GR_INLINE gr_corner *open_polygon(gr_sh_painter *painter, const uint16_t *slots, uint32_t count, uint32_t *any_code) {
    if (painter->failure.status != GR_OK || !make_room(painter)) return NULL;
    gr_corner *corners = painter->batch.corners + painter->batch.corner_count;
    uint32_t any = 0, all = GR_SH_UNSEEN;
    for (uint32_t i = 0; i < count; i++) {
        any |= painter->codes[slots[i]];
        all &= painter->codes[slots[i]];
        corners[i] = (gr_corner){.x = painter->vertices[slots[i]].x, .y = painter->vertices[slots[i]].y};
    }
    *any_code = any;
    return all ? NULL : corners;
}

/* The long way, for a polygon that must be clipped or needs its depths. Those are scaled alike to fit 30 bits. */
static uint32_t finish_in_view_space(const gr_sh_painter *painter, const uint16_t *slots, uint32_t count, bool clip,
                                     gr_corner *corners) {
    gr_sh_clip_corner spatial[GR_MAX_CORNERS];
    for (uint32_t i = 0; i < count; i++)
        spatial[i] = (gr_sh_clip_corner){painter->vertices[slots[i]].at, corners[i].u, corners[i].v, corners[i].index};
    if (clip) count = gr_sh_clip(&painter->camera, spatial, count);
    uint64_t depth_bits = 1;
    for (uint32_t i = 0; i < count; i++) depth_bits |= (uint64_t)spatial[i].at.z;
    int shift = gr_sh_depth_shift(depth_bits);
    for (uint32_t i = 0; i < count; i++) {
        corners[i].u = spatial[i].u;
        corners[i].v = spatial[i].v;
        corners[i].index = spatial[i].index;
        corners[i].depth = gr_max_i32((int32_t)(spatial[i].at.z >> shift), 1);
        if (clip) (void)gr_sh_to_screen(&painter->camera, &spatial[i].at, &corners[i].x, &corners[i].y);
    }
    return count;
}

GR_INLINE void close_polygon(gr_sh_painter *painter, gr_polygon polygon, const uint16_t *slots, uint32_t count,
                             uint32_t any_code) {
    gr_sh_batch *batch = &painter->batch;
    bool clip = any_code & GR_SH_OUT_GUARD;
    if (clip || polygon.mapping == GR_MAPPING_PERSPECTIVE)
        count = finish_in_view_space(painter, slots, count, clip, batch->corners + batch->corner_count);
    if (count == 0) return;
    polygon.corner_count = (uint8_t)count;
    batch->polygons[batch->polygon_count++] = polygon;
    batch->corner_count += count;
}

/* Gives the texture in force a place in the batch. Returns false if there is none to draw with. */
static bool bind_texture(gr_sh_painter *painter) {
    gr_sh_texture *texture = painter->texture;
    gr_sh_batch *batch = &painter->batch;
    if (!texture) warn_once(painter, FALLBACK_NO_TEXTURE);
    if (!texture || !texture->texture.id) return false;
    if (texture->batch == batch->number + 1) return true;
    if (batch->texture_count == GR_MAX_POLYGON_TEXTURES) {
        gr_error_set(&painter->failure, GR_ERR_LIMIT, "%s: draws with more than %d textures", painter->name,
                     OBJECT_TEXTURES);
        return false;
    }
    texture->batch = batch->number + 1;
    texture->place = (uint8_t)batch->texture_count;
    batch->textures[batch->texture_count++] = texture->texture;
    return true;
}

/* A whole texel or index stands for its middle, so that rounding in a span cannot reach the one before it. */
GR_INLINE int32_t middle_of(int32_t whole) {
    return (int32_t)gr_clamp_i64(whole, -GR_MAX_SIZE, GR_MAX_SIZE - 1) * GR_FIXED_ONE + HALF;
}

/* Returns false if nothing is left to draw, as of a decal that the game would supply. */
static bool add_texture(gr_sh_painter *painter, const gr_sh_face_record *face, uint32_t row, gr_polygon *polygon,
                        gr_corner *corners) {
    bool filled = face->content & (GR_SH_FLAT | GR_SH_GOURAUD | GR_SH_UNDERLAY);
    if (!bind_texture(painter)) {
        if (!filled && face->color == 0) polygon->color = painter->assets.shades.rows[row][painter->assets.gray];
        return filled || painter->texture;
    }
    if (!filled) polygon->fill = GR_POLYGON_UNFILLED;
    polygon->mapping = face->content & GR_SH_PERSPECTIVE ? GR_MAPPING_PERSPECTIVE : GR_MAPPING_AFFINE;
    polygon->texture = painter->texture->place;
    polygon->shade = (uint16_t)(row ? row + 1 : 0);
    for (uint32_t i = 0; i < face->corner_count; i++) {
        corners[i].u = middle_of(face->uv[i][0]);
        corners[i].v = middle_of((int32_t)painter->texture->height - 1 - face->uv[i][1]);
    }
    return true;
}

void gr_sh_paint_face(gr_sh_stage *stage, const gr_sh_face_record *face) {
    gr_sh_painter *painter = gr_sh_painter_of(stage);
    uint32_t any_code = 0;
    gr_corner *corners = open_polygon(painter, face->slots, face->corner_count, &any_code);
    if (!corners) return;
    uint32_t row =
        face->content & GR_SH_LIT ? gr_sh_light_row(painter->pose->light, face->normal, painter->highlights) : 0;
    gr_polygon polygon = {.flags = painter->polygon_flags | GR_POLYGON_HELD,
                          .color = painter->assets.shades.rows[row][face->color & 255]};
    if (face->color > 255) {
        warn_once(painter, FALLBACK_TINT);
        polygon.fill = GR_POLYGON_TINT;
        polygon.color = TINT_ROW;
    } else if (face->content & GR_SH_GOURAUD) {
        polygon.fill = GR_POLYGON_GOURAUD;
        for (uint32_t i = 0; i < face->corner_count; i++) {
            int32_t color = painter->colors[face->slots[i]];
            corners[i].index = (color < 0 ? polygon.color : color) * GR_FIXED_ONE + HALF;
        }
    }
    if (face->content & GR_SH_TEXTURED && !add_texture(painter, face, row, &polygon, corners)) return;
    close_polygon(painter, polygon, face->slots, face->corner_count, any_code);
}

void gr_sh_paint_stroke(gr_sh_stage *stage, const uint16_t *slots, uint32_t count, uint8_t color) {
    gr_sh_painter *painter = gr_sh_painter_of(stage);
    uint32_t any_code = 0;
    if (open_polygon(painter, slots, count, &any_code))
        close_polygon(painter, (gr_polygon){.color = color}, slots, count, any_code);
}

void gr_sh_painter_undo(gr_sh_painter *painter) {
    painter->batch.polygon_count = painter->first_polygon;
    painter->batch.corner_count = painter->first_corner;
}

bool gr_sh_painter_is_full(const gr_sh_painter *painter) {
    return painter->batch.polygon_count >= BATCH_POLYGONS ||
           painter->batch.texture_count > GR_MAX_POLYGON_TEXTURES - OBJECT_TEXTURES;
}

gr_status gr_sh_painter_flush(gr_sh_painter *painter, gr_error *error) {
    gr_sh_batch *batch = &painter->batch;
    gr_polygons_desc desc = {
        .target.texture = painter->target,
        .clip = &painter->camera.window,
        .polygons = batch->polygons,
        .corners = batch->corners,
        .textures = batch->textures,
        .polygon_count = batch->polygon_count,
        .corner_count = batch->corner_count,
        .texture_count = batch->texture_count,
        .tables = painter->assets.tables,
    };
    batch->number++;
    batch->polygon_count = batch->corner_count = batch->texture_count = 0;
    if (desc.polygon_count == 0) return GR_OK;
    return gr_sh_core(&painter->assets, gr_draw_polygons(painter->assets.context, &desc), error);
}
