/* GetDC and ReleaseDC. A device context is a lock of one level that also shuts out locks of all the others. */
#include "d3d9/surface.h"

static bool gdi_can_draw(D3DFORMAT format) {
    return format == D3DFMT_A8R8G8B8 || format == D3DFMT_X8R8G8B8 || format == D3DFMT_R8G8B8 ||
           format == D3DFMT_R5G6B5 || format == D3DFMT_X1R5G5B5 || format == D3DFMT_A1R5G5B5;
}

HRESULT gr_d3d9_surface_get_dc(gr_d3d9_surface *surface, HDC *dc) {
    gr_d3d9_device *device = surface->object.device;
    gr_d3d9_image *image = surface->level.image;
    GR_D3D9_REQUIRE(device, dc);
    if (!gdi_can_draw(image->desc.format))
        return GR_D3D9_INVALID(device, "GDI cannot draw in format %#x", image->desc.format);
    if (image->locks) return GR_D3D9_INVALID(device, "it or another level is locked, or has a device context");
    D3DLOCKED_RECT memory;
    GR_D3D9_TRY(gr_d3d9_surface_lock(surface, &memory, NULL, 0));
    gr_box size = gr_d3d9_level_extent(surface->level);
    HRESULT result = gr_d3d9_platform_create_dc(image->desc.format, size.width, size.height, memory, &surface->dc);
    if (FAILED(result)) {
        surface->lock_flags = D3DLOCK_READONLY;
        (void)gr_d3d9_surface_unlock(surface, false);
        return GR_D3D9_REFUSE(device, result, "this system has no GDI device context to give");
    }
    image->has_dc = true;
    *dc = surface->dc.handle;
    return D3D_OK;
}

HRESULT gr_d3d9_surface_release_dc(gr_d3d9_surface *surface, HDC dc) {
    if (!dc || dc != surface->dc.handle)
        return GR_D3D9_INVALID(surface->object.device, "that is not the surface's device context");
    gr_d3d9_platform_destroy_dc(surface->dc);
    surface->dc = (gr_d3d9_dc){0};
    surface->level.image->has_dc = false;
    return gr_d3d9_surface_unlock(surface, false);
}
