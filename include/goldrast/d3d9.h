/* What goldrast adds to Direct3D 9. The API itself comes from <d3d9.h>.
 * d3d9.dll exports all of this but gr_ddraw_message and gr_d3d9_device_context, which need the rest of the library. */
#ifndef GOLDRAST_D3D9_H
#define GOLDRAST_D3D9_H

#include "context.h"

struct IDirect3D9;
struct IDirect3DDevice9;
struct IDirectDraw7;

/* Why the last refused call on this object failed, or "".
 * The text starts with the method's name, and holds until the next refusal. */
GR_API const char *gr_d3d9_message(struct IDirect3D9 *direct3d);

/* The same, for a device and all its resources. */
GR_API const char *gr_d3d9_device_message(struct IDirect3DDevice9 *device);

/* The same, for DirectDraw. */
GR_API const char *gr_ddraw_message(struct IDirectDraw7 *ddraw);

/* Sets the threads, instruction set, frame dumps and frame limit of the devices that `direct3d` makes from now on.
 * The strings in `desc` must last until they are made. */
GR_API void gr_d3d9_configure(struct IDirect3D9 *direct3d, const gr_context_desc *desc);

/* The context that `device` draws with. It lives as long as the device. */
GR_API gr_context *gr_d3d9_device_context(struct IDirect3DDevice9 *device);

/* gr_scope_begin and gr_scope_end on the device's context, under its lock. The events of D3DPERF_BeginEvent that are
 * open on the drawing thread are scopes too, inside these. */
GR_API gr_status gr_d3d9_scope_begin(struct IDirect3DDevice9 *device, const char *name);
GR_API gr_status gr_d3d9_scope_end(struct IDirect3DDevice9 *device);

/* Ways of drawing that Direct3D lacks. A device starts with those that the environment names, and Reset keeps them. */
typedef struct gr_d3d9_options {
    /* Fixed-function positions go from the model to the screen in 16.16 integers. A draw that cannot is made in
     * floats, and leaves a message that says why. GOLDRAST_D3D9_TRANSFORM=fixed. */
    bool fixed_transform;
    /* Each unbroken run of draws that have a depth is drawn from the farthest to the nearest, and equal ones in the
     * order given. The depth of a fixed-function draw is that of its world matrix's origin. Pretransformed draws, and
     * those with a vertex shader, have none: they keep their place and end the run. GOLDRAST_D3D9_ORDER=painter. */
    bool painter_order;
    uint64_t reserved[2];
} gr_d3d9_options;

GR_API void gr_d3d9_get_options(struct IDirect3DDevice9 *device, gr_d3d9_options *options);
/* A failure changes nothing, and leaves its cause in gr_d3d9_device_message. */
GR_API gr_status gr_d3d9_set_options(struct IDirect3DDevice9 *device, const gr_d3d9_options *options);

/* Gives later draws of every kind this depth in painter's order, in camera-space units. NULL ends that. */
GR_API void gr_d3d9_set_sort_depth(struct IDirect3DDevice9 *device, const float *depth);

/* What a trace holds. docs/diagnostics.md shows each. */
enum {
    GR_D3D9_TRACE_DRAWS = 1 << 0,    /* each frame's draws, grouped by state */
    GR_D3D9_TRACE_REFUSALS = 1 << 1, /* each distinct refusal, and their tally; in every frame, whatever the range */
    GR_D3D9_TRACE_BLOCKS = 1 << 2,   /* what state blocks record, capture and apply */
    GR_D3D9_TRACE_SAMPLERS = 1 << 3, /* each distinct sampler state that a draw uses */
    GR_D3D9_TRACE_TIMES = 1 << 4,    /* the time of each draw */
    GR_D3D9_TRACE_ALL = (1 << 5) - 1,
};

typedef struct gr_d3d9_trace_desc {
    uint32_t topics; /* GR_D3D9_TRACE_ bits; 0: no trace */

    /* Exactly one of these takes the text. */
    const char *path; /* a file to append to; "-" is standard error */
    /* Gets one line, with no newline. It is called inside a method, and must not call Direct3D. */
    void (*write)(void *user, const char *line);
    void *user;

    uint32_t first_frame; /* a device's frames are counted from 0, and each Present ends one */
    uint32_t frame_count; /* the length of the range; 0: it has no end */
    uint32_t interval;    /* of the range, every Nth frame from the first is traced; 0: every one */

    uint64_t reserved[4];
} gr_d3d9_trace_desc;

/* Traces `direct3d` and the devices that it makes from now on, in place of what GOLDRAST_D3D9_TRACE asks for.
 * NULL ends its trace. A failure changes nothing. */
GR_API gr_status gr_d3d9_set_trace(struct IDirect3D9 *direct3d, const gr_d3d9_trace_desc *desc, gr_error *error);

/* The same for one device, at any time. Its old trace ends as it would at the last Release. */
GR_API gr_status gr_d3d9_set_device_trace(struct IDirect3DDevice9 *device, const gr_d3d9_trace_desc *desc,
                                          gr_error *error);

/* Adds to the device's refusals one that a layer above it made, if they are being traced. */
GR_API void gr_d3d9_trace_refusal(struct IDirect3DDevice9 *device, const char *message);

/* Writes the draws of the frame so far, and the tally of refusals. Fails if any of the trace has been lost. */
GR_API gr_status gr_d3d9_report_trace(struct IDirect3DDevice9 *device, gr_error *error);

#endif
