/* Varyings and built-in inputs, against arithmetic in double. */
#include "support/rig.h"

#include <math.h>

/* The weights of the vertices at a point of the picture, which hold for any w: the point's ray in their basis.
 * Returns 1/w there. */
static double weights_at(const rig_vertex v[3], double x, double y, double weights[3]) {
    const double ray[2] = {2 * x / RIG_VIEW_WIDTH - 1, 1 - 2 * y / RIG_VIEW_HEIGHT};
    double sum = 0, w = 0;
    for (int i = 0; i < 3; i++) {
        const float *p = v[(i + 1) % 3].position.f, *q = v[(i + 2) % 3].position.f;
        sum += weights[i] =
            (p[0] - ray[0] * p[3]) * (q[1] - ray[1] * q[3]) - (q[0] - ray[0] * q[3]) * (p[1] - ray[1] * p[3]);
    }
    for (int i = 0; i < 3; i++) w += (weights[i] /= sum) * v[i].position.f[3];
    return 1 / w;
}

static double value_at(const rig_vertex v[3], double x, double y, int channel, bool linear) {
    double weights[3], inverse_w = weights_at(v, x, y, weights), value = 0;
    for (int i = 0; i < 3; i++)
        value += weights[i] * (linear ? v[i].position.f[3] * inverse_w : 1) * v[i].value.f[channel];
    return value;
}

/* Not thin, with corners that snapping does not move. Alpha is 1, which marks the pixels that it covers. */
static void random_triangle(rng *random, double radius, rig_vertex v[3]) {
    double x = rng_float(random, 20, RIG_WIDTH - 20), y = rng_float(random, 20, RIG_HEIGHT - 20);
    double angle = rng_float(random, 0, 6.28f), turn = rng_one_in(random, 2) ? 1 : -1;
    for (int i = 0; i < 3; i++) {
        gr_color value = rig_grey(1);
        for (int c = 0; c < 3; c++) value.f[c] = rng_float(random, -1, 1);
        angle += turn * rng_float(random, 1.7f, 2.5f);
        double w = (1 + rng_below(random, 31)) / 4.0, z = rng_float(random, 0.1f, 0.9f);
        v[i] = rig_at(floor((x + radius * cos(angle)) * 256) / 256, floor((y + radius * sin(angle)) * 256) / 256, z, w,
                      value);
    }
}

static gr_draw_desc interpolating(rig *r, gr_interpolation mode) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, i, gr_ir_varying(ir, RIG_VALUE_SLOT + i, mode));
    return (gr_draw_desc){.fragment.shader = rig_shader(r, ir)};
}

static void draw_alone(rig *r, gr_draw_desc desc, const rig_vertex *vertices, uint32_t count) {
    rig_clear(r, 1, 0);
    rig_draw(r, desc, vertices, count);
    rig_read(r);
}

static void check_values(const rig *r, const rig_vertex v[3], bool linear, double tolerance, int round) {
    int covered = 0;
    RIG_EACH_PIXEL(x, y) {
        const float *got = rig_color(r, x, y, 0);
        if (got[3] == 0) continue;
        covered++;
        RIG_ASSERT(got[3] == 1, "round %d, pixel (%d, %d): a constant 1 became %.9g", round, x, y, got[3]);
        for (int c = 0; c < 3; c++) {
            double expected = value_at(v, x + 0.5, y + 0.5, c, linear);
            RIG_ASSERT(fabs(got[c] - expected) <= tolerance, "round %d, pixel (%d, %d): %.9g, not %.9g", round, x, y,
                       got[c], expected);
        }
    }
    cr_assert_gt(covered, 0, "round %d", round);
}

/* Clipping moves corners by a part of 1/256 pixel, and the values with them. */
static void check_mode(gr_isa isa, gr_interpolation mode, bool clipped) {
    static const double radii[] = {30, 70, 400, 2, 7};
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    gr_draw_desc desc = interpolating(&r, mode);
    rng random = {mode};
    for (int round = 0; round < 30; round++) {
        rig_vertex v[3];
        random_triangle(&random, radii[round % (clipped ? 3 : 5)], v);
        if (clipped) v[round / 3 % 3].position.f[2] = (round & 1 ? -0.2f : 1.2f) * v[round / 3 % 3].position.f[3];
        draw_alone(&r, desc, v, 3);
        check_values(&r, v, mode == GR_INTERPOLATE_LINEAR, clipped ? 0.01 : 2e-5, round);
    }
    rig_close(&r);
}

