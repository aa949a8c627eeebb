/* Transfers in bands, on threads, must leave what the store's own functions leave. */
#include "raster/transfer.h"
#include "support/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 700, HEIGHT = 500, PITCH = 4 * WIDTH + 8, BYTES = PITCH * HEIGHT };

static gr_store_region make_region(gr_format format, uint32_t samples) {
    gr_texture_desc desc = {
        .width = WIDTH + 60, .height = HEIGHT + 60, .depth = 1, .format = format, .levels = 1, .samples = samples};
    gr_store_region region = {.box = {20, 40, 0, WIDTH, HEIGHT, 1}};
    cr_assert_eq(gr_store_create(&desc, &region.store, NULL), GR_OK);
    return region;
}

static void scramble(uint8_t *bytes, size_t size) {
    rng random = {size};
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)rng_below(&random, 256);
}

static void expect_same_and_destroy(gr_store *a, gr_store *b) {
    cr_assert(memcmp(a->memory, b->memory, a->size) == 0, "%s", gr_format_name(a->format));
    gr_store_destroy(a);
    gr_store_destroy(b);
}

Test(transfer, writes_and_reads_in_bands) {
    static const gr_format formats[] = {GR_FORMAT_BGRA8, GR_FORMAT_BC1};
    static uint8_t given[BYTES], whole[BYTES], banded[BYTES];
    const gr_pitch pitch = {PITCH, BYTES};
    gr_pool *pool;
    cr_assert_eq(gr_pool_create(3, &pool, NULL), GR_OK);
    scramble(given, BYTES);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        gr_store_region a = make_region(formats[i], 1), b = make_region(formats[i], 1);
        gr_store_write(&a, given, pitch);
        gr_transfer_write(pool, &b, given, pitch);
        gr_store_read(&a, whole, pitch);
        gr_transfer_read(pool, &b, banded, pitch);
        cr_assert(memcmp(whole, banded, BYTES) == 0);
        expect_same_and_destroy(a.store, b.store);
    }
    gr_pool_destroy(pool);
}

Test(transfer, copies_resolves_and_converts_in_bands) {
    static const struct {
        gr_format from, to;
        uint32_t from_samples, to_samples;
    } cases[] = {{GR_FORMAT_BGRA8, GR_FORMAT_BGRA8, 4, 1},
                 {GR_FORMAT_BGRA8, GR_FORMAT_BGRA8, 1, 2},
                 {GR_FORMAT_BGRA8, GR_FORMAT_B5G6R5, 2, 1},
                 {GR_FORMAT_BC1, GR_FORMAT_BC1, 1, 1},
                 {GR_FORMAT_BC1, GR_FORMAT_BGRA8, 1, 1}};
    gr_pool *pool;
    cr_assert_eq(gr_pool_create(3, &pool, NULL), GR_OK);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gr_store_region from = make_region(cases[i].from, cases[i].from_samples);
        gr_store_region a = make_region(cases[i].to, cases[i].to_samples);
        gr_store_region b = make_region(cases[i].to, cases[i].to_samples);
        scramble(from.store->memory, from.store->size);
        from.box.y = 4;
        cr_assert_eq(gr_store_blit(&from, &a, GR_FILTER_LINEAR, false, NULL), GR_OK);
        cr_assert_eq(gr_transfer_blit(pool, &from, &b, GR_FILTER_LINEAR, false, NULL), GR_OK);
        expect_same_and_destroy(a.store, b.store);
        gr_store_destroy(from.store);
    }
    gr_pool_destroy(pool);
}
