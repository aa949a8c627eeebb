/* The state that state blocks cover, as numbered slots in arrays. Setters, recording, Capture and Apply all go
 * through here, so each piece of state has one way in and one way out. */
#ifndef GR_D3D9_SLOTS_H
#define GR_D3D9_SLOTS_H

#include "d3d9/device.h"

typedef enum gr_d3d9_array {
    GR_D3D9_ARRAY_RENDER,
    GR_D3D9_ARRAY_STAGE,   /* stage * GR_D3D9_STAGE_STATES + state */
    GR_D3D9_ARRAY_SAMPLER, /* sampler * GR_D3D9_SAMPLER_STATES + state */
    GR_D3D9_ARRAY_WORLD,
    GR_D3D9_ARRAY_VIEW,
    GR_D3D9_ARRAY_PROJECTION,
    GR_D3D9_ARRAY_TEXTURE_MATRIX,
    GR_D3D9_ARRAY_VIEWPORT,
    GR_D3D9_ARRAY_SCISSOR,
    GR_D3D9_ARRAY_MATERIAL,
    GR_D3D9_ARRAY_CLIP_PLANE,
    GR_D3D9_ARRAY_PATCH_SEGMENTS,
    GR_D3D9_ARRAY_PALETTE,
    GR_D3D9_ARRAY_VERTEX_FLOAT,
    GR_D3D9_ARRAY_VERTEX_INT,
    GR_D3D9_ARRAY_VERTEX_BOOL,
    GR_D3D9_ARRAY_PIXEL_FLOAT,
    GR_D3D9_ARRAY_PIXEL_INT,
    GR_D3D9_ARRAY_PIXEL_BOOL,

    /* These are read and written one slot at a time. */
    GR_D3D9_ARRAY_FREQUENCY,
    GR_D3D9_ARRAY_BINDING,      /* a gr_d3d9_binding for each GR_D3D9_BIND_ place */
    GR_D3D9_ARRAY_LIGHT,        /* a D3DLIGHT9 for any index */
    GR_D3D9_ARRAY_LIGHT_ENABLE, /* a BOOL for any index */
    GR_D3D9_ARRAYS,
} gr_d3d9_array;

/* A run of slots, which the caller has checked against the array's length. */
typedef struct gr_d3d9_slots {
    gr_d3d9_array array;
    uint32_t first, count;
} gr_d3d9_slots;

typedef struct gr_d3d9_binding {
    gr_d3d9_object *object;
    UINT offset, stride; /* of a stream */
} gr_d3d9_binding;

/* Bytes in the values of the slots. */
size_t gr_d3d9_slots_size(gr_d3d9_slots slots);

/* How many slots of an array of shader constants this device has. */
uint32_t gr_d3d9_constant_count(const gr_d3d9_device *device, gr_d3d9_array array);

void gr_d3d9_read(const gr_d3d9_device *device, gr_d3d9_slots slots, void *values);
HRESULT gr_d3d9_write(gr_d3d9_device *device, gr_d3d9_slots slots, const void *values);

/* What a setter does: records the values if a state block is being recorded, and otherwise writes them. */
HRESULT gr_d3d9_set(gr_d3d9_device *device, gr_d3d9_slots slots, const void *values);

/* The whole of a setter or getter, for `values` that come from the program. */
HRESULT gr_d3d9_set_checked(gr_d3d9_device *device, gr_d3d9_slots slots, const void *values);
HRESULT gr_d3d9_get_checked(gr_d3d9_device *device, gr_d3d9_slots slots, void *values);

static inline gr_d3d9_slots gr_d3d9_slot(gr_d3d9_array array, uint32_t index) {
    return (gr_d3d9_slots){array, index, 1};
}

/* bindings.c */
void gr_d3d9_bind(gr_d3d9_device *device, uint32_t place, const gr_d3d9_binding *binding);
HRESULT gr_d3d9_set_binding(gr_d3d9_device *device, uint32_t place, void *object);

/* lights.c. A light that was never named reads as the default one, disabled. */
gr_d3d9_light gr_d3d9_read_light(const gr_d3d9_device *device, DWORD index);
HRESULT gr_d3d9_write_light(gr_d3d9_device *device, DWORD index, const D3DLIGHT9 *light);
HRESULT gr_d3d9_enable_light(gr_d3d9_device *device, DWORD index, bool enabled);

/* defaults.c. Nothing may be bound. */
void gr_d3d9_set_defaults(gr_d3d9_device *device, bool has_depth);

/* What a render, stage or sampler state is on a new device that has no depth buffer. */
uint32_t gr_d3d9_default_state(gr_d3d9_array array, uint32_t index);

/* Whether a render state is part of a predefined state block. */
bool gr_d3d9_render_state_is_in(uint32_t state, D3DSTATEBLOCKTYPE type);

#endif
