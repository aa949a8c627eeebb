/* Integer sums, products and comparisons, with the flags that chain them into wider numbers. */
#include "nvn_cpu/maxwell_integer.h"

gr_value gr_sm_extract(gr_sm_translator *t, gr_value value, uint32_t first, uint32_t count, bool is_signed) {
    if (first + count >= 32) return gr_sm_shift_by(t, is_signed ? GR_OP_SAR : GR_OP_SHR, value, first);
    if (is_signed) return gr_sm_opk(t, GR_OP_SAR, gr_sm_opk(t, GR_OP_SHL, value, 32 - first - count), 32 - count);
    return gr_sm_opk(t, GR_OP_AND, gr_sm_shift_by(t, GR_OP_SHR, value, first), (1u << count) - 1);
}

gr_value gr_sm_multiply_high(gr_sm_translator *t, gr_value a, bool a_signed, gr_value b, bool b_signed) {
    gr_value high = gr_sm_op2(t, a_signed && b_signed ? GR_OP_IMUL_HIGH : GR_OP_UMUL_HIGH, a, b);
    if (a_signed == b_signed) return high;
    /* Read as unsigned, a negative factor is too large by 2^32. */
    gr_value negative = gr_sm_opk(t, GR_OP_SAR, a_signed ? a : b, 31);
    return gr_sm_op2(t, GR_OP_ISUB, high, gr_sm_and(t, negative, a_signed ? b : a));
}

/* One pass through the adder. It negates a term by inverting it and carrying one in. With .X the carry flag comes in
 * instead, so a negated term is only inverted. Negating both terms is the encoding of .PO, "plus one". */
enum { NEGATE_B = 1, NEGATE_A = 2, PLUS_ONE = 3 };
typedef struct addition {
    gr_value a, b;
    uint32_t signs;
    bool extended, saturate;
    gr_value carry; /* a boolean that replaces the carry of a negation; may be 0 */
} addition;

static void set_sum_flags(gr_sm_translator *t, gr_value sum, gr_value carry, gr_value overflow, bool extended) {
    gr_value zero = gr_sm_opk(t, GR_OP_IEQ, sum, 0);
    gr_sm_set_flag(t, GR_SM_ZF, extended ? gr_sm_and(t, zero, gr_sm_get_flag(t, GR_SM_ZF)) : zero);
    gr_sm_set_flag(t, GR_SM_SF, gr_sm_opk(t, GR_OP_SAR, sum, 31));
    gr_sm_set_flag(t, GR_SM_CF, carry);
    gr_sm_set_flag(t, GR_SM_OF, overflow);
    gr_sm_set_flag(t, GR_SM_CF2, gr_sm_bits(t, 0));
}

/* The terms have one sign and the sum has the other. */
static gr_value overflows(gr_sm_translator *t, gr_value a, gr_value b, gr_value sum) {
    gr_value from_a = gr_sm_op2(t, GR_OP_XOR, sum, a), from_b = gr_sm_op2(t, GR_OP_XOR, sum, b);
    return gr_sm_opk(t, GR_OP_SAR, gr_sm_and(t, from_a, from_b), 31);
}

static gr_value add(gr_sm_translator *t, addition s) {
    bool plain = !s.extended && !s.carry && !s.saturate && !gr_sm_sets_flags(t);
    if (plain && s.signs == NEGATE_B) return gr_sm_op2(t, GR_OP_ISUB, s.a, s.b);
    if (plain && s.signs == NEGATE_A) return gr_sm_op2(t, GR_OP_ISUB, s.b, s.a);
    if (plain && !s.signs) return gr_sm_op2(t, GR_OP_IADD, s.a, s.b);

    gr_value a = gr_sm_not_if(t, s.signs == NEGATE_A, s.a), b = gr_sm_not_if(t, s.signs == NEGATE_B, s.b);
    gr_value carry = s.extended ? gr_sm_get_flag(t, GR_SM_CF) : s.carry ? s.carry : gr_sm_bits(t, s.signs ? ~0u : 0);
    gr_value sum = gr_sm_op2(t, GR_OP_IADD, a, b);
    if (s.extended || s.signs) sum = gr_sm_op2(t, GR_OP_ISUB, sum, carry); /* true is -1 */
    gr_value overflow = overflows(t, a, b, sum);
    gr_value reached = gr_sm_op2(t, GR_OP_ULE, sum, a), passed = gr_sm_op2(t, GR_OP_ULT, sum, a);
    if (s.saturate) {
        gr_value limit = gr_sm_opk(t, GR_OP_XOR, gr_sm_opk(t, GR_OP_SAR, a, 31), INT32_MAX);
        sum = gr_sm_select(t, overflow, limit, sum);
    }
    if (gr_sm_sets_flags(t)) set_sum_flags(t, sum, gr_sm_select(t, carry, reached, passed), overflow, s.extended);
    return sum;
}

