/* Runs the built command in a temporary folder. Lines of shell find it as $G, and the repository as $TOP. */
#ifndef GR_TESTS_CLI_SANDBOX_H
#define GR_TESTS_CLI_SANDBOX_H

void sandbox_enter(void);
void sandbox_leave(void);

enum { ANY_STATUS = -1 };

/* Runs a line of shell, checks its status, and gives its standard output, which lasts until the next line. */
const char *shell_output(const char *line, int status);

/* Also checks that the standard output holds `text`. */
void expect_output(const char *line, int status, const char *text);

/* The same, of the output and the errors together. */
void expect(const char *line, int status, const char *text);

#endif
