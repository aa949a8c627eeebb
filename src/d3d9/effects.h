/* Fog and point size: the fixed function that also applies after a shader made from bytecode. */
#ifndef GR_D3D9_EFFECTS_H
#define GR_D3D9_EFFECTS_H

#include "d3d9/emit.h"

/* Where a pixel finds its fog. */
typedef enum gr_d3d9_fog_source {
    GR_D3D9_FOG_OFF,
    GR_D3D9_FOG_FROM_VERTEX, /* GR_D3D9_FOG_FACTOR; the rest are distances for table fog */
    GR_D3D9_FOG_FROM_DEPTH,
    GR_D3D9_FOG_FROM_SCREEN_Z, /* unlike depth, it can leave [0, 1] */
    GR_D3D9_FOG_FROM_W,
} gr_d3d9_fog_source;

/* Part of a pixel stage's key. */
typedef struct gr_d3d9_pixel_fog {
    uint8_t source; /* gr_d3d9_fog_source */
    uint8_t mode;   /* D3DFOGMODE */
} gr_d3d9_pixel_fog;

/* A fog mode state, with what is not a mode read as D3DFOG_NONE. */
static inline uint8_t gr_d3d9_fog_mode(uint32_t value) { return value <= D3DFOG_LINEAR ? (uint8_t)value : D3DFOG_NONE; }

gr_d3d9_pixel_fog gr_d3d9_choose_pixel_fog(const gr_d3d9_state *state);

/* Blends red, green and blue toward the fog colour. */
void gr_d3d9_emit_pixel_fog(gr_d3d9_emitter *e, gr_d3d9_pixel_fog fog, gr_value color[3]);

/* The factor for a vertex at `distance`. */
gr_value gr_d3d9_emit_vertex_fog(gr_d3d9_emitter *e, uint32_t mode, gr_value distance);

/* Outputs `size`, or D3DRS_POINTSIZE if there is none, within its limits. A `distance` from the camera scales it. */
void gr_d3d9_emit_point_size(gr_d3d9_emitter *e, gr_value size, gr_value distance);

#endif
