/* Moving one part of a cached copy between pool memory and the core. */
#include "nvn_cpu/cache.h"

static gr_status reserve(gr_nvn_scratch *scratch, uint64_t size, gr_error *error) {
    if (size <= PTRDIFF_MAX && gr_reserve(&scratch->bytes, &scratch->capacity, (size_t)size, 1)) return GR_OK;
    return gr_fail(error, GR_ERR_MEMORY, "out of memory for %" PRIu64 " bytes of texels", size);
}

gr_status gr_nvn_range_open(gr_nvn_memory *memory, gr_nvn_range range, uint8_t **bytes, gr_error *error) {
    *bytes = gr_nvn_range_host(range);
    if (*bytes) return GR_OK;
    GR_TRY(reserve(&memory->gathered, range.size, error));
    *bytes = memory->gathered.bytes;
    gr_nvn_range_read(range, *bytes);
    return GR_OK;
}

void gr_nvn_range_close(const gr_nvn_memory *memory, gr_nvn_range range, const uint8_t *bytes) {
    if (bytes == memory->gathered.bytes) gr_nvn_range_write(range, bytes);
}

gr_nvn_range gr_nvn_part_range(const gr_nvn_copy *copy, uint32_t index) {
    const gr_nvn_layout *layout = &copy->key.layout;
    gr_nvn_range range = copy->range;
    if (copy->key.form == GR_NVN_FORM_BUFFER) {
        uint32_t start = index * GR_NVN_BUFFER_PART;
        return (gr_nvn_range){range.pool, range.offset + start,
                              gr_min_u32((uint32_t)range.size - start, GR_NVN_BUFFER_PART)};
    }
    gr_nvn_level level = gr_nvn_layout_level(layout, index / layout->layers);
    return (gr_nvn_range){range.pool, range.offset + index % layout->layers * layout->layer_stride + level.offset,
                          level.size};
}

/* A part of a texture, as tightly packed rows of its elements. */
typedef struct texels {
    gr_nvn_level level;
    gr_box box;
    gr_pitch pitch;
    size_t size;
    uint8_t *rows;
    gr_region region;
} texels;

/* `rows` has room for a last whole row of a buffer texture, or for the resolved pixels after the samples. */
static gr_status prepare(gr_nvn_memory *memory, const gr_nvn_copy *copy, uint32_t index, texels *t, gr_error *error) {
    const gr_nvn_layout *layout = &copy->key.layout;
    uint32_t mip = index / layout->layers;
    t->level = gr_nvn_layout_level(layout, mip);
    t->box = (gr_box){0, 0, 0, t->level.columns, t->level.rows, t->level.slices};
    uint64_t row = (uint64_t)t->box.width * layout->element_bytes, size = row * t->box.height * t->box.depth;
    uint64_t spare = layout->samples > 1 ? size / layout->samples : (uint64_t)GR_MAX_SIZE * layout->element_bytes;
    GR_TRY(reserve(&memory->rows, size + spare, error));
    t->pitch = (gr_pitch){(size_t)row, (size_t)row * t->box.height};
    t->size = (size_t)size;
    t->rows = memory->rows.bytes;
    t->region = (gr_region){.texture = copy->texture, .level = mip};
    if (copy->key.form != GR_NVN_FORM_LONG_ROW)
        t->region.box = (gr_box){.z = index % layout->layers,
                                 .width = gr_nvn_mip_size(layout->width, mip),
                                 .height = gr_nvn_mip_size(layout->height, mip),
                                 .depth = t->box.depth};
    return GR_OK;
}

/* Packs, in place, `size` bytes from `skip` into the first sample of each pixel. */
static void keep_first_samples(const texels *t, uint32_t samples, size_t skip, size_t size) {
    size_t step = (size_t)gr_nvn_samples_across(samples) * t->level.element_bytes;
    uint8_t *to = t->rows;
    for (size_t row = 0; row < t->size; row += t->pitch.row * gr_nvn_samples_down(samples)) {
        for (size_t x = 0; x < t->pitch.row; x += step, to += size) memmove(to, t->rows + row + x + skip, size);
    }
}

GR_INLINE void repeat_pixels(uint8_t *to, const uint8_t *from, uint32_t columns, uint32_t across, size_t size) {
    for (uint32_t x = 0; x < columns; x += across, from += size) {
        for (uint32_t i = 0; i < across; i++, to += size) memcpy(to, from, size);
    }
}

