/* I2I and the video instructions. They take a byte, a half or the whole of each operand, work exactly, and may then
 * saturate. The rules are those of PTX's vadd, vmad, vset and so on. */
#include "nvn_cpu/maxwell_integer.h"
#include "nvn_cpu/soft_wide.h"

/* Exact results are signed numbers of two words. */
enum { LOW, HIGH };

static gr_wide pair(gr_value low, gr_value high) { return (gr_wide){2, {low, high}}; }

static gr_wide widen(gr_sm_translator *t, gr_value value, bool is_signed) {
    return pair(value, is_signed ? gr_sm_opk(t, GR_OP_SAR, value, 31) : gr_sm_bits(t, 0));
}

static gr_wide wide_constant(gr_sm_translator *t, int64_t value) { return gr_wide_constant(t->ir, 2, (uint64_t)value); }
static gr_wide wide_negate(gr_sm_translator *t, gr_wide a) { return gr_wide_negate_if(t->ir, gr_sm_bits(t, ~0u), a); }

static gr_value wide_less(gr_sm_translator *t, gr_wide a, gr_wide b) {
    a.words[HIGH] = gr_sm_opk(t, GR_OP_XOR, a.words[HIGH], 0x80000000u);
    b.words[HIGH] = gr_sm_opk(t, GR_OP_XOR, b.words[HIGH], 0x80000000u);
    return gr_wide_less(t->ir, a, b);
}

static gr_wide wide_extreme(gr_sm_translator *t, bool maximum, gr_wide a, gr_wide b) {
    return gr_wide_select(t->ir, wide_less(t, a, b), maximum ? b : a, maximum ? a : b);
}

static gr_wide wide_abs(gr_sm_translator *t, gr_wide a) {
    return gr_wide_negate_if(t->ir, gr_sm_opk(t, GR_OP_SAR, a.words[HIGH], 31), a);
}

static gr_wide saturate(gr_sm_translator *t, gr_wide value, uint32_t bits, bool is_signed) {
    int64_t end = INT64_C(1) << (is_signed ? bits - 1 : bits);
    value = wide_extreme(t, true, value, wide_constant(t, is_signed ? -end : 0));
    return wide_extreme(t, false, value, wide_constant(t, end - 1));
}

/* A narrow result that does not saturate keeps only its own bits. */
void gr_sm_i2i(gr_sm_translator *t) {
    uint32_t to = 8u << gr_sm_get_field(t, 8, 2), from = 8u << gr_sm_get_field(t, 10, 2);
    uint32_t first = 8 * gr_sm_get_field(t, 41, 2);
    if (to > 32 || from > 32 || first % from) {
        gr_sm_refuse(t, "%" PRIu32 " bits at bit %" PRIu32 " cannot be converted to %" PRIu32, from, first, to);
        return;
    }
    bool from_signed = gr_sm_has(t, 13);
    gr_wide value = widen(t, gr_sm_extract(t, gr_sm_integer_b(t), first, from, from_signed), from_signed);
    if (gr_sm_has(t, 49)) value = wide_abs(t, value);
    if (gr_sm_has(t, 45)) value = wide_negate(t, value);
    gr_value result = gr_sm_has(t, 50) ? saturate(t, value, to, gr_sm_has(t, 12)).words[LOW]
                                       : gr_sm_extract(t, value.words[LOW], 0, to, false);
    gr_sm_finish_logic(t, result, false);
}

/* Parts 0 to 3 are bytes, 4 and 5 halves, and 6 the word. */
static gr_wide part_of(gr_sm_translator *t, gr_value word, uint32_t part, bool is_signed) {
    if (part == 7) gr_sm_refuse(t, "part 7 of an operand does not exist");
    if (part < 4) word = gr_sm_extract(t, word, 8 * part, 8, is_signed);
    if (part == 4 || part == 5) word = gr_sm_extract(t, word, 16 * (part - 4), 16, is_signed);
    return widen(t, word, is_signed);
}

static gr_wide operand_a(gr_sm_translator *t) {
    return part_of(t, gr_sm_a(t), gr_sm_get_field(t, 36, 3), gr_sm_has(t, 48));
}

/* A register, or an immediate of 16 bits. The count of a shift is unsigned. */
static gr_wide operand_b(gr_sm_translator *t) {
    bool is_signed = gr_sm_has(t, 49) && t->in.op != GR_SM_VSHL && t->in.op != GR_SM_VSHR;
    if (!gr_sm_has(t, 50)) return part_of(t, gr_sm_bits(t, gr_sm_get_field(t, 20, 16)), 4, is_signed);
    return part_of(t, gr_sm_get(t, gr_sm_get_field(t, 20, 8)), gr_sm_get_field(t, 28, 3), is_signed);
}

static gr_value operand_c(gr_sm_translator *t) { return gr_sm_get(t, gr_sm_get_field(t, 39, 8)); }

