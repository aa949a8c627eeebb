#include "frame.h"

#include <goldrast/d3d9.h>
#include <goldrast/image.h>
#include <stdio.h>
#include <stdlib.h>

/* On Windows the library may be any d3d9.dll. Only goldrast's says why it refused a call, and the others need a window.
 */
#ifdef _WIN32
frame_function frame_find_export(const char *name) {
    return (frame_function)GetProcAddress(GetModuleHandleA("d3d9.dll"), name);
}
#define WINDOW GetDesktopWindow()
#else
#define WINDOW NULL
#endif

const char *frame_refusal(IDirect3DDevice9 *device) {
    const char *(*message)(IDirect3DDevice9 *) = FRAME_EXTENSION(gr_d3d9_device_message);
    return message ? message(device) : "";
}

IDirect3DDevice9 *frame_create_device(UINT width, UINT height) {
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    if (!direct3d) {
        fputs("Direct3DCreate9 failed\n", stderr);
        return NULL;
    }
    D3DPRESENT_PARAMETERS parameters = {
        .BackBufferWidth = width,
        .BackBufferHeight = height,
        .BackBufferFormat = D3DFMT_X8R8G8B8,
        .BackBufferCount = 1,
        .SwapEffect = D3DSWAPEFFECT_COPY,
        .Windowed = TRUE,
        .EnableAutoDepthStencil = TRUE,
        .AutoDepthStencilFormat = D3DFMT_D24S8,
    };
    IDirect3DDevice9 *device = NULL;
    const char *(*message)(IDirect3D9 *) = FRAME_EXTENSION(gr_d3d9_message);
    if (FAILED(IDirect3D9_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, WINDOW,
                                       D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE, &parameters,
                                       &device)))
        fprintf(stderr, "%s\n", message ? message(direct3d) : "CreateDevice failed");
    IDirect3D9_Release(direct3d); /* the device holds a reference of its own */
    return device;
}

/* A render target cannot be locked, so it is copied to a surface that can. */
static HRESULT copy_back_buffer(IDirect3DDevice9 *device, D3DSURFACE_DESC *desc, IDirect3DSurface9 **copy) {
    IDirect3DSurface9 *back_buffer = NULL;
    HRESULT result = IDirect3DDevice9_GetBackBuffer(device, 0, 0, D3DBACKBUFFER_TYPE_MONO, &back_buffer);
    if (FAILED(result)) return result;
    result = IDirect3DSurface9_GetDesc(back_buffer, desc);
    if (SUCCEEDED(result))
        result = IDirect3DDevice9_CreateOffscreenPlainSurface(device, desc->Width, desc->Height, desc->Format,
                                                              D3DPOOL_SYSTEMMEM, copy, NULL);
    if (SUCCEEDED(result)) result = IDirect3DDevice9_GetRenderTargetData(device, back_buffer, *copy);
    IDirect3DSurface9_Release(back_buffer);
    return result;
}

static bool write_image(const gr_image *image, const char *path) {
    gr_hash hash;
    gr_error error;
    if (gr_image_hash(image, &hash, &error) != GR_OK || gr_image_write_png(image, path, &error) != GR_OK) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    printf("%s  %s\n", hash.text, path);
    return true;
}

/* Present ends a recorded frame. On Windows it also paints over the desktop, so there it is done only to record. */
static bool present(IDirect3DDevice9 *device, const char *path) {
#ifdef _WIN32
    if (!getenv("GOLDRAST_CAPTURE") && !getenv("GOLDRAST_FRAMES")) return true;
#endif
    if (SUCCEEDED(IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL))) return true;
    fprintf(stderr, "%s is not presented: %s\n", path, frame_refusal(device));
    return false;
}

bool frame_save(IDirect3DDevice9 *device, const char *path) {
    IDirect3DSurface9 *copy = NULL;
    D3DSURFACE_DESC desc;
    D3DLOCKED_RECT locked;
    bool saved = false;

    /* Renderers seldom check what each call returns, and a picture that lacks a draw must not become a golden. */
    if (*frame_refusal(device) || FAILED(copy_back_buffer(device, &desc, &copy)) ||
        FAILED(IDirect3DSurface9_LockRect(copy, &locked, NULL, D3DLOCK_READONLY))) {
        fprintf(stderr, "%s is not written: %s\n", path, frame_refusal(device));
    } else {
        gr_image image = {desc.Width, desc.Height, GR_FORMAT_BGRX8, (size_t)locked.Pitch, locked.pBits};
        saved = write_image(&image, path);
        IDirect3DSurface9_UnlockRect(copy);
    }
    if (copy) IDirect3DSurface9_Release(copy);
    return saved && present(device, path);
}
