#include "sh/archive.h"

#include "base/bytes.h"
#include "base/error.h"
#include "sh/dcl.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { HEADER_BYTES = 7, RECORD_BYTES = 18, NAME_BYTES = 13, RECORD_PACKING = 13, RECORD_OFFSET = 14 };
enum { STORED = 0, LZSS = 1, PXPK = 3, DCL = 4 };
enum { MOST_BYTES = 256 << 20 };

/* The static functions give only the cause, and this puts the file before it. */
static gr_status blame(gr_status status, const char *path, const char *entry, const gr_error *cause, gr_error *error) {
    if (status == GR_OK) return GR_OK;
    return gr_fail(error, status, "%s: %s%s%s", path, entry, *entry ? ": " : "", cause->message);
}

/* Opening a pipe could wait for ever. */
static gr_status measure(const char *path, uint64_t *size, gr_error *cause) {
    struct stat status;
    if (stat(path, &status) != 0) return gr_fail(cause, GR_ERR_IO, "cannot open it: %s", strerror(errno));
    if (!S_ISREG(status.st_mode)) return gr_fail(cause, GR_ERR_IO, "it is not a regular file");
    *size = (uint64_t)status.st_size;
    return GR_OK;
}

static gr_status allocate(uint64_t size, uint8_t **bytes, gr_error *cause) {
    if (size > MOST_BYTES)
        return gr_fail(cause, GR_ERR_LIMIT, "it has %" PRIu64 " bytes; the limit is %d", size, MOST_BYTES);
    *bytes = calloc((size_t)size + 1, 1);
    if (!*bytes) return gr_fail(cause, GR_ERR_MEMORY, "out of memory for %" PRIu64 " bytes", size);
    return GR_OK;
}

static gr_status read_at(const char *path, uint32_t offset, size_t size, uint8_t *bytes, gr_error *cause) {
    FILE *file = fopen(path, "rb");
    if (!file) return gr_fail(cause, GR_ERR_IO, "cannot open it: %s", strerror(errno));
    gr_status status = GR_OK;
    if (fseeko(file, (off_t)offset, SEEK_SET) != 0 || fread(bytes, 1, size, file) != size)
        status = gr_fail(cause, GR_ERR_IO, "cannot read %zu bytes at offset %" PRIu32 ": %s", size, offset,
                         feof(file) ? "the file has shrunk" : strerror(errno));
    (void)fclose(file);
    return status;
}

/* The caller frees `*bytes`, even on failure. */
static gr_status read_part(const char *path, uint32_t offset, uint64_t size, uint8_t **bytes, gr_error *cause) {
    GR_TRY(allocate(size, bytes, cause));
    return read_at(path, offset, (size_t)size, *bytes, cause);
}

static gr_status read_count(const char *path, uint64_t file_size, uint32_t *count, gr_error *cause) {
    uint8_t header[HEADER_BYTES] = {0};
    if (file_size < HEADER_BYTES)
        return gr_fail(cause, GR_ERR_CORRUPT, "not a LIB archive: it has only %" PRIu64 " bytes", file_size);
    GR_TRY(read_at(path, 0, sizeof header, header, cause));
    if (memcmp(header, "EALIB", 5) != 0)
        return gr_fail(cause, GR_ERR_CORRUPT, "not a LIB archive: it does not start with EALIB");
    *count = gr_le16(header + 5);
    if (file_size < HEADER_BYTES + *count * RECORD_BYTES)
        return gr_fail(cause, GR_ERR_CORRUPT,
                       "the file ends at %" PRIu64 ", within its directory of %" PRIu32 " entries", file_size, *count);
    return GR_OK;
}

/* A caller may print a name, or name a file after it. */
static bool is_file_name(const char *name) {
    for (const char *c = name; *c; c++)
        if ((uint8_t)*c < ' ' || *c == '/' || *c == '\\') return false;
    return *name != '\0';
}

/* An entry ends where the next starts. After the last comes a record that gives only its end; some tools leave that
 * out, and then the first entry starts in its place. */
static gr_status read_records(const uint8_t *records, uint32_t count, uint64_t file_size, gr_sh_entry *entries,
                              gr_error *cause) {
    uint32_t records_end = HEADER_BYTES + count * RECORD_BYTES;
    bool closed = gr_le32(records + RECORD_OFFSET) >= records_end + RECORD_BYTES;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *record = records + (size_t)i * RECORD_BYTES;
        gr_sh_entry *entry = &entries[i];
        memcpy(entry->name, record, NAME_BYTES);
        if (!is_file_name(entry->name))
            return gr_fail(cause, GR_ERR_CORRUPT, "the name of entry %" PRIu32 " is not that of a file", i);
        entry->packing = record[RECORD_PACKING];
        entry->offset = gr_le32(record + RECORD_OFFSET);
        uint64_t end = closed || i + 1 < count ? gr_le32(record + RECORD_BYTES + RECORD_OFFSET) : file_size;
        if (entry->offset > file_size || end > file_size)
            return gr_fail(cause, GR_ERR_CORRUPT,
                           "%s lies from %" PRIu32 " to %" PRIu64 ", but the file ends at %" PRIu64, entry->name,
                           entry->offset, end, file_size);
        if (entry->offset < records_end)
            return gr_fail(cause, GR_ERR_CORRUPT, "%s starts at %" PRIu32 ", within the directory", entry->name,
                           entry->offset);
        if (end < entry->offset)
            return gr_fail(cause, GR_ERR_CORRUPT, "%s starts at %" PRIu32 ", after its end at %" PRIu64, entry->name,
                           entry->offset, end);
        entry->size = end - entry->offset < UINT32_MAX ? (uint32_t)(end - entry->offset) : UINT32_MAX;
    }
    return GR_OK;
}

