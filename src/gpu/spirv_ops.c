/* The IR's operations. The GPU does the arithmetic, at its own precision; special values follow docs/rules.md. */
#include "gpu/spirv_emitter.h"
#include "shader/evaluate.h"
#include "shader/polynomials.h"

enum { FLOATS, FLOAT_TEST, INTEGERS, INTEGER_TEST, TO_INTEGER, TO_FLOAT };

/* The instruction that does each operation, or the most of it. */
static const struct {
    uint16_t opcode;
    uint8_t shape;
} natives[GR_OP_COUNT] = {
    [GR_OP_ADD] = {SPV_F_ADD, FLOATS},
    [GR_OP_SUB] = {SPV_F_SUB, FLOATS},
    [GR_OP_MUL] = {SPV_F_MUL, FLOATS},
    [GR_OP_FMA] = {SPV_FMA, FLOATS},
    [GR_OP_DIV] = {SPV_F_DIV, FLOATS},
    [GR_OP_FLOOR] = {SPV_FLOOR, FLOATS},
    [GR_OP_CEIL] = {SPV_CEIL, FLOATS},
    [GR_OP_TRUNC] = {SPV_TRUNC, FLOATS},
    [GR_OP_ROUND] = {SPV_ROUND_EVEN, FLOATS},
    [GR_OP_SQRT] = {SPV_SQRT, FLOATS},
    [GR_OP_RSQRT] = {SPV_INVERSE_SQRT, FLOATS},
    [GR_OP_EXP2] = {SPV_EXP2, FLOATS},
    [GR_OP_LOG2] = {SPV_LOG2, FLOATS},
    [GR_OP_SIN] = {SPV_SIN, FLOATS},
    [GR_OP_COS] = {SPV_COS, FLOATS},
    [GR_OP_DDX] = {SPV_DPDX_FINE, FLOATS},
    [GR_OP_DDY] = {SPV_DPDY_FINE, FLOATS},
    [GR_OP_EQ] = {SPV_F_EQUAL, FLOAT_TEST},
    [GR_OP_LT] = {SPV_F_LESS, FLOAT_TEST},
    [GR_OP_LE] = {SPV_F_LESS_EQUAL, FLOAT_TEST},
    [GR_OP_IADD] = {SPV_I_ADD, INTEGERS},
    [GR_OP_ISUB] = {SPV_I_SUB, INTEGERS},
    [GR_OP_IMUL] = {SPV_I_MUL, INTEGERS},
    [GR_OP_IMIN] = {SPV_S_MIN, INTEGERS},
    [GR_OP_IMAX] = {SPV_S_MAX, INTEGERS},
    [GR_OP_UMIN] = {SPV_U_MIN, INTEGERS},
    [GR_OP_UMAX] = {SPV_U_MAX, INTEGERS},
    [GR_OP_AND] = {SPV_AND, INTEGERS},
    [GR_OP_OR] = {SPV_OR, INTEGERS},
    [GR_OP_XOR] = {SPV_XOR, INTEGERS},
    [GR_OP_NOT] = {SPV_NOT, INTEGERS},
    [GR_OP_SHL] = {SPV_SHIFT_LEFT, INTEGERS},
    [GR_OP_SHR] = {SPV_SHIFT_RIGHT, INTEGERS},
    [GR_OP_SAR] = {SPV_SHIFT_RIGHT_SIGNED, INTEGERS},
    [GR_OP_POPCOUNT] = {SPV_BIT_COUNT, INTEGERS},
    [GR_OP_LEADING_ZEROS] = {SPV_FIND_U_MSB, INTEGERS},
    [GR_OP_BIT_REVERSE] = {SPV_BIT_REVERSE, INTEGERS},
    [GR_OP_IEQ] = {SPV_I_EQUAL, INTEGER_TEST},
    [GR_OP_INE] = {SPV_I_NOT_EQUAL, INTEGER_TEST},
    [GR_OP_ILT] = {SPV_S_LESS, INTEGER_TEST},
    [GR_OP_ILE] = {SPV_S_LESS_EQUAL, INTEGER_TEST},
    [GR_OP_ULT] = {SPV_U_LESS, INTEGER_TEST},
    [GR_OP_ULE] = {SPV_U_LESS_EQUAL, INTEGER_TEST},
    [GR_OP_F2I] = {SPV_F_TO_S, TO_INTEGER},
    [GR_OP_F2U] = {SPV_F_TO_U, TO_INTEGER},
    [GR_OP_I2F] = {SPV_S_TO_F, TO_FLOAT},
    [GR_OP_U2F] = {SPV_U_TO_F, TO_FLOAT},
};

