/* Finds where the value of a register comes from, by searching the graph backwards. */
#include "nvn_cpu/maxwell_flow.h"

#include <stdlib.h>

enum {
    NOTED_WORDS = (GR_SM_ZERO + GR_SM_TRUE + 63) / 64,
    MAX_DEFINITIONS = 8,
    MAX_DEPTH = 8,
    BUDGET = 1 << 25, /* edges followed for one program; after that nothing is known */
};

typedef struct traced_step {
    uint64_t sets[NOTED_WORDS];
    uint32_t search, queued; /* the last search that came here; and, by another index, the queue of a search */
} traced_step;

typedef struct gr_sm_tracer {
    uint32_t search, spent;
    traced_step steps[];
} gr_sm_tracer;

typedef struct definitions {
    uint32_t steps[MAX_DEFINITIONS], count;
} definitions;

/* Learns what each step sets by translating it without an IR, so that no second table has to know. */
static gr_sm_tracer *make_tracer(gr_sm_translator *t) {
    const gr_sm_flow *flow = t->flow;
    gr_sm_tracer *tracer = calloc(1, sizeof *tracer + flow->step_count * sizeof *tracer->steps);
    if (!tracer) gr_sm_fail(t, GR_ERR_MEMORY, "no memory to trace a register");
    for (uint32_t at = 0; tracer && at < flow->step_count; at++) {
        if (flow->steps[at].control) continue;
        gr_maxwell_needs needs = {0};
        gr_sm_translator dry = *t;
        dry.ir = NULL;
        dry.error = NULL;
        dry.needs = &needs;
        dry.in = flow->steps[at].in;
        dry.noted = tracer->steps[at].sets;
        gr_sm_emit_instruction(&dry);
    }
    return tracer;
}

static bool sets(const traced_step *step, uint32_t bit) { return (step->sets[bit / 64] >> (bit % 64)) & 1; }

/* A predicated definition hides earlier ones only if step `at` has the same predicate, and `trust_guard`. That trust is
 * withdrawn if the search passes an instruction that sets the predicate. */
static bool search(const gr_sm_flow *flow, uint32_t at, uint32_t reg, bool *trust_guard, definitions *found) {
    gr_sm_tracer *tracer = flow->tracer;
    uint32_t guard = gr_sm_field(&flow->steps[at].in, 16, 4), count = 0;
    bool trusted = *trust_guard;
    tracer->search++;
    found->count = 0;
    for (uint32_t done = 0; at != flow->entry; at = tracer->steps[done++].queued) {
        for (uint32_t e = flow->steps[at].last_arrival; e; e = flow->edges[e].earlier_arrival) {
            uint32_t from = flow->edges[e].from, its_guard = gr_sm_field(&flow->steps[from].in, 16, 4);
            traced_step *step = &tracer->steps[from];
            if (tracer->spent == BUDGET) return false;
            tracer->spent++;
            if (step->search == tracer->search) continue;
            step->search = tracer->search;
            if (sets(step, GR_SM_ZERO + guard % 8)) *trust_guard = false;
            if (sets(step, reg)) {
                if (found->count == MAX_DEFINITIONS) return false;
                found->steps[found->count++] = from;
                if (its_guard == GR_SM_TRUE || (trusted && its_guard == guard)) continue;
            }
            tracer->steps[count++].queued = from;
        }
        if (done == count) return true;
    }
    return false;
}

/* False if the register may be unset, or has too many definitions. */
static bool find_definitions(gr_sm_translator *t, uint32_t at, uint32_t reg, definitions *found) {
    gr_sm_flow *flow = t->flow;
    if (!flow->tracer) flow->tracer = make_tracer(t);
    if (!flow->tracer || reg >= GR_SM_ZERO) return false;
    bool trust_guard = true;
    return search(flow, at, reg, &trust_guard, found) && (trust_guard || search(flow, at, reg, &trust_guard, found));
}

uint32_t gr_sm_definition(gr_sm_translator *t, uint32_t at, uint32_t reg) {
    definitions found;
    return !t->noted && find_definitions(t, at, reg, &found) && found.count == 1 ? found.steps[0] : 0;
}

static const gr_sm_origin UNKNOWN = {0};

static gr_sm_origin trace(gr_sm_translator *t, uint32_t at, uint32_t reg, uint32_t depth);

static gr_sm_origin fixed(uint32_t bits) { return (gr_sm_origin){.known = true, .fixed = bits}; }

static gr_sm_origin constant(uint32_t bank, uint32_t word, bool indexed) {
    if (bank >= GR_MAXWELL_BANKS || word >= 1 << 14) return UNKNOWN;
    return (gr_sm_origin){
        .known = true, .indexed = indexed, .word_count = 1, .words = {{(uint16_t)bank, (uint16_t)word}}};
}

