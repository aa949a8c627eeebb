/* Turns device state and a draw call into gr_draw. A pipeline keeps the last translation and the shaders made so
 * far, so a draw costs only what changed. It sets the floating-point mode itself. */
#ifndef GR_D3D9_PIPELINE_H
#define GR_D3D9_PIPELINE_H

#include "d3d9/linkage.h"

typedef struct gr_d3d9_pipeline gr_d3d9_pipeline;

/* Any of the four draw calls. */
typedef struct gr_d3d9_draw_call {
    D3DPRIMITIVETYPE type;
    uint32_t primitive_count;
    uint32_t first;      /* StartVertex, or StartIndex */
    int32_t base_vertex; /* BaseVertexIndex */
    bool indexed;

    /* The UP calls give memory in place of the bound streams and indices. */
    const void *vertices;
    uint32_t vertex_stride;
    uint32_t vertex_count; /* MinVertexIndex + NumVertices; only for DrawIndexedPrimitiveUP */
    const void *indices;
    gr_index_type index_type;

    const gr_fixed_transform *fixed_transform; /* these three are as in gr_draw_desc */
    bool sorted;
    int64_t sort_key;
} gr_d3d9_draw_call;

/* How many vertices, or indices, the call reads; 0 if there is no such primitive type. */
uint64_t gr_d3d9_element_count(const gr_d3d9_draw_call *call);

/* NULL if out of memory. It serves one state, whose dirty bits need not be raised before the first draw. */
gr_d3d9_pipeline *gr_d3d9_pipeline_create(gr_context *context);

/* Call it before destroying the context. Accepts NULL. */
void gr_d3d9_pipeline_destroy(gr_d3d9_pipeline *pipeline);

/* Destroys what was made from a shader. Call it before destroying the shader. */
void gr_d3d9_pipeline_forget(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state, const gr_d3d9_bytecode *bytecode);

/* The bound buffers and textures must hold their latest contents. Fails with GR_ERR_INVALID if there is no layout,
 * no index buffer for an indexed draw, or no such primitive type. No primitives is a success. */
gr_status gr_d3d9_pipeline_draw(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state, const gr_d3d9_draw_call *call,
                                gr_error *error);

/* The last translation, or NULL if state that chooses its shaders may have changed since. */
const gr_draw_desc *gr_d3d9_pipeline_translation(const gr_d3d9_pipeline *pipeline, const gr_d3d9_state *state);

/* Runs the vertex stage alone on vertices of the bound streams. It gives `outputs`, a point size and, in fixed
 * function, clip distances. */
gr_status gr_d3d9_pipeline_shade(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state, const gr_d3d9_linkage *outputs,
                                 uint32_t first, uint32_t count, gr_shaded_vertex *vertices, gr_error *error);

#endif
