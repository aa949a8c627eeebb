#include "raster/tile_io.h"
#include "support/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { PLANE_WORDS = 4 * GR_TILE_PIXELS };

static const gr_tile_io *const builds[GR_ISA_COUNT] = {GR_ISA_ROWS(gr_tile_io)};

static void fill(rng *r, void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = (uint8_t)rng_bits(r);
}

static size_t window_size(const gr_tile_window *w) { return (w->height - 1) * w->pitch + w->width * w->texel_bytes; }

/* Its memory ends with its last texel, so that ASan sees any overrun. */
static gr_tile_window random_window(rng *r, uint32_t texel_bytes) {
    gr_tile_window w = {.texel_bytes = texel_bytes};
    w.width = rng_one_in(r, 3) ? GR_TILE_SIZE : 1 + rng_below(r, GR_TILE_SIZE);
    w.height = rng_one_in(r, 3) ? GR_TILE_SIZE : 1 + rng_below(r, GR_TILE_SIZE);
    w.pitch = (w.width + rng_below(r, 5)) * texel_bytes;
    w.texels = malloc(window_size(&w));
    cr_assert_not_null(w.texels);
    fill(r, w.texels, window_size(&w));
    return w;
}

/* The layout, a byte at a time. */
static void move_bytes(const gr_tile_window *w, uint32_t *planes, bool load) {
    for (uint32_t y = 0; y < w->height; y++) {
        for (uint32_t x = 0; x < w->width; x++) {
            for (uint32_t b = 0; b < w->texel_bytes; b++) {
                uint8_t *byte = w->texels + y * w->pitch + x * w->texel_bytes + b;
                uint32_t *word = planes + b / 4 * GR_TILE_PIXELS + gr_tile_word(x, y);
                if (load) {
                    *word = b % 4 ? *word | (uint32_t)*byte << b % 4 * 8 : *byte;
                } else {
                    *byte = (uint8_t)(*word >> b % 4 * 8);
                }
            }
        }
    }
}

static void check_window(const gr_tile_io *io, uint32_t seed, const uint32_t *noise) {
    _Alignas(64) static uint32_t planes[PLANE_WORDS], expected[PLANE_WORDS];
    rng r = {seed};
    gr_tile_window w = random_window(&r, 1u << seed % 5), twin = w;
    memcpy(planes, noise, sizeof planes);
    memcpy(expected, noise, sizeof expected);
    io->load(&w, planes);
    move_bytes(&w, expected, true);
    cr_assert(!memcmp(planes, expected, sizeof planes), "load, seed %u", seed);

    twin.texels = malloc(window_size(&w));
    cr_assert_not_null(twin.texels);
    memcpy(twin.texels, w.texels, window_size(&w));
    memcpy(planes, noise, sizeof planes);
    io->store(&w, planes);
    move_bytes(&twin, planes, false);
    cr_assert(!memcmp(w.texels, twin.texels, window_size(&w)), "store, seed %u", seed);
    free(twin.texels);
    free(w.texels);
}

Test(tile_io, moves_the_window_and_nothing_else) {
    static uint32_t noise[PLANE_WORDS];
    fill(&(rng){1}, noise, sizeof noise);
    for (gr_isa isa = 0; isa < GR_ISA_COUNT; isa++) {
        if (!builds[isa] || !gr_isa_available(isa)) continue;
        for (uint32_t seed = 0; seed < 300; seed++) check_window(builds[isa], seed, noise);
    }
}
