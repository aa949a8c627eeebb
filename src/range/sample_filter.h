/* Bounds on a filter over a box of places and a range of levels. A filter is linear along each axis between texel
 * centres and between levels, so each cell of the box is bounded by itself. */
#ifndef GR_RANGE_SAMPLE_FILTER_H
#define GR_RANGE_SAMPLE_FILTER_H

#include "range/sample_texels.h"

typedef enum visit {
    VISIT_LINEAR,
    VISIT_NEAREST,
    VISIT_TAPS,   /* any mix of the texels in the box */
    VISIT_WORDS,  /* the nearest texel, as bits */
    VISIT_GATHER, /* each corner's bits */
} visit;

/* One filter's look-up on one face or layer. */
typedef struct pass {
    visit visit;
    gr_vi active, lost, reasons;
    gr_vi places;   /* how many faces and layers the look-up has in all */
    gr_vi slice;    /* unless it is a volume */
    span at[3];     /* reduced */
    span texels[4]; /* all that were read; for the last two visits this is the result */
} pass;

/* Where only the texels matter, every other cell has them all. */
GR_INLINE int32_t stride_of(const pass *p) { return p->visit == VISIT_TAPS ? 2 : 1; }

typedef struct color_span {
    span c[4];
} color_span;

/* The middle of the part of a position that lies in one cell, and its distance to the ends. */
typedef struct fraction {
    gr_vf middle, radius;
} fraction;

GR_INLINE span part_in_cell(span position, gr_vi index) {
    gr_vf start = gr_to_float(index);
    return confine((span){position.low - start, position.high - start}, gr_splat_f(0), gr_splat_f(1));
}

GR_INLINE fraction fraction_in_cell(span position, gr_vi index) {
    span part = part_in_cell(position, index);
    return (fraction){(part.low + part.high) * 0.5f, (part.high - part.low) * 0.5f};
}

GR_INLINE span bilinear(const gr_vf t[4], fraction x, fraction y) {
    gr_vf across = t[1] - t[0], down = t[2] - t[0], twist = t[3] - t[2] - across;
    gr_vf slope_y = down + twist * x.middle, slope_x = across + twist * y.middle;
    gr_vf middle = t[0] + across * x.middle + slope_y * y.middle;
    gr_vf radius = gr_abs_f(slope_x) * x.radius + (gr_abs_f(slope_y) + gr_abs_f(twist) * x.radius) * y.radius;
    return (span){middle - radius, middle + radius};
}

GR_INLINE span hull(const gr_vf low[4], const gr_vf high[4], int corners) {
    if (corners == 1) return (span){low[0], high[0]};
    return join(join((span){low[0], high[0]}, (span){low[1], high[1]}),
                join((span){low[2], high[2]}, (span){low[3], high[3]}));
}

/* Gives up on the lanes with a NaN or a nearly infinite texel. */
static void drop_infinities(pass *p, gr_vf values[4], int corners) {
    for (int i = 0; i < corners; i++) {
        gr_vi finite = gr_abs_f(values[i]) < 0x1p120f;
        p->lost |= ~finite;
        values[i] = (gr_vf)((gr_vi)values[i] & finite);
    }
}

GR_INLINE void visit_cell(const job *j, pass *p, const sheet *s, gr_vi x, gr_vi y, int corners, color_span *out) {
    static const int gathered[4] = {2, 3, 1, 0};
    cell at;
    cell_values v;
    find_cell(j, s, x, y, corners, &at);
    p->reasons |= read_cell(j, &at, corners, &v);
    fraction fx = fraction_in_cell(s->position[0], x), fy = fraction_in_cell(s->position[1], y);
    GR_EACH_BIT(c, j->components) {
        gr_vf *low = v.ends[0][c], *high = v.ends[j->view->split][c];
        if (p->visit >= VISIT_WORDS) {
            for (int i = 0; i < corners; i++) {
                span *result = &p->texels[corners == 4 ? (uint32_t)i : c];
                int corner = corners == 4 ? gathered[i] : 0;
                *result = join_words(*result, (span){low[corner], high[corner]});
            }
            continue;
        }
        if (j->view->has_floats) drop_infinities(p, low, corners), drop_infinities(p, high, corners);
        span value = hull(low, high, corners);
        p->texels[c] = join(p->texels[c], value);
        if (corners == 4 && p->visit == VISIT_LINEAR) {
            value = bilinear(low, fx, fy);
            if (j->view->split) value.high = bilinear(high, fx, fy).high;
        }
        out->c[c] = join(out->c[c], value);
    }
}

