/* Scenes and the four draw calls. */
#include "d3d9/buffer.h"
#include "d3d9/options.h"
#include "d3d9/slots.h"
#include "d3d9/texture.h"
#include "d3d9/trace.h"

static HRESULT WINAPI device_BeginScene(IDirect3DDevice9Ex *self) {
    GR_D3D9_DEVICE_METHOD(self);
    if (device->in_scene) return GR_D3D9_INVALID(device, "a scene has already begun");
    device->in_scene = true;
    return D3D_OK;
}

static HRESULT WINAPI device_EndScene(IDirect3DDevice9Ex *self) {
    GR_D3D9_DEVICE_METHOD(self);
    if (!device->in_scene) return GR_D3D9_INVALID(device, "no scene has begun");
    device->in_scene = false;
    return D3D_OK;
}

static HRESULT prepare_textures(gr_d3d9_device *device) {
    GR_EACH_BIT(sampler, device->texture_mask) {
        gr_d3d9_texture *texture = (gr_d3d9_texture *)device->bound[GR_D3D9_BIND_TEXTURE + sampler];
        gr_d3d9_bound_texture *bound = &device->state.textures[sampler];
        GR_D3D9_TRY(gr_d3d9_image_prepare(&texture->image));
        bool current = bound->texture.id == texture->image.texture.id && bound->first_level == texture->lod;
        if (current && !(device->state.dirty_samplers >> sampler & 1)) continue;
        if (!current) *bound = gr_d3d9_texture_as_bound(texture);
        bound->fetch4 = gr_d3d9_uses_fetch4(&device->state, sampler);
        device->state.dirty_samplers |= 1u << sampler;
    }
    return D3D_OK;
}

HRESULT gr_d3d9_prepare_inputs(gr_d3d9_device *device) {
    const gr_d3d9_layout *layout = device->state.layout;
    if (!layout) return GR_D3D9_INVALID(device, "there is no vertex declaration or FVF");
    GR_D3D9_TRY(prepare_textures(device));
    GR_EACH_BIT(stream, layout->stream_mask)
        GR_D3D9_TRY(gr_d3d9_buffer_prepare(device->bound[GR_D3D9_BIND_STREAM + stream]));
    return D3D_OK;
}

static HRESULT submit(gr_d3d9_device *device, const gr_d3d9_draw_call *call) {
    gr_error error; /* left unset, since it is large and read only after a failure */
    gr_status status = gr_d3d9_pipeline_draw(device->pipeline, &device->state, call, &error);
    return status == GR_OK ? D3D_OK : gr_d3d9_result_of(&device->monitor, status, error.message);
}

static HRESULT submit_with_options(gr_d3d9_device *device, gr_d3d9_draw_call call) {
    gr_fixed_transform transform;
    if (device->options.fixed_transform) gr_d3d9_choose_transform(device, &call, &transform);
    if (device->options.painter_order) gr_d3d9_choose_order(device, &call);
    device->has_sorted |= call.sorted;
    return submit(device, &call);
}

static HRESULT prepare_and_submit(gr_d3d9_device *device, const gr_d3d9_draw_call *call) {
    if (call->primitive_count > GR_D3D9_MAX_PRIMITIVES) /* a stray count would draw for minutes */
        return GR_D3D9_INVALID(device, "the primitive count is %u; MaxPrimitiveCount is %u", call->primitive_count,
                               GR_D3D9_MAX_PRIMITIVES);
    GR_D3D9_TRY(gr_d3d9_prepare_inputs(device));
    if (call->indexed && !call->indices) {
        if (!device->bound[GR_D3D9_BIND_INDICES]) /* Windows reports no error */
            return GR_D3D9_REFUSE(device, D3D_OK, "there is no index buffer, so nothing was drawn");
        GR_D3D9_TRY(gr_d3d9_buffer_prepare(device->bound[GR_D3D9_BIND_INDICES]));
    }
    bool plain = !device->options.fixed_transform && !device->options.painter_order;
    return plain ? submit(device, call) : submit_with_options(device, *call);
}

