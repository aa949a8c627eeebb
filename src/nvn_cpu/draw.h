/* The parts of a draw. Each leaves the cause of a failure in the device's `error`. */
#ifndef GR_NVN_DRAW_H
#define GR_NVN_DRAW_H

#include "nvn_cpu/stage.h"

typedef struct gr_nvn_draw {
    NVNdrawPrimitive primitive;
    bool indexed;
    NVNindexType index_type;
    uint64_t indices;
    uint32_t first, count; /* vertices, or indices */
    uint32_t base_vertex, base_instance, instance_count;
    uint32_t number; /* within a multi-draw */
} gr_nvn_draw;

/* draw_primitives.c: sets the topology, the range and the indices, and adds to the queue's counters. The caller frees
 * `*made`, which holds the indices if they had to be rewritten. */
gr_status gr_nvn_assemble(gr_nvn_queue *queue, const gr_nvn_draw *draw, gr_draw_desc *desc, uint32_t **made);

typedef struct gr_nvn_vertex_input {
    gr_vertex_stream streams[GR_NVN_STREAMS];
    gr_vertex_attribute attributes[GR_NVN_ATTRIBUTES];
} gr_nvn_vertex_input;

/* draw_vertices.c: sets the streams and attributes, which are kept in `input`. */
gr_status gr_nvn_bind_vertices(const gr_nvn_stage *vertex, gr_nvn_vertex_input *input, gr_draw_desc *desc);

/* What the bound targets' formats lack, though the core's have it. */
typedef struct gr_nvn_lacks {
    uint32_t alpha_mask; /* of colour targets */
    bool depth;
} gr_nvn_lacks;

/* target.c */
gr_status gr_nvn_bind_targets(gr_nvn_queue *queue, gr_framebuffer *framebuffer, gr_nvn_lacks *lacks);

#endif
