/* What the translators of integer, logic and video instructions share. */
#ifndef GR_MAXWELL_INTEGER_H
#define GR_MAXWELL_INTEGER_H

#include "nvn_cpu/maxwell_translate.h"

enum { GR_SM_CC_BIT = 47, GR_SM_LONG_CC_BIT = 52 }; /* .CC; it moves aside for a 32-bit immediate */

/* `count` bits from bit `first` on, extended to 32. */
gr_value gr_sm_extract(gr_sm_translator *t, gr_value value, uint32_t first, uint32_t count, bool is_signed);
gr_value gr_sm_multiply_high(gr_sm_translator *t, gr_value a, bool a_signed, gr_value b, bool b_signed);

/* A comparison is a mask: 1 holds if less, 2 if equal, 4 if greater. */
gr_value gr_sm_relation(gr_sm_translator *t, uint32_t comparison, gr_value less, gr_value equal);

/* Sets the result and, with .CC, its zero and sign flags. If `chained`, zero also needs the earlier words to be. */
void gr_sm_finish_logic(gr_sm_translator *t, gr_value result, bool chained);
/* The ends of xSET and xSETP: the outcome is joined with the last predicate, and stored. */
void gr_sm_finish_set(gr_sm_translator *t, gr_value holds);
void gr_sm_finish_setp(gr_sm_translator *t, gr_value first, gr_value second);

void gr_sm_i2i(gr_sm_translator *t);
void gr_sm_vabsdiff(gr_sm_translator *t);
void gr_sm_vabsdiff4(gr_sm_translator *t);
void gr_sm_vadd(gr_sm_translator *t);
void gr_sm_vmad(gr_sm_translator *t);
void gr_sm_vmnmx(gr_sm_translator *t);
void gr_sm_vset(gr_sm_translator *t);
void gr_sm_vsetp(gr_sm_translator *t);
void gr_sm_vshift(gr_sm_translator *t);

static inline gr_value gr_sm_not(gr_sm_translator *t, gr_value a) { return gr_sm_op1(t, GR_OP_NOT, a); }
static inline gr_value gr_sm_and(gr_sm_translator *t, gr_value a, gr_value b) { return gr_sm_op2(t, GR_OP_AND, a, b); }
static inline gr_value gr_sm_or(gr_sm_translator *t, gr_value a, gr_value b) { return gr_sm_op2(t, GR_OP_OR, a, b); }
static inline gr_value gr_sm_not_if(gr_sm_translator *t, bool invert, gr_value a) {
    return invert ? gr_sm_not(t, a) : a;
}
static inline gr_value gr_sm_shift_by(gr_sm_translator *t, gr_op shift, gr_value a, uint32_t count) {
    return count ? gr_sm_opk(t, shift, a, count) : a;
}
/* The bits of `a` where `mask` is set, and those of `b` elsewhere. */
static inline gr_value gr_sm_merge(gr_sm_translator *t, gr_value mask, gr_value a, gr_value b) {
    gr_value inside = gr_sm_and(t, a, mask);
    return gr_sm_or(t, inside, gr_sm_and(t, b, gr_sm_not(t, mask)));
}
static inline bool gr_sm_is_long(const gr_sm_translator *t) { return t->in.form == GR_SM_FORM_IMMEDIATE32; }
static inline bool gr_sm_sets_flags(const gr_sm_translator *t) {
    return gr_sm_has(t, gr_sm_is_long(t) ? GR_SM_LONG_CC_BIT : GR_SM_CC_BIT);
}

#endif
