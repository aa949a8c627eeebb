/* Coverage and interpolation on ranges, against exact arithmetic. */
#include "support/rig.h"

#include <float.h>
#include <goldrast/range.h>
#include <math.h>

static struct {
    gr_color low[RIG_PIXELS], high[RIG_PIXELS];
    uint8_t reasons[RIG_PIXELS];
} seen;

static rig open_ranges(gr_isa isa, gr_format depth) {
    return rig_open_sink(GR_SINK_RANGE, isa, GR_FORMAT_RGBA32F, depth, 1);
}

static void read_ranges(rig *r) {
    RIG_CALL(r, gr_texture_read_range(r->context, &(gr_region){.texture = r->framebuffer.color[0].texture},
                                      &(gr_texel_ranges){seen.low, seen.high, seen.reasons}));
}

/* For ones drawn over zeros: '#' is surely covered, '?' may be, and '.' is not. */
static char cover_at(int x, int y) {
    return seen.low[y * RIG_WIDTH + x].f[0] > 0.5f ? '#' : seen.high[y * RIG_WIDTH + x].f[0] > 0.5f ? '?' : '.';
}

#define SUB (1.0 / 256)

PATH_TEST(range_geometry, covers_by_the_rules) {
    static const struct {
        const char *name;
        gr_topology topology;
        uint32_t count;
        double at[4][2];
        const char *row; /* pixels 8 to 15 of row 10 */
    } cases[] = {
        {"a left edge owns its samples, a right one does not",
         GR_TRIANGLE_STRIP,
         4,
         {{9.5, 5}, {9.5, 20}, {13.5, 5}, {13.5, 20}},
         ".####..."},
        {"a top edge owns them", GR_TRIANGLES, 3, {{9, 10.5}, {13, 10.5}, {11, 20}}, ".####..."},
        {"a bottom edge does not", GR_TRIANGLES, 3, {{9, 10.5}, {13, 10.5}, {11, 2}}, "........"},
        {"snapping is to the nearest",
         GR_TRIANGLE_STRIP,
         4,
         {{9.5 + SUB / 4, 5}, {9.5 + SUB / 4, 20}, {13.5 + SUB * 0.75, 5}, {13.5 + SUB * 0.75, 20}},
         ".#####.."},
        {"a tie in snapping goes either way",
         GR_TRIANGLE_STRIP,
         4,
         {{9.5 + SUB / 2, 5}, {9.5 + SUB / 2, 20}, {13.5 + SUB / 2, 5}, {13.5 + SUB / 2, 20}},
         ".?###?.."},
        {"a triangle may get an area", GR_TRIANGLES, 3, {{9, 10.5}, {13, 10.5}, {11, 10.5 + SUB / 2}}, ".????..."},
        {"or surely has none", GR_TRIANGLES, 3, {{9, 10.5}, {13, 10.5}, {11, 10.5}}, "........"},
        {"clipping at the viewport can move an edge",
         GR_TRIANGLES,
         3,
         {{8.5, -49.5}, {10.5, 70.5}, {90, 10}},
         ".?######"},
        {"but not an upright one", GR_TRIANGLES, 3, {{9.5, -50}, {9.5, 50}, {90, 10}}, ".#######"},
        {"a line's ends are open", GR_LINES, 2, {{9.5, 10.5}, {14.5, 10.5}}, "???##???"},
        {"a line between rows is in either", GR_LINES, 2, {{2, 10}, {30, 10}}, "????????"},
        {"a point", GR_POINTS, 1, {{11.4, 10.6}}, "...#...."},
        {"a point between pixels", GR_POINTS, 1, {{11, 10.5}}, "..??...."},
    };
    rig r = open_ranges(isa, RIG_NO_DEPTH);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rig_vertex v[4];
        char row[9] = "";
        for (int k = 0; k < 4; k++) v[k] = rig_at(cases[i].at[k][0], cases[i].at[k][1], 0.5, 1, rig_grey(1));
        rig_clear(&r, 0, 0);
        rig_draw(&r, (gr_draw_desc){.topology = cases[i].topology}, v, cases[i].count);
        read_ranges(&r);
        for (int x = 0; x < 8; x++) {
            row[x] = cover_at(8 + x, 10);
            cr_expect(row[x] != '?' || seen.reasons[10 * RIG_WIDTH + 8 + x] & GR_REASON_EDGE, "%s", cases[i].name);
        }
        cr_expect_str_eq(row, cases[i].row, "%s: %s", cases[i].name, row);
    }
    rig_close(&r);
}

