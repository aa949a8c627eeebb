/* The methods of IDirectDraw7 that describe the adapter. */
#include "ddraw/methods.h"

enum { MEMORY_KINDS = DDSCAPS_VIDEOMEMORY | DDSCAPS_LOCALVIDMEM };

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

HRESULT WINAPI gr_ddraw_GetCaps(IDirectDraw7 *self, DDCAPS *driver, DDCAPS *emulation) {
    ENTER(self);
    if (!driver && !emulation) return REFUSE(DDERR_INVALIDPARAMS, "both structures are NULL");
    DWORD driver_size = driver ? driver->dwSize : 0, emulation_size = emulation ? emulation->dwSize : 0;
    if ((driver && !is_caps_size(driver_size)) || (emulation && !is_caps_size(emulation_size)))
        return REFUSE(DDERR_INVALIDPARAMS, "dwSize is not that of a DDCAPS, such as %u", (UINT)sizeof(DDCAPS));
    if (driver) fill_caps(driver, driver_size);
    if (emulation) fill_caps(emulation, emulation_size);
    return DD_OK;
}

HRESULT WINAPI gr_ddraw_GetAvailableVidMem(IDirectDraw7 *self, DDSCAPS2 *caps, DWORD *total, DWORD *available) {
    ENTER(self);
    REQUIRE(caps);
    if (!total && !available) return REFUSE(DDERR_INVALIDPARAMS, "both results are NULL");
    /* All of it is local. Programs add the two kinds, and the sum must not wrap. */
    DWORD bytes = caps->dwCaps & DDSCAPS_NONLOCALVIDMEM ? 0 : GR_D3D9_VIDEO_MEMORY;
    if (total) *total = bytes;
    if (available) *available = bytes;
    return DD_OK;
}

HRESULT WINAPI gr_ddraw_GetDeviceIdentifier(IDirectDraw7 *self, DDDEVICEIDENTIFIER2 *identifier, DWORD flags) {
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
HRESULT WINAPI gr_ddraw_GetFourCCCodes(IDirectDraw7 *self, DWORD *count, DWORD *codes) {
    ENTER(self);
    (void)codes;
    REQUIRE(count);
    *count = 0;
    return DD_OK;
}
