/* Images that the library allocates, and the 8-bit RGBA that stands for any format. */
#include "base/error.h"
#include "base/fpmode.h"
#include "golden/image.h"
#include "texture/format_rows.h"

#include <goldrast/compare.h>
#include <stdlib.h>

bool gr_image_allocate(uint32_t width, uint32_t height, gr_format format, gr_image *image) {
    size_t pitch = gr_format_row_bytes(format, width);
    void *pixels = pitch <= (size_t)PTRDIFF_MAX / height ? malloc(pitch * height) : NULL;
    *image = pixels ? (gr_image){width, height, format, pitch, pixels} : (gr_image){0};
    return pixels != NULL;
}

void gr_image_free(gr_image *image) {
    if (!image) return;
    free(image->pixels);
    *image = (gr_image){0};
}

/* Depth is shown as opaque grey, and integers are clamped to a byte; a missing alpha is opaque. */
static void show_texel(const gr_format_info *format, const uint8_t *texel, uint8_t rgba[4]) {
    gr_color color = gr_texel_unpack(format, texel, false);
    if (format->depth) {
        float z = color.f[0];
        gr_texel_pack(&gr_formats[GR_FORMAT_RGBA8], (gr_color){{z, z, z, 1.0f}}, false, rgba);
        return;
    }
    for (int c = 0; c < 4; c++)
        rgba[c] = format->type[c] == GR_TYPE_SINT && color.i[c] < 0 ? 0 : (uint8_t)gr_min_u32(color.u[c], 255);
    if (!format->bits[3]) rgba[3] = 255;
}

void gr_image_show(const gr_image *image, uint8_t *rgba) {
    const gr_format_info *format = &gr_formats[image->format];
    gr_fpmode saved = gr_fpmode_enter();
    for (uint32_t y = 0; y < image->height; y++, rgba += (size_t)4 * image->width) {
        const uint8_t *row = gr_image_row(image, y);
        if (format->depth || gr_format_is_integer(format)) {
            for (size_t x = 0; x < image->width; x++) show_texel(format, row + x * format->bytes, rgba + 4 * x);
        } else {
            gr_row_convert(format, row, &gr_formats[GR_FORMAT_RGBA8], rgba, image->width, false);
        }
    }
    gr_fpmode_leave(saved);
}

gr_status gr_image_to_rgba8(const gr_image *image, gr_image *rgba, gr_error *error) {
    if (!rgba) return gr_fail(error, GR_ERR_INVALID, "rgba is NULL");
    gr_image valid;
    gr_status status = gr_image_validate(image, &valid, error);
    *rgba = (gr_image){0};
    if (status != GR_OK) return status;
    if (gr_formats[valid.format].block)
        return gr_fail(error, GR_ERR_UNSUPPORTED, "image: %s is compressed; blit it to an uncompressed format first",
                       gr_format_name(valid.format));
    if (!gr_image_allocate(valid.width, valid.height, GR_FORMAT_RGBA8, rgba))
        return gr_fail(error, GR_ERR_MEMORY, "out of memory converting an image");
    gr_image_show(&valid, rgba->pixels);
    return GR_OK;
}
