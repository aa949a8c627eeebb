/* The functions of ddraw.dll. There is one driver: the primary one, which has no identifier. */
#include "d3d9/exports.h"
#include "ddraw/driver.h"

#include <stdlib.h>

GR_D3D9_EXPORT HRESULT WINAPI DirectDrawCreateEx(GUID *driver, void **out, REFIID iid, IUnknown *outer) {
    if (!out) return DDERR_INVALIDPARAMS;
    *out = NULL;
    if (outer || !iid || !IsEqualGUID(iid, &IID_IDirectDraw7)) return DDERR_INVALIDPARAMS;
    /* In place of a pointer, `driver` may be one of the DDCREATE_ numbers. */
    if ((uintptr_t)driver > DDCREATE_EMULATIONONLY && !IsEqualGUID(driver, &(GUID){0}))
        return DDERR_INVALIDDIRECTDRAWGUID;
    gr_ddraw *ddraw = calloc(1, sizeof *ddraw);
    if (ddraw) ddraw->direct3d = (gr_d3d9_direct3d *)Direct3DCreate9(D3D_SDK_VERSION);
    if (!ddraw || !ddraw->direct3d) {
        free(ddraw);
        return DDERR_OUTOFMEMORY;
    }
    ddraw->com.lpVtbl = &gr_ddraw_methods;
    ddraw->first.lpVtbl = &gr_ddraw_first_methods;
    gr_ddraw_hold(ddraw, &ddraw->references);
    *out = ddraw;
    return DD_OK;
}

GR_D3D9_EXPORT HRESULT WINAPI DirectDrawCreate(GUID *driver, IDirectDraw **out, IUnknown *outer) {
    if (!out) return DDERR_INVALIDPARAMS;
    *out = NULL;
    IDirectDraw7 *seventh;
    GR_D3D9_TRY(DirectDrawCreateEx(driver, (void **)&seventh, &IID_IDirectDraw7, outer));
    HRESULT result = IDirectDraw7_QueryInterface(seventh, &IID_IDirectDraw, (void **)out);
    IDirectDraw7_Release(seventh);
    return result;
}

#define DESCRIPTION "Primary Display Driver"
#define NAME "display"

enum { DEVICE_KINDS = DDENUM_ATTACHEDSECONDARYDEVICES | DDENUM_DETACHEDSECONDARYDEVICES | DDENUM_NONDISPLAYDEVICES };

GR_D3D9_EXPORT HRESULT WINAPI DirectDrawEnumerateA(LPDDENUMCALLBACKA callback, void *context) {
    if (!callback) return DDERR_INVALIDPARAMS;
    callback(NULL, (char[]){DESCRIPTION}, (char[]){NAME}, context);
    return DD_OK;
}

GR_D3D9_EXPORT HRESULT WINAPI DirectDrawEnumerateW(LPDDENUMCALLBACKW callback, void *context) {
    if (!callback) return DDERR_INVALIDPARAMS;
    callback(NULL, (WCHAR[]){L"" DESCRIPTION}, (WCHAR[]){L"" NAME}, context);
    return DD_OK;
}

GR_D3D9_EXPORT HRESULT WINAPI DirectDrawEnumerateExA(LPDDENUMCALLBACKEXA callback, void *context, DWORD flags) {
    if (!callback || flags & ~(DWORD)DEVICE_KINDS) return DDERR_INVALIDPARAMS;
    callback(NULL, (char[]){DESCRIPTION}, (char[]){NAME}, context, NULL);
    return DD_OK;
}

GR_D3D9_EXPORT HRESULT WINAPI DirectDrawEnumerateExW(LPDDENUMCALLBACKEXW callback, void *context, DWORD flags) {
    if (!callback || flags & ~(DWORD)DEVICE_KINDS) return DDERR_INVALIDPARAMS;
    callback(NULL, (WCHAR[]){L"" DESCRIPTION}, (WCHAR[]){L"" NAME}, context, NULL);
    return DD_OK;
}
