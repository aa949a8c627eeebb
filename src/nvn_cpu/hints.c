/* Entry points that change no result here, and so only check their object. Commands act in order and caches are
 * coherent, which meets every barrier. Tessellation levels and dilation matter only to draws that are refused.
 * Debug groups become scopes. */
#include "nvn_cpu/command.h"
#include "nvn_cpu/entry.h"

#include <goldrast/inspect.h>
#include <string.h>

#define COMMAND_HINTS(X)                                                                                               \
    X(Barrier, NVNcommandBuffer *, int)                                                                                \
    X(SetTiledCacheAction, NVNcommandBuffer *, NVNtiledCacheAction)                                                    \
    X(SetTiledCacheTileSize, NVNcommandBuffer *, int, int)                                                             \
    X(DiscardColor, NVNcommandBuffer *, int)                                                                           \
    X(DiscardDepthStencil, NVNcommandBuffer *)                                                                         \
    X(ResolveDepthBuffer, NVNcommandBuffer *)                                                                          \
    X(SaveZCullData, NVNcommandBuffer *, NVNbufferAddress, size_t)                                                     \
    X(RestoreZCullData, NVNcommandBuffer *, NVNbufferAddress, size_t)                                                  \
    X(SetShaderScratchMemory, NVNcommandBuffer *, const NVNmemoryPool *, ptrdiff_t, size_t)                            \
    X(SetPatchSize, NVNcommandBuffer *, int)                                                                           \
    X(SetInnerTessellationLevels, NVNcommandBuffer *, const float *)                                                   \
    X(SetOuterTessellationLevels, NVNcommandBuffer *, const float *)                                                   \
    X(SetConservativeRasterDilate, NVNcommandBuffer *, float)                                                          \
    X(InsertDebugMarker, NVNcommandBuffer *, const char *)                                                             \
    X(InsertDebugMarkerStatic, NVNcommandBuffer *, uint32_t, const char *)                                             \
    X(InsertDebugMarkerDynamic, NVNcommandBuffer *, uint32_t, const char *)

#define DEVICE_HINTS(X)                                                                                                \
    X(SetIntermediateShaderCache, NVNdevice *, int)                                                                    \
    X(ApplyDeferredFinalizes, NVNdevice *, int)

#define FAST_CLEARS(X)                                                                                                 \
    X(RegisterFastClearColor, NVNdevice *, const float *, NVNformat)                                                   \
    X(RegisterFastClearColori, NVNdevice *, const int *, NVNformat)                                                    \
    X(RegisterFastClearColorui, NVNdevice *, const uint32_t *, NVNformat)                                              \
    X(RegisterFastClearDepth, NVNdevice *, float)

#define COMMAND_HINT(Name, ...)                                                                                        \
    static void hint_##Name(GR_NVN_IDLE_PARAMETERS(__VA_ARGS__)) { gr_nvn_is_recording("nvnCommandBuffer" #Name, p1); }
#define DEVICE_HINT(Name, ...)                                                                                         \
    static void hint_##Name(GR_NVN_IDLE_PARAMETERS(__VA_ARGS__)) { gr_nvn_get("nvnDevice" #Name, GR_NVN_DEVICE, p1); }
#define FAST_CLEAR(Name, ...)                                                                                          \
    static NVNboolean hint_##Name(GR_NVN_IDLE_PARAMETERS(__VA_ARGS__)) {                                               \
        return gr_nvn_get("nvnDevice" #Name, GR_NVN_DEVICE, p1) != NULL;                                               \
    }

COMMAND_HINTS(COMMAND_HINT)
DEVICE_HINTS(DEVICE_HINT)
FAST_CLEARS(FAST_CLEAR)

/* Groups that do not balance, or nest too deeply, are no fault of the queue. */
static gr_status run_push(gr_nvn_queue *queue, const void *name) {
    (void)gr_scope_begin(queue->device->context, name);
    return GR_OK;
}

static gr_status run_pop(gr_nvn_queue *queue, const void *nothing) {
    (void)nothing, (void)gr_scope_end(queue->device->context);
    return GR_OK;
}

static void push_group(const char *entry, NVNcommandBuffer *buffer, const char *name) {
    size_t length = name ? strnlen(name, GR_MAX_SCOPE_PATH + 1) : 0;
    char *copy = gr_nvn_record_note(entry, buffer, run_push, length + 1);
    if (copy && length) memcpy(copy, name, length);
}

#define PUSH(Name)                                                                                                     \
    static void hint_##Name(NVNcommandBuffer *buffer, uint32_t domain, const char *name) {                             \
        (void)domain, push_group("nvnCommandBuffer" #Name, buffer, name);                                              \
    }

PUSH(PushDebugGroup)
PUSH(PushDebugGroupStatic)
PUSH(PushDebugGroupDynamic)

static void pop_group(NVNcommandBuffer *buffer) {
    gr_nvn_record_note("nvnCommandBufferPopDebugGroup", buffer, run_pop, 0);
}

static void pop_group_by_id(NVNcommandBuffer *buffer, uint32_t domain) {
    (void)domain, gr_nvn_record_note("nvnCommandBufferPopDebugGroupId", buffer, run_pop, 0);
}

static NVNboolean is_debugged(const NVNdevice *device) {
    gr_nvn_get("nvnDeviceIsExternalDebuggerAttached", GR_NVN_DEVICE, device);
    return false;
}

#define COMMAND_ENTRY(Name, ...) GR_NVN_ENTRY(CommandBuffer##Name, hint_##Name),
#define DEVICE_ENTRY(Name, ...) GR_NVN_ENTRY(Device##Name, hint_##Name),

const gr_nvn_entry gr_nvn_hints_entries[] = {
    COMMAND_HINTS(COMMAND_ENTRY) DEVICE_HINTS(DEVICE_ENTRY) FAST_CLEARS(DEVICE_ENTRY)
        GR_NVN_ENTRY(DeviceIsExternalDebuggerAttached, is_debugged),
    GR_NVN_ENTRY(CommandBufferPushDebugGroup, hint_PushDebugGroup),
    GR_NVN_ENTRY(CommandBufferPushDebugGroupStatic, hint_PushDebugGroupStatic),
    GR_NVN_ENTRY(CommandBufferPushDebugGroupDynamic, hint_PushDebugGroupDynamic),
    GR_NVN_ENTRY(CommandBufferPopDebugGroup, pop_group),
    GR_NVN_ENTRY(CommandBufferPopDebugGroupId, pop_group_by_id),
    {0},
};
