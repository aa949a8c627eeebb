#include "fixedpoint/matrix.h"

#include <string.h>

static gr_unit3 row_of(const gr_mat3 *matrix, int i) {
    return (gr_unit3){matrix->m[i][0], matrix->m[i][1], matrix->m[i][2]};
}

gr_mat3 gr_mat3_identity(void) { return (gr_mat3){{{GR_Q15_MAX, 0, 0}, {0, GR_Q15_MAX, 0}, {0, 0, GR_Q15_MAX}}}; }

gr_mat3 gr_mat3_transpose(const gr_mat3 *matrix) {
    gr_mat3 result;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) result.m[i][j] = matrix->m[j][i];
    return result;
}

gr_mat3 gr_mat3_multiply(const gr_mat3 *a, const gr_mat3 *b) {
    gr_mat3 columns = gr_mat3_transpose(b), result;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) result.m[i][j] = gr_unit3_dot(row_of(a, i), row_of(&columns, j));
    return result;
}

gr_mat3 gr_mat3_turn(const gr_mat3 *matrix, gr_axis from, gr_axis towards, gr_angle angle) {
    gr_mat3 result = *matrix;
    if (angle == 0) return result;
    int64_t sine = gr_sin(angle), cosine = gr_cos(angle);
    for (int j = 0; j < 3; j++) {
        int64_t a = matrix->m[from][j], b = matrix->m[towards][j];
        result.m[from][j] = gr_q15_saturate(gr_round_shift64(cosine * a - sine * b, GR_Q15_BITS));
        result.m[towards][j] = gr_q15_saturate(gr_round_shift64(sine * a + cosine * b, GR_Q15_BITS));
    }
    return result;
}

gr_mat3 gr_mat3_from_angles(gr_angle heading, gr_angle pitch, gr_angle roll) {
    gr_mat3 matrix = gr_mat3_identity();
    matrix = gr_mat3_turn(&matrix, GR_AXIS_X, GR_AXIS_Y, roll);
    matrix = gr_mat3_turn(&matrix, GR_AXIS_Z, GR_AXIS_Y, pitch);
    return gr_mat3_turn(&matrix, GR_AXIS_Z, GR_AXIS_X, heading);
}

gr_vec3 gr_mat3_transform(const gr_mat3 *matrix, gr_vec3 v) {
    gr_fixed out[3];
    for (int i = 0; i < 3; i++)
        out[i] = gr_fixed_saturate(gr_round_shift64(gr_unit3_reach(row_of(matrix, i), v), GR_Q15_BITS));
    return (gr_vec3){out[0], out[1], out[2]};
}

void gr_mat4_transform(const gr_fixed matrix[4][4], const gr_fixed in[4], gr_fixed out[4]) {
    gr_fixed result[4];
    for (int i = 0; i < 4; i++) result[i] = gr_fixed_dot(matrix[i], in, 4);
    memcpy(out, result, sizeof result);
}

void gr_mat4_multiply(const gr_fixed a[4][4], const gr_fixed b[4][4], gr_fixed out[4][4]) {
    gr_fixed result[4][4];
    for (int j = 0; j < 4; j++) {
        const gr_fixed column[4] = {b[0][j], b[1][j], b[2][j], b[3][j]};
        for (int i = 0; i < 4; i++) result[i][j] = gr_fixed_dot(a[i], column, 4);
    }
    memcpy(out, result, sizeof result);
}

void gr_mat4_from_pose(const gr_mat3 *rotation, gr_vec3 position, gr_fixed out[4][4]) {
    gr_fixed result[4][4] = {{[3] = position.x}, {[3] = position.y}, {[3] = position.z}, {[3] = GR_FIXED_ONE}};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) result[i][j] = gr_fixed_from_q15(rotation->m[i][j]);
    memcpy(out, result, sizeof result);
}
