/* Turning a row of indices into colours. */
#include "raster/indexed_simd.h"

enum { GROUP = 4 * GR_LANES }; /* the indices in a vector */

GR_INLINE gr_vi look_up(const uint32_t *colors, const uint8_t *indices) {
#if GR_LANES == 16
    /* The palette is eight pairs of vectors. The low five bits pick within a pair, and the rest among pairs. */
    gr_vi index = gr_load_bytes(indices), picked[8];
    GR_UNROLL
    for (size_t i = 0; i < 8; i++)
        picked[i] = (gr_vi)_mm512_permutex2var_epi32((gr_vraw)gr_load_i(colors + 32 * i), (gr_vraw)index,
                                                     (gr_vraw)gr_load_i(colors + 32 * i + 16));
    GR_UNROLL
    for (int half = 4; half; half /= 2) {
        __mmask16 upper = _mm512_test_epi32_mask((gr_vraw)index, (gr_vraw)gr_splat_i(32 * half));
        GR_UNROLL
        for (int i = 0; i < half; i++)
            picked[i] = (gr_vi)_mm512_mask_blend_epi32(upper, (gr_vraw)picked[i], (gr_vraw)picked[i + half]);
    }
    return picked[0];
#elif GR_LANES == 8
    return (gr_vi)_mm256_i32gather_epi32((const void *)colors, (gr_vraw)gr_load_bytes(indices), 4);
#else
    return (gr_vi)(gr_vu){colors[indices[0]], colors[indices[1]], colors[indices[2]], colors[indices[3]]};
#endif
}

void GR_ISA(gr_expand_row)(const uint8_t *indices, uint32_t count, const uint32_t *colors, uint8_t *pixels) {
    for (; count >= GROUP; count -= GROUP, indices += GROUP, pixels += GROUP * sizeof *colors) {
        /* Most of a picture is runs of one index. */
        bool same = !gr_sign_bits(gr_load_i(indices) != (int32_t)(indices[0] * 0x01010101u));
        gr_vi first = gr_splat_i((int32_t)colors[indices[0]]);
        GR_UNROLL
        for (size_t x = 0; x < GROUP; x += GR_LANES)
            gr_store_i(pixels + x * sizeof *colors, same ? first : look_up(colors, indices + x));
    }
    gr_expand_row(indices, count, colors, pixels);
}
