/* Runs a shader as it was written, with scalar arithmetic. Invocations go in step, a team at a time: four neighbouring
 * lanes, or a whole compute group. A lane that does not take a branch, or has left a loop, sleeps. It still computes,
 * so that its quad has derivatives, but it writes no memory, and it gets its variables back when the branch ends. */
#include "base/memory.h"
#include "shader/access.h"
#include "shader/compiled.h"
#include "shader/evaluate.h"
#include "shader/warp.h"

/* What a lane waits for. Other states are the end of the scope at some depth, or the end of a turn of its loop. */
enum { AWAKE = 0 };
static uint32_t until_end(uint32_t depth) { return 2 * depth; }
static uint32_t until_next_turn(uint32_t depth) { return 2 * depth + 1; }

typedef struct team {
    const gr_compiled *compiled;
    const gr_listing *listing;
    gr_memory memory;
    const uint32_t *inputs[GR_SLOT_COUNT];
    uint32_t lanes;
    uint32_t live;                  /* of a quad: the pixels that may have effects */
    uint32_t *waits, *turns, *mask; /* by lane */
    uint32_t *variables;            /* by depth and lane. Depth 0 is current; the others are kept for sleeping lanes. */
    uint32_t *values;               /* by value and lane */
    bool finished;
} team;

static uint32_t team_size(const gr_listing *listing) {
    return listing->info.stage == GR_STAGE_COMPUTE ? listing->group_lanes : 4;
}

static uint32_t *value(const team *t, gr_value number) { return t->values + (size_t)number * t->lanes; }

static uint32_t *variables(const team *t, uint32_t depth, uint32_t lane) {
    return t->variables + ((size_t)depth * t->lanes + lane) * t->listing->variable_count;
}

static void copy_variables(const team *t, uint32_t lane, uint32_t to_depth, uint32_t from_depth) {
    memcpy(variables(t, to_depth, lane), variables(t, from_depth, lane), t->listing->variable_count * sizeof(uint32_t));
}

static void put_to_sleep(team *t, uint32_t lane, uint32_t depth, uint32_t wait) {
    copy_variables(t, lane, depth, 0);
    if (t->waits[lane] == AWAKE) t->waits[lane] = wait;
}

static void wake(team *t, uint32_t lane, uint32_t depth, uint32_t wait) {
    copy_variables(t, lane, 0, depth);
    if (t->waits[lane] == wait) t->waits[lane] = AWAKE;
}

static bool any_awake(const team *t) {
    for (uint32_t lane = 0; lane < t->lanes; lane++)
        if (t->waits[lane] == AWAKE) return true;
    return false;
}

static uint32_t operate(const team *t, const gr_instruction *in, uint32_t lane) {
    gr_op op = (gr_op)in->opcode;
    if (op == GR_OP_DDX || op == GR_OP_DDY) {
        const uint32_t *quad = value(t, in->args[0]);
        uint32_t step = op == GR_OP_DDX ? 1 : 2;
        return gr_evaluate(op, quad[lane | step], quad[lane & ~step], 0);
    }
    uint32_t args[3] = {0};
    for (uint32_t i = 0; i < in->arg_count; i++) args[i] = value(t, in->args[i])[lane];
    return gr_evaluate(op, args[0], args[1], args[2]);
}

static uint32_t read_uniform(const team *t, const gr_instruction *in, uint32_t lane) {
    uint32_t count = 0, word = in->immediates[1] + value(t, in->args[0])[lane];
    const uint32_t *block =
        gr_bound_block(&t->compiled->uniforms, t->memory.bound->uniforms, in->immediates[0], &count);
    return word < count ? block[word] : 0;
}

/* An instruction that concerns one lane alone. */
static void run_lane(team *t, const gr_instruction *in, uint32_t lane) {
    uint32_t *result = value(t, in->result) + lane, *own = variables(t, 0, lane);
    switch (in->opcode) {
    case GR_CODE_CONSTANT: *result = in->immediates[0]; break;
    case GR_CODE_INPUT: *result = t->inputs[in->immediates[0]][lane]; break;
    case GR_CODE_UNIFORM: *result = read_uniform(t, in, lane); break;
    case GR_CODE_LOAD: *result = own[in->immediates[0]]; break;
    case GR_CODE_OUTPUT:
    case GR_CODE_STORE: own[gr_stored_variable(t->listing, in)] = value(t, in->args[0])[lane]; break;
    case GR_CODE_DISCARD_IF:
        if (value(t, in->args[0])[lane]) own[t->listing->discard] = UINT32_MAX;
        break;
    case GR_CODE_FAULT_IF:
        if (!own[t->listing->discard]) own[t->listing->fault] |= value(t, in->args[0])[lane];
        break;
    default:
        if (in->opcode < GR_OP_COUNT) *result = operate(t, in, lane); /* the rest are declarations and barriers */
    }
}

