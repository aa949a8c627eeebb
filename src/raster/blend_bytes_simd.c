/* The fast rows of blending, for targets of four UNORM bytes. The source is cut to bytes, and a result is
 * round((s * fs + d * fd) / 255) in 16-bit lanes. The oracle's floats give the same: such a quotient is never within
 * 1/510 of a tie, and they are far more precise than that. */
#include "raster/blend_quads.h"
#include "raster/blend_rules.h"
#include "raster/tile_layout.h"

typedef uint16_t halves __attribute__((vector_size(4 * GR_LANES)));
typedef int16_t signed_halves __attribute__((vector_size(4 * GR_LANES)));

/* Texels with each byte widened: bytes 0 and 2, and bytes 1 and 3. Alpha is byte 3. */
typedef struct wide {
    halves even, odd;
} wide;

#ifdef GR_X86
GR_INLINE halves add_saturated(halves a, halves b) { return (halves)GR_X86(adds_epu16)((gr_vraw)a, (gr_vraw)b); }
GR_INLINE halves subtract_saturated(halves a, halves b) { return (halves)GR_X86(subs_epu16)((gr_vraw)a, (gr_vraw)b); }
#else
GR_INLINE halves add_saturated(halves a, halves b) { return (halves)vqaddq_u16((uint16x8_t)a, (uint16x8_t)b); }
GR_INLINE halves subtract_saturated(halves a, halves b) { return (halves)vqsubq_u16((uint16x8_t)a, (uint16x8_t)b); }
#endif

GR_INLINE halves splat_pair(uint32_t pair) { return (halves)gr_splat_i((int32_t)pair); }

GR_INLINE halves lesser(halves a, halves b) {
#if GR_LANES > 4
    return (halves)GR_X86(min_epu16)((gr_vraw)a, (gr_vraw)b);
#else
    return a - subtract_saturated(a, b);
#endif
}

/* round(n / 255), for n up to 255 * 255. */
GR_INLINE halves divide_by_255(halves n) {
    n += 128;
#ifdef GR_X86
    return (halves)GR_X86(mulhi_epu16)((gr_vraw)n, GR_X86(set1_epi16)(257));
#else
    return (n + (n >> 8)) >> 8;
#endif
}

#if GR_LANES > 4
/* Picks bytes within each quad; each argument holds four byte numbers. */
GR_INLINE gr_vraw pick_bytes(gr_vraw v, int32_t a, int32_t b, int32_t c, int32_t d) {
    return GR_X86(shuffle_epi8)(v, (gr_vraw)(gr_vi){GR_QUAD_REPEAT(a, b, c, d)});
}

/* Truncates to 12 fraction bits, at most 1. NaN passes the minimum; it and huge negatives become INT32_MIN. */
GR_INLINE gr_vraw twelve_bits(gr_vf x) { return GR_X86(cvttps_epi32)(gr_min_f(gr_splat_f(1.0f), x) * 4096.0f); }

/* gr_float_to_unorm at 8 bits; each quad has its four of `first`, then its four of `second`. The multiply rounds ties
 * up, so it works on the negative to send them down. */
GR_INLINE gr_vraw to_unorm8_apart(gr_vf first, gr_vf second) {
    gr_vraw t = GR_X86(packus_epi32)(twelve_bits(first), twelve_bits(second));
    return GR_X86(abs_epi16)(GR_X86(mulhrs_epi16)(t, GR_X86(set1_epi16)(-255 * 8)));
}

GR_INLINE halves to_unorm8_pairs(gr_vf low, gr_vf high) {
    return (halves)pick_bytes(to_unorm8_apart(low, high), 0x09080100, 0x0b0a0302, 0x0d0c0504, 0x0f0e0706);
}

GR_INLINE halves spread_alpha(halves odd) {
    return (halves)pick_bytes((gr_vraw)odd, 0x03020302, 0x07060706, 0x0b0a0b0a, 0x0f0e0f0e);
}
#else
GR_INLINE gr_vi twelve_bits(gr_vf x) {
    return gr_trunc_to_int(gr_clamp_f(x, gr_splat_f(0.0f), gr_splat_f(1.0f)) * 4096.0f);
}

