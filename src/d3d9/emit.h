/* Writing a Direct3D 9 shader as IR. An emitter notes what the shader reads, so that a draw binds no more. */
#ifndef GR_D3D9_EMIT_H
#define GR_D3D9_EMIT_H

#include "d3d9/linkage.h"
#include "d3d9/uniforms.h"

typedef struct gr_d3d9_needs {
    gr_d3d9_linkage inputs;
    uint32_t uniform_sizes[GR_D3D9_BLOCKS]; /* bytes */
    uint32_t texture_count;
} gr_d3d9_needs;

typedef struct gr_d3d9_emitter {
    gr_ir *ir;
    gr_value zero, one; /* the arithmetic below makes no operation for these */
    gr_d3d9_needs needs;
    bool too_many_inputs;
} gr_d3d9_emitter;

/* The caller destroys its `ir`, which is NULL if out of memory. */
gr_d3d9_emitter gr_d3d9_emit_start(gr_stage stage);

/* One component of an attribute, in a vertex shader. */
gr_value gr_d3d9_emit_attribute(gr_d3d9_emitter *e, uint32_t semantic, uint32_t component);
gr_value gr_d3d9_emit_varying(gr_d3d9_emitter *e, uint32_t semantic, uint32_t component,
                              gr_interpolation interpolation);

/* Word number `index` from the field at byte `offset` of a block. */
gr_value gr_d3d9_emit_uniform(gr_d3d9_emitter *e, gr_d3d9_uniform_block block, size_t offset, uint32_t index);

#define GR_D3D9_VERTEX_VALUE(e, field, index)                                                                          \
    gr_d3d9_emit_uniform(e, GR_D3D9_BLOCK_VALUES, offsetof(gr_d3d9_vertex_values, field), index)
#define GR_D3D9_PIXEL_VALUE(e, field, index)                                                                           \
    gr_d3d9_emit_uniform(e, GR_D3D9_BLOCK_VALUES, offsetof(gr_d3d9_pixel_values, field), index)

void gr_d3d9_emit_lookup(gr_d3d9_emitter *e, const gr_lookup *lookup, gr_value result[4]);

gr_value gr_d3d9_emit_add(gr_d3d9_emitter *e, gr_value a, gr_value b);
gr_value gr_d3d9_emit_sub(gr_d3d9_emitter *e, gr_value a, gr_value b);
gr_value gr_d3d9_emit_mul(gr_d3d9_emitter *e, gr_value a, gr_value b);
gr_value gr_d3d9_emit_fma(gr_d3d9_emitter *e, gr_value a, gr_value b, gr_value c);
gr_value gr_d3d9_emit_saturate(gr_d3d9_emitter *e, gr_value a);

/* `from` when `t` is 0, and `to` when it is 1. */
gr_value gr_d3d9_emit_lerp(gr_d3d9_emitter *e, gr_value from, gr_value to, gr_value t);

/* Sums from the last component to the first, so that a w of 1 costs nothing. */
gr_value gr_d3d9_emit_dot(gr_d3d9_emitter *e, const gr_value *a, const gr_value *b, uint32_t count);

/* A zero vector stays zero. */
void gr_d3d9_emit_normalize(gr_d3d9_emitter *e, gr_value v[3]);

/* For a `base` that is not negative. Anything to the power 0 is 1. */
gr_value gr_d3d9_emit_power(gr_d3d9_emitter *e, gr_value base, gr_value exponent);

#endif
