/* Running a shader on arrays of lanes, with a mock texture, two storage buffers and one storage image. */
#ifndef TESTS_SHADER_HARNESS_H
#define TESTS_SHADER_HARNESS_H

#include "base/util.h"
#include "shader/program.h"
#include "support/random_shader.h"

#include <criterion/criterion.h>

/* All that a shader reads and writes. Inputs and outputs are slots 0 to LANE_SLOTS - 1. */
typedef struct bench {
    uint32_t lanes;
    uint32_t inputs[LANE_SLOTS][GR_BATCH];
    uint32_t uniforms[BLOCK_WORDS]; /* block 0; block 1 is its second half, and the others are empty */
    uint8_t live[GR_BATCH / 4];
    uint32_t group[3];
    uint32_t outputs[LANE_SLOTS][GR_BATCH], discarded[GR_BATCH];
    uint32_t buffers[2][BUFFER_WORDS];
    uint32_t image[IMAGE_SIDE][IMAGE_SIDE]; /* R32_UINT */
    bool faulted, finished;
    const gr_view *view; /* NULL: the mock */
} bench;

#define EACH_ISA(isa)                                                                                                  \
    for (gr_isa(isa) = GR_ISA_SCALAR; (isa) < GR_ISA_COUNT; (isa)++)                                                   \
        if (gr_isa_available(isa))

/* A bench's memory, as a shader is given it. */
typedef struct bench_bindings {
    gr_uniform_block blocks[2];
    gr_storage_buffer buffers[GR_MAX_STORAGE_BUFFERS];
    gr_store store;
    gr_storage_image images[GR_MAX_STORAGE_IMAGES];
} bench_bindings;

void bind_bench(bench *b, bench_bindings *to);
/* Aligned memory that holds awkward words. */
void *rubbish(size_t bytes);

gr_shader_code code_of(const gr_ir *ir);
gr_program *compile(gr_shader_code code, gr_isa isa);
/* The workspace and the bound uniforms start as rubbish. */
void run_program(const gr_program *program, bench *b);
void run_code(gr_shader_code code, gr_isa isa, bench *b);

/* Against the oracle: every instruction set, with generated code and without. A failure names `seed`. */
void expect_same_everywhere(gr_shader_code code, const bench *start, uint32_t seed);

void random_bench(rng *r, gr_stage stage, bench *b);

#endif
