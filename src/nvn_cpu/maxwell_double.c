/* Instructions on doubles, which lie in pairs of registers with the low word first. */
#include "nvn_cpu/maxwell_float.h"

enum { INFINITY_HIGH = 0x7ff00000, BIAS = 1023, FRACTION_HIGH = 0xfffff };

static gr_wide register_pair(gr_sm_translator *t, uint32_t first) {
    uint32_t reg = gr_sm_get_field(t, first, 8);
    return (gr_wide){2, {gr_sm_get(t, reg), gr_sm_get(t, reg + 1)}};
}

/* An odd word is a high word alone. */
static gr_wide constant_pair(gr_sm_translator *t) {
    uint32_t bank = gr_sm_get_field(t, 34, 5), word = gr_sm_get_field(t, 20, 14);
    gr_value low = word & 1 ? gr_sm_bits(t, 0) : gr_sm_constant(t, bank, word, 0);
    return (gr_wide){2, {low, gr_sm_constant(t, bank, word | 1, 0)}};
}

gr_wide gr_sm_double_b(gr_sm_translator *t) {
    if (t->in.form == GR_SM_FORM_CONSTANT) return constant_pair(t);
    if (t->in.form == GR_SM_FORM_IMMEDIATE) return (gr_wide){2, {gr_sm_bits(t, 0), gr_sm_float_b(t)}};
    return register_pair(t, t->in.form == GR_SM_FORM_CONSTANT_C ? 39 : 20);
}

void gr_sm_set_wide_result(gr_sm_translator *t, gr_wide value) {
    for (uint32_t i = 0; i < value.count; i++) gr_sm_set(t, gr_sm_get_field(t, 0, 8) + i, value.words[i]);
}

static gr_wide with_sign(gr_sm_translator *t, gr_wide x, bool absolute, bool negate) {
    x.words[1] = gr_sm_sign(t, x.words[1], absolute, negate);
    return x;
}

static gr_wide signed_a(gr_sm_translator *t, uint32_t absolute, uint32_t negate) {
    return with_sign(t, register_pair(t, 8), gr_sm_has(t, absolute), gr_sm_has(t, negate));
}

static gr_wide signed_b(gr_sm_translator *t, uint32_t absolute, uint32_t negate) {
    return with_sign(t, gr_sm_double_b(t), gr_sm_has(t, absolute), gr_sm_has(t, negate));
}

/* The high word without its sign, and odd if the low word has a bit: enough to tell zero, infinity and NaN. */
static gr_value summary(gr_sm_translator *t, gr_wide x) {
    return gr_wide_resize(t->ir, with_sign(t, x, true, false), 1).words[0];
}

static gr_value is_nan(gr_sm_translator *t, gr_wide x) {
    return gr_sm_op2(t, GR_OP_ULT, gr_sm_bits(t, INFINITY_HIGH), summary(t, x));
}

gr_value gr_sm_double_class(gr_sm_translator *t, gr_wide value) {
    gr_value sign = gr_sm_opk(t, GR_OP_AND, value.words[1], 0x80000000);
    gr_value number = gr_sm_op2(t, GR_OP_OR, sign, gr_sm_opk(t, GR_OP_UMIN, summary(t, value), 1));
    return gr_sm_op2(t, GR_OP_OR, number, is_nan(t, value));
}

static void finish(gr_sm_translator *t, gr_wide result) {
    gr_sm_set_wide_result(t, result);
    if (gr_sm_has(t, 47)) gr_sm_set_float_flags(t, gr_sm_double_class(t, result));
}

static gr_soft unpack(gr_sm_translator *t, gr_wide x) { return gr_soft_unpack(t->ir, GR_SOFT_DOUBLE, x); }

static void finish_sum(gr_sm_translator *t, gr_soft a, gr_wide b, gr_soft_rounding rounding) {
    finish(t, gr_soft_pack(t->ir, GR_SOFT_DOUBLE, gr_soft_sum(t->ir, a, unpack(t, b), rounding), rounding));
}

static gr_soft product(gr_sm_translator *t) {
    gr_soft a = unpack(t, register_pair(t, 8));
    return gr_soft_product(t->ir, a, unpack(t, with_sign(t, gr_sm_double_b(t), false, gr_sm_has(t, 48))));
}

static void dadd(gr_sm_translator *t) {
    finish_sum(t, unpack(t, signed_a(t, 46, 48)), signed_b(t, 49, 45), gr_sm_rounding(t, 39));
}

static void dmul(gr_sm_translator *t) {
    finish(t, gr_soft_pack(t->ir, GR_SOFT_DOUBLE, product(t), gr_sm_rounding(t, 39)));
}

static void dfma(gr_sm_translator *t) {
    gr_wide c = t->in.form == GR_SM_FORM_CONSTANT_C ? constant_pair(t) : register_pair(t, 39);
    finish_sum(t, product(t), with_sign(t, c, false, gr_sm_has(t, 49)), gr_sm_rounding(t, 50));
}