static void set_video_result(gr_sm_translator *t, gr_value result) {
    if (gr_sm_sets_flags(t)) gr_sm_refuse(t, "the flags (.CC) of a video instruction are not supported");
    gr_sm_set_result(t, result);
}

/* The second stage merges the result into a part of c, or joins it with c. Saturation is to the size of that part. */
static void finish(gr_sm_translator *t, gr_wide value, bool saturated, bool is_signed) {
    enum { MERGES = 4, ACC = MERGES, MIN, MAX };
    static const struct { uint32_t first, bits; } parts[MERGES] = {{16, 16}, {0, 16}, {0, 8}, {16, 8}};
    uint32_t stage = gr_sm_get_field(t, 51, 3), bits = stage < MERGES ? parts[stage].bits : 32;
    if (saturated) value = saturate(t, value, bits, is_signed);
    gr_value c = operand_c(t), result = value.words[LOW];
    if (stage < MERGES) {
        gr_value mask = gr_sm_bits(t, ((1u << bits) - 1) << parts[stage].first);
        result = gr_sm_merge(t, mask, gr_sm_shift_by(t, GR_OP_SHL, result, parts[stage].first), c);
    }
    if (stage == ACC) result = gr_sm_op2(t, GR_OP_IADD, result, c);
    if (stage == MIN || stage == MAX) result = wide_extreme(t, stage == MAX, value, widen(t, c, is_signed)).words[LOW];
    set_video_result(t, result);
}

static void finish_arithmetic(gr_sm_translator *t, gr_wide value) {
    finish(t, value, gr_sm_has(t, 55), gr_sm_has(t, 54));
}

/* `signs`: 1 negates b, 2 negates a, and 3 adds one. */
static gr_wide signed_sum(gr_sm_translator *t, uint32_t signs, gr_wide a, gr_wide b) {
    if (signs == 2) a = wide_negate(t, a);
    if (signs == 3) a = gr_wide_increment_if(t->ir, gr_sm_bits(t, ~0u), a);
    return gr_wide_add(t->ir, a, b, gr_sm_bits(t, signs == 1 ? ~0u : 0));
}

void gr_sm_vadd(gr_sm_translator *t) {
    gr_wide a = operand_a(t), b = operand_b(t);
    finish_arithmetic(t, signed_sum(t, gr_sm_get_field(t, 56, 2), a, b));
}

void gr_sm_vabsdiff(gr_sm_translator *t) {
    gr_wide a = operand_a(t), b = operand_b(t);
    finish_arithmetic(t, wide_abs(t, signed_sum(t, 1, a, b)));
}

/* Each nibble of an order names a byte of b:a. The lanes of the mask replace their bytes of c, or are added to it. */
void gr_sm_vabsdiff4(gr_sm_translator *t) {
    enum { A_ORDERS = 14, B_ORDERS = 11, B_IMMEDIATE = 15 };
    static const uint16_t a_orders[A_ORDERS] = {0x0000, 0x1111, 0x2222, 0x3333, 0x3210, 0x4321, 0x5432,
                                                0x6543, 0x3201, 0x3012, 0x0213, 0x3120, 0x1230, 0x2310};
    static const uint16_t b_orders[B_ORDERS] = {0x4444, 0x5555, 0x6666, 0x7777, 0x7654, 0x6543,
                                                0x5432, 0x4321, 0x4567, 0x6745, 0x5476};
    uint32_t a_order = gr_sm_get_field(t, 32, 4), b_order = gr_sm_get_field(t, 28, 4), b = gr_sm_get_field(t, 20, 8);
    uint32_t mask = gr_sm_get_field(t, 51, 2) | gr_sm_get_field(t, 36, 2) << 2;
    bool immediate = b_order == B_IMMEDIATE;
    if (a_order >= A_ORDERS || (b_order >= B_ORDERS && !immediate) || gr_sm_has(t, 54)) {
        gr_sm_refuse(t, "its order of bytes or its second stage does not exist");
        return;
    }
    const uint32_t orders[] = {a_orders[a_order], b_orders[immediate ? 0 : b_order]};
    const gr_value words[] = {gr_sm_a(t), immediate ? gr_sm_bits(t, b * 0x01010101) : gr_sm_get(t, b)};
    gr_value result = operand_c(t);
    for (uint32_t lane = 0; lane < 4; lane++) {
        if (!(mask >> lane & 1)) continue;
        gr_value bytes[2];
        for (uint32_t i = 0; i < 2; i++) {
            uint32_t byte = orders[i] >> 4 * lane & 7;
            bytes[i] = gr_sm_extract(t, words[byte / 4], 8 * (byte % 4), 8, gr_sm_has(t, 48 + i));
        }
        gr_value size = wide_abs(t, widen(t, gr_sm_op2(t, GR_OP_ISUB, bytes[0], bytes[1]), true)).words[LOW];
        if (gr_sm_has(t, 50)) size = gr_sm_opk(t, GR_OP_UMIN, size, gr_sm_has(t, 38) ? INT8_MAX : UINT8_MAX);
        gr_value merged =
            gr_sm_merge(t, gr_sm_bits(t, 0xffu << 8 * lane), gr_sm_shift_by(t, GR_OP_SHL, size, 8 * lane), result);
        result = gr_sm_has(t, 53) ? gr_sm_op2(t, GR_OP_IADD, result, size) : merged;
    }
    set_video_result(t, result);
}

