/* Instructions on 32-bit floats. */
#include "nvn_cpu/maxwell_float.h"

gr_value gr_sm_sign(gr_sm_translator *t, gr_value value, bool absolute, bool negate) {
    return gr_sm_if(t, negate, GR_OP_NEG, gr_sm_if(t, absolute, GR_OP_ABS, value));
}

uint32_t gr_sm_zero_mode(gr_sm_translator *t, uint32_t first) {
    uint32_t mode = gr_sm_get_field(t, first, 2);
    if (mode > GR_SM_FMZ) gr_sm_refuse(t, "FTZ and FMZ are both set");
    return mode;
}

void gr_sm_zero_factors(gr_sm_translator *t, gr_value *a, gr_value *b) {
    gr_value kept = gr_sm_op2(t, GR_OP_AND, gr_sm_opk(t, GR_OP_NE, *a, 0), gr_sm_opk(t, GR_OP_NE, *b, 0));
    *a = gr_sm_op2(t, GR_OP_AND, *a, kept);
    *b = gr_sm_op2(t, GR_OP_AND, *b, kept);
}

/* A test that accepts NaN is the opposite of one that does not. */
gr_value gr_sm_test_order(gr_sm_translator *t, uint32_t test, gr_sm_order order) {
    bool unordered = test & 8;
    uint32_t accepted = unordered ? ~test : test;
    const gr_value cases[] = {order.less, order.equal, order.greater};
    gr_value holds = 0;
    for (uint32_t i = 0; i < 3; i++)
        if (accepted >> i & 1) holds = holds ? gr_sm_op2(t, GR_OP_OR, holds, cases[i]) : cases[i];
    return gr_sm_if(t, unordered, GR_OP_NOT, holds ? holds : gr_sm_bits(t, 0));
}

gr_value gr_sm_test_floats(gr_sm_translator *t, uint32_t test, gr_value a, gr_value b) {
    enum { LE = 3, GE = 6, NEU = 13 };
    if (test == LE) return gr_sm_op2(t, GR_OP_LE, a, b);
    if (test == GE) return gr_sm_op2(t, GR_OP_LE, b, a);
    if (test == NEU) return gr_sm_op2(t, GR_OP_NE, a, b);
    gr_sm_order order = {gr_sm_op2(t, GR_OP_LT, a, b), gr_sm_op2(t, GR_OP_EQ, a, b), gr_sm_op2(t, GR_OP_LT, b, a)};
    return gr_sm_test_order(t, test, order);
}

static void set_flags(gr_sm_translator *t, gr_value zero, gr_value sign) {
    gr_sm_set_flag(t, GR_SM_ZF, zero);
    gr_sm_set_flag(t, GR_SM_SF, sign);
    gr_sm_set_flag(t, GR_SM_CF, gr_sm_bits(t, 0));
    gr_sm_set_flag(t, GR_SM_OF, gr_sm_bits(t, 0));
}

void gr_sm_set_float_flags(gr_sm_translator *t, gr_value value) {
    enum { LTU = 9, EQU = 10 };
    gr_value zero = gr_sm_bits(t, 0);
    set_flags(t, gr_sm_test_floats(t, EQU, value, zero), gr_sm_test_floats(t, LTU, value, zero));
}

void gr_sm_set_integer_flags(gr_sm_translator *t, gr_wide value) {
    set_flags(t, gr_wide_is_zero(t->ir, value), gr_sm_opk(t, GR_OP_ILT, value.words[value.count - 1], 0));
}

static gr_value join(gr_sm_translator *t, gr_value holds) {
    return gr_sm_combine(t, gr_sm_get_field(t, 45, 2), holds, gr_sm_last_predicate(t));
}

void gr_sm_finish_float_set(gr_sm_translator *t, gr_value holds) {
    gr_value result = join(t, holds);
    if (gr_sm_has(t, 52)) result = gr_sm_op2(t, GR_OP_AND, result, gr_ir_float(t->ir, 1.0f));
    gr_sm_set_result(t, result);
    if (gr_sm_has(t, 47)) gr_sm_set_integer_flags(t, (gr_wide){1, {result}});
}

