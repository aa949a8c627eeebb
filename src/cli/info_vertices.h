/* Where a draw puts its vertices, as a list in the open record. */
#ifndef GR_CLI_INFO_VERTICES_H
#define GR_CLI_INFO_VERTICES_H

#include "cli/record.h"
#include "cli/walk.h"

/* The step is a draw, and the walk has run those before it. */
gr_status gr_info_vertices(gr_records *out, const gr_walk *walk, const gr_step *step);

#endif
