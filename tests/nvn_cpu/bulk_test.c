/* Hashing and tiling in pieces, against doing them whole. */
#include "nvn_cpu/cache.h"
#include "support/random.h"

#include <criterion/criterion.h>

enum { ROOM = 6 << 20 };

static uint8_t source[ROOM], expected[ROOM], actual[ROOM];
static gr_nvn_memory *memory;

static void open_memory(void) {
    gr_context *context = NULL;
    cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = 3}, &context, NULL), GR_OK);
    memory = gr_nvn_memory_create(context);
    rng r = {1};
    for (size_t i = 0; i < ROOM; i++) source[i] = (uint8_t)rng_bits(&r);
}

static void close_memory(void) {
    gr_context *context = memory->context;
    gr_nvn_memory_destroy(memory);
    gr_context_destroy(context);
}

TestSuite(nvn_bulk, .init = open_memory, .fini = close_memory);

Test(nvn_bulk, the_hash_sees_every_piece_and_their_order) {
    enum { MEGABYTE = 1 << 20, SIZE = 2 * MEGABYTE + 1 };
    uint64_t hash = gr_nvn_bulk_hash(memory, source, SIZE);
    for (size_t at = 0; at < SIZE; at += MEGABYTE / 8) {
        source[at] ^= 1;
        cr_assert_neq(gr_nvn_bulk_hash(memory, source, SIZE), hash, "byte %zu", at);
        source[at] ^= 1;
    }
    source[SIZE] ^= 1;
    cr_assert_eq(gr_nvn_bulk_hash(memory, source, SIZE), hash);
    memcpy(actual, source + MEGABYTE, MEGABYTE);
    memcpy(actual + MEGABYTE, source, MEGABYTE);
    actual[SIZE - 1] = source[SIZE - 1];
    cr_assert_neq(gr_nvn_bulk_hash(memory, actual, SIZE), hash);
}

/* In turn: block-linear, a volume, and rows. */
static gr_nvn_level large_level(uint32_t seed) {
    bool volume = seed % 3 == 1;
    gr_nvn_layout layout = {.width = volume ? 100 : 500,
                            .height = 500,
                            .depth = volume ? 4 : 1,
                            .layers = 1,
                            .stride = seed % 3 == 2 ? 8192 : 0,
                            .levels = 1,
                            .samples = 1,
                            .element_bytes = (uint16_t)(4 << seed / 3 % 3),
                            .element_width = 1,
                            .element_height = 1};
    gr_nvn_layout_choose_block(&layout, volume);
    cr_assert_leq(gr_nvn_layout_finish(&layout), ROOM);
    return gr_nvn_layout_level(&layout, 0);
}

Test(nvn_bulk, bands_move_what_one_pass_does) {
    for (uint32_t seed = 0; seed < 18; seed++) {
        rng r = {seed};
        gr_nvn_level level = large_level(seed);
        gr_box box = {.x = rng_below(&r, 40), .y = rng_below(&r, 200), .depth = level.slices};
        box.width = level.columns - box.x - rng_below(&r, 9);
        box.height = level.rows - box.y - rng_below(&r, 9);
        size_t row = (size_t)box.width * level.element_bytes + rng_below(&r, 20);
        gr_pitch pitch = {row, row * (box.height + 1)};
        gr_nvn_tile(&level, box, expected, source, pitch);
        gr_nvn_bulk_tile(memory, &level, box, actual, source, pitch);
        cr_assert(memcmp(actual, expected, ROOM) == 0, "tiling, seed %u", seed);
        gr_nvn_untile(&level, box, source, expected, pitch);
        gr_nvn_bulk_untile(memory, &level, box, source, actual, pitch);
        cr_assert(memcmp(actual, expected, ROOM) == 0, "untiling, seed %u", seed);
    }
}
