/* Where a look-up on ranges may land, and at what levels of detail. */
#ifndef GR_RANGE_SAMPLE_PLACE_H
#define GR_RANGE_SAMPLE_PLACE_H

#include "range/sample_span.h"

/* Cubes */

/* A bit for each face that some direction in the box lies on. */
static gr_vi possible_faces(const span v[3]) {
    gr_vi faces = gr_splat_i(0);
    for (int axis = 0; axis < 3; axis++) {
        gr_vf rival = gr_max_f(smallest(v[(axis + 1) % 3]), smallest(v[(axis + 2) % 3])) * (1 - GR_FACE_TIE);
        faces |= ((v[axis].high >= rival) & 1 << 2 * axis) | ((-v[axis].low >= rival) & 2 << 2 * axis);
    }
    return faces;
}

GR_INLINE gr_vi lowest_face(gr_vi faces) { return ((gr_vi)gr_to_float(faces & -faces) >> 23) - 127; }

GR_INLINE gr_vi count_faces(gr_vi faces) {
    gr_vi pairs = faces - (faces >> 1 & 0x15);
    return (pairs & 3) + (pairs >> 2 & 3) + (pairs >> 4);
}

/* `v` along the s, t and outward axes of each lane's face. */
static void face_axes(const span v[3], gr_vi face, span out[3]) {
    out[0] = out[1] = out[2] = span_of(0, 0);
    for (int f = 0; f < 6; f++) {
        const gr_cube_face *axes = &gr_cube_faces[f];
        gr_vi here = face == f;
        if (!gr_any(here)) continue;
        out[0] = choose(here, axes->s_sign < 0 ? negate(v[axes->s_axis]) : v[axes->s_axis], out[0]);
        out[1] = choose(here, axes->t_sign < 0 ? negate(v[axes->t_axis]) : v[axes->t_axis], out[1]);
        out[2] = choose(here, f % 2 ? negate(v[f / 2]) : v[f / 2], out[2]);
    }
}

/* Sets 1 / major, and returns the lanes where it is too large to use. */
GR_INLINE gr_vi invert_major(span major, span *inverse) {
    gr_vi unknown = major.low < 1 / HUGE_OPERAND;
    major = choose(unknown, span_of(1, 1), major);
    *inverse = (span){1.0f / major.high, 1.0f / major.low};
    return unknown;
}

static void place_on_face(const span v[3], gr_vi face, span at[2]) {
    span on_face[3], inverse;
    face_axes(v, face, on_face);
    gr_vi unknown = invert_major(on_face[2], &inverse);
    for (int axis = 0; axis < 2; axis++) {
        span ratio = choose(unknown, span_of(-1, 1), multiply(on_face[axis], inverse));
        at[axis] = add(scale(confine(ratio, gr_splat_f(-1), gr_splat_f(1)), gr_splat_f(0.5f)), span_of(0.5f, 0.5f));
    }
}

/* Derivatives */

#define QUAD_LANES(s, a, b, c, d) ((span){GR_QUAD_SWIZZLE((s).low, a, b, c, d), GR_QUAD_SWIZZLE((s).high, a, b, c, d)})

/* The steps to the next pixel across (0) and down (1), in normalised coordinates. */
typedef struct slopes {
    span d[2][3];
    gr_vi crossing; /* the quad may lie on several faces of a cube */
    gr_vi unknown;
} slopes;

/* Both the quotient rule and the difference of projected neighbours are (ds - (s / m) * dm) / m, with s / m and m
 * taken somewhere in `around`. */
static void project_slopes(const job *j, const span around[3], slopes *s) {
    gr_vi face = lowest_face(possible_faces(j->coord));
    span box[3], inverse, ratio[2], step[3];
    face_axes(around, face, box);
    s->unknown |= invert_major(box[2], &inverse);
    for (int axis = 0; axis < 2; axis++) ratio[axis] = multiply(box[axis], inverse);
    gr_vf furthest = gr_max_f(largest(ratio[0]), largest(ratio[1]));
    s->crossing = furthest >= 1 - 2 * GR_FACE_TIE;
    s->unknown |= furthest > GR_CROSSING_FACTOR;
    for (int way = 0; way < 2; way++) {
        face_axes(s->d[way], face, step);
        for (int axis = 0; axis < 2; axis++) {
            span top = subtract(step[axis], multiply(choose(s->unknown, span_of(0, 0), ratio[axis]), step[2]));
            s->d[way][axis] = widen(scale(multiply(top, inverse), gr_splat_f(0.5f)), gr_splat_f(GR_SAMPLE_FLOAT_ERROR));
        }
    }
}

