/* Registers, predicates, flags and constants, as every instruction reads and sets them. */
#include "base/util.h"
#include "nvn_cpu/maxwell_translate.h"

enum { BANK_BYTES = 1 << 16 };

static void store(gr_sm_translator *t, gr_variable variable, gr_value value) {
    if (t->guard) value = gr_sm_select(t, t->guard, value, gr_ir_load(t->ir, variable));
    gr_ir_store(t->ir, variable, value);
}

static void note(gr_sm_translator *t, uint32_t bit) {
    if (t->noted) t->noted[bit / 64] |= UINT64_C(1) << (bit % 64);
}

gr_value gr_sm_get(gr_sm_translator *t, uint32_t reg) {
    return reg < GR_SM_ZERO ? gr_ir_load(t->ir, t->registers[reg]) : gr_sm_bits(t, 0);
}

void gr_sm_set(gr_sm_translator *t, uint32_t reg, gr_value value) {
    if (reg >= GR_SM_ZERO) return;
    note(t, reg);
    store(t, t->registers[reg], value);
}

gr_value gr_sm_get_predicate(gr_sm_translator *t, uint32_t predicate, bool negated) {
    if (predicate >= GR_SM_TRUE) return gr_sm_bits(t, negated ? 0 : UINT32_MAX);
    gr_value value = gr_ir_load(t->ir, t->predicates[predicate]);
    return negated ? gr_sm_op1(t, GR_OP_NOT, value) : value;
}

void gr_sm_set_predicate(gr_sm_translator *t, uint32_t predicate, gr_value value) {
    if (predicate >= GR_SM_TRUE) return;
    note(t, GR_SM_ZERO + predicate);
    store(t, t->predicates[predicate], value);
}

gr_value gr_sm_get_flag(gr_sm_translator *t, gr_sm_flag flag) { return gr_ir_load(t->ir, t->flags[flag]); }

void gr_sm_set_flag(gr_sm_translator *t, gr_sm_flag flag, gr_value value) { store(t, t->flags[flag], value); }

static gr_value negate(gr_sm_translator *t, gr_value a) { return gr_sm_op1(t, GR_OP_NOT, a); }

/* Tests 0 to 7: F, LT, EQ, LE, GT, NE, GE and NUM. Sign and zero together mean NaN. */
static gr_value ordered_test(gr_sm_translator *t, uint32_t test) {
    gr_value zero = gr_sm_get_flag(t, GR_SM_ZF), sign = gr_sm_get_flag(t, GR_SM_SF);
    gr_value overflow = gr_sm_get_flag(t, GR_SM_OF), less = gr_sm_op2(t, GR_OP_XOR, sign, overflow);
    switch (test) {
    case 1: return gr_sm_op2(t, GR_OP_XOR, gr_sm_op2(t, GR_OP_AND, sign, negate(t, zero)), overflow);
    case 2: return gr_sm_op2(t, GR_OP_AND, negate(t, sign), zero);
    case 3: return gr_sm_op2(t, GR_OP_XOR, sign, gr_sm_op2(t, GR_OP_OR, zero, overflow));
    case 4: return negate(t, gr_sm_op2(t, GR_OP_OR, less, zero));
    case 5: return negate(t, zero);
    case 6: return negate(t, less);
    case 7: return negate(t, gr_sm_op2(t, GR_OP_AND, sign, zero));
    default: return gr_sm_bits(t, 0);
    }
}

/* Tests 16 to 19: OFF, LO, SFF and LS. */
static gr_value unsigned_test(gr_sm_translator *t, uint32_t test) {
    static const gr_sm_flag clear[] = {GR_SM_OF, GR_SM_CF, GR_SM_SF, GR_SM_CF};
    gr_value holds = negate(t, gr_sm_get_flag(t, clear[test - 16]));
    return test == 19 ? gr_sm_op2(t, GR_OP_OR, holds, gr_sm_get_flag(t, GR_SM_ZF)) : holds;
}

/* In each run of tests, the second half denies the first in reverse order. Tests 24 to 29 ask whether the clipper has
 * trivially accepted or rejected the vertices. It has not looked at them, so a shader never skips its work. */
