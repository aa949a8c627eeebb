/* Setting and getting the state that is plain values. */
#include "d3d9/slots.h"

#include "base/fpmode.h"

static HRESULT WINAPI device_SetRenderState(IDirect3DDevice9Ex *self, D3DRENDERSTATETYPE state, DWORD value) {
    GR_D3D9_DEVICE_METHOD(self);
    if ((UINT)state >= GR_D3D9_RENDER_STATES) /* Windows ignores it too */
        return GR_D3D9_REFUSE(device, D3D_OK, "%u is not a render state", state);
    if (state == D3DRS_POINTSIZE && value == GR_D3D9_CODE_RESOLVE_DEPTH && !device->recording)
        GR_D3D9_TRY(gr_d3d9_resolve_depth(device));
    return gr_d3d9_set(device, gr_d3d9_slot(GR_D3D9_ARRAY_RENDER, state), &value);
}

static HRESULT WINAPI device_GetRenderState(IDirect3DDevice9Ex *self, D3DRENDERSTATETYPE state, DWORD *value) {
    GR_D3D9_DEVICE_METHOD(self);
    if ((UINT)state >= GR_D3D9_RENDER_STATES) return GR_D3D9_INVALID(device, "%u is not a render state", state);
    return gr_d3d9_get_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_RENDER, state), value);
}

static HRESULT WINAPI device_SetTextureStageState(IDirect3DDevice9Ex *self, DWORD stage, D3DTEXTURESTAGESTATETYPE state,
                                                  DWORD value) {
    GR_D3D9_DEVICE_METHOD(self);
    if (stage >= GR_D3D9_STAGES || state > D3DTSS_CONSTANT) /* Windows reports no error either */
        return GR_D3D9_REFUSE(device, D3D_OK, "there is no state %u of stage %u", state, (UINT)stage);
    return gr_d3d9_set(device, gr_d3d9_slot(GR_D3D9_ARRAY_STAGE, stage * GR_D3D9_STAGE_STATES + state), &value);
}

static HRESULT WINAPI device_GetTextureStageState(IDirect3DDevice9Ex *self, DWORD stage, D3DTEXTURESTAGESTATETYPE state,
                                                  DWORD *value) {
    GR_D3D9_DEVICE_METHOD(self);
    if (stage >= GR_D3D9_STAGES || state > D3DTSS_CONSTANT)
        return GR_D3D9_INVALID(device, "there is no state %u of stage %u", state, (UINT)stage);
    return gr_d3d9_get_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_STAGE, stage * GR_D3D9_STAGE_STATES + state), value);
}

static HRESULT find_transform(gr_d3d9_device *device, UINT which, gr_d3d9_slots *slot) {
    UINT world = which - D3DTS_WORLD, texture = which - D3DTS_TEXTURE0;
    if (world < GR_D3D9_WORLDS)
        *slot = gr_d3d9_slot(GR_D3D9_ARRAY_WORLD, world);
    else if (texture < GR_D3D9_STAGES)
        *slot = gr_d3d9_slot(GR_D3D9_ARRAY_TEXTURE_MATRIX, texture);
    else if (which == D3DTS_VIEW || which == D3DTS_PROJECTION)
        *slot = gr_d3d9_slot(which == D3DTS_VIEW ? GR_D3D9_ARRAY_VIEW : GR_D3D9_ARRAY_PROJECTION, 0);
    else
        return GR_D3D9_INVALID(device, "%u is not a transform", which);
    return D3D_OK;
}

static HRESULT WINAPI device_SetTransform(IDirect3DDevice9Ex *self, D3DTRANSFORMSTATETYPE which,
                                          const D3DMATRIX *matrix) {
    GR_D3D9_DEVICE_METHOD(self);
    gr_d3d9_slots slot;
    GR_D3D9_TRY(find_transform(device, which, &slot));
    return gr_d3d9_set_checked(device, slot, matrix);
}

static HRESULT WINAPI device_GetTransform(IDirect3DDevice9Ex *self, D3DTRANSFORMSTATETYPE which, D3DMATRIX *matrix) {
    GR_D3D9_DEVICE_METHOD(self);
    gr_d3d9_slots slot;
    GR_D3D9_TRY(find_transform(device, which, &slot));
    return gr_d3d9_get_checked(device, slot, matrix);
}

/* Each element is summed from the left, in float; any NaN becomes the one NaN. */
static void multiply(D3DMATRIX *product, const D3DMATRIX *a, const D3DMATRIX *b) {
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            float sum = a->m[row][0] * b->m[0][column];
            for (int i = 1; i < 4; i++) sum += a->m[row][i] * b->m[i][column];
            product->m[row][column] = __builtin_isnan(sum) ? gr_bits_float(GR_NAN_BITS) : sum;
        }
    }
}

/* It is never recorded in a state block. */
static HRESULT WINAPI device_MultiplyTransform(IDirect3DDevice9Ex *self, D3DTRANSFORMSTATETYPE which,
                                               const D3DMATRIX *matrix) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, matrix);
    gr_d3d9_slots slot;
    GR_D3D9_TRY(find_transform(device, which, &slot));
    D3DMATRIX old, product;
    gr_d3d9_read(device, slot, &old);
    gr_fpmode mode = gr_fpmode_enter();
    multiply(&product, matrix, &old);
    HRESULT result = gr_d3d9_write(device, slot, &product);
    gr_fpmode_leave(mode);
    return result;
}

static HRESULT WINAPI device_SetViewport(IDirect3DDevice9Ex *self, const D3DVIEWPORT9 *viewport) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_set_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_VIEWPORT, 0), viewport);
}

