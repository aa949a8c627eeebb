#include "range/merge.h"

#include "range/blend_bytes.h"

/* What a comparison or a test can give. */
enum { LESS = 1, EQUAL = 2, GREATER = 4 };
enum { MAY_PASS = 1, MAY_FAIL = 2, EITHER = MAY_PASS | MAY_FAIL };

/* The samples of a fragment that are left. */
typedef struct samples {
    uint32_t possible, sure;
} samples;

GR_INLINE uint32_t verdict(gr_compare compare, uint32_t orders) {
    if (compare == GR_COMPARE_OFF) return MAY_PASS;
    return (orders & (compare - 1) ? MAY_PASS : 0u) | (orders & ~(compare - 1) ? MAY_FAIL : 0u);
}

GR_INLINE uint32_t orders_of(gr_reals a, gr_reals b) {
    return (a.low < b.high ? LESS : 0u) | (a.low <= b.high && a.high >= b.low ? EQUAL : 0u) |
           (a.high > b.low ? GREATER : 0u);
}

GR_INLINE uint32_t code_orders(gr_codes a, gr_codes b) {
    return (a.low < b.high ? LESS : 0u) | (a.low <= b.high && a.high >= b.low ? EQUAL : 0u) |
           (a.high > b.low ? GREATER : 0u);
}

GR_INLINE gr_words port_words(const uint32_t *lane, uint32_t at) {
    return at == GR_NO_PORT ? (gr_words){0, 0} : (gr_words){lane[at], lane[at + GR_BATCH]};
}

static uint32_t test_alpha(const gr_alpha_test *test, gr_words alpha) {
    gr_reals level = {(double)gr_bits_float(alpha.low), (double)gr_bits_float(alpha.high)};
    gr_reals reference = {(double)test->reference, (double)test->reference};
    if (test->bits) {
        gr_codes codes = gr_unorm_codes(gr_words_clamp(alpha, 0), gr_channel_max(test->bits), GR_NEAREST_CODE);
        level = (gr_reals){(double)codes.low, (double)codes.high};
    }
    uint32_t unordered = gr_compare_passes(test->compare, false, false, false) ? MAY_PASS : MAY_FAIL;
    if (__builtin_isnan(reference.low)) return unordered;
    if (!__builtin_isnan(level.low) && !__builtin_isnan(level.high))
        return verdict(test->compare, orders_of(level, reference));
    return alpha.low == alpha.high ? unordered : unordered | verdict(test->compare, LESS | EQUAL | GREATER);
}

static void apply(samples *left, uint32_t outcomes) {
    if (!(outcomes & MAY_PASS)) left->possible = 0;
    if (outcomes & MAY_FAIL) left->sure = 0;
}

/* The samples that shading leaves. No specification says which samples an alpha between 0 and 1 covers. */
static samples test_shading(const gr_range_merger *m, const uint32_t *lane) {
    const gr_plan *plan = m->plan;
    samples left = {UINT32_MAX, UINT32_MAX};
    if (m->program->info.discards) {
        gr_words discard = port_words(lane, m->program->discard_offset);
        apply(&left, discard.low != discard.high ? EITHER : discard.low ? MAY_FAIL : MAY_PASS);
    }
    gr_words alpha = port_words(lane, m->color_at[0][3]);
    if (plan->alpha_test.compare != GR_COMPARE_OFF) apply(&left, test_alpha(&plan->alpha_test, alpha));
    if (plan->raster.alpha_to_coverage) {
        gr_reals share = gr_words_clamp(alpha, 0);
        apply(&left, (share.high > 0 ? MAY_PASS : 0u) | (share.low < 1 ? MAY_FAIL : 0u));
    }
    if (m->sample_mask_at != GR_NO_PORT) {
        gr_words mask = port_words(lane, m->sample_mask_at);
        uint32_t varying = gr_varying_bits(mask.low, mask.high);
        left.possible &= mask.low | varying;
        left.sure &= mask.low & ~varying;
    }
    return left;
}

/* A value that is a code gives that code, and any other either neighbour. */
GR_INLINE gr_codes depth_codes(float low, float high, float least, float most, uint32_t bits) {
    if (__builtin_isnan(high)) low = least, high = most;
    low = gr_clamp_float(low, least, most);
    high = gr_clamp_float(high, least, most);
    if (bits == 32) return (gr_codes){low < 0x1p-126f ? 0 : gr_float_bits(low), gr_float_bits(high)};
    return gr_unorm_codes((gr_reals){(double)low, (double)high}, gr_channel_max(bits), GR_EITHER_CODE);
}

