/* The numbers and named inputs that options and scene files give to shapes. */
#ifndef GR_CLI_SH_VALUES_H
#define GR_CLI_SH_VALUES_H

#include "cli/options.h"

#include <goldrast/sh_shape.h>

/* Reads exactly `count` decimal numbers with commas between, none beyond `limit` either way. */
bool gr_values_numbers(const char *text, double *numbers, size_t count, double limit);

/* Reads a 32-bit integer, in decimal or after 0x. */
bool gr_values_integer(const char *text, int32_t *number);

/* The nearest integer, held to 32 bits. */
int32_t gr_values_round(double number);

/* The angle that is nearest to so many degrees. */
uint16_t gr_values_angle(double degrees);

/* A list that owns its names. */
typedef struct gr_inputs {
    gr_sh_input *items;
    uint32_t count;
} gr_inputs;

gr_status gr_inputs_add(gr_inputs *inputs, const char *name, int32_t value, gr_error *error);
/* Adds each NAME=VALUE of --set. */
gr_status gr_inputs_add_options(gr_inputs *inputs, const gr_option_list *assignments, gr_error *error);
void gr_inputs_free(gr_inputs *inputs);

/* The four names that are not imports suit every shape. */
bool gr_inputs_suits(const gr_sh_shape *shape, const char *name);

/* Fails at the first name that does not suit the shape, and lists those that do. */
gr_status gr_inputs_check(const gr_inputs *inputs, const gr_sh_shape *shape, gr_error *error);

#endif
