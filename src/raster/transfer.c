#include "raster/transfer.h"
#include "base/box.h"
#include "base/error.h"

#include <stdatomic.h>

enum { BAND_BLOCKS = 8, BYTES_FOR_A_THREAD = 512 << 10 };

typedef struct transfer transfer;

/* `from` has no store in a write, and `to` has none in a read. */
struct transfer {
    void (*band)(transfer *t, uint32_t row, uint32_t rows);
    gr_store_region from, to;
    const uint8_t *input;
    uint8_t *output;
    gr_pitch pitch;
    bool srgb;
    uint32_t height, band_rows;
    atomic_uint next_row;
    _Atomic gr_status failure;
};

static gr_store_region band_of(gr_store_region region, uint32_t row, uint32_t rows) {
    region.box.y += row;
    region.box.height = rows;
    return region;
}

static void write_band(transfer *t, uint32_t row, uint32_t rows) {
    gr_store_region to = band_of(t->to, row, rows);
    gr_store_write(&to, t->input + gr_format_row_count(to.store->format, row) * t->pitch.row, t->pitch);
}

static void read_band(transfer *t, uint32_t row, uint32_t rows) {
    gr_store_region from = band_of(t->from, row, rows);
    gr_store_read(&from, t->output + gr_format_row_count(from.store->format, row) * t->pitch.row, t->pitch);
}

static void blit_band(transfer *t, uint32_t row, uint32_t rows) {
    gr_store_region from = band_of(t->from, row, rows), to = band_of(t->to, row, rows);
    gr_status status = gr_store_blit(&from, &to, GR_FILTER_NEAREST, t->srgb, NULL);
    if (status) t->failure = status;
}

static void take_bands(void *data, uint32_t worker) {
    (void)worker;
    transfer *t = data;
    for (uint32_t row; (row = atomic_fetch_add(&t->next_row, t->band_rows)) < t->height;)
        t->band(t, row, gr_min_u32(t->band_rows, t->height - row));
}

/* `region` gives the size of the work, and the blocks that no band may cut. */
static void run(gr_pool *pool, transfer *t, const gr_store_region *region) {
    const gr_store *store = region->store;
    gr_box box = region->box;
    size_t bytes = gr_format_row_bytes(store->texel_format, box.width) * box.height * box.depth * store->samples;
    uint32_t threads = (uint32_t)(bytes / BYTES_FOR_A_THREAD);
    t->height = box.height;
    t->band_rows = threads > 1 ? BAND_BLOCKS * gr_format_block(store->format).height : box.height;
    gr_pool_run(pool, threads, take_bands, t);
}

void gr_transfer_write(gr_pool *pool, const gr_store_region *region, const void *data, gr_pitch pitch) {
    run(pool, &(transfer){.band = write_band, .to = *region, .input = data, .pitch = pitch}, region);
}

void gr_transfer_read(gr_pool *pool, const gr_store_region *region, void *data, gr_pitch pitch) {
    run(pool, &(transfer){.band = read_band, .from = *region, .output = data, .pitch = pitch}, region);
}

/* Rows are independent unless the blit stretches, or might read what it writes. */
gr_status gr_transfer_blit(gr_pool *pool, const gr_store_region *source, const gr_store_region *destination,
                           gr_filter filter, bool srgb, gr_error *error) {
    if (source->store == destination->store || !gr_same_size(source->box, destination->box))
        return gr_store_blit(source, destination, filter, srgb, error);
    transfer t = {.band = blit_band, .from = *source, .to = *destination, .srgb = srgb};
    run(pool, &t, source);
    if (!t.failure) return GR_OK;
    return gr_fail(error, t.failure, "blit: out of memory for rows of %" PRIu32 " texels", destination->box.width);
}
