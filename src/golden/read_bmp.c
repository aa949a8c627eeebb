/* Uncompressed Windows bitmaps. */
#include "base/util.h"
#include "golden/read.h"

#include <stdlib.h>

/* Places in the file. The oldest header, of 12 bytes, has a layout of its own. */
enum {
    PIXELS_AT = 10,
    HEADER_AT = 14,
    WIDTH_AT = 18,
    HEIGHT_AT = 22,
    BITS_AT = 28,
    METHOD_AT = 30,
    COLORS_AT = 46,
    MASKS_AT = 54
};
enum { CORE_HEADER = 12, INFO_HEADER = 40, LARGEST_HEADER = 124 };
enum { METHOD_RGB = 0, METHOD_BITFIELDS = 3, METHOD_ALPHA_BITFIELDS = 6 };

typedef struct bmp_layout {
    uint32_t width, height, bits, pixels_at;
    bool top_down, undeclared_alpha;
    uint32_t masks[4]; /* RGBA */
    uint32_t color_count, color_bytes;
    uint8_t palette[256 * 4];
} bmp_layout;

static gr_status read_masks(gr_image_file *file, uint8_t *header, uint32_t header_size, uint32_t method,
                            bmp_layout *bmp) {
    static const uint32_t masks_16[4] = {0x7c00, 0x3e0, 0x1f, 0}, masks_32[4] = {0xff0000, 0xff00, 0xff, 0xff000000};
    if (method == METHOD_RGB) {
        memcpy(bmp->masks, bmp->bits == 16 ? masks_16 : masks_32, sizeof bmp->masks);
        if (bmp->bits != 32) bmp->masks[3] = 0;
        bmp->undeclared_alpha = bmp->bits == 32 && !gr_little_endian(header + MASKS_AT + 12, 4);
        return GR_OK;
    }
    if (bmp->bits != 16 && bmp->bits != 32)
        return gr_image_file_fail(file, GR_ERR_CORRUPT, METHOD_AT, "bit fields need 16 or 32 bits in a pixel");
    /* The masks follow a short header, and are part of a longer one. */
    if (header_size == INFO_HEADER)
        GR_TRY(gr_image_file_take(file, header + MASKS_AT, method == METHOD_BITFIELDS ? 12 : 16, "the masks"));
    for (size_t c = 0; c < 4; c++) {
        uint32_t mask = bmp->masks[c] = gr_little_endian(header + MASKS_AT + 4 * c, 4);
        uint32_t most = mask ? mask >> __builtin_ctz(mask) : 0;
        if ((most & (most + 1)) || (uint64_t)mask >> bmp->bits)
            return gr_image_file_fail(file, GR_ERR_CORRUPT, MASKS_AT + 4 * c,
                                      "mask %#" PRIx32 " is not a run of the pixel's bits", mask);
        if (most > 255)
            return gr_image_file_fail(file, GR_ERR_UNSUPPORTED, MASKS_AT + 4 * c,
                                      "BMP channels of more than 8 bits are not supported");
    }
    if (!(bmp->masks[0] | bmp->masks[1] | bmp->masks[2] | bmp->masks[3]))
        return gr_image_file_fail(file, GR_ERR_CORRUPT, MASKS_AT, "every mask is zero");
    return GR_OK;
}

static gr_status read_header(gr_image_file *file, bmp_layout *bmp) {
    uint8_t header[HEADER_AT + LARGEST_HEADER] = {0};
    GR_TRY(gr_image_file_take(file, header, WIDTH_AT, "the header"));
    uint32_t size = gr_little_endian(header + HEADER_AT, 4);
    bool core = size == CORE_HEADER;
    if (!core && size != INFO_HEADER && size != 52 && size != 56 && size != 108 && size != LARGEST_HEADER)
        return gr_image_file_fail(file, GR_ERR_CORRUPT, HEADER_AT, "no Windows BMP header has %" PRIu32 " bytes", size);
    GR_TRY(gr_image_file_take(file, header + WIDTH_AT, size - 4, "the header"));

    int64_t width = (int32_t)gr_little_endian(header + WIDTH_AT, core ? 2 : 4);
    int64_t height =
        (int32_t)(core ? gr_little_endian(header + WIDTH_AT + 2, 2) : gr_little_endian(header + HEIGHT_AT, 4));
    GR_TRY(gr_image_file_check_size(file, WIDTH_AT, width, llabs(height)));
    uint32_t bits_at = core ? BITS_AT - 4 : BITS_AT, bits = gr_little_endian(header + bits_at, 2);
    uint32_t method = gr_little_endian(header + METHOD_AT, 4), colors = gr_little_endian(header + COLORS_AT, 4);
    *bmp = (bmp_layout){.width = (uint32_t)width,
                        .height = (uint32_t)llabs(height),
                        .bits = bits,
                        .pixels_at = gr_little_endian(header + PIXELS_AT, 4),
                        .top_down = height < 0,
                        .color_bytes = core ? 3 : 4};
    if (method != METHOD_RGB && method != METHOD_BITFIELDS && method != METHOD_ALPHA_BITFIELDS)
        return gr_image_file_fail(file, GR_ERR_UNSUPPORTED, METHOD_AT,
                                  "BMP compression %" PRIu32 " is not supported; save it uncompressed", method);
    if (bits != 1 && bits != 4 && bits != 8 && bits != 16 && bits != 24 && bits != 32)
        return gr_image_file_fail(file, GR_ERR_CORRUPT, bits_at,
                                  "a pixel has %" PRIu32 " bits, not 1, 4, 8, 16, 24 or 32", bits);
    GR_TRY(read_masks(file, header, size, method, bmp));
    if (bits > 8) return GR_OK;
    if (colors > 1u << bits)
        return gr_image_file_fail(file, GR_ERR_CORRUPT, COLORS_AT,
                                  "%" PRIu32 " colours are too many for %" PRIu32 " bits", colors, bits);
    bmp->color_count = colors ? colors : 1u << bits;
    return gr_image_file_take(file, bmp->palette, bmp->color_count * bmp->color_bytes, "the palette");
}

