#include "sh/camera.h"

#include "base/error.h"

enum { PLANES = 5 };

static bool is_within(int32_t start, uint32_t size, uint32_t limit) {
    return start >= 0 && size > 0 && (int64_t)start + size <= limit;
}

gr_status gr_sh_camera_set(gr_sh_camera *camera, const gr_sh_view *view, uint32_t width, uint32_t height,
                           gr_error *error) {
    gr_rect window = view->window ? *view->window : (gr_rect){0, 0, width, height};
    if (!is_within(window.x, window.width, width) || !is_within(window.y, window.height, height))
        return gr_fail(error, GR_ERR_INVALID,
                       "view: the window is %" PRIu32 "x%" PRIu32 " at (%" PRId32 ", %" PRId32
                       "); use a part of the %" PRIu32 "x%" PRIu32 " picture",
                       window.width, window.height, window.x, window.y, width, height);
    if (view->zoom < 0 || view->zoom > GR_SH_MAX_ZOOM * GR_FIXED_ONE)
        return gr_fail(error, GR_ERR_INVALID, "view: zoom is %" PRId32 "/65536; use more than 0, and at most %d",
                       view->zoom, GR_SH_MAX_ZOOM);
    gr_mat3 facing = gr_mat3_from_angles(view->angles.heading, view->angles.pitch, view->angles.roll);
    *camera = (gr_sh_camera){
        .eye = view->eye,
        .rotation = gr_mat3_transpose(&facing),
        .window = window,
        .half_width = (int64_t)window.width * GR_FIXED_ONE / 2,
        .half_height = (int64_t)window.height * GR_FIXED_ONE / 2,
        .focal = ((int64_t)window.width * (view->zoom ? view->zoom : GR_FIXED_ONE) + 1) / 2,
    };
    camera->center_x = (int64_t)window.x * GR_FIXED_ONE + camera->half_width;
    camera->center_y = (int64_t)window.y * GR_FIXED_ONE + camera->half_height;
    camera->reach = INT64_MAX / 2 / camera->focal;
    return GR_OK;
}

gr_sh_point gr_sh_to_view(const gr_sh_camera *camera, gr_sh_vector place) {
    return gr_sh_rotate(&camera->rotation, (int64_t)place.right - camera->eye.right, (int64_t)place.up - camera->eye.up,
                        (int64_t)place.forward - camera->eye.forward);
}

/* The planes through the window's edges go on behind the eye, where a point can be beyond both of a pair. */
uint32_t gr_sh_near_outcode(const gr_sh_camera *camera, const gr_sh_point *point) {
    int64_t x_limit = gr_muldiv64(point->z, camera->half_width + GR_SH_MARGIN, camera->focal);
    int64_t y_limit = gr_muldiv64(point->z, camera->half_height + GR_SH_MARGIN, camera->focal);
    return GR_SH_OUT_NEAR | GR_SH_OUT_GUARD |
           gr_sh_sides(point->x, point->y, gr_clamp_i64(x_limit, -INT64_MAX, INT64_MAX),
                       gr_clamp_i64(y_limit, -INT64_MAX, INT64_MAX));
}

bool gr_sh_box_is_unseen(const gr_sh_camera *camera, gr_sh_point center, const gr_sh_point axes[3]) {
    uint32_t shared = GR_SH_UNSEEN;
    for (uint32_t corner = 0; corner < 8 && shared; corner++) {
        gr_sh_point at = center;
        for (uint32_t i = 0; i < 3; i++) {
            int64_t sign = corner >> i & 1 ? 1 : -1;
            at = (gr_sh_point){at.x + sign * axes[i].x, at.y + sign * axes[i].y, at.z + sign * axes[i].z};
        }
        int32_t x, y;
        shared &= gr_sh_to_screen(camera, &at, &x, &y);
    }
    return shared != 0;
}

/* How far inside a plane a point is: the near one, then the guard band's right, left, top and bottom. */
static int64_t inside_by(const gr_sh_camera *camera, uint32_t plane, const gr_sh_point *at) {
    if (plane == 0) return at->z - GR_SH_NEAR;
    int64_t aside = plane <= 2 ? at->x : at->y;
    return at->z - gr_muldiv64(plane % 2 ? aside : -aside, camera->focal, GR_SH_GUARD);
}

static int64_t between(int64_t from, int64_t to, int64_t part, int64_t whole) {
    return from + gr_muldiv64(to - from, part, whole);
}

/* Always measured from the inner end, so that two faces that share an edge get the same point. */
static gr_sh_clip_corner crossing(const gr_sh_clip_corner *in, int64_t in_by, const gr_sh_clip_corner *out,
                                  int64_t out_by) {
    int64_t whole = in_by - out_by;
    return (gr_sh_clip_corner){
        .at = {between(in->at.x, out->at.x, in_by, whole), between(in->at.y, out->at.y, in_by, whole),
               between(in->at.z, out->at.z, in_by, whole)},
        .u = (int32_t)between(in->u, out->u, in_by, whole),
        .v = (int32_t)between(in->v, out->v, in_by, whole),
        .index = (int32_t)between(in->index, out->index, in_by, whole),
    };
}

/* One step of Sutherland-Hodgman. A line has no edge back to its start. Corners past GR_MAX_CORNERS are left out. */
static uint32_t cut(const gr_sh_camera *camera, uint32_t plane, gr_sh_clip_corner *corners, uint32_t count,
                    bool closed) {
    gr_sh_clip_corner kept[2 * GR_MAX_CORNERS];
    int64_t by[GR_MAX_CORNERS];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) by[i] = inside_by(camera, plane, &corners[i].at);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = i + 1 < count ? i + 1 : closed ? 0 : i;
        if (by[i] >= 0) kept[kept_count++] = corners[i];
        if ((by[i] >= 0) == (by[next] >= 0)) continue;
        uint32_t in = by[i] >= 0 ? i : next, out = by[i] >= 0 ? next : i;
        kept[kept_count++] = crossing(&corners[in], by[in], &corners[out], by[out]);
    }
    kept_count = gr_min_u32(kept_count, GR_MAX_CORNERS);
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

uint32_t gr_sh_clip(const gr_sh_camera *camera, gr_sh_clip_corner corners[GR_MAX_CORNERS], uint32_t count) {
    bool closed = count > 2;
    for (uint32_t plane = 0; plane < PLANES; plane++) count = cut(camera, plane, corners, count, closed);
    return count;
}
