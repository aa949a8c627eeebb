/* View space and the way from it to the screen: projection, outcodes, and the clipping that must come before
 * projection. The core cuts polygons by the window's edges. */
#ifndef GR_SH_CAMERA_H
#define GR_SH_CAMERA_H

#include "base/util.h"
#include "fixedpoint/matrix.h"

#include <goldrast/polygon.h>
#include <goldrast/sh.h>

/* The limits keep view space within 2^55, and its products within 64 bits. */
enum { GR_SH_MAX_SCALE = 16, GR_SH_MAX_ZOOM = 256 };

/* In view space: right, up and forward from the eye, in the world's unit with 15 fraction bits. */
typedef struct gr_sh_point {
    int64_t x, y, z;
} gr_sh_point;

/* The depth of the near plane: 1/16 foot. */
enum { GR_SH_NEAR = 16 << GR_Q15_BITS };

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

/* Gives a point's outcode and, unless that has GR_SH_OUT_NEAR, its place on the screen, which saturates. */
uint32_t gr_sh_to_screen(const gr_sh_camera *camera, const gr_sh_point *point, int32_t *x, int32_t *y);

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
