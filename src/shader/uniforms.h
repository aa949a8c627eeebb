/* What a draw's uniform blocks become. The bound words are a program's scalars, then a directory and whole copies
 * of those blocks that it indexes. */
#ifndef GR_SHADER_UNIFORMS_H
#define GR_SHADER_UNIFORMS_H

#include "shader/program.h"

/* A copy has this many zeros on each side, so that a clamped load of four words needs no other check. */
enum { GR_BLOCK_MARGIN = 4 };

/* Sets scalar `to` by a gr_op on three scalars, or by GR_CODE_UNIFORM: block, word and the scalar with the index. */
typedef struct gr_scalar_step {
    uint32_t opcode, to, from[3];
} gr_scalar_step;

/* Sets `count` scalars from `to` on to consecutive words of a block. */
typedef struct gr_scalar_copy {
    uint32_t block, word, to, count;
} gr_scalar_copy;

typedef struct gr_uniform_plan {
    uint32_t *constants; /* the first scalars */
    gr_scalar_copy *copies;
    gr_scalar_step *steps;
    uint32_t constant_count, copy_count, step_count, scalar_count;
    uint32_t whole_mask; /* the blocks that are copied whole */
} gr_uniform_plan;

size_t gr_uniforms_bytes(const gr_uniform_plan *plan, const gr_uniform_block *blocks, uint32_t count);
void gr_uniforms_bind(const gr_uniform_plan *plan, const gr_uniform_block *blocks, uint32_t count, uint32_t *bound);

/* The bound word that says where the copy of a block starts. The next has its count of words. */
static inline uint32_t gr_block_entry(const gr_uniform_plan *plan, uint32_t block) {
    return plan->scalar_count + 2 * block;
}

/* The copy of a block in `whole_mask`. */
static inline const uint32_t *gr_bound_block(const gr_uniform_plan *plan, const uint32_t *bound, uint32_t block,
                                             uint32_t *words) {
    const uint32_t *entry = bound + gr_block_entry(plan, block);
    *words = entry[1];
    return bound + entry[0];
}

#endif
