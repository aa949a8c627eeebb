/* The sink that draws on the CPU: the reference. */
#ifndef GR_RASTER_CPU_SINK_H
#define GR_RASTER_CPU_SINK_H

#include "base/pool.h"
#include "core/sink.h"

#include <goldrast/inspect.h>

/* The machine has `isa`. */
gr_status gr_cpu_sink_create(uint32_t threads, gr_isa isa, gr_sink **sink, gr_error *error);

/* No work waits. NULL ends the watch. Fails for a sink of another kind. */
gr_status gr_cpu_sink_watch(gr_sink *sink, const gr_pixel_watch *watch, gr_error *error);

/* NULL while a pass runs ahead on it, and for a sink of another kind. */
gr_pool *gr_cpu_sink_idle_pool(gr_sink *sink);

#endif
