/* Instructions and control flow. A branch or loop in which nothing crosses lanes is the GPU's own. Any other is taken
 * by a whole quad or group if one lane needs it, and the rest sleep as in shader/oracle.c: they compute, write no
 * memory, and get their variables back afterwards. */
#include "gpu/spirv_emitter.h"

#include <stdlib.h>

/* What a lane waits for. */
enum { AWAKE, END_OF_BRANCH };
static uint32_t until_end(uint32_t depth) { return 2 * depth; }
static uint32_t until_next_turn(uint32_t depth) { return 2 * depth + 1; }

typedef struct loop {
    gr_spv_loop labels;
    uint32_t depth;
    gr_id broken; /* in a loop of the GPU's own, a variable: a break has ended it */
    gr_id *kept;  /* by variable: where a sleeping lane keeps it, or 0. NULL in a loop of the GPU's own. */
} loop;

static void run_range(gr_emitter *e, uint32_t first, uint32_t end, const loop *within);

gr_id gr_spv_awake(gr_emitter *e) {
    return e->masked ? OP(IEQ, gr_spv_load(&e->w, e->wait), BITS(AWAKE)) : BITS(UINT32_MAX);
}

gr_id gr_spv_output(gr_emitter *e, uint32_t slot, gr_id unwritten) {
    gr_variable variable = e->listing->output[slot];
    return variable ? gr_spv_load(&e->w, e->variables[variable]) : unwritten;
}

static bool crosses_lanes(const gr_listing *listing, uint32_t first, uint32_t end) {
    for (uint32_t at = first; at < end; at++)
        if (gr_spv_needs_team(listing, &listing->instructions[at])) return true;
    return false;
}

static bool leaves_turn(const gr_listing *listing, uint32_t first, uint32_t end) {
    for (uint32_t at = first; at < end; at++) {
        const gr_instruction *in = &listing->instructions[at];
        if (in->opcode == GR_CODE_BREAK_IF || in->opcode == GR_CODE_CONTINUE_IF) return true;
        if (in->opcode == GR_CODE_LOOP) at = in->end;
    }
    return false;
}

/* By variable: its present value if these instructions set it, or else 0. NULL if out of memory. */
static gr_id *load_changing(gr_emitter *e, uint32_t first, uint32_t end) {
    gr_id *values = calloc(e->listing->variable_count, sizeof *values);
    if (!values) e->w.failed = true;
    for (uint32_t at = first; values && at < end; at++) {
        gr_variable variable = gr_stored_variable(e->listing, &e->listing->instructions[at]);
        if (variable && !values[variable]) values[variable] = gr_spv_load(&e->w, e->variables[variable]);
    }
    return values;
}

static void forget_constants(gr_emitter *e) { memset(e->known, 0, e->listing->variable_count * sizeof *e->known); }

static void run_body(gr_emitter *e, uint32_t first, uint32_t end, const loop *within, bool masked) {
    bool was_masked = e->masked;
    e->masked = masked;
    run_range(e, first, end, within);
    forget_constants(e);
    e->masked = was_masked;
    if (masked) e->shared_read = e->shared_written = true; /* either way may have led here */
}

static void run_branch(gr_emitter *e, uint32_t first, uint32_t end, gr_id condition, const loop *within) {
    gr_spv_writer *w = &e->w;
    gr_id awake = gr_spv_awake(e), taken = OP(AND, awake, condition);
    if (!crosses_lanes(e->listing, first, end) && !(within->kept && leaves_turn(e->listing, first, end))) {
        gr_id label = gr_spv_if(w, taken);
        run_body(e, first, end, within, false);
        gr_spv_end_if(w, label);
        return;
    }
    gr_id *before = load_changing(e, first, end), wait = gr_spv_load(w, e->wait);
    if (!before) return;
    gr_spv_store(w, e->wait, OP(SELECT, taken, BITS(AWAKE), BITS(END_OF_BRANCH)));
    gr_id label = gr_spv_if(w, gr_spv_any(e, taken));
    run_body(e, first, end, within, true);
    gr_spv_end_if(w, label);
    label = gr_spv_if(w, OP(NOT, taken));
    gr_spv_store(w, e->wait, wait);
    for (uint32_t i = 0; i < e->listing->variable_count; i++)
        if (before[i]) gr_spv_store(w, e->variables[i], before[i]);
    gr_spv_end_if(w, label);
    free(before);
}

