/* Follows every path through a Maxwell program, keeping the reconvergence stack as the hardware does. So each SYNC,
 * BRK, CONT and RET gets a fixed target, and only what can be reached is judged. */
#include "base/memory.h"
#include "nvn_cpu/maxwell_flow.h"

#include <stdlib.h>

enum {
    MAX_STACK = 128,
    MAX_TWINS = 1024,
    MAX_EDGES = GR_SM_MAX_STEPS + (1 << 16),
    MAX_TABLE = 1024,
    MAX_HOPS = 8,     /* over jumps that lead to jumps */
    TABLE_REACH = 64, /* instructions before a BRX in which its table is looked for */
    TEST_NEVER = 0,
    TEST_ALWAYS = 15,
};

typedef struct explorer {
    gr_sm_translator *t;
    gr_sm_flow *flow;
    size_t step_capacity, edge_capacity;
    uint32_t *latest; /* for each word of code, its latest step */
} explorer;

typedef struct place {
    int64_t offset;
    uint32_t stack;
    bool ended, jumped;
} place;

/* The instruction that pops what `op` pushes. */
static gr_sm_op popper(gr_sm_op op) {
    switch (op) {
    case GR_SM_SSY: return GR_SM_SYNC;
    case GR_SM_PBK: return GR_SM_BRK;
    case GR_SM_PCNT: return GR_SM_CONT;
    case GR_SM_PEXIT: return GR_SM_EXIT;
    case GR_SM_PLONGJMP: return GR_SM_LONGJMP;
    case GR_SM_PRET:
    case GR_SM_CAL:
    case GR_SM_JCAL: return GR_SM_RET;
    default: return GR_SM_UNKNOWN;
    }
}

static bool is_call(gr_sm_op op) { return op == GR_SM_CAL || op == GR_SM_JCAL; }

static bool is_pop(gr_sm_op op) {
    return op == GR_SM_SYNC || op == GR_SM_BRK || op == GR_SM_CONT || op == GR_SM_EXIT || op == GR_SM_LONGJMP ||
           op == GR_SM_RET;
}

static bool is_direct_jump(gr_sm_op op) { return op == GR_SM_BRA || op == GR_SM_JMP || is_pop(op); }
static bool always(const gr_sm_instruction *in) {
    return gr_sm_field(in, 16, 4) == GR_SM_TRUE && gr_sm_field(in, 0, 5) == TEST_ALWAYS;
}
static bool never(const gr_sm_instruction *in) {
    return gr_sm_field(in, 16, 4) == 8 + GR_SM_TRUE || gr_sm_field(in, 0, 5) == TEST_NEVER;
}

/* An absolute address counts from the first scheduling word. */
static int64_t target_of(const gr_sm_instruction *in) {
    if (in->op == GR_SM_JMP || in->op == GR_SM_JCAL || in->op == GR_SM_JMX) return gr_sm_signed(in, 20, 32);
    return (int64_t)in->offset + 8 + gr_sm_signed(in, 20, 24);
}

static void refuse_constant_target(gr_sm_translator *t) {
    if (gr_sm_has(t, 5)) gr_sm_refuse(t, "a target that is read from a constant bank is not supported");
}

/* Where `t->in` takes a lane. A pop drops the entries above its own. */
static place jump(const explorer *e, uint32_t stack) {
    gr_sm_translator *t = e->t;
    if (!is_pop(t->in.op)) {
        refuse_constant_target(t);
        return (place){target_of(&t->in), stack, .jumped = true};
    }
    for (; stack; stack = e->flow->steps[stack].stack) {
        const gr_sm_step *push = &e->flow->steps[stack];
        if (popper(push->in.op) != t->in.op) continue;
        return (place){is_call(push->in.op) ? push->in.offset + 8 : target_of(&push->in), push->stack, .jumped = true};
    }
    if (t->in.op != GR_SM_EXIT && t->in.op != GR_SM_RET)
        gr_sm_fail(t, GR_ERR_INVALID, "no earlier instruction has given it a target");
    return (place){.ended = true};
}

