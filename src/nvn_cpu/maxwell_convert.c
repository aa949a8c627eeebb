/* Conversions to and from floats. What the IR can do in an operation or two, it does; the rest is in software. */
#include "nvn_cpu/maxwell_float.h"

/* By gr_soft_rounding. */
static const gr_op to_whole[] = {GR_OP_ROUND, GR_OP_FLOOR, GR_OP_CEIL, GR_OP_TRUNC};

/* Every type's field is the logarithm of its bytes. */
enum { RESULT_TYPE = 8, SOURCE_TYPE = 10 };

static gr_soft_format float_type(gr_sm_translator *t, uint32_t first) {
    uint32_t type = gr_sm_get_field(t, first, 2);
    if (type) return (gr_soft_format)type;
    gr_sm_refuse(t, "there are no 8-bit floats");
    return GR_SOFT_SINGLE;
}

/* A half widens exactly, so the source is a double in two words or else a float in one. */
static gr_wide float_source(gr_sm_translator *t, gr_soft_format format) {
    gr_wide x = {.count = 1};
    if (format == GR_SOFT_DOUBLE) {
        x = gr_sm_double_b(t);
    } else if (format == GR_SOFT_SINGLE) {
        x.words[0] = gr_sm_if(t, gr_sm_has(t, 44), GR_OP_FLUSH, gr_sm_float_b(t));
    } else {
        gr_value halves = gr_sm_integer_b(t);
        if (gr_sm_has(t, 41) && t->in.form != GR_SM_FORM_IMMEDIATE) halves = gr_sm_opk(t, GR_OP_SHR, halves, 16);
        x.words[0] = gr_sm_op1(t, GR_OP_H2F, halves);
    }
    x.words[x.count - 1] = gr_sm_sign(t, x.words[x.count - 1], gr_sm_has(t, 49), gr_sm_has(t, 45));
    return x;
}

static gr_soft unpack(gr_sm_translator *t, gr_wide x) {
    return gr_soft_unpack(t->ir, x.count == 2 ? GR_SOFT_DOUBLE : GR_SOFT_SINGLE, x);
}

/* As SATURATE does for a float. Read as unsigned, negative numbers and NaNs are above infinity. */
static gr_wide saturate_double(gr_ir *ir, gr_wide x) {
    gr_wide one = gr_wide_constant(ir, 2, UINT64_C(0x3ff) << 52),
            infinity = gr_wide_constant(ir, 2, UINT64_C(0x7ff) << 52);
    gr_wide held = gr_wide_select(ir, gr_wide_less(ir, x, one), x, one);
    return gr_wide_select(ir, gr_wide_less(ir, infinity, x), gr_wide_constant(ir, 2, 0), held);
}

static void finish_float(gr_sm_translator *t, gr_soft_format format, gr_wide x) {
    gr_sm_set_wide_result(t, x);
    if (!gr_sm_has(t, 47)) return;
    if (format == GR_SOFT_DOUBLE)
        gr_sm_set_float_flags(t, gr_sm_double_class(t, x));
    else
        gr_sm_set_float_flags(t, gr_sm_if(t, format == GR_SOFT_HALF, GR_OP_H2F, x.words[0]));
}

/* Between equal types the direction is that of a rounding to a whole number, if there is one. Saturating keeps the
 * order and 0 and 1 are exact, so it may come before the rounding. */
static void f2f(gr_sm_translator *t) {
    gr_soft_format from = float_type(t, SOURCE_TYPE), to = float_type(t, RESULT_TYPE);
    gr_soft_rounding rounding = gr_sm_rounding(t, 39);
    bool whole = from == to && gr_sm_has(t, 42);
    gr_wide x = float_source(t, from);
    if (gr_sm_has(t, 50) && x.count == 2)
        x = saturate_double(t->ir, x);
    else
        x.words[0] = gr_sm_if(t, gr_sm_has(t, 50), GR_OP_SATURATE, x.words[0]);

    if (from != GR_SOFT_DOUBLE && to != GR_SOFT_DOUBLE && (to >= from || rounding == GR_SOFT_NEAREST)) {
        x.words[0] = gr_sm_if(t, to == GR_SOFT_HALF, GR_OP_F2H, gr_sm_if(t, whole, to_whole[rounding], x.words[0]));
    } else if (from != to || whole) {
        gr_soft exact = unpack(t, x);
        x = gr_soft_pack(t->ir, to, whole ? gr_soft_integral(t->ir, exact, rounding) : exact, rounding);
        x.words[0] = gr_sm_if(t, to == GR_SOFT_SINGLE && gr_sm_has(t, 44), GR_OP_FLUSH, x.words[0]);
    }
    finish_float(t, to, x);
}

