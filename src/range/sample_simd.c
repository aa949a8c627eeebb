/* Look-ups on ranges in vectors, which read texels as the sampler's kernels do. */
#include "texture/sample_decode.h"

#include "range/sample_kernel.h"

GR_INLINE gr_vf to_unit(const gr_view_channel *channel, gr_vf decoded) {
    if (channel->one == 255) return decoded * 3.0f * GR_THIRD_OF_255TH;
    return channel->one == 1 ? decoded : decoded / channel->one;
}

/* Loads the corners of a cell. One load reaches both texels of a row, unless the second has wrapped. */
GR_INLINE void load_cell(const gr_view *view, const gr_range_layout *layout, uint32_t bytes, const cell *at,
                         int corners, gr_texels *texels) {
    gr_vi start = gr_table16(layout->start, at->level), row = gr_table16(layout->row_pitch, at->level), offsets[4];
    GR_UNROLL
    for (int i = 0; i < corners; i++) offsets[i] = start + at->y[i] * row + at->x[i] * (int32_t)bytes;
    if (view->kind != GR_TEXTURE_2D) {
        gr_vi slice = gr_table16(layout->slice_pitch, at->level);
        for (int i = 0; i < corners; i++) offsets[i] += at->slice[i] * slice;
    }
    if (corners == 1 || bytes > 4) {
        for (int i = 0; i < corners; i++) gr_load_texel(view->levels->texels, &offsets[i], bytes, texels->words[i]);
        return;
    }
    GR_UNROLL
    for (int i = 0; i < 4; i += 2) {
        gr_vi pair[2];
        bool apart = gr_any(offsets[i + 1] != offsets[i] + (int32_t)bytes);
        gr_load_short_row(view->levels->texels, &offsets[i], bytes, apart, pair);
        texels->words[i][0] = pair[0];
        texels->words[i + 1][0] = pair[1];
    }
}

static gr_vi read_reasons(const job *j, const cell *at, int corners) {
    gr_texels t;
    if (corners == 1) {
        load_cell(&j->view->reasons, &j->view->reason_layout, 1, at, 1, &t);
        return t.words[0][0] & 255;
    }
    load_cell(&j->view->reasons, &j->view->reason_layout, 1, at, 4, &t);
    return (t.words[0][0] | t.words[1][0] | t.words[2][0] | t.words[3][0]) & 255;
}

