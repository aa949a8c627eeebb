/* A device's trace of draws, samplers, times and state blocks. Except for the first two functions, the caller has
 * seen that `device->trace` is set. */
#ifndef GR_D3D9_TRACE_H
#define GR_D3D9_TRACE_H

#include "d3d9/slots.h"

/* Gives a new device a trace like that of its IDirect3D9, if that has one. */
HRESULT gr_d3d9_trace_inherit(gr_d3d9_device *device);

/* Writes what is left, and closes the log. */
void gr_d3d9_trace_end(gr_d3d9_device *device);

/* Makes a draw by calling `draw`, and gives its result. */
HRESULT gr_d3d9_trace_draw(gr_d3d9_device *device, const gr_d3d9_draw_call *call,
                           HRESULT (*draw)(gr_d3d9_device *, const gr_d3d9_draw_call *));

/* Ends the frame. Fails if timing found a failure of work that was put off, which Present would have found. */
HRESULT gr_d3d9_trace_present(gr_d3d9_device *device);

/* Notes that the method in progress acts on this block. False if blocks are not being traced. */
bool gr_d3d9_trace_block(const gr_d3d9_object *block, const char *suffix);

typedef enum gr_d3d9_listing {
    GR_D3D9_LIST_RECORDED, /* all the block's values */
    GR_D3D9_LIST_APPLIED,  /* the block's values, where the device has others */
    GR_D3D9_LIST_CAPTURED, /* the device's values, where the block has others */
} gr_d3d9_listing;

/* Lists one entry of a block, before it is applied or captured. */
void gr_d3d9_trace_slots(gr_d3d9_device *device, gr_d3d9_slots slots, const void *values, gr_d3d9_listing listing);

#endif
