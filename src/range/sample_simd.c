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

/* The quick path: exact four-byte texels, with no border or seam */

GR_INLINE gr_vi min_bytes(gr_vi a, gr_vi b) {
#ifdef GR_X86
    return (gr_vi)GR_X86(min_epu8)((gr_vraw)a, (gr_vraw)b);
#else
    return (gr_vi)vminq_u8((uint8x16_t)a, (uint8x16_t)b);
#endif
}

GR_INLINE gr_vi max_bytes(gr_vi a, gr_vi b) { return ~min_bytes(~a, ~b); }

/* Which byte of a texel a component is, or what constant. */
typedef struct byte_source {
    int32_t shift, mask, constant;
    bool srgb;
} byte_source;

GR_INLINE byte_source source_of(const gr_view *view, int c) {
    if (view->source[c] >= GR_SOURCE_ZERO) return (byte_source){.constant = view->source[c] == GR_SOURCE_ONE ? 255 : 0};
    const gr_view_channel *channel = &view->channels[view->source[c]];
    return (byte_source){channel->shift, 255, 0, channel->decode == GR_DECODE_BYTE_SRGB};
}

GR_INLINE gr_vf byte_value(gr_vi texels, byte_source from) {
    gr_vi byte = (texels >> from.shift & from.mask) | from.constant;
    return from.srgb ? gr_srgb_to_floats(byte) : gr_to_float(byte) * 3.0f * GR_THIRD_OF_255TH;
}

/* One load reaches both texels of a row, unless the second has wrapped. */
GR_INLINE void load_row(const uint8_t *base, gr_vi row, const gr_vi columns[2], bool apart, gr_vi texels[2]) {
    gr_vi at = row + columns[0] * 4;
    gr_gather2(base, &at, 1, texels);
    at = row + columns[1] * 4;
    if (apart) texels[1] = gr_gather1(base, &at, 1);
}

/* Without `srgb`, no channel that is filtered linearly has it. */
GR_INLINE void bound_bytes(const job *j, pass *p, const sheet *s, visit kind, bool srgb, color_span *out) {
    const gr_view *view = j->bound;
    gr_vi start = gr_table16(j->view->level_offset, s->level), pitch = gr_table16(j->view->row_pitch, s->level);
    if (view->kind != GR_TEXTURE_2D) start += s->slice * gr_table16(j->view->slice_pitch, s->level);
    gr_vi x = s->cells[0].low, y = s->cells[1].low, least = gr_splat_i(-1), most = gr_splat_i(0), unused = most;
    span values[4] = {empty_span(), empty_span(), empty_span(), empty_span()};
    do {
        gr_vi columns[2], t[4];
        columns[0] = wrap(x, s->size[0], view->address[0], &unused);
        gr_vi top = start + wrap(y, s->size[1], view->address[1], &unused) * pitch;
        if (kind == VISIT_NEAREST) {
            top += columns[0] * 4;
            t[0] = t[1] = t[2] = t[3] = gr_gather1(view->levels->texels, &top, 1);
        } else {
            columns[1] = wrap(x + 1, s->size[0], view->address[0], &unused);
            gr_vi bottom = start + wrap(y + 1, s->size[1], view->address[1], &unused) * pitch;
            bool apart = gr_any(columns[1] != columns[0] + 1);
            load_row(view->levels->texels, top, columns, apart, t);
            load_row(view->levels->texels, bottom, columns, apart, t + 2);
        }
        least = min_bytes(min_bytes(min_bytes(t[0], t[1]), min_bytes(t[2], t[3])), least);
        most = max_bytes(max_bytes(max_bytes(t[0], t[1]), max_bytes(t[2], t[3])), most);
        if (kind != VISIT_LINEAR) continue;
        fraction fx = fraction_in_cell(s->position[0], x), fy = fraction_in_cell(s->position[1], y);
        GR_UNROLL
        for (int c = 0; c < 4; c++) {
            if (!(j->components >> c & 1)) continue;
            byte_source from = source_of(view, c);
            from.srgb &= srgb;
            const gr_vf corners[4] = {byte_value(t[0], from), byte_value(t[1], from), byte_value(t[2], from),
                                      byte_value(t[3], from)};
            values[c] = join(values[c], bilinear(corners, fx, fy));
        }
    } while (next_cell(s, stride_of(p), &x, &y));
    GR_UNROLL
    for (int c = 0; c < 4; c++) {
        span texels = {byte_value(least, source_of(view, c)), byte_value(most, source_of(view, c))};
        p->texels[c] = join(p->texels[c], texels);
        out->c[c] = kind == VISIT_LINEAR ? values[c] : texels;
    }
}

static bool bound_sheet_quickly(const job *j, pass *p, const sheet *s, color_span *out) {
    if (j->view->split || (j->bound->path != GR_TEXELS_BYTES4 && j->bound->path != GR_TEXELS_SRGB4)) return false;
    switch (p->visit) {
    case VISIT_LINEAR:
        if (j->bound->path == GR_TEXELS_SRGB4) {
            bound_bytes(j, p, s, VISIT_LINEAR, true, out);
        } else {
            bound_bytes(j, p, s, VISIT_LINEAR, false, out);
        }
        return true;
    case VISIT_NEAREST: bound_bytes(j, p, s, VISIT_NEAREST, true, out); return true;
    case VISIT_TAPS: bound_bytes(j, p, s, VISIT_TAPS, true, out); return true;
    default: return false;
    }
}

void GR_ISA(gr_range_lookup)(const gr_range_view *view, const gr_lookup_batch *low, const gr_lookup_batch *high,
                             uint32_t *reasons) {
    look_up(view, low, high, reasons);
}