GR_INLINE void read_corners(const job *j, int end, const cell *at, int corners, gr_vf values[4][4]) {
    const gr_view *view = &j->view->texels[end];
    gr_texels texels;
    load_cell(view, &j->view->texel_layout, view->bytes, at, corners, &texels);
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

/* The quick path: four-byte texels, away from borders and seams */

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

GR_INLINE byte_source source_of(const gr_view *view, uint32_t c) {
    if (view->source[c] >= GR_SOURCE_ZERO) return (byte_source){.constant = view->source[c] == GR_SOURCE_ONE ? 255 : 0};
    const gr_view_channel *channel = &view->channels[view->source[c]];
    return (byte_source){channel->shift, 255, 0, channel->decode == GR_DECODE_BYTE_SRGB};
}

GR_INLINE gr_vf byte_value(gr_vi texels, byte_source from) {
    gr_vi byte = (texels >> from.shift & from.mask) | from.constant;
    return from.srgb ? gr_srgb_to_floats(byte) : gr_to_float(byte) * 3.0f * GR_THIRD_OF_255TH;
}

/* The corners' texels in one store; a single texel is repeated. */
GR_INLINE void load_bytes(const job *j, int end, const cell *at, int corners, gr_vi words[4]) {
    gr_texels texels;
    load_cell(&j->view->ends[end], &j->view->texel_layout, 4, at, corners, &texels);
    GR_UNROLL
    for (int i = 0; i < 4; i++) words[i] = texels.words[i % corners][0];
}

GR_INLINE span bilinear_bytes(const gr_vi t[4], byte_source from, fraction x, fraction y) {
    const gr_vf values[4] = {byte_value(t[0], from), byte_value(t[1], from), byte_value(t[2], from),
                             byte_value(t[3], from)};
    return bilinear(values, x, y);
}

/* The lanes in which the two stores differ in a component that is read. */
GR_INLINE gr_vi uncertain_bytes(const job *j, const gr_vi low[4], const gr_vi high[4]) {
    uint32_t read = 0;
    EACH_COMPONENT(j) read |= (uint32_t)source_of(j->bound, c).mask << source_of(j->bound, c).shift;
    return (((low[0] ^ high[0]) | (low[1] ^ high[1]) | (low[2] ^ high[2]) | (low[3] ^ high[3])) & (int32_t)read) != 0;
}

/* Without `srgb`, no channel that is filtered linearly has it. */
GR_INLINE void bound_bytes(const job *j, pass *p, const sheet *s, visit kind, bool srgb, color_span *out) {
    int corners = kind == VISIT_NEAREST ? 1 : 4;
    bool two_stores = j->view->ends[0].store != j->view->ends[1].store;
    gr_vi x = s->cells[0].low, y = s->cells[1].low, least = gr_splat_i(-1), most = gr_splat_i(0);
    span values[4] = {empty_span(), empty_span(), empty_span(), empty_span()};
    do {
        cell at;
        gr_vi low[4], high[4], uncertain = gr_splat_i(0);
        find_cell(j, s, x, y, corners, &at);
        load_bytes(j, 0, &at, corners, low);
        memcpy(high, low, sizeof high);
        if (two_stores) {
            load_bytes(j, 1, &at, corners, high);
            uncertain = uncertain_bytes(j, low, high);
        }
        bool split = two_stores && gr_any(uncertain);
        if (split && j->view->reasons.store) p->reasons |= read_reasons(j, &at, corners) & uncertain;
        least = min_bytes(min_bytes(min_bytes(low[0], low[1]), min_bytes(low[2], low[3])), least);
        most = max_bytes(max_bytes(max_bytes(high[0], high[1]), max_bytes(high[2], high[3])), most);
        if (kind != VISIT_LINEAR) continue;
        fraction fx = fraction_in_cell(s->position[0], x), fy = fraction_in_cell(s->position[1], y);
        EACH_COMPONENT(j) {
            byte_source from = source_of(j->bound, c);
            from.srgb &= srgb;
            span value = bilinear_bytes(low, from, fx, fy);
            if (split) value.high = bilinear_bytes(high, from, fx, fy).high;
            values[c] = join(values[c], value);
        }
    } while (next_cell(s, stride_of(p), &x, &y));
    EACH_COMPONENT(j) {
        span texels = {byte_value(least, source_of(j->bound, c)), byte_value(most, source_of(j->bound, c))};
        p->texels[c] = join(p->texels[c], texels);
        out->c[c] = kind == VISIT_LINEAR ? values[c] : texels;
    }
}

GR_INLINE bool is_inside(const sheet *s) {
    gr_vi outside = s->border;
    for (int axis = 0; axis < 2; axis++)
        outside |= (s->cells[axis].low < 0) | (s->cells[axis].high + s->corners / 4 >= s->size[axis]);
    return !gr_any(outside);
}

static bool bound_sheet_quickly(const job *j, pass *p, const sheet *s, color_span *out) {
    bool srgb = j->bound->path == GR_TEXELS_SRGB4;
    if ((j->bound->path != GR_TEXELS_BYTES4 && !srgb) || p->visit > VISIT_TAPS) return false;
    if ((j->view->bordered || j->bound->address[0] == GR_ADDRESS_SEAM) && !is_inside(s)) return false;
    if (p->visit == VISIT_NEAREST) {
        bound_bytes(j, p, s, VISIT_NEAREST, true, out);
    } else if (p->visit == VISIT_TAPS) {
        bound_bytes(j, p, s, VISIT_TAPS, true, out);
    } else if (srgb) {
        bound_bytes(j, p, s, VISIT_LINEAR, true, out);
    } else {
        bound_bytes(j, p, s, VISIT_LINEAR, false, out);
    }
    return true;
}

void GR_ISA(gr_range_lookup)(const gr_range_view *view, const gr_lookup_batch *low, const gr_lookup_batch *high,
                             uint32_t *reasons) {
    look_up(view, low, high, reasons);
}
