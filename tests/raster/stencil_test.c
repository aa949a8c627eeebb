/* Two-sided stencil, with the depth and alpha tests, clears and queries, against a model of each pixel. */
#include "support/rig.h"

typedef struct pixel {
    float depth, color;
    uint8_t stencil;
} pixel;

static uint8_t operate(gr_stencil_op op, uint8_t stored, uint8_t reference) {
    switch (op) {
    case GR_STENCIL_ZERO: return 0;
    case GR_STENCIL_REPLACE: return reference;
    case GR_STENCIL_INCREMENT_CLAMP: return stored == 255 ? 255 : stored + 1;
    case GR_STENCIL_DECREMENT_CLAMP: return stored == 0 ? 0 : stored - 1;
    case GR_STENCIL_INVERT: return 255 - stored;
    case GR_STENCIL_INCREMENT_WRAP: return (stored + 1) % 256;
    case GR_STENCIL_DECREMENT_WRAP: return (stored + 255) % 256;
    default: return stored;
    }
}

static void write_stencil(pixel *p, uint8_t value, uint8_t kept) { p->stencil = (p->stencil & kept) | (value & ~kept); }

/* Returns whether it passed. A fragment that fails the alpha test changes nothing. */
static bool model_fragment(pixel *p, const gr_draw_desc *desc, float depth, float color) {
    const gr_stencil_face *face = desc->raster.front_clockwise ? &desc->stencil.back : &desc->stencil.front;
    if (!rig_compare(desc->alpha_test.compare, color, desc->alpha_test.reference)) return false;
    bool stencil = rig_compare(face->compare, face->reference & ~face->ignored_bits, p->stencil & ~face->ignored_bits);
    bool passed = stencil && rig_compare(desc->depth.compare, depth, p->depth);
    gr_stencil_op op = passed ? face->pass : stencil ? face->depth_fail : face->fail;
    if (face->compare != GR_COMPARE_OFF) write_stencil(p, operate(op, p->stencil, face->reference), face->kept_bits);
    if (passed) p->color = color;
    if (passed && desc->depth.write && desc->depth.compare != GR_COMPARE_OFF) p->depth = depth;
    return passed;
}

static uint8_t near_the_ends(rng *random) { return (uint8_t)(rng_below(random, 6) - 3); }

static gr_stencil_face random_face(rng *random) {
    gr_stencil_face face = {.compare = (gr_compare)rng_below(random, 9)};
    face.fail = (gr_stencil_op)rng_below(random, 8);
    face.depth_fail = (gr_stencil_op)rng_below(random, 8);
    face.pass = (gr_stencil_op)rng_below(random, 8);
    face.reference = near_the_ends(random);
    if (rng_one_in(random, 3)) face.ignored_bits = (uint8_t)rng_bits(random);
    if (rng_one_in(random, 3)) face.kept_bits = (uint8_t)rng_bits(random);
    return face;
}

/* Returns the pixels that should pass. */
static uint64_t random_draw(rig *r, rng *random, gr_query query, float color, pixel *model) {
    gr_draw_desc desc = {.query = query, .stencil.front = random_face(random)};
    desc.stencil.back = random_face(random);
    desc.raster.front_clockwise = rng_one_in(random, 2);
    desc.depth.compare = (gr_compare)rng_below(random, 9);
    desc.depth.write = rng_one_in(random, 2);
    if (rng_one_in(random, 4)) desc.alpha_test = (gr_alpha_test){(gr_compare)rng_below(random, 9), color, 0};
    gr_rect rect = rig_random_rect(random);
    float depth = (float)rng_below(random, 5) / 4;
    rig_draw_rect(r, desc, rect, depth, rig_grey(color));
    if (r->depth_format == GR_FORMAT_S8) desc.depth.compare = GR_COMPARE_OFF;
    uint64_t passed = 0;
    RIG_EACH_PIXEL(x, y) {
        if (rig_in_rect(rect, x, y)) passed += model_fragment(&model[y * RIG_WIDTH + x], &desc, depth, color);
    }
    return passed;
}

