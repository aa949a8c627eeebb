/* The control flow of a Maxwell program, as a graph of steps and then as a row of blocks. */
#ifndef GR_MAXWELL_FLOW_H
#define GR_MAXWELL_FLOW_H

#include "base/util.h"
#include "nvn_cpu/maxwell_driver.h"

enum {
    GR_SM_MAX_STEPS = 1 << 17,
    GR_SM_MAX_BLOCKS = 1 << 13,
    GR_SM_MAX_LOOP_DEPTH = 12, /* deeper loops share the turns of the one around them */
    GR_SM_END = 0,             /* the step where every lane goes at last; it has no instruction */
};

/* An instruction, as it is reached with one state of the reconvergence stack. A subroutine has steps for each call. */
typedef struct gr_sm_step {
    gr_sm_instruction in;
    uint32_t stack;                  /* the step that pushed the top entry; 0: empty */
    uint32_t first_edge, edge_count; /* if `conditional`, the first is for lanes that go straight on */
    uint32_t last_arrival;           /* a list of the edges that lead here */
    uint32_t finder;                 /* the step that led here first */
    uint32_t twin;                   /* an earlier step of the same instruction */
    uint32_t block;
    bool control; /* it only pushes or jumps, so the edges say all that it does */
    bool conditional, indirect, jumped_to;
} gr_sm_step;

/* Edge 0 is none. */
typedef struct gr_sm_edge {
    uint32_t from, to, earlier_arrival;
    uint32_t value; /* what the register of a BRX or JMX holds when it goes this way */
} gr_sm_edge;

/* Steps that always run together. */
typedef struct gr_sm_block {
    uint32_t first, last;
    uint32_t loop_end; /* if a loop starts here, the block after its last; otherwise 0 */
    bool tangled;      /* that loop may go back to any of its blocks, and not only to the first */
    bool votes, waits, kills;
} gr_sm_block;

typedef struct gr_sm_flow {
    gr_sm_step *steps;
    gr_sm_edge *edges;
    gr_sm_block *blocks; /* every edge goes to a later block, or back within a loop; the last is GR_SM_END's */
    uint32_t step_count, edge_count, block_count;
    uint32_t entry, current; /* steps */
    struct gr_sm_tracer *tracer;
} gr_sm_flow;

/* Each fills its part of `t->flow`, or fails `t`. */
void gr_sm_find_steps(gr_sm_translator *t);
void gr_sm_arrange_blocks(gr_sm_translator *t);
void gr_sm_emit_blocks(gr_sm_translator *t);

/* The one step whose result `reg` holds on every path to step `at`; 0 if there is none. */
uint32_t gr_sm_definition(gr_sm_translator *t, uint32_t at, uint32_t reg);

#endif
