/* The text of hashes.txt, as goldrast/goldens.h describes it. */
#ifndef GR_GOLDEN_LIST_H
#define GR_GOLDEN_LIST_H

#include "base/memory.h"

#include <goldrast/goldens.h>

typedef struct gr_list_entry {
    const char *name;
    const char *comments; /* the whole lines above it, or NULL */
    gr_hash hash;         /* empty: the entry is left out when written */
    uint32_t line;
} gr_list_entry;

/* All zeros is an empty list. */
typedef struct gr_list {
    gr_list_entry *entries;
    size_t count, capacity;
    size_t sorted;             /* the first entries, which can be looked up */
    const char *last_comments; /* those below every entry, or NULL */
    uint32_t rules;
    gr_arena strings;
} gr_list;

/* Why `name` cannot name a golden, or NULL. */
const char *gr_list_name_fault(const char *name);

/* A missing file is an empty list. Free the list even after a failure. */
gr_status gr_list_read(const char *path, gr_list *list, gr_error *error);
void gr_list_sort(gr_list *list);
gr_list_entry *gr_list_find(const gr_list *list, const char *name);

/* Each name may be set once, and must outlive the list. */
gr_status gr_list_set(gr_list *list, const char *name, const gr_hash *hash, gr_error *error);
gr_status gr_list_write(gr_list *list, const char *path, gr_error *error);
void gr_list_free(gr_list *list);

#endif
