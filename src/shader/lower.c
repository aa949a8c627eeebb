/* Turns a listing into a graph. A variable is just the node last stored in it. A branch computes in all lanes, and a
 * select by its mask then gives the other lanes their variables back, as the oracle does. A loop keeps two cells for
 * each variable that it sets: one carried from turn to turn, and one that holds the value of lanes that have left. */
#include "shader/graph.h"
#include "shader/warp.h"

#include <stdlib.h>

typedef struct loop_variable {
    gr_variable variable;
    gr_ref carried, kept;
    gr_ref resumed; /* the value of lanes that continued: `kept`, except on ranges */
} loop_variable;

typedef struct loop {
    gr_ref running, continued; /* cells of lane masks; `continued` is 0 in a loop with no continue */
    gr_ref left;               /* on ranges: a cell of the lanes that broke out */
    gr_ref last_exit;          /* a list, through `jump`, of the jumps taken when no lane is running */
    bool whole_turns;          /* it has no such jumps */
    uint32_t leaves;           /* breaks and continues so far */
    uint32_t count;
    loop_variable *variables;
} loop;

typedef struct scope {
    uint32_t first, end; /* instructions */
    loop *loop;          /* the innermost; NULL outside any */
    gr_ref mask;         /* the lanes that are awake, as of `leaves` */
    uint32_t leaves;
} scope;

typedef struct lowering {
    gr_graph *graph;
    const gr_listing *listing;
    gr_ref *values, *variables;
    gr_ref inputs[GR_SLOT_COUNT];
    gr_ref everyone; /* the mask outside all divergent control flow */
} lowering;

static void lower_scope(lowering *l, scope *s);

static gr_ref operate(const lowering *l, gr_op op, gr_ref a, gr_ref b, gr_ref c) {
    return gr_graph_operate(l->graph, op, a, b, c);
}

/* A node that is never shared, as it reads a cell or is one. */
static gr_ref fresh(const lowering *l, uint32_t opcode, uint32_t arg_count, gr_ref a, gr_ref b, gr_ref c) {
    return gr_graph_append(l->graph, &(gr_node){.opcode = opcode, .arg_count = arg_count, .args = {a, b, c}});
}

static gr_ref new_cell(const lowering *l, gr_ref value) { return fresh(l, GR_STEP_COPY, 1, value, 0, 0); }

static gr_ref mask_step(const lowering *l, gr_op op, gr_step_code on_ranges, gr_ref a, gr_ref b) {
    return fresh(l, l->graph->on_ranges ? (uint32_t)on_ranges : (uint32_t)op, 2, a, b, 0);
}

static gr_ref keep(const lowering *l, gr_ref lanes, gr_ref value, gr_ref other, gr_ref other_lanes) {
    if (!l->graph->on_ranges) return fresh(l, GR_OP_SELECT, 3, lanes, value, other);
    return gr_graph_append(
        l->graph, &(gr_node){.opcode = GR_STEP_KEEP, .arg_count = 4, .args = {lanes, value, other, other_lanes}});
}

/* Makes the fresh node `write` put its result in `cell`. */
static void write_cell(const lowering *l, gr_ref cell, gr_ref write) {
    gr_node *nodes = l->graph->nodes;
    nodes[write].cell = cell;
    nodes[write].earlier_write = nodes[cell].earlier_write;
    nodes[cell].earlier_write = write;
    l->graph->block++;
}

/* A jump or a label. One that gives a mask matters only if the mask does. */
static gr_ref control(const lowering *l, gr_node node) {
    node.root = node.opcode != GR_STEP_ENTER;
    gr_ref ref = gr_graph_append(l->graph, &node);
    l->graph->block++;
    return ref;
}

static gr_ref enter(const lowering *l, gr_ref condition, bool inverted, gr_ref mask) {
    return control(l, (gr_node){.opcode = GR_STEP_ENTER,
                                .immediates = {inverted ? UINT32_MAX : 0},
                                .arg_count = 2,
                                .args = {condition, mask}});
}

static gr_ref jump(const lowering *l, gr_step_code opcode, gr_ref mask, gr_ref label) {
    return control(l, (gr_node){.opcode = opcode, .arg_count = 1, .args = {mask}, .jump = label});
}

static void hide_after(const lowering *l, gr_ref last_visible) {
    for (gr_ref ref = last_visible + 1; ref < l->graph->count; ref++)
        l->graph->nodes[ref].hidden = !l->graph->nodes[ref].uniform;
}

