/* Any equation on any format. A GPU may cut its inputs to the target's precision or keep them, and may round each
 * product, so a blended UNORM value is either code beside the real result. */
#include "range/blend.h"

#include "raster/blend_rules.h"
#include "texture/convert.h"
#include "texture/format_rows.h"

#include <goldrast/range.h>

/* The error of a mix that is computed as d + f * (s - d) in floats, as llvmpipe does, over |s| + |d|. */
static const double MIX_ERROR = 0x1p-22;

/* What one channel's equation can read. */
typedef enum operand {
    NOTHING,
    SOURCE,
    SOURCE_ALPHA,
    DESTINATION,
    DESTINATION_ALPHA,
    CONSTANT,
    CONSTANT_ALPHA,
    SECOND,
    SECOND_ALPHA,
    SATURATED_ALPHA,
    OPERANDS,
} operand;

typedef struct factor {
    operand of;
    bool inverse;
} factor;

GR_INLINE factor factor_of(gr_blend_factor f, int c) {
    if (f == GR_BLEND_SRC_ALPHA_SATURATE) return c == 3 ? (factor){NOTHING, true} : (factor){SATURATED_ALPHA, false};
    /* Apart from that one, each factor is followed by its inverse, and each colour by its alpha. */
    uint32_t n = f > GR_BLEND_SRC_ALPHA_SATURATE ? f - 1u : f, of = n / 2;
    return (factor){(operand)(c == 3 && of && of % 2 == 0 ? of - 1 : of), n % 2};
}

static gr_reals exactly(double x) { return (gr_reals){x, x}; }
static gr_reals inverse(gr_reals x) { return (gr_reals){1 - x.high, 1 - x.low}; }
static gr_reals negated(gr_reals x) { return (gr_reals){-x.high, -x.low}; }

static gr_reals lesser(gr_reals a, gr_reals b) {
    return (gr_reals){gr_lesser(a.low, b.low), gr_lesser(a.high, b.high)};
}

GR_INLINE gr_reals product(gr_reals a, gr_reals b) {
    gr_reals by_low = gr_reals_unite(exactly(a.low * b.low), exactly(a.high * b.low));
    return gr_reals_unite(by_low, gr_reals_unite(exactly(a.low * b.high), exactly(a.high * b.high)));
}

static gr_reals source_input(const gr_blend_plan *plan, int c, gr_words words) {
    const gr_format_info *format = plan->format;
    uint32_t bits = gr_blend_bits(format, c);
    gr_channel_type type = gr_blend_type(format);
    if (type == GR_TYPE_FLOAT)
        return gr_reals_round_out((gr_reals){(double)gr_bits_float(words.low), (double)gr_bits_float(words.high)},
                                  bits);
    gr_reals x = gr_words_clamp(words, type == GR_TYPE_SNORM ? -1 : 0);
    if (plan->srgb && c < 3)
        return gr_reals_unite(x, (gr_reals){(double)gr_blend_input(format, c, true, (float)x.low),
                                            (double)gr_blend_input(format, c, true, (float)x.high)});
    if (type == GR_TYPE_UNORM) {
        uint32_t most = gr_channel_max(bits);
        gr_codes codes = gr_unorm_codes(x, most, GR_NEAREST_CODE);
        return gr_reals_unite(x, (gr_reals){(double)codes.low / most, (double)codes.high / most});
    }
    gr_format_info cut = {.bits = {(uint8_t)bits}, .type = {(uint8_t)type}};
    return gr_reals_unite(x, gr_reals_of_codes(&cut, 0, false, gr_codes_of_reals(&cut, 0, false, x, GR_NEAREST_CODE)));
}

/* The plan has cut the constant already, so the one that was given is within a step of it. */
static gr_reals constant_input(const gr_blend_plan *plan, int c) {
    double x = (double)plan->constant[c];
    uint32_t bits = gr_blend_bits(plan->format, c);
    gr_channel_type type = gr_blend_type(plan->format);
    if (type == GR_TYPE_FLOAT)
        return gr_reals_round_out(bits == 32 ? exactly(x) : (gr_reals){x - 0x1p-30, x + 0x1p-30}, bits);
    double step = 1.0 / gr_channel_max(bits - (type == GR_TYPE_SNORM));
    return (gr_reals){gr_greater(x - step, type == GR_TYPE_SNORM ? -1 : 0), gr_lesser(x + step, 1)};
}

typedef struct channel_blend {
    const gr_blend_plan *plan;
    const gr_range_colors *colors;
    const gr_codes *stored;
    int c;
    gr_blend_op op;
    factor source, destination;
    gr_reals in[OPERANDS];
} channel_blend;

