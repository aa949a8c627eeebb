/* BAR, and B2R, which reads what it reduced. A group runs in step, so nothing has to wait. A barrier that names a count
 * of invocations checks that they have come, since the branch that holds them may be due to run later. */
#include "nvn_cpu/maxwell_flow.h"

enum { SYNC, ARRIVE, REDUCE, SCAN, SYNC_ALL };
enum { BARRIERS = 16 };
enum { WARPS, AYES, NOES, TALLIES }; /* a barrier's words */

static bool counts(const gr_sm_instruction *in) {
    uint32_t mode = gr_sm_field(in, 32, 3);
    bool has_count = gr_sm_bit(in, 43) ? gr_sm_field(in, 20, 12) != 0 : gr_sm_field(in, 20, 8) != GR_SM_ZERO;
    return mode == ARRIVE || mode == REDUCE || (mode == SYNC && has_count);
}

void gr_sm_begin_barriers(gr_sm_translator *t) {
    for (uint32_t i = 0; i < t->flow->step_count && t->source->stage == GR_STAGE_COMPUTE; i++) {
        const gr_sm_instruction *in = &t->flow->steps[i].in;
        if (in->op != GR_SM_BAR || !counts(in)) continue;
        t->barriers = gr_ir_array(t->ir, BARRIERS * TALLIES, true);
        t->reduced_count = gr_ir_variable(t->ir);
        t->reduced_truth = gr_ir_variable(t->ir);
        return;
    }
}

static gr_value tally_index(gr_sm_translator *t, uint32_t tally) {
    gr_value number = gr_sm_has(t, 44) ? gr_sm_bits(t, gr_sm_get_field(t, 8, 8)) : gr_sm_a(t);
    return gr_sm_opk(t, GR_OP_IADD, gr_sm_opk(t, GR_OP_AND, number, BARRIERS - 1), tally * BARRIERS);
}

/* When the barrier's number is in a register too, ptxas puts the count in the high half. */
static gr_value expected_count(gr_sm_translator *t) {
    if (gr_sm_has(t, 43)) return gr_sm_bits(t, gr_sm_get_field(t, 20, 12));
    gr_value word = gr_sm_get(t, gr_sm_get_field(t, 20, 8));
    return gr_sm_opk(t, GR_OP_AND, gr_sm_opk(t, GR_OP_SHR, word, gr_sm_has(t, 44) ? 0 : 16), 0xfff);
}

static void count_if(gr_sm_translator *t, uint32_t tally, gr_value condition) {
    gr_value index = tally_index(t, tally);
    gr_ir_array_atomic(t->ir, t->barriers, index, GR_ATOMIC_ADD, gr_sm_opk(t, GR_OP_AND, condition, 1), 0);
}

static gr_value take(gr_sm_translator *t, uint32_t tally) {
    gr_value index = tally_index(t, tally), total = gr_ir_array_load(t->ir, t->barriers, index);
    gr_ir_barrier(t->ir);
    gr_ir_array_store(t->ir, t->barriers, index, gr_sm_bits(t, 0));
    return total;
}

static gr_value leads_warp(gr_sm_translator *t) {
    gr_value all = gr_sm_bits(t, ~0u), active = gr_sm_op1(t, GR_OP_BALLOT, all);
    gr_value earlier = gr_sm_op1(t, GR_OP_NOT, gr_sm_op2(t, GR_OP_SHL, all, gr_ir_input(t->ir, GR_SLOT_LANE)));
    return gr_sm_opk(t, GR_OP_IEQ, gr_sm_op2(t, GR_OP_AND, active, earlier), 0);
}

static void reduce(gr_sm_translator *t) {
    enum { POPC, AND, OR };
    uint32_t operation = gr_sm_get_field(t, 35, 2);
    if (operation > OR) gr_sm_refuse(t, "reduction 3 is none of POPC, AND and OR");
    gr_value vote = gr_sm_last_predicate(t);
    count_if(t, AYES, vote);
    count_if(t, NOES, gr_sm_op1(t, GR_OP_NOT, vote));
    gr_ir_barrier(t->ir);
    gr_value ayes = take(t, AYES), noes = take(t, NOES);
    gr_ir_store(t->ir, t->reduced_count, ayes);
    gr_ir_store(t->ir, t->reduced_truth,
                operation == AND ? gr_sm_opk(t, GR_OP_IEQ, noes, 0) : gr_sm_opk(t, GR_OP_INE, ayes, 0));
}

/* A warp counts as 32 invocations, however many of its lanes are active. */
static void translate_bar(gr_sm_translator *t) {
    uint32_t mode = gr_sm_get_field(t, 32, 3);
    if (mode == SCAN || mode > SYNC_ALL) gr_sm_refuse(t, "of its modes, only SYNC, SYNCALL, ARV and RED are supported");
    if (t->source->stage != GR_STAGE_COMPUTE) {
        if (mode == REDUCE) gr_sm_refuse(t, "only a compute shader may reduce");
        return;
    }
    if (counts(&t->in)) count_if(t, WARPS, leads_warp(t));
    gr_ir_barrier(t->ir);
    if (!counts(&t->in) || mode == ARRIVE) return;
    gr_value arrived = gr_sm_opk(t, GR_OP_SHL, take(t, WARPS), 5);
    gr_value too_few = gr_sm_op2(t, GR_OP_ULT, arrived, expected_count(t));
    gr_ir_fault_if(t->ir, gr_sm_opk(t, GR_OP_AND, too_few, GR_FAULT_BARRIER));
    if (mode == REDUCE) reduce(t);
}

static void translate_b2r(gr_sm_translator *t) {
    enum { RESULT = 1 };
    if (gr_sm_get_field(t, 32, 2) != RESULT || !t->barriers) {
        gr_sm_refuse(t, "it may only read the result of a BAR.RED");
        return;
    }
    gr_sm_set_result(t, gr_ir_load(t->ir, t->reduced_count));
    gr_sm_set_predicate(t, gr_sm_get_field(t, 45, 3), gr_ir_load(t->ir, t->reduced_truth));
}

const gr_sm_rule gr_sm_barrier_rules[] = {
    {GR_SM_BAR, translate_bar, true},
    {GR_SM_B2R, translate_b2r, false},
    {GR_SM_UNKNOWN, NULL, false},
};