static void set_every_sample(const texels *t, uint32_t samples, const uint8_t *pixels) {
    uint32_t across = gr_nvn_samples_across(samples), down = gr_nvn_samples_down(samples);
    for (uint32_t y = 0; y < t->box.height; y++) {
        uint8_t *to = t->rows + y * t->pitch.row;
        const uint8_t *from = pixels + y / down * (t->pitch.row / across);
        if (y % down)
            memcpy(to, to - t->pitch.row, t->pitch.row);
        else if (t->level.element_bytes == 4)
            repeat_pixels(to, from, t->box.width, across, 4);
        else
            repeat_pixels(to, from, t->box.width, across, t->level.element_bytes);
    }
}

static size_t stencil_byte(gr_format format) {
    return format == GR_FORMAT_D24S8 ? 3 : format == GR_FORMAT_D32F_S8X24 ? 4 : 0;
}

static gr_status upload(gr_nvn_memory *memory, const gr_nvn_copy *copy, uint32_t index, const uint8_t *storage,
                        gr_error *error) {
    const gr_nvn_layout *layout = &copy->key.layout;
    texels t;
    GR_TRY(prepare(memory, copy, index, &t, error));
    gr_nvn_bulk_untile(memory, &t.level, t.box, storage, t.rows, t.pitch);
    if (copy->key.form == GR_NVN_FORM_STENCIL)
        keep_first_samples(&t, layout->samples, stencil_byte((gr_format)copy->key.format), 1);
    else if (copy->key.form == GR_NVN_FORM_LONG_ROW)
        memset(t.rows + t.size, 0, (size_t)GR_MAX_SIZE * layout->element_bytes);
    else if (layout->samples > 1)
        keep_first_samples(&t, layout->samples, 0, layout->element_bytes);
    return gr_nvn_memory_core(memory, gr_texture_write(memory->context, &t.region, t.rows, (gr_pitch){0}), error);
}

gr_status gr_nvn_part_load(gr_nvn_memory *memory, gr_nvn_copy *copy, uint32_t index, gr_error *error) {
    gr_nvn_part *part = &copy->parts[index];
    gr_nvn_range range = gr_nvn_part_range(copy, index);
    uint8_t *storage = NULL;
    GR_TRY(gr_nvn_range_open(memory, range, &storage, error));
    uint64_t hash = gr_nvn_bulk_hash(memory, storage, (size_t)range.size);
    if (part->loaded && part->hash == hash) return GR_OK;
    part->loaded = false;
    if (copy->key.form == GR_NVN_FORM_BUFFER) {
        uint32_t start = index * GR_NVN_BUFFER_PART;
        gr_status status = gr_buffer_write(memory->context, copy->buffer, start, (uint32_t)range.size, storage);
        GR_TRY(gr_nvn_memory_core(memory, status, error));
    } else {
        GR_TRY(upload(memory, copy, index, storage, error));
    }
    part->loaded = true;
    part->hash = hash;
    return GR_OK;
}

/* The hash is of the block as it was before it went into a virtual pool. If that loses bytes, to an unmapped page or
 * to one that is mapped twice, the next check differs and loads what memory really holds. */
gr_status gr_nvn_part_store(gr_nvn_memory *memory, gr_nvn_copy *copy, uint32_t index, gr_error *error) {
    uint32_t samples = copy->key.layout.samples;
    gr_nvn_range range = gr_nvn_part_range(copy, index);
    texels t;
    GR_TRY(prepare(memory, copy, index, &t, error));
    uint8_t *pixels = samples > 1 ? t.rows + t.size : t.rows, *storage = NULL;
    GR_TRY(gr_nvn_memory_core(memory, gr_texture_read(memory->context, &t.region, pixels, (gr_pitch){0}), error));
    if (samples > 1) set_every_sample(&t, samples, pixels);
    GR_TRY(gr_nvn_range_open(memory, range, &storage, error));
    gr_nvn_bulk_tile(memory, &t.level, t.box, storage, t.rows, t.pitch);
    copy->parts[index].hash = gr_nvn_bulk_hash(memory, storage, (size_t)range.size);
    gr_nvn_range_close(memory, range, storage);
    return GR_OK;
}
