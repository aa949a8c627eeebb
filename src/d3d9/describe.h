/* A device's state as text, in Direct3D's terms. */
#ifndef GR_D3D9_DESCRIBE_H
#define GR_D3D9_DESCRIBE_H

#include "d3d9/names.h"

/* A bit for each sampler that has a texture, and belongs to an enabled stage or is read by a shader. */
uint32_t gr_d3d9_samplers_in_use(const gr_d3d9_device *device);

/* Indented lines, each with its newline, for the state by which draws are grouped. */
void gr_d3d9_describe_draw(gr_d3d9_text *text, const gr_d3d9_device *device, const gr_d3d9_draw_call *call);

/* " NAME=VALUE" for the filters and addressing of a sampler, and its other states that are not the default. */
void gr_d3d9_describe_sampler(gr_d3d9_text *text, const gr_d3d9_device *device, uint32_t sampler);

/* "sampler 3", or "vertex sampler 0". */
void gr_d3d9_name_sampler(gr_d3d9_text *text, uint32_t sampler);

/* A run of slots. A single one comes with its value, if that is a number or an object. */
void gr_d3d9_describe_slots(gr_d3d9_text *text, gr_d3d9_slots slots, const void *values);

/* Whether slots of this array are described one by one. */
static inline bool gr_d3d9_is_state_array(gr_d3d9_array array) { return array <= GR_D3D9_ARRAY_SAMPLER; }

#endif
