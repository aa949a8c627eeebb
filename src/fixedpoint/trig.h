/* Angles, with 65,536 to the turn so that they wrap as their type does. */
#ifndef GR_FIXEDPOINT_TRIG_H
#define GR_FIXEDPOINT_TRIG_H

#include "fixedpoint/fixed.h"

typedef uint16_t gr_angle;

enum { GR_QUARTER_TURN = 0x4000, GR_HALF_TURN = 0x8000 };

/* The angle's high byte picks a segment of a table, and its low byte interpolates, rounding down. That is the
 * arithmetic that SH shapes were made for. The result is within 4.5 Q15 steps of the true value. */
gr_q15 gr_sin(gr_angle angle);
gr_q15 gr_cos(gr_angle angle);

/* From the x axis towards the y axis, within 0.51 of an angle step. (0, 0) gives 0. */
gr_angle gr_atan2(int32_t y, int32_t x);

/* From 0 to GR_HALF_TURN, within 0.51 of an angle step. `cosine` has 15 fraction bits, and is clamped to +-32768. */
gr_angle gr_acos(int32_t cosine);

#endif
