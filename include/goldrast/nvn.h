/* NVN, the Switch's graphics API, with the names, values and sizes that are publicly known. See docs/nvn.md.
 * After gr_nvn_load, or nvnLoadCProcs, each entry point of nvn_procs.h is a function: nvnQueueFinish(&queue). */
#ifndef GOLDRAST_NVN_H
#define GOLDRAST_NVN_H

#include "context.h"
#include "image.h"
#include "nvn_enums.h"

typedef uint8_t NVNboolean;
typedef uint64_t NVNbufferAddress, NVNtextureAddress, NVNcommandHandle, NVNtextureHandle, NVNimageHandle;
typedef int NVNdebugDomainId, NVNstorageClass;
typedef void *NVNnativeWindow, *NVNsubroutineLinkageMapPtr;

enum { NVN_FALSE, NVN_TRUE };

/* The application gives each object its memory, at any alignment. */
#define GR_NVN_OPAQUE(name, size)                                                                                      \
    typedef struct name {                                                                                              \
        char reserved[size];                                                                                           \
    } name

GR_NVN_OPAQUE(NVNblendState, 8);
GR_NVN_OPAQUE(NVNbuffer, 48);
GR_NVN_OPAQUE(NVNbufferBuilder, 64);
GR_NVN_OPAQUE(NVNchannelMaskState, 4);
GR_NVN_OPAQUE(NVNcolorState, 4);
GR_NVN_OPAQUE(NVNcommandBuffer, 160);
GR_NVN_OPAQUE(NVNdepthStencilState, 8);
GR_NVN_OPAQUE(NVNdevice, 12288);
GR_NVN_OPAQUE(NVNdeviceBuilder, 64);
GR_NVN_OPAQUE(NVNevent, 64);
GR_NVN_OPAQUE(NVNeventBuilder, 32);
GR_NVN_OPAQUE(NVNmemoryPool, 256);
GR_NVN_OPAQUE(NVNmemoryPoolBuilder, 64);
GR_NVN_OPAQUE(NVNmultisampleState, 24);
GR_NVN_OPAQUE(NVNpolygonState, 4);
GR_NVN_OPAQUE(NVNprogram, 192);
GR_NVN_OPAQUE(NVNqueue, 8192);
GR_NVN_OPAQUE(NVNqueueBuilder, 64);
GR_NVN_OPAQUE(NVNsampler, 48);
GR_NVN_OPAQUE(NVNsamplerBuilder, 96);
GR_NVN_OPAQUE(NVNsamplerPool, 32);
GR_NVN_OPAQUE(NVNsync, 64);
GR_NVN_OPAQUE(NVNtexture, 192);
GR_NVN_OPAQUE(NVNtextureBuilder, 128);
GR_NVN_OPAQUE(NVNtexturePool, 32);
GR_NVN_OPAQUE(NVNtextureView, 40);
GR_NVN_OPAQUE(NVNvertexAttribState, 4);
GR_NVN_OPAQUE(NVNvertexStreamState, 8);
GR_NVN_OPAQUE(NVNwindow, 384);
GR_NVN_OPAQUE(NVNwindowBuilder, 64);

/* No public source gives the members of these, and nothing here reads or writes them. */
GR_NVN_OPAQUE(NVNdrawTextureRegion, 1);
GR_NVN_OPAQUE(NVNqueueErrorInfo, 1);
GR_NVN_OPAQUE(NVNtextureSparseTileLayout, 1);

typedef struct NVNbufferRange {
    NVNbufferAddress address;
    uint64_t size;
} NVNbufferRange;

typedef struct NVNcopyRegion {
    int xoffset, yoffset, zoffset, width, height, depth;
} NVNcopyRegion;

typedef struct NVNcounterData {
    uint64_t counter, timestamp;
} NVNcounterData;

typedef struct NVNmappingRequest {
    NVNmemoryPool *physicalPool; /* NULL unmaps the range */
    ptrdiff_t physicalOffset, virtualOffset;
    size_t size;
    NVNstorageClass storageClass;
} NVNmappingRequest;

typedef struct NVNpackagedTextureLayout {
    unsigned char layout[8];
} NVNpackagedTextureLayout;

typedef struct NVNrectangle {
    int x, y, width, height;
} NVNrectangle;

typedef struct NVNseparateSamplerHandle {
    uint64_t value;
} NVNseparateSamplerHandle;

typedef struct NVNseparateTextureHandle {
    uint64_t value;
} NVNseparateTextureHandle;

