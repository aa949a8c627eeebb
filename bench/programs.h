/* Each program exists once for each kind of renderer, with the same arithmetic. Attributes 0, 1 and 2 are the
 * position, the normal and the texture coordinates. */
#ifndef BENCH_PROGRAMS_H
#define BENCH_PROGRAMS_H

#include "scene.h"

#include <goldrast/ir.h>

/* The uniforms are the vec4 arrays `vu` and `fu`, and the samplers `t0` and `t1`. */
typedef struct glsl_program {
    const char *vertex, *fragment;
} glsl_program;

/* The uniforms are block 0 of each stage. */
typedef struct ir_program {
    void (*vertex)(gr_ir *ir);
    void (*fragment)(gr_ir *ir);
} ir_program;

extern const glsl_program glsl_programs[PROGRAM_COUNT];
extern const ir_program ir_programs[PROGRAM_COUNT];

#endif