gr_value gr_sm_test_flags(gr_sm_translator *t, uint32_t test) {
    if (test < 8) return ordered_test(t, test);
    if (test < 16) return negate(t, ordered_test(t, 15 - test));
    if (test < 20) return unsigned_test(t, test);
    if (test < 24) return negate(t, unsigned_test(t, 39 - test));
    if (test < 30) return gr_sm_bits(t, test == 26 || test == 29 ? UINT32_MAX : 0);
    gr_value at_most = gr_sm_op2(t, GR_OP_OR, gr_sm_get_flag(t, GR_SM_SF), gr_sm_get_flag(t, GR_SM_ZF));
    return test == 30 ? at_most : negate(t, at_most);
}

gr_value gr_sm_constant(gr_sm_translator *t, uint32_t bank, uint32_t word, gr_value index) {
    if (bank >= GR_MAXWELL_BANKS) {
        gr_sm_refuse(t, "constant bank %" PRIu32 " does not exist; the last is %d", bank, GR_MAXWELL_BANKS - 1);
        return gr_sm_bits(t, 0);
    }
    if (!index && word >= BANK_BYTES / 4) return gr_sm_bits(t, 0);
    uint32_t *bytes = &t->needs->bank_bytes[bank];
    *bytes = gr_max_u32(*bytes, index ? BANK_BYTES : 4 * word + 4);
    return index ? gr_ir_uniform_at(t->ir, bank, word, index) : gr_ir_uniform(t->ir, bank, word);
}

gr_value gr_sm_table(gr_sm_translator *t, size_t offset, gr_value index) {
    uint32_t word = (uint32_t)(offset / 4);
    return index ? gr_ir_uniform_at(t->ir, GR_MAXWELL_BANKS, word, index)
                 : gr_ir_uniform(t->ir, GR_MAXWELL_BANKS, word);
}

static gr_value constant_operand(gr_sm_translator *t) {
    return gr_sm_constant(t, gr_sm_get_field(t, 34, 5), gr_sm_get_field(t, 20, 14), 0);
}

static gr_value second_operand(gr_sm_translator *t, uint32_t short_immediate) {
    switch (t->in.form) {
    case GR_SM_FORM_CONSTANT: return constant_operand(t);
    case GR_SM_FORM_IMMEDIATE: return gr_sm_bits(t, short_immediate);
    case GR_SM_FORM_IMMEDIATE32: return gr_sm_bits(t, gr_sm_get_field(t, 20, 32));
    case GR_SM_FORM_CONSTANT_C: return gr_sm_get(t, gr_sm_get_field(t, 39, 8));
    default: return gr_sm_get(t, gr_sm_get_field(t, 20, 8));
    }
}

gr_value gr_sm_a(gr_sm_translator *t) { return gr_sm_get(t, gr_sm_get_field(t, 8, 8)); }

gr_value gr_sm_float_b(gr_sm_translator *t) {
    return second_operand(t, gr_sm_get_field(t, 20, 19) << 12 | gr_sm_get_field(t, 56, 1) << 31);
}

gr_value gr_sm_integer_b(gr_sm_translator *t) {
    return second_operand(t, gr_sm_get_field(t, 20, 19) | (gr_sm_has(t, 56) ? 0xfff80000u : 0));
}

gr_value gr_sm_c(gr_sm_translator *t) {
    return t->in.form == GR_SM_FORM_CONSTANT_C ? constant_operand(t) : gr_sm_get(t, gr_sm_get_field(t, 39, 8));
}

gr_value gr_sm_combine(gr_sm_translator *t, uint32_t operation, gr_value a, gr_value b) {
    static const gr_op ops[] = {GR_OP_AND, GR_OP_OR, GR_OP_XOR};
    if (operation < GR_COUNT_OF(ops)) return gr_sm_op2(t, ops[operation], a, b);
    gr_sm_refuse(t, "boolean operation %" PRIu32 " is none of AND, OR and XOR", operation);
    return a;
}
