/* What the 32-bit program has in place of Windows. */
#ifndef EXAMPLES_GUEST_RUNTIME_H
#define EXAMPLES_GUEST_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>

void host_write(int stream, const char *text, size_t size);

/* Asks what a game asks before it draws. On a wrong answer, says which and returns false. */
bool probe(void);

#endif
