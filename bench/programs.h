/* Each program exists once for each kind of renderer, with the same arithmetic. Attributes 0, 1 and 2 are the
 * position, the normal and the texture coordinates. */
#ifndef BENCH_PROGRAMS_H
#define BENCH_PROGRAMS_H

#include "scene.h"

typedef struct program_text {
    const char *vertex, *fragment;
} program_text;

/* The uniforms are the vec4 arrays `vu` and `fu`, and the samplers `t0` and `t1`. */
extern const program_text glsl_programs[PROGRAM_COUNT];

/* Shader model 3 assembly, or NULL for fixed function. Each stage's uniforms start at c0. */
extern const program_text d3d9_programs[PROGRAM_COUNT];

#endif