/* A GPU may take either row of the quad, and either column. */
static void find_slopes(const job *j, int axes, slopes *s) {
    bool cube = gr_view_is_cube(j->bound);
    span around[3];
    s->crossing = s->unknown = gr_splat_i(0);
    for (int axis = 0; axis < (cube ? 3 : axes); axis++) {
        span c = j->coord[axis];
        if (j->ends[0]->kind == GR_LOOKUP_GRADIENT) {
            s->d[0][axis] = FLOATS(j, ddx[axis]);
            s->d[1][axis] = FLOATS(j, ddy[axis]);
            around[axis] = join(c, add(c, join(s->d[0][axis], s->d[1][axis])));
        } else {
            span across = subtract(QUAD_LANES(c, 1, 1, 3, 3), QUAD_LANES(c, 0, 0, 2, 2));
            span down = subtract(QUAD_LANES(c, 2, 3, 2, 3), QUAD_LANES(c, 0, 1, 0, 1));
            s->d[0][axis] = join(across, QUAD_LANES(across, 2, 3, 0, 1));
            s->d[1][axis] = join(down, QUAD_LANES(down, 1, 0, 3, 2));
            c = join(c, QUAD_LANES(c, 1, 0, 3, 2));
            around[axis] = join(c, QUAD_LANES(c, 2, 3, 0, 1));
        }
        s->unknown |= largest(join(s->d[0][axis], s->d[1][axis])) >= HUGE_OPERAND;
    }
    if (cube) project_slopes(j, around, s);
}

/* Levels of detail */

/* A length in texels beyond this reaches the last level whatever the bias, and its fourth power is finite. */
#define LONGEST 0x1p30f

/* From the largest component of either step, to the larger of two things: the sum of one step's components, and the
 * long axis of the footprint's ellipse, as Direct3D 11 has it, with NVIDIA's error in a length. */
GR_INLINE span scale_factor(span d[2][3], int axes) {
    gr_vf zero = gr_splat_f(0), least = zero, sum[2] = {zero, zero}, square[2] = {zero, zero};
    span dot = span_of(0, 0);
    for (int axis = 0; axis < axes; axis++) {
        GR_UNROLL
        for (int way = 0; way < 2; way++) {
            gr_vf most = largest(d[way][axis]);
            least = gr_max_f(least, smallest(d[way][axis]));
            sum[way] += most;
            square[way] += most * most;
        }
        dot = add(dot, multiply(d[0][axis], d[1][axis]));
    }
    gr_vf half_gap = (square[0] - square[1]) * 0.5f, skew = largest(dot);
    gr_vf ellipse = gr_sqrt_f((square[0] + square[1]) * 0.5f + gr_sqrt_f(half_gap * half_gap + skew * skew));
    ellipse *= axes == 2 ? GR_LENGTH_EXCESS_2D : GR_LENGTH_EXCESS_3D;
    return (span){least, gr_max_f(gr_max_f(sum[0], sum[1]), ellipse)};
}

/* Anisotropy may lower the scale factor by its whole ratio, but not below half the footprint's short axis. */
static gr_vf least_anisotropic(const job *j, span d[2][3], span rho) {
    gr_vf area = smallest(subtract(multiply(d[0][0], d[1][1]), multiply(d[0][1], d[1][0])));
    gr_vf short_axis = area / gr_max_f(rho.high, gr_splat_f(GR_MIN_LENGTH));
    return gr_min_f(gr_max_f(rho.low / (float)j->bound->anisotropy, short_axis * 0.5f), rho.low);
}

GR_INLINE gr_vf log2_of(gr_vf x) {
    gr_vi bits = (gr_vi)gr_max_f(x, gr_splat_f(GR_MIN_LENGTH));
    gr_vf mantissa = (gr_vf)((bits & 0x7fffff) | 0x3f800000) - 1.0f;
    return gr_to_float((bits >> 23) - 127) + GR_LOG2_FRACTION(mantissa) * 0x1p-8f;
}

