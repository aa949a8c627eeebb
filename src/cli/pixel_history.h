/* All that touched one pixel in one frame of a capture. */
#ifndef GR_CLI_PIXEL_HISTORY_H
#define GR_CLI_PIXEL_HISTORY_H

#include "cli/record.h"

#include <goldrast/context.h>

typedef struct gr_pixel_query {
    uint32_t x, y, frame;
    uint32_t target;     /* its number; 0: the presented one */
    uint64_t step_count; /* stop after this many steps of the capture, which needs a target; 0: at the frame's end */
} gr_pixel_query;

/* Prints a record, or the value "history" of one that is open. */
gr_status gr_pixel_print_history(gr_records *out, gr_context *context, const char *path, const gr_pixel_query *pixel,
                                 gr_error *error);

#endif
