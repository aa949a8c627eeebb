/* Which samples a triangle covers, against integer arithmetic. */
#include "support/rig_mesh.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH = 24 }; /* triangles, each of which adds its own bit to a float */

typedef enum space { CLIP_SPACE, SCREEN_SPACE, FIXED_POINT } space;

typedef struct triangle {
    int64_t x[3], y[3]; /* in 1/256 pixel */
} triangle;

/* Positive if the triangle is clockwise in the picture, where y runs down. */
static int64_t doubled_area(const triangle *t) {
    return (t->x[1] - t->x[0]) * (t->y[2] - t->y[0]) - (t->x[2] - t->x[0]) * (t->y[1] - t->y[0]);
}

/* A sample on an edge belongs to the triangle if the inside is to its right or, for a level edge, below it. */
static bool covers(const triangle *t, int64_t x, int64_t y, const gr_raster_state *state) {
    int64_t area = doubled_area(t), sign = area > 0 ? 1 : -1;
    bool front = (area > 0) == state->front_clockwise;
    if (area == 0 || state->cull == (front ? GR_CULL_FRONT : GR_CULL_BACK)) return false;
    for (int i = 0; i < 3; i++) {
        int64_t inward_x = -sign * (t->y[(i + 1) % 3] - t->y[i]), inward_y = sign * (t->x[(i + 1) % 3] - t->x[i]);
        int64_t distance = inward_x * (x - t->x[i]) + inward_y * (y - t->y[i]);
        bool owns = inward_x > 0 || (inward_x == 0 && (inward_y > 0) != state->bottom_left_rule);
        if (distance < 0 || (distance == 0 && !owns)) return false;
    }
    return true;
}

/* In pixels, on a grid of 1/2048 or coarser, so that both snapping and the fill rule meet ties. */
static double coordinate(rng *random, double centre, double reach, int grid) {
    return floor((centre + reach * rng_float(random, -1, 1)) * grid) / grid;
}

static triangle random_triangle(rng *random, space s, float value, rig_vertex vertices[3]) {
    static const double reaches[] = {0.7, 2, 4, 8, 16, 40, 100, 600};
    static const int grids[] = {1, 2, 16, 256, 2048};
    double reach = reaches[rng_below(random, 8)];
    int grid = grids[rng_below(random, s == FIXED_POINT ? 4 : 5)];
    double centre_x = rng_float(random, 0, RIG_WIDTH), centre_y = rng_float(random, 0, RIG_HEIGHT), x = 0, y = 0;
    triangle t;
    for (int i = 0; i < 3; i++) {
        if (i == 0 || !rng_one_in(random, 5)) x = coordinate(random, centre_x, reach, grid);
        if (i == 0 || !rng_one_in(random, 5)) y = coordinate(random, centre_y, reach, grid);
        t.x[i] = llrint(x * 256); /* ties to even */
        t.y[i] = llrint(y * 256);
        vertices[i] = rig_at(x, y, 0.5, 1 << rng_below(random, 3), rig_grey(value));
        if (s == SCREEN_SPACE) vertices[i].position = (gr_color){{(float)x, (float)y, 0.5f, 1}};
    }
    if (s == FIXED_POINT) rig_to_fixed(vertices, 3);
    return t;
}

static uint32_t expected_bits(const triangle *triangles, const gr_draw_desc *desc, uint32_t samples, int x, int y,
                              uint32_t sample) {
    const gr_raster_state *state = &desc->raster;
    if ((desc->scissor && !rig_in_rect(*desc->scissor, x, y)) || state->disabled_samples >> sample & 1) return 0;
    int64_t at[2] = {256 * x, 256 * y};
    for (int axis = 0; axis < 2; axis++)
        at[axis] += (state->single_sample ? 128 : rig_sample_offset(samples, sample, axis)) -
                    (state->integer_centers ? 128 : 0);
    uint32_t bits = 0;
    for (int i = 0; i < BATCH; i++) bits |= (uint32_t)covers(&triangles[i], at[0], at[1], state) << i;
    return bits;
}

static void check_batch(rig *r, uint32_t seed, space s) {
    rng random = {seed};
    triangle triangles[BATCH];
    rig_vertex vertices[BATCH][3];
    for (int i = 0; i < BATCH; i++) triangles[i] = random_triangle(&random, s, (float)(1 << i), vertices[i]);
    gr_rect scissor = rig_random_rect(&random);
    gr_draw_desc desc = {.blend = {RIG_ADD}, .raster = {.screen_space = s == SCREEN_SPACE, .flat_mask = 2}};
    if (s == FIXED_POINT) desc.fixed_transform = &RIG_IDENTITY;
    if (seed % 4 == 3) desc.scissor = &scissor;
    if (rng_one_in(&random, 2)) desc.raster.cull = (gr_cull)rng_below(&random, 3);
    desc.raster.front_clockwise = rng_one_in(&random, 2);
    desc.raster.integer_centers = rng_one_in(&random, 2);
    desc.raster.bottom_left_rule = rng_one_in(&random, 3);
    desc.raster.single_sample = seed % 5 == 4;
    if (r->samples > 1 && seed % 3 == 2) desc.raster.disabled_samples = 0x52;

    rig_clear(r, 1, 0);
    rig_draw(r, desc, vertices[0], 3 * BATCH);
    rig_read(r);
    for (uint32_t sample = 0; sample < r->samples; sample++)
        RIG_EACH_PIXEL(x, y) {
            uint32_t expected = expected_bits(triangles, &desc, r->samples, x, y, sample);
            uint32_t got = (uint32_t)rig_color(r, x, y, sample)[0];
            RIG_ASSERT(got == expected, "seed %u, pixel (%d, %d), sample %u of %u: triangles %06x, not %06x", seed, x,
                       y, sample, r->samples, got, expected);
        }
}

