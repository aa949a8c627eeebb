/* Writes a run of nodes as a routine. It reads and writes the registers that schedule.c gave out, but only those of
 * values that come from before the run or are needed after it. */
#include "shader/polynomials.h"
#include "shader/routine.h"

#include <float.h>
#include <stdlib.h>

typedef struct translator {
    const gr_node *nodes;
    const gr_compiled *compiled;
    gr_node_facts *facts;
    gr_node_range run;
    gr_routine *r;
    bool *holds_operand; /* by register: the run's steps would need it, were the routine to give up */
    gr_ref *late;        /* the results that go to such registers, and so only at the end */
    uint32_t late_count;
    bool has_all_loops;
} translator;

/* The kernel is quicker for indices that differ, and those outside loops mostly do. */
bool gr_native_can_translate(const gr_node *node, const gr_node_facts *facts) {
    if (node->opcode == GR_STEP_GATHER) return facts->in_loop;
    return gr_routine_has_op(node->opcode) || (node->opcode >= GR_STEP_COPY && node->opcode < GR_STEP_STOP);
}

static bool *holds_operand(const translator *t, gr_ref ref) {
    return &t->holds_operand[t->nodes[ref].place / (4 * t->compiled->port_words)];
}

static gr_temp set_temp(const translator *t, gr_ref ref, gr_temp temp) {
    t->facts[ref].temp_run = t->run.first;
    t->facts[ref].unsure = false;
    return t->facts[ref].temp = temp;
}

static gr_temp temp_of(const translator *t, gr_ref ref) {
    const gr_node *node = &t->nodes[ref];
    if (t->facts[ref].temp_run == t->run.first) return t->facts[ref].temp;
    if (node->opcode == GR_CODE_CONSTANT) return set_temp(t, ref, gr_routine_bits(t->r, node->immediates[0]));
    if (node->uniform) return set_temp(t, ref, gr_routine_uniform(t->r, node->place));
    return set_temp(
        t, ref, gr_routine_temp(t->r, node->opcode == GR_STEP_LABEL ? GR_HOME_LABEL : GR_HOME_WORKSPACE, node->place));
}

static gr_temp arg(const translator *t, const gr_node *node, uint32_t i) { return temp_of(t, node->args[i]); }

static gr_temp op2(const translator *t, uint32_t op, gr_temp a, gr_temp b) { return gr_routine_do(t->r, op, a, b, 0); }

static gr_temp move(const translator *t, gr_temp to, gr_temp from) {
    return gr_routine_add(t->r, (gr_operation){.op = GR_X86_MOVE, .to = to, .args = {from}});
}

static bool outlasts_run(const translator *t, gr_ref ref) { return t->nodes[ref].last_use >= t->run.end; }

/* `temp` is a new value. */
static void define(translator *t, gr_ref ref, gr_temp temp) {
    const gr_node *node = &t->nodes[ref];
    if (node->cell) {
        move(t, temp_of(t, node->cell), temp);
        return;
    }
    set_temp(t, ref, temp);
    if (!temp || !outlasts_run(t, ref)) return;
    if (*holds_operand(t, ref))
        t->late[t->late_count++] = ref;
    else
        t->r->temps[temp] = (gr_temp_info){.home = GR_HOME_WORKSPACE, .offset = node->place};
}

/* Products are computed plainly. If a zero should have won, the result is a NaN, as is all that is computed from it,
 * so the test can wait until something would hide the NaN. Other NaNs get their one pattern only if it is seen. */
static void define_number(translator *t, gr_ref ref, gr_temp temp, bool unsure) {
    const gr_node *node = &t->nodes[ref];
    const gr_node_facts *facts = &t->facts[ref];
    bool may_be_nan = node->clamp || !facts->bounds.known;
    unsure &= may_be_nan;
    bool tested = unsure && (node->clamp || facts->nan_hidden || facts->bits_seen || outlasts_run(t, ref));
    if (tested) op2(t, GR_DO_GIVE_UP_IF_NAN, temp, 0);
    if (node->clamp) {
        temp = gr_routine_with(t->r, GR_X86_MAX, temp, 0);
        if (node->clamp != GR_INFINITY_BITS) temp = gr_routine_with(t->r, GR_X86_MIN, temp, node->clamp);
    } else if (node->canonical && facts->bits_seen && may_be_nan && !tested) {
        gr_temp nans = op2(t, GR_X86_UNORDERED, temp, temp);
        temp = gr_routine_do(t->r, GR_X86_BLEND, temp, gr_routine_bits(t->r, GR_NAN_BITS), nans);
    }
    define(t, ref, temp);
    t->facts[ref].unsure = unsure && !tested;
}

