/* Transform, lighting, vertex fog and texture coordinates, as a vertex shader. */
#ifndef GR_D3D9_FIXED_VERTEX_H
#define GR_D3D9_FIXED_VERTEX_H

#include "d3d9/shader_cache.h"

/* Finds the shader for `state` that writes `outputs`, a distance for each plane in `clip_mask`, and a size if it
 * draws `points`. */
gr_status gr_d3d9_fixed_vertex(gr_d3d9_shader_cache *cache, const gr_d3d9_state *state, const gr_d3d9_linkage *outputs,
                               uint32_t clip_mask, bool points, const gr_d3d9_variant **variant, gr_error *error);

/* The set of coordinates that texture stage `stage` names. It also chooses the stage's D3DRS_WRAP state. */
static inline uint32_t gr_d3d9_coordinate_set(const gr_d3d9_state *state, uint32_t stage) {
    return stage < GR_D3D9_STAGES ? state->stages[stage][D3DTSS_TEXCOORDINDEX] & 15 : stage;
}

#endif
