/* The sRGB transfer function as NVIDIA hardware has it, from constant tables. */
#ifndef GR_TEXTURE_SRGB_H
#define GR_TEXTURE_SRGB_H

#include "base/util.h"

/* The linear value of each 8-bit code: a multiple of 2^-14, with about eight significant bits. */
extern const float gr_srgb_decode_table[256];

/* Everything up to here encodes as 0. */
#define GR_SRGB_FLOOR 0x1p-14f

/* One entry for each value of a float's top 16 bits, from GR_SRGB_FLOOR to 1. The code rises at most once within such
 * a span, so an entry is the span's first code times 65536, plus what makes the float's low 16 bits carry there. */
enum { GR_SRGB_FIRST_SPAN = (127 - 14) << 7, GR_SRGB_SPANS = (14 << 7) + 1 };
extern const uint32_t gr_srgb_encode_table[GR_SRGB_SPANS];

GR_INLINE float gr_srgb8_to_float(uint32_t code) { return gr_srgb_decode_table[code]; }

/* Within 0.6 of a code of the exact curve; NaN gives 0. */
GR_INLINE uint32_t gr_float_to_srgb8(float x) {
    uint32_t bits = gr_float_bits(gr_clamp_float(x, GR_SRGB_FLOOR, 1.0f));
    return (gr_srgb_encode_table[(bits >> 16) - GR_SRGB_FIRST_SPAN] + (bits & 0xffff)) >> 16;
}

/* Channels of any other width take the curve as straight lines between the 256 codes. `x` is in [0, 1]. */
GR_INLINE float gr_srgb_to_linear(float x) {
    float position = x * 255.0f;
    int32_t code = gr_min_i32((int32_t)position, 254);
    float low = gr_srgb_decode_table[code], high = gr_srgb_decode_table[code + 1];
    return low + (high - low) * (position - (float)code);
}

/* The inverse, after clamping; NaN gives 0. */
GR_INLINE float gr_linear_to_srgb(float x) {
    x = gr_clamp_float(x, 0.0f, 1.0f);
    uint32_t code = gr_float_to_srgb8(x);
    code = gr_min_u32(x < gr_srgb_decode_table[code] ? code - 1 : code, 254);
    float low = gr_srgb_decode_table[code], high = gr_srgb_decode_table[code + 1];
    return ((float)code + (x - low) / (high - low)) / 255.0f;
}

#endif