static bool has_unsure_operand(const translator *t, const gr_node *node) {
    bool unsure = false;
    for (uint32_t i = 0; i < node->arg_count; i++) unsure |= t->facts[node->args[i]].unsure;
    return unsure;
}

static bool zero_may_win(const translator *t, const gr_node *node, uint32_t term) {
    const gr_ref *factors = &node->args[2 * (size_t)term];
    const gr_node *b = &t->nodes[factors[1]];
    bool ordinary = b->opcode == GR_CODE_CONSTANT && (b->immediates[0] & ~GR_SIGN_BIT) - 1 < GR_INFINITY_BITS - 1;
    return (node->zero_terms >> term & 1) && factors[0] != factors[1] && !ordinary;
}

static void translate_chain(translator *t, gr_ref ref) {
    const gr_node *node = &t->nodes[ref];
    bool unsure = has_unsure_operand(t, node);
    gr_temp sum = node->arg_count % 2 ? arg(t, node, node->arg_count - 1) : 0;
    for (uint32_t term = 0; term < node->arg_count / 2; term++) {
        gr_temp a = arg(t, node, 2 * term), b = arg(t, node, 2 * term + 1);
        if (node->opcode == GR_STEP_MUL_ADD)
            sum = op2(t, GR_X86_ADD, op2(t, GR_X86_MUL, a, b), sum);
        else
            sum = gr_routine_do(t->r, sum ? GR_DO_FMA : GR_X86_MUL, a, b, sum);
        unsure |= zero_may_win(t, node, term);
    }
    define_number(t, ref, sum, unsure);
}

static void translate_normalize(translator *t, const gr_node *node) {
    bool unsure = has_unsure_operand(t, node);
    gr_temp sum = 0;
    for (uint32_t i = 0; i < 3; i++) {
        gr_temp part = arg(t, node, i);
        sum = gr_routine_do(t->r, sum ? GR_DO_FMA : GR_X86_MUL, part, part, sum);
    }
    gr_temp scale = gr_routine_operate(t->r, GR_OP_RSQRT, sum, 0);
    for (uint32_t i = 0; i < 4; i++)
        if (node->results[i])
            define_number(t, node->results[i], i < 3 ? op2(t, GR_X86_MUL, arg(t, node, i), scale) : scale,
                          unsure || (node->zero_terms >> i & 1));
}

static gr_temp load_words(const translator *t, gr_routine_op op, gr_temp first, uint32_t i) {
    gr_temp all = op == GR_DO_GATHER ? move(t, 0, gr_routine_bits(t->r, UINT32_MAX)) : 0;
    return gr_routine_add(t->r, (gr_operation){.op = op, .args = {first, all}, .immediate = i});
}

/* The first lane's words serve for all, unless another's index differs. The clamp is that of the kernel. */
static void translate_gather(translator *t, const gr_node *node) {
    gr_routine *r = t->r;
    uint32_t entry = 4 * gr_block_entry(&t->compiled->uniforms, node->immediates[0]);
    gr_temp first = gr_routine_with(r, GR_X86_IADD, arg(t, node, 0), node->immediates[1]), words[4] = {0};
    first = gr_routine_with(r, GR_X86_IMAX, first, (uint32_t)-GR_BLOCK_MARGIN);
    first = op2(t, GR_X86_IMIN, first, gr_routine_uniform(r, entry + 4));
    first = op2(t, GR_X86_IADD, first, gr_routine_uniform(r, entry));
    for (uint32_t i = 0; i < 4; i++)
        if (node->results[i] && t->nodes[node->results[i]].live) words[i] = load_words(t, GR_DO_LOAD_WORD, first, i);
    gr_temp differences = op2(t, GR_X86_XOR, op2(t, GR_DO_FIRST_LANE, first, 0), first);
    gr_temp done = gr_routine_temp(r, GR_HOME_LABEL, 0);
    gr_routine_add(r, (gr_operation){.op = GR_DO_JUMP_IF_NONE, .args = {differences}, .label = done});
    for (uint32_t i = 0; i < 4; i++)
        if (words[i]) move(t, words[i], load_words(t, GR_DO_GATHER, first, i));
    gr_routine_add(r, (gr_operation){.op = GR_DO_LABEL, .label = done});
    for (uint32_t i = 0; i < 4; i++)
        if (words[i]) define(t, node->results[i], words[i]);
}

