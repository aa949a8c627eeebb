/* Direct3D's names for states and their values, without prefixes such as D3DRS_. */
#ifndef GR_D3D9_NAMES_H
#define GR_D3D9_NAMES_H

#include "d3d9/slots.h"
#include "d3d9/text.h"

/* How many states the device, one stage or one sampler has in the array of render, stage or sampler states. */
static inline uint32_t gr_d3d9_states_in_unit(gr_d3d9_array array) {
    if (array == GR_D3D9_ARRAY_RENDER) return GR_D3D9_RENDER_STATES;
    return array == GR_D3D9_ARRAY_STAGE ? GR_D3D9_STAGE_STATES : GR_D3D9_SAMPLER_STATES;
}

/* " NAME=VALUE", for a slot of one of those three arrays. */
void gr_d3d9_append_state(gr_d3d9_text *text, gr_d3d9_array array, uint32_t index, uint32_t value);

/* " USAGE0=TYPE@stream+offset" */
void gr_d3d9_append_element(gr_d3d9_text *text, const D3DVERTEXELEMENT9 *element);

void gr_d3d9_append_primitive(gr_d3d9_text *text, D3DPRIMITIVETYPE type);
void gr_d3d9_append_float(gr_d3d9_text *text, uint32_t bits);

#endif
