/* IDirect3DTexture9, IDirect3DCubeTexture9 and IDirect3DVolumeTexture9. */
#ifndef GR_D3D9_TEXTURE_H
#define GR_D3D9_TEXTURE_H

#include "d3d9/surface.h"

typedef struct gr_d3d9_texture {
    gr_d3d9_object object;
    gr_d3d9_image image;
    DWORD lod;
    gr_d3d9_surface levels[]; /* face by face */
} gr_d3d9_texture;

/* How a sampler sees it. */
gr_d3d9_bound_texture gr_d3d9_texture_as_bound(const gr_d3d9_texture *texture);

#endif
