/* The texels that a look-up on ranges may read. */
#ifndef GR_RANGE_SAMPLE_TEXELS_H
#define GR_RANGE_SAMPLE_TEXELS_H

#include "range/sample_span.h"

/* A texel, or four as 0 1 over 2 3. Each is inside its level, even where it stands for something else. */
typedef struct cell {
    gr_vi level, x[4], y[4], slice[4];
    gr_vi border[4];  /* set if the view has one */
    gr_vi missing[4]; /* beyond a cube's corner; set if the view has seams */
} cell;

/* The low and the high end of each component of each corner. Without `split`, only the first end is set. */
typedef struct cell_values {
    gr_vf ends[2][4][4];
} cell_values;

/* Supplied by each build: what a fetch from one of the two stores gives, for the job's components. */
static void read_texels(const job *j, int end, const cell *at, int corners, gr_vf values[4][4]);
/* Likewise the reasons of all the corners, if the view has any. */
static gr_vi read_reasons(const job *j, const cell *at, int corners);

/* Addresses */

/* Takes whole periods off a coordinate that repeats, after allowing for the rounding of its product with a size. */
GR_INLINE span reduce(span coord, uint32_t mode) {
    coord = widen(coord, (largest(coord) + 1.0f) * GR_SAMPLE_FLOAT_ERROR);
    if (mode != GR_ADDRESS_REPEAT && mode != GR_ADDRESS_MIRROR) return coord;
    coord = choose(largest(coord) < 0x1p22f, coord, span_of(0, 4));
    gr_vf periods = gr_to_float(gr_floor_to_int(coord.low) & (mode == GR_ADDRESS_MIRROR ? ~1 : ~0));
    return (span){coord.low - periods, coord.high - periods};
}

/* Where a reduced coordinate lands, in texels: from the first one's centre if `linear`, and otherwise from its edge.
 * It is cut to where texels can still differ. */
GR_INLINE span locate(const job *j, int axis, span coord, gr_vi texels, bool linear) {
    gr_vf size = gr_to_float(texels), last = size - 1.0f, half = gr_splat_f(linear ? 0.5f : 0);
    span p = add(scale(coord, size), j->offset[axis]);
    p = widen((span){p.low - half, p.high - half},
              gr_splat_f(GR_SUBTEXEL_ERROR + (j->anisotropic ? GR_TAPS_MARGIN : 0)));
    switch (j->bound->address[axis]) {
    case GR_ADDRESS_REPEAT: return choose(p.high - p.low > size, (span){gr_splat_f(0), size}, p);
    case GR_ADDRESS_MIRROR: return choose(p.high - p.low > size + size, (span){gr_splat_f(-1), size}, p);
    case GR_ADDRESS_CLAMP: return confine(p, gr_splat_f(-1), last);
    case GR_ADDRESS_BORDER: return confine(p, gr_splat_f(-2), size);
    case GR_ADDRESS_MIRROR_ONCE: return confine(p, -1.0f - size, last);
    case GR_ADDRESS_MIRROR_HALF_BORDER: return confine(p, -size - half, last + half);
    default: return confine(p, -half, last + half);
    }
}

/* For |i| < 2^20. */
GR_INLINE gr_vi modulo(gr_vi i, gr_vi period) {
    gr_vi near = i + (period & (i < 0)) - (period & (i >= period));
    if (!gr_any((near < 0) | (near >= period))) return near;
    return i - gr_floor_to_int((gr_to_float(i) + 0.5f) / gr_to_float(period)) * period;
}

/* The texel that an index stands for. Adds the lanes that meet the border to `border`, and leaves seams alone. */
GR_INLINE gr_vi wrap(gr_vi i, gr_vi size, uint32_t mode, gr_vi *border) {
    if (mode == GR_ADDRESS_REPEAT) return modulo(i, size);
    if (mode == GR_ADDRESS_SEAM) return i;
    if (mode == GR_ADDRESS_MIRROR) {
        i = modulo(i, size + size);
        return gr_min_i(i, size + size - 1 - i);
    }
    if (mode == GR_ADDRESS_MIRROR_ONCE || mode == GR_ADDRESS_MIRROR_HALF_BORDER) i ^= i >> 31;
    if (gr_address_has_border(mode)) *border |= (i < 0) | (i >= size);
    return gr_clamp_i(i, gr_splat_i(0), size - 1);
}

static void cross_seams(cell *at, gr_vi size) {
    gr_vi beyond = gr_splat_i(0);
    for (int i = 0; i < 4; i++) {
        gr_vi in_x = (at->x[i] < 0) | (at->x[i] >= size), in_y = (at->y[i] < 0) | (at->y[i] >= size);
        at->missing[i] = in_x & in_y;
        beyond |= in_x | in_y;
    }
    for (int lane = 0; gr_any(beyond) && lane < GR_LANES; lane++) {
        if (!beyond[lane]) continue;
        gr_footprint f = {.weight = {0}};
        for (int i = 0; i < 4; i++) f.x[i] = at->x[i][lane], f.y[i] = at->y[i][lane], f.slice[i] = at->slice[i][lane];
        gr_cube_cross_seams(&f, size[lane]);
        for (int i = 0; i < 4; i++) at->x[i][lane] = f.x[i], at->y[i][lane] = f.y[i], at->slice[i][lane] = f.slice[i];
    }
}

