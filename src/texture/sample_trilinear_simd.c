/* Trilinear look-ups in four-byte texels, for the state that suits the quick kernels. One load brings a row's two
 * texels, and one multiplication weighs and adds them. It takes unsigned bytes and signed bytes, so weights stay below
 * 256, and texels are lowered by 128, which lowers a whole sum by 32768. */
#include "texture/sample_quick.h"

#if GR_HAS_TRILINEAR_KERNELS

_Static_assert(GR_VECTORS <= 32, "a bit for each vector");

enum { SUM_BIAS = 128 * GR_WEIGHT_ONE };

/* One level's footprints. `x` and `y` are as gr_quick_position gives them. */
typedef struct footprints {
    gr_vi x, y, top, bottom;
    gr_vh back; /* in the low half */
} footprints;

GR_INLINE footprints locate(gr_vi x, gr_vi y, const gr_vi shape[GR_SHAPE_FIELDS], const gr_vi *slice, bool repeat) {
    gr_vi origin = shape[GR_SHAPE_OFFSET];
    if (slice) origin += *slice * shape[GR_SHAPE_SLICE_PITCH];
    gr_vh size = (gr_vh)shape[GR_SHAPE_SIZE], strides = (gr_vh)shape[GR_SHAPE_STRIDES];
    gr_vh first = gr_pick_halves((gr_vh)(x >> 8), (gr_vh)(y << 8)) - 1;
    if (repeat) first = gr_min_h(first, size - 1);
    /* At a clamped edge the second texel has no weight, so it may wrap, or lie beyond the row. */
    gr_vh back = (gr_vh)(first == size - 1) & size;
    return (footprints){x, y, origin + gr_dot_halves(first, strides),
                        origin + gr_dot_halves(gr_pick_halves(first, first + 1 - back), strides),
                        repeat ? back : gr_splat_h(0)};
}

GR_INLINE gr_vh join(gr_vi fine, gr_vi coarse) { return gr_pick_halves((gr_vh)fine, (gr_vh)((gr_vu)coarse << 16)); }

/* (weight * fraction + 128) >> 8 for a signed weight, where the fraction is the low byte of `position`. */
GR_INLINE gr_vh share(gr_vh weight, gr_vh position) {
    return (gr_vh)GR_X86(mulhrs_epi16)((gr_vraw)weight, (gr_vraw)(position << 7 & 0x7f80));
}

/* As gr_split_weight, for both levels at once. Only the finer's first corner can have all the weight. It then lends 1
 * to the corner below, which is moved to the same texel. */
GR_INLINE gr_trilinear_spot weigh(const footprints f[2], gr_vi chosen) {
    gr_vh coarse = gr_byte_twice(chosen, 0), whole = gr_pick_halves(GR_WEIGHT_ONE - coarse, coarse);
    gr_vh down = join(f[0].y, f[1].y), right = share(whole, join(f[0].x, f[1].x)), minus_left = right - whole;
    gr_vh fourth = share(right, down), minus_third = share(minus_left, down);
    gr_vh first = minus_third - minus_left, lent = first >> 8;
    return (gr_trilinear_spot){
        .rows = {{f[0].top, gr_select_i((gr_vi)lent == 0, f[0].bottom, f[0].top)}, {f[1].top, f[1].bottom}},
        .weights = {(first - lent) | (right - fourth) << 8, (lent - minus_third) | fourth << 8},
        .back = join((gr_vi)f[0].back, (gr_vi)f[1].back),
    };
}

/* Returns a bit for each vector in which some right corner wraps. There are two loops, since one would be a chain of
 * dependent operations too long to overlap with the next. */