/* Moves each lane to its next cell, if it has one. Returns whether any moved. */
GR_INLINE bool next_cell(const sheet *s, int32_t stride, gr_vi *x, gr_vi *y) {
    gr_vi across = *x < s->cells[0].high, down = ~across & (*y < s->cells[1].high);
    *x = gr_select_i(down, s->cells[0].low, gr_min_i(*x + stride, s->cells[0].high));
    *y = gr_min_i(*y + (down & stride), s->cells[1].high);
    return gr_any(across | down);
}

GR_INLINE void visit_cells(const job *j, pass *p, const sheet *s, int corners, color_span *out) {
    gr_vi x = s->cells[0].low, y = s->cells[1].low;
    do visit_cell(j, p, s, x, y, corners, out);
    while (next_cell(s, stride_of(p), &x, &y));
}

/* Supplied by each build: the same as the rest of bound_sheet, for the states that it returns true for. */
static bool bound_sheet_quickly(const job *j, pass *p, const sheet *s, color_span *out);

static void bound_sheet(const job *j, pass *p, const sheet *s, color_span *out) {
    if (bound_sheet_quickly(j, p, s, out)) return;
    for (int c = 0; c < 4; c++) out->c[c] = empty_span();
    if (s->corners == 4) {
        visit_cells(j, p, s, 4, out);
    } else {
        visit_cells(j, p, s, 1, out);
    }
}

/* Unrolled, so that the spans stay in registers. */
#define EACH_COMPONENT(j)                                                                                              \
    GR_UNROLL                                                                                                          \
    for (uint32_t c = 0; c < 4; c++)                                                                                   \
        if ((j)->components >> c & 1)

/* Takes in layer `index` of a stack of slices or levels, which is mixed linearly at `position`. A lane whose first
 * layer is its last takes that alone. */
GR_INLINE void mix_layer(const job *j, span position, gr_vi index, gr_vi fresh, const color_span *before,
                         const color_span *layer, color_span *out) {
    span part = part_in_cell(position, index - 1);
    EACH_COMPONENT(j) {
        span a = before->c[c], b = layer->c[c];
        gr_vf low = b.low - a.low, high = b.high - a.high;
        span mixed = {a.low + gr_min_f(low * part.low, low * part.high),
                      a.high + gr_max_f(high * part.low, high * part.high)};
        out->c[c] = choose(fresh, join(out->c[c], mixed), out->c[c]);
    }
}

GR_INLINE void start_stack(const job *j, gr_vi single, const color_span *layer, color_span *out) {
    EACH_COMPONENT(j) out->c[c] = choose(single, layer->c[c], empty_span());
}

/* Cuts a range of steps to its first in the lanes that need no more. */
GR_INLINE int_span limit_steps(pass *p, int_span steps, gr_vi too_many) {
    p->lost |= too_many;
    return (int_span){steps.low, gr_select_i(p->lost | ~p->active, steps.low, steps.high)};
}

GR_INLINE void limit_cells(pass *p, int_span cells[2]) {
    gr_vi across = cells[0].high - cells[0].low, down = cells[1].high - cells[1].low;
    if (!gr_any(((across | down) > 1) | p->lost | ~p->active)) return;
    across = gr_min_i(across >> (stride_of(p) - 1), gr_splat_i(GR_MAX_CELLS)) + 1;
    down = gr_min_i(down >> (stride_of(p) - 1), gr_splat_i(GR_MAX_CELLS)) + 1;
    gr_vi count = across * down,
          too_many = (count > GR_MAX_CELLS) | ((count > 4) & (count * p->places > GR_MAX_ALL_CELLS));
    for (int axis = 0; axis < 2; axis++) cells[axis] = limit_steps(p, cells[axis], too_many);
}

