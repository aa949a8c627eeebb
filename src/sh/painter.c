/* Where an object, its parts and its vertices lie in view space, and what of them is out of view. */
#include "sh/painter.h"

#include "base/bytes.h"

enum { LEAST_LEVEL_DEPTH = 20 }; /* units */

/* A vector of the shape's, in view space. */
GR_INLINE gr_sh_point turned(const gr_sh_painter *painter, int64_t right, int64_t up, int64_t forward) {
    int64_t unit = painter->unit;
    return gr_sh_rotate(&painter->pose->rotation, right * unit, up * unit, forward * unit);
}

GR_INLINE gr_sh_point moved(gr_sh_point a, gr_sh_point b) { return (gr_sh_point){a.x + b.x, a.y + b.y, a.z + b.z}; }

GR_INLINE int64_t word_at(const uint8_t *bytes) { return (int16_t)gr_le16(bytes); }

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
    gr_sh_painter *painter = gr_sh_painter_of(stage);
    const gr_mat3 *rotation = &painter->pose->rotation;
    if (rotation->m[0][1] | rotation->m[1][0] | rotation->m[1][2] | rotation->m[2][1])
        place(painter, slot, count, words, false);
    else
        place(painter, slot, count, words, true);
}

static void on_vertex_color(gr_sh_stage *stage, uint32_t slot, uint8_t color, gr_sh_vector normal) {
    gr_sh_painter *painter = gr_sh_painter_of(stage);
    gr_sh_vector q15 = {normal.right * 256, normal.up * 256, normal.forward * 256};
    uint32_t row = gr_sh_light_row(painter->pose->light, q15, painter->highlights);
    painter->colors[slot] = painter->assets.shades.rows[row][color];
}

static void on_texture(gr_sh_stage *stage, const char *name) {
    gr_sh_painter *painter = gr_sh_painter_of(stage);
    painter->texture = NULL;
    if (name) (void)gr_sh_assets_texture(&painter->assets, painter->name, name, &painter->texture, &painter->failure);
}

static void on_no_overlap(gr_sh_stage *stage, bool on) {
    gr_sh_painter_of(stage)->polygon_flags = on ? GR_POLYGON_NO_OVERLAP : 0;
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
    gr_sh_painter *painter = gr_sh_painter_of(stage);
    gr_sh_pose *outer = painter->pose, *inner = outer + 1;
    inner->origin = moved(outer->origin, turned(painter, part->offset.right, part->offset.up, part->offset.forward));
    (void)orient(inner, &outer->rotation, outer->light, part->angles);
    painter->pose = inner;
}

static void on_leave_part(gr_sh_stage *stage) { gr_sh_painter_of(stage)->pose--; }

/* Every face is tested anyway, so a box that is wholly in view need not be told from one that is partly so. */
static gr_sh_box on_box(gr_sh_stage *stage, uint32_t center_slot, gr_sh_vector half) {
    const gr_sh_painter *painter = gr_sh_painter_of(stage);
    if (!(painter->codes[center_slot] & GR_SH_UNSEEN)) return GR_SH_BOX_ACROSS;
    gr_sh_point axes[3] = {turned(painter, half.right, 0, 0), turned(painter, 0, half.up, 0),
                           turned(painter, 0, 0, half.forward)};
    bool unseen = gr_sh_box_is_unseen(&painter->camera, painter->vertices[center_slot].at, axes);
    return unseen ? GR_SH_BOX_OUTSIDE : GR_SH_BOX_ACROSS;
}

static int32_t on_pixels(gr_sh_stage *stage, int32_t size) {
    const gr_sh_painter *painter = gr_sh_painter_of(stage);
    int64_t depth =
        gr_clamp_i64((painter->pose->origin.z >> GR_Q15_BITS) / painter->unit, LEAST_LEVEL_DEPTH, INT64_MAX);
    return gr_fixed_saturate(gr_muldiv64(size, painter->camera.focal, depth) >> GR_FIXED_BITS);
}

static const gr_sh_stage_calls calls = {
    .vertices = on_vertices,
    .vertex_color = on_vertex_color,
    .face = gr_sh_paint_face,
    .stroke = gr_sh_paint_stroke,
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