/* Decodes into `t->in`, which until then is the instruction to blame. */
static bool fetch(gr_sm_translator *t, int64_t offset) {
    if (offset % GR_SM_GROUP == 0) offset += 8;
    if (offset < 0 || offset % 8 || offset + 8 > t->source->code_size) {
        gr_sm_fail(t, GR_ERR_INVALID, "it leads to offset %" PRId64 ", which is no instruction in %" PRIu32 " bytes",
                   offset, t->source->code_size);
        return false;
    }
    uint64_t bits;
    memcpy(&bits, t->source->code + offset, sizeof bits);
    t->in = gr_sm_decode(bits, (uint32_t)offset);
    return true;
}

static uint32_t add_step(explorer *e, gr_sm_step step) {
    gr_sm_flow *flow = e->flow;
    if (!gr_reserve(&flow->steps, &e->step_capacity, flow->step_count + 1, sizeof step)) {
        gr_sm_fail(e->t, GR_ERR_MEMORY, "no memory for the program's graph");
        return GR_SM_END;
    }
    flow->steps[flow->step_count] = step;
    return flow->step_count++;
}

/* The step of `t->in` with a stack, made if it is new. */
static uint32_t find_step(explorer *e, uint32_t stack, uint32_t finder) {
    gr_sm_translator *t = e->t;
    uint32_t *latest = &e->latest[t->in.offset / 8], twins = 0;
    for (uint32_t s = *latest; s; s = e->flow->steps[s].twin, twins++)
        if (e->flow->steps[s].stack == stack) return s;
    if (twins == MAX_TWINS || e->flow->step_count == GR_SM_MAX_STEPS) {
        gr_sm_fail(t, GR_ERR_LIMIT, "with its calls inlined, the program has over %d instructions or %d copies of one",
                   GR_SM_MAX_STEPS, MAX_TWINS);
        return GR_SM_END;
    }
    *latest = add_step(e, (gr_sm_step){.in = t->in, .stack = stack, .finder = finder, .twin = *latest});
    return *latest;
}

static uint32_t reach(explorer *e, place to, uint32_t finder) {
    gr_sm_translator *t = e->t;
    for (uint32_t hops = 0; !to.ended && t->status == GR_OK && fetch(t, to.offset); hops++) {
        if (hops == MAX_HOPS || !is_direct_jump(t->in.op) || !always(&t->in)) {
            uint32_t step = find_step(e, to.stack, finder);
            e->flow->steps[step].jumped_to |= to.jumped;
            return step;
        }
        to = jump(e, to.stack);
    }
    return GR_SM_END;
}

static void add_edge(explorer *e, uint32_t from, place to, uint32_t value) {
    gr_sm_flow *flow = e->flow;
    uint32_t step = reach(e, to, from);
    e->t->in = flow->steps[from].in;
    if (flow->edge_count == MAX_EDGES) {
        gr_sm_fail(e->t, GR_ERR_LIMIT, "the program has too many branch targets");
    } else if (!gr_reserve(&flow->edges, &e->edge_capacity, flow->edge_count + 1, sizeof *flow->edges)) {
        gr_sm_fail(e->t, GR_ERR_MEMORY, "no memory for the program's graph");
    } else {
        flow->edges[flow->edge_count] = (gr_sm_edge){from, step, flow->steps[step].last_arrival, value};
        flow->steps[step].last_arrival = flow->edge_count++;
        flow->steps[from].edge_count++;
    }
}

/* The stack after step `at` has pushed. A loop that pushes in each turn and never pops finds its own entry, and goes
 * back to that, so that the stack stays finite. */
static uint32_t push(const explorer *e, uint32_t at) {
    gr_sm_translator *t = e->t;
    uint32_t depth = 0;
    bool called = false;
    refuse_constant_target(t);
    for (uint32_t s = e->flow->steps[at].stack; s; s = e->flow->steps[s].stack, depth++) {
        const gr_sm_instruction *earlier = &e->flow->steps[s].in;
        called |= popper(earlier->op) == GR_SM_RET;
        if (earlier->offset != t->in.offset) continue;
        if (called) gr_sm_refuse(t, "recursion is not supported");
        return s;
    }
    if (depth == MAX_STACK) gr_sm_fail(t, GR_ERR_LIMIT, "the reconvergence stack has over %d entries", MAX_STACK);
    return at;
}

