/* Encoding commands, and the state of a context, as records. */
#ifndef GR_CAPTURE_STEPS_H
#define GR_CAPTURE_STEPS_H

#include "capture/records.h"
#include "core/context.h"

/* The command has succeeded. One that changes no object, such as a read, becomes GR_STEP_FINISH. */
void gr_encode_command(gr_encoder *encoder, const gr_context *context, const gr_command *command);

/* Records that make a live object as it is now. `code` is a shader's. The context has no work waiting. */
void gr_encode_object(gr_encoder *encoder, const gr_context *context, uint32_t slot, gr_shader_code code);

#endif
