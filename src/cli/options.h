/* A subcommand's options, read by a table. */
#ifndef GR_CLI_OPTIONS_H
#define GR_CLI_OPTIONS_H

#include <goldrast/context.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GR_OPTION_LIST_MAX = 256 };

typedef struct gr_option_list {
    size_t count;
    const char *items[GR_OPTION_LIST_MAX];
} gr_option_list;

/* One of flag, text, number and list says where the value goes. An absent option leaves it as it was; of a repeated
 * one the last counts, except in a list. */
typedef struct gr_option {
    const char *name; /* without the dashes; NULL ends the table */
    char letter;      /* 'o' also accepts -o VALUE; 0: none */
    bool *flag;
    const char **text;
    uint32_t *number;
    gr_option_list *list;
    uint32_t min, max; /* of a number; a max of 0: UINT32_MAX */
    bool *given;       /* optional: set when the option appears */
} gr_option;

/* Reads `--name VALUE`, `--name=VALUE` and `-o VALUE`; "-" and all that follows "--" are positional. Moves the
 * positional arguments, in order, to the front of `arguments` and returns how many there are, or -1 after printing an
 * error that names the option. */
int gr_options_parse(const char *command, const gr_option *options, int count, char **arguments);

/* Reads decimal digits, and nothing else, that fit 32 bits. Prints nothing. */
bool gr_options_number(const char *text, uint32_t *number);

/* Reads the value of --sink, or prints an error. */
bool gr_options_sink(const char *name, gr_sink_kind *sink);

#endif