/* Drivers simplify x * 0, x + 0 and x - x, and so lose NaNs and the signs of zeros. An operand that might turn out to
 * be such a constant is mixed with a zero that they cannot see. */
static gr_id hide(gr_emitter *e, gr_id value, bool subtracted) {
    gr_spv_id about = gr_spv_about(&e->w, value);
    bool safe = about.constant ? about.bits << 1 != 0 : about.computed && !subtracted;
    return safe ? value : OP(XOR, value, e->hidden_zero);
}

static gr_id native(gr_emitter *e, gr_op op, gr_id a, gr_id b, gr_id c) {
    gr_spv_writer *w = &e->w;
    const gr_id types[][2] = {
        [FLOATS] = {w->float_type, w->float_type},
        [FLOAT_TEST] = {w->float_type, w->bool_type},
        [INTEGERS] = {w->uint_type, w->uint_type},
        [INTEGER_TEST] = {w->uint_type, w->bool_type},
        [TO_INTEGER] = {w->float_type, op == GR_OP_F2I ? w->int_type : w->uint_type},
        [TO_FLOAT] = {op == GR_OP_I2F ? w->int_type : w->uint_type, w->float_type},
    };
    uint32_t opcode = natives[op].opcode, shape = natives[op].shape, count = 1u + !!b + !!c;
    uint32_t words[] = {w->glsl, opcode - SPV_GLSL, a, b, c};
    for (uint32_t i = 0; i < count && shape == FLOATS; i++) words[2 + i] = hide(e, words[2 + i], op == GR_OP_SUB && i);
    for (uint32_t i = 0; i < count; i++) words[2 + i] = gr_spv_as(w, types[shape][0], words[2 + i]);
    gr_id result = opcode > SPV_GLSL ? gr_spv_do(w, SPV_EXT_INST, types[shape][1], words, 2 + count)
                                     : gr_spv_do(w, opcode, types[shape][1], words + 2, count);
    if (shape == FLOATS || shape == FLOAT_TEST) gr_spv_decorate(w, WORDS(result, SPV_NO_CONTRACTION));
    return shape == FLOATS ? gr_spv_computed(w, result) : result;
}

static bool is_constant(const gr_emitter *e, gr_id value, uint32_t bits) {
    gr_spv_id about = gr_spv_about(&e->w, value);
    return about.constant && about.bits == bits;
}

static bool is_boolean(const gr_emitter *e, gr_id value) {
    return gr_spv_about(&e->w, value).type == e->w.bool_type || is_constant(e, value, 0) ||
           is_constant(e, value, UINT32_MAX);
}

gr_id gr_spv_holds(gr_emitter *e, gr_id value) { return is_boolean(e, value) ? value : OP(INE, value, BITS(0)); }

static gr_id is_nan(gr_emitter *e, gr_id x) {
    return gr_spv_do(&e->w, SPV_IS_NAN, e->w.bool_type, WORDS(gr_spv_as(&e->w, e->w.float_type, x)));
}

static gr_id choose(gr_emitter *e, gr_id type, gr_id condition, gr_id a, gr_id b) {
    gr_spv_writer *w = &e->w;
    return gr_spv_do(w, SPV_SELECT, type,
                     WORDS(gr_spv_as(w, w->bool_type, condition), gr_spv_as(w, type, a), gr_spv_as(w, type, b)));
}

/* A SELECT whose NaN need not keep its payload. */
static gr_id choose_float(gr_emitter *e, gr_id condition, gr_id a, gr_id b) {
    return gr_spv_computed(&e->w, choose(e, e->w.float_type, condition, a, b));
}

