/* What follows the shader, and stores, on ranges: worked cases, and that the reference always lies inside. */
#include "range/merge.h"
#include "support/random.h"

#include <criterion/criterion.h>
#include <math.h>

enum { DISCARD = 8, REASONS, PORTS };

/* One pixel of one sample, with a shader that gives two colours and may discard. */
typedef struct bench {
    gr_range_store color, depth;
    gr_range_targets targets;
    gr_blend_plan blend;
    gr_plan plan;
    gr_port ports[8];
    gr_range_program program;
    uint32_t workspace[PORTS][2][GR_BATCH];
} bench;

static gr_range_store make_store(gr_format format, uint32_t width, uint32_t height, uint32_t samples) {
    gr_texture_desc desc = {
        .width = width, .height = height, .depth = 1, .format = format, .levels = 1, .samples = samples};
    gr_range_store store;
    cr_assert_eq(gr_range_store_create(&desc, &store, &(gr_error){0}), GR_OK);
    return store;
}

static void open_bench(bench *b, gr_format color, gr_format depth, bool srgb, gr_blend_state state,
                       const float *constant) {
    *b = (bench){.color = make_store(color, 1, 1, 1),
                 .plan = {.samples = 1, .max_depth = 1, .drops = true, .written_targets = 1}};
    b->targets.low = b->targets.high = (gr_targets){.width = 1, .height = 1, .samples = 1};
    gr_range_targets_attach(&b->targets, 0, &b->color, 0, 0, NULL);
    if (depth) {
        b->depth = make_store(depth, 1, 1, 1);
        gr_range_targets_attach(&b->targets, GR_DEPTH_TARGET, &b->depth, 0, 0, NULL);
        b->plan.depth_bits = gr_formats[depth].bits[0];
        b->plan.stencil_bit = gr_formats[depth].shift[1];
    }
    gr_blend_plan_init(&b->blend, color, srgb, &state, constant, GR_ISA_SCALAR);
    b->plan.blend[0] = &b->blend;
    b->plan.written_targets = b->blend.writes;
    for (uint32_t i = 0; i < 8; i++) b->ports[i] = (gr_port){.slot = i, .offset = 2 * GR_BATCH * i};
    b->program = (gr_range_program){.info.discards = true,
                                    .output_count = 8,
                                    .outputs = b->ports,
                                    .discard_offset = 2 * GR_BATCH * DISCARD,
                                    .reasons_offset = 2 * GR_BATCH * REASONS};
}

static void close_bench(bench *b) {
    gr_range_store_destroy(&b->color);
    gr_range_store_destroy(&b->depth);
}

static void set_output(bench *b, int slot, float low, float high) {
    b->workspace[slot][0][0] = gr_float_bits(low);
    b->workspace[slot][1][0] = gr_float_bits(high);
}

static gr_range_texel first_texel(const gr_range_store *store) { return gr_range_texel_at(store, 0, 0, 0, 0, 0); }

static gr_codes codes_at(const gr_range_store *store, int c, gr_range_texel texel) {
    return gr_codes_load(&gr_formats[store->low->texel_format], c, texel.low, texel.high);
}

static void set_codes(gr_range_store *store, int c, gr_codes codes) {
    gr_codes_store(&gr_formats[store->low->format], c, codes, first_texel(store).low, first_texel(store).high);
}

static void expect_codes(const gr_range_store *store, int c, gr_codes expected, size_t row) {
    gr_codes got = codes_at(store, c, first_texel(store));
    cr_expect(got.low == expected.low && got.high == expected.high, "row %zu: %lld to %lld", row, (long long)got.low,
              (long long)got.high);
}

static bool draw(bench *b, bool sure, gr_depth_range depth) {
    gr_range_merger merger;
    gr_range_merger_init(&merger, &b->plan, &b->program);
    bool hidden = gr_range_hidden(&merger, &b->targets, 0, 0, 0, depth);
    gr_range_merge(&merger, &b->targets, &(gr_range_fragment){.possible = 1, .sure = sure}, &depth, 1,
                   b->workspace[0][0]);
    return hidden;
}

#define OVER                                                                                                           \
    { GR_BLEND_ADD, GR_BLEND_SRC_ALPHA, GR_BLEND_INV_SRC_ALPHA }

