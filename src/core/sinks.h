/* The choice of sink. */
#ifndef GR_CORE_SINKS_H
#define GR_CORE_SINKS_H

#include <goldrast/range.h>

struct gr_sink;

/* Gives the CPU, Vulkan or Metal sink of this name. The message of a failure quotes `setting`. */
gr_status gr_sink_parse(const char *setting, const char *name, gr_sink_kind *kind, gr_error *error);

/* Turns GR_SINK_DEFAULT into GOLDRAST_SINK or the CPU. */
gr_status gr_sink_resolve(gr_sink_kind wanted, gr_sink_kind *kind, gr_error *error);

/* Fails with GR_ERR_UNSUPPORTED if the build or the machine lacks it. */
gr_status gr_sink_create(gr_sink_kind kind, uint32_t threads, gr_isa isa, struct gr_sink **sink, gr_error *error);

const char *gr_sink_device(gr_sink_kind kind, const struct gr_sink *sink);

/* For a range sink. The region is filled in. */
gr_status gr_sink_read_range(struct gr_sink *sink, const gr_region *region, const gr_texel_ranges *ranges,
                             gr_error *error);

#endif
