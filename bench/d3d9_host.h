/* Where Direct3D 9 comes from: the native library, or in the Windows program whichever d3d9.dll is loaded. */
#ifndef BENCH_D3D9_HOST_H
#define BENCH_D3D9_HOST_H

#include "renderer.h"

#include <d3d9.h>

/* A device with an A8R8G8B8 back buffer of the scene's size. Names its maker. */
IDirect3DDevice9 *host_device(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]);

/* Ends the process if the call failed. */
void host_check(IDirect3DDevice9 *device, HRESULT result);

static inline HRESULT create_device(IDirect3D9 *direct3d, HWND window, const scene *s, IDirect3DDevice9 **device) {
    D3DPRESENT_PARAMETERS parameters = {.BackBufferWidth = s->width,
                                        .BackBufferHeight = s->height,
                                        .BackBufferFormat = D3DFMT_A8R8G8B8,
                                        .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                        .Windowed = TRUE};
    return IDirect3D9_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window,
                                   D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE, &parameters, device);
}

#endif
