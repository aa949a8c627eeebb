/* What ProcessVertices puts in each element of an output vertex, and in what form. */
#ifndef GR_D3D9_PROCESS_OUTPUT_H
#define GR_D3D9_PROCESS_OUTPUT_H

#include "d3d9/linkage.h"

/* A location is kept for fog. */
enum { GR_D3D9_OUTPUTS = GR_D3D9_LOCATIONS - 1 };

typedef enum gr_d3d9_origin {
    GR_D3D9_ORIGIN_KEPT, /* the buffer's bytes stay */
    GR_D3D9_ORIGIN_ZERO,
    GR_D3D9_ORIGIN_COPIED,
    GR_D3D9_ORIGIN_SHADED,
    GR_D3D9_ORIGIN_SCREEN, /* the position, through the viewport */
} gr_d3d9_origin;

typedef struct gr_d3d9_output_element {
    gr_vertex_attribute form;
    struct {
        gr_d3d9_origin origin;
        uint32_t slot;
    } components[4];
} gr_d3d9_output_element;

typedef struct gr_d3d9_output_plan {
    gr_d3d9_linkage shaded, copied; /* what is needed of the vertex stage, and of the streams */
    gr_d3d9_output_element elements[GR_D3D9_OUTPUTS];
    uint32_t count, stride;
    const D3DVIEWPORT9 *viewport;
} gr_d3d9_output_plan;

/* Without `copy`, what fixed function does not compute is kept. False if the layout has too many elements. */
bool gr_d3d9_plan_output(gr_d3d9_output_plan *plan, const gr_d3d9_state *state, const gr_d3d9_layout *layout,
                         bool copy);

/* The caller sets the floating-point mode. */
void gr_d3d9_write_output(const gr_d3d9_output_plan *plan, const gr_shaded_vertex *shaded,
                          const gr_shaded_vertex *copied, uint8_t *vertex);

#endif
