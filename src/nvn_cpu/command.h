/* Recording. A command is a function and a copy of its arguments; objects among them are kept as ids. */
#ifndef GR_NVN_COMMAND_H
#define GR_NVN_COMMAND_H

#include "nvn_cpu/queue.h"

/* Appends a command, and gives `size` zeroed bytes, aligned to 8, to be filled before the next one is recorded.
 * Reports a failure and gives NULL. `entry` must be a literal. */
void *gr_nvn_record(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, size_t size);

/* The same, but taking none of the program's command memory, so that a diagnostic changes no result. */
void *gr_nvn_record_note(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, size_t size);

/* gr_nvn_record, for arguments that are ready. */
void gr_nvn_record_copy(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, const void *arguments,
                        size_t size);

typedef struct gr_nvn_command_buffer {
    gr_nvn_object object;
    ptrdiff_t copy_row_stride, copy_image_stride; /* taken by copies as they are recorded */
    struct gr_nvn_recorder *recorder;
} gr_nvn_command_buffer;

/* Records a command that copies `size` bytes to `offset` in the queue's gr_nvn_state. */
void gr_nvn_record_state(const char *entry, NVNcommandBuffer *buffer, size_t offset, const void *value, size_t size);

/* The same for `count` items of one of its arrays, after checking that they fit. */
typedef struct gr_nvn_array {
    size_t offset, size, item_size;
} gr_nvn_array;

void gr_nvn_record_array(const char *entry, NVNcommandBuffer *buffer, gr_nvn_array array, int first, int count,
                         const void *items);

#define GR_NVN_ARRAY(member)                                                                                           \
    ((gr_nvn_array){offsetof(gr_nvn_state, member), sizeof((gr_nvn_state *)0)->member,                                 \
                    sizeof *((gr_nvn_state *)0)->member})
#define GR_NVN_RECORD_ARRAY(entry, buffer, member, ...)                                                                \
    gr_nvn_record_array(entry, buffer, GR_NVN_ARRAY(member), __VA_ARGS__)

/* Reports a buffer that is not recording, and then gives false. */
bool gr_nvn_is_recording(const char *entry, const NVNcommandBuffer *buffer);

/* For messages about a command's arguments; NULL if the buffer is not initialised. */
gr_nvn_device *gr_nvn_buffer_device(const NVNcommandBuffer *buffer);

#endif
