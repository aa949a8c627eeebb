/* What becomes of a fragment shader's results: alpha test, discard, sample masks, several targets and counts. */
#include "support/rig.h"

static uint64_t count_rect(rig *r, gr_draw_desc desc, gr_rect rect, float depth, gr_color value) {
    uint64_t samples = 0;
    RIG_CALL(r, gr_query_create(r->context, &desc.query));
    rig_draw_rect(r, desc, rect, depth, value);
    RIG_CALL(r, gr_query_read(r->context, desc.query, &samples));
    return samples;
}

/* In 8 bits, 100.2 and 99.8 are both 100. */
PATH_TEST(fragment, alpha_is_compared_as_a_float_or_rounded) {
    static const float alphas[] = {99, 99.8f, 100, 100.2f, 101};
    static const int rounded[] = {99, 100, 100, 100, 101};
    rig r = rig_open(isa, GR_FORMAT_BGRA8, RIG_NO_DEPTH, 1);
    for (gr_compare compare = GR_COMPARE_OFF; compare <= GR_COMPARE_ALWAYS; compare++)
        for (int i = 0; i < 10; i++) {
            gr_alpha_test test = {compare, 100.0f / 255, i < 5 ? 0 : 8};
            uint64_t count = count_rect(&r, (gr_draw_desc){.alpha_test = test}, (gr_rect){60, 60, 7, 5}, 0,
                                        (gr_color){{1, 1, 1, alphas[i % 5] / 255}});
            bool passes = rig_compare(compare, i < 5 ? alphas[i] : (float)rounded[i - 5], 100);
            cr_assert_eq(count, passes ? 35 : 0, "comparison %d, case %d", compare, i);
        }
    rig_close(&r);
}

PATH_TEST(fragment, a_discarded_one_changes_nothing_and_is_not_counted) {
    rig r = rig_open(isa, GR_FORMAT_BGRA8, GR_FORMAT_D24S8, 1);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value column = gr_ir_op1(ir, GR_OP_F2I, gr_ir_input(ir, GR_SLOT_POSITION));
    gr_ir_discard_if(ir, gr_ir_op2(ir, GR_OP_AND, column, gr_ir_bits(ir, 1)));
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, i, gr_ir_float(ir, 1));
    gr_draw_desc desc = {.fragment.shader = rig_shader(&r, ir), .depth = {.compare = GR_COMPARE_LESS, .write = true}};
    desc.stencil.front = (gr_stencil_face){
        .compare = GR_COMPARE_ALWAYS, .pass = GR_STENCIL_INCREMENT_WRAP, .depth_fail = GR_STENCIL_INVERT};
    rig_clear(&r, 1, 0);
    cr_assert_eq(count_rect(&r, desc, RIG_WHOLE, 0, rig_grey(0)), RIG_PIXELS / 2);
    cr_assert_eq(count_rect(&r, desc, RIG_WHOLE, 1, rig_grey(0)), 0);
    rig_read(&r);
    for (int i = 0; i < RIG_PIXELS; i++)
        RIG_ASSERT(i & 1 ? r.colors[i].f[0] == 0 && r.depths[i] == 0xffffff && r.stencils[i] == 0
                         : r.colors[i].f[0] == 1 && r.depths[i] == 0 && r.stencils[i] == 254,
                   "pixel %d", i);
    rig_close(&r);
}

PATH_TEST(fragment, samples_are_counted_even_if_hidden_later) {
    for (uint32_t samples = 1; samples <= 8; samples *= 2) {
        rig r = rig_open(isa, GR_FORMAT_BGRA8, GR_FORMAT_D24S8, samples);
        gr_draw_desc desc = {.depth = {.compare = GR_COMPARE_LESS, .write = true}};
        rig_clear(&r, 1, 0);
        rig_draw_rect(&r, desc, (gr_rect){0, 0, 50, RIG_HEIGHT}, 0.25f, rig_grey(1));
        RIG_CALL(&r, gr_query_create(r.context, &desc.query));
        rig_draw_rect(&r, desc, (gr_rect){-10, -10, 300, 300}, 0.5f, rig_grey(1));
        rig_draw_rect(&r, (gr_draw_desc){0}, RIG_WHOLE, 0, rig_grey(1));
        rig_clear(&r, 1, 0);
        uint64_t counted = 0;
        RIG_CALL(&r, gr_query_read(r.context, desc.query, &counted));
        cr_assert_eq(counted, (uint64_t)samples * (RIG_WIDTH - 50) * RIG_HEIGHT, "%u samples", samples);
        rig_close(&r);
    }
}

