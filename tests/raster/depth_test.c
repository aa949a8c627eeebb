/* Depth values, tests and biases in every format. */
#include "support/rig.h"

#include <math.h>

#define EACH_DEPTH_FORMAT(format) for (gr_format format = GR_FORMAT_D16; (format) <= GR_FORMAT_D32F_S8X24; (format)++)

static const gr_depth_state ALWAYS_WRITE = {.compare = GR_COMPARE_ALWAYS, .write = true};

/* 0 for a float format. */
static double greatest_code(gr_format format) {
    return format == GR_FORMAT_D16 ? 0xffff : format < GR_FORMAT_D32F ? 0xffffff : 0;
}

/* A product of 24 and 24 bits is exact in double. */
static uint32_t encode(gr_format format, float depth) {
    return greatest_code(format) != 0 ? (uint32_t)floor(depth * greatest_code(format) + 0.5) : (gr_color){{depth}}.u[0];
}

static double stored_depth(const rig *r, int x, int y) {
    uint32_t code = r->depths[y * RIG_WIDTH + x];
    double greatest = greatest_code(r->depth_format);
    return greatest != 0 ? code / greatest : (gr_color){.u = {code}}.f[0];
}

/* Gives the value's red as the depth. */
static gr_shader depth_shader(rig *r) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_output(ir, GR_SLOT_DEPTH, gr_ir_varying(ir, RIG_VALUE_SLOT, GR_INTERPOLATE_FLAT));
    gr_ir_output(ir, 0, gr_ir_float(ir, 1));
    return rig_shader(r, ir);
}

/* Each column is cleared to a depth. Its rows are then left, drawn with that depth if equal, or overwritten. */
PATH_TEST(depth, a_clear_a_triangle_and_a_shader_store_the_same_code) {
    EACH_DEPTH_FORMAT(format) {
        rig r = rig_open(isa, GR_FORMAT_R8, format, 1);
        gr_draw_desc equal = {.depth.compare = GR_COMPARE_EQUAL}, write = {.depth = ALWAYS_WRITE};
        gr_draw_desc from_shader = {.depth = ALWAYS_WRITE, .fragment.shader = depth_shader(&r)};
        rng random = {format};
        float depths[RIG_WIDTH];
        for (int x = 0; x < RIG_WIDTH; x++) {
            depths[x] = x <= 10 ? (float)x / 10 : rng_float(&random, 0, 1) / (x % 4 ? 1.0f : 777.0f);
            gr_clear_desc clear = {
                .framebuffer = r.framebuffer, .rect = &(gr_rect){x, 0, 1, RIG_HEIGHT}, .depth = depths[x]};
            RIG_CALL(&r, gr_clear(r.context, &clear));
            rig_draw_rect(&r, equal, (gr_rect){x, 10, 1, 10}, depths[x], rig_grey(1));
            rig_draw_rect(&r, write, (gr_rect){x, 20, 1, 10}, depths[x], rig_grey(1));
            rig_draw_rect(&r, from_shader, (gr_rect){x, 30, 1, 10}, 0.5f, rig_grey(depths[x]));
        }
        rig_read(&r);
        RIG_EACH_PIXEL(x, y) {
            uint32_t got = r.depths[y * RIG_WIDTH + x], expected = encode(format, depths[x]);
            RIG_ASSERT(got == expected && rig_color(&r, x, y, 0)[0] == (float)(y >= 10 && y < 40),
                       "%s, row %d: depth %.9g gave code %u, not %u, and colour %g", gr_format_name(format), y,
                       depths[x], got, expected, rig_color(&r, x, y, 0)[0]);
        }
        rig_close(&r);
    }
}

