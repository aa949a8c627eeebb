/* What games of the time do before they draw: ask DirectDraw about the display. Then a float from the x87 stack. */
#define INITGUID
#include "../../frame.h"
#include "runtime.h"

#include <ddraw.h>
#include <stdio.h>

static bool expect(bool holds, const char *what) {
    if (!holds) fprintf(stderr, "probe: %s\n", what);
    return holds;
}

static BOOL WINAPI count_driver(GUID *guid, char *description, char *name, void *count, HMONITOR monitor) {
    (void)guid, (void)monitor;
    if (*description && *name) ++*(int *)count;
    return TRUE;
}

typedef struct modes {
    int at_16_bits, at_32_bits;
} modes;

static HRESULT WINAPI count_mode(DDSURFACEDESC2 *mode, void *context) {
    modes *seen = context;
    if (mode->dwWidth != 640 || mode->dwHeight != 480) return DDENUMRET_OK;
    seen->at_16_bits += mode->ddpfPixelFormat.dwRGBBitCount == 16;
    seen->at_32_bits += mode->ddpfPixelFormat.dwRGBBitCount == 32;
    return DDENUMRET_OK;
}

static bool probe_display(IDirectDraw7 *draw) {
    modes seen = {0};
    DDCAPS caps = {.dwSize = sizeof caps};
    DDSCAPS2 video = {.dwCaps = DDSCAPS_VIDEOMEMORY};
    DWORD total = 0, spare = 0;
    DDDEVICEIDENTIFIER2 identifier = {0};
    DDSURFACEDESC2 primary = {sizeof primary, DDSD_CAPS, .ddsCaps.dwCaps = DDSCAPS_PRIMARYSURFACE};
    IDirectDrawSurface7 *surface;
    return expect(IDirectDraw7_EnumDisplayModes(draw, 0, NULL, &seen, count_mode) == DD_OK && seen.at_16_bits &&
                      seen.at_32_bits,
                  "640x480 is not listed at both 16 and 32 bits") &&
           expect(IDirectDraw7_GetCaps(draw, &caps, NULL) == DD_OK && (caps.dwCaps & DDCAPS_3D), "no 3D in the caps") &&
           expect(IDirectDraw7_GetAvailableVidMem(draw, &video, &total, &spare) == DD_OK && spare && spare <= total,
                  "no video memory") &&
           expect(IDirectDraw7_GetDeviceIdentifier(draw, &identifier, 0) == DD_OK && *identifier.szDescription,
                  "no identifier") &&
           expect(IDirectDraw7_CreateSurface(draw, &primary, &surface, NULL) == DDERR_UNSUPPORTED,
                  "CreateSurface is not refused as unsupported");
}

static bool probe_directdraw(void) {
    int drivers = 0;
    IDirectDraw7 *draw;
    if (!expect(DirectDrawEnumerateExA(count_driver, &drivers, 0) == DD_OK && drivers == 1, "not one driver") ||
        !expect(DirectDrawCreateEx(NULL, (void **)&draw, &IID_IDirectDraw7, NULL) == DD_OK, "no IDirectDraw7"))
        return false;
    bool answered = probe_display(draw);
    return expect(IDirectDraw7_Release(draw) == 0, "IDirectDraw7 outlives its release") && answered;
}

/* More rounds than the x87 has registers, so a value that is pushed twice overflows it. */
static bool probe_float(void) {
    IDirect3DDevice9 *device = frame_create_device(64, 64);
    if (!device) return false;
    bool same = true;
    for (int i = 0; i < 10; i++) {
        float segments = (float)i / 16;
        IDirect3DDevice9_SetNPatchMode(device, segments);
        same &= IDirect3DDevice9_GetNPatchMode(device) == segments;
    }
    IDirect3DDevice9_Release(device);
    return expect(same, "GetNPatchMode does not return what was set");
}

bool probe(void) { return probe_directdraw() && probe_float(); }