GR_INLINE uint32_t find_spots(gr_job *job, const gr_pass *fine, bool repeat, gr_variety variety) {
    const uint8_t *u = job->quick_coords[0], *v = job->quick_coords[1];
    const gr_vi *chosen = job->chosen, *slice = fine->slice, first = gr_splat_i(job->quick_first_level);
    size_t count = job->vectors;
    uint32_t wrapped = 0;
    gr_vi shape[2][GR_SHAPE_FIELDS];
    if (variety == GR_ONE_LEVEL) {
        gr_spread_level(job->view, fine->level, shape[0]);
        gr_spread_level(job->view, fine->level + 1, shape[1]);
    }
    for (size_t i = 0; i < count; i++) {
        gr_vf at[2] = {gr_load_f(u + i * sizeof(gr_vf)), gr_load_f(v + i * sizeof(gr_vf))};
        GR_UNROLL
        for (int l = 0; l < 2; l++) {
            gr_pick_levels(job, variety, l, (chosen[i] >> 8) - first, shape[l]);
            job->trilinear[i].rows[l][0] = gr_quick_position(at[0], (gr_vf)shape[l][GR_SHAPE_SCALE_X], repeat, true);
            job->trilinear[i].rows[l][1] = gr_quick_position(at[1], (gr_vf)shape[l][GR_SHAPE_SCALE_Y], repeat, true);
        }
    }
    for (size_t i = 0; i < count; i++) {
        gr_trilinear_spot *spot = &job->trilinear[i];
        footprints f[2];
        GR_UNROLL
        for (int l = 0; l < 2; l++) {
            gr_pick_levels(job, variety, l, (chosen[i] >> 8) - first, shape[l]);
            f[l] = locate(spot->rows[l][0], spot->rows[l][1], shape[l], slice ? &slice[i] : NULL, repeat);
        }
        *spot = weigh(f, chosen[i]);
        wrapped |= (uint32_t)gr_any((gr_vi)spot->back > 0) << i;
    }
    return wrapped;
}

#define SPOT_KERNELS(name, repeat)                                                                                     \
    static uint32_t name(gr_job *job, const gr_pass *fine) { return find_spots(job, fine, repeat, GR_ONE_LEVEL); }     \
    static uint32_t name##_few(gr_job *job, const gr_pass *fine) {                                                     \
        return find_spots(job, fine, repeat, GR_FEW_LEVELS);                                                           \
    }                                                                                                                  \
    static uint32_t name##_many(gr_job *job, const gr_pass *fine) {                                                    \
        return find_spots(job, fine, repeat, GR_MANY_LEVELS);                                                          \
    }

SPOT_KERNELS(trilinear_clamp, false)
SPOT_KERNELS(trilinear_repeat, true)

GR_INLINE gr_vraw shuffle_bytes(gr_vi x, gr_vi pick) { return GR_X86(shuffle_epi8)((gr_vraw)x, (gr_vraw)pick); }

/* `pairs` has the left and the right texel of two lanes in each quad: lanes 0 and 1, or for `half` 1, lanes 2 and 3.
 * Gives each lane's four sums. */
GR_INLINE gr_vh weigh_pairs(gr_vi pairs, gr_vh weights, int level, int half) {
    gr_vi by_channel = {GR_QUAD_REPEAT(0x05010400, 0x07030602, 0x0d090c08, 0x0f0b0e0a)};
    gr_vi by_lane = {GR_QUAD_REPEAT(0x01000100, 0x01000100, 0x05040504, 0x05040504)};
    gr_vraw spread = shuffle_bytes((gr_vi)weights, by_lane + (2 * level + 8 * half) * 0x01010101);
    return (gr_vh)GR_X86(maddubs_epi16)(spread, shuffle_bytes(pairs ^ (int32_t)0x80808080, by_channel));
}

/* `wraps`: the right texels are loaded apart from the left ones. */
GR_INLINE void load_pairs(const uint8_t *base, const gr_trilinear_spot *spot, int level, int row, bool wraps,
                          gr_vi pairs[2]) {
    const gr_vi *left = &spot->rows[level][row];
    pairs[0] = (gr_vi)gr_gather_half(base, left, 4, 0);
    pairs[1] = (gr_vi)gr_gather_half(base, left, 4, 2);
    if (!wraps) return;
    gr_vi offsets = *left + 1 - ((gr_vi)spot->back >> 16 * level & 0xffff), right = gr_gather1(base, &offsets, 4);
    pairs[0] = GR_QUAD_MIX(pairs[0], right, 0, GR_LANES, 2, GR_LANES + 1);
    pairs[1] = GR_QUAD_MIX(pairs[1], right, 0, GR_LANES + 2, 2, GR_LANES + 3);
}

