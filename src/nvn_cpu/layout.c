#include "nvn_cpu/layout.h"

#include "base/util.h"

enum { GOB_WIDTH = 64, GOB_ROWS = GR_NVN_GOB_ROWS, RUN = 16, MAX_CHOSEN_LOG2 = 4 };

/* The largest power of two, from 1 to 16, that is not above `count`. */
static uint16_t chosen_log2(uint32_t count) {
    uint16_t log2 = 0;
    while (log2 < MAX_CHOSEN_LOG2 && 2u << log2 <= count) log2++;
    return log2;
}

static uint32_t level_rows(const gr_nvn_layout *layout, uint32_t level) {
    uint32_t height = gr_nvn_mip_size(layout->height, level) * gr_nvn_samples_down(layout->samples);
    return gr_nvn_divide_up(height, layout->element_height);
}

/* One and a half times the extent, truncated. Rounding up would give 40 rows 8 GOBs where they have 4. */
void gr_nvn_layout_choose_block(gr_nvn_layout *layout, bool volume) {
    uint32_t rows = level_rows(layout, 0);
    layout->height_log2 = volume ? 0 : chosen_log2((rows + rows / 2) / GOB_ROWS);
    layout->depth_log2 = volume ? chosen_log2(layout->depth + layout->depth / 2) : 0;
}

/* A block is halved for as long as the half still covers the extent. */
static uint32_t fitted_log2(uint32_t log2, uint32_t unit, uint32_t extent) {
    while (log2 && extent <= unit << (log2 - 1)) log2--;
    return log2;
}

static uint64_t gobs_across(const gr_nvn_level *level) {
    return gr_nvn_divide_up(level->columns * level->element_bytes, GOB_WIDTH);
}

static uint64_t blocks_down(const gr_nvn_level *level) {
    return gr_nvn_divide_up(level->rows, (uint32_t)GOB_ROWS << level->height_log2);
}

static uint64_t block_bytes(const gr_nvn_level *level) {
    return (uint64_t)GR_NVN_GOB_BYTES << (level->height_log2 + level->depth_log2);
}

static gr_nvn_level level_at(const gr_nvn_layout *layout, uint32_t index, uint64_t offset) {
    uint32_t width = gr_nvn_mip_size(layout->width, index) * gr_nvn_samples_across(layout->samples);
    gr_nvn_level level = {.offset = offset,
                          .columns = gr_nvn_divide_up(width, layout->element_width),
                          .rows = level_rows(layout, index),
                          .slices = gr_nvn_mip_size(layout->depth, index),
                          .element_bytes = layout->element_bytes,
                          .stride = layout->stride};
    if (level.stride) {
        level.size = (uint64_t)level.stride * level.rows;
        return level;
    }
    level.height_log2 = fitted_log2(layout->height_log2, GOB_ROWS, level.rows);
    level.depth_log2 = fitted_log2(layout->depth_log2, 1, level.slices);
    uint32_t blocks_deep = gr_nvn_divide_up(level.slices, 1u << level.depth_log2);
    level.size = gobs_across(&level) * blocks_down(&level) * blocks_deep * block_bytes(&level);
    return level;
}

gr_nvn_level gr_nvn_layout_level(const gr_nvn_layout *layout, uint32_t level) {
    gr_nvn_level found = level_at(layout, 0, 0);
    for (uint32_t i = 1; i <= level; i++) found = level_at(layout, i, found.offset + found.size);
    return found;
}

/* Each layer of an array starts on a block of the first level. */
uint64_t gr_nvn_layout_finish(gr_nvn_layout *layout) {
    gr_nvn_level first = gr_nvn_layout_level(layout, 0), last = gr_nvn_layout_level(layout, layout->levels - 1u);
    uint64_t unit = layout->layers > 1 ? block_bytes(&first) : 1;
    layout->layer_stride = (last.offset + last.size + unit - 1) / unit * unit;
    return layout->layer_stride * layout->layers;
}

