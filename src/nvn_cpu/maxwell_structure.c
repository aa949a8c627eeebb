/* Writes a row of blocks as the IR's branches and loops. A variable holds the block that each lane is bound for, and a
 * block runs for the lanes that are bound for it; so lanes meet again at the first block that they share.
 *
 * That works for any graph. What makes ordinary code come out plain is knowing, at each point, the set of blocks that
 * lanes can be bound for: with one no test is needed, and with the two ways of a branch its own condition serves. The
 * variable is then never read, and the optimiser drops it. */
#include "nvn_cpu/maxwell_flow.h"

/* At this depth a branch takes one block or loop and no more. Loops go on nesting, each in a branch. */
enum { MAX_DEPTH = 24, SPARE_DEPTH = 8 };
_Static_assert(MAX_DEPTH + 2 * GR_SM_MAX_LOOP_DEPTH + SPARE_DEPTH <= GR_MAX_NESTING, "instructions may nest too");

typedef struct range {
    uint32_t first, end; /* blocks */
} range;

/* The lanes that are executing some place in the IR. */
typedef struct lanes {
    uint64_t bound[GR_SM_MAX_BLOCKS / 64]; /* the blocks that they may be bound for */
    gr_value condition;                    /* if not 0: it holds for those bound for `taken`, and for no others */
    uint32_t taken;
} lanes;

typedef struct scope {
    range loop; /* the innermost; empty outside any */
    uint32_t depth;
} scope;

typedef struct writer {
    gr_sm_translator *t;
    gr_sm_flow *flow;
    gr_variable next;
    uint32_t first_kill; /* block */
} writer;

static void emit_row(const writer *w, scope s, range row, lanes *l);

static void add(lanes *l, uint32_t block) { l->bound[block / 64] |= UINT64_C(1) << (block % 64); }

/* The first block of `r` that a lane may be bound for, or its end. */
static uint32_t first_in(const lanes *l, range r) {
    for (uint32_t block = r.first; block < r.end; block = (block | 63) + 1) {
        uint64_t rest = l->bound[block / 64] >> (block % 64);
        if (rest) return gr_min_u32(block + (uint32_t)__builtin_ctzll(rest), r.end);
    }
    return r.end;
}

static bool any_in(const lanes *l, range r) { return first_in(l, r) < r.end; }
static bool any_outside(const lanes *l, range r) {
    return any_in(l, (range){0, r.first}) || any_in(l, (range){r.end, GR_SM_MAX_BLOCKS});
}

/* Takes those bound for `r` out of `from`, into `to` unless that is NULL. */
static void move(lanes *from, range r, lanes *to) {
    for (uint32_t block; (block = first_in(from, r)) < r.end; r.first = block + 1) {
        from->bound[block / 64] &= ~(UINT64_C(1) << (block % 64));
        if (to) add(to, block);
    }
    from->condition = 0;
}

static const range ALL = {0, GR_SM_MAX_BLOCKS};

/* Whether a lane is bound for `r`; or, if not `inside`, for anywhere else. */
static gr_value is_bound(const writer *w, const lanes *l, range r, bool inside) {
    gr_sm_translator *t = w->t;
    if (!any_outside(l, r)) return gr_sm_bits(t, inside ? UINT32_MAX : 0);
    if (!any_in(l, r)) return gr_sm_bits(t, inside ? 0 : UINT32_MAX);
    if (l->condition)
        return (l->taken >= r.first && l->taken < r.end) == inside ? l->condition
                                                                   : gr_sm_op1(t, GR_OP_NOT, l->condition);
    gr_value next = gr_ir_load(t->ir, w->next);
    uint32_t first = first_in(l, r);
    if (!any_in(l, (range){first + 1, r.end})) return gr_sm_opk(t, inside ? GR_OP_IEQ : GR_OP_INE, next, first);
    gr_value within = gr_sm_opk(t, GR_OP_ULT, gr_sm_opk(t, GR_OP_ISUB, next, r.first), r.end - r.first);
    return inside ? within : gr_sm_op1(t, GR_OP_NOT, within);
}

