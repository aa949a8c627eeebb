/* Aligned blocks, growing arrays and arenas. Every function reports failure and leaves its object usable. */
#ifndef GR_BASE_MEMORY_H
#define GR_BASE_MEMORY_H

#include "base/util.h"

/* A cache line, and the widest vector. */
enum { GR_ALIGN = 64 };

/* Zeroed and aligned to GR_ALIGN; NULL if out of memory. Pages of a large block cost nothing until touched. */
void *gr_aligned_calloc(size_t size);
void gr_aligned_free(void *block);

/* Makes room for `count` items in the malloc'd array whose pointer is at `items_pointer`. New items are zero. */
bool gr_reserve(void *items_pointer, size_t *capacity, size_t count, size_t item_size);

/* Spare blocks that the arenas of several threads share, so that each need not keep the most that it ever used. */
typedef struct gr_depot gr_depot;

/* NULL if out of memory. */
gr_depot *gr_depot_create(void);
void gr_depot_destroy(gr_depot *depot);

/* Memory that is handed out in order and given back all at once. All zeros is an empty arena. */
typedef struct gr_arena {
    struct gr_arena_block *used, *spare;
    gr_depot *depot; /* NULL: it keeps all its spare blocks; otherwise only one */
    uint8_t *next;
    size_t left;  /* bytes at `next` */
    size_t total; /* bytes handed out since the last reset */
} gr_arena;

/* Uninitialised and aligned to 16 bytes; NULL if out of memory. */
void *gr_arena_alloc(gr_arena *arena, size_t size);
void *gr_arena_copy(gr_arena *arena, const void *data, size_t size);
/* Starts to fetch `size` bytes that will be handed out after the next `skip`. Other cores may have read them last. */
static inline void gr_arena_prefetch(const gr_arena *arena, size_t skip, size_t size) {
    for (size_t at = skip; at < skip + size && at < arena->left; at += GR_ALIGN)
        __builtin_prefetch(arena->next + at, 1);
}
/* Keeps ordinary blocks for reuse. */
void gr_arena_reset(gr_arena *arena);
void gr_arena_free(gr_arena *arena);

#endif
