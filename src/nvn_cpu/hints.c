/* Entry points that change no result here, and so only check their object. Commands act in order and caches are
 * coherent, which meets every barrier. Tessellation levels and dilation matter only to draws that are refused. */
#include "nvn_cpu/command.h"
#include "nvn_cpu/entry.h"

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
    X(PushDebugGroup, NVNcommandBuffer *, uint32_t, const char *)                                                      \
    X(PushDebugGroupStatic, NVNcommandBuffer *, uint32_t, const char *)                                                \
    X(PushDebugGroupDynamic, NVNcommandBuffer *, uint32_t, const char *)                                               \
    X(PopDebugGroup, NVNcommandBuffer *)                                                                               \
    X(PopDebugGroupId, NVNcommandBuffer *, uint32_t)                                                                   \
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

static NVNboolean is_debugged(const NVNdevice *device) {
    gr_nvn_get("nvnDeviceIsExternalDebuggerAttached", GR_NVN_DEVICE, device);
    return false;
}

#define COMMAND_ENTRY(Name, ...) GR_NVN_ENTRY(CommandBuffer##Name, hint_##Name),
#define DEVICE_ENTRY(Name, ...) GR_NVN_ENTRY(Device##Name, hint_##Name),

const gr_nvn_entry gr_nvn_hints_entries[] = {
    COMMAND_HINTS(COMMAND_ENTRY) DEVICE_HINTS(DEVICE_ENTRY) FAST_CLEARS(DEVICE_ENTRY)
        GR_NVN_ENTRY(DeviceIsExternalDebuggerAttached, is_debugged),
    {0},
};
