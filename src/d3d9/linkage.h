/* How semantics meet locations. There is one rule, for attributes and varyings alike: the shader that reads them
 * numbers them in the order of their first use. So the pixel stage is made first, and the vertex stage is made to
 * write just the components that it lists. */
#ifndef GR_D3D9_LINKAGE_H
#define GR_D3D9_LINKAGE_H

#include "d3d9/state.h"

enum {
    GR_D3D9_POSITION = GR_D3D9_SEMANTIC(D3DDECLUSAGE_POSITION, 0),
    GR_D3D9_WEIGHTS = GR_D3D9_SEMANTIC(D3DDECLUSAGE_BLENDWEIGHT, 0),
    GR_D3D9_INDICES = GR_D3D9_SEMANTIC(D3DDECLUSAGE_BLENDINDICES, 0),
    GR_D3D9_NORMAL = GR_D3D9_SEMANTIC(D3DDECLUSAGE_NORMAL, 0),
    GR_D3D9_POINT_SIZE = GR_D3D9_SEMANTIC(D3DDECLUSAGE_PSIZE, 0),
    GR_D3D9_TEXCOORD = GR_D3D9_SEMANTIC(D3DDECLUSAGE_TEXCOORD, 0), /* a projected one has its divisor in w */
    GR_D3D9_DIFFUSE = GR_D3D9_SEMANTIC(D3DDECLUSAGE_COLOR, 0),
    GR_D3D9_SPECULAR = GR_D3D9_SEMANTIC(D3DDECLUSAGE_COLOR, 1),

    /* Varyings of one component that no declaration can name. */
    GR_D3D9_FOG_FACTOR = GR_D3D9_SEMANTIC(15, 0), /* in [0, 1], where 1 is no fog */
    GR_D3D9_SCREEN_Z = GR_D3D9_SEMANTIC(15, 1),   /* the z of a pretransformed vertex */
};

enum { GR_D3D9_LOCATIONS = 16 };

/* What a shader reads, by location. */
typedef struct gr_d3d9_linkage {
    uint8_t count;
    uint8_t semantics[GR_D3D9_LOCATIONS];
    uint8_t components[GR_D3D9_LOCATIONS]; /* a bit for each */
} gr_d3d9_linkage;

static inline uint32_t gr_d3d9_usage_of(uint32_t semantic) { return semantic >> 4; }
static inline uint32_t gr_d3d9_index_of(uint32_t semantic) { return semantic & 15; }

/* NULL if the layout lacks it. */
static inline const gr_vertex_attribute *gr_d3d9_find_attribute(const gr_d3d9_layout *layout, uint32_t semantic) {
    uint32_t at = layout->attribute_of[semantic];
    return at ? &layout->attributes[at - 1] : NULL;
}

/* Pretransformed vertices bypass a vertex shader. */
static inline bool gr_d3d9_runs_vertex_shader(const gr_d3d9_state *state) {
    return state->vertex_shader && !state->layout->transformed;
}

#endif
