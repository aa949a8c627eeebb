/* IDirectDraw7. */
#define INITGUID /* on Windows, this file holds the interface identifiers */
#include "ddraw/driver.h"

#include "base/util.h"

#include <goldrast/d3d9.h>

#include <stdlib.h>

/* Starts a method: names the object `ddraw` and takes its lock. */
#define ENTER(self)                                                                                                    \
    gr_ddraw *ddraw = (gr_ddraw *)(self);                                                                              \
    GR_D3D9_ENTER(ddraw->direct3d)
#define REFUSE(result, ...) GR_D3D9_REFUSE(ddraw->direct3d, result, __VA_ARGS__)
#define REQUIRE(pointer)                                                                                               \
    do {                                                                                                               \
        if (!(pointer)) return REFUSE(DDERR_INVALIDPARAMS, "%s is NULL", #pointer);                                    \
    } while (0)
#define MISSING(what) REFUSE(DDERR_UNSUPPORTED, "goldrast has no DirectDraw %s", what)

static const struct depth {
    D3DFORMAT format;
    DWORD bits, red, green, blue;
} depths[] = {{D3DFMT_R5G6B5, 16, 0xf800, 0x7e0, 0x1f}, {D3DFMT_X8R8G8B8, 32, 0xff0000, 0xff00, 0xff}};

enum { MEMORY_KINDS = DDSCAPS_VIDEOMEMORY | DDSCAPS_LOCALVIDMEM };

ULONG gr_ddraw_hold(gr_ddraw *ddraw, atomic_uint *references) {
    ddraw->holds++;
    return ++*references;
}

ULONG gr_ddraw_drop(gr_ddraw *ddraw, atomic_uint *references) {
    ULONG left = --*references;
    if (--ddraw->holds == 0) {
        IDirect3D9Ex_Release(&ddraw->direct3d->com);
        free(ddraw);
    }
    return left;
}

static ULONG WINAPI ddraw_AddRef(IDirectDraw7 *self) {
    return gr_ddraw_hold((gr_ddraw *)self, &((gr_ddraw *)self)->references);
}

static ULONG WINAPI ddraw_Release(IDirectDraw7 *self) {
    return gr_ddraw_drop((gr_ddraw *)self, &((gr_ddraw *)self)->references);
}

static HRESULT WINAPI ddraw_QueryInterface(IDirectDraw7 *self, REFIID iid, void **out) {
    ENTER(self);
    REQUIRE(out);
    *out = NULL;
    REQUIRE(iid);
    if (IsEqualGUID(iid, &IID_IDirectDraw)) {
        *out = &ddraw->first;
        gr_ddraw_hold(ddraw, &ddraw->first_references);
    } else if (IsEqualGUID(iid, &IID_IDirectDraw7) || IsEqualGUID(iid, &IID_IUnknown)) {
        *out = self;
        ddraw_AddRef(self);
    }
    return *out ? S_OK : REFUSE(E_NOINTERFACE, "the only interfaces are IDirectDraw and IDirectDraw7");
}

static D3DDISPLAYMODE current_mode(const gr_ddraw *ddraw) {
    return ddraw->mode.Width ? ddraw->mode : gr_d3d9_platform_desktop_mode();
}

static DDSURFACEDESC2 describe(D3DDISPLAYMODE mode) {
    const struct depth *depth = &depths[mode.Format != depths[0].format];
    return (DDSURFACEDESC2){
        .dwSize = sizeof(DDSURFACEDESC2),
        .dwFlags = DDSD_WIDTH | DDSD_HEIGHT | DDSD_PITCH | DDSD_PIXELFORMAT | DDSD_REFRESHRATE,
        .dwWidth = mode.Width,
        .dwHeight = mode.Height,
        .lPitch = (LONG)(mode.Width * depth->bits / 8),
        .dwRefreshRate = mode.RefreshRate,
        .ddpfPixelFormat = {.dwSize = sizeof(DDPIXELFORMAT),
                            .dwFlags = DDPF_RGB,
                            .dwRGBBitCount = depth->bits,
                            .dwRBitMask = depth->red,
                            .dwGBitMask = depth->green,
                            .dwBBitMask = depth->blue},
    };
}

static bool matches(const DDSURFACEDESC2 *filter, const DDSURFACEDESC2 *mode) {
    DWORD flags = filter->dwFlags;
    return (!(flags & DDSD_WIDTH) || filter->dwWidth == mode->dwWidth) &&
           (!(flags & DDSD_HEIGHT) || filter->dwHeight == mode->dwHeight) &&
           (!(flags & DDSD_REFRESHRATE) || !filter->dwRefreshRate || filter->dwRefreshRate == mode->dwRefreshRate) &&
           (!(flags & DDSD_PIXELFORMAT) ||
            filter->ddpfPixelFormat.dwRGBBitCount == mode->ddpfPixelFormat.dwRGBBitCount);
}

/* Without DDEDM_REFRESHRATES each size comes once, with a rate of 0. False if the callback cancelled. */
static bool list_modes(const gr_ddraw *ddraw, D3DFORMAT format, DWORD flags, const DDSURFACEDESC2 *filter,
                       void *context, LPDDENUMMODESCALLBACK2 callback) {
    D3DDISPLAYMODE mode, last = {0};
    for (UINT i = 0; gr_d3d9_adapter_mode(ddraw->direct3d, format, i, &mode); i++) {
        DDSURFACEDESC2 desc = describe(mode);
        if (!matches(filter, &desc)) continue;
        if (!(flags & DDEDM_REFRESHRATES)) {
            if (mode.Width == last.Width && mode.Height == last.Height) continue;
            desc.dwRefreshRate = 0;
        }
        last = mode;
        if (callback(&desc, context) == DDENUMRET_CANCEL) return false;
    }
    return true;
}

static HRESULT WINAPI ddraw_EnumDisplayModes(IDirectDraw7 *self, DWORD flags, DDSURFACEDESC2 *filter, void *context,
                                             LPDDENUMMODESCALLBACK2 callback) {
    {
        ENTER(self);
        REQUIRE(callback);
    }
    /* The callback may change the filter or release the object, so it runs with a copy, a hold and no lock. */
    DDSURFACEDESC2 wanted = filter ? *filter : (DDSURFACEDESC2){0};
    atomic_uint unseen = 0;
    gr_ddraw_hold((gr_ddraw *)self, &unseen);
    for (size_t i = 0; i < GR_COUNT_OF(depths); i++)
        if (!list_modes((gr_ddraw *)self, depths[i].format, flags, &wanted, context, callback)) break;
    gr_ddraw_drop((gr_ddraw *)self, &unseen);
    return DD_OK;
}

static HRESULT WINAPI ddraw_GetDisplayMode(IDirectDraw7 *self, DDSURFACEDESC2 *desc) {
    ENTER(self);
    REQUIRE(desc);
    DWORD size = desc->dwSize;
    if (size != sizeof(DDSURFACEDESC2) && size != sizeof(DDSURFACEDESC))
        return REFUSE(DDERR_INVALIDPARAMS, "dwSize is not that of DDSURFACEDESC2 or DDSURFACEDESC");
    DDSURFACEDESC2 mode = describe(current_mode(ddraw));
    mode.dwSize = size;
    memcpy(desc, &mode, size);
    return DD_OK;
}

/* Only this object sees the mode. The display is left to Direct3D. */
static HRESULT WINAPI ddraw_SetDisplayMode(IDirectDraw7 *self, DWORD width, DWORD height, DWORD bits, DWORD rate,
                                           DWORD flags) {
    ENTER(self);
    (void)flags;
    D3DDISPLAYMODE mode;
    for (size_t i = 0; i < GR_COUNT_OF(depths); i++)
        for (UINT n = 0; depths[i].bits == bits && gr_d3d9_adapter_mode(ddraw->direct3d, depths[i].format, n, &mode);
             n++) {
            if (mode.Width != width || mode.Height != height || (rate && mode.RefreshRate != rate)) continue;
            ddraw->mode = mode;
            return DD_OK;
        }
    return REFUSE(DDERR_INVALIDMODE, "there is no mode of %ux%u, %u bits and %u Hz; EnumDisplayModes lists them",
                  (UINT)width, (UINT)height, (UINT)bits, (UINT)rate);
}

static HRESULT WINAPI ddraw_RestoreDisplayMode(IDirectDraw7 *self) {
    ENTER(self);
    ddraw->mode = (D3DDISPLAYMODE){0};
    return DD_OK;
}

static HRESULT WINAPI ddraw_GetMonitorFrequency(IDirectDraw7 *self, DWORD *frequency) {
    ENTER(self);
    REQUIRE(frequency);
    *frequency = current_mode(ddraw).RefreshRate;
    return DD_OK;
}

static HRESULT WINAPI ddraw_SetCooperativeLevel(IDirectDraw7 *self, HWND window, DWORD flags) {
    ENTER(self);
    if (!(flags & (DDSCL_NORMAL | DDSCL_EXCLUSIVE | DDSCL_SETFOCUSWINDOW)))
        return REFUSE(DDERR_INVALIDPARAMS, "the flags are %#x; they need DDSCL_NORMAL or DDSCL_EXCLUSIVE", (UINT)flags);
    if (flags & DDSCL_EXCLUSIVE && (!(flags & DDSCL_FULLSCREEN) || !(window || flags & DDSCL_CREATEDEVICEWINDOW)))
        return REFUSE(DDERR_INVALIDPARAMS, "DDSCL_EXCLUSIVE needs DDSCL_FULLSCREEN and a window");
    return DD_OK;
}

/* For the methods that have nothing to do, since there are no surfaces and nothing takes the display away. */
static HRESULT WINAPI ddraw_succeed(IDirectDraw7 *self) {
    (void)self;
    return DD_OK;
}

static HRESULT WINAPI ddraw_Initialize(IDirectDraw7 *self, GUID *driver) {
    ENTER(self);
    (void)driver;
    return REFUSE(DDERR_ALREADYINITIALIZED, "the object was initialized when it was made");
}

/* Each version's structure begins with the one before. */
static bool is_caps_size(DWORD size) {
    return size == sizeof(DDCAPS_DX7) || size == sizeof(DDCAPS_DX5) || size == sizeof(DDCAPS_DX3) ||
           size == offsetof(DDCAPS_DX7, dwSVBCaps);
}

/* They describe the adapter that Direct3D 9 will give, which is what a probe wants to learn. */
static void fill_caps(DDCAPS *out, DWORD size) {
    DWORD surfaces = MEMORY_KINDS | DDSCAPS_3DDEVICE | DDSCAPS_PRIMARYSURFACE | DDSCAPS_FRONTBUFFER |
                     DDSCAPS_BACKBUFFER | DDSCAPS_FLIP | DDSCAPS_COMPLEX | DDSCAPS_OFFSCREENPLAIN | DDSCAPS_TEXTURE |
                     DDSCAPS_MIPMAP | DDSCAPS_ZBUFFER;
    DDCAPS caps = {
        .dwSize = size,
        .dwCaps = DDCAPS_3D | DDCAPS_BLT | DDCAPS_BLTSTRETCH | DDCAPS_BLTCOLORFILL | DDCAPS_BLTDEPTHFILL,
        .dwCaps2 = DDCAPS2_CANRENDERWINDOWED | DDCAPS2_WIDESURFACES,
        .dwZBufferBitDepths = DDBD_16 | DDBD_24 | DDBD_32,
        .dwVidMemTotal = GR_D3D9_VIDEO_MEMORY,
        .dwVidMemFree = GR_D3D9_VIDEO_MEMORY,
        .ddsOldCaps = {surfaces},
        .ddsCaps = {.dwCaps = surfaces, .dwCaps2 = DDSCAPS2_CUBEMAP},
    };
    memcpy(out, &caps, size);
}

static HRESULT WINAPI ddraw_GetCaps(IDirectDraw7 *self, DDCAPS *driver, DDCAPS *emulation) {
    ENTER(self);
    if (!driver && !emulation) return REFUSE(DDERR_INVALIDPARAMS, "both structures are NULL");
    DWORD driver_size = driver ? driver->dwSize : 0, emulation_size = emulation ? emulation->dwSize : 0;
    if ((driver && !is_caps_size(driver_size)) || (emulation && !is_caps_size(emulation_size)))
        return REFUSE(DDERR_INVALIDPARAMS, "dwSize is not that of a DDCAPS, such as %u", (UINT)sizeof(DDCAPS));
    if (driver) fill_caps(driver, driver_size);
    if (emulation) fill_caps(emulation, emulation_size);
    return DD_OK;
}

static HRESULT WINAPI ddraw_GetAvailableVidMem(IDirectDraw7 *self, DDSCAPS2 *caps, DWORD *total, DWORD *available) {
    ENTER(self);
    REQUIRE(caps);
    if (!total && !available) return REFUSE(DDERR_INVALIDPARAMS, "both results are NULL");
    /* All of it is local. Programs add the two kinds, and the sum must not wrap. */
    DWORD bytes = caps->dwCaps & DDSCAPS_NONLOCALVIDMEM ? 0 : GR_D3D9_VIDEO_MEMORY;
    if (total) *total = bytes;
    if (available) *available = bytes;
    return DD_OK;
}

static HRESULT WINAPI ddraw_GetDeviceIdentifier(IDirectDraw7 *self, DDDEVICEIDENTIFIER2 *identifier, DWORD flags) {
    ENTER(self);
    (void)flags;
    REQUIRE(identifier);
    D3DADAPTER_IDENTIFIER9 adapter;
    GR_D3D9_TRY(IDirect3D9Ex_GetAdapterIdentifier(&ddraw->direct3d->com, 0, 0, &adapter));
    memcpy(identifier->szDriver, adapter.Driver, sizeof identifier->szDriver);
    memcpy(identifier->szDescription, adapter.Description, sizeof identifier->szDescription);
    identifier->liDriverVersion = adapter.DriverVersion;
    identifier->dwVendorId = adapter.VendorId;
    identifier->dwDeviceId = adapter.DeviceId;
    identifier->dwSubSysId = adapter.SubSysId;
    identifier->dwRevision = adapter.Revision;
    identifier->guidDeviceIdentifier = adapter.DeviceIdentifier;
    identifier->dwWHQLLevel = adapter.WHQLLevel;
    return DD_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the interface sets the type */
static HRESULT WINAPI ddraw_GetFourCCCodes(IDirectDraw7 *self, DWORD *count, DWORD *codes) {
    ENTER(self);
    (void)codes;
    REQUIRE(count);
    *count = 0;
    return DD_OK;
}

/* The beam moves each time it is asked for, so a loop that waits for it ends, and every run is alike. */
static HRESULT WINAPI ddraw_GetScanLine(IDirectDraw7 *self, DWORD *line) {
    ENTER(self);
    REQUIRE(line);
    *line = ddraw->scan_line % current_mode(ddraw).Height;
    ddraw->scan_line = *line + 1;
    return DD_OK;
}

static HRESULT WINAPI ddraw_GetVerticalBlankStatus(IDirectDraw7 *self, BOOL *in_blank) {
    ENTER(self);
    REQUIRE(in_blank);
    *in_blank = ddraw->in_blank = !ddraw->in_blank;
    return DD_OK;
}

static HRESULT WINAPI ddraw_WaitForVerticalBlank(IDirectDraw7 *self, DWORD flags, HANDLE event) {
    ENTER(self);
    (void)event;
    if (flags == DDWAITVB_BLOCKBEGIN || flags == DDWAITVB_BLOCKEND) return DD_OK;
    return flags == DDWAITVB_BLOCKBEGINEVENT ? MISSING("events")
                                             : REFUSE(DDERR_INVALIDPARAMS, "%#x is not a DDWAITVB_ flag", (UINT)flags);
}

static HRESULT WINAPI ddraw_CreateClipper(IDirectDraw7 *self, DWORD flags, IDirectDrawClipper **out, IUnknown *outer) {
    ENTER(self);
    (void)flags, (void)outer;
    if (out) *out = NULL;
    return MISSING("clippers");
}

static HRESULT WINAPI ddraw_CreatePalette(IDirectDraw7 *self, DWORD flags, PALETTEENTRY *colors,
                                          IDirectDrawPalette **out, IUnknown *outer) {
    ENTER(self);
    (void)flags, (void)colors, (void)outer;
    if (out) *out = NULL;
    return MISSING("palettes");
}

static HRESULT WINAPI ddraw_CreateSurface(IDirectDraw7 *self, DDSURFACEDESC2 *desc, IDirectDrawSurface7 **out,
                                          IUnknown *outer) {
    ENTER(self);
    (void)desc, (void)outer;
    if (out) *out = NULL;
    return MISSING("surfaces");
}

static HRESULT WINAPI ddraw_DuplicateSurface(IDirectDraw7 *self, IDirectDrawSurface7 *from, IDirectDrawSurface7 **out) {
    ENTER(self);
    (void)from;
    if (out) *out = NULL;
    return MISSING("surfaces");
}

static HRESULT WINAPI ddraw_EnumSurfaces(IDirectDraw7 *self, DWORD flags, DDSURFACEDESC2 *desc, void *context,
                                         LPDDENUMSURFACESCALLBACK7 callback) {
    ENTER(self);
    (void)flags, (void)desc, (void)context, (void)callback;
    return MISSING("surfaces");
}

static HRESULT WINAPI ddraw_FlipToGDISurface(IDirectDraw7 *self) {
    ENTER(self);
    return REFUSE(DDERR_NOTFOUND, "there is no primary surface");
}

static HRESULT WINAPI ddraw_GetGDISurface(IDirectDraw7 *self, IDirectDrawSurface7 **out) {
    ENTER(self);
    if (out) *out = NULL;
    return REFUSE(DDERR_NOTFOUND, "there is no primary surface");
}

static HRESULT WINAPI ddraw_GetSurfaceFromDC(IDirectDraw7 *self, HDC dc, IDirectDrawSurface7 **out) {
    ENTER(self);
    (void)dc;
    if (out) *out = NULL;
    return REFUSE(DDERR_NOTFOUND, "there are no surfaces");
}

static HRESULT WINAPI ddraw_StartModeTest(IDirectDraw7 *self, SIZE *modes, DWORD count, DWORD flags) {
    ENTER(self);
    (void)modes, (void)count, (void)flags;
    return MISSING("mode tests");
}

static HRESULT WINAPI ddraw_EvaluateMode(IDirectDraw7 *self, DWORD flags, DWORD *seconds) {
    ENTER(self);
    (void)flags;
    if (seconds) *seconds = 0;
    return MISSING("mode tests");
}

const IDirectDraw7Vtbl gr_ddraw_methods = {
    .QueryInterface = ddraw_QueryInterface,
    .AddRef = ddraw_AddRef,
    .Release = ddraw_Release,
    .CreateClipper = ddraw_CreateClipper,
    .CreatePalette = ddraw_CreatePalette,
    .CreateSurface = ddraw_CreateSurface,
    .DuplicateSurface = ddraw_DuplicateSurface,
    .EnumDisplayModes = ddraw_EnumDisplayModes,
    .EnumSurfaces = ddraw_EnumSurfaces,
    .FlipToGDISurface = ddraw_FlipToGDISurface,
    .GetCaps = ddraw_GetCaps,
    .GetDisplayMode = ddraw_GetDisplayMode,
    .GetFourCCCodes = ddraw_GetFourCCCodes,
    .GetGDISurface = ddraw_GetGDISurface,
    .GetMonitorFrequency = ddraw_GetMonitorFrequency,
    .GetScanLine = ddraw_GetScanLine,
    .GetVerticalBlankStatus = ddraw_GetVerticalBlankStatus,
    .Initialize = ddraw_Initialize,
    .RestoreDisplayMode = ddraw_RestoreDisplayMode,
    .SetCooperativeLevel = ddraw_SetCooperativeLevel,
    .SetDisplayMode = ddraw_SetDisplayMode,
    .WaitForVerticalBlank = ddraw_WaitForVerticalBlank,
    .GetAvailableVidMem = ddraw_GetAvailableVidMem,
    .GetSurfaceFromDC = ddraw_GetSurfaceFromDC,
    .GetDeviceIdentifier = ddraw_GetDeviceIdentifier,
    .StartModeTest = ddraw_StartModeTest,
    .EvaluateMode = ddraw_EvaluateMode,
    .Compact = ddraw_succeed,
    .RestoreAllSurfaces = ddraw_succeed,
    .TestCooperativeLevel = ddraw_succeed,
};

const char *gr_ddraw_message(IDirectDraw7 *ddraw) { return ((gr_ddraw *)ddraw)->direct3d->monitor.message; }
