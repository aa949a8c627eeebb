/* Loading and decoding a vector of texels. Mirrors the texels of sample_oracle.c. */
#ifndef GR_TEXTURE_SAMPLE_DECODE_H
#define GR_TEXTURE_SAMPLE_DECODE_H

#include "texture/convert.h"
#include "texture/sample_job.h"

/* Word W of corner C's texel is words[C][W]. Bits beyond a texel's end are arbitrary. */
typedef struct gr_texels {
    gr_vi words[4][4];
} gr_texels;

GR_BULKY void gr_load_texel(const uint8_t *base, const gr_vi *offsets, uint32_t bytes, gr_vi words[4]) {
    if (bytes <= 4) {
        words[0] = gr_gather1(base, offsets, 1);
    } else if (bytes == 8) {
        gr_gather2(base, offsets, 1, words);
    } else {
        gr_gather4(base, (const uint32_t *)offsets, words);
    }
}

/* The first words of a row's two texels, for texels of up to four bytes. One load usually reaches both. */
GR_INLINE void gr_load_short_row(const uint8_t *base, const gr_vi offsets[2], uint32_t bytes, bool split,
                                 gr_vi row[2]) {
    if (bytes == 4) {
        gr_gather2(base, offsets, 1, row);
    } else {
        row[0] = gr_gather1(base, offsets, 1);
        row[1] = (gr_vi)((gr_vu)row[0] >> 8 * bytes);
    }
    if (__builtin_expect(split || bytes == 3, 0)) row[1] = gr_gather1(base, offsets + 1, 1);
}

GR_BULKY void gr_load_texels(const gr_job *job, size_t i, int corner_count, gr_texels *texels) {
    const uint8_t *base = job->view->levels->texels;
    const gr_vi *offsets = job->corners[i].offset;
    uint32_t bytes = job->view->bytes;
    if (corner_count == 4 && bytes == 8 && !job->split[i]) {
        GR_UNROLL
        for (int c = 0; c < 4; c += 2) {
            gr_load_texel(base, offsets + c, 16, texels->words[c]);
            texels->words[c + 1][0] = texels->words[c][2];
            texels->words[c + 1][1] = texels->words[c][3];
        }
        return;
    }
    if (corner_count == 1 || bytes > 4) {
        for (int c = 0; c < corner_count; c++) gr_load_texel(base, offsets + c, bytes, texels->words[c]);
        return;
    }
    GR_UNROLL
    for (int c = 0; c < 4; c += 2) {
        gr_vi row[2];
        gr_load_short_row(base, offsets + c, bytes, job->split[i], row);
        texels->words[c][0] = row[0];
        texels->words[c + 1][0] = row[1];
    }
}

GR_INLINE gr_vi gr_widen_to_byte(gr_vi n, uint32_t bits) {
    return (gr_vi)(((gr_vh)n * gr_splat_h(gr_byte_multiplier(bits))) >> 8);
}

GR_INLINE gr_vf gr_srgb_to_floats(gr_vi codes) { return gr_byte_table(gr_srgb_decode_table, &codes, 0); }

/* As gr_small_to_float. The conversion instruction makes a NaN quiet, which only filtering can ignore. */
GR_BULKY gr_vf gr_small_to_floats(gr_vi n, uint32_t bits, bool keep_nans) {
#if GR_LANES == 16
    if (bits == 16 && !keep_nans) return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((gr_vraw)n));
#elif GR_LANES == 8
    if (bits == 16 && !keep_nans)
        return _mm256_cvtph_ps(
            _mm_packus_epi32(_mm256_castsi256_si128((gr_vraw)n), _mm256_extracti128_si256((gr_vraw)n, 1)));
#else
    (void)keep_nans;
#endif
    gr_vi moved = (n & 0x7fff) << (23 - gr_small_mantissa_bits(bits));
    gr_vi normal = (moved + (112 << 23)) | ((moved >= 31 << 23) & 0x7f800000);
    gr_vi tiny = (gr_vi)((gr_vf)(moved + (113 << 23)) - 0x1p-14f);
    return (gr_vf)(gr_select_i(moved < 1 << 23, tiny, normal) | (gr_vi)((gr_vu)(n & 0x8000) << 16));
}

/* No common format has sRGB in more than 8 bits. */
static inline gr_vf gr_wide_srgb_to_floats(gr_vi n, uint32_t bits) {
    gr_vf units = gr_splat_f(0.0f);
    for (int lane = 0; lane < GR_LANES; lane++) units[lane] = gr_decode_wide_srgb((uint32_t)n[lane], bits);
    return units;
}

/* One channel of the first `count` corners. The choice is made once for all of them. */
GR_INLINE void gr_decode_channel(const gr_view_channel *channel, const gr_texels *texels, int count, bool keep_nans,
                                 gr_vf values[4]) {
    uint32_t bits = channel->bits, mask = (uint32_t)((UINT64_C(1) << bits) - 1);
    gr_vi n[4];
#define EACH_CORNER                                                                                                    \
    GR_UNROLL                                                                                                          \
    for (int c = 0; c < count; c++)
    EACH_CORNER n[c] = (gr_vi)((gr_vu)texels->words[c][channel->shift / 32] >> channel->shift % 32 & mask);
    if (channel->decode == GR_DECODE_UNORM) {
        EACH_CORNER values[c] = gr_to_float(n[c]);
    } else if (channel->decode == GR_DECODE_SMALL_FLOAT) {
        EACH_CORNER values[c] = gr_small_to_floats(n[c], bits, keep_nans);
    } else if (channel->decode == GR_DECODE_SNORM) {
        EACH_CORNER n[c] = (gr_vi)((gr_vu)n[c] << (32 - bits)) >> (32 - bits);
        EACH_CORNER values[c] = gr_max_f(gr_to_float(n[c]), gr_splat_f(-channel->one));
    } else if (channel->decode == GR_DECODE_BYTE) {
        EACH_CORNER values[c] = gr_to_float(gr_widen_to_byte(n[c], bits));
    } else if (channel->decode == GR_DECODE_BYTE_SRGB) {
        EACH_CORNER values[c] = gr_srgb_to_floats(gr_widen_to_byte(n[c], bits));
    } else if (channel->decode == GR_DECODE_UNORM_SRGB) {
        EACH_CORNER values[c] = gr_wide_srgb_to_floats(n[c], bits);
    } else if (channel->decode == GR_DECODE_SINT) {
        EACH_CORNER values[c] = (gr_vf)((gr_vi)((gr_vu)n[c] << (32 - bits)) >> (32 - bits));
    } else {
        EACH_CORNER values[c] = (gr_vf)n[c];
    }
#undef EACH_CORNER
}

/* A mask of the lanes whose outcome is among `outcomes`. */
GR_INLINE gr_vi gr_compare_depths(uint32_t outcomes, gr_vf reference, gr_vf depth) {
    if (outcomes == 3) return reference <= depth;
    if (outcomes & 8) return outcomes & 2 ? gr_splat_i(-1) : reference != depth;
    gr_vi passed = gr_splat_i(0);
    if (outcomes & 1) passed |= reference < depth;
    if (outcomes & 2) passed |= reference == depth;
    if (outcomes & 4) passed |= reference > depth;
    return passed;
}

#endif
