/* IDirect3DSurface9 and IDirect3DVolume9: one level of an image, and its lock. */
#ifndef GR_D3D9_SURFACE_H
#define GR_D3D9_SURFACE_H

#include "d3d9/image.h"

typedef struct gr_d3d9_surface {
    gr_d3d9_object object;
    gr_d3d9_level level;
    gr_d3d9_object *container; /* its texture or swap chain; NULL: the device */
    bool locked;
    DWORD lock_flags;
    gr_box lock_box;
    uint8_t *staging; /* the level, while an image that has no memory is locked */
    gr_d3d9_dc dc;
} gr_d3d9_surface;

/* A surface with an image of its own. It starts with neither references nor holds. */
HRESULT gr_d3d9_surface_create(gr_d3d9_device *device, const gr_d3d9_image_desc *desc, gr_d3d9_surface **out);

/* A level of a texture, which is a volume if the texture has volumes. */
void gr_d3d9_surface_init(gr_d3d9_surface *surface, gr_d3d9_object *texture, gr_d3d9_level level);
void gr_d3d9_surface_finish(gr_d3d9_surface *surface);

/* The methods that textures also offer. */
HRESULT gr_d3d9_surface_describe(const gr_d3d9_surface *surface, D3DSURFACE_DESC *desc);
HRESULT gr_d3d9_volume_describe(const gr_d3d9_surface *volume, D3DVOLUME_DESC *desc);
HRESULT gr_d3d9_surface_lock(gr_d3d9_surface *surface, D3DLOCKED_RECT *locked, const RECT *rect, DWORD flags);
HRESULT gr_d3d9_volume_lock(gr_d3d9_surface *volume, D3DLOCKED_BOX *locked, const D3DBOX *box, DWORD flags);

/* `forgiving` accepts a level that could be locked and is not. */
HRESULT gr_d3d9_surface_unlock(gr_d3d9_surface *surface, bool forgiving);

HRESULT gr_d3d9_surface_get_dc(gr_d3d9_surface *surface, HDC *dc);
HRESULT gr_d3d9_surface_release_dc(gr_d3d9_surface *surface, HDC dc);

/* How the device draws to it. */
gr_d3d9_bound_target gr_d3d9_surface_as_target(const gr_d3d9_surface *surface);

#endif