static void run_lookup(team *t, const gr_instruction *in) {
    _Alignas(GR_ALIGN) uint32_t args[GR_MAX_ARGS][16] = {{0}}, results[4][16];
    gr_access access = {.lanes = 4, .results = {results[0], results[1], results[2], results[3]}};
    for (uint32_t first = 0; first < t->lanes; first += 4) {
        size_t bytes = gr_min_u32(4, t->lanes - first) * sizeof(uint32_t);
        for (uint32_t i = 0; i < GR_MAX_ARGS; i++)
            if (in->args[i]) access.args[i] = memcpy(args[i], value(t, in->args[i]) + first, bytes);
        gr_access_texture(&t->memory, in, &access);
        for (uint32_t i = 0; i < 4; i++) memcpy(value(t, in->result + i) + first, results[i], bytes);
    }
}

static void run_memory(team *t, const gr_instruction *in) {
    const gr_listing *listing = t->listing;
    bool own_array = in->opcode < GR_CODE_IMAGE_LOAD && listing->arrays[in->immediates[0]].kind == GR_ARRAY_PRIVATE;
    for (uint32_t lane = 0; lane < t->lanes; lane++) {
        bool helper = listing->info.stage == GR_STAGE_FRAGMENT &&
                      (!(t->live >> lane & 1) || variables(t, 0, lane)[listing->discard]);
        t->mask[lane] = t->waits[lane] == AWAKE && (own_array || !helper);
    }
    gr_access access = {.lanes = t->lanes, .mask = t->mask};
    for (uint32_t i = 0; i < in->arg_count; i++) access.args[i] = value(t, in->args[i]);
    for (uint32_t i = 0; i < gr_opcode_find(in->opcode)->results; i++) access.results[i] = value(t, in->result + i);
    gr_access_memory(&t->memory, in, &access);
}

static void run_warp_op(team *t, const gr_instruction *in) {
    for (uint32_t lane = 0; lane < t->lanes; lane++) t->mask[lane] = t->waits[lane] == AWAKE;
    gr_warp_operate(in->opcode, t->listing->info.stage, t->lanes, value(t, in->args[0]),
                    in->opcode == GR_OP_BALLOT ? t->mask : value(t, in->args[1]), value(t, in->result));
}

/* The body of an if, else or loop, or the whole shader. */
typedef struct scope {
    uint32_t first, end; /* instructions */
    uint32_t depth, loop_depth;
} scope;

static void run_scope(team *t, scope s);

/* Lanes that take the branch keep their variables, even if they fall asleep in it by a break. */
static void run_branch(team *t, scope body, const uint32_t *condition, bool wanted) {
    uint32_t missed[GR_MAX_GROUP_SIZE / 32] = {0};
    for (uint32_t lane = 0; lane < t->lanes; lane++) {
        if (t->waits[lane] == AWAKE && (condition[lane] != 0) == wanted) continue;
        missed[lane / 32] |= 1u << lane % 32;
        put_to_sleep(t, lane, body.depth, until_end(body.depth));
    }
    if (any_awake(t)) run_scope(t, body);
    for (uint32_t lane = 0; lane < t->lanes; lane++)
        if (missed[lane / 32] >> lane % 32 & 1) wake(t, lane, body.depth, until_end(body.depth));
}

static void run_loop(team *t, scope body) {
    uint32_t depth = body.depth;
    for (uint32_t lane = 0; lane < t->lanes; lane++)
        if (t->waits[lane] != AWAKE) put_to_sleep(t, lane, depth, until_end(depth));
    while (any_awake(t)) {
        for (uint32_t lane = 0; lane < t->lanes; lane++) {
            if (t->waits[lane] != AWAKE || ++t->turns[lane] <= GR_MAX_LOOP_TURNS) continue;
            put_to_sleep(t, lane, depth, until_end(depth));
            t->finished = false;
        }
        run_scope(t, body);
        for (uint32_t lane = 0; lane < t->lanes; lane++)
            if (t->waits[lane] == until_next_turn(depth)) wake(t, lane, depth, until_next_turn(depth));
    }
    for (uint32_t lane = 0; lane < t->lanes; lane++) wake(t, lane, depth, until_end(depth));
}

static void leave_turn(team *t, const gr_instruction *in, uint32_t depth) {
    uint32_t wait = in->opcode == GR_CODE_BREAK_IF ? until_end(depth) : until_next_turn(depth);
    for (uint32_t lane = 0; lane < t->lanes; lane++)
        if (t->waits[lane] == AWAKE && value(t, in->args[0])[lane]) put_to_sleep(t, lane, depth, wait);
}

