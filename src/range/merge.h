/* All that follows the shader, on ranges: the tests, depth, stencil and blending. What may or may not happen leaves the
 * union of both outcomes. Occlusion queries are not counted. */
#ifndef GR_RANGE_MERGE_H
#define GR_RANGE_MERGE_H

#include "range/blend.h"
#include "range/store.h"

/* A draw's state. Once made it is only read, by many threads. */
typedef struct gr_range_merger {
    const gr_plan *plan;
    const gr_range_program *program;                                /* NULL: no fragment shader */
    uint32_t color_at[GR_MAX_TARGETS][4], depth_at, sample_mask_at; /* ports in the workspace, or GR_NO_PORT */
    gr_range_blend blend[GR_MAX_TARGETS];
    bool early_tests;
    bool rejects_early; /* gr_range_hidden can say anything */
} gr_range_merger;

/* Keeps both pointers. `plan` is complete, with its `blend`. */
void gr_range_merger_init(gr_range_merger *merger, const gr_plan *plan, const gr_range_program *program);

/* A range of depth. It has the bias and the errors of interpolation in it, and is neither clamped nor rounded to the
 * target's format. Equal ends are one exact value. */
typedef struct gr_depth_range {
    float low, high;
} gr_depth_range;

/* One pixel of one primitive. */
typedef struct gr_range_fragment {
    uint16_t x, y;
    uint16_t lane;    /* in the workspace */
    uint8_t possible; /* a bit for each sample that may be covered */
    uint8_t sure;     /* those of them that must be. The others add GR_REASON_EDGE. */
    uint8_t reasons;  /* for its colours, beside those that the shader's run gives */
    bool back_facing;
} gr_range_fragment;

/* Merges fragments in order; two may share a pixel. `depths` has `plan->samples` ranges for each fragment, and is read
 * only for possible samples and if there is a depth target. `workspace` is that of the shader's run. */
void gr_range_merge(const gr_range_merger *merger, const gr_range_targets *targets, const gr_range_fragment *fragments,
                    const gr_depth_range *depths, uint32_t count, const uint32_t *workspace);

/* Whether a sample must fail the depth test and change nothing, so that it need not be shaded or merged. The answer
 * still holds after fragments of the same draw that are yet to be merged. */
bool gr_range_hidden(const gr_range_merger *merger, const gr_range_targets *targets, int32_t x, int32_t y,
                     uint32_t sample, gr_depth_range depth);

#endif
