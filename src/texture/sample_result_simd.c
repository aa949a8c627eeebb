/* From sums or single texels to a batch's results, and the references of shadow look-ups. */
#include "texture/sample_decode.h"

/* As gr_float_to_depth. Adding a large power of two rounds to a whole number, and a float from 2^23 up is one already.
 * The only tie is at z = 0.5, where even is also up. */
GR_INLINE gr_vf to_depth_units(gr_vf z, float one) {
    z = gr_clamp_f(z, gr_splat_f(0.0f), gr_splat_f(1.0f));
#if GR_LANES > 4
    gr_vf product = z * one, small = GR_X86(fmadd_ps)(z, gr_splat_f(one), gr_splat_f(0x1p23f)) - 0x1p23f;
    return gr_select_f(product < 0x1p23f, small, product);
#else
    gr_vd units[2];
    GR_UNROLL
    for (int half = 0; half < 2; half++) units[half] = (gr_widen(z, half) * (double)one + 0x1p52) - 0x1p52;
    return gr_narrow(units[0], units[1]);
#endif
}

/* As gr_depth_units. */
void GR_ISA(gr_find_references)(gr_job *job) {
    const gr_view_channel depth = job->view->channels[0];
    const void *references = job->batch->reference;
    for (size_t i = 0, count = job->vectors; i < count; i++) {
        gr_vf z = (gr_vf)gr_operand(references, i);
        job->reference[i] = depth.decode == GR_DECODE_UNORM ? to_depth_units(z, depth.one) : z * depth.one;
    }
}

static gr_vi border_passes(const gr_job *job, size_t i) {
    gr_vf border = gr_splat_f(gr_depth_units(job->view, job->view->border.f[0]));
    return gr_compare_depths(job->view->outcomes, job->reference[i], border);
}

GR_INLINE gr_vi canonical(gr_vf x) { return gr_select_i(gr_is_number(x), (gr_vi)x, gr_splat_i((int32_t)GR_NAN_BITS)); }

static void finish_bytes(const gr_job *job, uint32_t channel, void *result) {
    size_t byte = job->view->path == GR_TEXELS_PACKED ? channel : job->view->channels[channel].shift / 8u;
    size_t count = job->vectors;
    if (job->anisotropic) {
        for (size_t i = 0; i < count; i++)
            gr_set_result(result, i, gr_byte_sum_to_unit(job->sums.totals[i][byte], GR_TOTAL_ONE));
    } else if (byte < 2) {
        for (size_t i = 0; i < count; i++)
            gr_set_result(result, i, gr_byte_sum_to_unit((gr_vi)job->sums.bytes[i][byte] & 0xffff, GR_WEIGHT_ONE));
    } else {
        for (size_t i = 0; i < count; i++)
            gr_set_result(result, i, gr_byte_sum_to_unit(gr_weight_i(job->sums.bytes[i][byte - 2]), GR_WEIGHT_ONE));
    }
}

static void finish_shadow(const gr_job *job, void *result) {
    for (size_t i = 0; i < job->vectors; i++) {
        gr_vi lit = job->anisotropic ? job->sums.totals[i][0] : gr_weight_i(job->sums.bytes[i][0]) * GR_TAPS_ONE;
        if (job->bordered) lit += job->border_weight[i] & border_passes(job, i);
        gr_set_result(result, i, (gr_vi)(gr_to_float(lit) * (1.0f / GR_TOTAL_ONE)));
    }
}

/* A quotient of such small whole numbers is never so near a tie that the oracle's product in double rounds otherwise.
 */
static void finish_wide(const gr_job *job, uint32_t channel, void *result) {
    float one = job->view->channels[channel].one;
    size_t count = job->vectors;
    if (!gr_view_sums_floats(job->view) && !job->anisotropic) {
        for (size_t i = 0; i < count; i++)
            gr_set_result(result, i, (gr_vi)(job->sums.fixed[i][channel] / (one * GR_WEIGHT_ONE)));
        return;
    }
    double scale = 1.0 / ((double)one * GR_TOTAL_ONE);
    for (size_t i = 0; i < count; i++) {
        const gr_vd *sums = job->sums.wide[i][channel];
        gr_set_result(result, i, canonical(gr_narrow(sums[0] * scale, sums[1] * scale)));
    }
}

