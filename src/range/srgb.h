/* The standard sRGB curve, which the specifications' tolerances are measured from. Positions count 8-bit codes. */
#ifndef GR_RANGE_SRGB_H
#define GR_RANGE_SRGB_H

#include "texture/srgb.h"

/* How far a decoded value may be from the curve, in codes: Direct3D 11.3, 3.2.3. */
#define GR_SRGB_DECODING 0.5f

/* The curve at each code. Straight lines between them are within 0.02 of a code of it. */
extern const float gr_srgb_curve[256];

/* The least (`side` -1) or greatest (1) value that a position may decode to. 0 and 1 are exact. */
GR_INLINE float gr_srgb_beside(float position, float side) {
    if (position <= 0 || position >= 255) return position > 0;
    position = gr_clamp_float(position + side * GR_SRGB_DECODING, 0, 255);
    int32_t code = gr_min_i32((int32_t)position, 254);
    return gr_srgb_curve[code] + (gr_srgb_curve[code + 1] - gr_srgb_curve[code]) * (position - (float)code);
}

/* The curve's inverse, for x in [0, 1]. */
GR_INLINE float gr_srgb_position(float x) {
    uint32_t code = gr_float_to_srgb8(x);
    code = gr_min_u32(code - (code && x < gr_srgb_curve[code]), 254);
    float share = (x - gr_srgb_curve[code]) / (gr_srgb_curve[code + 1] - gr_srgb_curve[code]);
    return gr_clamp_float((float)code + share, 0, 255);
}

#endif