/* Ends the region that `skip` may jump over. */
static void land(const lowering *l, gr_ref skip) {
    gr_ref label = control(l, (gr_node){.opcode = GR_STEP_LABEL});
    l->graph->nodes[skip].jump = label;
    hide_after(l, skip);
}

static gr_ref awake_lanes(const lowering *l, scope *s) {
    if (s->loop && s->mask != s->loop->running && s->leaves != s->loop->leaves) {
        s->mask = mask_step(l, GR_OP_AND, GR_STEP_NARROW, s->mask, s->loop->running);
        s->leaves = s->loop->leaves;
    }
    return s->mask;
}

static void *allocate(const lowering *l, size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) l->graph->status = GR_ERR_MEMORY;
    return block;
}

/* Gives the node that selects the branch's lanes. For an else that all lanes reach, `then_lanes` is that of its if. */
static gr_ref lower_branch(lowering *l, scope *outer, uint32_t at, gr_ref condition, gr_ref then_lanes) {
    gr_graph *graph = l->graph;
    const gr_instruction *in = &l->listing->instructions[at];
    bool inverted = in->opcode == GR_CODE_ELSE;
    scope body = {at + 1, in->end, outer->loop, awake_lanes(l, outer), outer->loop ? outer->loop->leaves : 0};
    if (graph->nodes[condition].uniform && inverted) {
        condition = operate(l, GR_OP_IEQ, condition, 0, 0);
        inverted = false;
    }
    if (condition == 0) return 0;
    bool whole = body.mask == l->everyone, uniform = whole && graph->nodes[condition].uniform;
    if (uniform && graph->nodes[condition].opcode == GR_CODE_CONSTANT) {
        lower_scope(l, &body);
        return 0;
    }
    gr_ref *before = allocate(l, l->listing->variable_count, sizeof *before);
    if (!before) return 0;
    memcpy(before, l->variables, l->listing->variable_count * sizeof *before);
    gr_ref skip = uniform ? jump(l, GR_STEP_JUMP_IF_NONE, condition, 0) : enter(l, condition, inverted, body.mask);
    gr_ref lanes = uniform ? condition : skip;
    if (!uniform) body.mask = skip;
    lower_scope(l, &body);
    land(l, skip);
    for (gr_variable v = 1; v < l->listing->variable_count; v++) {
        if (l->variables[v] == before[v]) continue;
        const gr_node *old = &graph->nodes[before[v]];
        bool from_then = whole && then_lanes && old->opcode == GR_OP_SELECT && old->args[0] == then_lanes;
        l->variables[v] = operate(l, GR_OP_SELECT, lanes, l->variables[v], from_then ? old->args[1] : before[v]);
    }
    free(before);
    return lanes;
}

/* On ranges: the side of a select by the condition of `leaving`. Predicated code counts its turns in such selects. */
static gr_ref given(const lowering *l, gr_ref value, gr_ref leaving, bool leaves) {
    const gr_node *nodes = l->graph->nodes;
    gr_ref condition = nodes[leaving].args[0];
    if (!l->graph->on_ranges || nodes[leaving].opcode != GR_STEP_ENTER || nodes[condition].uniform) return value;
    while (nodes[value].opcode == GR_OP_SELECT && nodes[value].args[0] == condition)
        value = nodes[value].args[leaves ? 1 : 2];
    return value;
}

/* `leaving` is an ENTER or TURN, so this is all skipped while no lane leaves. */
static void leave_turn(const lowering *l, loop *inner, gr_ref leaving, bool continues) {
    gr_ref gone = continues ? inner->continued : inner->left;
    for (uint32_t i = 0; i < inner->count; i++) {
        const loop_variable *v = &inner->variables[i];
        gr_ref cell = continues ? v->resumed : v->kept;
        write_cell(l, cell, keep(l, leaving, given(l, l->variables[v->variable], leaving, true), cell, gone));
    }
    write_cell(l, inner->running, mask_step(l, GR_OP_XOR, GR_STEP_LEAVE, inner->running, leaving));
    if (gone) write_cell(l, gone, mask_step(l, GR_OP_OR, GR_STEP_JOIN, gone, leaving));
    if (!inner->whole_turns) inner->last_exit = jump(l, GR_STEP_JUMP_IF_NONE, inner->running, inner->last_exit);
    land(l, leaving);
    inner->leaves++;
    for (uint32_t i = 0; i < inner->count; i++) {
        gr_ref *value = &l->variables[inner->variables[i].variable], staying = given(l, *value, leaving, false);
        if (staying != *value) *value = fresh(l, GR_STEP_ASSUME, 3, leaving, *value, staying);
    }
}

