/* Joins steps into blocks and puts those in a row, with the blocks of each loop together. A loop is any set of blocks
 * that can all reach each other, however many ways lead into it; its inner loops are found without its first block. */
#include "nvn_cpu/maxwell_flow.h"

#include <stdlib.h>

typedef struct arranger {
    gr_sm_flow *flow;
    gr_sm_block blocks[GR_SM_MAX_BLOCKS];
    uint32_t order[GR_SM_MAX_BLOCKS], position[GR_SM_MAX_BLOCKS]; /* inverses */
    uint32_t mark[GR_SM_MAX_BLOCKS], stamp;                       /* the blocks of the loop in hand have `stamp` */
    uint32_t work[GR_SM_MAX_BLOCKS];
    uint32_t count;
} arranger;

static bool starts_block(const gr_sm_flow *flow, uint32_t at) {
    const gr_sm_step *step = &flow->steps[at];
    if (step->jumped_to) return true;
    const gr_sm_edge *arrival = &flow->edges[step->last_arrival];
    return arrival->earlier_arrival || flow->steps[arrival->from].edge_count > 1;
}

static void add_block(arranger *a, uint32_t first) {
    gr_sm_flow *flow = a->flow;
    gr_sm_block *block = &a->blocks[a->count];
    block->first = first;
    for (uint32_t at = first;;) {
        gr_sm_step *step = &flow->steps[at];
        step->block = a->count;
        block->last = at;
        block->votes |= step->in.op == GR_SM_VOTE;
        block->waits |= step->in.op == GR_SM_BAR;
        block->kills |= step->in.op == GR_SM_KIL;
        if (step->edge_count != 1) break;
        at = flow->edges[step->first_edge].to;
        if (starts_block(flow, at)) break;
    }
    a->count++;
}

static const gr_sm_step *first_step(const arranger *a, uint32_t b) { return &a->flow->steps[a->blocks[b].first]; }
static const gr_sm_step *last_step(const arranger *a, uint32_t b) { return &a->flow->steps[a->blocks[b].last]; }
static uint32_t edge_source(const arranger *a, uint32_t e) { return a->flow->steps[a->flow->edges[e].from].block; }
static uint32_t edge_target(const arranger *a, uint32_t e) { return a->flow->steps[a->flow->edges[e].to].block; }

static void put(arranger *a, uint32_t block, uint32_t position) {
    a->order[position] = block;
    a->position[block] = position;
}

/* Reverse postorder, in which the way straight on comes before the way taken. Until a block is placed, its mark is one
 * more than the number of edges that have been followed from it. Block 0 is the end. */
static void sort(arranger *a) {
    uint32_t unplaced = a->count, depth = 0, entry = a->flow->steps[a->flow->entry].block;
    put(a, 0, --unplaced);
    a->mark[0] = a->mark[entry] = 1;
    if (entry) a->work[depth++] = entry;
    while (depth) {
        uint32_t block = a->work[depth - 1];
        const gr_sm_step *last = last_step(a, block);
        if (a->mark[block] > last->edge_count) {
            put(a, block, --unplaced);
            depth--;
            continue;
        }
        uint32_t next = edge_target(a, last->first_edge + last->edge_count - a->mark[block]++);
        if (a->mark[next]) continue;
        a->mark[next] = 1;
        a->work[depth++] = next;
    }
    memset(a->mark, 0, a->count * sizeof *a->mark);
}

/* Marks the blocks from position `at` to `end` that lead to the first of them, lists them in `work`, and counts them.
 * In reverse postorder they are its loop. */
static uint32_t mark_loop(arranger *a, uint32_t at, uint32_t end) {
    uint32_t count = 0, block = a->order[at];
    a->stamp++;
    for (uint32_t done = 0;; block = a->work[done++]) {
        for (uint32_t e = first_step(a, block)->last_arrival; e; e = a->flow->edges[e].earlier_arrival) {
            uint32_t source = edge_source(a, e);
            if (a->mark[source] == a->stamp || a->position[source] < at || a->position[source] >= end) continue;
            a->mark[source] = a->stamp;
            a->work[count++] = source;
        }
        if (done == count) return count;
    }
}

static bool has_several_exits(const arranger *a, uint32_t count) {
    uint32_t only = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const gr_sm_step *last = last_step(a, a->work[i]);
        for (uint32_t e = last->first_edge; e < last->first_edge + last->edge_count; e++) {
            uint32_t target = edge_target(a, e);
            if (a->mark[target] == a->stamp || target == only) continue;
            if (only != UINT32_MAX) return true;
            only = target;
        }
    }
    return false;
}

