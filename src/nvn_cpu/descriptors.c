/* Texture and sampler pools. Their descriptors are kept on the heap, and the pool's memory is left alone. */
#include "base/memory.h"
#include "nvn_cpu/accessors.h"
#include "nvn_cpu/queue.h"
#include "nvn_cpu/sampler.h"

#include <stdlib.h>

enum { DESCRIPTOR_BYTES = 32 };

typedef struct descriptor {
    bool registered;
    union {
        gr_nvn_texture_ref texture;
        gr_sampler sampler;
    };
} descriptor;

typedef struct pool {
    gr_nvn_object object;
    const NVNmemoryPool *memory;
    ptrdiff_t offset;
    int size;
    descriptor *descriptors; /* up to the highest id that is registered */
    size_t capacity;
} pool;

static void release(void *object) { free(((pool *)object)->descriptors); }

static bool initialize(const char *entry, gr_nvn_kind kind, void *opaque, const NVNmemoryPool *memory, ptrdiff_t offset,
                       int size) {
    const gr_nvn_object *owner = gr_nvn_get(entry, GR_NVN_MEMORY_POOL, memory);
    int limit = 1 << (kind == GR_NVN_TEXTURE_POOL ? GR_NVN_TEXTURE_ID_BITS : GR_NVN_SAMPLER_ID_BITS);
    if (!owner || !gr_nvn_in_range(owner->device, entry, "the count of descriptors", size, 1, limit) ||
        !gr_nvn_locate(entry, owner->device, memory, offset, (uint64_t)size * DESCRIPTOR_BYTES, &(uint64_t){0}))
        return false;
    pool *self = gr_nvn_create(entry, owner->device, kind, opaque, sizeof *self);
    if (!self) return false;
    self->object.release = release;
    self->memory = memory;
    self->offset = offset;
    self->size = size;
    return true;
}

static void put(const char *entry, gr_nvn_kind kind, const void *opaque, int id, const descriptor *value) {
    pool *self = gr_nvn_get(entry, kind, opaque);
    if (!self || !gr_nvn_in_range(self->object.device, entry, "id", id, 0, self->size - 1)) return;
    gr_nvn_lock(self->object.device);
    if (gr_reserve(&self->descriptors, &self->capacity, (size_t)id + 1, sizeof *value))
        self->descriptors[id] = *value;
    else
        gr_nvn_report(self->object.device, entry, "out of memory for descriptor %d", id);
    gr_nvn_unlock(self->object.device);
}

static void put_texture(const char *entry, const NVNtexturePool *opaque, int id, const NVNtexture *texture,
                        const NVNtextureView *view) {
    descriptor value = {.registered = true};
    if (gr_nvn_texture_ref_set(entry, &value.texture, texture, view))
        put(entry, GR_NVN_TEXTURE_POOL, opaque, id, &value);
}

static void register_texture(const NVNtexturePool *opaque, int id, const NVNtexture *texture,
                             const NVNtextureView *view) {
    put_texture("nvnTexturePoolRegisterTexture", opaque, id, texture, view);
}

static void register_image(const NVNtexturePool *opaque, int id, const NVNtexture *texture,
                           const NVNtextureView *view) {
    put_texture("nvnTexturePoolRegisterImage", opaque, id, texture, view);
}

static void put_sampler(const char *entry, const NVNsamplerPool *opaque, int id, const gr_nvn_sampler_state *state) {
    descriptor value = {.registered = true};
    gr_error error;
    if (gr_nvn_sampler_convert(state, &value.sampler, &error) == GR_OK)
        put(entry, GR_NVN_SAMPLER_POOL, opaque, id, &value);
    else
        gr_nvn_report(gr_nvn_held(GR_NVN_DEVICE, state->device), entry, "%s", error.message);
}

static void register_sampler(const NVNsamplerPool *opaque, int id, const NVNsampler *from) {
    const char *entry = "nvnSamplerPoolRegisterSampler";
    const gr_nvn_sampler *sampler = gr_nvn_get(entry, GR_NVN_SAMPLER, from);
    if (sampler) put_sampler(entry, opaque, id, &sampler->state);
}