static void bound_volume(const job *j, pass *p, sheet *s, color_span *out) {
    gr_vi depth = gr_table16(j->view->size[2], s->level);
    bool linear = p->visit == VISIT_LINEAR;
    span position = locate(j, 2, p->at[2], depth, linear);
    int_span slices = {gr_floor_to_int(position.low), gr_floor_to_int(position.high)};
    if (linear) {
        slices.high = ceil_to_int(position.high);
    } else {
        position = (span){gr_to_float(slices.low), gr_to_float(slices.high)};
    }
    slices = limit_steps(p, slices, slices.high - slices.low >= GR_MAX_STEPS);
    color_span layers[2];
    for (int32_t step = 0; step == 0 || gr_any(slices.low + step <= slices.high); step++) {
        gr_vi z = gr_min_i(slices.low + step, slices.high);
        s->border = gr_splat_i(0);
        s->slice = wrap(z, depth, j->bound->address[2], &s->border);
        bound_sheet(j, p, s, &layers[step % 2]);
        if (step == 0) start_stack(j, slices.low == slices.high, layers, out);
        if (step > 0) mix_layer(j, position, z, z == slices.low + step, &layers[1 - step % 2], &layers[step % 2], out);
    }
}

static void bound_level(const job *j, pass *p, gr_vi level, color_span *out) {
    sheet s;
    s.level = level;
    s.slice = p->slice;
    s.border = gr_splat_i(0);
    s.corners = p->visit == VISIT_NEAREST || p->visit == VISIT_WORDS ? 1 : 4;
    GR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        s.size[axis] = gr_table16(j->view->size[axis], level);
        s.position[axis] = locate(j, axis, p->at[axis], s.size[axis], s.corners == 4);
        s.cells[axis] = (int_span){gr_floor_to_int(s.position[axis].low), gr_floor_to_int(s.position[axis].high)};
    }
    limit_cells(p, s.cells);
    if (j->bound->kind == GR_TEXTURE_VOLUME) {
        bound_volume(j, p, &s, out);
    } else {
        bound_sheet(j, p, &s, out);
    }
}

/* What the rounding of weights and of each interpolation adds. No filter leaves the range of its texels. */
static void add_filter_error(const job *j, const pass *p, gr_vi two_levels, color_span *out) {
    bool volume = j->bound->kind == GR_TEXTURE_VOLUME, linear = p->visit == VISIT_LINEAR;
    gr_vf mixes = (gr_vf)((gr_vi)gr_splat_f(1) & two_levels);
    gr_vf stages = mixes + (!linear ? 0.0f : volume ? 3.0f : 2.0f);
    gr_vf weights = (mixes + 1.0f) * (!linear ? 0.0f : volume ? 7 * GR_SPLIT_ERROR : 3 * GR_SPLIT_ERROR);
    weights += mixes * GR_SPLIT_ERROR * 2;
    EACH_COMPONENT(j) {
        const gr_range_component *k = j->shadow ? &j->view->outcome : &j->view->components[c];
        span texels = p->texels[c];
        gr_vf each = k->stage_absolute + (k->stage_relative + GR_SAMPLE_FLOAT_ERROR) * largest(texels);
        gr_vf error = (texels.high - texels.low) * weights + stages * each;
        span filtered = confine(widen(out->c[c], error), texels.low, texels.high);
        out->c[c] = choose(stages > 0.0f, filtered, texels);
        if (p->visit == VISIT_TAPS) out->c[c] = widen(texels, largest(texels) * GR_TAPS_ERROR);
    }
}

/* Joins what one filter may give at `levels` into `result`, in the pass's active lanes. */
static void run_pass(job *j, pass *p, span levels, color_span *result) {
    bool words = p->visit >= VISIT_WORDS;
    p->lost = j->lost;
    p->reasons = gr_splat_i(0);
    for (int c = 0; c < 4; c++) p->texels[c] = words ? no_word() : empty_span();
    gr_vi first = gr_floor_to_int(levels.low), last = gr_select_i(p->active, ceil_to_int(levels.high), first);
    color_span layers[2], out;
    for (int32_t step = 0; step == 0 || gr_any(first + step <= last); step++) {
        gr_vi level = gr_min_i(first + step, last);
        bound_level(j, p, level, &layers[step % 2]);
        if (step == 0) start_stack(j, first == last, layers, &out);
        if (step > 0)
            mix_layer(j, levels, level, level == first + step, &layers[1 - step % 2], &layers[step % 2], &out);
    }
    j->lost |= p->lost & p->active;
    j->reasons |= p->reasons & p->active;
    if (words) {
        for (int c = 0; c < 4; c++) result->c[c] = join_words(result->c[c], p->texels[c]);
        return;
    }
    add_filter_error(j, p, j->bound->mip_filter == GR_MIP_LINEAR ? last > first : gr_splat_i(0), &out);
    EACH_COMPONENT(j) result->c[c] = choose(p->active, join(result->c[c], out.c[c]), result->c[c]);
}

#endif
