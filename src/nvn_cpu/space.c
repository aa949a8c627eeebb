#include "nvn_cpu/space.h"

#include "base/memory.h"

/* Maxwell's addresses have 40 bits. No pool is below 2^32, so an address that was cut to 32 bits is in none. */
#define FIRST_ADDRESS UINT64_C(0x5a00000000)
#define END_ADDRESS (UINT64_C(1) << 40)

/* Pools start on a multiple of this, and are at least this far apart, so an overrun reaches no other pool. */
#define GAP (UINT64_C(1) << 20)

/* How many pools start at or before `address`. */
static size_t pools_until(const gr_nvn_space *space, uint64_t address) {
    size_t low = 0, high = space->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (space->pools[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t after(const gr_nvn_pool *pool) { return (pool->address + pool->size + 2 * GAP - 1) / GAP * GAP; }

/* The first free address from `start` on; 0 if there is none. */
static uint64_t first_fit(const gr_nvn_space *space, uint64_t start, uint64_t size) {
    size_t i = pools_until(space, start);
    if (i && start < after(space->pools[i - 1])) start = after(space->pools[i - 1]);
    for (; i < space->count && start + size + GAP > space->pools[i]->address; i++) start = after(space->pools[i]);
    return start + size <= END_ADDRESS ? start : 0;
}

/* The addresses of a finalized pool are given again only when all others have been, so stale ones are caught. */
gr_status gr_nvn_space_add(gr_nvn_space *space, gr_nvn_pool *pool, gr_error *error) {
    uint64_t address = 0;
    if (pool->size < END_ADDRESS && space->next) address = first_fit(space, space->next, pool->size);
    if (pool->size < END_ADDRESS && !address) address = first_fit(space, FIRST_ADDRESS, pool->size);
    if (!address) return gr_fail(error, GR_ERR_LIMIT, "no range of %" PRIu64 " GPU addresses is free", pool->size);
    if (!gr_reserve(&space->pools, &space->capacity, space->count + 1, sizeof(gr_nvn_pool *)))
        return gr_fail(error, GR_ERR_MEMORY, "out of memory for the list of pools");
    size_t at = pools_until(space, address);
    memmove(space->pools + at + 1, space->pools + at, (space->count++ - at) * sizeof(gr_nvn_pool *));
    space->pools[at] = pool;
    pool->address = address;
    space->next = after(pool);
    return GR_OK;
}

void gr_nvn_space_remove(gr_nvn_space *space, const gr_nvn_pool *pool) {
    size_t next = pools_until(space, pool->address);
    memmove(space->pools + next - 1, space->pools + next, (space->count-- - next) * sizeof(gr_nvn_pool *));
}

const gr_nvn_pool *gr_nvn_space_find(const gr_nvn_space *space, uint64_t address) {
    size_t next = pools_until(space, address);
    const gr_nvn_pool *pool = next ? space->pools[next - 1] : NULL;
    return pool && address - pool->address < pool->size ? pool : NULL;
}

static uint64_t end_of(const gr_nvn_mapping *mapping) { return mapping->offset + mapping->size; }

/* The first mapping that ends after `offset`. */
static size_t mapping_from(const gr_nvn_pool *pool, uint64_t offset) {
    size_t low = 0, high = pool->mapping_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (end_of(&pool->mappings[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void gr_nvn_pool_map(gr_nvn_pool *pool, gr_nvn_mapping mapping) {
    gr_nvn_mapping *all = pool->mappings, kept[3];
    size_t first = mapping_from(pool, mapping.offset), end = first, count = 0;
    while (end < pool->mapping_count && all[end].offset < end_of(&mapping)) end++;
    if (first < end && all[first].offset < mapping.offset) {
        kept[count] = all[first];
        kept[count++].size = mapping.offset - all[first].offset;
    }
    if (mapping.host) kept[count++] = mapping;
    if (first < end && end_of(&all[end - 1]) > end_of(&mapping)) {
        const gr_nvn_mapping *last = &all[end - 1];
        uint64_t cut = end_of(&mapping) - last->offset;
        kept[count++] = (gr_nvn_mapping){last->offset + cut, last->size - cut, last->host + cut, last->physical};
    }
    memmove(all + first + count, all + end, (pool->mapping_count - end) * sizeof *all);
    memcpy(all + first, kept, count * sizeof *all);
    pool->mapping_count = pool->mapping_count - (end - first) + count;
}

gr_status gr_nvn_range_at(const gr_nvn_space *space, uint64_t address, uint64_t size, const char *what,
                          gr_nvn_range *range, gr_error *error) {
    const gr_nvn_pool *pool = gr_nvn_space_find(space, address);
    if (!pool)
        return gr_fail(error, GR_ERR_INVALID, "%s: the address 0x%" PRIx64 " is outside every memory pool", what,
                       address);
    *range = (gr_nvn_range){pool, address - pool->address, size};
    if (size <= pool->size - range->offset) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID,
                   "%s: %" PRIu64 " bytes at the address 0x%" PRIx64 " run outside every memory pool; \"%s\" ends "
                   "after %" PRIu64,
                   what, size, address, pool->object.label, pool->size - range->offset);
}

gr_status gr_nvn_range_in(const gr_nvn_pool *pool, ptrdiff_t offset, uint64_t size, gr_nvn_range *range,
                          gr_error *error) {
    *range = (gr_nvn_range){pool, (uint64_t)offset, size};
    if (offset >= 0 && range->offset <= pool->size && size <= pool->size - range->offset) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID,
                   "%" PRIu64 " bytes at offset %td are outside the memory pool \"%s\", which has %" PRIu64, size,
                   offset, pool->object.label, pool->size);
}

/* It may go on past the range's end. */
static gr_nvn_piece virtual_piece(gr_nvn_range range) {
    const gr_nvn_pool *pool = range.pool;
    size_t i = mapping_from(pool, range.offset);
    if (i == pool->mapping_count) return (gr_nvn_piece){NULL, range.size};
    const gr_nvn_mapping *all = pool->mappings;
    if (all[i].offset > range.offset) return (gr_nvn_piece){NULL, all[i].offset - range.offset};
    gr_nvn_piece piece = {all[i].host + (range.offset - all[i].offset), end_of(&all[i]) - range.offset};
    for (i++; piece.size < range.size && i < pool->mapping_count; i++) {
        if (all[i].offset != range.offset + piece.size || all[i].host != piece.host + piece.size) break;
        piece.size += all[i].size;
    }
    return piece;
}

gr_nvn_piece gr_nvn_range_take(gr_nvn_range *rest) {
    uint8_t *host = rest->pool->host;
    gr_nvn_piece piece = host ? (gr_nvn_piece){host + rest->offset, rest->size} : virtual_piece(*rest);
    if (piece.size > rest->size) piece.size = rest->size;
    rest->offset += piece.size;
    rest->size -= piece.size;
    return piece;
}

uint8_t *gr_nvn_range_host(gr_nvn_range range) {
    gr_nvn_piece piece = gr_nvn_range_take(&range);
    return range.size ? NULL : piece.host;
}

static bool piece_aliases(gr_nvn_piece piece, gr_nvn_range range) {
    while (piece.host && range.size) {
        gr_nvn_piece other = gr_nvn_range_take(&range);
        uintptr_t a = (uintptr_t)piece.host, b = (uintptr_t)other.host;
        if (other.host && (a <= b ? b - a < piece.size : a - b < other.size)) return true;
    }
    return false;
}

bool gr_nvn_ranges_alias(gr_nvn_range a, gr_nvn_range b) {
    while (a.size) {
        if (piece_aliases(gr_nvn_range_take(&a), b)) return true;
    }
    return false;
}

void gr_nvn_range_read(gr_nvn_range range, void *data) {
    for (uint8_t *to = data; range.size;) {
        gr_nvn_piece piece = gr_nvn_range_take(&range);
        if (piece.host)
            memmove(to, piece.host, (size_t)piece.size);
        else
            memset(to, 0, (size_t)piece.size);
        to += piece.size;
    }
}

void gr_nvn_range_write(gr_nvn_range range, const void *data) {
    for (const uint8_t *from = data; range.size;) {
        gr_nvn_piece piece = gr_nvn_range_take(&range);
        if (piece.host) memmove(piece.host, from, (size_t)piece.size);
        from += piece.size;
    }
}
