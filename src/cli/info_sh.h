/* What `goldrast info` says of a shape. */
#ifndef GR_CLI_INFO_SH_H
#define GR_CLI_INFO_SH_H

#include "cli/command.h"
#include "cli/options.h"
#include "cli/record.h"

gr_exit gr_info_shape(gr_records *out, const char *name, const gr_option_list *places);

#endif
