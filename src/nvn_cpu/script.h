/* Recorded commands. They are kept on the heap, and live as long as the application leaves alone the command and
 * control memory that they were charged to. So recording into the same memory again frees them. */
#ifndef GR_NVN_SCRIPT_H
#define GR_NVN_SCRIPT_H

#include "nvn_cpu/device.h"

struct gr_nvn_queue;

/* Runs under the device's lock. A failure leaves its cause in `queue->device->error`; the queue reports it under the
 * entry point's name and goes on to the next command. */
typedef gr_status gr_nvn_run(struct gr_nvn_queue *queue, const void *arguments);

/* Its arguments follow it. */
typedef struct gr_nvn_command {
    gr_nvn_run *run;
    const char *entry;
    uint64_t size; /* with the arguments; a multiple of 8 */
} gr_nvn_command;

/* Commands, one after another. */
typedef struct gr_nvn_script {
    uint8_t *bytes;
    size_t size, capacity;
} gr_nvn_script;

/* Zeroed room at the end; NULL if out of memory. */
void *gr_nvn_script_grow(gr_nvn_script *script, size_t size);

/* What a command handle names. The handle is the object's id. */
typedef struct gr_nvn_commands {
    gr_nvn_object object;
    gr_nvn_script script;
} gr_nvn_commands;

gr_status gr_nvn_commands_find(gr_nvn_device *device, NVNcommandHandle handle, gr_nvn_commands **commands,
                               gr_error *error);

/* A range of GPU addresses, or of CPU addresses with GR_NVN_CONTROL_SPACE added. */
typedef struct gr_nvn_claim {
    uint64_t start, end;
    gr_nvn_id commands;
} gr_nvn_claim;

#define GR_NVN_CONTROL_SPACE (UINT64_C(1) << 63)

/* Destroys the other commands that had any of the range. The caller holds the lock. False if out of memory. */
bool gr_nvn_claim_memory(gr_nvn_device *device, gr_nvn_claim claim);

#endif