static uint32_t edge_block(const writer *w, uint32_t edge) { return w->flow->steps[w->flow->edges[edge].to].block; }

/* The block that the register of a BRX names. A lane that names none faults, and takes the first. */
static gr_value choose_target(const writer *w, uint32_t first, uint32_t end, gr_value jumps) {
    gr_sm_translator *t = w->t;
    gr_value value = gr_sm_a(t), target = gr_sm_bits(t, edge_block(w, first)), lost = jumps;
    for (uint32_t edge = first; edge < end; edge++) {
        gr_value other = gr_sm_opk(t, GR_OP_INE, value, w->flow->edges[edge].value);
        target = gr_sm_select(t, other, target, gr_sm_bits(t, edge_block(w, edge)));
        lost = gr_sm_op2(t, GR_OP_AND, lost, other);
    }
    gr_ir_fault_if(t->ir, gr_sm_opk(t, GR_OP_AND, lost, GR_FAULT_JUMP));
    return target;
}

static gr_value jump_condition(gr_sm_translator *t) {
    gr_value predicate = gr_sm_get_predicate(t, gr_sm_get_field(t, 16, 3), gr_sm_has(t, 19));
    return gr_sm_op2(t, GR_OP_AND, predicate, gr_sm_test_flags(t, gr_sm_get_field(t, 0, 5)));
}

static void emit_jump(const writer *w, const gr_sm_step *step, lanes *l) {
    gr_sm_translator *t = w->t;
    uint32_t taken = step->first_edge + step->conditional, end = step->first_edge + step->edge_count;
    gr_value jumps = step->conditional ? jump_condition(t) : gr_sm_bits(t, UINT32_MAX);
    gr_value target = step->indirect ? choose_target(w, taken, end, jumps) : gr_sm_bits(t, edge_block(w, taken));
    if (step->conditional) target = gr_sm_select(t, jumps, target, gr_sm_bits(t, edge_block(w, step->first_edge)));
    gr_ir_store(t->ir, w->next, target);
    move(l, ALL, NULL);
    for (uint32_t edge = step->first_edge; edge < end; edge++) add(l, edge_block(w, edge));
    l->condition = step->conditional && step->edge_count == 2 ? jumps : 0;
    l->taken = edge_block(w, taken);
}

static void emit_block(const writer *w, const gr_sm_block *block, lanes *l) {
    gr_sm_flow *flow = w->flow;
    for (flow->current = block->first;; flow->current = flow->edges[flow->steps[flow->current].first_edge].to) {
        w->t->in = flow->steps[flow->current].in;
        if (!flow->steps[flow->current].control && w->t->status == GR_OK) gr_sm_emit_instruction(w->t);
        if (flow->current == block->last) break;
    }
    emit_jump(w, &flow->steps[block->last], l);
}

/* A killed lane runs on for its neighbours' derivatives, but need not be able to end a loop that they have left. */
static void release_killed_lanes(gr_sm_translator *t) {
    gr_value alive = gr_sm_op1(t, GR_OP_NOT, gr_ir_load(t->ir, t->killed));
    gr_ir_break_if(t->ir, gr_sm_opk(t, GR_OP_IEQ, gr_sm_op1(t, GR_OP_BALLOT, alive), 0));
}

static void emit_loop(const writer *w, scope s, range loop, lanes *l) {
    gr_sm_flow *flow = w->flow;
    uint32_t heads_end = flow->blocks[loop.first].tangled ? loop.end : loop.first + 1;
    for (uint32_t block = loop.first; block < heads_end; block++) add(l, block);
    l->condition = 0;
    gr_ir_loop(w->t->ir);
    if (w->first_kill < loop.end && w->t->killed) release_killed_lanes(w->t);
    emit_row(w, (scope){loop, s.depth + 1}, loop, l);
    gr_ir_end_loop(w->t->ir);
    move(l, ALL, NULL);
    for (uint32_t block = loop.first; block < loop.end; block++) {
        const gr_sm_step *last = &flow->steps[flow->blocks[block].last];
        for (uint32_t i = 0; i < last->edge_count; i++) add(l, edge_block(w, last->first_edge + i));
    }
    move(l, loop, NULL);
}

