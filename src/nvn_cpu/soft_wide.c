#include "nvn_cpu/soft_wide.h"

gr_wide gr_wide_constant(gr_ir *ir, uint32_t count, uint64_t value) {
    gr_wide r = {.count = count};
    for (uint32_t i = 0; i < count; i++, value >>= 32) r.words[i] = gr_ir_bits(ir, (uint32_t)value);
    return r;
}

gr_wide gr_wide_select(gr_ir *ir, gr_value condition, gr_wide a, gr_wide b) {
    for (uint32_t i = 0; i < a.count; i++) a.words[i] = gr_ir_select(ir, condition, a.words[i], b.words[i]);
    return a;
}

gr_value gr_wide_is_zero(gr_ir *ir, gr_wide a) {
    gr_value any = a.words[0];
    for (uint32_t i = 1; i < a.count; i++) any = gr_ir_op2(ir, GR_OP_OR, any, a.words[i]);
    return gr_ir_opk(ir, GR_OP_IEQ, any, 0);
}

gr_value gr_wide_less(gr_ir *ir, gr_wide a, gr_wide b) {
    gr_value less = gr_ir_op2(ir, GR_OP_ULT, a.words[0], b.words[0]);
    for (uint32_t i = 1; i < a.count; i++) {
        gr_value equal = gr_ir_op2(ir, GR_OP_IEQ, a.words[i], b.words[i]);
        less = gr_ir_select(ir, equal, less, gr_ir_op2(ir, GR_OP_ULT, a.words[i], b.words[i]));
    }
    return less;
}

/* A boolean is -1, so subtracting a carry adds it. */
gr_wide gr_wide_add(gr_ir *ir, gr_wide a, gr_wide b, gr_value subtract) {
    gr_value carry = subtract;
    for (uint32_t i = 0; i < a.count; i++) {
        gr_value part = gr_ir_op2(ir, GR_OP_IADD, a.words[i], gr_ir_op2(ir, GR_OP_XOR, b.words[i], subtract));
        gr_value wrapped = gr_ir_op2(ir, GR_OP_ULT, part, a.words[i]);
        a.words[i] = gr_ir_op2(ir, GR_OP_ISUB, part, carry);
        carry = gr_ir_op2(ir, GR_OP_OR, wrapped, gr_ir_op2(ir, GR_OP_ULT, a.words[i], part));
    }
    return a;
}

gr_wide gr_wide_increment_if(gr_ir *ir, gr_value condition, gr_wide a) {
    for (uint32_t i = 0; i < a.count; i++) {
        a.words[i] = gr_ir_op2(ir, GR_OP_ISUB, a.words[i], condition);
        condition = gr_ir_op2(ir, GR_OP_AND, condition, gr_ir_opk(ir, GR_OP_IEQ, a.words[i], 0));
    }
    return a;
}

gr_wide gr_wide_negate_if(gr_ir *ir, gr_value condition, gr_wide a) {
    for (uint32_t i = 0; i < a.count; i++) a.words[i] = gr_ir_op2(ir, GR_OP_XOR, a.words[i], condition);
    return gr_wide_increment_if(ir, condition, a);
}

/* Adds a word to `*low`, and its carry to `*high`. */
static void accumulate(gr_ir *ir, gr_value *low, gr_value *high, gr_value word) {
    *low = gr_ir_op2(ir, GR_OP_IADD, *low, word);
    *high = gr_ir_op2(ir, GR_OP_ISUB, *high, gr_ir_op2(ir, GR_OP_ULT, *low, word));
}

gr_wide gr_wide_multiply(gr_ir *ir, gr_wide a, gr_wide b) {
    gr_wide r = {.count = a.count + b.count};
    for (uint32_t i = 0; i < a.count; i++) {
        gr_value carry = 0;
        for (uint32_t j = 0; j < b.count; j++) {
            gr_value low = gr_ir_op2(ir, GR_OP_IMUL, a.words[i], b.words[j]);
            gr_value high = gr_ir_op2(ir, GR_OP_UMUL_HIGH, a.words[i], b.words[j]);
            if (i > 0) accumulate(ir, &low, &high, r.words[i + j]);
            if (j > 0) accumulate(ir, &low, &high, carry);
            r.words[i + j] = low;
            carry = high;
        }
        r.words[i + b.count] = carry;
    }
    return r;
}