Test(range_merge, worked_colours) {
    static const struct {
        gr_format format;
        gr_blend_state state;
        bool srgb, maybe;
        float red, alpha[2];
        gr_codes stored, result;
    } rows[] = {
        {GR_FORMAT_BGRA8, .red = 0.2f, .result = {51, 51}},
        {GR_FORMAT_BGRA8, .red = 0.5f, .result = {127, 128}},
        {GR_FORMAT_BGRA8, .red = 0.25f, .result = {64, 64}}, /* 63.75 */
        {GR_FORMAT_BGRA8, .maybe = true, .red = 0.2f, .stored = {90, 91}, .result = {51, 91}},
        {GR_FORMAT_BGRA8, .srgb = true, .red = 0.5f, .result = {187, 188}}, /* 187.52 */
        {GR_FORMAT_B5G6R5, .red = 0.25f, .result = {7, 8}},
        {GR_FORMAT_R8_SNORM, .red = -0.5f, .result = {-64, -63}},
        {GR_FORMAT_R16F, .red = 1.5f, .result = {0x3e00, 0x3e00}},
        {GR_FORMAT_R16F, .red = 0.1f, .result = {0x2e66, 0x2e67}},
        {GR_FORMAT_BGRA8, {.color = OVER}, .red = 1, .alpha = {0.2f, 0.2f}, .stored = {100, 100}, .result = {131, 131}},
        {GR_FORMAT_R8, {.color = OVER}, .red = 1, .alpha = {0.2f, 0.2f}, .stored = {101, 101}, .result = {131, 132}},
        /* There is one alpha, so a colour over itself stays, however little is known of it. */
        {GR_FORMAT_BGRA8, {.color = OVER}, .red = 0.4f, .alpha = {0, 1}, .stored = {102, 102}, .result = {102, 102}},
        {GR_FORMAT_R8, {.color = OVER}, .red = 0.4f, .alpha = {0, 1}, .stored = {102, 102}, .result = {102, 102}},
        {GR_FORMAT_R8, {.logic_op = GR_LOGIC_XOR}, .red = 1, .stored = {4, 6}, .result = {248, 251}},
    };
    for (size_t i = 0; i < GR_COUNT_OF(rows); i++) {
        bench b;
        open_bench(&b, rows[i].format, 0, rows[i].srgb, rows[i].state, NULL);
        set_codes(&b.color, 0, rows[i].stored);
        *first_texel(&b.color).reasons = GR_REASON_LEVEL;
        set_output(&b, 0, rows[i].red, rows[i].red);
        set_output(&b, 3, rows[i].alpha[0], rows[i].alpha[1]);
        draw(&b, !rows[i].maybe, (gr_depth_range){0});
        expect_codes(&b.color, 0, rows[i].result, i);
        if (rows[i].result.low != rows[i].result.high && b.blend.replaces)
            cr_expect_eq(*first_texel(&b.color).reasons,
                         GR_REASON_ROUNDING | (rows[i].maybe ? GR_REASON_EDGE | GR_REASON_LEVEL : 0), "row %zu", i);
        close_bench(&b);
    }
}

/* White over black, so the colour tells whether the fragment fails, may pass or passes. */
#define FAILS                                                                                                          \
    { 0, 0 }
#define EITHER                                                                                                         \
    { 0, 255 }
#define PASSES                                                                                                         \
    { 255, 255 }

