/* The entry points of textures. */
#include "nvn_cpu/texture.h"

#include "nvn_cpu/device.h"
#include "nvn_cpu/entry.h"

static void release(void *object) {
    gr_nvn_object *texture = object;
    gr_error error;
    if (gr_nvn_cache_drop_owner(texture->device->memory, texture->id, &error) != GR_OK)
        gr_nvn_report(texture->device, "nvnTextureFinalize", "%s", error.message);
}

static gr_status place(const gr_nvn_texture_builder *b, const gr_nvn_pool *pool, gr_nvn_storage *storage,
                       gr_error *error) {
    gr_nvn_range range;
    GR_TRY(gr_nvn_texture_plan(b, storage, error));
    GR_TRY(gr_nvn_range_in(pool, b->offset, storage->size, &range, error));
    if (range.offset % storage->alignment == 0) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID, "the offset is %td; use a multiple of %" PRIu32, b->offset,
                   storage->alignment);
}

static NVNboolean initialize(NVNtexture *opaque, const NVNtextureBuilder *builder) {
    const char *entry = "nvnTextureInitialize";
    gr_nvn_texture_builder b;
    const gr_nvn_pool *pool = GR_NVN_LOAD(entry, b, builder) ? gr_nvn_get(entry, GR_NVN_MEMORY_POOL, b.pool) : NULL;
    if (!pool) return false;
    gr_nvn_storage storage;
    gr_error error;
    if (place(&b, pool, &storage, &error) != GR_OK) {
        gr_nvn_report(pool->object.device, entry, "%s", error.message);
        return false;
    }
    gr_nvn_texture *texture = gr_nvn_create(entry, pool->object.device, GR_NVN_TEXTURE, opaque, sizeof *texture);
    if (!texture) return false;
    texture->object.release = release;
    texture->built = b;
    texture->storage = storage;
    texture->pool = pool->object.id;
    texture->address = pool->address + (uint64_t)b.offset;
    return true;
}

static void finalize(NVNtexture *texture) { gr_nvn_finalize("nvnTextureFinalize", GR_NVN_TEXTURE, texture); }

static void set_label(NVNtexture *texture, const char *label) {
    gr_nvn_set_label("nvnTextureSetDebugLabel", GR_NVN_TEXTURE, texture, label);
}

/* A bad texture is reported, and reads as zeros. */
static const gr_nvn_texture *get(const char *entry, const NVNtexture *opaque) {
    static const gr_nvn_texture none;
    const gr_nvn_texture *texture = gr_nvn_get(entry, GR_NVN_TEXTURE, opaque);
    return texture ? texture : &none;
}

#define GETTERS(X)                                                                                                     \
    X(Flags, NVNtextureFlags, built.flags)                                                                             \
    X(Target, NVNtextureTarget, built.target)                                                                          \
    X(Width, int, built.width)                                                                                         \
    X(Height, int, built.height)                                                                                       \
    X(Depth, int, built.depth)                                                                                         \
    X(Levels, int, built.levels)                                                                                       \
    X(Format, NVNformat, built.format)                                                                                 \
    X(Samples, int, built.samples)                                                                                     \
    X(DepthStencilMode, NVNtextureDepthStencilMode, built.depth_stencil_mode)                                          \
    X(Stride, ptrdiff_t, built.stride)                                                                                 \
    X(MemoryOffset, ptrdiff_t, built.offset)                                                                           \
    X(StorageSize, int, storage.size)                                                                                  \
    X(StorageClass, NVNstorageClass, storage.storage_class)                                                            \
    X(ZCullStorageSize, size_t, storage.zcull_size)                                                                    \
    X(TextureAddress, NVNtextureAddress, address)                                                                      \
    X(DebugID, uint64_t, object.serial)
#define DEFINE_GETTER(name, type, member)                                                                              \
    static type get_##name(const NVNtexture *texture) { return (type)get("nvnTextureGet" #name, texture)->member; }
#define LIST_GETTER(name, type, member) GR_NVN_ENTRY(TextureGet##name, get_##name),

GETTERS(DEFINE_GETTER)

static void get_swizzle(const NVNtexture *texture, NVNtextureSwizzle *r, NVNtextureSwizzle *g, NVNtextureSwizzle *b,
                        NVNtextureSwizzle *a) {
    gr_nvn_swizzle_give(get("nvnTextureGetSwizzle", texture)->built.swizzle, r, g, b, a);
}

static NVNmemoryPool get_pool(const NVNtexture *opaque) {
    const gr_nvn_texture *texture = get("nvnTextureGetMemoryPool", opaque);
    return gr_nvn_find(GR_NVN_MEMORY_POOL, texture->pool) ? *texture->built.pool : (NVNmemoryPool){0};
}

static NVNboolean compare(const NVNtexture *first, const NVNtexture *second) {
    const gr_nvn_texture *a = get("nvnTextureCompare", first), *b = get("nvnTextureCompare", second);
    const gr_nvn_texture_builder *x = &a->built, *y = &b->built;
    return a->pool && a->pool == b->pool && a->address == b->address && x->flags == y->flags &&
           x->target == y->target && x->format == y->format && x->depth_stencil_mode == y->depth_stencil_mode &&
           memcmp(x->swizzle, y->swizzle, sizeof x->swizzle) == 0 &&
           memcmp(&a->storage.layout, &b->storage.layout, sizeof a->storage.layout) == 0;
}

