/* The arithmetic of evaluate.c as operations of a routine, bit for bit but for the bits of a NaN. */
#include "shader/polynomials.h"
#include "shader/routine.h"

#include <float.h>

/* Immediates of GR_X86_ROUND, and of GR_X86_PERMUTE for the sides of a quad. */
enum { NEAREST = 8, DOWN, UP, TOWARDS_ZERO };
enum { LEFT = 0xa0, RIGHT = 0xf5, UPPER = 0x44, LOWER = 0xee };

static gr_temp op1(gr_routine *r, gr_x86_op op, gr_temp a, uint32_t immediate) {
    return gr_routine_add(r, (gr_operation){.op = op, .args = {a}, .immediate = immediate});
}

static gr_temp op2(gr_routine *r, gr_x86_op op, gr_temp a, gr_temp b) { return gr_routine_do(r, op, a, b, 0); }
static gr_temp with_bits(gr_routine *r, gr_x86_op op, gr_temp a, uint32_t b) { return gr_routine_with(r, op, a, b); }
static gr_temp number(gr_routine *r, float x) { return gr_routine_bits(r, gr_float_bits(x)); }
static gr_temp with_float(gr_routine *r, gr_x86_op op, gr_temp a, float b) { return op2(r, op, a, number(r, b)); }
static gr_temp fused(gr_routine *r, gr_temp a, gr_temp b, gr_temp c) { return gr_routine_do(r, GR_DO_FMA, a, b, c); }
static gr_temp inverse(gr_routine *r, gr_temp a) { return with_bits(r, GR_X86_XOR, a, UINT32_MAX); }
static gr_temp nan_lanes(gr_routine *r, gr_temp x) { return op2(r, GR_X86_UNORDERED, x, x); }

static gr_temp choose(gr_routine *r, gr_temp mask, gr_temp yes, gr_temp no) {
    return gr_routine_do(r, GR_X86_BLEND, no, yes, mask);
}

static gr_temp fused_floats(gr_routine *r, gr_temp a, float b, float c) {
    gr_temp factor = number(r, b);
    return fused(r, a, factor, number(r, c));
}

static gr_temp horner(gr_routine *r, const float *terms, size_t count, gr_temp x) {
    gr_temp sum = number(r, terms[0]);
    for (size_t i = 1; i < count; i++) sum = fused(r, sum, x, number(r, terms[i]));
    return sum;
}

static bool is_constant(const gr_routine *r, gr_temp a) { return a && r->temps[a].home == GR_HOME_CONSTANT; }

/* As gr_extreme_f. The plain instruction serves against a constant that is neither zero nor NaN. */
static gr_temp extreme(gr_routine *r, gr_x86_op op, gr_temp a, gr_temp b) {
    if (is_constant(r, b) && (r->temps[b].source & ~GR_SIGN_BIT) - 1 < GR_INFINITY_BITS) return op2(r, op, a, b);
    a = choose(r, nan_lanes(r, a), b, a);
    b = choose(r, nan_lanes(r, b), a, b);
    gr_temp one_way = op2(r, op, a, b);
    return op2(r, op == GR_X86_MAX ? GR_X86_AND : GR_X86_OR, one_way, op2(r, op, b, a));
}

static gr_temp flush(gr_routine *r, gr_temp x) {
    gr_temp power = with_bits(r, GR_X86_AND, x, GR_SIGN_BIT | GR_INFINITY_BITS);
    return choose(r, with_float(r, GR_X86_EQ, power, 0.0f), power, x);
}

gr_temp gr_routine_exp2(gr_routine *r, gr_temp x, gr_bounds bounds) {
    bool usual = gr_is_within(bounds, -126.0f, 128.0f);
    gr_temp limited = usual ? x : with_float(r, GR_X86_MIN, x, 128.0f),
            rounded = with_float(r, GR_X86_ADD, limited, GR_ROUNDER);
    gr_temp f = op2(r, GR_X86_SUB, limited, with_float(r, GR_X86_SUB, rounded, GR_ROUNDER));
    gr_temp sum = horner(r, gr_exp2_terms, GR_COUNT_OF(gr_exp2_terms), f), power = fused(r, sum, f, number(r, 1.0f));
    power = op2(r, GR_X86_IADD, power, with_bits(r, GR_X86_SHL, rounded, 23));
    if (usual) return power;
    power = op2(r, GR_X86_AND_NOT, with_float(r, GR_X86_LT, x, -126.0f), power);
    return bounds.known ? power : op2(r, GR_X86_OR, power, nan_lanes(r, x));
}

