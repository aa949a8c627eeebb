/* Textures and batches for the sampler's tests. */
#ifndef TESTS_TEXTURE_SAMPLE_SUPPORT_H
#define TESTS_TEXTURE_SAMPLE_SUPPORT_H

#include "base/util.h"
#include "support/random.h"
#include "texture/view.h"

#include <stdalign.h>
#include <stdlib.h>

typedef union lanes {
    alignas(64) float f[GR_BATCH];
    uint32_t u[GR_BATCH];
    int32_t i[GR_BATCH];
} lanes;

/* Fields left at zero take their defaults. */
static inline gr_store *make_store(gr_texture_desc desc) {
    if (!desc.depth) desc.depth = desc.kind == GR_TEXTURE_CUBE ? 6 : 1;
    if (!desc.levels) desc.levels = 1;
    if (!desc.samples) desc.samples = 1;
    gr_store *store = NULL;
    if (gr_store_create(&desc, &store, NULL) != GR_OK) abort();
    return store;
}

static inline uint8_t *texel_at(const gr_store *store, uint32_t level, uint32_t x, uint32_t y, uint32_t z) {
    return gr_level_row(&store->levels[level], y, z, 0) + (size_t)x * gr_formats[store->texel_format].bytes;
}

/* Every sample of every texel, and the padding between rows. */
static inline void fill_with_noise(gr_store *store, rng *r) {
    for (const gr_level *level = store->levels; level < store->levels + store->level_count; level++) {
        for (size_t at = 0; at < level->sample_pitch * store->samples; at += 4) {
            uint32_t word = rng_bits(r);
            memcpy(level->texels + at, &word, 4);
        }
    }
}

static inline void put_texel(gr_store *store, uint32_t level, uint32_t x, uint32_t y, uint32_t z, gr_color color) {
    gr_texel_pack(&gr_formats[store->texel_format], color, false, texel_at(store, level, x, y, z));
}

static inline void fill_level(gr_store *store, uint32_t number, gr_color color) {
    const gr_level *level = &store->levels[number];
    for (uint32_t z = 0; z < level->depth; z++)
        for (uint32_t y = 0; y < level->height; y++)
            for (uint32_t x = 0; x < level->width; x++) put_texel(store, number, x, y, z, color);
}

/* One look-up. For SAMPLE and QUERY_LOD, `ddx` and `ddy` place the rest of the quad. */
typedef struct probe {
    gr_lookup_kind kind;
    gr_color at;
    gr_color lod; /* its first element */
    float reference, ddx[3], ddy[3];
    int32_t offset[3];
    uint32_t component;
} probe;

/* Asks the oracle, which sample_paths_test.c shows to speak for every path. */
static inline gr_color look_up(const gr_store *store, gr_texture_binding binding, probe p) {
    static lanes coord[4], lod, reference, ddx[3], ddy[3], offset[3], result[4];
    gr_lookup_batch batch = {
        .kind = p.kind, .component = p.component, .lanes = 4, .lod = &lod, .reference = &reference};
    lod.u[0] = p.lod.u[0];
    reference.f[0] = p.reference;
    for (int k = 0; k < 4; k++) {
        coord[k].u[0] = p.at.u[k];
        batch.coord[k] = &coord[k];
        batch.result[k] = &result[k];
    }
    for (int k = 0; k < 3; k++) {
        coord[k].f[1] = p.at.f[k] + p.ddx[k];
        coord[k].f[2] = p.at.f[k] + p.ddy[k];
        ddx[k].f[0] = p.ddx[k];
        ddy[k].f[0] = p.ddy[k];
        offset[k].i[0] = p.offset[k];
        batch.ddx[k] = &ddx[k];
        batch.ddy[k] = &ddy[k];
        batch.offset[k] = &offset[k];
    }
    if (store && !binding.level_count) binding.level_count = store->level_count - binding.first_level;
    gr_view view;
    gr_view_init(&view, store, &binding, GR_ISA_SCALAR);
    view.lookup(&view, &batch);
    return (gr_color){.u = {result[0].u[0], result[1].u[0], result[2].u[0], result[3].u[0]}};
}

static inline gr_texture_binding trilinear(void) {
    return (gr_texture_binding){.sampler = {GR_FILTER_LINEAR, GR_FILTER_LINEAR, .mip_filter = GR_MIP_LINEAR}};
}

static inline probe at_lod(float u, float v, float w, float lod) {
    return (probe){.kind = GR_LOOKUP_LOD, .at = {{u, v, w}}, .lod = {{lod}}};
}

static inline bool color_is(gr_color c, float r, float g, float b, float a) {
    return c.f[0] == r && c.f[1] == g && c.f[2] == b && c.f[3] == a;
}

#endif