/* A mask of the lanes in which a condition holds or, if that flips `*inverted`, of the others. */
static gr_temp lanes_of(const translator *t, gr_ref condition, bool *inverted) {
    if (t->facts[condition].is_mask) return temp_of(t, condition);
    *inverted = !*inverted;
    return gr_routine_with(t->r, GR_X86_IEQ, temp_of(t, condition), 0);
}

static gr_temp translate_select(const translator *t, const gr_node *node) {
    bool inverted = false;
    gr_temp lanes = lanes_of(t, node->args[0], &inverted), yes = arg(t, node, 1), no = arg(t, node, 2);
    return gr_routine_do(t->r, GR_X86_BLEND, inverted ? yes : no, inverted ? no : yes, lanes);
}

static gr_temp translate_enter(const translator *t, const gr_node *node) {
    bool inverted = node->immediates[0] != 0;
    gr_temp lanes = lanes_of(t, node->args[0], &inverted);
    return op2(t, inverted ? GR_X86_AND_NOT : GR_X86_AND, lanes, arg(t, node, 1));
}

/* It gives up on a lane that passes the limit, so the nodes up to its label, which let that lane leave, are not needed.
 * If no other run counts turns, one count that no lane's can exceed serves for all. */
static void translate_turn(const translator *t, const gr_node *node) {
    if (t->has_all_loops) {
        gr_routine_add(t->r, (gr_operation){.op = GR_DO_COUNT_TURN});
        return;
    }
    gr_temp turns = arg(t, node, 0);
    move(t, turns, op2(t, GR_X86_ISUB, turns, arg(t, node, 1)));
    op2(t, GR_DO_GIVE_UP_IF_ANY, gr_routine_with(t->r, GR_X86_IGT, turns, GR_MAX_LOOP_TURNS), 0);
}

static void jump(const translator *t, const gr_node *node, gr_temp lanes) {
    gr_routine_op op = node->opcode == GR_STEP_JUMP_IF_ANY ? GR_DO_JUMP_IF_ANY : GR_DO_JUMP_IF_NONE;
    gr_routine_add(t->r, (gr_operation){.op = op, .args = {lanes}, .label = temp_of(t, node->jump)});
}

static gr_temp translate_op(const translator *t, const gr_node *node) {
    gr_temp a = arg(t, node, 0);
    if (node->opcode == GR_OP_EXP2) return gr_routine_exp2(t->r, a, t->facts[node->args[0]].bounds);
    if (node->opcode == GR_OP_LOG2) return gr_routine_log2(t->r, a, t->facts[node->args[0]].bounds);
    if (node->opcode == GR_OP_FLUSH && t->nodes[node->args[0]].unsigned_float)
        return op2(t, GR_X86_ISIGN, a, gr_routine_with(t->r, GR_X86_AND, a, GR_INFINITY_BITS));
    return gr_routine_operate(t->r, (gr_op)node->opcode, a, node->arg_count > 1 ? arg(t, node, 1) : 0);
}

static void translate_flush(translator *t, gr_ref ref) {
    const gr_node *node = &t->nodes[ref];
    bool needless = t->facts[ref].bounds.known && t->facts[ref].bounds.low >= FLT_MIN;
    needless |= !t->facts[ref].denormal_used && !outlasts_run(t, ref);
    define_number(t, ref, needless ? move(t, 0, arg(t, node, 0)) : translate_op(t, node), has_unsure_operand(t, node));
}

