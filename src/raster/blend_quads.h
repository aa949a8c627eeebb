/* Reading and writing the quads of one vector in a tile plane, in drawing order. For NAME_simd.c files.
 * `words` are the vector's GR_QUADS places. Its masks travel together, a byte for each quad. */
#ifndef GR_RASTER_BLEND_QUADS_H
#define GR_RASTER_BLEND_QUADS_H

#include "base/lanes.h"
#include "raster/blend.h"

#define GR_PIXEL_LANES(m)                                                                                              \
    { -((m)&1), -((m) >> 1 & 1), -((m) >> 2 & 1), -((m) >> 3) }
#define GR_FOUR_PIXEL_LANES(m)                                                                                         \
    GR_PIXEL_LANES(m), GR_PIXEL_LANES((m) + 1), GR_PIXEL_LANES((m) + 2), GR_PIXEL_LANES((m) + 3)

static const gr_quad gr_pixel_lanes[16] = {GR_FOUR_PIXEL_LANES(0), GR_FOUR_PIXEL_LANES(4), GR_FOUR_PIXEL_LANES(8),
                                           GR_FOUR_PIXEL_LANES(12)};

GR_INLINE uint32_t gr_quads_masks(const uint8_t *mask) {
    uint32_t masks = 0;
    memcpy(&masks, mask, GR_QUADS);
    return masks;
}

GR_INLINE gr_vi gr_quads_read(const uint32_t *plane, const uint16_t *words) {
    gr_quad quads[GR_QUADS];
    GR_UNROLL
    for (int q = 0; q < GR_QUADS; q++) quads[q] = gr_quad_load(plane + words[q]);
    return gr_quads_join(quads);
}

GR_INLINE gr_quad gr_quad_select(gr_quad lanes, gr_quad yes, gr_quad no) {
#if GR_LANES == 8
    return (gr_quad)_mm_blendv_ps((__m128)no, (__m128)yes, (__m128)lanes);
#else
    return (lanes & yes) | (~lanes & no);
#endif
}

/* Each quad is merged with what the plane holds by then, so quads that share a place do not undo each other.
 * Only `bits` of each word change. */
GR_INLINE void gr_quads_write(uint32_t *plane, const uint16_t *words, uint32_t masks, gr_vi values, uint32_t bits) {
    gr_quad quads[GR_QUADS];
    gr_quads_split(values, quads);
    GR_UNROLL
    for (int q = 0; q < GR_QUADS; q++) {
        uint32_t *at = plane + words[q];
        gr_quad old = gr_quad_load(at), merged = (quads[q] & (int32_t)bits) | (old & (int32_t)~bits);
        gr_quad_store(at, gr_quad_select(gr_pixel_lanes[masks >> 8 * q & 15], merged, old));
    }
}

/* Takes from `*masks` those that can be blended at once: all of them, unless two quads write one pixel, and then only
 * the first. Quads that share a place but no pixel are common, so telling them apart takes no branch. */
GR_INLINE uint32_t gr_quads_take(const uint16_t *words, uint32_t *masks) {
    uint32_t taken = *masks, shared = 0;
    GR_UNROLL
    for (int a = 0; a < GR_QUADS; a++) {
        GR_UNROLL
        for (int b = a + 1; b < GR_QUADS; b++)
            shared |= taken >> 8 * a & taken >> 8 * b & -(uint32_t)(words[a] == words[b]);
    }
    if (__builtin_expect(shared & 15, 0)) taken &= 15u << (__builtin_ctz(taken) & ~7);
    *masks ^= taken;
    return taken;
}

/* blend_bytes_simd.c: GR_BLEND_ROW_REPLACE for all the planes of a multisampled target, converting each colour once.
 * The masks of each sample are `mask_step` after those of the last. */
void GR_ISA(gr_replace_samples)(const gr_blend_plan *plan, const gr_quad_colors *quads, size_t mask_step,
                                uint32_t *planes, uint32_t samples);

#endif
