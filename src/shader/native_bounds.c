/* Bounds on a node's value that hold for any inputs, so that generated code can leave out cases that cannot arise. */
#include "shader/evaluate.h"
#include "shader/routine.h"

#include <float.h>

#define ENDLESS __builtin_inff()

static const gr_bounds UNKNOWN = {0};

static gr_bounds between(float low, float high) { return (gr_bounds){true, low, high}; }
static float least(float a, float b) { return a < b ? a : b; }
static float greatest(float a, float b) { return a > b ? a : b; }
static bool is_finite(gr_bounds a) { return gr_is_within(a, -FLT_MAX, FLT_MAX); }

static float evaluate(gr_op op, float a, float b, float c) {
    return gr_bits_float(gr_evaluate(op, gr_float_bits(a), gr_float_bits(b), gr_float_bits(c)));
}

/* Of a b + c. Rounding keeps order, so the extremes are at corners, and finite operands give no NaN. */
static gr_bounds fused(gr_bounds a, gr_bounds b, gr_bounds c) {
    if (!is_finite(a) || !is_finite(b) || !is_finite(c)) return UNKNOWN;
    gr_bounds sum = between(ENDLESS, -ENDLESS);
    for (int corner = 0; corner < 4; corner++) {
        float x = corner & 1 ? a.high : a.low, y = corner & 2 ? b.high : b.low;
        sum.low = least(sum.low, evaluate(GR_OP_FMA, x, y, c.low));
        sum.high = greatest(sum.high, evaluate(GR_OP_FMA, x, y, c.high));
    }
    return sum;
}

static gr_bounds chain(const gr_node *node, const gr_node_facts *facts) {
    const gr_ref *args = node->args;
    gr_bounds sum = node->arg_count % 2 ? facts[args[node->arg_count - 1]].bounds : between(0, 0);
    for (uint32_t i = 0; i + 1 < node->arg_count; i += 2)
        sum = fused(facts[args[i]].bounds, facts[args[i + 1]].bounds, sum);
    return sum;
}

/* A NaN gives way to the other operand. */
static gr_bounds maximum(gr_bounds a, gr_bounds b) {
    if (a.known && b.known) return between(greatest(a.low, b.low), greatest(a.high, b.high));
    return a.known || b.known ? between(a.known ? a.low : b.low, ENDLESS) : UNKNOWN;
}

static gr_bounds negated(gr_bounds a) { return (gr_bounds){a.known, -a.high, -a.low}; }
static gr_bounds minimum(gr_bounds a, gr_bounds b) { return negated(maximum(negated(a), negated(b))); }

/* The polynomial need not keep order, but is far nearer than 1 to what does. */
static gr_bounds logarithm(gr_bounds a) {
    if (!gr_is_within(a, FLT_MIN, FLT_MAX)) return UNKNOWN;
    return between(evaluate(GR_OP_LOG2, a.low, 0, 0) - 1, evaluate(GR_OP_LOG2, a.high, 0, 0) + 1);
}

static gr_bounds before_clamp(const gr_node *node, const gr_node_facts *facts) {
    gr_bounds a = facts[node->args[0]].bounds, b = facts[node->args[1]].bounds;
    float constant = gr_bits_float(node->immediates[0]);
    switch (node->opcode) {
    case GR_CODE_CONSTANT: return __builtin_isnan(constant) ? UNKNOWN : between(constant, constant);
    case GR_STEP_CLAMP: return a;
    case GR_STEP_CHAIN: return chain(node, facts);
    case GR_OP_ADD: return fused(a, between(1, 1), b);
    case GR_OP_SUB: return fused(b, between(-1, -1), a);
    case GR_OP_MIN: return minimum(a, b);
    case GR_OP_MAX: return maximum(a, b);
    case GR_OP_NEG: return negated(a);
    case GR_OP_FLUSH: return a.low >= FLT_MIN ? a : (gr_bounds){a.known, least(a.low, 0), greatest(a.high, 0)};
    case GR_OP_LOG2: return logarithm(a);
    case GR_OP_EXP2: return a.known ? between(0, ENDLESS) : UNKNOWN;
    default: return UNKNOWN;
    }
}

gr_bounds gr_native_bounds(const gr_node *node, const gr_node_facts *facts) {
    gr_bounds bounds = before_clamp(node, facts);
    if (!node->clamp) return bounds;
    float limit = gr_bits_float(node->clamp);
    return minimum(maximum(bounds, between(0, 0)), between(limit, limit));
}
