/* PNG files, through libpng. Only the stored samples count: no chunk but PLTE and tRNS changes a pixel. */
#include "golden/read.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE_PLACE = 16, MOST_DEFLATE_RATIO = 1032 };

typedef struct png_reader {
    gr_image_file *file;
    gr_status status; /* the first failure */
    bool exhausted;
    png_structp png;
    png_infop info;
} png_reader;

static void on_error(png_structp png, png_const_charp message) {
    png_reader *reader = png_get_error_ptr(png);
    gr_status status = reader->exhausted ? GR_ERR_MEMORY : GR_ERR_CORRUPT;
    if (reader->status == GR_OK)
        reader->status = gr_image_file_fail(reader->file, status, reader->file->offset, "%s", message);
    png_longjmp(png, 1);
}

/* libpng would print it. What matters to the pixels is an error, not a warning. */
static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static png_voidp on_allocate(png_structp png, png_alloc_size_t size) {
    void *block = malloc(size);
    if (!block) ((png_reader *)png_get_mem_ptr(png))->exhausted = true;
    return block;
}

/* Blocks go back to the allocator that gave them, which need not be libpng's. */
static void on_free(png_structp png, png_voidp block) {
    (void)png;
    free(block);
}

static void on_read(png_structp png, png_bytep bytes, size_t size) {
    png_reader *reader = png_get_io_ptr(png);
    reader->status = gr_image_file_take(reader->file, bytes, size, "a PNG chunk");
    if (reader->status != GR_OK) png_longjmp(png, 1);
}

/* Each row starts with one index for each pixel. libpng's own expansion would turn a bad index into black. */
static gr_status expand_palette(const png_reader *reader, gr_image *image) {
    png_colorp colors = NULL;
    png_bytep alphas = NULL;
    int color_count = 0, alpha_count = 0;
    png_get_PLTE(reader->png, reader->info, &colors, &color_count);
    png_get_tRNS(reader->png, reader->info, &alphas, &alpha_count, NULL);
    for (uint32_t y = 0; y < image->height; y++) {
        uint8_t *row = (uint8_t *)image->pixels + y * image->pitch;
        for (size_t x = image->width; x-- > 0;) {
            int i = row[x];
            if (i >= color_count)
                return gr_image_file_fail(reader->file, GR_ERR_CORRUPT, reader->file->offset,
                                          "pixel %zu,%" PRIu32 " has index %d, but the palette has %d colours", x, y, i,
                                          color_count);
            uint8_t rgba[4] = {colors[i].red, colors[i].green, colors[i].blue, i < alpha_count ? alphas[i] : 255};
            memcpy(row + 4 * x, rgba, 4);
        }
    }
    return GR_OK;
}

static __attribute__((noinline)) gr_status read_pixels(png_reader *reader, gr_image *image) {
    png_structp png = reader->png;
    png_infop info = reader->info;
    png_set_read_fn(png, reader, on_read);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_benign_errors(png, 0);
    /* Other chunks are checked and skipped, never stored, so they need no limit; the size has our own. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_chunk_malloc_max(png, PNG_UINT_31_MAX);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);

    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    GR_TRY(gr_image_file_check_size(reader->file, SIZE_PLACE, width, height));
    uint64_t stored = (uint64_t)width * height * png_get_channels(png, info) * png_get_bit_depth(png, info) / 8;
    GR_TRY(gr_image_file_need(reader->file, stored / MOST_DEFLATE_RATIO, "the pixels"));
    bool wide = png_get_bit_depth(png, info) == 16, indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    if (indexed) {
        png_set_packing(png);
        png_set_check_for_invalid_index(png, 0);
    } else {
        png_set_expand(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
        png_set_swap(png);
    }
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    GR_TRY(gr_image_file_allocate(reader->file, width, height, wide ? GR_FORMAT_RGBA16 : GR_FORMAT_RGBA8, image));
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t y = 0; y < height; y++) png_read_row(png, (uint8_t *)image->pixels + y * image->pitch, NULL);
    png_read_end(png, info);
    return indexed ? expand_palette(reader, image) : GR_OK;
}

/* Neither this nor read_pixels is inlined, since no variable may be live across the jump. */
static __attribute__((noinline)) gr_status read_guarded(png_reader *reader, gr_image *image) {
    if (setjmp(png_jmpbuf(reader->png))) return reader->status;
    return read_pixels(reader, image);
}

gr_status gr_image_decode_png(gr_image_file *file, gr_image *image) {
    png_reader reader = {.file = file};
    reader.png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning, &reader, on_allocate, on_free);
    reader.info = png_create_info_struct(reader.png);
    gr_status status = GR_ERR_MEMORY;
    if (reader.info)
        status = read_guarded(&reader, image);
    else
        gr_image_file_error(file, status, 0, "out of memory");
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    return status;
}
