/* Depth and stencil tests, a block at a time, and the counting of samples that pass. */
#include "raster/tile_simd.h"

/* A comparison as the outcomes that fail it. */
typedef struct comparison {
    gr_vi less, equal, greater;
} comparison;

/* The state of a test, copied so that writes to the planes cannot be thought to change it. */
typedef struct test {
    uint32_t *depth, *stencil; /* planes of the first sample */
    size_t sample_words;
    gr_vi depth_bits, written_bits;
    gr_vf low, high;
    float scale; /* 2^bits, or 0 for float depth */
    comparison compare;
    gr_vi turn, lenience; /* see `ordered` */
    int stencil_shift;
    bool writes_stencil;
} test;

GR_INLINE comparison comparison_of(gr_compare compare) {
    int32_t passing = compare == GR_COMPARE_OFF ? 7 : (int32_t)compare - 1;
    return (comparison){gr_splat_i((passing & 1) - 1), gr_splat_i((passing >> 1 & 1) - 1),
                        gr_splat_i((passing >> 2 & 1) - 1)};
}

GR_INLINE gr_vi fails(const comparison *c, gr_vi incoming, gr_vi stored) {
    return ((incoming < stored) & c->less) | ((incoming == stored) & c->equal) | ((incoming > stored) & c->greater);
}

/* The four ordered comparisons as one: inverting both sides turns greater into less. */
GR_INLINE gr_vi ordered(const test *t, gr_vi incoming, gr_vi stored) {
    return (incoming ^ t->turn) + t->lenience < (stored ^ t->turn);
}

static bool is_ordered(gr_compare compare) {
    return compare == GR_COMPARE_LESS || compare == GR_COMPARE_LESS_EQUAL || compare == GR_COMPARE_GREATER ||
           compare == GR_COMPARE_GREATER_EQUAL;
}

GR_INLINE test test_of(gr_tile *tile, const gr_plan *plan, bool trial) {
    gr_compare compare = plan->depth.compare;
    bool writes = plan->depth.write && !trial, wide = plan->depth_bits == 32;
    int32_t bits = (int32_t)gr_channel_max(plan->depth_bits);
    uint32_t *planes = GR_ISA(gr_tile_use)(tile, GR_DEPTH_TARGET, writes || plan->writes_stencil);
    return (test){.depth = planes,
                  .stencil = plan->stencil_bit >= 32 ? planes + GR_TILE_PIXELS : planes,
                  .sample_words = tile->sample_words[GR_DEPTH_TARGET],
                  .depth_bits = gr_splat_i(bits),
                  .written_bits = gr_splat_i(writes ? bits : 0),
                  .low = gr_splat_f(plan->min_depth),
                  .high = gr_splat_f(plan->max_depth),
                  .scale = wide ? 0 : (float)(bits + 1),
                  .compare = comparison_of(compare),
                  .turn = gr_splat_i(compare >= GR_COMPARE_GREATER ? -1 : 0),
                  .lenience = gr_splat_i(compare == GR_COMPARE_LESS || compare == GR_COMPARE_GREATER ? 0 : -1),
                  .stencil_shift = plan->stencil_bit % 32,
                  .writes_stencil = plan->writes_stencil};
}

/* Exactly round(z * (2^bits - 1)): z * 2^bits is exact, and taking z away again lowers its nearest integer by one if
 * z is more than the distance down to the half below. */
GR_INLINE gr_vi depth_code(const test *t, gr_vf z) {
    z = gr_clamp_f(z, t->low, t->high);
    if (t->scale == 0) return (gr_vi)z;
    gr_vf scaled = z * t->scale;
    gr_vi nearest = gr_round_to_int(scaled);
    return nearest + (scaled - gr_to_float(nearest) + 0.5f < z);
}

GR_INLINE gr_vi stencil_result(gr_stencil_op op, gr_vi old, int32_t reference) {
    switch (op) {
    case GR_STENCIL_ZERO: return gr_splat_i(0);
    case GR_STENCIL_REPLACE: return gr_splat_i(reference);
    case GR_STENCIL_INCREMENT_CLAMP: return old - (old < 255);
    case GR_STENCIL_DECREMENT_CLAMP: return old + (old > 0);
    case GR_STENCIL_INVERT: return ~old;
    case GR_STENCIL_INCREMENT_WRAP: return old + 1;
    case GR_STENCIL_DECREMENT_WRAP: return old - 1;
    default: return old;
    }
}

/* Updates the stencil of the `live` lanes, and gives those that fail its test. */
GR_INLINE gr_vi test_stencil(const test *t, const gr_stencil_face *face, size_t word, gr_vi live, gr_vi depth_fails) {
    gr_vu texels = (gr_vu)gr_load_i(t->stencil + word);
    gr_vi old = (gr_vi)(texels >> t->stencil_shift) & 0xff;
    comparison compare = comparison_of(face->compare);
    gr_vi failed = fails(&compare, gr_splat_i(face->reference & ~face->ignored_bits), old & ~face->ignored_bits);
    if (!t->writes_stencil) return failed;
    gr_vi next = gr_select_i(depth_fails, stencil_result(face->depth_fail, old, face->reference),
                             stencil_result(face->pass, old, face->reference));
    next = gr_select_i(failed, stencil_result(face->fail, old, face->reference), next);
    gr_vu flipped = (gr_vu)((next ^ old) & live & (0xff & ~face->kept_bits));
    gr_store_i(t->stencil + word, (gr_vi)(texels ^ flipped << t->stencil_shift));
    return failed;
}