static gr_status list(const char *path, gr_sh_entry **entries, uint32_t *count, gr_error *cause) {
    uint64_t file_size = 0;
    GR_TRY(measure(path, &file_size, cause));
    GR_TRY(read_count(path, file_size, count, cause));
    size_t size = ((size_t)*count + 1) * RECORD_BYTES;
    uint8_t *records = calloc(size, 1);
    *entries = calloc((size_t)*count + 1, sizeof **entries);
    if (size > file_size - HEADER_BYTES) size = (size_t)file_size - HEADER_BYTES;
    gr_status status = GR_OK;
    if (!records || !*entries) status = gr_fail(cause, GR_ERR_MEMORY, "out of memory for its directory");
    if (status == GR_OK) status = read_at(path, HEADER_BYTES, size, records, cause);
    if (status == GR_OK) status = read_records(records, *count, file_size, *entries, cause);
    free(records);
    return status;
}

gr_status gr_sh_archive_list(const char *path, gr_sh_entry **entries, uint32_t *count, gr_error *error) {
    gr_error cause;
    *entries = NULL;
    gr_status status = list(path, entries, count, &cause);
    if (status != GR_OK) {
        free(*entries);
        *entries = NULL;
        *count = 0;
    }
    return blame(status, path, "", &cause, error);
}

/* The stream comes after the size that it expands to. */
static gr_status expand(const uint8_t *packed, uint32_t packed_size, uint8_t **bytes, uint64_t *size, gr_error *cause) {
    if (packed_size < 4) return gr_fail(cause, GR_ERR_CORRUPT, "the compressed data is cut short in its size");
    *size = gr_le32(packed);
    if (*size / GR_SH_DCL_MOST_GAIN > packed_size)
        return gr_fail(cause, GR_ERR_CORRUPT, "%" PRIu32 " compressed bytes cannot give the stated %" PRIu64,
                       packed_size, *size);
    GR_TRY(allocate(*size, bytes, cause));
    return gr_sh_dcl_expand(packed + 4, packed_size - 4, *bytes, (size_t)*size, cause);
}

static gr_status unpack(const char *path, const gr_sh_entry *entry, uint8_t **bytes, uint64_t *size, gr_error *cause) {
    *size = entry->size;
    if (entry->packing == STORED) return read_part(path, entry->offset, entry->size, bytes, cause);
    if (entry->packing != DCL) {
        const char *method = entry->packing == LZSS ? "LZSS" : entry->packing == PXPK ? "PXPK" : "an unknown method";
        return gr_fail(cause, GR_ERR_UNSUPPORTED,
                       "it is packed with %s (flag %d); only 0 (stored) and 4 (DCL) are read", method, entry->packing);
    }
    uint8_t *packed = NULL;
    gr_status status = read_part(path, entry->offset, entry->size, &packed, cause);
    if (status == GR_OK) status = expand(packed, entry->size, bytes, size, cause);
    free(packed);
    return status;
}

static void hand_over(gr_status status, uint8_t *read, uint64_t read_size, void **bytes, size_t *size) {
    if (status != GR_OK) free(read);
    *bytes = status == GR_OK ? read : NULL;
    *size = status == GR_OK ? (size_t)read_size : 0;
}

gr_status gr_sh_archive_read(const char *path, const gr_sh_entry *entry, void **bytes, size_t *size, gr_error *error) {
    gr_error cause;
    uint8_t *read = NULL;
    uint64_t read_size = 0;
    gr_status status = unpack(path, entry, &read, &read_size, &cause);
    hand_over(status, read, read_size, bytes, size);
    return blame(status, path, entry->name, &cause, error);
}

gr_status gr_sh_read_loose(const char *path, void **bytes, size_t *size, gr_error *error) {
    gr_error cause;
    uint8_t *read = NULL;
    uint64_t read_size = 0;
    gr_status status = measure(path, &read_size, &cause);
    if (status == GR_OK) status = read_part(path, 0, read_size, &read, &cause);
    hand_over(status, read, read_size, bytes, size);
    return blame(status, path, "", &cause, error);
}
