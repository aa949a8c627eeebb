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
    gr_vf scale; /* see `depth_code` */
    gr_vi offset;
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

/* The four ordered comparisons as one: greater is the opposite of less or equal. */
GR_INLINE gr_vi ordered(const test *t, gr_vi incoming, gr_vi stored) {
    return (incoming + t->lenience < stored) ^ t->turn;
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
    tile->horizon.known &= !writes || gr_wants_less(plan);
    return (test){.depth = planes,
                  .stencil = plan->stencil_bit >= 32 ? planes + GR_TILE_PIXELS : planes,
                  .sample_words = tile->sample_words[GR_DEPTH_TARGET],
                  .depth_bits = gr_splat_i(bits),
                  .written_bits = gr_splat_i(writes ? bits : 0),
                  .low = gr_splat_f(plan->min_depth),
                  .high = gr_splat_f(plan->max_depth),
                  .scale = gr_splat_f(wide ? 0 : (float)bits),
                  .offset = gr_splat_i(wide                     ? 0
                                       : plan->depth_bits == 24 ? 0x3e800001
                                                                : INT32_MAX),
                  .compare = comparison_of(compare),
                  .turn = gr_splat_i(compare >= GR_COMPARE_GREATER ? -1 : 0),
                  .lenience = gr_splat_i(compare == GR_COMPARE_LESS || compare == GR_COMPARE_GREATER_EQUAL ? 0 : -1),
                  .stencil_shift = plan->stencil_bit % 32,
                  .writes_stencil = plan->writes_stencil};
}

#if defined(GR_X86) && GR_LANES == 4
/* Exactly round(z * (2^bits - 1)): z * 2^bits is exact, and taking z away again lowers its nearest integer by one if
 * z is more than the distance down to the half below. */
GR_INLINE gr_vi depth_code(const test *t, gr_vf z) {
    z = gr_clamp_f(z, t->low, t->high);
    if (!t->offset[0]) return (gr_vi)z;
    gr_vf scaled = z * (t->scale + 1);
    gr_vi nearest = gr_round_to_int(scaled);
    return nearest + (scaled - gr_to_float(nearest) + 0.5f < z);
}
#else
/* Exactly round(z * (2^bits - 1)). Up to 2^23, a fused sum with 2^23 leaves that in its low bits. Above, at 24 bits,
 * it is the bits of z less an offset, as float depth is. Where one of the two is wrong it is the smaller. */
GR_INLINE gr_vi depth_code(const test *t, gr_vf z) {
    const gr_vf big = gr_splat_f(0x1p23f);
    z = gr_clamp_f(z, t->low, t->high);
#ifdef GR_X86
    gr_vf sum = GR_X86(fmadd_ps)(z, t->scale, big);
#else
    gr_vf sum = (gr_vf)vfmaq_f32((float32x4_t)big, (float32x4_t)z, (float32x4_t)t->scale);
#endif
    return gr_max_i((gr_vi)sum - (gr_vi)big, (gr_vi)z - t->offset);
}
#endif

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

/* Each of these tests one vector of the block at `word`, and gives the pixels of `mask` that pass. */
GR_INLINE uint32_t test_any(const test *t, const gr_plan *plan, const gr_stencil_face *face, size_t word, int v,
                            gr_vf z, uint32_t mask) {
    word += (size_t)v * GR_LANES;
    gr_vi code = depth_code(t, z), stored = gr_load_i(t->depth + word) & t->depth_bits;
    gr_vi pass = gr_mask_from_bits(mask >> v * GR_LANES), failed = fails(&t->compare, code, stored);
    if (plan->depth.test_bounds)
        pass &= (stored >= (int32_t)plan->bound_codes[0]) & (stored <= (int32_t)plan->bound_codes[1]);
    if (face->compare != GR_COMPARE_OFF) failed |= test_stencil(t, face, word, pass, failed);
    pass &= ~failed;
    gr_store_i(t->depth + word, gr_load_i(t->depth + word) ^ ((code ^ stored) & pass & t->written_bits));
    return gr_sign_bits(pass) << v * GR_LANES;
}