void gr_sm_finish_float_setp(gr_sm_translator *t, gr_value holds) {
    gr_value first = join(t, holds), second = join(t, gr_sm_op1(t, GR_OP_NOT, holds));
    gr_sm_set_predicate(t, gr_sm_get_field(t, 3, 3), first);
    gr_sm_set_predicate(t, gr_sm_get_field(t, 0, 3), second);
}

/* a * b + c, without `b` for a sum and without `c` for a product. */
typedef struct arithmetic {
    gr_value a, b, c;
    uint32_t zero_mode;
    gr_soft_rounding rounding;
    bool saturate, flags;
} arithmetic;

static gr_soft unpack(gr_sm_translator *t, gr_value value) {
    return gr_soft_unpack(t->ir, GR_SOFT_SINGLE, (gr_wide){1, {value}});
}

static gr_value directed(gr_sm_translator *t, const arithmetic *x) {
    gr_soft exact = unpack(t, x->a);
    if (x->b) exact = gr_soft_product(t->ir, exact, unpack(t, x->b));
    if (x->c) exact = gr_soft_sum(t->ir, exact, unpack(t, x->c), x->rounding);
    return gr_soft_pack(t->ir, GR_SOFT_SINGLE, exact, x->rounding).words[0];
}

static gr_value nearest(gr_sm_translator *t, const arithmetic *x) {
    bool zero = x->zero_mode == GR_SM_FMZ;
    if (!x->b) return gr_sm_op2(t, GR_OP_ADD, x->a, x->c);
    if (!x->c) return gr_sm_op2(t, zero ? GR_OP_MUL_ZERO : GR_OP_MUL, x->a, x->b);
    return gr_ir_op3(t->ir, zero ? GR_OP_FMA_ZERO : GR_OP_FMA, x->a, x->b, x->c);
}

/* Compilers put FTZ on nearly all arithmetic, and flushing costs more than the operation. So vertex and fragment
 * shaders leave it to the comparison, conversion or MUFU that would tell a denormal from zero. Compute shaders, whose
 * results are read as bits, flush everywhere. */
static void compute(gr_sm_translator *t, arithmetic x) {
    bool plain = x.rounding == GR_SOFT_NEAREST;
    bool flush = x.zero_mode && (!plain || x.flags || t->source->stage == GR_STAGE_COMPUTE);
    x.a = gr_sm_if(t, flush, GR_OP_FLUSH, x.a);
    x.b = gr_sm_if(t, flush && x.b, GR_OP_FLUSH, x.b);
    x.c = gr_sm_if(t, flush && x.c, GR_OP_FLUSH, x.c);
    if (flush && x.zero_mode == GR_SM_FMZ) gr_sm_zero_factors(t, &x.a, &x.b);
    gr_value result = gr_sm_if(t, flush, GR_OP_FLUSH, plain ? nearest(t, &x) : directed(t, &x));
    result = gr_sm_if(t, x.saturate, GR_OP_SATURATE, result);
    gr_sm_set_result(t, result);
    if (x.flags) gr_sm_set_float_flags(t, result);
}

static gr_value signed_a(gr_sm_translator *t, uint32_t absolute, uint32_t negate) {
    return gr_sm_sign(t, gr_sm_a(t), gr_sm_has(t, absolute), gr_sm_has(t, negate));
}

static gr_value signed_b(gr_sm_translator *t, uint32_t absolute, uint32_t negate) {
    return gr_sm_sign(t, gr_sm_float_b(t), gr_sm_has(t, absolute), gr_sm_has(t, negate));
}

static gr_value negated(gr_sm_translator *t, uint32_t bit, gr_value value) {
    return gr_sm_if(t, gr_sm_has(t, bit), GR_OP_NEG, value);
}

static gr_value flushed(gr_sm_translator *t, uint32_t bit, gr_value value) {
    return gr_sm_if(t, gr_sm_has(t, bit), GR_OP_FLUSH, value);
}

void gr_sm_finish_add(gr_sm_translator *t, gr_value a, gr_value b, bool saturate) {
    compute(t, (arithmetic){.a = a,
                            .c = b,
                            .zero_mode = gr_sm_has(t, 44),
                            .rounding = gr_sm_rounding(t, 39),
                            .saturate = saturate,
                            .flags = gr_sm_has(t, 47)});
}