static HRESULT draw(gr_d3d9_device *device, const gr_d3d9_draw_call *call) {
    return device->trace ? gr_d3d9_trace_draw(device, call, prepare_and_submit) : prepare_and_submit(device, call);
}

static HRESULT WINAPI device_DrawPrimitive(IDirect3DDevice9Ex *self, D3DPRIMITIVETYPE type, UINT first, UINT count) {
    GR_D3D9_DEVICE_METHOD(self);
    return draw(device, &(gr_d3d9_draw_call){.type = type, .primitive_count = count, .first = first});
}

static HRESULT WINAPI device_DrawIndexedPrimitive(IDirect3DDevice9Ex *self, D3DPRIMITIVETYPE type, INT base_vertex,
                                                  UINT min_vertex, UINT vertex_count, UINT first, UINT count) {
    GR_D3D9_DEVICE_METHOD(self);
    (void)min_vertex, (void)vertex_count; /* hints, which hardware ignores */
    gr_d3d9_draw_call call = {
        .type = type, .primitive_count = count, .first = first, .base_vertex = base_vertex, .indexed = true};
    return draw(device, &call);
}

/* These calls leave nothing bound where they gave memory, even if the draw fails, and are not recorded.
 * As on Windows, a draw that fails for want of a declaration leaves its stride behind. */
static HRESULT draw_from_memory(gr_d3d9_device *device, const gr_d3d9_draw_call *call) {
    if (call->vertex_stride == 0) return GR_D3D9_INVALID(device, "the stride is 0");
    if (call->primitive_count == 0) return D3D_OK;
    if (!call->vertices || (call->indexed && !call->indices))
        return GR_D3D9_INVALID(device, "the vertices or indices are NULL");
    gr_d3d9_binding none = {.stride = device->state.layout ? 0 : call->vertex_stride};
    gr_d3d9_bind(device, GR_D3D9_BIND_STREAM, &none);
    if (call->indexed) gr_d3d9_bind(device, GR_D3D9_BIND_INDICES, &none);
    return draw(device, call);
}

static HRESULT WINAPI device_DrawPrimitiveUP(IDirect3DDevice9Ex *self, D3DPRIMITIVETYPE type, UINT count,
                                             const void *vertices, UINT stride) {
    GR_D3D9_DEVICE_METHOD(self);
    gr_d3d9_draw_call call = {.type = type, .primitive_count = count, .vertices = vertices, .vertex_stride = stride};
    return draw_from_memory(device, &call);
}

static HRESULT WINAPI device_DrawIndexedPrimitiveUP(IDirect3DDevice9Ex *self, D3DPRIMITIVETYPE type, UINT min_vertex,
                                                    UINT vertex_count, UINT count, const void *indices,
                                                    D3DFORMAT index_format, const void *vertices, UINT stride) {
    GR_D3D9_DEVICE_METHOD(self);
    if (index_format != D3DFMT_INDEX16 && index_format != D3DFMT_INDEX32)
        return GR_D3D9_INVALID(device, "the index format is %#x; use D3DFMT_INDEX16 or D3DFMT_INDEX32", index_format);
    gr_d3d9_draw_call call = {
        .type = type,
        .primitive_count = count,
        .indexed = true,
        .vertices = vertices,
        .vertex_stride = stride,
        .vertex_count = min_vertex + vertex_count,
        .indices = indices,
        .index_type = index_format == D3DFMT_INDEX16 ? GR_INDEX_U16 : GR_INDEX_U32,
    };
    return draw_from_memory(device, &call);
}

void gr_d3d9_add_draw_methods(gr_d3d9_device_methods *methods) {
    methods->BeginScene = device_BeginScene;
    methods->EndScene = device_EndScene;
    methods->DrawPrimitive = device_DrawPrimitive;
    methods->DrawIndexedPrimitive = device_DrawIndexedPrimitive;
    methods->DrawPrimitiveUP = device_DrawPrimitiveUP;
    methods->DrawIndexedPrimitiveUP = device_DrawIndexedPrimitiveUP;
}