/* Tests the lanes in `bits` of one vector, and gives those that pass. Without `face`, only an ordered depth test. */
GR_INLINE uint32_t test_vector(const test *t, const gr_plan *plan, const gr_stencil_face *face, size_t word, gr_vf z,
                               uint32_t bits) {
    gr_vi code = depth_code(t, z), stored = gr_load_i(t->depth + word) & t->depth_bits, pass = gr_mask_from_bits(bits);
    if (face) {
        gr_vi failed = fails(&t->compare, code, stored);
        if (plan->depth.test_bounds)
            pass &= (stored >= (int32_t)plan->bound_codes[0]) & (stored <= (int32_t)plan->bound_codes[1]);
        if (face->compare != GR_COMPARE_OFF) failed |= test_stencil(t, face, word, pass, failed);
        pass &= ~failed;
    } else {
        pass &= ordered(t, code, stored);
    }
    gr_store_i(t->depth + word, gr_load_i(t->depth + word) ^ ((code ^ stored) & pass & t->written_bits));
    return gr_sign_bits(pass);
}

/* `depths` are the shader's for this block, or NULL. */
GR_INLINE uint32_t test_block(const gr_tile *tile, const test *t, const gr_run *run, uint32_t place, uint32_t sample,
                              uint32_t mask, const float *depths, bool general, bool multisampled) {
    const gr_plan *plan = run->segment->plan;
    size_t prim = place >> 8, block = place & 0xff;
    const gr_stencil_face *face = general ? &plan->stencil[gr_run_prim(run, place)->flags & GR_PRIM_BACK] : NULL;
    gr_vf x = gr_splat_f(tile->origin_x[prim]) + tile->quad_at[4 * block][0];
    gr_vf y = gr_splat_f(tile->origin_y[prim]) + tile->quad_at[4 * block][1];
    if (multisampled) x += (float)plan->sample_offsets[sample].x, y += (float)plan->sample_offsets[sample].y;
    float z0 = tile->z[prim], per_x = tile->per_x[prim], per_y = tile->per_y[prim];
    size_t word = sample * t->sample_words + 16 * block;
    uint32_t passed = 0;
    GR_UNROLL
    for (int v = 0; v < GR_BLOCK_VECTORS; v++, word += GR_LANES) {
        gr_vf dx = x + gr_to_float(gr_block_x(v) * GR_PIXEL), dy = y + gr_to_float(gr_block_y(v) * GR_PIXEL);
        gr_vf z = depths ? gr_load_f(depths + (ptrdiff_t)v * GR_LANES) : z0 + (per_x * dx + per_y * dy);
        passed |= test_vector(t, plan, face, word, z, mask >> v * GR_LANES) << v * GR_LANES;
    }
    return passed;
}

/* The usual case: one sample, an ordered depth test and nothing else. Returns the new end of the records. */
static uint32_t test_simple(gr_tile *tile, const gr_run *run, uint32_t first, uint32_t end, bool trial) {
    const test t = test_of(tile, run->segment->plan, trial);
    uint32_t kept = first;
    for (uint32_t record = first; record < end; record++) {
        uint32_t place = tile->place[record];
        uint32_t mask = test_block(tile, &t, run, place, 0, tile->masks[record], NULL, false, false);
        tile->place[kept] = place;
        tile->masks[kept] = (uint16_t)mask;
        kept += mask != 0;
    }
    return kept;
}

static bool is_simple(const gr_plan *plan) {
    return is_ordered(plan->depth.compare) && !plan->tests_stencil && !plan->depth.test_bounds;
}

static void test_general(gr_tile *tile, const gr_run *run, uint32_t first, uint32_t end, const float *depths,
                         bool trial) {
    const gr_plan *plan = run->segment->plan;
    const test t = test_of(tile, plan, trial);
    bool simple = is_simple(plan) && !depths;
    for (uint32_t record = first; record < end; record++) {
        uint16_t *masks = &tile->masks[(size_t)record * gr_mask_stride(plan->samples)];
        const float *given = depths ? depths + (size_t)16 * (record - first) : NULL;
        for (uint32_t s = 0, place = tile->place[record]; s < plan->samples; s++) {
            if (!masks[s]) continue;
            masks[s] = (uint16_t)(simple ? test_block(tile, &t, run, place, s, masks[s], NULL, false, true)
                                         : test_block(tile, &t, run, place, s, masks[s], given, true, true));
        }
    }
}

static bool has_test(const gr_plan *plan) {
    return plan->depth.compare != GR_COMPARE_OFF || plan->tests_stencil || plan->depth.test_bounds;
}

static void count_samples(const gr_tile *tile, const gr_plan *plan, uint32_t first, uint32_t end) {
    uint64_t count = 0;
    for (size_t record = first; record < end; record++)
        for (uint32_t s = 0; s < plan->samples; s++)
            count += (uint32_t)__builtin_popcount(tile->masks[record * gr_mask_stride(plan->samples) + s]);
    atomic_fetch_add_explicit(plan->query, count, memory_order_relaxed);
}

void GR_ISA(gr_test_early)(gr_tile *tile, const gr_run *run, uint32_t first, bool trial) {
    const gr_plan *plan = run->segment->plan;
    if (is_simple(plan) && plan->samples == 1)
        tile->record_count = test_simple(tile, run, first, tile->record_count, trial);
    else if (has_test(plan))
        test_general(tile, run, first, tile->record_count, NULL, trial);
    if (plan->query && !trial) count_samples(tile, plan, first, tile->record_count);
}

void GR_ISA(gr_test_late)(gr_tile *tile, const gr_run *run, const gr_batch *batch, const float *depths) {
    const gr_plan *plan = run->segment->plan;
    if (has_test(plan)) test_general(tile, run, batch->first_record, batch->end_record, depths, false);
    if (plan->query) count_samples(tile, plan, batch->first_record, batch->end_record);
}