static gr_sm_origin either(gr_sm_origin a, gr_sm_origin b) {
    if (!a.known || !b.known || a.word_count + b.word_count > GR_COUNT_OF(a.words)) return UNKNOWN;
    if ((a.indexed && (b.word_count || b.fixed)) || (b.indexed && (a.word_count || a.fixed))) return UNKNOWN;
    for (uint32_t i = 0; i < b.word_count; i++) a.words[a.word_count++] = b.words[i];
    a.fixed |= b.fixed;
    a.indexed |= b.indexed;
    return a;
}

static gr_sm_origin trace_b(gr_sm_translator *t, uint32_t at, uint32_t depth) {
    const gr_sm_instruction *in = &t->flow->steps[at].in;
    switch (in->form) {
    case GR_SM_FORM_REGISTER: return trace(t, at, gr_sm_field(in, 20, 8), depth);
    case GR_SM_FORM_CONSTANT: return constant(gr_sm_field(in, 34, 5), gr_sm_field(in, 20, 14), false);
    case GR_SM_FORM_IMMEDIATE: return fixed(gr_sm_field(in, 20, 19) | (gr_sm_bit(in, 56) ? 0xfff80000u : 0));
    case GR_SM_FORM_IMMEDIATE32: return fixed(gr_sm_field(in, 20, 32));
    default: return UNKNOWN;
    }
}

static gr_sm_origin trace_or(gr_sm_translator *t, uint32_t at, uint32_t depth) {
    gr_sm_origin a = trace(t, at, gr_sm_field(&t->flow->steps[at].in, 8, 8), depth);
    return a.known ? either(a, trace_b(t, at, depth)) : UNKNOWN;
}

/* Whole words from a plain bank. */
static gr_sm_origin trace_load(const gr_sm_instruction *in, uint32_t reg) {
    int32_t offset = gr_sm_signed(in, 20, 16);
    bool indexed = gr_sm_field(in, 8, 8) != GR_SM_ZERO;
    if (gr_sm_field(in, 48, 3) < 4 || gr_sm_field(in, 44, 2) || offset % 4) return UNKNOWN;
    uint32_t word = indexed && offset < 0 ? 0 : gr_sm_field(in, 22, 14) + reg - gr_sm_field(in, 0, 8);
    return constant(gr_sm_field(in, 36, 5), word, indexed);
}

/* What step `at` puts in `reg`. The fields of LOP and LOP32I are taken with their two inversions, which must be off. */
static gr_sm_origin trace_result(gr_sm_translator *t, uint32_t at, uint32_t reg, uint32_t depth) {
    enum { OR = 1, PASS_B = 3, A_OR_B = 0xfc };
    const gr_sm_instruction *in = &t->flow->steps[at].in;
    switch (in->op) {
    case GR_SM_MOV: return gr_sm_field(in, 39, 4) == 15 ? trace_b(t, at, depth) : UNKNOWN;
    case GR_SM_MOV32I: return gr_sm_field(in, 12, 4) == 15 ? fixed(gr_sm_field(in, 20, 32)) : UNKNOWN;
    case GR_SM_LDC: return trace_load(in, reg);
    case GR_SM_LOP:
        if (gr_sm_field(in, 39, 4) == PASS_B << 2) return trace_b(t, at, depth);
        return gr_sm_field(in, 39, 4) == OR << 2 ? trace_or(t, at, depth) : UNKNOWN;
    case GR_SM_LOP32I: return gr_sm_field(in, 53, 4) == OR ? trace_or(t, at, depth) : UNKNOWN;
    case GR_SM_LOP3:
        return gr_sm_field(in, in->form == GR_SM_FORM_REGISTER ? 28 : 48, 8) == A_OR_B ? trace_or(t, at, depth)
                                                                                       : UNKNOWN;
    default: return UNKNOWN;
    }
}

static bool same(const gr_sm_origin *a, const gr_sm_origin *b) {
    return a->known == b->known && a->indexed == b->indexed && a->fixed == b->fixed && a->word_count == b->word_count &&
           !memcmp(a->words, b->words, sizeof a->words);
}

static gr_sm_origin trace(gr_sm_translator *t, uint32_t at, uint32_t reg, uint32_t depth) {
    definitions found;
    if (reg >= GR_SM_ZERO) return fixed(0);
    if (depth == MAX_DEPTH || !find_definitions(t, at, reg, &found)) return UNKNOWN;
    gr_sm_origin origin = UNKNOWN;
    for (uint32_t i = 0; i < found.count; i++) {
        gr_sm_origin other = trace_result(t, found.steps[i], reg, depth + 1);
        if (!other.known || (i && !same(&origin, &other))) return UNKNOWN;
        origin = other;
    }
    return origin;
}

gr_sm_origin gr_sm_trace(gr_sm_translator *t, uint32_t reg) {
    return t->noted ? fixed(0) : trace(t, t->flow->current, reg, 0);
}