static gr_id select_bits(gr_emitter *e, gr_id condition, gr_id a, gr_id b) {
    gr_spv_id about = gr_spv_about(&e->w, condition);
    if (about.constant) return about.bits ? a : b;
    if (gr_spv_about(&e->w, a).computed && gr_spv_about(&e->w, b).computed) return choose_float(e, condition, a, b);
    return choose(e, is_boolean(e, a) && is_boolean(e, b) ? e->w.bool_type : e->w.uint_type, condition, a, b);
}

static gr_id logic(gr_emitter *e, gr_op op, gr_id a, gr_id b) {
    static const uint32_t opcodes[] = {SPV_LOGICAL_AND, SPV_LOGICAL_OR, SPV_LOGICAL_NOT_EQUAL, SPV_LOGICAL_NOT};
    uint32_t neutral = op == GR_OP_AND ? UINT32_MAX : 0;
    bool unary = op == GR_OP_NOT;
    if (!unary && is_constant(e, a, neutral)) return b;
    if (!unary && is_constant(e, b, neutral)) return a;
    if (!is_boolean(e, a) || !(unary || is_boolean(e, b))) return native(e, op, a, b, 0);
    gr_id type = e->w.bool_type, args[] = {gr_spv_as(&e->w, type, a), unary ? 0 : gr_spv_as(&e->w, type, b)};
    return gr_spv_do(&e->w, opcodes[op - GR_OP_AND], type, args, unary ? 1 : 2);
}

static gr_id zero_wins(gr_emitter *e, gr_id a, gr_id b, gr_id product) {
    return OP(AND, OP(OR, OP(EQ, a, FLOAT(0)), OP(EQ, b, FLOAT(0))), is_nan(e, product));
}

/* Floats that are not NaN are ordered as these integers are, with -0 below +0, even where denormals are flushed. */
static gr_id ordered(gr_emitter *e, gr_id bits) { return OP(XOR, bits, OP(SHR, OP(SAR, bits, BITS(31)), BITS(1))); }

static gr_id extreme(gr_emitter *e, gr_op op, gr_id a, gr_id b) {
    gr_id x = ordered(e, a), y = ordered(e, b), better = op == GR_OP_MIN ? OP(ILT, x, y) : OP(ILT, y, x);
    return choose_float(e, OP(OR, is_nan(e, b), OP(AND, better, OP(NOT, is_nan(e, a)))), a, b);
}

static gr_id saturate(gr_emitter *e, gr_id a) {
    gr_id bits = gr_spv_as(&e->w, e->w.uint_type, a);
    return OP(SELECT, OP(ULE, bits, BITS(GR_INFINITY_BITS)), OP(UMIN, bits, FLOAT(1)), BITS(0));
}

/* SPIR-V leaves roots and logarithms undefined at zero and below. */
static gr_id of_positive(gr_emitter *e, gr_op op, gr_id a, gr_id at_zero, gr_id at_infinity) {
    gr_id others = choose_float(e, OP(EQ, a, FLOAT(0)), at_zero, BITS(GR_NAN_BITS));
    gr_id result = choose_float(e, OP(EQ, a, BITS(GR_INFINITY_BITS)), at_infinity, native(e, op, a, 0, 0));
    return choose_float(e, OP(LT, FLOAT(0), a), result, others);
}

static gr_id power_of_two(gr_emitter *e, gr_id a) {
    gr_id power = choose_float(e, OP(LT, a, FLOAT(-126)), FLOAT(0), native(e, GR_OP_EXP2, a, 0, 0));
    return choose_float(e, OP(LT, a, FLOAT(128)), power, OP(MUL, a, BITS(GR_INFINITY_BITS)));
}

/* GPUs promise little outside [-pi, pi], so whole turns are taken off first. The first two parts of a turn are short
 * enough for exact products, fused or not, up to 2^13 turns. */
static gr_id sine(gr_emitter *e, gr_op op, gr_id a) {
    static const float turn_parts[] = {0x1.92p+2f, 0x1.fb4p-10f, 0x1.4442d2p-22f};
    gr_id angle = choose_float(e, OP(LT, OP(ABS, a), FLOAT(GR_ANGLE_LIMIT)), a, OP(MUL, a, FLOAT(0)));
    gr_id turns = OP(ROUND, OP(MUL, angle, FLOAT(GR_QUARTERS_PER_RADIAN / 4))), rest = angle;
    for (size_t i = 0; i < GR_COUNT_OF(turn_parts); i++) rest = OP(FMA, turns, FLOAT(-turn_parts[i]), rest);
    gr_id at_zero = op == GR_OP_SIN ? angle : FLOAT(1);
    gr_id result = choose_float(e, is_nan(e, angle), angle, native(e, op, rest, 0, 0));
    return choose_float(e, OP(EQ, angle, FLOAT(0)), at_zero, result);
}

