#include "stores.h"
#include "texture/format_rows.h"

#include <stdlib.h>

Test(store, levels_shrink_and_do_not_overlap) {
    for (int volume = 0; volume < 2; volume++) {
        gr_store *store =
            new_store((gr_texture_desc){256, 5, 6, volume ? GR_TEXTURE_VOLUME : GR_TEXTURE_2D_ARRAY, .levels = 9});
        const uint8_t *end = store->memory + GR_STORE_SLACK;
        for (uint32_t i = 0; i < 9; i++) {
            const gr_level *level = &store->levels[i];
            cr_assert(level->width == 256u >> i && level->height == gr_max_u32(5u >> i, 1));
            cr_assert_eq(level->depth, volume ? gr_max_u32(6u >> i, 1) : 6);
            cr_assert(level->texels >= end && (uintptr_t)level->texels % 64 == 0);
            cr_assert(level->row_pitch >= 4 * level->width && level->row_pitch % 16 == 0);
            end = gr_level_row(level, level->height, level->depth - 1, 0);
        }
        cr_assert(end + GR_STORE_SLACK <= store->memory + store->size);
        gr_store_destroy(store);
    }
}

Test(store, a_texture_of_2_gib_is_refused) {
    gr_texture_desc huge[] = {
        {.width = 16384,
         .height = 16384,
         .depth = 2,
         .kind = GR_TEXTURE_2D_ARRAY,
         .format = GR_FORMAT_BGRA8,
         .levels = 1,
         .samples = 1,
         .label = "sky"},
        {.width = 16384,
         .height = 16384,
         .depth = 2048,
         .kind = GR_TEXTURE_2D_ARRAY,
         .format = GR_FORMAT_RGBA32F,
         .levels = 1,
         .samples = 8,
         .label = "sky"},
    };
    for (size_t i = 0; i < GR_COUNT_OF(huge); i++) {
        gr_store *store;
        gr_error error;
        cr_assert_eq(gr_store_create(&huge[i], &store, &error), GR_ERR_LIMIT);
        cr_assert(!store && strstr(error.message, "\"sky\"") && strstr(error.message, "2 GiB"));
    }
}

/* Writes a box from padded rows, then reads the whole level: the box holds what was written and the rest is zero. */
static void check_box(gr_format format, uint32_t samples) {
    enum { ROW = 256, SLICE = ROW * 12 };
    gr_block block = gr_format_block(format);
    uint32_t side = gr_max_u32(block.width, 4), tall = gr_max_u32(block.height, 4), width = 3 * side + 1,
             height = 2 * tall + 2;
    gr_store *store = new_store((gr_texture_desc){.width = 2 * width,
                                                  .height = 2 * height,
                                                  .depth = 3,
                                                  .kind = GR_TEXTURE_2D_ARRAY,
                                                  .format = format,
                                                  .levels = 2,
                                                  .samples = samples});
    uint8_t written[2 * SLICE], read[3 * 10 * ROW];
    random_bytes(&(rng){format}, written, sizeof written);
    gr_store_write(&(gr_store_region){store, 1, {side, tall, 1, width - side, tall, 2}}, written,
                   (gr_pitch){ROW, SLICE});

    gr_store *clone = gr_store_clone(store);
    gr_store_destroy(store);
    gr_store_region level = whole_level(clone, 1);
    memset(read, 0xaa, sizeof read);
    gr_store_read(&level, read, (gr_pitch){ROW, 10 * ROW});
    gr_store_destroy(clone);

    size_t left = gr_format_row_bytes(format, side), right = gr_format_row_bytes(format, width);
    size_t top = gr_format_row_count(format, tall), rows = gr_format_row_count(format, height);
    for (size_t i = 0; i < sizeof read; i++) {
        size_t x = i % ROW, y = i / ROW % 10, z = i / ROW / 10;
        bool inside = x >= left && y >= top && y < 2 * top && z >= 1;
        uint8_t expected = x >= right || y >= rows ? 0xaa
                           : inside                ? written[(z - 1) * SLICE + (y - top) * ROW + x - left]
                                                   : 0;
        REQUIRE(read[i] == expected, "%s: byte %zu of row %zu of slice %zu", gr_format_name(format), x, y, z);
    }
}

Test(store, every_format_reads_back_from_a_clone) {
    for (gr_format format = 0; format < GR_FORMAT_COUNT; format++) check_box(format, 1);
}

Test(store, writing_sets_every_sample) {
    for (uint32_t samples = 2; samples <= 8; samples *= 2) {
        check_box(GR_FORMAT_BGRA8, samples);
        check_box(GR_FORMAT_B5G6R5, samples);
        check_box(GR_FORMAT_RGBA16, samples);
    }
}

Test(store, reading_resolves) {
    static const struct {
        gr_format format;
        uint32_t samples[4], expected;
    } cases[] = {
        {GR_FORMAT_BGRA8, {0xff000010, 0xff000020, 0xff00ff30, 0x03000040}, 0xc0004028},
        {GR_FORMAT_R32F, {0x3f800000, 0x40000000, 0x40400000, 0x40000000}, 0x40000000},
        {GR_FORMAT_R32F, {0x7f800000, 0xff800000, 0, 0}, GR_NAN_BITS},
        {GR_FORMAT_BGRA8, {0x01010100, 0x01010000, 0x01000000, 0}, 0x01000000},
        {GR_FORMAT_RG16F, {0x3c013c01, 0x3c013c00, 0x3c013c00, 0x3c003c00}, 0x3c013c00},
        {GR_FORMAT_D24S8, {0x01000005, 9, 9, 9}, 0x01000005},
        {GR_FORMAT_R32_UINT, {5, 9, 9, 9}, 5},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        gr_store *store = new_store((gr_texture_desc){1, 1, .format = cases[i].format, .samples = 4});
        for (uint32_t sample = 0; sample < 4; sample++)
            memcpy(texel_at(store, 0, 0, 0, sample), &cases[i].samples[sample], 4);
        gr_store_region region = whole_level(store, 0);
        uint32_t texel;
        gr_store_read(&region, &texel, tight_pitch(&region));
        cr_assert_eq(texel, cases[i].expected, "case %zu gave %08x", i, texel);
        gr_store_destroy(store);
    }
}

/* A row may skip the arithmetic where samples are equal, and one texel alone never does. Every half and code occurs. */
Test(store, resolving_a_row_equals_resolving_each_texel) {
    enum { WORDS = 65536 + 40 };
    static const gr_format formats[] = {GR_FORMAT_RGBA16F, GR_FORMAT_BGRA8, GR_FORMAT_RGBX8};
    static uint16_t samples[8][WORDS], whole[WORDS], each[WORDS];
    for (uint32_t i = 0; i < 8 * WORDS; i++) samples[i / WORDS][i % WORDS] = (uint16_t)(i % WORDS);
    samples[1][65536 + 5] = 0x4000;
    for (uint32_t number = 0; number < 3 * GR_COUNT_OF(formats); number++) {
        gr_coding coding = {&gr_formats[formats[number / 3]], true};
        uint32_t count = 2u << number % 3, step = coding.format->bytes / 2u;
        gr_row_resolve(coding, (uint8_t *)samples, sizeof *samples, count, WORDS / step, (uint8_t *)whole);
        for (uint32_t at = 0; at < WORDS; at += step)
            gr_row_resolve(coding, (uint8_t *)&samples[0][at], sizeof *samples, count, 1, (uint8_t *)&each[at]);
        cr_assert(memcmp(whole, each, sizeof each) == 0, "%s with %u samples", coding.format->name, count);
    }
}
