/* IDirectDraw7: its lifetime, the methods that it refuses, and its table. */
#define INITGUID /* on Windows, this file holds the interface identifiers */
#include "ddraw/methods.h"

#include <goldrast/d3d9.h>

#include <stdlib.h>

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
    .EnumDisplayModes = gr_ddraw_EnumDisplayModes,
    .EnumSurfaces = ddraw_EnumSurfaces,
    .FlipToGDISurface = ddraw_FlipToGDISurface,
    .GetCaps = gr_ddraw_GetCaps,
    .GetDisplayMode = gr_ddraw_GetDisplayMode,
    .GetFourCCCodes = gr_ddraw_GetFourCCCodes,
    .GetGDISurface = ddraw_GetGDISurface,
    .GetMonitorFrequency = gr_ddraw_GetMonitorFrequency,
    .GetScanLine = gr_ddraw_GetScanLine,
    .GetVerticalBlankStatus = gr_ddraw_GetVerticalBlankStatus,
    .Initialize = ddraw_Initialize,
    .RestoreDisplayMode = gr_ddraw_RestoreDisplayMode,
    .SetCooperativeLevel = gr_ddraw_SetCooperativeLevel,
    .SetDisplayMode = gr_ddraw_SetDisplayMode,
    .WaitForVerticalBlank = gr_ddraw_WaitForVerticalBlank,
    .GetAvailableVidMem = gr_ddraw_GetAvailableVidMem,
    .GetSurfaceFromDC = ddraw_GetSurfaceFromDC,
    .GetDeviceIdentifier = gr_ddraw_GetDeviceIdentifier,
    .StartModeTest = ddraw_StartModeTest,
    .EvaluateMode = ddraw_EvaluateMode,
    .Compact = ddraw_succeed,
    .RestoreAllSurfaces = ddraw_succeed,
    .TestCooperativeLevel = ddraw_succeed,
};

const char *gr_ddraw_message(IDirectDraw7 *ddraw) { return ((gr_ddraw *)ddraw)->direct3d->monitor.message; }
