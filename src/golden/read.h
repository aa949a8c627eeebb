/* What the readers of image files share. A reader may leave a half-filled image on failure; its caller frees it. */
#ifndef GR_GOLDEN_READ_H
#define GR_GOLDEN_READ_H

#include "base/error.h"
#include "golden/image.h"

#include <stdio.h>

typedef struct gr_image_file {
    const char *path;
    FILE *stream;
    uint64_t size, offset;
    gr_error *error;
} gr_image_file;

/* Reports the file, the place and the cause, and gives `status`. */
GR_PRINTF(4, 5)
void gr_image_file_error(gr_image_file *file, gr_status status, uint64_t place, const char *format, ...);
#define gr_image_file_fail(file, status, ...) (gr_image_file_error(file, status, __VA_ARGS__), (status))

/* `part` names what is missing if the file is too short. */
gr_status gr_image_file_need(gr_image_file *file, uint64_t size, const char *part);
gr_status gr_image_file_take(gr_image_file *file, void *bytes, size_t size, const char *part);
gr_status gr_image_file_skip(gr_image_file *file, uint64_t size, const char *part);

/* Checks a size that the file states at `place`. */
gr_status gr_image_file_check_size(gr_image_file *file, uint64_t place, int64_t width, int64_t height);
gr_status gr_image_file_allocate(gr_image_file *file, uint32_t width, uint32_t height, gr_format format,
                                 gr_image *image);

/* For 32-bit pixels whose file declares no alpha: writers put either alpha or zeros there, so all zeros is opaque. */
void gr_image_settle_undeclared_alpha(gr_image *image);

gr_status gr_image_decode_png(gr_image_file *file, gr_image *image);
gr_status gr_image_decode_bmp(gr_image_file *file, gr_image *image);
gr_status gr_image_decode_tga(gr_image_file *file, gr_image *image);

static inline uint32_t gr_little_endian(const uint8_t *bytes, uint32_t count) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < count; i++) value |= (uint32_t)bytes[i] << (8 * i);
    return value;
}

/* From 0..most to the nearest of 0..255. */
static inline uint8_t gr_scale_to_byte(uint32_t value, uint32_t most) {
    return (uint8_t)((value * 255 + most / 2) / most);
}

#endif