static void register_builder(const NVNsamplerPool *opaque, int id, const NVNsamplerBuilder *from) {
    const char *entry = "nvnSamplerPoolRegisterSamplerBuilder";
    gr_nvn_sampler_state state;
    if (GR_NVN_LOAD(entry, state, from)) put_sampler(entry, opaque, id, &state);
}

static gr_status look_up(gr_nvn_queue *queue, gr_nvn_kind kind, uint32_t id, const descriptor **found) {
    bool textures = kind == GR_NVN_TEXTURE_POOL;
    const char *name = textures ? "texture" : "sampler";
    gr_error *error = &queue->device->error;
    const pool *self = gr_nvn_find(kind, textures ? queue->state.texture_pool : queue->state.sampler_pool);
    if (!self || self->object.device != queue->device)
        return gr_fail(error, GR_ERR_HANDLE,
                       "a handle names %s %" PRIu32 ", but no %s pool is set, or it has been finalized", name, id,
                       name);
    if (id >= self->capacity || !self->descriptors[id].registered)
        return gr_fail(error, GR_ERR_HANDLE,
                       "a handle names %s %" PRIu32 ", which is not registered in %s pool \"%s\" of %d", name, id, name,
                       self->object.label, self->size);
    *found = &self->descriptors[id];
    return GR_OK;
}

gr_status gr_nvn_texture_descriptor(gr_nvn_queue *queue, uint32_t id, const gr_nvn_texture_ref **texture) {
    const descriptor *found = NULL;
    GR_TRY(look_up(queue, GR_NVN_TEXTURE_POOL, id, &found));
    *texture = &found->texture;
    return GR_OK;
}

/* Sampler 0 is reserved for the driver, and a texel fetch handle names it. */
gr_status gr_nvn_sampler_descriptor(gr_nvn_queue *queue, uint32_t id, gr_sampler *sampler) {
    const descriptor *found = NULL;
    gr_status status = look_up(queue, GR_NVN_SAMPLER_POOL, id, &found);
    *sampler = status == GR_OK ? found->sampler : (gr_sampler){.mip_filter = GR_MIP_NEAREST};
    return id == 0 ? GR_OK : status;
}

#define GETTER(Object, opaque_type, kind, Name, type, member)                                                          \
    static type get_##Object##Name(const __typeof__(opaque_type) *opaque) {                                            \
        const pool *self = gr_nvn_get("nvn" #Object "Get" #Name, kind, opaque);                                        \
        return self ? self->member : 0;                                                                                \
    }

#define POOL(Object, opaque_type, kind)                                                                                \
    static NVNboolean initialize_##Object(__typeof__(opaque_type) *opaque, const NVNmemoryPool *memory, ptrdiff_t at,  \
                                          int size) {                                                                  \
        return initialize("nvn" #Object "Initialize", kind, opaque, memory, at, size);                                 \
    }                                                                                                                  \
    GR_NVN_LIFE(Object, opaque_type, kind)                                                                             \
    GETTER(Object, opaque_type, kind, MemoryPool, const NVNmemoryPool *, memory)                                       \
    GETTER(Object, opaque_type, kind, MemoryOffset, ptrdiff_t, offset)                                                 \
    GETTER(Object, opaque_type, kind, Size, int, size)

POOL(TexturePool, NVNtexturePool, GR_NVN_TEXTURE_POOL)
POOL(SamplerPool, NVNsamplerPool, GR_NVN_SAMPLER_POOL)

#define POOL_ENTRIES(Object)                                                                                           \
    GR_NVN_ENTRY(Object##Initialize, initialize_##Object), GR_NVN_LIFE_ENTRIES(Object),                                \
        GR_NVN_GET_ENTRY(Object, MemoryPool), GR_NVN_GET_ENTRY(Object, MemoryOffset), GR_NVN_GET_ENTRY(Object, Size)

const gr_nvn_entry gr_nvn_descriptors_entries[] = {
    POOL_ENTRIES(TexturePool),
    GR_NVN_ENTRY(TexturePoolRegisterTexture, register_texture),
    GR_NVN_ENTRY(TexturePoolRegisterImage, register_image),
    POOL_ENTRIES(SamplerPool),
    GR_NVN_ENTRY(SamplerPoolRegisterSampler, register_sampler),
    GR_NVN_ENTRY(SamplerPoolRegisterSamplerBuilder, register_builder),
    {0},
};