static HRESULT WINAPI device_GetViewport(IDirect3DDevice9Ex *self, D3DVIEWPORT9 *viewport) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_get_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_VIEWPORT, 0), viewport);
}

static HRESULT WINAPI device_SetScissorRect(IDirect3DDevice9Ex *self, const RECT *rect) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_set_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_SCISSOR, 0), rect);
}

static HRESULT WINAPI device_GetScissorRect(IDirect3DDevice9Ex *self, RECT *rect) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_get_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_SCISSOR, 0), rect);
}

static HRESULT WINAPI device_SetMaterial(IDirect3DDevice9Ex *self, const D3DMATERIAL9 *material) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_set_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_MATERIAL, 0), material);
}

static HRESULT WINAPI device_GetMaterial(IDirect3DDevice9Ex *self, D3DMATERIAL9 *material) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_get_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_MATERIAL, 0), material);
}

/* An index past the last plane means the last. */
static gr_d3d9_slots clip_plane(DWORD index) {
    return gr_d3d9_slot(GR_D3D9_ARRAY_CLIP_PLANE, gr_min_u32(index, GR_D3D9_CLIP_PLANES - 1));
}

static HRESULT WINAPI device_SetClipPlane(IDirect3DDevice9Ex *self, DWORD index, const float *plane) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_set_checked(device, clip_plane(index), plane);
}

static HRESULT WINAPI device_GetClipPlane(IDirect3DDevice9Ex *self, DWORD index, float *plane) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_get_checked(device, clip_plane(index), plane);
}

/* As with hardware vertex processing, draws do not update the clip status. */
static HRESULT WINAPI device_SetClipStatus(IDirect3DDevice9Ex *self, const D3DCLIPSTATUS9 *status) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, status);
    device->clip_status = *status;
    return D3D_OK;
}

static HRESULT WINAPI device_GetClipStatus(IDirect3DDevice9Ex *self, D3DCLIPSTATUS9 *status) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, status);
    *status = device->clip_status;
    return D3D_OK;
}

/* Kept and ignored, as by any device whose caps lack D3DDEVCAPS_NPATCHES. */
static HRESULT WINAPI device_SetNPatchMode(IDirect3DDevice9Ex *self, float segments) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_set(device, gr_d3d9_slot(GR_D3D9_ARRAY_PATCH_SEGMENTS, 0), &segments);
}

static float WINAPI device_GetNPatchMode(IDirect3DDevice9Ex *self) {
    GR_D3D9_DEVICE_METHOD(self);
    return device->patch_segments;
}

static HRESULT WINAPI device_SetSoftwareVertexProcessing(IDirect3DDevice9Ex *self, BOOL software) {
    GR_D3D9_DEVICE_METHOD(self);
    if (device->state.software_vertices == !!software) return D3D_OK;
    if (!(device->creation.BehaviorFlags & D3DCREATE_MIXED_VERTEXPROCESSING))
        return GR_D3D9_INVALID(device, "the device was made without D3DCREATE_MIXED_VERTEXPROCESSING");
    device->state.software_vertices = software;
    device->state.dirty |= GR_D3D9_DIRTY_SHADERS;
    return D3D_OK;
}

static BOOL WINAPI device_GetSoftwareVertexProcessing(IDirect3DDevice9Ex *self) {
    GR_D3D9_DEVICE_METHOD(self);
    return device->state.software_vertices;
}

static HRESULT WINAPI device_ValidateDevice(IDirect3DDevice9Ex *self, DWORD *passes) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, passes);
    for (uint32_t i = 0; i < GR_D3D9_PIXEL_SAMPLERS; i++) {
        const uint32_t *sampler = device->state.samplers[i];
        if (sampler[D3DSAMP_MINFILTER] == D3DTEXF_NONE || sampler[D3DSAMP_MAGFILTER] == D3DTEXF_NONE)
            return GR_D3D9_REFUSE(device, D3DERR_UNSUPPORTEDTEXTUREFILTER, "sampler %u has D3DTEXF_NONE", i);
    }
    *passes = 1;
    return D3D_OK;
}

void gr_d3d9_add_state_methods(gr_d3d9_device_methods *methods) {
    methods->SetRenderState = device_SetRenderState;
    methods->GetRenderState = device_GetRenderState;
    methods->SetTextureStageState = device_SetTextureStageState;
    methods->GetTextureStageState = device_GetTextureStageState;
    methods->SetTransform = device_SetTransform;
    methods->GetTransform = device_GetTransform;
    methods->MultiplyTransform = device_MultiplyTransform;
    methods->SetViewport = device_SetViewport;
    methods->GetViewport = device_GetViewport;
    methods->SetScissorRect = device_SetScissorRect;
    methods->GetScissorRect = device_GetScissorRect;
    methods->SetMaterial = device_SetMaterial;
    methods->GetMaterial = device_GetMaterial;
    methods->SetClipPlane = device_SetClipPlane;
    methods->GetClipPlane = device_GetClipPlane;
    methods->SetClipStatus = device_SetClipStatus;
    methods->GetClipStatus = device_GetClipStatus;
    methods->SetNPatchMode = device_SetNPatchMode;
    methods->GetNPatchMode = device_GetNPatchMode;
    methods->SetSoftwareVertexProcessing = device_SetSoftwareVertexProcessing;
    methods->GetSoftwareVertexProcessing = device_GetSoftwareVertexProcessing;
    methods->ValidateDevice = device_ValidateDevice;
}
