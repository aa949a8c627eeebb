/* Shortcuts that depend on a draw's data must give what the long way gives, above all where they stop applying. */
#include "support/rig.h"

#include <math.h>
#include <string.h>

typedef void drawing(rig *r, rng *random);

static void expect_same(const rig *a, const rig *b, uint32_t seed) {
    cr_assert(!memcmp(a->colors, b->colors, sizeof(gr_color) * RIG_PIXELS * a->samples), "colour, seed %u", seed);
    cr_assert(!memcmp(a->depths, b->depths, sizeof(uint32_t) * RIG_PIXELS), "depth, seed %u", seed);
}

static rig drawn(gr_isa isa, drawing *draw, uint32_t seed) {
    static const gr_format depths[] = {GR_FORMAT_D24S8, GR_FORMAT_D16, GR_FORMAT_D32F};
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, depths[seed % 3], seed % 4 ? 1 : 4);
    rig_clear(&r, 1, 0);
    draw(&r, &(rng){seed});
    rig_read(&r);
    return r;
}

static void compare(gr_isa isa, drawing *long_way, drawing *short_way) {
    for (uint32_t seed = 1; seed <= 6; seed++) {
        rig expected = drawn(isa, long_way, seed), got = drawn(GR_ISA_DEFAULT, short_way, seed);
        expect_same(&expected, &got, seed);
        rig_close(&expected);
        rig_close(&got);
    }
}

/* Large triangles at a few depths, so that many tie. Some draws push depth back, and some clears do. */
static void draw_overlapping(rig *r, rng *random) {
    static const gr_compare compares[] = {GR_COMPARE_LESS_EQUAL, GR_COMPARE_LESS_EQUAL, GR_COMPARE_LESS_EQUAL,
                                          GR_COMPARE_LESS, GR_COMPARE_GREATER};
    for (uint32_t draw = 0; draw < 40; draw++) {
        rig_vertex corners[3];
        bool sloped = rng_one_in(random, 2);
        double level = rng_below(random, 4) / 4.0;
        for (int i = 0; i < 3; i++) {
            double x = (i == 1 ? 200.0 : -60.0) + rng_below(random, 100),
                   y = (i == 2 ? 120.0 : -60.0) + rng_below(random, 100);
            corners[i] = rig_at(x, y, level + (sloped ? rng_below(random, 256) / 1024.0 : 0), 1, rig_grey((float)draw));
        }
        rig_draw(r, (gr_draw_desc){.depth = {.compare = compares[rng_below(random, 5)], .write = true}}, corners, 3);
        if (rng_one_in(random, 16)) rig_clear(r, 1, 0);
    }
}

Test(shortcut, coarse_depth_rejects_only_what_would_fail) {
    compare(GR_ISA_SCALAR, draw_overlapping, draw_overlapping);
}

/* Each triangle has a strip of the picture, and one value throughout, apart from some with an odd corner. */
static void draw_flat(rig *r, rng *random) {
    static const float values[] = {0.3f, 0, -0.0f, INFINITY, NAN, 1e-40f};
    for (uint32_t i = 0; i < 18; i++) {
        gr_color value = {{values[i % 6], 0.5f, 0.7f, 1}};
        rig_vertex corners[3] = {rig_at(8.0 * i, 0, 0.5, 1, value), rig_at(8.0 * i + 8, 90, 0.5, 1, value),
                                 rig_at(8.0 * i, 90, 0.5, rng_one_in(random, 4) ? 3 : 1, value)};
        if (rng_one_in(random, 4)) corners[rng_below(random, 3)].value.f[rng_below(random, 4)] = 2;
        rig_draw(r, (gr_draw_desc){0}, corners, 3);
    }
}

Test(shortcut, a_flat_fill_has_the_interpolated_bits) { compare(GR_ISA_SCALAR, draw_flat, draw_flat); }

/* The indices lie on both sides of 0x8000, and the draw may run past their end. */
static void draw_mesh(rig *r, rng *random, gr_index_type type) {
    enum { VERTICES = 30, INDICES = 3 * 43, LEAST = 0x7ff0 };
    rig_vertex vertices[VERTICES];
    uint16_t halves[INDICES];
    uint32_t words[INDICES];
    for (int i = 0; i < VERTICES; i++) {
        double x = rng_below(random, RIG_WIDTH), y = rng_below(random, RIG_HEIGHT);
        vertices[i] = rig_at(x, y, 0.5, 1, rig_grey((float)i));
    }
    for (int i = 0; i < INDICES; i++) words[i] = halves[i] = (uint16_t)(LEAST + 1 + rng_below(random, VERTICES - 2));
    words[INDICES - 1] = halves[INDICES - 1] = LEAST + VERTICES - 1;
    gr_draw_desc desc = {.index_type = type, .base_vertex = -LEAST, .instance_count = 2, .blend = {RIG_ADD}};
    desc.count = rng_one_in(random, 4) ? INDICES + 3 : INDICES;
    desc.indices = type == GR_INDEX_U16 ? (gr_source){.data = halves, .size = sizeof halves}
                                        : (gr_source){.data = words, .size = sizeof words};
    rig_draw(r, desc, vertices, VERTICES);
}

static void draw_halves(rig *r, rng *random) { draw_mesh(r, random, GR_INDEX_U16); }
static void draw_words(rig *r, rng *random) { draw_mesh(r, random, GR_INDEX_U32); }

Test(shortcut, narrow_indices_draw_what_wide_ones_do) { compare(GR_ISA_DEFAULT, draw_words, draw_halves); }
