/* One sorted index of the names in folders and archives. */
#include "base/error.h"
#include "base/memory.h"
#include "sh/archive.h"

#include <dirent.h>
#include <errno.h>
#include <goldrast/sh_files.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct item {
    const char *name, *path;
    const gr_sh_entry *entry; /* NULL: a loose file */
    size_t turn;              /* of equal names, the lowest wins */
} item;

struct gr_sh_library {
    gr_arena arena; /* all that items point to */
    item *items;
    size_t count, capacity, turns;
    char searched[256]; /* the paths that were added, for messages */
};

typedef struct name_list {
    const char **names;
    size_t count, capacity;
} name_list;

static gr_status no_memory(const char *path, gr_error *error) {
    return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", path);
}

/* ASCII alone, so that the locale changes nothing. */
static int folded(char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : (uint8_t)c; }

static int compare_names(const char *a, const char *b) {
    while (*a && folded(*a) == folded(*b)) a++, b++;
    return folded(*a) - folded(*b);
}

static int by_name(const void *name, const void *i) { return compare_names(name, ((const item *)i)->name); }

static int by_name_and_turn(const void *a, const void *b) {
    const item *x = a, *y = b;
    int order = compare_names(x->name, y->name);
    return order ? order : (x->turn > y->turn) - (x->turn < y->turn);
}

static int by_name_and_case(const void *a, const void *b) {
    const char *x = *(const char *const *)a, *y = *(const char *const *)b;
    int order = compare_names(x, y);
    return order ? order : strcmp(x, y);
}

gr_status gr_sh_library_create(gr_sh_library **library, gr_error *error) {
    *library = calloc(1, sizeof **library);
    return *library ? GR_OK : no_memory("library", error);
}

void gr_sh_library_destroy(gr_sh_library *library) {
    if (!library) return;
    gr_arena_free(&library->arena);
    free(library->items);
    free(library);
}

static const char *keep(gr_sh_library *library, const char *text) {
    return gr_arena_copy(&library->arena, text, strlen(text) + 1);
}

static bool make_room(gr_sh_library *library, size_t more) {
    return gr_reserve(&library->items, &library->capacity, library->count + more, sizeof *library->items);
}

static void append(gr_sh_library *library, const char *name, const char *path, const gr_sh_entry *entry) {
    library->items[library->count++] = (item){name, path, entry, library->turns++};
}

static gr_status add_archive(gr_sh_library *library, const char *path, gr_error *error) {
    gr_sh_entry *listed = NULL;
    uint32_t count = 0;
    GR_TRY(gr_sh_archive_list(path, &listed, &count, error));
    const gr_sh_entry *entries = count ? gr_arena_copy(&library->arena, listed, count * sizeof *listed) : NULL;
    free(listed);
    if (!count) return GR_OK;
    const char *kept = keep(library, path);
    if (!entries || !kept || !make_room(library, count)) return no_memory(path, error);
    for (uint32_t i = 0; i < count; i++) append(library, entries[i].name, kept, &entries[i]);
    return GR_OK;
}

static gr_status read_names(gr_sh_library *library, DIR *stream, const char *folder, name_list *list, gr_error *error) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry && errno)
            return gr_fail(error, GR_ERR_IO, "%s: cannot read the folder: %s", folder, strerror(errno));
        if (!entry) return GR_OK;
        if (entry->d_name[0] == '.') continue;
        const char *name = keep(library, entry->d_name);
        if (!name || !gr_reserve((void *)&list->names, &list->capacity, list->count + 1, sizeof *list->names))
            return no_memory(folder, error);
        list->names[list->count++] = name;
    }
}

/* Sorted, since the order of a folder differs between machines. */
static gr_status list_folder(gr_sh_library *library, const char *folder, name_list *list, gr_error *error) {
    DIR *stream = opendir(folder);
    if (!stream) return gr_fail(error, GR_ERR_IO, "%s: cannot read the folder: %s", folder, strerror(errno));
    gr_status status = read_names(library, stream, folder, list, error);
    closedir(stream);
    if (list->count) qsort((void *)list->names, list->count, sizeof *list->names, by_name_and_case);
    return status;
}

