#include "golden/image.h"

#include "base/error.h"

gr_status gr_image_validate(const gr_image *image, gr_image *valid, gr_error *error) {
    if (!image) return gr_fail(error, GR_ERR_INVALID, "image is NULL");
    if (!image->pixels) return gr_fail(error, GR_ERR_INVALID, "image: pixels is NULL");
    if ((uint32_t)image->format >= GR_FORMAT_COUNT)
        return gr_fail(error, GR_ERR_INVALID, "image: format is %d; use a gr_format", (int)image->format);
    bool empty = !image->width || !image->height;
    if (empty || image->width > GR_MAX_SIZE || image->height > GR_MAX_SIZE) {
        gr_status status = empty ? GR_ERR_INVALID : GR_ERR_LIMIT;
        return gr_fail(error, status, "image: size is %" PRIu32 "x%" PRIu32 "; use 1 to %d each way", image->width,
                       image->height, GR_MAX_SIZE);
    }
    size_t tight = gr_format_row_bytes(image->format, image->width);
    if (image->pitch && (image->pitch < tight || image->pitch > PTRDIFF_MAX / image->height))
        return gr_fail(error, GR_ERR_INVALID,
                       "image: pitch is %zu; use 0, or the distance between rows, which is at least %zu", image->pitch,
                       tight);
    *valid = *image;
    valid->pitch = image->pitch ? image->pitch : tight;
    return GR_OK;
}