/* The nearest `op` before step `at` that sets `reg`, on the path by which that step was found. */
static uint32_t look_back(const gr_sm_flow *flow, uint32_t at, gr_sm_op op, uint32_t reg) {
    for (uint32_t i = 0; i < TABLE_REACH && (at = flow->steps[at].finder); i++)
        if (flow->steps[at].in.op == op && gr_sm_field(&flow->steps[at].in, 0, 8) == reg) return at;
    return 0;
}

/* Compilers bound the index with IMNMX and scale it with SHL. 0 if this one does not. */
static uint32_t table_length(const gr_sm_flow *flow, uint32_t load) {
    uint32_t scale = look_back(flow, load, GR_SM_SHL, gr_sm_field(&flow->steps[load].in, 8, 8));
    uint32_t bound = scale ? look_back(flow, scale, GR_SM_IMNMX, gr_sm_field(&flow->steps[scale].in, 8, 8)) : 0;
    const gr_sm_instruction *in = &flow->steps[bound].in;
    return bound && in->form == GR_SM_FORM_IMMEDIATE ? gr_sm_field(in, 20, 19) + 1 : 0;
}

/* A table of unknown length ends before the first word that leads nowhere ahead. It is only a list of candidates: a
 * lane whose register holds none of them faults. */
static void follow_table(explorer *e, uint32_t at) {
    gr_sm_translator *t = e->t;
    const gr_maxwell_source *source = t->source;
    uint32_t load = look_back(e->flow, at, GR_SM_LDC, gr_sm_get_field(t, 8, 8)), found = 0;
    gr_sm_instruction ldc = e->flow->steps[load].in;
    uint32_t length = table_length(e->flow, load), start = gr_sm_field(&ldc, 20, 16);
    refuse_constant_target(t);
    for (; load && gr_sm_field(&ldc, 36, 5) == 1 && found < (length ? length : MAX_TABLE); found++) {
        int32_t value;
        if (start + 4 * found + 4 > source->constant_size || t->status != GR_OK) break;
        memcpy(&value, source->constants + start + 4 * (size_t)found, sizeof value);
        int64_t target = target_of(&t->in) + value;
        if (!length && (target <= t->in.offset || target >= source->code_size || target % 8)) break;
        add_edge(e, at, (place){target, e->flow->steps[at].stack, .jumped = true}, (uint32_t)value);
    }
    if (!found) gr_sm_refuse(t, "its targets must come from a table in c[1], by LDC");
}

static void explore(explorer *e, uint32_t at) {
    gr_sm_translator *t = e->t;
    gr_sm_step *step = &e->flow->steps[at];
    t->in = step->in;
    gr_sm_op op = t->in.op;
    bool indirect = op == GR_SM_BRX || op == GR_SM_JMX;
    bool jumps = is_direct_jump(op) || indirect, taken = jumps && !never(&t->in);
    place next = {(int64_t)t->in.offset + 8, step->stack, .jumped = false};
    step->first_edge = e->flow->edge_count;
    step->control = jumps || popper(op) != GR_SM_UNKNOWN;
    step->conditional = taken && !always(&t->in);
    step->indirect = taken && indirect;
    if (op == GR_SM_UNKNOWN) gr_sm_refuse(t, "unknown opcode");
    if (popper(op) != GR_SM_UNKNOWN) next.stack = push(e, at);
    if (is_call(op)) next = jump(e, next.stack);
    if (!taken || step->conditional) add_edge(e, at, next, 0);
    if (taken && indirect)
        follow_table(e, at);
    else if (taken)
        add_edge(e, at, jump(e, next.stack), 0);
}

void gr_sm_find_steps(gr_sm_translator *t) {
    explorer e = {.t = t, .flow = t->flow, .latest = calloc(t->source->code_size / 8 + 1, sizeof *e.latest)};
    if (!e.latest) {
        gr_sm_fail(t, GR_ERR_MEMORY, "no memory for the program's graph");
        return;
    }
    t->flow->edge_count = 1;
    add_step(&e, (gr_sm_step){.control = true, .jumped_to = true});
    t->flow->entry = reach(&e, (place){.jumped = true}, 0);
    for (uint32_t at = 1; at < t->flow->step_count && t->status == GR_OK; at++) explore(&e, at);
    free(e.latest);
}
