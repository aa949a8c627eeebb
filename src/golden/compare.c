/* The difference of two images, as numbers and as a heat map. */
#include "base/error.h"
#include "base/reserved.h"
#include "base/util.h"
#include "golden/image.h"

#include <goldrast/compare.h>
#include <stdlib.h>

enum { STEP = 257 }; /* one 8-bit step in 16 bits */
enum { REGION = GR_DIFF_REGION_SIZE };
static const uint32_t thresholds[GR_DIFF_THRESHOLDS] = {0, 1, 2, 4, 8, 16, 32, 64};

typedef struct image_pair {
    gr_image a, b; /* RGBA8 or RGBA16 */
    gr_image copies[2];
    gr_diff_desc desc;
} image_pair;

static gr_status make_comparable(const gr_image *image, gr_image *view, gr_image *copy, gr_error *error) {
    GR_TRY(gr_image_validate(image, view, error));
    if (view->format == GR_FORMAT_RGBA8 || view->format == GR_FORMAT_RGBA16) return GR_OK;
    GR_TRY(gr_image_to_rgba8(image, copy, error));
    *view = *copy;
    return GR_OK;
}

/* Call pair_close whether or not this succeeds. */
static gr_status pair_open(image_pair *pair, const gr_image *a, const gr_image *b, const gr_diff_desc *desc,
                           gr_error *error) {
    gr_diff_desc d = desc ? *desc : (gr_diff_desc){0};
    *pair = (image_pair){.desc = d};
    GR_CHECK_RESERVED(gr_diff_desc, &d, error);
    if (d.tolerance > 255)
        return gr_fail(error, GR_ERR_INVALID, "diff: tolerance is %" PRIu32 "; use 0 to 255", d.tolerance);
    if (!(d.max_share >= 0.0 && d.max_share <= 1.0))
        return gr_fail(error, GR_ERR_INVALID, "diff: max_share is %g; use 0 to 1", d.max_share);
    if (d.ignored_count && !d.ignored)
        return gr_fail(error, GR_ERR_INVALID, "diff: ignored is NULL, but ignored_count is %zu", d.ignored_count);
    GR_TRY(make_comparable(a, &pair->a, &pair->copies[0], error));
    return make_comparable(b, &pair->b, &pair->copies[1], error);
}

static void pair_close(image_pair *pair) {
    gr_image_free(&pair->copies[0]);
    gr_image_free(&pair->copies[1]);
}

static void load_pixel(const gr_image *image, uint32_t x, uint32_t y, uint16_t rgba[4]) {
    const uint8_t *row = gr_image_row(image, y);
    if (image->format == GR_FORMAT_RGBA16)
        memcpy(rgba, row + (size_t)8 * x, 8);
    else
        for (size_t c = 0; c < 4; c++) rgba[c] = (uint16_t)(row[(size_t)4 * x + c] * STEP);
}

/* Rounded up, so that a difference in the low bits alone still counts. */
static uint32_t difference_at(const image_pair *pair, uint32_t x, uint32_t y) {
    uint16_t a[4], b[4];
    load_pixel(&pair->a, x, y, a);
    load_pixel(&pair->b, x, y, b);
    uint32_t most = 0;
    for (int c = 0; c < 4; c++) most = gr_max_u32(most, (uint32_t)abs(a[c] - b[c]));
    return (most + STEP - 1) / STEP;
}

/* Sets a byte for each ignored pixel of a row, and counts them. */
static uint32_t mark_ignored(const gr_diff_desc *desc, uint32_t y, uint32_t width, uint8_t *ignored) {
    memset(ignored, 0, width);
    bool any = false;
    for (size_t i = 0; i < desc->ignored_count; i++) {
        gr_rect r = desc->ignored[i];
        if ((int64_t)y < r.y || (int64_t)y >= (int64_t)r.y + r.height) continue;
        int64_t left = gr_clamp_i64(r.x, 0, width), right = gr_clamp_i64((int64_t)r.x + r.width, 0, width);
        memset(ignored + left, 1, (size_t)(right - left));
        any = true;
    }
    uint32_t count = 0;
    for (uint32_t x = 0; any && x < width; x++) count += ignored[x];
    return count;
}

typedef struct diff_tally {
    uint64_t histogram[256];
    uint32_t left, top, right, bottom;
    struct {
        uint32_t sum, pixels;
    } regions[GR_MAX_SIZE / REGION]; /* the current row of them */
    uint32_t worst_sum;
} diff_tally;

static void tally_row(const image_pair *pair, uint32_t y, const uint8_t *ignored, diff_tally *tally, gr_diff *diff) {
    for (uint32_t x = 0; x < pair->a.width; x++) {
        uint32_t difference = ignored[x] ? 0 : difference_at(pair, x, y);
        if (!difference) continue;
        tally->histogram[difference]++;
        tally->left = gr_min_u32(tally->left, x);
        tally->top = gr_min_u32(tally->top, y);
        tally->right = gr_max_u32(tally->right, x + 1);
        tally->bottom = y + 1;
        tally->regions[x / REGION].sum += difference;
        tally->regions[x / REGION].pixels++;
        if (difference <= diff->worst_pixel.difference) continue;
        diff->worst_pixel.difference = difference;
        diff->worst_pixel.x = x;
        diff->worst_pixel.y = y;
    }
}

static void finish_regions(uint32_t width, uint32_t last_y, diff_tally *tally, gr_diff *diff) {
    uint32_t top = last_y - last_y % REGION;
    for (uint32_t x = 0; x < width; x += REGION) {
        if (tally->regions[x / REGION].sum <= tally->worst_sum) continue;
        tally->worst_sum = tally->regions[x / REGION].sum;
        diff->worst_region = (gr_rect){(int32_t)x, (int32_t)top, gr_min_u32(REGION, width - x), last_y + 1 - top};
        diff->worst_region_pixels = tally->regions[x / REGION].pixels;
    }
    memset(tally->regions, 0, sizeof tally->regions);
}