/* Overlapping rectangles at a few depths, against a model of the buffer. */
PATH_TEST(depth, comparisons_writes_and_bounds) {
    static float model_depth[RIG_PIXELS], model_color[RIG_PIXELS];
    EACH_DEPTH_FORMAT(format) {
        rig r = rig_open(isa, GR_FORMAT_R32F, format, 1);
        rng random = {format};
        rig_clear(&r, 0.5f, 0);
        for (int i = 0; i < RIG_PIXELS; i++) model_depth[i] = 0.5f, model_color[i] = 0;
        for (int i = 1; i <= 60; i++) {
            gr_depth_state state = {
                .compare = (gr_compare)(i % 9), .write = !rng_one_in(&random, 4), .min_bound = 0.2f, .max_bound = 0.6f};
            state.test_bounds = rng_one_in(&random, 5);
            gr_rect rect = rig_random_rect(&random);
            float depth = (float)rng_below(&random, 5) / 4;
            rig_draw_rect(&r, (gr_draw_desc){.depth = state}, rect, depth, rig_grey((float)i));
            RIG_EACH_PIXEL(x, y) {
                float *stored = &model_depth[y * RIG_WIDTH + x];
                if (!rig_in_rect(rect, x, y) || !rig_compare(state.compare, depth, *stored)) continue;
                if (state.test_bounds && (*stored < state.min_bound || *stored > state.max_bound)) continue;
                model_color[y * RIG_WIDTH + x] = (float)i;
                if (state.write && state.compare != GR_COMPARE_OFF) *stored = depth;
            }
        }
        rig_read(&r);
        for (int i = 0; i < RIG_PIXELS; i++)
            RIG_ASSERT(r.depths[i] == encode(format, model_depth[i]) && r.colors[i].f[0] == model_color[i],
                       "%s, pixel %d: draw %g shows, not %g", gr_format_name(format), i, r.colors[i].f[0],
                       model_color[i]);
        rig_close(&r);
    }
}

/* The depth at (x, y) is 1/4 + x / 1024 + y / 512, whatever w is. */
static void draw_slope(rig *r, gr_draw_desc desc) {
    const rig_vertex v[3] = {rig_at(0, 0, 0.25, 1, rig_grey(1)), rig_at(512, 0, 0.75, 4, rig_grey(1)),
                             rig_at(0, 256, 0.75, 2, rig_grey(1))};
    rig_draw(r, desc, v, 3);
}

static void check_slope(gr_isa isa, gr_draw_desc desc, double scale, double offset) {
    EACH_DEPTH_FORMAT(format) {
        rig r = rig_open(isa, GR_FORMAT_R8, format, format == GR_FORMAT_D24X8 ? 4 : 1);
        desc.depth.compare = GR_COMPARE_ALWAYS;
        desc.depth.write = true;
        draw_slope(&r, desc);
        rig_read(&r);
        double tolerance = format == GR_FORMAT_D16 ? 0.51 / 0xffff : 0x1p-22;
        RIG_EACH_PIXEL(x, y) {
            double slope = 0.25 + (x + rig_sample_offset(r.samples, 0, 0) / 256.0) / 1024 +
                           (y + rig_sample_offset(r.samples, 0, 1) / 256.0) / 512;
            double expected = fmax(0, fmin(1, slope * scale + offset));
            RIG_ASSERT(fabs(stored_depth(&r, x, y) - expected) <= tolerance, "%s, pixel (%d, %d): %.9g, not %.9g",
                       gr_format_name(format), x, y, stored_depth(&r, x, y), expected);
        }
        rig_close(&r);
    }
}

PATH_TEST(depth, is_linear_on_the_screen) { check_slope(isa, (gr_draw_desc){0}, 1, 0); }
PATH_TEST(depth, may_start_from_minus_w) { check_slope(isa, (gr_draw_desc){.raster.depth_minus_one = true}, 0.5, 0.5); }

PATH_TEST(depth, follows_the_range) {
    check_slope(isa, (gr_draw_desc){.viewport = {.min_depth = 0.25f, .max_depth = 0.75f, .has_depth_range = true}}, 0.5,
                0.25);
    check_slope(isa, (gr_draw_desc){.viewport = {.min_depth = 1, .max_depth = 0, .has_depth_range = true}}, -1, 1);
}

PATH_TEST(depth, bias_adds_a_constant_and_the_steeper_slope) {
    check_slope(isa, (gr_draw_desc){.depth = {.bias = 0.125f, .slope_bias = -3}}, 1, 0.125 - 3.0 / 512);
    check_slope(isa, (gr_draw_desc){.depth = {.bias = 0.625f}}, 1, 0.625);
}