static void translate_step(translator *t, gr_ref ref) {
    const gr_node *node = &t->nodes[ref];
    switch (node->opcode) {
    case GR_STEP_COPY: define(t, ref, move(t, 0, arg(t, node, 0))); break;
    case GR_STEP_CLAMP: define_number(t, ref, arg(t, node, 0), false); break;
    case GR_STEP_CHAIN:
    case GR_STEP_MUL_ADD: translate_chain(t, ref); break;
    case GR_STEP_NORMALIZE: translate_normalize(t, node); break;
    case GR_STEP_GATHER: translate_gather(t, node); break;
    case GR_STEP_TURN: translate_turn(t, node); break;
    case GR_STEP_ENTER:
        define(t, ref, translate_enter(t, node));
        jump(t, node, temp_of(t, ref));
        break;
    case GR_STEP_JUMP_IF_NONE:
    case GR_STEP_JUMP_IF_ANY: jump(t, node, arg(t, node, 0)); break;
    case GR_OP_FLUSH: translate_flush(t, ref); break;
    case GR_OP_SELECT: define(t, ref, translate_select(t, node)); break;
    default: define_number(t, ref, translate_op(t, node), has_unsure_operand(t, node));
    }
}

/* Whether a value is in a register when the run starts. A part is made by its last operand. */
static bool precedes_run(const translator *t, gr_ref ref) {
    const gr_node *node = &t->nodes[ref];
    gr_ref maker = node->opcode == GR_STEP_PART ? node->args[node->arg_count - 1] : ref;
    return !node->uniform && (node->opcode == GR_CODE_INPUT || maker < t->run.first);
}

/* A cell from before the run that it writes is copied, and written back at the end. */
static void take_operands(translator *t) {
    for (gr_ref ref = t->run.first; ref < t->run.end; ref++) {
        const gr_node *node = &t->nodes[ref];
        if (!gr_is_step(node)) continue;
        for (uint32_t i = 0; i < node->arg_count; i++)
            if (precedes_run(t, node->args[i])) *holds_operand(t, node->args[i]) = true;
        gr_ref cell = node->opcode == GR_STEP_TURN && !t->has_all_loops ? node->args[0] : node->cell;
        if (!cell || cell >= t->run.first || t->facts[cell].temp_run == t->run.first) continue;
        *holds_operand(t, cell) = true;
        set_temp(t, cell, move(t, 0, temp_of(t, cell)));
        if (outlasts_run(t, cell)) t->late[t->late_count++] = cell;
    }
}

static void translate_run(translator *t) {
    take_operands(t);
    for (gr_ref ref = t->run.first; ref < t->run.end; ref++) {
        if (t->facts[ref].first_jump)
            gr_routine_add(t->r, (gr_operation){.op = GR_DO_LABEL, .label = temp_of(t, ref)});
        else if (gr_is_step(&t->nodes[ref]))
            translate_step(t, ref);
        if (t->nodes[ref].opcode == GR_STEP_TURN) ref = t->nodes[ref].jump;
    }
    while (t->late_count) {
        gr_ref ref = t->late[--t->late_count];
        move(t, gr_routine_temp(t->r, GR_HOME_WORKSPACE, t->nodes[ref].place), t->facts[ref].temp);
    }
}

static bool has_all_loops(const gr_graph *graph, gr_node_range run) {
    for (gr_ref ref = 1; graph->turns && ref < graph->count; ref++) {
        const gr_node *node = &graph->nodes[ref];
        if (node->opcode == GR_STEP_LABEL && node->jump && (ref < run.first || node->jump >= run.end)) return false;
    }
    return true;
}

void gr_native_translate(const gr_graph *graph, const gr_compiled *compiled, gr_node_facts *facts, gr_node_range run,
                         gr_routine *r) {
    size_t registers = compiled->array_offset / compiled->port_words;
    translator t = {graph->nodes,
                    compiled,
                    facts,
                    run,
                    r,
                    calloc(registers, sizeof(bool)),
                    calloc(registers, sizeof(gr_ref)),
                    0,
                    has_all_loops(graph, run)};
    gr_routine_begin(r);
    r->failed = r->failed || !t.holds_operand || !t.late;
    if (!r->failed) translate_run(&t);
    free(t.holds_operand);
    free(t.late);
}
