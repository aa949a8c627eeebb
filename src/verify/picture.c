#include "verify/picture.h"

#include "base/error.h"
#include "texture/format.h"
#include "verify/surface.h"

#include <goldrast/compare.h>
#include <math.h>

enum { REFERENCE, LOW, HIGH, ACTUAL, IMAGES };

static gr_status to_rgba8(const gr_evidence *e, const uint8_t *texels, gr_image *rgba, gr_error *error) {
    gr_image image = {e->width, e->height, e->format, 0, (void *)(uintptr_t)texels};
    return gr_image_to_rgba8(&image, rgba, error);
}

static bool has_only_bytes(gr_format format) {
    const gr_format_info *info = &gr_formats[format];
    for (int c = 0; c < 4; c++)
        if (info->type[c] != GR_TYPE_NONE && (info->type[c] != GR_TYPE_UNORM || info->bits[c] != 8)) return false;
    return true;
}

/* Whoever made the image may have rounded to 8 bits the other way. */
static void widen(gr_image *low, gr_image *high) {
    uint8_t *lows = low->pixels, *highs = high->pixels;
    for (size_t i = 0; i < (size_t)low->width * low->height * 4; i++) {
        if (lows[i] > 0) lows[i]--;
        if (highs[i] < UINT8_MAX) highs[i]++;
    }
}

/* NaN is converted to 0, but as the high end of a range it bounds nothing. */
static void open_nans(const gr_evidence *e, uint8_t *high) {
    const gr_format_info *format = &gr_formats[e->format];
    for (size_t i = 0; format->type[0] == GR_TYPE_FLOAT && i < (size_t)e->width * e->height; i++) {
        gr_color end = gr_texel_unpack(format, e->high + i * format->bytes, false);
        for (size_t c = 0; c < 4; c++)
            if (isnan(end.f[c])) high[4 * i + c] = UINT8_MAX;
    }
}

/* Makes the image the evidence's `actual`. Conversion keeps the order of values, so it takes a range to a range. */
static gr_status take_image(const gr_verify_desc *desc, gr_evidence *e, gr_image images[IMAGES], gr_error *error) {
    const gr_image *image = desc->image;
    if (image->width != e->width || image->height != e->height)
        return gr_fail(error, GR_ERR_INVALID,
                       "%s: frame %" PRIu32 " is %" PRIu32 "x%" PRIu32 ", but the image is %" PRIu32 "x%" PRIu32,
                       desc->path, desc->frame, e->width, e->height, image->width, image->height);
    if (image->pixels && image->format == e->format && !gr_formats[e->format].block &&
        (!image->pitch || image->pitch == gr_format_row_bytes(e->format, e->width))) {
        e->actual = image->pixels;
        return GR_OK;
    }
    GR_TRY(gr_image_to_rgba8(image, &images[ACTUAL], error));
    GR_TRY(to_rgba8(e, e->reference, &images[REFERENCE], error));
    GR_TRY(to_rgba8(e, e->low, &images[LOW], error));
    GR_TRY(to_rgba8(e, e->high, &images[HIGH], error));
    open_nans(e, images[HIGH].pixels);
    if (!has_only_bytes(e->format) || !has_only_bytes(image->format)) widen(&images[LOW], &images[HIGH]);
    e->ignore_alpha |= gr_formats[e->format].type[3] == GR_TYPE_NONE;
    e->format = GR_FORMAT_RGBA8;
    e->reference = images[REFERENCE].pixels, e->actual = images[ACTUAL].pixels;
    e->low = images[LOW].pixels, e->high = images[HIGH].pixels;
    return GR_OK;
}

static gr_status make_images(const gr_evidence *e, gr_verification *result, gr_error *error) {
    GR_TRY(to_rgba8(e, e->reference, &result->reference, error));
    GR_TRY(to_rgba8(e, e->actual, &result->actual, error));
    return to_rgba8(e, e->reference, &result->map, error);
}

gr_status gr_picture_judge(gr_pair *pair, gr_verification *result) {
    const gr_verify_desc *desc = pair->desc;
    gr_surface surface = {.object = gr_pair_number(pair, pair->step->presented.id), .layer_count = 1};
    gr_evidence e;
    GR_TRY(gr_surface_read(pair, &surface, NULL, &e));
    e.ignore_alpha = desc->ignore_alpha;
    gr_image images[IMAGES] = {0};
    gr_status status = desc->image ? take_image(desc, &e, images, pair->error) : GR_OK;
    if (status == GR_OK && desc->wants_images) status = make_images(&e, result, pair->error);
    if (status == GR_OK) gr_judge(&e, &result->worst, &result->picture, result->map.pixels);
    if (result->worst.count) result->worst.object = surface.object;
    for (int i = 0; i < IMAGES; i++) gr_image_free(&images[i]);
    return status;
}
