/* Shaders made from bytecode, as the vertex or pixel stage of a draw. */
#ifndef GR_D3D9_BYTECODE_STAGE_H
#define GR_D3D9_BYTECODE_STAGE_H

#include "d3d9/bytecode.h"
#include "d3d9/effects.h"
#include "d3d9/shader_cache.h"

/* All that a translation depends on. It is compared as bytes, so clear it first. */
typedef struct gr_d3d9_bytecode_key {
    const gr_d3d9_bytecode *bytecode;
    uint8_t shapes[GR_D3D9_PIXEL_SAMPLERS]; /* the gr_d3d9_texture_shape of each sampler that it reads */

    uint16_t channels; /* pixel: the colour outputs that have an effect, four bits for each target */
    uint8_t projected; /* pixel: the stages whose coordinates are divided by w */
    bool multisampled;
    gr_d3d9_pixel_fog fog;

    bool software; /* vertex: an index can reach 8,192 constants */
    bool points;
    gr_d3d9_linkage outputs;
} gr_d3d9_bytecode_key;

/* The `emit` of both stages' recipes. `key` is a gr_d3d9_bytecode_key. */
void gr_d3d9_emit_bytecode(gr_d3d9_emitter *e, const void *key);

/* Finds the variant of the state's pixel shader that computes `channels`, which has four bits for each target. */
gr_status gr_d3d9_bytecode_pixel(gr_d3d9_shader_cache *cache, const gr_d3d9_state *state, uint32_t channels,
                                 const gr_d3d9_variant **variant, gr_error *error);

/* Finds the variant of the state's vertex shader that writes `outputs`, and a size if it draws `points`. It writes no
 * clip distances: user planes apply to its position. */
gr_status gr_d3d9_bytecode_vertex(gr_d3d9_shader_cache *cache, const gr_d3d9_state *state,
                                  const gr_d3d9_linkage *outputs, bool points, const gr_d3d9_variant **variant,
                                  gr_error *error);

/* Whether a pixel shader must run even if no colour has an effect. */
static inline bool gr_d3d9_affects_depth(const gr_d3d9_bytecode *bytecode) {
    return bytecode->discards || bytecode->written_outputs >> GR_D3D9_DEPTH_OUTPUT & 1;
}

#endif
