#include "texture/store.h"

#include "base/error.h"
#include "base/memory.h"
#include "texture/decompress.h"
#include "texture/format_rows.h"

#include <stdlib.h>

/* Rows start on a cache line, or on 16 bytes if they are short. A pitch that is a multiple of 1024 would put a column
 * into a few cache sets, so it gets one more line. */
static uint32_t row_pitch(size_t bytes) {
    size_t pitch = gr_round_up(bytes, bytes < GR_ALIGN ? 16 : GR_ALIGN);
    return (uint32_t)(pitch % 1024 ? pitch : pitch + GR_ALIGN);
}

/* Fills in everything but `texels`, and gives each level's offset and the end of the last. */
static uint64_t lay_out(const gr_texture_desc *desc, gr_format format, uint64_t at, gr_level *levels,
                        uint64_t *offsets) {
    for (uint32_t i = 0; i < desc->levels; i++) {
        gr_level *level = &levels[i];
        level->width = gr_max_u32(desc->width >> i, 1);
        level->height = gr_max_u32(desc->height >> i, 1);
        level->depth = desc->kind == GR_TEXTURE_VOLUME ? gr_max_u32(desc->depth >> i, 1) : desc->depth;
        level->row_pitch = row_pitch(gr_format_row_bytes(format, level->width));
        uint64_t slice = (uint64_t)level->row_pitch * gr_format_row_count(format, level->height);
        level->slice_pitch = (size_t)slice;
        level->sample_pitch = (size_t)(slice * level->depth);
        offsets[i] = at;
        at += (slice * level->depth * desc->samples + GR_ALIGN - 1) / GR_ALIGN * GR_ALIGN;
    }
    return at;
}

static void decode_blocks(const gr_store_region *region) {
    const gr_store *store = region->store;
    const gr_level *blocks = &store->blocks[region->level], *level = &store->levels[region->level];
    gr_block size = gr_format_block(store->format);
    size_t texel_bytes = gr_formats[store->texel_format].bytes;
    gr_box box = region->box;
    for (uint32_t z = box.z; z < box.z + box.depth; z++) {
        for (uint32_t y = box.y; y < box.y + box.height; y += size.height) {
            const uint8_t *block =
                gr_level_row(blocks, y / size.height, z, 0) + gr_format_row_bytes(store->format, box.x);
            for (uint32_t x = box.x; x < box.x + box.width; x += size.width, block += size.bytes) {
                uint8_t texels[GR_DECODED_BLOCK_BYTES];
                gr_decompress_block(store->format, block, texels);
                size_t bytes = gr_min_u32(size.width, level->width - x) * texel_bytes;
                for (uint32_t row = 0; row < gr_min_u32(size.height, level->height - y); row++)
                    memcpy(gr_level_row(level, y + row, z, 0) + x * texel_bytes,
                           texels + row * texel_bytes * size.width, bytes);
            }
        }
    }
}

/* New blocks are zero, which need not decode to zero: in BC1 it is opaque black. Such a block has one colour. */
static void decode_new_blocks(gr_store *store) {
    static const uint8_t zeros[16];
    uint8_t texels[GR_DECODED_BLOCK_BYTES];
    gr_decompress_block(store->format, zeros, texels);
    size_t bytes = gr_formats[store->texel_format].bytes;
    if (memcmp(texels, zeros, bytes) == 0) return;
    for (const gr_level *level = store->levels; level < store->levels + store->level_count; level++) {
        for (size_t x = 0; x < level->width; x++) memcpy(level->texels + x * bytes, texels, bytes);
        for (size_t at = level->row_pitch; at < level->sample_pitch; at += level->row_pitch)
            memcpy(level->texels + at, level->texels, level->width * bytes);
    }
}