GR_INLINE uint32_t test_ordered(const test *t, size_t word, int v, gr_vi code, uint32_t mask, bool writes) {
    uint32_t *at = t->depth + word + (size_t)v * GR_LANES;
    gr_vi old = gr_load_i(at), stored = old & t->depth_bits;
    gr_vi passing = ordered(t, code, stored), next = (old ^ stored) | code;
    if (!writes) return gr_sign_bits(passing) << v * GR_LANES & mask;
#if GR_LANES == 8
    gr_vi pass = passing & (gr_vi)((gr_vu)gr_splat_i((int32_t)mask) << (31 - 8 * v - gr_lane_numbers()));
    gr_store_f(at, _mm256_blendv_ps((gr_vf)old, (gr_vf)next, (gr_vf)pass));
#else
    gr_vi pass = passing & gr_mask_from_bits(mask >> v * GR_LANES);
    gr_store_i(at, gr_select_i(pass, next, old));
#endif
    return gr_sign_bits(pass) << v * GR_LANES;
}

/* A triangle's depth plane, and a block's first pixel as seen from its vertex 0. */
typedef struct slope {
    gr_vf z, per_x, per_y, x, y;
} slope;

GR_INLINE slope slope_at(const gr_tile *tile, uint32_t place) {
    size_t prim = place >> 8, block = place & 0xff;
    return (slope){gr_splat_f(tile->z[prim]), gr_splat_f(tile->per_x[prim]), gr_splat_f(tile->per_y[prim]),
                   gr_splat_f(tile->origin_x[prim]) + tile->quad_at[4 * block][0],
                   gr_splat_f(tile->origin_y[prim]) + tile->quad_at[4 * block][1]};
}

/* Where one sample of each pixel lies, in subpixels from a block's first pixel. */
typedef struct pattern {
    gr_vf x[GR_BLOCK_VECTORS], y[GR_BLOCK_VECTORS];
} pattern;

GR_INLINE void find_patterns(const gr_plan *plan, uint32_t samples, pattern *patterns) {
    for (uint32_t s = 0; s < samples; s++) {
        gr_sample_offset offset = samples == 1 ? (gr_sample_offset){0, 0} : plan->sample_offsets[s];
        GR_UNROLL
        for (int v = 0; v < GR_BLOCK_VECTORS; v++) {
            patterns[s].x[v] = gr_to_float(gr_block_x(v) * GR_PIXEL + offset.x);
            patterns[s].y[v] = gr_to_float(gr_block_y(v) * GR_PIXEL + offset.y);
        }
    }
}

/* The lower half of a block has the columns of the upper, so they share that product. */
GR_INLINE gr_vf depth_at(const slope *s, const pattern *p, int v) {
    return s->z + (s->per_x * (s->x + p->x[GR_LANES == 4 ? v % 2 : 0]) + s->per_y * (s->y + p->y[v]));
}

/* A loop of its own: joined to the test, each block's chain of steps is too long for the CPU to overlap the next. */
GR_INLINE void find_codes(const gr_tile *tile, const test *t, const pattern *patterns, size_t first, size_t end,
                          uint32_t samples, gr_vi *restrict codes) {
    for (size_t record = first; record < end; record++) {
        slope plane = slope_at(tile, tile->place[record]);
        for (size_t s = 0; s < samples; s++) {
            GR_UNROLL
            for (int v = 0; v < GR_BLOCK_VECTORS; v++) *codes++ = depth_code(t, depth_at(&plane, &patterns[s], v));
        }
    }
}

/* Moves the records from `first` to `kept`, less those that fail if it `packs`, and returns their new end. */
GR_INLINE size_t test_codes(gr_tile *tile, const test *t, const gr_vi *codes, size_t first, size_t end, size_t kept,
                            uint32_t samples, bool writes, bool packs) {
    size_t stride = gr_mask_stride(samples);
    for (size_t record = first; record < end; record++) {
        uint32_t place = tile->place[record], any = !packs;
        for (size_t s = 0, word = (size_t)16 * (place & 0xff); s < samples; s++, word += t->sample_words) {
            uint32_t mask = tile->masks[record * stride + s], passed = 0;
            GR_UNROLL
            for (int v = 0; v < GR_BLOCK_VECTORS; v++) passed |= test_ordered(t, word, v, *codes++, mask, writes);
            tile->masks[kept * stride + s] = (uint16_t)passed;
            any |= passed;
        }
        memmove(&tile->masks[kept * stride + samples], &tile->masks[record * stride + samples],
                (stride - samples) * sizeof(uint16_t));
        tile->place[kept] = place;
        kept += any != 0;
    }
    return kept;
}

