/* The sampler's kernels work in stages, each a short loop over the batch, so that many lanes' loads are in flight at
 * once. A look-up is one or more passes; a pass finds one footprint for each lane and adds its texels to the sums. */
#ifndef GR_TEXTURE_SAMPLE_JOB_H
#define GR_TEXTURE_SAMPLE_JOB_H

#include "texture/sample_lanes.h"

enum { GR_VECTORS = GR_BATCH / GR_LANES };

/* The vectors in which some lane has weight. */
typedef struct gr_active {
    uint32_t count;
    uint8_t vectors[GR_VECTORS];
} gr_active;

typedef struct gr_pass {
    const gr_active *active;
    int32_t level;       /* of every lane, or GR_LEVEL_VARIES */
    int32_t round;       /* added to `chosen` to give each lane's level: 0 for the finer, 255 for the coarser */
    const gr_vh *weight; /* of the whole footprint, in both halves; NULL: GR_WEIGHT_ONE */
    const gr_vi *tap;    /* weight of an anisotropic tap; NULL: GR_TAPS_ONE */
    const gr_vi *slice;  /* NULL: 0 */
    bool first;          /* the sums hold nothing yet, and every vector is active */
} gr_pass;

enum { GR_LEVEL_VARIES = -1 };

/* Corners 0 1 over 2 3, as bytes from the view's first texel. Without `linear` only corner 0 is set. */
typedef struct gr_corners {
    gr_vi offset[4];
    gr_vh weight[4]; /* in both halves; 0 for the border */
} gr_corners;

/* The same for the quick kernels, in texels. */
typedef struct gr_quick_spot {
    gr_vi top, bottom; /* the left corners */
    gr_vi step;        /* in the high half: from the texel after a left corner to the right corner */
    gr_vh fractions;   /* across in byte 0, and down in byte 2 */
} gr_quick_spot;

/* And for the trilinear kernels. A lane's low half is for the finer level, and its high half for the coarser. */
typedef struct gr_trilinear_spot {
    gr_vi rows[2][2]; /* by level: the top and the bottom left corner */
    gr_vh weights[2]; /* by row: a byte for the left corner, and one for the right */
    gr_vh back;       /* the level's width where the right corners wrap, or 0 */
} gr_trilinear_spot;

/* Pixels are mostly shaded from the top down, so the texels of those a few rows lower are asked for early. They lie at
 * about the same offsets from another base. */
typedef struct gr_ahead {
    bool wanted;
    uintptr_t base[2]; /* for the finer and the coarser level */
} gr_ahead;

typedef struct gr_job {
    const gr_view *view;
    const gr_lookup_batch *batch;
    uint32_t vectors;
    uint32_t channels;         /* a bit for each that some wanted result is made from */
    uint32_t addressing;       /* gr_addressing, for this batch */
    bool linear;               /* some lane has a bilinear footprint */
    bool mixed;                /* and some lane has not: see `nearest` */
    bool bordered;             /* `border_weight` is in use */
    bool anisotropic;          /* passes have a `tap` */
    bool quick;                /* the quick kernels serve this batch */
    int32_t low_lod, high_lod; /* the range of `lod` */
    const gr_vi *chosen;       /* the finer level, and the share of the next */
    const void *place[3];      /* normalised coordinates, as operands */
    gr_active all;
    gr_ahead ahead;
    bool split[GR_VECTORS]; /* in some lane, the right corners do not follow the left ones in memory */
    int32_t level_offset[16], row_pitch[16], slice_pitch[16]; /* set only if levels vary; row_pitch counts 16 bytes */

    const void *quick_coords[2];
    int32_t quick_first_level, quick_level_count;
    int32_t quick_levels[6][17]; /* the last level is there twice */

    gr_vf reduced[3][GR_VECTORS]; /* `place` or a tap, brought into the range of its address mode */
    gr_vi lod[GR_VECTORS];        /* biased, not clamped */
    gr_vi clamped_lod[GR_VECTORS];
    union {
        gr_corners corners[GR_VECTORS];
        gr_quick_spot spots[2][GR_VECTORS];
        gr_trilinear_spot trilinear[GR_VECTORS];
    };
    union {
        gr_vh bytes[GR_VECTORS][2];   /* of bytes 0 and 2, and of bytes 1 and 3; a comparison counts as byte 0 */
        gr_vi totals[GR_VECTORS][4];  /* the same, if anisotropic */
        gr_vf fixed[GR_VECTORS][4];   /* of whole numbers, exactly */
        gr_vd wide[GR_VECTORS][4][2]; /* of floats, or of whole numbers if anisotropic */
    } sums;

    gr_vi nearest[GR_VECTORS];
    gr_vi slice[GR_VECTORS];
    gr_vi border_weight[GR_VECTORS];
    gr_vf reference[GR_VECTORS];
    gr_vf on_face[2][GR_VECTORS];
    gr_vf ratio[GR_VECTORS], direction[2][GR_VECTORS];
} gr_job;

/* The two slices of a volume's level that each lane reads. */
typedef struct gr_slices {
    gr_vi index[2][GR_VECTORS];
    gr_vh weight[2][GR_VECTORS];
} gr_slices;

GR_INLINE gr_vi gr_operand(const void *lanes, size_t vector) {
    return lanes ? gr_load_i((const uint8_t *)lanes + vector * sizeof(gr_vi)) : gr_splat_i(0);
}

GR_INLINE void gr_set_result(void *lanes, size_t vector, gr_vi value) {
    gr_store_i((uint8_t *)lanes + vector * sizeof(gr_vi), value);
}

