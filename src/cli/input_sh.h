/* Shapes, scene files and contact sheets as kinds of input. These serve the functions of input.h. */
#ifndef GR_CLI_INPUT_SH_H
#define GR_CLI_INPUT_SH_H

#include "cli/input.h"

gr_status gr_input_sh_render(gr_context *context, const char *path, const gr_input_request *request,
                             gr_input_picture *picture, gr_error *error);
gr_status gr_input_sh_render_all(gr_context *context, const char *path, const gr_input_request *request,
                                 gr_input_visit *visit, void *user, bool *unfinished, gr_error *error);

#endif
