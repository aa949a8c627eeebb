/* Fills a folder with seeds for fuzz/image.c: small images of each kind and depth, with every pixel zero. */
#include "harness.h"

#include <png.h>
#include <stdio.h>

enum { SIDE = 4, BODY = 512 };

static const char *next_path(const char *folder, const char *extension) {
    static char path[4096];
    static int count;
    (void)snprintf(path, sizeof path, "%s/%d.%s", folder, count++, extension);
    return path;
}

/* The palette has two colours. With `fields`, red, green and blue are masks of four bits. */
static void write_bmp(const char *folder, uint8_t header, uint8_t bits, bool fields) {
    uint8_t file[BODY] = {'B', 'M', [10] = 160, [14] = header, [18] = SIDE, [22] = SIDE, [26] = 1, [28] = bits};
    file[46] = 2;
    if (fields) file[30] = 3, file[54] = 0x0f, file[58] = 0xf0, file[63] = 0x0f;
    write_file(next_path(folder, "bmp"), file, sizeof file);
}

static void write_tga(const char *folder, uint8_t type, uint8_t bits) {
    bool mapped = type % 8 == 1;
    uint8_t file[BODY] = {0, mapped, type, [5] = 2, [7] = 24, [12] = SIDE, [14] = SIDE, [16] = bits};
    write_file(next_path(folder, "tga"), file, sizeof file);
}

static void write_png(const char *folder, png_uint_32 format) {
    static const uint16_t zeros[BODY];
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE, .format = format, .colormap_entries = 3};
    require(png_image_write_to_file(&image, next_path(folder, "png"), 0, zeros, 0, zeros), "libpng writes");
}

int main(int argc, char **argv) {
    static const uint8_t bmp_bits[] = {1, 4, 8, 16, 24, 32};
    static const uint8_t tga_kinds[][2] = {{1, 8}, {2, 16}, {2, 24}, {2, 32}, {3, 8}, {3, 16}};
    static const png_uint_32 png_formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA,         PNG_FORMAT_RGB,
                                              PNG_FORMAT_RGBA, PNG_FORMAT_LINEAR_RGB, PNG_FORMAT_RGBA_COLORMAP};
    if (argc != 2) return 2;
    for (size_t i = 0; i < sizeof bmp_bits; i++) {
        write_bmp(argv[1], 40, bmp_bits[i], false);
        write_bmp(argv[1], 124, bmp_bits[i], bmp_bits[i] % 16 == 0);
        write_tga(argv[1], tga_kinds[i][0], tga_kinds[i][1]);
        write_tga(argv[1], tga_kinds[i][0] + 8, tga_kinds[i][1]);
        write_png(argv[1], png_formats[i]);
    }
    return 0;
}