static void iadd(gr_sm_translator *t) {
    bool is_long = gr_sm_is_long(t);
    addition s = {.signs = gr_sm_get_field(t, is_long ? 55 : 48, 2),
                  .extended = gr_sm_has(t, is_long ? 53 : 43),
                  .saturate = gr_sm_has(t, is_long ? 54 : 50)};
    s.a = gr_sm_a(t);
    s.b = gr_sm_integer_b(t);
    gr_sm_set_result(t, add(t, s));
}

static void iscadd(gr_sm_translator *t) {
    bool is_long = gr_sm_is_long(t);
    gr_value a = gr_sm_shift_by(t, GR_OP_SHL, gr_sm_a(t), gr_sm_get_field(t, is_long ? 53 : 39, 5));
    gr_value b = gr_sm_integer_b(t);
    gr_sm_set_result(t, add(t, (addition){a, b, .signs = is_long ? 0 : gr_sm_get_field(t, 48, 2)}));
}

/* b + (a << shift), or with .HI, b + the high word of (c:a << shift). The predicate tells LD and ST that the
 * sum is outside the window of shared memory, which here is empty. */
static void lea(gr_sm_translator *t) {
    bool high = t->in.op == GR_SM_LEA_HI, from_register = t->in.form == GR_SM_FORM_REGISTER;
    uint32_t shift = gr_sm_get_field(t, !high ? 39 : from_register ? 28 : 51, 5);
    uint32_t negate_bit = !high ? 45 : from_register ? 37 : 56;
    addition s = {.signs = gr_sm_has(t, negate_bit) ? NEGATE_A : 0, .extended = gr_sm_has(t, negate_bit + 1)};
    gr_value a = gr_sm_a(t);
    s.a = gr_sm_shift_by(t, GR_OP_SHL, high ? gr_sm_c(t) : a, shift);
    if (high && shift) s.a = gr_sm_or(t, s.a, gr_sm_opk(t, GR_OP_SHR, a, 32 - shift));
    s.b = gr_sm_integer_b(t);
    gr_sm_set_result(t, add(t, s));
    gr_sm_set_predicate(t, gr_sm_get_field(t, 48, 3), gr_sm_bits(t, ~0u));
}

typedef struct long_sum {
    gr_value low, carries;
} long_sum;

static void accumulate(gr_sm_translator *t, long_sum *sum, gr_value term) {
    sum->low = gr_sm_op2(t, GR_OP_IADD, sum->low, term);
    sum->carries = gr_sm_op2(t, GR_OP_ISUB, sum->carries, gr_sm_op2(t, GR_OP_ULT, sum->low, term));
}

/* Term 0, 1 or 2 of IADD3, inverted if it is negated. */
static gr_value iadd3_term(gr_sm_translator *t, uint32_t index, gr_value value) {
    uint32_t half = t->in.form == GR_SM_FORM_REGISTER ? gr_sm_get_field(t, 35 - 2 * index, 2) : 0;
    if (half == 3) gr_sm_refuse(t, "half 3 of an operand does not exist");
    if (half) value = gr_sm_extract(t, value, half == 2 ? 16 : 0, 16, false);
    return gr_sm_not_if(t, gr_sm_has(t, 51 - index), value);
}

