/* PAL palettes and PIC pictures. */
#include "base/bytes.h"
#include "base/error.h"

#include <goldrast/sh_files.h>
#include <stdlib.h>

enum { PALETTE_BYTES = 768, HEADER_BYTES = 64, SPAN_BYTES = 10, LAST_SPAN = 0xffff, CLEAR = 255 };
enum { DENSE = 0, SPARSE = 1, JPEG = 0xd8ff };
enum { MOST_PIXELS = 1 << 24 };

/* Where the header gives the offset and the size of each part. */
enum { PIXELS = 10, COLORS = 18, SPANS = 26, ROWS = 34 };

typedef struct part {
    const uint8_t *bytes;
    uint32_t size;
} part;

typedef struct reader {
    const char *name;
    const uint8_t *file;
    size_t size;
    gr_error *error;
} reader;

#define REFUSE(r, status, format, ...) gr_fail((r)->error, status, "%s: " format, (r)->name, __VA_ARGS__)

static reader reader_of(const char *name, const void *bytes, size_t size, gr_error *error) {
    return (reader){.name = name ? name : "unnamed", .file = bytes, .size = size, .error = error};
}

/* The top two of a channel's six bits are repeated below it, so that 63 gives 255. */
static gr_status widen(const reader *r, part colors, gr_sh_palette *palette) {
    gr_sh_palette wide = {0};
    for (uint32_t i = 0; i < colors.size; i++) {
        uint8_t value = colors.bytes[i];
        if (value > 63)
            return REFUSE(r, GR_ERR_CORRUPT, "colour %" PRIu32 " has a channel of %d; channels go from 0 to 63", i / 3,
                          value);
        wide.colors[i / 3][i % 3] = (uint8_t)(value << 2 | value >> 4);
    }
    *palette = wide;
    return GR_OK;
}

gr_status gr_sh_palette_load(const char *name, const void *bytes, size_t size, gr_sh_palette *palette,
                             gr_error *error) {
    reader r = reader_of(name, bytes, size, error);
    if (size != PALETTE_BYTES)
        return REFUSE(&r, GR_ERR_CORRUPT, "not a palette: it has %zu bytes, not %d", size, PALETTE_BYTES);
    return widen(&r, (part){bytes, PALETTE_BYTES}, palette);
}

/* Each ramp rises evenly to its tint. Only the first starts at black, so that no two colours are equal. */
void gr_sh_palette_fallback(gr_sh_palette *palette) {
    static const uint8_t tints[16][3] = {
        {255, 255, 255}, {255, 64, 48},   {64, 224, 80},   {72, 112, 255},  {255, 232, 64}, {208, 144, 80},
        {64, 224, 240},  {255, 144, 32},  {176, 200, 232}, {160, 176, 80},  {224, 80, 224}, {255, 208, 168},
        {128, 184, 255}, {192, 255, 128}, {255, 160, 192}, {160, 112, 255},
    };
    for (int i = 0; i < 256; i++) {
        const uint8_t *tint = tints[i / 16];
        for (int c = 0; c < 3; c++)
            palette->colors[i][c] = (uint8_t)(i < 16 ? tint[c] * i / 15 : tint[c] * (i % 16 + 1) / 16);
    }
}

/* An offset of zero means that the part is absent, whatever its size. */
static gr_status find_part(const reader *r, size_t field, const char *title, part *found) {
    uint32_t offset = gr_le32(r->file + field), size = gr_le32(r->file + field + 4);
    *found = (part){r->file, 0};
    if (!offset || !size) return GR_OK;
    if (!gr_fits(offset, size, r->size))
        return REFUSE(r, GR_ERR_CORRUPT,
                      "its %s take %" PRIu32 " bytes at offset %" PRIu32 ", but the file ends at %zu", title, size,
                      offset, r->size);
    *found = (part){r->file + offset, size};
    return GR_OK;
}

