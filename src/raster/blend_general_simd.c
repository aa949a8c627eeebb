/* Blending for every format and state, step for step as the oracle in blend.c. A run of vectors goes through each step
 * in turn, so that the choice of format, factor and operation is made once for the run. */
#include "raster/blend_codec.h"
#include "raster/blend_quads.h"
#include "raster/blend_rules.h"
#include "raster/tile_layout.h"

enum { RUN_QUADS = 32, RUN_VECTORS = RUN_QUADS / GR_QUADS };

typedef gr_vf run_lanes[RUN_VECTORS];

/* Quads of which no two write the same pixel, in the vectors that hold them. */
typedef struct run {
    size_t first; /* quad; a multiple of GR_QUADS */
    size_t vectors;
    uint8_t mask[RUN_QUADS]; /* 0 for a quad that belongs to another run */
} run;

typedef struct operands {
    run_lanes source[4], second[4], destination[4];
} operands;

/* Takes quads from `next` on, until the run is full or one would have to see the result of another. */
static size_t take_run(const gr_quad_colors *quads, size_t next, bool in_order, run *taken) {
    *taken = (run){.first = next / GR_QUADS * GR_QUADS};
    size_t end = gr_min_u32(quads->count, (uint32_t)taken->first + RUN_QUADS);
    if (in_order) {
        uint8_t written[GR_TILE_PIXELS / 4];
        for (size_t q = next; q < end; q++) written[quads->word[q] / 4] = 0;
        for (size_t q = next; q < end; q++) {
            uint8_t *pixels = &written[quads->word[q] / 4];
            if (*pixels & quads->mask[q]) end = q;
            *pixels |= quads->mask[q];
        }
    }
    memcpy(taken->mask + (next - taken->first), quads->mask + next, end - next);
    taken->vectors = (end - taken->first + GR_QUADS - 1) / GR_QUADS;
    return end;
}

static gr_codec channel_codec(const gr_blend_plan *plan, int c, uint32_t bits) {
    return gr_codec_of(gr_blend_type(plan->format), bits, plan->srgb && c < 3);
}

static const gr_vf *run_colors(const void *color, const run *r) { return (const gr_vf *)color + r->first / GR_QUADS; }

static void load_input(const gr_blend_plan *plan, int c, const gr_vf *colors, size_t count, gr_vf *values) {
    uint32_t bits = gr_blend_bits(plan->format, c);
    gr_vi codes[RUN_VECTORS];
    gr_codec codec = channel_codec(plan, c, bits);
    gr_encode(codec, colors, count, codes);
    gr_decode(codec, codes, count, values);
}

static void widen_to_bytes(uint32_t bits, size_t count, gr_vi *codes) {
    for (size_t i = 0; i < count; i++) codes[i] <<= 8 - (int)bits;
    for (int have = (int)bits; have < 8; have *= 2) {
        for (size_t i = 0; i < count; i++) codes[i] |= codes[i] >> have;
    }
}

static void load_destination(const gr_blend_plan *plan, int c, const uint32_t *planes, const uint16_t *words,
                             size_t count, gr_vf *values) {
    if (!plan->format->bits[c]) {
        for (size_t i = 0; i < count; i++) values[i] = gr_splat_f(1.0f); /* only alpha is loaded when missing */
        return;
    }
    gr_vi codes[RUN_VECTORS];
    uint32_t bits = plan->format->bits[c], dropped = gr_format_dropped_bits(plan->format, c);
    int32_t mask = (int32_t)gr_channel_max(bits);
    const uint32_t *plane = planes + (size_t)(plan->format->shift[c] / 32) * GR_TILE_PIXELS;
    int shift = plan->format->shift[c] % 32;
    for (size_t i = 0; i < count; i++) codes[i] = gr_quads_read(plane, words + i * GR_QUADS) >> shift & mask;
    if (dropped) widen_to_bytes(bits, count, codes);
    gr_decode(channel_codec(plan, c, bits + dropped), codes, count, values);
}

static const gr_vf *uniform_factor(float x, size_t count, gr_vf *scratch) {
    for (size_t i = 0; i < count; i++) scratch[i] = gr_splat_f(x);
    return scratch;
}

static const gr_vf *inverse_factor(const gr_vf *x, size_t count, gr_vf *scratch) {
    for (size_t i = 0; i < count; i++) scratch[i] = 1.0f - x[i];
    return scratch;
}

