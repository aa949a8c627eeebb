#define INITGUID /* on Windows, this file holds the interface identifiers */
#include "d3d9/direct3d.h"

#include "d3d9/device.h"
#include "d3d9/exports.h"
#include "d3d9/formats.h"
#include "d3d9/log.h"
#include "d3d9/platform.h"

#include <goldrast/d3d9.h>

#include <stdlib.h>

/* Starts a method: names the object `direct3d` and takes its lock. */
#define ENTER(self)                                                                                                    \
    gr_d3d9_direct3d *direct3d = (gr_d3d9_direct3d *)(self);                                                           \
    GR_D3D9_ENTER(direct3d)

static ULONG WINAPI direct3d_AddRef(IDirect3D9Ex *self) { return ++((gr_d3d9_direct3d *)self)->references; }

static ULONG WINAPI direct3d_Release(IDirect3D9Ex *self) {
    gr_d3d9_direct3d *direct3d = (gr_d3d9_direct3d *)self;
    ULONG left = --direct3d->references;
    if (left == 0) {
        gr_d3d9_announce_end(direct3d, direct3d);
        gr_d3d9_monitor_destroy(&direct3d->monitor);
        free(direct3d);
    }
    return left;
}

static HRESULT WINAPI direct3d_QueryInterface(IDirect3D9Ex *self, REFIID iid, void **out) {
    if (!out) return E_POINTER;
    bool ex = ((gr_d3d9_direct3d *)self)->ex && IsEqualGUID(iid, &IID_IDirect3D9Ex);
    *out = ex || IsEqualGUID(iid, &IID_IUnknown) || IsEqualGUID(iid, &IID_IDirect3D9) ? self : NULL;
    if (!*out) return E_NOINTERFACE;
    direct3d_AddRef(self);
    return S_OK;
}

static HRESULT check_adapter(gr_d3d9_direct3d *direct3d, UINT adapter, D3DDEVTYPE type) {
    if (adapter != 0) return GR_D3D9_INVALID(direct3d, "adapter is %u; there is only adapter 0", adapter);
    if (type == D3DDEVTYPE_HAL || type == D3DDEVTYPE_REF || type == D3DDEVTYPE_NULLREF) return D3D_OK;
    return GR_D3D9_REFUSE(direct3d, type == D3DDEVTYPE_SW ? D3DERR_NOTAVAILABLE : D3DERR_INVALIDCALL,
                          "the device type is %u; use D3DDEVTYPE_HAL or D3DDEVTYPE_REF", type);
}

static HRESULT WINAPI direct3d_RegisterSoftwareDevice(IDirect3D9Ex *self, void *initialize) {
    ENTER(self);
    (void)initialize;
    return GR_D3D9_MISSING(direct3d, "pluggable software devices");
}

static UINT WINAPI direct3d_GetAdapterCount(IDirect3D9Ex *self) {
    (void)self;
    return 1;
}

static HRESULT WINAPI direct3d_GetAdapterIdentifier(IDirect3D9Ex *self, UINT adapter, DWORD flags,
                                                    D3DADAPTER_IDENTIFIER9 *identifier) {
    ENTER(self);
    GR_D3D9_TRY(check_adapter(direct3d, adapter, D3DDEVTYPE_HAL));
    GR_D3D9_REQUIRE(direct3d, identifier);
    /* No vendor: programs work around the faults of those that they know. */
    *identifier = (D3DADAPTER_IDENTIFIER9){
        .Driver = "goldrast",
        .Description = "goldrast " GR_VERSION,
        .DeviceName = "\\\\.\\DISPLAY1",
        .DriverVersion.QuadPart = GR_RULES_VERSION,
        .DeviceIdentifier = {0x676f6c64, 0x7261, 0x7374, {0, 0, 0, 0, 0, 0, 0, GR_RULES_VERSION}},
        .WHQLLevel = flags & D3DENUM_WHQL_LEVEL ? 1 : 0,
    };
    return D3D_OK;
}

