/* Work too large to wait all at once is drawn in parts, and nothing is lost, doubled or moved by that. */
#include "support/rig.h"

#include <stdlib.h>

static rig open_counter(void) {
    rig r = rig_open(GR_ISA_DEFAULT, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    rig_clear(&r, 0, 0);
    return r;
}

/* One small triangle over each pixel's centre. */
static rig_vertex *dots(void) {
    rig_vertex *vertices = malloc(sizeof(rig_vertex[3 * RIG_PIXELS])), *v = vertices;
    RIG_EACH_PIXEL(x, y) {
        *v++ = rig_at(x + 0.25, y + 0.25, 0, 1, rig_grey(1));
        *v++ = rig_at(x + 1.0, y + 0.25, 0, 1, rig_grey(1));
        *v++ = rig_at(x + 0.25, y + 1.0, 0, 1, rig_grey(1));
    }
    return vertices;
}

static void expect_everywhere(rig *r, float value) {
    rig_read(r);
    RIG_EACH_PIXEL(x, y) RIG_ASSERT(rig_color(r, x, y, 0)[0] == value, "(%d, %d): %g", x, y, rig_color(r, x, y, 0)[0]);
    rig_close(r);
}

Test(overflow, of_the_bins) {
    rig r = open_counter();
    rig_vertex *vertices = dots();
    rig_draw(&r, (gr_draw_desc){.instance_count = 40, .blend = {RIG_ADD}, .raster.flat_mask = 2}, vertices,
             3 * RIG_PIXELS);
    free(vertices);
    expect_everywhere(&r, 40);
}

/* Each draw copies its vertices into the pass. The first one has the least key, so it must end up on top. */
Test(overflow, does_not_break_a_sorted_run) {
    rig r = open_counter();
    rig_vertex *vertices = dots();
    for (int key = 0; key < 24; key++) {
        for (int i = 0; i < 3 * RIG_PIXELS; i++) vertices[i].value = rig_grey((float)(100 + key));
        rig_draw(&r, (gr_draw_desc){.sorted = true, .sort_key = key, .raster.flat_mask = 2}, vertices, 3 * RIG_PIXELS);
    }
    free(vertices);
    expect_everywhere(&r, 100);
}

Test(overflow, of_the_queue_of_draws) {
    rig r = open_counter();
    rig_vertex *vertices = dots();
    for (size_t i = 0; i < (size_t)3 * RIG_PIXELS; i++)
        rig_draw(&r, (gr_draw_desc){.blend = {RIG_ADD}, .raster.flat_mask = 2}, vertices + i % RIG_PIXELS * 3, 3);
    free(vertices);
    expect_everywhere(&r, 3);
}
