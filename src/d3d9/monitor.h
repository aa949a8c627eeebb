/* What every method does on entry and on failure: take the lock, and keep the reason for a refusal. */
#ifndef GR_D3D9_MONITOR_H
#define GR_D3D9_MONITOR_H

#include "base/error.h"

#include <d3d9.h>
#include <pthread.h>

/* The member `monitor` of an IDirect3D9 or a device, which the macros below call its host. */
typedef struct gr_d3d9_monitor {
    pthread_mutex_t mutex;   /* recursive, since releasing private data runs the caller's code */
    bool shared;             /* several threads may call; otherwise there is no mutex */
    const char *function;    /* the method in progress, as `class_Method` */
    struct gr_d3d9_log *log; /* NULL: there is no trace */
    char message[600];
} gr_d3d9_monitor;

bool gr_d3d9_monitor_init(gr_d3d9_monitor *monitor, bool shared);
void gr_d3d9_monitor_destroy(gr_d3d9_monitor *monitor);

static inline gr_d3d9_monitor *gr_d3d9_enter(gr_d3d9_monitor *monitor, const char *function) {
    if (monitor->shared) pthread_mutex_lock(&monitor->mutex);
    monitor->function = function;
    return monitor;
}

static inline void gr_d3d9_leave(gr_d3d9_monitor *const *monitor) {
    if ((*monitor)->shared) pthread_mutex_unlock(&(*monitor)->mutex);
}

/* Holds the host's lock to the end of the block. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration */
#define GR_D3D9_ENTER(host)                                                                                            \
    gr_d3d9_monitor *entered __attribute__((cleanup(gr_d3d9_leave), unused)) = gr_d3d9_enter(&(host)->monitor, __func__)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Of the method in progress. */
const char *gr_d3d9_method_name(const gr_d3d9_monitor *monitor);

/* Every refused call passes through here. */
GR_PRINTF(2, 3) void gr_d3d9_refuse(gr_d3d9_monitor *monitor, const char *format, ...);

/* Keeps the message and gives `result`. A macro, so that analysers see the failure. */
#define GR_D3D9_REFUSE(host, result, ...) (gr_d3d9_refuse(&(host)->monitor, __VA_ARGS__), (result))
#define GR_D3D9_INVALID(host, ...) GR_D3D9_REFUSE(host, D3DERR_INVALIDCALL, __VA_ARGS__)
#define GR_D3D9_NO_MEMORY(host) GR_D3D9_REFUSE(host, E_OUTOFMEMORY, "out of memory")
#define GR_D3D9_MISSING(host, what) GR_D3D9_REFUSE(host, E_NOTIMPL, "goldrast does not implement %s", what)

/* Returns from the method if an argument is NULL. */
#define GR_D3D9_REQUIRE(host, pointer)                                                                                 \
    do {                                                                                                               \
        if (!(pointer)) return GR_D3D9_INVALID(host, "%s is NULL", #pointer);                                          \
    } while (0)

/* Returns from the caller unless the call succeeds. */
#define GR_D3D9_TRY(call)                                                                                              \
    do {                                                                                                               \
        HRESULT tried = (call);                                                                                        \
        if (FAILED(tried)) return tried;                                                                               \
    } while (0)

/* D3D_OK, or a refusal with the core's message. */
HRESULT gr_d3d9_result_of(gr_d3d9_monitor *monitor, gr_status status, const char *message);

#endif
