/* Instructions that see the other lanes of a warp, and those that only order things. */
#include "nvn_cpu/maxwell_float.h"

static gr_value lane_id(gr_sm_translator *t) { return gr_ir_input(t->ir, GR_SLOT_LANE); }

static gr_value shuffle_operand(gr_sm_translator *t, uint32_t immediate_bit, uint32_t first, uint32_t count,
                                uint32_t reg_first) {
    if (gr_sm_has(t, immediate_bit)) return gr_sm_bits(t, gr_sm_get_field(t, first, count));
    return gr_sm_get(t, gr_sm_get_field(t, reg_first, 8));
}

/* As PTX's shfl: c has a limit in bits 0 to 4, and in bits 8 to 12 the bits of a lane's number that name its segment. A
 * lane that asks for one past the limit gets its own value, and a false predicate. */
static void translate_shfl(gr_sm_translator *t) {
    enum { INDEX, UP, DOWN, BUTTERFLY };
    static const gr_op ops[] = {[INDEX] = GR_OP_OR, [UP] = GR_OP_ISUB, [DOWN] = GR_OP_IADD, [BUTTERFLY] = GR_OP_XOR};
    uint32_t mode = gr_sm_get_field(t, 30, 2);
    gr_value b = gr_sm_opk(t, GR_OP_AND, shuffle_operand(t, 28, 20, 5, 20), 31), c = shuffle_operand(t, 29, 34, 13, 39);
    gr_value segment_bits = gr_sm_opk(t, GR_OP_AND, gr_sm_opk(t, GR_OP_SHR, c, 8), 31);
    gr_value other_bits = gr_sm_opk(t, GR_OP_XOR, segment_bits, 31);
    gr_value lane = lane_id(t), segment = gr_sm_op2(t, GR_OP_AND, lane, segment_bits);
    gr_value limit = gr_sm_op2(t, GR_OP_OR, segment, gr_sm_op2(t, GR_OP_AND, c, other_bits));
    if (mode == INDEX) b = gr_sm_op2(t, GR_OP_AND, b, other_bits);
    gr_value source = gr_sm_op2(t, ops[mode], mode == INDEX ? segment : lane, b);
    gr_value valid = mode == UP ? gr_sm_op2(t, GR_OP_ILE, limit, source) : gr_sm_op2(t, GR_OP_ILE, source, limit);
    gr_sm_set_result(t, gr_sm_op2(t, GR_OP_SHUFFLE, gr_sm_a(t), gr_sm_select(t, valid, source, lane)));
    gr_sm_set_predicate(t, gr_sm_get_field(t, 48, 3), valid);
}

static void translate_vote(gr_sm_translator *t) {
    enum { ALL, ANY, EQUAL };
    uint32_t mode = gr_sm_get_field(t, 48, 2), predicate = gr_sm_get_field(t, 39, 3);
    if (mode > EQUAL) gr_sm_refuse(t, "mode 3 is none of ALL, ANY and EQ");
    gr_value ayes = gr_sm_op1(t, GR_OP_BALLOT, gr_sm_get_predicate(t, predicate, gr_sm_has(t, 42)));
    gr_value noes = gr_sm_op1(t, GR_OP_BALLOT, gr_sm_get_predicate(t, predicate, !gr_sm_has(t, 42)));
    gr_value result = mode == ANY ? gr_sm_opk(t, GR_OP_INE, ayes, 0) : gr_sm_opk(t, GR_OP_IEQ, noes, 0);
    if (mode == EQUAL) result = gr_sm_op2(t, GR_OP_OR, result, gr_sm_opk(t, GR_OP_IEQ, ayes, 0));
    gr_sm_set_result(t, ayes);
    gr_sm_set_predicate(t, gr_sm_get_field(t, 45, 3), result);
}

/* All ones in the lanes of each quad whose two bits of the mask, lane 0's being the highest, are `choice`. */
static gr_value lanes_that_choose(gr_sm_translator *t, uint32_t choice) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < 4; lane++)
        if (gr_sm_get_field(t, 34 - 2 * lane, 2) == choice) lanes |= 0x88888888u >> lane;
    if (!lanes) return gr_sm_bits(t, 0);
    return gr_sm_opk(t, GR_OP_SAR, gr_sm_op2(t, GR_OP_SHL, gr_sm_bits(t, lanes), lane_id(t)), 31);
}

static gr_value negate_in(gr_sm_translator *t, gr_value value, gr_value lanes) {
    return gr_sm_op2(t, GR_OP_XOR, value, gr_sm_opk(t, GR_OP_AND, lanes, 0x80000000u));
}

static void translate_fswzadd(gr_sm_translator *t) {
    enum { A_PLUS_B, B_LESS_A, A_LESS_B, ONLY_B };
    gr_value a = gr_sm_a(t), b = gr_sm_get(t, gr_sm_get_field(t, 20, 8));
    a = negate_in(t, a, lanes_that_choose(t, B_LESS_A));
    b = negate_in(t, b, lanes_that_choose(t, A_LESS_B));
    gr_value only_b = lanes_that_choose(t, ONLY_B);
    gr_sm_finish_add(t, gr_sm_select(t, only_b, gr_sm_bits(t, 0), a), b, false);
}

/* Memory has no caches and is accessed in order; a quad always runs together (SAM, RAM); and nothing is culled before
 * its vertex shader has ended (VOTE.VTG). */
static void translate_nothing(gr_sm_translator *t) { (void)t; }

const gr_sm_rule gr_sm_warp_rules[] = {
    {GR_SM_SHFL, translate_shfl, false},        {GR_SM_VOTE, translate_vote, true},
    {GR_SM_FSWZADD, translate_fswzadd, false},  {GR_SM_NOP, translate_nothing, false},
    {GR_SM_DEPBAR, translate_nothing, false},   {GR_SM_MEMBAR, translate_nothing, false},
    {GR_SM_CCTL, translate_nothing, false},     {GR_SM_CCTLL, translate_nothing, false},
    {GR_SM_CCTLT, translate_nothing, false},    {GR_SM_SAM, translate_nothing, false},
    {GR_SM_RAM, translate_nothing, false},      {GR_SM_IDE, translate_nothing, false},
    {GR_SM_VOTE_VTG, translate_nothing, false}, {GR_SM_UNKNOWN, NULL, false},
};
