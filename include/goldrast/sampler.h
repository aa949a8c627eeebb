/* How a shader sees a texture. */
#ifndef GOLDRAST_SAMPLER_H
#define GOLDRAST_SAMPLER_H

#include "resource.h"

typedef enum gr_mip_filter { GR_MIP_NONE, GR_MIP_NEAREST, GR_MIP_LINEAR } gr_mip_filter;

typedef enum gr_address {
    GR_ADDRESS_REPEAT,
    GR_ADDRESS_MIRROR,
    GR_ADDRESS_CLAMP,
    GR_ADDRESS_BORDER,
    GR_ADDRESS_MIRROR_ONCE, /* mirror about 0, then clamp to the edge */
    /* OpenGL's CLAMP and MIRROR_CLAMP: a coordinate stops at the edge, where a linear filter takes half the border. */
    GR_ADDRESS_HALF_BORDER,
    GR_ADDRESS_MIRROR_HALF_BORDER,
} gr_address;

typedef enum gr_swizzle {
    GR_SWIZZLE_SAME,
    GR_SWIZZLE_R,
    GR_SWIZZLE_G,
    GR_SWIZZLE_B,
    GR_SWIZZLE_A,
    GR_SWIZZLE_ZERO,
    GR_SWIZZLE_ONE,
} gr_swizzle;

typedef struct gr_sampler {
    gr_filter min_filter, mag_filter;
    gr_mip_filter mip_filter;
    gr_address address[3];
    float lod_bias;
    float min_lod;           /* counted from the binding's first level */
    float max_lod;           /* used only with `has_max_lod` */
    uint32_t max_anisotropy; /* up to 16; 0: 1 */
    gr_compare compare;      /* reference OP texel, for shadow look-ups */
    gr_color border;         /* as the shader receives it: neither swizzled nor sRGB-decoded */
    bool has_max_lod;
    bool seamless; /* filter across the edges of a cube's faces; otherwise clamp to each face */
    uint64_t reserved[1];
} gr_sampler;

/* A slot with no texture reads as (0, 0, 0, 1). A depth texture reads as (depth, 0, 0, 1) before the swizzle,
 * and a shadow look-up as (result, 0, 0, 1). */
typedef struct gr_texture_binding {
    gr_texture texture;
    uint32_t first_level;
    uint32_t level_count; /* 0: all from the first */
    gr_swizzle swizzle[4];
    bool srgb; /* decode red, green and blue before filtering; only UNORM formats have an encoding */
    gr_sampler sampler;
    uint64_t reserved[1];
} gr_texture_binding;

#endif
