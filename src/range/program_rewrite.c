/* Ranges forget that two operands come from one value, and that a word is a boolean. This finds where that matters,
 * and marks the node or gives it an operation with the same bits. */
#include "range/program.h"
#include "shader/polynomials.h"

/* How far back a node's kind is traced. */
enum { REACH = 6 };

static bool is_mul(const gr_node *node) { return node->opcode == GR_OP_MUL || node->opcode == GR_OP_MUL_ZERO; }
static bool is_fma(const gr_node *node) { return node->opcode == GR_OP_FMA || node->opcode == GR_OP_FMA_ZERO; }

static void become(gr_node *node, gr_op op, gr_ref a, gr_ref b, gr_ref c) {
    node->opcode = op;
    node->arg_count = gr_opcode_find(op)->args;
    memcpy(node->args, (gr_ref[]){a, b, c}, 3 * sizeof a);
}

static bool is_boolean(const gr_graph *graph, gr_ref ref, uint32_t reach) {
    const gr_node *node = &graph->nodes[ref];
    uint32_t op = node->opcode;
    if ((op >= GR_OP_EQ && op <= GR_OP_LE) || (op >= GR_OP_IEQ && op <= GR_OP_ULE)) return true;
    if (op == GR_CODE_CONSTANT) return ref == 0 || gr_graph_is(graph, ref, UINT32_MAX);
    bool selects = op == GR_OP_SELECT || op == GR_STEP_MERGE;
    if (!reach || !(selects || (op >= GR_OP_AND && op <= GR_OP_NOT))) return false;
    return is_boolean(graph, node->args[selects], reach - 1) && is_boolean(graph, node->args[selects + 1], reach - 1);
}

/* Whether it is a sum of squares. `found` is set if x's is among them. */
static bool sums_squares(const gr_node *nodes, gr_ref ref, gr_ref x, uint32_t reach, bool *found) {
    const gr_node *node = &nodes[ref];
    if (ref == 0 || !reach) return ref == 0;
    if (node->opcode == GR_OP_ABS || node->opcode == GR_OP_FLUSH || node->opcode == GR_OP_ADD)
        return sums_squares(nodes, node->args[0], x, reach - 1, found) &&
               sums_squares(nodes, node->args[1], x, reach - 1, found);
    if (!(is_mul(node) || is_fma(node)) || node->args[0] != node->args[1]) return false;
    *found |= node->args[0] == x;
    return sums_squares(nodes, node->args[2], x, reach - 1, found);
}

static void mark_unit(const gr_node *nodes, gr_node *node) {
    for (int side = 0; side < 2 && !node->zero_terms; side++) {
        gr_ref x = node->args[side], scale = node->args[1 - side];
        const gr_node *root = &nodes[scale];
        if (root->opcode == GR_OP_FLUSH) root = &nodes[root->args[0]];
        bool found = false, inverse = root->opcode == GR_OP_RCP && nodes[root->args[0]].opcode == GR_OP_SQRT;
        if (inverse) root = &nodes[root->args[0]];
        if (!(inverse || root->opcode == GR_OP_RSQRT) || !sums_squares(nodes, root->args[0], x, REACH, &found) ||
            !found)
            continue;
        become(node, (gr_op)node->opcode, x, scale, 0);
        node->zero_terms = GR_FORM_UNIT;
    }
}

/* Which factor of `product` is b - a, or -1. */
static int difference_from(const gr_node *nodes, const gr_node *product, gr_ref a) {
    for (int side = 0; side < 2; side++) {
        const gr_node *factor = &nodes[product->args[side]];
        if (factor->opcode == GR_OP_SUB && factor->args[1] == a) return side;
    }
    return -1;
}

static void become_lerp(gr_node *node, const gr_ref args[4]) {
    memcpy(node->args, args, 4 * sizeof *args);
    node->arg_count = 4;
    node->zero_terms = GR_FORM_LERP;
}

static void mark_lerp(const gr_node *nodes, gr_node *node) {
    const gr_ref *args = node->args;
    if (is_fma(node)) {
        int side = difference_from(nodes, node, args[2]);
        if (side >= 0) become_lerp(node, (gr_ref[]){args[1 - side], args[side], args[2], nodes[args[side]].args[0]});
        return;
    }
    for (int i = 0; i < 2 && !node->zero_terms; i++) {
        const gr_node *product = &nodes[args[i]];
        int side = is_mul(product) ? difference_from(nodes, product, args[1 - i]) : -1;
        if (side >= 0)
            become_lerp(node,
                        (gr_ref[]){args[i], args[1 - i], nodes[product->args[side]].args[0], product->args[1 - side]});
    }
}

