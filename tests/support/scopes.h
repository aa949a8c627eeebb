#ifndef TESTS_SUPPORT_SCOPES_H
#define TESTS_SUPPORT_SCOPES_H

#include <stddef.h>

/* Checks that the capture at `path` has `count` draws, and the scope of each. */
void expect_draw_scopes(const char *path, const char *const *scopes, size_t count);

#endif
