/* What a correct GPU could have drawn. A context whose sink is GR_SINK_RANGE keeps, for each sample, the least and the
 * greatest value that the specifications allow. See docs/verifying-gpus.md. */
#ifndef GOLDRAST_RANGE_H
#define GOLDRAST_RANGE_H

#include "resource.h"

/* Why a range is wider than one value. */
enum {
    GR_REASON_ROUNDING = 1,    /* of a conversion, blend or resolve */
    GR_REASON_SHADING = 2,     /* the precision of interpolation and of a shader's arithmetic */
    GR_REASON_FILTER = 4,      /* the precision of filter weights, or of decoding a texel */
    GR_REASON_LEVEL = 8,       /* the choice of mip level, or of anisotropic taps */
    GR_REASON_EDGE = 16,       /* sub-pixel snapping, or a tie on an edge */
    GR_REASON_DEPTH = 32,      /* a depth or stencil test could go either way */
    GR_REASON_DECISION = 64,   /* so could a branch, a discard or the alpha test */
    GR_REASON_UNBOUNDED = 128, /* no bound is known */
};

/* Where gr_texture_read_range puts its results, tightly packed. */
typedef struct gr_texel_ranges {
    void *low, *high; /* in the texture's format; they bound each channel */
    uint8_t *reasons; /* GR_REASON_ bits, a byte for each texel */
} gr_texel_ranges;

/* As gr_texture_read. A multisampled texture gives the range of its resolve. */
GR_API gr_status gr_texture_read_range(gr_context *context, const gr_region *region, const gr_texel_ranges *ranges);

#endif