/* Whether the upper or the lower 16 bits are sure to be zero. */
static bool lacks_half(const gr_node *nodes, const gr_node *node, bool upper) {
    const gr_node *b = &nodes[node->args[1]];
    if (node->opcode == GR_OP_F2H) return upper;
    if (b->opcode != GR_CODE_CONSTANT) return false;
    if (node->opcode == GR_OP_AND) return (uint16_t)(b->immediates[0] >> 16 * upper) == 0;
    return node->opcode == (upper ? GR_OP_SHR : GR_OP_SHL) && b->immediates[0] == 16;
}

/* Halves of either sign are far apart as integers, and more so when two share a word. */
static void mark_half(const gr_graph *graph, gr_node *node) {
    const gr_node *nodes = graph->nodes, *from = &nodes[node->args[0]];
    bool upper = false;
    for (uint32_t reach = REACH; reach && from->opcode != GR_OP_F2H; reach--) {
        const gr_node *a = &nodes[from->args[0]], *b = &nodes[from->args[1]];
        uint32_t constant = b->opcode == GR_CODE_CONSTANT ? b->immediates[0] : 0;
        if (from->opcode == (upper ? GR_OP_SHL : GR_OP_SHR) && constant == 16)
            upper = !upper;
        else if (from->opcode == GR_OP_OR && lacks_half(nodes, a, upper))
            a = b;
        else if (from->opcode == GR_OP_OR ? !lacks_half(nodes, b, upper)
                                          : from->opcode != GR_OP_AND || (uint16_t)(constant >> 16 * upper) != 0xffff)
            return;
        from = a;
    }
    if (upper || from->opcode != GR_OP_F2H) return;
    node->args[0] = from->args[0];
    node->zero_terms = GR_FORM_HALF;
}

static void rewrite(const gr_graph *graph, gr_node *node) {
    const gr_node *nodes = graph->nodes;
    gr_ref a = node->args[0], b = node->args[1];
    if (node->opcode == GR_OP_SELECT && nodes[a].opcode == GR_STEP_ENTER)
        node->opcode = GR_STEP_MERGE;
    else if (node->opcode == GR_OP_AND && is_boolean(graph, a, REACH))
        become(node, GR_OP_SELECT, a, b, 0);
    else if (node->opcode == GR_OP_AND && is_boolean(graph, b, REACH))
        become(node, GR_OP_SELECT, b, a, 0);
    else if (node->opcode == GR_OP_AND && gr_graph_is(graph, b, ~GR_SIGN_BIT))
        become(node, GR_OP_ABS, a, 0, 0);
    else if (node->opcode == GR_OP_XOR && gr_graph_is(graph, b, GR_SIGN_BIT))
        become(node, GR_OP_NEG, a, 0, 0);
    else if (node->opcode == GR_OP_SUB && nodes[b].opcode == GR_OP_FLOOR && nodes[b].args[0] == a)
        become(node, GR_OP_FRACT, a, 0, 0);
    else if (node->opcode == GR_OP_H2F)
        mark_half(graph, node);
    else if (is_mul(node))
        mark_unit(nodes, node);
    else if (is_fma(node) || node->opcode == GR_OP_ADD)
        mark_lerp(nodes, node);
}

/* A bit for the storage buffer or image that an instruction reaches; 0 if none. */
static uint64_t storage_bit(const gr_listing *listing, const gr_instruction *in) {
    if (!gr_is_memory_access(in->opcode)) return 0;
    if (in->opcode >= GR_CODE_IMAGE_LOAD) return UINT64_C(1) << (32 + in->immediates[0] % GR_RAW_UNIT);
    const gr_array_layout *array = &listing->arrays[in->immediates[0]];
    return array->kind == GR_ARRAY_BUFFER ? UINT64_C(1) << array->start : 0;
}

static uint64_t written_storage(const gr_listing *listing) {
    uint64_t written = 0;
    for (const gr_instruction *in = listing->instructions; in < listing->instructions + listing->count; in++)
        if (in->opcode != GR_CODE_ARRAY_LOAD && in->opcode != GR_CODE_IMAGE_LOAD) written |= storage_bit(listing, in);
    return written;
}

void gr_range_rewrite(gr_graph *graph) {
    const gr_listing *listing = graph->listing;
    uint64_t written = written_storage(listing);
    gr_ref diverged_until = 0;
    for (gr_ref ref = 1; ref < graph->count; ref++) {
        gr_node *node = &graph->nodes[ref];
        uint32_t op = node->opcode;
        if (op == GR_STEP_ENTER || op == GR_STEP_LABEL) diverged_until = gr_max_u32(diverged_until, node->jump);
        if (op == GR_OP_DDX || op == GR_OP_DDY || op == GR_OP_SHUFFLE || op == GR_CODE_LOOKUP)
            node->zero_terms = ref < diverged_until && listing->info.stage == GR_STAGE_FRAGMENT ? GR_FORM_DIVERGED : 0;
        else if (gr_is_memory_access(op))
            node->zero_terms =
                storage_bit(listing, &listing->instructions[node->instruction]) & written ? GR_FORM_WRITTEN : 0;
        else if (!node->uniform)
            rewrite(graph, node);
    }
}
