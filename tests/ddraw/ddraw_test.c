#include <criterion/criterion.h>
#include <d3d9.h>
#include <ddraw.h>
#include <goldrast/d3d9.h>
#include <wchar.h>

typedef struct listing {
    UINT count, limit;
    DDSURFACEDESC2 modes[64];
    IDirectDraw7 *release;
} listing;

static HRESULT WINAPI keep_mode(DDSURFACEDESC2 *mode, void *context) {
    listing *list = context;
    list->modes[list->count++] = *mode;
    if (list->release) IDirectDraw7_Release(list->release);
    list->release = NULL;
    return list->count == list->limit ? DDENUMRET_CANCEL : DDENUMRET_OK;
}

static IDirectDraw7 *create(void) {
    IDirectDraw7 *ddraw;
    cr_assert_eq(DirectDrawCreateEx(NULL, (void **)&ddraw, &IID_IDirectDraw7, NULL), DD_OK);
    return ddraw;
}

Test(ddraw, modes_are_those_of_direct3d) {
    IDirectDraw7 *ddraw = create();
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    UINT sizes = IDirect3D9_GetAdapterModeCount(direct3d, 0, D3DFMT_R5G6B5);
    listing all = {0};
    cr_assert_eq(IDirectDraw7_EnumDisplayModes(ddraw, DDEDM_REFRESHRATES, NULL, &all, keep_mode), DD_OK);
    cr_assert_eq(all.count, 2 * sizes);
    for (UINT i = 0; i < all.count; i++) {
        bool deep = i >= sizes;
        D3DDISPLAYMODE mode;
        IDirect3D9_EnumAdapterModes(direct3d, 0, deep ? D3DFMT_X8R8G8B8 : D3DFMT_R5G6B5, i % sizes, &mode);
        DDSURFACEDESC2 *got = &all.modes[i], now = {.dwSize = sizeof now};
        cr_expect(got->dwWidth == mode.Width && got->dwHeight == mode.Height && got->dwRefreshRate == mode.RefreshRate);
        cr_expect_eq(got->lPitch, (LONG)mode.Width * (deep ? 4 : 2));
        cr_expect_eq(got->ddpfPixelFormat.dwGBitMask, deep ? 0xff00u : 0x7e0u);
        cr_expect_eq(IDirectDraw7_SetDisplayMode(ddraw, mode.Width, mode.Height, deep ? 32 : 16, 0, 0), DD_OK);
        cr_expect_eq(IDirectDraw7_GetDisplayMode(ddraw, &now), DD_OK);
        cr_expect(now.lPitch == got->lPitch && now.dwHeight == got->dwHeight);
    }
    cr_expect_eq(IDirectDraw7_SetDisplayMode(ddraw, 640, 480, 8, 0, 0), DDERR_INVALIDMODE);
    cr_expect(strstr(gr_ddraw_message(ddraw), "SetDisplayMode: there is no mode of 640x480, 8 bits"));
    DDSURFACEDESC2 desc = {0};
    cr_expect_eq(IDirectDraw7_GetDisplayMode(ddraw, &desc), DDERR_INVALIDPARAMS);
    desc.dwSize = sizeof desc;
    IDirectDraw7_RestoreDisplayMode(ddraw);
    IDirectDraw7_GetDisplayMode(ddraw, &desc);
    cr_expect(desc.dwWidth == 1920 && desc.ddpfPixelFormat.dwRGBBitCount == 32);

    listing some = {0}, three = {.limit = 3, .release = ddraw};
    desc = (DDSURFACEDESC2){.dwSize = sizeof desc, .dwFlags = DDSD_WIDTH, .dwWidth = 800};
    IDirectDraw7_EnumDisplayModes(ddraw, 0, &desc, &some, keep_mode);
    cr_expect(some.count == 2 && some.modes[1].dwHeight == 600 && some.modes[1].dwRefreshRate == 0);
    IDirectDraw7_EnumDisplayModes(ddraw, 0, NULL, &three, keep_mode);
    cr_expect_eq(three.count, 3);
    IDirect3D9_Release(direct3d);
}

