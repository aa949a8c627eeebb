/* The device's life, modes, handles and debug callbacks. */
#include "nvn_cpu/device.h"
#include "nvn_cpu/accessors.h"
#include "nvn_cpu/memory.h"

#include <stdio.h>
#include <stdlib.h>

/* A device that fails to start has no callback, and no place of its own for a message. */
static _Thread_local char start_failure[600];

typedef struct builder {
    int flags;
} builder;

static void builder_defaults(NVNdeviceBuilder *opaque) { GR_NVN_STORE(opaque, (builder){0}); }
GR_NVN_SETTER(DeviceBuilder, NVNdeviceBuilder, builder, Flags, int, flags, true, value)

static gr_nvn_device *get(const char *entry, const NVNdevice *opaque) {
    return gr_nvn_get(entry, GR_NVN_DEVICE, opaque);
}

bool gr_nvn_locate(const char *entry, gr_nvn_device *device, const NVNmemoryPool *pool, ptrdiff_t offset, uint64_t size,
                   uint64_t *address) {
    gr_error error;
    gr_nvn_lock(device);
    gr_status status = gr_nvn_pool_address(device->memory, pool, offset, size, address, &error);
    gr_nvn_unlock(device);
    if (status != GR_OK) gr_nvn_report(device, entry, "%s", error.message);
    return status == GR_OK;
}

static void release(void *object) {
    gr_nvn_device *device = object;
    for (gr_nvn_kind kind = GR_NVN_QUEUE; kind < GR_NVN_KIND_COUNT; kind++) {
        gr_nvn_object *left = NULL;
        for (size_t cursor = 0; (left = gr_nvn_next(device, kind, &cursor));) gr_nvn_destroy(left);
    }
    if (device->memory) gr_nvn_memory_destroy(device->memory);
    gr_context_destroy(device->context);
    free(device->claims);
    pthread_mutex_destroy(&device->lock);
    pthread_mutex_destroy(&device->report_lock);
}

static gr_status start(gr_nvn_device *device, NVNdevice *opaque, gr_error *error) {
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&device->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    pthread_mutex_init(&device->report_lock, NULL);
    GR_TRY(gr_context_create(NULL, &device->context, error));
    device->memory = gr_nvn_memory_create(device->context);
    if (!device->memory || !gr_nvn_adopt(&device->object, device, GR_NVN_DEVICE, opaque))
        return gr_fail(error, GR_ERR_MEMORY, "out of memory for a device");
    device->object.release = release;
    return GR_OK;
}

static NVNboolean initialize(NVNdevice *opaque, const NVNdeviceBuilder *from) {
    const char *entry = "nvnDeviceInitialize";
    builder settings;
    if (!GR_NVN_LOAD(entry, settings, from) || !gr_nvn_given(NULL, entry, "device", opaque)) return false;
    gr_nvn_device *device = calloc(1, sizeof *device);
    gr_error error = {.message = "out of memory for a device"};
    if (device) {
        device->flags = settings.flags;
        if (start(device, opaque, &error) == GR_OK) return true;
        release(device);
        free(device);
    }
    (void)snprintf(start_failure, sizeof start_failure, "%s: %s", entry, error.message);
    return false;
}

GR_NVN_LIFE(Device, NVNdevice, GR_NVN_DEVICE)

static void install_callback(NVNdevice *opaque, PFNNVNDEBUGCALLBACKPROC function, void *user, NVNboolean enable) {
    const char *entry = "nvnDeviceInstallDebugCallback";
    gr_nvn_device *device = get(entry, opaque);
    if (!device) return;
    pthread_mutex_lock(&device->report_lock);
    gr_nvn_callback *vacant = NULL;
    for (size_t i = GR_NVN_MAX_CALLBACKS; i--;) {
        gr_nvn_callback *callback = &device->callbacks[i];
        if (callback->function == function && callback->user == user) callback->function = NULL;
        if (!callback->function) vacant = callback;
    }
    if (enable && vacant) *vacant = (gr_nvn_callback){function, user};
    pthread_mutex_unlock(&device->report_lock);
    if (enable && !vacant) gr_nvn_report(device, entry, "%d callbacks are installed already", GR_NVN_MAX_CALLBACKS);
}

static void set_origin(NVNdevice *opaque, NVNwindowOriginMode mode) {
    const char *entry = "nvnDeviceSetWindowOriginMode";
    gr_nvn_device *device = get(entry, opaque);
    if (device && gr_nvn_in_range(device, entry, "mode", mode, 0, 1)) device->origin = mode;
}

static NVNwindowOriginMode get_origin(const NVNdevice *opaque) {
    const gr_nvn_device *device = get("nvnDeviceGetWindowOriginMode", opaque);
    return device ? device->origin : NVN_WINDOW_ORIGIN_MODE_LOWER_LEFT;
}

static void set_depth_mode(NVNdevice *opaque, NVNdepthMode mode) {
    const char *entry = "nvnDeviceSetDepthMode";
    gr_nvn_device *device = get(entry, opaque);
    if (device && gr_nvn_in_range(device, entry, "mode", mode, 0, 1)) device->depth_mode = mode;
}

static NVNdepthMode get_depth_mode(const NVNdevice *opaque) {
    const gr_nvn_device *device = get("nvnDeviceGetDepthMode", opaque);
    return device ? device->depth_mode : NVN_DEPTH_MODE_NEAR_IS_MINUS_W;
}

