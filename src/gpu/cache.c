/* Tables from a 128-bit hash to a pointer. */
#include "gpu/layer.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

gr_gpu_hash gr_gpu_hash_of(const void *bytes, size_t size, gr_gpu_hash seed) {
    XXH128_hash_t own = XXH3_128bits(bytes, size);
    const uint64_t both[] = {own.low64, own.high64, seed.low, seed.high};
    XXH128_hash_t hash = XXH3_128bits(both, sizeof both);
    return (gr_gpu_hash){hash.low64, hash.high64};
}

/* The key's entry, or the free one where it belongs. */
static struct gr_gpu_entry *entry_for(const gr_gpu_cache *cache, gr_gpu_hash key) {
    for (size_t at = (size_t)key.low;; at++) {
        struct gr_gpu_entry *entry = &cache->entries[at & (cache->capacity - 1)];
        if (!entry->value || (entry->key.low == key.low && entry->key.high == key.high)) return entry;
    }
}

void *gr_gpu_cache_find(const gr_gpu_cache *cache, gr_gpu_hash key) {
    return cache->count ? entry_for(cache, key)->value : NULL;
}

bool gr_gpu_cache_reserve(gr_gpu_cache *cache) {
    if (2 * (cache->count + 1) <= cache->capacity) return true;
    gr_gpu_cache wider = {.capacity = cache->capacity ? 2 * cache->capacity : 4, .count = cache->count};
    wider.entries = calloc(wider.capacity, sizeof *wider.entries);
    if (!wider.entries) return false;
    for (size_t i = 0; i < cache->capacity; i++)
        if (cache->entries[i].value) *entry_for(&wider, cache->entries[i].key) = cache->entries[i];
    free(cache->entries);
    *cache = wider;
    return true;
}

void gr_gpu_cache_add(gr_gpu_cache *cache, gr_gpu_hash key, void *value) {
    *entry_for(cache, key) = (struct gr_gpu_entry){key, value};
    cache->count++;
}

void gr_gpu_cache_clear(gr_gpu *gpu, gr_gpu_cache *cache, void (*free_value)(gr_gpu *gpu, void *value)) {
    for (size_t i = 0; i < cache->capacity; i++)
        if (cache->entries[i].value) free_value(gpu, cache->entries[i].value);
    free(cache->entries);
    *cache = (gr_gpu_cache){0};
}
