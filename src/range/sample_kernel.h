/* The kinds of look-up on ranges, a vector at a time. sample_plain.c and sample_simd.c each build this. */
#ifndef GR_RANGE_SAMPLE_KERNEL_H
#define GR_RANGE_SAMPLE_KERNEL_H

#include "range/sample_filter.h"
#include "range/sample_place.h"

static void load_operands(job *j) {
    bool cube = gr_view_is_cube(j->bound);
    gr_vi huge = gr_splat_i(0);
    for (int axis = 0; axis < (j->bound->kind == GR_TEXTURE_2D ? 2 : 3); axis++) {
        j->coord[axis] = FLOATS(j, coord[axis]);
        huge |= j->coord[axis].high >= HUGE_OPERAND;
        j->offset[axis] = span_of(0, 0);
        if (cube || !j->ends[0]->offset[axis]) continue;
        int_span offset = INTEGERS(j, offset[axis]);
        j->offset[axis] = confine((span){gr_to_float(offset.low), gr_to_float(offset.high)}, gr_splat_f(GR_MIN_OFFSET),
                                  gr_splat_f(GR_MAX_OFFSET));
    }
    for (int axis = 0; cube && axis < 3; axis++)
        j->coord[axis] = choose(huge, span_of(-HUGE_OPERAND, HUGE_OPERAND), j->coord[axis]);
    if (!j->shadow) return;
    span given = FLOATS(j, reference);
    j->reference = widen(given, gr_splat_f(j->view->reference_error));
    if (j->bound->channels[0].decode != GR_DECODE_UNORM) return;
    /* It is clamped, and 0 and 1 need no rounding. */
    j->reference = choose((given.low >= 1.0f) | (given.high <= 0.0f), given, j->reference);
    j->reference = confine(j->reference, gr_splat_f(0), gr_splat_f(1));
}

/* Runs the minification and the magnification filter, each in the lanes where `lod` allows it. */
static void run_filters(job *j, pass *p, span lod, color_span *result) {
    const gr_view *view = j->bound;
    span levels = choose_levels(view, lod);
    j->reasons |= (levels.low < levels.high) & GR_REASON_LEVEL;
    p->active = gr_splat_i(-1);
    p->visit = view->min_linear ? VISIT_LINEAR : VISIT_NEAREST;
    if (j->anisotropic) p->visit = VISIT_TAPS, j->reasons |= GR_REASON_LEVEL;
    if (view->path == GR_TEXELS_INTEGER) p->visit = VISIT_WORDS;
    if (j->ends[0]->kind == GR_LOOKUP_GATHER) p->visit = VISIT_GATHER;
    if (view->min_linear == view->mag_linear || p->visit >= VISIT_TAPS) {
        run_pass(j, p, levels, result);
        return;
    }
    /* OpenGL may go on magnifying up to 1/2, lest a minified texture look sharper than a magnified one. */
    float threshold = view->mag_linear && view->mip_filter != GR_MIP_NONE ? 0.5f : 0;
    gr_vi minifies = lod.high > 0.0f, magnifies = lod.low <= threshold;
    j->reasons |= minifies & magnifies & GR_REASON_LEVEL;
    p->active = minifies;
    if (gr_any(minifies)) run_pass(j, p, levels, result);
    p->active = magnifies;
    p->visit = view->mag_linear ? VISIT_LINEAR : VISIT_NEAREST;
    if (gr_any(magnifies)) run_pass(j, p, span_of(0, 0), result);
}

static int_span possible_layers(job *j) {
    bool cubes = j->bound->kind == GR_TEXTURE_CUBE_ARRAY;
    if (!cubes && j->bound->kind != GR_TEXTURE_2D_ARRAY) return (int_span){gr_splat_i(0), gr_splat_i(0)};
    int32_t count = j->view->size[2][0] / (cubes ? 6 : 1);
    span layer = cubes ? FLOATS(j, coord[3]) : j->coord[2];
    int_span layers = round_outwards(confine(layer, gr_splat_f(0), gr_splat_f((float)(count - 1))));
    j->lost |= layers.high - layers.low >= GR_MAX_STEPS;
    return (int_span){layers.low, gr_select_i(j->lost, layers.low, layers.high)};
}

/* Runs the filters on every face and layer that a lane may land on. */
static void run_places(job *j, span lod, color_span *result) {
    bool cube = gr_view_is_cube(j->bound);
    int_span layers = possible_layers(j);
    gr_vi faces = cube ? gr_select_i(j->live, possible_faces(j->coord), gr_splat_i(1)) : gr_splat_i(1);
    pass p;
    p.places = layers.high - layers.low + 1;
    if (cube) p.places *= count_faces(faces);
    for (;;) {
        gr_vi face = lowest_face(faces), rest = faces & (faces - 1);
        if (cube) place_on_face(j->coord, face, p.at);
        for (int axis = 0; axis < (j->bound->kind == GR_TEXTURE_VOLUME ? 3 : 2); axis++) {
            span at = cube ? p.at[axis] : j->coord[axis];
            p.at[axis] = reduce(j->anisotropic ? widen(at, j->reach[axis]) : at, j->bound->address[axis]);
        }
        for (gr_vi layer = layers.low;; layer = gr_min_i(layer + 1, layers.high)) {
            p.slice = cube ? layer * 6 + face : layer;
            run_filters(j, &p, lod, result);
            if (!gr_any(layer < layers.high)) break;
        }
        if (!gr_any(rest != 0)) break;
        faces = gr_select_i(rest != 0, rest, faces);
    }
}