static BOOL WINAPI count_driver(GUID *driver, char *description, char *name, void *count) {
    *(int *)count += !driver && strcmp(name, "display") == 0 && *description;
    return TRUE;
}

static BOOL WINAPI count_wide(GUID *driver, WCHAR *description, WCHAR *name, void *count, HMONITOR monitor) {
    *(int *)count += !driver && wcscmp(name, L"display") == 0 && *description && !monitor;
    return TRUE;
}

Test(ddraw, a_start_up_probe_succeeds) {
    int drivers = 0;
    cr_expect_eq(DirectDrawEnumerateA(count_driver, &drivers), DD_OK);
    cr_expect_eq(DirectDrawEnumerateExW(count_wide, &drivers, DDENUM_ATTACHEDSECONDARYDEVICES), DD_OK);
    cr_expect_eq(DirectDrawEnumerateExW(count_wide, &drivers, 8), DDERR_INVALIDPARAMS);
    cr_expect_eq(drivers, 2);

    IDirectDraw *first;
    IDirectDraw7 *ddraw;
    cr_expect_eq(DirectDrawCreate(&(GUID){.Data1 = 1}, &first, NULL), DDERR_INVALIDDIRECTDRAWGUID);
    cr_expect_eq(DirectDrawCreateEx(NULL, (void **)&ddraw, &IID_IDirectDraw4, NULL), DDERR_INVALIDPARAMS);
    cr_assert_eq(DirectDrawCreate(NULL, &first, NULL), DD_OK);
    DDSURFACEDESC old = {.dwSize = sizeof old};
    cr_expect_eq(IDirectDraw_SetDisplayMode(first, 800, 600, 16), DD_OK);
    cr_expect(IDirectDraw_GetDisplayMode(first, &old) == DD_OK && old.lPitch == 1600);
    cr_assert_eq(IDirectDraw_QueryInterface(first, &IID_IDirectDraw7, (void **)&ddraw), S_OK);
    cr_expect_eq(IDirectDraw_Release(first), 0);

    cr_expect_eq(IDirectDraw7_SetCooperativeLevel(ddraw, NULL, DDSCL_NORMAL), DD_OK);
    cr_expect_eq(IDirectDraw7_SetCooperativeLevel(ddraw, NULL, DDSCL_EXCLUSIVE), DDERR_INVALIDPARAMS);
    DDCAPS caps = {.dwSize = sizeof caps}, third = {.dwSize = sizeof(DDCAPS_DX3), .ddsCaps.dwCaps = 7};
    cr_expect_eq(IDirectDraw7_GetCaps(ddraw, &caps, &third), DD_OK);
    cr_expect(caps.dwCaps & DDCAPS_3D && third.dwCaps == caps.dwCaps && third.ddsCaps.dwCaps == 7);
    cr_expect_eq(IDirectDraw7_GetCaps(ddraw, &(DDCAPS){.dwSize = 4096}, NULL), DDERR_INVALIDPARAMS);
    DWORD total, available;
    DDSCAPS2 kind = {.dwCaps = DDSCAPS_VIDEOMEMORY};
    cr_expect_eq(IDirectDraw7_GetAvailableVidMem(ddraw, &kind, &total, &available), DD_OK);
    cr_expect(total == caps.dwVidMemTotal && available == total && total == 2047u << 20);
    DDDEVICEIDENTIFIER2 identifier;
    cr_expect_eq(IDirectDraw7_GetDeviceIdentifier(ddraw, &identifier, 0), DD_OK);
    cr_expect_str_eq(identifier.szDriver, "goldrast");

    IDirectDrawSurface7 *surface = (void *)&caps;
    cr_expect_eq(IDirectDraw7_CreateSurface(ddraw, &(DDSURFACEDESC2){0}, &surface, NULL), DDERR_UNSUPPORTED);
    cr_expect_null(surface);
    cr_expect_str_eq(gr_ddraw_message(ddraw), "CreateSurface: goldrast has no DirectDraw surfaces");
    cr_expect_eq(IDirectDraw7_Release(ddraw), 0);
}
