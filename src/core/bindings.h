/* Checking what a clear, draw or dispatch is bound to. */
#ifndef GR_CORE_BINDINGS_H
#define GR_CORE_BINDINGS_H

#include "core/context.h"

/* Sets the framebuffer's width and height to the area that can be drawn. */
gr_status gr_check_framebuffer(gr_context *context, gr_framebuffer *framebuffer);

gr_status gr_check_stage(gr_context *context, const gr_stage_desc *stage, gr_stage kind);

/* The streams, the attributes and the vertex stage. */
gr_status gr_check_vertex_input(gr_context *context, const gr_draw_desc *draw);

gr_status gr_check_source(gr_context *context, const gr_source *source, const char *use);

#endif
