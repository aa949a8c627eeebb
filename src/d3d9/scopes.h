/* Scopes of draws: those of D3DPERF_BeginEvent, and the calls that goldrast adds. */
#ifndef GR_D3D9_SCOPES_H
#define GR_D3D9_SCOPES_H

#include <goldrast/draw.h>

/* gr_draw, inside the events that this thread has open. */
gr_status gr_d3d9_draw_in_events(gr_context *context, const gr_draw_desc *desc);

#endif
