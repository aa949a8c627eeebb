/* IDirect3DStateBlock9: a list of runs of slots, with their values. */
#ifndef GR_D3D9_BLOCK_H
#define GR_D3D9_BLOCK_H

#include "d3d9/slots.h"

typedef struct gr_d3d9_state_block gr_d3d9_state_block;

HRESULT gr_d3d9_state_block_record(gr_d3d9_state_block *block, gr_d3d9_slots slots, const void *values);

/* Ends any recording and forgets it. */
void gr_d3d9_state_block_abandon(gr_d3d9_device *device);

#endif
