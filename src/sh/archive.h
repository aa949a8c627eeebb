/* LIB archives. Only the directory is kept, and each read opens the file anew, so threads share no position. */
#ifndef GR_SH_ARCHIVE_H
#define GR_SH_ARCHIVE_H

#include <goldrast/base.h>

typedef struct gr_sh_entry {
    char name[14];
    uint8_t packing;
    uint32_t offset, size; /* of the packed bytes */
} gr_sh_entry;

/* The caller frees `*entries`. On failure there is nothing to free, here and below. */
gr_status gr_sh_archive_list(const char *path, gr_sh_entry **entries, uint32_t *count, gr_error *error);

gr_status gr_sh_archive_read(const char *path, const gr_sh_entry *entry, void **bytes, size_t *size, gr_error *error);

/* The whole of a file that is in no archive. */
gr_status gr_sh_read_loose(const char *path, void **bytes, size_t *size, gr_error *error);

#endif
