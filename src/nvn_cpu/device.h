/* The device: one context, and one lock over it. */
#ifndef GR_NVN_DEVICE_H
#define GR_NVN_DEVICE_H

#include "nvn_cpu/object.h"

#include <pthread.h>
#include <stdatomic.h>

enum { GR_NVN_MAX_CALLBACKS = 8 };

typedef struct gr_nvn_callback {
    PFNNVNDEBUGCALLBACKPROC function;
    void *user;
} gr_nvn_callback;

struct gr_nvn_device {
    gr_nvn_object object;
    int flags;
    NVNwindowOriginMode origin;
    NVNdepthMode depth_mode;
    atomic_uint serials, debug_domains;

    pthread_mutex_t lock; /* recursive; held while commands run, and for any other use of the next group */
    gr_context *context;
    gr_error error;  /* why the running command failed */
    uint64_t ticks;  /* the GPU's clock, which counts commands */
    bool has_waited; /* a queue has been blocked */
    struct gr_nvn_claim *claims;
    size_t claim_count, claim_capacity;
    struct gr_nvn_memory *memory;
    struct gr_nvn_shader *shaders[256]; /* lists, by hash */

    pthread_mutex_t report_lock; /* over the rest */
    gr_nvn_callback callbacks[GR_NVN_MAX_CALLBACKS];
    atomic_uint error_count;
    char message[640];
};

static inline void gr_nvn_lock(gr_nvn_device *device) { pthread_mutex_lock(&device->lock); }
static inline void gr_nvn_unlock(gr_nvn_device *device) { pthread_mutex_unlock(&device->lock); }

/* The GPU address of a range in a pool. Takes the lock. Reports a failure, and then gives false. */
bool gr_nvn_locate(const char *entry, gr_nvn_device *device, const NVNmemoryPool *pool, ptrdiff_t offset, uint64_t size,
                   uint64_t *address);

/* Passes on what a call of the core gave, with its message in `device->error`. */
static inline gr_status gr_nvn_core(gr_nvn_device *device, gr_status status) {
    if (status == GR_OK) return GR_OK;
    return gr_fail(&device->error, status, "%s", gr_context_message(device->context));
}

#endif
