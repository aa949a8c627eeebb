/* What the quick kernels share. A texel's column and row share a lane as 16-bit halves, so one operation wraps both
 * and one more makes the address. */
#ifndef GR_TEXTURE_SAMPLE_QUICK_H
#define GR_TEXTURE_SAMPLE_QUICK_H

#include "texture/sample_job.h"

/* The shape of a level. Offsets count texels. */
enum {
    GR_SHAPE_SCALE_X,
    GR_SHAPE_SCALE_Y,
    GR_SHAPE_SIZE,
    GR_SHAPE_STRIDES,
    GR_SHAPE_OFFSET,
    GR_SHAPE_SLICE_PITCH,
    GR_SHAPE_FIELDS
};

_Static_assert(GR_SHAPE_FIELDS == GR_COUNT_OF(((gr_job *)0)->quick_levels), "a table for each field");

/* A texel has 1, 2 or 4 bytes. */
GR_INLINE void gr_describe_level(const gr_view *view, int32_t number, int32_t fields[GR_SHAPE_FIELDS]) {
    const gr_level *level = &view->levels[number];
    uint32_t shift = view->bytes / 2;
    fields[GR_SHAPE_SCALE_X] = (int32_t)gr_float_bits((float)(int32_t)(level->width * 256));
    fields[GR_SHAPE_SCALE_Y] = (int32_t)gr_float_bits((float)(int32_t)(level->height * 256));
    fields[GR_SHAPE_SIZE] = (int32_t)(level->width | level->height << 16);
    fields[GR_SHAPE_STRIDES] = (int32_t)(1 | level->row_pitch >> shift << 16);
    fields[GR_SHAPE_OFFSET] = (int32_t)((level->texels - view->levels->texels) >> shift);
    fields[GR_SHAPE_SLICE_PITCH] = (int32_t)(level->slice_pitch >> shift);
}

GR_INLINE void gr_spread_level(const gr_view *view, int32_t number, gr_vi shape[GR_SHAPE_FIELDS]) {
    int32_t fields[GR_SHAPE_FIELDS];
    gr_describe_level(view, number, fields);
    GR_UNROLL
    for (int f = 0; f < GR_SHAPE_FIELDS; f++) shape[f] = gr_splat_i(fields[f]);
}

/* How many levels the lanes of a pass read. Few are at most four, which a shuffle within quads can choose among; with
 * eight lanes, that is four times as quick as one across the vector. */
typedef enum gr_variety { GR_ONE_LEVEL, GR_FEW_LEVELS, GR_MANY_LEVELS } gr_variety;

GR_INLINE gr_variety gr_pass_variety(const gr_job *job, const gr_pass *pass) {
    if (pass->level != GR_LEVEL_VARIES) return GR_ONE_LEVEL;
    return GR_LANES == 8 && job->quick_level_count <= 4 ? GR_FEW_LEVELS : GR_MANY_LEVELS;
}

/* Each index is below GR_LANES; or, with four lanes, all are the same. */
GR_INLINE gr_vi gr_level_field(const int32_t *table, gr_variety variety, gr_vi index) {
#if GR_LANES == 8
    gr_quad few = gr_quad_load(table);
    if (variety == GR_FEW_LEVELS)
        return (gr_vi)_mm256_permutevar_ps((gr_vf)_mm256_broadcastsi128_si256((__m128i)few), (gr_vraw)index);
    return (gr_vi)_mm256_permutevar8x32_epi32((gr_vraw)gr_load_i(table), (gr_vraw)index);
#elif GR_LANES == 16
    (void)variety;
    return gr_table16(table, index);
#else
    (void)variety;
    return gr_splat_i(table[index[0]]);
#endif
}

/* Each lane's level is `index + skip` after the first that gr_quick_tabulate was given. One level needs no picking. */
GR_INLINE void gr_pick_levels(const gr_job *job, gr_variety variety, int skip, gr_vi index,
                              gr_vi shape[GR_SHAPE_FIELDS]) {
    if (variety == GR_ONE_LEVEL) return;
    GR_UNROLL
    for (int f = 0; f < GR_SHAPE_FIELDS; f++) shape[f] = gr_level_field(job->quick_levels[f] + skip, variety, index);
}

/* A bilinear position has the second texel's index above its fraction. It is the same for 1 as for the float below. */
GR_INLINE gr_vi gr_quick_position(gr_vf coord, gr_vf scale, bool repeat, bool linear) {
    if (!linear) {
        gr_vf unit = repeat ? gr_fraction_f(coord) : gr_clamp_f(coord, gr_splat_f(0.0f), gr_splat_f(GR_BELOW_ONE));
        return gr_trunc_to_int(unit * scale);
    }
    if (repeat) return gr_trunc_to_int(gr_fraction_or_one(coord) * scale + 128.5f);
    return gr_trunc_to_int(gr_clamp_f(coord * scale + 128.5f, gr_splat_f(256.0f), scale));
}

GR_INLINE void gr_fetch_spot_ahead(const gr_ahead *ahead, int level, const gr_quick_spot *spot, size_t bytes,
                                   bool linear) {
    if (ahead->wanted) gr_fetch_ahead(ahead->base[level], &spot->top, linear ? &spot->bottom : &spot->top, bytes);
}

GR_BULKY void gr_load_spot(const uint8_t *base, size_t bytes, const gr_quick_spot *spot, bool linear, gr_vi texels[4]) {
    if (!linear) {
        texels[0] = gr_gather1(base, &spot->top, bytes);
        return;
    }
    GR_UNROLL
    for (int c = 0; c < 4; c += 2) {
        const gr_vi *row = c ? &spot->bottom : &spot->top;
        if (bytes == 4) {
            gr_gather2(base, row, bytes, texels + c);
        } else {
            texels[c] = gr_gather1(base, row, bytes);
            texels[c + 1] = texels[c] >> 8 * (int)bytes;
        }
    }
    if (__builtin_expect(gr_any(spot->step), 0)) {
        gr_vi step = (spot->step >> 16) + 1, right[2] = {spot->top + step, spot->bottom + step};
        texels[1] = gr_gather1(base, &right[0], bytes);
        texels[3] = gr_gather1(base, &right[1], bytes);
    }
}

/* `whole` is as in gr_split_weight. */
GR_INLINE void gr_weigh_spot(const gr_quick_spot *spot, bool linear, const gr_vh *whole, gr_vh weights[4]) {
    if (linear) {
        gr_vi fractions = (gr_vi)spot->fractions;
        gr_split_weight(whole, gr_byte_twice(fractions, 0), gr_byte_twice(fractions, 2), weights);
    } else {
        weights[0] = whole ? *whole : gr_splat_h(GR_WEIGHT_ONE);
    }
}

/* These read `spots`. sample_shadow_simd.c, and sample_packed_simd.c, whose `results` are by channel. */
void GR_ISA(gr_filter_shadow)(gr_job *job, void *result);
void GR_ISA(gr_filter_packed)(gr_job *job, bool two_levels, void *const results[4]);

/* The trilinear kernels need bytes to be shuffled, and multiplied in pairs. */
#define GR_HAS_TRILINEAR_KERNELS (GR_LANES > 4)

/* sample_trilinear_simd.c. `results` are by byte of the texel. */
void GR_ISA(gr_trilinear_sample)(gr_job *job, const gr_pass *fine, void *const results[4]);

#endif