/* Whether all of an operand is in a range of positive floats, or from 0; if so, `ends` has each lane's least and most.
 * The bits of such floats have their order, and those of negative floats and NaNs fall outside. */
GR_INLINE bool gr_lies_within(const gr_job *job, const void *lanes, float least, float most, gr_vf ends[2]) {
    gr_vi low = gr_splat_i(INT32_MAX), high = gr_splat_i(0);
    for (size_t i = 0, count = job->vectors; i < count; i++) {
        low = gr_min_i(low, gr_operand(lanes, i));
        high = gr_max_i(high, gr_operand(lanes, i));
    }
    ends[0] = (gr_vf)low;
    ends[1] = (gr_vf)high;
    return !gr_any((low < (int32_t)gr_float_bits(least)) | (high > (int32_t)gr_float_bits(most)));
}

GR_INLINE gr_vi gr_weight_i(gr_vh weight) { return (gr_vi)((gr_vu)weight >> 16); }

/* Two opposite corners of each quad reach most of its cache lines. Offsets count `unit` bytes. */
GR_INLINE void gr_fetch_ahead(uintptr_t base, const gr_vi *top, const gr_vi *bottom, size_t unit) {
    GR_UNROLL
    for (size_t lane = 0; lane < GR_LANES; lane += 4) {
        gr_prefetch(base + unit * gr_lane(top, lane));
        gr_prefetch(base + unit * gr_lane(bottom, lane + 3));
    }
    /* Keeps the compiler from holding these offsets in registers for the loads that follow. */
    __asm__ volatile("" ::: "memory");
}

/* Splits a weight between the columns, then each column between the rows. `whole` NULL: GR_WEIGHT_ONE. */
GR_BULKY void gr_split_weight(const gr_vh *whole, gr_vh across, gr_vh down, gr_vh weight[4]) {
    gr_vh right = whole ? (*whole * across + 128) >> 8 : across;
    gr_vh left = (whole ? *whole : gr_splat_h(GR_WEIGHT_ONE)) - right;
    weight[3] = (right * down + 128) >> 8;
    weight[2] = whole ? (left * down + 127) >> 8 : down - weight[3];
    weight[1] = right - weight[3];
    weight[0] = left - weight[2];
}

/* Adds a tap's sums of bytes 0 and 2, and of bytes 1 and 3. */
GR_BULKY void gr_add_tap(gr_vi totals[4], gr_vh even, gr_vh odd, gr_vi tap) {
    totals[0] += ((gr_vi)even & 0xffff) * tap;
    totals[1] += ((gr_vi)odd & 0xffff) * tap;
    totals[2] += gr_weight_i(even) * tap;
    totals[3] += gr_weight_i(odd) * tap;
}

GR_INLINE gr_vi gr_byte_sum_to_unit(gr_vi sum, float total) {
    return (gr_vi)(gr_to_float(sum) * 3.0f * (GR_THIRD_OF_255TH / total));
}

GR_INLINE void gr_fill_result(const gr_job *job, void *result, uint32_t bits) {
    for (size_t i = 0, count = job->vectors; i < count; i++) gr_set_result(result, i, gr_splat_i((int32_t)bits));
}

/* sample_place_simd.c. Sets `place`, and for arrays and cubes `slice`. */
void GR_ISA(gr_find_place)(gr_job *job);
/* Whether every footprint in this level, and in finer ones, lies inside each of two axes that does not repeat. */
bool GR_ISA(gr_avoids_edges)(const gr_job *job, int32_t level);
/* Sets `ahead`, for a batch whose first lane reads this level. */
void GR_ISA(gr_look_ahead)(gr_job *job, int32_t level);
/* Sets `lod` and its range, and if anisotropic `ratio` and `direction`. */
void GR_ISA(gr_find_detail)(gr_job *job);

/* sample_address_simd.c. Sets `reduced` for one axis. */
void GR_ISA(gr_reduce)(gr_job *job, const gr_active *active, int axis, const void *coords);
void GR_ISA(gr_tabulate_levels)(gr_job *job);
/* Set `corners` and `split`, and add to `border_weight`. A fetch's texel has weight only if it is in range. */
void GR_ISA(gr_find_corners)(gr_job *job, const gr_pass *pass);
void GR_ISA(gr_find_fetched)(gr_job *job);
void GR_ISA(gr_find_slices)(gr_job *job, const gr_pass *pass, gr_slices *slices);

/* sample_texel_simd.c. */
void GR_ISA(gr_add_texels)(gr_job *job, const gr_pass *pass);

/* sample_result_simd.c. Sets `reference`. */
void GR_ISA(gr_find_references)(gr_job *job);
/* Turns the sums into the batch's results. */
void GR_ISA(gr_finish_sums)(gr_job *job);
/* Writes one corner's texel unfiltered, or `outside` where the corner has no weight. */
void GR_ISA(gr_read_corner)(gr_job *job, int corner, const gr_color *outside, void *const results[4]);
void GR_ISA(gr_compare_corner)(gr_job *job, int corner, void *result);

/* The results of a look-up that reads one texel, with no border, without summing. */
void GR_ISA(gr_read_nearest)(gr_job *job);

/* sample_quick_simd.c. Prepares for passes whose level varies between `first` and `last`; false if it cannot. */
bool GR_ISA(gr_quick_tabulate)(gr_job *job, int32_t first, int32_t last);
/* Writes the results. `coarse` may be NULL. */
void GR_ISA(gr_quick_sample)(gr_job *job, const gr_pass *fine, const gr_pass *coarse);
/* Adds the tap at `reduced`, which need not be reduced yet. */
void GR_ISA(gr_quick_add_tap)(gr_job *job, const gr_pass *pass);

#endif