static gr_id to_signed(gr_emitter *e, gr_id a) {
    gr_id inside = OP(LT, OP(ABS, a), FLOAT(0x1p31f));
    gr_id outside = OP(SELECT, OP(LT, FLOAT(0), a), BITS(INT32_MAX), OP(AND, OP(LT, a, FLOAT(0)), BITS(GR_SIGN_BIT)));
    return OP(SELECT, inside, native(e, GR_OP_F2I, choose_float(e, inside, a, FLOAT(0)), 0, 0), outside);
}

static gr_id to_unsigned(gr_emitter *e, gr_id a) {
    gr_id above = OP(LE, FLOAT(0x1p32f), a), inside = OP(AND, OP(LT, FLOAT(0), a), OP(NOT, above));
    return OP(OR, native(e, GR_OP_F2U, choose_float(e, inside, a, FLOAT(0)), 0, 0), above);
}

/* GPUs round halves either way, so this is done by hand. Adding a half leaves a denormal's steps in the low bits. */
static gr_id to_half(gr_emitter *e, gr_id a) {
    gr_id size = OP(ABS, a), odd = OP(AND, OP(SHR, size, BITS(13)), BITS(1));
    gr_id normal = OP(UMIN, OP(SHR, OP(IADD, OP(IADD, size, BITS(0xfff - (112u << 23))), odd), BITS(13)), BITS(0x7c00));
    gr_id small = OP(ISUB, OP(ADD, size, FLOAT(0.5f)), FLOAT(0.5f));
    gr_id half =
        OP(OR, OP(SELECT, OP(ULT, size, BITS(113u << 23)), small, normal), OP(AND, OP(SHR, a, BITS(16)), BITS(0x8000)));
    return OP(SELECT, OP(ULT, BITS(GR_INFINITY_BITS), size), BITS(0x7fff), half);
}

static gr_id from_half(gr_emitter *e, gr_id a) {
    gr_id nan = OP(ULT, BITS(0x7c00), OP(AND, a, BITS(0x7fff)));
    return OP(SELECT, nan, BITS(GR_NAN_BITS), gr_spv_decode(e, GR_TYPE_FLOAT, a, 16));
}

static gr_id high_product(gr_emitter *e, gr_id a, gr_id b) {
    gr_spv_writer *w = &e->w;
    gr_id pair = gr_spv_declare(w, SPV_TYPE_STRUCT, 0, WORDS(w->uint_type, w->uint_type));
    gr_id product =
        gr_spv_do(w, SPV_U_MUL_EXTENDED, pair, WORDS(gr_spv_as(w, w->uint_type, a), gr_spv_as(w, w->uint_type, b)));
    return gr_spv_part(w, w->uint_type, product, 1);
}

static gr_id derivative(gr_emitter *e, gr_op op, gr_id a) {
    e->w.capabilities |= UINT64_C(1) << SPV_CAN_FINE_DERIVATIVES;
    return native(e, op, op == GR_OP_DDY && e->key->upside_down ? OP(NEG, a) : a, 0, 0);
}

static gr_id multiply_zero(gr_emitter *e, gr_id a, gr_id b, gr_id c) {
    gr_id product = OP(MUL, a, b), zero = zero_wins(e, a, b, product);
    if (!c) return choose_float(e, zero, FLOAT(0), product);
    return OP(FMA, choose_float(e, zero, FLOAT(0), a), choose_float(e, zero, FLOAT(0), b), c);
}

