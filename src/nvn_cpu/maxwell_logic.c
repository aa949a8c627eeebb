/* Moves, logic, shifts, bit fields and predicates. */
#include "base/util.h"
#include "nvn_cpu/maxwell_integer.h"

void gr_sm_finish_logic(gr_sm_translator *t, gr_value result, bool chained) {
    gr_sm_set_result(t, result);
    if (!gr_sm_sets_flags(t)) return;
    gr_value zero = gr_sm_opk(t, GR_OP_IEQ, result, 0);
    gr_sm_set_flag(t, GR_SM_ZF, chained ? gr_sm_and(t, zero, gr_sm_get_flag(t, GR_SM_ZF)) : zero);
    gr_sm_set_flag(t, GR_SM_SF, gr_sm_opk(t, GR_OP_SAR, result, 31));
    for (gr_sm_flag flag = GR_SM_CF; flag < GR_SM_FLAGS; flag++) gr_sm_set_flag(t, flag, gr_sm_bits(t, 0));
}

/* True is all ones or, with .BF, 1.0. */
void gr_sm_finish_set(gr_sm_translator *t, gr_value holds) {
    holds = gr_sm_combine(t, gr_sm_get_field(t, 45, 2), holds, gr_sm_last_predicate(t));
    gr_sm_finish_logic(t, gr_sm_has(t, 44) ? gr_sm_opk(t, GR_OP_AND, holds, gr_float_bits(1.0f)) : holds, false);
}

void gr_sm_finish_setp(gr_sm_translator *t, gr_value first, gr_value second) {
    gr_value last = gr_sm_last_predicate(t);
    uint32_t operation = gr_sm_get_field(t, 45, 2);
    gr_sm_set_predicate(t, gr_sm_get_field(t, 3, 3), gr_sm_combine(t, operation, first, last));
    gr_sm_set_predicate(t, gr_sm_get_field(t, 0, 3), gr_sm_combine(t, operation, second, last));
}

/* A mask names the lanes of each quad that take the value. */
static void mov(gr_sm_translator *t) {
    uint32_t lanes = gr_sm_get_field(t, gr_sm_is_long(t) ? 12 : 39, 4);
    gr_value value = gr_sm_integer_b(t);
    if (lanes != 15) {
        gr_value lane = gr_ir_input(t->ir, GR_SLOT_LANE);
        gr_value taken = gr_sm_opk(t, GR_OP_AND, gr_sm_op2(t, GR_OP_SHR, gr_sm_bits(t, lanes * 0x11111111u), lane), 1);
        value = gr_sm_select(t, taken, value, gr_sm_get(t, gr_sm_get_field(t, 0, 8)));
    }
    gr_sm_set_result(t, value);
}

static void sel(gr_sm_translator *t) {
    gr_value a = gr_sm_a(t), b = gr_sm_integer_b(t);
    gr_sm_set_result(t, gr_sm_select(t, gr_sm_last_predicate(t), a, b));
}

/* The predicate that LOP and LOP3 also give: false, true, .Z or .NZ. */
static void set_test(gr_sm_translator *t, uint32_t test, gr_value result) {
    gr_value holds = test < 2 ? gr_sm_bits(t, 0 - test) : gr_sm_opk(t, test == 2 ? GR_OP_IEQ : GR_OP_INE, result, 0);
    gr_sm_set_predicate(t, gr_sm_get_field(t, 48, 3), holds);
}

static void lop(gr_sm_translator *t) {
    static const gr_op operations[] = {GR_OP_AND, GR_OP_OR, GR_OP_XOR};
    bool is_long = gr_sm_is_long(t);
    uint32_t operation = gr_sm_get_field(t, is_long ? 53 : 41, 2);
    gr_value a = gr_sm_not_if(t, gr_sm_has(t, is_long ? 55 : 39), gr_sm_a(t));
    gr_value b = gr_sm_not_if(t, gr_sm_has(t, is_long ? 56 : 40), gr_sm_integer_b(t));
    gr_value result = operation < GR_COUNT_OF(operations) ? gr_sm_op2(t, operations[operation], a, b) : b;
    if (!is_long) set_test(t, gr_sm_get_field(t, 44, 2), result);
    gr_sm_finish_logic(t, result, gr_sm_has(t, is_long ? 57 : 43));
}