static void check_batches(gr_isa isa, space s, uint32_t samples, uint32_t count) {
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, samples);
    for (uint32_t seed = 0; seed < count; seed++) check_batch(&r, 1000 * s + 100 * samples + seed, s);
    rig_close(&r);
}

PATH_TEST(coverage, is_exact_in_clip_space) { check_batches(isa, CLIP_SPACE, 1, 30); }
PATH_TEST(coverage, is_exact_in_screen_space) { check_batches(isa, SCREEN_SPACE, 1, 15); }
PATH_TEST(coverage, is_exact_in_the_fixed_point_stage) { check_batches(isa, FIXED_POINT, 1, 15); }

PATH_TEST(coverage, is_exact_for_each_sample) {
    for (uint32_t samples = 2; samples <= 8; samples *= 2) check_batches(isa, CLIP_SPACE, samples, 5);
}

PATH_TEST(coverage, a_mesh_covers_each_sample_once) {
    static const double cells[] = {1.5, 4, 9, 23, 70};
    rng random = {1};
    for (uint32_t round = 0; round < 20; round++) {
        rig r = rig_open(isa, GR_FORMAT_BGRA8, RIG_NO_DEPTH, round < 15 ? 1 : 2u << round % 3);
        gr_draw_desc desc = {.blend = {RIG_ADD}, .fixed_transform = round % 3 == 2 ? &RIG_IDENTITY : NULL};
        desc.raster = (gr_raster_state){.integer_centers = round & 1, .bottom_left_rule = round & 2};
        rig_draw_mesh(&r, desc, rig_sheet(&random, cells[round % 5], 0, (double[3]){0, 0, 0.5}, rig_grey(1.0f / 255)));
        rig_read(&r);
        for (uint32_t sample = 0; sample < r.samples; sample++)
            RIG_EACH_PIXEL(x, y) {
                long count = lrintf(255 * rig_color(&r, x, y, sample)[0]);
                RIG_ASSERT(count == 1, "round %u: sample %u of (%d, %d) is covered %ld times", round, sample, x, y,
                           count);
            }
        rig_close(&r);
    }
}

PATH_TEST(coverage, stays_inside_the_viewport) {
    static const rig_vertex huge[3] = {{.position.f = {-5, -5, 0, 1}, .value.f = {1}},
                                       {.position.f = {15, -5, 0, 1}, .value.f = {1}},
                                       {.position.f = {-5, 15, 0, 1}, .value.f = {1}}};
    rig r = rig_open(isa, GR_FORMAT_R8, RIG_NO_DEPTH, 1);
    rng random = {2};
    for (int round = 0; round < 12; round++) {
        gr_rect rect = rig_random_rect(&random);
        gr_viewport viewport = {
            .x = (float)rect.x, .y = (float)rect.y, .width = (float)rect.width, .height = (float)rect.height};
        if (round & 1) viewport.y += viewport.height, viewport.height = -viewport.height;
        rig_clear(&r, 1, 0);
        rig_draw(&r, (gr_draw_desc){.viewport = viewport, .raster.integer_centers = round & 2}, huge, 3);
        rig_read(&r);
        RIG_EACH_PIXEL(x, y) {
            RIG_ASSERT(rig_color(&r, x, y, 0)[0] == (float)rig_in_rect(rect, x, y), "round %d, pixel (%d, %d)", round,
                       x, y);
        }
    }
    rig_close(&r);
}

PATH_TEST(coverage, a_negative_viewport_height_turns_the_picture_and_the_faces_over) {
    rig r = rig_open(isa, GR_FORMAT_R8, RIG_NO_DEPTH, 1);
    gr_draw_desc desc = {.viewport = {.y = RIG_VIEW_HEIGHT, .width = RIG_VIEW_WIDTH, .height = -RIG_VIEW_HEIGHT},
                         .raster.cull = GR_CULL_FRONT};
    rig_draw_rect(&r, desc, (gr_rect){10, 100, 30, 20}, 0, rig_grey(1));
    desc.raster.cull = GR_CULL_BACK;
    rig_draw_rect(&r, desc, (gr_rect){60, 100, 30, 20}, 0, rig_grey(1));
    rig_read(&r);
    RIG_EACH_PIXEL(x, y) {
        RIG_ASSERT(rig_color(&r, x, y, 0)[0] == (float)rig_in_rect((gr_rect){10, 8, 30, 20}, x, y), "pixel (%d, %d)", x,
                   y);
    }
    rig_close(&r);
}