static gr_value float_to_integer(gr_sm_translator *t, gr_value x, uint32_t bits, bool is_signed) {
    gr_soft_rounding rounding = gr_sm_rounding(t, 39);
    x = gr_sm_op1(t, is_signed ? GR_OP_F2I : GR_OP_F2U,
                  gr_sm_if(t, rounding != GR_SOFT_TO_ZERO, to_whole[rounding], x));
    if (bits == 32) return x;
    uint32_t greatest = (1U << (bits - is_signed)) - 1;
    if (!is_signed) return gr_sm_opk(t, GR_OP_UMIN, x, greatest);
    return gr_sm_opk(t, GR_OP_IMAX, gr_sm_opk(t, GR_OP_IMIN, x, greatest), ~greatest);
}

/* NaN gives 0; but where either side has 64 bits, the result's top bit alone. */
static void f2i(gr_sm_translator *t) {
    uint32_t bits = 8U << gr_sm_get_field(t, RESULT_TYPE, 2);
    bool is_signed = gr_sm_has(t, 12);
    gr_wide x = float_source(t, float_type(t, SOURCE_TYPE));
    if (x.count == 1 && bits <= 32) {
        x.words[0] = float_to_integer(t, x.words[0], bits, is_signed);
    } else {
        gr_soft exact = unpack(t, x);
        gr_wide for_nan = gr_wide_constant(t->ir, 2, (is_signed ? UINT64_MAX : 1) << (bits - 1));
        x = gr_soft_to_integer(t->ir, exact, bits, is_signed, gr_sm_rounding(t, 39));
        x = gr_wide_select(t->ir, exact.nan, for_nan, x);
        x.count = bits == 64 ? 2 : 1;
    }
    gr_sm_set_wide_result(t, x);
    if (gr_sm_has(t, 47)) gr_sm_set_integer_flags(t, x);
}

/* A narrow integer starts at the byte that the instruction selects. */
static gr_wide integer_source(gr_sm_translator *t, uint32_t bits, bool is_signed) {
    if (bits == 64 && t->in.form != GR_SM_FORM_IMMEDIATE) return gr_sm_double_b(t);
    gr_value x = gr_sm_integer_b(t);
    if (bits == 64) return (gr_wide){2, {x, gr_sm_opk(t, GR_OP_SAR, x, 31)}};
    if (bits == 32) return (gr_wide){1, {x}};
    uint32_t first = 8 * gr_sm_get_field(t, 41, 2);
    if (first % bits) gr_sm_refuse(t, "a 16-bit integer cannot start at an odd byte");
    x = gr_sm_opk(t, GR_OP_SHL, x, 32 - bits - first);
    return (gr_wide){1, {gr_sm_opk(t, is_signed ? GR_OP_SAR : GR_OP_SHR, x, 32 - bits)}};
}

/* The absolute value and the negation are exact, and zero gives +0. */
static void i2f(gr_sm_translator *t) {
    gr_soft_format to = float_type(t, RESULT_TYPE);
    gr_soft_rounding rounding = gr_sm_rounding(t, 39);
    uint32_t bits = 8U << gr_sm_get_field(t, SOURCE_TYPE, 2);
    bool is_signed = gr_sm_has(t, 13), absolute = gr_sm_has(t, 49), negate = gr_sm_has(t, 45);
    gr_wide x = integer_source(t, bits, is_signed);
    gr_value zero = gr_sm_bits(t, 0);
    if (to == GR_SOFT_SINGLE && (bits < 32 || (bits == 32 && rounding == GR_SOFT_NEAREST))) {
        gr_value f = gr_sm_if(t, absolute, GR_OP_ABS, gr_sm_op1(t, is_signed ? GR_OP_I2F : GR_OP_U2F, x.words[0]));
        x.words[0] = negate ? gr_sm_op2(t, GR_OP_SUB, zero, f) : f;
    } else {
        gr_value negative = is_signed ? gr_sm_opk(t, GR_OP_SAR, x.words[x.count - 1], 31) : zero;
        x = gr_wide_negate_if(t->ir, negative, x);
        negative = gr_sm_if(t, negate, GR_OP_NOT, absolute ? zero : negative);
        negative = gr_sm_select(t, gr_wide_is_zero(t->ir, x), zero, negative);
        x = gr_soft_pack(t->ir, to, gr_soft_from_integer(t->ir, negative, x), rounding);
    }
    finish_float(t, to, x);
}

const gr_sm_rule gr_sm_convert_rules[] = {
    {GR_SM_F2F, f2f, false},
    {GR_SM_F2I, f2i, false},
    {GR_SM_I2F, i2f, false},
    {GR_SM_UNKNOWN, NULL, false},
};
