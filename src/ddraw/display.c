/* The methods of IDirectDraw7 about the display: its modes, who has it, and its beam. */
#include "ddraw/methods.h"

#include "base/util.h"

static const struct depth {
    D3DFORMAT format;
    DWORD bits, red, green, blue;
} depths[] = {{D3DFMT_R5G6B5, 16, 0xf800, 0x7e0, 0x1f}, {D3DFMT_X8R8G8B8, 32, 0xff0000, 0xff00, 0xff}};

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

HRESULT WINAPI gr_ddraw_EnumDisplayModes(IDirectDraw7 *self, DWORD flags, DDSURFACEDESC2 *filter, void *context,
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

HRESULT WINAPI gr_ddraw_GetDisplayMode(IDirectDraw7 *self, DDSURFACEDESC2 *desc) {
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
HRESULT WINAPI gr_ddraw_SetDisplayMode(IDirectDraw7 *self, DWORD width, DWORD height, DWORD bits, DWORD rate,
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

HRESULT WINAPI gr_ddraw_RestoreDisplayMode(IDirectDraw7 *self) {
    ENTER(self);
    ddraw->mode = (D3DDISPLAYMODE){0};
    return DD_OK;
}

HRESULT WINAPI gr_ddraw_GetMonitorFrequency(IDirectDraw7 *self, DWORD *frequency) {
    ENTER(self);
    REQUIRE(frequency);
    *frequency = current_mode(ddraw).RefreshRate;
    return DD_OK;
}

HRESULT WINAPI gr_ddraw_SetCooperativeLevel(IDirectDraw7 *self, HWND window, DWORD flags) {
    ENTER(self);
    if (!(flags & (DDSCL_NORMAL | DDSCL_EXCLUSIVE | DDSCL_SETFOCUSWINDOW)))
        return REFUSE(DDERR_INVALIDPARAMS, "the flags are %#x; they need DDSCL_NORMAL or DDSCL_EXCLUSIVE", (UINT)flags);
    if (flags & DDSCL_EXCLUSIVE && (!(flags & DDSCL_FULLSCREEN) || !(window || flags & DDSCL_CREATEDEVICEWINDOW)))
        return REFUSE(DDERR_INVALIDPARAMS, "DDSCL_EXCLUSIVE needs DDSCL_FULLSCREEN and a window");
    return DD_OK;
}

/* The beam moves each time it is asked for, so a loop that waits for it ends, and every run is alike. */
HRESULT WINAPI gr_ddraw_GetScanLine(IDirectDraw7 *self, DWORD *line) {
    ENTER(self);
    REQUIRE(line);
    *line = ddraw->scan_line % current_mode(ddraw).Height;
    ddraw->scan_line = *line + 1;
    return DD_OK;
}

HRESULT WINAPI gr_ddraw_GetVerticalBlankStatus(IDirectDraw7 *self, BOOL *in_blank) {
    ENTER(self);
    REQUIRE(in_blank);
    *in_blank = ddraw->in_blank = !ddraw->in_blank;
    return DD_OK;
}

HRESULT WINAPI gr_ddraw_WaitForVerticalBlank(IDirectDraw7 *self, DWORD flags, HANDLE event) {
    ENTER(self);
    (void)event;
    if (flags == DDWAITVB_BLOCKBEGIN || flags == DDWAITVB_BLOCKEND) return DD_OK;
    return flags == DDWAITVB_BLOCKBEGINEVENT ? MISSING("events")
                                             : REFUSE(DDERR_INVALIDPARAMS, "%#x is not a DDWAITVB_ flag", (UINT)flags);
}
