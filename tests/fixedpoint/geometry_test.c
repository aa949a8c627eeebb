#include "exact.h"
#include "fixedpoint/matrix.h"
#include "fixedpoint/projection.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static gr_vec3 any_vec3(rng *r) {
    gr_fixed x = any_fixed(r), y = any_fixed(r), z = any_fixed(r);
    return (gr_vec3){x, y, z};
}

static gr_mat3 any_mat3(rng *r) {
    gr_mat3 matrix;
    for (int i = 0; i < 9; i++) matrix.m[i / 3][i % 3] = any_q15(r);
    return matrix;
}

static void any_mat4(rng *r, gr_fixed matrix[4][4]) {
    for (int i = 0; i < 16; i++) matrix[i / 4][i % 4] = any_fixed(r);
}

static bool is(gr_vec3 v, int64_t x, int64_t y, int64_t z) { return v.x == x && v.y == y && v.z == z; }

Test(vector, arithmetic_is_exact_until_rounded) {
    rng r = {1};
    for (int i = 0; i < 100000; i++) {
        gr_vec3 a = any_vec3(&r), b = any_vec3(&r);
        exact x = a.x, y = a.y, z = a.z;
        cr_assert(is(gr_vec3_add(a, b), exact_fixed(x + b.x, 1), exact_fixed(y + b.y, 1), exact_fixed(z + b.z, 1)),
                  "case %d", i);
        cr_assert(is(gr_vec3_sub(a, b), exact_fixed(x - b.x, 1), exact_fixed(y - b.y, 1), exact_fixed(z - b.z, 1)),
                  "case %d", i);
        cr_assert(is(gr_vec3_scale(a, b.x), exact_fixed(x * b.x, 65536), exact_fixed(y * b.x, 65536),
                     exact_fixed(z * b.x, 65536)),
                  "case %d", i);
        cr_assert_eq(gr_vec3_dot(a, b), exact_fixed(x * b.x + y * b.y + z * b.z, 65536), "case %d", i);
        cr_assert(is(gr_vec3_cross(a, b), exact_fixed(y * b.z - z * b.y, 65536), exact_fixed(z * b.x - x * b.z, 65536),
                     exact_fixed(x * b.y - y * b.x, 65536)),
                  "case %d", i);
    }
}

static double unit_error(gr_q15 got, double exact_value) {
    return fabs(got - fmax(-32767, fmin(32767, 32768 * exact_value)));
}

Test(vector, length_and_direction_are_close_at_any_size) {
    rng r = {2};
    for (int i = 0; i < 100000; i++) {
        gr_vec3 v = any_vec3(&r);
        double length = sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
        cr_assert_lt(fabs(gr_vec3_length(v) - fmin(length, INT32_MAX)), 0.50001, "case %d", i);
        gr_unit3 u = gr_vec3_normalize(v);
        length = fmax(length, 1);
        cr_assert_lt(
            fmax(unit_error(u.x, v.x / length), fmax(unit_error(u.y, v.y / length), unit_error(u.z, v.z / length))),
            0.501, "case %d", i);
    }
    gr_unit3 zero = gr_vec3_normalize((gr_vec3){0, 0, 0});
    cr_assert(zero.x == 0 && zero.y == 0 && zero.z == 0);
}

Test(matrix, q15_products_are_exact_until_rounded) {
    rng r = {3};
    for (int n = 0; n < 20000; n++) {
        gr_mat3 a = any_mat3(&r), b = any_mat3(&r), product = gr_mat3_multiply(&a, &b);
        gr_vec3 v = any_vec3(&r);
        int64_t moved[3];
        for (int i = 0; i < 3; i++) {
            exact x = a.m[i][0], y = a.m[i][1], z = a.m[i][2];
            moved[i] = exact_fixed(x * v.x + y * v.y + z * v.z, 32768);
            for (int j = 0; j < 3; j++)
                cr_assert_eq(product.m[i][j], exact_q15(x * b.m[0][j] + y * b.m[1][j] + z * b.m[2][j], 32768),
                             "case %d", n);
        }
        cr_assert(is(gr_mat3_transform(&a, v), moved[0], moved[1], moved[2]), "case %d", n);
    }
}

Test(matrix, positive_angles_turn_right_and_lift_the_nose_and_the_right_side) {
    gr_mat3 heading = gr_mat3_from_angles(GR_QUARTER_TURN, 0, 0), pitch = gr_mat3_from_angles(0, GR_QUARTER_TURN, 0),
            roll = gr_mat3_from_angles(0, 0, GR_QUARTER_TURN), none = gr_mat3_from_angles(0, 0, 0);
    cr_assert(is(gr_mat3_transform(&heading, (gr_vec3){0, 0, 100}), 100, 0, 0));
    cr_assert(is(gr_mat3_transform(&pitch, (gr_vec3){0, 0, 100}), 0, 100, 0));
    cr_assert(is(gr_mat3_transform(&roll, (gr_vec3){100, 0, 0}), 0, 100, 0));
    cr_assert(none.m[0][0] == GR_Q15_MAX && none.m[1][1] == GR_Q15_MAX && none.m[2][2] == GR_Q15_MAX);
}

