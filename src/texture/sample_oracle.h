/* The first half of the sampler's oracle: where a look-up lands, and at what level of detail. */
#ifndef GR_TEXTURE_SAMPLE_ORACLE_H
#define GR_TEXTURE_SAMPLE_ORACLE_H

#include "texture/sample.h"

/* A point in normalised coordinates. `slice` is the layer or face; a volume uses `at[2]` instead. */
typedef struct gr_place {
    float at[3];
    int32_t slice;
} gr_place;

typedef struct gr_detail {
    int32_t lod;        /* biased but not clamped, in 1/256 of a level */
    float ratio;        /* of the long axis of the pixel's footprint to the short one; 1 without anisotropy */
    float direction[2]; /* of the long axis: a unit vector, in texels */
} gr_detail;

GR_INLINE int32_t gr_operand_i(const void *lanes, size_t lane) {
    int32_t value = 0;
    if (lanes) memcpy(&value, (const uint8_t *)lanes + 4 * lane, 4);
    return value;
}

GR_INLINE float gr_operand_f(const void *lanes, size_t lane) {
    return gr_bits_float((uint32_t)gr_operand_i(lanes, lane));
}

gr_place gr_oracle_place(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane);
gr_detail gr_oracle_detail(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane);

#endif