static void make_loop_cells(lowering *l, loop *inner, const scope *body) {
    gr_ref first = l->graph->count;
    uint32_t nested_end = 0;
    for (uint32_t at = body->first; at < body->end; at++) {
        const gr_instruction *in = &l->listing->instructions[at];
        if (in->opcode == GR_CODE_LOOP) nested_end = gr_max_u32(nested_end, in->end);
        if (in->opcode == GR_CODE_CONTINUE_IF && at > nested_end && !inner->continued)
            inner->continued = new_cell(l, 0);
        gr_variable v = gr_stored_variable(l->listing, in);
        if (!v || l->variables[v] >= first || l->graph->status != GR_OK) continue;
        gr_ref kept = new_cell(l, l->variables[v]);
        l->variables[v] = new_cell(l, l->variables[v]);
        inner->variables[inner->count++] = (loop_variable){v, l->variables[v], kept, kept};
    }
    if (!l->graph->on_ranges) return;
    inner->left = new_cell(l, 0);
    for (uint32_t i = 0; inner->continued && i < inner->count; i++) inner->variables[i].resumed = new_cell(l, 0);
}

/* The carried cells change all at once, so one that feeds another is copied first. */
static void end_turn(lowering *l, const loop *inner, gr_ref head) {
    for (uint32_t i = 0; i < inner->count; i++) {
        const loop_variable *v = &inner->variables[i];
        gr_ref *next = &l->variables[v->variable];
        if (inner->continued)
            *next = keep(l, inner->continued, v->resumed, *next, inner->running);
        else if (*next > inner->running && *next < head && *next != v->carried)
            *next = new_cell(l, *next);
    }
    for (uint32_t i = 0; i < inner->count; i++) {
        const loop_variable *v = &inner->variables[i];
        if (l->variables[v->variable] != v->carried) write_cell(l, v->carried, new_cell(l, l->variables[v->variable]));
        l->variables[v->variable] = v->kept;
    }
    if (!inner->continued) return;
    write_cell(l, inner->running, mask_step(l, GR_OP_OR, GR_STEP_JOIN, inner->running, inner->continued));
    write_cell(l, inner->continued, new_cell(l, 0));
}

static bool reads_other_lanes(const lowering *l, const scope *body) {
    for (uint32_t at = body->first; at < body->end; at++) {
        uint32_t opcode = l->listing->instructions[at].opcode;
        if (opcode == GR_OP_DDX || opcode == GR_OP_DDY || opcode == GR_CODE_LOOKUP || gr_is_warp_op(opcode))
            return true;
    }
    return false;
}

static void land_exits(const lowering *l, loop *inner) {
    gr_ref label = control(l, (gr_node){.opcode = GR_STEP_LABEL});
    while (inner->last_exit) {
        gr_node *exit = &l->graph->nodes[inner->last_exit];
        inner->last_exit = exit->jump;
        exit->jump = label;
    }
}

/* When no lane is running, a loop ends, or skips to the end of the turn if lanes may have continued. Skipping leaves
 * rubbish in the lanes that broke out, so it is not done where their neighbours could read that. */
static void lower_loop(lowering *l, scope *outer, uint32_t at) {
    gr_graph *graph = l->graph;
    gr_ref awake = awake_lanes(l, outer);
    loop inner = {.running = graph->on_ranges ? fresh(l, GR_STEP_JOIN, 2, awake, 0, 0) : new_cell(l, awake),
                  .variables = allocate(l, l->listing->variable_count, sizeof(loop_variable))};
    if (!inner.variables) return;
    scope body = {at + 1, l->listing->instructions[at].end, &inner, inner.running, 0};
    make_loop_cells(l, &inner, &body);
    inner.whole_turns = inner.continued && (graph->on_ranges || reads_other_lanes(l, &body));
    graph->nodes[inner.running].lane_mask = graph->nodes[inner.continued].lane_mask = true;
    gr_ref head = control(l, (gr_node){.opcode = GR_STEP_LABEL});
    leave_turn(l, &inner,
               control(l, (gr_node){.opcode = GR_STEP_TURN, .arg_count = 2, .args = {graph->turns, inner.running}}),
               false);
    lower_scope(l, &body);
    if (inner.continued && !inner.whole_turns) land_exits(l, &inner);
    end_turn(l, &inner, head);
    gr_ref back = jump(l, GR_STEP_JUMP_IF_ANY, inner.running, head);
    graph->nodes[head].jump = back;
    land_exits(l, &inner);
    hide_after(l, head);
    free(inner.variables);
}

