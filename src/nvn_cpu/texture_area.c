/* Regions of a texture, and moving their elements in and out of pool memory. */
#include "nvn_cpu/texture.h"

static bool fits(int start, int size, uint32_t whole) {
    return start >= 0 && size > 0 && (int64_t)start + size <= whole;
}

/* A region may end at the level's edge, or at the edge of the block that holds it. */
static bool take_axis(int start, int size, uint32_t whole, uint32_t unit, uint32_t *pixel_count, uint32_t *first,
                      uint32_t *count) {
    if (!fits(start, size, gr_nvn_divide_up(whole, unit) * unit)) return false;
    uint32_t end = (uint32_t)start + (uint32_t)size;
    if ((uint32_t)start % unit || (end % unit && end < whole)) return false;
    *pixel_count = gr_min_u32(end, whole) - (uint32_t)start;
    *first = (uint32_t)start / unit;
    *count = gr_nvn_divide_up((uint32_t)size, unit);
    return true;
}

static bool layers_are_rows(const gr_nvn_view *view) { return view->target == NVN_TEXTURE_TARGET_1D_ARRAY; }

gr_status gr_nvn_area_resolve(const gr_nvn_memory *memory, const gr_nvn_texture_ref *ref, const NVNcopyRegion *region,
                              gr_nvn_area *area, gr_error *error) {
    const gr_nvn_view *view = &area->view;
    GR_TRY(gr_nvn_view_resolve(memory, ref, &area->view, error));
    const gr_nvn_layout *layout = &view->layout;
    uint32_t width = gr_nvn_mip_size(layout->width, view->level), height = gr_nvn_mip_size(layout->height, view->level);
    NVNcopyRegion r = region ? *region : (NVNcopyRegion){0, 0, 0, (int)width, (int)height, (int)view->layer_count};
    if (region && layers_are_rows(view))
        r = (NVNcopyRegion){r.xoffset, r.zoffset, r.yoffset, r.width, r.depth, r.height};
    gr_box *pixels = &area->pixels, *elements = &area->elements;
    *pixels = *elements =
        (gr_box){(uint32_t)r.xoffset, (uint32_t)r.yoffset, view->layer + (uint32_t)r.zoffset, 0, 0, (uint32_t)r.depth};
    if (take_axis(r.xoffset, r.width, width, layout->element_width, &pixels->width, &elements->x, &elements->width) &&
        take_axis(r.yoffset, r.height, height, layout->element_height, &pixels->height, &elements->y,
                  &elements->height) &&
        fits(r.zoffset, r.depth, view->layer_count))
        return GR_OK;
    return gr_fail(error, GR_ERR_INVALID,
                   "the region of %dx%dx%d at (%d, %d, %d) is empty%s or outside the view of \"%s\", which is %" PRIu32
                   "x%" PRIu32 "x%" PRIu32,
                   r.width, r.height, r.depth, r.xoffset, r.yoffset, r.zoffset,
                   layout->element_width > 1 ? ", cuts a block," : "", view->texture->object.label, width, height,
                   view->layer_count);
}

static gr_status take_stride(const char *what, ptrdiff_t given, uint64_t tight, uint64_t least, uint32_t count,
                             uint64_t *stride, gr_error *error) {
    *stride = given && count > 1 ? (uint64_t)given : tight;
    if (given >= 0 && *stride >= least && *stride < UINT64_C(1) << 40) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID, "the %s stride is %td; use 0, or at least %" PRIu64, what, given, least);
}

gr_status gr_nvn_area_rows(const gr_nvn_area *area, ptrdiff_t row_stride, ptrdiff_t image_stride, gr_nvn_rows *rows,
                           gr_error *error) {
    if (area->view.layout.samples > 1)
        return gr_fail(error, GR_ERR_UNSUPPORTED, "\"%s\" is multisampled; downsample it first",
                       area->view.texture->object.label);
    gr_box box = area->elements;
    if (layers_are_rows(&area->view)) image_stride = row_stride;
    uint64_t row_bytes = (uint64_t)box.width * area->view.layout.element_bytes, row = 0, image = 0;
    GR_TRY(take_stride("row", row_stride, row_bytes, row_bytes, box.height * box.depth, &row, error));
    uint64_t image_bytes = (box.height - 1) * row + row_bytes;
    GR_TRY(take_stride("image", image_stride, row * box.height, image_bytes, box.depth, &image, error));
    *rows = (gr_nvn_rows){{(size_t)row, (size_t)image}, (size_t)row_bytes, (box.depth - 1) * image + image_bytes};
    if (rows->span <= PTRDIFF_MAX) return GR_OK;
    return gr_fail(error, GR_ERR_LIMIT, "the strides span %" PRIu64 " bytes, more than this machine can address",
                   rows->span);
}

/* One of `from` and `to` is NULL. */
static gr_status transfer(gr_nvn_memory *memory, const gr_nvn_area *area, const uint8_t *from, uint8_t *to,
                          gr_pitch pitch, gr_error *error) {
    const gr_nvn_view *view = &area->view;
    gr_nvn_level level = gr_nvn_layout_level(&view->layout, view->level);
    gr_box box = area->elements;
    uint32_t first = view->volume ? 0 : box.z, count = view->volume ? 1 : box.depth;
    if (!view->volume) {
        box.z = 0;
        box.depth = 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint64_t offset = view->range.offset + (first + i) * view->layout.layer_stride + level.offset;
        gr_nvn_range range = {view->range.pool, offset, level.size};
        uint8_t *storage = NULL;
        GR_TRY(gr_nvn_cache_settle(memory, range, error));
        GR_TRY(gr_nvn_range_open(memory, range, &storage, error));
        if (to) {
            gr_nvn_bulk_untile(memory, &level, box, storage, to + i * pitch.slice, pitch);
            continue;
        }
        gr_nvn_bulk_tile(memory, &level, box, storage, from + i * pitch.slice, pitch);
        gr_nvn_range_close(memory, range, storage);
        gr_nvn_cache_outdate(memory, range);
    }
    return GR_OK;
}

gr_status gr_nvn_area_write(gr_nvn_memory *memory, const gr_nvn_area *area, const uint8_t *data, gr_pitch pitch,
                            gr_error *error) {
    return transfer(memory, area, data, NULL, pitch, error);
}

gr_status gr_nvn_area_read(gr_nvn_memory *memory, const gr_nvn_area *area, uint8_t *data, gr_pitch pitch,
                           gr_error *error) {
    return transfer(memory, area, NULL, data, pitch, error);
}
