/* Any number of lights can be defined, under any indices. The first eight to be enabled shine. */
#include "d3d9/slots.h"

#include "base/memory.h"

static const D3DLIGHT9 default_light = {
    .Type = D3DLIGHT_DIRECTIONAL, .Diffuse = {1.0f, 1.0f, 1.0f, 0.0f}, .Direction = {0.0f, 0.0f, 1.0f}};

/* Where the light is in the sorted list, or would be. */
static size_t position_of(const gr_d3d9_device *device, DWORD index) {
    size_t low = 0, high = device->light_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (device->lights[middle].index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gr_d3d9_light *find(const gr_d3d9_device *device, DWORD index) {
    size_t at = position_of(device, index);
    return at < device->light_count && device->lights[at].index == index ? &device->lights[at] : NULL;
}

/* NULL if out of memory. */
static gr_d3d9_light *find_or_add(gr_d3d9_device *device, DWORD index) {
    gr_d3d9_light *light = find(device, index);
    if (light) return light;
    if (!gr_reserve((void *)&device->lights, &device->light_capacity, device->light_count + 1, sizeof *light))
        return NULL;
    size_t at = position_of(device, index);
    light = &device->lights[at];
    memmove(light + 1, light, (device->light_count++ - at) * sizeof *light);
    *light = (gr_d3d9_light){index, default_light, false};
    return light;
}

/* Where the light is in state.lights, or state.light_count. */
static uint32_t active_position(const gr_d3d9_device *device, DWORD index) {
    uint32_t at = 0;
    while (at < device->state.light_count && device->active_lights[at] != index) at++;
    return at;
}

gr_d3d9_light gr_d3d9_read_light(const gr_d3d9_device *device, DWORD index) {
    const gr_d3d9_light *light = find(device, index);
    return light ? *light : (gr_d3d9_light){index, default_light, false};
}

HRESULT gr_d3d9_write_light(gr_d3d9_device *device, DWORD index, const D3DLIGHT9 *light) {
    gr_d3d9_light *kept = find_or_add(device, index);
    if (!kept) return GR_D3D9_NO_MEMORY(device);
    if (memcmp(&kept->light, light, sizeof *light) == 0) return D3D_OK;
    kept->light = *light;
    uint32_t at = active_position(device, index);
    if (at < device->state.light_count) {
        device->state.lights[at] = *light;
        device->state.dirty |= GR_D3D9_DIRTY_LIGHTS;
    }
    return D3D_OK;
}

HRESULT gr_d3d9_enable_light(gr_d3d9_device *device, DWORD index, bool enabled) {
    gr_d3d9_state *state = &device->state;
    gr_d3d9_light *light = find_or_add(device, index);
    if (!light) return GR_D3D9_NO_MEMORY(device);
    light->enabled = enabled;
    uint32_t at = active_position(device, index);
    if (enabled && at == state->light_count && at < GR_D3D9_LIGHTS) {
        device->active_lights[at] = index;
        state->lights[state->light_count++] = light->light;
        state->dirty |= GR_D3D9_DIRTY_LIGHTS;
    } else if (!enabled && at < state->light_count) {
        size_t after = --state->light_count - at;
        memmove(device->active_lights + at, device->active_lights + at + 1, after * sizeof *device->active_lights);
        memmove(state->lights + at, state->lights + at + 1, after * sizeof *state->lights);
        state->dirty |= GR_D3D9_DIRTY_LIGHTS;
    }
    return D3D_OK;
}

/* By its bits, so that the caller's floating-point mode has no say. */
static bool is_negative(float x) { return gr_float_bits(x) > 0x80000000u && gr_float_bits(x) <= 0xff800000u; }

static HRESULT WINAPI device_SetLight(IDirect3DDevice9Ex *self, DWORD index, const D3DLIGHT9 *light) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, light);
    if (light->Type < D3DLIGHT_POINT || light->Type > D3DLIGHT_DIRECTIONAL)
        return GR_D3D9_INVALID(device, "%u is not a light type", light->Type);
    if (light->Type != D3DLIGHT_DIRECTIONAL &&
        (is_negative(light->Attenuation0) || is_negative(light->Attenuation1) || is_negative(light->Attenuation2)))
        return GR_D3D9_INVALID(device, "an attenuation is negative");
    return gr_d3d9_set(device, gr_d3d9_slot(GR_D3D9_ARRAY_LIGHT, index), light);
}

static HRESULT WINAPI device_LightEnable(IDirect3DDevice9Ex *self, DWORD index, BOOL enable) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_set(device, gr_d3d9_slot(GR_D3D9_ARRAY_LIGHT_ENABLE, index), &enable);
}

static HRESULT no_light(gr_d3d9_device *device, DWORD index) {
    return GR_D3D9_INVALID(device, "light %u was never set", (UINT)index);
}

static HRESULT WINAPI device_GetLight(IDirect3DDevice9Ex *self, DWORD index, D3DLIGHT9 *light) {
    GR_D3D9_DEVICE_METHOD(self);
    if (!find(device, index)) return no_light(device, index);
    return gr_d3d9_get_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_LIGHT, index), light);
}

static HRESULT WINAPI device_GetLightEnable(IDirect3DDevice9Ex *self, DWORD index, BOOL *enabled) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, enabled);
    const gr_d3d9_light *light = find(device, index);
    if (!light) return no_light(device, index);
    *enabled = light->enabled ? 128 : 0; /* as Windows answers */
    return D3D_OK;
}

void gr_d3d9_add_light_methods(gr_d3d9_device_methods *methods) {
    methods->SetLight = device_SetLight;
    methods->LightEnable = device_LightEnable;
    methods->GetLight = device_GetLight;
    methods->GetLightEnable = device_GetLightEnable;
}
