/* Instructions on pairs of half floats. Each half widens to a float, and a result is rounded to a half once. */
#include "nvn_cpu/maxwell_float.h"

typedef enum swizzle { BOTH_HALVES, ONE_FLOAT, LOW_TWICE, HIGH_TWICE } swizzle;
typedef enum merge { PACKED, AS_FLOAT, INTO_LOW, INTO_HIGH } merge;

/* Floats; for an operand that is absent, none. */
typedef struct pair {
    gr_value half[2];
} pair;

static bool is_register(const gr_sm_translator *t) { return t->in.form == GR_SM_FORM_REGISTER; }

/* Where a field starts: the form with two registers has a layout of its own. */
static uint32_t place(const gr_sm_translator *t, uint32_t with_register, uint32_t otherwise) {
    return is_register(t) ? with_register : otherwise;
}

static gr_value register_at(gr_sm_translator *t, uint32_t first) { return gr_sm_get(t, gr_sm_get_field(t, first, 8)); }

static pair widen(gr_sm_translator *t, gr_value word, swizzle how) {
    if (how == ONE_FLOAT) return (pair){{word, word}};
    gr_value low = gr_sm_op1(t, GR_OP_H2F, word), high = gr_sm_op1(t, GR_OP_H2F, gr_sm_opk(t, GR_OP_SHR, word, 16));
    return (pair){{how == HIGH_TWICE ? high : low, how == LOW_TWICE ? low : high}};
}

static pair swizzled(gr_sm_translator *t, uint32_t reg_first, uint32_t swizzle_first) {
    return widen(t, register_at(t, reg_first), (swizzle)gr_sm_get_field(t, swizzle_first, 2));
}

static pair with_sign(gr_sm_translator *t, pair x, bool absolute, bool negate) {
    for (uint32_t i = 0; i < 2; i++) x.half[i] = gr_sm_sign(t, x.half[i], absolute, negate);
    return x;
}

/* A constant is one float. */
static pair constant(gr_sm_translator *t) {
    return widen(t, gr_sm_constant(t, gr_sm_get_field(t, 34, 5), gr_sm_get_field(t, 20, 14), 0), ONE_FLOAT);
}

/* The top ten bits of each half. */
static pair immediate(gr_sm_translator *t) {
    uint32_t bits = gr_sm_get_field(t, 20, 10) << 6 | gr_sm_get_field(t, 30, 9) << 22 | gr_sm_get_field(t, 56, 1) << 31;
    return widen(t, gr_sm_bits(t, bits), BOTH_HALVES);
}

static pair immediate32(gr_sm_translator *t) {
    return widen(t, gr_sm_bits(t, gr_sm_get_field(t, 20, 32)), BOTH_HALVES);
}

/* The operands of the instructions that have two. */
static pair operand_a(gr_sm_translator *t, bool negate) {
    return with_sign(t, swizzled(t, 8, 47), gr_sm_has(t, 44), negate);
}

static pair operand_b(gr_sm_translator *t, bool absolute_constant, bool negate_constant) {
    if (is_register(t)) return with_sign(t, swizzled(t, 20, 28), gr_sm_has(t, 30), gr_sm_has(t, 31));
    if (t->in.form == GR_SM_FORM_IMMEDIATE) return immediate(t);
    return with_sign(t, constant(t), absolute_constant, negate_constant);
}

/* A float below the least normal half becomes a zero of its sign. */
static gr_value flush(gr_sm_translator *t, bool wanted, gr_value x) {
    if (!wanted || !x) return x;
    gr_value small = gr_sm_op2(t, GR_OP_LT, gr_sm_op1(t, GR_OP_ABS, x), gr_ir_float(t->ir, 0x1p-14f));
    return gr_sm_select(t, small, gr_sm_opk(t, GR_OP_AND, x, 0x80000000), x);
}

/* The product of two halves is exact as a float, and Knuth's two-sum gives the sum's error. An inexact sum is moved to
 * its odd neighbour, so that rounding it again, to a half, equals rounding once. A sum alone needs no such care. */
