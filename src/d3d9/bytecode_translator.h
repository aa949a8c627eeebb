/* What the parts of the translator from bytecode to the IR share. */
#ifndef GR_D3D9_BYTECODE_TRANSLATOR_H
#define GR_D3D9_BYTECODE_TRANSLATOR_H

#include "base/util.h"
#include "d3d9/bytecode_stage.h"
#include "d3d9/bytecode_tables.h"

typedef struct gr_d3d9_translator {
    gr_d3d9_emitter *e;
    const gr_d3d9_bytecode *bytecode;
    const gr_d3d9_bytecode_key *key;
    gr_variable temps[GR_D3D9_TEMPS][4], outputs[GR_D3D9_PORTS][4];
    gr_variable address[4]; /* a0 times 4, as integers: a distance in words */
    gr_variable predicate[4];
    gr_variable turns[GR_D3D9_MAX_NESTING]; /* of each loop that is open */
    uint32_t loop_depth;
    gr_value loop_index;    /* aL, as an integer */
    uint32_t unroll_budget; /* instructions that unrolling may still add */
} gr_d3d9_translator;

static inline gr_value gr_d3d9_op1(const gr_d3d9_translator *t, gr_op op, gr_value a) {
    return gr_ir_op1(t->e->ir, op, a);
}
static inline gr_value gr_d3d9_op2(const gr_d3d9_translator *t, gr_op op, gr_value a, gr_value b) {
    return gr_ir_op2(t->e->ir, op, a, b);
}

/* Every product in a shader follows the rule that zero times anything is zero. */
static inline gr_value gr_d3d9_times(const gr_d3d9_translator *t, gr_value a, gr_value b) {
    return gr_d3d9_op2(t, GR_OP_MUL_ZERO, a, b);
}
static inline gr_value gr_d3d9_mad(const gr_d3d9_translator *t, gr_value a, gr_value b, gr_value c) {
    return gr_ir_op3(t->e->ir, GR_OP_FMA_ZERO, a, b, c);
}
static inline gr_value gr_d3d9_pick(const gr_d3d9_translator *t, gr_value condition, gr_value yes, gr_value no) {
    return gr_ir_op3(t->e->ir, GR_OP_SELECT, condition, yes, no);
}

/* bytecode_registers.c */

void gr_d3d9_make_registers(gr_d3d9_translator *t);
gr_value gr_d3d9_read_constant(gr_d3d9_translator *t, gr_d3d9_file file, uint32_t index, uint32_t c);
gr_value gr_d3d9_read_input(gr_d3d9_translator *t, uint32_t index, uint32_t c);

/* Component `c` of a source, after its swizzle and modifier. */
gr_value gr_d3d9_read_source(gr_d3d9_translator *t, const gr_d3d9_operand *source, uint32_t c);

/* The first `count` components. */
void gr_d3d9_read_vector(gr_d3d9_translator *t, const gr_d3d9_operand *source, uint32_t count, gr_value *out);

/* Applies the write mask, modifiers and predicate. A component of `result` that is 0 is left as it was. */
void gr_d3d9_write_result(gr_d3d9_translator *t, const gr_d3d9_instruction *in, const gr_value result[4]);

/* bytecode_arithmetic.c */

gr_value gr_d3d9_dot(const gr_d3d9_translator *t, const gr_value *a, const gr_value *b, uint32_t count);

/* Compares component `c` of the first two sources, as the instruction's control value says. */
gr_value gr_d3d9_compare_sources(gr_d3d9_translator *t, const gr_d3d9_instruction *in, uint32_t c);
void gr_d3d9_compute_arithmetic(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]);

/* bytecode_texture.c */

void gr_d3d9_compute_texture(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]);

/* bytecode_flow.c */

/* Translates the main routine, and so all that it calls. */
void gr_d3d9_translate_routines(gr_d3d9_translator *t);

#endif
