/* The texture stages, the specular add and fog, as a fragment shader. */
#ifndef GR_D3D9_FIXED_PIXEL_H
#define GR_D3D9_FIXED_PIXEL_H

#include "d3d9/shader_cache.h"

/* What a look-up needs to know of a bound texture. */
typedef enum gr_d3d9_texture_shape {
    GR_D3D9_NO_TEXTURE,
    GR_D3D9_TEXTURE_FLAT,
    GR_D3D9_TEXTURE_SHADOW, /* the third coordinate is the depth to compare */
    GR_D3D9_TEXTURE_SOLID,  /* a cube or a volume */
    GR_D3D9_TEXTURE_FETCH4, /* read through gr_d3d9_emit_fetch4 */
} gr_d3d9_texture_shape;

static inline gr_d3d9_texture_shape gr_d3d9_shape_of(const gr_d3d9_bound_texture *texture) {
    if (!texture->texture.id) return GR_D3D9_NO_TEXTURE;
    if (texture->type != D3DRTYPE_TEXTURE) return GR_D3D9_TEXTURE_SOLID;
    if (texture->fetch4) return GR_D3D9_TEXTURE_FETCH4;
    return texture->shadow ? GR_D3D9_TEXTURE_SHADOW : GR_D3D9_TEXTURE_FLAT;
}

/* Finds the shader for `state`. It computes only `channels`, a set of GR_CHANNEL_ bits. */
gr_status gr_d3d9_fixed_pixel(gr_d3d9_shader_cache *cache, const gr_d3d9_state *state, uint32_t channels,
                              const gr_d3d9_variant **variant, gr_error *error);

#endif
