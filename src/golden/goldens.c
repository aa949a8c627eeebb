/* Comparing with a folder of goldens, and changing it all at once. */
#include "base/error.h"
#include "golden/goldens_folder.h"
#include "golden/list.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct golden_change {
    struct golden_change *next;
    gr_hash hash; /* empty: the golden is removed */
    char name[];
} golden_change;

struct gr_goldens {
    gr_list list;
    _Atomic(golden_change *) changes;
    char folder[];
};

static gr_status list_path(const gr_goldens *goldens, gr_path *path, gr_error *error) {
    return gr_folder_path(goldens->folder, "hashes", ".txt", path, error);
}

/* Where a new file waits. The process and the address of its owner keep it apart from every other. */
static gr_status waiting_path(const gr_goldens *goldens, const char *name, const void *owner, gr_path *path,
                              gr_error *error) {
    char suffix[48];
    (void)snprintf(suffix, sizeof suffix, ".%ld-%" PRIxPTR ".tmp", (long)getpid(), (uintptr_t)owner);
    return gr_folder_path(goldens->folder, name, suffix, path, error);
}

static gr_status check_name(const char *name, gr_error *error) {
    const char *fault = gr_list_name_fault(name);
    return fault ? gr_fail(error, GR_ERR_INVALID, "golden \"%.300s\": %s", name ? name : "", fault) : GR_OK;
}

gr_status gr_goldens_open(const char *folder, gr_goldens **goldens, gr_error *error) {
    *goldens = NULL;
    if (!folder || !*folder) return gr_fail(error, GR_ERR_INVALID, "the folder of goldens has no name");
    size_t size = strlen(folder) + 1;
    gr_goldens *opened = calloc(1, sizeof *opened + size);
    if (!opened) return gr_fail(error, GR_ERR_MEMORY, "out of memory opening \"%s\"", folder);
    memcpy(opened->folder, folder, size);
    gr_path path;
    gr_status status = list_path(opened, &path, error);
    if (status == GR_OK) status = gr_list_read(path.text, &opened->list, error);
    if (status == GR_OK)
        *goldens = opened;
    else
        gr_goldens_close(opened);
    return status;
}

static void drop_changes(gr_goldens *goldens) {
    golden_change *change = atomic_exchange(&goldens->changes, NULL);
    while (change) {
        golden_change *next = change->next;
        gr_path path;
        if (waiting_path(goldens, change->name, change, &path, NULL) == GR_OK) (void)remove(path.text);
        free(change);
        change = next;
    }
}

void gr_goldens_close(gr_goldens *goldens) {
    if (!goldens) return;
    drop_changes(goldens);
    gr_list_free(&goldens->list);
    free(goldens);
}

uint32_t gr_goldens_rules(const gr_goldens *goldens) { return goldens->list.rules; }

const char *gr_goldens_name(const gr_goldens *goldens, size_t index) {
    return index < goldens->list.count ? goldens->list.entries[index].name : NULL;
}

const gr_hash *gr_goldens_hash(const gr_goldens *goldens, const char *name) {
    const gr_list_entry *entry = gr_list_find(&goldens->list, name);
    return entry ? &entry->hash : NULL;
}

