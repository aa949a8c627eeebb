/* From a shader's colour to a target's bits: blending, write masks and packing. */
#ifndef GR_RASTER_BLEND_H
#define GR_RASTER_BLEND_H

#include "texture/format.h"

#include <goldrast/state.h>

/* The shaded quads of one batch, in drawing order. Two may lie on the same pixels. The arrays, and the colours,
 * may be read up to the next multiple of 4 quads; there `mask` is 0 and `word` is in range. */
typedef struct gr_quad_colors {
    uint32_t count;
    const uint16_t *word;  /* of each quad's first pixel in a tile plane */
    const uint8_t *mask;   /* bit N: write pixel N. May be 0. */
    bool distinct;         /* no two quads have the same `word` */
    const void *color[4];  /* four lanes for each quad, aligned to GR_ALIGN; never NULL */
    const void *second[4]; /* the second source; filled if the plan has `uses_second` */
} gr_quad_colors;

/* The factors of a target of four UNORM bytes, laid out as its texels are. A factor is the exclusive or of `constant`
 * with each input under its mask, which works because 255 - f is f ^ 255. */
typedef struct gr_byte_factors {
    uint32_t constant;
    uint32_t source, source_alpha, destination, destination_alpha;
} gr_byte_factors;

/* The builds of `write_quads`. All but the first are for four UNORM bytes without sRGB. */
typedef enum gr_blend_row {
    GR_BLEND_ROW_GENERAL,
    GR_BLEND_ROW_REPLACE,
    GR_BLEND_ROW_OVER,      /* as the next, with colour weighed by source alpha and its inverse */
    GR_BLEND_ROW_BY_ALPHA,  /* sums whose factors are constant or come from source alpha */
    GR_BLEND_ROW_BY_SOURCE, /* sums whose factors are constant or come from each channel's own source */
    GR_BLEND_ROW_BYTES,     /* every equation without a second source or SRC_ALPHA_SATURATE */
    GR_BLEND_ROW_COUNT,
} gr_blend_row;

typedef struct gr_blend_plan gr_blend_plan;
typedef void gr_write_quads(const gr_blend_plan *plan, const gr_quad_colors *quads, uint32_t *planes);

/* Made when a draw's state differs from the last one's, and then only read, by many threads. */
struct gr_blend_plan {
    /* The tuned path; `planes` are one sample of the target, as raster/tile_layout.h describes.
     * NULL for GR_ISA_SCALAR, and with a logic operation. */
    gr_write_quads *write_quads;
    bool writes;      /* some bit of the target can change */
    bool replaces;    /* every bit is written, and none depends on what was there */
    bool uses_second; /* a factor reads the second source */
    bool srgb;
    const gr_format_info *format;
    gr_blend_state state; /* in its simplest form; channels that the format lacks count as kept */
    float constant[4];    /* at the precision of blending; 0 if no factor reads it */
    uint32_t written[4];  /* the bits of a texel that are written, padding included */
    gr_blend_row row;
    gr_byte_factors source_factors, destination_factors;
};

/* `format` is a renderable colour format, and `state` is valid. `isa` is not GR_ISA_DEFAULT. */
void gr_blend_plan_init(gr_blend_plan *plan, gr_format format, bool srgb, const gr_blend_state *state,
                        const float constant[4], gr_isa isa);

/* The oracle: blends into one texel. */
void gr_blend_texel(const gr_blend_plan *plan, gr_color color, gr_color second, void *texel);

#endif
