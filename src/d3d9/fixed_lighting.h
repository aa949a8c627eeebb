/* Direct3D's lighting equations, for one vertex in camera space. */
#ifndef GR_D3D9_FIXED_LIGHTING_H
#define GR_D3D9_FIXED_LIGHTING_H

#include "d3d9/emit.h"

/* In the order of D3DMATERIAL9. */
typedef enum gr_d3d9_material_color {
    GR_D3D9_MATERIAL_DIFFUSE,
    GR_D3D9_MATERIAL_AMBIENT,
    GR_D3D9_MATERIAL_SPECULAR,
    GR_D3D9_MATERIAL_EMISSIVE,
    GR_D3D9_MATERIAL_COLORS,
} gr_d3d9_material_color;

/* Part of the vertex stage's key. All zeros is no lighting. */
typedef struct gr_d3d9_lighting_key {
    bool enabled, specular;
    uint8_t sources[GR_D3D9_MATERIAL_COLORS]; /* a colour attribute's semantic, or 0 for the material */
    uint8_t lights[GR_D3D9_LIGHTS];           /* each one's type, and the terms that it has */
} gr_d3d9_lighting_key;

/* A vertex in camera space. */
typedef struct gr_d3d9_surface_point {
    gr_value position[4];
    gr_value normal[3];
    gr_value to_eye[3]; /* of unit length */
} gr_d3d9_surface_point;

gr_d3d9_lighting_key gr_d3d9_choose_lighting(const gr_d3d9_state *state);

/* Red, green and blue of the diffuse colour and, if the key has it, of the specular colour. */
void gr_d3d9_emit_lighting(gr_d3d9_emitter *e, const gr_d3d9_lighting_key *key, const gr_d3d9_surface_point *point,
                           gr_value diffuse[3], gr_value specular[3]);

/* One component of a material colour, from its source. */
gr_value gr_d3d9_emit_material(gr_d3d9_emitter *e, const gr_d3d9_lighting_key *key, gr_d3d9_material_color color,
                               uint32_t c);

#endif
