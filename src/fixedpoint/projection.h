/* Perspective, from a view space with x right, y up and z forward. Rounding and saturation are as in fixed.h. */
#ifndef GR_FIXEDPOINT_PROJECTION_H
#define GR_FIXEDPOINT_PROJECTION_H

#include "fixedpoint/trig.h"
#include "fixedpoint/vector.h"

#include <stdbool.h>

/* A place on the screen in pixels, with y down. */
typedef struct gr_vec2 {
    gr_fixed x, y;
} gr_vec2;

typedef struct gr_projection {
    gr_vec2 center; /* where the z axis meets the screen */
    gr_vec2 focal;  /* how many pixels from the centre a point lands whose x, or y, equals its z */
} gr_projection;

/* The focal length at which `extent` spans the angle `field_of_view`: extent / 2 / tan(field_of_view / 2). An extent
 * of 2 gives the scale that gr_mat4_perspective takes. */
gr_fixed gr_focal_length(gr_fixed extent, gr_angle field_of_view);

/* center + focal * (x, -y) / z. `point` may have any number of fraction bits. Returns false, and leaves `screen`
 * alone, unless z is positive. */
bool gr_project(const gr_projection *projection, gr_vec3 point, gr_vec2 *screen);

/* To clip space: x and y are scaled, w is the view's z, and z / w runs from 0 at `z_near` to 1 at `z_far`. Returns
 * false, and leaves `out` alone, unless 0 < z_near < z_far. */
bool gr_mat4_perspective(gr_vec2 scale, gr_fixed z_near, gr_fixed z_far, gr_fixed out[4][4]);

#endif
