/* goldrast cpu: what rendering on this machine would use. */
#include "cli/command.h"

#include <goldrast/goldrast.h>
#include <inttypes.h>
#include <stdio.h>

static gr_exit run(int count, char **arguments) {
    if (count > 0) return gr_command_fail("cpu takes no arguments, but got \"%s\"", arguments[0]);
    gr_context *context = NULL;
    gr_error error;
    if (gr_context_create(&(gr_context_desc){.sink = GR_SINK_CPU}, &context, &error) != GR_OK)
        return gr_command_fail("%s", error.message);

    printf("rules: %d\navailable:", GR_RULES_VERSION);
    for (gr_isa isa = GR_ISA_SCALAR; isa < GR_ISA_COUNT; isa++)
        if (gr_isa_available(isa)) printf(" %s", gr_isa_name(isa));
    printf("\nchosen: %s\nthreads: %" PRIu32 "\n", gr_isa_name(gr_context_isa(context)), gr_context_threads(context));
    gr_context_destroy(context);
    return GR_EXIT_OK;
}

const gr_subcommand gr_subcommand_cpu = {
    .name = "cpu",
    .summary = "show the rules version, instruction sets and thread count",
    .help = "Usage: goldrast cpu\n\n"
            "Prints the version of the numeric rules, the instruction sets that this machine has,\n"
            "and the set and number of threads that rendering would use. GOLDRAST_ISA and\n"
            "GOLDRAST_THREADS override the last two, which change speed but never a pixel.\n\n"
            "Example:\n"
            "  GOLDRAST_THREADS=4 goldrast cpu\n",
    .run = run,
};
