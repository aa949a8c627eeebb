/* From coordinates to the offsets and weights of texels. Mirrors the addresses of sample_oracle.c. */
#include "texture/sample_job.h"

/* Each lane's level. Rows start on 16 bytes, so a pitch in those units fits a short multiply. */
typedef struct levels {
    gr_vi size[2], offset, row_pitch, slice_pitch;
    gr_vf scale[2]; /* 256 times the size */
} levels;

typedef struct span {
    gr_vi index[2];
    gr_vi inside[2]; /* 0 for the border; only from locate_any */
    gr_vh fraction;
} span;

void GR_ISA(gr_reduce)(gr_job *job, const gr_active *active, int axis, const void *coords) {
    uint32_t mode = job->view->address[axis], count = active->count;
    gr_vf *reduced = job->reduced[axis];
    if (mode == GR_ADDRESS_REPEAT) {
        for (uint32_t k = 0; k < count; k++)
            reduced[active->vectors[k]] = gr_fraction_f((gr_vf)gr_operand(coords, active->vectors[k]));
        return;
    }
    /* Without offsets, all that lies beyond a clamped edge is the same as the edge. */
    bool unit = mode == GR_ADDRESS_SEAM || (job->addressing == GR_ADDRESSING_CLAMP && axis < 2);
    for (uint32_t k = 0; k < count; k++) {
        size_t i = active->vectors[k];
        gr_vf coord = (gr_vf)gr_operand(coords, i);
        if (unit) {
            reduced[i] = gr_clamp_f(coord, gr_splat_f(0.0f), gr_splat_f(GR_BELOW_ONE));
        } else {
            reduced[i] =
                mode == GR_ADDRESS_MIRROR ? gr_fraction_f(coord * 0.5f) * 2.0f : gr_limit_f(coord, GR_COORD_LIMIT);
        }
    }
}

void GR_ISA(gr_tabulate_levels)(gr_job *job) {
    const gr_level *level = job->view->levels;
    for (uint32_t i = 0, count = job->view->level_count; i < count; i++) {
        job->level_offset[i] = (int32_t)(level[i].texels - level->texels);
        job->row_pitch[i] = (int32_t)(level[i].row_pitch / 16);
        job->slice_pitch[i] = (int32_t)level[i].slice_pitch;
    }
}

GR_INLINE levels with_scale(levels l) {
    l.scale[0] = gr_to_float(l.size[0] << 8);
    l.scale[1] = gr_to_float(l.size[1] << 8);
    return l;
}

GR_INLINE levels one_level(const gr_view *view, int32_t number) {
    const gr_level *level = &view->levels[number];
    return with_scale((levels){
        .size = {gr_splat_i((int32_t)level->width), gr_splat_i((int32_t)level->height)},
        .offset = gr_splat_i((int32_t)(level->texels - view->levels->texels)),
        .row_pitch = gr_splat_i((int32_t)(level->row_pitch / 16)),
        .slice_pitch = gr_splat_i((int32_t)level->slice_pitch),
    });
}

GR_INLINE levels each_level(const gr_job *job, const gr_level *first, gr_vi number) {
    return with_scale((levels){
        .size = {gr_halve(first->width, number), gr_halve(first->height, number)},
        .offset = gr_table16(job->level_offset, number),
        .row_pitch = gr_table16(job->row_pitch, number),
        .slice_pitch = gr_table16(job->slice_pitch, number),
    });
}

/* Reduced coordinates keep `i` within a period of the range, unless an offset moved it. */
GR_INLINE gr_vi modulo(gr_vi i, gr_vi period, bool moved) {
    if (!moved) return i + (period & (i < 0)) - (period & ~(period > i));
    gr_vf whole = gr_to_float(gr_floor_to_int((gr_to_float(i) + 0.5f) / gr_to_float(period)));
    return i - gr_trunc_to_int(whole * gr_to_float(period));
}

