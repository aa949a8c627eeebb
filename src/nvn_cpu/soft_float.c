#include "nvn_cpu/soft_float.h"

enum { ZERO_EXPONENT = -(1 << 20) };

typedef struct layout {
    uint32_t words, exponent_bits, fraction_bits;
    uint64_t nan;
} layout;

static const layout layouts[] = {
    [GR_SOFT_HALF] = {1, 5, 10, 0x7fff},
    [GR_SOFT_SINGLE] = {1, 8, 23, 0x7fffffff},
    [GR_SOFT_DOUBLE] = {2, 11, 52, UINT64_C(0xfff8000000000000)},
};

static uint32_t bias_of(const layout *f) { return (1U << (f->exponent_bits - 1)) - 1; }

/* The bits of its words that a significand leaves over. */
static uint32_t spare_bits(const layout *f) { return 32 * f->words - f->fraction_bits - 1; }

static uint32_t sign_bit(const layout *f) { return 1U << ((f->exponent_bits + f->fraction_bits) % 32); }

static gr_value either(gr_ir *ir, gr_value a, gr_value b) { return gr_ir_op2(ir, GR_OP_OR, a, b); }
static gr_value both(gr_ir *ir, gr_value a, gr_value b) { return gr_ir_op2(ir, GR_OP_AND, a, b); }
static gr_value inverse(gr_ir *ir, gr_value a) { return gr_ir_op1(ir, GR_OP_NOT, a); }
static gr_value top_word(gr_wide a) { return a.words[a.count - 1]; }
static gr_value is_zero(gr_ir *ir, gr_soft a) { return gr_ir_opk(ir, GR_OP_IEQ, top_word(a.significand), 0); }

static gr_soft normalize(gr_ir *ir, gr_soft a) {
    gr_value shift;
    a.significand = gr_wide_normalize(ir, a.significand, &shift);
    a.exponent = gr_ir_op2(ir, GR_OP_ISUB, a.exponent, shift);
    a.exponent = gr_ir_select(ir, top_word(a.significand), a.exponent, gr_ir_bits(ir, (uint32_t)ZERO_EXPONENT));
    return a;
}

gr_soft gr_soft_unpack(gr_ir *ir, gr_soft_format format, gr_wide bits) {
    const layout *f = &layouts[format];
    uint32_t top = f->words - 1, place = f->fraction_bits % 32, all = (1U << f->exponent_bits) - 1;
    gr_soft r = {.negative = gr_ir_opk(ir, GR_OP_INE, gr_ir_opk(ir, GR_OP_AND, bits.words[top], sign_bit(f)), 0)};
    gr_value field = gr_ir_opk(ir, GR_OP_AND, gr_ir_opk(ir, GR_OP_SHR, bits.words[top], place), all);
    bits.words[top] = gr_ir_opk(ir, GR_OP_AND, bits.words[top], (1U << place) - 1);
    r.infinite = gr_ir_opk(ir, GR_OP_IEQ, field, all);
    r.nan = both(ir, r.infinite, inverse(ir, gr_wide_is_zero(ir, bits)));

    gr_value hidden = gr_ir_opk(ir, GR_OP_SHL, gr_ir_opk(ir, GR_OP_UMIN, field, 1), place);
    bits.words[top] = either(ir, bits.words[top], hidden);
    r.significand = bits;
    r.exponent = gr_ir_opk(ir, GR_OP_IADD, gr_ir_opk(ir, GR_OP_UMAX, field, 1), spare_bits(f) - bias_of(f));
    return normalize(ir, r);
}

gr_soft gr_soft_from_integer(gr_ir *ir, gr_value negative, gr_wide magnitude) {
    gr_value no = gr_ir_bits(ir, 0);
    return normalize(ir, (gr_soft){negative, no, no, gr_ir_bits(ir, 32 * magnitude.count - 1), magnitude});
}

