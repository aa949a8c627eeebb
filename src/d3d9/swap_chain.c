#include "d3d9/swap_chain.h"

#include <stdlib.h>

/* Starts a method: names the object `chain` and its `device`, and takes the lock. */
#define ENTER(self)                                                                                                    \
    gr_d3d9_swap_chain *chain = (gr_d3d9_swap_chain *)(self);                                                          \
    GR_D3D9_DEVICE_METHOD(chain->object.device)

static HWND window_of(const gr_d3d9_device *device, const D3DPRESENT_PARAMETERS *parameters) {
    return parameters->hDeviceWindow ? parameters->hDeviceWindow : device->creation.hFocusWindow;
}

static bool has_display_mode(const gr_d3d9_device *device, const D3DPRESENT_PARAMETERS *parameters) {
    D3DFORMAT format = gr_d3d9_display_format(parameters->BackBufferFormat);
    D3DDISPLAYMODE mode;
    for (UINT i = 0; gr_d3d9_adapter_mode(device->direct3d, format, i, &mode); i++)
        if (mode.Width == parameters->BackBufferWidth && mode.Height == parameters->BackBufferHeight) return true;
    return false;
}

static HRESULT check_presentation(gr_d3d9_device *device, const D3DPRESENT_PARAMETERS *parameters) {
    D3DSWAPEFFECT effect = parameters->SwapEffect;
    if ((effect < D3DSWAPEFFECT_DISCARD || effect > D3DSWAPEFFECT_COPY) &&
        !(device->ex && effect == D3DSWAPEFFECT_FLIPEX))
        return GR_D3D9_INVALID(device, "SwapEffect is %u; use DISCARD, FLIP, COPY or, with Ex, FLIPEX", effect);
    UINT most = device->ex ? D3DPRESENT_BACK_BUFFERS_MAX_EX : D3DPRESENT_BACK_BUFFERS_MAX;
    if (effect == D3DSWAPEFFECT_COPY) most = 1;
    if (parameters->BackBufferCount > most)
        return GR_D3D9_INVALID(device, "BackBufferCount is %u; this swap effect allows %u", parameters->BackBufferCount,
                               most);
    if (parameters->MultiSampleType != D3DMULTISAMPLE_NONE && effect != D3DSWAPEFFECT_DISCARD)
        return GR_D3D9_INVALID(device, "multisampling needs D3DSWAPEFFECT_DISCARD");
    UINT interval = parameters->PresentationInterval;
    if (interval != D3DPRESENT_INTERVAL_IMMEDIATE && (interval > D3DPRESENT_INTERVAL_FOUR || interval & (interval - 1)))
        return GR_D3D9_INVALID(device, "PresentationInterval is %#x; use one D3DPRESENT_INTERVAL_ value", interval);
    return D3D_OK;
}

HRESULT gr_d3d9_complete_parameters(gr_d3d9_device *device, D3DPRESENT_PARAMETERS *parameters) {
    GR_D3D9_TRY(check_presentation(device, parameters));
    if (parameters->BackBufferCount == 0) parameters->BackBufferCount = 1;
    if (parameters->Windowed) {
        gr_rect window = gr_d3d9_platform_window_area(window_of(device, parameters));
        if (parameters->BackBufferWidth == 0) parameters->BackBufferWidth = window.width;
        if (parameters->BackBufferHeight == 0) parameters->BackBufferHeight = window.height;
        if (parameters->BackBufferFormat == D3DFMT_UNKNOWN)
            parameters->BackBufferFormat = gr_d3d9_platform_desktop_mode().Format;
    } else if (!has_display_mode(device, parameters)) {
        return GR_D3D9_INVALID(device, "the display has no %ux%u mode of format %#x", parameters->BackBufferWidth,
                               parameters->BackBufferHeight, parameters->BackBufferFormat);
    }
    const gr_d3d9_format *format = gr_d3d9_format_find(parameters->BackBufferFormat);
    if (format && format->flags & GR_D3D9_FORMAT_BACK) return D3D_OK;
    return GR_D3D9_INVALID(device, "a back buffer cannot have format %#x", parameters->BackBufferFormat);
}

