/* Runs the built command as a user would. */
#include "sandbox.h"

#include <criterion/criterion.h>
#include <goldrast/goldrast.h>
#include <stdio.h>
#include <string.h>

/* The shell finds the command through `make`'s GOLDRAST_COMMAND. */
#define GOLDRAST "\"${GOLDRAST_COMMAND:-build/goldrast}\""

#define ERRORS " 2>&1 >/dev/null"

Test(command, help_and_version_succeed) {
    expect_output(GOLDRAST " --help", 0, "\n  cpu ");
    expect_output(GOLDRAST " cpu --help", 0, "Usage: goldrast cpu");
    expect_output(GOLDRAST " --version", 0, "goldrast " GR_VERSION);
}

Test(command, misuse_is_named_on_the_standard_error) {
    expect_output(GOLDRAST ERRORS, 2, "Usage: goldrast COMMAND");
    expect_output(GOLDRAST " gpu" ERRORS, 2, "unknown command \"gpu\"");
    expect_output(GOLDRAST " --gpu" ERRORS, 2, "unknown option \"--gpu\"");
    expect_output(GOLDRAST " cpu fast" ERRORS, 2, "\"fast\"");
    expect_output("GOLDRAST_ISA=mmx " GOLDRAST " cpu" ERRORS, 2, "GOLDRAST_ISA is \"mmx\"");
    expect_output("GOLDRAST_THREADS=many " GOLDRAST " cpu" ERRORS, 2, "GOLDRAST_THREADS");
}

Test(command, output_that_cannot_be_written_is_an_error) {
    expect_output(GOLDRAST " --version 2>&1 >&-", 2, "cannot write the output");
}

Test(command, cpu_follows_the_environment) {
    for (gr_isa isa = GR_ISA_SCALAR; isa < GR_ISA_COUNT; isa++) {
        char line[256], chosen[64];
        snprintf(line, sizeof line, "GOLDRAST_THREADS=3 GOLDRAST_ISA=%s " GOLDRAST " cpu 2>&1", gr_isa_name(isa));
        snprintf(chosen, sizeof chosen, "chosen: %s\nthreads: 3\n", gr_isa_name(isa));
        if (gr_isa_available(isa))
            expect_output(line, 0, chosen);
        else
            expect_output(line, 2, "no instruction set");
    }
    expect_output(GOLDRAST " cpu", 0, "available: scalar");
}
