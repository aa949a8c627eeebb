/* The cursor, and dialog boxes over the picture. The system draws both, so neither is in any frame. */
#include "d3d9/swap_chain.h"

#include <stdlib.h>

static HRESULT check_cursor(gr_d3d9_device *device, const gr_d3d9_surface *bitmap, gr_box size) {
    D3DDISPLAYMODE mode = gr_d3d9_swap_chain_mode(device->swap_chain);
    if (bitmap->level.image->desc.format != D3DFMT_A8R8G8B8)
        return GR_D3D9_INVALID(device, "a cursor must be D3DFMT_A8R8G8B8");
    if (size.width & (size.width - 1) || size.height & (size.height - 1) || size.width > mode.Width ||
        size.height > mode.Height)
        return GR_D3D9_INVALID(device, "the cursor is %ux%u; use powers of two that fit the display's %ux%u",
                               size.width, size.height, mode.Width, mode.Height);
    return D3D_OK;
}

static HRESULT read_level(gr_d3d9_device *device, gr_d3d9_level level, gr_d3d9_picture picture) {
    size_t row = picture.width * sizeof(D3DCOLOR);
    if (!level.image->memory) {
        gr_region region = gr_d3d9_level_region(level, gr_d3d9_level_extent(level));
        GR_D3D9_TRY(gr_d3d9_image_prepare(level.image));
        return gr_d3d9_core(device, gr_texture_read(device->context, &region, picture.pixels, (gr_pitch){.row = row}));
    }
    for (uint32_t y = 0; y < picture.height; y++)
        memcpy(picture.pixels + (size_t)y * picture.width, gr_d3d9_level_address(level, (gr_box){.y = y}), row);
    return D3D_OK;
}

static HRESULT WINAPI device_SetCursorProperties(IDirect3DDevice9Ex *self, UINT x, UINT y, IDirect3DSurface9 *bitmap) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, bitmap);
    GR_D3D9_TRY(gr_d3d9_check_device(device, bitmap));
    const gr_d3d9_surface *surface = (const gr_d3d9_surface *)bitmap;
    gr_box size = gr_d3d9_level_extent(surface->level);
    GR_D3D9_TRY(check_cursor(device, surface, size));
    gr_d3d9_picture picture = {size.width, size.height, calloc((size_t)size.width * size.height, sizeof(D3DCOLOR))};
    if (!picture.pixels) return GR_D3D9_NO_MEMORY(device);
    HANDLE made = NULL;
    HRESULT result = read_level(device, surface->level, picture);
    if (SUCCEEDED(result) && !gr_d3d9_platform_create_cursor(picture, x, y, &made)) result = GR_D3D9_NO_MEMORY(device);
    free(picture.pixels);
    GR_D3D9_TRY(result);
    if (device->cursor.visible) gr_d3d9_platform_set_cursor(made);
    gr_d3d9_platform_destroy_cursor(device->cursor.handle);
    device->cursor.handle = made;
    device->cursor.defined = true;
    return D3D_OK;
}

static void WINAPI device_SetCursorPosition(IDirect3DDevice9Ex *self, int x, int y, DWORD flags) {
    GR_D3D9_DEVICE_METHOD(self);
    (void)flags; /* the update is always immediate */
    if (device->cursor.defined) gr_d3d9_platform_move_cursor(x, y);
}

/* Gives whether it was visible. It cannot be before it has a picture. */
static BOOL WINAPI device_ShowCursor(IDirect3DDevice9Ex *self, BOOL show) {
    GR_D3D9_DEVICE_METHOD(self);
    bool was_visible = device->cursor.visible;
    if (device->cursor.defined) {
        device->cursor.visible = show;
        gr_d3d9_platform_set_cursor(show ? device->cursor.handle : NULL);
    }
    return was_visible;
}

/* Frames reach the display through GDI, so dialog boxes are always seen, and only the conditions remain. */
static HRESULT WINAPI device_SetDialogBoxMode(IDirect3DDevice9Ex *self, BOOL enable) {
    GR_D3D9_DEVICE_METHOD(self);
    const D3DPRESENT_PARAMETERS *parameters = &device->swap_chain->parameters;
    if (!enable || parameters->Windowed) return D3D_OK;
    if (device->in_scene) return GR_D3D9_INVALID(device, "a scene is in progress");
    if (parameters->SwapEffect != D3DSWAPEFFECT_DISCARD || !(parameters->Flags & D3DPRESENTFLAG_LOCKABLE_BACKBUFFER))
        return GR_D3D9_INVALID(device, "dialog boxes need D3DSWAPEFFECT_DISCARD and a lockable back buffer");
    return D3D_OK;
}

void gr_d3d9_add_cursor_methods(gr_d3d9_device_methods *methods) {
    methods->SetCursorProperties = device_SetCursorProperties;
    methods->SetCursorPosition = device_SetCursorPosition;
    methods->ShowCursor = device_ShowCursor;
    methods->SetDialogBoxMode = device_SetDialogBoxMode;
}