/* Screen weights of a pixel's centre, between corners in pixels. */
static void weigh(double at[3][2], int x, int y, double weights[3]) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        const double *a = at[(i + 1) % 3], *b = at[(i + 2) % 3];
        sum += weights[i] = (a[0] - x - 0.5) * (b[1] - y - 0.5) - (b[0] - x - 0.5) * (a[1] - y - 0.5);
    }
    for (int i = 0; i < 3; i++) weights[i] /= sum;
}

static double value_at(double at[3][2], const rig_vertex v[3], int x, int y) {
    double weights[3], value = 0, q = 0;
    weigh(at, x, y, weights);
    for (int i = 0; i < 3; i++) {
        q += weights[i] / v[i].position.f[3];
        value += weights[i] / v[i].position.f[3] * v[i].value.f[0];
    }
    return value / q;
}

/* Some GPUs interpolate between snapped corners, and some between the corners as they were. */
Test(range_geometry, holds_both_ways_to_interpolate_and_little_else) {
    rig r = open_ranges(GR_ISA_DEFAULT, RIG_NO_DEPTH);
    rng random = {8};
    uint32_t covered = 0, tight = 0;
    for (int round = 0; round < 40; round++) {
        rig_vertex v[3];
        double given[3][2], snapped[3][2], weights[3], size = round % 2 ? 100 : 8;
        for (int i = 0; i < 3; i++) {
            v[i] = rig_at(40 + size * rng_float(&random, -0.5f, 0.5f), 40 + size * rng_float(&random, -0.5f, 0.5f), 0.5,
                          rng_float(&random, 1, 4), (gr_color){{rng_float(&random, 1, 2), 0.3f}});
            const float *p = v[i].position.f;
            given[i][0] = (1 + (double)p[0] / p[3]) * RIG_VIEW_WIDTH / 2;
            given[i][1] = (1 - (double)p[1] / p[3]) * RIG_VIEW_HEIGHT / 2;
            for (int axis = 0; axis < 2; axis++) snapped[i][axis] = rint(given[i][axis] * 256) / 256;
        }
        rig_clear(&r, 0, 0);
        rig_draw(&r, (gr_draw_desc){0}, v, 3);
        read_ranges(&r);
        RIG_EACH_PIXEL(x, y) {
            const float *low = seen.low[y * RIG_WIDTH + x].f, *high = seen.high[y * RIG_WIDTH + x].f;
            weigh(snapped, x, y, weights);
            double least = fmin(weights[0], fmin(weights[1], weights[2]));
            RIG_ASSERT(least >= 0 || cover_at(x, y) != '#', "round %d covers (%d, %d)", round, x, y);
            if (!(least > 0)) continue;
            double a = value_at(given, v, x, y), b = value_at(snapped, v, x, y);
            RIG_ASSERT(low[0] <= fmin(a, b) && high[0] >= fmax(a, b), "round %d, (%d, %d)", round, x, y);
            RIG_ASSERT(cover_at(x, y) != '#' || (low[1] <= 0.3f && high[1] >= 0.3f && high[1] - low[1] < 1e-3f),
                       "a constant drifts");
            covered++, tight += high[0] - low[0] < 1.0f / 255;
        }
    }
    cr_expect_gt(tight, covered / 100 * 98);
    rig_close(&r);
}

/* Returns how many pixels, away from edges, have a range of red that is wider than `narrow`. */
static uint32_t expect_reference_inside(rig *r, float narrow) {
    uint32_t wide = 0, drawn = 0;
    read_ranges(r);
    rig_read(r);
    RIG_EACH_PIXEL(x, y) {
        float low = seen.low[y * RIG_WIDTH + x].f[0], high = seen.high[y * RIG_WIDTH + x].f[0], value = 0;
        for (uint32_t s = 0; s < r->samples; s++) value += rig_color(r, x, y, s)[0] / (float)r->samples;
        RIG_ASSERT(isnan(value) ? isnan(high) : !(value < low) && !(value > high), "(%d, %d): %g is not in %g to %g", x,
                   y, value, low, high);
        drawn += value != 0;
        wide += !(high - low <= narrow) && !(seen.reasons[y * RIG_WIDTH + x] & GR_REASON_EDGE);
    }
    cr_expect_gt(drawn, 0);
    return wide;
}

