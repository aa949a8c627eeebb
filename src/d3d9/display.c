/* The device's methods for its swap chains and the display. Most pass the call to the implicit swap chain. */
#include "d3d9/swap_chain.h"

#include <stdlib.h>

/* Starts a method: also names the swap chain `chain`, or returns if there is none of that index. */
#define ENTER_CHAIN(self, index)                                                                                       \
    GR_D3D9_DEVICE_METHOD(self);                                                                                       \
    IDirect3DSwapChain9Ex *chain = (IDirect3DSwapChain9Ex *)device->swap_chain;                                        \
    if ((index) != 0) return GR_D3D9_INVALID(device, "the swap chain is %u; there is only swap chain 0", index)

void gr_d3d9_update_screen(gr_d3d9_device *device) {
    const D3DPRESENT_PARAMETERS *parameters = &device->swap_chain->parameters;
    D3DDISPLAYMODE mode = {parameters->BackBufferWidth, parameters->BackBufferHeight,
                           parameters->FullScreen_RefreshRateInHz, parameters->BackBufferFormat};
    device->screen.ex = device->ex;
    device->screen.keeps_windows = device->creation.BehaviorFlags & D3DCREATE_NOWINDOWCHANGES;
    if (parameters->Windowed)
        gr_d3d9_screen_leave(&device->screen);
    else
        gr_d3d9_screen_take(&device->screen, device->creation.hFocusWindow, parameters->hDeviceWindow, mode);
}

HRESULT gr_d3d9_check_can_reset(gr_d3d9_device *device) {
    if (device->screen.changing) return GR_D3D9_REFUSE(device, D3DERR_DEVICELOST, "the display is being changed");
    if (device->screen.inactive && !device->ex)
        return GR_D3D9_REFUSE(device, D3DERR_DEVICELOST, "another program has the display");
    return D3D_OK;
}

/* An Ex device is never lost to the display. */
HRESULT gr_d3d9_cooperative_level(const gr_d3d9_device *device) {
    if (device->ex) return D3D_OK;
    if (device->screen.inactive) return D3DERR_DEVICELOST;
    return device->needs_reset || device->screen.disturbed ? D3DERR_DEVICENOTRESET : D3D_OK;
}

HRESULT gr_d3d9_presentation_state(gr_d3d9_device *device) {
    if (gr_d3d9_cooperative_level(device) != D3D_OK)
        return GR_D3D9_REFUSE(device, D3DERR_DEVICELOST,
                              device->needs_reset ? "the last Reset failed" : "the device has lost the display");
    if (device->screen.inactive) return S_PRESENT_OCCLUDED;
    return device->screen.disturbed ? S_PRESENT_MODE_CHANGED : D3D_OK;
}

static HRESULT WINAPI device_CreateAdditionalSwapChain(IDirect3DDevice9Ex *self, D3DPRESENT_PARAMETERS *parameters,
                                                       IDirect3DSwapChain9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    *out = NULL;
    GR_D3D9_REQUIRE(device, parameters);
    if (!parameters->Windowed || !device->swap_chain->parameters.Windowed)
        return GR_D3D9_INVALID(device, "the device and the new swap chain must both be windowed");
    D3DPRESENT_PARAMETERS complete = *parameters;
    GR_D3D9_TRY(gr_d3d9_complete_parameters(device, &complete));
    gr_d3d9_swap_chain *chain = gr_d3d9_swap_chain_create(device);
    if (!chain) return GR_D3D9_NO_MEMORY(device);
    HRESULT result = gr_d3d9_swap_chain_configure(chain, &complete);
    if (FAILED(result)) {
        free(chain);
        return result;
    }
    chain->object.blocks_reset = true;
    *parameters = complete;
    *out = gr_d3d9_share(&chain->object);
    return D3D_OK;
}

static UINT WINAPI device_GetNumberOfSwapChains(IDirect3DDevice9Ex *self) {
    (void)self;
    return 1;
}

static HRESULT WINAPI device_GetSwapChain(IDirect3DDevice9Ex *self, UINT index, IDirect3DSwapChain9 **out) {
    if (out) *out = NULL;
    ENTER_CHAIN(self, index);
    GR_D3D9_REQUIRE(device, out);
    *out = gr_d3d9_share((gr_d3d9_object *)chain);
    return D3D_OK;
}