/* Any mode, offset and mix of filters. A seam's indices are left as they are. */
GR_BULKY span locate_any(const gr_job *job, size_t i, int axis, gr_vi size, bool linear) {
    uint32_t mode = job->view->address[axis];
    gr_vf scaled = job->reduced[axis][i] * gr_to_float(size << 8);
    gr_vi position = linear ? gr_floor_to_int(scaled + 128.5f) - 256 : gr_floor_to_int(scaled) & ~255;
    if (linear && job->mixed) position = gr_select_i(job->nearest[i], gr_floor_to_int(scaled) & ~255, position);
    const void *offset = gr_view_is_cube(job->view) ? NULL : job->batch->offset[axis];
    if (offset)
        position += gr_clamp_i(gr_operand(offset, i), gr_splat_i(GR_MIN_OFFSET), gr_splat_i(GR_MAX_OFFSET)) * 256;
    gr_vi zero = gr_splat_i(0), last = size - 1;
    if (mode == GR_ADDRESS_CLAMP && job->batch->kind != GR_LOOKUP_GATHER)
        position = gr_clamp_i(position, zero, last << 8);
    if (gr_address_halves(mode)) {
        gr_vi half = gr_splat_i(linear ? 128 : 0);
        if (linear && job->mixed) half &= ~job->nearest[i];
        gr_vi most = (last << 8) + half;
        position = gr_clamp_i(position, mode == GR_ADDRESS_HALF_BORDER ? -half : -256 - most, most);
    }

    gr_vi a = position >> 8, b = a + 1;
    span s = {{a, b}, {~zero, ~zero}, gr_byte_twice(position, 0)};
    if (mode == GR_ADDRESS_CLAMP || gr_address_has_border(mode)) {
        if (mode == GR_ADDRESS_MIRROR_HALF_BORDER) a ^= a >> 31, b ^= b >> 31;
        s.index[0] = gr_clamp_i(a, zero, last);
        s.index[1] = gr_clamp_i(b, zero, last);
        if (mode != GR_ADDRESS_CLAMP) s.inside[0] = s.index[0] == a;
        if (mode != GR_ADDRESS_CLAMP) s.inside[1] = s.index[1] == b;
    } else if (mode == GR_ADDRESS_REPEAT) {
        s.index[0] = a = modulo(a, size, offset);
        s.index[1] = (a + 1) & (last > a);
    } else if (mode == GR_ADDRESS_MIRROR) {
        gr_vi end = size + last;
        a = modulo(a, size + size, offset);
        b = (a + 1) & (end > a);
        s.index[0] = gr_min_i(a, end - a);
        s.index[1] = gr_min_i(b, end - b);
    } else if (mode == GR_ADDRESS_MIRROR_ONCE) {
        s.index[0] = gr_min_i(a ^ (a >> 31), last);
        s.index[1] = gr_min_i(b ^ (b >> 31), last);
    }
    return s;
}

/* The same for a coordinate in [0, 1) with no offset, where truncation is the floor. */
GR_INLINE span locate(const gr_job *job, size_t i, int axis, const levels *l, gr_addressing addressing, bool linear) {
    gr_vi size = l->size[axis], all = gr_splat_i(-1);
    if (addressing == GR_ADDRESSING_ANY) return locate_any(job, i, axis, size, linear);
    gr_vf scaled = job->reduced[axis][i] * l->scale[axis];
    if (!linear) return (span){.index = {gr_trunc_to_int(scaled) >> 8}, .inside = {all, all}};
    if (addressing == GR_ADDRESSING_REPEAT) {
        gr_vi position = gr_trunc_to_int(scaled + 128.5f), next = position >> 8;
        gr_vi before = next - 1 + (size & (next == 0));
        return (span){{before, next & (size > next)}, {all, all}, gr_byte_twice(position, 0)};
    }
    /* At the far edge the second texel has no weight. Across, it may then be whatever follows the row. */
    gr_vi position = gr_trunc_to_int(gr_clamp_f(scaled + 128.5f, gr_splat_f(256.0f), l->scale[axis]));
    gr_vi next = position >> 8;
    return (span){{next - 1, axis == 0 ? next : next & (size > next)}, {all, all}, gr_byte_twice(position, 0)};
}