PATH_TEST(fragment, the_sample_mask_limits_coverage) {
    rig r = rig_open(isa, GR_FORMAT_R8, RIG_NO_DEPTH, 8);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_output(ir, GR_SLOT_SAMPLE_MASK, gr_ir_op1(ir, GR_OP_F2I, gr_ir_input(ir, GR_SLOT_POSITION)));
    gr_ir_output(ir, 0, gr_ir_float(ir, 1));
    rig_draw_rect(&r, (gr_draw_desc){.fragment.shader = rig_shader(&r, ir), .raster.disabled_samples = 4}, RIG_WHOLE, 0,
                  rig_grey(0));
    rig_read(&r);
    for (uint32_t sample = 0; sample < 8; sample++)
        RIG_EACH_PIXEL(x, y) {
            RIG_ASSERT(rig_color(&r, x, y, sample)[0] == (float)((x & ~4) >> sample & 1), "sample %u of (%d, %d)",
                       sample, x, y);
        }
    rig_close(&r);
}

PATH_TEST(fragment, alpha_to_coverage_covers_that_share_of_the_samples) {
    for (uint32_t samples = 2; samples <= 8; samples *= 2) {
        rig r = rig_open(isa, GR_FORMAT_BGRA8, RIG_NO_DEPTH, samples);
        for (uint32_t part = 0; part <= samples; part++) {
            gr_color color = {{1, 1, 1, (float)part / (float)samples}};
            uint64_t count =
                count_rect(&r, (gr_draw_desc){.raster.alpha_to_coverage = true}, (gr_rect){2, 2, 10, 10}, 0, color);
            cr_assert_eq(count, 100 * part, "alpha %u/%u covers %u samples", part, samples, (unsigned)count);
        }
        rig_close(&r);
    }
}

/* Target N gets N + 1, twice. Odd ones add, each keeps other channels, and the shader leaves out the last. */
PATH_TEST(fragment, each_target_has_its_own_output_and_blend_state) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_draw_desc desc = {0};
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++) {
        r.framebuffer.color[i].texture = rig_target(&r, i % 3 ? GR_FORMAT_RGBA16F : GR_FORMAT_RGBA32F);
        if (i & 1) desc.blend[i] = RIG_ADD;
        desc.blend[i].kept_channels = 2 * i % 15;
        for (uint32_t c = 0; c < 4 && i < GR_MAX_TARGETS - 1; c++)
            gr_ir_output(ir, 4 * i + c, gr_ir_float(ir, (float)i + 1));
    }
    desc.fragment.shader = rig_shader(&r, ir);
    RIG_CALL(&r, gr_clear(r.context, &(gr_clear_desc){.framebuffer = r.framebuffer, .color = rig_grey(100)}));
    gr_rect rect = {33, 21, 100, 50};
    for (int i = 0; i < 2; i++) rig_draw_rect(&r, desc, rect, 0, rig_grey(0));
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++) {
        r.framebuffer.color[0] = r.framebuffer.color[i];
        rig_read(&r);
        for (int c = 0; c < 4; c++)
            RIG_EACH_PIXEL(x, y) {
                bool written =
                    rig_in_rect(rect, x, y) && i < GR_MAX_TARGETS - 1 && !(desc.blend[i].kept_channels >> c & 1);
                uint32_t expected = !written ? 100 : i & 1 ? 100 + 2 * (i + 1) : i + 1;
                RIG_ASSERT(rig_color(&r, x, y, 0)[c] == (float)expected, "target %u, channel %d of (%d, %d): %g", i, c,
                           x, y, rig_color(&r, x, y, 0)[c]);
            }
    }
    rig_close(&r);
}

PATH_TEST(fragment, knows_which_way_it_faces) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_output(ir, 0, gr_ir_op1(ir, GR_OP_I2F, gr_ir_input(ir, GR_SLOT_FRONT_FACING)));
    gr_draw_desc desc = {.fragment.shader = rig_shader(&r, ir)};
    rig_draw_rect(&r, desc, RIG_WHOLE, 0, rig_grey(0));
    desc.raster.front_clockwise = true;
    gr_rect back = {31, 17, 60, 60};
    rig_draw_rect(&r, desc, back, 0, rig_grey(0));
    rig_read(&r);
    RIG_EACH_PIXEL(x, y) {
        RIG_ASSERT(rig_color(&r, x, y, 0)[0] == (rig_in_rect(back, x, y) ? 0 : -1), "pixel (%d, %d)", x, y);
    }
    rig_close(&r);
}
