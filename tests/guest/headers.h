/* What mingw-w64's d3d9.h and ddraw.h declare for 32-bit x86, read from their preprocessed text. It shares nothing with
 * the bridge's table, and needs no cross compiler. */
#ifndef TESTS_GUEST_HEADERS_H
#define TESTS_GUEST_HEADERS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct header_parameter {
    const char *type, *name; /* LPTYPE is TYPE with a star; the name may be "" */
    uint32_t stars;
} header_parameter;

typedef struct header_function {
    const char *owner; /* an interface; NULL for an export */
    const char *name, *returns;
    uint32_t slot, argument_bytes, count;
    header_parameter parameters[12]; /* `This` is among them */
} header_function;

/* Every method and export. The list ends with one that has no name. */
const header_function *header_functions(void);

/* The function behind the name of a shim, or NULL. */
const header_function *header_find(const char *shim);

bool header_is_struct(const char *type);
uint32_t header_size(const char *type);
uint32_t header_offset(const char *type, const char *field);

#endif