static void random_clear(rig *r, rng *random, pixel *model) {
    gr_rect rect = rng_one_in(random, 4) ? RIG_WHOLE : rig_random_rect(random);
    gr_clear_desc desc = {
        .framebuffer = r->framebuffer, .planes = 1 + rng_below(random, 7), .rect = &rect, .depth = 0.75f};
    desc.stencil = near_the_ends(random);
    if (rng_one_in(random, 2)) desc.kept_stencil_bits = (uint8_t)rng_bits(random);
    RIG_CALL(r, gr_clear(r->context, &desc));
    RIG_EACH_PIXEL(x, y) {
        pixel *p = &model[y * RIG_WIDTH + x];
        if (!rig_in_rect(rect, x, y)) continue;
        if (desc.planes & GR_CLEAR_COLOR) p->color = 0;
        if (desc.planes & GR_CLEAR_DEPTH) p->depth = desc.depth;
        if (desc.planes & GR_CLEAR_STENCIL) write_stencil(p, desc.stencil, desc.kept_stencil_bits);
    }
}

static void check_against_model(gr_isa isa, gr_format format, uint32_t samples, uint32_t rounds) {
    static pixel model[RIG_PIXELS];
    rig r = rig_open(isa, GR_FORMAT_R32F, format, samples);
    rng random = {format + samples};
    gr_query query;
    RIG_CALL(&r, gr_query_create(r.context, &query));
    uint64_t expected = 0, counted = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        for (int i = 1; i <= 20; i++) {
            if (rng_one_in(&random, 8)) random_clear(&r, &random, model);
            expected += samples * random_draw(&r, &random, query, (float)i, model);
        }
        rig_read(&r);
        for (int i = 0; i < RIG_PIXELS; i++)
            RIG_ASSERT(r.stencils[i] == model[i].stencil &&
                           r.colors[(samples - 1) * RIG_PIXELS + i].f[0] == model[i].color,
                       "round %u, pixel %d: stencil %d, not %d; draw %g, not %g", round, i, r.stencils[i],
                       model[i].stencil, r.colors[i].f[0], model[i].color);
        RIG_CALL(&r, gr_query_read(r.context, query, &counted));
        cr_assert_eq(counted, expected, "round %u", round);
    }
    cr_assert_gt(counted, 0);
    rig_close(&r);
}

PATH_TEST(stencil, with_24_bit_depth) { check_against_model(isa, GR_FORMAT_D24S8, 1, 20); }
PATH_TEST(stencil, with_float_depth) { check_against_model(isa, GR_FORMAT_D32F_S8X24, 1, 8); }
PATH_TEST(stencil, with_no_depth) { check_against_model(isa, GR_FORMAT_S8, 1, 5); }
PATH_TEST(stencil, with_four_samples) { check_against_model(isa, GR_FORMAT_D24S8, 4, 5); }

PATH_TEST(stencil, points_and_lines_face_the_front) {
    rig r = rig_open(isa, GR_FORMAT_R8, GR_FORMAT_D24S8, 1);
    for (int i = 0; i < 4; i++) {
        gr_draw_desc desc = {.topology = i & 1 ? GR_LINES : GR_POINTS,
                             .raster = {.front_clockwise = i & 2, .cull = GR_CULL_FRONT}};
        desc.stencil.front =
            (gr_stencil_face){.compare = GR_COMPARE_ALWAYS, .pass = GR_STENCIL_REPLACE, .reference = 1};
        desc.stencil.back = (gr_stencil_face){.compare = GR_COMPARE_ALWAYS, .pass = GR_STENCIL_REPLACE, .reference = 2};
        const rig_vertex v[2] = {rig_at(i + 0.5, 0.5, 0, 1, rig_grey(1)), rig_at(i + 0.5, 9.5, 0, 1, rig_grey(1))};
        rig_draw(&r, desc, v, 2);
    }
    rig_read(&r);
    for (int i = 0; i < 4; i++) cr_assert_eq(r.stencils[i], 1, "case %d: %d", i, r.stencils[i]);
    rig_close(&r);
}