PATH_TEST(interpolate, with_perspective) { check_mode(isa, GR_INTERPOLATE_PERSPECTIVE, false); }
PATH_TEST(interpolate, on_the_screen) { check_mode(isa, GR_INTERPOLATE_LINEAR, false); }
PATH_TEST(interpolate, with_perspective_when_clipped) { check_mode(isa, GR_INTERPOLATE_PERSPECTIVE, true); }
PATH_TEST(interpolate, on_the_screen_when_clipped) { check_mode(isa, GR_INTERPOLATE_LINEAR, true); }

PATH_TEST(interpolate, over_a_floor_that_runs_behind_the_eye) {
    static const rig_vertex floor[3] = {{{{-30, -1, -6, -5}}, {{0, 1, 0, 1}}},
                                        {{{30, -1, -6, -5}}, {{1, 0, 0, 1}}},
                                        {{{-4, 9, 19, 20}}, {{0, 0, 1, 1}}}};
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    draw_alone(&r, (gr_draw_desc){0}, floor, 3);
    check_values(&r, floor, false, 1e-3, 0);
    rig_close(&r);
}

PATH_TEST(interpolate, with_the_inverse_w_of_screen_space) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    rng random = {4};
    for (int round = 0; round < 8; round++) {
        rig_vertex v[3], on_screen[3];
        random_triangle(&random, 40, v);
        for (int i = 0; i < 3; i++) {
            const float *p = v[i].position.f;
            on_screen[i] = (rig_vertex){
                {{(p[0] / p[3] + 1) * RIG_VIEW_WIDTH / 2, (1 - p[1] / p[3]) * RIG_VIEW_HEIGHT / 2, 0.5f, 1 / p[3]}},
                v[i].value};
        }
        draw_alone(&r, (gr_draw_desc){.raster.screen_space = true}, on_screen, 3);
        check_values(&r, v, false, 2e-5, round);
    }
    rig_close(&r);
}

/* The second primitive of each topology, so that a strip has turned round. The provoking vertices are OpenGL's. */
PATH_TEST(interpolate, flat_values_come_from_the_provoking_vertex) {
    static const struct {
        gr_topology topology;
        uint32_t count, first, last;
    } cases[] = {{GR_TRIANGLES, 6, 3, 5},
                 {GR_TRIANGLE_STRIP, 4, 1, 3},
                 {GR_TRIANGLE_FAN, 4, 2, 3},
                 {GR_LINES, 4, 2, 3},
                 {GR_LINE_STRIP, 3, 1, 2}};
    static const double corners[6][2] = {{10, 10}, {10, 10}, {140, 20}, {30, 80}, {120, 85}, {70, 5}};
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    for (int round = 0; round < 40; round++) {
        bool last = round & 1, by_mask = round & 2, clipped = round & 4;
        gr_draw_desc desc = by_mask ? (gr_draw_desc){.raster.flat_mask = 2} : interpolating(&r, GR_INTERPOLATE_FLAT);
        desc.topology = cases[round / 8].topology;
        desc.raster.provoking_last = last;
        uint32_t provoking = last ? cases[round / 8].last : cases[round / 8].first, covered = 0;
        rig_vertex v[6]; /* the first primitive has no size; the values are bits that arithmetic would change */
        for (uint32_t i = 0; i < 6; i++)
            v[i] = rig_at(corners[i][0], corners[i][1], clipped && i == provoking ? -0.5 : 0.5, 1 + i,
                          (gr_color){.u = {0xffc00001 + i, i + 1}});
        draw_alone(&r, desc, v, cases[round / 8].count);
        for (int i = 0; i < RIG_PIXELS; i++) {
            const uint32_t *got = r.colors[i].u;
            covered += got[1] != 0;
            RIG_ASSERT(!got[1] || (got[0] == 0xffc00001 + provoking && got[1] == provoking + 1),
                       "round %d: %08x %08x, not vertex %u's", round, got[0], got[1], provoking);
        }
        cr_assert_gt(covered, 20, "round %d", round);
    }
    rig_close(&r);
}

/* At the pixel's centre if every sample is covered, and otherwise at the first that is. */
PATH_TEST(interpolate, at_the_centroid) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 4);
    rng random = {5};
    for (int round = 0; round < 4; round++) {
        rig_vertex v[3];
        random_triangle(&random, 30, v);
        draw_alone(&r,
                   interpolating(&r, round & 1 ? GR_INTERPOLATE_LINEAR_CENTROID : GR_INTERPOLATE_PERSPECTIVE_CENTROID),
                   v, 3);
        int partial = 0;
        RIG_EACH_PIXEL(x, y) {
            uint32_t covered = 0, first = 0;
            for (uint32_t sample = 4; sample--;)
                if (rig_color(&r, x, y, sample)[3] != 0) covered++, first = sample;
            if (!covered) continue;
            partial += covered < 4;
            double dx = covered == 4 ? 0.5 : rig_sample_offset(4, first, 0) / 256.0,
                   dy = covered == 4 ? 0.5 : rig_sample_offset(4, first, 1) / 256.0;
            double expected = value_at(v, x + dx, y + dy, 0, round & 1), got = rig_color(&r, x, y, first)[0];
            RIG_ASSERT(fabs(got - expected) < 2e-5, "round %d, pixel (%d, %d): %.9g, not %.9g", round, x, y, got,
                       expected);
        }
        cr_assert_gt(partial, 20);
    }
    rig_close(&r);
}

