#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

/* aligned_alloc is missing on Windows and cannot give untouched zero pages, so the byte before the block holds its
 * distance from what calloc returned. */
void *gr_aligned_calloc(size_t size) {
    uint8_t *raw = size <= SIZE_MAX - GR_ALIGN ? calloc(1, size + GR_ALIGN) : NULL;
    if (!raw) return NULL;
    size_t skip = GR_ALIGN - (uintptr_t)raw % GR_ALIGN;
    raw[skip - 1] = (uint8_t)skip;
    return raw + skip;
}

void gr_aligned_free(void *block) {
    uint8_t *bytes = block;
    if (bytes) free(bytes - bytes[-1]);
}

bool gr_reserve(void *items_pointer, size_t *capacity, size_t count, size_t item_size) {
    if (count <= *capacity) return true;
    if (count > SIZE_MAX / 2 / item_size) return false;
    size_t grown = count + count / 2;
    uint8_t *items;
    memcpy(&items, items_pointer, sizeof items);
    items = realloc(items, grown * item_size);
    if (!items) return false;
    memset(items + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}

typedef struct gr_arena_block {
    struct gr_arena_block *next;
    size_t size;
} gr_arena_block;

enum { BLOCK_BYTES = 512 * 1024, ARENA_ALIGN = 16 };

struct gr_depot {
    pthread_mutex_t lock;
    gr_arena_block *spare;
};

static void push(gr_arena_block **list, gr_arena_block *block) {
    block->next = *list;
    *list = block;
}

static gr_arena_block *pop(gr_arena_block **list) {
    gr_arena_block *block = *list;
    if (block) *list = block->next;
    return block;
}

gr_depot *gr_depot_create(void) {
    gr_depot *depot = calloc(1, sizeof *depot);
    if (depot) pthread_mutex_init(&depot->lock, NULL);
    return depot;
}

void gr_depot_destroy(gr_depot *depot) {
    if (!depot) return;
    while (depot->spare) gr_aligned_free(pop(&depot->spare));
    pthread_mutex_destroy(&depot->lock);
    free(depot);
}

static gr_arena_block *take_spare(gr_arena *arena) {
    if (arena->spare || !arena->depot) return pop(&arena->spare);
    pthread_mutex_lock(&arena->depot->lock);
    gr_arena_block *block = pop(&arena->depot->spare);
    pthread_mutex_unlock(&arena->depot->lock);
    return block;
}

static void keep_spare(gr_arena *arena, gr_arena_block *block) {
    if (!arena->spare || !arena->depot) {
        push(&arena->spare, block);
        return;
    }
    pthread_mutex_lock(&arena->depot->lock);
    push(&arena->depot->spare, block);
    pthread_mutex_unlock(&arena->depot->lock);
}

static bool start_block(gr_arena *arena, size_t size) {
    gr_arena_block *block = size <= BLOCK_BYTES ? take_spare(arena) : NULL;
    if (!block) {
        size = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        block = gr_aligned_calloc(GR_ALIGN + size);
        if (!block) return false;
        block->size = size;
    }
    push(&arena->used, block);
    arena->next = (uint8_t *)block + GR_ALIGN;
    arena->left = block->size;
    return true;
}

void *gr_arena_alloc(gr_arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) return NULL;
    size = gr_round_up(size, ARENA_ALIGN);
    if ((size > arena->left || !arena->next) && !start_block(arena, size)) return NULL;
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    arena->total += size;
    return memory;
}

void *gr_arena_copy(gr_arena *arena, const void *data, size_t size) {
    void *memory = gr_arena_alloc(arena, size);
    if (memory && size) memcpy(memory, data, size);
    return memory;
}

void gr_arena_reset(gr_arena *arena) {
    for (gr_arena_block *block; (block = pop(&arena->used));) {
        if (block->size > BLOCK_BYTES)
            gr_aligned_free(block);
        else
            keep_spare(arena, block);
    }
    *arena = (gr_arena){.spare = arena->spare, .depot = arena->depot};
}

void gr_arena_free(gr_arena *arena) {
    gr_arena_reset(arena);
    while (arena->spare) gr_aligned_free(pop(&arena->spare));
}
