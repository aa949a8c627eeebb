/* IDirectDraw, the first version of the interface, which passes its calls to the seventh. */
#include "ddraw/driver.h"

static gr_ddraw *object_of(IDirectDraw *self) { return (void *)((char *)self - offsetof(gr_ddraw, first)); }

static ULONG WINAPI first_AddRef(IDirectDraw *self) {
    return gr_ddraw_hold(object_of(self), &object_of(self)->first_references);
}

static ULONG WINAPI first_Release(IDirectDraw *self) {
    return gr_ddraw_drop(object_of(self), &object_of(self)->first_references);
}

/* DDSURFACEDESC2 begins with the fields of DDSURFACEDESC. */
enum { SHARED_BYTES = offsetof(DDSURFACEDESC, ddsCaps) + sizeof(DDSCAPS) };

typedef struct listing {
    LPDDENUMMODESCALLBACK callback;
    void *context;
} listing;

static HRESULT WINAPI pass_mode(DDSURFACEDESC2 *mode, void *context) {
    const listing *list = context;
    DDSURFACEDESC desc = {0};
    memcpy(&desc, mode, SHARED_BYTES);
    desc.dwSize = sizeof desc;
    return list->callback(&desc, list->context);
}

static HRESULT WINAPI first_EnumDisplayModes(IDirectDraw *self, DWORD flags, DDSURFACEDESC *filter, void *context,
                                             LPDDENUMMODESCALLBACK callback) {
    DDSURFACEDESC2 wanted = {0};
    if (filter) memcpy(&wanted, filter, SHARED_BYTES);
    return gr_ddraw_methods.EnumDisplayModes(&object_of(self)->com, flags, &wanted, &(listing){callback, context},
                                             callback ? pass_mode : NULL);
}

static HRESULT WINAPI first_QueryInterface(IDirectDraw *self, REFIID iid, void **out) {
    return gr_ddraw_methods.QueryInterface(&object_of(self)->com, iid, out);
}

static HRESULT WINAPI first_Compact(IDirectDraw *self) { return gr_ddraw_methods.Compact(&object_of(self)->com); }

static HRESULT WINAPI first_CreateClipper(IDirectDraw *self, DWORD flags, IDirectDrawClipper **out, IUnknown *outer) {
    return gr_ddraw_methods.CreateClipper(&object_of(self)->com, flags, out, outer);
}

static HRESULT WINAPI first_CreatePalette(IDirectDraw *self, DWORD flags, PALETTEENTRY *colors,
                                          IDirectDrawPalette **out, IUnknown *outer) {
    return gr_ddraw_methods.CreatePalette(&object_of(self)->com, flags, colors, out, outer);
}

static HRESULT WINAPI first_CreateSurface(IDirectDraw *self, DDSURFACEDESC *desc, IDirectDrawSurface **out,
                                          IUnknown *outer) {
    return gr_ddraw_methods.CreateSurface(&object_of(self)->com, (void *)desc, (void *)out, outer);
}

static HRESULT WINAPI first_DuplicateSurface(IDirectDraw *self, IDirectDrawSurface *from, IDirectDrawSurface **out) {
    return gr_ddraw_methods.DuplicateSurface(&object_of(self)->com, (void *)from, (void *)out);
}

static HRESULT WINAPI first_EnumSurfaces(IDirectDraw *self, DWORD flags, DDSURFACEDESC *desc, void *context,
                                         LPDDENUMSURFACESCALLBACK callback) {
    return gr_ddraw_methods.EnumSurfaces(&object_of(self)->com, flags, (void *)desc, context,
                                         (LPDDENUMSURFACESCALLBACK7)callback);
}

static HRESULT WINAPI first_FlipToGDISurface(IDirectDraw *self) {
    return gr_ddraw_methods.FlipToGDISurface(&object_of(self)->com);
}

