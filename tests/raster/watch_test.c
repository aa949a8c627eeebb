/* The history of a pixel, for draws that are each built to meet one fate. */
#include "support/rig.h"

#include <goldrast/inspect.h>

enum { X = 70, Y = 67, MOST = 32 };

typedef struct history {
    gr_pixel_event events[MOST];
    uint32_t count;
} history;

static void note(void *user, const gr_pixel_event *event) {
    history *h = user;
    if (h->count < MOST) h->events[h->count] = *event;
    h->count++;
}

static void watch(rig *r, history *h) {
    RIG_CALL(r, gr_watch_pixel(r->context, &(gr_pixel_watch){.x = X, .y = Y, .report = note, .user = h}));
}

static gr_shader discarding_shader(rig *r) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_output(ir, 0, gr_ir_float(ir, 1));
    gr_ir_discard_if(ir, gr_ir_bits(ir, UINT32_MAX));
    return rig_shader(r, ir);
}

PATH_TEST(watch, names_the_test_that_rejects) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, GR_FORMAT_D32F_S8X24, 1);
    const struct {
        gr_draw_desc desc;
        gr_pixel_outcome outcome;
    } cases[] = {
        {{.fragment.shader = discarding_shader(&r), .depth.compare = GR_COMPARE_NEVER}, GR_PIXEL_DISCARD},
        {{.alpha_test = {.compare = GR_COMPARE_GREATER, .reference = 0.5f}}, GR_PIXEL_ALPHA_TEST},
        {{.raster.disabled_samples = 1}, GR_PIXEL_SAMPLE_MASK},
        {{.depth = {.test_bounds = true, .max_bound = 0.25f}}, GR_PIXEL_DEPTH_BOUNDS},
        {{.stencil.front = {.compare = GR_COMPARE_NEVER, .fail = GR_STENCIL_INCREMENT_WRAP}}, GR_PIXEL_STENCIL_TEST},
        {{.depth.compare = GR_COMPARE_GREATER, .raster.front_clockwise = true}, GR_PIXEL_DEPTH_TEST},
        {{.depth = {.compare = GR_COMPARE_LESS, .write = true}}, GR_PIXEL_PASSED},
        {{.blend = {RIG_ADD}}, GR_PIXEL_PASSED},
    };
    static history h;
    watch(&r, &h);
    rig_clear(&r, 0.5f, 7);
    rig_draw_rect(&r, (gr_draw_desc){0}, (gr_rect){0, 0, X, RIG_HEIGHT}, 0, rig_grey(1));
    for (size_t i = 0; i < 8; i++) rig_draw_rect(&r, cases[i].desc, RIG_WHOLE, 0.125f, rig_grey(0.25f));
    RIG_CALL(&r, gr_watch_pixel(r.context, NULL));

    cr_assert_eq(h.count, 9);
    cr_expect(h.events[0].outcome == GR_PIXEL_CLEARED && h.events[0].before.depth == 0);
    cr_expect(h.events[0].after.depth == 0.5f && h.events[0].after.stencil == 7);
    for (uint32_t i = 0; i < 8; i++) {
        const gr_pixel_event *e = &h.events[i + 1];
        cr_expect_eq(e->outcome, cases[i].outcome, "case %u gave %d", i, e->outcome);
        cr_expect(e->draw == i + 1 && e->depth == 0.125f && e->back_facing == (i == 5), "case %u", i);
        cr_expect_eq(e->output[0].f[0], i == 0 ? 1 : i == 2 ? 0 : 0.25f, "case %u", i);
        cr_expect(e->before.stencil == 7 + (i > 4) && e->after.stencil == 7 + (i >= 4), "case %u", i);
        cr_expect_eq(e->after.depth, i < 6 ? 0.5f : 0.125f, "case %u", i);
        cr_expect_eq(e->before.color[0].f[0], i < 7 ? 0 : 0.25f, "case %u", i);
        cr_expect_eq(e->after.color[0].f[0], i < 6 ? 0 : i == 6 ? 0.25f : 0.5f, "case %u", i);
    }
    rig_clear(&r, 1, 0);
    RIG_CALL(&r, gr_finish(r.context));
    cr_expect_eq(h.count, 9, "the watch has ended");
    rig_close(&r);
}

PATH_TEST(watch, follows_sorted_draws_and_each_sample) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 2);
    static history h;
    watch(&r, &h);
    for (int key = 0; key < 3; key++)
        rig_draw_rect(&r, (gr_draw_desc){.sorted = true, .sort_key = key}, RIG_WHOLE, 0, rig_grey((float)key));
    RIG_CALL(&r, gr_watch_pixel(r.context, NULL));
    cr_assert_eq(h.count, 6);
    for (uint32_t i = 0; i < 6; i++) {
        const gr_pixel_event *e = &h.events[i];
        cr_expect(e->draw == 2 - i / 2 && e->sample == i % 2 && e->after.color[0].f[0] == (float)e->draw, "%u", i);
    }
    rig_close(&r);
}
