/* The NVN objects that every case needs: a device, a queue, a command buffer, and one pool that is handed out in order.
 * After a failure every call here is harmless, and the first message is kept. */
#ifndef RUNNER_RIG_H
#define RUNNER_RIG_H

#include "files.h"

#include <goldrast/nvn.h>

typedef struct rig {
    NVNdevice device;
    NVNqueue queue;
    NVNmemoryPool pool;
    NVNcommandBuffer commands;
    NVNtexturePool textures;
    NVNsamplerPool samplers;
    uint8_t *block, *memory; /* as allocated, and from its first page boundary */
    size_t used, pool_bytes;
    int first_texture, first_sampler; /* after the reserved descriptors */
    bool has_device;
    gr_error error;
    uint64_t control[4096];
} rig;

typedef struct texture_shape {
    NVNtextureTarget target;
    NVNformat format;
    int width, height, depth, levels, flags;
} texture_shape;

/* Starts recording, with the descriptor pools set. `r` is zero. Close it even if this fails. */
void rig_open(rig *r, size_t pool_bytes);
void rig_close(rig *r);

static inline bool rig_failed(const rig *r) { return r->error.status != GR_OK; }

/* Copies bytes, or zeros for NULL, into the pool. */
NVNbufferRange rig_buffer(rig *r, const void *bytes, size_t size);
uint8_t *rig_bytes(const rig *r, NVNbufferRange range);

void rig_texture(rig *r, const texture_shape *shape, NVNtexture *texture);

/* Ends the recording, and runs it. */
void rig_submit(rig *r);

#endif
