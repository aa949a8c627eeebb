/* Whole files. Each message names the path. */
#ifndef RUNNER_FILES_H
#define RUNNER_FILES_H

#include "base/error.h"
#include "base/util.h"

enum { PATH_SIZE = 4096 };

/* The caller frees `bytes`. */
typedef struct blob {
    uint8_t *bytes;
    size_t size;
} blob;

/* A zero follows the contents, so that text is a string. */
gr_status read_file(const char *path, blob *contents, gr_error *error);
gr_status write_file(const char *path, const void *bytes, size_t size, gr_error *error);
bool file_exists(const char *path);

/* Formats into `path`, and gives it. */
GR_PRINTF(2, 3) const char *make_path(char path[PATH_SIZE], const char *format, ...);

#endif