GR_INLINE gr_codes fragment_codes(const gr_plan *plan, gr_depth_range z) {
    return depth_codes(z.low, z.high, plan->min_depth, plan->max_depth, plan->depth_bits);
}

GR_INLINE gr_range_texel texel_at(const gr_range_targets *targets, uint32_t i, int32_t x, int32_t y, uint32_t sample) {
    uint8_t *low = gr_target_texel(&targets->low.at[i], x, y, sample);
    return (gr_range_texel){low, targets->high.at[i].level.texels + (low - targets->low.at[i].level.texels),
                            gr_level_row(&targets->reasons[i], (uint32_t)y, 0, sample) + x};
}

/* Depth takes the first bytes of its texel, and compares as a signed integer. */
GR_INLINE int32_t load_depth(const uint8_t *texel, uint32_t bits) {
    int32_t code = 0;
    if (bits == 16) return texel[0] | texel[1] << 8;
    memcpy(&code, texel, 4);
    return bits == 24 ? code & 0xffffff : code;
}

GR_INLINE void store_depth(uint8_t *texel, uint32_t bits, int64_t code) {
    memcpy(texel, &code, 2);
    if (bits > 16) texel[2] = (uint8_t)(code >> 16);
    if (bits > 24) texel[3] = (uint8_t)(code >> 24);
}

/* Only a write or a copy stores a negative float, whose order as an integer is the other way round. */
GR_INLINE gr_codes stored_depth(gr_range_texel texel, uint32_t bits) {
    gr_codes codes = {load_depth(texel.low, bits), load_depth(texel.high, bits)};
    return codes.low > codes.high ? (gr_codes){codes.high, codes.low} : codes;
}

static uint32_t test_bounds(const gr_plan *plan, gr_codes stored) {
    const gr_depth_state *depth = &plan->depth;
    gr_codes least = depth_codes(depth->min_bound, depth->min_bound, 0, 1, plan->depth_bits);
    gr_codes most = depth_codes(depth->max_bound, depth->max_bound, 0, 1, plan->depth_bits);
    return (stored.high >= least.low && stored.low <= most.high ? MAY_PASS : 0u) |
           (stored.low < least.high || stored.high > most.low ? MAY_FAIL : 0u);
}

/* What the stencil test does to a range of values. */
typedef struct stencil_step {
    uint32_t key; /* of what was asked, and never 0 */
    uint8_t outcomes, low, high;
} stencil_step;

/* A wide range takes hundreds of tries, and its neighbours mostly have the same, so a batch remembers the steps. */
enum { STENCIL_MEMO_BITS = 5 };

typedef struct stencil_memo {
    stencil_step steps[1 << STENCIL_MEMO_BITS];
} stencil_memo;

/* Tries each value that the stencil may have. */
static stencil_step try_stencil(const gr_stencil_face *face, uint32_t depth, uint8_t low, uint8_t high, uint32_t key) {
    uint32_t outcomes = 0;
    gr_codes next = {UINT8_MAX, 0};
    for (int32_t old = low; old <= high; old++) {
        int32_t a = face->reference & ~face->ignored_bits, b = old & ~face->ignored_bits;
        bool passes = gr_compare_passes(face->compare, a < b, a == b, b < a);
        outcomes |= passes ? MAY_PASS : MAY_FAIL;
        GR_EACH_BIT(failed, depth) {
            uint8_t value = gr_stencil_result(face, !passes ? face->fail : failed ? face->depth_fail : face->pass, old);
            next = gr_codes_unite(next, (gr_codes){value, value});
        }
    }
    return (stencil_step){key, (uint8_t)outcomes, (uint8_t)next.low, (uint8_t)next.high};
}

/* With `optional`, the sample may not get this far. */
static uint32_t test_stencil(const gr_plan *plan, bool back, stencil_memo *memo, uint32_t depth, bool optional,
                             uint8_t *low, uint8_t *high) {
    uint32_t key = (uint32_t)back << 24 | depth << 16 | (uint32_t)*high << 8 | *low;
    stencil_step *step = &memo->steps[(uint32_t)(key * UINT64_C(0x9e3779b1)) >> (32 - STENCIL_MEMO_BITS)];
    if (step->key != key) *step = try_stencil(&plan->stencil[back], depth, *low, *high, key);
    if (!optional || step->low < *low) *low = step->low;
    if (!optional || step->high > *high) *high = step->high;
    return step->outcomes;
}