/* Gives an operand, or `scratch`. */
static const gr_vf *factor_values(const gr_blend_plan *plan, gr_blend_factor factor, const operands *in, int c,
                                  size_t count, gr_vf *scratch) {
    switch (factor) {
    case GR_BLEND_ZERO: return uniform_factor(0.0f, count, scratch);
    case GR_BLEND_ONE: return uniform_factor(1.0f, count, scratch);
    case GR_BLEND_SRC_COLOR: return in->source[c];
    case GR_BLEND_INV_SRC_COLOR: return inverse_factor(in->source[c], count, scratch);
    case GR_BLEND_SRC_ALPHA: return in->source[3];
    case GR_BLEND_INV_SRC_ALPHA: return inverse_factor(in->source[3], count, scratch);
    case GR_BLEND_DST_COLOR: return in->destination[c];
    case GR_BLEND_INV_DST_COLOR: return inverse_factor(in->destination[c], count, scratch);
    case GR_BLEND_DST_ALPHA: return in->destination[3];
    case GR_BLEND_INV_DST_ALPHA: return inverse_factor(in->destination[3], count, scratch);
    case GR_BLEND_CONSTANT_COLOR: return uniform_factor(plan->constant[c], count, scratch);
    case GR_BLEND_INV_CONSTANT_COLOR: return uniform_factor(1.0f - plan->constant[c], count, scratch);
    case GR_BLEND_CONSTANT_ALPHA: return uniform_factor(plan->constant[3], count, scratch);
    case GR_BLEND_INV_CONSTANT_ALPHA: return uniform_factor(1.0f - plan->constant[3], count, scratch);
    case GR_BLEND_SRC1_COLOR: return in->second[c];
    case GR_BLEND_INV_SRC1_COLOR: return inverse_factor(in->second[c], count, scratch);
    case GR_BLEND_SRC1_ALPHA: return in->second[3];
    case GR_BLEND_INV_SRC1_ALPHA: return inverse_factor(in->second[3], count, scratch);
    case GR_BLEND_SRC_ALPHA_SATURATE: break;
    }
    if (c == 3) return uniform_factor(1.0f, count, scratch);
    for (size_t i = 0; i < count; i++) scratch[i] = gr_min_f(in->source[3][i], 1.0f - in->destination[3][i]);
    return scratch;
}

GR_INLINE gr_vf product(gr_vf a, gr_vf b) { return (gr_vf)((gr_vi)(a * b) & (a != 0.0f) & (b != 0.0f)); }

GR_INLINE gr_vf lesser(gr_vf a, gr_vf b) {
    return (gr_vf)((gr_vi)gr_select_f(gr_nan_lanes(b), a, gr_min_f(a, b)) | ((gr_vi)a & (a == b)));
}

static void evaluate(const gr_blend_plan *plan, const operands *in, int c, size_t count, gr_vf *result) {
    const gr_blend_equation *equation = gr_blend_equation_of(&plan->state, c);
    const gr_vf *s = in->source[c], *d = in->destination[c];
    run_lanes scratch[2];
    const gr_vf *fs = factor_values(plan, equation->source, in, c, count, scratch[0]);
    const gr_vf *fd = factor_values(plan, equation->destination, in, c, count, scratch[1]);
    switch (equation->op) {
    case GR_BLEND_SUBTRACT:
        for (size_t i = 0; i < count; i++) result[i] = product(s[i], fs[i]) - product(d[i], fd[i]);
        break;
    case GR_BLEND_REVERSE_SUBTRACT:
        for (size_t i = 0; i < count; i++) result[i] = product(d[i], fd[i]) - product(s[i], fs[i]);
        break;
    case GR_BLEND_MIN:
        for (size_t i = 0; i < count; i++) result[i] = lesser(s[i], d[i]);
        break;
    case GR_BLEND_MAX:
        for (size_t i = 0; i < count; i++) result[i] = -lesser(-s[i], -d[i]);
        break;
    default:
        for (size_t i = 0; i < count; i++) result[i] = product(s[i], fs[i]) + product(d[i], fd[i]);
    }
}

GR_INLINE gr_vf with_one_nan(gr_vf x) {
    return gr_select_f(gr_nan_lanes(x), (gr_vf)gr_splat_i((int32_t)GR_NAN_BITS), x);
}

GR_INLINE gr_vf nearest_half(gr_vf x) {
#ifdef GR_CPU_HALVES
    return GR_X86(cvtph_ps)(GR_X86(cvtps_ph)(x, _MM_FROUND_TO_NEAREST_INT));
#else
    gr_vf magnitude = gr_abs_f(x);
    gr_vf anchor = gr_max_f((gr_vf)((gr_vi)x & 0x7f800000), gr_splat_f(0x1p-14f)) * 0x1p13f;
    gr_vf rounded =
        gr_select_f(magnitude >= GR_HALF_OVERFLOW, gr_splat_f(__builtin_inff()), (magnitude + anchor) - anchor);
    return (gr_vf)((gr_vi)rounded | ((gr_vi)x & INT32_MIN));
#endif
}

