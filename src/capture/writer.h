/* The sink that records: the context hands it each command after the CPU sink has run it. */
#ifndef GR_CAPTURE_WRITER_H
#define GR_CAPTURE_WRITER_H

#include "core/context.h"

typedef struct gr_writer gr_writer;

/* Starts a capture if GOLDRAST_CAPTURE asks for one. */
gr_status gr_capture_from_environment(gr_context *context);

/* `status` is what the command gave. The result is the same, or at a present or finish the writer's own failure. */
gr_status gr_writer_record(gr_writer *writer, const gr_command *command, gr_status status);

/* Completes the file now. Gives `status`, or if that is GR_OK the writer's own failure. */
gr_status gr_writer_end(gr_writer *writer, gr_status status);

/* Writes the end marker. Accepts NULL. */
void gr_writer_destroy(gr_writer *writer);

#endif
