/* Making and filling stores in tests. */
#ifndef TESTS_TEXTURE_STORES_H
#define TESTS_TEXTURE_STORES_H

#include "support/random.h"
#include "texture/store.h"

#include <criterion/criterion.h>

/* As cr_assert, but free when it passes, for loops over millions of cases. */
#define REQUIRE(condition, ...)                                                                                        \
    do {                                                                                                               \
        if (!(condition)) cr_assert_fail(__VA_ARGS__);                                                                 \
    } while (0)

static inline gr_store *new_store(gr_texture_desc desc) {
    desc.depth = gr_max_u32(desc.depth, 1);
    desc.levels = gr_max_u32(desc.levels, 1);
    desc.samples = gr_max_u32(desc.samples, 1);
    gr_store *store;
    gr_error error;
    REQUIRE(gr_store_create(&desc, &store, &error) == GR_OK, "%s", error.message);
    return store;
}

static inline gr_store_region whole_level(gr_store *store, uint32_t level) {
    const gr_level *of = &store->levels[level];
    return (gr_store_region){store, level, {0, 0, 0, of->width, of->height, of->depth}};
}

static inline gr_pitch tight_pitch(const gr_store_region *region) {
    size_t row = gr_format_row_bytes(region->store->format, region->box.width);
    return (gr_pitch){row, row * gr_format_row_count(region->store->format, region->box.height)};
}

static inline uint8_t *texel_at(const gr_store *store, uint32_t x, uint32_t y, uint32_t z, uint32_t sample) {
    return gr_level_row(&store->levels[0], y, z, sample) + (size_t)x * gr_formats[store->texel_format].bytes;
}

static inline void random_bytes(rng *r, void *to, size_t count) {
    for (size_t i = 0; i < count; i++) ((uint8_t *)to)[i] = (uint8_t)rng_bits(r);
}

#endif
