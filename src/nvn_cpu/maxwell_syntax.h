/* How each instruction is written, as a template that follows its mnemonic. F is a bit's number, and F.W a field.
 *
 *   {F:a;b;c}    the choice that the field at F numbers; the field is just wide enough for the list
 *   {F.W=V:a;b}  a if the field is V, else b
 *   {f:a;b;...}  the choice that the instruction's gr_sm_form numbers; the last one serves for the rest
 *   {i:a;b}      b if the second operand is an immediate
 *   %rF %pF      a register, a predicate;  %nF.N: the Nth register after it;  %qF: a predicate stored inverted
 *   %xF.W %sF.W  an unsigned and a signed number;  %vF.W %wF.W: the same times 4;  %uF.W: in decimal
 *   %i %f %d %h  the second operand, where an immediate is an integer, a float, a double or two halves
 *   %c           the third operand;  %t: a relative target;  %y: a system register;  %m: the barriers of DEPBAR */
#ifndef GR_MAXWELL_SYNTAX_H
#define GR_MAXWELL_SYNTAX_H

#include "nvn_cpu/maxwell_decode.h"

extern const char *const gr_sm_syntax[GR_SM_COUNT];

/* NULL if it has only a number. */
const char *gr_sm_system_register(uint32_t number);

enum { GR_SM_TEXT_SIZE = 200 };

/* One instruction in NVIDIA's syntax, without the semicolon. */
void gr_sm_print(const gr_sm_instruction *in, char text[GR_SM_TEXT_SIZE]);

#endif