/* After the blocks up to `done`, sends on those lanes that the rest of the turn has nothing for. */
static void leave_turn(const writer *w, range loop, uint32_t done, lanes *l) {
    if (any_outside(l, loop)) {
        gr_ir_break_if(w->t->ir, is_bound(w, l, loop, false));
        move(l, (range){0, loop.first}, NULL);
        move(l, (range){loop.end, ALL.end}, NULL);
    }
    range behind = {loop.first, done};
    if (!any_in(l, behind)) return;
    if (done < loop.end) gr_ir_continue_if(w->t->ir, is_bound(w, l, behind, true));
    move(l, behind, NULL);
}

static bool starts_loop(const writer *w, scope s, uint32_t block) {
    return w->flow->blocks[block].loop_end && !(s.loop.end && s.loop.first == block);
}

/* A block, or the whole loop that starts with it. */
static range unit_at(const writer *w, scope s, uint32_t block) {
    return (range){block, starts_loop(w, s, block) ? w->flow->blocks[block].loop_end : block + 1};
}

/* The start of `row`, as far as the next unit that any of `others` is bound for. */
static range branch_extent(const writer *w, scope s, range row, const lanes *others) {
    range extent = unit_at(w, s, row.first);
    uint32_t meeting = first_in(others, (range){extent.end, row.end});
    while (s.depth < MAX_DEPTH && extent.end < meeting && unit_at(w, s, extent.end).end <= meeting)
        extent.end = unit_at(w, s, extent.end).end;
    return extent;
}

/* Runs the start of `row` for the lanes that are bound for it, and gives the block after the last that it wrote. If
 * all the others are bound for that block, and none of these is, it becomes the `else`. */
static uint32_t emit_branch(const writer *w, scope s, range row, lanes *l) {
    scope inner = {s.loop, s.depth + 1};
    range then = branch_extent(w, s, row, l);
    lanes inside = {0};
    gr_ir_if(w->t->ir, is_bound(w, l, then, true));
    move(l, then, &inside);
    emit_row(w, inner, then, &inside);
    if (then.end < row.end && any_in(&inside, ALL)) {
        range otherwise = branch_extent(w, s, (range){then.end, row.end}, &inside);
        if (!any_outside(l, otherwise) && !any_in(&inside, otherwise)) {
            gr_ir_else(w->t->ir);
            emit_row(w, inner, otherwise, l);
            then.end = otherwise.end;
        }
    }
    gr_ir_end_if(w->t->ir);
    move(&inside, ALL, l);
    l->condition = 0;
    return then.end;
}

static void emit_row(const writer *w, scope s, range row, lanes *l) {
    while (row.first < row.end && w->t->status == GR_OK) {
        range unit = unit_at(w, s, row.first);
        if (any_outside(l, unit)) {
            row.first = emit_branch(w, s, row, l);
            continue;
        }
        if (starts_loop(w, s, unit.first))
            emit_loop(w, s, unit, l);
        else
            emit_block(w, &w->flow->blocks[unit.first], l);
        if (s.loop.end) leave_turn(w, s.loop, unit.end, l);
        row.first = unit.end;
    }
}

void gr_sm_emit_blocks(gr_sm_translator *t) {
    gr_sm_flow *flow = t->flow;
    writer w = {.t = t, .flow = flow, .next = gr_ir_variable(t->ir)};
    while (w.first_kill < flow->block_count && !flow->blocks[w.first_kill].kills) w.first_kill++;
    lanes all = {.bound = {1}};
    emit_row(&w, (scope){{0, 0}, 0}, (range){0, flow->block_count - 1}, &all);
}