Test(range_merge, worked_tests) {
    static const struct {
        gr_compare compare;
        float clear, z[2]; /* in D16 codes */
        gr_codes color, depth;
        bool maybe;
    } depths[] = {
        {GR_COMPARE_EQUAL, 12345, {12345, 12345}, PASSES, {12345, 12345}, false},
        {GR_COMPARE_EQUAL, 32767.5f, {32767.5f, 32767.5f}, EITHER, {32767, 32768}, false},
        {GR_COMPARE_LESS, 100, {100, 100}, FAILS, {100, 100}, false},
        {GR_COMPARE_LESS, 100, {90.5f, 120}, EITHER, {90, 100}, false},
        {GR_COMPARE_LESS, 100, {50, 60}, PASSES, {50, 60}, false},
        {GR_COMPARE_LESS, 100, {50, 60}, EITHER, {50, 100}, true},
        {GR_COMPARE_GREATER_EQUAL, 100, {100, 120}, PASSES, {100, 120}, false},
        {GR_COMPARE_GREATER, 100, {90, 120}, EITHER, {100, 120}, false},
    };
    for (size_t i = 0; i < GR_COUNT_OF(depths); i++) {
        bench b;
        gr_range_clear clear;
        open_bench(&b, GR_FORMAT_R8, GR_FORMAT_D16, false, (gr_blend_state){0}, NULL);
        gr_range_clear_init(&clear, &(gr_clear_desc){.planes = GR_CLEAR_DEPTH, .depth = depths[i].clear / 65535},
                            &b.targets.low);
        gr_range_clear_apply(&clear, &b.targets, (gr_bounds){0, 0, 1, 1});
        b.plan.depth = (gr_depth_state){depths[i].compare, .write = true};
        set_output(&b, 0, 1, 1);
        bool hidden = draw(&b, !depths[i].maybe, (gr_depth_range){depths[i].z[0] / 65535, depths[i].z[1] / 65535});
        cr_expect_eq(hidden, depths[i].color.high == 0, "row %zu", i);
        expect_codes(&b.color, 0, depths[i].color, i);
        expect_codes(&b.depth, 0, depths[i].depth, i);
        close_bench(&b);
    }

    static const struct {
        gr_stencil_face face;
        gr_alpha_test alpha_test;
        bool to_coverage, may_discard;
        float alpha[2];
        gr_codes stored, color, stencil;
    } others[] = {
        {{GR_COMPARE_EQUAL, .pass = GR_STENCIL_INCREMENT_WRAP, .reference = 3}, .stored = {3, 4}, EITHER, {4, 4}},
        {{GR_COMPARE_LESS, .fail = GR_STENCIL_ZERO, .reference = 9}, .stored = {3, 4}, FAILS, {0, 0}},
        {{GR_COMPARE_ALWAYS, .pass = GR_STENCIL_REPLACE, .reference = 7}, .may_discard = true, .color = EITHER, {0, 7}},
        {.alpha_test = {GR_COMPARE_GREATER, 127, 8}, .alpha = {0.5f, 0.5f}, .color = EITHER},
        {.alpha_test = {GR_COMPARE_GREATER, 0.5f}, .alpha = {0.4f, 0.5f}, .color = FAILS},
        {.to_coverage = true, .alpha = {1, 2}, .color = PASSES},
        {.to_coverage = true, .alpha = {0.3f, 0.3f}, .color = EITHER},
    };
    for (size_t i = 0; i < GR_COUNT_OF(others); i++) {
        bench b;
        open_bench(&b, GR_FORMAT_R8, GR_FORMAT_D24S8, false, (gr_blend_state){0}, NULL);
        b.plan.stencil[0] = others[i].face;
        b.plan.alpha_test = others[i].alpha_test;
        b.plan.raster.alpha_to_coverage = others[i].to_coverage;
        if (others[i].may_discard)
            set_output(&b, DISCARD, gr_bits_float(GR_RANGE_LOWEST), gr_bits_float(GR_RANGE_HIGHEST));
        set_codes(&b.depth, 1, others[i].stored);
        set_output(&b, 0, 1, 1);
        set_output(&b, 3, others[i].alpha[0], others[i].alpha[1]);
        draw(&b, true, (gr_depth_range){0});
        expect_codes(&b.color, 0, others[i].color, i);
        expect_codes(&b.depth, 1, others[i].stencil, i);
        close_bench(&b);
    }
}

Test(range_merge, fragments_of_one_batch_get_the_stencil_results_of_their_own_faces) {
    static const gr_range_fragment fragments[] = {{.possible = 1, .sure = 1},
                                                  {.possible = 1, .back_facing = true},
                                                  {.possible = 1, .sure = 1, .back_facing = true}};
    static const gr_codes results[] = {{10, 200}, {10, 201}, {11, 202}};
    for (uint32_t i = 0; i < GR_COUNT_OF(fragments); i++) {
        bench b;
        gr_range_merger merger;
        open_bench(&b, GR_FORMAT_R8, GR_FORMAT_D24S8, false, (gr_blend_state){0}, NULL);
        b.plan.stencil[0] = (gr_stencil_face){.compare = GR_COMPARE_ALWAYS};
        b.plan.stencil[1] = (gr_stencil_face){GR_COMPARE_ALWAYS, .pass = GR_STENCIL_INCREMENT_WRAP};
        set_codes(&b.depth, 1, results[0]);
        gr_range_merger_init(&merger, &b.plan, &b.program);
        gr_range_merge(&merger, &b.targets, fragments, (gr_depth_range[3]){{0}}, i + 1, b.workspace[0][0]);
        expect_codes(&b.depth, 1, results[i], i);
        close_bench(&b);
    }
}

