#include "read_back.h"

#include "d3d9_host.h"
#include "support.h"

read_back read_back_open(IDirect3DDevice9 *device, const scene *s) {
    read_back r = {.device = device, .width = s->width, .height = s->height};
    host_check(device, IDirect3DDevice9_GetRenderTarget(device, 0, &r.back_buffer));
    host_check(device, IDirect3DDevice9_CreateOffscreenPlainSurface(device, s->width, s->height, D3DFMT_A8R8G8B8,
                                                                    D3DPOOL_SYSTEMMEM, &r.copy, NULL));
    return r;
}

static void lock_copy(const read_back *r, void *pixels) {
    D3DLOCKED_RECT locked;
    size_t bytes = (size_t)r->width * 4;
    host_check(r->device, IDirect3DSurface9_LockRect(r->copy, &locked, NULL, D3DLOCK_READONLY));
    if (pixels) copy_rows(pixels, bytes, locked.pBits, (size_t)locked.Pitch, bytes, r->height);
    host_check(r->device, IDirect3DSurface9_UnlockRect(r->copy));
}

void read_back_frame(const read_back *r) {
    host_check(r->device, IDirect3DDevice9_GetRenderTargetData(r->device, r->back_buffer, r->copy));
    lock_copy(r, NULL);
}

void read_back_close(const read_back *r, void *pixels) {
    lock_copy(r, pixels);
    host_check(r->device, IDirect3DDevice9_Present(r->device, NULL, NULL, NULL, NULL));
    IDirect3DSurface9_Release(r->copy);
    IDirect3DSurface9_Release(r->back_buffer);
}
