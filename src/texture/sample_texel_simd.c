/* Reading the texels of a pass and adding them to the sums. Sums of whole numbers are exact, so each kernel may take
 * the narrowest type that holds them. */
#include "texture/sample_decode.h"

/* Bytes: a footprint's sum is at most 255 * 256, so two channels share each lane. */

GR_INLINE void add_halves(gr_job *job, const gr_pass *pass, size_t i, gr_vh even, gr_vh odd) {
    if (pass->tap) {
        gr_add_tap(job->sums.totals[i], even, odd, pass->tap[i]);
        return;
    }
    gr_vh *sums = job->sums.bytes[i];
    if (!pass->first) {
        even += sums[0];
        odd += sums[1];
    }
    sums[0] = even;
    sums[1] = odd;
}

GR_INLINE void load_short_texels(const gr_job *job, const uint8_t *base, size_t i, uint32_t bytes, int count,
                                 gr_vi texels[4]) {
    const gr_vi *offsets = job->corners[i].offset;
    if (count == 1) {
        texels[0] = gr_gather1(base, offsets, 1);
        return;
    }
    gr_load_short_row(base, offsets, bytes, false, texels);
    gr_load_short_row(base, offsets + 2, bytes, false, texels + 2);
    if (__builtin_expect(job->split[i], 0)) {
        texels[1] = gr_gather1(base, offsets + 1, 1);
        texels[3] = gr_gather1(base, offsets + 3, 1);
    }
}

GR_INLINE void add_aligned(gr_job *job, const gr_pass *pass, size_t i, const gr_vi texels[4], int count) {
    gr_vh even = gr_splat_h(0), odd = even;
    GR_UNROLL
    for (int c = 0; c < count; c++) {
        gr_vh weight = job->corners[i].weight[c];
        even += ((gr_vh)texels[c] & 255) * weight;
        odd += ((gr_vh)texels[c] >> 8) * weight;
    }
    add_halves(job, pass, i, even, odd);
}

GR_INLINE gr_vh join_halves(gr_vi low, gr_vi high) { return (gr_vh)(((gr_vu)low & 0xffff) | (gr_vu)high << 16); }

/* A row's two texels share a lane. Channel N's sum takes the place of byte N. */
GR_INLINE void add_packed(gr_job *job, const gr_pass *pass, size_t i, const gr_vi texels[4], int count) {
    const gr_vh *weight = job->corners[i].weight;
    gr_vh rows[2], weights[2];
    gr_vi sums[4];
    GR_UNROLL
    for (int c = 0; c < count; c += 2) {
        rows[c / 2] = count == 1 ? (gr_vh)texels[0] : join_halves(texels[c], texels[c + 1]);
        weights[c / 2] = join_halves((gr_vi)weight[c], count == 1 ? gr_splat_i(0) : (gr_vi)weight[c + 1]);
    }
    GR_UNROLL
    for (int k = 0; k < 4; k++) {
        const gr_view_channel *channel = &job->view->channels[k];
        gr_vh sum = gr_splat_h(0), mask = gr_splat_h((1u << channel->bits) - 1);
        GR_UNROLL
        for (int row = 0; 2 * row < count; row++) {
            if (!(job->channels >> k & 1)) continue;
            gr_vh n = (gr_vh)((gr_vu)rows[row] >> channel->shift) & mask;
            sum += (gr_vh)gr_widen_to_byte((gr_vi)n, channel->bits) * weights[row];
        }
        sums[k] = (gr_vi)((gr_vu)sum + ((gr_vu)sum >> 16));
    }
    add_halves(job, pass, i, join_halves(sums[0], sums[2]), join_halves(sums[1], sums[3]));
}

/* Wider numbers */

/* Up to 16 bits times a weight is exact in a float. */
GR_INLINE void add_whole(gr_job *job, const gr_pass *pass, size_t i, uint32_t channel, const gr_vf values[4],
                         const gr_vf weights[4], int count) {
    gr_vf sum = values[0] * weights[0];
    GR_UNROLL
    for (int c = 1; c < count; c++) sum += values[c] * weights[c];
    if (!pass->tap) {
        job->sums.fixed[i][channel] = sum + (pass->first ? gr_splat_f(0.0f) : job->sums.fixed[i][channel]);
        return;
    }
    GR_UNROLL
    for (int half = 0; half < 2; half++)
        job->sums.wide[i][channel][half] += gr_widen(sum, half) * gr_widen(gr_to_float(pass->tap[i]), half);
}

