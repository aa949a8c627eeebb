/* IEEE 754 arithmetic in any rounding direction, as integer operations of the shader IR, which has neither doubles nor
 * directed rounding. Operands are unpacked, combined without rounding, and packed once. */
#ifndef GR_SOFT_FLOAT_H
#define GR_SOFT_FLOAT_H

#include "nvn_cpu/soft_wide.h"

/* Both are numbered as Maxwell's fields are. A half lies in the low bits of a word, with zeros above it. */
typedef enum gr_soft_format { GR_SOFT_HALF = 1, GR_SOFT_SINGLE, GR_SOFT_DOUBLE } gr_soft_format;
typedef enum gr_soft_rounding { GR_SOFT_NEAREST, GR_SOFT_DOWN, GR_SOFT_UP, GR_SOFT_TO_ZERO } gr_soft_rounding;

typedef struct gr_soft {
    gr_value negative, nan; /* booleans; a NaN overrides all else */
    gr_value infinite;      /* a boolean, which overrides the two below */
    gr_value exponent;      /* of the significand's top bit; far below any other for zero */
    gr_wide significand;    /* its top bit is set, unless it is zero */
} gr_soft;

gr_soft gr_soft_unpack(gr_ir *ir, gr_soft_format format, gr_wide bits);
gr_soft gr_soft_from_integer(gr_ir *ir, gr_value negative, gr_wide magnitude);

/* The factors come from gr_soft_unpack; the terms from there or from a product. `rounding` signs a zero. */
gr_soft gr_soft_product(gr_ir *ir, gr_soft a, gr_soft b);
gr_soft gr_soft_sum(gr_ir *ir, gr_soft a, gr_soft b, gr_soft_rounding rounding);

/* Rounds to a whole number. */
gr_soft gr_soft_integral(gr_ir *ir, gr_soft a, gr_soft_rounding rounding);

/* A NaN is 0x7fff, 0x7fffffff or 0xfff8000000000000. */
gr_wide gr_soft_pack(gr_ir *ir, gr_soft_format format, gr_soft a, gr_soft_rounding rounding);

/* Saturates to an integer of 8 to 64 bits, and extends that to 64. The caller deals with NaN. */
gr_wide gr_soft_to_integer(gr_ir *ir, gr_soft a, uint32_t bits, bool is_signed, gr_soft_rounding rounding);

#endif
