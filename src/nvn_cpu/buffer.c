/* The entry points of buffers. A buffer is only a name for a range of a pool: commands take addresses. */
#include "nvn_cpu/entry.h"
#include "nvn_cpu/space.h"

typedef struct buffer_builder {
    NVNmemoryPool *pool;
    ptrdiff_t offset;
    size_t size;
} buffer_builder;

typedef struct buffer {
    gr_nvn_object object;
    buffer_builder storage;
    gr_nvn_id pool;
} buffer;

static buffer_builder load(const char *entry, const NVNbufferBuilder *builder) {
    buffer_builder b;
    GR_NVN_LOAD(entry, b, builder);
    return b;
}

/* A buffer belongs to the device of its pool. */
static void set_device(NVNbufferBuilder *builder, NVNdevice *device) {
    gr_nvn_device *found = gr_nvn_get("nvnBufferBuilderSetDevice", GR_NVN_DEVICE, device);
    gr_nvn_given(found, "nvnBufferBuilderSetDevice", "the builder", builder);
}

static void set_defaults(NVNbufferBuilder *builder) {
    buffer_builder b = {0};
    if (gr_nvn_given(NULL, "nvnBufferBuilderSetDefaults", "the builder", builder)) GR_NVN_STORE(builder, b);
}

static void set_storage(NVNbufferBuilder *builder, NVNmemoryPool *pool, ptrdiff_t offset, size_t size) {
    buffer_builder b = {pool, offset, size};
    if (gr_nvn_given(NULL, "nvnBufferBuilderSetStorage", "the builder", builder)) GR_NVN_STORE(builder, b);
}

static NVNmemoryPool builder_pool(const NVNbufferBuilder *builder) {
    const NVNmemoryPool *pool = load("nvnBufferBuilderGetMemoryPool", builder).pool;
    return pool ? *pool : (NVNmemoryPool){0};
}

static ptrdiff_t builder_offset(const NVNbufferBuilder *builder) {
    return load("nvnBufferBuilderGetMemoryOffset", builder).offset;
}

static size_t builder_size(const NVNbufferBuilder *builder) { return load("nvnBufferBuilderGetSize", builder).size; }

static NVNboolean initialize(NVNbuffer *opaque, const NVNbufferBuilder *builder) {
    const char *entry = "nvnBufferInitialize";
    buffer_builder b;
    const gr_nvn_pool *pool = GR_NVN_LOAD(entry, b, builder) ? gr_nvn_get(entry, GR_NVN_MEMORY_POOL, b.pool) : NULL;
    if (!pool) return false;
    gr_nvn_range range;
    gr_error error;
    if (gr_nvn_range_in(pool, b.offset, b.size, &range, &error) != GR_OK) {
        gr_nvn_report(pool->object.device, entry, "%s", error.message);
        return false;
    }
    buffer *made = gr_nvn_create(entry, pool->object.device, GR_NVN_BUFFER, opaque, sizeof *made);
    if (!made) return false;
    made->storage = b;
    made->pool = pool->object.id;
    return true;
}

static void set_label(NVNbuffer *opaque, const char *label) {
    gr_nvn_set_label("nvnBufferSetDebugLabel", GR_NVN_BUFFER, opaque, label);
}

static void finalize(NVNbuffer *opaque) { gr_nvn_finalize("nvnBufferFinalize", GR_NVN_BUFFER, opaque); }

/* Its pool is NULL, and that is reported, if the buffer or the pool is gone. */
static gr_nvn_range range_of(const char *entry, const NVNbuffer *opaque) {
    const buffer *b = gr_nvn_get(entry, GR_NVN_BUFFER, opaque);
    if (!b) return (gr_nvn_range){0};
    const gr_nvn_pool *pool = gr_nvn_find(GR_NVN_MEMORY_POOL, b->pool);
    if (!pool) gr_nvn_report(b->object.device, entry, "the memory pool of \"%s\" was finalized", b->object.label);
    return (gr_nvn_range){pool, (uint64_t)b->storage.offset, b->storage.size};
}

