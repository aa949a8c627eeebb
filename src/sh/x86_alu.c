#include "sh/x86_alu.h"

/* Of the low `width` bits. */
static uint64_t rotate_left(uint64_t value, uint32_t count, uint32_t width) {
    return (value << count | value >> (width - count)) & (((uint64_t)1 << width) - 1);
}

static uint32_t rotate(uint32_t *flags, gr_x86_op op, uint32_t value, uint32_t count, uint32_t size) {
    bool through_carry = op == GR_X86_RCL || op == GR_X86_RCR, left = op == GR_X86_ROL || op == GR_X86_RCL;
    uint32_t bits = 8 * size, width = bits + through_carry;
    uint64_t ring = through_carry ? (uint64_t)(*flags & GR_CF) << bits | value : value;
    ring = rotate_left(ring, left ? count % width : width - count % width, width);
    uint32_t result = (uint32_t)ring & gr_x86_mask(size), top = gr_x86_top_bit(result, size);
    uint32_t carry = through_carry ? (uint32_t)(ring >> bits) : left ? result & 1 : top;
    uint32_t overflow = top ^ (left ? carry : gr_x86_top_bit(result << 1, size));
    gr_x86_set_flags(flags, GR_CF | GR_OF, carry | overflow * GR_OF);
    return result;
}

/* The count is taken modulo 32, and 0 changes no flag. Once `fill` is used up, zeros follow. */
uint32_t gr_x86_shift(uint32_t *flags, gr_x86_op op, uint32_t value, uint32_t fill, uint32_t count, uint32_t size) {
    count &= 31;
    if (count == 0) return value;
    if (op <= GR_X86_RCR) return rotate(flags, op, value, count, size);
    uint32_t bits = 8 * size, result, carry;
    if (op == GR_X86_SHL || op == GR_X86_SAL || op == GR_X86_SHLD) {
        uint64_t wide = ((uint64_t)value << bits | fill) << (64 - 2 * bits);
        carry = wide >> (64 - count) & 1;
        result = (uint32_t)(wide << count >> (64 - bits));
    } else {
        uint64_t wide = op == GR_X86_SAR ? (uint64_t)gr_x86_signed(value, size) : (uint64_t)fill << bits | value;
        carry = wide >> (count - 1) & 1;
        result = (uint32_t)(wide >> count) & gr_x86_mask(size);
    }
    uint32_t overflow = gr_x86_top_bit(result ^ value, size);
    gr_x86_set_flags(flags, GR_X86_STATUS, gr_x86_result_flags(result, size) | carry | overflow * GR_OF);
    return result;
}

uint64_t gr_x86_multiply(uint32_t *flags, bool is_signed, uint32_t a, uint32_t b, uint32_t size) {
    uint64_t product =
        is_signed ? (uint64_t)((int64_t)gr_x86_signed(a, size) * gr_x86_signed(b, size)) : (uint64_t)a * b;
    uint64_t low = is_signed ? (uint64_t)gr_x86_signed((uint32_t)product, size) : product & gr_x86_mask(size);
    gr_x86_set_flags(flags, GR_CF | GR_OF, product == low ? 0 : GR_CF | GR_OF);
    return product;
}

/* Magnitudes are divided, so the most negative dividend needs no case of its own. */
bool gr_x86_divide(bool is_signed, uint64_t dividend, uint32_t divisor, uint32_t size, uint32_t *quotient,
                   uint32_t *remainder) {
    uint32_t mask = gr_x86_mask(size);
    bool negative_dividend = is_signed && dividend >> (16 * size - 1);
    bool negative_divisor = is_signed && gr_x86_top_bit(divisor, size),
         negative = negative_dividend != negative_divisor;
    if (negative_dividend) dividend = -dividend & UINT64_MAX >> (64 - 16 * size);
    if (negative_divisor) divisor = -divisor & mask;
    uint64_t whole = dividend / divisor, rest = dividend % divisor;
    *quotient = (uint32_t)(negative ? -whole : whole) & mask;
    *remainder = (uint32_t)(negative_dividend ? -rest : rest) & mask;
    return whole <= (is_signed ? mask / 2 + negative : mask);
}
