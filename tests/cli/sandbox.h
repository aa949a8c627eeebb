/* Runs the built command in a temporary folder. Lines of shell find it as $G, and the repository as $TOP. */
#ifndef GR_TESTS_CLI_SANDBOX_H
#define GR_TESTS_CLI_SANDBOX_H

void sandbox_enter(void);
void sandbox_leave(void);

/* Runs a line of shell, and checks its status and that its output or errors hold `text`. */
void expect(const char *line, int status, const char *text);

#endif