/* Gives a node `count` results, unless it was found with them. */
static void give_parts(const lowering *l, gr_ref whole, uint32_t count) {
    for (uint32_t i = 0; i < count && !l->graph->nodes[whole].results[i]; i++) {
        gr_ref part = fresh(l, GR_STEP_PART, 1, whole, 0, 0);
        l->graph->nodes[whole].results[i] = part;
    }
}

/* Varying indices fetch four words at once, since shaders index vectors and matrices. */
static gr_ref lower_uniform(const lowering *l, uint32_t block, uint32_t word, gr_ref index) {
    const gr_node *nodes = l->graph->nodes;
    if (nodes[index].opcode == GR_OP_IADD && nodes[nodes[index].args[1]].opcode == GR_CODE_CONSTANT) {
        word += nodes[nodes[index].args[1]].immediates[0];
        index = nodes[index].args[0];
    } else if (nodes[index].opcode == GR_CODE_CONSTANT) {
        word += nodes[index].immediates[0];
        index = 0;
    }
    gr_node node = {.opcode = GR_CODE_UNIFORM,
                    .immediates = {block, word},
                    .arg_count = 1,
                    .args = {index},
                    .uniform = nodes[index].uniform};
    if (node.uniform) return gr_graph_intern(l->graph, &node);
    node.opcode = GR_STEP_GATHER;
    node.immediates[1] = word & ~3u;
    gr_ref gather = gr_graph_intern(l->graph, &node);
    give_parts(l, gather, 4);
    return l->graph->nodes[gather].results[word & 3];
}

/* Operands go in registers, except zero, which is left out. A write takes its mask as a last operand. */
static void lower_access(const lowering *l, scope *s, uint32_t at) {
    const gr_instruction *in = &l->listing->instructions[at];
    gr_node node = {.opcode = in->opcode, .instruction = at, .arg_count = in->arg_count};
    for (uint32_t i = 0; i < in->arg_count; i++)
        if (l->values[in->args[i]]) node.args[i] = gr_graph_spread(l->graph, l->values[in->args[i]]);
    gr_ref whole = 0;
    if (in->opcode == GR_CODE_LOOKUP) {
        node.immediates[0] = in->immediates[0];
        node.immediates[1] = 4 * in->immediates[1] + in->immediates[2];
        whole = gr_graph_intern(l->graph, &node);
    } else {
        node.root = in->opcode != GR_CODE_ARRAY_LOAD && in->opcode != GR_CODE_IMAGE_LOAD;
        if (node.root) node.args[node.arg_count++] = gr_graph_spread(l->graph, awake_lanes(l, s));
        whole = gr_graph_append(l->graph, &node);
    }
    uint32_t results = gr_opcode_find(in->opcode)->results;
    give_parts(l, whole, results);
    for (uint32_t i = 0; i < results; i++) l->values[in->result + i] = l->graph->nodes[whole].results[i];
}

/* It is never shared, folded or hoisted: a ballot depends on the lanes that are awake here. */
static void lower_warp_op(const lowering *l, scope *s, uint32_t at) {
    const gr_instruction *in = &l->listing->instructions[at];
    gr_node node = {.opcode = in->opcode, .instruction = at, .arg_count = 2};
    node.args[0] = gr_graph_spread(l->graph, l->values[in->args[0]]);
    node.args[1] = gr_graph_spread(l->graph, in->opcode == GR_OP_BALLOT ? awake_lanes(l, s) : l->values[in->args[1]]);
    gr_ref whole = gr_graph_append(l->graph, &node);
    give_parts(l, whole, 1);
    l->values[in->result] = l->graph->nodes[whole].results[0];
}

static void lower_fault(const lowering *l, gr_ref condition) {
    gr_ref *fault = &l->variables[l->listing->fault];
    *fault = operate(l, GR_OP_OR, *fault, operate(l, GR_OP_SELECT, l->variables[l->listing->discard], 0, condition), 0);
}

