/* Vectors of three integers. Rounding and saturation are as in fixed.h. */
#ifndef GR_FIXEDPOINT_VECTOR_H
#define GR_FIXEDPOINT_VECTOR_H

#include "fixedpoint/fixed.h"

/* 16.16. The functions that do not multiply two of these work with any number of fraction bits. */
typedef struct gr_vec3 {
    gr_fixed x, y, z;
} gr_vec3;

/* A direction: a normal, a light, or a row of a rotation. */
typedef struct gr_unit3 {
    gr_q15 x, y, z;
} gr_unit3;

/* The sum of `count` products of 16.16 numbers, exact until it is rounded once. */
gr_fixed gr_fixed_dot(const gr_fixed *a, const gr_fixed *b, uint16_t count);

gr_vec3 gr_vec3_add(gr_vec3 a, gr_vec3 b);
gr_vec3 gr_vec3_sub(gr_vec3 a, gr_vec3 b);
gr_vec3 gr_vec3_scale(gr_vec3 v, gr_fixed factor);
gr_fixed gr_vec3_dot(gr_vec3 a, gr_vec3 b);
gr_vec3 gr_vec3_cross(gr_vec3 a, gr_vec3 b);
gr_fixed gr_vec3_length(gr_vec3 v);

/* Each component is within 0.501 of a Q15 step, before saturation. The zero vector gives zero. */
gr_unit3 gr_vec3_normalize(gr_vec3 v);

/* The cosine of the angle between two directions. */
gr_q15 gr_unit3_dot(gr_unit3 a, gr_unit3 b);

/* How far `v` reaches along a direction, with 15 more fraction bits than `v`. It is exact, so its sign can say on
 * which side of a plane a point lies. */
static inline int64_t gr_unit3_reach(gr_unit3 direction, gr_vec3 v) {
    return (int64_t)direction.x * v.x + (int64_t)direction.y * v.y + (int64_t)direction.z * v.z;
}

#endif