bool gr_d3d9_adapter_mode(const gr_d3d9_direct3d *direct3d, D3DFORMAT format, UINT index, D3DDISPLAYMODE *mode) {
    if ((format != D3DFMT_X8R8G8B8 && format != D3DFMT_R5G6B5) || index >= direct3d->modes.count) return false;
    *mode = direct3d->modes.list[index];
    mode->Format = format;
    return true;
}

static UINT WINAPI direct3d_GetAdapterModeCount(IDirect3D9Ex *self, UINT adapter, D3DFORMAT format) {
    ENTER(self);
    D3DDISPLAYMODE mode;
    UINT count = 0;
    while (adapter == 0 && gr_d3d9_adapter_mode(direct3d, format, count, &mode)) count++;
    return count;
}

static HRESULT WINAPI direct3d_EnumAdapterModes(IDirect3D9Ex *self, UINT adapter, D3DFORMAT format, UINT index,
                                                D3DDISPLAYMODE *mode) {
    ENTER(self);
    GR_D3D9_TRY(check_adapter(direct3d, adapter, D3DDEVTYPE_HAL));
    GR_D3D9_REQUIRE(direct3d, mode);
    if (gr_d3d9_adapter_mode(direct3d, format, index, mode)) return D3D_OK;
    return GR_D3D9_INVALID(direct3d, "format %#x has no mode %u", format, index);
}

static HRESULT WINAPI direct3d_GetAdapterDisplayMode(IDirect3D9Ex *self, UINT adapter, D3DDISPLAYMODE *mode) {
    ENTER(self);
    GR_D3D9_TRY(check_adapter(direct3d, adapter, D3DDEVTYPE_HAL));
    GR_D3D9_REQUIRE(direct3d, mode);
    *mode = gr_d3d9_platform_desktop_mode();
    return D3D_OK;
}

D3DFORMAT gr_d3d9_display_format(D3DFORMAT back_buffer) {
    if (back_buffer == D3DFMT_A8R8G8B8) return D3DFMT_X8R8G8B8;
    return back_buffer == D3DFMT_A1R5G5B5 ? D3DFMT_X1R5G5B5 : back_buffer;
}

static bool is_desktop_format(D3DFORMAT format) {
    return format == D3DFMT_X8R8G8B8 || format == D3DFMT_R5G6B5 || format == D3DFMT_X1R5G5B5;
}

/* "No" is an answer to the Check methods, not a refusal. */
static HRESULT answer(bool yes) { return yes ? D3D_OK : D3DERR_NOTAVAILABLE; }

static bool has_flags(D3DFORMAT id, uint32_t flags) {
    const gr_d3d9_format *format = gr_d3d9_format_find(id);
    return format && (format->flags & flags) == flags;
}

static HRESULT WINAPI direct3d_CheckDeviceType(IDirect3D9Ex *self, UINT adapter, D3DDEVTYPE type, D3DFORMAT display,
                                               D3DFORMAT back_buffer, BOOL windowed) {
    ENTER(self);
    GR_D3D9_TRY(check_adapter(direct3d, adapter, type));
    if (windowed)
        return answer(is_desktop_format(display) &&
                      (back_buffer == D3DFMT_UNKNOWN || has_flags(back_buffer, GR_D3D9_FORMAT_BACK)));
    D3DDISPLAYMODE mode;
    return answer(gr_d3d9_adapter_mode(direct3d, display, 0, &mode) && gr_d3d9_display_format(back_buffer) == display);
}

static HRESULT WINAPI direct3d_CheckDeviceFormat(IDirect3D9Ex *self, UINT adapter, D3DDEVTYPE type, D3DFORMAT display,
                                                 DWORD usage, D3DRESOURCETYPE resource, D3DFORMAT id) {
    ENTER(self);
    if (display == D3DFMT_UNKNOWN) return GR_D3D9_INVALID(direct3d, "the adapter format is D3DFMT_UNKNOWN");
    GR_D3D9_TRY(check_adapter(direct3d, adapter, type));
    if (resource < D3DRTYPE_SURFACE || resource > D3DRTYPE_CUBETEXTURE)
        return GR_D3D9_INVALID(direct3d, "resource type %u has no pixels", resource);
    if (id == GR_D3D9_DEPTH_BOUNDS || id == GR_D3D9_ALPHA_TO_COVERAGE || id == GR_D3D9_RESOLVE_DEPTH)
        return answer(is_desktop_format(display) && resource == D3DRTYPE_SURFACE);
    const gr_d3d9_format *format = gr_d3d9_format_find(id);
    if (!is_desktop_format(display) || !format || !gr_d3d9_format_supports(format, resource, usage))
        return D3DERR_NOTAVAILABLE;
    return usage & D3DUSAGE_AUTOGENMIPMAP && !(format->flags & GR_D3D9_FORMAT_TARGET) ? D3DOK_NOAUTOGEN : D3D_OK;
}

