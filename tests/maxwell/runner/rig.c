#include "rig.h"

#include <stdlib.h>

enum { PAGE = 4096, COMMAND_BYTES = 64 << 10, BUFFER_ALIGNMENT = 256, DESCRIPTORS = 16 };

static void keep_message(NVNdebugCallbackSource source, NVNdebugCallbackType type, int id,
                         NVNdebugCallbackSeverity severity, const unsigned char *message, void *user) {
    rig *r = user;
    (void)source, (void)id, (void)severity;
    if (type == NVN_DEBUG_CALLBACK_TYPE_API_ERROR && !rig_failed(r))
        gr_error_set(&r->error, GR_ERR_INVALID, "%s", (const char *)message);
}

static ptrdiff_t reserve(rig *r, size_t size, size_t alignment) {
    size_t at = gr_round_up(r->used, alignment);
    if (!rig_failed(r) && at + size > r->pool_bytes)
        gr_error_set(&r->error, GR_ERR_LIMIT, "the case needs more than %zu bytes of memory", r->pool_bytes);
    if (rig_failed(r)) return 0;
    r->used = at + size;
    return (ptrdiff_t)at;
}

static int device_integer(const rig *r, NVNdeviceInfo name) {
    int value = 0;
    nvnDeviceGetInteger(&r->device, name, &value);
    return value;
}

static void open_pools(rig *r) {
    NVNmemoryPoolBuilder builder;
    nvnMemoryPoolBuilderSetDefaults(&builder);
    nvnMemoryPoolBuilderSetDevice(&builder, &r->device);
    nvnMemoryPoolBuilderSetFlags(&builder, NVN_MEMORY_POOL_FLAGS_CPU_UNCACHED | NVN_MEMORY_POOL_FLAGS_GPU_CACHED |
                                               NVN_MEMORY_POOL_FLAGS_SHADER_CODE);
    nvnMemoryPoolBuilderSetStorage(&builder, r->memory, r->pool_bytes);
    nvnMemoryPoolInitialize(&r->pool, &builder);

    r->first_texture = device_integer(r, NVN_DEVICE_INFO_RESERVED_TEXTURE_DESCRIPTORS);
    r->first_sampler = device_integer(r, NVN_DEVICE_INFO_RESERVED_SAMPLER_DESCRIPTORS);
    int textures = r->first_texture + DESCRIPTORS, samplers = r->first_sampler + DESCRIPTORS;
    int texture_bytes = textures * device_integer(r, NVN_DEVICE_INFO_TEXTURE_DESCRIPTOR_SIZE);
    int sampler_bytes = samplers * device_integer(r, NVN_DEVICE_INFO_SAMPLER_DESCRIPTOR_SIZE);
    nvnTexturePoolInitialize(&r->textures, &r->pool, reserve(r, (size_t)texture_bytes, BUFFER_ALIGNMENT), textures);
    nvnSamplerPoolInitialize(&r->samplers, &r->pool, reserve(r, (size_t)sampler_bytes, BUFFER_ALIGNMENT), samplers);
}

void rig_open(rig *r, size_t pool_bytes) {
    r->pool_bytes = pool_bytes;
    gr_nvn_load();
    NVNdeviceBuilder device;
    nvnDeviceBuilderSetDefaults(&device);
    nvnDeviceBuilderSetFlags(&device, NVN_DEVICE_FLAG_DEBUG_ENABLE);
    r->block = malloc(r->pool_bytes + PAGE); /* Windows has no aligned_alloc */
    r->memory = r->block ? r->block + (PAGE - (uintptr_t)r->block % PAGE) : NULL;
    r->has_device = r->memory && nvnDeviceInitialize(&r->device, &device);
    if (!r->has_device) {
        gr_error_set(&r->error, GR_ERR_INVALID, "no device: %s",
                     r->memory ? gr_nvn_device_message(&r->device) : "out of memory");
        return;
    }
    memset(r->memory, 0, r->pool_bytes);
    nvnDeviceInstallDebugCallback(&r->device, keep_message, r, NVN_TRUE);
    nvnDeviceSetWindowOriginMode(&r->device, NVN_WINDOW_ORIGIN_MODE_UPPER_LEFT);
    nvnDeviceSetDepthMode(&r->device, NVN_DEPTH_MODE_NEAR_IS_ZERO);
    NVNqueueBuilder queue;
    nvnQueueBuilderSetDefaults(&queue);
    nvnQueueBuilderSetDevice(&queue, &r->device);
    nvnQueueInitialize(&r->queue, &queue);
    open_pools(r);

    nvnCommandBufferInitialize(&r->commands, &r->device);
    nvnCommandBufferAddCommandMemory(&r->commands, &r->pool, reserve(r, COMMAND_BYTES, PAGE), COMMAND_BYTES);
    nvnCommandBufferAddControlMemory(&r->commands, r->control, sizeof r->control);
    nvnCommandBufferBeginRecording(&r->commands);
    nvnCommandBufferSetTexturePool(&r->commands, &r->textures);
    nvnCommandBufferSetSamplerPool(&r->commands, &r->samplers);
}

/* The device takes its objects with it. */
void rig_close(rig *r) {
    if (r->has_device) nvnDeviceFinalize(&r->device);
    free(r->block);
}

NVNbufferRange rig_buffer(rig *r, const void *bytes, size_t size) {
    ptrdiff_t at = reserve(r, size, BUFFER_ALIGNMENT);
    if (rig_failed(r)) return (NVNbufferRange){0};
    if (bytes) memcpy(r->memory + at, bytes, size);
    return (NVNbufferRange){nvnMemoryPoolGetBufferAddress(&r->pool) + (size_t)at, size};
}

uint8_t *rig_bytes(const rig *r, NVNbufferRange range) {
    return r->memory + (range.address - nvnMemoryPoolGetBufferAddress(&r->pool));
}

void rig_texture(rig *r, const texture_shape *shape, NVNtexture *texture) {
    NVNtextureBuilder builder;
    nvnTextureBuilderSetDefaults(&builder);
    nvnTextureBuilderSetDevice(&builder, &r->device);
    nvnTextureBuilderSetFlags(&builder, shape->flags);
    nvnTextureBuilderSetTarget(&builder, shape->target);
    nvnTextureBuilderSetFormat(&builder, shape->format);
    nvnTextureBuilderSetSize3D(&builder, shape->width, shape->height, shape->depth);
    nvnTextureBuilderSetLevels(&builder, shape->levels);
    size_t size = nvnTextureBuilderGetStorageSize(&builder), alignment = nvnTextureBuilderGetStorageAlignment(&builder);
    nvnTextureBuilderSetStorage(&builder, &r->pool, reserve(r, size, alignment));
    nvnTextureInitialize(texture, &builder);
}

void rig_submit(rig *r) {
    NVNcommandHandle handle = nvnCommandBufferEndRecording(&r->commands);
    if (rig_failed(r)) return;
    nvnQueueSubmitCommands(&r->queue, 1, &handle);
    nvnQueueFinish(&r->queue);
}