/* .RS and .LS shift the 33 bits of a + b by 16 before c is added. Three terms can carry twice. */
static void iadd3(gr_sm_translator *t) {
    enum { RIGHT = 1, LEFT };
    uint32_t shift = t->in.form == GR_SM_FORM_REGISTER ? gr_sm_get_field(t, 37, 2) : 0;
    bool extended = gr_sm_has(t, 48);
    if (shift > LEFT) gr_sm_refuse(t, "shift mode 3 does not exist");
    long_sum sum = {iadd3_term(t, 0, gr_sm_a(t)), 0};
    sum.carries = gr_sm_bits(t, 0);
    accumulate(t, &sum, iadd3_term(t, 1, gr_sm_integer_b(t)));
    uint32_t ones = (uint32_t)gr_sm_has(t, 51) + gr_sm_has(t, 50);
    if (ones && !extended) accumulate(t, &sum, gr_sm_bits(t, ones));
    if (shift == RIGHT) {
        gr_value top = gr_sm_opk(t, GR_OP_SHL, sum.carries, 16);
        sum.low = gr_sm_or(t, top, gr_sm_opk(t, GR_OP_SHR, sum.low, 16));
    }
    if (shift == LEFT) sum.low = gr_sm_opk(t, GR_OP_SHL, sum.low, 16);
    if (shift) sum.carries = gr_sm_bits(t, 0);

    gr_value partial = sum.low, c = iadd3_term(t, 2, gr_sm_c(t));
    accumulate(t, &sum, c);
    if (gr_sm_has(t, 49) && !extended) accumulate(t, &sum, gr_sm_bits(t, 1));
    if (extended) {
        accumulate(t, &sum, gr_sm_opk(t, GR_OP_AND, gr_sm_get_flag(t, GR_SM_CF), 1));
        accumulate(t, &sum, gr_sm_opk(t, GR_OP_AND, gr_sm_get_flag(t, GR_SM_CF2), 1));
    }
    if (gr_sm_sets_flags(t)) {
        gr_value carry = gr_sm_opk(t, GR_OP_INE, sum.carries, 0);
        set_sum_flags(t, sum.low, carry, overflows(t, partial, c, sum.low), extended);
        gr_sm_set_flag(t, GR_SM_CF2, gr_sm_op2(t, GR_OP_ULT, gr_sm_bits(t, 1), sum.carries));
    }
    gr_sm_set_result(t, sum.low);
}

static void imul(gr_sm_translator *t) {
    uint32_t high_bit = gr_sm_is_long(t) ? 53 : 39;
    gr_value a = gr_sm_a(t), b = gr_sm_integer_b(t);
    gr_value product = gr_sm_has(t, high_bit)
                           ? gr_sm_multiply_high(t, a, gr_sm_has(t, high_bit + 1), b, gr_sm_has(t, high_bit + 2))
                           : gr_sm_op2(t, GR_OP_IMUL, a, b);
    gr_sm_finish_logic(t, product, false);
}

/* IMAD32I adds to its destination. */
static void imad(gr_sm_translator *t) {
    bool is_long = gr_sm_is_long(t);
    gr_value a = gr_sm_a(t), b = gr_sm_integer_b(t);
    addition s = {.a = gr_sm_op2(t, GR_OP_IMUL, a, b),
                  .signs = gr_sm_get_field(t, is_long ? 55 : 51, 2),
                  .extended = !is_long && gr_sm_has(t, 49),
                  .saturate = !is_long && gr_sm_has(t, 50)};
    s.b = is_long ? gr_sm_get(t, gr_sm_get_field(t, 0, 8)) : gr_sm_c(t);
    if (gr_sm_has(t, is_long ? 53 : 54)) {
        /* The whole product is negated, so the one reaches its high word only through a low word of zero. */
        if (s.signs == NEGATE_A) s.carry = gr_sm_opk(t, GR_OP_IEQ, s.a, 0);
        s.a = gr_sm_multiply_high(t, a, gr_sm_has(t, is_long ? 54 : 48), b, gr_sm_has(t, is_long ? 57 : 53));
    }
    gr_sm_set_result(t, add(t, s));
}

/* A signed high product is made of four XMADs and an IADD3.RS, which reads the two cross products as unsigned. .CSFU,
 * on the product of the high halves, takes 2^16 off for each cross product that is negative. */
static gr_value cross_borrow(gr_sm_translator *t, gr_value half, gr_value other_word) {
    gr_value nonzero = gr_sm_opk(t, GR_OP_INE, gr_sm_opk(t, GR_OP_AND, other_word, 0xffff), 0);
    return gr_sm_opk(t, GR_OP_SHL, gr_sm_and(t, nonzero, gr_sm_opk(t, GR_OP_SAR, half, 31)), 16);
}

