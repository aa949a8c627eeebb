/* The result of each gr_op on one lane. This is the rule that every other path must match. */
#ifndef GR_SHADER_EVALUATE_H
#define GR_SHADER_EVALUATE_H

#include <goldrast/ir.h>

/* Operands that `op` does not take are ignored. For a derivative, `a` is the later pixel and `b` the earlier. */
uint32_t gr_evaluate(gr_op op, uint32_t a, uint32_t b, uint32_t c);

#endif