gr_d3d9_image_desc gr_d3d9_buffer_desc(const D3DPRESENT_PARAMETERS *parameters, D3DFORMAT format, DWORD usage) {
    return (gr_d3d9_image_desc){
        .type = D3DRTYPE_SURFACE,
        .width = parameters->BackBufferWidth,
        .height = parameters->BackBufferHeight,
        .depth = 1,
        .levels = 1,
        .usage = usage,
        .format = format,
        .multisample = parameters->MultiSampleType,
        .quality = parameters->MultiSampleQuality,
        .lockable = usage == D3DUSAGE_RENDERTARGET && parameters->Flags & D3DPRESENTFLAG_LOCKABLE_BACKBUFFER,
    };
}

/* A buffer that is still in use lives on alone. */
static void drop_buffers(gr_d3d9_swap_chain *chain) {
    for (size_t i = 0; i < GR_COUNT_OF(chain->buffers) && chain->buffers[i]; i++) {
        chain->buffers[i]->container = NULL;
        gr_d3d9_drop(&chain->buffers[i]->object);
    }
    if (chain->front.id) gr_texture_destroy(chain->object.device->context, chain->front);
}

HRESULT gr_d3d9_swap_chain_configure(gr_d3d9_swap_chain *chain, const D3DPRESENT_PARAMETERS *parameters) {
    gr_d3d9_device *device = chain->object.device;
    gr_d3d9_image_desc desc = gr_d3d9_buffer_desc(parameters, parameters->BackBufferFormat, D3DUSAGE_RENDERTARGET);
    gr_d3d9_swap_chain fresh = {
        .object = chain->object, .parameters = *parameters, .present_count = chain->present_count};
    fresh.parameters.hDeviceWindow = window_of(device, parameters);
    for (UINT i = 0; i < parameters->BackBufferCount; i++) {
        HRESULT result = gr_d3d9_surface_create(device, &desc, &fresh.buffers[i]);
        if (FAILED(result)) {
            drop_buffers(&fresh);
            return result;
        }
        fresh.buffers[i]->container = &chain->object;
        gr_d3d9_hold(&fresh.buffers[i]->object);
    }
    drop_buffers(chain);
    *chain = fresh;
    return D3D_OK;
}

static HRESULT WINAPI chain_Present(IDirect3DSwapChain9Ex *self, const RECT *source, const RECT *destination,
                                    HWND window, const RGNDATA *dirty, DWORD flags) {
    ENTER(self);
    (void)dirty; /* a hint */
    if (flags & D3DPRESENT_LINEAR_CONTENT) return GR_D3D9_MISSING(device, "D3DPRESENT_LINEAR_CONTENT");
    return gr_d3d9_present(chain, source, destination, window);
}

static HRESULT WINAPI chain_GetFrontBufferData(IDirect3DSwapChain9Ex *self, IDirect3DSurface9 *destination) {
    ENTER(self);
    return gr_d3d9_read_front(chain, (gr_d3d9_surface *)destination);
}

static HRESULT WINAPI chain_GetBackBuffer(IDirect3DSwapChain9Ex *self, UINT index, D3DBACKBUFFER_TYPE type,
                                          IDirect3DSurface9 **out) {
    ENTER(self);
    (void)type; /* there is no stereo */
    GR_D3D9_REQUIRE(device, out);
    if (index >= chain->parameters.BackBufferCount)
        return GR_D3D9_INVALID(device, "the index is %u; there are %u back buffers", index,
                               chain->parameters.BackBufferCount);
    *out = gr_d3d9_share(&chain->buffers[index]->object);
    return D3D_OK;
}

/* No beam scans a frame out, so it is always safe to present. */
static HRESULT WINAPI chain_GetRasterStatus(IDirect3DSwapChain9Ex *self, D3DRASTER_STATUS *status) {
    ENTER(self);
    GR_D3D9_REQUIRE(device, status);
    *status = (D3DRASTER_STATUS){.InVBlank = TRUE};
    return D3D_OK;
}

