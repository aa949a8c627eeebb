#include "capture/blobs.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { KNOWN_SETS = 4096, KNOWN_WAYS = 8 };

typedef struct gr_known_blob {
    XXH128_hash_t hash;
    uint64_t after; /* the blob's number plus 1; 0: unused */
} gr_known_blob;

static bool remember(gr_blobs *blobs, gr_chunks *chunks, gr_blob blob) {
    size_t place = (size_t)(blobs->next % GR_BLOB_RING);
    if (blobs->next - blobs->oldest == GR_BLOB_RING)
        gr_chunks_fail(chunks, GR_ERR_CORRUPT, "a record has too many blobs");
    if (!gr_reserve(&blobs->ring, &blobs->capacity, place + 1, sizeof blob))
        gr_chunks_fail(chunks, GR_ERR_MEMORY, "out of memory for the table of blobs");
    if (!gr_chunks_ok(chunks)) return false;
    blobs->ring[place] = blob;
    blobs->next++;
    blobs->bytes += blob.size;
    return true;
}

/* The entry with this hash, or else the oldest of its set. */
static gr_known_blob *look_up(const gr_blobs *blobs, XXH128_hash_t hash) {
    gr_known_blob *set = &blobs->known[hash.low64 % KNOWN_SETS * KNOWN_WAYS], *oldest = set;
    for (gr_known_blob *way = set; way < set + KNOWN_WAYS; way++) {
        if (XXH128_isEqual(way->hash, hash)) return way;
        if (way->after < oldest->after) oldest = way;
    }
    return oldest;
}

/* How far back the same bytes are, or 0 if they are new and now remembered. */
static uint64_t distance_back(gr_blobs *blobs, gr_chunks *out, const void *data, uint32_t size) {
    if (!blobs->known) blobs->known = calloc((size_t)KNOWN_SETS * KNOWN_WAYS, sizeof *blobs->known);
    if (!blobs->known) {
        gr_chunks_fail(out, GR_ERR_MEMORY, "out of memory for the table of blobs");
        return 0;
    }
    XXH128_hash_t hash = XXH3_128bits(data, size);
    gr_known_blob *known = look_up(blobs, hash);
    if (XXH128_isEqual(known->hash, hash) && known->after > blobs->oldest) return blobs->next - known->after + 1;
    if (remember(blobs, out, (gr_blob){.size = size})) *known = (gr_known_blob){hash, blobs->next};
    return 0;
}

void gr_blobs_put(gr_blobs *blobs, gr_chunks *out, const void *data, uint32_t size) {
    gr_chunks_put_number(out, size);
    if (size >= GR_BLOB_MIN_SHARED) {
        /* A tally changes nothing, and takes each blob to be new: a repeat is shorter. */
        uint64_t distance = out->tally ? 0 : distance_back(blobs, out, data, size);
        gr_chunks_put_number(out, distance);
        if (distance) return;
    }
    gr_chunks_put(out, data, size);
}

/* Memory is taken as the bytes arrive, so a false size costs nothing. */
static const void *get_new(gr_blobs *blobs, gr_chunks *in, uint32_t size) {
    uint8_t *bytes = NULL;
    for (uint32_t have = 0; have < size && gr_chunks_ok(in);) {
        uint32_t part = gr_min_u32(size - have, gr_max_u32(have, GR_CHUNK_BYTES));
        uint8_t *grown = realloc(bytes, (size_t)have + part);
        if (!grown) {
            gr_chunks_fail(in, GR_ERR_MEMORY, "out of memory for a blob of %" PRIu32 " bytes", size);
            break;
        }
        bytes = grown;
        gr_chunks_get(in, bytes + have, part);
        have += part;
    }
    if (remember(blobs, in, (gr_blob){bytes, size})) return bytes;
    free(bytes);
    return NULL;
}

const void *gr_blobs_get(gr_blobs *blobs, gr_chunks *in, gr_arena *arena, uint32_t *size) {
    *size = (uint32_t)gr_chunks_get_number(in, INT32_MAX, "the size of a blob");
    if (!*size) return NULL;
    if (*size < GR_BLOB_MIN_SHARED) {
        void *bytes = gr_arena_alloc(arena, *size);
        if (!bytes) gr_chunks_fail(in, GR_ERR_MEMORY, "out of memory for a blob");
        gr_chunks_get(in, bytes, *size);
        return bytes;
    }
    uint64_t distance = gr_chunks_get_number(in, blobs->next - blobs->oldest, "the distance back to a blob");
    if (!distance) return get_new(blobs, in, *size);
    const gr_blob *blob = &blobs->ring[(blobs->next - distance) % GR_BLOB_RING];
    if (blob->size != *size) gr_chunks_fail(in, GR_ERR_CORRUPT, "a repeated blob has another size than before");
    return blob->bytes;
}

static void forget_oldest(gr_blobs *blobs) {
    gr_blob *blob = &blobs->ring[blobs->oldest++ % GR_BLOB_RING];
    blobs->bytes -= blob->size;
    free(blob->bytes);
}

void gr_blobs_trim(gr_blobs *blobs) {
    while (blobs->next - blobs->oldest > GR_BLOB_WINDOW || blobs->bytes > GR_BLOB_WINDOW_BYTES) forget_oldest(blobs);
}

void gr_blobs_free(gr_blobs *blobs) {
    while (blobs->oldest < blobs->next) forget_oldest(blobs);
    free(blobs->ring);
    free(blobs->known);
    *blobs = (gr_blobs){0};
}
