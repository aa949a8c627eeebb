/* Look-ups on ranges: what a view holds, and how far a GPU may stray. See docs/gpu-tolerances.md. */
#ifndef GR_RANGE_SAMPLE_H
#define GR_RANGE_SAMPLE_H

#include "base/memory.h"
#include "range/ranges.h"
#include "texture/sample.h"

/* In texels. Direct3D 11 asks for 8 fraction bits, and a GPU may round them either way. */
#define GR_SUBTEXEL_ERROR 0x1p-8f
/* A few float roundings, relative to the largest operand. */
#define GR_SAMPLE_FLOAT_ERROR 0x1p-22f
/* Of summing some hundreds of anisotropic taps and dividing by their weight, as llvmpipe does. */
#define GR_TAPS_ERROR 0x1p-16f
/* In texels. llvmpipe 22.3's elliptical filter was seen to read this much further than bilinear taps would. */
#define GR_TAPS_MARGIN 1.0f
/* Each time a footprint's weight is split in two, the shares may be rounded to 8 bits, as NVIDIA's are. */
#define GR_SPLIT_ERROR 0x1p-9f
/* A logarithm that is linear between powers of two, as llvmpipe's is, falls short by up to 0.087 of a level. Beyond
 * that, NVIDIA's level of detail was measured within 5/256 of its formula. */
#define GR_LOD_ERROR_ABOVE (6.0f / 256)
#define GR_LOD_ERROR_BELOW (0.087f + GR_LOD_ERROR_ABOVE)
/* The most that NVIDIA's length of a vector exceeds the true one by, in two dimensions and in three. */
#define GR_LENGTH_EXCESS_2D 1.058f
#define GR_LENGTH_EXCESS_3D 1.087f
/* Components of a direction that are this close, relatively, may choose either face of a cube. */
#define GR_FACE_TIE 0x1p-16f
/* A quad that crosses a cube's edge is measured on either face, or on both unfolded: within this factor. */
#define GR_CROSSING_FACTOR 2.0f

/* A look-up that would take more steps than these through slices, or through the cells of one, is given its format's
 * whole range. So is one with more cells on its faces and layers together than the corner of a cube can have. */
enum { GR_MAX_STEPS = 16, GR_MAX_CELLS = 96, GR_MAX_ALL_CELLS = 3 * GR_MAX_CELLS };

/* One component of a result. */
typedef struct gr_range_component {
    float least, most;        /* of any result; infinite for floats */
    float border[2];          /* what the border may be stored as */
    float absolute, relative; /* the error of decoding a texel: absolute + relative * |x| + root * sqrt(x) */
    float root;
    float stage_absolute, stage_relative; /* the error of each interpolation between two values */
    bool exact_limits;                    /* `least` and `most` decode without error */
} gr_range_component;

/* Of each level of a view, in bytes. */
typedef struct gr_range_layout {
    int32_t start[16], row_pitch[16], slice_pitch[16];
} gr_range_layout;

typedef void gr_range_lookup_function(const gr_range_view *view, const gr_lookup_batch *low,
                                      const gr_lookup_batch *high, uint32_t *reasons);

struct gr_range_view {
    gr_range_lookup_function *lookup;
    gr_view ends[2];   /* of the low and the high store, as bound */
    gr_view texels[2]; /* the same, but a comparison finds its depth in the first component */
    gr_view reasons;   /* its store is NULL if there are none */
    int32_t size[3][16];
    gr_range_layout texel_layout, reason_layout;
    gr_range_component components[4];
    float lod_bias[2], min_lod[2], max_lod[2]; /* rounded down and up to 1/256 */
    gr_range_component outcome;                /* of a comparison; its border is a depth */
    float reference_error;
    bool bordered;
    bool split;      /* a texel's two ends can differ */
    bool has_floats; /* a texel may be NaN or infinite */
};

gr_range_lookup_function gr_range_lookup_plain;
GR_ISA_DECLARE(gr_range_lookup_function, gr_range_lookup);

#endif
