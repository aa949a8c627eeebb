/* Reading the values of settings, from the environment or a command line. Each gives false for text it refuses. */
#ifndef GR_BASE_SETTINGS_H
#define GR_BASE_SETTINGS_H

#include "base/error.h"

/* NULL if the variable is unset or empty. */
const char *gr_setting(const char *name);

/* A variable that holds a number from 1 to INT32_MAX. `count` is left alone if there is none. */
gr_status gr_setting_count(const char *name, uint32_t *count, gr_error *error);

/* "A-B" with both included, "A", or "A-", which gives a count of 0. */
bool gr_parse_range(const char *text, uint32_t *first, uint32_t *count);

/* A number that may end in K, M or G, which are powers of 1,024. */
bool gr_parse_bytes(const char *text, uint64_t *bytes);

/* 16 hexadecimal digits, not all zero. */
bool gr_parse_hash(const char *text, uint64_t *hash);

#endif
