/* What every function that takes a gr_image checks first, and the conversion that they share. */
#ifndef GR_GOLDEN_IMAGE_H
#define GR_GOLDEN_IMAGE_H

#include <goldrast/image.h>

/* Gives the image with its pitch filled in. */
gr_status gr_image_validate(const gr_image *image, gr_image *valid, gr_error *error);

/* A tightly packed image for gr_image_free, its pixels not set. The size is within the limits. False if out of memory.
 */
bool gr_image_allocate(uint32_t width, uint32_t height, gr_format format, gr_image *image);

/* Fills tightly packed 8-bit RGBA from a valid, uncompressed image. */
void gr_image_show(const gr_image *image, uint8_t *rgba);

static inline const uint8_t *gr_image_row(const gr_image *valid, uint32_t y) {
    return (const uint8_t *)valid->pixels + y * valid->pitch;
}

#endif