/* What the CPU does with a region. With neither pointer, the region is only checked. */
typedef struct cpu_access {
    const NVNcopyRegion *region;
    const void *from;
    void *to;
    ptrdiff_t row_stride, image_stride;
} cpu_access;

static gr_status move_texels(gr_nvn_memory *memory, const gr_nvn_area *area, const cpu_access *access,
                             gr_error *error) {
    if (!access->from && !access->to) return GR_OK;
    gr_nvn_rows rows;
    GR_TRY(gr_nvn_area_rows(area, access->row_stride, access->image_stride, &rows, error));
    if (access->from) return gr_nvn_area_write(memory, area, access->from, rows.pitch, error);
    return gr_nvn_area_read(memory, area, access->to, rows.pitch, error);
}

/* Gives the offset of the view's first level and layer in the texture, or 0 after a report. */
static ptrdiff_t use_view(const char *entry, const NVNtexture *opaque, const NVNtextureView *view, cpu_access access) {
    const gr_nvn_texture *texture = gr_nvn_get(entry, GR_NVN_TEXTURE, opaque);
    if (!texture) return 0;
    gr_nvn_device *device = texture->object.device;
    gr_nvn_texture_ref ref = {.texture = texture->object.id, .has_view = view != NULL};
    if (view) ref.view = *view;
    gr_nvn_area area;
    gr_error error;
    gr_nvn_lock(device);
    gr_status status = gr_nvn_area_resolve(device->memory, &ref, access.region, &area, &error);
    if (status == GR_OK) status = move_texels(device->memory, &area, &access, &error);
    gr_nvn_unlock(device);
    if (status != GR_OK) {
        gr_nvn_report(device, entry, "%s", error.message);
        return 0;
    }
    const gr_nvn_view *v = &area.view;
    uint64_t layer = v->volume ? 0 : v->layer * v->layout.layer_stride;
    return (ptrdiff_t)(v->range.offset + layer + gr_nvn_layout_level(&v->layout, v->level).offset) -
           texture->built.offset;
}

static ptrdiff_t get_view_offset(const NVNtexture *texture, const NVNtextureView *view) {
    return use_view("nvnTextureGetViewOffset", texture, view, (cpu_access){0});
}

static void move(const char *entry, const NVNtexture *texture, const NVNtextureView *view, cpu_access access) {
    const gr_nvn_texture *known = gr_nvn_held(GR_NVN_TEXTURE, texture);
    gr_nvn_device *device = known ? known->object.device : NULL;
    if (gr_nvn_given(device, entry, "the region", access.region) &&
        gr_nvn_given(device, entry, "the data", access.from ? access.from : access.to))
        use_view(entry, texture, view, access);
}

static void write_texels(const NVNtexture *texture, const NVNtextureView *view, const NVNcopyRegion *region,
                         const void *data) {
    move("nvnTextureWriteTexels", texture, view, (cpu_access){region, .from = data});
}

static void write_strided(const NVNtexture *texture, const NVNtextureView *view, const NVNcopyRegion *region,
                          const void *data, ptrdiff_t row, ptrdiff_t image) {
    move("nvnTextureWriteTexelsStrided", texture, view, (cpu_access){region, data, NULL, row, image});
}

static void read_texels(const NVNtexture *texture, const NVNtextureView *view, const NVNcopyRegion *region,
                        void *data) {
    move("nvnTextureReadTexels", texture, view, (cpu_access){region, .to = data});
}

static void read_strided(const NVNtexture *texture, const NVNtextureView *view, const NVNcopyRegion *region, void *data,
                         ptrdiff_t row, ptrdiff_t image) {
    move("nvnTextureReadTexelsStrided", texture, view, (cpu_access){region, NULL, data, row, image});
}

/* There is no CPU cache to flush or invalidate. */
static void flush(const NVNtexture *texture, const NVNtextureView *view, const NVNcopyRegion *region) {
    use_view("nvnTextureFlushTexels", texture, view, (cpu_access){.region = region});
}

static void invalidate(const NVNtexture *texture, const NVNtextureView *view, const NVNcopyRegion *region) {
    use_view("nvnTextureInvalidateTexels", texture, view, (cpu_access){.region = region});
}

const gr_nvn_entry gr_nvn_texture_entries[] = {
    GR_NVN_ENTRY(TextureInitialize, initialize),
    GR_NVN_ENTRY(TextureFinalize, finalize),
    GR_NVN_ENTRY(TextureSetDebugLabel, set_label),
    GR_NVN_ENTRY(TextureGetSwizzle, get_swizzle),
    GR_NVN_ENTRY(TextureGetMemoryPool, get_pool),
    GR_NVN_ENTRY(TextureGetViewOffset, get_view_offset),
    GR_NVN_ENTRY(TextureCompare, compare),
    GR_NVN_ENTRY(TextureWriteTexels, write_texels),
    GR_NVN_ENTRY(TextureWriteTexelsStrided, write_strided),
    GR_NVN_ENTRY(TextureReadTexels, read_texels),
    GR_NVN_ENTRY(TextureReadTexelsStrided, read_strided),
    GR_NVN_ENTRY(TextureFlushTexels, flush),
    GR_NVN_ENTRY(TextureInvalidateTexels, invalidate),
    GETTERS(LIST_GETTER){0},
};