static gr_temp logarithm_of_normal(gr_routine *r, gr_temp x) {
    gr_temp shifted = with_bits(r, GR_X86_ISUB, x, GR_SQRT_HALF_BITS);
    gr_temp f = with_bits(r, GR_X86_IADD, with_bits(r, GR_X86_AND, shifted, 0x7fffff), GR_SQRT_HALF_BITS);
    f = with_float(r, GR_X86_SUB, f, 1.0f);
    gr_temp whole = op1(r, GR_X86_TO_FLOAT, with_bits(r, GR_X86_SAR, shifted, 23), 0);
    return fused(r, horner(r, gr_log2_terms, GR_COUNT_OF(gr_log2_terms), f), f, whole);
}

gr_temp gr_routine_log2(gr_routine *r, gr_temp x, gr_bounds bounds) {
    if (gr_is_within(bounds, FLT_MIN, FLT_MAX)) return logarithm_of_normal(r, x);
    gr_temp zero = with_float(r, GR_X86_EQ, x, 0.0f);
    gr_temp usual = with_bits(r, GR_X86_IGT, with_bits(r, GR_X86_IADD, x, 0x00800000), 0x00ffffff);
    gr_routine_do(r, GR_DO_GIVE_UP_IF_ANY, op2(r, GR_X86_IEQ, usual, zero), 0, 0);
    gr_temp y = logarithm_of_normal(r, x);
    return choose(r, zero, gr_routine_bits(r, GR_INFINITY_BITS | GR_SIGN_BIT), y);
}

static gr_temp sine(gr_routine *r, gr_temp x, bool cosine) {
    gr_temp size = with_bits(r, GR_X86_AND, x, ~GR_SIGN_BIT);
    gr_temp angle = op2(r, GR_X86_AND, size, with_float(r, GR_X86_LT, size, GR_ANGLE_LIMIT));
    gr_temp quarters = fused_floats(r, angle, GR_QUARTERS_PER_RADIAN, GR_ROUNDER);
    gr_temp whole = with_float(r, GR_X86_SUB, quarters, GR_ROUNDER);
    for (size_t i = 0; i < GR_COUNT_OF(gr_quarter_turn_parts); i++)
        angle = fused(r, whole, number(r, gr_quarter_turn_parts[i]), angle);
    gr_temp s = op2(r, GR_X86_MUL, angle, angle);
    gr_temp odd = op2(r, GR_X86_MUL, horner(r, gr_sin_terms, GR_COUNT_OF(gr_sin_terms), s), s);
    odd = fused(r, odd, angle, angle);
    gr_temp even = horner(r, gr_cos_terms, GR_COUNT_OF(gr_cos_terms), s);
    even = fused(r, even, s, number(r, 1.0f));
    if (cosine) quarters = with_bits(r, GR_X86_IADD, quarters, 1);
    gr_temp y = choose(r, with_bits(r, GR_X86_SHL, quarters, 31), even, odd);
    gr_temp sign = with_bits(r, GR_X86_SHL, quarters, 30);
    y = op2(r, GR_X86_XOR, y, with_bits(r, GR_X86_AND, cosine ? sign : op2(r, GR_X86_XOR, sign, x), GR_SIGN_BIT));
    return op2(r, GR_X86_OR, y, with_bits(r, GR_X86_IGT, size, GR_INFINITY_BITS - 1));
}

static gr_temp derivative(gr_routine *r, gr_temp x, uint32_t from, uint32_t to) {
    gr_temp start = op1(r, GR_X86_PERMUTE, x, from);
    return op2(r, GR_X86_SUB, op1(r, GR_X86_PERMUTE, x, to), start);
}

static gr_temp shift(gr_routine *r, gr_x86_op op, gr_temp a, gr_temp b) {
    if (is_constant(r, b)) return with_bits(r, op, a, r->temps[b].source & 31);
    return op2(r, op, a, with_bits(r, GR_X86_AND, b, 31));
}

static gr_temp at_most(gr_routine *r, gr_x86_op least, gr_temp a, gr_temp b) {
    return op2(r, GR_X86_IEQ, op2(r, least, a, b), a);
}

/* The instruction gives the least integer for whatever is out of range. */
static gr_temp to_signed(gr_routine *r, gr_temp x) {
    gr_temp whole = op1(r, GR_X86_TRUNCATE, x, 0);
    whole = op2(r, GR_X86_XOR, whole, with_float(r, GR_X86_GE, x, 0x1p31f));
    return op2(r, GR_X86_AND, whole, op2(r, GR_X86_EQ, x, x));
}

static gr_temp to_unsigned(gr_routine *r, gr_temp x) {
    x = with_float(r, GR_X86_MAX, x, 0.0f);
    gr_temp low = op1(r, GR_X86_TRUNCATE, x, 0);
    gr_temp high = op1(r, GR_X86_TRUNCATE, with_float(r, GR_X86_SUB, x, 0x1p31f), 0);
    gr_temp whole = choose(r, low, op2(r, GR_X86_OR, low, high), low);
    return op2(r, GR_X86_OR, whole, with_float(r, GR_X86_GE, x, 0x1p32f));
}