/* An unsigned integer in the order of the doubles, with -0 below +0. */
static gr_wide rank(gr_sm_translator *t, gr_wide x) {
    gr_value negative = gr_sm_opk(t, GR_OP_SAR, x.words[1], 31);
    x.words[0] = gr_sm_op2(t, GR_OP_XOR, x.words[0], negative);
    x.words[1] = gr_sm_op2(t, GR_OP_XOR, x.words[1], gr_sm_opk(t, GR_OP_OR, negative, 0x80000000));
    return x;
}

static void dmnmx(gr_sm_translator *t) {
    gr_wide a = signed_a(t, 46, 48), b = signed_b(t, 49, 45);
    gr_value take_a = gr_sm_op2(t, GR_OP_IEQ, gr_wide_less(t->ir, rank(t, a), rank(t, b)), gr_sm_last_predicate(t));
    take_a = gr_sm_select(t, is_nan(t, a), gr_sm_bits(t, 0), gr_sm_op2(t, GR_OP_OR, take_a, is_nan(t, b)));
    finish(t, gr_wide_select(t->ir, take_a, a, b));
}

static gr_value test(gr_sm_translator *t, gr_wide a, gr_wide b) {
    gr_value ordered = gr_sm_op1(t, GR_OP_NOT, gr_sm_op2(t, GR_OP_OR, is_nan(t, a), is_nan(t, b)));
    gr_value not_zeros = gr_sm_opk(t, GR_OP_INE, gr_sm_op2(t, GR_OP_OR, summary(t, a), summary(t, b)), 0);
    gr_value may_differ = gr_sm_op2(t, GR_OP_AND, ordered, not_zeros);
    gr_wide x = rank(t, a), y = rank(t, b);
    gr_sm_order order;
    order.less = gr_sm_op2(t, GR_OP_AND, may_differ, gr_wide_less(t->ir, x, y));
    order.greater = gr_sm_op2(t, GR_OP_AND, may_differ, gr_wide_less(t->ir, y, x));
    order.equal = gr_sm_op2(t, GR_OP_XOR, ordered, gr_sm_op2(t, GR_OP_OR, order.less, order.greater));
    return gr_sm_test_order(t, gr_sm_get_field(t, 48, 4), order);
}

static void dset(gr_sm_translator *t) { gr_sm_finish_float_set(t, test(t, signed_a(t, 54, 43), signed_b(t, 44, 53))); }

static void dsetp(gr_sm_translator *t) { gr_sm_finish_float_setp(t, test(t, signed_a(t, 7, 43), signed_b(t, 44, 6))); }

/* A float in [1, 4) takes the fraction and, under a root, an odd power of two. Its function is cut to 20 bits, and
 * gets the rest of the exponent. Denormals count as zero, in and out. */
gr_value gr_sm_double_estimate(gr_sm_translator *t, gr_value high, bool root) {
    gr_value size = gr_sm_op1(t, GR_OP_ABS, high), sign = gr_sm_op2(t, GR_OP_XOR, high, size), zero = gr_sm_bits(t, 0);
    gr_value field = gr_sm_opk(t, GR_OP_SHR, size, 20), power = gr_sm_opk(t, GR_OP_ISUB, field, BIAS);
    gr_value odd = gr_sm_opk(t, GR_OP_AND, power, root);
    gr_value x = gr_sm_opk(t, GR_OP_SHL, gr_sm_opk(t, GR_OP_AND, high, FRACTION_HIGH), 3);
    x = gr_sm_op2(t, GR_OP_OR, x, gr_sm_opk(t, GR_OP_SHL, gr_sm_opk(t, GR_OP_IADD, odd, 127), 23));
    x = gr_sm_opk(t, GR_OP_SHR, gr_sm_op1(t, root ? GR_OP_RSQRT : GR_OP_RCP, x), 3);
    gr_value rest = gr_sm_op2(t, GR_OP_ISUB, gr_sm_bits(t, BIAS - 127), gr_sm_opk(t, GR_OP_SAR, power, root));
    x = gr_sm_op2(t, GR_OP_IADD, x, gr_sm_opk(t, GR_OP_SHL, rest, 20));

    gr_value vanishes =
        gr_sm_op2(t, GR_OP_OR, gr_sm_opk(t, GR_OP_ILE, x, FRACTION_HIGH), gr_sm_opk(t, GR_OP_IEQ, size, INFINITY_HIGH));
    x = gr_sm_select(t, field, gr_sm_select(t, vanishes, zero, x), gr_sm_bits(t, INFINITY_HIGH));
    gr_value invalid = gr_sm_op2(t, GR_OP_ULT, gr_sm_bits(t, INFINITY_HIGH), size);
    if (root) invalid = gr_sm_op2(t, GR_OP_OR, invalid, gr_sm_select(t, field, sign, zero));
    return gr_sm_select(t, invalid, gr_sm_bits(t, 0x7fffffff), gr_sm_op2(t, GR_OP_OR, x, sign));
}

const gr_sm_rule gr_sm_double_rules[] = {
    {GR_SM_DADD, dadd, false}, {GR_SM_DMUL, dmul, false},   {GR_SM_DFMA, dfma, false},    {GR_SM_DMNMX, dmnmx, false},
    {GR_SM_DSET, dset, false}, {GR_SM_DSETP, dsetp, false}, {GR_SM_UNKNOWN, NULL, false},
};
