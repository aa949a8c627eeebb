/* What the translators of halves, floats, doubles and conversions share. */
#ifndef GR_MAXWELL_FLOAT_H
#define GR_MAXWELL_FLOAT_H

#include "nvn_cpu/maxwell_translate.h"
#include "nvn_cpu/soft_float.h"

/* The values of the two-bit field of multiplications. FMZ is FTZ, and a product with a zero is +0. */
enum { GR_SM_FTZ = 1, GR_SM_FMZ = 2 };

/* How two numbers compare, as booleans; with a NaN none holds. */
typedef struct gr_sm_order {
    gr_value less, equal, greater;
} gr_sm_order;

/* The absolute value comes first. It only moves bits, so it also serves a double's high word. */
gr_value gr_sm_sign(gr_sm_translator *t, gr_value value, bool absolute, bool negate);

static inline gr_value gr_sm_if(gr_sm_translator *t, bool wanted, gr_op op, gr_value value) {
    return wanted ? gr_sm_op1(t, op, value) : value;
}
static inline gr_soft_rounding gr_sm_rounding(const gr_sm_translator *t, uint32_t first) {
    return (gr_soft_rounding)gr_sm_get_field(t, first, 2);
}

/* Reads the field of FTZ and FMZ, and refuses its fourth value. */
uint32_t gr_sm_zero_mode(gr_sm_translator *t, uint32_t first);

/* Makes both factors +0 if either is a zero. */
void gr_sm_zero_factors(gr_sm_translator *t, gr_value *a, gr_value *b);

/* a + b, with the rounding, FTZ and .CC of FADD's bits. It sets the result. */
void gr_sm_finish_add(gr_sm_translator *t, gr_value a, gr_value b, bool saturate);

/* One of the 16 tests, whose bits accept less, equal, greater and unordered. */
gr_value gr_sm_test_order(gr_sm_translator *t, uint32_t test, gr_sm_order order);
gr_value gr_sm_test_floats(gr_sm_translator *t, uint32_t test, gr_value a, gr_value b);

/* The ends of FSET and DSET, and of FSETP and DSETP. */
void gr_sm_finish_float_set(gr_sm_translator *t, gr_value holds);
void gr_sm_finish_float_setp(gr_sm_translator *t, gr_value holds);

/* ZF for a zero, SF below zero, and both for a NaN; CF and OF are cleared. */
void gr_sm_set_float_flags(gr_sm_translator *t, gr_value value);
void gr_sm_set_integer_flags(gr_sm_translator *t, gr_wide value);

/* The second operand as a pair of registers or constants. A short immediate is the top of a double. */
gr_wide gr_sm_double_b(gr_sm_translator *t);
void gr_sm_set_wide_result(gr_sm_translator *t, gr_wide value);

/* A float that is zero, negative or NaN just when the double is. */
gr_value gr_sm_double_class(gr_sm_translator *t, gr_wide value);

/* MUFU.RCP64H and RSQ64H, from and to a double's high word. */
gr_value gr_sm_double_estimate(gr_sm_translator *t, gr_value high, bool root);

#endif