/* gr_float_to_unorm at 8 bits. */
GR_INLINE halves to_unorm8_pairs(gr_vf low, gr_vf high) {
    signed_halves t = (signed_halves)(twelve_bits(low) | twelve_bits(high) << 16);
    return (halves)((t + ((2047 - t) >> 8)) >> 4);
}

GR_INLINE halves spread_alpha(halves odd) { return __builtin_shufflevector(odd, odd, 1, 1, 3, 3, 5, 5, 7, 7); }
#endif

GR_INLINE wide widen(gr_vi texels) { return (wide){(halves)texels & 255, (halves)texels >> 8}; }
GR_INLINE gr_vi narrow(wide w) { return (gr_vi)(w.even | w.odd << 8); }

enum { CHUNK_QUADS = 64, CHUNK_VECTORS = CHUNK_QUADS / GR_QUADS };

/* Some quads of a batch, with their colours in the order of a texel's bytes. */
typedef struct chunk {
    size_t vectors;
    const uint16_t *word;
    const uint8_t *mask;
    const gr_vf *bytes[4];
    int32_t padding;
} chunk;

GR_INLINE chunk chunk_of(const gr_blend_plan *plan, const gr_quad_colors *quads, uint32_t first) {
    int low = plan->format->shift[0] ? 2 : 0;
    size_t skipped = first / GR_QUADS;
    const gr_vf *colors[4] = {quads->color[low], quads->color[1], quads->color[2 - low], quads->color[3]};
    return (chunk){
        .vectors = (gr_min_u32(quads->count - first, CHUNK_QUADS) + GR_QUADS - 1) / GR_QUADS,
        .word = quads->word + first,
        .mask = quads->mask + first,
        .bytes = {colors[0] + skipped, colors[1] + skipped, colors[2] + skipped, colors[3] + skipped},
        .padding = plan->format->bits[3] ? 0 : ~0xffffff,
    };
}

/* Whether the chunk is whole blocks with every pixel written, as inside a large triangle. Then a vector is one load
 * and one store. */
GR_INLINE bool is_solid(const chunk *in) {
    size_t quads = in->vectors * GR_QUADS;
    for (size_t q = 0; q < quads; q += 4) {
        uint32_t masks;
        uint64_t words;
        memcpy(&masks, in->mask + q, sizeof masks);
        memcpy(&words, in->word + q, sizeof words);
        if (masks != 0x0f0f0f0f || words >> 16 != (words << 16 >> 16) + 0x000400040004) return false;
    }
    return true;
}

GR_INLINE wide load_source(const chunk *in, size_t i) {
    return (wide){to_unorm8_pairs(in->bytes[0][i], in->bytes[2][i]), to_unorm8_pairs(in->bytes[1][i], in->bytes[3][i])};
}

GR_INLINE gr_vi load_texels(const chunk *in, size_t i) {
#if GR_LANES > 4
    gr_vraw low = to_unorm8_apart(in->bytes[0][i], in->bytes[1][i]);
    gr_vraw high = to_unorm8_apart(in->bytes[2][i], in->bytes[3][i]);
    return (gr_vi)pick_bytes(GR_X86(packus_epi16)(low, high), 0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703);
#else
    return narrow(load_source(in, i));
#endif
}

static void write_replace(const gr_blend_plan *plan, const gr_quad_colors *quads, uint32_t *plane) {
    for (uint32_t first = 0; first < quads->count; first += CHUNK_QUADS) {
        chunk in = chunk_of(plan, quads, first);
        if (is_solid(&in)) {
            for (size_t i = 0; i < in.vectors; i++) {
                gr_store_i(plane + in.word[i * GR_QUADS], load_texels(&in, i) | in.padding);
            }
            continue;
        }
        for (size_t i = 0; i < in.vectors; i++) {
            uint32_t masks = gr_quads_masks(in.mask + i * GR_QUADS);
            gr_quads_write(plane, in.word + i * GR_QUADS, masks, load_texels(&in, i) | in.padding, UINT32_MAX);
        }
    }
}