Test(range_geometry, edges_and_corners_wrap_towards_the_first_vertex_of_their_triangle) {
    static const float values[][3] = {{0.5f, 0.1f, 0.9f}, {0.125f, 0.875f, 0.875f}, {0.9f, 0.2f, 0.6f}};
    rig r = open_ranges(GR_ISA_DEFAULT, RIG_NO_DEPTH);
    for (size_t i = 0; i < 2 * sizeof values / sizeof *values; i++) {
        const float *at = values[i / 2];
        const rig_vertex v[3] = {rig_at(10.5, 10.5, 0.5, 1, rig_grey(at[0])),
                                 rig_at(140.5, 20.5, 0.5, 1, rig_grey(at[1])),
                                 rig_at(30.5, 80.5, 0.5, 1, rig_grey(at[2]))};
        gr_raster_state raster = {.fill_mode = i % 2 ? GR_FILL_POINTS : GR_FILL_WIREFRAME,
                                  .point_size = 3,
                                  .wrap_mask = {1 << RIG_VALUE_SLOT}};
        rig_clear(&r, 0, 0);
        rig_draw(&r, (gr_draw_desc){.raster = raster}, v, 3);
        cr_expect_eq(expect_reference_inside(&r, 0.05f), 0, "case %zu", i);
    }
    rig_close(&r);
}

/* The far plane cuts the tip off the first corner, which leaves a sliver about a subpixel high along the top edge. That
 * runs through the one sample that is enabled, far from its pixel's centre. */
Test(range_geometry, a_thin_sliver_widens_only_its_own_pixels) {
    rig r = rig_open_sink(GR_SINK_RANGE, GR_ISA_DEFAULT, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 8);
    double y = 20 + (rig_sample_offset(8, 7, 1) + 0.4) * SUB;
    for (int round = 1; round <= 4; round++) {
        double beyond = 1 + 0.5 * (0.15 * round * SUB) / 20;
        const rig_vertex v[3] = {rig_at(140, y, beyond, 1, rig_grey(1)), rig_at(75, y + 20, 0.5, 1, rig_grey(31)),
                                 rig_at(10, y, 0.5, 1, rig_grey(1))};
        rig_clear(&r, 0, 0);
        rig_draw(&r, (gr_draw_desc){.raster.disabled_samples = 0x7f}, v, 3);
        cr_expect_leq(expect_reference_inside(&r, 0.2f), RIG_WIDTH, "round %d", round);
    }
    rig_close(&r);
}

/* The point's w overflows the division by its reciprocal. On the triangle's far edge, 1 / w cancels to 0. */
Test(range_geometry, a_constant_may_be_lost_with_the_weights) {
    rig r = open_ranges(GR_ISA_DEFAULT, RIG_NO_DEPTH);
    rig_vertex point = rig_at(128, 64, 0, FLT_MAX, rig_grey(0));
    rig_clear(&r, 0, 0);
    rig_draw(&r, (gr_draw_desc){.topology = GR_POINTS, .raster.point_size = 4}, &point, 1);
    const rig_vertex v[3] = {rig_at(40.5, 10.5, 0.5, 1, rig_grey(0)), rig_at(8.5, 2.5, 0.5, 0x1p33, rig_grey(0)),
                             rig_at(8.5, 18.5, 0.5, 0x1p33, rig_grey(0))};
    rig_draw(&r, (gr_draw_desc){0}, v, 3);
    expect_reference_inside(&r, 0);
    cr_expect(isnan(rig_color(&r, 8, 10, 0)[0]) && seen.high[10 * RIG_WIDTH + 12].f[0] == 0);
    rig_close(&r);
}

