/* Makes nodes: folds constants, shares equal nodes, and applies the identities that change no bit. */
#include "shader/graph.h"
#include "base/memory.h"
#include "shader/evaluate.h"
#include "shader/polynomials.h"

#include <stdlib.h>

enum { ONE_BITS = 0x3f800000 };

void gr_graph_init(gr_graph *graph, const gr_listing *listing) {
    uint32_t buckets = 64;
    while (buckets < listing->count) buckets *= 2;
    *graph = (gr_graph){.listing = listing, .count = 1, .bucket_mask = buckets - 1, .capacity = listing->count + 32};
    graph->buckets = calloc(buckets, sizeof *graph->buckets);
    graph->nodes = malloc(graph->capacity * sizeof *graph->nodes);
    if (graph->buckets && graph->nodes)
        graph->nodes[0] =
            (gr_node){.opcode = GR_CODE_CONSTANT, .uniform = true, .canonical = true, .unsigned_float = true};
    else
        graph->status = GR_ERR_MEMORY;
}

void gr_graph_free(gr_graph *graph) {
    free(graph->buckets);
    free(graph->nodes);
}

gr_ref gr_graph_append(gr_graph *graph, const gr_node *node) {
    if (graph->status == GR_OK && graph->count == GR_MAX_NODES) graph->status = GR_ERR_LIMIT;
    if (graph->status == GR_OK && graph->count == graph->capacity &&
        !gr_reserve(&graph->nodes, &graph->capacity, graph->count + 1, sizeof *node))
        graph->status = GR_ERR_MEMORY;
    if (graph->status != GR_OK) return 0;
    graph->nodes[graph->count] = *node;
    graph->nodes[graph->count].block = graph->block;
    return graph->count++;
}

static bool equal(const gr_node *a, const gr_node *b) {
    return a->opcode == b->opcode && a->immediates[0] == b->immediates[0] && a->immediates[1] == b->immediates[1] &&
           a->clamp == b->clamp && memcmp(a->args, b->args, sizeof a->args) == 0;
}

gr_ref gr_graph_intern(gr_graph *graph, const gr_node *node) {
    const uint32_t mix = 0x9e3779b1u;
    uint32_t hash = ((node->opcode * mix + node->immediates[0]) * mix + node->immediates[1]) * mix;
    for (uint32_t i = 0; i < node->arg_count; i++) hash = ((hash ^ hash >> 15) + node->args[i]) * mix;
    gr_ref *bucket = &graph->buckets[(hash ^ hash >> 16) & graph->bucket_mask];
    for (gr_ref *link = bucket; *link;) {
        gr_node *other = &graph->nodes[*link];
        if (other->hidden)
            *link = other->same_hash;
        else if (equal(other, node))
            return *link;
        else
            link = &other->same_hash;
    }
    gr_ref ref = gr_graph_append(graph, node);
    if (ref) {
        graph->nodes[ref].same_hash = *bucket;
        *bucket = ref;
    }
    return ref;
}

gr_ref gr_graph_constant(gr_graph *graph, uint32_t bits) {
    if (bits == 0) return 0;
    return gr_graph_intern(graph, &(gr_node){.opcode = GR_CODE_CONSTANT,
                                             .immediates = {bits},
                                             .uniform = true,
                                             .canonical = (bits & ~GR_SIGN_BIT) <= GR_INFINITY_BITS,
                                             .unsigned_float = !(bits & GR_SIGN_BIT)});
}

gr_ref gr_graph_spread(gr_graph *graph, gr_ref value) {
    if (!graph->nodes[value].uniform) return value;
    return gr_graph_intern(graph, &(gr_node){.opcode = GR_STEP_COPY, .arg_count = 1, .args = {value}});
}

static bool is_product(gr_op op) { return op >= GR_OP_MUL && op <= GR_OP_FMA_ZERO; }

static bool commutes(gr_op op) {
    return op == GR_OP_ADD || is_product(op) || op == GR_OP_MIN || op == GR_OP_MAX || op == GR_OP_EQ ||
           op == GR_OP_NE || op == GR_OP_IADD || (op >= GR_OP_IMUL && op <= GR_OP_XOR) || op == GR_OP_IEQ ||
           op == GR_OP_INE;
}

static gr_ref make(gr_graph *graph, gr_op op, gr_ref a, gr_ref b, gr_ref c) {
    const gr_node *nodes = graph->nodes;
    gr_node node = {.opcode = op, .arg_count = gr_opcode_find(op)->args, .args = {a, b, c}};
    node.uniform = nodes[a].uniform && nodes[b].uniform && nodes[c].uniform;
    node.canonical = gr_is_arithmetic(op);
    node.unsigned_float = op == GR_OP_ABS || op == GR_OP_EXP2 || op == GR_OP_SATURATE ||
                          (is_product(op) && a == b && nodes[c].unsigned_float);
    if (!node.uniform && is_product(op)) node.args[0] = gr_graph_spread(graph, a); /* kernels need one varying factor */
    return gr_graph_intern(graph, &node);
}

