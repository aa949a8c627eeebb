/* What lets generated code do less than the kernels, each of which must expect any operand and any reader. */
#include "shader/routine.h"

/* Each pass follows bits through one more cell. After these, all that is written to cells counts as seen. */
enum { MOST_PASSES = 3 };

static bool is_mask(const gr_node *node, const gr_node_facts *facts) {
    const gr_ref *args = node->args;
    if (node->earlier_write) return node->lane_mask;
    switch (node->opcode) {
    case GR_CODE_CONSTANT: return node->immediates[0] == 0 || node->immediates[0] == UINT32_MAX;
    case GR_STEP_ENTER: return true;
    case GR_STEP_COPY:
    case GR_OP_NOT:
    case GR_OP_AND:
    case GR_OP_OR:
    case GR_OP_XOR: return facts[args[0]].is_mask && facts[args[1]].is_mask;
    case GR_OP_SELECT: return facts[args[1]].is_mask && facts[args[2]].is_mask;
    default: return gr_is_comparison(node->opcode);
    }
}

static bool reads_numbers(const gr_node *node) {
    return gr_is_arithmetic(node->opcode) || (node->opcode >= GR_OP_EQ && node->opcode <= GR_OP_LE) ||
           (node->opcode >= GR_STEP_CLAMP && node->opcode <= GR_STEP_NORMALIZE);
}

static bool changes_sign_or_zero(uint32_t opcode) {
    return opcode == GR_OP_NEG || opcode == GR_OP_ABS || opcode == GR_OP_FLUSH;
}

/* Whether it gives a NaN whenever an operand is one, before any clamp, and if no zero wins. */
static bool passes_nans(uint32_t opcode) {
    return (opcode <= GR_OP_COS && opcode != GR_OP_MIN && opcode != GR_OP_MAX) ||
           (opcode >= GR_STEP_CHAIN && opcode <= GR_STEP_NORMALIZE);
}

static void note_reader(const gr_node *node, gr_ref ref, gr_node_facts *facts) {
    facts[ref].bits_seen |= node->cell && facts[node->cell].bits_seen;
    for (uint32_t i = 0; i < node->arg_count; i++) {
        gr_node_facts *read = &facts[node->args[i]];
        bool handed_on =
            changes_sign_or_zero(node->opcode) || node->opcode == GR_STEP_COPY || (node->opcode == GR_OP_SELECT && i);
        read->bits_seen |= handed_on ? facts[ref].bits_seen : !reads_numbers(node);
        read->nan_hidden |= !passes_nans(node->opcode);
        read->denormal_used |= node->opcode != GR_OP_LOG2;
    }
}

/* Gives whether a write to a cell came after, and so was noted before, a reader that sees the cell's bits. */
static bool note_readers(const gr_graph *graph, gr_node_facts *facts) {
    for (gr_ref ref = graph->count; --ref;)
        if (gr_is_step(&graph->nodes[ref])) note_reader(&graph->nodes[ref], ref, facts);
    for (gr_ref ref = 1; ref < graph->count; ref++) {
        const gr_node *node = &graph->nodes[ref];
        if (gr_is_step(node) && node->cell && facts[node->cell].bits_seen && !facts[ref].bits_seen) return true;
    }
    return false;
}

void gr_native_find_facts(const gr_graph *graph, gr_node_facts *facts) {
    gr_ref loops_end = 0;
    for (gr_ref ref = 0; ref < graph->count; ref++) {
        const gr_node *node = &graph->nodes[ref];
        if (node->opcode == GR_STEP_LABEL) loops_end = gr_max_u32(loops_end, node->jump);
        facts[ref].in_loop = ref < loops_end;
        facts[ref].is_mask = is_mask(node, facts);
        if (node->live) facts[ref].bounds = gr_native_bounds(node, facts);
        if (gr_is_step(node) && node->jump && !facts[node->jump].first_jump) facts[node->jump].first_jump = ref;
    }
    for (uint32_t slot = 0; slot < GR_SLOT_COUNT; slot++) facts[graph->outputs[slot]].bits_seen = true;
    facts[graph->discard].bits_seen = facts[graph->fault].bits_seen = true;
    for (int pass = 1; note_readers(graph, facts); pass++)
        for (gr_ref ref = 1; pass == MOST_PASSES && ref < graph->count; ref++)
            facts[ref].bits_seen |= graph->nodes[ref].cell != 0;
}
