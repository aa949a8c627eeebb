/* The methods that IDirect3DDevice9Ex adds, apart from those for surfaces and the display. */
#include "d3d9/device.h"

enum { DEFAULT_LATENCY = 3, LONGEST_LATENCY = 30, HIGHEST_PRIORITY = 7, MOST_RESOURCES = 65535 };

static HRESULT WINAPI device_ResetEx(IDirect3DDevice9Ex *self, D3DPRESENT_PARAMETERS *parameters,
                                     D3DDISPLAYMODEEX *mode) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, parameters);
    if (!parameters->Windowed == !mode)
        return GR_D3D9_INVALID(device, "a full-screen device needs a mode, and a windowed one must have none");
    GR_D3D9_TRY(gr_d3d9_check_full_screen_mode(&device->monitor, parameters, mode));
    return device->methods.Reset(self, parameters);
}

/* Present finishes its frame before it returns, so every limit is met. */
static HRESULT WINAPI device_SetMaximumFrameLatency(IDirect3DDevice9Ex *self, UINT frames) {
    GR_D3D9_DEVICE_METHOD(self);
    if (frames > LONGEST_LATENCY)
        return GR_D3D9_INVALID(device, "the latency is %u; use 0 to %d", frames, LONGEST_LATENCY);
    device->frame_latency = frames;
    return D3D_OK;
}

static HRESULT WINAPI device_GetMaximumFrameLatency(IDirect3DDevice9Ex *self, UINT *frames) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, frames);
    *frames = device->frame_latency ? device->frame_latency : DEFAULT_LATENCY;
    return D3D_OK;
}

/* The priority is only kept: no other device competes for this one's queue. */
static HRESULT WINAPI device_SetGPUThreadPriority(IDirect3DDevice9Ex *self, INT priority) {
    GR_D3D9_DEVICE_METHOD(self);
    if (priority < -HIGHEST_PRIORITY || priority > HIGHEST_PRIORITY)
        return GR_D3D9_INVALID(device, "the priority is %d; use %d to %d", priority, -HIGHEST_PRIORITY,
                               HIGHEST_PRIORITY);
    device->gpu_priority = priority;
    return D3D_OK;
}

static HRESULT WINAPI device_GetGPUThreadPriority(IDirect3DDevice9Ex *self, INT *priority) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, priority);
    *priority = device->gpu_priority;
    return D3D_OK;
}

/* Nothing is ever paged out. */
static HRESULT WINAPI device_CheckResourceResidency(IDirect3DDevice9Ex *self, IDirect3DResource9 **resources,
                                                    UINT32 count) {
    GR_D3D9_DEVICE_METHOD(self);
    if (count > MOST_RESOURCES)
        return GR_D3D9_INVALID(device, "the count is %u; use at most %d", count, MOST_RESOURCES);
    if (count) GR_D3D9_REQUIRE(device, resources);
    for (UINT32 i = 0; i < count; i++) GR_D3D9_TRY(gr_d3d9_check_device(device, resources[i]));
    return D3D_OK;
}

/* These two serve only one-bit surfaces, which CheckDeviceFormat does not offer. */
static HRESULT refuse_monochrome(gr_d3d9_device *device) {
    return GR_D3D9_INVALID(device, "goldrast does not implement D3DFMT_A1 surfaces or D3DTEXF_CONVOLUTIONMONO");
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the interface sets the types */
static HRESULT WINAPI device_SetConvolutionMonoKernel(IDirect3DDevice9Ex *self, UINT width, UINT height, float *rows,
                                                      float *columns) {
    GR_D3D9_DEVICE_METHOD(self);
    (void)width, (void)height, (void)rows, (void)columns;
    return refuse_monochrome(device);
}

static HRESULT WINAPI device_ComposeRects(IDirect3DDevice9Ex *self, IDirect3DSurface9 *source,
                                          IDirect3DSurface9 *destination, IDirect3DVertexBuffer9 *glyphs, UINT count,
                                          IDirect3DVertexBuffer9 *places, D3DCOMPOSERECTSOP operation, INT x, INT y) {
    GR_D3D9_DEVICE_METHOD(self);
    (void)source, (void)destination, (void)glyphs, (void)count, (void)places, (void)operation, (void)x, (void)y;
    return refuse_monochrome(device);
}

void gr_d3d9_add_ex_methods(gr_d3d9_device_methods *methods) {
    methods->ResetEx = device_ResetEx;
    methods->SetMaximumFrameLatency = device_SetMaximumFrameLatency;
    methods->GetMaximumFrameLatency = device_GetMaximumFrameLatency;
    methods->SetGPUThreadPriority = device_SetGPUThreadPriority;
    methods->GetGPUThreadPriority = device_GetGPUThreadPriority;
    methods->CheckResourceResidency = device_CheckResourceResidency;
    methods->SetConvolutionMonoKernel = device_SetConvolutionMonoKernel;
    methods->ComposeRects = device_ComposeRects;
}