/* The low two bits of 3 to 5 are 3, 0 or 1. */
Test(range_merge, masked_stencil_clear) {
    bench b;
    gr_range_clear clear;
    open_bench(&b, GR_FORMAT_R8, GR_FORMAT_D24S8, false, (gr_blend_state){0}, NULL);
    set_codes(&b.depth, 1, (gr_codes){3, 5});
    gr_range_clear_init(&clear, &(gr_clear_desc){.planes = GR_CLEAR_STENCIL, .stencil = 16, .kept_stencil_bits = 3},
                        &b.targets.low);
    gr_range_clear_apply(&clear, &b.targets, (gr_bounds){0, 0, 1, 1});
    expect_codes(&b.depth, 1, (gr_codes){16, 19}, 0);
    close_bench(&b);
}

static float random_float(rng *r) {
    static const float edges[] = {0, -0.0f, 1, 0.5f, -1, INFINITY, -INFINITY, NAN, 65504, 1e-40f, 3e38f, 1e-6f};
    if (rng_one_in(r, 8)) return edges[rng_below(r, GR_COUNT_OF(edges))];
    return rng_one_in(r, 8) ? rng_float(r, -3, 3) : rng_float(r, 0, 1);
}

static gr_format random_format(rng *r, bool depth_too) {
    for (;;) {
        gr_format format = rng_one_in(r, 5) ? GR_FORMAT_BGRA8 : rng_below(r, GR_FORMAT_COUNT);
        if (gr_formats[format].renderable && (depth_too || !gr_formats[format].depth)) return format;
    }
}

static gr_blend_equation random_equation(rng *r) {
    uint32_t factors = rng_one_in(r, 2) ? GR_BLEND_INV_SRC_ALPHA : GR_BLEND_INV_SRC1_ALPHA;
    gr_blend_equation equation = {rng_one_in(r, 2) ? GR_BLEND_ADD : rng_below(r, GR_BLEND_MAX + 1), 0, 0};
    equation.source = rng_below(r, factors + 1);
    equation.destination = rng_below(r, factors + 1);
    return rng_one_in(r, 4) ? (gr_blend_equation)OVER : equation;
}

/* Fills `exact` with a texel, and `texel` with a range around it. */
static void random_texel(rng *r, const gr_format_info *format, uint8_t *exact, gr_range_texel texel) {
    uint8_t other[16];
    for (int i = 0; i < 2; i++) {
        gr_color color;
        for (int c = 0; c < 4; c++) color.f[c] = format->depth ? rng_float(r, 0, 1) : random_float(r);
        gr_texel_pack(format, color, false, i ? other : exact);
    }
    memcpy(texel.low, exact, format->bytes);
    memcpy(texel.high, exact, format->bytes);
    for (int c = 0; texel.reasons && c < 4; c++)
        if (rng_one_in(r, 4))
            gr_codes_store(
                format, c,
                gr_codes_unite(gr_codes_load(format, c, exact, exact), gr_codes_load(format, c, other, other)),
                texel.low, texel.high);
}

static void assert_inside(const gr_range_store *store, gr_range_texel texel, const void *exact, uint32_t seed) {
    for (int c = 0; c < 4; c++) {
        gr_codes range = codes_at(store, c, texel);
        int64_t code = gr_codes_load(&gr_formats[store->low->texel_format], c, exact, exact).low;
        if (code < range.low || code > range.high)
            cr_assert_fail("case %u, %s, channel %d: %lld is outside %lld to %lld", seed,
                           gr_format_name(store->low->format), c, (long long)code, (long long)range.low,
                           (long long)range.high);
    }
}

Test(range_merge, holds_the_reference_blend) {
    for (uint32_t seed = 0; seed < 40000; seed++) {
        rng r = {seed};
        gr_format format = random_format(&r, false);
        gr_blend_state state = {random_equation(&r), .logic_op = GR_LOGIC_OFF};
        state.alpha = random_equation(&r);
        if (rng_one_in(&r, 4)) state.kept_channels = rng_below(&r, 16);
        if (rng_one_in(&r, 8)) state.logic_op = rng_below(&r, GR_LOGIC_SET + 1);
        float constant[4];
        for (int c = 0; c < 4; c++) constant[c] = random_float(&r);
        bench b;
        open_bench(&b, format, 0, rng_one_in(&r, 4), state, constant);
        gr_color colors[2];
        for (int i = 0; i < 8; i++) {
            float x = colors[i / 4].f[i % 4] = random_float(&r), other = random_float(&r);
            if (rng_one_in(&r, 2) || !(other < x || other > x)) other = x;
            set_output(&b, i, x < other ? x : other, x < other ? other : x);
        }
        uint8_t exact[16];
        random_texel(&r, &gr_formats[format], exact, first_texel(&b.color));
        bool sure = !rng_one_in(&r, 4);
        draw(&b, sure, (gr_depth_range){0});
        if (!sure) assert_inside(&b.color, first_texel(&b.color), exact, seed);
        if (b.blend.writes) gr_blend_texel(&b.blend, colors[0], colors[1], exact);
        assert_inside(&b.color, first_texel(&b.color), exact, seed);
        close_bench(&b);
    }
}

