/* Every tuned kernel gives the oracle's bits. */
#include "raster/blend.h"
#include "raster/tile_layout.h"
#include "support/random.h"

#include <criterion/criterion.h>

/* Quads lie in a few places at the end of the planes, so that they often meet. */
enum { MOST_QUADS = 72, PLACES = 80, USED_WORDS = 4 * PLACES, FIRST_WORD = GR_TILE_PIXELS - USED_WORDS };

typedef struct blend_case {
    gr_format format;
    bool srgb;
    gr_blend_state state;
    float constant[4];
    gr_quad_colors quads;
    uint16_t word[MOST_QUADS];
    uint8_t mask[MOST_QUADS];
    _Alignas(64) float colors[8][4 * MOST_QUADS];
    uint32_t before[4][USED_WORDS];
} blend_case;

static uint32_t random_value(rng *r) {
    static const uint32_t edges[] = {0,          0x3f800000, 0x3f000000, 0x7f800000, 0x7fc00000, 0x7f800001,
                                     0x7f7fffff, 1,          0x477fe000, 0x477ff000, 0x38800000, 0x33800000,
                                     0x3f7fffff, 0x49000000, 0x4f000000, 0x7fff,     0x100,      0x41800000};
    switch (rng_below(r, 10)) {
    case 0: return rng_bits(r);
    case 1: {
        uint32_t sign = rng_bits(r) & 0x80000000;
        return sign | edges[rng_below(r, GR_COUNT_OF(edges))];
    }
    case 2: return gr_float_bits(rng_float(r, -2.0f, 2.0f));
    case 3: return gr_float_bits(rng_float(r, -0x1p-13f, 0x1p-13f));
    case 4: return rng_below(r, 600) - 300;
    default: return gr_float_bits(rng_float(r, 0.0f, 1.0f));
    }
}

static gr_blend_equation random_equation(rng *r) {
    static const gr_blend_equation common[] = {
        {GR_BLEND_OFF, GR_BLEND_SRC1_COLOR, GR_BLEND_DST_ALPHA},
        {GR_BLEND_ADD, GR_BLEND_SRC_ALPHA, GR_BLEND_INV_SRC_ALPHA},
        {GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_INV_SRC_ALPHA},
        {GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_ONE},
        {GR_BLEND_ADD, GR_BLEND_DST_COLOR, GR_BLEND_ZERO},
        {GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_ZERO},
    };
    if (rng_one_in(r, 2)) return common[rng_below(r, GR_COUNT_OF(common))];
    gr_blend_equation equation;
    equation.op = rng_one_in(r, 2) ? GR_BLEND_ADD : GR_BLEND_ADD + rng_below(r, 5);
    equation.source = rng_below(r, GR_BLEND_INV_SRC1_ALPHA + 1);
    equation.destination = rng_below(r, GR_BLEND_INV_SRC1_ALPHA + 1);
    return equation;
}

static gr_format random_format(rng *r) {
    if (rng_one_in(r, 3)) return GR_FORMAT_BGRA8 + rng_below(r, 4);
    for (;;) {
        gr_format format = rng_below(r, GR_FORMAT_COUNT);
        if (gr_formats[format].renderable && !gr_formats[format].depth) return format;
    }
}

static void random_quads(rng *r, blend_case *c) {
    uint32_t count = rng_below(r, rng_one_in(r, 4) ? MOST_QUADS + 1 : 12), places = 1 + rng_below(r, PLACES);
    c->quads = (gr_quad_colors){.count = count, .word = c->word, .mask = c->mask, .distinct = rng_one_in(r, 4)};
    for (uint32_t q = 0; q < gr_round_up(count, 4); q++) {
        uint32_t place = c->quads.distinct && q < count ? q : rng_below(r, places);
        bool repeat = q > 0 && !c->quads.distinct && rng_one_in(r, 3);
        c->word[q] = repeat ? c->word[q - 1] : (uint16_t)(FIRST_WORD + 4 * place);
        c->mask[q] = q >= count ? 0 : repeat && rng_one_in(r, 2) ? 15 & ~c->mask[q - 1] : rng_below(r, 16);
        for (int i = 0; i < 32; i++) c->colors[i / 4][4 * q + i % 4] = gr_bits_float(random_value(r));
    }
    for (int i = 0; i < 4; i++) {
        c->quads.color[i] = c->colors[i];
        c->quads.second[i] = c->colors[4 + i];
    }
}

/* Whole blocks, which may repeat, sometimes with one flaw. */
static void make_solid(rng *r, blend_case *c) {
    c->quads.distinct = false;
    c->quads.count &= ~3u;
    for (uint32_t q = 0; q < c->quads.count; q++) {
        c->word[q] = (uint16_t)(q % 4 ? c->word[q - 1] + 4u : FIRST_WORD + 16 * rng_below(r, PLACES / 4));
        c->mask[q] = 15;
    }
    uint32_t flaw = rng_below(r, c->quads.count);
    if (c->quads.count && rng_one_in(r, 4)) c->mask[flaw] = 11;
    if (rng_one_in(r, 4)) c->word[flaw] = FIRST_WORD;
}