/* Passes its inputs on, but one output comes from the reciprocal of a difference that may be 0: it has no bound. */
static gr_shader unbounded_at(rig *r, uint32_t slot, float offset) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    gr_value sine = gr_ir_op1(ir, GR_OP_SIN, gr_ir_op2(ir, GR_OP_MUL, gr_ir_input(ir, 3), gr_ir_float(ir, 1e-4f)));
    gr_value wild =
        gr_ir_op3(ir, GR_OP_FMA, gr_ir_op1(ir, GR_OP_RCP, sine), gr_ir_float(ir, 1e-6f), gr_ir_float(ir, offset));
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t to = i < 4 ? GR_SLOT_POSITION + i : i;
        if (to != slot) gr_ir_output(ir, to, gr_ir_input(ir, i));
    }
    gr_ir_output(ir, slot, wild);
    return rig_shader(r, ir);
}

Test(range_geometry, an_unbounded_clip_distance_may_remove_a_line_or_leave_it) {
    rig r = open_ranges(GR_ISA_DEFAULT, RIG_NO_DEPTH);
    const rig_vertex v[2] = {rig_at(2, 10.5, 0.5, 1, rig_grey(1)), rig_at(30, 10.5, 0.5, 1, rig_grey(1))};
    gr_draw_desc desc = {
        .topology = GR_LINES, .clip_mask = 1, .vertex.shader = unbounded_at(&r, GR_SLOT_CLIP_DISTANCE, -1)};
    rig_clear(&r, 0, 0);
    rig_draw(&r, desc, v, 2);
    read_ranges(&r);
    cr_expect_eq(cover_at(15, 10), '?');
    rig_close(&r);
}

/* The points overlap, so the reference adds three sets of sprite coordinates. */
Test(range_geometry, corners_that_may_be_anywhere_are_still_three_points) {
    rig r = open_ranges(GR_ISA_DEFAULT, RIG_NO_DEPTH);
    const rig_vertex v[3] = {rig_at(20, 20, 0.5, 1, rig_grey(0)), rig_at(22, 20, 0.5, 1, rig_grey(0)),
                             rig_at(20, 22, 0.5, 1, rig_grey(0))};
    gr_draw_desc desc = {
        .vertex.shader = unbounded_at(&r, GR_SLOT_POSITION + 2, 0.5f),
        .blend = {RIG_ADD},
        .raster = {.fill_mode = GR_FILL_POINTS, .point_size = 8, .sprite_mask = 1 << RIG_VALUE_SLOT / 4}};
    rig_clear(&r, 0, 0);
    rig_draw(&r, desc, v, 3);
    expect_reference_inside(&r, 0);
    cr_expect(rig_color(&r, 21, 21, 0)[3] == 3 && seen.high[21 * RIG_WIDTH + 21].f[3] >= 3);
    rig_close(&r);
}

Test(range_geometry, a_draw_with_effects_ends_a_sorted_run_as_in_the_reference) {
    rig r = open_ranges(GR_ISA_DEFAULT, RIG_NO_DEPTH);
    gr_buffer buffer;
    RIG_CALL(&r, gr_buffer_create(r.context, &(gr_buffer_desc){.size = 4}, &buffer));
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_output(ir, 0, gr_ir_float(ir, 2));
    gr_ir_array_store(ir, gr_ir_storage_buffer(ir, 0), gr_ir_bits(ir, 0), gr_ir_bits(ir, 1));
    gr_stage_desc stores = {rig_shader(&r, ir), .buffers = &(gr_buffer_binding){.buffer = buffer}, .buffer_count = 1};
    for (int key = 1; key <= 3; key += 2) {
        rig_clear(&r, 0, 0);
        rig_draw_rect(&r, (gr_draw_desc){.sorted = true, .sort_key = 2}, RIG_WHOLE, 0.5f, rig_grey(1));
        rig_draw_rect(&r, (gr_draw_desc){.sorted = true, .sort_key = key, .fragment = stores}, RIG_WHOLE, 0.5f,
                      rig_grey(1));
        cr_expect_eq(expect_reference_inside(&r, 0), 0);
    }
    rig_close(&r);
}