static gr_reals read_operand(const channel_blend *b, operand of) {
    int c = of % 2 ? b->c : 3;
    switch (of) {
    case SOURCE:
    case SOURCE_ALPHA: return source_input(b->plan, c, b->colors->first[c]);
    case DESTINATION:
    case DESTINATION_ALPHA: return gr_reals_of_codes(b->plan->format, c, b->plan->srgb, b->stored[c]);
    case CONSTANT:
    case CONSTANT_ALPHA: return constant_input(b->plan, c);
    case SECOND:
    case SECOND_ALPHA: return source_input(b->plan, c, b->colors->second[c]);
    default: return exactly(0);
    }
}

/* Gives whether all that the equation reads is finite. */
static bool read_operands(channel_blend *b) {
    uint32_t read = 1u << SOURCE | 1u << DESTINATION | 1u << b->source.of | 1u << b->destination.of;
    if (read >> SATURATED_ALPHA) read |= 1u << SOURCE_ALPHA | 1u << DESTINATION_ALPHA;
    bool finite = true;
    GR_EACH_BIT(of, read) {
        b->in[of] = read_operand(b, (operand)of);
        finite &= gr_reals_are_finite(b->in[of]);
    }
    b->in[SATURATED_ALPHA] = lesser(b->in[SOURCE_ALPHA], inverse(b->in[DESTINATION_ALPHA]));
    return finite;
}

/* Floats may round at each step, at the precision of blending. */
GR_INLINE gr_reals rounded(const channel_blend *b, gr_reals x) {
    const gr_format_info *format = b->plan->format;
    return format->type[0] == GR_TYPE_FLOAT ? gr_reals_round_out(x, gr_blend_bits(format, 0)) : x;
}

GR_INLINE gr_reals term(const channel_blend *b, operand of, factor f) {
    bool saturated = f.of == SATURATED_ALPHA;
    gr_reals weight = f.inverse ? inverse(b->in[f.of]) : b->in[f.of];
    if (f.inverse || saturated) weight = rounded(b, weight);
    /* Vulkan holds an SNORM factor to 1, and NVIDIA does not. */
    if (b->plan->format->type[0] == GR_TYPE_SNORM) weight.low = gr_lesser(weight.low, 1);
    return rounded(b, product(b->in[of], weight));
}

static gr_reals evaluate(const channel_blend *b) {
    if (b->op == GR_BLEND_MIN) return lesser(b->in[SOURCE], b->in[DESTINATION]);
    if (b->op == GR_BLEND_MAX) return negated(lesser(negated(b->in[SOURCE]), negated(b->in[DESTINATION])));
    gr_reals s = term(b, SOURCE, b->source), d = term(b, DESTINATION, b->destination);
    if (!gr_reals_are_finite(s) && !gr_reals_are_finite(d)) return exactly(__builtin_nan(""));
    if (b->op == GR_BLEND_SUBTRACT) d = negated(d);
    if (b->op == GR_BLEND_REVERSE_SUBTRACT) s = negated(s);
    return (gr_reals){s.low + d.low, s.high + d.high};
}

/* An operand that is once in each term. The result is linear in it, so its two ends give the extremes. */
static operand shared_operand(const channel_blend *b) {
    operand s = b->source.of, d = b->destination.of;
    if (gr_blend_type(b->plan->format) != GR_TYPE_UNORM || s == SOURCE || d == DESTINATION) return NOTHING;
    return s == d || d == SOURCE ? d : s == DESTINATION ? s : NOTHING;
}

static gr_codes blend_channel(channel_blend *b, uint32_t *reasons) {
    gr_reals result = exactly(__builtin_nan(""));
    operand shared = shared_operand(b);
    if (!read_operands(b)) {
        *reasons |= GR_REASON_UNBOUNDED;
    } else if (shared) {
        gr_reals ends = b->in[shared];
        b->in[shared] = exactly(ends.low);
        result = evaluate(b);
        b->in[shared] = exactly(ends.high);
        result = gr_reals_unite(result, evaluate(b));
    } else {
        result = evaluate(b);
        bool mixes = b->source.of && b->source.of == b->destination.of;
        if (mixes && b->plan->format->type[0] == GR_TYPE_FLOAT) {
            double error = MIX_ERROR * (gr_reals_size(b->in[SOURCE]) + gr_reals_size(b->in[DESTINATION])) *
                           (1 + gr_reals_size(b->in[b->source.of]));
            result = (gr_reals){result.low - error, result.high + error};
        }
        result = rounded(b, result);
    }
    return gr_codes_of_reals(b->plan->format, b->c, b->plan->srgb, result, GR_EITHER_CODE);
}

