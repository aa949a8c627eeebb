#include "cli/files.h"

#include "cli/command.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool fail(const char *action, const char *path) {
    gr_command_fail("cannot %s \"%s\": %s", action, path, strerror(errno));
    return false;
}

char *gr_files_join(const char *folder, const char *name) {
    size_t length = strlen(folder), size = length + strlen(name) + 2;
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "", name);
    else
        gr_command_fail("out of memory");
    return path;
}

bool gr_files_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool gr_files_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool gr_files_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), tail = strlen(extension);
    return length > tail && strcasecmp(path + length - tail, extension) == 0;
}

static bool make_one(const char *path) {
    if (mkdir(path, 0777) == 0) return true;
    int cause = errno;
    if (gr_files_is_folder(path)) return true;
    errno = cause;
    return fail("make the folder", path);
}

bool gr_files_make_parent(const char *path) {
    char *copy = strdup(path);
    if (!copy) return fail("make the folder of", path);
    bool ok = true;
    for (char *slash = strchr(copy + strspn(copy, "/"), '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ok = make_one(copy);
        *slash = '/';
    }
    free(copy);
    return ok;
}

static bool append(gr_files *files, const char *name) {
    if (files->count == files->capacity) {
        size_t capacity = files->capacity ? files->capacity * 2 : 64;
        char **names = realloc(files->names, capacity * sizeof *names);
        if (!names) return fail("list", name);
        files->names = names;
        files->capacity = capacity;
    }
    char *copy = strdup(name);
    if (!copy) return fail("list", name);
    files->names[files->count++] = copy;
    return true;
}

static bool walk(const char *folder, size_t skip, gr_files *files);

/* A broken link is listed, so that whoever opens it says so. */
static bool visit(const char *path, size_t skip, gr_files *files) {
    struct stat status;
    if (lstat(path, &status) != 0) return fail("read", path);
    if (S_ISDIR(status.st_mode)) return walk(path, skip, files);
    if (S_ISLNK(status.st_mode) && stat(path, &status) != 0) return append(files, path + skip);
    return !S_ISREG(status.st_mode) || append(files, path + skip);
}

/* The first `skip` bytes of each path are the listed folder's. */
static bool walk(const char *folder, size_t skip, gr_files *files) {
    DIR *stream = opendir(folder);
    if (!stream) return fail("read the folder", folder);
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry) {
            ok = errno == 0 || fail("read the folder", folder);
            break;
        }
        if (entry->d_name[0] == '.') continue;
        char *path = gr_files_join(folder, entry->d_name);
        ok = path && visit(path, skip, files);
        free(path);
    }
    closedir(stream);
    return ok;
}

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

bool gr_files_list(const char *folder, gr_files *files) {
    size_t length = strlen(folder);
    *files = (gr_files){0};
    if (!walk(folder, length && folder[length - 1] == '/' ? length : length + 1, files)) {
        gr_files_free(files);
        return false;
    }
    if (files->count) qsort(files->names, files->count, sizeof *files->names, compare_names);
    return true;
}

void gr_files_free(gr_files *files) {
    for (size_t i = 0; i < files->count; i++) free(files->names[i]);
    free(files->names);
    *files = (gr_files){0};
}
