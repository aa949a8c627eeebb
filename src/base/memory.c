#include "base/memory.h"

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

static bool start_block(gr_arena *arena, size_t size) {
    gr_arena_block *block = arena->spare;
    if (block && size <= BLOCK_BYTES) {
        arena->spare = block->next;
    } else {
        size = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        block = gr_aligned_calloc(GR_ALIGN + size);
        if (!block) return false;
        block->size = size;
    }
    block->next = arena->used;
    arena->used = block;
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
    gr_arena_block *spare = arena->spare;
    for (gr_arena_block *block = arena->used, *next; block; block = next) {
        next = block->next;
        if (block->size > BLOCK_BYTES) {
            gr_aligned_free(block);
        } else {
            block->next = spare;
            spare = block;
        }
    }
    *arena = (gr_arena){.spare = spare};
}

void gr_arena_free(gr_arena *arena) {
    gr_arena_reset(arena);
    for (gr_arena_block *block = arena->spare, *next; block; block = next) {
        next = block->next;
        gr_aligned_free(block);
    }
    arena->spare = NULL;
}
