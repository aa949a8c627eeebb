/* Bytes at GPU addresses. */
#include "nvn_cpu/cache.h"

#include <stdlib.h>

enum {
    SMALL_SOURCE = 1024, /* bytes that are cheaper to give with each draw than to cache */
    LARGEST_SOURCE = INT32_MAX - GR_NVN_BUFFER_PART + 1,
    BUDGET = sizeof(void *) > 4 ? 1 << 30 : 1 << 28,
};

gr_nvn_memory *gr_nvn_memory_create(gr_context *context) {
    gr_nvn_memory *memory = calloc(1, sizeof *memory);
    if (!memory) return NULL;
    memory->context = context;
    memory->submit = memory->command = 1;
    memory->budget = BUDGET;
    return memory;
}

void gr_nvn_memory_destroy(gr_nvn_memory *memory) {
    if (!memory) return;
    gr_nvn_cache_free(memory);
    gr_arena_free(&memory->arena);
    free(memory->gathered.bytes);
    free(memory->rows.bytes);
    free((void *)memory->space.pools);
    free(memory);
}

void gr_nvn_memory_end_command(gr_nvn_memory *memory) {
    gr_nvn_cache_commit(memory);
    gr_nvn_cache_trim(memory);
    if (memory->arena.total) gr_arena_reset(&memory->arena);
    memory->command++;
}

gr_status gr_nvn_temporary(gr_nvn_memory *memory, uint64_t size, uint8_t **bytes, gr_error *error) {
    *bytes = size <= PTRDIFF_MAX ? gr_arena_alloc(&memory->arena, size ? (size_t)size : 1) : NULL;
    return *bytes ? GR_OK : gr_fail(error, GR_ERR_MEMORY, "out of memory for a copy of %" PRIu64 " bytes", size);
}

gr_status gr_nvn_pool_address(const gr_nvn_memory *memory, const NVNmemoryPool *pool, ptrdiff_t offset, uint64_t size,
                              uint64_t *address, gr_error *error) {
    const gr_nvn_pool *found = gr_nvn_held(GR_NVN_MEMORY_POOL, pool);
    if (!found) return gr_fail(error, GR_ERR_HANDLE, "the memory pool is NULL, uninitialised or finalized");
    if (gr_nvn_space_find(&memory->space, found->address) != found)
        return gr_fail(error, GR_ERR_HANDLE, "the memory pool \"%s\" belongs to another device", found->object.label);
    gr_nvn_range range;
    GR_TRY(gr_nvn_range_in(found, offset, size, &range, error));
    *address = found->address + range.offset;
    return GR_OK;
}

uint64_t gr_nvn_bytes_left(const gr_nvn_memory *memory, uint64_t address) {
    const gr_nvn_pool *pool = gr_nvn_space_find(&memory->space, address);
    return pool ? pool->address + pool->size - address : 0;
}

static gr_status settled_range(gr_nvn_memory *memory, uint64_t address, size_t size, const char *what,
                               gr_nvn_range *range, gr_error *error) {
    GR_TRY(gr_nvn_range_at(&memory->space, address, size, what, range, error));
    return gr_nvn_cache_settle(memory, *range, error);
}

gr_status gr_nvn_read(gr_nvn_memory *memory, uint64_t address, size_t size, void *data, const char *what,
                      gr_error *error) {
    gr_nvn_range range;
    GR_TRY(settled_range(memory, address, size, what, &range, error));
    gr_nvn_range_read(range, data);
    return GR_OK;
}

gr_status gr_nvn_write(gr_nvn_memory *memory, uint64_t address, size_t size, const void *data, const char *what,
                       gr_error *error) {
    gr_nvn_range range;
    GR_TRY(settled_range(memory, address, size, what, &range, error));
    gr_nvn_range_write(range, data);
    gr_nvn_cache_outdate(memory, range);
    return GR_OK;
}

gr_status gr_nvn_bytes(gr_nvn_memory *memory, uint64_t address, size_t size, const void **data, const char *what,
                       gr_error *error) {
    gr_nvn_range range;
    GR_TRY(settled_range(memory, address, size, what, &range, error));
    uint8_t *bytes = gr_nvn_range_host(range);
    if (!bytes) {
        GR_TRY(gr_nvn_temporary(memory, size, &bytes, error));
        gr_nvn_range_read(range, bytes);
    }
    *data = bytes;
    return GR_OK;
}

/* The core's buffer ends where the range does, so that what lies past it reads as zero. It starts a power of two
 * before that, so that ranges which differ only in their start share a few buffers. */
static gr_status cached_source(gr_nvn_memory *memory, gr_nvn_range range, gr_source *source, gr_error *error) {
    uint64_t end = range.offset + range.size, size = SMALL_SOURCE;
    while (size < range.size) size *= 2;
    if (size > LARGEST_SOURCE) size = LARGEST_SOURCE;
    if (size > end) size = end;
    gr_nvn_copy_key key = {.address = range.pool->address + end - size, .size = size, .form = GR_NVN_FORM_BUFFER};
    gr_nvn_copy *copy = NULL;
    GR_TRY(gr_nvn_cache_get(memory, &key, NULL, &copy, error));
    *source = (gr_source){.buffer = copy->buffer, .offset = (uint32_t)(size - range.size)};
    return gr_nvn_cache_use(memory, copy, (gr_nvn_parts){source->offset / GR_NVN_BUFFER_PART, copy->part_count}, false,
                            error);
}

gr_status gr_nvn_source(gr_nvn_memory *memory, uint64_t address, uint64_t size, gr_source *source, const char *what,
                        gr_error *error) {
    gr_nvn_range range;
    GR_TRY(gr_nvn_range_at(&memory->space, address, 0, what, &range, error));
    uint64_t left = range.pool->size - range.offset;
    range.size = size < left ? size : left;
    if (range.size > LARGEST_SOURCE) range.size = LARGEST_SOURCE;
    if (range.size > SMALL_SOURCE) return cached_source(memory, range, source, error);
    *source = (gr_source){.size = (uint32_t)range.size};
    return gr_nvn_bytes(memory, address, source->size, &source->data, what, error);
}
