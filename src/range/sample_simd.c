/* Look-ups on ranges in vectors, which read texels as the sampler's kernels do. */
#include "texture/sample_decode.h"

#include "range/sample_kernel.h"

GR_INLINE gr_vf to_unit(const gr_view_channel *channel, gr_vf decoded) {
    if (channel->one == 255) return decoded * 3.0f * GR_THIRD_OF_255TH;
    return channel->one == 1 ? decoded : decoded / channel->one;
}

GR_INLINE void read_corners(const job *j, int end, const cell *at, int corners, gr_vf values[4][4]) {
    const gr_view *view = &j->view->texels[end];
    gr_vi start = gr_table16(j->view->level_offset, at->level), row = gr_table16(j->view->row_pitch, at->level);
    gr_vi slice = gr_table16(j->view->slice_pitch, at->level);
    gr_texels texels;
    for (int i = 0; i < corners; i++) {
        gr_vi offset = start + at->y[i] * row + at->x[i] * view->bytes;
        if (view->kind != GR_TEXTURE_2D) offset += at->slice[i] * slice;
        gr_load_texel(view->levels->texels, &offset, view->bytes, texels.words[i]);
    }
    GR_EACH_BIT(c, j->components) {
        uint32_t source = view->source[c];
        if (source >= GR_SOURCE_ZERO) {
            for (int i = 0; i < corners; i++)
                values[c][i] = (gr_vf)gr_splat_i((int32_t)gr_constant_result(view, source));
            continue;
        }
        gr_vf decoded[4];
        gr_decode_channel(&view->channels[source], &texels, corners, true, decoded);
        GR_UNROLL
        for (int i = 0; i < corners; i++) values[c][i] = to_unit(&view->channels[source], decoded[i]);
    }
}

static void read_texels(const job *j, int end, const cell *at, int corners, gr_vf values[4][4]) {
    if (corners == 4) {
        read_corners(j, end, at, 4, values);
    } else {
        read_corners(j, end, at, 1, values);
    }
}

void GR_ISA(gr_range_lookup)(const gr_range_view *view, const gr_lookup_batch *low, const gr_lookup_batch *high,
                             uint32_t *reasons) {
    look_up(view, low, high, reasons);
}