/* The function of `count` inputs with this truth table, in which the first input picks the upper half. */
static gr_value truth(gr_sm_translator *t, uint32_t table, const gr_value *inputs, uint32_t count) {
    if (!count) return gr_sm_bits(t, 0 - table);
    uint32_t width = 1u << (count - 1), all = (1u << width) - 1, off = table & all, on = table >> width;
    if (on == off) return truth(t, on, inputs + 1, count - 1);
    if ((on ^ off) == all && (!on || !off)) return gr_sm_not_if(t, !on, inputs[0]);
    if (!off || on == all)
        return gr_sm_op2(t, off ? GR_OP_OR : GR_OP_AND, inputs[0], truth(t, off ? off : on, inputs + 1, count - 1));
    gr_value when_off = truth(t, off, inputs + 1, count - 1);
    if (!on) return gr_sm_and(t, when_off, gr_sm_not(t, inputs[0]));
    gr_value change = inputs[0];
    if ((on ^ off) != all) change = gr_sm_and(t, change, truth(t, on ^ off, inputs + 1, count - 1));
    return gr_sm_op2(t, GR_OP_XOR, when_off, change);
}

static void lop3(gr_sm_translator *t) {
    bool from_register = t->in.form == GR_SM_FORM_REGISTER;
    gr_value a = gr_sm_a(t), b = gr_sm_integer_b(t), c = gr_sm_c(t);
    gr_value result = truth(t, gr_sm_get_field(t, from_register ? 28 : 48, 8), (gr_value[]){a, b, c}, 3);
    if (from_register) set_test(t, gr_sm_get_field(t, 36, 2), result);
    gr_sm_finish_logic(t, result, gr_sm_has(t, from_register ? 38 : t->in.form == GR_SM_FORM_CONSTANT ? 56 : 57));
}

/* A shift in which a count of 32 or more leaves nothing but the sign. */
static gr_value shift_out(gr_sm_translator *t, gr_op op, gr_value value, gr_value count) {
    if (op == GR_OP_SAR) return gr_sm_op2(t, op, value, gr_sm_opk(t, GR_OP_UMIN, count, 31));
    gr_value shifted = gr_sm_op2(t, op, value, count), inside = gr_sm_opk(t, GR_OP_ULT, count, 32);
    return gr_sm_select(t, inside, shifted, gr_sm_bits(t, 0));
}

static gr_value reversed_if(gr_sm_translator *t, bool reverse, gr_value value) {
    return reverse ? gr_sm_op1(t, GR_OP_BIT_REVERSE, value) : value;
}

/* .W takes the count modulo 32. */
static void shift(gr_sm_translator *t) {
    bool left = t->in.op == GR_SM_SHL;
    if (gr_sm_get_field(t, 43, left ? 1 : 2)) gr_sm_refuse(t, "a shift through the flags (.X) is not supported");
    gr_op op = left ? GR_OP_SHL : gr_sm_has(t, 48) ? GR_OP_SAR : GR_OP_SHR;
    gr_value a = reversed_if(t, !left && gr_sm_has(t, 40), gr_sm_a(t)), count = gr_sm_integer_b(t);
    gr_sm_finish_logic(t, gr_sm_has(t, 39) ? gr_sm_op2(t, op, a, count) : shift_out(t, op, a, count), false);
}

/* Shifts c:a. To the left it gives the high word; to the right the low one, unless .HI. */
static void shf(gr_sm_translator *t) {
    enum { U64 = 2, S64 };
    uint32_t type = gr_sm_get_field(t, 37, 2), width = type >= U64 ? 64 : 32;
    bool left = t->in.op == GR_SM_SHF_L, immediate = t->in.form == GR_SM_FORM_IMMEDIATE;
    gr_value low = gr_sm_a(t), high = gr_sm_c(t);
    gr_value count = immediate ? gr_sm_bits(t, gr_sm_get_field(t, 20, 6)) : gr_sm_integer_b(t);
    count = gr_sm_has(t, 50) ? gr_sm_opk(t, GR_OP_AND, count, width - 1) : gr_sm_opk(t, GR_OP_UMIN, count, width);

    gr_op onward = left ? GR_OP_SHL : GR_OP_SHR, back = left ? GR_OP_SHR : GR_OP_SHL;
    gr_op far_op = !left && type == S64 ? GR_OP_SAR : onward;
    gr_value near = left ? high : low, far = left ? low : high;
    gr_value kept = gr_sm_op2(t, onward, near, count);
    gr_value entering = shift_out(t, back, far, gr_sm_op2(t, GR_OP_ISUB, gr_sm_bits(t, 32), count));
    gr_value within = gr_sm_or(t, kept, entering);
    gr_value beyond = shift_out(t, far_op, far, gr_sm_opk(t, GR_OP_ISUB, count, 32));
    gr_value result = gr_sm_select(t, gr_sm_opk(t, GR_OP_ULT, count, 32), within, beyond);
    if (!left && gr_sm_has(t, 48)) result = shift_out(t, far_op, high, count);
    gr_sm_finish_logic(t, result, gr_sm_has(t, 49));
}

