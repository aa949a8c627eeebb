/* A queue runs commands when they are submitted, on the calling thread and under the device's lock. */
#ifndef GR_NVN_QUEUE_H
#define GR_NVN_QUEUE_H

#include "nvn_cpu/device.h"
#include "nvn_cpu/state.h"

#include <goldrast/draw.h>

/* Commands, one after another. */
typedef struct gr_nvn_script {
    uint8_t *bytes;
    size_t size, capacity;
} gr_nvn_script;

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

/* Fills the viewport, scissor, raster, alpha test, depth, stencil, blend and query members of a draw from the bound
 * state, and refuses what the core lacks. `desc->topology` is read, and `scissor` is storage that `desc` points to.
 * Clears `*visible` if no fragment can come of the draw. */
gr_status gr_nvn_fixed_state(gr_nvn_queue *queue, gr_draw_desc *desc, gr_rect *scissor, bool *visible);

/* Descriptors of the bound pools. Each fails, with the cause, unless the id is registered. */
gr_status gr_nvn_texture_descriptor(gr_nvn_queue *queue, uint32_t id, const gr_nvn_texture_ref **texture);
gr_status gr_nvn_sampler_descriptor(gr_nvn_queue *queue, uint32_t id, gr_sampler *sampler);

#endif