GR_INLINE void float_weights(const gr_job *job, size_t i, int count, gr_vf weights[4]) {
    GR_UNROLL
    for (int c = 0; c < count; c++) weights[c] = gr_to_float(gr_weight_i(job->corners[i].weight[c]));
}

GR_INLINE void add_srgb(gr_job *job, const gr_pass *pass, size_t i, const gr_vi texels[4], int count) {
    gr_vf weights[4], values[4];
    float_weights(job, i, count, weights);
    GR_EACH_BIT(k, job->channels) {
        uint32_t shift = job->view->channels[k].shift;
        GR_UNROLL
        for (int c = 0; c < count; c++) {
            values[c] = k < 3 ? gr_byte_table(gr_srgb_decode_table, &texels[c], shift / 8)
                              : gr_to_float(texels[c] >> shift & 255);
        }
        add_whole(job, pass, i, k, values, weights, count);
    }
}

GR_INLINE void add_fixed(gr_job *job, const gr_pass *pass, size_t i, const gr_texels *texels, int count) {
    gr_vf weights[4], values[4];
    float_weights(job, i, count, weights);
    GR_EACH_BIT(k, job->channels) {
        gr_decode_channel(&job->view->channels[k], texels, count, false, values);
        add_whole(job, pass, i, k, values, weights, count);
    }
}

/* A texel of no weight becomes -0, which changes no sum. */
GR_INLINE void add_small_floats(gr_job *job, const gr_pass *pass, size_t i, const gr_texels *texels, int count) {
    gr_vf weights[4], values[4], tap = pass->tap ? gr_to_float(pass->tap[i]) : gr_splat_f(GR_TAPS_ONE);
    gr_vi unused[4];
    float_weights(job, i, count, weights);
    GR_UNROLL
    for (int c = 0; c < count; c++) unused[c] = (gr_vi)(weights[c] * tap) == 0;
    GR_EACH_BIT(k, job->channels) {
        gr_view_channel channel = job->view->channels[k];
        channel.decode = GR_DECODE_SMALL_FLOAT;
        gr_decode_channel(&channel, texels, count, false, values);
        gr_vf sum = gr_splat_f(-0.0f);
        GR_UNROLL
        for (int c = 0; c < count; c++) sum += gr_select_f(unused[c], gr_splat_f(-0.0f), values[c] * weights[c]);
        gr_vd *sums = job->sums.wide[i][k];
        GR_UNROLL
        for (int half = 0; half < 2; half++) {
            gr_vd weighted = gr_widen(sum, half) * gr_widen(tap, half);
            sums[half] = pass->first ? weighted : sums[half] + weighted;
        }
    }
}

GR_INLINE void add_floats(gr_job *job, const gr_pass *pass, size_t i, const gr_texels *texels, int count) {
    gr_vf weights[4], values[4];
    gr_vd shares[4][2];
    gr_vi unused[4];
    float_weights(job, i, count, weights);
    GR_UNROLL
    for (int c = 0; c < count; c++) {
        gr_vf share = weights[c] * (pass->tap ? gr_to_float(pass->tap[i]) : gr_splat_f(GR_TAPS_ONE));
        unused[c] = (gr_vi)share == 0;
        shares[c][0] = gr_widen(share, 0);
        shares[c][1] = gr_widen(share, 1);
    }
    GR_EACH_BIT(k, job->channels) {
        gr_decode_channel(&job->view->channels[k], texels, count, false, values);
        gr_vd *sums = job->sums.wide[i][k], start = -(gr_vd){0};
        gr_vd first = pass->first ? start : sums[0], second = pass->first ? start : sums[1];
        GR_UNROLL
        for (int c = 0; c < count; c++) {
            gr_vf value = gr_select_f(unused[c], gr_splat_f(-0.0f), values[c]);
            first += gr_widen(value, 0) * shares[c][0];
            second += gr_widen(value, 1) * shares[c][1];
        }
        sums[0] = first;
        sums[1] = second;
    }
}

