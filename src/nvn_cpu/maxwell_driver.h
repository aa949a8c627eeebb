/* The steps of gr_maxwell_translate, and what its parts ask of each other. */
#ifndef GR_MAXWELL_DRIVER_H
#define GR_MAXWELL_DRIVER_H

#include "nvn_cpu/maxwell_translate.h"

/* `t` has its source, key, needs and error, and is otherwise zero. Begin makes the IR and the variables. Every lane
 * that exits comes out of gr_sm_emit_program, with its registers. Finish destroys the IR if anything failed. */
void gr_sm_begin(gr_sm_translator *t);
void gr_sm_emit_program(gr_sm_translator *t);
gr_status gr_sm_finish(gr_sm_translator *t);

/* Translates `t->in`, which does not branch, under its predicate. */
void gr_sm_emit_instruction(gr_sm_translator *t);

/* Before the first block, once the steps are known. */
void gr_sm_begin_barriers(gr_sm_translator *t);

/* Before and after the program. */
void gr_sm_begin_attributes(gr_sm_translator *t);
void gr_sm_emit_outputs(gr_sm_translator *t);

/* As gr_sm_refuse, with any status. */
GR_PRINTF(3, 4) void gr_sm_fail(gr_sm_translator *t, gr_status status, const char *format, ...);

#endif