gr_id gr_spv_op(gr_emitter *e, gr_op op, const gr_id args[3]) {
    gr_id a = args[0], b = args[1], c = args[2];
    gr_spv_id x = gr_spv_about(&e->w, a), y = gr_spv_about(&e->w, b), z = gr_spv_about(&e->w, c);
    if (op == GR_OP_DDX || op == GR_OP_DDY) return derivative(e, op, a);
    if (x.constant && (!b || y.constant) && (!c || z.constant)) return BITS(gr_evaluate(op, x.bits, y.bits, z.bits));
    switch (op) {
    case GR_OP_MUL_ZERO:
    case GR_OP_FMA_ZERO: return multiply_zero(e, a, b, c);
    case GR_OP_MIN:
    case GR_OP_MAX: return extreme(e, op, a, b);
    case GR_OP_NEG: return OP(XOR, a, BITS(GR_SIGN_BIT));
    case GR_OP_ABS: return OP(AND, a, BITS(~GR_SIGN_BIT));
    case GR_OP_SATURATE: return saturate(e, a);
    case GR_OP_FLUSH: return OP(SELECT, OP(AND, a, BITS(GR_INFINITY_BITS)), a, OP(AND, a, BITS(GR_SIGN_BIT)));
    case GR_OP_FRACT: return OP(SUB, a, OP(FLOOR, a));
    case GR_OP_RCP: return OP(DIV, FLOAT(1), a);
    case GR_OP_SQRT: return of_positive(e, op, a, a, a);
    case GR_OP_RSQRT:
        return of_positive(e, op, a, OP(OR, OP(AND, a, BITS(GR_SIGN_BIT)), BITS(GR_INFINITY_BITS)), FLOAT(0));
    case GR_OP_LOG2: return of_positive(e, op, a, BITS(GR_SIGN_BIT | GR_INFINITY_BITS), a);
    case GR_OP_EXP2: return power_of_two(e, a);
    case GR_OP_SIN:
    case GR_OP_COS: return sine(e, op, a);
    case GR_OP_NE: return OP(NOT, OP(EQ, a, b));
    case GR_OP_UMUL_HIGH: return high_product(e, a, b);
    case GR_OP_IMUL_HIGH:
        return OP(ISUB, high_product(e, a, b),
                  OP(IADD, OP(AND, OP(SAR, a, BITS(31)), b), OP(AND, OP(SAR, b, BITS(31)), a)));
    case GR_OP_AND:
    case GR_OP_OR:
    case GR_OP_XOR:
    case GR_OP_NOT: return logic(e, op, a, b);
    case GR_OP_SHL:
    case GR_OP_SHR:
    case GR_OP_SAR: return is_constant(e, b, 0) ? a : native(e, op, a, OP(AND, b, BITS(31)), 0);
    case GR_OP_LEADING_ZEROS: return OP(ISUB, BITS(31), native(e, op, a, 0, 0));
    case GR_OP_SELECT: return select_bits(e, a, b, c);
    case GR_OP_F2I: return to_signed(e, a);
    case GR_OP_F2U: return to_unsigned(e, a);
    case GR_OP_F2H: return to_half(e, a);
    case GR_OP_H2F: return from_half(e, a);
    default: return native(e, op, a, b, c);
    }
}

gr_id gr_spv_quotient(gr_emitter *e, gr_id a, gr_id b) {
    gr_id type = e->w.uint_type;
    return gr_spv_do(&e->w, SPV_U_DIV, type, WORDS(gr_spv_as(&e->w, type, a), gr_spv_as(&e->w, type, b)));
}

gr_id gr_spv_compare(gr_emitter *e, gr_compare compare, gr_id a, gr_id b) {
    switch (compare) {
    case GR_COMPARE_NEVER: return BITS(0);
    case GR_COMPARE_LESS: return OP(LT, a, b);
    case GR_COMPARE_EQUAL: return OP(EQ, a, b);
    case GR_COMPARE_LESS_EQUAL: return OP(LE, a, b);
    case GR_COMPARE_GREATER: return OP(LT, b, a);
    case GR_COMPARE_NOT_EQUAL: return OP(NE, a, b);
    case GR_COMPARE_GREATER_EQUAL: return OP(LE, b, a);
    default: return BITS(UINT32_MAX);
    }
}

gr_id gr_spv_clamp(gr_emitter *e, gr_id x, gr_id low, gr_id high) { return OP(MIN, OP(MAX, x, low), high); }
