#include "cli/report_png.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    SIGNATURE = 8,
    CHUNK_HEAD = 8,
    CHUNK_FRAME = 12, /* length, type and checksum */
    HEADER = 13,
    DATA_AT = SIGNATURE + CHUNK_FRAME + HEADER + CHUNK_HEAD,
    COLOR_RGBA = 6,
    FILTER_SUB = 1,
};

static void put_u32(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++) at[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Frames the data that already lies at `at + CHUNK_HEAD`, and returns the chunk's end. */
static uint8_t *close_chunk(uint8_t *at, const char type[4], uint32_t size) {
    put_u32(at, size);
    memcpy(at + 4, type, 4);
    put_u32(at + CHUNK_HEAD + size, (uint32_t)crc32(0, at + 4, size + 4));
    return at + CHUNK_FRAME + size;
}

/* Our 16-bit samples are little-endian and PNG's big-endian, so each pair of bytes is swapped. */
static void filter_rows(const gr_image *image, size_t pixel, uint8_t *out) {
    size_t length = pixel * image->width, swap = pixel == 8;
    const uint8_t *row = image->pixels;
    for (uint32_t y = 0; y < image->height; y++, row += length) {
        *out++ = FILTER_SUB;
        for (size_t i = 0; i < length; i++)
            *out++ = (uint8_t)(row[i ^ swap] - (i < pixel ? 0 : row[(i - pixel) ^ swap]));
    }
}

bool gr_report_png_encode(const gr_image *image, gr_report_png *png) {
    static const uint8_t signature[SIGNATURE] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    size_t pixel = image->format == GR_FORMAT_RGBA16 ? 8 : 4, size = (pixel * image->width + 1) * image->height;
    uLongf packed = compressBound(size);
    uint8_t *rows = malloc(size), *bytes = calloc(1, DATA_AT + packed + 2 * (size_t)CHUNK_FRAME);
    if (rows) filter_rows(image, pixel, rows);
    bool ok = rows && bytes && compress2(bytes + DATA_AT, &packed, rows, size, 3) == Z_OK;
    free(rows);
    if (!ok) {
        free(bytes);
        return false;
    }
    memcpy(bytes, signature, SIGNATURE);
    uint8_t *header = bytes + SIGNATURE + CHUNK_HEAD;
    put_u32(header, image->width);
    put_u32(header + 4, image->height);
    header[8] = (uint8_t)(2 * pixel);
    header[9] = COLOR_RGBA;
    uint8_t *at = close_chunk(bytes + SIGNATURE, "IHDR", HEADER);
    at = close_chunk(at, "IDAT", (uint32_t)packed);
    at = close_chunk(at, "IEND", 0);
    *png = (gr_report_png){bytes, (size_t)(at - bytes)};
    return true;
}

void gr_report_png_write_uri(FILE *stream, const gr_report_png *png) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fputs("data:image/png;base64,", stream);
    for (size_t at = 0; at < png->size; at += 3) {
        size_t left = png->size - at;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) group = group << 8 | (i < left ? png->bytes[at + i] : 0u);
        for (size_t i = 0; i < 4; i++) fputc(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=', stream);
    }
}
