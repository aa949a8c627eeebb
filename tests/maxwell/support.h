/* Runs Maxwell instructions that a test encodes as a compute shader, through the core API. */
#ifndef TESTS_MAXWELL_SUPPORT_H
#define TESTS_MAXWELL_SUPPORT_H

#include "nvn_cpu/maxwell_translate.h"

#include <criterion/criterion.h>
#include <goldrast/goldrast.h>

enum { SM_REGISTERS = 16, SM_GROUP = 64 };

/* One invocation, before and after. Bit N of `p` is predicate N, and bit N of `flags` is gr_sm_flag N. */
typedef struct sm_lane {
    uint32_t r[SM_REGISTERS], p, flags;
} sm_lane;

/* Fields. SM_ALWAYS is the predicate PT, which most instructions need: 0 there means @P0. */
#define SM_AT(value, bit) ((uint64_t)(value) << (bit))
#define SM_ALWAYS SM_AT(7, 16)
#define SM_OP(top16) (SM_AT(top16, 48) | SM_ALWAYS)
#define SM_EXIT (SM_OP(0xe300) | 15)

/* Changes an instruction's predicate. */
static inline uint64_t sm_if(uint32_t predicate, bool negated, uint64_t instruction) {
    return (instruction & ~SM_AT(15, 16)) | SM_AT(predicate, 16) | SM_AT(negated, 19);
}

/* The offset of instruction `index`, counting the scheduling words. */
static inline uint32_t sm_offset(uint32_t index) { return index / 3 * 32 + index % 3 * 8 + 8; }

typedef struct sm_program {
    const uint64_t *code; /* without scheduling words; an EXIT is added */
    uint32_t count;
    gr_isa isa;
    gr_context *context; /* NULL: one is made with `isa` */
    gr_maxwell_driver driver;
    gr_maxwell_key key;
    uint32_t group_size; /* 0: SM_GROUP. The last group is filled with copies of the last lane. */
    uint32_t local_bytes, shared_bytes;
    gr_uniform_block banks[GR_MAXWELL_BANKS + 1]; /* the last is a gr_maxwell_table; c[1] is the program's own too */
    void *global;                                 /* storage buffer 0, which is read back */
    uint32_t global_size;
    const gr_texture_binding *textures; /* these need `context` */
    const gr_image_binding *images;
    uint32_t texture_count, image_count;

    gr_maxwell_needs needs; /* results */
    gr_error error;
} sm_program;

/* Fills `code` and `count` in an initialiser. */
#define SM_CODE(...) .code = (const uint64_t[]){__VA_ARGS__}, .count = sizeof((const uint64_t[]){__VA_ARGS__}) / 8

/* Replaces each lane with its state at EXIT. A failure to translate or to run is left in `program->error`. */
gr_status sm_try(sm_program *program, sm_lane *lanes, uint32_t lane_count);

/* The same, but a failure ends the test. */
void sm_run(sm_program *program, sm_lane *lanes, uint32_t lane_count);

/* The program with its scheduling words. The caller frees `code`. */
gr_maxwell_source sm_source(const sm_program *program);

#endif
