/* AMD's FETCH4: a look-up in a texture of one channel gives four neighbouring texels. */
#ifndef GR_D3D9_FETCH4_H
#define GR_D3D9_FETCH4_H

#include "d3d9/emit.h"

/* Of `lookup` it reads only the slot and two coordinates. Alpha is the nearest texel, red the one to its right, green
 * the one below it, and blue the fourth. */
void gr_d3d9_emit_fetch4(gr_d3d9_emitter *e, const gr_lookup *lookup, gr_value result[4]);

#endif
