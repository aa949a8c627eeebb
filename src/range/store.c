#include "range/store.h"

#include "base/error.h"
#include "range/blocks.h"

gr_status gr_range_store_create(const gr_texture_desc *desc, gr_range_store *store, gr_error *error) {
    *store = (gr_range_store){0};
    GR_TRY(gr_store_create(desc, &store->low, error));
    store->high = store->low;
    gr_status status = gr_range_blocks_vary(desc->format) ? gr_range_store_split(store, error) : GR_OK;
    if (status != GR_OK) gr_range_store_destroy(store);
    return status;
}

static gr_status out_of_memory(const gr_store *store, gr_error *error) {
    return gr_fail(error, GR_ERR_MEMORY, "out of memory for the ranges of a texture of %zu bytes", store->size);
}

gr_status gr_range_store_clone(const gr_range_store *store, gr_range_store *clone, gr_error *error) {
    gr_store *low = gr_store_clone(store->low);
    *clone = (gr_range_store){low, low, NULL};
    if (store->reasons) {
        clone->high = gr_store_clone(store->high);
        clone->reasons = gr_store_clone(store->reasons);
    }
    if (low && clone->high && !clone->reasons == !store->reasons) return GR_OK;
    gr_range_store_destroy(clone);
    return out_of_memory(store->low, error);
}

void gr_range_store_destroy(gr_range_store *store) {
    if (store->high != store->low) gr_store_destroy(store->high);
    gr_store_destroy(store->low);
    gr_store_destroy(store->reasons);
    *store = (gr_range_store){0};
}

gr_status gr_range_store_split(gr_range_store *store, gr_error *error) {
    if (store->reasons) return GR_OK;
    const gr_store *low = store->low;
    gr_texture_desc desc = {
        .width = low->levels[0].width,
        .height = low->levels[0].height,
        .depth = low->levels[0].depth,
        .kind = low->kind,
        .format = GR_FORMAT_R8_UINT,
        .levels = low->level_count,
        .samples = low->samples,
        .label = "reasons",
    };
    gr_store *high = gr_store_clone(low);
    if (!high) return out_of_memory(low, error);
    gr_status status = gr_store_create(&desc, &store->reasons, error);
    if (status == GR_OK)
        store->high = high;
    else
        gr_store_destroy(high);
    return status;
}

void gr_range_store_write(const gr_range_region *region, const void *data, gr_pitch pitch) {
    const gr_range_store *store = region->store;
    gr_store_write(&(gr_store_region){store->low, region->level, region->box}, data, pitch);
    if (!store->reasons) return;
    gr_store_write(&(gr_store_region){store->high, region->level, region->box}, data, pitch);
    gr_level reasons = gr_store_window(&(gr_store_region){store->reasons, region->level, region->box});
    for (uint32_t sample = 0; sample < store->low->samples; sample++)
        for (uint32_t z = 0; z < reasons.depth; z++)
            for (uint32_t y = 0; y < reasons.height; y++)
                memset(gr_level_row(&reasons, y, z, sample), 0, reasons.width);
    gr_range_blocks_widen(region);
}

static gr_level slice_of(const gr_store *store, uint32_t level, uint32_t layer) {
    gr_level slice = store->levels[level];
    slice.texels = gr_level_row(&slice, 0, layer, 0);
    return slice;
}

gr_status gr_range_targets_attach(gr_range_targets *targets, uint32_t attachment, gr_range_store *store, uint32_t level,
                                  uint32_t layer, gr_error *error) {
    GR_TRY(gr_range_store_split(store, error));
    gr_format format = store->low->format;
    targets->low.at[attachment] = (gr_target){slice_of(store->low, level, layer), format, gr_formats[format].bytes};
    targets->high.at[attachment] = (gr_target){slice_of(store->high, level, layer), format, gr_formats[format].bytes};
    targets->reasons[attachment] = slice_of(store->reasons, level, layer);
    targets->low.mask |= 1u << attachment;
    targets->high.mask |= 1u << attachment;
    return GR_OK;
}