PATH_TEST(interpolate, the_position_of_a_fragment) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, i, gr_ir_input(ir, GR_SLOT_POSITION + i));
    gr_draw_desc desc = {.fragment.shader = rig_shader(&r, ir)};
    rng random = {6};
    for (int round = 0; round < 6; round++) {
        rig_vertex v[3];
        random_triangle(&random, 50, v);
        for (int i = 0; i < 3; i++) v[i].value.f[0] = v[i].position.f[2] / v[i].position.f[3];
        desc.raster.integer_centers = round & 1;
        draw_alone(&r, desc, v, 3);
        int covered = 0;
        RIG_EACH_PIXEL(x, y) {
            const float *got = rig_color(&r, x, y, 0);
            if (got[3] == 0) continue;
            covered++;
            double centre = round & 1 ? 0 : 0.5, weights[3], inverse_w = weights_at(v, x + centre, y + centre, weights);
            RIG_ASSERT(got[0] == x + centre && got[1] == y + centre &&
                           fabs(got[2] - value_at(v, x + centre, y + centre, 0, true)) < 1e-6 &&
                           fabs(got[3] / inverse_w - 1) < 2e-5,
                       "round %d, pixel (%d, %d): (%g, %g, %.9g, %.9g)", round, x, y, got[0], got[1], got[2], got[3]);
        }
        cr_assert_gt(covered, 500);
    }
    rig_close(&r);
}

/* Quads start on even pixels, and their pixels outside the triangle still get its values. */
PATH_TEST(interpolate, derivatives_hold_up_to_the_edge) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_output(ir, 0, gr_ir_op1(ir, GR_OP_DDX, gr_ir_input(ir, RIG_VALUE_SLOT)));
    gr_ir_output(ir, 1, gr_ir_op1(ir, GR_OP_DDY, gr_ir_input(ir, RIG_VALUE_SLOT)));
    gr_ir_output(ir, 3, gr_ir_float(ir, 1));
    gr_draw_desc desc = {.fragment.shader = rig_shader(&r, ir)};
    rng random = {7};
    for (int round = 0; round < 6; round++) {
        rig_vertex v[3];
        random_triangle(&random, 60, v);
        draw_alone(&r, desc, v, 3);
        int covered = 0;
        RIG_EACH_PIXEL(x, y) {
            const float *got = rig_color(&r, x, y, 0);
            if (got[3] == 0) continue;
            covered++;
            double ddx = value_at(v, (x | 1) + 0.5, y + 0.5, 0, false) - value_at(v, (x & ~1) + 0.5, y + 0.5, 0, false);
            double ddy = value_at(v, x + 0.5, (y | 1) + 0.5, 0, false) - value_at(v, x + 0.5, (y & ~1) + 0.5, 0, false);
            RIG_ASSERT(fabs(got[0] - ddx) < 4e-5 && fabs(got[1] - ddy) < 4e-5,
                       "round %d, pixel (%d, %d): (%g, %g), not (%g, %g)", round, x, y, got[0], got[1], ddx, ddy);
        }
        cr_assert_gt(covered, 500);
    }
    rig_close(&r);
}

PATH_TEST(interpolate, wrapped_values_go_the_short_way) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    const rig_vertex v[3] = {rig_at(0, 0, 0, 1, rig_grey(0.875f)), rig_at(256, 0, 0, 1, rig_grey(0.125f)),
                             rig_at(0, 512, 0, 1, rig_grey(0.875f))};
    draw_alone(&r, (gr_draw_desc){.raster.wrap_mask = {1 << RIG_VALUE_SLOT}}, v, 3);
    RIG_EACH_PIXEL(x, y) {
        const float *got = rig_color(&r, x, y, 0);
        double t = (x + 0.5) / 256;
        RIG_ASSERT(fabs(remainder(got[0] - (0.875 + 0.25 * t), 1)) < 1e-6 && fabs(got[1] - (0.875 - 0.75 * t)) < 1e-6,
                   "pixel (%d, %d): %g and %g", x, y, got[0], got[1]);
    }
    rig_close(&r);
}
