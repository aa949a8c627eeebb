/* Captures pass 2 GiB on 32-bit systems too. */
#define _FILE_OFFSET_BITS 64

#include "capture/chunks.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "headers and bulk data are stored as they lie in memory");

enum { MAGIC_BYTES = 8 };

static void store_word(uint8_t *to, uint32_t word) { memcpy(to, &word, sizeof word); }

static uint32_t load_word(const uint8_t *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

/* A header ends in a check of its own, so that a damaged size is not taken for a file that was cut short. The offset
 * is the seed, so a chunk is valid in one place only. */
static uint32_t header_check(const uint8_t *header, size_t size, uint64_t offset) {
    return (uint32_t)XXH3_64bits_withSeed(header, size - 4, offset);
}

void gr_chunks_fail(gr_chunks *chunks, gr_status status, const char *format, ...) {
    if (!gr_chunks_ok(chunks)) return;
    char cause[sizeof chunks->error.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    gr_error_set(&chunks->error, status, "%s: at byte %" PRIu64 ": %s", chunks->path, chunks->offset, cause);
}

static void start(gr_chunks *chunks, const char *path, const char *mode) {
    chunks->path = strdup(path);
    chunks->plain = malloc(GR_CHUNK_BYTES);
    chunks->packed = malloc(GR_CHUNK_HEADER_BYTES + GR_CHUNK_BYTES);
    if (!chunks->path || !chunks->plain || !chunks->packed) {
        gr_error_set(&chunks->error, GR_ERR_MEMORY, "%s: out of memory for a capture", path);
        return;
    }
    chunks->file = fopen(path, mode);
    if (!chunks->file)
        gr_error_set(&chunks->error, GR_ERR_IO, "%s: cannot open the capture: %s", path, strerror(errno));
}

void gr_chunks_close(gr_chunks *chunks) {
    if (chunks->file && fclose(chunks->file) != 0)
        gr_chunks_fail(chunks, GR_ERR_IO, "cannot close the capture: %s", strerror(errno));
    free(chunks->path);
    free(chunks->plain);
    free(chunks->packed);
    *chunks = (gr_chunks){.error = chunks->error};
}

static void write_bytes(gr_chunks *out, const uint8_t *bytes, size_t size) {
    if (fwrite(bytes, 1, size, out->file) != size || fflush(out->file) != 0)
        gr_chunks_fail(out, GR_ERR_IO, "cannot write the capture: %s", strerror(errno));
}

static void write_header(gr_chunks *out) {
    uint8_t header[GR_CAPTURE_HEADER_BYTES] = GR_CAPTURE_MAGIC;
    store_word(header + 8, GR_CAPTURE_VERSION);
    store_word(header + 12, GR_RULES_VERSION);
    store_word(header + 16, out->first_frame);
    memcpy(header + 20, &out->length, sizeof out->length);
    store_word(header + 28, header_check(header, sizeof header, 0));
    write_bytes(out, header, sizeof header);
}

void gr_chunks_create(gr_chunks *out, const char *path, uint32_t first_frame) {
    start(out, path, "wb");
    out->first_frame = first_frame;
    if (gr_chunks_ok(out)) write_header(out);
    out->offset = GR_CAPTURE_HEADER_BYTES;
}

static void write_chunk(gr_chunks *out) {
    if (!gr_chunks_ok(out) || !out->at) return;
    uint8_t *header = out->packed, *payload = header + GR_CHUNK_HEADER_BYTES;
    uLongf size = out->at - 1;
    if (compress2(payload, &size, out->plain, out->at, Z_BEST_SPEED) != Z_OK) {
        size = out->at;
        memcpy(payload, out->plain, size);
    }
    uint64_t checksum = XXH3_64bits(payload, size);
    store_word(header, (uint32_t)size);
    store_word(header + 4, out->at);
    memcpy(header + 8, &checksum, sizeof checksum);
    store_word(header + 16, header_check(header, GR_CHUNK_HEADER_BYTES, out->offset));
    write_bytes(out, header, GR_CHUNK_HEADER_BYTES + (size_t)size);
    out->offset += GR_CHUNK_HEADER_BYTES + (size_t)size;
    out->at = 0;
}

static bool is_regular(FILE *file, uint64_t *size) {
    struct stat about;
    if (fstat(fileno(file), &about) != 0 || !S_ISREG(about.st_mode)) return false;
    *size = (uint64_t)about.st_size;
    return true;
}

void gr_chunks_flush(gr_chunks *out) {
    write_chunk(out);
    uint64_t size = 0;
    if (!gr_chunks_ok(out) || !is_regular(out->file, &size) || fseeko(out->file, 0, SEEK_SET) != 0) return;
    out->length = out->offset;
    write_header(out);
    if (fseeko(out->file, (off_t)out->offset, SEEK_SET) != 0)
        gr_chunks_fail(out, GR_ERR_IO, "cannot seek in the capture: %s", strerror(errno));
}

static uint64_t greatest_length(const gr_chunks *out, uint64_t more) {
    uint64_t plain = out->at + more;
    return out->offset + plain + (plain / GR_CHUNK_BYTES + 1) * GR_CHUNK_HEADER_BYTES;
}

bool gr_chunks_have_room(gr_chunks *out, uint64_t size, uint64_t most) {
    if (greatest_length(out, size) > most) write_chunk(out);
    return greatest_length(out, size) <= most;
}

void gr_chunks_put(gr_chunks *out, const void *data, size_t size) {
    if (out->tally) {
        *out->tally += size;
        return;
    }
    for (const uint8_t *from = data; size && gr_chunks_ok(out);) {
        uint32_t room = GR_CHUNK_BYTES - out->at, part = size < room ? (uint32_t)size : room;
        memcpy(out->plain + out->at, from, part);
        out->at += part, from += part, size -= part;
        if (out->at == GR_CHUNK_BYTES) write_chunk(out);
    }
}

void gr_chunks_put_number(gr_chunks *out, uint64_t number) {
    uint8_t bytes[10];
    size_t count = 0;
    for (; number >= 0x80; number >>= 7) bytes[count++] = (uint8_t)(number | 0x80);
    bytes[count++] = (uint8_t)number;
    gr_chunks_put(out, bytes, count);
}

static void check_length(gr_chunks *in, uint64_t size) {
    if (size >= in->length) return;
    in->offset = size;
    gr_chunks_fail(in, GR_ERR_CORRUPT, "the capture is truncated; it was written with %" PRIu64 " bytes", in->length);
}

static bool read_bytes(gr_chunks *in, uint8_t *bytes, size_t size) {
    if (!gr_chunks_ok(in)) return false;
    size_t got = fread(bytes, 1, size, in->file);
    in->end += got;
    if (got == size) return true;
    if (ferror(in->file)) gr_chunks_fail(in, GR_ERR_IO, "cannot read the capture: %s", strerror(errno));
    check_length(in, in->end);
    in->cut_short = gr_chunks_ok(in);
    gr_chunks_fail(in, GR_ERR_CORRUPT, "the capture is truncated after %" PRIu64 " bytes, with no whole frame",
                   in->end);
    return false;
}

void gr_chunks_open(gr_chunks *in, const char *path, gr_replay_info *info) {
    start(in, path, "rb");
    uint8_t header[GR_CAPTURE_HEADER_BYTES];
    if (!read_bytes(in, header, MAGIC_BYTES)) return;
    if (memcmp(header, GR_CAPTURE_MAGIC, MAGIC_BYTES) != 0)
        gr_chunks_fail(in, GR_ERR_CORRUPT, "this is not a goldrast capture");
    if (!read_bytes(in, header + MAGIC_BYTES, sizeof header - MAGIC_BYTES)) return;
    *info = (gr_replay_info){.format_version = load_word(header + 8),
                             .rules_version = load_word(header + 12),
                             .first_frame = load_word(header + 16)};
    if (load_word(header + 28) != header_check(header, sizeof header, 0))
        gr_chunks_fail(in, GR_ERR_CORRUPT, "the header fails its checksum");
    if (info->format_version != GR_CAPTURE_VERSION)
        gr_chunks_fail(in, GR_ERR_UNSUPPORTED, "the capture has format version %" PRIu32 "; this goldrast reads %d",
                       info->format_version, GR_CAPTURE_VERSION);
    memcpy(&in->length, header + 20, sizeof in->length);
    uint64_t size = 0;
    if (is_regular(in->file, &size)) check_length(in, size);
}

static bool unpack(gr_chunks *in, const uint8_t *payload, uint32_t packed_size, uint32_t size) {
    if (packed_size == size) {
        memcpy(in->plain, payload, size);
        return true;
    }
    uLongf got = size;
    int result = uncompress(in->plain, &got, payload, packed_size);
    if (result == Z_MEM_ERROR) gr_chunks_fail(in, GR_ERR_MEMORY, "out of memory to decompress a chunk");
    if (result != Z_OK || got != size) gr_chunks_fail(in, GR_ERR_CORRUPT, "the chunk does not decompress");
    return gr_chunks_ok(in);
}

static bool next_chunk(gr_chunks *in) {
    uint8_t *header = in->packed, *payload = header + GR_CHUNK_HEADER_BYTES;
    in->offset = in->end;
    if (!read_bytes(in, header, GR_CHUNK_HEADER_BYTES)) return false;
    uint32_t packed_size = load_word(header), size = load_word(header + 4);
    if (load_word(header + 16) != header_check(header, GR_CHUNK_HEADER_BYTES, in->offset))
        gr_chunks_fail(in, GR_ERR_CORRUPT, "the chunk's header fails its checksum");
    if (!packed_size || packed_size > size || size > GR_CHUNK_BYTES)
        gr_chunks_fail(in, GR_ERR_CORRUPT, "the chunk packs %" PRIu32 " bytes into %" PRIu32 "; the most is %d", size,
                       packed_size, GR_CHUNK_BYTES);
    if (!read_bytes(in, payload, packed_size)) return false;
    uint64_t checksum = XXH3_64bits(payload, packed_size);
    if (memcmp(header + 8, &checksum, sizeof checksum) != 0)
        gr_chunks_fail(in, GR_ERR_CORRUPT, "the chunk fails its checksum");
    if (!gr_chunks_ok(in) || !unpack(in, payload, packed_size, size)) return false;
    in->at = 0, in->size = size;
    return true;
}

static bool has_bytes(gr_chunks *in) { return gr_chunks_ok(in) && (in->at < in->size || next_chunk(in)); }

void gr_chunks_get(gr_chunks *in, void *data, size_t size) {
    for (uint8_t *to = data; size && has_bytes(in);) {
        uint32_t left = in->size - in->at, part = size < left ? (uint32_t)size : left;
        memcpy(to, in->plain + in->at, part);
        in->at += part, to += part, size -= part;
    }
}

uint64_t gr_chunks_get_number(gr_chunks *in, uint64_t most, const char *what) {
    uint64_t number = 0;
    for (uint32_t shift = 0; has_bytes(in); shift += 7) {
        uint8_t byte = in->plain[in->at++];
        if (shift == 63 && byte > 1) break;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte & 0x80) continue;
        if (number <= most) return number;
        gr_chunks_fail(in, GR_ERR_CORRUPT, "%s is %" PRIu64 "; the most is %" PRIu64, what, number, most);
    }
    gr_chunks_fail(in, GR_ERR_CORRUPT, "%s has more than 64 bits", what);
    return 0;
}

void gr_chunks_expect_end(gr_chunks *in) {
    if (gr_chunks_ok(in) && (in->at < in->size || fgetc(in->file) != EOF))
        gr_chunks_fail(in, GR_ERR_CORRUPT, "data follows the end marker");
}
