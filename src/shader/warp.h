/* The operations that cross the lanes of a warp. The oracle and the executor share them. */
#ifndef GR_SHADER_WARP_H
#define GR_SHADER_WARP_H

#include "shader/code.h"

/* Warps never depend on how vertices or quads are packed into a batch. */
static inline uint32_t gr_warp_size(gr_stage stage) {
    return stage == GR_STAGE_COMPUTE ? 32 : stage == GR_STAGE_FRAGMENT ? 4 : 1;
}

static inline bool gr_is_warp_op(uint32_t opcode) { return opcode == GR_OP_SHUFFLE || opcode == GR_OP_BALLOT; }

/* `b` is a SHUFFLE's second operand, or the mask of the lanes that are awake for a BALLOT. A lane past the last has 0.
 * `result` is neither operand. */
static inline void gr_warp_operate(uint32_t opcode, gr_stage stage, uint32_t lanes, const uint32_t *a,
                                   const uint32_t *b, uint32_t *result) {
    uint32_t size = gr_warp_size(stage);
    for (uint32_t first = 0; first < lanes; first += size) {
        uint32_t end = gr_min_u32(first + size, lanes), ballot = 0;
        for (uint32_t lane = first; lane < end; lane++) ballot |= (uint32_t)(a[lane] && b[lane]) << (lane - first);
        for (uint32_t lane = first; lane < end; lane++) {
            uint32_t from = first + (b[lane] & (size - 1));
            result[lane] = opcode == GR_OP_BALLOT ? ballot : from < end ? a[from] : 0;
        }
    }
}

#endif
