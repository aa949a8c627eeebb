#include "sandbox.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/goldrast-test-XXXXXX";

const char *shell_output(const char *line, int status) {
    static char output[16384];
    FILE *pipe = popen(line, "r");
    cr_assert_not_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int result = pclose(pipe);
    cr_expect(status == ANY_STATUS || (WIFEXITED(result) && WEXITSTATUS(result) == status), "%s: wait status %#x\n%s",
              line, result, output);
    return output;
}

void expect_output(const char *line, int status, const char *text) {
    const char *output = shell_output(line, status);
    cr_expect_not_null(strstr(output, text), "%s: \"%s\" is not in:\n%s", line, text, output);
}

void expect(const char *line, int status, const char *text) {
    char command[1024];
    snprintf(command, sizeof command, "{ %s; } 2>&1", line);
    expect_output(command, status, text);
}

void sandbox_enter(void) {
    char top[4096];
    cr_assert(getcwd(top, sizeof top) && setenv("TOP", top, 1) == 0);
    const char *given = getenv("GOLDRAST_COMMAND");
    char *command = realpath(given ? given : "build/goldrast", NULL);
    cr_assert(command && setenv("G", command, 1) == 0 && mkdtemp(folder) && chdir(folder) == 0);
    free(command);
}

void sandbox_leave(void) {
    char line[64];
    snprintf(line, sizeof line, "rm -rf %s", folder);
    expect(line, 0, "");
}
