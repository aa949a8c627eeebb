/* Finds the nodes that matter, and joins runs of them into single steps. Loads and stores of registers bound an
 * interpreter, and a value that stays inside a step costs neither. Each joined step keeps every rounding. */
#include "shader/graph.h"

/* How far past an RSQRT the products that it scales are looked for. */
enum { NORMALIZE_REACH = 32 };

/* Nodes that wait to be visited form a list through `next_expiring`, which scheduling sets anew. */
static void reach(gr_node *nodes, gr_ref ref, gr_ref *pending) {
    if (nodes[ref].live) return;
    nodes[ref].live = true;
    nodes[ref].next_expiring = *pending;
    *pending = ref;
}

static void use(gr_node *nodes, gr_ref ref, gr_ref *pending) {
    nodes[ref].uses++;
    reach(nodes, ref, pending);
}

void gr_graph_mark_live(const gr_graph *graph) {
    gr_node *nodes = graph->nodes;
    gr_ref pending = 0;
    nodes[0].live = true;
    for (gr_ref ref = 1; ref < graph->count; ref++)
        if (nodes[ref].root) reach(nodes, ref, &pending);
    for (uint32_t slot = 0; slot < GR_SLOT_COUNT; slot++) use(nodes, graph->outputs[slot], &pending);
    use(nodes, graph->discard, &pending);
    use(nodes, graph->fault, &pending);
    use(nodes, graph->turns, &pending);
    while (pending) {
        const gr_node *node = &nodes[pending];
        pending = node->next_expiring;
        for (uint32_t i = 0; i < node->arg_count; i++) use(nodes, node->args[i], &pending);
        reach(nodes, node->earlier_write, &pending);
    }
}

/* Whether `node` may do the work of its operand, which then goes. */
static bool may_absorb(const gr_node *node, const gr_node *operand, uint32_t opcode) {
    return operand->opcode == opcode && operand->uses == 1 && operand->block == node->block && !operand->uniform &&
           !operand->clamp;
}

static void take_over(gr_node *node, gr_node *operand) {
    node->opcode = operand->opcode;
    node->arg_count = operand->arg_count;
    node->zero_terms = operand->zero_terms;
    memcpy(node->args, operand->args, sizeof node->args);
    operand->live = false;
}

static void fuse_product(gr_node *nodes, gr_node *node) {
    bool zero_wins = node->opcode == GR_OP_MUL_ZERO || node->opcode == GR_OP_FMA_ZERO;
    gr_ref a = node->args[0], b = node->args[1];
    gr_node *addend = &nodes[node->args[2]];
    uint32_t terms = addend->arg_count / 2;
    if (!may_absorb(node, addend, GR_STEP_CHAIN) || terms == GR_MAX_TERMS ||
        nodes[addend->args[1]].uniform != nodes[b].uniform) {
        node->opcode = GR_STEP_CHAIN;
        node->zero_terms = zero_wins;
        return;
    }
    take_over(node, addend);
    gr_ref *term = &node->args[2 * (size_t)terms];
    term[2] = term[0]; /* the addend, if there is one */
    term[0] = a;
    term[1] = b;
    node->arg_count += 2;
    node->zero_terms |= (uint8_t)(zero_wins << terms);
}

/* The root of a positive denormal is under 2^-63, and so is lost in a sum with a constant of size 2^-32 or more. */
static void drop_flush_under_root(gr_node *nodes, const gr_node *sum) {
    const gr_node *constant = &nodes[sum->args[1]];
    gr_node *root = &nodes[sum->args[0]], *flush = &nodes[root->args[0]];
    if (constant->opcode == GR_CODE_CONSTANT && __builtin_fabsf(gr_bits_float(constant->immediates[0])) >= 0x1p-32f &&
        may_absorb(sum, root, GR_OP_SQRT) && may_absorb(root, flush, GR_OP_FLUSH) &&
        nodes[flush->args[0]].unsigned_float) {
        root->args[0] = flush->args[0];
        flush->live = false;
    }
}

static void fuse_sum(gr_node *nodes, gr_node *node) {
    drop_flush_under_root(nodes, node);
    for (int side = 0; side < 2; side++) {
        gr_node *product = &nodes[node->args[side]];
        gr_ref addend = node->args[1 - side];
        if (!may_absorb(node, product, GR_STEP_CHAIN) || product->arg_count != 2) continue;
        take_over(node, product);
        node->opcode = GR_STEP_MUL_ADD;
        node->args[node->arg_count++] = addend;
        return;
    }
}

static void fuse_clamp(gr_node *nodes, gr_node *node) {
    static const uint32_t clamping[] = {GR_STEP_CHAIN, GR_STEP_MUL_ADD, GR_OP_ADD, GR_OP_SUB};
    gr_node *operand = &nodes[node->args[0]];
    for (size_t i = 0; i < GR_COUNT_OF(clamping); i++)
        if (may_absorb(node, operand, clamping[i])) take_over(node, operand);
}

/* A MUL or MUL_ZERO of `factor` by the node `scale` that comes soon after it in its block; 0 if none. */
static gr_ref find_scaled(const gr_graph *graph, gr_ref scale, gr_ref factor) {
    for (gr_ref ref = scale + 1; ref < gr_min_u32(graph->count, scale + NORMALIZE_REACH); ref++) {
        const gr_node *node = &graph->nodes[ref];
        if (node->live && (node->opcode == GR_OP_MUL || node->opcode == GR_OP_MUL_ZERO) && node->args[0] == factor &&
            node->args[1] == scale && node->block == graph->nodes[scale].block)
            return ref;
    }
    return 0;
}

/* The divider is the slowest unit, so the products before and after it come free. The RSQRT stays its own result. */
static void fuse_normalize(const gr_graph *graph, gr_ref ref) {
    gr_node *nodes = graph->nodes, *node = &nodes[ref], *squares = &nodes[node->args[0]];
    const gr_ref *args = squares->args;
    if (!may_absorb(node, squares, GR_STEP_CHAIN) || squares->arg_count != 6 || args[0] != args[1] ||
        args[2] != args[3] || args[4] != args[5])
        return;
    node->opcode = GR_STEP_NORMALIZE;
    node->arg_count = 3;
    for (size_t i = 0; i < 3; i++) {
        node->args[i] = args[2 * i];
        node->results[i] = find_scaled(graph, ref, node->args[i]);
        if (!node->results[i]) continue;
        gr_node *product = &nodes[node->results[i]];
        node->zero_terms |= (uint8_t)((product->opcode == GR_OP_MUL_ZERO) << i);
        node->uses--;
        product->opcode = GR_STEP_PART;
    }
    node->results[3] = node->uses ? ref : 0;
    squares->live = false;
}

void gr_graph_fuse(gr_graph *graph) {
    gr_graph_mark_live(graph);
    for (gr_ref ref = 1; ref < graph->count; ref++) {
        gr_node *node = &graph->nodes[ref];
        if (!node->live || node->uniform) continue;
        if (node->opcode >= GR_OP_MUL && node->opcode <= GR_OP_FMA_ZERO)
            fuse_product(graph->nodes, node);
        else if (node->opcode == GR_OP_ADD)
            fuse_sum(graph->nodes, node);
        else if (node->opcode == GR_STEP_CLAMP)
            fuse_clamp(graph->nodes, node);
        else if (node->opcode == GR_OP_RSQRT)
            fuse_normalize(graph, ref);
    }
}
