/* The oracle of blending against exact arithmetic and a GPU's answers. */
#include "raster/blend.h"
#include "support/random.h"

#include <criterion/criterion.h>
#include <math.h>

#define SUM(source, destination)                                                                                       \
    { GR_BLEND_ADD, GR_BLEND_##source, GR_BLEND_##destination }
#define OVER SUM(SRC_ALPHA, INV_SRC_ALPHA)

static const float no_constant[4];

static gr_blend_plan plan_for(gr_format format, bool srgb, gr_blend_state state, const float constant[4]) {
    gr_blend_plan plan;
    gr_blend_plan_init(&plan, format, srgb, &state, constant, GR_ISA_SCALAR);
    return plan;
}

/* For texels of up to 8 bytes. */
static uint64_t blend(gr_format format, gr_blend_state state, gr_color color, uint64_t texel) {
    gr_blend_plan plan = plan_for(format, false, state, no_constant);
    gr_blend_texel(&plan, color, color, &texel);
    return texel;
}

static bool is_blendable(const gr_format_info *format) {
    return format->renderable && !format->depth && !gr_format_is_integer(format);
}

static gr_color random_color(rng *r) {
    gr_color color;
    for (int c = 0; c < 4; c++) color.f[c] = rng_float(r, 0.0f, 1.0f);
    return color;
}

static gr_blend_equation random_equation(rng *r) {
    gr_blend_equation equation;
    equation.op = rng_below(r, GR_BLEND_MAX + 1);
    equation.source = rng_below(r, GR_BLEND_INV_SRC1_ALPHA + 1);
    equation.destination = rng_below(r, GR_BLEND_INV_SRC1_ALPHA + 1);
    return equation;
}

typedef struct reals {
    double source[4], second[4], destination[4], constant[4];
} reals;

/* The equations of the OpenGL and Direct3D specifications. */
static double exact(gr_blend_equation equation, const reals *in, int c) {
    double s = in->source[c], d = in->destination[c], sa = in->source[3], da = in->destination[3];
    double k = in->constant[c], ka = in->constant[3], t = in->second[c], ta = in->second[3];
    double saturate = c == 3 ? 1 : fmin(sa, 1 - da);
    double factors[] = {0, 1,     s,  1 - s,  sa,       1 - sa, d,     1 - d, da,    1 - da,
                        k, 1 - k, ka, 1 - ka, saturate, t,      1 - t, ta,    1 - ta};
    double p = s * factors[equation.source], q = d * factors[equation.destination];
    double results[] = {s, p + q, p - q, q - p, fmin(s, d), fmax(s, d)};
    return results[equation.op];
}

/* The largest gap between a channel's values in [0, 2]. */
static double step_of(const gr_format_info *format, int c) {
    int bits = format->bits[c];
    if (format->type[c] == GR_TYPE_FLOAT) return ldexp(1, bits == 32 ? -23 : bits == 16 ? -10 : 5 - bits);
    return 1 / (ldexp(1, bits - (format->type[c] == GR_TYPE_SNORM)) - 1);
}

static double in_range(const gr_format_info *format, int c, double x) {
    if (format->type[c] == GR_TYPE_FLOAT) return format->bits[c] < 16 ? fmax(x, 0) : x;
    return fmin(fmax(x, format->type[c] == GR_TYPE_SNORM ? -1 : 0), 1);
}

/* With `on_grid`, the inputs are values that the format holds. Gives the worst error in steps. */
static double random_error(rng *r, gr_format name, bool on_grid) {
    const gr_format_info *format = &gr_formats[name];
    gr_blend_state state = {.color = random_equation(r)};
    state.alpha = random_equation(r);
    gr_color colors[4];
    uint32_t texel[4];
    for (int i = 0; i < 4; i++) {
        colors[i] = random_color(r);
        gr_texel_pack(format, colors[i], false, texel);
        if (on_grid || i == 3) colors[i] = gr_texel_unpack(format, texel, false);
    }
    reals in;
    for (int c = 0; c < 4; c++) {
        in.source[c] = colors[0].f[c];
        in.second[c] = colors[1].f[c];
        in.constant[c] = colors[2].f[c];
        in.destination[c] = colors[3].f[c];
    }
    gr_blend_plan plan = plan_for(name, false, state, colors[2].f);
    gr_blend_texel(&plan, colors[0], colors[1], texel);
    gr_color result = gr_texel_unpack(format, texel, false);
    double worst = 0;
    for (int c = 0; c < 4; c++) {
        if (!format->bits[c]) continue;
        double expected = in_range(format, c, exact(c < 3 ? state.color : state.alpha, &in, c));
        worst = fmax(worst, fabs(result.f[c] - expected) / step_of(format, c));
    }
    return worst;
}

/* Three inputs may each be 9/16 of a step off, and the result half a step. */
Test(blend, is_near_the_exact_equations) {
    for (gr_format format = 0; format < GR_FORMAT_COUNT; format++) {
        if (!is_blendable(&gr_formats[format])) continue;
        rng r = {format};
        double worst = 0;
        for (int i = 0; i < 5000; i++) worst = fmax(worst, random_error(&r, format, false));
        cr_expect_leq(worst, 2.25, "%s is %g steps off", gr_formats[format].name, worst);
    }
}

Test(blend, rounds_correctly_when_the_inputs_are_storable) {
    static const gr_format formats[] = {GR_FORMAT_BGRA8,       GR_FORMAT_RGBX8,        GR_FORMAT_A8,
                                        GR_FORMAT_RGBA8_SNORM, GR_FORMAT_RGBA16_SNORM, GR_FORMAT_RGBA16,
                                        GR_FORMAT_RGBA16F};
    for (size_t f = 0; f < GR_COUNT_OF(formats); f++) {
        rng r = {f};
        double worst = 0, bound = gr_formats[formats[f]].bits[0] == 16 ? 0.52 : 0.5;
        for (int i = 0; i < 20000; i++) worst = fmax(worst, random_error(&r, formats[f], true));
        cr_expect_leq(worst, bound, "%s is %g steps off", gr_formats[formats[f]].name, worst);
    }
}

static void check_identities(rng *r, gr_format name, bool srgb) {
    const gr_format_info *format = &gr_formats[name];
    gr_blend_plan plan = plan_for(name, srgb, (gr_blend_state){.color = OVER, .alpha = OVER}, no_constant);
    uint32_t before[4] = {0}, texel[4];
    gr_texel_pack(format, random_color(r), srgb, before);
    gr_color color = random_color(r);
    memcpy(texel, before, sizeof texel);
    color.f[3] = 0.0f;
    gr_blend_texel(&plan, color, color, texel);
    cr_assert(!memcmp(texel, before, sizeof texel), "%s, sRGB %d: alpha 0 changed a texel", format->name, srgb);
    color.f[3] = 1.0f;
    gr_blend_texel(&plan, color, color, texel);
    gr_texel_pack(format, color, srgb, before);
    cr_assert(!memcmp(texel, before, sizeof texel), "%s, sRGB %d: alpha 1 is no plain write", format->name, srgb);
}

Test(blend, alpha_0_keeps_and_alpha_1_replaces) {
    rng r = {1};
    for (gr_format format = 0; format < GR_FORMAT_COUNT; format++) {
        if (!is_blendable(&gr_formats[format])) continue;
        for (int i = 0; i < 1000; i++) check_identities(&r, format, i % 2);
    }
}

/* Measured on an NVIDIA H200 through OpenGL. Both colours are blended by each row's equation. */
Test(blend, gives_what_a_gpu_gave) {
    static const float constant[4] = {0.3137f, 0.70123f, 0.05678f, 0.9f};
    static const gr_color colors[2] = {{.f = {0x1.9089ccp-1f, 0x1.6b3964p-2f, 0x1.6d5334p-1f, 0x1.75b7bep-3f}},
                                       {.f = {0x1.68fd8ap-1f, 0x1.1c1e84p-1f, 0x1.6d9314p-1f, 0x1.aa8a7cp-5f}}};
    static const struct {
        gr_format format;
        bool srgb;
        gr_blend_equation equation;
        uint64_t before[2], after[2];
    } rows[] = {
        {GR_FORMAT_RGBA8, false, OVER, {0x1c1dccbe, 0xc3824e22}, {0x2039b7c0, 0xba855129}},
        {GR_FORMAT_RGBA8, false, SUM(ONE, INV_SRC_ALPHA), {0x1c1dccbe, 0xc3824e22}, {0x46ceffff, 0xc6ffd7d4}},
        {GR_FORMAT_RGBA8,
         false,
         {GR_BLEND_REVERSE_SUBTRACT, GR_BLEND_SRC_ALPHA, GR_BLEND_ONE},
         {0x1c1dccbe, 0xc3824e22},
         {0x1300bb99, 0xc2794719}},
        {GR_FORMAT_RGBA8,
         false,
         SUM(CONSTANT_COLOR, INV_CONSTANT_COLOR),
         {0x1c1dccbe, 0xc3824e22},
         {0x2d257cc1, 0x20857a50}},
        {GR_FORMAT_RGBA8, false, SUM(DST_ALPHA, INV_DST_ALPHA), {0x1c1dccbe, 0xc3824e22}, {0x1e2ebfbf, 0x38aa7e92}},
        {GR_FORMAT_RGBA8, true, SUM(ONE, ONE), {0xa8ee4d65, 0x1bd73352}, {0xd7ffaff5, 0x28ffc9e6}},
        {GR_FORMAT_B5G6R5, false, OVER, {0x7183, 0xa6f4}, {0x81c6, 0xa6d4}},
        {GR_FORMAT_RGB10A2, false, OVER, {0x5acd2fdd, 0x76eeb1b5}, {0x5e3bcfba, 0x766e65c4}},
        {GR_FORMAT_RGB10A2,
         false,
         SUM(CONSTANT_COLOR, INV_CONSTANT_COLOR),
         {0x5acd2fdd, 0x76eeb1b5},
         {0x5bd7efa2, 0x366a9e0e}},
        {GR_FORMAT_RGBA16F,
         false,
         SUM(DST_COLOR, ZERO),
         {0x3fb8377a3f613e76, 0x3df9ba553ab7ba5d},
         {0x35a13555393b3d0e, 0x2cfab8853773b87c}},
        {GR_FORMAT_RGBA16F,
         false,
         SUM(ONE, ONE),
         {0x3fb8377a3f613e76, 0x3df9ba553ab7ba5d},
         {0x40393cb9406640cc, 0x3e2eacf83d94add0}},
    };
    for (size_t row = 0; row < GR_COUNT_OF(rows); row++) {
        gr_blend_state state = {.color = rows[row].equation, .alpha = rows[row].equation};
        gr_blend_plan plan = plan_for(rows[row].format, rows[row].srgb, state, constant);
        for (int i = 0; i < 2; i++) {
            uint64_t texel = rows[row].before[i];
            gr_blend_texel(&plan, colors[i], colors[i], &texel);
            cr_expect_eq(texel, rows[row].after[i], "row %zu, colour %d gave %llx", row, i, (unsigned long long)texel);
        }
    }
}

/* Likewise measured, on a half-float target. */
Test(blend, treats_special_floats_as_a_gpu_did) {
    static const struct {
        gr_blend_equation equation;
        float source;
        uint16_t before, after;
    } rows[] = {
        {SUM(DST_COLOR, ZERO), 0.0f, 0x7c00, 0},      {SUM(DST_COLOR, ZERO), INFINITY, 0, 0},
        {SUM(DST_COLOR, ZERO), 0.0f, 0x7e00, 0},      {SUM(DST_COLOR, ZERO), 1.0f, 0x7e00, 0x7fff},
        {SUM(ONE, ONE), 65504.0f, 0x7bff, 0x7c00},    {SUM(ONE, ONE), INFINITY, 0xfc00, 0x7fff},
        {{.op = GR_BLEND_MIN}, NAN, 0x3c00, 0x3c00},  {{.op = GR_BLEND_MAX}, 1.0f, 0x7e00, 0x3c00},
        {{.op = GR_BLEND_MIN}, 0.0f, 0x8000, 0x8000}, {{.op = GR_BLEND_MAX}, -0.0f, 0, 0},
    };
    for (size_t row = 0; row < GR_COUNT_OF(rows); row++) {
        gr_blend_state state = {.color = rows[row].equation};
        gr_color color = {.f = {rows[row].source}};
        cr_expect_eq(blend(GR_FORMAT_R16F, state, color, rows[row].before), rows[row].after, "row %zu", row);
    }
}

Test(blend, keeps_masked_channels_and_never_blends_integers) {
    gr_color black = {.f = {0}}, numbers = {.u = {1, 2, 300, 4}};
    gr_blend_state no_red = {.kept_channels = GR_CHANNEL_R}, add = {.color = SUM(ONE, ONE), .alpha = SUM(ONE, ONE)};
    cr_expect_eq(blend(GR_FORMAT_BGRA8, no_red, black, 0x11223344), 0x00220000);
    cr_expect_eq(blend(GR_FORMAT_BGRX8, no_red, black, 0x11223344), 0xff220000);
    cr_expect_eq(blend(GR_FORMAT_B5G6R5, no_red, black, 0xffff), 0xf800);
    cr_expect_eq(blend(GR_FORMAT_RGBA16F, no_red, black, 0x7c017c017c017c01), 0x7c01);
    cr_expect_eq(blend(GR_FORMAT_BGRX8, (gr_blend_state){.kept_channels = 7}, black, 0x11223344), 0x11223344);
    cr_expect_eq(blend(GR_FORMAT_RGBA8_UINT, add, numbers, 0x10101010), 0x04ff0201);
}

Test(blend, plan_says_what_a_draw_needs) {
    static const struct {
        gr_format format;
        gr_blend_state state;
        bool writes, replaces, uses_second;
    } rows[] = {
        {GR_FORMAT_BGRA8, {.color = SUM(ONE, ZERO)}, true, true, false},
        {GR_FORMAT_BGRA8, {.color = SUM(ZERO, ONE), .alpha = SUM(ZERO, ONE)}, false, false, false},
        {GR_FORMAT_BGRA8, {.kept_channels = GR_CHANNEL_A}, true, false, false},
        {GR_FORMAT_BGRX8, {.alpha = OVER, .kept_channels = GR_CHANNEL_A}, true, true, false},
        {GR_FORMAT_R8, {.kept_channels = GR_CHANNEL_R}, false, false, false},
        {GR_FORMAT_BGRA8, {.color = SUM(ONE, INV_SRC1_ALPHA)}, true, false, true},
        {GR_FORMAT_BGRA8, {.color = {GR_BLEND_MIN, GR_BLEND_SRC1_COLOR, GR_BLEND_ONE}}, true, false, false},
    };
    for (size_t row = 0; row < GR_COUNT_OF(rows); row++) {
        gr_blend_plan plan = plan_for(rows[row].format, false, rows[row].state, no_constant);
        cr_expect_eq(plan.writes, rows[row].writes, "row %zu", row);
        cr_expect_eq(plan.replaces, rows[row].replaces, "row %zu", row);
        cr_expect_eq(plan.uses_second, rows[row].uses_second, "row %zu", row);
    }
}
