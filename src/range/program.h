/* A shader on ranges is src/shader's graph and schedule, with kernels of its own. A register is GR_BATCH low
 * ends and then as many high ends, so a plain kernel can run on the low ends where they are exact. */
#ifndef GR_RANGE_PROGRAM_H
#define GR_RANGE_PROGRAM_H

#include "range/ranges.h"
#include "shader/graph.h"

enum {
    GR_HIGH_BYTES = 4 * GR_BATCH,
    /* Beside the reasons while a lane runs: it may have left a loop, and its values are those it has if it did not.
     * They then say nothing to its neighbours. */
    GR_LANE_SUPPOSED = 1 << 8,
};

/* What gr_range_rewrite puts in a node's `zero_terms`. */
enum {
    GR_FORM_UNIT = 1,     /* a product of x and the reciprocal root of a sum of squares that has x's */
    GR_FORM_LERP = 2,     /* a + t (b - a). An FMA has t, b - a, a, b; an ADD has the product, a, b, t. */
    GR_FORM_DIVERGED = 4, /* it reads other lanes, within a branch or loop */
    GR_FORM_WRITTEN = 8,  /* it reaches a storage buffer or image that the shader writes */
    GR_FORM_HALF = 16,    /* an H2F whose operand is a float, which it first rounds to a half */
};

/* One lane's range. */
typedef struct gr_word_range {
    uint32_t low, high;
} gr_word_range;

#define GR_ANY_WORD ((gr_word_range){GR_RANGE_LOWEST, GR_RANGE_HIGHEST})

typedef struct gr_range_machine {
    gr_machine plain; /* first, so that its address is this one's */
    const uint8_t *high_scalars;
    const gr_kernels *plain_kernels;
    const gr_range_view *const *textures;
    uint32_t *reasons;
    bool *doubt; /* a branch on uniforms could go either way; such branches have no mask */
} gr_range_machine;

static inline const gr_range_machine *gr_range_machine_of(const gr_machine *machine) {
    return (const gr_range_machine *)machine;
}

static inline uint32_t *gr_range_register(const gr_machine *machine, uint32_t place) {
    return place == GR_NO_PLACE ? NULL : (uint32_t *)(void *)(machine->registers + place);
}

/* A register that was left out is zero. */
static inline gr_word_range gr_range_get(const uint32_t *lanes, uint32_t lane) {
    return lanes ? (gr_word_range){lanes[lane], lanes[GR_BATCH + lane]} : (gr_word_range){0, 0};
}

static inline void gr_range_put(uint32_t *lanes, uint32_t lane, gr_word_range range) {
    lanes[lane] = range.low;
    lanes[GR_BATCH + lane] = range.high;
}

/* Signed integers that are in the order of ranges. */
static inline int32_t gr_word_rank(uint32_t word) { return (int32_t)(word >> 31 ? word ^ INT32_MAX : word); }

static inline gr_word_range gr_word_unite(gr_word_range a, gr_word_range b) {
    return (gr_word_range){gr_word_rank(a.low) < gr_word_rank(b.low) ? a.low : b.low,
                           gr_word_rank(a.high) > gr_word_rank(b.high) ? a.high : b.high};
}

static inline bool gr_word_may_be_zero(gr_word_range a) { return gr_word_rank(a.low) <= 0 && !(a.high >> 31); }

static inline bool gr_quad_is_supposed(const gr_step *step, const gr_machine *machine, uint32_t lane) {
    const uint32_t *quad = gr_range_machine_of(machine)->reasons + (lane & ~3u);
    return (step->zero_terms & GR_FORM_DIVERGED) && ((quad[0] | quad[1] | quad[2] | quad[3]) & GR_LANE_SUPPOSED);
}

/* program_rewrite.c: marks the shapes whose operands depend on each other. */
void gr_range_rewrite(gr_graph *graph);

/* program_integer.c: the operations from IADD to H2F, but for SELECT. */
gr_word_range gr_range_integer(gr_op op, gr_word_range a, gr_word_range b);
gr_kernel gr_range_integer_step;

/* program_memory.c */
gr_kernel gr_range_lookup_step, gr_range_gather_step, gr_range_array_step, gr_range_image_step, gr_range_shuffle_step,
    gr_range_ballot_step;
/* The words of a block from `first` on, that a range of indices reaches. */
gr_word_range gr_range_words(const void *words, uint32_t count, uint32_t first, gr_word_range index);

GR_ISA_DECLARE(const gr_arithmetic_kernels, gr_range_sums);
GR_ISA_DECLARE(const gr_op_kernels, gr_range_ops);
GR_ISA_DECLARE(const gr_kernels, gr_range_kernels);

#endif
