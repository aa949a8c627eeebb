/* The state of a command, as the values of a record. Names are those of the descriptors' fields. */
#ifndef GR_CLI_INFO_STATE_H
#define GR_CLI_INFO_STATE_H

#include "cli/record.h"
#include "cli/walk.h"

/* For the kinds of step that are listed. Those with a plural are counted. */
typedef struct gr_step_name {
    const char *one, *many;
} gr_step_name;

extern const gr_step_name gr_step_names[];

/* Takes any step that writes, copies, clears, draws or dispatches. Objects are given by their numbers in the walk,
 * and what has its default value is left out. */
void gr_info_command(gr_records *out, const gr_walk *walk, const gr_step *step);

/* The values of a texture's descriptor, but for its label. */
void gr_info_texture(gr_records *out, const gr_texture_desc *texture);

/* As 16 hexadecimal digits. */
void gr_info_shader_hash(gr_records *out, const gr_walk *walk, gr_shader shader);

#endif
