/* What <goldrast/d3d9.h> lets a program change about its draws: the fixed-point transform and painter's order. */
#ifndef GR_D3D9_OPTIONS_H
#define GR_D3D9_OPTIONS_H

#include "d3d9/device.h"

/* Takes a new device's options from the environment. */
HRESULT gr_d3d9_read_options(gr_d3d9_device *device);

/* These fill their fields of `call`, for a device that has the option on. The second may point it at `transform`, and
 * otherwise leaves a message. */
void gr_d3d9_choose_order(const gr_d3d9_device *device, gr_d3d9_draw_call *call);
void gr_d3d9_choose_transform(gr_d3d9_device *device, gr_d3d9_draw_call *call, gr_fixed_transform *transform);

#endif