/* Whether an unmarked block before position `end` leads to `block`. */
static bool has_other_way_in(const arranger *a, uint32_t block, uint32_t end) {
    for (uint32_t e = first_step(a, block)->last_arrival; e; e = a->flow->edges[e].earlier_arrival)
        if (a->mark[edge_source(a, e)] != a->stamp && a->position[edge_source(a, e)] < end) return true;
    return false;
}

/* Of the blocks before it, only the loop's lead to `block`, and no lane has popped the loop's entry `stack`. */
static bool is_on_way_out(const arranger *a, uint32_t block, uint32_t stack) {
    if (has_other_way_in(a, block, a->position[block])) return false;
    uint32_t s = first_step(a, block)->stack;
    while (s && s != stack) s = a->flow->steps[s].stack;
    return s != 0;
}

/* On the hardware, lanes run what lies between a loop and its BRK in the turn in which they leave. So do we, if a vote
 * could tell, or if that saves choosing between exits afterwards; but a barrier must wait for every warp's turns. */
static void mark_ways_out(arranger *a, uint32_t at, uint32_t end, uint32_t count) {
    uint32_t stack = first_step(a, a->order[at])->stack, total = count;
    bool wanted = has_several_exits(a, count);
    for (uint32_t i = at + 1; stack && i < end; i++) {
        uint32_t block = a->order[i];
        if (a->mark[block] == a->stamp || a->blocks[block].waits || !is_on_way_out(a, block, stack)) continue;
        a->mark[block] = a->stamp;
        a->work[total++] = block;
        wanted |= a->blocks[block].votes;
    }
    for (uint32_t i = count; i < total; i++) wanted &= !has_other_way_in(a, a->work[i], a->count);
    while (!wanted && total > count) a->mark[a->work[--total]] = 0;
}

/* Moves the marked blocks to the front, keeping the order of both kinds. Gives the position after them. */
static uint32_t gather(arranger *a, uint32_t at, uint32_t end) {
    uint32_t others = 0, next = at;
    for (uint32_t i = at; i < end; i++) {
        if (a->mark[a->order[i]] == a->stamp)
            put(a, a->order[i], next++);
        else
            a->work[others++] = a->order[i];
    }
    for (uint32_t i = 0; i < others; i++) put(a, a->work[i], next + i);
    return next;
}

static void find_loops(arranger *a, uint32_t at, uint32_t end, uint32_t depth) {
    while (at < end) {
        uint32_t count = mark_loop(a, at, end);
        if (!count) {
            at++;
            continue;
        }
        mark_ways_out(a, at, end, count);
        gr_sm_block *head = &a->blocks[a->order[at]];
        head->loop_end = gather(a, at, end);
        head->tangled = depth == GR_SM_MAX_LOOP_DEPTH;
        if (!head->tangled) find_loops(a, at + 1, head->loop_end, depth + 1);
        at = head->loop_end;
    }
}

static void arrange(gr_sm_translator *t, arranger *a) {
    gr_sm_flow *flow = a->flow = t->flow;
    for (uint32_t at = 0; at < flow->step_count; at++) {
        if (!starts_block(flow, at)) continue;
        if (a->count == GR_SM_MAX_BLOCKS) {
            t->in = flow->steps[at].in;
            gr_sm_fail(t, GR_ERR_LIMIT, "with its calls inlined, the program has over %d blocks", GR_SM_MAX_BLOCKS);
            return;
        }
        add_block(a, at);
    }
    sort(a);
    find_loops(a, 0, a->count - 1, 1);
    for (uint32_t i = 0; i < a->count; i++) flow->blocks[i] = a->blocks[a->order[i]];
    for (uint32_t at = 0; at < flow->step_count; at++) flow->steps[at].block = a->position[flow->steps[at].block];
    flow->block_count = a->count;
}

void gr_sm_arrange_blocks(gr_sm_translator *t) {
    arranger *a = calloc(1, sizeof *a);
    t->flow->blocks = calloc(gr_min_u32(t->flow->step_count, GR_SM_MAX_BLOCKS), sizeof *t->flow->blocks);
    if (a && t->flow->blocks)
        arrange(t, a);
    else
        gr_sm_fail(t, GR_ERR_MEMORY, "no memory for the program's graph");
    free(a);
}