Test(matrix, rotations_are_within_16_steps) {
    rng r = {4};
    for (int n = 0; n < 50000; n++) {
        gr_angle heading = (gr_angle)any_q15(&r), pitch = (gr_angle)any_q15(&r), roll = (gr_angle)any_q15(&r);
        double sh = sin(heading * TURN / 65536), sp = sin(pitch * TURN / 65536), sr = sin(roll * TURN / 65536);
        double ch = cos(heading * TURN / 65536), cp = cos(pitch * TURN / 65536), cr = cos(roll * TURN / 65536);
        const double expected[3][3] = {
            {ch * cr - sh * sp * sr, -ch * sr - sh * sp * cr, sh * cp},
            {cp * sr, cp * cr, sp},
            {-sh * cr - ch * sp * sr, sh * sr - ch * sp * cr, ch * cp},
        };
        gr_mat3 got = gr_mat3_from_angles(heading, pitch, roll);
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                cr_assert_lt(fabs(got.m[i][j] - 32768 * expected[i][j]), 16, "%d, %d, %d", heading, pitch, roll);
    }
}

Test(matrix, transforms_are_exact_until_rounded_and_work_in_place) {
    rng r = {5};
    for (int n = 0; n < 20000; n++) {
        gr_fixed a[4][4], b[4][4], product[4][4];
        any_mat4(&r, a);
        any_mat4(&r, b);
        memcpy(product, b, sizeof b);
        gr_mat4_multiply(a, product, product);
        for (int j = 0; j < 4; j++) {
            gr_fixed column[4] = {b[0][j], b[1][j], b[2][j], b[3][j]};
            gr_mat4_transform(a, column, column);
            for (int i = 0; i < 4; i++) {
                exact sum = 0;
                for (int k = 0; k < 4; k++) sum += (exact)a[i][k] * b[k][j];
                cr_assert(column[i] == exact_fixed(sum, 65536) && product[i][j] == column[i], "case %d", n);
            }
        }
    }
}

Test(matrix, huge_products_that_cancel_leave_the_small_remainder) {
    const gr_fixed a[4] = {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN};
    const gr_fixed b[4] = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
    cr_assert_eq(gr_fixed_dot(a, b, 4), 65536);
    cr_assert_eq(gr_fixed_dot(a, a, 4), INT32_MAX);
}

Test(matrix, a_pose_rotates_then_moves) {
    gr_mat3 rotation = gr_mat3_from_angles(1000, 20000, 50000);
    gr_vec3 point = {70000, -900000, 123456}, position = {1 << 20, -5, 77};
    gr_vec3 expected = gr_vec3_add(gr_mat3_transform(&rotation, point), position);
    gr_fixed pose[4][4], out[4];
    gr_mat4_from_pose(&rotation, position, pose);
    gr_mat4_transform(pose, (gr_fixed[4]){point.x, point.y, point.z, GR_FIXED_ONE}, out);
    cr_assert(is(expected, out[0], out[1], out[2]) && out[3] == GR_FIXED_ONE);
}

Test(projection, points_are_exact_until_rounded) {
    rng r = {6};
    for (int i = 0; i < 100000; i++) {
        gr_vec3 center = any_vec3(&r), focal = any_vec3(&r), p = any_vec3(&r);
        gr_vec2 screen = {7, 7};
        bool visible = gr_project(&(gr_projection){{center.x, center.y}, {focal.x, focal.y}}, p, &screen);
        cr_assert_eq(visible, p.z > 0);
        cr_assert_eq(screen.x, visible ? exact_fixed(center.x + exact_divide((exact)p.x * focal.x, p.z), 1) : 7,
                     "case %d", i);
        cr_assert_eq(screen.y, visible ? exact_fixed(center.y - exact_divide((exact)p.y * focal.y, p.z), 1) : 7,
                     "case %d", i);
    }
}

Test(projection, focal_lengths_are_within_a_thousandth_from_10_to_170_degrees) {
    for (int angle = 65536 / 36; angle <= 65536 * 17 / 36; angle++)
        cr_assert_lt(
            fabs(gr_focal_length(gr_fixed_from_int(640), (gr_angle)angle) / 65536.0 * tan(angle * TURN / 131072) / 320 -
                 1),
            0.001, "%d", angle);
    cr_assert_eq(gr_focal_length(gr_fixed_from_int(640), GR_QUARTER_TURN), gr_fixed_from_int(320));
}

Test(projection, depth_runs_from_the_near_plane_to_the_far) {
    const gr_fixed one = GR_FIXED_ONE;
    gr_fixed matrix[4][4], out[4];
    cr_assert(gr_mat4_perspective((gr_vec2){2 * one, 3 * one}, 2 * one, 100 * one, matrix));
    gr_mat4_transform(matrix, (gr_fixed[4]){one, -one, 2 * one, one}, out);
    cr_assert(out[0] == 2 * one && out[1] == -3 * one && out[2] == 0 && out[3] == 2 * one);
    gr_mat4_transform(matrix, (gr_fixed[4]){0, 0, 100 * one, one}, out);
    cr_assert_lt(fabs((double)out[2] / out[3] - 1), 1.0 / 65536);
    cr_assert_not(gr_mat4_perspective((gr_vec2){one, one}, 0, one, matrix));
    cr_assert_not(gr_mat4_perspective((gr_vec2){one, one}, one, one, matrix));
}