/* Adds the error of decoding texels, which is concave in their value and so also bounds that of a mix. */
GR_INLINE span finish_component(const job *j, const gr_range_component *k, span value) {
    if (j->bound->path == GR_TEXELS_INTEGER) return choose(j->lost, every_word(), value);
    gr_vf least = gr_splat_f(k->least), most = gr_splat_f(k->most);
    gr_vi finite = (gr_abs_f(value.low) < INFINITY) & (gr_abs_f(value.high) < INFINITY);
    gr_vf below = k->absolute + k->relative * gr_abs_f(value.low),
          above = k->absolute + k->relative * gr_abs_f(value.high);
    if (k->root > 0) {
        below += k->root * gr_sqrt_f(gr_abs_f(value.low));
        above += k->root * gr_sqrt_f(gr_abs_f(value.high));
    }
    span wide = {value.low - below, value.high + above};
    if (k->exact_limits) wide = choose((value.low >= most) | (value.high <= least), value, wide);
    span whole = k->most == INFINITY ? every_word() : (span){least, most};
    return choose(j->lost, whole, choose(finite, confine(wide, least, most), k->most == INFINITY ? whole : value));
}

static void sample(job *j, color_span *result) {
    const gr_lookup_batch *batch = j->ends[0];
    bool gather = batch->kind == GR_LOOKUP_GATHER, words = gather || j->bound->path == GR_TEXELS_INTEGER;
    load_operands(j);
    for (int c = 0; c < 4; c++) result->c[c] = words ? no_word() : empty_span();
    run_places(j, gather ? span_of(0, 0) : clamp_lod(j->view, find_lod(j)), result);
    span first = result->c[0];
    for (uint32_t c = 0; c < 4; c++) {
        if (!batch->result[c]) continue;
        const gr_range_component *k = &j->view->components[gather ? batch->component % 4 : c];
        uint32_t source = j->bound->source[c];
        if (!j->shadow) {
            result->c[c] = finish_component(j, k, result->c[c]);
        } else if (gather || source < GR_SOURCE_ZERO) {
            result->c[c] = finish_component(j, &j->view->outcome, gather ? result->c[c] : first);
        } else {
            result->c[c] = span_of(k->least, k->most);
        }
    }
}

static void query_lod(job *j, color_span *result) {
    load_operands(j);
    result->c[1] = find_lod(j);
    result->c[0] = choose_levels(j->bound, clamp_lod(j->view, result->c[1]));
    /* No bound on a level is a negative zero. */
    for (int c = 0; c < 2; c++) result->c[c] = add(result->c[c], span_of(0, 0));
    result->c[2] = result->c[3] = span_of(0, 0);
    j->reasons |= GR_REASON_LEVEL;
}

/* Room for the lanes of one vector as an operand or result of a gr_lookup_batch. */
typedef struct __attribute__((aligned(GR_ALIGN))) padded {
    gr_vi lanes[16 / GR_LANES];
} padded;

/* A FETCH or SIZE with the operands x, y, z and level. */
static void look_up_exactly(const gr_view *view, gr_lookup_kind kind, const gr_vi operands[4], gr_vi words[4]) {
    padded in[4] = {{{operands[0]}}, {{operands[1]}}, {{operands[2]}}, {{operands[3]}}}, out[4];
    gr_lookup_batch batch = {.kind = kind, .lanes = GR_LANES, .coord = {in, in + 1, in + 2}, .lod = in + 3};
    for (int c = 0; c < 4; c++) batch.result[c] = &out[c];
    view->lookup(view, &batch);
    for (int c = 0; c < 4; c++) words[c] = out[c].lanes[0];
}

/* The ranges of x, y, z and level. Offsets wrap, as in the reference. */
static void integer_operands(job *j, int_span operands[4]) {
    typedef uint32_t wrapping __attribute__((vector_size(sizeof(gr_vi))));
    gr_vf count = gr_splat_f(1);
    for (int i = 0; i < 4; i++) {
        bool used = i == 3 || (j->ends[0]->kind == GR_LOOKUP_FETCH && (i < 2 || j->bound->kind != GR_TEXTURE_2D));
        int_span none = {gr_splat_i(0), gr_splat_i(0)};
        int_span at = !used ? none : i == 3 ? INTEGERS(j, lod) : INTEGERS(j, coord[i]);
        int_span by = used && i < (j->bound->kind == GR_TEXTURE_VOLUME ? 3 : 2) ? INTEGERS(j, offset[i]) : none;
        wrapping own = (wrapping)at.high - (wrapping)at.low, added = (wrapping)by.high - (wrapping)by.low;
        j->lost |= (own >= GR_MAX_STEPS) | (added >= GR_MAX_STEPS);
        operands[i].low = (gr_vi)((wrapping)at.low + (wrapping)by.low);
        operands[i].high = (gr_vi)((wrapping)at.high + (wrapping)by.high);
        j->lost |= operands[i].high < operands[i].low;
        count *= gr_to_float((gr_vi)(own + added + 1));
    }
    j->lost |= count > (float)GR_MAX_CELLS;
    for (int i = 0; i < 4; i++) operands[i].high = gr_select_i(j->lost, operands[i].low, operands[i].high);
}

