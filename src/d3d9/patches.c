/* Higher-order patches, which the caps do not claim. Each method refuses, as on hardware without them. */
#include "d3d9/device.h"

static HRESULT WINAPI device_DrawRectPatch(IDirect3DDevice9Ex *self, UINT handle, const float *segments,
                                           const D3DRECTPATCH_INFO *patch) {
    GR_D3D9_DEVICE_METHOD(self);
    (void)handle, (void)segments, (void)patch;
    return GR_D3D9_INVALID(device, "goldrast does not implement patches: the caps lack D3DDEVCAPS_RTPATCHES");
}

static HRESULT WINAPI device_DrawTriPatch(IDirect3DDevice9Ex *self, UINT handle, const float *segments,
                                          const D3DTRIPATCH_INFO *patch) {
    GR_D3D9_DEVICE_METHOD(self);
    (void)handle, (void)segments, (void)patch;
    return GR_D3D9_INVALID(device, "goldrast does not implement patches: the caps lack D3DDEVCAPS_RTPATCHES");
}

static HRESULT WINAPI device_DeletePatch(IDirect3DDevice9Ex *self, UINT handle) {
    GR_D3D9_DEVICE_METHOD(self);
    return GR_D3D9_INVALID(device, "there is no patch %u", handle);
}

void gr_d3d9_add_patch_methods(gr_d3d9_device_methods *methods) {
    methods->DrawRectPatch = device_DrawRectPatch;
    methods->DrawTriPatch = device_DrawTriPatch;
    methods->DeletePatch = device_DeletePatch;
}