gr_wide gr_wide_left(gr_ir *ir, gr_wide a, uint32_t bits) {
    gr_wide r = a;
    for (uint32_t i = 0; i < a.count; i++) {
        r.words[i] = gr_ir_opk(ir, GR_OP_SHL, a.words[i], bits);
        if (i == 0) continue;
        r.words[i] = gr_ir_op2(ir, GR_OP_OR, r.words[i], gr_ir_opk(ir, GR_OP_SHR, a.words[i - 1], 32 - bits));
    }
    return r;
}

gr_wide gr_wide_right(gr_ir *ir, gr_wide a, uint32_t bits) {
    gr_wide r = a;
    for (uint32_t i = 0; i < a.count; i++) {
        r.words[i] = gr_ir_opk(ir, GR_OP_SHR, a.words[i], bits);
        if (i + 1 == a.count) break;
        r.words[i] = gr_ir_op2(ir, GR_OP_OR, r.words[i], gr_ir_opk(ir, GR_OP_SHL, a.words[i + 1], 32 - bits));
    }
    return r;
}

/* What a shift the other way by `bits & 31` moves into the next word. Two steps make that nothing for 0 bits. */
static gr_value spill(gr_ir *ir, gr_op shift, gr_value word, gr_value bits) {
    return gr_ir_op2(ir, shift, gr_ir_opk(ir, shift, word, 1), gr_ir_op1(ir, GR_OP_NOT, bits));
}

gr_wide gr_wide_normalize(gr_ir *ir, gr_wide a, gr_value *shift) {
    uint32_t top = a.count - 1;
    gr_value zero = gr_ir_bits(ir, 0), whole = zero;
    for (uint32_t step = 0; step < top; step++) {
        gr_value full = a.words[top];
        for (uint32_t i = top; i > 0; i--) a.words[i] = gr_ir_select(ir, full, a.words[i], a.words[i - 1]);
        a.words[0] = gr_ir_select(ir, full, a.words[0], zero);
        whole = gr_ir_select(ir, full, whole, gr_ir_bits(ir, 32 * (step + 1)));
    }
    gr_value bits = gr_ir_op1(ir, GR_OP_LEADING_ZEROS, a.words[top]);
    for (uint32_t i = a.count; i-- > 0;) {
        a.words[i] = gr_ir_op2(ir, GR_OP_SHL, a.words[i], bits);
        if (i > 0) a.words[i] = gr_ir_op2(ir, GR_OP_OR, a.words[i], spill(ir, GR_OP_SHR, a.words[i - 1], bits));
    }
    *shift = gr_ir_op2(ir, GR_OP_IADD, whole, bits);
    return a;
}

static gr_value stick(gr_ir *ir, gr_value word, gr_value lost) {
    return gr_ir_op2(ir, GR_OP_OR, word, gr_ir_opk(ir, GR_OP_UMIN, lost, 1));
}

gr_wide gr_wide_right_sticky(gr_ir *ir, gr_wide a, gr_value bits) {
    /* One short of the width leaves at most the lowest bit, as any longer shift would. */
    bits = gr_ir_opk(ir, GR_OP_UMIN, bits, 32 * a.count - 1);
    gr_value zero = gr_ir_bits(ir, 0), lost = zero;
    for (uint32_t step = 1; step < a.count; step *= 2) {
        gr_value taken = gr_ir_opk(ir, GR_OP_AND, bits, 32 * step);
        for (uint32_t i = 0; i < a.count; i++) {
            if (i < step) lost = gr_ir_op2(ir, GR_OP_OR, lost, gr_ir_select(ir, taken, a.words[i], zero));
            a.words[i] = gr_ir_select(ir, taken, i + step < a.count ? a.words[i + step] : zero, a.words[i]);
        }
    }
    lost = gr_ir_op2(ir, GR_OP_OR, lost, spill(ir, GR_OP_SHL, a.words[0], bits));
    for (uint32_t i = 0; i < a.count; i++) {
        a.words[i] = gr_ir_op2(ir, GR_OP_SHR, a.words[i], bits);
        if (i + 1 == a.count) break;
        a.words[i] = gr_ir_op2(ir, GR_OP_OR, a.words[i], spill(ir, GR_OP_SHL, a.words[i + 1], bits));
    }
    a.words[0] = stick(ir, a.words[0], lost);
    return a;
}

gr_wide gr_wide_resize(gr_ir *ir, gr_wide a, uint32_t count) {
    gr_wide r = gr_wide_constant(ir, count, 0);
    for (uint32_t i = 1; i <= a.count; i++) {
        if (i <= count)
            r.words[count - i] = a.words[a.count - i];
        else
            r.words[0] = stick(ir, r.words[0], a.words[a.count - i]);
    }
    return r;
}
