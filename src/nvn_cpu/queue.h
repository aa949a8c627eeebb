/* A queue runs commands when they are submitted, on the calling thread and under the device's lock. */
#ifndef GR_NVN_QUEUE_H
#define GR_NVN_QUEUE_H

#include "nvn_cpu/device.h"
#include "nvn_cpu/script.h"
#include "nvn_cpu/state.h"

#include <goldrast/draw.h>

typedef struct gr_nvn_queue {
    gr_nvn_object object;
    gr_nvn_device *device;
    gr_nvn_state state;
    uint64_t counters[NVN_COUNTER_TYPE_TIMESTAMP_TOP + 1]; /* draws add to INPUT_VERTICES and INPUT_PRIMITIVES */
    gr_query samples;                                      /* made when SAMPLES_PASSED is first reset or reported */
    NVNqueueGetErrorResult error;                          /* the first */
    uint32_t call_depth;
    bool blocked;          /* a wait is not yet met */
    gr_nvn_script waiting; /* that wait, and all that came after it */
} gr_nvn_queue;

/* Runs one command at the end of the queue. Its arguments are at most 64 bytes. */
void gr_nvn_queue_run(gr_nvn_queue *queue, const char *entry, gr_nvn_run *run, const void *arguments, size_t size);

/* The command that runs a command handle, which is its argument. */
gr_status gr_nvn_run_call(gr_nvn_queue *queue, const void *arguments);

/* Completes all drawing, and makes it visible to the CPU. */
gr_status gr_nvn_complete(gr_nvn_device *device);

/* Lets blocked queues go on as far as they can. */
void gr_nvn_resume(gr_nvn_device *device);

/* Resumes queues until `*unmet`, which the lock guards, is false; false if the time ran out. Only another thread can
 * end such a wait, so it is cut to two seconds. The caller does not hold the lock. */
bool gr_nvn_await(gr_nvn_device *device, const bool *unmet, uint64_t nanoseconds);

/* Fills the viewport, scissor, raster, alpha test, depth, stencil, blend and query members of a draw from the bound
 * state, and refuses what the core lacks. `desc->topology` is read, and `scissor` is storage that `desc` points to.
 * Clears `*visible` if no fragment can come of the draw. */
gr_status gr_nvn_fixed_state(gr_nvn_queue *queue, gr_draw_desc *desc, gr_rect *scissor, bool *visible);

/* Descriptors of the bound pools. Each fails, with the cause, unless the id is registered. */
gr_status gr_nvn_texture_descriptor(gr_nvn_queue *queue, uint32_t id, const gr_nvn_texture_ref **texture);
gr_status gr_nvn_sampler_descriptor(gr_nvn_queue *queue, uint32_t id, gr_sampler *sampler);

#endif
