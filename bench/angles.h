/* C libraries round sinf and its kin differently, and the Windows program must draw the very same scenes. Their double
 * results differ too, but by so little that they round to the same float. */
#ifndef BENCH_ANGLES_H
#define BENCH_ANGLES_H

#include <math.h>

static inline float sine_of(float angle) { return (float)sin((double)angle); }
static inline float cosine_of(float angle) { return (float)cos((double)angle); }
static inline float angle_of(float y, float x) { return (float)atan2((double)y, (double)x); }
static inline float length_of(float x, float y) { return (float)hypot((double)x, (double)y); }

#endif