/* Steps each lane to its next operands, like an odometer that stops at its end. Returns whether any moved. */
static bool next_operands(const int_span operands[4], gr_vi at[4]) {
    gr_vi moving = gr_splat_i(0);
    for (int i = 0; i < 4; i++) moving |= at[i] < operands[i].high;
    gr_vi carry = moving;
    for (int i = 0; i < 4; i++) {
        gr_vi steps = carry & (at[i] < operands[i].high);
        carry &= ~steps;
        at[i] = gr_select_i(carry, operands[i].low, at[i] - steps);
    }
    return gr_any(moving);
}

/* FETCH and SIZE: every combination of the operands. */
static void fetch(job *j, color_span *result) {
    gr_lookup_kind kind = j->ends[0]->kind;
    bool integer = kind == GR_LOOKUP_SIZE || j->bound->path == GR_TEXELS_INTEGER;
    int_span operands[4];
    integer_operands(j, operands);
    gr_vi at[4], low[4], high[4];
    for (int i = 0; i < 4; i++) at[i] = operands[i].low, result->c[i] = no_word();
    do {
        look_up_exactly(&j->view->ends[0], kind, at, low);
        memcpy(high, low, sizeof high);
        if (j->view->ends[0].store != j->view->ends[1].store) look_up_exactly(&j->view->ends[1], kind, at, high);
        for (int c = 0; c < 4; c++) {
            span value = {(gr_vf)low[c], (gr_vf)high[c]};
            result->c[c] = join_words(result->c[c], integer ? order_integers(value) : value);
        }
        if (kind == GR_LOOKUP_SIZE || !j->view->reasons.store) continue;
        look_up_exactly(&j->view->reasons, kind, at, low);
        j->reasons |= low[0];
    } while (next_operands(operands, at));
    for (int c = 0; c < 4; c++) {
        gr_range_component k = j->view->components[c];
        if (k.least > 0) k.least = 0; /* as a fetch out of range gives */
        if (integer || k.most == INFINITY) {
            result->c[c] = choose(j->lost, every_word(), result->c[c]);
        } else {
            result->c[c] = finish_component(j, &k, result->c[c]);
        }
    }
}

static void store_results(const job *j, const color_span *result, uint32_t *reasons) {
    gr_vi wide = gr_splat_i(0);
    for (int c = 0; c < 4; c++) {
        if (!j->ends[0]->result[c]) continue;
        memcpy((uint8_t *)j->ends[0]->result[c] + 4 * j->first, &result->c[c].low, sizeof(gr_vf));
        memcpy((uint8_t *)j->ends[1]->result[c] + 4 * j->first, &result->c[c].high, sizeof(gr_vf));
        wide |= (gr_vi)result->c[c].low != (gr_vi)result->c[c].high;
    }
    gr_vi why = gr_select_i(j->lost, gr_splat_i(GR_REASON_UNBOUNDED), j->reasons);
    if (j->ends[0]->kind != GR_LOOKUP_QUERY_LOD) why |= GR_REASON_FILTER;
    why &= wide;
    size_t count = gr_min_u32(GR_LANES, j->ends[0]->lanes - (uint32_t)j->first);
    if (count == GR_LANES) {
        why |= load_words(j, reasons);
        memcpy(reasons + j->first, &why, sizeof why);
        return;
    }
    for (size_t lane = 0; lane < count; lane++) reasons[j->first + lane] |= (uint32_t)why[lane];
}

static void look_up(const gr_range_view *view, const gr_lookup_batch *low, const gr_lookup_batch *high,
                    uint32_t *reasons) {
    job j = {.view = view, .bound = &view->ends[0], .ends = {low, high}};
    j.shadow = j.bound->path == GR_TEXELS_SHADOW;
    j.anisotropic = gr_is_anisotropic(j.bound, low);
    for (int c = 0; c < 4; c++) j.components |= (low->result[c] ? 1u : 0u) << c;
    if (low->kind == GR_LOOKUP_GATHER) j.components = 1u << low->component % 4;
    if (j.shadow) j.components = 1;
    for (; j.first < low->lanes; j.first += GR_LANES) {
        color_span result;
        j.live = gr_lane_numbers() < (int32_t)(low->lanes - j.first);
        j.lost = j.reasons = gr_splat_i(0);
        if (low->kind == GR_LOOKUP_FETCH || low->kind == GR_LOOKUP_SIZE) {
            fetch(&j, &result);
        } else if (low->kind == GR_LOOKUP_QUERY_LOD) {
            query_lod(&j, &result);
        } else {
            sample(&j, &result);
        }
        store_results(&j, &result, reasons);
    }
}

#endif
