/* The tuned steps of the geometry stage; raster/kernels.h says what each does. */
#ifndef GR_RASTER_VERTEX_SIMD_H
#define GR_RASTER_VERTEX_SIMD_H

#include "base/lanes.h"
#include "raster/geometry.h"

void GR_ISA(gr_fetch_lanes)(const gr_fetch *fetch, const uint32_t *elements, uint32_t count, uint32_t *const out[4]);
void GR_ISA(gr_project_float)(gr_geometry *g, uint32_t first, uint32_t count);
void GR_ISA(gr_cull_all)(gr_geometry *g);

#endif
