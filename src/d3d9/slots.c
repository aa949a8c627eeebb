#include "d3d9/slots.h"

#include "d3d9/block.h"

typedef struct array_info {
    size_t size;    /* of a slot */
    size_t offset;  /* of the array in the device, if it is plain memory */
    uint32_t dirty; /* what a change raises */
} array_info;

#define IN_DEVICE(first_slot) sizeof(((gr_d3d9_device *)0)->first_slot), offsetof(gr_d3d9_device, first_slot)

static const array_info arrays[GR_D3D9_ARRAYS] = {
    [GR_D3D9_ARRAY_RENDER] = {IN_DEVICE(state.render[0]), 0},
    [GR_D3D9_ARRAY_STAGE] = {IN_DEVICE(state.stages[0][0]), GR_D3D9_DIRTY_STAGES},
    [GR_D3D9_ARRAY_SAMPLER] = {IN_DEVICE(state.samplers[0][0]), 0},
    [GR_D3D9_ARRAY_WORLD] = {IN_DEVICE(state.world[0]), GR_D3D9_DIRTY_WORLD},
    [GR_D3D9_ARRAY_VIEW] = {IN_DEVICE(state.view), GR_D3D9_DIRTY_VIEW},
    [GR_D3D9_ARRAY_PROJECTION] = {IN_DEVICE(state.projection), GR_D3D9_DIRTY_PROJECTION},
    [GR_D3D9_ARRAY_TEXTURE_MATRIX] = {IN_DEVICE(state.texture_matrices[0]), GR_D3D9_DIRTY_TEXTURE_MATRIX},
    [GR_D3D9_ARRAY_VIEWPORT] = {IN_DEVICE(state.viewport), GR_D3D9_DIRTY_VIEWPORT},
    [GR_D3D9_ARRAY_SCISSOR] = {IN_DEVICE(state.scissor), GR_D3D9_DIRTY_VIEWPORT},
    [GR_D3D9_ARRAY_MATERIAL] = {IN_DEVICE(state.material), GR_D3D9_DIRTY_MATERIAL},
    [GR_D3D9_ARRAY_CLIP_PLANE] = {IN_DEVICE(state.clip_planes[0]), GR_D3D9_DIRTY_CLIP_PLANES},
    [GR_D3D9_ARRAY_PATCH_SEGMENTS] = {IN_DEVICE(patch_segments), 0},
    [GR_D3D9_ARRAY_PALETTE] = {IN_DEVICE(current_palette), 0},
    [GR_D3D9_ARRAY_VERTEX_FLOAT] = {IN_DEVICE(state.vertex_floats[0]), GR_D3D9_DIRTY_VERTEX_CONSTANTS},
    [GR_D3D9_ARRAY_VERTEX_INT] = {IN_DEVICE(state.vertex_ints[0]), GR_D3D9_DIRTY_VERTEX_CONSTANTS},
    [GR_D3D9_ARRAY_VERTEX_BOOL] = {IN_DEVICE(state.vertex_bools[0]), GR_D3D9_DIRTY_VERTEX_CONSTANTS},
    [GR_D3D9_ARRAY_PIXEL_FLOAT] = {IN_DEVICE(state.pixel_floats[0]), GR_D3D9_DIRTY_PIXEL_CONSTANTS},
    [GR_D3D9_ARRAY_PIXEL_INT] = {IN_DEVICE(state.pixel_ints[0]), GR_D3D9_DIRTY_PIXEL_CONSTANTS},
    [GR_D3D9_ARRAY_PIXEL_BOOL] = {IN_DEVICE(state.pixel_bools[0]), GR_D3D9_DIRTY_PIXEL_CONSTANTS},
    [GR_D3D9_ARRAY_FREQUENCY] = {IN_DEVICE(state.streams[0].frequency), GR_D3D9_DIRTY_STREAMS},
    [GR_D3D9_ARRAY_BINDING] = {sizeof(gr_d3d9_binding), 0, 0},
    [GR_D3D9_ARRAY_LIGHT] = {sizeof(D3DLIGHT9), 0, 0},
    [GR_D3D9_ARRAY_LIGHT_ENABLE] = {sizeof(BOOL), 0, 0},
};

size_t gr_d3d9_slots_size(gr_d3d9_slots slots) { return arrays[slots.array].size * slots.count; }

static size_t offset_of(gr_d3d9_slots slots) {
    const array_info *array = &arrays[slots.array];
    size_t stride = slots.array == GR_D3D9_ARRAY_FREQUENCY ? sizeof(gr_d3d9_bound_stream) : array->size;
    return array->offset + slots.first * stride;
}

