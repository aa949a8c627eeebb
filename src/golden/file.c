#include "golden/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#define OPEN_FLAGS (O_BINARY | O_NOINHERIT)
#else
#define OPEN_FLAGS O_CLOEXEC
#endif

enum { SUFFIX_BYTES = 40, NAMES_TO_TRY = 1000, WRITE_BYTES = 1 << 30 };

/* A long path loses its start, so that the message has room for the cause. */
static gr_status fail(const char *path, const char *cause, gr_error *error) {
    enum { SHOWN = 360 };
    size_t length = strlen(path), cut = length > SHOWN ? length - SHOWN : 0;
    return gr_fail(error, GR_ERR_IO, "cannot write \"%s%s\": %s", cut ? "..." : "", path + cut, cause);
}

/* Creation is exclusive, so threads and processes that write one path never share a temporary file. */
static int create_beside(const char *path, char *name, size_t name_size) {
    int file = -1;
    for (int attempt = 0; attempt < NAMES_TO_TRY; attempt++) {
        (void)snprintf(name, name_size, "%s.%ld-%d.tmp", path, (long)getpid(), attempt);
        file = open(name, O_WRONLY | O_CREAT | O_EXCL | OPEN_FLAGS, 0666);
        if (file >= 0 || errno != EEXIST) break;
    }
    return file;
}

/* Gives 0 or an errno. Some file systems report a full disk only on closing. */
static int write_and_close(int file, const uint8_t *data, size_t size) {
    int cause = 0;
    for (size_t done = 0; done < size && !cause;) {
        ssize_t count = write(file, data + done, (unsigned)(size - done < WRITE_BYTES ? size - done : WRITE_BYTES));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            cause = ENOSPC;
        else if (errno != EINTR)
            cause = errno;
    }
    return close(file) != 0 && !cause ? errno : cause;
}

static gr_status move_into_place(const char *temporary, const char *path, gr_error *error) {
#ifdef _WIN32
    /* Here rename() refuses to replace a file. */
    if (MoveFileExA(temporary, path, MOVEFILE_REPLACE_EXISTING)) return GR_OK;
    char cause[128] = "it could not be replaced";
    FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, NULL,
                   GetLastError(), 0, cause, sizeof cause, NULL);
    return fail(path, cause, error);
#else
    return rename(temporary, path) == 0 ? GR_OK : fail(path, strerror(errno), error);
#endif
}

static gr_status write_through(char *temporary, size_t name_size, const char *path, const void *data, size_t size,
                               gr_error *error) {
    int file = create_beside(path, temporary, name_size);
    if (file < 0) return fail(path, strerror(errno), error);
    int cause = write_and_close(file, data, size);
    gr_status status = cause ? fail(path, strerror(cause), error) : move_into_place(temporary, path, error);
    if (status != GR_OK) (void)remove(temporary);
    return status;
}

gr_status gr_file_replace(const char *path, const void *data, size_t size, gr_error *error) {
    /* Renaming onto a device or a pipe would destroy it. */
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return fail(path, S_ISDIR(old.st_mode) ? "it is a directory" : "it is not a regular file", error);
    size_t name_size = strlen(path) + SUFFIX_BYTES;
    char *temporary = malloc(name_size);
    if (!temporary) return gr_fail(error, GR_ERR_MEMORY, "out of memory writing \"%s\"", path);
    gr_status status = write_through(temporary, name_size, path, data, size, error);
    free(temporary);
    return status;
}
