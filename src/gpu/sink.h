/* The sink that draws on a GPU, through any back end. */
#ifndef GR_GPU_SINK_H
#define GR_GPU_SINK_H

#include "core/sink.h"
#include "gpu/backend.h"

gr_status gr_gpu_sink_create(const gr_gpu_backend *backend, gr_sink **sink, gr_error *error);

/* The name of the device and its driver. */
const char *gr_gpu_sink_device(const gr_sink *sink);

/* Code that lowers commands into others may make objects of its own. Their handles are clear of any context's. */
uint64_t gr_gpu_sink_new_handle(gr_sink *sink);

/* What a D16 buffer is cleared with, so that it holds `code` whether the device truncates or rounds. */
float gr_gpu_d16_clear_value(uint32_t code);

#endif
