/* Numbered random look-ups: any state, with coordinates from smooth to hostile. */
#ifndef TESTS_TEXTURE_SAMPLE_CASES_H
#define TESTS_TEXTURE_SAMPLE_CASES_H

#include "sample_support.h"

#include <math.h>

typedef struct sample_case {
    gr_store *store;
    gr_texture_binding binding;
    gr_lookup_batch batch;
    bool wanted[4];
    lanes coord[4], lod, reference, ddx[3], ddy[3], offset[3];
} sample_case;

static inline float odd_float(rng *r) {
    static const float odd[] = {0.0f, -0.0f, 1.0f,    -1.0f,    0.5f,  2.0f,   -1e-9f,   0x1.fffffep-1f, 1e-40f, 64.0f,
                                1e5f, -3e6f, 0x1p23f, -0x1p31f, 1e30f, -3e38f, INFINITY, -INFINITY,      NAN,    -NAN};
    return rng_one_in(r, 4) ? gr_bits_float(rng_bits(r)) : odd[rng_below(r, GR_COUNT_OF(odd))];
}

static inline uint32_t random_side(rng *r) { return rng_one_in(r, 2) ? 1u << rng_below(r, 6) : 1 + rng_below(r, 40); }

static inline gr_store *random_store(rng *r) {
    static const gr_format common[] = {GR_FORMAT_BGRA8, GR_FORMAT_RGBX8, GR_FORMAT_D24S8, GR_FORMAT_D16};
    gr_texture_desc desc = {.kind = rng_one_in(r, 3) ? GR_TEXTURE_2D : rng_below(r, 5)};
    desc.format = rng_one_in(r, 4) ? common[rng_below(r, GR_COUNT_OF(common))] : rng_below(r, GR_FORMAT_COUNT);
    desc.width = random_side(r);
    desc.height = random_side(r);
    desc.depth = desc.kind == GR_TEXTURE_2D ? 1 : 1 + rng_below(r, 5);
    if (desc.kind == GR_TEXTURE_CUBE || desc.kind == GR_TEXTURE_CUBE_ARRAY) {
        desc.height = desc.width = (desc.width + 1) / 2;
        desc.depth = desc.kind == GR_TEXTURE_CUBE ? 6 : 6 * (1 + desc.depth % 3);
    } else if (desc.kind == GR_TEXTURE_2D && rng_one_in(r, 30)) {
        uint32_t side = GR_MAX_SIZE - rng_below(r, 2);
        bool wide = rng_one_in(r, 2);
        desc.width = wide ? side : 2;
        desc.height = wide ? 2 : side;
    }
    uint32_t all_levels = 32 - (uint32_t)__builtin_clz(desc.width | desc.height);
    desc.levels = rng_one_in(r, 3) ? 1 + rng_below(r, all_levels) : all_levels;
    if (desc.kind == GR_TEXTURE_2D && gr_formats[desc.format].renderable && rng_one_in(r, 30)) {
        desc.levels = 1;
        desc.samples = 4;
    }
    gr_store *store = make_store(desc);
    fill_with_noise(store, r);
    return store;
}

static inline gr_sampler random_sampler(rng *r, bool depth) {
    gr_sampler s = {.min_filter = !rng_one_in(r, 4)};
    s.mag_filter = rng_one_in(r, 4) ? !s.min_filter : s.min_filter;
    s.mip_filter = rng_one_in(r, 2) ? GR_MIP_LINEAR : rng_below(r, 2);
    for (int axis = 0; axis < 3; axis++) s.address[axis] = rng_below(r, 5);
    if (rng_one_in(r, 2)) s.address[0] = s.address[1] = rng_one_in(r, 2) ? GR_ADDRESS_REPEAT : GR_ADDRESS_CLAMP;
    if (rng_one_in(r, 4)) s.lod_bias = rng_one_in(r, 8) ? odd_float(r) : rng_float(r, -2, 2);
    if (rng_one_in(r, 6)) s.min_lod = rng_one_in(r, 8) ? odd_float(r) : rng_float(r, -1, 3);
    s.has_max_lod = rng_one_in(r, 6);
    s.max_lod = rng_one_in(r, 8) ? odd_float(r) : rng_float(r, -1, 5);
    if (rng_one_in(r, 4)) s.max_anisotropy = rng_below(r, 17);
    if (rng_one_in(r, depth ? 2 : 20)) s.compare = GR_COMPARE_NEVER + rng_below(r, 8);
    for (int c = 0; c < 4; c++) s.border.f[c] = rng_one_in(r, 6) ? odd_float(r) : rng_float(r, 0, 1);
    s.seamless = rng_one_in(r, 2);
    return s;
}

