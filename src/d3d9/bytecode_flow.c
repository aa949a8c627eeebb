/* Walking a shader's instructions: branches, loops, calls and co-issue. Subroutines are expanded where called. */
#include "d3d9/bytecode_translator.h"

enum { MOST_TURNS = 255, UNROLL_BUDGET = 1024 };

/* The components of an integer constant. */
enum { COUNT, START, STEP };

static void compute(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    if (in->opcode->family == GR_D3D9_TEXTURE)
        gr_d3d9_compute_texture(t, in, result);
    else
        gr_d3d9_compute_arithmetic(t, in, result);
}

/* Both of a co-issued pair read their sources before either writes. Returns the last instruction done. */
static const gr_d3d9_instruction *issue(gr_d3d9_translator *t, const gr_d3d9_instruction *in) {
    uint32_t count = in[1].coissued ? 2 : 1;
    gr_value results[2][4] = {0};
    for (uint32_t i = 0; i < count; i++) compute(t, in + i, results[i]);
    for (uint32_t i = 0; i < count; i++) gr_d3d9_write_result(t, in + i, results[i]);
    return in + count - 1;
}

/* NOLINTBEGIN(misc-no-recursion): the decoder holds nesting to GR_D3D9_MAX_NESTING. */
static void translate_block(gr_d3d9_translator *t, const gr_d3d9_instruction *in);

static uint32_t counter_of(const gr_d3d9_instruction *loop) {
    return loop->sources[loop->opcode->code == D3DSIO_LOOP].index;
}

/* `rep` leaves aL as it was. */
static void translate_turn(gr_d3d9_translator *t, const gr_d3d9_instruction *loop, gr_value turn) {
    gr_value outer_index = t->loop_index;
    if (loop->opcode->code == D3DSIO_LOOP) {
        gr_value start = gr_d3d9_read_constant(t, GR_D3D9_FILE_INT, counter_of(loop), START);
        gr_value step = gr_d3d9_read_constant(t, GR_D3D9_FILE_INT, counter_of(loop), STEP);
        t->loop_index = gr_d3d9_op2(t, GR_OP_IADD, start, gr_d3d9_op2(t, GR_OP_IMUL, turn, step));
    }
    translate_block(t, loop + 1);
    t->loop_index = outer_index;
}

/* A short loop whose count the shader defines is written out, so that what aL indexes is known before the draw. */
static bool unroll(gr_d3d9_translator *t, const gr_d3d9_instruction *loop) {
    const uint32_t *defined = gr_d3d9_defined(t->bytecode, GR_D3D9_FILE_INT, counter_of(loop));
    if (!defined || loop->breaks) return false;
    uint32_t count = (uint32_t)gr_clamp_i64((int32_t)defined[COUNT], 0, MOST_TURNS);
    uint32_t cost = count * (loop->cost - t->bytecode->instructions[loop->target].cost);
    if (cost > t->unroll_budget) return false;
    t->unroll_budget -= cost;
    for (uint32_t turn = 0; turn < count; turn++) translate_turn(t, loop, gr_ir_bits(t->e->ir, turn));
    return true;
}

static void translate_loop(gr_d3d9_translator *t, const gr_d3d9_instruction *loop) {
    gr_ir *ir = t->e->ir;
    gr_value count = gr_d3d9_read_constant(t, GR_D3D9_FILE_INT, counter_of(loop), COUNT);
    count = gr_d3d9_op2(t, GR_OP_IMIN, count, gr_ir_bits(ir, MOST_TURNS));
    gr_variable turns = t->turns[t->loop_depth++];
    gr_ir_store(ir, turns, t->e->zero);
    gr_ir_loop(ir);
    gr_value turn = gr_ir_load(ir, turns);
    gr_ir_break_if(ir, gr_d3d9_op2(t, GR_OP_ILE, count, turn));
    gr_ir_store(ir, turns, gr_d3d9_op2(t, GR_OP_IADD, turn, gr_ir_bits(ir, 1)));
    translate_turn(t, loop, turn);
    gr_ir_end_loop(ir);
    t->loop_depth--;
}

/* Returns the last instruction done. */
static const gr_d3d9_instruction *translate_flow(gr_d3d9_translator *t, const gr_d3d9_instruction *in) {
    gr_ir *ir = t->e->ir;
    const gr_d3d9_instruction *target = &t->bytecode->instructions[in->target];
    switch (in->opcode->code) {
    case D3DSIO_IF: gr_ir_if(ir, gr_d3d9_read_source(t, &in->sources[0], 0)); break;
    case D3DSIO_IFC: gr_ir_if(ir, gr_d3d9_compare_sources(t, in, 0)); break;
    case D3DSIO_ELSE: gr_ir_else(ir); break;
    case D3DSIO_ENDIF: gr_ir_end_if(ir); break;
    case D3DSIO_BREAK: gr_ir_break_if(ir, gr_ir_bits(ir, UINT32_MAX)); break;
    case D3DSIO_BREAKC: gr_ir_break_if(ir, gr_d3d9_compare_sources(t, in, 0)); break;
    case D3DSIO_BREAKP: gr_ir_break_if(ir, gr_d3d9_read_source(t, &in->sources[0], 0)); break;
    case D3DSIO_CALL: translate_block(t, target + 1); break;
    case D3DSIO_CALLNZ:
        gr_ir_if(ir, gr_d3d9_read_source(t, &in->sources[1], 0));
        translate_block(t, target + 1);
        gr_ir_end_if(ir);
        break;
    default: /* rep and loop */
        if (!unroll(t, in)) translate_loop(t, in);
        return target;
    }
    return in;
}

/* Up to the end of the loop or routine that `in` is in. */
static void translate_block(gr_d3d9_translator *t, const gr_d3d9_instruction *in) {
    for (;; in++) {
        uint32_t code = in->opcode->code;
        if (code == D3DSIO_RET || code == D3DSIO_ENDREP || code == D3DSIO_ENDLOOP) return;
        in = in->opcode->family == GR_D3D9_FLOW ? translate_flow(t, in) : issue(t, in);
    }
}
/* NOLINTEND(misc-no-recursion) */

void gr_d3d9_translate_routines(gr_d3d9_translator *t) {
    t->unroll_budget = UNROLL_BUDGET;
    translate_block(t, t->bytecode->instructions);
}