GR_INLINE void add_border(gr_job *job, const gr_pass *pass, size_t i, gr_vh weight) {
    job->border_weight[i] += gr_multiply_short(gr_weight_i(weight), pass->tap ? pass->tap[i] : gr_splat_i(GR_TAPS_ONE));
}

/* Where the texel beyond a face's edge lies on each axis of the next face: at an end, or as far along as it was along
 * the edge, from the start or from the end. */
enum { FIRST, LAST, ALONG, AGAINST };
#define EDGE(face, x, y) ((face) << 4 | (y) << 2 | (x))

/* For each axis and face, the edge before the first texel and that after the last. */
static const int32_t edges[2][16] = {
    {EDGE(4, LAST, ALONG), EDGE(5, FIRST, ALONG), EDGE(5, LAST, ALONG), EDGE(4, FIRST, ALONG), EDGE(1, ALONG, FIRST),
     EDGE(0, AGAINST, FIRST), EDGE(1, AGAINST, LAST), EDGE(0, ALONG, LAST), EDGE(1, LAST, ALONG), EDGE(0, FIRST, ALONG),
     EDGE(0, LAST, ALONG), EDGE(1, FIRST, ALONG)},
    {EDGE(2, LAST, AGAINST), EDGE(3, LAST, ALONG), EDGE(2, FIRST, ALONG), EDGE(3, FIRST, AGAINST),
     EDGE(5, AGAINST, FIRST), EDGE(4, ALONG, FIRST), EDGE(4, ALONG, LAST), EDGE(5, AGAINST, LAST), EDGE(2, ALONG, LAST),
     EDGE(3, ALONG, FIRST), EDGE(2, AGAINST, FIRST), EDGE(3, AGAINST, LAST)},
};

GR_INLINE gr_vi place_beyond(gr_vi edge, int axis, gr_vi along, gr_vi size) {
    gr_vi from_end = (edge & LAST << 2 * axis) > 0, moves = (edge & ALONG << 2 * axis) > 0;
    return ((along & moves) ^ from_end) + (size & from_end);
}

/* No texel lies beyond two edges, so a third of its weight goes to each of its neighbours. */
GR_INLINE void share_missing_corner(gr_vh weight[4], const gr_vh missing[4]) {
    gr_vh lost =
        (weight[0] & missing[0]) | (weight[1] & missing[1]) | (weight[2] & missing[2]) | (weight[3] & missing[3]);
    gr_vh third = (lost + 1) * 171 >> 9; /* exact up to GR_WEIGHT_ONE + 1 */
    GR_UNROLL
    for (int c = 0; c < 4; c++)
        weight[c] += (third & (missing[c ^ 1] | missing[c ^ 2])) - ((third + third) & missing[c]);
}

/* Mirrors gr_cube_cross_seams. The first corner is at (x, y), each from -1 to the last texel. */
static void cross_seams(gr_job *job, size_t i, gr_vi slice, gr_vi x, gr_vi y, const levels *l) {
    gr_vi size = l->size[0], last = size - 1, zero = gr_splat_i(0);
    if (!gr_sign_bits(x | y | (last - 1 - x) | (last - 1 - y))) return;
    gr_corners *corners = &job->corners[i];
    gr_vi face = slice - (slice * 43691 >> 18) * 6; /* modulo 6, for slices under 49,152 */
    gr_vi x_edge = gr_table16(edges[0], 2 * face - (x > -1)), y_edge = gr_table16(edges[1], 2 * face - (y > -1));
    gr_vh missing[4];
    GR_UNROLL
    for (int c = 0; c < 4; c++) {
        gr_vi beyond_x = c % 2 ? x == last : x < 0, beyond_y = c / 2 ? y == last : y < 0, crosses = beyond_x ^ beyond_y;
        gr_vi column = gr_clamp_i(x + c % 2, zero, last), row = gr_clamp_i(y + c / 2, zero, last);
        gr_vi edge = gr_select_i(beyond_x, x_edge, y_edge), along = gr_select_i(beyond_x, row, column);
        column = gr_select_i(crosses, place_beyond(edge, 0, along, size), column);
        row = gr_select_i(crosses, place_beyond(edge, 1, along, size), row);
        corners->offset[c] = l->offset + (slice + (crosses & ((edge >> 4) - face))) * l->slice_pitch +
                             gr_multiply_short(row, l->row_pitch) * 16 +
                             gr_multiply_short(column, gr_splat_i(job->view->bytes));
        missing[c] = (gr_vh)(beyond_x & beyond_y);
    }
    share_missing_corner(corners->weight, missing);
    job->split[i] = true;
}