static void copy_kept(gr_emitter *e, const loop *l, const gr_id *to, const gr_id *from) {
    for (uint32_t i = 0; i < e->listing->variable_count; i++)
        if (l->kept[i]) gr_spv_store(&e->w, to[i], gr_spv_load(&e->w, from[i]));
}

static void leave_turn(gr_emitter *e, const loop *l, gr_id condition, bool for_good) {
    if (!l->kept) {
        if (for_good) gr_spv_store(&e->w, l->broken, condition);
        gr_spv_leave_if(&e->w, condition, SPV_BRANCH, for_good ? l->labels.end : l->labels.next);
        return;
    }
    gr_id label = gr_spv_if(&e->w, OP(AND, gr_spv_awake(e), gr_spv_holds(e, condition)));
    copy_kept(e, l, l->kept, e->variables);
    gr_spv_store(&e->w, e->wait, BITS(for_good ? until_end(l->depth) : until_next_turn(l->depth)));
    gr_spv_end_if(&e->w, label);
}

static void count_turn(gr_emitter *e, const loop *l) {
    gr_id turns = OP(IADD, gr_spv_load(&e->w, e->turns), OP(AND, gr_spv_awake(e), BITS(1)));
    gr_spv_store(&e->w, e->turns, turns);
    leave_turn(e, l, OP(ULT, BITS(GR_MAX_LOOP_TURNS), turns), true);
}

/* Lavapipe has a limit of its own, just below ours, and ends a loop there without a word. */
static void note_cut_short(gr_emitter *e, gr_id condition) {
    gr_spv_store(&e->w, e->cut_short, OP(OR, gr_spv_load(&e->w, e->cut_short), condition));
}

static void run_own_loop(gr_emitter *e, uint32_t first, uint32_t end, loop *l) {
    gr_id label = gr_spv_if(&e->w, gr_spv_awake(e));
    e->masked = false;
    l->broken = gr_spv_variable(&e->w, SPV_IN_FUNCTION, e->w.uint_type);
    l->labels = gr_spv_begin_loop(&e->w);
    count_turn(e, l);
    run_body(e, first, end, l, false);
    gr_spv_end_loop(&e->w, l->labels);
    note_cut_short(e, OP(IEQ, gr_spv_load(&e->w, l->broken), BITS(0)));
    gr_spv_end_if(&e->w, label);
}

static void run_team_loop(gr_emitter *e, uint32_t first, uint32_t end, loop *l) {
    gr_spv_writer *w = &e->w;
    l->kept = load_changing(e, first, end);
    if (!l->kept) return;
    for (uint32_t i = 0; i < e->listing->variable_count; i++) {
        gr_id value = l->kept[i];
        if (value) gr_spv_store(w, l->kept[i] = gr_spv_variable(w, SPV_IN_FUNCTION, w->uint_type), value);
    }
    gr_id wait = gr_spv_load(w, e->wait);
    e->masked = true;
    l->labels = gr_spv_begin_loop(w);
    count_turn(e, l);
    gr_spv_leave_if(w, OP(NOT, gr_spv_any(e, gr_spv_awake(e))), SPV_BRANCH, l->labels.end);
    run_body(e, first, end, l, true);
    gr_id label = gr_spv_if(w, OP(IEQ, gr_spv_load(w, e->wait), BITS(until_next_turn(l->depth))));
    copy_kept(e, l, e->variables, l->kept);
    gr_spv_store(w, e->wait, BITS(AWAKE));
    gr_spv_end_if(w, label);
    gr_spv_end_loop(w, l->labels);
    note_cut_short(e, gr_spv_awake(e));
    copy_kept(e, l, e->variables, l->kept);
    gr_spv_store(w, e->wait, wait);
    free(l->kept);
}

static void run_loop(gr_emitter *e, uint32_t first, uint32_t end, const loop *within) {
    loop l = {.depth = within->depth + 1};
    forget_constants(e);
    bool was_masked = e->masked;
    (crosses_lanes(e->listing, first, end) ? run_team_loop : run_own_loop)(e, first, end, &l);
    e->masked = was_masked;
}

static void raise_flag(gr_emitter *e, gr_variable flag, gr_id bits) {
    gr_spv_store(&e->w, e->variables[flag], OP(OR, gr_spv_load(&e->w, e->variables[flag]), bits));
}

/* Constants are followed through variables, since a GPU takes a look-up's offsets only as constants. */
static void store(gr_emitter *e, gr_variable variable, gr_id value) {
    gr_spv_store(&e->w, e->variables[variable], value);
    e->known[variable] = gr_spv_about(&e->w, value).constant ? value : 0;
}