uint32_t gr_d3d9_constant_count(const gr_d3d9_device *device, gr_d3d9_array array) {
    bool hardware = device->creation.BehaviorFlags & D3DCREATE_HARDWARE_VERTEXPROCESSING;
    switch (array) {
    case GR_D3D9_ARRAY_VERTEX_FLOAT: return hardware ? GR_D3D9_HARDWARE_VERTEX_FLOATS : GR_D3D9_VERTEX_FLOATS;
    case GR_D3D9_ARRAY_VERTEX_INT:
    case GR_D3D9_ARRAY_VERTEX_BOOL: return hardware ? GR_D3D9_HARDWARE_VERTEX_INTS : GR_D3D9_VERTEX_INTS;
    case GR_D3D9_ARRAY_PIXEL_FLOAT: return GR_D3D9_PIXEL_FLOATS;
    default: return GR_D3D9_PIXEL_INTS;
    }
}

static gr_d3d9_binding read_binding(const gr_d3d9_device *device, uint32_t place) {
    gr_d3d9_binding binding = {.object = device->bound[place]};
    uint32_t stream = place - GR_D3D9_BIND_STREAM;
    if (stream < GR_D3D9_STREAMS) {
        binding.offset = device->state.streams[stream].offset;
        binding.stride = device->state.streams[stream].stride;
    }
    return binding;
}

void gr_d3d9_read(const gr_d3d9_device *device, gr_d3d9_slots slots, void *values) {
    switch (slots.array) {
    case GR_D3D9_ARRAY_BINDING: *(gr_d3d9_binding *)values = read_binding(device, slots.first); break;
    case GR_D3D9_ARRAY_LIGHT: *(D3DLIGHT9 *)values = gr_d3d9_read_light(device, slots.first).light; break;
    case GR_D3D9_ARRAY_LIGHT_ENABLE: *(BOOL *)values = gr_d3d9_read_light(device, slots.first).enabled; break;
    default: memcpy(values, (const uint8_t *)device + offset_of(slots), gr_d3d9_slots_size(slots));
    }
}

/* Programs set much that has not changed, and that must not cost the next draw anything. */
static void write_memory(gr_d3d9_device *device, gr_d3d9_slots slots, const void *values) {
    uint8_t *memory = (uint8_t *)device + offset_of(slots);
    size_t size = gr_d3d9_slots_size(slots);
    if (memcmp(memory, values, size) == 0) return;
    memcpy(memory, values, size);
    device->state.dirty |= arrays[slots.array].dirty;
    if (slots.array == GR_D3D9_ARRAY_PALETTE) device->palette_version++;
    if (slots.array == GR_D3D9_ARRAY_SAMPLER) /* a run never spans two samplers */
        device->state.dirty_samplers |= 1u << slots.first / GR_D3D9_SAMPLER_STATES;
}

HRESULT gr_d3d9_write(gr_d3d9_device *device, gr_d3d9_slots slots, const void *values) {
    switch (slots.array) {
    case GR_D3D9_ARRAY_RENDER:
        for (uint32_t i = 0; i < slots.count; i++)
            gr_d3d9_set_render_state(&device->state, slots.first + i, ((const DWORD *)values)[i]);
        return D3D_OK;
    case GR_D3D9_ARRAY_BINDING: gr_d3d9_bind(device, slots.first, values); return D3D_OK;
    case GR_D3D9_ARRAY_LIGHT: return gr_d3d9_write_light(device, slots.first, values);
    case GR_D3D9_ARRAY_LIGHT_ENABLE: return gr_d3d9_enable_light(device, slots.first, *(const BOOL *)values);
    default: write_memory(device, slots, values); return D3D_OK;
    }
}

HRESULT gr_d3d9_set(gr_d3d9_device *device, gr_d3d9_slots slots, const void *values) {
    if (device->recording) return gr_d3d9_state_block_record(device->recording, slots, values);
    return gr_d3d9_write(device, slots, values);
}

HRESULT gr_d3d9_set_checked(gr_d3d9_device *device, gr_d3d9_slots slots, const void *values) {
    if (!values) return GR_D3D9_INVALID(device, "the pointer to the value is NULL");
    return gr_d3d9_set(device, slots, values);
}

HRESULT gr_d3d9_get_checked(gr_d3d9_device *device, gr_d3d9_slots slots, void *values) {
    if (!values) return GR_D3D9_INVALID(device, "the pointer to the result is NULL");
    gr_d3d9_read(device, slots, values);
    return D3D_OK;
}
