/* The quick kernels' second stage for two-byte texels of narrow channels. A row's two texels share a lane, so one
 * multiplication weighs and adds them. */
#include "texture/sample_decode.h"
#include "texture/sample_quick.h"

/* The rows of a lane's footprints, each with the left corner in its low half. */
typedef struct rows {
    gr_vh texels[4], weights[4];
} rows;

/* Fills the level's two rows, or its one without `linear`. `whole` is as in gr_split_weight. */
GR_INLINE void load_rows(const gr_job *job, size_t i, int level, bool linear, const gr_vh *whole, rows *to) {
    const gr_quick_spot *spot = &job->spots[level][i];
    gr_vi texels[4];
    gr_vh weights[4];
    gr_fetch_spot_ahead(&job->ahead, level, spot, 2, linear);
    gr_load_spot(job->view->levels->texels, 2, spot, linear, texels);
    gr_weigh_spot(spot, linear, whole, weights);
    if (!linear) {
        to->texels[level] = (gr_vh)texels[0];
        to->weights[level] = (gr_vh)gr_weight_i(weights[0]);
        return;
    }
    GR_UNROLL
    for (int c = 0; c < 4; c += 2) {
        to->texels[2 * level + c / 2] = gr_pick_halves((gr_vh)texels[c], (gr_vh)((gr_vu)texels[c + 1] << 16));
        to->weights[2 * level + c / 2] = gr_pick_halves(weights[c], weights[c + 1]);
    }
}

/* Each channel is a loop of its own, which keeps its shift and its multiplier in registers. */
GR_INLINE void sum_channel(const rows *loaded, size_t count, int row_count, gr_view_channel channel, void *result) {
    gr_vh mask = gr_splat_h(gr_channel_max(channel.bits));
    for (size_t i = 0; i < count; i++) {
        gr_vi sum = gr_splat_i(0);
        GR_UNROLL
        for (int row = 0; row < row_count; row++) {
            gr_vh n = (gr_vh)((gr_vu)loaded[i].texels[row] >> channel.shift) & mask;
            sum += gr_dot_halves((gr_vh)gr_widen_to_byte((gr_vi)n, channel.bits), loaded[i].weights[row]);
        }
        gr_set_result(result, i, gr_byte_sum_to_unit(sum, GR_WEIGHT_ONE));
    }
}

GR_INLINE void filter_packed(gr_job *job, void *const results[4], bool linear, int levels) {
    rows loaded[GR_VECTORS];
    size_t count = job->vectors;
    for (size_t i = 0; i < count; i++) {
        gr_vh coarse = levels == 2 ? gr_byte_twice(job->chosen[i], 0) : gr_splat_h(0), fine = GR_WEIGHT_ONE - coarse;
        load_rows(job, i, 0, linear, levels == 2 ? &fine : NULL, &loaded[i]);
        if (levels == 2) load_rows(job, i, 1, linear, &coarse, &loaded[i]);
    }
    GR_EACH_BIT(c, job->channels) {
        sum_channel(loaded, count, linear ? 2 * levels : levels, job->view->channels[c], results[c]);
    }
}

#define PACKED_KERNELS(name, linear)                                                                                   \
    static void name##_one(gr_job *job, void *const results[4]) { filter_packed(job, results, linear, 1); }            \
    static void name##_two(gr_job *job, void *const results[4]) { filter_packed(job, results, linear, 2); }

PACKED_KERNELS(packed_nearest, false)
PACKED_KERNELS(packed_linear, true)

void GR_ISA(gr_filter_packed)(gr_job *job, bool two_levels, void *const results[4]) {
    static void (*const kernels[2][2])(gr_job *, void *const[4]) = {{packed_nearest_one, packed_nearest_two},
                                                                    {packed_linear_one, packed_linear_two}};
    kernels[job->linear][two_levels](job, results);
}