static void fadd(gr_sm_translator *t) {
    gr_value a = signed_a(t, 46, 48), b = signed_b(t, 49, 45);
    gr_sm_finish_add(t, a, b, gr_sm_has(t, 50));
}

static void fadd32i(gr_sm_translator *t) {
    compute(t, (arithmetic){.a = signed_a(t, 54, 56),
                            .c = signed_b(t, 57, 53),
                            .zero_mode = gr_sm_has(t, 55),
                            .flags = gr_sm_has(t, 52)});
}

static void fmul(gr_sm_translator *t) {
    static const float scales[8] = {1, 0.5f, 0.25f, 0.125f, 8, 4, 2};
    uint32_t scale = gr_sm_get_field(t, 41, 3);
    if (scale == 7) gr_sm_refuse(t, "scale 7 is not defined");
    gr_value a = gr_sm_a(t);
    if (scale) a = gr_sm_op2(t, GR_OP_MUL, a, gr_ir_float(t->ir, scales[scale]));
    compute(t, (arithmetic){.a = a,
                            .b = negated(t, 48, gr_sm_float_b(t)),
                            .zero_mode = gr_sm_zero_mode(t, 44),
                            .rounding = gr_sm_rounding(t, 39),
                            .saturate = gr_sm_has(t, 50),
                            .flags = gr_sm_has(t, 47)});
}

static void fmul32i(gr_sm_translator *t) {
    compute(t, (arithmetic){.a = gr_sm_a(t),
                            .b = gr_sm_float_b(t),
                            .zero_mode = gr_sm_zero_mode(t, 53),
                            .saturate = gr_sm_has(t, 55),
                            .flags = gr_sm_has(t, 52)});
}

static void ffma(gr_sm_translator *t) {
    compute(t, (arithmetic){.a = gr_sm_a(t),
                            .b = negated(t, 48, gr_sm_float_b(t)),
                            .c = negated(t, 49, gr_sm_c(t)),
                            .zero_mode = gr_sm_zero_mode(t, 53),
                            .rounding = gr_sm_rounding(t, 51),
                            .saturate = gr_sm_has(t, 50),
                            .flags = gr_sm_has(t, 47)});
}

/* It adds to its own destination. */
static void ffma32i(gr_sm_translator *t) {
    compute(t, (arithmetic){.a = gr_sm_a(t),
                            .b = negated(t, 56, gr_sm_float_b(t)),
                            .c = negated(t, 57, gr_sm_get(t, gr_sm_get_field(t, 0, 8))),
                            .zero_mode = gr_sm_zero_mode(t, 53),
                            .saturate = gr_sm_has(t, 55),
                            .flags = gr_sm_has(t, 52)});
}

/* Flushing keeps the order, so once after the choice is enough. */
static void fmnmx(gr_sm_translator *t) {
    gr_value a = signed_a(t, 46, 48), b = signed_b(t, 49, 45);
    gr_value least = gr_sm_op2(t, GR_OP_MIN, a, b), greatest = gr_sm_op2(t, GR_OP_MAX, a, b);
    gr_value result = gr_sm_select(t, gr_sm_last_predicate(t), least, greatest);
    if (gr_sm_has(t, 47) || t->source->stage == GR_STAGE_COMPUTE) result = flushed(t, 44, result);
    gr_sm_set_result(t, result);
    if (gr_sm_has(t, 47)) gr_sm_set_float_flags(t, result);
}

static gr_value test(gr_sm_translator *t, uint32_t flush, gr_value a, gr_value b) {
    return gr_sm_test_floats(t, gr_sm_get_field(t, 48, 4), flushed(t, flush, a), flushed(t, flush, b));
}

static void fset(gr_sm_translator *t) {
    gr_sm_finish_float_set(t, test(t, 55, signed_a(t, 54, 43), signed_b(t, 44, 53)));
}

static void fsetp(gr_sm_translator *t) {
    gr_sm_finish_float_setp(t, test(t, 47, signed_a(t, 7, 43), signed_b(t, 44, 6)));
}