/* For BFE and BFI, b holds the field's position in its first byte and its length in the second. The field is cut off
 * at bit 31, which is then its sign. */
static void bfe(gr_sm_translator *t) {
    gr_value a = reversed_if(t, gr_sm_has(t, 40), gr_sm_a(t)), b = gr_sm_integer_b(t);
    gr_value position = gr_sm_extract(t, b, 0, 8, false), length = gr_sm_extract(t, b, 8, 8, false);
    gr_value end = gr_sm_opk(t, GR_OP_UMIN, gr_sm_op2(t, GR_OP_IADD, position, length), 32);
    gr_value above = gr_sm_op2(t, GR_OP_ISUB, gr_sm_bits(t, 32), end), raised = gr_sm_op2(t, GR_OP_SHL, a, above);
    gr_value field =
        shift_out(t, gr_sm_has(t, 48) ? GR_OP_SAR : GR_OP_SHR, raised, gr_sm_op2(t, GR_OP_IADD, above, position));
    gr_sm_finish_logic(t, gr_sm_select(t, length, field, gr_sm_bits(t, 0)), false);
}

static void bfi(gr_sm_translator *t) {
    gr_value a = gr_sm_a(t), b = gr_sm_integer_b(t), c = gr_sm_c(t);
    gr_value position = gr_sm_extract(t, b, 0, 8, false), length = gr_sm_extract(t, b, 8, 8, false);
    gr_value ones = gr_sm_not(t, shift_out(t, GR_OP_SHL, gr_sm_bits(t, ~0u), length));
    gr_value mask = shift_out(t, GR_OP_SHL, ones, position);
    gr_sm_finish_logic(t, gr_sm_merge(t, mask, gr_sm_op2(t, GR_OP_SHL, a, position), c), false);
}

/* The highest bit that differs from the sign, or with .SH the shift that takes it to the top; -1 if there is none. */
static void flo(gr_sm_translator *t) {
    gr_value b = gr_sm_not_if(t, gr_sm_has(t, 40), gr_sm_integer_b(t));
    if (gr_sm_has(t, 48)) b = gr_sm_op2(t, GR_OP_XOR, b, gr_sm_opk(t, GR_OP_SAR, b, 31));
    gr_value zeros = gr_sm_op1(t, GR_OP_LEADING_ZEROS, b);
    gr_value result = gr_sm_has(t, 41) ? gr_sm_or(t, zeros, gr_sm_opk(t, GR_OP_IEQ, b, 0))
                                       : gr_sm_op2(t, GR_OP_ISUB, gr_sm_bits(t, 31), zeros);
    gr_sm_finish_logic(t, result, false);
}

static void popc(gr_sm_translator *t) {
    gr_sm_set_result(t, gr_sm_op1(t, GR_OP_POPCOUNT, gr_sm_not_if(t, gr_sm_has(t, 40), gr_sm_integer_b(t))));
}

/* In the modes .F4E, .B4E, .RC8, .ECL, .ECR and .RC16, the low two bits of b choose one of four selectors. */
static gr_value mode_selector(gr_sm_translator *t, uint32_t mode, gr_value b) {
    static const uint32_t selectors[][2] = {{0x43213210, 0x65435432}, {0x67015670, 0x01237012},
                                            {0x11110000, 0x33332222}, {0x32113210, 0x33333222},
                                            {0x11100000, 0x32102210}, {0x32321010, 0x32321010}};
    if (mode > GR_COUNT_OF(selectors)) gr_sm_refuse(t, "mode %" PRIu32 " does not exist", mode);
    if (!mode || mode > GR_COUNT_OF(selectors)) return b;
    gr_value lower = gr_sm_bits(t, selectors[mode - 1][0]), upper = gr_sm_bits(t, selectors[mode - 1][1]);
    gr_value pair = gr_sm_select(t, gr_sm_opk(t, GR_OP_AND, b, 2), upper, lower);
    return gr_sm_op2(t, GR_OP_SHR, pair, gr_sm_opk(t, GR_OP_SHL, b, 4));
}

/* Each nibble of the selector picks a byte of c:a, and its top bit spreads that byte's sign. */
static void prmt(gr_sm_translator *t) {
    gr_value a = gr_sm_a(t), c = gr_sm_c(t), result = 0;
    gr_value selector = mode_selector(t, gr_sm_get_field(t, 48, 4), gr_sm_integer_b(t));
    for (uint32_t i = 0; i < 4; i++) {
        gr_value nibble = gr_sm_extract(t, selector, 4 * i, 4, false);
        gr_value word = gr_sm_select(t, gr_sm_opk(t, GR_OP_AND, nibble, 4), c, a);
        gr_value byte = gr_sm_op2(t, GR_OP_SHR, word, gr_sm_opk(t, GR_OP_SHL, nibble, 3));
        gr_value sign = gr_sm_extract(t, byte, 7, 1, true);
        byte = gr_sm_opk(t, GR_OP_AND, gr_sm_select(t, gr_sm_opk(t, GR_OP_AND, nibble, 8), sign, byte), 0xff);
        result = i ? gr_sm_or(t, result, gr_sm_opk(t, GR_OP_SHL, byte, 8 * i)) : byte;
    }
    gr_sm_set_result(t, result);
}

