/* Binding textures, samplers, streams and indices. */
#include "d3d9/buffer.h"
#include "d3d9/declaration.h"
#include "d3d9/shader.h"
#include "d3d9/slots.h"
#include "d3d9/texture.h"

static void bind_texture(gr_d3d9_device *device, uint32_t sampler, const gr_d3d9_texture *texture) {
    device->state.textures[sampler] = texture ? gr_d3d9_texture_as_bound(texture) : (gr_d3d9_bound_texture){0};
    device->state.dirty_samplers |= 1u << sampler;
    device->texture_mask = (device->texture_mask & ~(1u << sampler)) | (texture ? 1u << sampler : 0);
}

static gr_buffer handle_of(const gr_d3d9_object *buffer) {
    return buffer ? ((const gr_d3d9_buffer *)buffer)->buffer : (gr_buffer){0};
}

static void bind_stream(gr_d3d9_state *state, uint32_t index, const gr_d3d9_binding *binding) {
    gr_d3d9_bound_stream *stream = &state->streams[index];
    gr_buffer buffer = handle_of(binding->object);
    if (stream->buffer.id == buffer.id && stream->offset == binding->offset && stream->stride == binding->stride)
        return;
    *stream = (gr_d3d9_bound_stream){buffer, binding->offset, binding->stride, stream->frequency};
    state->dirty |= GR_D3D9_DIRTY_STREAMS;
}

static void bind_other(gr_d3d9_state *state, uint32_t place, gr_d3d9_object *object) {
    if (place == GR_D3D9_BIND_INDICES) {
        state->indices = handle_of(object);
        state->index_type =
            object && ((gr_d3d9_buffer *)object)->format == D3DFMT_INDEX32 ? GR_INDEX_U32 : GR_INDEX_U16;
    } else if (place == GR_D3D9_BIND_DECLARATION) {
        state->layout = object ? &((gr_d3d9_declaration *)object)->layout : NULL;
        state->dirty |= GR_D3D9_DIRTY_LAYOUT;
    } else {
        gr_d3d9_bytecode **shader = place == GR_D3D9_BIND_VERTEX_SHADER ? &state->vertex_shader : &state->pixel_shader;
        *shader = object ? ((gr_d3d9_shader *)object)->bytecode : NULL;
        state->dirty |= GR_D3D9_DIRTY_SHADERS;
    }
}

void gr_d3d9_bind(gr_d3d9_device *device, uint32_t place, const gr_d3d9_binding *binding) {
    gr_d3d9_object *old = device->bound[place], *object = binding->object;
    if (place - GR_D3D9_BIND_STREAM < GR_D3D9_STREAMS)
        bind_stream(&device->state, place - GR_D3D9_BIND_STREAM, binding);
    if (object == old) return;
    if (place < GR_D3D9_BIND_STREAM) bind_texture(device, place, (gr_d3d9_texture *)object);
    if (place >= GR_D3D9_BIND_INDICES) bind_other(&device->state, place, object);
    device->bound[place] = object;
    gr_d3d9_hold(object);
    gr_d3d9_drop(old);
}

HRESULT gr_d3d9_set_binding(gr_d3d9_device *device, uint32_t place, void *object) {
    GR_D3D9_TRY(gr_d3d9_check_device(device, object));
    return gr_d3d9_set(device, gr_d3d9_slot(GR_D3D9_ARRAY_BINDING, place), &(gr_d3d9_binding){.object = object});
}

/* Our number for a sampler, or GR_D3D9_SAMPLERS if there is none. */
static uint32_t sampler_of(DWORD index) {
    if (index < GR_D3D9_PIXEL_SAMPLERS) return index;
    if (index < D3DDMAPSAMPLER || index > D3DVERTEXTEXTURESAMPLER3) return GR_D3D9_SAMPLERS;
    return GR_D3D9_DISPLACEMENT_SAMPLER + index - D3DDMAPSAMPLER;
}

/* Windows reports no error for setting a sampler that it does not have, and neither do the setters here. */
static HRESULT no_sampler(gr_d3d9_device *device, HRESULT result, DWORD index) {
    return GR_D3D9_REFUSE(device, result, "there is no sampler %u, or it has no such state", (UINT)index);
}

static HRESULT WINAPI device_SetTexture(IDirect3DDevice9Ex *self, DWORD index, IDirect3DBaseTexture9 *texture) {
    GR_D3D9_DEVICE_METHOD(self);
    uint32_t sampler = sampler_of(index);
    if (sampler == GR_D3D9_SAMPLERS) return no_sampler(device, D3D_OK, index);
    return gr_d3d9_set_binding(device, GR_D3D9_BIND_TEXTURE + sampler, texture);
}

static HRESULT WINAPI device_GetTexture(IDirect3DDevice9Ex *self, DWORD index, IDirect3DBaseTexture9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    uint32_t sampler = sampler_of(index);
    *out = sampler == GR_D3D9_SAMPLERS ? NULL : gr_d3d9_share(device->bound[GR_D3D9_BIND_TEXTURE + sampler]);
    return D3D_OK;
}

