/* The floating-point mode that all our arithmetic runs in: round to nearest, denormals kept, no traps.
 * Every entry point that computes with floats sets it, and puts the caller's mode and flags back on return.
 * These are real calls, so that the compiler cannot move arithmetic on memory across them. */
#ifndef GR_BASE_FPMODE_H
#define GR_BASE_FPMODE_H

#include <stdint.h>

typedef struct gr_fpmode {
    uint32_t control, extra;
} gr_fpmode;

/* Returns the mode that was in force. */
gr_fpmode gr_fpmode_enter(void);
void gr_fpmode_leave(gr_fpmode saved);

#endif
