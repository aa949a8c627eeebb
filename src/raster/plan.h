/* A draw or a clear as the CPU sink queues it: everything resolved to pointers, and nothing left of the caller's
 * memory. Once made it is only read, by many threads. */
#ifndef GR_RASTER_PLAN_H
#define GR_RASTER_PLAN_H

#include "raster/blend.h"
#include "raster/fetch.h"
#include "raster/objects.h"
#include "raster/screen.h"
#include "texture/convert.h"

/* Attachments are numbered by colour target, and then depth. */
enum { GR_DEPTH_TARGET = GR_MAX_TARGETS, GR_ATTACHMENTS };

/* One slice of one level, in all its samples. */
typedef struct gr_target {
    gr_level level;
    gr_format format;
    uint32_t texel_bytes;
} gr_target;

typedef struct gr_targets {
    gr_target at[GR_ATTACHMENTS];
    uint32_t mask; /* of the attachments that are there */
    uint32_t width, height, samples;
    const void *extra; /* a variant's own, as in the plans below */
} gr_targets;

static inline uint8_t *gr_target_texel(const gr_target *target, int32_t x, int32_t y, uint32_t sample) {
    return gr_level_row(&target->level, (uint32_t)y, 0, sample) + (size_t)x * target->texel_bytes;
}

/* Each texel of each attachment in `mask` becomes (texel & kept) | value. */
typedef struct gr_clear_plan {
    gr_bounds bounds;
    uint32_t mask;
    uint32_t value[GR_ATTACHMENTS][4], kept[GR_ATTACHMENTS][4];
    const void *extra;
} gr_clear_plan;

/* Screen x, y (in subpixels) and depth are `scale * clip / w + offset`. */
typedef struct gr_projection {
    float scale[3], offset[3];
} gr_projection;

struct gr_plan {
    /* Assembly */
    gr_topology topology;
    uint32_t primitives; /* in each instance */
    uint32_t first, base_vertex, first_instance, instance_count;
    uint32_t index_bytes; /* of one index; 0 if there are none */
    uint32_t index_count; /* at `indices`; later ones read as zero */
    const uint8_t *indices;

    /* Vertices */
    const gr_cpu_shader *vertex_shader;
    gr_bound_program vertex;
    const gr_fetch *fetches;
    uint32_t fetch_count;
    uint32_t vertex_bytes;           /* of a gr_vertex with its varyings */
    const gr_fixed_transform *fixed; /* NULL for the float stage */
    gr_fetch fixed_fetch;
    const float (*clip_planes)[4];
    uint32_t clip_mask;
    gr_projection projection;

    /* Coverage */
    gr_raster_state raster;
    gr_bounds bounds; /* within the targets, the viewport and the scissor */
    uint32_t samples;
    const gr_sample_offset *sample_offsets;
    int32_t sample_reach;    /* the farthest of them, in x or y */
    int32_t half_line_width; /* in subpixels */
    bool plain;              /* solid triangles whose vertices are used as they are */

    /* Fragments */
    const gr_cpu_shader *fragment_shader;
    gr_bound_program fragment;
    const uint8_t *interpolation; /* of each varying, after raster.flat_mask */
    uint32_t interpolations;      /* a bit for each kind among them */
    gr_alpha_test alpha_test;     /* with its reference rounded */
    bool drops;                   /* shading can take samples away */

    /* Depth and stencil. A test that the target has no plane for is off. */
    gr_depth_state depth;
    gr_stencil_face stencil[2]; /* front, back */
    uint32_t depth_bits;        /* 16, 24, or 32 for float or no depth */
    uint32_t stencil_bit;       /* where stencil starts in a texel */
    uint32_t bound_codes[2];    /* the depth bounds, as stored values */
    float min_depth, max_depth; /* what fragments are clamped to */
    bool biased, tests_stencil, writes_stencil;
    _Atomic uint64_t *query;

    /* Colour */
    uint32_t written_targets;
    const gr_blend_plan *blend[GR_MAX_TARGETS];

    const void *extra;
};

/* Whether a sample that is written keeps no bit of its colours. */
static inline bool gr_plan_replaces(const gr_plan *plan, const gr_targets *targets) {
    bool replaces = plan->written_targets == (targets->mask & ~(1u << GR_DEPTH_TARGET));
    GR_EACH_BIT(i, plan->written_targets) replaces &= plan->blend[i]->replaces;
    return replaces;
}

static inline bool gr_compare_passes(gr_compare compare, bool less, bool equal, bool greater) {
    if (compare == GR_COMPARE_OFF) return true;
    uint32_t outcome = (uint32_t)less | (uint32_t)equal << 1 | (uint32_t)greater << 2;
    return outcome ? ((compare - 1) & outcome) != 0 : compare == GR_COMPARE_NOT_EQUAL || compare == GR_COMPARE_ALWAYS;
}

static inline uint8_t gr_stencil_result(const gr_stencil_face *face, gr_stencil_op op, int32_t old) {
    const int32_t results[] = {
        [GR_STENCIL_KEEP] = old,
        [GR_STENCIL_ZERO] = 0,
        [GR_STENCIL_REPLACE] = face->reference,
        [GR_STENCIL_INCREMENT_CLAMP] = gr_min_i32(old + 1, 255),
        [GR_STENCIL_DECREMENT_CLAMP] = gr_max_i32(old - 1, 0),
        [GR_STENCIL_INVERT] = ~old,
        [GR_STENCIL_INCREMENT_WRAP] = old + 1,
        [GR_STENCIL_DECREMENT_WRAP] = old - 1,
    };
    return (uint8_t)((old & face->kept_bits) | (results[op] & ~face->kept_bits));
}

/* Alpha as the alpha test compares it. */
static inline float gr_alpha_level(float alpha, uint32_t bits) {
    return bits ? (float)gr_float_to_unorm(alpha, bits) : alpha;
}

/* The value that a depth target stores for `z`. Those of every format are ordered as signed integers. */
uint32_t gr_depth_code(float z, uint32_t bits);

/* Fills in all that follows from the descriptor's state and the plan's two shaders, apart from `blend`. */
void gr_plan_state(gr_plan *plan, const gr_draw_desc *desc, const gr_targets *targets);

/* The part of a rectangle that is on the targets; NULL stands for all of them. */
gr_bounds gr_rect_bounds(const gr_rect *rect, const gr_targets *targets);

void gr_clear_plan_init(gr_clear_plan *plan, const gr_clear_desc *desc, const gr_targets *targets);

#endif
