/* The entry points of memory pools. */
#include "nvn_cpu/cache.h"
#include "nvn_cpu/device.h"
#include "nvn_cpu/entry.h"

#include <stdlib.h>

typedef struct pool_builder {
    gr_nvn_id device;
    void *memory;
    size_t size;
    int flags;
} pool_builder;

static pool_builder load(const char *entry, const NVNmemoryPoolBuilder *builder) {
    pool_builder b;
    GR_NVN_LOAD(entry, b, builder);
    return b;
}

static void set_device(NVNmemoryPoolBuilder *builder, NVNdevice *device) {
    pool_builder b = load("nvnMemoryPoolBuilderSetDevice", builder);
    const gr_nvn_object *found = gr_nvn_get("nvnMemoryPoolBuilderSetDevice", GR_NVN_DEVICE, device);
    b.device = found ? found->id : 0;
    GR_NVN_STORE(builder, b);
}

/* Programs set the device before or after the defaults. */
static void set_defaults(NVNmemoryPoolBuilder *builder) {
    pool_builder b = {.device = load("nvnMemoryPoolBuilderSetDefaults", builder).device,
                      .flags = NVN_MEMORY_POOL_FLAGS_CPU_NO_ACCESS | NVN_MEMORY_POOL_FLAGS_GPU_CACHED};
    GR_NVN_STORE(builder, b);
}

static void set_storage(NVNmemoryPoolBuilder *builder, void *memory, size_t size) {
    pool_builder b = load("nvnMemoryPoolBuilderSetStorage", builder);
    b.memory = memory;
    b.size = size;
    GR_NVN_STORE(builder, b);
}

static void set_flags(NVNmemoryPoolBuilder *builder, int flags) {
    pool_builder b = load("nvnMemoryPoolBuilderSetFlags", builder);
    b.flags = flags;
    GR_NVN_STORE(builder, b);
}

static void *builder_memory(const NVNmemoryPoolBuilder *builder) {
    return load("nvnMemoryPoolBuilderGetMemory", builder).memory;
}

static size_t builder_size(const NVNmemoryPoolBuilder *builder) {
    return load("nvnMemoryPoolBuilderGetSize", builder).size;
}

static NVNmemoryPoolFlags builder_flags(const NVNmemoryPoolBuilder *builder) {
    return (NVNmemoryPoolFlags)load("nvnMemoryPoolBuilderGetFlags", builder).flags;
}

static void drop_copies(const char *entry, gr_nvn_range range) {
    gr_nvn_device *device = range.pool->object.device;
    gr_error error;
    if (gr_nvn_cache_drop_range(device->memory, range, &error) != GR_OK)
        gr_nvn_report(device, entry, "%s", error.message);
}

static void unmap_from(gr_nvn_pool *pool, const gr_nvn_pool *physical) {
    for (size_t i = pool->mapping_count; i--;) {
        gr_nvn_mapping mapping = pool->mappings[i];
        if (mapping.physical != physical) continue;
        drop_copies("nvnMemoryPoolFinalize", (gr_nvn_range){pool, mapping.offset, mapping.size});
        gr_nvn_pool_map(pool, (gr_nvn_mapping){.offset = mapping.offset, .size = mapping.size});
    }
}

/* The application may now free the memory, so virtual pools stop showing it. */
static void release(void *object) {
    gr_nvn_pool *pool = object;
    gr_nvn_space *space = &pool->object.device->memory->space;
    drop_copies("nvnMemoryPoolFinalize", (gr_nvn_range){pool, 0, pool->size});
    for (size_t i = 0; i < space->count; i++) unmap_from(space->pools[i], pool);
    gr_nvn_space_remove(space, pool);
    free(pool->mappings);
}

static const char *builder_fault(const gr_nvn_device *device, const pool_builder *b) {
    bool is_virtual = b->flags & NVN_MEMORY_POOL_FLAGS_VIRTUAL;
    if (!device) return "the builder has no device; call nvnMemoryPoolBuilderSetDevice";
    if (!b->size) return "the size is 0; call nvnMemoryPoolBuilderSetStorage";
    if (is_virtual && b->flags & NVN_MEMORY_POOL_FLAGS_PHYSICAL) return "a pool cannot be both PHYSICAL and VIRTUAL";
    if (is_virtual && b->memory) return "a VIRTUAL pool has no memory of its own; give NULL";
    if (!is_virtual && !b->memory) return "the memory is NULL, and the pool is not VIRTUAL";
    return b->size > UINTPTR_MAX - (uintptr_t)b->memory ? "the memory passes the end of the address space" : NULL;
}

