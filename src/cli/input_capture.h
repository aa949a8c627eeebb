/* Captures as a kind of input. These serve the functions of input.h. */
#ifndef GR_CLI_INPUT_CAPTURE_H
#define GR_CLI_INPUT_CAPTURE_H

#include "cli/input.h"

gr_status gr_capture_render(gr_context *context, const char *path, const gr_input_request *request,
                            gr_input_picture *picture, gr_error *error);
gr_status gr_capture_render_all(gr_context *context, const char *path, const gr_input_request *request,
                                gr_input_visit *visit, void *user, bool *unfinished, gr_error *error);

#endif
