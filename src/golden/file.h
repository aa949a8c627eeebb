/* Writing a file so that it appears whole or not at all. */
#ifndef GR_GOLDEN_FILE_H
#define GR_GOLDEN_FILE_H

#include <goldrast/base.h>

/* Writes a temporary file beside `path` and renames it. A failure leaves the old file, and nothing else. */
gr_status gr_file_replace(const char *path, const void *data, size_t size, gr_error *error);

#endif