static bool is_archive_name(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && compare_names(dot, ".LIB") == 0;
}

static gr_status add_member(gr_sh_library *library, const char *folder, const char *name, gr_error *error) {
    size_t length = strlen(folder), size = length + strlen(name) + 2;
    char *path = gr_arena_alloc(&library->arena, size);
    if (!path || !make_room(library, 1)) return no_memory(folder, error);
    (void)snprintf(path, size, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name);
    /* What cannot be examined, such as a broken link, is kept, so that reading it gives the cause. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) return GR_OK;
    if (is_archive_name(name)) return add_archive(library, path, error);
    append(library, name, path, NULL);
    return GR_OK;
}

/* The first failure is reported, and the other files are still added. */
static gr_status add_folder(gr_sh_library *library, const char *folder, gr_error *error) {
    name_list list = {0};
    gr_status first = list_folder(library, folder, &list, error);
    for (int archives = 0; archives < 2; archives++)
        for (size_t i = 0; i < list.count; i++) {
            if (is_archive_name(list.names[i]) != archives) continue;
            gr_status status = add_member(library, folder, list.names[i], first == GR_OK ? error : NULL);
            if (first == GR_OK) first = status;
        }
    free((void *)list.names);
    return first;
}

static void sort_and_drop_hidden(gr_sh_library *library) {
    if (!library->count) return;
    qsort(library->items, library->count, sizeof *library->items, by_name_and_turn);
    size_t kept = 1;
    for (size_t i = 1; i < library->count; i++)
        if (compare_names(library->items[i].name, library->items[kept - 1].name) != 0)
            library->items[kept++] = library->items[i];
    library->count = kept;
}

gr_status gr_sh_library_add(gr_sh_library *library, const char *path, gr_error *error) {
    if (!library || !path) return gr_fail(error, GR_ERR_INVALID, "the %s is NULL", library ? "path" : "library");
    struct stat about;
    bool is_folder = stat(path, &about) == 0 && S_ISDIR(about.st_mode);
    gr_status status = is_folder ? add_folder(library, path, error) : add_archive(library, path, error);
    sort_and_drop_hidden(library);
    size_t used = strlen(library->searched);
    if (is_folder || status == GR_OK)
        (void)snprintf(library->searched + used, sizeof library->searched - used, "%s%s", used ? ", " : "", path);
    return status;
}

uint32_t gr_sh_library_count(const gr_sh_library *library) { return library ? (uint32_t)library->count : 0; }

const char *gr_sh_library_name(const gr_sh_library *library, uint32_t index) {
    return library && index < library->count ? library->items[index].name : NULL;
}

static const item *find(const gr_sh_library *library, const char *name) {
    if (!library || !library->count || !name) return NULL;
    return bsearch(name, library->items, library->count, sizeof *library->items, by_name);
}

bool gr_sh_library_has(const gr_sh_library *library, const char *name) { return find(library, name) != NULL; }

gr_status gr_sh_library_read(const gr_sh_library *library, const char *name, void **bytes, size_t *size,
                             gr_error *error) {
    *bytes = NULL;
    *size = 0;
    if (!name) return gr_fail(error, GR_ERR_INVALID, "the name is NULL");
    const item *found = find(library, name);
    if (found && found->entry) return gr_sh_archive_read(found->path, found->entry, bytes, size, error);
    if (found) return gr_sh_read_loose(found->path, bytes, size, error);
    if (library && *library->searched) return gr_fail(error, GR_ERR_IO, "%s: not found in %s", name, library->searched);
    return gr_fail(error, GR_ERR_IO, "%s: not found, as no folder or archive was given", name);
}