static void assert_store_inside(const gr_range_store *store, const gr_range_store *exact, uint32_t seed) {
    const gr_level *level = &store->low->levels[0];
    for (uint32_t i = 0; i < level->width * level->height * store->low->samples; i++) {
        uint32_t x = i % level->width, y = i / level->width % level->height, s = i / level->width / level->height;
        assert_inside(store, gr_range_texel_at(store, 0, x, y, 0, s), gr_range_texel_at(exact, 0, x, y, 0, s).low,
                      seed);
    }
}

Test(range_merge, holds_the_reference_blit) {
    for (uint32_t seed = 0; seed < 12000; seed++) {
        rng r = {seed};
        gr_texture_desc descs[2] = {{0}};
        gr_box boxes[2];
        for (int i = 0; i < 2; i++) {
            descs[i].format = i && rng_one_in(&r, 2) ? descs[0].format : random_format(&r, true);
            descs[i].samples = rng_one_in(&r, 3) ? 4 : 1;
            boxes[i] = (gr_box){.width = 1 + rng_below(&r, 5), .depth = 1};
            boxes[i].height = 1 + rng_below(&r, 2);
        }
        if (gr_store_blit_check(&descs[0], boxes[0], &descs[1], boxes[1], &(gr_error){0}) != GR_OK) continue;
        gr_range_store stores[4]; /* the source and the destination, then their exact twins */
        for (int i = 0; i < 4; i++)
            stores[i] = make_store(descs[i % 2].format, boxes[i % 2].width, boxes[i % 2].height, descs[i % 2].samples);
        if (rng_one_in(&r, 2)) gr_range_store_split(&stores[0], NULL);
        for (uint32_t s = 0; s < descs[0].samples; s++)
            for (uint32_t y = 0; y < boxes[0].height; y++)
                for (uint32_t x = 0; x < boxes[0].width; x++)
                    random_texel(&r, &gr_formats[descs[0].format], gr_range_texel_at(&stores[2], 0, x, y, 0, s).low,
                                 gr_range_texel_at(&stores[0], 0, x, y, 0, s));
        gr_filter filter = rng_below(&r, 2);
        bool srgb = rng_one_in(&r, 4);
        gr_range_store_blit(&(gr_range_region){&stores[0], 0, boxes[0]}, &(gr_range_region){&stores[1], 0, boxes[1]},
                            filter, srgb, NULL);
        gr_store_blit(&(gr_store_region){stores[2].low, 0, boxes[0]}, &(gr_store_region){stores[3].low, 0, boxes[1]},
                      filter, srgb, NULL);
        assert_store_inside(&stores[1], &stores[3], seed);
        for (int i = 0; i < 4; i++) gr_range_store_destroy(&stores[i]);
    }
}

Test(range_merge, worked_resolves_and_blocks) {
    gr_range_store store = make_store(GR_FORMAT_R8, 1, 1, 4);
    for (uint32_t s = 0; s < 4; s++) *gr_range_texel_at(&store, 0, 0, 0, 0, s).low = s ? 10 : 15;
    uint8_t low, high, reasons;
    gr_range_store_read(&(gr_range_region){&store, 0, {0, 0, 0, 1, 1, 1}}, &(gr_texel_ranges){&low, &high, &reasons});
    cr_expect(low == 11 && high == 12 && reasons == GR_REASON_ROUNDING);
    gr_range_store_destroy(&store);

    /* From white to black. A third of the way is 170, give or take 1 + 0.03 * 255; an end is exact. */
    static const struct {
        uint8_t index;
        gr_codes red;
    } rows[] = {{0, {255, 255}}, {2, {161, 179}}};
    store = make_store(GR_FORMAT_BC1, 4, 4, 1);
    for (size_t i = 0; i < GR_COUNT_OF(rows); i++) {
        gr_range_store_write(&(gr_range_region){&store, 0, {0, 0, 0, 4, 4, 1}},
                             (uint8_t[8]){255, 255, 0, 0, rows[i].index}, (gr_pitch){8, 8});
        expect_codes(&store, 0, rows[i].red, i);
    }
    gr_range_store_destroy(&store);
}
