/* A test's folder for files. The first two are its .init and .fini. */
#ifndef TESTS_RELIABILITY_SCRATCH_H
#define TESTS_RELIABILITY_SCRATCH_H

#include <stdbool.h>

void scratch_make(void);
void scratch_remove(void);

const char *scratch_folder(void);
void scratch_empty(void);

/* The path of its first file whose name matches a shell pattern, until the next call; or NULL. */
const char *scratch_find(const char *pattern);

/* Whether each context that is made from now on is recorded there. */
void scratch_capture(bool on);

#endif
