/* IDirect3D9: one adapter, and what it can do. */
#ifndef GR_D3D9_DIRECT3D_H
#define GR_D3D9_DIRECT3D_H

#include "d3d9/monitor.h"
#include "d3d9/platform.h"

#include <goldrast/context.h>

#include <stdatomic.h>

/* In bytes. Programs keep it in a signed 32-bit integer. */
enum { GR_D3D9_VIDEO_MEMORY = 2047 << 20 };

enum { GR_D3D9_MAX_PRIMITIVES = 0xffffff };

typedef struct gr_d3d9_direct3d {
    IDirect3D9Ex com;
    atomic_uint references;
    gr_d3d9_monitor monitor;
    bool ex;                      /* it was made by Direct3DCreate9Ex */
    gr_context_desc context_desc; /* for new devices */
    gr_error trace_error; /* why the trace that the environment asks for cannot be had, which fails CreateDevice */
    gr_d3d9_modes modes;  /* as they were at its creation */

    /* Told of this object, its devices and all theirs, as each is about to be freed. May be NULL. */
    void (*watcher)(void *user, void *object);
    void *watcher_user;
} gr_d3d9_direct3d;

static inline void gr_d3d9_announce_end(const gr_d3d9_direct3d *direct3d, void *object) {
    if (direct3d->watcher) direct3d->watcher(direct3d->watcher_user, object);
}

/* The display's modes in `format`, from the smallest. False past the last. */
bool gr_d3d9_adapter_mode(const gr_d3d9_direct3d *direct3d, D3DFORMAT format, UINT index, D3DDISPLAYMODE *mode);

void gr_d3d9_fill_caps(D3DCAPS9 *caps, D3DDEVTYPE type);

/* Gives a mode in the form of Direct3D 9Ex. Fails unless the caller has set its Size. */
HRESULT gr_d3d9_extend_mode(gr_d3d9_monitor *monitor, D3DDISPLAYMODE mode, D3DDISPLAYMODEEX *out);

/* Fails if there is a mode, and its size is not that of the back buffer. */
HRESULT gr_d3d9_check_full_screen_mode(gr_d3d9_monitor *monitor, const D3DPRESENT_PARAMETERS *parameters,
                                       const D3DDISPLAYMODEEX *mode);

/* The display format that shows a back buffer of this format full-screen: the same without alpha. */
D3DFORMAT gr_d3d9_display_format(D3DFORMAT back_buffer);

#endif