GR_INLINE uint32_t offset_in_gob(uint32_t x, uint32_t y) {
    return (x & 32) * 8 + (y & 6) * 32 + (x & 16) * 2 + (y & 1) * 16 + (x & 15);
}

/* Of the leftmost GOB that holds row `y` of slice `z`. */
static size_t band_offset(const gr_nvn_level *level, uint32_t y, uint32_t z) {
    uint32_t band = y / GOB_ROWS;
    uint64_t block_row = (z >> level->depth_log2) * blocks_down(level) + (band >> level->height_log2);
    uint32_t gob =
        (z & ((1u << level->depth_log2) - 1)) << level->height_log2 | (band & ((1u << level->height_log2) - 1));
    return (size_t)(block_row * gobs_across(level) * block_bytes(level) + (uint64_t)gob * GR_NVN_GOB_BYTES);
}

/* One direction of a transfer. Offsets are given in the same order either way. */
typedef struct transfer {
    uint8_t *to;
    const uint8_t *from;
    bool tiling;
} transfer;

GR_INLINE void move(transfer t, size_t stored_at, size_t row_at, size_t size) {
    memcpy(t.to + (t.tiling ? stored_at : row_at), t.from + (t.tiling ? row_at : stored_at), size);
}

GR_INLINE void move_whole_gob(transfer t, size_t gob_at, size_t row_at, size_t row_pitch) {
    for (uint32_t y = 0; y < GOB_ROWS; y++) {
        GR_UNROLL
        for (uint32_t x = 0; x < GOB_WIDTH; x += RUN)
            move(t, gob_at + offset_in_gob(x, y), row_at + y * row_pitch + x, RUN);
    }
}

/* Bytes `left` to `right` of `count` rows from `top`, which are all in one band of GOBs. It goes a GOB at a time,
 * since a row of a large level crosses more blocks than the cache has ways. */
GR_INLINE void move_band(transfer t, const gr_nvn_level *level, size_t band_at, uint32_t left, uint32_t right,
                         uint32_t top, uint32_t count, size_t row_at, size_t row_pitch) {
    size_t step = (size_t)block_bytes(level);
    for (uint32_t start = left, end = 0; start < right; start = end) {
        end = gr_min_u32((start | (GOB_WIDTH - 1)) + 1, right);
        size_t gob_at = band_at + start / GOB_WIDTH * step;
        if (end - start == GOB_WIDTH && count == GOB_ROWS) {
            move_whole_gob(t, gob_at, row_at + (start - left), row_pitch);
            continue;
        }
        for (uint32_t x = start, next = 0; x < end; x = next) {
            next = gr_min_u32((x | (RUN - 1)) + 1, end);
            for (uint32_t y = 0; y < count; y++)
                move(t, gob_at + offset_in_gob(x, top + y), row_at + y * row_pitch + (x - left), next - x);
        }
    }
}

GR_INLINE void move_box(transfer t, const gr_nvn_level *level, gr_box box, gr_pitch pitch) {
    uint32_t left = box.x * level->element_bytes, right = left + box.width * level->element_bytes;
    if (level->stride) {
        for (size_t y = 0; y < box.height; y++)
            move(t, (box.y + y) * level->stride + left, y * pitch.row, right - left);
        return;
    }
    for (uint32_t z = 0; z < box.depth; z++) {
        for (uint32_t y = box.y, end = 0; y < box.y + box.height; y = end) {
            end = gr_min_u32((y | (GOB_ROWS - 1)) + 1, box.y + box.height);
            move_band(t, level, band_offset(level, y, box.z + z), left, right, y, end - y,
                      z * pitch.slice + (y - box.y) * pitch.row, pitch.row);
        }
    }
}

void gr_nvn_tile(const gr_nvn_level *level, gr_box box, uint8_t *storage, const uint8_t *rows, gr_pitch pitch) {
    move_box((transfer){storage, rows, true}, level, box, pitch);
}

void gr_nvn_untile(const gr_nvn_level *level, gr_box box, const uint8_t *storage, uint8_t *rows, gr_pitch pitch) {
    move_box((transfer){rows, storage, false}, level, box, pitch);
}
