#include "base/memory.h"

#include <criterion/criterion.h>
#include <stdlib.h>

Test(memory, aligned_blocks_are_zero) {
    for (size_t size = 1; size < 5000; size += 37) {
        uint8_t *block = gr_aligned_calloc(size);
        cr_assert_eq((uintptr_t)block % GR_ALIGN, 0);
        cr_assert(block[0] == 0 && block[size - 1] == 0);
        gr_aligned_free(block);
    }
    cr_assert_null(gr_aligned_calloc(SIZE_MAX - 8));
}

Test(memory, reserve_keeps_items_and_refuses_overflow) {
    uint32_t *items = NULL;
    size_t capacity = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        cr_assert(gr_reserve(&items, &capacity, i + 1, sizeof *items));
        cr_assert_eq(items[i], 0);
        items[i] = i;
    }
    cr_assert_not(gr_reserve(&items, &capacity, SIZE_MAX / 4, sizeof *items));
    for (uint32_t i = 0; i < 1000; i++) cr_assert_eq(items[i], i);
    free(items);
}

Test(memory, arena_blocks_do_not_overlap) {
    gr_arena arena = {0};
    for (int round = 0; round < 2; round++) {
        uint8_t *blocks[40];
        for (size_t i = 0; i < 40; i++)
            blocks[i] = memset(gr_arena_alloc(&arena, 1 + i * 20011), (int)i, 1 + i * 20011);
        for (size_t i = 0; i < 40; i++) cr_assert(blocks[i][0] == i && blocks[i][i * 20011] == i);
        gr_arena_reset(&arena);
        cr_assert_eq(arena.total, 0);
    }
    gr_arena_free(&arena);
}

Test(memory, arenas_share_their_spare_blocks_through_a_depot) {
    enum { MOST_OF_A_BLOCK = 400 * 1000 };
    gr_depot *depot = gr_depot_create();
    gr_arena first = {.depot = depot}, second = {.depot = depot};
    void *blocks[2] = {gr_arena_alloc(&first, MOST_OF_A_BLOCK), gr_arena_alloc(&first, MOST_OF_A_BLOCK)};
    gr_arena_reset(&first);
    cr_assert_eq(gr_arena_alloc(&second, 1), blocks[0]);
    cr_assert_eq(gr_arena_alloc(&first, 1), blocks[1]);
    gr_arena_free(&first);
    gr_arena_free(&second);
    gr_depot_destroy(depot);
}