static HRESULT WINAPI device_Present(IDirect3DDevice9Ex *self, const RECT *source, const RECT *destination, HWND window,
                                     const RGNDATA *dirty) {
    ENTER_CHAIN(self, 0u);
    return chain->lpVtbl->Present(chain, source, destination, window, dirty, 0);
}

static HRESULT WINAPI device_PresentEx(IDirect3DDevice9Ex *self, const RECT *source, const RECT *destination,
                                       HWND window, const RGNDATA *dirty, DWORD flags) {
    ENTER_CHAIN(self, 0u);
    return chain->lpVtbl->Present(chain, source, destination, window, dirty, flags);
}

/* A full-screen device hides every other window for as long as it has the display. */
static HRESULT WINAPI device_CheckDeviceState(IDirect3DDevice9Ex *self, HWND window) {
    GR_D3D9_DEVICE_METHOD(self);
    if (!device->screen.full || window == device->screen.window) return gr_d3d9_presentation_state(device);
    return device->screen.inactive ? D3D_OK : S_PRESENT_OCCLUDED;
}

/* It is always the vertical blank, as GetRasterStatus says. */
static HRESULT WINAPI device_WaitForVBlank(IDirect3DDevice9Ex *self, UINT index) {
    ENTER_CHAIN(self, index);
    (void)chain;
    return D3D_OK;
}

static HRESULT WINAPI device_GetDisplayModeEx(IDirect3DDevice9Ex *self, UINT index, D3DDISPLAYMODEEX *mode,
                                              D3DDISPLAYROTATION *rotation) {
    ENTER_CHAIN(self, index);
    return chain->lpVtbl->GetDisplayModeEx(chain, mode, rotation);
}

static HRESULT WINAPI device_GetBackBuffer(IDirect3DDevice9Ex *self, UINT index, UINT buffer, D3DBACKBUFFER_TYPE type,
                                           IDirect3DSurface9 **out) {
    if (out) *out = NULL;
    ENTER_CHAIN(self, index);
    return chain->lpVtbl->GetBackBuffer(chain, buffer, type, out);
}

static HRESULT WINAPI device_GetFrontBufferData(IDirect3DDevice9Ex *self, UINT index, IDirect3DSurface9 *destination) {
    ENTER_CHAIN(self, index);
    return chain->lpVtbl->GetFrontBufferData(chain, destination);
}

static HRESULT WINAPI device_GetRasterStatus(IDirect3DDevice9Ex *self, UINT index, D3DRASTER_STATUS *status) {
    ENTER_CHAIN(self, index);
    return chain->lpVtbl->GetRasterStatus(chain, status);
}

static HRESULT WINAPI device_GetDisplayMode(IDirect3DDevice9Ex *self, UINT index, D3DDISPLAYMODE *mode) {
    ENTER_CHAIN(self, index);
    return chain->lpVtbl->GetDisplayMode(chain, mode);
}

/* The ramp takes effect from the next frame that is shown full-screen. */
static void WINAPI device_SetGammaRamp(IDirect3DDevice9Ex *self, UINT index, DWORD flags, const D3DGAMMARAMP *ramp) {
    GR_D3D9_DEVICE_METHOD(self);
    (void)flags;
    if (index == 0 && ramp) device->gamma = *ramp;
}

static void WINAPI device_GetGammaRamp(IDirect3DDevice9Ex *self, UINT index, D3DGAMMARAMP *ramp) {
    GR_D3D9_DEVICE_METHOD(self);
    if (index == 0 && ramp) *ramp = device->gamma;
}

void gr_d3d9_add_display_methods(gr_d3d9_device_methods *methods) {
    methods->CreateAdditionalSwapChain = device_CreateAdditionalSwapChain;
    methods->GetNumberOfSwapChains = device_GetNumberOfSwapChains;
    methods->GetSwapChain = device_GetSwapChain;
    methods->Present = device_Present;
    methods->PresentEx = device_PresentEx;
    methods->CheckDeviceState = device_CheckDeviceState;
    methods->WaitForVBlank = device_WaitForVBlank;
    methods->GetDisplayModeEx = device_GetDisplayModeEx;
    methods->GetBackBuffer = device_GetBackBuffer;
    methods->GetFrontBufferData = device_GetFrontBufferData;
    methods->GetRasterStatus = device_GetRasterStatus;
    methods->GetDisplayMode = device_GetDisplayMode;
    methods->SetGammaRamp = device_SetGammaRamp;
    methods->GetGammaRamp = device_GetGammaRamp;
}