void GR_ISA(gr_replace_samples)(const gr_blend_plan *plan, const gr_quad_colors *quads, size_t mask_step,
                                uint32_t *planes, uint32_t samples) {
    for (uint32_t first = 0; first < quads->count; first += CHUNK_QUADS) {
        chunk in = chunk_of(plan, quads, first);
        gr_vi texels[CHUNK_VECTORS];
        for (size_t i = 0; i < in.vectors; i++) texels[i] = load_texels(&in, i) | in.padding;
        for (size_t s = 0; s < samples; s++, in.mask += mask_step) {
            uint32_t *plane = planes + s * GR_TILE_PIXELS;
            if (is_solid(&in)) {
                for (size_t i = 0; i < in.vectors; i++) gr_store_i(plane + in.word[i * GR_QUADS], texels[i]);
                continue;
            }
            for (size_t i = 0; i < in.vectors; i++)
                gr_quads_write(plane, in.word + i * GR_QUADS, gr_quads_masks(in.mask + i * GR_QUADS), texels[i],
                               UINT32_MAX);
        }
    }
}

/* A loop of its own: joined to blending, each vector's chain of steps is too long for the CPU to overlap the next. */
static __attribute__((noinline)) void load_sources(const chunk *in, wide *restrict sources) {
    for (size_t i = 0; i < in->vectors; i++) sources[i] = load_source(in, i);
}

/* One half of a gr_byte_factors. */
typedef struct factor_masks {
    halves constant, source, source_alpha, destination, destination_alpha;
} factor_masks;

/* The state for the even or the odd bytes. */
typedef struct half_state {
    factor_masks source, destination;
} half_state;

typedef struct operands {
    halves source, source_alpha, destination, destination_alpha;
} operands;

GR_INLINE factor_masks half_masks(const gr_byte_factors *factors, int shift, gr_blend_row row) {
    /* The source of the alpha byte is source alpha, so that row needs only one of the two. */
    uint32_t source = factors->source | (row == GR_BLEND_ROW_BY_SOURCE ? factors->source_alpha : 0);
    return (factor_masks){
        .constant = splat_pair(factors->constant >> shift & 0xff00ff),
        .source = splat_pair(source >> shift & 0xff00ff),
        .source_alpha = splat_pair(factors->source_alpha >> shift & 0xff00ff),
        .destination = splat_pair(factors->destination >> shift & 0xff00ff),
        .destination_alpha = splat_pair(factors->destination_alpha >> shift & 0xff00ff),
    };
}

GR_INLINE half_state half_state_of(const gr_blend_plan *plan, int shift, gr_blend_row row) {
    return (half_state){half_masks(&plan->source_factors, shift, row),
                        half_masks(&plan->destination_factors, shift, row)};
}

GR_INLINE halves factor_value(const factor_masks *masks, const operands *in, gr_blend_row row) {
    halves factor = masks->constant;
    if (row != GR_BLEND_ROW_BY_SOURCE) factor ^= in->source_alpha & masks->source_alpha;
    if (row == GR_BLEND_ROW_BY_SOURCE || row == GR_BLEND_ROW_BYTES) factor ^= in->source & masks->source;
    if (row != GR_BLEND_ROW_BYTES) return factor;
    return factor ^ (in->destination & masks->destination) ^ (in->destination_alpha & masks->destination_alpha);
}

/* The factors of MIN and MAX are ONE here. */
GR_INLINE halves combine(gr_blend_op op, halves source, halves destination) {
    if (op <= GR_BLEND_ADD) return lesser(add_saturated(source, destination), splat_pair(255 * 255 * 0x10001u));
    if (op == GR_BLEND_REVERSE_SUBTRACT) return subtract_saturated(destination, source);
    halves excess = subtract_saturated(source, destination);
    return op == GR_BLEND_SUBTRACT ? excess : op == GR_BLEND_MIN ? source - excess : destination + excess;
}

/* `low_op` and `high_op` are for the two bytes of this half. */
GR_INLINE halves blend_half(const half_state *state, const operands *in, gr_blend_op low_op, gr_blend_op high_op,
                            gr_blend_row row) {
    halves source = in->source * factor_value(&state->source, in, row);
    halves destination = in->destination * factor_value(&state->destination, in, row);
    halves n = combine(low_op, source, destination);
    if (high_op != low_op) n ^= (n ^ combine(high_op, source, destination)) & splat_pair(0xffff0000);
    return divide_by_255(n);
}