/* Taps lie within a pixel's step each way; a positive bias may stretch that. */
static void find_reach(job *j, const slopes *s, gr_vf bias) {
    gr_vf stretch = (gr_vf)((ceil_to_int(gr_clamp_f(bias, gr_splat_f(0), gr_splat_f(30))) + 127) << 23);
    for (int axis = 0; axis < 2; axis++) {
        gr_vf reach = (largest(s->d[0][axis]) + largest(s->d[1][axis])) * stretch;
        reach = gr_select_f(s->crossing, reach * GR_CROSSING_FACTOR, reach);
        j->reach[axis] = gr_select_f(s->unknown, gr_splat_f(HUGE_OPERAND), gr_min_f(reach, gr_splat_f(HUGE_OPERAND)));
    }
    if (!gr_view_is_cube(j->bound)) return;
    /* Each pixel's face turns the axes its own way. */
    gr_vf either = gr_max_f(j->reach[0], j->reach[1]);
    for (int axis = 0; axis < 2; axis++) j->reach[axis] = gr_select_f(s->crossing, either, j->reach[axis]);
}

/* Biased, but not clamped. */
static span find_lod(job *j) {
    span bias = span_of(j->view->lod_bias[0], j->view->lod_bias[1]);
    if (j->ends[0]->kind != GR_LOOKUP_GRADIENT && j->ends[0]->lod) {
        span own = scale(confine(FLOATS(j, lod), gr_splat_f(-GR_LOD_LIMIT), gr_splat_f(GR_LOD_LIMIT)), gr_splat_f(256));
        own = (span){gr_to_float(gr_floor_to_int(own.low)), gr_to_float(ceil_to_int(own.high))};
        bias = add(bias, scale(own, gr_splat_f(0x1p-8f)));
    }
    if (j->ends[0]->kind == GR_LOOKUP_LOD) return bias;

    int axes = j->bound->kind == GR_TEXTURE_VOLUME ? 3 : 2;
    slopes s;
    find_slopes(j, axes, &s);
    if (j->anisotropic) find_reach(j, &s, bias.high);
    for (int way = 0; way < 2; way++) {
        for (int axis = 0; axis < axes; axis++) {
            span texels = scale(s.d[way][axis], gr_splat_f((float)j->view->size[axis][0]));
            s.d[way][axis] = confine(texels, gr_splat_f(-LONGEST), gr_splat_f(LONGEST));
        }
    }
    span rho = scale_factor(s.d, axes);
    if (j->anisotropic) rho.low = least_anisotropic(j, s.d, rho);
    rho = choose(s.crossing, (span){rho.low / GR_CROSSING_FACTOR, rho.high * GR_CROSSING_FACTOR}, rho);
    span lod = {log2_of(rho.low) - GR_LOD_ERROR_BELOW, log2_of(rho.high) + GR_LOD_ERROR_ABOVE};
    lod.low = gr_select_f(s.unknown | (rho.low <= GR_MIN_LENGTH), gr_splat_f(-INFINITY), lod.low);
    lod.high = gr_select_f(s.unknown | (rho.high >= LONGEST), gr_splat_f(INFINITY), lod.high);
    return add(lod, bias);
}

GR_INLINE span clamp_lod(const gr_range_view *view, span lod) {
    return (span){gr_clamp_f(lod.low, gr_splat_f(view->min_lod[0]), gr_splat_f(view->max_lod[0])),
                  gr_clamp_f(lod.high, gr_splat_f(view->min_lod[1]), gr_splat_f(view->max_lod[1]))};
}

/* To the nearest integers, with ties going either way. */
GR_INLINE int_span round_outwards(span x) {
    return (int_span){ceil_to_int(x.low - 0.5f), gr_floor_to_int(x.high + 0.5f)};
}

/* The levels that a clamped level of detail reads; a fraction is a mix of two. */
GR_INLINE span choose_levels(const gr_view *view, span lod) {
    float top = view->mip_filter == GR_MIP_NONE ? 0 : (float)(view->level_count - 1);
    lod = confine(lod, gr_splat_f(0), gr_splat_f(top));
    if (view->mip_filter != GR_MIP_NEAREST) return lod;
    int_span nearest = round_outwards(lod);
    return (span){gr_to_float(nearest.low), gr_to_float(nearest.high)};
}

#endif