gr_soft gr_soft_product(gr_ir *ir, gr_soft a, gr_soft b) {
    gr_soft r = {.negative = gr_ir_op2(ir, GR_OP_XOR, a.negative, b.negative)};
    r.infinite = either(ir, a.infinite, b.infinite);
    gr_value zero = either(ir, is_zero(ir, a), is_zero(ir, b));
    r.nan = either(ir, either(ir, a.nan, b.nan), both(ir, r.infinite, zero));

    /* At most one leading bit is clear. With a zero, the sum of the exponents is still far below any other. */
    gr_wide whole = gr_wide_multiply(ir, a.significand, b.significand);
    gr_value full = gr_ir_opk(ir, GR_OP_SHR, top_word(whole), 31);
    r.significand = gr_wide_select(ir, full, whole, gr_wide_left(ir, whole, 1));
    r.exponent = gr_ir_op2(ir, GR_OP_IADD, gr_ir_op2(ir, GR_OP_IADD, a.exponent, b.exponent), full);
    return r;
}

/* Each term has at least eight zeros at its low end. So bits are lost only if the exponents are far apart, and then
 * little cancels, and the sticky bit stays below the place that is rounded. */
gr_soft gr_soft_sum(gr_ir *ir, gr_soft a, gr_soft b, gr_soft_rounding rounding) {
    uint32_t count = a.significand.count > b.significand.count ? a.significand.count : b.significand.count;
    gr_wide x = gr_wide_resize(ir, a.significand, count), y = gr_wide_resize(ir, b.significand, count);
    gr_value swap = gr_ir_select(ir, gr_ir_op2(ir, GR_OP_IEQ, a.exponent, b.exponent), gr_wide_less(ir, x, y),
                                 gr_ir_op2(ir, GR_OP_ILT, a.exponent, b.exponent));
    gr_value opposed = gr_ir_op2(ir, GR_OP_XOR, a.negative, b.negative);

    gr_soft r = {.infinite = either(ir, a.infinite, b.infinite)};
    r.nan = either(ir, either(ir, a.nan, b.nan), both(ir, opposed, both(ir, a.infinite, b.infinite)));
    r.exponent = gr_ir_opk(ir, GR_OP_IADD, gr_ir_op2(ir, GR_OP_IMAX, a.exponent, b.exponent), 1);
    gr_value distance = gr_ir_op2(ir, GR_OP_ISUB, r.exponent, gr_ir_op2(ir, GR_OP_IMIN, a.exponent, b.exponent));
    gr_wide larger = gr_wide_right(ir, gr_wide_select(ir, swap, y, x), 1);
    gr_wide smaller = gr_wide_right_sticky(ir, gr_wide_select(ir, swap, x, y), distance);
    r.significand = gr_wide_add(ir, larger, smaller, opposed);
    r = normalize(ir, r);

    gr_value zero_sign = gr_ir_op2(ir, rounding == GR_SOFT_DOWN ? GR_OP_OR : GR_OP_AND, a.negative, b.negative);
    r.negative = gr_ir_select(ir, top_word(r.significand), gr_ir_select(ir, swap, b.negative, a.negative), zero_sign);
    r.negative = gr_ir_select(ir, a.infinite, a.negative, gr_ir_select(ir, b.infinite, b.negative, r.negative));
    return r;
}

/* Whether a direction other than the nearest leads away from zero. */
static gr_value outwards(gr_ir *ir, gr_value negative, gr_soft_rounding rounding) {
    if (rounding == GR_SOFT_TO_ZERO) return gr_ir_bits(ir, 0);
    return rounding == GR_SOFT_DOWN ? negative : inverse(ir, negative);
}

/* `rest` is the fraction that follows `kept`, with the half in its top bit. */
static gr_wide round_off(gr_ir *ir, gr_value negative, gr_wide kept, gr_value rest, gr_soft_rounding rounding) {
    gr_value up;
    if (rounding == GR_SOFT_NEAREST) {
        gr_value odd = gr_ir_opk(ir, GR_OP_AND, kept.words[0], 1);
        up = gr_ir_op2(ir, GR_OP_ULT, gr_ir_bits(ir, 0x80000000), either(ir, rest, odd));
    } else {
        up = both(ir, gr_ir_opk(ir, GR_OP_INE, rest, 0), outwards(ir, negative, rounding));
    }
    return gr_wide_increment_if(ir, up, kept);
}