/* Quads across a surface. `roughness` 0 gives one plane, so that lanes agree on their levels as in real batches. */
static inline void random_surface(rng *r, float scale, uint32_t roughness, lanes *coord, lanes *ddx, lanes *ddy) {
    float origin = 0, dx = 0, dy = 0;
    for (uint32_t lane = 0; lane < GR_BATCH; lane++) {
        if (lane == 0 || (roughness > 0 && lane % 4 == 0 && rng_one_in(r, 6))) {
            origin = rng_float(r, -1.5f, 2.5f);
            dx = rng_float(r, -scale, scale);
            dy = rng_float(r, -scale, scale);
        }
        uint32_t x = lane / 4 % 8 * 2 + lane % 2, y = lane / 32 * 2 + lane / 2 % 2;
        coord->f[lane] = origin + dx * (float)x + dy * (float)y;
        ddx->f[lane] = dx;
        ddy->f[lane] = dy;
        if (roughness < 2) continue;
        if (rng_one_in(r, 4)) coord->f[lane] = (float)((int32_t)rng_below(r, 257) - 128) / 64;
        if (rng_one_in(r, 8)) coord->f[lane] = odd_float(r);
        if (rng_one_in(r, 8)) ddx->f[lane] = odd_float(r);
        if (rng_one_in(r, 8)) ddy->f[lane] = odd_float(r);
    }
}

static inline void random_floats(rng *r, float low, float high, uint32_t roughness, lanes *out) {
    for (uint32_t lane = 0; lane < GR_BATCH; lane++) {
        out->f[lane] = lane > 0 && roughness == 0 ? out->f[0] : rng_float(r, low, high);
        if (roughness == 2 && rng_one_in(r, 6)) out->f[lane] = odd_float(r);
    }
}

static inline void random_integers(rng *r, int32_t low, uint32_t count, lanes *out) {
    for (uint32_t lane = 0; lane < GR_BATCH; lane++)
        out->i[lane] = rng_one_in(r, 20) ? (int32_t)rng_bits(r) : low + (int32_t)rng_below(r, count);
}

static inline const void *usually(rng *r, const lanes *operand) { return rng_one_in(r, 20) ? NULL : operand; }

static inline void random_batch(rng *r, sample_case *c) {
    gr_lookup_batch *batch = &c->batch;
    *batch = (gr_lookup_batch){.kind = rng_one_in(r, 2) ? GR_LOOKUP_SAMPLE : rng_below(r, 7)};
    batch->component = rng_below(r, 4);
    batch->lanes = rng_one_in(r, 8) ? GR_BATCH : 4 + 4 * rng_below(r, 20);
    uint32_t roughness = rng_below(r, 3);
    float scale = 1.0f / (float)(1 << rng_below(r, 9));
    bool offsets = rng_one_in(r, 5), integers = batch->kind == GR_LOOKUP_FETCH || batch->kind == GR_LOOKUP_SIZE;
    for (int axis = 0; axis < 3; axis++) {
        random_surface(r, scale, roughness, &c->coord[axis], &c->ddx[axis], &c->ddy[axis]);
        if (integers) random_integers(r, -1, axis == 2 ? 4 : 10, &c->coord[axis]);
        if (offsets) random_integers(r, -8, 16, &c->offset[axis]);
        batch->coord[axis] = usually(r, &c->coord[axis]);
        batch->ddx[axis] = usually(r, &c->ddx[axis]);
        batch->ddy[axis] = usually(r, &c->ddy[axis]);
        batch->offset[axis] = offsets ? usually(r, &c->offset[axis]) : NULL;
    }
    random_floats(r, -1, 4, roughness, &c->coord[3]);
    random_floats(r, -1, 5, roughness, &c->lod);
    random_floats(r, -0.1f, 1.1f, roughness, &c->reference);
    if (integers) random_integers(r, 0, 4, &c->lod);
    batch->coord[3] = usually(r, &c->coord[3]);
    batch->lod = batch->kind == GR_LOOKUP_SAMPLE && !rng_one_in(r, 4) ? NULL : usually(r, &c->lod);
    batch->reference = usually(r, &c->reference);
    for (int k = 0; k < 4; k++) c->wanted[k] = !rng_one_in(r, 6);
}

/* The caller destroys `store`. */
static inline void make_case(uint32_t number, sample_case *c) {
    rng r = {number};
    c->store = random_store(&r);
    gr_texture_binding *binding = &c->binding;
    *binding = (gr_texture_binding){.sampler = random_sampler(&r, gr_formats[c->store->format].depth)};
    if (rng_one_in(&r, 5)) binding->first_level = rng_below(&r, c->store->level_count);
    binding->level_count = c->store->level_count - binding->first_level;
    if (rng_one_in(&r, 5)) binding->level_count = 1 + rng_below(&r, binding->level_count);
    bool swizzled = rng_one_in(&r, 4);
    for (int k = 0; swizzled && k < 4; k++) binding->swizzle[k] = rng_below(&r, 7);
    binding->srgb = rng_one_in(&r, 4);
    random_batch(&r, c);
}

/* Results that are not wanted stay zero. */
static inline void run_case(const sample_case *c, gr_isa isa, gr_view *view, lanes results[4]) {
    gr_lookup_batch batch = c->batch;
    memset(results, 0, 4 * sizeof(lanes));
    for (int k = 0; k < 4; k++) batch.result[k] = c->wanted[k] ? &results[k] : NULL;
    gr_view_init(view, c->store, &c->binding, isa);
    view->lookup(view, &batch);
}

#endif