/* Blended values are rounded to nearest; round_result in the oracle says which. Changes `values`. */
static void encode_result(const gr_blend_plan *plan, gr_codec codec, gr_vf *values, size_t count, gr_vi *codes) {
    if (codec.kind == GR_CODEC_SNORM || (codec.kind == GR_CODEC_UNORM && codec.bits >= 8)) {
        gr_vf low = gr_splat_f(codec.kind == GR_CODEC_SNORM ? -1.0f : 0.0f), high = gr_splat_f(1.0f);
        for (size_t i = 0; i < count; i++) {
            codes[i] = gr_round_to_int(gr_clamp_f(values[i], low, high) * codec.most) & codec.mask;
        }
        return;
    }
    if (codec.kind == GR_CODEC_BITS) {
        for (size_t i = 0; i < count; i++) values[i] = with_one_nan(values[i]);
    } else if (gr_blend_type(plan->format) == GR_TYPE_FLOAT) {
        for (size_t i = 0; i < count; i++) values[i] = with_one_nan(nearest_half(values[i]));
    }
    gr_encode(codec, values, count, codes);
}

static void load_operands(const gr_blend_plan *plan, const gr_quad_colors *quads, const run *r, const uint32_t *planes,
                          operands *in) {
    uint32_t blended = plan->state.color.op == GR_BLEND_OFF ? 0 : ~plan->state.kept_channels & GR_CHANNEL_ALL;
    GR_EACH_BIT(channel, blended | GR_CHANNEL_A) {
        int c = (int)channel;
        load_input(plan, c, run_colors(quads->color[c], r), r->vectors, in->source[c]);
        if (plan->uses_second) load_input(plan, c, run_colors(quads->second[c], r), r->vectors, in->second[c]);
        load_destination(plan, c, planes, quads->word + r->first, r->vectors, in->destination[c]);
    }
}

static void find_codes(const gr_blend_plan *plan, const gr_vf *colors, const operands *in, int c, size_t count,
                       gr_vi *codes) {
    gr_codec codec = channel_codec(plan, c, plan->format->bits[c] + gr_format_dropped_bits(plan->format, c));
    if (gr_blend_equation_of(&plan->state, c)->op == GR_BLEND_OFF) {
        gr_encode(codec, colors, count, codes);
        return;
    }
    run_lanes result;
    evaluate(plan, in, c, count, result);
    encode_result(plan, codec, result, count, codes);
}

/* `in` is filled if the plan blends. */
static void write_plane(const gr_blend_plan *plan, const gr_quad_colors *quads, const run *r, const operands *in,
                        size_t plane, uint32_t *planes) {
    const gr_format_info *format = plan->format;
    size_t count = r->vectors;
    gr_vu words[RUN_VECTORS];
    uint32_t written = plan->written[plane], padding = written;
    for (size_t i = 0; i < count; i++) words[i] = (gr_vu){0};
    GR_EACH_BIT(c, ~plan->state.kept_channels & GR_CHANNEL_ALL) {
        if (format->shift[c] / 32 != plane) continue;
        uint32_t shift = format->shift[c] % 32, dropped = gr_format_dropped_bits(format, (int)c);
        gr_vi codes[RUN_VECTORS];
        find_codes(plan, run_colors(quads->color[c], r), in, (int)c, count, codes);
        for (size_t i = 0; i < count; i++) words[i] |= (gr_vu)codes[i] >> dropped << shift;
        padding &= ~(gr_channel_max(format->bits[c]) << shift);
    }
    const uint16_t *places = quads->word + r->first;
    for (size_t i = 0; i < count; i++) {
        gr_quads_write(planes + plane * GR_TILE_PIXELS, places + i * GR_QUADS, gr_quads_masks(r->mask + i * GR_QUADS),
                       (gr_vi)(words[i] | padding), written);
    }
}

void GR_ISA(gr_blend_general)(const gr_blend_plan *plan, const gr_quad_colors *quads, uint32_t *planes) {
    bool blends = plan->state.color.op != GR_BLEND_OFF || plan->state.alpha.op != GR_BLEND_OFF;
    for (size_t next = 0; next < quads->count;) {
        run r;
        operands in;
        next = take_run(quads, next, blends && !quads->distinct, &r);
        if (blends) load_operands(plan, quads, &r, planes, &in);
        for (size_t plane = 0; plane < gr_tile_planes(plan->format->bytes); plane++) {
            if (plan->written[plane]) write_plane(plan, quads, &r, &in, plane, planes);
        }
    }
}
