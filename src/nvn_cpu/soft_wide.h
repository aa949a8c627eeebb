/* Unsigned integers of up to 128 bits, as 32-bit operations of the shader IR. */
#ifndef GR_SOFT_WIDE_H
#define GR_SOFT_WIDE_H

#include <goldrast/ir.h>

enum { GR_WIDE_WORDS = 4 };

typedef struct gr_wide {
    uint32_t count;
    gr_value words[GR_WIDE_WORDS]; /* the lowest first */
} gr_wide;

static inline gr_value gr_ir_opk(gr_ir *ir, gr_op op, gr_value a, uint32_t b) {
    return gr_ir_op2(ir, op, a, gr_ir_bits(ir, b));
}
static inline gr_value gr_ir_select(gr_ir *ir, gr_value condition, gr_value a, gr_value b) {
    return gr_ir_op3(ir, GR_OP_SELECT, condition, a, b);
}

gr_wide gr_wide_constant(gr_ir *ir, uint32_t count, uint64_t value);

/* Two operands have the same count. */
gr_wide gr_wide_select(gr_ir *ir, gr_value condition, gr_wide a, gr_wide b);
gr_value gr_wide_is_zero(gr_ir *ir, gr_wide a);
gr_value gr_wide_less(gr_ir *ir, gr_wide a, gr_wide b);

/* a + b, or a - b if the boolean `subtract` holds. Both wrap. */
gr_wide gr_wide_add(gr_ir *ir, gr_wide a, gr_wide b, gr_value subtract);
gr_wide gr_wide_increment_if(gr_ir *ir, gr_value condition, gr_wide a);
gr_wide gr_wide_negate_if(gr_ir *ir, gr_value condition, gr_wide a);

/* The whole product, with the words of both. */
gr_wide gr_wide_multiply(gr_ir *ir, gr_wide a, gr_wide b);

/* By 1 to 31 bits. */
gr_wide gr_wide_left(gr_ir *ir, gr_wide a, uint32_t bits);
gr_wide gr_wide_right(gr_ir *ir, gr_wide a, uint32_t bits);

/* Shifts left until the top bit is set. `*shift` means nothing for zero. */
gr_wide gr_wide_normalize(gr_ir *ir, gr_wide a, gr_value *shift);

/* These two are sticky: if a set bit is lost, the lowest bit is set, which is all that rounding needs to know.
 * The first shifts by any amount. The second keeps the top, and drops low words or adds zeros below. */
gr_wide gr_wide_right_sticky(gr_ir *ir, gr_wide a, gr_value bits);
gr_wide gr_wide_resize(gr_ir *ir, gr_wide a, uint32_t count);

#endif