static uint64_t make_handle(const char *entry, const NVNdevice *opaque, int texture, int sampler) {
    gr_nvn_device *device = get(entry, opaque);
    if (!device || !gr_nvn_in_range(device, entry, "texture id", texture, 0, (1 << GR_NVN_TEXTURE_ID_BITS) - 1) ||
        !gr_nvn_in_range(device, entry, "sampler id", sampler, 0, (1 << GR_NVN_SAMPLER_ID_BITS) - 1))
        return 0;
    return GR_NVN_HANDLE_MARK | (uint64_t)sampler << GR_NVN_TEXTURE_ID_BITS | (uint64_t)texture;
}

static NVNtextureHandle texture_handle(const NVNdevice *opaque, int texture, int sampler) {
    return make_handle("nvnDeviceGetTextureHandle", opaque, texture, sampler);
}

static NVNtextureHandle fetch_handle(const NVNdevice *opaque, int texture) {
    return make_handle("nvnDeviceGetTexelFetchHandle", opaque, texture, 0);
}

static NVNimageHandle image_handle(const NVNdevice *opaque, int texture) {
    return make_handle("nvnDeviceGetImageHandle", opaque, texture, 0);
}

static NVNseparateTextureHandle separate_texture(const NVNdevice *opaque, int texture) {
    return (NVNseparateTextureHandle){make_handle("nvnDeviceGetSeparateTextureHandle", opaque, texture, 0)};
}

static NVNseparateSamplerHandle separate_sampler(const NVNdevice *opaque, int sampler) {
    return (NVNseparateSamplerHandle){make_handle("nvnDeviceGetSeparateSamplerHandle", opaque, 0, sampler)};
}

static NVNdebugDomainId generate_domain(const NVNdevice *opaque, const char *name) {
    (void)name;
    gr_nvn_device *device = get("nvnDeviceGenerateDebugDomainId", opaque);
    return device ? (NVNdebugDomainId)++device->debug_domains : 0;
}

static void walk(const NVNdevice *opaque, NVNdebugObjectType type, PFNNVNWALKDEBUGDATABASECALLBACKPROC visit,
                 void *user) {
    static const gr_nvn_kind kinds[] = {
        [NVN_DEBUG_OBJECT_TYPE_WINDOW] = GR_NVN_WINDOW,
        [NVN_DEBUG_OBJECT_TYPE_QUEUE] = GR_NVN_QUEUE,
        [NVN_DEBUG_OBJECT_TYPE_COMMAND_BUFFER] = GR_NVN_COMMAND_BUFFER,
        [NVN_DEBUG_OBJECT_TYPE_MEMORY_POOL] = GR_NVN_MEMORY_POOL,
        [NVN_DEBUG_OBJECT_TYPE_SYNC] = GR_NVN_SYNC,
        [NVN_DEBUG_OBJECT_TYPE_PROGRAM] = GR_NVN_PROGRAM,
        [NVN_DEBUG_OBJECT_TYPE_TEXTURE_POOL] = GR_NVN_TEXTURE_POOL,
        [NVN_DEBUG_OBJECT_TYPE_SAMPLER_POOL] = GR_NVN_SAMPLER_POOL,
    };
    const char *entry = "nvnDeviceWalkDebugDatabase";
    gr_nvn_device *device = get(entry, opaque);
    if (!device) return;
    if (!visit || (size_t)type >= GR_COUNT_OF(kinds) || !kinds[type]) {
        gr_nvn_report(device, entry, "the callback is NULL, or %d is no NVNdebugObjectType", (int)type);
        return;
    }
    const gr_nvn_object *object = NULL;
    for (size_t cursor = 0; (object = gr_nvn_next(device, kinds[type], &cursor));) visit(object->opaque, user);
}

const char *gr_nvn_device_message(const NVNdevice *device) {
    const gr_nvn_device *self = gr_nvn_held(GR_NVN_DEVICE, device);
    return self ? self->message : start_failure;
}

uint32_t gr_nvn_device_error_count(const NVNdevice *device) {
    const gr_nvn_device *self = gr_nvn_held(GR_NVN_DEVICE, device);
    return self ? self->error_count : 0;
}

gr_context *gr_nvn_device_context(const NVNdevice *device) {
    const gr_nvn_device *self = gr_nvn_held(GR_NVN_DEVICE, device);
    return self ? self->context : NULL;
}

const gr_nvn_entry gr_nvn_device_entries[] = {
    GR_NVN_ENTRY(DeviceBuilderSetDefaults, builder_defaults),
    GR_NVN_SET_ENTRY(DeviceBuilder, Flags),
    GR_NVN_ENTRY(DeviceInitialize, initialize),
    GR_NVN_LIFE_ENTRIES(Device),
    GR_NVN_ENTRY(DeviceGetProcAddress, gr_nvn_get_proc_address),
    GR_NVN_ENTRY(DeviceInstallDebugCallback, install_callback),
    GR_NVN_ENTRY(DeviceSetWindowOriginMode, set_origin),
    GR_NVN_ENTRY(DeviceGetWindowOriginMode, get_origin),
    GR_NVN_ENTRY(DeviceSetDepthMode, set_depth_mode),
    GR_NVN_ENTRY(DeviceGetDepthMode, get_depth_mode),
    GR_NVN_ENTRY(DeviceGetTextureHandle, texture_handle),
    GR_NVN_ENTRY(DeviceGetTexelFetchHandle, fetch_handle),
    GR_NVN_ENTRY(DeviceGetImageHandle, image_handle),
    GR_NVN_ENTRY(DeviceGetSeparateTextureHandle, separate_texture),
    GR_NVN_ENTRY(DeviceGetSeparateSamplerHandle, separate_sampler),
    GR_NVN_ENTRY(DeviceGenerateDebugDomainId, generate_domain),
    GR_NVN_ENTRY(DeviceWalkDebugDatabase, walk),
    {0},
};