D3DDISPLAYMODE gr_d3d9_swap_chain_mode(const gr_d3d9_swap_chain *chain) {
    const D3DPRESENT_PARAMETERS *parameters = &chain->parameters;
    D3DDISPLAYMODE now = gr_d3d9_platform_desktop_mode();
    if (parameters->Windowed) return now;
    return (D3DDISPLAYMODE){parameters->BackBufferWidth, parameters->BackBufferHeight, now.RefreshRate,
                            gr_d3d9_display_format(parameters->BackBufferFormat)};
}

static HRESULT WINAPI chain_GetDisplayMode(IDirect3DSwapChain9Ex *self, D3DDISPLAYMODE *mode) {
    ENTER(self);
    GR_D3D9_REQUIRE(device, mode);
    *mode = gr_d3d9_swap_chain_mode(chain);
    return D3D_OK;
}

static HRESULT WINAPI chain_GetDisplayModeEx(IDirect3DSwapChain9Ex *self, D3DDISPLAYMODEEX *mode,
                                             D3DDISPLAYROTATION *rotation) {
    ENTER(self);
    if (mode) GR_D3D9_TRY(gr_d3d9_extend_mode(&device->monitor, gr_d3d9_swap_chain_mode(chain), mode));
    if (rotation) *rotation = D3DDISPLAYROTATION_IDENTITY;
    return D3D_OK;
}

static HRESULT WINAPI chain_GetLastPresentCount(IDirect3DSwapChain9Ex *self, UINT *count) {
    ENTER(self);
    GR_D3D9_REQUIRE(device, count);
    *count = chain->present_count;
    return D3D_OK;
}

/* Each frame counts as one refresh. There are no times, which would differ from run to run. */
static HRESULT WINAPI chain_GetPresentStats(IDirect3DSwapChain9Ex *self, D3DPRESENTSTATS *stats) {
    ENTER(self);
    GR_D3D9_REQUIRE(device, stats);
    UINT count = chain->present_count;
    *stats = (D3DPRESENTSTATS){.PresentCount = count, .PresentRefreshCount = count, .SyncRefreshCount = count};
    return D3D_OK;
}

static HRESULT WINAPI chain_GetPresentParameters(IDirect3DSwapChain9Ex *self, D3DPRESENT_PARAMETERS *parameters) {
    ENTER(self);
    GR_D3D9_REQUIRE(device, parameters);
    *parameters = chain->parameters;
    return D3D_OK;
}

static void destroy(gr_d3d9_object *object) {
    drop_buffers((gr_d3d9_swap_chain *)object);
    free(object);
}

GR_D3D9_OBJECT_METHODS(chain, IDirect3DSwapChain9Ex)

static const IDirect3DSwapChain9ExVtbl chain_methods = {
    GR_D3D9_OBJECT_SLOTS(chain),
    .Present = chain_Present,
    .GetFrontBufferData = chain_GetFrontBufferData,
    .GetBackBuffer = chain_GetBackBuffer,
    .GetRasterStatus = chain_GetRasterStatus,
    .GetDisplayMode = chain_GetDisplayMode,
    .GetPresentParameters = chain_GetPresentParameters,
    .GetLastPresentCount = chain_GetLastPresentCount,
    .GetPresentStats = chain_GetPresentStats,
    .GetDisplayModeEx = chain_GetDisplayModeEx,
};
static const gr_d3d9_class chain_class = {&chain_methods, {&IID_IDirect3DSwapChain9}, 0, destroy};
static const gr_d3d9_class ex_class = {
    &chain_methods, {&IID_IDirect3DSwapChain9, &IID_IDirect3DSwapChain9Ex}, 0, destroy};

gr_d3d9_swap_chain *gr_d3d9_swap_chain_create(gr_d3d9_device *device) {
    gr_d3d9_swap_chain *chain = calloc(1, sizeof *chain);
    if (chain) gr_d3d9_object_init(&chain->object, device->ex ? &ex_class : &chain_class, device);
    return chain;
}