/* The far plane leaves a speck at the first corner. That has no area, and so faces one way in either order. */
Test(range_geometry, what_clipping_leaves_of_an_unfilled_triangle_may_face_either_way) {
    rig r = open_ranges(GR_ISA_DEFAULT, RIG_NO_DEPTH);
    const rig_vertex a = rig_at(20.5, 20.5, 0.9999, 1, rig_grey(1)), b = rig_at(30, 20, 9, 1, rig_grey(1)),
                     c = rig_at(20, 30, 9, 1, rig_grey(1));
    for (int i = 0; i < 2; i++) {
        gr_raster_state raster = {.fill_mode = GR_FILL_POINTS, .point_size = 3, .cull = GR_CULL_BACK};
        rig_clear(&r, 0, 0);
        rig_draw(&r, (gr_draw_desc){.raster = raster}, (rig_vertex[]){a, i ? b : c, i ? c : b}, 3);
        read_ranges(&r);
        cr_expect_eq(cover_at(20, 20), '?', "order %d", i);
    }
    rig_close(&r);
}

/* Two corners differ only in depth. The far plane cuts an edge at (20.5, 10.5 + 1/768), which snaps to a row of
 * samples. */
Test(range_geometry, clipping_can_give_a_degenerate_triangle_an_area) {
    rig r = open_ranges(GR_ISA_DEFAULT, RIG_NO_DEPTH);
    const rig_vertex a = rig_at(10.5, 10.5, 0.5, 1, rig_grey(1)), b = rig_at(40.5, 10.5 + SUB, 0.5, 1, rig_grey(1)),
                     far = rig_at(40.5, 10.5 + SUB, 2, 1, rig_grey(1));
    rig_clear(&r, 0, 0);
    rig_draw(&r, (gr_draw_desc){0}, (rig_vertex[]){a, b, far}, 3);
    expect_reference_inside(&r, 0);
    rig_clear(&r, 0, 0);
    rig_draw(&r, (gr_draw_desc){0}, (rig_vertex[]){a, far, far}, 3);
    read_ranges(&r);
    cr_expect_eq(cover_at(15, 10), '.', "copies of a vertex are cut alike");
    rig_close(&r);
}

Test(range_geometry, hides_only_what_cannot_show) {
    static const struct {
        gr_compare compare;
        float depths[2];
        bool adds;
        float low, high; /* after drawing 1 and then 2 */
    } cases[] = {
        {GR_COMPARE_LESS, {0.75f, 0.25f}, false, 2, 2},    {GR_COMPARE_LESS, {0.25f, 0.75f}, false, 1, 1},
        {GR_COMPARE_LESS, {0.75f, 0.25f}, true, 3, 3},     {GR_COMPARE_GREATER, {0.25f, 0.75f}, false, 2, 2},
        {GR_COMPARE_GREATER, {0.75f, 0.25f}, false, 1, 1}, {GR_COMPARE_LESS, {0.5f, 0.499999f}, false, 1, 2},
        {GR_COMPARE_OFF, {0.5f, 0.5f}, false, 2, 2},       {GR_COMPARE_OFF, {0.5f, 0.5f}, true, 3, 3},
    };
    rig r = open_ranges(GR_ISA_DEFAULT, GR_FORMAT_D16);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gr_draw_desc desc = {.depth = {.compare = cases[i].compare, .write = true}};
        rig_clear(&r, cases[i].compare == GR_COMPARE_LESS, 0);
        rig_draw_rect(&r, desc, RIG_WHOLE, cases[i].depths[0], rig_grey(1));
        if (cases[i].adds) desc.blend[0] = RIG_ADD;
        rig_draw_rect(&r, desc, RIG_WHOLE, cases[i].depths[1], rig_grey(2));
        read_ranges(&r);
        for (int p = 0; p < RIG_PIXELS; p++)
            RIG_ASSERT(fabsf(seen.low[p].f[0] - cases[i].low) < 1e-3f &&
                           fabsf(seen.high[p].f[0] - cases[i].high) < 1e-3f,
                       "case %zu, pixel %d: %g to %g", i, p, seen.low[p].f[0], seen.high[p].f[0]);
    }
    rig_close(&r);
}

Test(range_geometry, another_sink_has_no_ranges) {
    rig r = rig_open_sink(GR_SINK_CPU, GR_ISA_DEFAULT, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    cr_expect_eq(gr_texture_read_range(r.context, &(gr_region){.texture = r.framebuffer.color[0].texture},
                                       &(gr_texel_ranges){seen.low, seen.high, seen.reasons}),
                 GR_ERR_UNSUPPORTED);
    cr_expect(strstr(gr_context_message(r.context), "keeps no ranges"));
    rig_close(&r);
}
