/* What the oracle, the plan and the kernels of blending share. */
#ifndef GR_RASTER_BLEND_RULES_H
#define GR_RASTER_BLEND_RULES_H

#include "base/isa.h"
#include "raster/blend.h"

/* The channels of a renderable format have one type. Only A8 lacks red. */
GR_INLINE gr_channel_type gr_blend_type(const gr_format_info *format) {
    return (gr_channel_type)format->type[format->bits[0] ? 0 : 3];
}

/* The width that channel `c` of a source is cut to before blending. Like NVIDIA, we use the target's own but at least
 * 8, and red's for an alpha that is narrow or missing. Floats of 11 and 10 bits blend as halves. */
GR_INLINE uint32_t gr_blend_bits(const gr_format_info *format, int c) {
    if (format->type[0] == GR_TYPE_FLOAT) return gr_max_u32(format->bits[0], 16);
    return gr_max_u32(format->bits[format->bits[c] >= 8 ? c : 0], 8);
}

/* Channel `c` of a source or of the constant, at the precision of blending. */
float gr_blend_input(const gr_format_info *format, int c, bool srgb, float x);

GR_INLINE const gr_blend_equation *gr_blend_equation_of(const gr_blend_state *state, int c) {
    return c < 3 ? &state->color : &state->alpha;
}

/* The least magnitude that rounds to an infinite half. */
#define GR_HALF_OVERFLOW 65520.0f

typedef struct gr_byte_rows {
    gr_write_quads *write_quads[GR_BLEND_ROW_COUNT];
} gr_byte_rows;

GR_ISA_DECLARE(gr_write_quads, gr_blend_general);
GR_ISA_DECLARE(const gr_byte_rows, gr_blend_byte_rows);

#endif