/* The part of `a` that can stand in one of `orders` to some value of `b`. */
GR_INLINE gr_codes narrowed(gr_codes a, uint32_t orders, gr_codes b) {
    if (!(orders & GREATER) && a.high > b.high) a.high = b.high;
    if (!(orders & LESS) && a.low < b.low) a.low = b.low;
    return a;
}

/* What is written passed the test; what stays failed it, unless something else may have stopped the sample. */
GR_INLINE gr_codes next_depth(gr_compare compare, gr_codes z, gr_codes stored, uint32_t outcomes, bool optional) {
    uint32_t passing = compare - 1, staying = (passing & LESS ? 0u : GREATER) | (passing & GREATER ? 0u : LESS);
    gr_codes written = narrowed(z, passing, stored);
    if (optional) return gr_codes_unite(written, stored);
    return outcomes & MAY_FAIL ? gr_codes_unite(written, narrowed(stored, staying, z)) : written;
}

/* `doubt` is why the sample may not have come here. */
GR_INLINE uint32_t test_depth_stencil(const gr_plan *plan, bool back, gr_depth_range depth, uint32_t doubt,
                                      gr_range_texel texel, stencil_memo *memo) {
    uint32_t bits = plan->depth_bits, others = MAY_PASS, outcomes = MAY_PASS;
    gr_codes stored = {0, 0}, z = {0, 0};
    if (plan->depth.compare != GR_COMPARE_OFF || plan->depth.test_bounds) {
        stored = stored_depth(texel, bits);
        z = fragment_codes(plan, depth);
        outcomes = verdict(plan->depth.compare, code_orders(z, stored));
        if (plan->depth.test_bounds) others = test_bounds(plan, stored);
    }
    bool wide = stored.low != stored.high;
    if (plan->stencil[back].compare != GR_COMPARE_OFF && others & MAY_PASS) {
        uint8_t *low = texel.low + plan->stencil_bit / 8, *high = texel.high + plan->stencil_bit / 8;
        others = (others & MAY_FAIL) | test_stencil(plan, back, memo, outcomes, doubt || others & MAY_FAIL, low, high);
        if (*low != *high) *texel.reasons |= (uint8_t)(doubt | GR_REASON_DEPTH);
    }
    if (!(others & outcomes & MAY_PASS)) return MAY_FAIL;
    if (plan->depth.write) {
        gr_codes next = next_depth(plan->depth.compare, z, stored, outcomes, doubt || others & MAY_FAIL);
        store_depth(texel.low, bits, next.low);
        store_depth(texel.high, bits, next.high);
        if (wide || next.low != next.high) *texel.reasons |= (uint8_t)(doubt | GR_REASON_DEPTH);
    }
    return others | outcomes;
}

GR_INLINE void write_color(const gr_range_merger *m, uint32_t target, const uint32_t *lane, uint32_t reasons,
                           uint32_t doubt, gr_range_texel texel) {
    const gr_range_blend *blend = &m->blend[target];
    const uint32_t *at = m->color_at[target];
    if (blend->by_bytes) {
        const uint8_t *order = blend->bytes.channel;
        gr_words a = port_words(lane, at[order[0]]), b = port_words(lane, at[order[1]]);
        gr_words c = port_words(lane, at[order[2]]), d = port_words(lane, at[order[3]]);
        gr_ints4 low = {(int32_t)a.low, (int32_t)b.low, (int32_t)c.low, (int32_t)d.low};
        gr_ints4 high = {(int32_t)a.high, (int32_t)b.high, (int32_t)c.high, (int32_t)d.high};
        gr_byte_range source = gr_byte_source((gr_floats4)low, (gr_floats4)high);
        if (blend->plan->srgb)
            gr_range_blend_bytes(blend, true, source, reasons, doubt, texel);
        else
            gr_range_blend_bytes(blend, false, source, reasons, doubt, texel);
        return;
    }
    gr_range_colors colors = {.reasons = reasons};
    for (int c = 0; c < 4; c++) {
        colors.first[c] = port_words(lane, at[c]);
        colors.second[c] = port_words(lane, m->color_at[1][c]);
    }
    gr_range_blend_texel(blend->plan, &colors, doubt, texel);
}