gr_status gr_goldens_compare(const gr_goldens *goldens, const char *name, const gr_hash *hash,
                             gr_golden_verdict *verdict, gr_error *error) {
    gr_path picture;
    GR_TRY(check_name(name, error));
    GR_TRY(gr_folder_path(goldens->folder, name, ".png", &picture, error));
    const gr_hash *golden = gr_goldens_hash(goldens, name);
    struct stat about;
    if (!golden)
        *verdict = GR_GOLDEN_UNLISTED;
    else if (stat(picture.text, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size == 0)
        *verdict = GR_GOLDEN_NO_PICTURE;
    else
        *verdict = strcmp(golden->text, hash->text) == 0 ? GR_GOLDEN_MATCHES : GR_GOLDEN_DIFFERS;
    return GR_OK;
}

static gr_status write_waiting_picture(const gr_goldens *goldens, const golden_change *change, const gr_image *image,
                                       gr_error *error) {
    gr_path path;
    struct stat about;
    GR_TRY(gr_folder_path(goldens->folder, change->name, ".png", &path, error));
    if (stat(path.text, &about) == 0 && !S_ISREG(about.st_mode))
        return gr_fail(error, GR_ERR_IO, "cannot write \"%s\": it is not a regular file", path.text);
    GR_TRY(waiting_path(goldens, change->name, change, &path, error));
    gr_folder_make_for(&path);
    return gr_image_write_png(image, path.text, error);
}

/* `image` is NULL for a removal. */
static gr_status add_change(gr_goldens *goldens, const char *name, const gr_hash *hash, const gr_image *image,
                            gr_error *error) {
    size_t size = strlen(name) + 1;
    golden_change *change = malloc(sizeof *change + size);
    if (!change) return gr_fail(error, GR_ERR_MEMORY, "out of memory changing the golden \"%s\"", name);
    change->hash = *hash;
    memcpy(change->name, name, size);
    gr_status status = image ? write_waiting_picture(goldens, change, image, error) : GR_OK;
    if (status == GR_OK)
        change->next = atomic_exchange(&goldens->changes, change); /* nothing walks the chain before the commit */
    else
        free(change);
    return status;
}

gr_status gr_goldens_bless(gr_goldens *goldens, const char *name, const gr_image *image, gr_golden_verdict *verdict,
                           gr_error *error) {
    gr_hash hash;
    gr_golden_verdict before = GR_GOLDEN_UNLISTED;
    GR_TRY(gr_image_hash(image, &hash, error));
    GR_TRY(gr_goldens_compare(goldens, name, &hash, &before, error));
    if (verdict) *verdict = before;
    return before == GR_GOLDEN_MATCHES ? GR_OK : add_change(goldens, name, &hash, image, error);
}

gr_status gr_goldens_remove(gr_goldens *goldens, const char *name, gr_error *error) {
    GR_TRY(check_name(name, error));
    return add_change(goldens, name, &(gr_hash){{0}}, NULL, error);
}

static gr_status refuse_repeats(const gr_list *changed, gr_error *error) {
    for (size_t i = 1; i < changed->count; i++)
        if (strcmp(changed->entries[i - 1].name, changed->entries[i].name) == 0)
            return gr_fail(error, GR_ERR_INVALID, "golden \"%s\" is changed twice", changed->entries[i].name);
    return GR_OK;
}

static gr_status write_changed_list(gr_goldens *goldens, const gr_path *old, const gr_path *changed, gr_error *error) {
    gr_list list, names = {0};
    gr_status status = gr_list_read(old->text, &list, error);
    for (const golden_change *change = goldens->changes; change && status == GR_OK; change = change->next) {
        status = gr_list_set(&list, change->name, &change->hash, error);
        if (status == GR_OK) status = gr_list_set(&names, change->name, &change->hash, error);
    }
    gr_list_sort(&names);
    if (status == GR_OK) status = refuse_repeats(&names, error);
    if (status == GR_OK) status = gr_list_write(&list, changed->text, error);
    gr_list_free(&names);
    gr_list_free(&list);
    return status;
}

static gr_status move_picture(const gr_goldens *goldens, const golden_change *change, gr_error *error) {
    gr_path waiting, picture;
    GR_TRY(gr_folder_path(goldens->folder, change->name, ".png", &picture, error));
    GR_TRY(waiting_path(goldens, change->name, change, &waiting, error));
    if (change->hash.text[0]) return gr_folder_move(&waiting, &picture, error);
    if (remove(picture.text) == 0 || errno == ENOENT) return GR_OK;
    return gr_fail(error, GR_ERR_IO, "cannot remove \"%s\": %s", picture.text, strerror(errno));
}

/* The list moves last. So after a kill among the renames the check still fails, and blessing again completes it. */
static gr_status commit_locked(gr_goldens *goldens, const gr_path *list, gr_error *error) {
    gr_path waiting;
    GR_TRY(waiting_path(goldens, "hashes", goldens, &waiting, error));
    gr_status status = write_changed_list(goldens, list, &waiting, error);
    for (const golden_change *change = goldens->changes; change && status == GR_OK; change = change->next)
        status = move_picture(goldens, change, error);
    if (status == GR_OK) status = gr_folder_move(&waiting, list, error);
    if (status != GR_OK) (void)remove(waiting.text);
    return status;
}

static gr_status lock_and_commit(gr_goldens *goldens, gr_error *error) {
    gr_path list;
    intptr_t lock = 0;
    GR_TRY(list_path(goldens, &list, error));
    GR_TRY(gr_folder_lock(goldens->folder, &lock, error));
    gr_status status = commit_locked(goldens, &list, error);
    gr_folder_unlock(lock);
    return status;
}

gr_status gr_goldens_commit(gr_goldens *goldens, gr_error *error) {
    if (!goldens->changes && goldens->list.rules == GR_RULES_VERSION) return GR_OK;
    gr_status status = lock_and_commit(goldens, error);
    drop_changes(goldens);
    return status;
}