GR_INLINE void add_shadow(gr_job *job, const gr_pass *pass, size_t i, const gr_texels *texels, int count) {
    gr_vf depths[4];
    gr_decode_channel(&job->view->channels[0], texels, count, false, depths);
    gr_vh lit = gr_splat_h(0);
    GR_UNROLL
    for (int c = 0; c < count; c++)
        lit += job->corners[i].weight[c] & (gr_vh)gr_compare_depths(job->view->outcomes, job->reference[i], depths[c]);
    add_halves(job, pass, i, lit, gr_splat_h(0));
}

GR_INLINE void add_texels(gr_job *job, const gr_pass *shared_pass, gr_texel_path path, int count) {
    const gr_pass pass = *shared_pass;
    const uint8_t *base = job->view->levels->texels;
    uint32_t bytes = path == GR_TEXELS_BYTES4 || path == GR_TEXELS_SRGB4 ? 4 : job->view->bytes;
    for (uint32_t k = 0, active = pass.active->count; k < active; k++) {
        size_t i = pass.active->vectors[k];
        const gr_vi *offsets = job->corners[i].offset;
        if (job->ahead.wanted) gr_fetch_ahead(job->ahead.base[pass.round != 0], offsets, offsets + count - 1, 1);
        if (path <= GR_TEXELS_SRGB4) {
            gr_vi texels[4];
            load_short_texels(job, base, i, bytes, count, texels);
            if (path == GR_TEXELS_BYTES4 || path == GR_TEXELS_BYTES) add_aligned(job, &pass, i, texels, count);
            if (path == GR_TEXELS_PACKED) add_packed(job, &pass, i, texels, count);
            if (path == GR_TEXELS_SRGB4) add_srgb(job, &pass, i, texels, count);
        } else {
            gr_texels texels;
            gr_load_texels(job, i, count, &texels);
            if (path == GR_TEXELS_FIXED) add_fixed(job, &pass, i, &texels, count);
            if (path == GR_TEXELS_SMALL_FLOAT) add_small_floats(job, &pass, i, &texels, count);
            if (path == GR_TEXELS_FLOAT) add_floats(job, &pass, i, &texels, count);
            if (path == GR_TEXELS_SHADOW) add_shadow(job, &pass, i, &texels, count);
        }
    }
}

#define TEXEL_KERNELS(name, path)                                                                                      \
    static void name##_nearest(gr_job *job, const gr_pass *pass) { add_texels(job, pass, path, 1); }                   \
    static void name##_linear(gr_job *job, const gr_pass *pass) { add_texels(job, pass, path, 4); }

TEXEL_KERNELS(bytes4, GR_TEXELS_BYTES4)
TEXEL_KERNELS(bytes, GR_TEXELS_BYTES)
TEXEL_KERNELS(packed, GR_TEXELS_PACKED)
TEXEL_KERNELS(srgb4, GR_TEXELS_SRGB4)
TEXEL_KERNELS(fixed, GR_TEXELS_FIXED)
TEXEL_KERNELS(small, GR_TEXELS_SMALL_FLOAT)
TEXEL_KERNELS(floats, GR_TEXELS_FLOAT)
TEXEL_KERNELS(shadow, GR_TEXELS_SHADOW)

void GR_ISA(gr_add_texels)(gr_job *job, const gr_pass *pass) {
    static void (*const kernels[GR_TEXELS_INTEGER][2])(gr_job *, const gr_pass *) = {
        [GR_TEXELS_BYTES4] = {bytes4_nearest, bytes4_linear},    [GR_TEXELS_BYTES] = {bytes_nearest, bytes_linear},
        [GR_TEXELS_PACKED] = {packed_nearest, packed_linear},    [GR_TEXELS_SRGB4] = {srgb4_nearest, srgb4_linear},
        [GR_TEXELS_FIXED] = {fixed_nearest, fixed_linear},       [GR_TEXELS_FLOAT] = {floats_nearest, floats_linear},
        [GR_TEXELS_SMALL_FLOAT] = {small_nearest, small_linear}, [GR_TEXELS_SHADOW] = {shadow_nearest, shadow_linear},
    };
    /* Taps only ever add. Floats start from -0 instead, which their kernel sees to. */
    if (pass->first && pass->tap && !gr_view_sums_floats(job->view)) {
        bool wide = job->view->path == GR_TEXELS_SRGB4 || job->view->path == GR_TEXELS_FIXED;
        memset(&job->sums, 0, job->vectors * (wide ? sizeof job->sums.wide[0] : sizeof job->sums.totals[0]));
    }
    kernels[job->view->path][job->linear](job, pass);
}
