/* Starting and ending the watch on a pixel. */
#include "core/context.h"
#include "raster/cpu_sink.h"

gr_status gr_watch_pixel(gr_context *context, const gr_pixel_watch *watch) {
    GR_NEEDS(context, !watch || watch->report);
    gr_status status = gr_finish(context);
    /* A watch ends even after a failure, since the caller may be about to free what it points to. */
    if (status == GR_OK || !watch) GR_TRY(gr_cpu_sink_watch(context->sink, watch, &context->error));
    return status;
}