void gr_sm_vmnmx(gr_sm_translator *t) {
    gr_wide a = operand_a(t), b = operand_b(t);
    finish_arithmetic(t, wide_extreme(t, gr_sm_has(t, 56), a, b));
}

/* The count is at most 32, or with .W taken modulo 32. A left shift keeps 34 bits, of which the top is the sign. */
void gr_sm_vshift(gr_sm_translator *t) {
    gr_wide a = operand_a(t), shifted = a, whole;
    gr_value count = operand_b(t).words[LOW];
    if (gr_sm_has(t, 49)) count = gr_sm_opk(t, GR_OP_AND, count, 31);
    if (t->in.op == GR_SM_VSHR) {
        shifted = pair(gr_sm_op2(t, gr_sm_has(t, 48) ? GR_OP_SAR : GR_OP_SHR, a.words[LOW], count), a.words[HIGH]);
        whole = pair(a.words[HIGH], a.words[HIGH]);
    } else {
        gr_value factor = gr_sm_op2(t, GR_OP_SHL, gr_sm_bits(t, 1), count);
        shifted.words[LOW] = gr_sm_op2(t, GR_OP_SHL, a.words[LOW], count);
        shifted.words[HIGH] = gr_sm_multiply_high(t, a.words[LOW], gr_sm_has(t, 48), factor, false);
        whole = pair(gr_sm_bits(t, 0), a.words[LOW]);
    }
    shifted = gr_wide_select(t->ir, gr_sm_opk(t, GR_OP_ULT, count, 32), shifted, whole);
    shifted.words[HIGH] = gr_sm_extract(t, shifted.words[HIGH], 0, 2, true);
    finish_arithmetic(t, shifted);
}

/* The result is unsigned only if both factors are and nothing is negated. */
void gr_sm_vmad(gr_sm_translator *t) {
    static const uint32_t shifts[] = {0, 7, 15, 0};
    uint32_t signs = gr_sm_get_field(t, 53, 2), scale = gr_sm_get_field(t, 51, 2), shift = shifts[scale];
    bool a_signed = gr_sm_has(t, 48), b_signed = gr_sm_has(t, 49);
    bool is_signed = a_signed || b_signed || signs == 1 || signs == 2;
    if (scale == 3) gr_sm_refuse(t, "scale 3 does not exist");
    gr_value a = operand_a(t).words[LOW], b = operand_b(t).words[LOW], low = gr_sm_op2(t, GR_OP_IMUL, a, b);
    gr_wide product = pair(low, gr_sm_multiply_high(t, a, a_signed, b, b_signed));
    gr_wide sum = signed_sum(t, signs, product, widen(t, operand_c(t), is_signed));
    if (shift) {
        gr_value entering = gr_sm_opk(t, GR_OP_SHL, sum.words[HIGH], 32 - shift);
        sum.words[LOW] = gr_sm_or(t, entering, gr_sm_opk(t, GR_OP_SHR, sum.words[LOW], shift));
        sum.words[HIGH] = gr_sm_opk(t, is_signed ? GR_OP_SAR : GR_OP_SHR, sum.words[HIGH], shift);
    }
    gr_value result = sum.words[LOW];
    if (gr_sm_has(t, 55))
        result = is_signed ? saturate(t, sum, 32, true).words[LOW]
                           : gr_sm_or(t, result, gr_sm_opk(t, GR_OP_INE, sum.words[HIGH], 0));
    set_video_result(t, result);
}

static gr_value compare(gr_sm_translator *t, uint32_t comparison) {
    gr_wide a = operand_a(t), b = operand_b(t);
    gr_value same_low = gr_sm_op2(t, GR_OP_IEQ, a.words[LOW], b.words[LOW]);
    gr_value equal = gr_sm_and(t, same_low, gr_sm_op2(t, GR_OP_IEQ, a.words[HIGH], b.words[HIGH]));
    return gr_sm_relation(t, comparison, wide_less(t, a, b), equal);
}

void gr_sm_vset(gr_sm_translator *t) {
    gr_value holds = gr_sm_opk(t, GR_OP_AND, compare(t, gr_sm_get_field(t, 54, 3)), 1);
    finish(t, widen(t, holds, false), false, false);
}

void gr_sm_vsetp(gr_sm_translator *t) {
    gr_value holds = compare(t, gr_sm_get_field(t, 43, 2) | gr_sm_get_field(t, 47, 1) << 2);
    gr_sm_finish_setp(t, holds, gr_sm_not(t, holds));
}