static HRESULT WINAPI device_SetSamplerState(IDirect3DDevice9Ex *self, DWORD index, D3DSAMPLERSTATETYPE state,
                                             DWORD value) {
    GR_D3D9_DEVICE_METHOD(self);
    uint32_t sampler = sampler_of(index);
    if (sampler == GR_D3D9_SAMPLERS || state > D3DSAMP_DMAPOFFSET) return no_sampler(device, D3D_OK, index);
    return gr_d3d9_set(device, gr_d3d9_slot(GR_D3D9_ARRAY_SAMPLER, sampler * GR_D3D9_SAMPLER_STATES + state), &value);
}

static HRESULT WINAPI device_GetSamplerState(IDirect3DDevice9Ex *self, DWORD index, D3DSAMPLERSTATETYPE state,
                                             DWORD *value) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, value);
    uint32_t sampler = sampler_of(index);
    if (sampler == GR_D3D9_SAMPLERS || state > D3DSAMP_DMAPOFFSET) return no_sampler(device, D3DERR_INVALIDCALL, index);
    *value = device->state.samplers[sampler][state];
    return D3D_OK;
}

static HRESULT check_stream(gr_d3d9_device *device, UINT index) {
    if (index < GR_D3D9_STREAMS) return D3D_OK;
    return GR_D3D9_INVALID(device, "the stream is %u; use 0 to %d", index, GR_D3D9_STREAMS - 1);
}

static HRESULT WINAPI device_SetStreamSource(IDirect3DDevice9Ex *self, UINT index, IDirect3DVertexBuffer9 *buffer,
                                             UINT offset, UINT stride) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_TRY(check_stream(device, index));
    GR_D3D9_TRY(gr_d3d9_check_device(device, buffer));
    const gr_d3d9_bound_stream *now = &device->state.streams[index];
    gr_d3d9_binding binding = {(gr_d3d9_object *)buffer, offset, stride};
    if (!buffer) binding = (gr_d3d9_binding){NULL, now->offset, now->stride}; /* unbinding keeps these */
    return gr_d3d9_set(device, gr_d3d9_slot(GR_D3D9_ARRAY_BINDING, GR_D3D9_BIND_STREAM + index), &binding);
}

static HRESULT WINAPI device_GetStreamSource(IDirect3DDevice9Ex *self, UINT index, IDirect3DVertexBuffer9 **out,
                                             UINT *offset, UINT *stride) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    *out = NULL;
    GR_D3D9_TRY(check_stream(device, index));
    *out = gr_d3d9_share(device->bound[GR_D3D9_BIND_STREAM + index]);
    if (offset) *offset = device->state.streams[index].offset;
    if (stride) *stride = device->state.streams[index].stride;
    return D3D_OK;
}

static HRESULT WINAPI device_SetStreamSourceFreq(IDirect3DDevice9Ex *self, UINT index, UINT frequency) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_TRY(check_stream(device, index));
    if (frequency == 0) return GR_D3D9_INVALID(device, "the frequency is 0");
    if (frequency & D3DSTREAMSOURCE_INSTANCEDATA && (index == 0 || frequency & D3DSTREAMSOURCE_INDEXEDDATA))
        return GR_D3D9_INVALID(device, "D3DSTREAMSOURCE_INSTANCEDATA rules out stream 0 and indexed data");
    return gr_d3d9_set(device, gr_d3d9_slot(GR_D3D9_ARRAY_FREQUENCY, index), &frequency);
}

static HRESULT WINAPI device_GetStreamSourceFreq(IDirect3DDevice9Ex *self, UINT index, UINT *frequency) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_TRY(check_stream(device, index));
    return gr_d3d9_get_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_FREQUENCY, index), frequency);
}

static HRESULT WINAPI device_SetIndices(IDirect3DDevice9Ex *self, IDirect3DIndexBuffer9 *buffer) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_set_binding(device, GR_D3D9_BIND_INDICES, buffer);
}

static HRESULT WINAPI device_GetIndices(IDirect3DDevice9Ex *self, IDirect3DIndexBuffer9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    *out = gr_d3d9_share(device->bound[GR_D3D9_BIND_INDICES]);
    return D3D_OK;
}

void gr_d3d9_add_binding_methods(gr_d3d9_device_methods *methods) {
    methods->SetTexture = device_SetTexture;
    methods->GetTexture = device_GetTexture;
    methods->SetSamplerState = device_SetSamplerState;
    methods->GetSamplerState = device_GetSamplerState;
    methods->SetStreamSource = device_SetStreamSource;
    methods->GetStreamSource = device_GetStreamSource;
    methods->SetStreamSourceFreq = device_SetStreamSourceFreq;
    methods->GetStreamSourceFreq = device_GetStreamSourceFreq;
    methods->SetIndices = device_SetIndices;
    methods->GetIndices = device_GetIndices;
}
