/* The ways in which the library can compute an operation of one operand. */
#ifndef TESTS_SHADER_MATHS_PATHS_H
#define TESTS_SHADER_MATHS_PATHS_H

#include "base/util.h"
#include "shader/program.h"

typedef struct path {
    const char *name;
    gr_isa isa;
    bool generated;
} path;

enum { PATH_COUNT = 6, WORKSPACE_WORDS = 16 * GR_BATCH };
extern const path paths[PATH_COUNT];

/* One operation on one path. */
typedef struct function {
    gr_op op;
    const path *path;
    gr_program *program; /* NULL for the oracle */
    _Alignas(16) uint8_t uniforms[256];
} function;

/* Prints a line on stderr, and exits with 2. */
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

/* Returns false if the path has no code of its own for the operation. It sets the environment. */
bool function_init(function *f, gr_op op, const path *on);

/* Gives the results for GR_BATCH inputs. `workspace` has WORKSPACE_WORDS, aligned to GR_ALIGN. */
void function_run(const function *f, const uint32_t *inputs, uint32_t *workspace, uint32_t *results);

#endif