/* Gives each lane's lowered sums of bytes 0 and 1, and of bytes 2 and 3. */
GR_BULKY void sum_spot(const uint8_t *base, const gr_trilinear_spot *spot, bool wraps, gr_vh sums[2]) {
    gr_vh halves[2] = {gr_splat_h(0), gr_splat_h(0)};
    GR_UNROLL
    for (int k = 0; k < 4; k++) {
        gr_vi pairs[2];
        load_pairs(base, spot, k / 2, k % 2, wraps, pairs);
        halves[0] += weigh_pairs(pairs[0], spot->weights[k % 2], k / 2, 0);
        halves[1] += weigh_pairs(pairs[1], spot->weights[k % 2], k / 2, 1);
    }
    sums[0] = (gr_vh)GR_QUAD_MIX((gr_vf)halves[0], (gr_vf)halves[1], 0, 2, GR_LANES, GR_LANES + 2);
    sums[1] = (gr_vh)GR_QUAD_MIX((gr_vf)halves[0], (gr_vf)halves[1], 1, 3, GR_LANES + 1, GR_LANES + 3);
}

/* As gr_byte_sum_to_unit. The float made of `raised` is 2^23 + 3 sum, and the fused operation rounds only once. */
GR_INLINE void write_sums(void *const to[4], size_t i, const gr_vh sums[2]) {
    const float scale = GR_THIRD_OF_255TH / GR_WEIGHT_ONE;
    GR_UNROLL
    for (int byte = 0; byte < 4; byte++) {
        gr_vi tripled = (gr_vi)GR_X86(madd_epi16)((gr_vraw)sums[byte / 2], (gr_vraw)gr_splat_i(3 << 16 * (byte % 2)));
        gr_vf raised = (gr_vf)(tripled + (0x4b000000 + 3 * SUM_BIAS));
        gr_set_result(to[byte], i, (gr_vi)GR_X86(fmadd_ps)(raised, gr_splat_f(scale), gr_splat_f(-0x1p23f * scale)));
    }
}

/* `vectors` has a bit for each to filter. */
GR_INLINE void filter_spots(gr_job *job, uint32_t vectors, bool wraps, void *const results[4]) {
    const uint8_t *base = job->view->levels->texels;
    const gr_ahead ahead = job->ahead;
    gr_vi unwanted[GR_VECTORS];
    void *to[4];
    GR_UNROLL
    for (int byte = 0; byte < 4; byte++) to[byte] = results[byte] ? results[byte] : unwanted;
    GR_EACH_BIT(i, vectors) {
        const gr_trilinear_spot *spot = &job->trilinear[i];
        gr_vh sums[2];
        if (ahead.wanted) {
            gr_fetch_ahead(ahead.base[0], &spot->rows[0][0], &spot->rows[0][1], 4);
            gr_fetch_ahead(ahead.base[1], &spot->rows[1][0], &spot->rows[1][1], 4);
        }
        sum_spot(base, spot, wraps, sums);
        write_sums(to, i, sums);
    }
}

static __attribute__((noinline)) void filter_trilinear(gr_job *job, uint32_t vectors, void *const results[4]) {
    filter_spots(job, vectors, false, results);
}

static __attribute__((noinline)) void filter_wrapped(gr_job *job, uint32_t vectors, void *const results[4]) {
    filter_spots(job, vectors, true, results);
}

void GR_ISA(gr_trilinear_sample)(gr_job *job, const gr_pass *fine, void *const results[4]) {
    static uint32_t (*const kernels[2][3])(gr_job *, const gr_pass *) = {
        {trilinear_clamp, trilinear_clamp_few, trilinear_clamp_many},
        {trilinear_repeat, trilinear_repeat_few, trilinear_repeat_many},
    };
    uint32_t wrapped = kernels[job->addressing == GR_ADDRESSING_REPEAT][gr_pass_variety(job, fine)](job, fine);
    filter_trilinear(job, (uint32_t)((UINT64_C(1) << job->vectors) - 1) & ~wrapped, results);
    if (wrapped) filter_wrapped(job, wrapped, results);
}

#endif