static HRESULT WINAPI direct3d_CheckDeviceMultiSampleType(IDirect3D9Ex *self, UINT adapter, D3DDEVTYPE type,
                                                          D3DFORMAT id, BOOL windowed, D3DMULTISAMPLE_TYPE multisample,
                                                          DWORD *quality_count) {
    ENTER(self);
    (void)windowed;
    GR_D3D9_TRY(check_adapter(direct3d, adapter, type));
    if (id == D3DFMT_UNKNOWN) return GR_D3D9_INVALID(direct3d, "the format is D3DFMT_UNKNOWN");
    if (multisample > D3DMULTISAMPLE_16_SAMPLES)
        return GR_D3D9_INVALID(direct3d, "%u is not a multisample type", multisample);
    const gr_d3d9_format *format = gr_d3d9_format_find(id);
    DWORD count = format ? gr_d3d9_format_qualities(format, multisample) : multisample == D3DMULTISAMPLE_NONE;
    if (quality_count) *quality_count = count ? count : 1;
    return answer(count > 0);
}

static HRESULT WINAPI direct3d_CheckDepthStencilMatch(IDirect3D9Ex *self, UINT adapter, D3DDEVTYPE type,
                                                      D3DFORMAT display, D3DFORMAT target, D3DFORMAT depth) {
    ENTER(self);
    (void)display;
    GR_D3D9_TRY(check_adapter(direct3d, adapter, type));
    return answer(has_flags(target, GR_D3D9_FORMAT_TARGET) && has_flags(depth, GR_D3D9_FORMAT_DEPTH));
}

static HRESULT WINAPI direct3d_CheckDeviceFormatConversion(IDirect3D9Ex *self, UINT adapter, D3DDEVTYPE type,
                                                           D3DFORMAT source, D3DFORMAT target) {
    ENTER(self);
    GR_D3D9_TRY(check_adapter(direct3d, adapter, type));
    const gr_d3d9_format *from = gr_d3d9_format_find(source), *to = gr_d3d9_format_find(target);
    return answer(from && to && gr_d3d9_format_converts(from, to));
}

static HRESULT WINAPI direct3d_GetDeviceCaps(IDirect3D9Ex *self, UINT adapter, D3DDEVTYPE type, D3DCAPS9 *caps) {
    ENTER(self);
    GR_D3D9_TRY(check_adapter(direct3d, adapter, type));
    GR_D3D9_REQUIRE(direct3d, caps);
    gr_d3d9_fill_caps(caps, type);
    return D3D_OK;
}

static HMONITOR WINAPI direct3d_GetAdapterMonitor(IDirect3D9Ex *self, UINT adapter) {
    (void)self;
    return adapter == 0 ? gr_d3d9_platform_monitor() : NULL;
}

static HRESULT WINAPI direct3d_CreateDevice(IDirect3D9Ex *self, UINT adapter, D3DDEVTYPE type, HWND focus, DWORD flags,
                                            D3DPRESENT_PARAMETERS *parameters, IDirect3DDevice9 **out) {
    ENTER(self);
    GR_D3D9_REQUIRE(direct3d, out);
    *out = NULL;
    GR_D3D9_REQUIRE(direct3d, parameters);
    GR_D3D9_TRY(check_adapter(direct3d, adapter, type));
    DWORD processing = flags & (D3DCREATE_SOFTWARE_VERTEXPROCESSING | D3DCREATE_HARDWARE_VERTEXPROCESSING |
                                D3DCREATE_MIXED_VERTEXPROCESSING);
    if (__builtin_popcount(processing) != 1)
        return GR_D3D9_INVALID(direct3d, "the flags must have exactly one D3DCREATE_*_VERTEXPROCESSING");
    D3DDEVICE_CREATION_PARAMETERS creation = {adapter, type, focus, flags};
    return gr_d3d9_device_create(direct3d, &creation, parameters, out);
}