GR_INLINE halves over(const operands *in) {
    return divide_by_255(in->source * in->source_alpha + in->destination * (in->source_alpha ^ 255));
}

typedef struct row_state {
    half_state even, odd;
    gr_blend_op color_op, alpha_op;
    uint32_t written;
} row_state;

GR_INLINE row_state row_state_of(const gr_blend_plan *plan, gr_blend_row row) {
    /* The other rows only add, so they can keep a channel by its factors. */
    bool any = row == GR_BLEND_ROW_BYTES;
    return (row_state){
        .even = half_state_of(plan, 0, row),
        .odd = half_state_of(plan, 8, row),
        .color_op = any ? plan->state.color.op : GR_BLEND_ADD,
        .alpha_op = any ? plan->state.alpha.op : GR_BLEND_ADD,
        .written = any ? plan->written[0] : UINT32_MAX,
    };
}

GR_INLINE gr_vi blend(const row_state *state, wide source, gr_vi texels, gr_blend_row row) {
    wide old = widen(texels);
    operands even = {source.even, spread_alpha(source.odd), old.even, spread_alpha(old.odd)};
    operands odd = {source.odd, even.source_alpha, old.odd, even.destination_alpha};
    return narrow((wide){
        row == GR_BLEND_ROW_OVER ? over(&even) : blend_half(&state->even, &even, state->color_op, state->color_op, row),
        blend_half(&state->odd, &odd, state->color_op, state->alpha_op, row),
    });
}

GR_INLINE void blend_chunk(const row_state *state, chunk in, const wide *sources, uint32_t *plane, gr_blend_row row) {
    if (state->written == UINT32_MAX && is_solid(&in)) {
        for (size_t i = 0; i < in.vectors; i++) {
            uint32_t *at = plane + in.word[i * GR_QUADS];
            gr_store_i(at, blend(state, sources[i], gr_load_i(at), row) | in.padding);
        }
        return;
    }
    for (size_t i = 0; i < in.vectors; i++) {
        const uint16_t *words = in.word + i * GR_QUADS;
        uint32_t masks = gr_quads_masks(in.mask + i * GR_QUADS);
        do {
            uint32_t taken = gr_quads_take(words, &masks);
            gr_vi texels = blend(state, sources[i], gr_quads_read(plane, words), row);
            gr_quads_write(plane, words, taken, texels | in.padding, state->written);
        } while (masks);
    }
}

GR_INLINE void write_blended(const gr_blend_plan *plan, const gr_quad_colors *quads, uint32_t *plane,
                             gr_blend_row row) {
    for (uint32_t first = 0; first < quads->count; first += CHUNK_QUADS) {
        chunk in = chunk_of(plan, quads, first);
        wide sources[CHUNK_VECTORS];
        load_sources(&in, sources);
        row_state state = row_state_of(plan, row);
        blend_chunk(&state, in, sources, plane, row);
    }
}

static void write_over(const gr_blend_plan *plan, const gr_quad_colors *quads, uint32_t *plane) {
    write_blended(plan, quads, plane, GR_BLEND_ROW_OVER);
}

static void write_by_alpha(const gr_blend_plan *plan, const gr_quad_colors *quads, uint32_t *plane) {
    write_blended(plan, quads, plane, GR_BLEND_ROW_BY_ALPHA);
}

static void write_by_source(const gr_blend_plan *plan, const gr_quad_colors *quads, uint32_t *plane) {
    write_blended(plan, quads, plane, GR_BLEND_ROW_BY_SOURCE);
}

static void write_bytes(const gr_blend_plan *plan, const gr_quad_colors *quads, uint32_t *plane) {
    write_blended(plan, quads, plane, GR_BLEND_ROW_BYTES);
}

const gr_byte_rows GR_ISA(gr_blend_byte_rows) = {{
    [GR_BLEND_ROW_REPLACE] = write_replace,
    [GR_BLEND_ROW_OVER] = write_over,
    [GR_BLEND_ROW_BY_ALPHA] = write_by_alpha,
    [GR_BLEND_ROW_BY_SOURCE] = write_by_source,
    [GR_BLEND_ROW_BYTES] = write_bytes,
}};
