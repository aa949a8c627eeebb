#include "sh/painter.h"

#include "base/memory.h"
#include "sh/bytes.h"

enum {
    HALF = GR_FIXED_ONE / 2,
    BATCH_POLYGONS = 4096,
    OBJECT_TEXTURES = GR_MAX_POLYGON_TEXTURES / 2, /* a batch always has room for so many more */
    TINT_ROW = GR_SH_SHADES / 2,
    LEAST_LEVEL_DEPTH = 20, /* units */
    DEPTH_BITS = 30,
};

typedef enum fallback { FALLBACK_NO_TEXTURE, FALLBACK_TINT } fallback;

static const char *const fallback_messages[] = {
    [FALLBACK_NO_TEXTURE] = "a textured face has no texture file; only the fill under such faces is drawn",
    [FALLBACK_TINT] = "a colour from 256 up needs the game's see-through tables; such faces darken what is behind them",
};

static gr_sh_painter *painter_of(gr_sh_stage *stage) { return (gr_sh_painter *)stage; }

static void warn_once(gr_sh_painter *painter, fallback kind) {
    if (painter->warned >> kind & 1) return;
    painter->warned |= 1u << kind;
    gr_sh_assets_warn(&painter->assets, "%s: %s", painter->name, fallback_messages[kind]);
}

/* A vector of the shape's, in view space. */
GR_INLINE gr_sh_point turned(const gr_sh_painter *painter, int64_t right, int64_t up, int64_t forward) {
    int64_t unit = painter->unit;
    return gr_sh_rotate(&painter->pose->rotation, right * unit, up * unit, forward * unit);
}

GR_INLINE gr_sh_point moved(gr_sh_point a, gr_sh_point b) { return (gr_sh_point){a.x + b.x, a.y + b.y, a.z + b.z}; }

GR_INLINE int64_t word_at(const uint8_t *bytes) { return (int16_t)gr_sh_le16(bytes); }

/* On the flat path the shape's up is the view's, so four of the nine products are 0 and are left out. */
GR_INLINE void place(gr_sh_painter *painter, uint32_t slot, uint32_t count, const uint8_t *words, bool flat) {
    gr_sh_point origin = painter->pose->origin;
    gr_sh_point x = turned(painter, 1, 0, 0), y = turned(painter, 0, 1, 0), z = turned(painter, 0, 0, 1);
    if (flat) x.y = y.x = y.z = z.y = 0;
    for (uint32_t i = slot; i < slot + count; i++, words += 6) {
        int64_t right = word_at(words), forward = word_at(words + 2), up = word_at(words + 4);
        gr_sh_placed *vertex = &painter->vertices[i];
        vertex->at = (gr_sh_point){origin.x + x.x * right + y.x * up + z.x * forward,
                                   origin.y + x.y * right + y.y * up + z.y * forward,
                                   origin.z + x.z * right + y.z * up + z.z * forward};
        painter->codes[i] = (uint8_t)gr_sh_to_screen(&painter->camera, &vertex->at, &vertex->x, &vertex->y);
    }
}

static void on_vertices(gr_sh_stage *stage, uint32_t slot, uint32_t count, const uint8_t *words) {
    gr_sh_painter *painter = painter_of(stage);
    const gr_mat3 *rotation = &painter->pose->rotation;
    if (rotation->m[0][1] | rotation->m[1][0] | rotation->m[1][2] | rotation->m[2][1])
        place(painter, slot, count, words, false);
    else
        place(painter, slot, count, words, true);
}

static void on_vertex_color(gr_sh_stage *stage, uint32_t slot, uint8_t color, gr_sh_vector normal) {
    gr_sh_painter *painter = painter_of(stage);
    gr_sh_vector q15 = {normal.right * 256, normal.up * 256, normal.forward * 256};
    uint32_t row = gr_sh_light_row(painter->pose->light, q15, painter->highlights);
    painter->colors[slot] = painter->assets.shades.rows[row][color];
}