/* One slice of one level, and the box in it that a look-up may land in. */
typedef struct sheet {
    gr_vi level, slice, border, size[2];
    span position[2];
    int_span cells[2];
    int corners; /* 4 if linear, or 1 */
} sheet;

GR_INLINE void find_cell(const job *j, const sheet *s, gr_vi x, gr_vi y, int corners, cell *at) {
    gr_vi columns[2], rows[2], column_border[2] = {s->border, s->border}, row_border[2] = {s->border, s->border};
    GR_UNROLL
    for (int i = 0; i <= corners / 4; i++) {
        columns[i] = wrap(x + i, s->size[0], j->bound->address[0], &column_border[i]);
        rows[i] = wrap(y + i, s->size[1], j->bound->address[1], &row_border[i]);
    }
    at->level = s->level;
    GR_UNROLL
    for (int i = 0; i < corners; i++) {
        at->x[i] = columns[i % 2];
        at->y[i] = rows[i / 2];
        at->slice[i] = s->slice;
        at->border[i] = column_border[i % 2] | row_border[i / 2];
    }
    if (corners == 4 && j->bound->address[0] == GR_ADDRESS_SEAM) cross_seams(at, s->size[0]);
}

/* Values */

/* Integers of two signs have no range of words between them but the whole. */
GR_INLINE span order_integers(span ends) {
    span both = join_words((span){ends.low, ends.low}, (span){ends.high, ends.high});
    return choose(((gr_vi)ends.low ^ (gr_vi)ends.high) < 0, every_word(), both);
}

GR_INLINE span compare(const job *j, span depth) {
    gr_vi unordered = ~(depth.low <= depth.high) | (largest(j->reference) >= HUGE_OPERAND);
    const gr_vi possible[4] = {
        unordered | (j->reference.low < depth.high),
        unordered | ((j->reference.low <= depth.high) & (j->reference.high >= depth.low)),
        unordered | (j->reference.high > depth.low),
        unordered,
    };
    gr_vi may_pass = gr_splat_i(0), may_fail = may_pass, one = (gr_vi)gr_splat_f(1);
    for (int i = 0; i < 4; i++) *(j->bound->outcomes >> i & 1 ? &may_pass : &may_fail) |= possible[i];
    return (span){(gr_vf)(one & ~may_fail), (gr_vf)(one & may_pass)};
}

/* Borders, comparisons and cube corners, for one component. */
static void finish_values(const job *j, const cell *at, int corners, uint32_t c, gr_vf low[4], gr_vf high[4]) {
    const float *stored = j->shadow ? j->view->outcome.border : j->view->components[c].border;
    bool integer = j->bound->path == GR_TEXELS_INTEGER;
    gr_vf word = (gr_vf)gr_splat_i((int32_t)j->bound->border.u[c]);
    span border =
        integer || __builtin_isnan(stored[0] - stored[1]) ? (span){word, word} : span_of(stored[0], stored[1]);
    if (j->shadow) border = span_of(stored[0], stored[1]);
    span values[4];
    for (int i = 0; i < corners; i++) {
        values[i] = (span){low[i], high[i]};
        if (integer) values[i] = order_integers(values[i]);
        if (j->view->bordered) values[i] = choose(at->border[i], border, values[i]);
        if (j->shadow) values[i] = compare(j, values[i]);
    }
    for (int i = 0; i < corners; i++) {
        span value = values[i];
        /* A GPU makes up the texel beyond a corner from the three that meet there. */
        if (corners == 4 && j->bound->address[0] == GR_ADDRESS_SEAM && gr_any(at->missing[i]))
            value = choose(at->missing[i], join_words(value, join_words(values[i ^ 1], values[i ^ 2])), value);
        low[i] = value.low;
        high[i] = value.high;
    }
}

/* Returns the reasons why these texels are uncertain. */
GR_INLINE gr_vi read_cell(const job *j, const cell *at, int corners, cell_values *v) {
    gr_vi reasons = gr_splat_i(0);
    read_texels(j, 0, at, corners, v->ends[0]);
    if (!j->view->split) return reasons;
    if (j->view->ends[0].store == j->view->ends[1].store) {
        GR_EACH_BIT(c, j->components) memcpy(v->ends[1][c], v->ends[0][c], (size_t)corners * sizeof(gr_vf));
    } else {
        read_texels(j, 1, at, corners, v->ends[1]);
    }
    gr_vi uncertain = reasons;
    GR_EACH_BIT(c, j->components) {
        finish_values(j, at, corners, c, v->ends[0][c], v->ends[1][c]);
        for (int i = 0; i < corners; i++) uncertain |= (gr_vi)v->ends[0][c][i] != (gr_vi)v->ends[1][c][i];
    }
    return j->view->reasons.store && gr_any(uncertain) ? read_reasons(j, at, corners) & uncertain : reasons;
}

#endif