/* Bit by bit: each is known to be 0, known to be 1, or either. */
static gr_codes combine(const gr_blend_plan *plan, int c, gr_codes source, gr_codes destination) {
    uint32_t bits = plan->format->bits[c], all = gr_channel_max(bits), may_be[2] = {0};
    uint32_t s = (uint32_t)source.low, d = (uint32_t)destination.low;
    uint32_t s_varies = gr_varying_bits(s, (uint32_t)source.high);
    uint32_t d_varies = gr_varying_bits(d, (uint32_t)destination.high);
    for (uint32_t i = 0; i < 4; i++)
        may_be[(plan->state.logic_op - 1u) >> i & 1] |= ((i & 2 ? ~s : s) | s_varies) & ((i & 1 ? ~d : d) | d_varies);
    uint32_t least = ~may_be[0] & all, most = may_be[1] & all, sign = (least ^ most) & 1u << (bits - 1);
    if (plan->format->type[c] != GR_TYPE_SNORM && plan->format->type[c] != GR_TYPE_SINT) return (gr_codes){least, most};
    return (gr_codes){gr_sign_extend(least ^ sign, bits), gr_sign_extend(most ^ sign, bits)};
}

static gr_codes new_codes(const gr_blend_plan *plan, const gr_range_colors *colors, const gr_codes *stored, int c,
                          uint32_t *reasons) {
    const gr_blend_equation *equation = gr_blend_equation_of(&plan->state, c);
    if (equation->op == GR_BLEND_OFF) {
        gr_codes codes = gr_codes_of_words(plan->format, c, plan->srgb, colors->first[c]);
        return plan->state.logic_op ? combine(plan, c, codes, stored[c]) : codes;
    }
    channel_blend b = {
        plan,    colors, stored, c, equation->op, factor_of(equation->source, c), factor_of(equation->destination, c),
        {{0, 0}}};
    return blend_channel(&b, reasons);
}

void gr_range_blend_texel(const gr_blend_plan *plan, const gr_range_colors *colors, uint32_t doubt,
                          gr_range_texel texel) {
    const gr_format_info *format = plan->format;
    uint32_t reasons = colors->reasons | doubt | GR_REASON_ROUNDING;
    if (doubt || !plan->replaces) reasons |= *texel.reasons;
    gr_codes stored[4];
    for (int c = 0; c < 4; c++) stored[c] = gr_codes_load(format, c, texel.low, texel.high);
    /* Padding becomes ones, as in any write. */
    for (size_t i = 0; i < format->bytes; i++) {
        texel.low[i] |= ((const uint8_t *)plan->written)[i];
        texel.high[i] |= ((const uint8_t *)plan->written)[i];
    }
    GR_EACH_BIT(c, ~plan->state.kept_channels & GR_CHANNEL_ALL) {
        gr_codes codes = new_codes(plan, colors, stored, (int)c, &reasons);
        gr_codes_store(format, (int)c, doubt ? gr_codes_unite(codes, stored[c]) : codes, texel.low, texel.high);
    }
    *texel.reasons = memcmp(texel.low, texel.high, format->bytes) ? (uint8_t)reasons : 0;
}

static bool set_byte_factor(gr_blend_factor f, int c, float *base, float *slope) {
    factor read = factor_of(f, c);
    *base = read.inverse;
    *slope = read.of == NOTHING ? 0.0f : read.inverse ? -1.0f : 1.0f;
    return read.of == NOTHING || read.of == (c == 3 ? SOURCE : SOURCE_ALPHA);
}

void gr_range_blend_init(gr_range_blend *blend, const gr_blend_plan *plan) {
    *blend = (gr_range_blend){.plan = plan};
    if (!gr_format_is_8888(plan->format) || plan->state.logic_op) return;
    gr_range_byte_blend *bytes = &blend->bytes;
    for (int c = 0; c < 4; c++) {
        uint32_t at = c < 3 ? plan->format->shift[c] / 8 : 3;
        gr_blend_equation equation = *gr_blend_equation_of(&plan->state, c);
        if (plan->state.kept_channels >> c & 1)
            equation = (gr_blend_equation){GR_BLEND_ADD, GR_BLEND_ZERO, GR_BLEND_ONE};
        bytes->kept[at] = -(int32_t)(plan->state.kept_channels >> c & 1);
        bytes->channel[at] = (uint8_t)c;
        bytes->unblended[at] = -(equation.op == GR_BLEND_OFF);
        if (equation.op > GR_BLEND_ADD ||
            !set_byte_factor(equation.source, c, &bytes->source_base[at], &bytes->source_slope[at]) ||
            !set_byte_factor(equation.destination, c, &bytes->destination_base[at], &bytes->destination_slope[at]))
            return;
    }
    blend->by_bytes = true;
}
