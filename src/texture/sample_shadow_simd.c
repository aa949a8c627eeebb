/* The quick kernels' second stage for one level of a shadow map. */
#include "texture/sample_decode.h"
#include "texture/sample_quick.h"

/* `outcomes` is as in gr_view. Depths are whole numbers, or else floats that fill their texel. */
GR_INLINE void compare_depths(gr_job *job, void *result, size_t bytes, bool linear, uint32_t outcomes) {
    const uint8_t *base = job->view->levels->texels;
    const gr_view_channel depth = job->view->channels[0];
    const gr_vi mask = gr_splat_i((int32_t)gr_channel_max(depth.bits));
    int corners = linear ? 4 : 1;
    for (size_t i = 0, count = job->vectors; i < count; i++) {
        const gr_quick_spot *spot = &job->spots[0][i];
        gr_vi texels[4];
        gr_vh weights[4], lit = gr_splat_h(0);
        gr_fetch_spot_ahead(&job->ahead, 0, spot, bytes, linear);
        gr_load_spot(base, bytes, spot, linear, texels);
        gr_weigh_spot(spot, linear, NULL, weights);
        if (depth.decode == GR_DECODE_UNORM) {
            GR_UNROLL
            for (int c = 0; c < corners; c++) texels[c] = (gr_vi)gr_to_float(texels[c] >> depth.shift & mask);
        }
        GR_UNROLL
        for (int c = 0; c < corners; c++)
            lit += weights[c] & (gr_vh)gr_compare_depths(outcomes, job->reference[i], (gr_vf)texels[c]);
        gr_set_result(result, i, (gr_vi)(gr_to_float(gr_weight_i(lit)) * (1.0f / GR_WEIGHT_ONE)));
    }
}

/* Nearly all shadow maps are read with "less or equal". */
#define SHADOW_KERNELS(name, bytes, linear)                                                                            \
    static void name(gr_job *job, void *result) { compare_depths(job, result, bytes, linear, job->view->outcomes); }   \
    static void name##_less_equal(gr_job *job, void *result) { compare_depths(job, result, bytes, linear, 3); }

SHADOW_KERNELS(shadow_nearest2, 2, false)
SHADOW_KERNELS(shadow_linear2, 2, true)
SHADOW_KERNELS(shadow_nearest4, 4, false)
SHADOW_KERNELS(shadow_linear4, 4, true)

void GR_ISA(gr_filter_shadow)(gr_job *job, void *result) {
    static void (*const kernels[2][2][2])(gr_job *, void *) = {
        {{shadow_nearest2, shadow_nearest2_less_equal}, {shadow_linear2, shadow_linear2_less_equal}},
        {{shadow_nearest4, shadow_nearest4_less_equal}, {shadow_linear4, shadow_linear4_less_equal}},
    };
    kernels[job->view->bytes == 4][job->linear][job->view->outcomes == 3](job, result);
}