/* SATURATE is a clamp to one, and MAX with +0 is a clamp to infinity. Neither can tell whether +0 was added first. */
static gr_ref clamp(gr_graph *graph, gr_ref a, uint32_t limit) {
    if (graph->nodes[a].opcode == GR_OP_ADD && !graph->nodes[a].args[1] && !graph->on_ranges)
        a = graph->nodes[a].args[0];
    const gr_node *node = &graph->nodes[a];
    if (node->opcode == GR_STEP_CLAMP) {
        if (node->clamp <= limit) return a;
        a = node->args[0];
    }
    return gr_graph_intern(graph, &(gr_node){.opcode = GR_STEP_CLAMP,
                                             .arg_count = 1,
                                             .args = {a},
                                             .clamp = limit,
                                             .canonical = true,
                                             .unsigned_float = true});
}

/* Multiplying by one changes only a NaN's bits, which arithmetic does not see. */
static gr_ref skip_times_one(const gr_graph *graph, gr_ref ref) {
    const gr_node *node = &graph->nodes[ref];
    return node->opcode == GR_OP_MUL && gr_graph_is(graph, node->args[1], ONE_BITS) ? node->args[0] : ref;
}

/* A denormal and a zero compare alike with any constant that is neither. */
static gr_ref skip_flush(const gr_graph *graph, gr_ref ref, gr_ref compared_with) {
    const gr_node *node = &graph->nodes[ref], *other = &graph->nodes[compared_with];
    bool harmless = other->opcode == GR_CODE_CONSTANT && (other->immediates[0] & GR_INFINITY_BITS) && !graph->on_ranges;
    return node->opcode == GR_OP_FLUSH && harmless ? node->args[0] : ref;
}

static gr_ref negate(gr_graph *graph, gr_ref a) { return gr_graph_operate(graph, GR_OP_NEG, a, 0, 0); }

static gr_ref simplify_product(gr_graph *graph, gr_op op, gr_ref a, gr_ref b, gr_ref c) {
    const gr_node *x = &graph->nodes[a], *y = &graph->nodes[b];
    if (gr_graph_is(graph, b, ONE_BITS)) {
        if (op == GR_OP_FMA || op == GR_OP_FMA_ZERO) return gr_graph_operate(graph, GR_OP_ADD, a, c, 0);
        return x->canonical ? a : make(graph, GR_OP_MUL, a, b, 0);
    }
    if (x->opcode == GR_OP_NEG && !x->uniform && (y->uniform || y->opcode == GR_OP_NEG)) {
        gr_ref plain = x->args[0];
        return gr_graph_operate(graph, op, plain, negate(graph, b), c);
    }
    return make(graph, op, a, b, c);
}

static gr_ref simplify_float(gr_graph *graph, gr_op op, gr_ref a, gr_ref b) {
    const gr_node *x = &graph->nodes[a], *y = &graph->nodes[b];
    switch (op) {
    case GR_OP_ADD:
        if (y->opcode == GR_OP_NEG && !y->uniform) return gr_graph_operate(graph, GR_OP_SUB, a, y->args[0], 0);
        if (x->opcode == GR_OP_NEG && !x->uniform) return gr_graph_operate(graph, GR_OP_SUB, b, x->args[0], 0);
        if (b == 0 && x->canonical && x->unsigned_float) return a;
        break;
    case GR_OP_SUB:
        if (y->opcode == GR_OP_NEG || (y->uniform && !x->uniform))
            return gr_graph_operate(graph, GR_OP_ADD, a, negate(graph, b), 0);
        break;
    case GR_OP_NEG:
        if (x->opcode == GR_OP_NEG) return x->args[0];
        break;
    case GR_OP_ABS:
        if (x->unsigned_float) return a;
        if (x->opcode == GR_OP_NEG) return gr_graph_operate(graph, op, x->args[0], 0, 0);
        break;
    case GR_OP_FLUSH:
        if (x->opcode == GR_OP_FLUSH) return a;
        break;
    case GR_OP_SATURATE:
        if (!x->uniform) return clamp(graph, a, ONE_BITS);
        break;
    case GR_OP_MAX:
        if (b == 0 && !x->uniform) return clamp(graph, a, GR_INFINITY_BITS);
        break;
    case GR_OP_MIN:
        if (x->opcode == GR_STEP_CLAMP && gr_graph_is(graph, b, ONE_BITS)) return clamp(graph, a, ONE_BITS);
        break;
    case GR_OP_DDX:
    case GR_OP_DDY:
        if (x->uniform) return gr_graph_operate(graph, GR_OP_SUB, a, a, 0);
        break;
    default: break;
    }
    return make(graph, op, a, b, 0);
}