gr_status gr_store_create(const gr_texture_desc *desc, gr_store **store, gr_error *error) {
    const gr_format_info *format = &gr_formats[desc->format];
    const char *label = desc->label ? desc->label : "unnamed";
    gr_store made = {
        .kind = desc->kind,
        .format = desc->format,
        .texel_format = format->block ? format->decoded : desc->format,
        .level_count = desc->levels,
        .samples = desc->samples,
    };
    uint64_t texels_at[GR_MAX_LEVELS] = {0}, blocks_at[GR_MAX_LEVELS] = {0};
    uint64_t size = lay_out(desc, made.texel_format, GR_STORE_SLACK, made.levels, texels_at) + GR_STORE_SLACK;
    if (format->block) size = lay_out(desc, made.format, size, made.blocks, blocks_at);
    *store = NULL;
    if (size > INT32_MAX)
        return gr_fail(error, GR_ERR_LIMIT, "texture \"%s\": needs %" PRIu64 " bytes; a texture must be under 2 GiB",
                       label, size);
    made.size = (size_t)size;
    made.memory = gr_aligned_calloc(made.size);
    *store = made.memory ? malloc(sizeof made) : NULL;
    if (!*store) {
        gr_aligned_free(made.memory);
        return gr_fail(error, GR_ERR_MEMORY, "texture \"%s\": out of memory for %" PRIu64 " bytes", label, size);
    }
    for (uint32_t i = 0; i < desc->levels; i++) {
        made.levels[i].texels = made.memory + texels_at[i];
        if (format->block) made.blocks[i].texels = made.memory + blocks_at[i];
    }
    if (format->block) decode_new_blocks(&made);
    **store = made;
    return GR_OK;
}

gr_store *gr_store_clone(const gr_store *store) {
    uint8_t *memory = gr_aligned_calloc(store->size);
    gr_store *clone = memory ? malloc(sizeof *clone) : NULL;
    if (!clone) {
        gr_aligned_free(memory);
        return NULL;
    }
    *clone = *store;
    clone->memory = memcpy(memory, store->memory, store->size);
    for (uint32_t i = 0; i < store->level_count; i++) {
        clone->levels[i].texels = memory + (store->levels[i].texels - store->memory);
        if (store->blocks[i].texels) clone->blocks[i].texels = memory + (store->blocks[i].texels - store->memory);
    }
    return clone;
}

void gr_store_destroy(gr_store *store) {
    if (store) gr_aligned_free(store->memory);
    free(store);
}

gr_level gr_store_window(const gr_store_region *region) {
    const gr_store *store = region->store;
    gr_box box = region->box;
    gr_level window = (gr_formats[store->format].block ? store->blocks : store->levels)[region->level];
    window.texels = gr_level_row(&window, gr_format_row_count(store->format, box.y), box.z, 0) +
                    gr_format_row_bytes(store->format, box.x);
    window.width = box.width;
    window.height = gr_format_row_count(store->format, box.height);
    window.depth = box.depth;
    return window;
}

void gr_store_write(const gr_store_region *region, const void *data, gr_pitch pitch) {
    gr_level to = gr_store_window(region);
    size_t bytes = gr_format_row_bytes(region->store->format, to.width);
    for (uint32_t sample = 0; sample < region->store->samples; sample++) {
        for (uint32_t z = 0; z < to.depth; z++) {
            const uint8_t *slice = (const uint8_t *)data + z * pitch.slice;
            for (uint32_t y = 0; y < to.height; y++)
                memcpy(gr_level_row(&to, y, z, sample), slice + y * pitch.row, bytes);
        }
    }
    if (gr_formats[region->store->format].block) decode_blocks(region);
}

void gr_store_read(const gr_store_region *region, void *data, gr_pitch pitch) {
    const gr_store *store = region->store;
    gr_coding coding = {&gr_formats[store->format], false};
    gr_level from = gr_store_window(region);
    size_t bytes = gr_format_row_bytes(store->format, from.width);
    for (uint32_t z = 0; z < from.depth; z++) {
        for (uint32_t y = 0; y < from.height; y++) {
            const uint8_t *row = gr_level_row(&from, y, z, 0);
            uint8_t *to = (uint8_t *)data + z * pitch.slice + y * pitch.row;
            if (store->samples == 1)
                memcpy(to, row, bytes);
            else
                gr_row_resolve(coding, row, from.sample_pitch, store->samples, from.width, to);
        }
    }
}
