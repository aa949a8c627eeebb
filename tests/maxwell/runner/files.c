#include "files.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

gr_status read_file(const char *path, blob *contents, gr_error *error) {
    struct stat facts;
    *contents = (blob){0};
    FILE *file = stat(path, &facts) == 0 ? fopen(path, "rb") : NULL;
    if (!file) return gr_fail(error, GR_ERR_IO, "cannot open %s: %s", path, strerror(errno));
    size_t size = (size_t)facts.st_size;
    uint8_t *bytes = calloc(size + 1, 1);
    bool whole = bytes && fread(bytes, 1, size, file) == size;
    (void)fclose(file);
    if (!whole) {
        free(bytes);
        return gr_fail(error, GR_ERR_IO, "cannot read the %zu bytes of %s", size, path);
    }
    *contents = (blob){bytes, size};
    return GR_OK;
}

gr_status write_file(const char *path, const void *bytes, size_t size, gr_error *error) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file) != 0) written = false;
    return written ? GR_OK : gr_fail(error, GR_ERR_IO, "cannot write %s: %s", path, strerror(errno));
}

bool file_exists(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0;
}

const char *make_path(char path[PATH_SIZE], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path, PATH_SIZE, format, arguments);
    va_end(arguments);
    return path;
}