static NVNboolean initialize(NVNmemoryPool *opaque, const NVNmemoryPoolBuilder *builder) {
    const char *entry = "nvnMemoryPoolInitialize";
    pool_builder b;
    if (!GR_NVN_LOAD(entry, b, builder)) return false;
    gr_nvn_device *device = gr_nvn_find(GR_NVN_DEVICE, b.device);
    const char *fault = builder_fault(device, &b);
    if (fault) {
        gr_nvn_report(device, entry, "%s", fault);
        return false;
    }
    gr_nvn_pool *pool = gr_nvn_create(entry, device, GR_NVN_MEMORY_POOL, opaque, sizeof *pool);
    if (!pool) return false;
    pool->flags = b.flags;
    pool->host = b.memory;
    pool->size = b.size;
    gr_error error;
    gr_nvn_lock(device);
    gr_status status = gr_nvn_space_add(&device->memory->space, pool, &error);
    gr_nvn_unlock(device);
    if (status == GR_OK) {
        pool->object.release = release;
        return true;
    }
    gr_nvn_report(device, entry, "%s", error.message);
    gr_nvn_destroy(&pool->object);
    return false;
}

static void set_label(NVNmemoryPool *pool, const char *label) {
    gr_nvn_set_label("nvnMemoryPoolSetDebugLabel", GR_NVN_MEMORY_POOL, pool, label);
}

static void finalize(NVNmemoryPool *pool) { gr_nvn_finalize("nvnMemoryPoolFinalize", GR_NVN_MEMORY_POOL, pool); }

static void *map(const NVNmemoryPool *opaque) {
    const gr_nvn_pool *pool = gr_nvn_get("nvnMemoryPoolMap", GR_NVN_MEMORY_POOL, opaque);
    if (pool && !pool->host)
        gr_nvn_report(pool->object.device, "nvnMemoryPoolMap", "\"%s\" is a virtual pool", pool->object.label);
    return pool ? pool->host : NULL;
}

/* There is no CPU cache to flush or invalidate, so the range is only checked. */
static void check_range(const char *entry, const NVNmemoryPool *opaque, ptrdiff_t offset, size_t size) {
    const gr_nvn_pool *pool = gr_nvn_get(entry, GR_NVN_MEMORY_POOL, opaque);
    gr_nvn_range range;
    gr_error error;
    if (pool && gr_nvn_range_in(pool, offset, size, &range, &error) != GR_OK)
        gr_nvn_report(pool->object.device, entry, "%s", error.message);
}

static void flush(const NVNmemoryPool *pool, ptrdiff_t offset, size_t size) {
    check_range("nvnMemoryPoolFlushMappedRange", pool, offset, size);
}

static void invalidate(const NVNmemoryPool *pool, ptrdiff_t offset, size_t size) {
    check_range("nvnMemoryPoolInvalidateMappedRange", pool, offset, size);
}

static NVNbufferAddress get_address(const NVNmemoryPool *opaque) {
    const gr_nvn_pool *pool = gr_nvn_get("nvnMemoryPoolGetBufferAddress", GR_NVN_MEMORY_POOL, opaque);
    return pool ? pool->address : 0;
}

static size_t get_size(const NVNmemoryPool *opaque) {
    const gr_nvn_pool *pool = gr_nvn_get("nvnMemoryPoolGetSize", GR_NVN_MEMORY_POOL, opaque);
    return pool ? (size_t)pool->size : 0;
}

static NVNmemoryPoolFlags get_flags(const NVNmemoryPool *opaque) {
    const gr_nvn_pool *pool = gr_nvn_get("nvnMemoryPoolGetFlags", GR_NVN_MEMORY_POOL, opaque);
    return (NVNmemoryPoolFlags)(pool ? pool->flags : 0);
}