/* The usual case: an ordered depth test and nothing else. Returns the new end of the records. */
GR_INLINE uint32_t test_simple(gr_tile *tile, const gr_plan *plan, uint32_t first, uint32_t end, uint32_t samples,
                               bool writes, bool packs) {
    enum { BLOCKS_AT_ONCE = 32 };
    const test t = test_of(tile, plan, !writes);
    pattern patterns[GR_MAX_SAMPLES];
    find_patterns(plan, samples, patterns);
    size_t kept = first;
    for (uint32_t next; first < end; first = next) {
        gr_vi codes[BLOCKS_AT_ONCE * GR_BLOCK_VECTORS];
        next = gr_min_u32(end, first + BLOCKS_AT_ONCE / samples);
        find_codes(tile, &t, patterns, first, next, samples, codes);
        kept = test_codes(tile, &t, codes, first, next, kept, samples, writes, packs);
    }
    return (uint32_t)kept;
}

static bool is_simple(const gr_plan *plan) {
    return is_ordered(plan->depth.compare) && !plan->tests_stencil && !plan->depth.test_bounds;
}

/* `depths` are the shader's, or NULL. */
static void test_general(gr_tile *tile, const gr_run *run, uint32_t first, uint32_t end, const float *depths,
                         bool trial) {
    const gr_plan *plan = run->segment->plan;
    const test t = test_of(tile, plan, trial);
    pattern patterns[GR_MAX_SAMPLES];
    find_patterns(plan, plan->samples, patterns);
    for (size_t record = first; record < end; record++) {
        uint32_t place = tile->place[record];
        uint16_t *masks = &tile->masks[record * gr_mask_stride(plan->samples)];
        const gr_stencil_face *face = &plan->stencil[gr_run_prim(run, place)->flags & GR_PRIM_BACK];
        slope plane = slope_at(tile, place);
        for (size_t s = 0, word = (size_t)16 * (place & 0xff); s < plan->samples; s++, word += t.sample_words) {
            if (!masks[s]) continue;
            uint32_t passed = 0;
            GR_UNROLL
            for (int v = 0; v < GR_BLOCK_VECTORS; v++) {
                gr_vf z = depths ? gr_load_f(depths + 16 * (record - first) + (size_t)v * GR_LANES)
                                 : depth_at(&plane, &patterns[s], v);
                passed |= test_any(&t, plan, face, word, v, z, masks[s]);
            }
            masks[s] = (uint16_t)passed;
        }
    }
}

GR_INLINE uint32_t test_samples(gr_tile *tile, const gr_plan *plan, uint32_t first, uint32_t end, uint32_t samples,
                                bool writes, bool packs) {
    return writes ? test_simple(tile, plan, first, end, samples, true, packs)
                  : test_simple(tile, plan, first, end, samples, false, packs);
}

static uint32_t test_records(gr_tile *tile, const gr_plan *plan, uint32_t first, uint32_t end, bool writes,
                             bool packs) {
    if (plan->samples == 1) return test_samples(tile, plan, first, end, 1, writes, packs);
    if (plan->samples == 4) return test_samples(tile, plan, first, end, 4, writes, packs);
    return test_samples(tile, plan, first, end, plan->samples, writes, packs);
}

void GR_ISA(gr_depth_codes)(gr_tile *tile, const gr_plan *plan, const float *depths, uint32_t count, int32_t *codes) {
    const test t = test_of(tile, plan, true);
    for (uint32_t i = 0; i < count; i += GR_LANES) gr_store_i(codes + i, depth_code(&t, gr_load_f(depths + i)));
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
    if (is_simple(plan))
        tile->record_count = test_records(tile, plan, first, tile->record_count, plan->depth.write && !trial, true);
    else if (has_test(plan))
        test_general(tile, run, first, tile->record_count, NULL, trial);
    if (plan->depth.write) tile->horizon.writes += tile->record_count - first;
    if (plan->query && !trial) count_samples(tile, plan, first, tile->record_count);
}

void GR_ISA(gr_test_late)(gr_tile *tile, const gr_run *run, const gr_batch *batch, const float *depths) {
    const gr_plan *plan = run->segment->plan;
    if (is_simple(plan) && !depths)
        test_records(tile, plan, batch->first_record, batch->end_record, plan->depth.write, false);
    else if (has_test(plan))
        test_general(tile, run, batch->first_record, batch->end_record, depths, false);
    if (plan->query) count_samples(tile, plan, batch->first_record, batch->end_record);
}
