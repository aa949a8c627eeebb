#include "cli/sh_source.h"
#include "cli/files.h"
#include "cli/input.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEAD_BYTES = 1024, MAX_FILE_BYTES = 64 << 20, PATH_BYTES = 8192 };

static bool is_file(const char *path) { return access(path, F_OK) == 0 && !gr_files_is_folder(path); }

static bool read_head(const char *path, char head[HEAD_BYTES], size_t *size) {
    FILE *file = gr_files_is_regular(path) ? fopen(path, "rb") : NULL;
    if (!file) return false;
    *size = fread(head, 1, HEAD_BYTES, file);
    fclose(file);
    return true;
}

/* Without "#!", only text under a lower-case name counts: JET.SH holding text is a download that went wrong. */
static bool is_script(const char *path, const char *bytes, size_t size) {
    if (size >= 2 && memcmp(bytes, "#!", 2) == 0) return true;
    if (size >= 2 && memcmp(bytes, "MZ", 2) == 0) return false;
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ".sh") == 0 && !memchr(bytes, 0, size < HEAD_BYTES ? size : HEAD_BYTES);
}

bool gr_source_is_script(const char *path) {
    char head[HEAD_BYTES];
    size_t size = 0;
    return read_head(path, head, &size) && is_script(path, head, size);
}

bool gr_source_is_shape(const char *name, const gr_option_list *places) {
    if (gr_files_has_extension(name, ".grc")) return false;
    if (gr_files_has_extension(name, ".sh") || places->count) return true;
    char head[HEAD_BYTES];
    size_t size = 0;
    return read_head(name, head, &size) && gr_sh_is_shape(head, size);
}

static gr_status read_stream(FILE *file, const char *path, char **bytes, size_t *size, gr_error *error) {
    for (size_t capacity = 1 << 16; capacity <= MAX_FILE_BYTES; capacity *= 2) {
        char *larger = realloc(*bytes, capacity);
        if (!larger) return gr_input_fail(error, GR_ERR_MEMORY, path, "out of memory");
        *bytes = larger;
        *size += fread(larger + *size, 1, capacity - *size, file);
        if (ferror(file)) return gr_input_fail(error, GR_ERR_IO, path, "cannot read: %s", strerror(errno));
        if (*size == capacity) continue;
        larger[*size] = '\0';
        return GR_OK;
    }
    return gr_input_fail(error, GR_ERR_LIMIT, path, "it is %d MiB or more, which is too large", MAX_FILE_BYTES >> 20);
}

gr_status gr_source_read(const char *path, char **bytes, size_t *size, gr_error *error) {
    *bytes = NULL;
    *size = 0;
    FILE *file = fopen(path, "rb");
    if (!file) return gr_input_fail(error, GR_ERR_IO, path, "cannot open: %s", strerror(errno));
    gr_status status = read_stream(file, path, bytes, size, error);
    fclose(file);
    if (status == GR_OK) return GR_OK;
    free(*bytes);
    *bytes = NULL;
    return status;
}

static const char *folder_of(const char *path, char folder[PATH_BYTES]) {
    const char *slash = strrchr(path, '/');
    if (!slash) return ".";
    snprintf(folder, PATH_BYTES, "%.*s", (int)(slash - path) + (slash == path), path);
    return folder;
}

void gr_source_add_beside(gr_sh_library *library, const char *path) {
    char buffer[PATH_BYTES];
    const char *folder = folder_of(path, buffer);
    gr_error error;
    if (gr_files_is_folder(folder) && gr_sh_library_add(library, folder, &error) != GR_OK)
        gr_input_warn(path, error.message);
}

gr_status gr_source_add(gr_sh_library *library, const char *path, gr_error *error) {
    gr_status status = gr_sh_library_add(library, path, error);
    if (status != GR_ERR_CORRUPT || !gr_files_is_folder(path)) return status;
    gr_input_warn(path, error->message);
    return GR_OK;
}

gr_status gr_source_add_places(gr_sh_library *library, const gr_option_list *places, gr_error *error) {
    gr_status status = GR_OK;
    for (size_t i = 0; status == GR_OK && i < places->count; i++)
        status = gr_source_add(library, places->items[i], error);
    return status;
}

bool gr_source_is_local(const char *name, const gr_option_list *places) {
    return !places->count || strchr(name, '/') || is_file(name);
}

static gr_status load_bytes(const char *name, const char *bytes, size_t size, gr_sh_shape **shape, gr_error *error) {
    if (is_script(name, bytes, size))
        return gr_input_fail(error, GR_ERR_INVALID, name, "this is a shell script, not a Fighters Anthology shape");
    return gr_sh_shape_load(name, bytes, size, shape, error);
}

gr_status gr_source_find(const gr_sh_library *library, const char *name, gr_sh_shape **shape, gr_error *error) {
    const char *slash = strrchr(name, '/'), *base = slash ? slash + 1 : name;
    char entry[PATH_BYTES];
    snprintf(entry, sizeof entry, "%s%s", base, gr_files_has_extension(base, ".sh") ? "" : ".SH");
    if (gr_sh_library_has(library, entry)) return gr_sh_shape_open(library, entry, shape, error);
    return gr_input_fail(error, GR_ERR_IO, name,
                         "there is no such file, and no %s in the folders and archives searched", entry);
}

gr_status gr_source_load(const gr_sh_library *library, const char *name, gr_sh_shape **shape, gr_error *error) {
    *shape = NULL;
    if (is_file(name)) {
        char *bytes = NULL;
        size_t size = 0;
        gr_status status = gr_source_read(name, &bytes, &size, error);
        if (bytes) status = load_bytes(name, bytes, size, shape, error);
        free(bytes);
        return status;
    }
    if (!strchr(name, '/')) return gr_source_find(library, name, shape, error);
    gr_sh_library *folder = NULL;
    gr_status status = gr_sh_library_create(&folder, error);
    if (status != GR_OK) return status;
    gr_source_add_beside(folder, name);
    status = gr_source_find(folder, name, shape, error);
    gr_sh_library_destroy(folder);
    return status;
}

gr_status gr_source_open(const char *name, const gr_option_list *places, gr_sh_shape **shape, gr_error *error) {
    gr_sh_library *library = NULL;
    *shape = NULL;
    gr_status status = gr_sh_library_create(&library, error);
    if (status == GR_OK) status = gr_source_add_places(library, places, error);
    if (status == GR_OK && !places->count && !is_file(name) && !strchr(name, '/')) gr_source_add_beside(library, name);
    if (status == GR_OK) status = gr_source_load(library, name, shape, error);
    gr_sh_library_destroy(library);
    return status;
}
