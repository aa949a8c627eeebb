#include "fixedpoint/projection.h"

#include <string.h>

gr_fixed gr_focal_length(gr_fixed extent, gr_angle field_of_view) {
    gr_angle half = field_of_view / 2;
    return gr_fixed_saturate(gr_muldiv64(extent, gr_cos(half), 2 * (int64_t)gr_sin(half)));
}

bool gr_project(const gr_projection *projection, gr_vec3 point, gr_vec2 *screen) {
    if (point.z <= 0) return false;
    screen->x = gr_fixed_saturate(projection->center.x + gr_muldiv64(point.x, projection->focal.x, point.z));
    screen->y = gr_fixed_saturate(projection->center.y - gr_muldiv64(point.y, projection->focal.y, point.z));
    return true;
}

/* The offset is made from the rounded slope, so that the near plane lands on exactly 0 whenever z_near is whole. */
bool gr_mat4_perspective(gr_vec2 scale, gr_fixed z_near, gr_fixed z_far, gr_fixed out[4][4]) {
    if (z_near <= 0 || z_far <= z_near) return false;
    gr_fixed slope = gr_fixed_div(z_far, z_far - z_near);
    const gr_fixed result[4][4] = {
        {scale.x, 0, 0, 0},
        {0, scale.y, 0, 0},
        {0, 0, slope, -gr_fixed_mul(slope, z_near)},
        {0, 0, GR_FIXED_ONE, 0},
    };
    memcpy(out, result, sizeof result);
    return true;
}