static void blend_border(const gr_job *job, int component, void *result) {
    bool one = job->view->source[component] == GR_SOURCE_ONE;
    float border = job->view->border.f[component];
    for (size_t i = 0; i < job->vectors; i++) {
        gr_vi touched = job->border_weight[i] > 0;
        if (!gr_any(touched)) continue;
        gr_vf share = gr_to_float(job->border_weight[i]) * (1.0f / GR_TOTAL_ONE);
        gr_vf value = one ? 1.0f - share : (gr_vf)gr_operand(result, i);
        gr_set_result(result, i, canonical(gr_select_f(touched, value + border * share, value)));
    }
}

void GR_ISA(gr_finish_sums)(gr_job *job) {
    const gr_view *view = job->view;
    for (int component = 0; component < 4; component++) {
        void *result = job->batch->result[component];
        uint32_t source = view->source[component];
        if (!result) continue;
        if (source >= GR_SOURCE_ZERO) {
            gr_fill_result(job, result, gr_constant_result(view, source));
        } else if (view->path <= GR_TEXELS_PACKED) {
            finish_bytes(job, source, result);
        } else if (view->path == GR_TEXELS_SHADOW) {
            finish_shadow(job, result);
        } else {
            finish_wide(job, source, result);
        }
        if (job->bordered && view->path != GR_TEXELS_SHADOW) blend_border(job, component, result);
    }
}

GR_INLINE gr_vf decode_one(const gr_view_channel *channel, const gr_texels *texels, bool keep_nans) {
    gr_vf values[4];
    gr_decode_channel(channel, texels, 1, keep_nans, values);
    return values[0];
}

/* `filtered`: the texel stands for a whole filter's result, so it has the one NaN, and there is no border. */
GR_INLINE void read_corner(gr_job *job, int corner, bool filtered, const gr_color *outside, void *const results[4]) {
    const gr_view *view = job->view;
    const uint8_t *base = view->levels->texels;
    gr_vi words[GR_VECTORS][4];
    size_t count = job->vectors;
    for (size_t i = 0, bytes = view->bytes; i < count; i++)
        gr_load_texel(base, &job->corners[i].offset[corner], (uint32_t)bytes, words[i]);
    for (int component = 0; component < 4; component++) {
        uint32_t source = view->source[component];
        gr_view_channel channel = view->channels[source % 4];
        size_t word = channel.shift / 32;
        channel.shift %= 32;
        void *result = results[component];
        for (size_t i = 0; result && i < count; i++) {
            gr_vi value = gr_splat_i((int32_t)gr_constant_result(view, source));
            if (source < GR_SOURCE_ZERO) {
                gr_texels texels;
                texels.words[0][0] = words[i][word];
                gr_vf decoded = decode_one(&channel, &texels, !filtered);
                if (gr_is_fixed_point(&channel)) decoded /= channel.one;
                value = filtered ? canonical(decoded) : (gr_vi)decoded;
            }
            if (!filtered)
                value =
                    gr_select_i((gr_vi)job->corners[i].weight[corner] == 0, gr_splat_i(outside->i[component]), value);
            gr_set_result(result, i, value);
        }
    }
}

void GR_ISA(gr_read_corner)(gr_job *job, int corner, const gr_color *outside, void *const results[4]) {
    read_corner(job, corner, false, outside, results);
}

void GR_ISA(gr_read_nearest)(gr_job *job) { read_corner(job, 0, true, NULL, job->batch->result); }

void GR_ISA(gr_compare_corner)(gr_job *job, int corner, void *result) {
    const gr_view *view = job->view;
    for (size_t i = 0; i < job->vectors; i++) {
        gr_texels texels;
        gr_load_texel(view->levels->texels, &job->corners[i].offset[corner], view->bytes, texels.words[0]);
        gr_vi passed =
            gr_compare_depths(view->outcomes, job->reference[i], decode_one(&view->channels[0], &texels, false));
        if (job->bordered)
            passed = gr_select_i((gr_vi)job->corners[i].weight[corner] == 0, border_passes(job, i), passed);
        gr_set_result(result, i, passed & (gr_vi)gr_splat_f(1.0f));
    }
}