/* Both halves convert exactly, so their sum is rounded once. */
static gr_temp from_unsigned(gr_routine *r, gr_temp a) {
    gr_temp high = op1(r, GR_X86_TO_FLOAT, with_bits(r, GR_X86_SHR, a, 16), 0);
    gr_temp low = op1(r, GR_X86_TO_FLOAT, with_bits(r, GR_X86_AND, a, 0xffff), 0);
    return fused(r, high, number(r, 65536.0f), low);
}

bool gr_routine_has_op(uint32_t opcode) {
    return opcode <= GR_OP_U2F && opcode != GR_OP_IMUL_HIGH && opcode != GR_OP_UMUL_HIGH &&
           (opcode < GR_OP_POPCOUNT || opcode > GR_OP_BIT_REVERSE);
}

/* Products, SATURATE and SELECT come to native_translate.c in other forms, and EXP2 and LOG2 with bounds. */
gr_temp gr_routine_operate(gr_routine *r, gr_op op, gr_temp a, gr_temp b) {
    static const gr_x86_op single[GR_OP_COUNT] = {
        [GR_OP_ADD] = GR_X86_ADD,   [GR_OP_SUB] = GR_X86_SUB,      [GR_OP_DIV] = GR_X86_DIV,
        [GR_OP_SQRT] = GR_X86_SQRT, [GR_OP_EQ] = GR_X86_EQ,        [GR_OP_NE] = GR_X86_NE,
        [GR_OP_LT] = GR_X86_LT,     [GR_OP_LE] = GR_X86_LE,        [GR_OP_IADD] = GR_X86_IADD,
        [GR_OP_ISUB] = GR_X86_ISUB, [GR_OP_IMUL] = GR_X86_IMUL,    [GR_OP_IMIN] = GR_X86_IMIN,
        [GR_OP_IMAX] = GR_X86_IMAX, [GR_OP_UMIN] = GR_X86_UMIN,    [GR_OP_UMAX] = GR_X86_UMAX,
        [GR_OP_AND] = GR_X86_AND,   [GR_OP_OR] = GR_X86_OR,        [GR_OP_XOR] = GR_X86_XOR,
        [GR_OP_IEQ] = GR_X86_IEQ,   [GR_OP_I2F] = GR_X86_TO_FLOAT,
    };
    switch (op) {
    case GR_OP_MIN: return extreme(r, GR_X86_MIN, a, b);
    case GR_OP_MAX: return extreme(r, GR_X86_MAX, a, b);
    case GR_OP_NEG: return with_bits(r, GR_X86_XOR, a, GR_SIGN_BIT);
    case GR_OP_ABS: return with_bits(r, GR_X86_AND, a, ~GR_SIGN_BIT);
    case GR_OP_FLUSH: return flush(r, a);
    case GR_OP_FLOOR: return op1(r, GR_X86_ROUND, a, DOWN);
    case GR_OP_CEIL: return op1(r, GR_X86_ROUND, a, UP);
    case GR_OP_TRUNC: return op1(r, GR_X86_ROUND, a, TOWARDS_ZERO);
    case GR_OP_ROUND: return op1(r, GR_X86_ROUND, a, NEAREST);
    case GR_OP_FRACT: return op2(r, GR_X86_SUB, a, op1(r, GR_X86_ROUND, a, DOWN));
    case GR_OP_RCP: return op2(r, GR_X86_DIV, number(r, 1.0f), a);
    case GR_OP_RSQRT: return gr_routine_operate(r, GR_OP_RCP, op1(r, GR_X86_SQRT, a, 0), 0);
    case GR_OP_SIN: return sine(r, a, false);
    case GR_OP_COS: return sine(r, a, true);
    case GR_OP_DDX: return derivative(r, a, LEFT, RIGHT);
    case GR_OP_DDY: return derivative(r, a, UPPER, LOWER);
    case GR_OP_NOT: return inverse(r, a);
    case GR_OP_SHL: return shift(r, GR_X86_SHL, a, b);
    case GR_OP_SHR: return shift(r, GR_X86_SHR, a, b);
    case GR_OP_SAR: return shift(r, GR_X86_SAR, a, b);
    case GR_OP_INE: return inverse(r, op2(r, GR_X86_IEQ, a, b));
    case GR_OP_ILT: return op2(r, GR_X86_IGT, b, a);
    case GR_OP_ILE: return at_most(r, GR_X86_IMIN, a, b);
    case GR_OP_ULT: return inverse(r, at_most(r, GR_X86_UMIN, b, a));
    case GR_OP_ULE: return at_most(r, GR_X86_UMIN, a, b);
    case GR_OP_F2I: return to_signed(r, a);
    case GR_OP_F2U: return to_unsigned(r, a);
    case GR_OP_U2F: return from_unsigned(r, a);
    default: return op2(r, single[op], a, b);
    }
}
