/* Memory for machine code. It is never writable and executable at once. */
#ifndef GR_SHADER_EXECUTABLE_H
#define GR_SHADER_EXECUTABLE_H

#include <stddef.h>

/* A copy of `code` that can be run; NULL if the system refuses. */
void *gr_executable_create(const void *code, size_t size);
void gr_executable_destroy(void *executable, size_t size);

#endif