static void lower_plain(lowering *l, const gr_instruction *in) {
    gr_ref args[3] = {0}, *result = &l->values[in->result], *discard = &l->variables[l->listing->discard];
    for (uint32_t i = 0; i < in->arg_count; i++) args[i] = l->values[in->args[i]];
    switch (in->opcode) {
    case GR_CODE_CONSTANT: *result = gr_graph_constant(l->graph, in->immediates[0]); break;
    case GR_CODE_INPUT: *result = l->inputs[in->immediates[0]]; break;
    case GR_CODE_UNIFORM: *result = lower_uniform(l, in->immediates[0], in->immediates[1], args[0]); break;
    case GR_CODE_LOAD: *result = l->variables[in->immediates[0]]; break;
    case GR_CODE_OUTPUT:
    case GR_CODE_STORE: l->variables[gr_stored_variable(l->listing, in)] = args[0]; break;
    case GR_CODE_DISCARD_IF: *discard = operate(l, GR_OP_OR, *discard, operate(l, GR_OP_INE, args[0], 0, 0), 0); break;
    case GR_CODE_FAULT_IF: lower_fault(l, args[0]); break;
    default:
        if (in->opcode < GR_OP_COUNT) *result = operate(l, (gr_op)in->opcode, args[0], args[1], args[2]);
    }
}

static void lower_scope(lowering *l, scope *s) {
    gr_ref condition = 0, then_lanes = 0; /* of the latest if */
    for (uint32_t at = s->first; at < s->end && l->graph->status == GR_OK; at++) {
        const gr_instruction *in = &l->listing->instructions[at];
        if (in->opcode == GR_CODE_IF) {
            condition = l->values[in->args[0]];
            then_lanes = lower_branch(l, s, at, condition, 0);
        } else if (in->opcode == GR_CODE_ELSE) {
            lower_branch(l, s, at, condition, then_lanes);
        } else if (in->opcode == GR_CODE_LOOP) {
            lower_loop(l, s, at);
        } else if (in->opcode == GR_CODE_BREAK_IF || in->opcode == GR_CODE_CONTINUE_IF) {
            gr_ref leaves = l->values[in->args[0]];
            if (leaves && s->loop)
                leave_turn(l, s->loop, enter(l, leaves, false, awake_lanes(l, s)), in->opcode == GR_CODE_CONTINUE_IF);
        } else if (in->opcode == GR_CODE_LOOKUP || gr_is_memory_access(in->opcode)) {
            lower_access(l, s, at);
        } else if (gr_is_warp_op(in->opcode)) {
            lower_warp_op(l, s, at);
        } else {
            lower_plain(l, in);
        }
        if (in->end) at = in->end - 1;
    }
}

static void lower_shader(lowering *l) {
    gr_graph *graph = l->graph;
    const gr_listing *listing = l->listing;
    for (uint32_t slot = 0; slot < GR_SLOT_COUNT; slot++)
        if (listing->reads[slot])
            l->inputs[slot] = gr_graph_append(graph, &(gr_node){.opcode = GR_CODE_INPUT, .immediates = {slot}});
    l->everyone = gr_graph_constant(graph, UINT32_MAX);
    if (listing->has_loops) graph->turns = new_cell(l, 0);
    lower_scope(l, &(scope){.end = listing->count, .mask = l->everyone});

    gr_node stop = {.opcode = GR_STEP_STOP, .root = true};
    for (uint32_t slot = 0; slot < GR_SLOT_COUNT; slot++)
        if (listing->output[slot]) graph->outputs[slot] = gr_graph_spread(graph, l->variables[listing->output[slot]]);
    if (listing->info.discards) graph->discard = gr_graph_spread(graph, l->variables[listing->discard]);
    if (listing->fault) graph->fault = gr_graph_spread(graph, l->variables[listing->fault]);
    gr_graph_append(graph, &stop);
}

void gr_graph_lower(gr_graph *graph) {
    lowering l = {.graph = graph, .listing = graph->listing};
    l.values = allocate(&l, l.listing->value_count + 1, sizeof *l.values);
    l.variables = allocate(&l, l.listing->variable_count, sizeof *l.variables);
    if (l.values && l.variables) lower_shader(&l);
    free(l.values);
    free(l.variables);
}