/* No mode is interlaced. */
static D3DFORMAT filtered_format(const D3DDISPLAYMODEFILTER *filter) {
    return filter && filter->ScanLineOrdering != D3DSCANLINEORDERING_INTERLACED ? filter->Format : D3DFMT_UNKNOWN;
}

HRESULT gr_d3d9_extend_mode(gr_d3d9_monitor *monitor, D3DDISPLAYMODE mode, D3DDISPLAYMODEEX *out) {
    if (!out || out->Size != sizeof *out) {
        gr_d3d9_refuse(monitor, "the mode is NULL, or its Size is not %u", (UINT)sizeof *out);
        return D3DERR_INVALIDCALL;
    }
    *out = (D3DDISPLAYMODEEX){sizeof *out,      mode.Width,  mode.Height,
                              mode.RefreshRate, mode.Format, D3DSCANLINEORDERING_PROGRESSIVE};
    return D3D_OK;
}

static UINT WINAPI direct3d_GetAdapterModeCountEx(IDirect3D9Ex *self, UINT adapter,
                                                  const D3DDISPLAYMODEFILTER *filter) {
    return direct3d_GetAdapterModeCount(self, adapter, filtered_format(filter));
}

static HRESULT WINAPI direct3d_EnumAdapterModesEx(IDirect3D9Ex *self, UINT adapter, const D3DDISPLAYMODEFILTER *filter,
                                                  UINT index, D3DDISPLAYMODEEX *out) {
    ENTER(self);
    GR_D3D9_REQUIRE(direct3d, filter);
    GR_D3D9_REQUIRE(direct3d, out);
    D3DDISPLAYMODE mode;
    GR_D3D9_TRY(direct3d_EnumAdapterModes(self, adapter, filtered_format(filter), index, &mode));
    out->Size = sizeof *out; /* here the caller need not set it */
    return gr_d3d9_extend_mode(&direct3d->monitor, mode, out);
}

static HRESULT WINAPI direct3d_GetAdapterDisplayModeEx(IDirect3D9Ex *self, UINT adapter, D3DDISPLAYMODEEX *out,
                                                       D3DDISPLAYROTATION *rotation) {
    ENTER(self);
    GR_D3D9_TRY(check_adapter(direct3d, adapter, D3DDEVTYPE_HAL));
    if (out) GR_D3D9_TRY(gr_d3d9_extend_mode(&direct3d->monitor, gr_d3d9_platform_desktop_mode(), out));
    if (rotation) *rotation = D3DDISPLAYROTATION_IDENTITY;
    return D3D_OK;
}

HRESULT gr_d3d9_check_full_screen_mode(gr_d3d9_monitor *monitor, const D3DPRESENT_PARAMETERS *parameters,
                                       const D3DDISPLAYMODEEX *mode) {
    if (!mode || (mode->Width == parameters->BackBufferWidth && mode->Height == parameters->BackBufferHeight))
        return D3D_OK;
    gr_d3d9_refuse(monitor, "the mode is %ux%u and the back buffer %ux%u; they must match", mode->Width, mode->Height,
                   parameters->BackBufferWidth, parameters->BackBufferHeight);
    return D3DERR_INVALIDCALL;
}

static HRESULT WINAPI direct3d_CreateDeviceEx(IDirect3D9Ex *self, UINT adapter, D3DDEVTYPE type, HWND focus,
                                              DWORD flags, D3DPRESENT_PARAMETERS *parameters, D3DDISPLAYMODEEX *mode,
                                              IDirect3DDevice9Ex **out) {
    ENTER(self);
    if (out) *out = NULL;
    if (parameters && !parameters->Windowed)
        GR_D3D9_TRY(gr_d3d9_check_full_screen_mode(&direct3d->monitor, parameters, mode));
    return direct3d_CreateDevice(self, adapter, type, focus, flags, parameters, (IDirect3DDevice9 **)out);
}

