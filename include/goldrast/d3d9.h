/* What goldrast adds to Direct3D 9. The API itself comes from <d3d9.h>. */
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

/* Sets the threads, instruction set and frame folder of the devices that `direct3d` makes from now on.
 * The strings in `desc` must last until they are made. */
GR_API void gr_d3d9_configure(struct IDirect3D9 *direct3d, const gr_context_desc *desc);

/* The context that `device` draws with. It lives as long as the device. */
GR_API gr_context *gr_d3d9_device_context(struct IDirect3DDevice9 *device);

/* Ways of drawing that Direct3D lacks. A device starts with those that the environment names, and Reset keeps them. */
typedef struct gr_d3d9_options {
    /* Fixed-function positions go from the model to the screen in 16.16 integers. A draw that cannot is made in
     * floats, and leaves a message that says why. GOLDRAST_D3D9_TRANSFORM=fixed. */
    bool fixed_transform;
    /* Each unbroken run of draws that have a depth is drawn from the farthest to the nearest, and equal ones in the
     * order given. The depth of a fixed-function draw is that of its world matrix's origin. Pretransformed draws, and
     * those with a vertex shader, have none: they keep their place and end the run. GOLDRAST_D3D9_ORDER=painter. */
    bool painter_order;
} gr_d3d9_options;

GR_API void gr_d3d9_get_options(struct IDirect3DDevice9 *device, gr_d3d9_options *options);
GR_API void gr_d3d9_set_options(struct IDirect3DDevice9 *device, const gr_d3d9_options *options);

/* Gives later draws of every kind this depth in painter's order, in camera-space units. NULL ends that. */
GR_API void gr_d3d9_set_sort_depth(struct IDirect3DDevice9 *device, const float *depth);

#endif
