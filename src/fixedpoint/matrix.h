/* Q15 rotations and 16.16 transforms. A matrix is indexed [row][column] and multiplies a column on its right. Each
 * element of a result is an exact sum, rounded once and saturated as in fixed.h. An output may be one of the inputs. */
#ifndef GR_FIXEDPOINT_MATRIX_H
#define GR_FIXEDPOINT_MATRIX_H

#include "fixedpoint/trig.h"
#include "fixedpoint/vector.h"

typedef struct gr_mat3 {
    gr_q15 m[3][3];
} gr_mat3;

typedef enum gr_axis { GR_AXIS_X, GR_AXIS_Y, GR_AXIS_Z } gr_axis;

/* Its diagonal is GR_Q15_MAX, so it shrinks a vector by one part in 32,768. */
gr_mat3 gr_mat3_identity(void);

/* The inverse of a rotation. */
gr_mat3 gr_mat3_transpose(const gr_mat3 *matrix);

gr_mat3 gr_mat3_multiply(const gr_mat3 *a, const gr_mat3 *b);

/* Follows `matrix` with a turn that takes axis `from` towards another axis, `towards`. The third axis's row is kept as
 * it is, and an angle of 0 keeps them all: multiplying by GR_Q15_MAX would wear them down. */
gr_mat3 gr_mat3_turn(const gr_mat3 *matrix, gr_axis from, gr_axis towards, gr_angle angle);

/* Rolls, then pitches, then heads. With x right, y up and z forward, positive angles lift the right side, lift the
 * nose and turn right. */
gr_mat3 gr_mat3_from_angles(gr_angle heading, gr_angle pitch, gr_angle roll);

/* The result has as many fraction bits as `v`. */
gr_vec3 gr_mat3_transform(const gr_mat3 *matrix, gr_vec3 v);

/* out[i] is the sum over j of matrix[i][j] * in[j]. */
void gr_mat4_transform(const gr_fixed matrix[4][4], const gr_fixed in[4], gr_fixed out[4]);

void gr_mat4_multiply(const gr_fixed a[4][4], const gr_fixed b[4][4], gr_fixed out[4][4]);

/* Rotates, then moves by `position`. It is exact. */
void gr_mat4_from_pose(const gr_mat3 *rotation, gr_vec3 position, gr_fixed out[4][4]);

#endif
