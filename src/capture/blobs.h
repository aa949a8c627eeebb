/* Bulk data. Writer and reader number the blobs alike and forget the oldest alike, so a repeat is stored as a
 * distance back, and memory is bounded. */
#ifndef GR_CAPTURE_BLOBS_H
#define GR_CAPTURE_BLOBS_H

#include "base/memory.h"
#include "capture/chunks.h"

enum {
    GR_BLOB_MIN_SHARED = 64, /* bytes; smaller blobs are always spelled out */
    GR_BLOB_WINDOW = 8192,   /* blobs that are remembered from one record to the next */
    GR_BLOB_WINDOW_BYTES = 64 << 20,
    GR_BLOB_RING = GR_BLOB_WINDOW + 128, /* the window, and more than one record can add */
};

typedef struct gr_blob {
    uint8_t *bytes; /* only a reader keeps them */
    uint32_t size;
} gr_blob;

/* All zeros is empty. */
typedef struct gr_blobs {
    gr_blob *ring; /* by number, modulo GR_BLOB_RING */
    size_t capacity;
    uint64_t oldest, next, bytes;
    struct gr_known_blob *known; /* a writer's table by content hash */
} gr_blobs;

void gr_blobs_put(gr_blobs *blobs, gr_chunks *out, const void *data, uint32_t size);
/* The bytes last until the next trim or, if they are few, as long as `arena` keeps them. NULL if none or on failure. */
const void *gr_blobs_get(gr_blobs *blobs, gr_chunks *in, gr_arena *arena, uint32_t *size);
/* Between records: forgets what is outside the window. */
void gr_blobs_trim(gr_blobs *blobs);
void gr_blobs_free(gr_blobs *blobs);

#endif