GR_INLINE void merge_fragment(const gr_range_merger *m, const gr_range_targets *targets, gr_range_fragment f,
                              const gr_depth_range *depths, const uint32_t *workspace, stencil_memo *memo) {
    const gr_plan *plan = m->plan;
    const uint32_t *lane = m->program ? workspace + f.lane : NULL;
    samples shaded = lane && plan->drops ? test_shading(m, lane) : (samples){UINT32_MAX, UINT32_MAX};
    samples before = m->early_tests ? (samples){UINT32_MAX, UINT32_MAX} : shaded;
    GR_EACH_BIT(sample, f.possible & ~plan->raster.disabled_samples & before.possible) {
        uint32_t doubt = (f.sure >> sample & 1 ? 0u : GR_REASON_EDGE);
        if (!(before.sure >> sample & 1)) doubt |= GR_REASON_DECISION;
        if (targets->low.mask >> GR_DEPTH_TARGET) {
            gr_depth_range depth = depths[sample];
            if (lane && m->depth_at != GR_NO_PORT)
                depth = (gr_depth_range){gr_bits_float(lane[m->depth_at]), gr_bits_float(lane[m->depth_at + GR_BATCH])};
            uint32_t outcomes = test_depth_stencil(plan, f.back_facing, depth, doubt,
                                                   texel_at(targets, GR_DEPTH_TARGET, f.x, f.y, sample), memo);
            if (!(outcomes & MAY_PASS)) continue;
            if (outcomes & MAY_FAIL) doubt |= GR_REASON_DEPTH;
        }
        if (!lane || !(shaded.possible >> sample & 1)) continue;
        if (!(shaded.sure >> sample & 1)) doubt |= GR_REASON_DECISION;
        GR_EACH_BIT(target, plan->written_targets) {
            write_color(m, target, lane, f.reasons | lane[m->program->reasons_offset], doubt,
                        texel_at(targets, target, f.x, f.y, sample));
        }
    }
}

void gr_range_merge(const gr_range_merger *merger, const gr_range_targets *targets, const gr_range_fragment *fragments,
                    const gr_depth_range *depths, uint32_t count, const uint32_t *workspace) {
    size_t stride = targets->low.mask >> GR_DEPTH_TARGET ? merger->plan->samples : 0;
    stencil_memo memo = {0};
    for (uint32_t i = 0; i < count; i++)
        merge_fragment(merger, targets, fragments[i], stride ? depths + i * stride : depths, workspace, &memo);
}

bool gr_range_hidden(const gr_range_merger *merger, const gr_range_targets *targets, int32_t x, int32_t y,
                     uint32_t sample, gr_depth_range depth) {
    if (!merger->rejects_early) return false;
    const gr_plan *plan = merger->plan;
    gr_codes stored = stored_depth(texel_at(targets, GR_DEPTH_TARGET, x, y, sample), plan->depth_bits);
    return verdict(plan->depth.compare, code_orders(fragment_codes(plan, depth), stored)) == MAY_FAIL;
}

/* Under any other comparison, what a draw writes only makes its later fragments fail more. */
static bool can_reject_early(const gr_range_merger *m) {
    const gr_plan *plan = m->plan;
    for (int side = 0; side < 2; side++)
        if (plan->writes_stencil && (plan->stencil[side].fail || plan->stencil[side].depth_fail)) return false;
    return plan->depth.compare != GR_COMPARE_OFF && plan->depth.compare != GR_COMPARE_ALWAYS &&
           plan->depth.compare != GR_COMPARE_NOT_EQUAL && m->depth_at == GR_NO_PORT;
}

void gr_range_merger_init(gr_range_merger *merger, const gr_plan *plan, const gr_range_program *program) {
    merger->plan = plan;
    merger->program = program;
    merger->early_tests = program && program->info.early_tests;
    merger->depth_at = merger->sample_mask_at = GR_NO_PORT;
    memset(merger->color_at, 0xff, sizeof merger->color_at);
    for (uint32_t i = 0; program && i < program->output_count; i++) {
        gr_port port = program->outputs[i];
        if (port.slot < 4 * GR_MAX_TARGETS) merger->color_at[port.slot / 4][port.slot % 4] = port.offset;
        if (port.slot == GR_SLOT_DEPTH && !merger->early_tests) merger->depth_at = port.offset;
        if (port.slot == GR_SLOT_SAMPLE_MASK) merger->sample_mask_at = port.offset;
    }
    GR_EACH_BIT(target, plan->written_targets) gr_range_blend_init(&merger->blend[target], plan->blend[target]);
    merger->rejects_early = can_reject_early(merger);
}
