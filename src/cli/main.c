/* Finds the subcommand, and handles what all of them share: help, the version and failed output. */
#include "cli/command.h"

#include <errno.h>
#include <goldrast/goldrast.h>
#include <stdio.h>
#include <string.h>

static const gr_subcommand *const commands[] = {&gr_subcommand_run,     &gr_subcommand_render, &gr_subcommand_check,
                                                &gr_subcommand_bless,   &gr_subcommand_diff,   &gr_subcommand_verify,
                                                &gr_subcommand_info,    &gr_subcommand_pixel,  &gr_subcommand_sh,
                                                &gr_subcommand_maxwell, &gr_subcommand_cpu,    NULL};

static void print_usage(FILE *stream) {
    fputs("Usage: goldrast COMMAND [ARGUMENT]...\n"
          "       goldrast --help | --version\n\n"
          "A software rasterizer that gives the same bytes on every machine.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; commands[i]; i++) fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'goldrast COMMAND --help' says more about each.\n"
          "Exit status: 0 success or match, 1 mismatch, 2 error.\n",
          stream);
}

static bool is_help(const char *argument) { return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0; }

/* What follows "--" is never an option of ours. */
static gr_exit run_command(const gr_subcommand *command, int count, char **arguments) {
    for (int i = 0; i < count && strcmp(arguments[i], "--") != 0; i++) {
        if (!is_help(arguments[i])) continue;
        fputs(command->help, stdout);
        return GR_EXIT_OK;
    }
    if (command != &gr_subcommand_run && command != &gr_subcommand_render) gr_command_stop_recording();
    return command->run(count, arguments);
}

static gr_exit dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return GR_EXIT_ERROR;
    }
    if (is_help(argv[1])) {
        print_usage(stdout);
        return GR_EXIT_OK;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("goldrast %s, rules %d\n", GR_VERSION, GR_RULES_VERSION);
        return GR_EXIT_OK;
    }
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(argv[1], commands[i]->name) == 0) return run_command(commands[i], argc - 2, argv + 2);
    return gr_command_fail("unknown %s \"%s\"; see 'goldrast --help'", argv[1][0] == '-' ? "option" : "command",
                           argv[1]);
}

int main(int argc, char **argv) {
    gr_exit status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) status = gr_command_fail("cannot write the output: %s", strerror(errno));
    return (int)status;
}
