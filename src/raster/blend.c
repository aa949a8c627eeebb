/* The oracle of blending: one texel, in plain floats. */
#include "raster/blend_rules.h"

#include "texture/convert.h"
#include "texture/srgb.h"

float gr_blend_input(const gr_format_info *format, int c, bool srgb, float x) {
    uint32_t bits = gr_blend_bits(format, c);
    gr_channel_type type = gr_blend_type(format);
    if (type == GR_TYPE_FLOAT) return bits == 32 ? x : gr_small_to_float(gr_float_to_small(x, bits), bits);
    if (type == GR_TYPE_SNORM) return gr_snorm_to_float(gr_float_to_snorm(x, bits), bits);
    if (!srgb || c == 3) return gr_unorm_to_float(gr_float_to_unorm(x, bits), bits);
    if (bits == 8) return gr_srgb8_to_float(gr_float_to_srgb8(x));
    return gr_srgb_to_linear(gr_unorm_to_float(gr_float_to_unorm(gr_linear_to_srgb(x), bits), bits));
}

typedef struct operands {
    float source[4], second[4], destination[4];
    const float *constant;
} operands;

static float factor_value(gr_blend_factor factor, const operands *in, int c) {
    switch (factor) {
    case GR_BLEND_ZERO: return 0.0f;
    case GR_BLEND_ONE: return 1.0f;
    case GR_BLEND_SRC_COLOR: return in->source[c];
    case GR_BLEND_INV_SRC_COLOR: return 1.0f - in->source[c];
    case GR_BLEND_SRC_ALPHA: return in->source[3];
    case GR_BLEND_INV_SRC_ALPHA: return 1.0f - in->source[3];
    case GR_BLEND_DST_COLOR: return in->destination[c];
    case GR_BLEND_INV_DST_COLOR: return 1.0f - in->destination[c];
    case GR_BLEND_DST_ALPHA: return in->destination[3];
    case GR_BLEND_INV_DST_ALPHA: return 1.0f - in->destination[3];
    case GR_BLEND_CONSTANT_COLOR: return in->constant[c];
    case GR_BLEND_INV_CONSTANT_COLOR: return 1.0f - in->constant[c];
    case GR_BLEND_CONSTANT_ALPHA: return in->constant[3];
    case GR_BLEND_INV_CONSTANT_ALPHA: return 1.0f - in->constant[3];
    case GR_BLEND_SRC1_COLOR: return in->second[c];
    case GR_BLEND_INV_SRC1_COLOR: return 1.0f - in->second[c];
    case GR_BLEND_SRC1_ALPHA: return in->second[3];
    case GR_BLEND_INV_SRC1_ALPHA: return 1.0f - in->second[3];
    case GR_BLEND_SRC_ALPHA_SATURATE: break;
    }
    float room = 1.0f - in->destination[3];
    return c == 3 ? 1.0f : in->source[3] < room ? in->source[3] : room;
}

/* Zero times anything is +0, even infinity or NaN. */
static float product(float a, float b) { return a == 0.0f || b == 0.0f ? 0.0f : a * b; }

/* A NaN loses to a number, and -0 is less than +0. */
static float lesser(float a, float b) {
    if (a == b) return gr_bits_float(gr_float_bits(a) | gr_float_bits(b));
    return a < b || __builtin_isnan(b) ? a : b;
}

static float evaluate(const gr_blend_equation *equation, const operands *in, int c) {
    float source = product(in->source[c], factor_value(equation->source, in, c));
    float destination = product(in->destination[c], factor_value(equation->destination, in, c));
    switch (equation->op) {
    case GR_BLEND_SUBTRACT: return source - destination;
    case GR_BLEND_REVERSE_SUBTRACT: return destination - source;
    case GR_BLEND_MIN: return lesser(in->source[c], in->destination[c]);
    case GR_BLEND_MAX: return -lesser(-in->source[c], -in->destination[c]);
    default: return source + destination;
    }
}

/* For |x| < 2^22; ties go to even. */
static float nearest_integer(float x) { return (x + 0x1.8p23f) - 0x1.8p23f; }

/* Ties go to even. Adding a number whose last place is that of the half does the rounding. */
static float nearest_half(float x) {
    float magnitude = __builtin_fabsf(x);
    if (magnitude >= GR_HALF_OVERFLOW) return __builtin_copysignf(__builtin_inff(), x);
    float anchor = gr_bits_float(gr_max_u32(gr_float_bits(x) & 0x7f800000, gr_float_bits(0x1p-14f))) * 0x1p13f;
    return __builtin_copysignf((magnitude + anchor) - anchor, x);
}

/* Packing truncates, which would darken a pixel a little with each layer. So, as on NVIDIA, a blended value is first
 * rounded to the nearest one that the channel holds. */
static float round_result(const gr_format_info *format, int c, bool srgb, float x) {
    uint32_t bits = format->bits[c] + gr_format_dropped_bits(format, c);
    if (format->type[c] == GR_TYPE_FLOAT) return gr_with_one_nan(bits == 32 ? x : nearest_half(x));
    if (bits < 8 || (srgb && c < 3)) return x;
    bool is_signed = format->type[c] == GR_TYPE_SNORM;
    float most = (float)gr_channel_max(bits - is_signed);
    return nearest_integer(gr_clamp_float(x, is_signed ? -1.0f : 0.0f, 1.0f) * most) / most;
}

static gr_color blend_color(const gr_blend_plan *plan, gr_color color, gr_color second, const void *texel) {
    gr_color destination = gr_texel_unpack(plan->format, texel, plan->srgb);
    operands in = {.constant = plan->constant};
    for (int c = 0; c < 4; c++) {
        in.source[c] = gr_blend_input(plan->format, c, plan->srgb, color.f[c]);
        if (plan->uses_second) in.second[c] = gr_blend_input(plan->format, c, plan->srgb, second.f[c]);
        in.destination[c] = destination.f[c];
    }
    for (int c = 0; c < 4; c++) {
        const gr_blend_equation *equation = gr_blend_equation_of(&plan->state, c);
        if (equation->op == GR_BLEND_OFF) continue;
        color.f[c] = round_result(plan->format, c, plan->srgb, evaluate(equation, &in, c));
    }
    return color;
}

static uint32_t combine(gr_logic_op op, uint32_t source, uint32_t destination) {
    const uint32_t cases[] = {source & destination, source & ~destination, ~source & destination,
                              ~(source | destination)};
    uint32_t result = 0;
    GR_EACH_BIT(i, op - 1u) result |= cases[i];
    return result;
}

void gr_blend_texel(const gr_blend_plan *plan, gr_color color, gr_color second, void *texel) {
    if (plan->state.color.op != GR_BLEND_OFF || plan->state.alpha.op != GR_BLEND_OFF) {
        color = blend_color(plan, color, second, texel);
    }
    uint32_t words[4] = {0}, packed[4] = {0};
    gr_texel_copy(words, texel, plan->format->bytes);
    gr_texel_pack(plan->format, color, plan->srgb, packed);
    for (int c = 0; plan->state.logic_op && c < 4; c++) {
        uint32_t at = plan->format->shift[c] / 32, bits = plan->format->bits[c];
        uint32_t mask = bits ? gr_channel_max(bits) << plan->format->shift[c] % 32 : 0;
        packed[at] = (packed[at] & ~mask) | (combine(plan->state.logic_op, packed[at], words[at]) & mask);
    }
    for (int i = 0; i < 4; i++) words[i] = (words[i] & ~plan->written[i]) | (packed[i] & plan->written[i]);
    gr_texel_copy(texel, words, plan->format->bytes);
}
