#include "golden/goldens_folder.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#define make_folder(path) mkdir(path)
#else
#include <sys/file.h>
#define make_folder(path) mkdir(path, 0777)
#endif

gr_status gr_folder_path(const char *folder, const char *name, const char *suffix, gr_path *path, gr_error *error) {
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    int length = snprintf(path->text, sizeof path->text, "%s%s%s%s", folder, slash, name, suffix);
    if (length >= 0 && length < GR_PATH_BYTES) return GR_OK;
    return gr_fail(error, GR_ERR_LIMIT, "a path is longer than %d bytes: %.200s...", GR_PATH_BYTES - 1, folder);
}

void gr_folder_make_for(const gr_path *file) {
    gr_path folder = *file;
    for (char *slash = strchr(folder.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        (void)make_folder(folder.text);
        *slash = '/';
    }
}

#ifdef _WIN32

/* Windows refuses, and does not wait, while another process has a file open. */
enum { PAUSE_MS = 10, TRIES = 3000 };

static bool wait_if_busy(int attempt) {
    DWORD cause = GetLastError();
    if (attempt == TRIES || (cause != ERROR_SHARING_VIOLATION && cause != ERROR_ACCESS_DENIED)) return false;
    Sleep(PAUSE_MS);
    return true;
}

gr_status gr_folder_lock(const char *folder, intptr_t *lock, gr_error *error) {
    gr_path path;
    GR_TRY(gr_folder_path(folder, "hashes", ".lock", &path, error));
    for (int attempt = 0;; attempt++) {
        HANDLE file = CreateFileA(path.text, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
        *lock = (intptr_t)file;
        if (file != INVALID_HANDLE_VALUE) return GR_OK;
        if (!wait_if_busy(attempt))
            return gr_fail(error, GR_ERR_IO, "cannot lock \"%s\": Windows error %lu", path.text, GetLastError());
    }
}

void gr_folder_unlock(intptr_t lock) { CloseHandle((HANDLE)lock); }

gr_status gr_folder_move(const gr_path *from, const gr_path *to, gr_error *error) {
    for (int attempt = 0; !MoveFileExA(from->text, to->text, MOVEFILE_REPLACE_EXISTING); attempt++)
        if (!wait_if_busy(attempt))
            return gr_fail(error, GR_ERR_IO, "cannot write \"%s\": Windows error %lu", to->text, GetLastError());
    return GR_OK;
}

#else

gr_status gr_folder_lock(const char *folder, intptr_t *lock, gr_error *error) {
    int file = open(folder, O_RDONLY | O_CLOEXEC);
    while (file >= 0) {
        *lock = file;
        if (flock(file, LOCK_EX) == 0) return GR_OK;
        if (errno != EINTR) break;
    }
    gr_error_set(error, GR_ERR_IO, "cannot lock \"%s\": %s", folder, strerror(errno));
    if (file >= 0) (void)close(file);
    return GR_ERR_IO;
}

/* Closing is not enough if another thread has forked meanwhile. */
void gr_folder_unlock(intptr_t lock) {
    (void)flock((int)lock, LOCK_UN);
    (void)close((int)lock);
}

gr_status gr_folder_move(const gr_path *from, const gr_path *to, gr_error *error) {
    if (rename(from->text, to->text) == 0) return GR_OK;
    return gr_fail(error, GR_ERR_IO, "cannot write \"%s\": %s", to->text, strerror(errno));
}

#endif
