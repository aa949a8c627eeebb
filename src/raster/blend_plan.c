/* Simplifying blend state, and choosing the kernel for it. */
#include "raster/blend_rules.h"

#include "texture/convert.h"
#include "texture/format_rows.h"

_Static_assert(sizeof(gr_blend_plan) < 160, "every draw may copy a plan for each target");

enum { CHANNELS_RGB = GR_CHANNEL_R | GR_CHANNEL_G | GR_CHANNEL_B };

#define FACTOR_RANGE(first, last) ((2u << (last)) - (1u << (first)))
#define CONSTANT_FACTORS FACTOR_RANGE(GR_BLEND_CONSTANT_COLOR, GR_BLEND_INV_CONSTANT_ALPHA)
#define SECOND_FACTORS FACTOR_RANGE(GR_BLEND_SRC1_COLOR, GR_BLEND_INV_SRC1_ALPHA)

static const gr_blend_equation replace = {GR_BLEND_OFF, GR_BLEND_ONE, GR_BLEND_ZERO};
static const gr_blend_equation keep = {GR_BLEND_ADD, GR_BLEND_ZERO, GR_BLEND_ONE};

static bool is_sum(gr_blend_equation equation, gr_blend_factor source, gr_blend_factor destination) {
    return equation.op == GR_BLEND_ADD && equation.source == source && equation.destination == destination;
}

/* A sum that gives just the source is no blending, and one that gives just the destination is no write. */
static void simplify(gr_blend_equation *equation, uint32_t channels, uint32_t *kept) {
    if (is_sum(*equation, GR_BLEND_ZERO, GR_BLEND_ONE)) *kept |= channels;
    if (equation->op == GR_BLEND_OFF || is_sum(*equation, GR_BLEND_ONE, GR_BLEND_ZERO) || !(channels & ~*kept)) {
        *equation = replace;
    } else if (equation->op == GR_BLEND_MIN || equation->op == GR_BLEND_MAX) {
        equation->source = equation->destination = GR_BLEND_ONE;
    }
}

static uint32_t channels_of(const gr_format_info *format) {
    uint32_t channels = 0;
    for (int c = 0; c < 4; c++) channels |= (uint32_t)(format->bits[c] != 0) << c;
    return channels;
}

static void find_written_bits(gr_blend_plan *plan) {
    const gr_format_info *format = plan->format;
    for (uint32_t byte = 0; byte < format->bytes; byte += 4) {
        plan->written[byte / 4] = gr_channel_max(8 * gr_min_u32(format->bytes, 4));
    }
    GR_EACH_BIT(c, plan->state.kept_channels & channels_of(format)) {
        plan->written[format->shift[c] / 32] &= ~(gr_channel_max(format->bits[c]) << format->shift[c] % 32);
    }
}

static void add_byte_factor(const gr_blend_plan *plan, gr_blend_factor factor, int c, gr_byte_factors *factors) {
    bool has_alpha = plan->format->bits[3];
    uint32_t shift = c < 3 ? plan->format->shift[c] : 24, byte = 255u << shift;
    /* Up to the constants, each factor is followed by its inverse. */
    if (factor & 1) factors->constant ^= byte;
    switch (factor & ~1u) {
    case GR_BLEND_SRC_COLOR: *(c < 3 ? &factors->source : &factors->source_alpha) |= byte; break;
    case GR_BLEND_SRC_ALPHA: factors->source_alpha |= byte; break;
    case GR_BLEND_DST_COLOR: factors->destination |= byte; break;
    case GR_BLEND_DST_ALPHA: *(has_alpha ? &factors->destination_alpha : &factors->constant) ^= byte; break;
    case GR_BLEND_CONSTANT_COLOR: factors->constant ^= gr_float_to_unorm(plan->constant[c], 8) << shift; break;
    case GR_BLEND_CONSTANT_ALPHA: factors->constant ^= gr_float_to_unorm(plan->constant[3], 8) << shift; break;
    default: break;
    }
}