static HRESULT WINAPI direct3d_GetAdapterLUID(IDirect3D9Ex *self, UINT adapter, LUID *luid) {
    ENTER(self);
    GR_D3D9_TRY(check_adapter(direct3d, adapter, D3DDEVTYPE_HAL));
    GR_D3D9_REQUIRE(direct3d, luid);
    *luid = (LUID){.LowPart = MAKEFOURCC('r', 'a', 's', 't'), .HighPart = MAKEFOURCC('g', 'o', 'l', 'd')};
    return D3D_OK;
}

static const IDirect3D9ExVtbl methods = {
    .QueryInterface = direct3d_QueryInterface,
    .AddRef = direct3d_AddRef,
    .Release = direct3d_Release,
    .RegisterSoftwareDevice = direct3d_RegisterSoftwareDevice,
    .GetAdapterCount = direct3d_GetAdapterCount,
    .GetAdapterIdentifier = direct3d_GetAdapterIdentifier,
    .GetAdapterModeCount = direct3d_GetAdapterModeCount,
    .EnumAdapterModes = direct3d_EnumAdapterModes,
    .GetAdapterDisplayMode = direct3d_GetAdapterDisplayMode,
    .CheckDeviceType = direct3d_CheckDeviceType,
    .CheckDeviceFormat = direct3d_CheckDeviceFormat,
    .CheckDeviceMultiSampleType = direct3d_CheckDeviceMultiSampleType,
    .CheckDepthStencilMatch = direct3d_CheckDepthStencilMatch,
    .CheckDeviceFormatConversion = direct3d_CheckDeviceFormatConversion,
    .GetDeviceCaps = direct3d_GetDeviceCaps,
    .GetAdapterMonitor = direct3d_GetAdapterMonitor,
    .CreateDevice = direct3d_CreateDevice,
    .GetAdapterModeCountEx = direct3d_GetAdapterModeCountEx,
    .EnumAdapterModesEx = direct3d_EnumAdapterModesEx,
    .GetAdapterDisplayModeEx = direct3d_GetAdapterDisplayModeEx,
    .CreateDeviceEx = direct3d_CreateDeviceEx,
    .GetAdapterLUID = direct3d_GetAdapterLUID,
};

static gr_d3d9_direct3d *create(bool ex) {
    gr_d3d9_direct3d *direct3d = calloc(1, sizeof *direct3d);
    if (!direct3d || !gr_d3d9_monitor_init(&direct3d->monitor, true)) {
        free(direct3d);
        return NULL;
    }
    direct3d->com.lpVtbl = &methods;
    atomic_init(&direct3d->references, 1);
    gr_d3d9_platform_list_modes(&direct3d->modes);
    direct3d->ex = ex;
    (void)gr_d3d9_log_from_environment(&direct3d->monitor.log, &direct3d->trace_error);
    return direct3d;
}

GR_D3D9_EXPORT IDirect3D9 *WINAPI Direct3DCreate9(UINT sdk_version) {
    (void)sdk_version;
    return (IDirect3D9 *)create(false);
}

GR_D3D9_EXPORT HRESULT WINAPI Direct3DCreate9Ex(UINT sdk_version, IDirect3D9Ex **d3d9ex) {
    (void)sdk_version;
    if (!d3d9ex) return D3DERR_INVALIDCALL;
    *d3d9ex = (IDirect3D9Ex *)create(true);
    return *d3d9ex ? D3D_OK : E_OUTOFMEMORY;
}

const char *gr_d3d9_message(IDirect3D9 *direct3d) { return ((gr_d3d9_direct3d *)direct3d)->monitor.message; }

void gr_d3d9_configure(IDirect3D9 *direct3d, const gr_context_desc *desc) {
    ((gr_d3d9_direct3d *)direct3d)->context_desc = desc ? *desc : (gr_context_desc){0};
}
