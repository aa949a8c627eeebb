/* The tuned path for targets of 8-bit indices. */
#ifndef GR_RASTER_INDEXED_SIMD_H
#define GR_RASTER_INDEXED_SIMD_H

#include "base/lanes.h"
#include "raster/kernels.h"

typedef uint8_t gr_lane_bytes __attribute__((vector_size(GR_LANES)));

/* Lane N gets byte N. */
GR_INLINE gr_vi gr_load_bytes(const uint8_t *from) {
#if GR_LANES == 16
    return (gr_vi)_mm512_cvtepu8_epi32((__m128i)gr_quad_load(from));
#elif GR_LANES == 8
    return (gr_vi)_mm256_cvtepu8_epi32(_mm_loadu_si64(from));
#else
    gr_lane_bytes bytes;
    memcpy(&bytes, from, sizeof bytes);
    return __builtin_convertvector(bytes, gr_vi);
#endif
}

/* Each lane is 0 to 255. */
GR_INLINE void gr_store_bytes(uint8_t *to, gr_vi v) {
#if GR_LANES < 16 && defined(GR_X86)
    gr_quad quads[GR_QUADS];
    gr_quads_split(v, quads);
    __m128i words = _mm_packs_epi32((__m128i)quads[0], (__m128i)quads[GR_QUADS - 1]);
    __m128i bytes = _mm_packus_epi16(words, words);
#else
    gr_lane_bytes bytes = __builtin_convertvector(v, gr_lane_bytes);
#endif
    memcpy(to, &bytes, GR_LANES);
}

/* Lane N gets the byte at `base + offsets[N]`. Three more may be read. */
GR_INLINE gr_vi gr_gather_bytes(const uint8_t *base, gr_vi offsets) {
#if GR_LANES == 16
    return (gr_vi)_mm512_i32gather_epi32((gr_vraw)offsets, base, 1) & UINT8_MAX;
#elif GR_LANES == 8
    return (gr_vi)_mm256_i32gather_epi32((const void *)base, (gr_vraw)offsets, 1) & UINT8_MAX;
#else
    return (gr_vi){base[offsets[0]], base[offsets[1]], base[offsets[2]], base[offsets[3]]};
#endif
}

/* polygon_simd.c: draws clears and polygons from `segment` on, and gives the last segment that it drew. */
const gr_segment *GR_ISA(gr_draw_indexed)(const gr_tile_job *job, const gr_segment *segment);

/* palette_simd.c */
void GR_ISA(gr_expand_row)(const uint8_t *indices, uint32_t count, const uint32_t *colors, uint8_t *pixels);

#endif