static void fcmp(gr_sm_translator *t) {
    gr_value holds = test(t, 47, gr_sm_c(t), gr_sm_bits(t, 0));
    gr_sm_set_result(t, gr_sm_select(t, holds, gr_sm_a(t), gr_sm_float_b(t)));
}

static gr_value exponent_of(gr_sm_translator *t, gr_value value) {
    return gr_sm_opk(t, GR_OP_ISUB, gr_sm_opk(t, GR_OP_AND, gr_sm_opk(t, GR_OP_SHR, value, 23), 0xff), 127);
}

static gr_value outside(gr_sm_translator *t, gr_value value, int32_t least, int32_t greatest) {
    gr_value distance = gr_sm_opk(t, GR_OP_ISUB, value, (uint32_t)least);
    return gr_sm_op2(t, GR_OP_ULT, gr_sm_bits(t, (uint32_t)(greatest - least)), distance);
}

/* Whether a / b needs the long way: the short one needs the reciprocal, the quotient and the remainder to be normal. */
static void fchk(gr_sm_translator *t) {
    if (gr_sm_get_field(t, 39, 6)) gr_sm_refuse(t, "only the check for a division is defined");
    gr_value a = exponent_of(t, gr_sm_a(t)), b = exponent_of(t, gr_sm_float_b(t));
    gr_value hard = gr_sm_op2(t, GR_OP_OR, outside(t, a, -102, 127), outside(t, b, -125, 124));
    hard = gr_sm_op2(t, GR_OP_OR, hard, outside(t, gr_sm_op2(t, GR_OP_ISUB, a, b), -124, 126));
    gr_sm_set_predicate(t, gr_sm_get_field(t, 3, 3), hard);
}

/* Only MUFU reads the result, and the IR's functions reduce their own arguments. */
static void rro(gr_sm_translator *t) { gr_sm_set_result(t, signed_b(t, 49, 45)); }

/* MUFU always flushes; the table says where that can change a result. */
static void mufu(gr_sm_translator *t) {
    enum { RCP64H = 6, RSQ64H, LAST };
    static const struct {
        gr_op op;
        bool flush_in, flush_out;
    } functions[LAST + 1] = {
        {GR_OP_COS, false, false},          {GR_OP_SIN, true, false}, {GR_OP_EXP2, false, false},
        {GR_OP_LOG2, true, false},          {GR_OP_RCP, true, true},  {GR_OP_RSQRT, true, false},
        [LAST] = {GR_OP_SQRT, true, false},
    };
    uint32_t which = gr_sm_get_field(t, 20, 4);
    gr_value x = signed_a(t, 46, 48);
    if (which > LAST) {
        gr_sm_refuse(t, "function %u is not defined", (unsigned)which);
    } else if (which == RCP64H || which == RSQ64H) {
        gr_sm_set_result(t, gr_sm_double_estimate(t, x, which == RSQ64H));
    } else {
        x = gr_sm_op1(t, functions[which].op, gr_sm_if(t, functions[which].flush_in, GR_OP_FLUSH, x));
        x = gr_sm_if(t, functions[which].flush_out, GR_OP_FLUSH, x);
        gr_sm_set_result(t, gr_sm_if(t, gr_sm_has(t, 50), GR_OP_SATURATE, x));
    }
}

const gr_sm_rule gr_sm_float_rules[] = {
    {GR_SM_FADD, fadd, false},       {GR_SM_FADD32I, fadd32i, false}, {GR_SM_FMUL, fmul, false},
    {GR_SM_FMUL32I, fmul32i, false}, {GR_SM_FFMA, ffma, false},       {GR_SM_FFMA32I, ffma32i, false},
    {GR_SM_FMNMX, fmnmx, false},     {GR_SM_FSET, fset, false},       {GR_SM_FSETP, fsetp, false},
    {GR_SM_FCMP, fcmp, false},       {GR_SM_FCHK, fchk, false},       {GR_SM_RRO, rro, false},
    {GR_SM_MUFU, mufu, false},       {GR_SM_UNKNOWN, NULL, false},
};