/* A product of two halves, plus c. */
static void xmad(gr_sm_translator *t) {
    enum { CLO = 1, CHI, CSFU, CBCC };
    gr_sm_form form = t->in.form;
    bool constant = form == GR_SM_FORM_CONSTANT || form == GR_SM_FORM_CONSTANT_C;
    bool b_high = form != GR_SM_FORM_IMMEDIATE && gr_sm_has(t, constant ? 52 : 35);
    bool shifted = form != GR_SM_FORM_CONSTANT_C && gr_sm_has(t, constant ? 55 : 36);
    bool merged = form != GR_SM_FORM_CONSTANT_C && gr_sm_has(t, constant ? 56 : 37);
    uint32_t mode = gr_sm_get_field(t, 50, constant ? 2 : 3);
    if (mode > CBCC) gr_sm_refuse(t, "mode %" PRIu32 " of the addend does not exist", mode);

    gr_value a = gr_sm_a(t), c = gr_sm_c(t);
    gr_value b = form == GR_SM_FORM_IMMEDIATE ? gr_sm_bits(t, gr_sm_get_field(t, 20, 16)) : gr_sm_integer_b(t);
    gr_value half_a = gr_sm_extract(t, a, gr_sm_has(t, 53) ? 16 : 0, 16, gr_sm_has(t, 48));
    gr_value half_b = gr_sm_extract(t, b, b_high ? 16 : 0, 16, gr_sm_has(t, 49));
    gr_value product = gr_sm_shift_by(t, GR_OP_SHL, gr_sm_op2(t, GR_OP_IMUL, half_a, half_b), shifted ? 16 : 0);
    if (mode == CLO || mode == CHI) c = gr_sm_extract(t, c, mode == CHI ? 16 : 0, 16, false);
    if (mode == CBCC) c = gr_sm_op2(t, GR_OP_IADD, c, gr_sm_opk(t, GR_OP_SHL, b, 16));
    if (mode == CSFU) {
        c = gr_sm_op2(t, GR_OP_IADD, c, cross_borrow(t, half_a, b));
        c = gr_sm_op2(t, GR_OP_IADD, c, cross_borrow(t, half_b, a));
    }
    gr_value sum = add(t, (addition){product, c, .extended = gr_sm_has(t, constant ? 54 : 38)});
    if (merged) {
        gr_value low = gr_sm_opk(t, GR_OP_AND, sum, 0xffff);
        sum = gr_sm_or(t, low, gr_sm_opk(t, GR_OP_SHL, b, 16));
    }
    gr_sm_set_result(t, sum);
}

/* The minimum if the predicate holds, else the maximum. A wide one goes down from .XHI, which leaves in the flags
 * whether the words so far are equal and, if not, which side is the greater. */
static void imnmx(gr_sm_translator *t) {
    enum { XLO = 1, XMED, XHI };
    uint32_t part = gr_sm_get_field(t, 43, 2);
    bool is_signed = gr_sm_has(t, 48);
    gr_value a = gr_sm_a(t), b = gr_sm_integer_b(t), minimum = gr_sm_last_predicate(t);
    if (!part) {
        gr_value least = gr_sm_op2(t, is_signed ? GR_OP_IMIN : GR_OP_UMIN, a, b);
        gr_value most = gr_sm_op2(t, is_signed ? GR_OP_IMAX : GR_OP_UMAX, a, b);
        gr_sm_finish_logic(t, gr_sm_select(t, minimum, least, most), false);
        return;
    }
    gr_value at_least = gr_sm_op2(t, is_signed ? GR_OP_ILE : GR_OP_ULE, b, a), equal = gr_sm_op2(t, GR_OP_IEQ, a, b);
    if (part != XHI) {
        gr_value undecided = gr_sm_get_flag(t, GR_SM_ZF);
        at_least = gr_sm_select(t, undecided, at_least, gr_sm_get_flag(t, GR_SM_CF));
        equal = gr_sm_and(t, equal, undecided);
    }
    gr_sm_finish_logic(t, gr_sm_select(t, gr_sm_op2(t, GR_OP_XOR, at_least, minimum), a, b), false);
    if (!gr_sm_sets_flags(t)) return;
    gr_sm_set_flag(t, GR_SM_ZF, equal);
    gr_sm_set_flag(t, GR_SM_CF, at_least);
}