static gr_id load(gr_emitter *e, gr_variable variable) {
    return e->known[variable] ? e->known[variable] : gr_spv_load(&e->w, e->variables[variable]);
}

static void run_instruction(gr_emitter *e, const gr_instruction *in, const gr_id *args) {
    const gr_listing *listing = e->listing;
    gr_id *result = &e->values[in->result];
    switch (in->opcode) {
    case GR_CODE_CONSTANT: *result = BITS(in->immediates[0]); break;
    case GR_CODE_INPUT: *result = e->inputs[in->immediates[0]]; break;
    case GR_CODE_UNIFORM: *result = gr_spv_uniform(e, in); break;
    case GR_CODE_LOAD: *result = load(e, in->immediates[0]); break;
    case GR_CODE_OUTPUT:
    case GR_CODE_STORE: store(e, gr_stored_variable(listing, in), args[0]); break;
    case GR_CODE_DISCARD_IF: raise_flag(e, listing->discard, args[0]); break;
    case GR_CODE_FAULT_IF:
        raise_flag(e, listing->fault, OP(SELECT, gr_spv_load(&e->w, e->variables[listing->discard]), BITS(0), args[0]));
        break;
    case GR_CODE_LOOKUP: gr_spv_lookup(e, in, args, result); break;
    case GR_CODE_BARRIER: gr_spv_barrier(e); break;
    case GR_OP_SHUFFLE: *result = gr_spv_shuffle(e, args[0], args[1]); break;
    case GR_OP_BALLOT: *result = gr_spv_ballot(e, OP(AND, gr_spv_awake(e), gr_spv_holds(e, args[0]))); break;
    default:
        if (gr_is_memory_access(in->opcode)) gr_spv_access(e, in, args, result);
        if (in->opcode < GR_OP_COUNT) *result = gr_spv_op(e, (gr_op)in->opcode, args);
    }
}

static void run_range(gr_emitter *e, uint32_t first, uint32_t end, const loop *within) {
    gr_id condition = 0; /* of the latest if, for its else */
    for (uint32_t at = first; at < end && !e->w.failed; at++) {
        const gr_instruction *in = &e->listing->instructions[at];
        gr_id args[GR_MAX_ARGS] = {0};
        for (uint32_t i = 0; i < in->arg_count; i++) args[i] = e->values[in->args[i]];
        if (in->opcode == GR_CODE_IF || in->opcode == GR_CODE_ELSE) {
            condition = in->opcode == GR_CODE_IF ? gr_spv_holds(e, args[0]) : OP(NOT, condition);
            run_branch(e, at + 1, in->end, condition, within);
            at = in->end - 1;
        } else if (in->opcode == GR_CODE_LOOP) {
            run_loop(e, at + 1, in->end, within);
            at = in->end;
        } else if (in->opcode == GR_CODE_BREAK_IF || in->opcode == GR_CODE_CONTINUE_IF) {
            leave_turn(e, within, args[0], in->opcode == GR_CODE_BREAK_IF);
        } else {
            run_instruction(e, in, args);
        }
    }
}

static void report(gr_emitter *e) {
    gr_spv_writer *w = &e->w;
    gr_id fault = gr_spv_load(w, e->variables[e->listing->fault]),
          known = OP(AND, fault, BITS(GR_SPIRV_TOO_MANY_TURNS - 1));
    gr_id causes = OP(SELECT, known, known, OP(UMIN, fault, BITS(GR_FAULT_ADDRESS)));
    gr_id passed = OP(ULT, BITS(GR_MAX_LOOP_TURNS), OP(OR, gr_spv_load(w, e->turns), gr_spv_load(w, e->cut_short)));
    gr_id word = OP(OR, causes, OP(AND, passed, BITS(GR_SPIRV_TOO_MANY_TURNS)));
    gr_id label = gr_spv_if(w, OP(SELECT, e->inputs[GR_SLOT_HELPER], BITS(0), word));
    gr_spv_atomic(e, gr_spv_word(e, e->bound[GR_SPIRV_STATUS][0], BITS(0)), GR_ATOMIC_OR, word, 0);
    gr_spv_end_if(w, label);
}

void gr_spv_run(gr_emitter *e) {
    run_range(e, 0, e->listing->count, &(loop){0});
    if (e->key->reports) report(e);
}