static void random_case(uint32_t seed, blend_case *c) {
    rng r = {seed};
    c->format = random_format(&r);
    c->srgb = rng_one_in(&r, 5);
    c->state.color = random_equation(&r);
    c->state.alpha = rng_one_in(&r, 2) ? c->state.color : random_equation(&r);
    c->state.kept_channels = rng_one_in(&r, 3) ? rng_below(&r, 16) : 0;
    for (int i = 0; i < 4; i++) c->constant[i] = gr_bits_float(random_value(&r));
    random_quads(&r, c);
    if (rng_one_in(&r, 4)) make_solid(&r, c);
    const gr_format_info *format = &gr_formats[c->format];
    for (uint32_t p = 0; p < gr_tile_planes(format->bytes); p++) {
        for (int i = 0; i < USED_WORDS; i++) {
            uint32_t bits = format->bits[0] == 32 ? random_value(&r) : rng_bits(&r);
            c->before[p][i] = format->bytes < 4 ? bits >> (32 - 8 * format->bytes) : bits;
        }
    }
}

static void run_oracle(const blend_case *c, uint32_t after[4][USED_WORDS]) {
    gr_blend_plan plan;
    gr_blend_plan_init(&plan, c->format, c->srgb, &c->state, c->constant, GR_ISA_SCALAR);
    memcpy(after, c->before, sizeof c->before);
    for (uint32_t lane = 0; lane < 4 * c->quads.count; lane++) {
        if (!(c->mask[lane / 4] >> lane % 4 & 1)) continue;
        uint32_t at = c->word[lane / 4] - FIRST_WORD + lane % 4, texel[4];
        gr_color color, second;
        for (int i = 0; i < 4; i++) {
            color.f[i] = c->colors[i][lane];
            second.f[i] = c->colors[4 + i][lane];
            texel[i] = after[i][at];
        }
        gr_blend_texel(&plan, color, second, texel);
        for (int i = 0; i < 4; i++) after[i][at] = texel[i];
    }
}

static gr_blend_row check_kernel(const blend_case *c, gr_isa isa, uint32_t expected[4][USED_WORDS], uint32_t seed) {
    _Alignas(64) static uint32_t planes[4][GR_TILE_PIXELS];
    gr_blend_plan plan;
    gr_blend_plan_init(&plan, c->format, c->srgb, &c->state, c->constant, isa);
    gr_quad_colors quads = c->quads;
    if (!plan.uses_second) memset(quads.second, 0, sizeof quads.second);
    for (int p = 0; p < 4; p++) memcpy(planes[p] + FIRST_WORD, c->before[p], sizeof c->before[p]);
    plan.write_quads(&plan, &quads, (uint32_t *)planes);
    for (int p = 0; p < 4; p++) {
        for (int i = 0; i < USED_WORDS; i++) {
            if (planes[p][FIRST_WORD + i] == expected[p][i]) continue;
            cr_assert_fail("seed %u, %s, %s, row %d: word %d of plane %d is %08x, not %08x", seed, gr_isa_name(isa),
                           plan.format->name, plan.row, i, p, planes[p][FIRST_WORD + i], expected[p][i]);
        }
    }
    return plan.row;
}

Test(blend_paths, random_state_matches_the_oracle) {
    static blend_case c;
    for (gr_isa isa = GR_ISA_SSE2; isa < GR_ISA_COUNT; isa++) {
        if (!gr_isa_available(isa)) continue;
        uint32_t reached[GR_BLEND_ROW_COUNT] = {0}, expected[4][USED_WORDS];
        for (uint32_t seed = 0; seed < 12000; seed++) {
            random_case(seed, &c);
            run_oracle(&c, expected);
            reached[check_kernel(&c, isa, expected, seed)]++;
        }
        for (int row = 0; row < GR_BLEND_ROW_COUNT; row++) cr_expect_geq(reached[row], 100, "row %d", row);
    }
}

/* The byte rows see only the top 12 fraction bits of a source, so this is every case of their conversion. */
Test(blend_paths, every_step_of_a_source_matches_the_oracle) {
    static blend_case c = {.quads = {.count = 64, .word = c.word, .mask = c.mask}};
    for (int q = 0; q < 64; q++) {
        c.word[q] = (uint16_t)(FIRST_WORD + 4 * q);
        c.mask[q] = 15;
        c.quads.color[q % 4] = c.colors[q % 4];
    }
    for (uint32_t first = 0; first <= 4096; first += 256) {
        for (uint32_t i = 0; i < 1024; i++) c.colors[i / 256][i % 256] = (float)(first + i % 256) / 4096.0f;
        uint32_t expected[4][USED_WORDS];
        run_oracle(&c, expected);
        for (gr_isa isa = GR_ISA_SSE2; isa < GR_ISA_COUNT; isa++) {
            if (gr_isa_available(isa)) cr_assert_eq(check_kernel(&c, isa, expected, first), GR_BLEND_ROW_REPLACE);
        }
    }
}