static void run_scope(team *t, scope s) {
    const uint32_t *condition = t->values; /* of the latest if, for its else */
    for (uint32_t at = s.first; at < s.end; at++) {
        const gr_instruction *in = &t->listing->instructions[at];
        if (in->opcode == GR_CODE_IF || in->opcode == GR_CODE_ELSE) {
            if (in->opcode == GR_CODE_IF) condition = value(t, in->args[0]);
            run_branch(t, (scope){at + 1, in->end, s.depth + 1, s.loop_depth}, condition, in->opcode == GR_CODE_IF);
            at = in->end - 1;
        } else if (in->opcode == GR_CODE_LOOP) {
            run_loop(t, (scope){at + 1, in->end, s.depth + 1, s.depth + 1});
            at = in->end;
        } else if (in->opcode == GR_CODE_BREAK_IF || in->opcode == GR_CODE_CONTINUE_IF) {
            leave_turn(t, in, s.loop_depth);
        } else if (in->opcode == GR_CODE_LOOKUP) {
            run_lookup(t, in);
        } else if (gr_is_memory_access(in->opcode)) {
            run_memory(t, in);
        } else if (gr_is_warp_op(in->opcode)) {
            run_warp_op(t, in);
        } else {
            for (uint32_t lane = 0; lane < t->lanes; lane++) run_lane(t, in, lane);
        }
    }
}

static void run_team(team *t, uint32_t *workspace, uint32_t first_lane) {
    const gr_program *program = &t->compiled->program;
    const gr_listing *listing = t->listing;
    t->waits = t->memory.arrays + gr_array_words(listing, t->lanes);
    t->turns = t->waits + t->lanes;
    t->mask = t->turns + t->lanes;
    t->variables = t->mask + t->lanes;
    t->values = variables(t, listing->depth + 1, 0);
    memset(t->memory.arrays, 0, (size_t)(variables(t, 1, 0) - t->memory.arrays) * sizeof(uint32_t));
    memset(value(t, 0), 0, t->lanes * sizeof(uint32_t));
    for (uint32_t i = 0; i < program->input_count; i++)
        t->inputs[program->inputs[i].slot] = workspace + program->inputs[i].offset + first_lane;

    run_scope(t, (scope){.end = listing->count});

    for (uint32_t lane = 0; lane < t->lanes; lane++) {
        const uint32_t *own = variables(t, 0, lane);
        uint32_t *ports = workspace + first_lane + lane;
        for (uint32_t i = 0; i < program->output_count; i++)
            ports[program->outputs[i].offset] = own[listing->output[program->outputs[i].slot]];
        ports[program->discard_offset] = own[listing->discard];
        if (listing->fault) ports[t->compiled->fault_offset] = own[listing->fault];
    }
}

static bool run(const gr_bound_program *bound, uint32_t *workspace, uint32_t lanes, const uint8_t *live) {
    const gr_compiled *compiled = gr_compiled_of(bound->program);
    const gr_listing *listing = &compiled->listing;
    team t = {compiled, listing, {listing, bound, workspace + compiled->array_offset}, .finished = true};
    for (uint32_t first = 0; first < lanes; first += t.lanes) {
        t.lanes = gr_min_u32(team_size(listing), lanes - first);
        t.live = live && listing->info.has_effects ? live[first / 4] : 15;
        run_team(&t, workspace, first);
    }
    return t.finished;
}

void gr_oracle_prepare(gr_compiled *compiled) {
    gr_program *program = &compiled->program;
    const gr_listing *listing = &compiled->listing;
    uint32_t ports = 0, lanes = team_size(listing);
    for (uint32_t slot = 0; slot < GR_SLOT_COUNT; slot++) {
        if (listing->reads[slot])
            compiled->inputs[program->input_count++] =
                (gr_port){slot, (gr_interpolation)listing->interpolation[slot], ports++ * compiled->port_words};
        if (listing->output[slot])
            compiled->outputs[program->output_count++] =
                (gr_port){.slot = slot, .offset = ports++ * compiled->port_words};
    }
    program->discard_offset = ports++ * compiled->port_words;
    if (listing->fault) compiled->fault_offset = ports++ * compiled->port_words;
    compiled->array_offset = ports * compiled->port_words;
    size_t lane_words = 3 + (size_t)listing->variable_count * (listing->depth + 1) + listing->value_count + 1;
    program->workspace_bytes = 4 * (compiled->array_offset + gr_array_words(listing, lanes) + lane_words * lanes);
    compiled->uniforms.whole_mask = listing->info.uniform_mask;
    compiled->run = run;
}