static void *map(const NVNbuffer *opaque) {
    gr_nvn_range range = range_of("nvnBufferMap", opaque);
    if (!range.pool) return NULL;
    if (range.pool->host) return range.pool->host + range.offset;
    gr_nvn_report(range.pool->object.device, "nvnBufferMap", "\"%s\" is a virtual pool", range.pool->object.label);
    return NULL;
}

static NVNbufferAddress get_address(const NVNbuffer *opaque) {
    gr_nvn_range range = range_of("nvnBufferGetAddress", opaque);
    return range.pool ? range.pool->address + range.offset : 0;
}

/* There is no CPU cache to flush or invalidate, so the range is only checked. */
static void check_range(const char *entry, const NVNbuffer *opaque, ptrdiff_t offset, size_t size) {
    gr_nvn_range range = range_of(entry, opaque);
    if (!range.pool || (offset >= 0 && (uint64_t)offset <= range.size && size <= range.size - (uint64_t)offset)) return;
    gr_nvn_report(range.pool->object.device, entry,
                  "%zu bytes at offset %td are outside the buffer, which has %" PRIu64, size, offset, range.size);
}

static void flush(const NVNbuffer *opaque, ptrdiff_t offset, size_t size) {
    check_range("nvnBufferFlushMappedRange", opaque, offset, size);
}

static void invalidate(const NVNbuffer *opaque, ptrdiff_t offset, size_t size) {
    check_range("nvnBufferInvalidateMappedRange", opaque, offset, size);
}

static buffer_builder storage_of(const char *entry, const NVNbuffer *opaque) {
    const buffer *b = gr_nvn_get(entry, GR_NVN_BUFFER, opaque);
    return b ? b->storage : (buffer_builder){0};
}

static NVNmemoryPool *get_pool(const NVNbuffer *opaque) { return storage_of("nvnBufferGetMemoryPool", opaque).pool; }
static ptrdiff_t get_offset(const NVNbuffer *opaque) { return storage_of("nvnBufferGetMemoryOffset", opaque).offset; }
static size_t get_size(const NVNbuffer *opaque) { return storage_of("nvnBufferGetSize", opaque).size; }

static uint64_t get_debug_id(const NVNbuffer *opaque) {
    const buffer *b = gr_nvn_get("nvnBufferGetDebugID", GR_NVN_BUFFER, opaque);
    return b ? b->object.serial : 0;
}

const gr_nvn_entry gr_nvn_buffer_entries[] = {
    GR_NVN_ENTRY(BufferBuilderSetDevice, set_device),
    GR_NVN_ENTRY(BufferBuilderSetDefaults, set_defaults),
    GR_NVN_ENTRY(BufferBuilderSetStorage, set_storage),
    GR_NVN_ENTRY(BufferBuilderGetMemoryPool, builder_pool),
    GR_NVN_ENTRY(BufferBuilderGetMemoryOffset, builder_offset),
    GR_NVN_ENTRY(BufferBuilderGetSize, builder_size),
    GR_NVN_ENTRY(BufferInitialize, initialize),
    GR_NVN_ENTRY(BufferSetDebugLabel, set_label),
    GR_NVN_ENTRY(BufferFinalize, finalize),
    GR_NVN_ENTRY(BufferMap, map),
    GR_NVN_ENTRY(BufferGetAddress, get_address),
    GR_NVN_ENTRY(BufferFlushMappedRange, flush),
    GR_NVN_ENTRY(BufferInvalidateMappedRange, invalidate),
    GR_NVN_ENTRY(BufferGetMemoryPool, get_pool),
    GR_NVN_ENTRY(BufferGetMemoryOffset, get_offset),
    GR_NVN_ENTRY(BufferGetSize, get_size),
    GR_NVN_ENTRY(BufferGetDebugID, get_debug_id),
    {0},
};
