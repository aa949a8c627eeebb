/* The arithmetic of x86, with its flags. Operands are cut to `size` bytes, and so are results. A flag that Intel
 * leaves undefined follows the same formula as where it is defined, or else is kept; after logic and shifts AF is 0. */
#ifndef GR_SH_X86_ALU_H
#define GR_SH_X86_ALU_H

#include "sh/x86_decode.h"

/* Bits of EFLAGS. */
enum { GR_CF = 1, GR_PF = 4, GR_AF = 0x10, GR_ZF = 0x40, GR_SF = 0x80, GR_DF = 0x400, GR_OF = 0x800 };
enum { GR_X86_STATUS = GR_CF | GR_PF | GR_AF | GR_ZF | GR_SF | GR_OF };

GR_INLINE uint32_t gr_x86_top_bit(uint32_t value, uint32_t size) { return value >> (8 * size - 1) & 1; }

GR_INLINE void gr_x86_set_flags(uint32_t *flags, uint32_t which, uint32_t values) {
    *flags = (*flags & ~which) | (values & which);
}

/* PF, ZF and SF. */
GR_INLINE uint32_t gr_x86_result_flags(uint32_t result, uint32_t size) {
    return (__builtin_parity(result & 255) ? 0u : GR_PF) | (result ? 0u : GR_ZF) | gr_x86_top_bit(result, size) * GR_SF;
}

GR_INLINE uint32_t gr_x86_logic(uint32_t *flags, uint32_t result, uint32_t size) {
    gr_x86_set_flags(flags, GR_X86_STATUS, gr_x86_result_flags(result, size));
    return result;
}

GR_INLINE uint32_t gr_x86_sum(uint32_t *flags, uint32_t a, uint32_t b, uint32_t carry, bool subtract, uint32_t size) {
    uint64_t wide = subtract ? (uint64_t)a - b - carry : (uint64_t)a + b + carry;
    uint32_t result = (uint32_t)wide & gr_x86_mask(size);
    uint32_t overflow = gr_x86_top_bit((subtract ? a ^ b : ~(a ^ b)) & (a ^ result), size);
    gr_x86_set_flags(flags, GR_X86_STATUS,
                     gr_x86_result_flags(result, size) | (uint32_t)(wide >> 8 * size & 1) | ((a ^ b ^ result) & GR_AF) |
                         overflow * GR_OF);
    return result;
}

/* `condition` is the low four bits of a Jcc's opcode. */
GR_INLINE bool gr_x86_holds(uint32_t flags, uint32_t condition) {
    enum { LESS = 0x1000 };
    static const uint16_t any_of[8] = {GR_OF, GR_CF, GR_ZF, GR_CF | GR_ZF, GR_SF, GR_PF, LESS, LESS | GR_ZF};
    if (!(flags & GR_SF) != !(flags & GR_OF)) flags |= LESS;
    return ((flags & any_of[condition >> 1]) != 0) != (condition & 1);
}

/* ROL to SAR, and SHLD and SHRD, which shift in the bits of `fill`. */
uint32_t gr_x86_shift(uint32_t *flags, gr_x86_op op, uint32_t value, uint32_t fill, uint32_t count, uint32_t size);

/* The product has twice the size. */
uint64_t gr_x86_multiply(uint32_t *flags, bool is_signed, uint32_t a, uint32_t b, uint32_t size);

/* The dividend has twice the size, and the divisor is not 0. False if the quotient does not fit. */
bool gr_x86_divide(bool is_signed, uint64_t dividend, uint32_t divisor, uint32_t size, uint32_t *quotient,
                   uint32_t *remainder);

#endif
