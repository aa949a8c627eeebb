/* The watch on a pixel, and scopes. No sink hears of a scope, so none can change what is drawn. */
#include "core/context.h"
#include "raster/cpu_sink.h"

gr_status gr_watch_pixel(gr_context *context, const gr_pixel_watch *watch) {
    GR_NEEDS(context, !watch || watch->report);
    if (watch) GR_CHECK_RESERVED(gr_pixel_watch, watch, &context->error);
    if (context->sink_kind != GR_SINK_CPU)
        return gr_fail(&context->error, GR_ERR_UNSUPPORTED, "the %s sink cannot watch a pixel; use the cpu sink",
                       gr_sink_name(context->sink_kind));
    gr_status status = gr_finish(context);
    /* A watch ends even after a failure, since the caller may be about to free what it points to. */
    if (status == GR_OK || !watch) GR_TRY(gr_cpu_sink_watch(context->sink, watch, &context->error));
    return status;
}

gr_status gr_scope_begin(gr_context *context, const char *name) {
    if (!context) return GR_ERR_INVALID;
    if (gr_scopes_push(&context->scopes, name)) return GR_OK;
    return gr_fail(&context->error, GR_ERR_LIMIT, "scope \"%.47s\": at most %d may be open, with %d bytes of names",
                   gr_label(name), GR_MAX_SCOPE_DEPTH, GR_MAX_SCOPE_PATH);
}

gr_status gr_scope_end(gr_context *context) {
    if (!context) return GR_ERR_INVALID;
    return gr_scopes_pop(&context->scopes) ? GR_OK : GR_REFUSE(context, "gr_scope_end: no scope is open");
}

const char *gr_scope_path(const gr_context *context) { return context ? context->scopes.path : ""; }
