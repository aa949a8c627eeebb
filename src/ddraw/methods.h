/* What the files that implement IDirectDraw7 share. */
#ifndef GR_DDRAW_METHODS_H
#define GR_DDRAW_METHODS_H

#include "ddraw/driver.h"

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

/* display.c */
HRESULT WINAPI gr_ddraw_EnumDisplayModes(IDirectDraw7 *self, DWORD flags, DDSURFACEDESC2 *filter, void *context,
                                         LPDDENUMMODESCALLBACK2 callback);
HRESULT WINAPI gr_ddraw_GetDisplayMode(IDirectDraw7 *self, DDSURFACEDESC2 *desc);
HRESULT WINAPI gr_ddraw_SetDisplayMode(IDirectDraw7 *self, DWORD width, DWORD height, DWORD bits, DWORD rate,
                                       DWORD flags);
HRESULT WINAPI gr_ddraw_RestoreDisplayMode(IDirectDraw7 *self);
HRESULT WINAPI gr_ddraw_GetMonitorFrequency(IDirectDraw7 *self, DWORD *frequency);
HRESULT WINAPI gr_ddraw_SetCooperativeLevel(IDirectDraw7 *self, HWND window, DWORD flags);
HRESULT WINAPI gr_ddraw_GetScanLine(IDirectDraw7 *self, DWORD *line);
HRESULT WINAPI gr_ddraw_GetVerticalBlankStatus(IDirectDraw7 *self, BOOL *in_blank);
HRESULT WINAPI gr_ddraw_WaitForVerticalBlank(IDirectDraw7 *self, DWORD flags, HANDLE event);

/* caps.c */
HRESULT WINAPI gr_ddraw_GetCaps(IDirectDraw7 *self, DDCAPS *driver, DDCAPS *emulation);
HRESULT WINAPI gr_ddraw_GetAvailableVidMem(IDirectDraw7 *self, DDSCAPS2 *caps, DWORD *total, DWORD *available);
HRESULT WINAPI gr_ddraw_GetDeviceIdentifier(IDirectDraw7 *self, DDDEVICEIDENTIFIER2 *identifier, DWORD flags);
HRESULT WINAPI gr_ddraw_GetFourCCCodes(IDirectDraw7 *self, DWORD *count, DWORD *codes);

#endif
