/* What `goldrast verify` says of one input. */
#ifndef GR_CLI_VERIFY_PRINT_H
#define GR_CLI_VERIFY_PRINT_H

#include "cli/record.h"
#include "cli/verify_input.h"

/* One line, for the caller to free; NULL if out of memory. */
char *gr_verify_summary(const gr_verification *result);

/* The counts, widths and wrong texels, as values of the open record. */
void gr_verify_print_result(gr_records *out, const gr_verification *result);

/* The state of the first wrong step, and the history of a wrong pixel. `cpu` replays the capture for them. */
gr_status gr_verify_print_cause(gr_records *out, gr_context *cpu, const gr_verified *verified, gr_error *error);

#endif
