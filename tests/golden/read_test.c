/* PNG variants come from libpng's writer; BMP and TGA files are laid out here from their specifications. */
#include "support/random.h"

#include <goldrast/compare.h>

#include <criterion/criterion.h>
#include <png.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { W = 11, H = 9 };
static char folder[] = "/tmp/goldrast-read-XXXXXX", path[64];
static gr_error error;

typedef struct bytes {
    size_t size;
    uint8_t data[4096];
} bytes;

/* Signatures win over the name, so every format can have this one. */
static void make_folder(void) {
    cr_assert(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/a.tga", folder);
}

static void remove_folder(void) {
    remove(path);
    rmdir(folder);
}

TestSuite(read, .init = make_folder, .fini = remove_folder);

static void save(const bytes *file) {
    remove(path);
    FILE *stream = fopen(path, "wb");
    cr_assert(stream && fwrite(file->data, 1, file->size, stream) == file->size && fclose(stream) == 0);
}

static gr_status status_of(const bytes *file) {
    save(file);
    gr_image image;
    gr_status status = gr_image_read(path, &image, &error);
    if (status != GR_OK)
        cr_assert(!image.pixels && strstr(error.message, path) && strstr(error.message, "at byte "), "%s",
                  error.message);
    gr_image_free(&image);
    return status;
}

static void expect_failure(const bytes *file, gr_status status, const char *cause) {
    cr_assert_eq(status_of(file), status, "%s: %s", cause, error.message);
    cr_expect(strstr(error.message, cause), "%s", error.message);
}

static void expect_pixels(const bytes *file, gr_image expected) {
    save(file);
    gr_image image;
    gr_diff diff;
    cr_assert_eq(gr_image_read(path, &image, &error), GR_OK, "%s", error.message);
    cr_assert_eq(gr_image_diff(&image, &expected, NULL, &diff, NULL), GR_OK);
    cr_expect(diff.passed, "pixel %u,%u", diff.worst_pixel.x, diff.worst_pixel.y);
    gr_image_free(&image);
}

static void expect_truncations_to_fail(bytes file) {
    while (file.size--) cr_assert_eq(status_of(&file), GR_ERR_CORRUPT, "%zu bytes", file.size);
}

static void append(bytes *file, const void *data, size_t size) {
    cr_assert_leq(file->size + size, sizeof file->data);
    memcpy(file->data + file->size, data, size);
    file->size += size;
}

#define APPEND(file, ...) append(file, (uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__})

static void on_write(png_structp png, png_bytep data, size_t size) { append(png_get_io_ptr(png), data, size); }

typedef struct png_variant {
    int type, depth;
    bool interlaced, transparent, color_chunks;
} png_variant;

static void write_png_header(png_structp png, png_infop info, png_variant v, const uint16_t *key) {
    png_set_IHDR(png, info, W, H, v.depth, v.type, v.interlaced, 0, 0);
    if (v.type == PNG_COLOR_TYPE_PALETTE) {
        png_color colors[256];
        for (int i = 0; i < 256; i++) colors[i] = (png_color){i, 255 - i, i ^ 85};
        png_set_PLTE(png, info, colors, 1 << v.depth);
        if (v.transparent) png_set_tRNS(png, info, (png_byte[]){77}, 1, NULL);
    } else if (v.transparent && !(v.type & PNG_COLOR_MASK_ALPHA)) {
        png_set_tRNS(png, info, NULL, 0, &(png_color_16){0, key[0], key[1], key[2], key[0]});
    }
    png_write_info_before_PLTE(png, info);
    if (v.color_chunks) {
        png_write_chunk(png, (png_const_bytep) "gAMA", (png_byte[]){0, 1, 0x86, 0xa0}, 4);
        png_write_chunk(png, (png_const_bytep) "sRGB", (png_byte[]){0}, 1);
        png_write_chunk(png, (png_const_bytep) "iCCP", (png_const_bytep) "name\0\0no profile", 16);
    }
    png_write_info(png, info);
}

/* Random samples, and the 16-bit RGBA that the PNG specification makes of them. */
static bytes make_png(png_variant v, uint16_t expected[H][W][4]) {
    bool indexed = v.type == PNG_COLOR_TYPE_PALETTE, alpha = v.type & PNG_COLOR_MASK_ALPHA;
    int colors = !indexed && (v.type & PNG_COLOR_MASK_COLOR) ? 3 : 1, scale = 65535 / ((1 << v.depth) - 1);
    uint8_t rows[H][W * 8];
    png_bytep pointers[H];
    uint16_t key[4] = {0};
    rng random = {7};
    for (int y = 0; y < H; y++) {
        uint8_t *out = pointers[y] = rows[y];
        for (int x = 0; x < W; x++) {
            uint16_t s[4] = {0}, *e = expected[y][x];
            for (int c = 0; c < colors + alpha; c++) {
                s[c] = rng_below(&random, 1u << v.depth);
                if (v.depth == 16) *out++ = s[c] >> 8;
                *out++ = s[c] & 255;
            }
            if (!x && !y) memcpy(key, s, sizeof key);
            for (int c = 0; c < 3; c++) e[c] = s[c % colors] * scale;
            e[3] = alpha ? s[colors] * scale : v.transparent && memcmp(s, key, sizeof key) == 0 ? 0 : 65535;
            uint16_t entry[4] = {s[0], 255 - s[0], s[0] ^ 85, v.transparent && !s[0] ? 77 : 255};
            for (int c = 0; c < 4 && indexed; c++) e[c] = entry[c] * 257;
        }
    }
    bytes file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, on_write, NULL);
    write_png_header(png, info, v, key);
    png_set_packing(png);
    png_write_image(png, pointers);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

Test(read, every_kind_of_png_gives_its_samples) {
    static const struct {
        int type, depths;
    } kinds[] = {{PNG_COLOR_TYPE_GRAY, 31},
                 {PNG_COLOR_TYPE_PALETTE, 15},
                 {PNG_COLOR_TYPE_GA, 24},
                 {PNG_COLOR_TYPE_RGB, 24},
                 {PNG_COLOR_TYPE_RGBA, 24}};
    for (int k = 0; k < 5; k++)
        for (int depth = 1; depth <= 16; depth *= 2)
            for (int flags = 0; flags < 8 && (kinds[k].depths & depth); flags++) {
                uint16_t expected[H][W][4];
                bytes file = make_png((png_variant){kinds[k].type, depth, flags & 1, flags & 2, flags & 4}, expected);
                expect_pixels(&file, (gr_image){W, H, GR_FORMAT_RGBA16, 0, expected});
            }
}

Test(read, any_damage_to_a_png_is_noticed) {
    uint16_t expected[H][W][4];
    bytes file = make_png((png_variant){PNG_COLOR_TYPE_PALETTE, 4, true, true, true}, expected);
    expect_truncations_to_fail(file);
    for (size_t i = 0; i < file.size; i++) {
        bytes damaged = file;
        damaged.data[i] ^= 1 << i % 8;
        cr_assert_eq(status_of(&damaged), GR_ERR_CORRUPT, "byte %zu", i);
    }
}

static void mend_checksums(bytes *file) {
    for (size_t at = 8; at + 12 <= file->size;) {
        size_t length = png_get_uint_32(file->data + at);
        if (length > file->size - at - 12) return;
        png_save_uint_32(file->data + at + 8 + length, crc32(0, file->data + at + 4, length + 4));
        at += length + 12;
    }
}

Test(read, a_png_with_good_checksums_may_still_be_bad) {
    enum { WIDTH_AT = 16, HEIGHT_AT = 20, PALETTE_AT = 33, ADLER_FROM_END = 17 };
    uint16_t expected[H][W][4];
    const bytes good = make_png((png_variant){.type = PNG_COLOR_TYPE_PALETTE, .depth = 1}, expected);
    static const struct {
        uint32_t at, value;
        gr_status status;
        const char *cause;
    } cases[] = {{WIDTH_AT, 2000000000, GR_ERR_LIMIT, "2000000000x9"},
                 {HEIGHT_AT, H + 1, GR_ERR_CORRUPT, "image data"},
                 {HEIGHT_AT, H - 1, GR_ERR_CORRUPT, "image data"}};
    for (int i = 0; i < 3; i++) {
        bytes file = good;
        png_save_uint_32(file.data + cases[i].at, cases[i].value);
        mend_checksums(&file);
        expect_failure(&file, cases[i].status, cases[i].cause);
    }
    bytes file = good;
    file.data[file.size - ADLER_FROM_END] ^= 1;
    mend_checksums(&file);
    expect_failure(&file, GR_ERR_CORRUPT, "IDAT");

    file.size = PALETTE_AT;
    APPEND(&file, 0, 0, 0, 3, 'P', 'L', 'T', 'E', 1, 2, 3, 0, 0, 0, 0);
    append(&file, good.data + PALETTE_AT + 18, good.size - PALETTE_AT - 18);
    mend_checksums(&file);
    expect_failure(&file, GR_ERR_CORRUPT, "has index 1");
}

/* Red and green, over two blues. */
static uint8_t opaque[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 255, 255};
static uint8_t translucent[] = {255, 0, 0, 0, 0, 255, 0, 9, 0, 0, 255, 255, 0, 0, 255, 255};
#define RED 0, 0, 255
#define GREEN 0, 255, 0
#define BLUE 255, 0, 0

static void expect_2x2(const bytes *file, uint8_t *rgba) {
    expect_pixels(file, (gr_image){2, 2, GR_FORMAT_RGBA8, 0, rgba});
    expect_truncations_to_fail(*file);
    /* These formats have no checksum, so a mutant may be valid; it must never crash or fail without a message. */
    rng random = {file->size};
    for (int i = 0; i < 100; i++) {
        bytes mutant = *file;
        size_t at = rng_below(&random, file->size);
        mutant.data[at] ^= 1 << rng_below(&random, 8);
        cr_assert_neq(status_of(&mutant), GR_ERR_MEMORY);
    }
}

static bytes bmp(uint32_t header, int32_t height, uint32_t bits, uint32_t method, uint32_t colors, uint32_t extra) {
    bytes file = {0};
    append(&file, "BM", 2);
    append(&file, (uint32_t[]){0, 0, 54 + extra, header, 2, height, 1 | bits << 16, method, 0, 0, 0, colors, 0}, 52);
    return file;
}

Test(read, bmp_files) {
    bytes file = bmp(40, 2, 24, 0, 0, 0);
    APPEND(&file, BLUE, BLUE, 0, 0, RED, GREEN, 0, 0);
    expect_2x2(&file, opaque);
    file = bmp(40, -2, 32, 0, 0, 0);
    APPEND(&file, RED, 0, GREEN, 0, BLUE, 0, BLUE, 0);
    expect_2x2(&file, opaque);
    file = bmp(40, -2, 32, 0, 0, 0);
    APPEND(&file, RED, 0, GREEN, 9, BLUE, 255, BLUE, 255);
    expect_2x2(&file, translucent);
    file = bmp(108, -2, 32, 3, 0, 68);
    append(&file, (uint32_t[17]){0xff, 0xff00, 0xff0000, 0xff000000}, 68);
    append(&file, translucent, 16);
    expect_2x2(&file, translucent);
    file = bmp(40, -2, 16, 3, 0, 12);
    append(&file, (uint32_t[]){0xf800, 0x7e0, 0x1f, 0x07e0f800, 0x001f001f}, 20);
    expect_2x2(&file, opaque);
    file = bmp(40, 2, 4, 0, 3, 12);
    APPEND(&file, RED, 0, GREEN, 0, BLUE, 0, 0x22, 0, 0, 0, 0x01, 0, 0, 0);
    expect_2x2(&file, opaque);
    file = bmp(40, 2, 8, 0, 3, 12);
    APPEND(&file, RED, 0, GREEN, 0, BLUE, 0, 2, 2, 0, 0, 0, 1, 0, 0);
    expect_2x2(&file, opaque);
    file.data[71] = 3;
    expect_failure(&file, GR_ERR_CORRUPT, "at byte 71: index 3");
    file = bmp(40, INT32_MIN, 24, 0, 0, 0);
    expect_failure(&file, GR_ERR_LIMIT, "2x2147483648");
    file = bmp(40, 2, 8, 1, 0, 0);
    expect_failure(&file, GR_ERR_UNSUPPORTED, "compression 1");
}

static bytes tga(uint8_t type, uint8_t bits, uint8_t flags) {
    bool mapped = type % 8 == 1;
    return (bytes){18,
                   {0, mapped, type, 5 * mapped, 0, 3 * mapped, 0, 24 * mapped, 0, 0, 0, 0, 2, 0, 2, 0, bits, flags}};
}

Test(read, tga_files) {
    bytes file = tga(2, 24, 0);
    APPEND(&file, BLUE, BLUE, RED, GREEN);
    expect_2x2(&file, opaque);
    file = tga(2, 16, 0x30);
    append(&file, (uint16_t[]){0x3e0, 0x7c00, 0x1f, 0x1f}, 8);
    expect_2x2(&file, opaque);
    file = tga(9, 8, 0);
    APPEND(&file, RED, GREEN, BLUE, 0x81, 7, 0x01, 5, 6);
    expect_2x2(&file, opaque);
    file = tga(11, 8, 0x20);
    APPEND(&file, 0x82, 7, 0, 9);
    expect_2x2(&file, (uint8_t[]){7, 7, 7, 255, 7, 7, 7, 255, 7, 7, 7, 255, 9, 9, 9, 255});
    file = tga(10, 32, 0x28);
    APPEND(&file, 0x01, RED, 0, GREEN, 9, 0x81, BLUE, 255);
    expect_2x2(&file, translucent);
    file.data[27] = 0x82;
    expect_failure(&file, GR_ERR_CORRUPT, "at byte 27: a packet runs past");
    file.data[13] = 0x40;
    expect_failure(&file, GR_ERR_LIMIT, "16386x2");
}

Test(read, raw_dumps_and_what_is_no_image) {
    bytes file = {0};
    APPEND(&file, RED, 0, GREEN, 9, BLUE, 255, BLUE, 255);
    save(&file);
    gr_image image;
    cr_assert_eq(gr_image_read_raw(path, 2, 2, &image, &error), GR_OK);
    cr_expect_arr_eq(image.pixels, translucent, 16);
    gr_image_free(&image);
    cr_expect_eq(gr_image_read_raw(path, 2, 1, &image, &error), GR_ERR_CORRUPT);
    cr_expect_eq(gr_image_read_raw(path, 2, 3, &image, &error), GR_ERR_CORRUPT);
    cr_expect_eq(gr_image_read_raw(path, 2, 16385, &image, &error), GR_ERR_LIMIT);
    cr_expect_eq(gr_image_read(folder, &image, &error), GR_ERR_IO);
    cr_expect_eq(gr_image_read(NULL, &image, NULL), GR_ERR_INVALID);
    expect_failure(&(bytes){27, "version https://git-lfs.etc"}, GR_ERR_CORRUPT, "git lfs pull");
}