static gr_status read_header(const reader *r, gr_sh_picture *picture) {
    if (r->size >= 2 && gr_le16(r->file) == JPEG)
        return gr_fail(r->error, GR_ERR_UNSUPPORTED, "%s: it is a JPEG; only dense and sparse pictures are read",
                       r->name);
    if (r->size < HEADER_BYTES)
        return REFUSE(r, GR_ERR_CORRUPT, "not a picture: it has %zu bytes, and a header takes %d", r->size,
                      HEADER_BYTES);
    uint32_t kind = gr_le16(r->file), width = gr_le32(r->file + 2), height = gr_le32(r->file + 6);
    if (kind != DENSE && kind != SPARSE)
        return REFUSE(r, GR_ERR_CORRUPT, "not a picture: its format is %" PRIu32 ", not 0 (dense) or 1 (sparse)", kind);
    if (!width || !height) return REFUSE(r, GR_ERR_CORRUPT, "its size is %" PRIu32 "x%" PRIu32, width, height);
    if (width > GR_MAX_SIZE || height > GR_MAX_SIZE || width * height > MOST_PIXELS)
        return REFUSE(r, GR_ERR_LIMIT, "its size is %" PRIu32 "x%" PRIu32 "; the limits are %d a side and %d pixels",
                      width, height, GR_MAX_SIZE, MOST_PIXELS);
    picture->width = width;
    picture->height = height;
    return GR_OK;
}

static gr_status read_colors(const reader *r, gr_sh_picture *picture) {
    part colors;
    GR_TRY(find_part(r, COLORS, "colours", &colors));
    if (colors.size % 3 || colors.size > PALETTE_BYTES)
        return REFUSE(r, GR_ERR_CORRUPT, "its colours take %" PRIu32 " bytes, not a multiple of 3 up to %d",
                      colors.size, PALETTE_BYTES);
    picture->color_count = colors.size / 3;
    return widen(r, colors, &picture->palette);
}

/* Rows follow each other, so the table of their offsets only shows whether the file is whole. */
static gr_status read_dense(const reader *r, part pixels, gr_sh_picture *picture) {
    part rows;
    GR_TRY(find_part(r, ROWS, "row offsets", &rows));
    uint32_t count = picture->width * picture->height;
    if (pixels.size < count)
        return REFUSE(r, GR_ERR_CORRUPT, "it has %" PRIu32 " pixels, too few for %" PRIu32 "x%" PRIu32, pixels.size,
                      picture->width, picture->height);
    memcpy(picture->indices, pixels.bytes, count);
    return GR_OK;
}

/* A span is a row, its first and last columns, and an offset into the pixels. */
static gr_status read_sparse(const reader *r, part pixels, gr_sh_picture *picture) {
    part spans;
    GR_TRY(find_part(r, SPANS, "spans", &spans));
    memset(picture->indices, CLEAR, (size_t)picture->width * picture->height);
    for (size_t i = 0; i < spans.size / SPAN_BYTES; i++) {
        const uint8_t *span = spans.bytes + i * SPAN_BYTES;
        uint32_t row = gr_le16(span), first = gr_le16(span + 2), last = gr_le16(span + 4);
        uint32_t offset = gr_le32(span + 6), count = last - first + 1;
        if (row == LAST_SPAN) break;
        if (row >= picture->height || first > last || last >= picture->width)
            return REFUSE(r, GR_ERR_CORRUPT,
                          "span %zu, in row %" PRIu32 " from column %" PRIu32 " to %" PRIu32 ", does not fit %" PRIu32
                          "x%" PRIu32,
                          i, row, first, last, picture->width, picture->height);
        if (!gr_fits(offset, count, pixels.size))
            return REFUSE(r, GR_ERR_CORRUPT, "span %zu takes %" PRIu32 " pixels at offset %" PRIu32 " of only %" PRIu32,
                          i, count, offset, pixels.size);
        memcpy(picture->indices + (size_t)row * picture->width + first, pixels.bytes + offset, count);
    }
    return GR_OK;
}

static gr_status read_picture(const reader *r, gr_sh_picture *picture) {
    part pixels;
    GR_TRY(read_header(r, picture));
    GR_TRY(find_part(r, PIXELS, "pixels", &pixels));
    GR_TRY(read_colors(r, picture));
    picture->indices = malloc((size_t)picture->width * picture->height);
    if (!picture->indices) return gr_fail(r->error, GR_ERR_MEMORY, "%s: out of memory", r->name);
    return gr_le16(r->file) == DENSE ? read_dense(r, pixels, picture) : read_sparse(r, pixels, picture);
}

gr_status gr_sh_picture_load(const char *name, const void *bytes, size_t size, gr_sh_picture *picture,
                             gr_error *error) {
    reader r = reader_of(name, bytes, size, error);
    *picture = (gr_sh_picture){0};
    gr_status status = read_picture(&r, picture);
    if (status != GR_OK) {
        free(picture->indices);
        *picture = (gr_sh_picture){0};
    }
    return status;
}
