/* Device state to the fields of a gr_draw_desc, one group at a time. A value that Direct3D does not define acts as
 * that state's default. */
#ifndef GR_D3D9_TRANSLATE_H
#define GR_D3D9_TRANSLATE_H

#include "d3d9/linkage.h"

/* depth, stencil */
void gr_d3d9_translate_depth_stencil(gr_draw_desc *desc, const gr_d3d9_state *state);

/* framebuffer; after depth and stencil. False if the targets cannot be used together, so that nothing is drawn. */
bool gr_d3d9_translate_targets(gr_draw_desc *desc, const gr_d3d9_state *state);

/* viewport, and scissor, which may point at `scissor` */
void gr_d3d9_translate_viewport(gr_draw_desc *desc, gr_rect *scissor, const gr_d3d9_state *state);

/* alpha_test, blend, blend_constant. Returns four GR_CHANNEL_ bits for each colour output: those that have any effect.
 */
uint32_t gr_d3d9_translate_blend(gr_draw_desc *desc, const gr_d3d9_state *state);

/* raster; after depth */
void gr_d3d9_translate_raster(gr_draw_desc *desc, const gr_d3d9_state *state, const gr_d3d9_linkage *varyings);

void gr_d3d9_translate_sampler(gr_texture_binding *binding, const gr_d3d9_state *state, uint32_t sampler);

/* Fills the streams up to the last that the layout reads, and returns how many instances an indexed draw has. */
uint32_t gr_d3d9_translate_streams(gr_vertex_stream streams[GR_D3D9_STREAMS], const gr_d3d9_state *state);

/* Returns how many of the inputs the layout has. */
uint32_t gr_d3d9_translate_attributes(gr_vertex_attribute attributes[GR_D3D9_LOCATIONS], const gr_d3d9_layout *layout,
                                      const gr_d3d9_linkage *inputs);

#endif