/* The second result of PSETP has its first operand inverted. */
static gr_value join_predicates(gr_sm_translator *t, bool invert_first) {
    gr_value a = gr_sm_get_predicate(t, gr_sm_get_field(t, 12, 3), gr_sm_has(t, 15) != invert_first);
    gr_value b = gr_sm_get_predicate(t, gr_sm_get_field(t, 29, 3), gr_sm_has(t, 32));
    return gr_sm_combine(t, gr_sm_get_field(t, 24, 2), a, b);
}

static void pset(gr_sm_translator *t) { gr_sm_finish_set(t, join_predicates(t, false)); }

static void psetp(gr_sm_translator *t) {
    gr_value first = join_predicates(t, false);
    gr_sm_finish_setp(t, first, join_predicates(t, true));
}

static void cset(gr_sm_translator *t) { gr_sm_finish_set(t, gr_sm_test_flags(t, gr_sm_get_field(t, 8, 5))); }

static void csetp(gr_sm_translator *t) {
    gr_value holds = gr_sm_test_flags(t, gr_sm_get_field(t, 8, 5));
    gr_sm_finish_setp(t, holds, gr_sm_not(t, holds));
}

/* P2R and R2P move the predicates, or the four flags, to and from one byte of a register, under the mask b. */
static uint32_t state_count(const gr_sm_translator *t) { return gr_sm_has(t, 40) ? GR_SM_OF + 1 : GR_SM_TRUE; }

static gr_value get_state(gr_sm_translator *t, uint32_t index) {
    return gr_sm_has(t, 40) ? gr_sm_get_flag(t, (gr_sm_flag)index) : gr_sm_get_predicate(t, index, false);
}

static void p2r(gr_sm_translator *t) {
    uint32_t first = 8 * gr_sm_get_field(t, 41, 2);
    gr_value mask = gr_sm_shift_by(t, GR_OP_SHL, gr_sm_opk(t, GR_OP_AND, gr_sm_integer_b(t), 0xff), first);
    gr_value bits = gr_sm_bits(t, 0);
    for (uint32_t i = 0; i < state_count(t); i++)
        bits = gr_sm_or(t, bits, gr_sm_opk(t, GR_OP_AND, get_state(t, i), 1u << (first + i)));
    gr_sm_set_result(t, gr_sm_merge(t, mask, bits, gr_sm_a(t)));
}

static void r2p(gr_sm_translator *t) {
    uint32_t first = 8 * gr_sm_get_field(t, 41, 2);
    gr_value a = gr_sm_a(t), mask = gr_sm_integer_b(t);
    for (uint32_t i = 0; i < state_count(t); i++) {
        gr_value bit = gr_sm_extract(t, a, first + i, 1, true), old = get_state(t, i);
        gr_value value = gr_sm_select(t, gr_sm_opk(t, GR_OP_AND, mask, 1u << i), bit, old);
        if (gr_sm_has(t, 40))
            gr_sm_set_flag(t, (gr_sm_flag)i, value);
        else
            gr_sm_set_predicate(t, i, value);
    }
}

const gr_sm_rule gr_sm_logic_rules[] = {
    {GR_SM_MOV, mov, false},     {GR_SM_MOV32I, mov, false},   {GR_SM_SEL, sel, false},     {GR_SM_LOP, lop, false},
    {GR_SM_LOP32I, lop, false},  {GR_SM_LOP3, lop3, false},    {GR_SM_SHL, shift, false},   {GR_SM_SHR, shift, false},
    {GR_SM_SHF_L, shf, false},   {GR_SM_SHF_R, shf, false},    {GR_SM_BFE, bfe, false},     {GR_SM_BFI, bfi, false},
    {GR_SM_FLO, flo, false},     {GR_SM_POPC, popc, false},    {GR_SM_PRMT, prmt, false},   {GR_SM_PSET, pset, false},
    {GR_SM_PSETP, psetp, false}, {GR_SM_CSET, cset, false},    {GR_SM_CSETP, csetp, false}, {GR_SM_P2R, p2r, false},
    {GR_SM_R2P, r2p, false},     {GR_SM_UNKNOWN, NULL, false},
};
