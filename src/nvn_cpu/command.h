/* Recording. A command is a function and a copy of its arguments; objects among them are kept as ids. */
#ifndef GR_NVN_COMMAND_H
#define GR_NVN_COMMAND_H

#include "nvn_cpu/queue.h"

/* Runs under the device's lock. A failure leaves its cause in `queue->device->error`; the queue reports it under the
 * entry point's name and goes on to the next command. */
typedef gr_status gr_nvn_run(gr_nvn_queue *queue, const void *arguments);

/* Appends a command, and gives `size` zeroed bytes, aligned to 8, to be filled before the next one is recorded.
 * Reports a failure and gives NULL. `entry` must be a literal. */
void *gr_nvn_record(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, size_t size);

/* The same, for arguments that are ready. */
void gr_nvn_record_copy(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, const void *arguments,
                        size_t size);

typedef struct gr_nvn_command_buffer {
    gr_nvn_object object;
    ptrdiff_t copy_row_stride, copy_image_stride; /* taken by copies as they are recorded */
    struct gr_nvn_recorder *recorder;
} gr_nvn_command_buffer;

/* For messages about a command's arguments; NULL if the buffer is not initialised. */
gr_nvn_device *gr_nvn_buffer_device(const NVNcommandBuffer *buffer);

#endif
