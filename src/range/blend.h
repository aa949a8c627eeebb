/* From a range of shader colours to a range of a target's bits. */
#ifndef GR_RANGE_BLEND_H
#define GR_RANGE_BLEND_H

#include "range/channel.h"
#include "raster/blend.h"

/* A target of four UNORM bytes whose equations are sums, with factors of `base + slope * source alpha`. Each array is
 * in the order of a texel's bytes. */
typedef struct gr_range_byte_blend {
    float source_base[4], source_slope[4], destination_base[4], destination_slope[4];
    int32_t unblended[4]; /* -1 where the source is only converted */
    int32_t kept[4];      /* -1 where nothing is written */
    uint8_t channel[4];   /* that each byte holds */
} gr_range_byte_blend;

typedef struct gr_range_blend {
    const gr_blend_plan *plan;
    bool by_bytes;
    gr_range_byte_blend bytes;
} gr_range_blend;

typedef struct gr_range_colors {
    gr_words first[4], second[4]; /* the second is read if the plan has `uses_second` */
    uint32_t reasons;
} gr_range_colors;

void gr_range_blend_init(gr_range_blend *blend, const gr_blend_plan *plan);

/* `doubt` is 0 if the write must happen, and otherwise the reasons why it may not. */
void gr_range_blend_texel(const gr_blend_plan *plan, const gr_range_colors *colors, uint32_t doubt,
                          gr_range_texel texel);

#endif