gr_value gr_sm_relation(gr_sm_translator *t, uint32_t comparison, gr_value less, gr_value equal) {
    bool greater = comparison & 4;
    uint32_t others = greater ? ~comparison & 3 : comparison;
    gr_value holds = others == 3 ? gr_sm_or(t, less, equal) : others == 2 ? equal : others ? less : gr_sm_bits(t, 0);
    return gr_sm_not_if(t, greater, holds);
}

/* With .X the flags hold the subtraction of the lower words, which decides between equal upper ones. */
static gr_value compare(gr_sm_translator *t, gr_value a, gr_value b, bool extended) {
    enum { LE = 3, GT, NE, GE };
    uint32_t comparison = gr_sm_get_field(t, 49, 3);
    gr_op below = gr_sm_has(t, 48) ? GR_OP_ILT : GR_OP_ULT, up_to = gr_sm_has(t, 48) ? GR_OP_ILE : GR_OP_ULE;
    if (!extended && comparison == LE) return gr_sm_op2(t, up_to, a, b);
    if (!extended && comparison == GT) return gr_sm_op2(t, below, b, a);
    if (!extended && comparison == NE) return gr_sm_op2(t, GR_OP_INE, a, b);
    if (!extended && comparison == GE) return gr_sm_op2(t, up_to, b, a);
    gr_value less = gr_sm_op2(t, below, a, b), equal = gr_sm_op2(t, GR_OP_IEQ, a, b);
    if (extended) {
        less = gr_sm_select(t, equal, gr_sm_not(t, gr_sm_get_flag(t, GR_SM_CF)), less);
        equal = gr_sm_and(t, equal, gr_sm_get_flag(t, GR_SM_ZF));
    }
    return gr_sm_relation(t, comparison, less, equal);
}

static gr_value compare_operands(gr_sm_translator *t) {
    gr_value a = gr_sm_a(t), b = gr_sm_integer_b(t);
    return compare(t, a, b, gr_sm_has(t, 43));
}

static void iset(gr_sm_translator *t) { gr_sm_finish_set(t, compare_operands(t)); }

static void isetp(gr_sm_translator *t) {
    gr_value holds = compare_operands(t);
    gr_sm_finish_setp(t, holds, gr_sm_not(t, holds));
}

static void icmp(gr_sm_translator *t) {
    gr_value a = gr_sm_a(t), b = gr_sm_integer_b(t), c = gr_sm_c(t);
    gr_sm_set_result(t, gr_sm_select(t, compare(t, c, gr_sm_bits(t, 0), false), a, b));
}

const gr_sm_rule gr_sm_integer_rules[] = {
    {GR_SM_IADD, iadd, false},
    {GR_SM_IADD32I, iadd, false},
    {GR_SM_IADD3, iadd3, false},
    {GR_SM_ISCADD, iscadd, false},
    {GR_SM_ISCADD32I, iscadd, false},
    {GR_SM_LEA, lea, false},
    {GR_SM_LEA_HI, lea, false},
    {GR_SM_IMUL, imul, false},
    {GR_SM_IMUL32I, imul, false},
    {GR_SM_IMAD, imad, false},
    {GR_SM_IMAD32I, imad, false},
    {GR_SM_XMAD, xmad, false},
    {GR_SM_IMNMX, imnmx, false},
    {GR_SM_ISET, iset, false},
    {GR_SM_ISETP, isetp, false},
    {GR_SM_ICMP, icmp, false},
    {GR_SM_I2I, gr_sm_i2i, false},
    {GR_SM_VABSDIFF, gr_sm_vabsdiff, false},
    {GR_SM_VABSDIFF4, gr_sm_vabsdiff4, false},
    {GR_SM_VADD, gr_sm_vadd, false},
    {GR_SM_VMAD, gr_sm_vmad, false},
    {GR_SM_VMNMX, gr_sm_vmnmx, false},
    {GR_SM_VSET, gr_sm_vset, false},
    {GR_SM_VSETP, gr_sm_vsetp, false},
    {GR_SM_VSHL, gr_sm_vshift, false},
    {GR_SM_VSHR, gr_sm_vshift, false},
    {GR_SM_UNKNOWN, NULL, false},
};