/* A gather needs to know only which corners are on the border. */
GR_INLINE void mend_edges(gr_job *job, const gr_pass *pass, size_t i, const span *x, const span *y, const levels *l,
                          int corner_count) {
    gr_vh *weight = job->corners[i].weight, lost = gr_splat_h(0);
    GR_UNROLL
    for (int c = 0; c < corner_count; c++) {
        if (job->batch->kind == GR_LOOKUP_GATHER) weight[c] = gr_splat_h(GR_WEIGHT_ONE);
        if (!job->bordered) continue;
        gr_vh inside = (gr_vh)(x->inside[c % 2] & y->inside[c / 2]);
        lost += weight[c] & ~inside;
        weight[c] &= inside;
    }
    if (job->bordered) add_border(job, pass, i, lost);
    if (corner_count == 4 && job->view->address[0] == GR_ADDRESS_SEAM)
        cross_seams(job, i, pass->slice[i], x->index[0], y->index[0], l);
}

GR_INLINE void find_corners(gr_job *job, const gr_pass *shared_pass, gr_addressing addressing, bool linear,
                            bool varies) {
    /* Copies, since the compiler must assume that any store may change the originals. */
    const gr_pass pass = *shared_pass;
    const gr_level first = *job->view->levels;
    const gr_vi bytes = gr_splat_i(job->view->bytes);
    levels l = one_level(job->view, varies ? 0 : pass.level);
    for (uint32_t k = 0, count = pass.active->count; k < count; k++) {
        size_t i = pass.active->vectors[k];
        gr_corners *corners = &job->corners[i];
        if (varies) l = each_level(job, &first, (job->chosen[i] + pass.round) >> 8);
        span x = locate(job, i, 0, &l, addressing, linear), y = locate(job, i, 1, &l, addressing, linear);
        gr_vi origin = pass.slice ? l.offset + pass.slice[i] * l.slice_pitch : l.offset;
        gr_vi left = gr_multiply_short(x.index[0], bytes),
              top = origin + gr_multiply_short(y.index[0], l.row_pitch) * 16;
        corners->offset[0] = top + left;
        if (linear) {
            gr_vi bottom = origin + gr_multiply_short(y.index[1], l.row_pitch) * 16;
            gr_vi right = gr_multiply_short(x.index[1], bytes);
            corners->offset[1] = top + right;
            corners->offset[2] = bottom + left;
            corners->offset[3] = bottom + right;
            job->split[i] = addressing != GR_ADDRESSING_CLAMP && gr_any(~(x.index[1] > x.index[0]));
            gr_split_weight(pass.weight ? &pass.weight[i] : NULL, x.fraction, y.fraction, corners->weight);
        } else {
            corners->weight[0] = pass.weight ? pass.weight[i] : gr_splat_h(GR_WEIGHT_ONE);
        }
        if (addressing == GR_ADDRESSING_ANY) mend_edges(job, shared_pass, i, &x, &y, &l, linear ? 4 : 1);
    }
}

#define CORNER_KERNELS(name, addressing, linear)                                                                       \
    static void name(gr_job *job, const gr_pass *pass) { find_corners(job, pass, addressing, linear, false); }         \
    static void name##_varied(gr_job *job, const gr_pass *pass) { find_corners(job, pass, addressing, linear, true); }