static uint64_t count_over(const diff_tally *tally, uint32_t threshold) {
    uint64_t count = 0;
    for (uint32_t d = threshold + 1; d < 256; d++) count += tally->histogram[d];
    return count;
}

static void describe_worst_pixel(const image_pair *pair, gr_diff *diff) {
    load_pixel(&pair->a, diff->worst_pixel.x, diff->worst_pixel.y, diff->worst_pixel.a);
    load_pixel(&pair->b, diff->worst_pixel.x, diff->worst_pixel.y, diff->worst_pixel.b);
    bool wide = pair->a.format == GR_FORMAT_RGBA16 || pair->b.format == GR_FORMAT_RGBA16;
    diff->worst_pixel.bits = wide ? 16 : 8;
    for (int c = 0; c < 4 && !wide; c++) {
        diff->worst_pixel.a[c] /= STEP;
        diff->worst_pixel.b[c] /= STEP;
    }
}

/* Rounded down, after a nudge far smaller than a pixel: 0.29 of 100 is 29, though the double 0.29 is a little less. */
static uint64_t allowance(const gr_diff_desc *desc, uint64_t compared) {
    uint64_t by_share = (uint64_t)(desc->max_share * (double)compared + 1e-6);
    return by_share > desc->max_pixels ? by_share : desc->max_pixels;
}

static void measure(const image_pair *pair, gr_diff *diff) {
    uint32_t width = pair->a.width, height = pair->a.height;
    diff->sizes_differ = width != pair->b.width || height != pair->b.height;
    if (diff->sizes_differ) return;

    diff_tally tally = {.left = width, .top = height};
    uint8_t ignored[GR_MAX_SIZE];
    size_t row_bytes = gr_format_row_bytes(pair->a.format, width);
    for (uint32_t y = 0; y < height; y++) {
        diff->compared += width - mark_ignored(&pair->desc, y, width, ignored);
        if (pair->a.format != pair->b.format ||
            memcmp(gr_image_row(&pair->a, y), gr_image_row(&pair->b, y), row_bytes) != 0)
            tally_row(pair, y, ignored, &tally, diff);
        if ((y + 1) % REGION == 0 || y + 1 == height) finish_regions(width, y, &tally, diff);
    }
    for (int i = 0; i < GR_DIFF_THRESHOLDS; i++) {
        diff->over[i].threshold = thresholds[i];
        diff->over[i].pixels = count_over(&tally, thresholds[i]);
    }
    diff->failed = count_over(&tally, pair->desc.tolerance);
    diff->allowed = allowance(&pair->desc, diff->compared);
    diff->passed = diff->failed <= diff->allowed;
    if (!diff->over[0].pixels) return;
    diff->bounds =
        (gr_rect){(int32_t)tally.left, (int32_t)tally.top, tally.right - tally.left, tally.bottom - tally.top};
    describe_worst_pixel(pair, diff);
}

gr_status gr_image_diff(const gr_image *a, const gr_image *b, const gr_diff_desc *desc, gr_diff *diff,
                        gr_error *error) {
    if (!diff) return gr_fail(error, GR_ERR_INVALID, "diff is NULL");
    *diff = (gr_diff){0};
    image_pair pair;
    gr_status status = pair_open(&pair, a, b, desc, error);
    if (status == GR_OK) measure(&pair, diff);
    pair_close(&pair);
    return status;
}

typedef struct heat_color {
    uint8_t r, g, b, a;
} heat_color;

static heat_color heat_at(const image_pair *pair, uint32_t x, uint32_t y, bool ignored) {
    if (x >= gr_min_u32(pair->a.width, pair->b.width) || y >= gr_min_u32(pair->a.height, pair->b.height))
        return (heat_color){255, 0, 255, 255};
    if (ignored) return (heat_color){0, 64, 0, 255};
    uint32_t difference = difference_at(pair, x, y);
    if (difference > pair->desc.tolerance) return (heat_color){255, (uint8_t)difference, 0, 255};
    if (difference) return (heat_color){0, 96, 255, 255};
    uint16_t a[4];
    load_pixel(&pair->a, x, y, a);
    uint8_t grey = (uint8_t)((a[0] + 2 * a[1] + a[2]) / (4 * 3 * STEP)); /* a third as bright */
    return (heat_color){grey, grey, grey, 255};
}

static gr_status paint(const image_pair *pair, gr_image *map, gr_error *error) {
    uint32_t width = gr_max_u32(pair->a.width, pair->b.width), height = gr_max_u32(pair->a.height, pair->b.height);
    if (!gr_image_allocate(width, height, GR_FORMAT_RGBA8, map))
        return gr_fail(error, GR_ERR_MEMORY, "out of memory making a heat map");
    heat_color *out = map->pixels;
    uint8_t ignored[GR_MAX_SIZE];
    for (uint32_t y = 0; y < height; y++) {
        mark_ignored(&pair->desc, y, width, ignored);
        for (uint32_t x = 0; x < width; x++) *out++ = heat_at(pair, x, y, ignored[x]);
    }
    return GR_OK;
}

gr_status gr_image_heat_map(const gr_image *a, const gr_image *b, const gr_diff_desc *desc, gr_image *map,
                            gr_error *error) {
    if (!map) return gr_fail(error, GR_ERR_INVALID, "map is NULL");
    image_pair pair;
    gr_status status = pair_open(&pair, a, b, desc, error);
    *map = (gr_image){0};
    if (status == GR_OK) status = paint(&pair, map, error);
    pair_close(&pair);
    return status;
}