typedef struct NVNshaderData {
    NVNbufferAddress data;
    const void *control;
} NVNshaderData;

typedef void (*PFNNVNGENERICFUNCPTRPROC)(void);
typedef PFNNVNGENERICFUNCPTRPROC (*PFNNVNBOOTSTRAPLOADERPROC)(const char *name);
typedef void (*PFNNVNCOMMANDBUFFERMEMORYCALLBACKPROC)(NVNcommandBuffer *buffer, NVNcommandBufferMemoryEvent event,
                                                      size_t least_size, void *user);
typedef void (*PFNNVNDEBUGCALLBACKPROC)(NVNdebugCallbackSource source, NVNdebugCallbackType type, int id,
                                        NVNdebugCallbackSeverity severity, const unsigned char *message, void *user);
typedef void (*PFNNVNWALKDEBUGDATABASECALLBACKPROC)(void *object, void *user);

/* A list of up to 8 types as parameters p1, p2 and so on, and as those arguments. */
#define GR_NVN_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define GR_NVN_EACH(m, ...)                                                                                            \
    GR_NVN_NINTH(__VA_ARGS__, GR_NVN_8, GR_NVN_7, GR_NVN_6, GR_NVN_5, GR_NVN_4, GR_NVN_3, GR_NVN_2, GR_NVN_1, 0)       \
    (m, __VA_ARGS__)
#define GR_NVN_1(m, a) m(a, p1)
#define GR_NVN_2(m, a, b) GR_NVN_1(m, a), m(b, p2)
#define GR_NVN_3(m, a, b, c) GR_NVN_2(m, a, b), m(c, p3)
#define GR_NVN_4(m, a, b, c, d) GR_NVN_3(m, a, b, c), m(d, p4)
#define GR_NVN_5(m, a, b, c, d, e) GR_NVN_4(m, a, b, c, d), m(e, p5)
#define GR_NVN_6(m, a, b, c, d, e, f) GR_NVN_5(m, a, b, c, d, e), m(f, p6)
#define GR_NVN_7(m, a, b, c, d, e, f, g) GR_NVN_6(m, a, b, c, d, e, f), m(g, p7)
#define GR_NVN_8(m, a, b, c, d, e, f, g, h) GR_NVN_7(m, a, b, c, d, e, f, g), m(h, p8)
#define GR_NVN_PARAMETER(type, name) type name
#define GR_NVN_ARGUMENT(type, name) name

#define GR_NVN_DECLARE(result, give, name, NAME, ...)                                                                  \
    typedef result (*PFNNVN##NAME##PROC)(__VA_ARGS__);                                                                 \
    GR_API PFNNVN##NAME##PROC pfnc_nvn##name;                                                                          \
    static inline result nvn##name(GR_NVN_EACH(GR_NVN_PARAMETER, __VA_ARGS__)) {                                       \
        give pfnc_nvn##name(GR_NVN_EACH(GR_NVN_ARGUMENT, __VA_ARGS__));                                                \
    }
#define GR_NVN_PROC(...) GR_NVN_DECLARE(void, , __VA_ARGS__)
#define GR_NVN_FUNC(result, ...) GR_NVN_DECLARE(result, return, __VA_ARGS__)
#include "nvn_procs.h"

/* Gives any entry point, as nvnDeviceGetProcAddress does; NULL for a name that nvn_procs.h lacks. */
GR_API PFNNVNGENERICFUNCPTRPROC nvnBootstrapLoader(const char *name);

/* Fills every pfnc_ pointer. `device` may be NULL. */
GR_API void nvnLoadCProcs(const NVNdevice *device, PFNNVNDEVICEGETPROCADDRESSPROC get_address);

/* The rest is goldrast's own. */

/* nvnLoadCProcs with the loader's nvnDeviceGetProcAddress. */
GR_API void gr_nvn_load(void);

/* The device's last error, or "", and how many it has had. Both are kept with or without a debug callback.
 * After nvnDeviceInitialize fails, the message says why. */
GR_API const char *gr_nvn_device_message(const NVNdevice *device);
GR_API uint32_t gr_nvn_device_error_count(const NVNdevice *device);

/* The context that the device draws with; NULL if it is not initialised. */
GR_API gr_context *gr_nvn_device_context(const NVNdevice *device);

/* The frame that the window last presented, cropped and top row first, until the next one; NULL if there is none. */
GR_API const gr_image *gr_nvn_window_frame(const NVNwindow *window);

#endif