static gr_value exponent_above(gr_ir *ir, gr_soft a, uint32_t limit) {
    return gr_ir_op2(ir, GR_OP_ILT, gr_ir_bits(ir, limit), a.exponent);
}

gr_wide gr_soft_pack(gr_ir *ir, gr_soft_format format, gr_soft a, gr_soft_rounding rounding) {
    const layout *f = &layouts[format];
    uint32_t top = f->words - 1, least = 1 - bias_of(f);
    gr_value exponent = gr_ir_opk(ir, GR_OP_IMAX, a.exponent, least);
    gr_wide r = gr_wide_resize(ir, a.significand, f->words);
    r = gr_wide_right_sticky(ir, r, gr_ir_op2(ir, GR_OP_ISUB, exponent, a.exponent));
    gr_value rest = gr_ir_opk(ir, GR_OP_SHL, r.words[0], 32 - spare_bits(f));
    r = round_off(ir, a.negative, gr_wide_right(ir, r, spare_bits(f)), rest, rounding);

    /* The hidden bit adds one to the exponent's field, and a carry out of the rounding another. */
    gr_value field = gr_ir_opk(ir, GR_OP_SHL, gr_ir_opk(ir, GR_OP_ISUB, exponent, least), f->fraction_bits % 32);
    r.words[top] = gr_ir_op2(ir, GR_OP_IADD, r.words[top], field);

    uint64_t infinity = ((UINT64_C(1) << f->exponent_bits) - 1) << f->fraction_bits;
    gr_wide limit = gr_wide_constant(ir, f->words, infinity);
    if (rounding != GR_SOFT_NEAREST)
        limit = gr_wide_select(ir, either(ir, a.infinite, outwards(ir, a.negative, rounding)), limit,
                               gr_wide_constant(ir, f->words, infinity - 1));
    r = gr_wide_select(ir, either(ir, a.infinite, exponent_above(ir, a, bias_of(f))), limit, r);
    r.words[top] = either(ir, r.words[top], gr_ir_opk(ir, GR_OP_AND, a.negative, sign_bit(f)));
    return gr_wide_select(ir, a.nan, gr_wide_constant(ir, f->words, f->nan), r);
}

/* The rounded magnitude in 64 bits, if the exponent is at most 63. */
static gr_wide whole_magnitude(gr_ir *ir, gr_soft a, gr_soft_rounding rounding) {
    gr_value distance = gr_ir_op2(ir, GR_OP_ISUB, gr_ir_bits(ir, 63), a.exponent);
    gr_wide fixed = gr_wide_right_sticky(ir, gr_wide_resize(ir, a.significand, 3), distance);
    return round_off(ir, a.negative, (gr_wide){2, {fixed.words[1], fixed.words[2]}}, fixed.words[0], rounding);
}

gr_soft gr_soft_integral(gr_ir *ir, gr_soft a, gr_soft_rounding rounding) {
    gr_soft whole = gr_soft_from_integer(ir, a.negative, whole_magnitude(ir, a, rounding));
    gr_value large = exponent_above(ir, a, 63);
    a.significand = gr_wide_select(ir, large, gr_wide_resize(ir, a.significand, 2), whole.significand);
    a.exponent = gr_ir_select(ir, large, a.exponent, whole.exponent);
    return a;
}

gr_wide gr_soft_to_integer(gr_ir *ir, gr_soft a, uint32_t bits, bool is_signed, gr_soft_rounding rounding) {
    uint64_t greatest = UINT64_MAX >> (64 - bits + is_signed);
    gr_wide limit = gr_wide_select(ir, a.negative, gr_wide_constant(ir, 2, is_signed ? greatest + 1 : 0),
                                   gr_wide_constant(ir, 2, greatest));
    gr_wide magnitude = whole_magnitude(ir, a, rounding);
    gr_value beyond = either(ir, either(ir, a.infinite, exponent_above(ir, a, 63)), gr_wide_less(ir, limit, magnitude));
    return gr_wide_negate_if(ir, a.negative, gr_wide_select(ir, beyond, limit, magnitude));
}