void gr_range_clear_init(gr_range_clear *clear, const gr_clear_desc *desc, const gr_targets *targets) {
    gr_clear_plan_init(&clear->low, desc, targets);
    clear->high = clear->low;
    GR_EACH_BIT(i, clear->low.mask) {
        const gr_format_info *format = &gr_formats[targets->at[i].format];
        bool depth = i == GR_DEPTH_TARGET, srgb = !depth && desc->framebuffer.srgb_mask >> i & 1;
        uint32_t channels = depth ? (desc->planes & GR_CLEAR_DEPTH) != 0 : ~desc->kept_channels & GR_CHANNEL_ALL;
        GR_EACH_BIT(c, channels) {
            if (!format->bits[c]) continue;
            uint32_t word = depth ? gr_float_bits(gr_clamp_float(desc->depth, 0, 1)) : desc->color.u[c];
            gr_codes_store(format, (int)c, gr_codes_of_words(format, (int)c, srgb, (gr_words){word, word}),
                           clear->low.value[i], clear->high.value[i]);
        }
    }
}

/* Doubles what is filled, so that a row takes few copies. */
static void fill_row(uint8_t *row, size_t bytes, const void *value, size_t texel_bytes) {
    memcpy(row, value, texel_bytes);
    for (size_t done = texel_bytes; done < bytes; done *= 2)
        memcpy(row + done, row, done < bytes - done ? done : bytes - done);
}

static void clear_row(const gr_clear_plan *plan, uint32_t i, uint8_t *row, size_t count, size_t texel_bytes) {
    const uint32_t *kept = plan->kept[i];
    if (!(kept[0] | kept[1] | kept[2] | kept[3])) {
        fill_row(row, count * texel_bytes, plan->value[i], texel_bytes);
        return;
    }
    for (size_t x = 0; x < count; x++)
        for (size_t byte = 0; byte < texel_bytes; byte++, row++)
            *row = (*row & ((const uint8_t *)kept)[byte]) | ((const uint8_t *)plan->value[i])[byte];
}

/* Keeping some bits does not keep the order of values, so each range first becomes one in which whole bits vary. */
static void widen_stencil(uint8_t *low, uint8_t *high, size_t count, size_t stride) {
    for (size_t at = 0; at < count * stride; at += stride) {
        uint8_t varying = (uint8_t)gr_varying_bits(low[at], high[at]);
        low[at] &= (uint8_t)~varying;
        high[at] |= varying;
    }
}

static void clear_attachment(const gr_range_clear *clear, const gr_range_targets *targets, uint32_t i, uint32_t sample,
                             gr_bounds b) {
    const uint32_t *kept = clear->low.kept[i];
    size_t count = (size_t)(b.x1 - b.x0), bytes = targets->low.at[i].texel_bytes;
    uint8_t reason = memcmp(clear->low.value[i], clear->high.value[i], bytes) ? GR_REASON_ROUNDING : 0;
    const gr_format_info *format = &gr_formats[targets->low.at[i].format];
    size_t stencil_at = format->shift[1] / 8;
    bool masks_stencil = format->stencil && ((const uint8_t *)kept)[stencil_at] % UINT8_MAX;
    for (int32_t y = b.y0; y < b.y1; y++) {
        uint8_t *low = gr_target_texel(&targets->low.at[i], b.x0, y, sample);
        uint8_t *high = gr_target_texel(&targets->high.at[i], b.x0, y, sample);
        uint8_t *reasons = gr_level_row(&targets->reasons[i], (uint32_t)y, 0, sample) + b.x0;
        if (masks_stencil) widen_stencil(low + stencil_at, high + stencil_at, count, bytes);
        clear_row(&clear->low, i, low, count, bytes);
        clear_row(&clear->high, i, high, count, bytes);
        if (!(kept[0] | kept[1] | kept[2] | kept[3]))
            memset(reasons, reason, count);
        else
            for (size_t x = 0; x < count; x++)
                reasons[x] = memcmp(low + x * bytes, high + x * bytes, bytes) ? reasons[x] | reason : 0;
    }
}

void gr_range_clear_apply(const gr_range_clear *clear, const gr_range_targets *targets, gr_bounds bounds) {
    gr_bounds b = gr_bounds_meet(clear->low.bounds, bounds);
    if (b.x0 >= b.x1) return;
    GR_EACH_BIT(i, clear->low.mask) {
        for (uint32_t sample = 0; sample < targets->low.samples; sample++)
            clear_attachment(clear, targets, i, sample, b);
    }
}