static gr_status read_request(const gr_nvn_pool *pool, const NVNmappingRequest *request, gr_nvn_mapping *mapping,
                              gr_error *error) {
    gr_nvn_range range;
    GR_TRY(gr_nvn_range_in(pool, request->virtualOffset, request->size, &range, error));
    *mapping = (gr_nvn_mapping){.offset = range.offset, .size = range.size};
    if (!request->physicalPool) return GR_OK;
    const gr_nvn_memory *memory = pool->object.device->memory;
    uint64_t address = 0;
    GR_TRY(gr_nvn_pool_address(memory, request->physicalPool, request->physicalOffset, request->size, &address, error));
    const gr_nvn_pool *physical = gr_nvn_held(GR_NVN_MEMORY_POOL, request->physicalPool);
    if (!physical->host)
        return gr_fail(error, GR_ERR_INVALID, "physicalPool \"%s\" is virtual", physical->object.label);
    mapping->physical = physical;
    mapping->host = physical->host + request->physicalOffset;
    return GR_OK;
}

/* Every request is checked before any is made. */
static bool map_requests(const char *entry, gr_nvn_pool *pool, size_t count, const NVNmappingRequest *requests) {
    gr_nvn_mapping mapping;
    gr_error error;
    for (size_t i = 0; i < count; i++) {
        if (read_request(pool, &requests[i], &mapping, &error) == GR_OK) continue;
        gr_nvn_report(pool->object.device, entry, "request %zu: %s", i, error.message);
        return false;
    }
    if (!gr_reserve(&pool->mappings, &pool->mapping_capacity, pool->mapping_count + 2 * count, sizeof mapping)) {
        gr_nvn_report(pool->object.device, entry, "out of memory for %zu mappings", count);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (read_request(pool, &requests[i], &mapping, &error) != GR_OK || !mapping.size) continue;
        drop_copies(entry, (gr_nvn_range){pool, mapping.offset, mapping.size});
        gr_nvn_pool_map(pool, mapping);
    }
    return true;
}

static NVNboolean map_virtual(NVNmemoryPool *opaque, int count, const NVNmappingRequest *requests) {
    const char *entry = "nvnMemoryPoolMapVirtual";
    gr_nvn_pool *pool = gr_nvn_get(entry, GR_NVN_MEMORY_POOL, opaque);
    if (!pool) return false;
    gr_nvn_device *device = pool->object.device;
    if (pool->host) {
        gr_nvn_report(device, entry, "\"%s\" is not a VIRTUAL pool", pool->object.label);
        return false;
    }
    if (!gr_nvn_in_range(device, entry, "the count", count, 0, INT32_MAX / 2)) return false;
    if (count && !gr_nvn_given(device, entry, "requests", requests)) return false;
    gr_nvn_lock(device);
    bool mapped = map_requests(entry, pool, (size_t)count, requests);
    gr_nvn_unlock(device);
    return mapped;
}

const gr_nvn_entry gr_nvn_pool_entries[] = {
    GR_NVN_ENTRY(MemoryPoolBuilderSetDevice, set_device),
    GR_NVN_ENTRY(MemoryPoolBuilderSetDefaults, set_defaults),
    GR_NVN_ENTRY(MemoryPoolBuilderSetStorage, set_storage),
    GR_NVN_ENTRY(MemoryPoolBuilderSetFlags, set_flags),
    GR_NVN_ENTRY(MemoryPoolBuilderGetMemory, builder_memory),
    GR_NVN_ENTRY(MemoryPoolBuilderGetSize, builder_size),
    GR_NVN_ENTRY(MemoryPoolBuilderGetFlags, builder_flags),
    GR_NVN_ENTRY(MemoryPoolInitialize, initialize),
    GR_NVN_ENTRY(MemoryPoolSetDebugLabel, set_label),
    GR_NVN_ENTRY(MemoryPoolFinalize, finalize),
    GR_NVN_ENTRY(MemoryPoolMap, map),
    GR_NVN_ENTRY(MemoryPoolFlushMappedRange, flush),
    GR_NVN_ENTRY(MemoryPoolInvalidateMappedRange, invalidate),
    GR_NVN_ENTRY(MemoryPoolGetBufferAddress, get_address),
    GR_NVN_ENTRY(MemoryPoolMapVirtual, map_virtual),
    GR_NVN_ENTRY(MemoryPoolGetSize, get_size),
    GR_NVN_ENTRY(MemoryPoolGetFlags, get_flags),
    {0},
};