CORNER_KERNELS(nearest_any, GR_ADDRESSING_ANY, false)
CORNER_KERNELS(nearest_unit, GR_ADDRESSING_CLAMP, false)
CORNER_KERNELS(linear_any, GR_ADDRESSING_ANY, true)
CORNER_KERNELS(linear_repeat, GR_ADDRESSING_REPEAT, true)
CORNER_KERNELS(linear_clamp, GR_ADDRESSING_CLAMP, true)

void GR_ISA(gr_find_corners)(gr_job *job, const gr_pass *pass) {
    static void (*const kernels[GR_ADDRESSING_COUNT][2][2])(gr_job *, const gr_pass *) = {
        [GR_ADDRESSING_ANY] = {{nearest_any, nearest_any_varied}, {linear_any, linear_any_varied}},
        [GR_ADDRESSING_REPEAT] = {{nearest_unit, nearest_unit_varied}, {linear_repeat, linear_repeat_varied}},
        [GR_ADDRESSING_CLAMP] = {{nearest_unit, nearest_unit_varied}, {linear_clamp, linear_clamp_varied}},
    };
    kernels[job->addressing][job->linear][pass->level == GR_LEVEL_VARIES](job, pass);
}

void GR_ISA(gr_find_slices)(gr_job *job, const gr_pass *pass, gr_slices *slices) {
    for (uint32_t k = 0; k < pass->active->count; k++) {
        size_t i = pass->active->vectors[k];
        gr_vi number = pass->level == GR_LEVEL_VARIES ? (job->chosen[i] + pass->round) >> 8 : gr_splat_i(pass->level);
        span z = locate_any(job, i, 2, gr_halve(job->view->levels->depth, number), job->linear);
        gr_vh whole = pass->weight ? pass->weight[i] : gr_splat_h(GR_WEIGHT_ONE);
        gr_vh deeper = (whole * z.fraction + 128) >> 8;
        slices->index[0][i] = z.index[0];
        slices->index[1][i] = z.index[1];
        slices->weight[0][i] = (whole - deeper) & (gr_vh)z.inside[0];
        slices->weight[1][i] = deeper & (gr_vh)z.inside[1];
        if (job->bordered) add_border(job, pass, i, whole - slices->weight[0][i] - slices->weight[1][i]);
    }
}

void GR_ISA(gr_find_fetched)(gr_job *job) {
    const gr_view *view = job->view;
    const gr_lookup_batch *batch = job->batch;
    bool multisampled = view->store->samples > 1, volume = view->kind == GR_TEXTURE_VOLUME;
    for (size_t i = 0; i < job->vectors; i++) {
        gr_vi number = gr_operand(batch->lod, i);
        gr_vi inside = (gr_vu)number < (multisampled ? view->store->samples : view->level_count);
        number &= inside;
        levels l = multisampled || !batch->lod ? one_level(view, 0) : each_level(job, view->levels, number);
        gr_vi depth = gr_halve(view->levels->depth, volume ? number : gr_splat_i(0));
        gr_vu x = (gr_vu)gr_operand(batch->coord[0], i) + (gr_vu)gr_operand(batch->offset[0], i);
        gr_vu y = (gr_vu)gr_operand(batch->coord[1], i) + (gr_vu)gr_operand(batch->offset[1], i);
        gr_vu z = (gr_vu)gr_operand(view->kind == GR_TEXTURE_2D ? NULL : batch->coord[2], i) +
                  (gr_vu)gr_operand(volume ? batch->offset[2] : NULL, i);
        inside &= (x < (gr_vu)l.size[0]) & (y < (gr_vu)l.size[1]) & (z < (gr_vu)depth);
        gr_vu offset = (gr_vu)l.offset + z * (gr_vu)l.slice_pitch + y * (gr_vu)l.row_pitch * 16 + x * view->bytes;
        if (multisampled) offset += (gr_vu)number * (uint32_t)view->levels->sample_pitch;
        job->corners[i].offset[0] = (gr_vi)offset & inside;
        job->corners[i].weight[0] = (gr_vh)inside;
    }
}
