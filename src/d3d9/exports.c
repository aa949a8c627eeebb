/* Exports that speak to a profiler, the debug runtime or a vendor's vertex pipeline. None is ever attached, so they
 * do nothing, as in Windows' retail runtime. Events are in scopes.c. */
#include "d3d9/exports.h"

GR_D3D9_EXPORT DWORD WINAPI D3DPERF_GetStatus(void) { return 0; }
GR_D3D9_EXPORT BOOL WINAPI D3DPERF_QueryRepeatFrame(void) { return FALSE; }
GR_D3D9_EXPORT void WINAPI D3DPERF_SetMarker(D3DCOLOR color, const WCHAR *name) { (void)color, (void)name; }
GR_D3D9_EXPORT void WINAPI D3DPERF_SetOptions(DWORD options) { (void)options; }
GR_D3D9_EXPORT void WINAPI D3DPERF_SetRegion(D3DCOLOR color, const WCHAR *name) { (void)color, (void)name; }

#ifdef _WIN32

/* Callers of these two take their own arguments off the stack. */
void WINAPI DebugSetLevel(void) {}
void WINAPI DebugSetMute(void) {}

BOOL WINAPI Direct3D9EnableMaximizedWindowedModeShim(BOOL enable) {
    (void)enable;
    return FALSE;
}

void WINAPI PSGPError(void *vertices, UINT error, UINT detail) { (void)vertices, (void)error, (void)detail; }

void WINAPI PSGPSampleTexture(void *vertices, UINT sampler, const void *coordinates, UINT count, const void *colors) {
    (void)vertices, (void)sampler, (void)coordinates, (void)count, (void)colors;
}

#endif
