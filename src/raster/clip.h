/* Sutherland-Hodgman clipping in homogeneous space, in doubles for the float stage and in integers for the
 * fixed-point stage. It leaves varyings and facing to its caller. */
#ifndef GR_RASTER_CLIP_H
#define GR_RASTER_CLIP_H

#include "raster/geometry.h"

/* Each of the 15 planes adds at most one corner to a convex polygon; the rest is room for rounding. */
enum { GR_MAX_CLIPPED = 24 };

/* A corner of what is left. Its varyings are those of vertex 0, plus `weight` times the differences to vertices 1
 * and 2; `linear_weight` is for those that are linear on the screen. */
typedef struct gr_clipped {
    int32_t source; /* 0 to 2 if it is that vertex, untouched; otherwise -1 */
    float x, y, z, q;
    double weight[2], linear_weight[2];
} gr_clipped;

/* Clips the line (2 corners) or triangle (3) between shaded vertices, and returns the corners left: 0, or at least
 * `corners`. An edge is cut at the same point whichever primitive it belongs to, so meshes stay watertight. */
uint32_t gr_clip(const gr_geometry *g, const uint16_t *vertices, uint32_t corners, gr_clipped out[GR_MAX_CLIPPED]);

/* Projects integer clip coordinates with `fraction_bits` and a positive w. x and y are held to the guard band. */
void gr_place_fixed(const gr_plan *plan, const int64_t clip[4], uint32_t fraction_bits, gr_vertex *v);

/* The 1/w that a screen-space vertex gives: its magnitude, or 1 if that is useless. */
static inline float gr_screen_q(float given) {
    float q = __builtin_fabsf(given);
    return q >= GR_MIN_W && q <= 1 / GR_MIN_W ? q : 1;
}

#endif
