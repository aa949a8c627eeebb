/* Runs the built command as a user would. */
#include <criterion/criterion.h>
#include <goldrast/goldrast.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

/* The shell finds the command through `make`'s GOLDRAST_COMMAND. */
#define GOLDRAST "\"${GOLDRAST_COMMAND:-build/goldrast}\""

/* Runs a line of shell, and checks its exit status and that its standard output holds `text`. */
static void expect(const char *line, int status, const char *text) {
    char output[4096];
    FILE *pipe = popen(line, "r");
    cr_assert_not_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int result = pclose(pipe);
    cr_expect(WIFEXITED(result) && WEXITSTATUS(result) == status, "%s: wait status %#x", line, (unsigned int)result);
    cr_expect_not_null(strstr(output, text), "%s: \"%s\" is not in:\n%s", line, text, output);
}

#define ERRORS " 2>&1 >/dev/null"

Test(command, help_and_version_succeed) {
    expect(GOLDRAST " --help", 0, "\n  cpu ");
    expect(GOLDRAST " cpu --help", 0, "Usage: goldrast cpu");
    expect(GOLDRAST " --version", 0, "goldrast " GR_VERSION);
}

Test(command, misuse_is_named_on_the_standard_error) {
    expect(GOLDRAST ERRORS, 2, "Usage: goldrast COMMAND");
    expect(GOLDRAST " gpu" ERRORS, 2, "unknown command \"gpu\"");
    expect(GOLDRAST " --gpu" ERRORS, 2, "unknown option \"--gpu\"");
    expect(GOLDRAST " cpu fast" ERRORS, 2, "\"fast\"");
    expect("GOLDRAST_ISA=mmx " GOLDRAST " cpu" ERRORS, 2, "GOLDRAST_ISA is \"mmx\"");
    expect("GOLDRAST_THREADS=many " GOLDRAST " cpu" ERRORS, 2, "GOLDRAST_THREADS");
}

Test(command, output_that_cannot_be_written_is_an_error) {
    expect(GOLDRAST " --version 2>&1 >&-", 2, "cannot write the output");
}

Test(command, cpu_follows_the_environment) {
    for (gr_isa isa = GR_ISA_SCALAR; isa < GR_ISA_COUNT; isa++) {
        char line[256], chosen[64];
        snprintf(line, sizeof line, "GOLDRAST_THREADS=3 GOLDRAST_ISA=%s " GOLDRAST " cpu 2>&1", gr_isa_name(isa));
        snprintf(chosen, sizeof chosen, "chosen: %s\nthreads: 3\n", gr_isa_name(isa));
        if (gr_isa_available(isa))
            expect(line, 0, chosen);
        else
            expect(line, 2, "no instruction set");
    }
    expect(GOLDRAST " cpu", 0, "available: scalar");
}