static void unpack_masked(const bmp_layout *bmp, const uint8_t *in, uint8_t *out) {
    for (size_t x = 0; x < bmp->width; x++) {
        uint32_t pixel = gr_little_endian(in + x * (bmp->bits / 8), bmp->bits / 8);
        for (size_t c = 0; c < 4; c++) {
            uint32_t mask = bmp->masks[c];
            int shift = mask ? __builtin_ctz(mask) : 0;
            uint8_t missing = c == 3 ? 255 : 0;
            out[4 * x + c] = mask ? gr_scale_to_byte((pixel & mask) >> shift, mask >> shift) : missing;
        }
    }
}

/* `in` was read from `place`. The leftmost pixel is in the highest bits. */
static gr_status unpack_indexed(gr_image_file *file, uint64_t place, const bmp_layout *bmp, const uint8_t *in,
                                uint8_t *out) {
    for (size_t x = 0; x < bmp->width; x++) {
        size_t bit = x * bmp->bits;
        uint32_t index = ((uint32_t)in[bit / 8] >> (8 - bmp->bits - bit % 8)) & ((1u << bmp->bits) - 1);
        if (index >= bmp->color_count)
            return gr_image_file_fail(file, GR_ERR_CORRUPT, place + bit / 8, "index %" PRIu32 " is outside the palette",
                                      index);
        const uint8_t *bgr = bmp->palette + index * bmp->color_bytes;
        memcpy(out + 4 * x, (uint8_t[4]){bgr[2], bgr[1], bgr[0], 255}, 4);
    }
    return GR_OK;
}

static gr_status read_rows(gr_image_file *file, const bmp_layout *bmp, uint8_t *row, size_t row_bytes,
                           gr_image *image) {
    for (uint32_t i = 0; i < bmp->height; i++) {
        uint8_t *out = (uint8_t *)image->pixels + (bmp->top_down ? i : bmp->height - 1 - i) * image->pitch;
        GR_TRY(gr_image_file_take(file, row, row_bytes, "the pixels"));
        if (bmp->bits > 8)
            unpack_masked(bmp, row, out);
        else
            GR_TRY(unpack_indexed(file, file->offset - row_bytes, bmp, row, out));
    }
    if (bmp->undeclared_alpha) gr_image_settle_undeclared_alpha(image);
    return GR_OK;
}

gr_status gr_image_decode_bmp(gr_image_file *file, gr_image *image) {
    bmp_layout bmp;
    GR_TRY(read_header(file, &bmp));
    if (bmp.pixels_at < file->offset)
        return gr_image_file_fail(file, GR_ERR_CORRUPT, PIXELS_AT, "the pixels start inside the header or palette");
    GR_TRY(gr_image_file_skip(file, bmp.pixels_at - file->offset, "the gap before the pixels"));
    size_t row_bytes = gr_round_up((size_t)bmp.width * bmp.bits, 32) / 8;
    GR_TRY(gr_image_file_need(file, (uint64_t)row_bytes * bmp.height, "the pixels"));
    GR_TRY(gr_image_file_allocate(file, bmp.width, bmp.height, GR_FORMAT_RGBA8, image));
    uint8_t *row = malloc(row_bytes);
    if (!row) return gr_image_file_fail(file, GR_ERR_MEMORY, file->offset, "out of memory");
    gr_status status = read_rows(file, &bmp, row, row_bytes, image);
    free(row);
    return status;
}
