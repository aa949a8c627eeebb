/* View space and the way from it to the screen: projection, outcodes, and the clipping that must come before
 * projection. The core cuts polygons by the window's edges. */
#ifndef GR_SH_CAMERA_H
#define GR_SH_CAMERA_H

#include "base/util.h"
#include "fixedpoint/matrix.h"

#include <goldrast/polygon.h>
#include <goldrast/sh.h>

/* A shape's scale is at most 16, so view space is within 2^55. This limit keeps its products within 64 bits. */
enum { GR_SH_MAX_ZOOM = 256 };

/* In view space: right, up and forward from the eye, in the world's unit with 15 fraction bits. */
typedef struct gr_sh_point {
    int64_t x, y, z;
} gr_sh_point;

enum {
    GR_SH_NEAR = 16 << GR_Q15_BITS, /* the depth of the near plane: 1/16 foot */
    GR_SH_GUARD =
        12288 << GR_FIXED_BITS,        /* pixels from the centre: past any window's edge, yet twice this fits 16.16 */
    GR_SH_MARGIN = 2 << GR_FIXED_BITS, /* spans reach up to a pixel past a polygon's edge */
};

/* Bits of an outcode. Points that share one of GR_SH_UNSEEN span nothing that can be seen. */
enum {
    GR_SH_OUT_LEFT = 1,
    GR_SH_OUT_RIGHT = 2,
    GR_SH_OUT_TOP = 4,
    GR_SH_OUT_BOTTOM = 8,
    GR_SH_OUT_NEAR = 16,
    GR_SH_UNSEEN = 31,
    GR_SH_OUT_GUARD = 32, /* too near, or too far aside for 16.16: what has such a corner needs gr_sh_clip */
};

typedef struct gr_sh_camera {
    gr_sh_vector eye;
    gr_mat3 rotation; /* from the world to view space */
    gr_rect window;
    int64_t center_x, center_y, half_width, half_height, focal; /* 16.16 pixels */
    int64_t reach;                                              /* the most that `focal` can be multiplied by */
} gr_sh_camera;

gr_status gr_sh_camera_set(gr_sh_camera *camera, const gr_sh_view *view, uint32_t width, uint32_t height,
                           gr_error *error);

/* Exact, so the result has 15 more fraction bits. */
GR_INLINE gr_sh_point gr_sh_rotate(const gr_mat3 *matrix, int64_t x, int64_t y, int64_t z) {
    const gr_q15(*m)[3] = matrix->m;
    return (gr_sh_point){m[0][0] * x + m[0][1] * y + m[0][2] * z, m[1][0] * x + m[1][1] * y + m[1][2] * z,
                         m[2][0] * x + m[2][1] * y + m[2][2] * z};
}

gr_sh_point gr_sh_to_view(const gr_sh_camera *camera, gr_sh_vector place);

GR_INLINE uint32_t gr_sh_sides(int64_t x, int64_t y, int64_t x_limit, int64_t y_limit) {
    return (x < -x_limit ? GR_SH_OUT_LEFT : 0u) | (x > x_limit ? GR_SH_OUT_RIGHT : 0u) |
           (y > y_limit ? GR_SH_OUT_TOP : 0u) | (y < -y_limit ? GR_SH_OUT_BOTTOM : 0u);
}

/* The outcode of a point that is nearer than the near plane. */
uint32_t gr_sh_near_outcode(const gr_sh_camera *camera, const gr_sh_point *point);

/* How far to shift a depth, which is not 0, to leave at most 30 bits. */
GR_INLINE int gr_sh_depth_shift(uint64_t depth) { return gr_max_i32(34 - __builtin_clzll(depth), 0); }

/* Gives a point's outcode and, unless that has GR_SH_OUT_NEAR, its place on the screen, which saturates. With a depth
 * of 30 bits, a product that `reach` cuts short saturates anyway. */
GR_INLINE uint32_t gr_sh_to_screen(const gr_sh_camera *camera, const gr_sh_point *point, int32_t *x, int32_t *y) {
    if (point->z < GR_SH_NEAR) return gr_sh_near_outcode(camera, point);
    int shift = gr_sh_depth_shift((uint64_t)point->z);
    int64_t depth = point->z >> shift;
    int64_t right = gr_clamp_i64(point->x >> shift, -camera->reach, camera->reach) * camera->focal / depth;
    int64_t up = gr_clamp_i64(point->y >> shift, -camera->reach, camera->reach) * camera->focal / depth;
    *x = gr_fixed_saturate(camera->center_x + right);
    *y = gr_fixed_saturate(camera->center_y - up);
    uint32_t code = gr_sh_sides(right, up, camera->half_width + GR_SH_MARGIN, camera->half_height + GR_SH_MARGIN);
    return code && gr_sh_sides(right, up, GR_SH_GUARD, GR_SH_GUARD) ? code | GR_SH_OUT_GUARD : code;
}

/* Whether the eight corners of a box, which lie at plus or minus each axis from the centre, are all beyond one plane.
 */
bool gr_sh_box_is_unseen(const gr_sh_camera *camera, gr_sh_point center, const gr_sh_point axes[3]);

typedef struct gr_sh_clip_corner {
    gr_sh_point at;
    int32_t u, v, index;
} gr_sh_clip_corner;

/* Cuts a polygon, line or point by the near plane and by a guard band round the window, and gives the corners left. */
uint32_t gr_sh_clip(const gr_sh_camera *camera, gr_sh_clip_corner corners[GR_MAX_CORNERS], uint32_t count);

#endif