static gr_value fused(gr_sm_translator *t, gr_value a, gr_value b, gr_value c) {
    gr_value product = gr_sm_op2(t, GR_OP_MUL, a, b), sum = gr_sm_op2(t, GR_OP_ADD, product, c);
    gr_value from_c = gr_sm_op2(t, GR_OP_SUB, sum, product), from_product = gr_sm_op2(t, GR_OP_SUB, sum, from_c);
    gr_value error =
        gr_sm_op2(t, GR_OP_ADD, gr_sm_op2(t, GR_OP_SUB, product, from_product), gr_sm_op2(t, GR_OP_SUB, c, from_c));
    gr_value inexact = gr_sm_op2(t, GR_OP_LT, gr_sm_bits(t, 0), gr_sm_op1(t, GR_OP_ABS, error));
    gr_value too_large = gr_sm_opk(t, GR_OP_SAR, gr_sm_op2(t, GR_OP_XOR, sum, error), 31);
    return gr_sm_select(t, inexact, gr_sm_opk(t, GR_OP_OR, gr_sm_op2(t, GR_OP_IADD, sum, too_large), 1), sum);
}

static gr_value pack(gr_sm_translator *t, gr_value low, gr_value high) {
    return gr_sm_op2(t, GR_OP_OR, gr_sm_opk(t, GR_OP_AND, low, 0xffff), gr_sm_opk(t, GR_OP_SHL, high, 16));
}

/* a * b + c, without `b` for a sum and without `c` for a product. */
typedef struct arithmetic {
    pair a, b, c;
    uint32_t zero_mode;
    bool saturate;
} arithmetic;

static gr_value compute_half(gr_sm_translator *t, const arithmetic *x, uint32_t i) {
    gr_value a = flush(t, x->zero_mode, x->a.half[i]), b = flush(t, x->zero_mode, x->b.half[i]);
    gr_value c = flush(t, x->zero_mode, x->c.half[i]);
    if (x->zero_mode == GR_SM_FMZ) gr_sm_zero_factors(t, &a, &b);
    gr_value wide = b && c ? fused(t, a, b, c) : gr_sm_op2(t, b ? GR_OP_MUL : GR_OP_ADD, a, b ? b : c);
    gr_value half = gr_sm_op1(t, GR_OP_F2H, gr_sm_if(t, x->saturate, GR_OP_SATURATE, wide));
    if (!x->zero_mode) return half;
    return gr_sm_select(t, gr_sm_opk(t, GR_OP_AND, half, 0x7c00), half, gr_sm_opk(t, GR_OP_AND, half, 0x8000));
}

static void compute(gr_sm_translator *t, arithmetic x) {
    merge how = t->in.form == GR_SM_FORM_IMMEDIATE32 ? PACKED : (merge)gr_sm_get_field(t, 49, 2);
    gr_value low = how == INTO_HIGH ? register_at(t, 0) : compute_half(t, &x, 0);
    if (how == AS_FLOAT) {
        gr_sm_set_result(t, gr_sm_op1(t, GR_OP_H2F, low));
        return;
    }
    gr_value high = how == INTO_LOW ? gr_sm_opk(t, GR_OP_SHR, register_at(t, 0), 16) : compute_half(t, &x, 1);
    gr_sm_set_result(t, pack(t, low, high));
}

static bool saturates(const gr_sm_translator *t) { return gr_sm_has(t, place(t, 32, 52)); }

static void hadd2(gr_sm_translator *t) {
    compute(t, (arithmetic){.a = operand_a(t, gr_sm_has(t, 43)),
                            .c = operand_b(t, gr_sm_has(t, 54), gr_sm_has(t, 56)),
                            .zero_mode = gr_sm_has(t, 39),
                            .saturate = saturates(t)});
}

static void hadd2_32i(gr_sm_translator *t) {
    compute(t, (arithmetic){.a = with_sign(t, swizzled(t, 8, 53), false, gr_sm_has(t, 56)),
                            .c = immediate32(t),
                            .zero_mode = gr_sm_has(t, 55),
                            .saturate = saturates(t)});
}

