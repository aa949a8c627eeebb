/* The subcommands of `goldrast`. Each has a file of its own and a row in main.c, and uses only the public API. */
#ifndef GR_CLI_COMMAND_H
#define GR_CLI_COMMAND_H

typedef enum gr_exit {
    GR_EXIT_OK = 0,       /* success, or a match */
    GR_EXIT_MISMATCH = 1, /* the command worked, and found a difference */
    GR_EXIT_ERROR = 2,
} gr_exit;

typedef struct gr_subcommand {
    const char *name;
    const char *summary;                         /* one line, for `goldrast --help` */
    const char *help;                            /* usage, details and an example, for `goldrast NAME --help` */
    gr_exit (*run)(int count, char **arguments); /* those after the name */
} gr_subcommand;

extern const gr_subcommand gr_subcommand_bless;
extern const gr_subcommand gr_subcommand_check;
extern const gr_subcommand gr_subcommand_cpu;
extern const gr_subcommand gr_subcommand_diff;
extern const gr_subcommand gr_subcommand_info;
extern const gr_subcommand gr_subcommand_maxwell;
extern const gr_subcommand gr_subcommand_pixel;
extern const gr_subcommand gr_subcommand_render;
extern const gr_subcommand gr_subcommand_run;
extern const gr_subcommand gr_subcommand_sh;
extern const gr_subcommand gr_subcommand_verify;

/* Prints "goldrast: " and the message on the standard error, and returns GR_EXIT_ERROR. */
gr_exit gr_command_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Unsets the variables that record contexts. They are for the user's program and for shapes: a context that replays
 * would record over the very capture that it reads. */
void gr_command_stop_recording(void);

#endif