static bool make_room(gr_sh_painter *painter) {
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
    int shift = gr_max_i32(64 - DEPTH_BITS - __builtin_clzll(depth_bits), 0);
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

static void on_face(gr_sh_stage *stage, const gr_sh_face_record *face) {
    gr_sh_painter *painter = painter_of(stage);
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

static void on_stroke(gr_sh_stage *stage, const uint16_t *slots, uint32_t count, uint8_t color) {
    gr_sh_painter *painter = painter_of(stage);
    uint32_t any_code = 0;
    if (open_polygon(painter, slots, count, &any_code))
        close_polygon(painter, (gr_polygon){.color = color}, slots, count, any_code);
}

static void on_texture(gr_sh_stage *stage, const char *name) {
    gr_sh_painter *painter = painter_of(stage);
    painter->texture = NULL;
    if (name) (void)gr_sh_assets_texture(&painter->assets, painter->name, name, &painter->texture, &painter->failure);
}

static void on_no_overlap(gr_sh_stage *stage, bool on) {
    painter_of(stage)->polygon_flags = on ? GR_POLYGON_NO_OVERLAP : 0;
}

/* Gives the way back: from the outer axes to the pose's. */
static gr_mat3 orient(gr_sh_pose *pose, const gr_mat3 *outer, gr_vec3 outer_light, gr_sh_angles angles) {
    gr_mat3 turn = gr_mat3_from_angles(angles.heading, angles.pitch, angles.roll), back = gr_mat3_transpose(&turn);
    bool turns = angles.heading | angles.pitch | angles.roll;
    pose->rotation = turns ? gr_mat3_multiply(outer, &turn) : *outer;
    pose->light = turns ? gr_mat3_transform(&back, outer_light) : outer_light;
    return back;
}

static void on_enter_part(gr_sh_stage *stage, const gr_sh_part *part) {
    gr_sh_painter *painter = painter_of(stage);
    gr_sh_pose *outer = painter->pose, *inner = outer + 1;
    inner->origin = moved(outer->origin, turned(painter, part->offset.right, part->offset.up, part->offset.forward));
    (void)orient(inner, &outer->rotation, outer->light, part->angles);
    painter->pose = inner;
}

static void on_leave_part(gr_sh_stage *stage) { painter_of(stage)->pose--; }

/* Every face is tested anyway, so a box that is wholly in view need not be told from one that is partly so. */
static gr_sh_box on_box(gr_sh_stage *stage, uint32_t center_slot, gr_sh_vector half) {
    const gr_sh_painter *painter = painter_of(stage);
    if (!(painter->codes[center_slot] & GR_SH_UNSEEN)) return GR_SH_BOX_ACROSS;
    gr_sh_point axes[3] = {turned(painter, half.right, 0, 0), turned(painter, 0, half.up, 0),
                           turned(painter, 0, 0, half.forward)};
    bool unseen = gr_sh_box_is_unseen(&painter->camera, painter->vertices[center_slot].at, axes);
    return unseen ? GR_SH_BOX_OUTSIDE : GR_SH_BOX_ACROSS;
}

static int32_t on_pixels(gr_sh_stage *stage, int32_t size) {
    const gr_sh_painter *painter = painter_of(stage);
    int64_t depth =
        gr_clamp_i64((painter->pose->origin.z >> GR_Q15_BITS) / painter->unit, LEAST_LEVEL_DEPTH, INT64_MAX);
    return gr_fixed_saturate(gr_muldiv64(size, painter->camera.focal, depth) >> GR_FIXED_BITS);
}

static const gr_sh_stage_calls calls = {
    .vertices = on_vertices,
    .vertex_color = on_vertex_color,
    .face = on_face,
    .stroke = on_stroke,
    .texture = on_texture,
    .no_overlap = on_no_overlap,
    .enter_part = on_enter_part,
    .leave_part = on_leave_part,
    .box = on_box,
    .pixels = on_pixels,
};

/* Tests a cube round the larger of the header's two bounds. A shape that gives neither is always run. */
static bool is_unseen(const gr_sh_camera *camera, const gr_sh_shape_info *info, gr_sh_point origin, int64_t unit) {
    int32_t x, y;
    if (!gr_sh_to_screen(camera, &origin, &x, &y)) return false;
    int32_t corner = gr_vec3_length((gr_vec3){info->extents.right, info->extents.up, info->extents.forward});
    int64_t radius = gr_max_i32(info->radius, corner) * unit << GR_Q15_BITS;
    return radius > 0 &&
           gr_sh_box_is_unseen(camera, origin, (gr_sh_point[]){{.x = radius}, {.y = radius}, {.z = radius}});
}

static int32_t to_units(int64_t length, int32_t scale) {
    return (int32_t)gr_clamp_i64(gr_round_shift64(length, GR_Q15_BITS + (uint32_t)scale), -INT32_MAX, INT32_MAX);
}

bool gr_sh_painter_begin(gr_sh_painter *painter, const gr_sh_object *object) {
    const gr_sh_shape_info *info = gr_sh_shape_get_info(object->shape);
    const gr_sh_camera *camera = &painter->camera;
    int32_t scale = info->scale;
    painter->name = info->name;
    painter->unit = INT64_C(1) << scale;
    painter->pose = painter->poses;
    painter->pose->origin = gr_sh_to_view(camera, object->position);
    if (is_unseen(camera, info, painter->pose->origin, painter->unit)) return false;

    gr_mat3 back = orient(painter->pose, &camera->rotation, painter->sun, object->angles);
    gr_sh_point eye = gr_sh_rotate(&back, (int64_t)camera->eye.right - object->position.right,
                                   (int64_t)camera->eye.up - object->position.up,
                                   (int64_t)camera->eye.forward - object->position.forward);
    painter->stage = (gr_sh_stage){
        .calls = &calls, .eye = {to_units(eye.x, scale), to_units(eye.y, scale), to_units(eye.z, scale)}, .cull = true};
    memset(painter->colors, -1, sizeof painter->colors);
    painter->texture = NULL;
    painter->polygon_flags = 0;
    painter->first_polygon = painter->batch.polygon_count;
    painter->first_corner = painter->batch.corner_count;
    painter->failure.status = GR_OK;
    return true;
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