static void hmul2(gr_sm_translator *t) {
    compute(t, (arithmetic){.a = operand_a(t, !is_register(t) && gr_sm_has(t, 43)),
                            .b = operand_b(t, gr_sm_has(t, 54), false),
                            .zero_mode = gr_sm_zero_mode(t, 39),
                            .saturate = saturates(t)});
}

static void hmul2_32i(gr_sm_translator *t) {
    compute(t, (arithmetic){.a = swizzled(t, 8, 53),
                            .b = immediate32(t),
                            .zero_mode = gr_sm_zero_mode(t, 55),
                            .saturate = saturates(t)});
}

static void hfma2(gr_sm_translator *t) {
    bool swapped = t->in.form == GR_SM_FORM_CONSTANT_C;
    pair third = swizzled(t, 39, place(t, 35, 53)), b;
    if (t->in.form == GR_SM_FORM_IMMEDIATE)
        b = immediate(t);
    else if (is_register(t))
        b = with_sign(t, swizzled(t, 20, 28), false, gr_sm_has(t, 31));
    else
        b = with_sign(t, swapped ? third : constant(t), false, gr_sm_has(t, 56));
    pair c = with_sign(t, swapped ? constant(t) : third, false, gr_sm_has(t, place(t, 30, 51)));
    compute(t, (arithmetic){swizzled(t, 8, 47), b, c, gr_sm_zero_mode(t, place(t, 37, 57)), saturates(t)});
}

/* It adds to its own destination. */
static void hfma2_32i(gr_sm_translator *t) {
    pair c = with_sign(t, widen(t, register_at(t, 0), BOTH_HALVES), false, gr_sm_has(t, 52));
    compute(t, (arithmetic){swizzled(t, 8, 53), immediate32(t), c, gr_sm_zero_mode(t, 55), false});
}

/* A boolean for each half. */
static pair test(gr_sm_translator *t, bool ftz, bool absolute_constant) {
    pair a = operand_a(t, gr_sm_has(t, 43)), b = operand_b(t, absolute_constant, gr_sm_has(t, 56)), holds;
    uint32_t which = gr_sm_get_field(t, place(t, 35, 49), 4);
    for (uint32_t i = 0; i < 2; i++) {
        gr_value passes = gr_sm_test_floats(t, which, flush(t, ftz, a.half[i]), flush(t, ftz, b.half[i]));
        holds.half[i] = gr_sm_combine(t, gr_sm_get_field(t, 45, 2), passes, gr_sm_last_predicate(t));
    }
    return holds;
}

static void hset2(gr_sm_translator *t) {
    enum { TWO_ONES = 0x3c003c00 };
    pair holds = test(t, gr_sm_has(t, place(t, 50, 54)), false);
    gr_value mask = pack(t, holds.half[0], holds.half[1]);
    gr_sm_set_result(t, gr_sm_has(t, place(t, 49, 53)) ? gr_sm_opk(t, GR_OP_AND, mask, TWO_ONES) : mask);
}

/* With H_AND, the predicates say whether both halves pass and whether they do not. */
static void hsetp2(gr_sm_translator *t) {
    pair holds = test(t, gr_sm_has(t, 6), gr_sm_has(t, 54));
    if (gr_sm_has(t, place(t, 49, 53))) {
        holds.half[0] = gr_sm_op2(t, GR_OP_AND, holds.half[0], holds.half[1]);
        holds.half[1] = gr_sm_op1(t, GR_OP_NOT, holds.half[0]);
    }
    gr_sm_set_predicate(t, gr_sm_get_field(t, 3, 3), holds.half[0]);
    gr_sm_set_predicate(t, gr_sm_get_field(t, 0, 3), holds.half[1]);
}

const gr_sm_rule gr_sm_half_rules[] = {
    {GR_SM_HADD2, hadd2, false},         {GR_SM_HADD2_32I, hadd2_32i, false}, {GR_SM_HMUL2, hmul2, false},
    {GR_SM_HMUL2_32I, hmul2_32i, false}, {GR_SM_HFMA2, hfma2, false},         {GR_SM_HFMA2_32I, hfma2_32i, false},
    {GR_SM_HSET2, hset2, false},         {GR_SM_HSETP2, hsetp2, false},       {GR_SM_UNKNOWN, NULL, false},
};
