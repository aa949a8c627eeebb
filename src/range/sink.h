/* The sink that works out what a correct GPU could have drawn. It draws the reference too, and that is what the
 * ordinary reads give. */
#ifndef GR_RANGE_SINK_H
#define GR_RANGE_SINK_H

#include "core/sink.h"

#include <goldrast/range.h>

/* The machine has `isa`. */
gr_status gr_range_sink_create(uint32_t threads, gr_isa isa, gr_sink **sink, gr_error *error);

/* The region has its defaults filled in. Called in our floating-point mode. */
gr_status gr_range_sink_read(gr_sink *sink, const gr_region *region, const gr_texel_ranges *ranges, gr_error *error);

#endif
