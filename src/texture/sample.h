/* What the sampler's oracle and its kernels share: constants, and the scalar rules that both call. */
#ifndef GR_TEXTURE_SAMPLE_H
#define GR_TEXTURE_SAMPLE_H

#include "base/isa.h"
#include "base/util.h"
#include "texture/convert.h"
#include "texture/srgb.h"
#include "texture/view.h"

enum {
    /* Positions, levels of detail and the weights of a footprint have 8 fraction bits. */
    GR_WEIGHT_ONE = 256,
    /* The weights of a look-up's taps sum to this, so texel times tap weights sum to GR_TOTAL_ONE. */
    GR_TAPS_ONE = 512,
    GR_TOTAL_ONE = GR_WEIGHT_ONE * GR_TAPS_ONE,
    GR_MAX_TAP_PAIRS = 8,
    /* Texel offsets saturate here. */
    GR_MIN_OFFSET = -32,
    GR_MAX_OFFSET = 31,
};

/* Coordinates that do not repeat saturate here, which is further than any offset reaches back from. */
#define GR_COORD_LIMIT 64.0f
/* Levels of detail and biases saturate here, and the lengths of derivatives at 2 to the power of half of it. */
#define GR_LOD_LIMIT 64.0f
#define GR_MIN_LENGTH 0x1p-32f
#define GR_MAX_LENGTH 0x1p32f
#define GR_BELOW_ONE 0x1.fffffep-1f

/* NVIDIA's length of a vector: its largest component, plus these times the second and the third. */
#define GR_LENGTH_SECOND (11.0f / 32)
#define GR_LENGTH_THIRD 0.25f
/* Its stand-in for the square root of a half, which scales a quad's diagonals. */
#define GR_DIAGONAL (11.0f / 16)

/* 256 log2(1 + m) on [0, 1) within 0.04, and 2^f on [0, 1) within 0.3%. They serve scalars and vectors alike. */
#define GR_LOG2_FRACTION(m) ((m) * (256.0f + (1.0f - (m)) * (112.25f + (m) * ((m)*20.5f - 60.75f))))
#define GR_EXP2_FRACTION(f) (1.0f + (f) * (0.65625f + (f)*0.34375f))

/* A float n times 3, then times this, is the correctly rounded n / 255 for every byte n. */
#define GR_THIRD_OF_255TH 0x1.56ac02p-10f

/* Times this and shifted right by 8, a channel of 1 to 8 bits has them repeated to fill a byte. */
GR_INLINE uint32_t gr_byte_multiplier(uint32_t bits) {
    static const uint16_t multipliers[] = {0, 255 << 8, 85 << 8, 73 << 7, 17 << 8, 33 << 6, 65 << 4, 129 << 2, 256};
    return multipliers[bits];
}

/* For |x| < 2^31. */
GR_INLINE int32_t gr_floor_to_i32(float x) { return (int32_t)x - ((float)(int32_t)x > x); }

/* NaN gives 0. */
GR_INLINE float gr_limit(float x, float limit) { return __builtin_isnan(x) ? 0.0f : gr_clamp_float(x, -limit, limit); }

GR_INLINE int32_t gr_lod_to_fixed(float lod) { return gr_floor_to_i32(gr_limit(lod, GR_LOD_LIMIT) * 256.0f); }

GR_INLINE bool gr_view_is_cube(const gr_view *view) {
    return view->kind == GR_TEXTURE_CUBE || view->kind == GR_TEXTURE_CUBE_ARRAY;
}

GR_INLINE bool gr_view_sums_floats(const gr_view *view) {
    return view->path == GR_TEXELS_SMALL_FLOAT || view->path == GR_TEXELS_FLOAT;
}

/* The highest level of detail that chooses a level. */
GR_INLINE int32_t gr_view_top_lod(const gr_view *view) {
    if (view->mip_filter == GR_MIP_NONE) return 0;
    return gr_max_i32(gr_min_i32(view->max_lod, (view->level_count - 1) * GR_WEIGHT_ONE), 0);
}

/* The finer level to read, with the share of the next as its fraction. */
GR_INLINE int32_t gr_choose_levels(const gr_view *view, int32_t lod) {
    int32_t chosen = gr_min_i32(gr_max_i32(lod, gr_max_i32(view->min_lod, 0)), gr_view_top_lod(view));
    return view->mip_filter == GR_MIP_NEAREST ? (chosen + 128) & ~255 : chosen;
}

/* A look-up magnifies if the sampler's clamps leave its level of detail at or below 0. */
GR_INLINE bool gr_is_linear(const gr_view *view, int32_t lod) {
    return gr_min_i32(gr_max_i32(lod, view->min_lod), view->max_lod) > 0 ? view->min_linear : view->mag_linear;
}

/* A shadow look-up's reference, or its border, as the first channel would hold it. */
GR_INLINE float gr_depth_units(const gr_view *view, float z) {
    const gr_view_channel *depth = &view->channels[0];
    return depth->decode == GR_DECODE_UNORM ? (float)gr_float_to_depth(z, depth->bits) : z * depth->one;
}

/* Only these are divided by `one`: dividing by 1 would change the bits of a signalling NaN, or of an integer. */
GR_INLINE bool gr_is_fixed_point(const gr_view_channel *channel) { return channel->decode < GR_DECODE_SMALL_FLOAT; }

/* The bits of GR_SOURCE_ZERO or GR_SOURCE_ONE. */
GR_INLINE uint32_t gr_constant_result(const gr_view *view, uint32_t source) {
    if (source == GR_SOURCE_ZERO) return 0;
    return view->path == GR_TEXELS_INTEGER ? 1 : gr_float_bits(1.0f);
}

/* Only look-ups with derivatives have a direction to filter along. */
GR_INLINE bool gr_is_anisotropic(const gr_view *view, const gr_lookup_batch *batch) {
    return view->anisotropy > 1 && batch->kind != GR_LOOKUP_LOD && batch->kind != GR_LOOKUP_GATHER;
}

/* GR_DECODE_UNORM_SRGB: a multiple of 2^-16, so that a footprint's sum is exact in a float. */
GR_INLINE float gr_decode_wide_srgb(uint32_t n, uint32_t bits) {
    return (float)(int32_t)(gr_srgb_to_linear(gr_unorm_to_float(n, bits)) * 0x1p16f + 0.5f) * 0x1p-16f;
}

/* The axes (0 to 2) of a cube's face, and the direction in which each runs. */
typedef struct gr_cube_face {
    uint8_t s_axis, t_axis;
    int8_t s_sign, t_sign;
} gr_cube_face;

extern const gr_cube_face gr_cube_faces[6];

/* The texels of a bilinear footprint, as 0 1 over 2 3. */
typedef struct gr_footprint {
    int32_t x[4], y[4], slice[4];
    int32_t weight[4];
} gr_footprint;

/* Moves the texels that lie one step beyond a face to the neighbouring faces. A texel beyond a corner does not exist:
 * it takes the place of the face's own corner texel, and the other three share its weight. */
void gr_cube_cross_seams(gr_footprint *footprint, int32_t size);

/* The oracle, and the kernels of each instruction set. */
typedef void gr_lookup_function(const gr_view *view, const gr_lookup_batch *batch);
gr_lookup_function gr_lookup_scalar;
GR_ISA_DECLARE(gr_lookup_function, gr_lookup);

#endif