static void find_byte_factors(gr_blend_plan *plan) {
    for (int c = 0; c < 4; c++) {
        gr_blend_equation equation = *gr_blend_equation_of(&plan->state, c);
        if (plan->state.kept_channels >> c & 1) equation = keep;
        /* Modulation has two spellings; one of them has no factor from the destination. */
        if (is_sum(equation, GR_BLEND_DST_COLOR, GR_BLEND_ZERO) ||
            (c == 3 && is_sum(equation, GR_BLEND_DST_ALPHA, GR_BLEND_ZERO))) {
            equation = (gr_blend_equation){GR_BLEND_ADD, GR_BLEND_ZERO, GR_BLEND_SRC_COLOR};
        }
        add_byte_factor(plan, equation.source, c, &plan->source_factors);
        add_byte_factor(plan, equation.destination, c, &plan->destination_factors);
    }
}

static gr_blend_row choose_byte_row(const gr_blend_plan *plan) {
    const gr_byte_factors *s = &plan->source_factors, *d = &plan->destination_factors;
    const gr_blend_state *state = &plan->state;
    if (state->color.op > GR_BLEND_ADD || state->alpha.op > GR_BLEND_ADD) return GR_BLEND_ROW_BYTES;
    if (s->destination | d->destination | s->destination_alpha | d->destination_alpha) return GR_BLEND_ROW_BYTES;
    if (is_sum(state->color, GR_BLEND_SRC_ALPHA, GR_BLEND_INV_SRC_ALPHA) && !(state->kept_channels & CHANNELS_RGB)) {
        return GR_BLEND_ROW_OVER;
    }
    if (!(s->source | d->source)) return GR_BLEND_ROW_BY_ALPHA;
    return (s->source_alpha | d->source_alpha) & 0xffffff ? GR_BLEND_ROW_BYTES : GR_BLEND_ROW_BY_SOURCE;
}

static void choose_kernel(gr_blend_plan *plan, uint32_t factors, gr_isa isa) {
    static gr_write_quads *const general[GR_ISA_COUNT] = {GR_ISA_ROWS(gr_blend_general)};
    static const gr_byte_rows *const byte_rows[GR_ISA_COUNT] = {GR_ISA_ROWS(gr_blend_byte_rows)};
    if (!general[isa]) return;
    if (!gr_format_is_8888(plan->format) || plan->srgb || !plan->writes ||
        factors & (SECOND_FACTORS | 1u << GR_BLEND_SRC_ALPHA_SATURATE)) {
        plan->write_quads = general[isa];
        return;
    }
    if (!plan->replaces) find_byte_factors(plan);
    plan->row = plan->replaces ? GR_BLEND_ROW_REPLACE : choose_byte_row(plan);
    plan->write_quads = byte_rows[isa]->write_quads[plan->row];
}

void gr_blend_plan_init(gr_blend_plan *plan, gr_format format, bool srgb, const gr_blend_state *state,
                        const float constant[4], gr_isa isa) {
    const gr_format_info *info = &gr_formats[format];
    uint32_t channels = channels_of(info);
    gr_blend_state simple = *state;
    simple.kept_channels = (state->kept_channels | ~channels) & GR_CHANNEL_ALL;
    if (gr_format_is_integer(info) || simple.logic_op) simple.color = simple.alpha = replace;
    if (info->type[0] == GR_TYPE_FLOAT || (srgb && info->type[0] == GR_TYPE_UNORM)) simple.logic_op = GR_LOGIC_OFF;
    simplify(&simple.color, CHANNELS_RGB, &simple.kept_channels);
    simplify(&simple.alpha, GR_CHANNEL_A, &simple.kept_channels);
    uint32_t factors = 1u << simple.color.source | 1u << simple.color.destination | 1u << simple.alpha.source |
                       1u << simple.alpha.destination;
    bool blends = simple.color.op != GR_BLEND_OFF || simple.alpha.op != GR_BLEND_OFF;
    *plan = (gr_blend_plan){
        .writes = simple.kept_channels != GR_CHANNEL_ALL,
        .replaces = !blends && !simple.logic_op && !(simple.kept_channels & channels),
        .uses_second = factors & SECOND_FACTORS,
        .srgb = srgb && info->type[0] == GR_TYPE_UNORM,
        .format = info,
        .state = simple,
    };
    if (factors & CONSTANT_FACTORS) {
        for (int c = 0; c < 4; c++) {
            plan->constant[c] =
                plan->srgb ? gr_clamp_float(constant[c], 0.0f, 1.0f) : gr_blend_input(info, c, false, constant[c]);
        }
    }
    if (plan->writes) find_written_bits(plan);
    if (!simple.logic_op) choose_kernel(plan, factors, isa);
}
