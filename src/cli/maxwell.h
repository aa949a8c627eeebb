/* What `goldrast info` says of a Maxwell shader. */
#ifndef GR_CLI_MAXWELL_H
#define GR_CLI_MAXWELL_H

#include "cli/command.h"
#include "cli/record.h"

gr_exit gr_info_maxwell(gr_records *out, const char *path);

#endif