static HRESULT WINAPI first_GetCaps(IDirectDraw *self, DDCAPS *driver, DDCAPS *emulation) {
    return gr_ddraw_methods.GetCaps(&object_of(self)->com, driver, emulation);
}

static HRESULT WINAPI first_GetDisplayMode(IDirectDraw *self, DDSURFACEDESC *desc) {
    return gr_ddraw_methods.GetDisplayMode(&object_of(self)->com, (void *)desc);
}

static HRESULT WINAPI first_GetFourCCCodes(IDirectDraw *self, DWORD *count, DWORD *codes) {
    return gr_ddraw_methods.GetFourCCCodes(&object_of(self)->com, count, codes);
}

static HRESULT WINAPI first_GetGDISurface(IDirectDraw *self, IDirectDrawSurface **out) {
    return gr_ddraw_methods.GetGDISurface(&object_of(self)->com, (void *)out);
}

static HRESULT WINAPI first_GetMonitorFrequency(IDirectDraw *self, DWORD *frequency) {
    return gr_ddraw_methods.GetMonitorFrequency(&object_of(self)->com, frequency);
}

static HRESULT WINAPI first_GetScanLine(IDirectDraw *self, DWORD *line) {
    return gr_ddraw_methods.GetScanLine(&object_of(self)->com, line);
}

static HRESULT WINAPI first_GetVerticalBlankStatus(IDirectDraw *self, BOOL *in_blank) {
    return gr_ddraw_methods.GetVerticalBlankStatus(&object_of(self)->com, in_blank);
}

static HRESULT WINAPI first_Initialize(IDirectDraw *self, GUID *driver) {
    return gr_ddraw_methods.Initialize(&object_of(self)->com, driver);
}

static HRESULT WINAPI first_RestoreDisplayMode(IDirectDraw *self) {
    return gr_ddraw_methods.RestoreDisplayMode(&object_of(self)->com);
}

static HRESULT WINAPI first_SetCooperativeLevel(IDirectDraw *self, HWND window, DWORD flags) {
    return gr_ddraw_methods.SetCooperativeLevel(&object_of(self)->com, window, flags);
}

static HRESULT WINAPI first_SetDisplayMode(IDirectDraw *self, DWORD width, DWORD height, DWORD bits) {
    return gr_ddraw_methods.SetDisplayMode(&object_of(self)->com, width, height, bits, 0, 0);
}

static HRESULT WINAPI first_WaitForVerticalBlank(IDirectDraw *self, DWORD flags, HANDLE event) {
    return gr_ddraw_methods.WaitForVerticalBlank(&object_of(self)->com, flags, event);
}

const IDirectDrawVtbl gr_ddraw_first_methods = {
    .AddRef = first_AddRef,
    .Release = first_Release,
    .EnumDisplayModes = first_EnumDisplayModes,
    .QueryInterface = first_QueryInterface,
    .Compact = first_Compact,
    .CreateClipper = first_CreateClipper,
    .CreatePalette = first_CreatePalette,
    .CreateSurface = first_CreateSurface,
    .DuplicateSurface = first_DuplicateSurface,
    .EnumSurfaces = first_EnumSurfaces,
    .FlipToGDISurface = first_FlipToGDISurface,
    .GetCaps = first_GetCaps,
    .GetDisplayMode = first_GetDisplayMode,
    .GetFourCCCodes = first_GetFourCCCodes,
    .GetGDISurface = first_GetGDISurface,
    .GetMonitorFrequency = first_GetMonitorFrequency,
    .GetScanLine = first_GetScanLine,
    .GetVerticalBlankStatus = first_GetVerticalBlankStatus,
    .Initialize = first_Initialize,
    .RestoreDisplayMode = first_RestoreDisplayMode,
    .SetCooperativeLevel = first_SetCooperativeLevel,
    .SetDisplayMode = first_SetDisplayMode,
    .WaitForVerticalBlank = first_WaitForVerticalBlank,
};