PATH_TEST(depth, bias_is_bounded) {
    check_slope(isa, (gr_draw_desc){.depth = {.slope_bias = 64, .bias_clamp = 0.0625f}}, 1, 0.0625);
    check_slope(isa, (gr_draw_desc){.depth = {.slope_bias = -64, .bias_clamp = -0.0625f}}, 1, -0.0625);
}

PATH_TEST(depth, a_unit_of_bias_is_one_code) {
    EACH_DEPTH_FORMAT(format) {
        rig r = rig_open(isa, GR_FORMAT_R8, format, 1);
        for (int x = 0; x < 17; x++) {
            gr_draw_desc desc = {.depth = {.compare = GR_COMPARE_ALWAYS, .write = true, .bias_units = (float)(x - 8)}};
            rig_draw_rect(&r, desc, (gr_rect){x, 0, 1, 1}, 0.3125f, rig_grey(1));
        }
        rig_read(&r);
        for (int x = 0; x < 17; x++)
            cr_assert_eq(r.depths[x], encode(format, 0.3125f) + x - 8, "%s: %d units gave code %u",
                         gr_format_name(format), x - 8, r.depths[x]);
        rig_close(&r);
    }
}

PATH_TEST(depth, is_clamped_to_the_range_in_place_of_clipping) {
    rig r = rig_open(isa, GR_FORMAT_R8, GR_FORMAT_D32F, 1);
    gr_draw_desc desc = {.depth = ALWAYS_WRITE,
                         .raster.depth_clamp = true,
                         .viewport = {.min_depth = 0.25f, .max_depth = 0.75f, .has_depth_range = true}};
    const rig_vertex v[3] = {rig_at(0, 0, -1, 1, rig_grey(1)), rig_at(256, 0, 7, 1, rig_grey(1)),
                             rig_at(0, 512, -1, 1, rig_grey(1))};
    rig_draw(&r, desc, v, 3);
    rig_read(&r);
    RIG_EACH_PIXEL(x, y) {
        double expected = 0.25 + 0.5 * fmax(0, fmin(1, (x + 0.5) / 32 - 1));
        RIG_ASSERT(fabs(stored_depth(&r, x, y) - expected) < 1e-6, "pixel (%d, %d): %.9g", x, y,
                   stored_depth(&r, x, y));
    }
    rig_close(&r);
}

/* Drawing in several passes relies on it: other state must not move a depth by one code. */
PATH_TEST(depth, a_second_pass_finds_every_depth_equal) {
    EACH_DEPTH_FORMAT(format) {
        rig r = rig_open(isa, GR_FORMAT_BGRA8, format, 1);
        rng random = {format};
        rig_vertex v[60];
        for (int i = 0; i < 60; i++) {
            double x = rng_float(&random, -50, 200), y = rng_float(&random, -50, 140),
                   z = rng_float(&random, -0.2f, 0.9f);
            v[i] = rig_at(x, y, z, rng_float(&random, 1, 5), rig_grey(1));
        }
        rig_clear(&r, 1, 0);
        rig_draw(&r,
                 (gr_draw_desc){.depth = {.compare = GR_COMPARE_LESS, .write = true},
                                .blend = {{.kept_channels = GR_CHANNEL_ALL}}},
                 v, 60);
        rig_draw(&r,
                 (gr_draw_desc){.depth.compare = GR_COMPARE_EQUAL,
                                .blend = {RIG_ADD},
                                .scissor = &RIG_WHOLE,
                                .alpha_test.compare = GR_COMPARE_GREATER},
                 v, 60);
        rig_read(&r);
        int covered = 0;
        RIG_EACH_PIXEL(x, y) {
            covered += stored_depth(&r, x, y) < 1;
            RIG_ASSERT(rig_color(&r, x, y, 0)[0] == (float)(stored_depth(&r, x, y) < 1), "%s, pixel (%d, %d)",
                       gr_format_name(format), x, y);
        }
        cr_assert_gt(covered, RIG_PIXELS / 2);
        rig_close(&r);
    }
}
