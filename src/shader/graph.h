/* A shader in the optimiser: nodes in running order, with variables turned into values and branches into lane masks.
 * lower.c makes the nodes, through the simplifications of graph.c; fuse.c prunes and joins them; schedule.c gives
 * them registers and turns them into steps. */
#ifndef GR_SHADER_GRAPH_H
#define GR_SHADER_GRAPH_H

#include "shader/compiled.h"
#include "shader/step.h"

typedef uint32_t gr_ref; /* a node's number. Node 0 is the constant zero. */

enum { GR_MAX_NODES = 1 << 18 };

typedef struct gr_node {
    uint32_t opcode;        /* gr_op, gr_opcode or gr_step_code */
    uint32_t immediates[2]; /* as in code.h or step.h */
    uint32_t arg_count;
    gr_ref args[GR_MAX_ARGS];
    gr_ref results[4];    /* of a node with several: GR_STEP_PART nodes, or 0 */
    uint32_t instruction; /* of a look-up or memory access */
    uint32_t block;       /* nodes of one block run together, with no cell written between them */
    gr_ref jump;          /* the label that it may go to; for a loop's first label, the jump back */
    gr_ref cell;          /* not 0: it makes no value, but overwrites this one */
    gr_ref earlier_write; /* a list of the writes to a cell, starting at the cell */
    gr_ref same_hash;
    bool uniform;        /* the same in all lanes, and so computed once for a draw */
    bool canonical;      /* if a NaN, then GR_NAN_BITS */
    bool unsigned_float; /* the sign bit is clear */
    bool lane_mask;      /* a cell that holds only masks */
    bool hidden;         /* made in a branch that has ended */
    bool root;           /* needed for its effect */
    bool live;
    uint8_t zero_terms; /* products in which zero wins */
    uint32_t clamp;     /* bits of the upper end of a clamp from zero; 0: none */
    uint32_t uses;
    gr_ref last_use, next_expiring, first_expiring;
    uint32_t place; /* byte offset of its register or scalar; a label's step */
} gr_node;

typedef struct gr_graph {
    const gr_listing *listing;
    gr_node *nodes;
    size_t capacity;
    uint32_t count, block;
    gr_ref *buckets;
    uint32_t bucket_mask;
    bool on_ranges;   /* for src/range, whose lanes may leave a loop at several turns */
    gr_status status; /* after GR_ERR_MEMORY or GR_ERR_LIMIT, every new node is node 0 */
    gr_ref outputs[GR_SLOT_COUNT], discard, fault;
    gr_ref turns; /* the cell that counts loop turns; 0 without loops */
} gr_graph;

void gr_graph_init(gr_graph *graph, const gr_listing *listing);
void gr_graph_free(gr_graph *graph);

/* Appends a node as it is. This and all that follow may move `nodes`. */
gr_ref gr_graph_append(gr_graph *graph, const gr_node *node);
/* Gives an equal node that is still visible, if there is one. */
gr_ref gr_graph_intern(gr_graph *graph, const gr_node *node);
gr_ref gr_graph_constant(gr_graph *graph, uint32_t bits);
/* The simplest node with the bits of this operation. Operands that it does not take are 0. */
gr_ref gr_graph_operate(gr_graph *graph, gr_op op, gr_ref a, gr_ref b, gr_ref c);
/* The value in a register, even if it is uniform. */
gr_ref gr_graph_spread(gr_graph *graph, gr_ref value);

static inline bool gr_graph_is(const gr_graph *graph, gr_ref ref, uint32_t bits) {
    return graph->nodes[ref].opcode == GR_CODE_CONSTANT && graph->nodes[ref].immediates[0] == bits;
}

static inline bool gr_is_step(const gr_node *node) {
    return node->live && !node->uniform && node->opcode != GR_CODE_INPUT && node->opcode != GR_STEP_PART &&
           node->opcode != GR_STEP_LABEL;
}

/* Whether the operation sees only that an operand is NaN, never its bits. Its result is then canonical too. */
static inline bool gr_is_arithmetic(uint32_t op) {
    return op <= GR_OP_DDY && op != GR_OP_NEG && op != GR_OP_ABS && op != GR_OP_FLUSH;
}

static inline bool gr_is_comparison(uint32_t op) {
    return (op >= GR_OP_EQ && op <= GR_OP_LE) || (op >= GR_OP_IEQ && op <= GR_OP_ULE);
}

void gr_graph_lower(gr_graph *graph);
/* Finds the nodes that matter. gr_graph_fuse begins with this. */
void gr_graph_mark_live(const gr_graph *graph);
void gr_graph_fuse(gr_graph *graph);
/* False if out of memory. */
bool gr_graph_schedule(gr_graph *graph, const gr_kernels *kernels, gr_compiled *compiled);

#endif