/* The second operand of a node, if it is this operation with a constant; else 0. */
static uint32_t constant_operand(const gr_graph *graph, gr_ref ref, gr_op op) {
    const gr_node *node = &graph->nodes[ref];
    if (node->opcode != op || graph->nodes[node->args[1]].opcode != GR_CODE_CONSTANT) return 0;
    return graph->nodes[node->args[1]].immediates[0];
}

static gr_ref with_constant(gr_graph *graph, gr_op op, gr_ref a, uint32_t bits) {
    return gr_graph_operate(graph, op, a, gr_graph_constant(graph, bits), 0);
}

/* Machine code finds a word of an array as ((index << k) + offset & ~3) >> 2. The part of the offset that cannot carry
 * is added last, so that the words of one vector share an index, and then a gather. */
static gr_ref simplify_shift_right(gr_graph *graph, gr_ref a, gr_ref b) {
    if (graph->nodes[b].opcode != GR_CODE_CONSTANT || graph->on_ranges) return make(graph, GR_OP_SHR, a, b, 0);
    uint32_t shift = graph->nodes[b].immediates[0] & 31, kept = constant_operand(graph, a, GR_OP_AND);
    gr_ref inner = graph->nodes[a].args[0];
    if (kept && ~kept >> shift == 0) return gr_graph_operate(graph, GR_OP_SHR, inner, b, 0);
    uint32_t offset = constant_operand(graph, a, GR_OP_IADD);
    uint32_t low = offset & ((1u << (constant_operand(graph, inner, GR_OP_SHL) & 31)) - 1);
    if (!low) return make(graph, GR_OP_SHR, a, b, 0);
    gr_ref start = make(graph, GR_OP_SHR, with_constant(graph, GR_OP_IADD, inner, offset - low), b, 0);
    return with_constant(graph, GR_OP_IADD, start, low >> shift);
}

static gr_ref simplify_integer(gr_graph *graph, gr_op op, gr_ref a, gr_ref b, gr_ref c) {
    const gr_node *x = &graph->nodes[a];
    switch (op) {
    case GR_OP_IADD:
    case GR_OP_ISUB:
    case GR_OP_XOR:
    case GR_OP_SHL:
    case GR_OP_SAR: return b == 0 ? a : make(graph, op, a, b, c);
    case GR_OP_SHR: return b == 0 ? a : simplify_shift_right(graph, a, b);
    case GR_OP_IMUL: return b == 0 ? 0 : gr_graph_is(graph, b, 1) ? a : make(graph, op, a, b, c);
    case GR_OP_AND: return b == 0 ? 0 : a == b || gr_graph_is(graph, b, UINT32_MAX) ? a : make(graph, op, a, b, c);
    case GR_OP_OR: return b == 0 || a == b ? a : gr_graph_is(graph, b, UINT32_MAX) ? b : make(graph, op, a, b, c);
    case GR_OP_NOT: return x->opcode == GR_OP_NOT ? x->args[0] : make(graph, op, a, b, c);
    case GR_OP_INE: /* of a boolean and zero */
        if (b == 0 && gr_is_comparison(x->opcode)) return a;
        break;
    case GR_OP_SELECT:
        if (x->opcode == GR_CODE_CONSTANT || b == c) return a ? b : c;
        break;
    default: break;
    }
    return make(graph, op, a, b, c);
}

/* Constants go last and other uniform operands next to last, so that rules and kernels need look only there. */
static uint64_t rank(const gr_graph *graph, gr_ref ref) {
    const gr_node *node = &graph->nodes[ref];
    return (uint64_t)(node->uniform + (node->opcode == GR_CODE_CONSTANT)) << 32 | ref;
}

gr_ref gr_graph_operate(gr_graph *graph, gr_op op, gr_ref a, gr_ref b, gr_ref c) {
    if (graph->status != GR_OK) return 0;
    const gr_node *x = &graph->nodes[a], *y = &graph->nodes[b], *z = &graph->nodes[c];
    bool derivative = op == GR_OP_DDX || op == GR_OP_DDY;
    if (x->opcode == GR_CODE_CONSTANT && y->opcode == GR_CODE_CONSTANT && z->opcode == GR_CODE_CONSTANT && !derivative)
        return gr_graph_constant(graph, gr_evaluate(op, x->immediates[0], y->immediates[0], z->immediates[0]));
    if (gr_is_arithmetic(op)) {
        a = skip_times_one(graph, a);
        b = skip_times_one(graph, b);
        c = skip_times_one(graph, c);
    }
    if (commutes(op) && rank(graph, a) > rank(graph, b)) {
        gr_ref first = a;
        a = b;
        b = first;
    }
    if (is_product(op)) return simplify_product(graph, op, a, b, c);
    if (op >= GR_OP_EQ && op <= GR_OP_LE) {
        a = skip_flush(graph, a, b);
        b = skip_flush(graph, b, a);
    }
    return op <= GR_OP_LE ? simplify_float(graph, op, a, b) : simplify_integer(graph, op, a, b, c);
}
