/* Hashing and tiling, in pieces that the context's threads share. */
#include "nvn_cpu/cache.h"

#include <goldrast/jobs.h>
#include <stdatomic.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Less than a piece is not worth waking a thread for. */
enum { PIECE_BYTES = 256 << 10 };

uint64_t gr_nvn_cache_hash(const void *bytes, size_t size) { return XXH3_64bits(bytes, size); }

typedef struct hashing {
    const uint8_t *bytes;
    size_t size;
    _Atomic uint64_t sum;
} hashing;

/* The seed ties a piece to its place, so the sum may be taken in any order. */
static void hash_piece(void *user, uint32_t index) {
    hashing *h = user;
    size_t start = (size_t)index * PIECE_BYTES, left = h->size - start;
    h->sum += XXH3_64bits_withSeed(h->bytes + start, left < PIECE_BYTES ? left : PIECE_BYTES, index);
}

uint64_t gr_nvn_bulk_hash(const gr_nvn_memory *memory, const uint8_t *bytes, size_t size) {
    if (size <= PIECE_BYTES) return gr_nvn_cache_hash(bytes, size);
    hashing h = {.bytes = bytes, .size = size};
    (void)gr_run_jobs(memory->context, (uint32_t)((size - 1) / PIECE_BYTES + 1), hash_piece, &h);
    return h.sum;
}

typedef struct tiling {
    const gr_nvn_level *level;
    gr_box box;
    uint8_t *to;
    const uint8_t *from;
    gr_pitch pitch;
    bool to_storage;
    uint32_t band_rows; /* whole GOBs, counted from the top of the level */
} tiling;

static void move_band(void *user, uint32_t index) {
    const tiling *t = user;
    uint32_t top = (t->box.y / t->band_rows + index) * t->band_rows;
    gr_box band = t->box;
    band.y = gr_max_u32(top, t->box.y);
    band.height = gr_min_u32(top + t->band_rows, t->box.y + t->box.height) - band.y;
    size_t skipped = (band.y - t->box.y) * t->pitch.row;
    if (t->to_storage)
        gr_nvn_tile(t->level, band, t->to, t->from + skipped, t->pitch);
    else
        gr_nvn_untile(t->level, band, t->from, t->to + skipped, t->pitch);
}

static void move_bands(const gr_nvn_memory *memory, tiling t) {
    uint64_t row_bytes = (uint64_t)t.box.width * t.level->element_bytes * t.box.depth;
    t.band_rows = (uint32_t)gr_round_up((size_t)(PIECE_BYTES / row_bytes) + 1, GR_NVN_GOB_ROWS);
    uint32_t count = gr_nvn_divide_up(t.box.y % t.band_rows + t.box.height, t.band_rows);
    (void)gr_run_jobs(memory->context, count, move_band, &t);
}

void gr_nvn_bulk_tile(const gr_nvn_memory *memory, const gr_nvn_level *level, gr_box box, uint8_t *storage,
                      const uint8_t *rows, gr_pitch pitch) {
    move_bands(memory, (tiling){level, box, storage, rows, pitch, true, 0});
}

void gr_nvn_bulk_untile(const gr_nvn_memory *memory, const gr_nvn_level *level, gr_box box, const uint8_t *storage,
                        uint8_t *rows, gr_pitch pitch) {
    move_bands(memory, (tiling){level, box, rows, storage, pitch, false, 0});
}
