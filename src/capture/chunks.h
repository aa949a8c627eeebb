/* The container of a capture: a header, then one stream of bytes cut into compressed, checksummed chunks.
 * Both ends keep their first failure and then do nothing, so callers check once for each record. */
#ifndef GR_CAPTURE_CHUNKS_H
#define GR_CAPTURE_CHUNKS_H

#include "base/error.h"
#include "base/util.h"

#include <goldrast/capture.h>

#include <stdio.h>

enum { GR_CAPTURE_HEADER_BYTES = 32, GR_CHUNK_HEADER_BYTES = 20, GR_CHUNK_BYTES = 1 << 18 };

typedef struct gr_chunks {
    FILE *file;
    char *path;
    uint8_t *plain, *packed; /* the chunk in hand, and the same as the file has it */
    uint32_t at, size;       /* in `plain` */
    uint64_t offset, end;    /* in the file, of the chunk in hand */
    uint64_t length;         /* that the header promises */
    uint32_t first_frame;
    bool cut_short;  /* the failure is that the file ended, past the promised length */
    uint64_t *tally; /* if set, what is put is only counted here */
    gr_error error;
} gr_chunks;

static inline bool gr_chunks_ok(const gr_chunks *chunks) { return chunks->error.status == GR_OK; }

/* Keeps a failure, with the file and the place in its message. */
GR_PRINTF(3, 4) void gr_chunks_fail(gr_chunks *chunks, gr_status status, const char *format, ...);

/* Accepts all zeros, and keeps `error`. */
void gr_chunks_close(gr_chunks *chunks);

void gr_chunks_create(gr_chunks *out, const char *path, uint32_t first_frame);
void gr_chunks_put(gr_chunks *out, const void *data, size_t size);
void gr_chunks_put_number(gr_chunks *out, uint64_t number);
/* Ends the chunk and hands it to the system, so that it outlives the process. Then it puts the file's length in the
 * header, which tells a file that was cut later from one whose writer was killed. */
void gr_chunks_flush(gr_chunks *out);

/* Whether the file would stay within `most` bytes if `size` more were put, and did not compress at all. It may end the
 * chunk in hand, to learn how small that is. */
bool gr_chunks_have_room(gr_chunks *out, uint64_t size, uint64_t most);

void gr_chunks_open(gr_chunks *in, const char *path, gr_replay_info *info);
void gr_chunks_get(gr_chunks *in, void *data, size_t size);
/* Gives 0 after a failure. A number above `most` is one, whose message names it as `what`. */
uint64_t gr_chunks_get_number(gr_chunks *in, uint64_t most, const char *what);
/* Fails unless the stream and the file both end here. */
void gr_chunks_expect_end(gr_chunks *in);

#endif
