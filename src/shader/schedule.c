/* Gives each live node a scalar or a register, and writes the steps. Registers are reused as soon as they are free,
 * the latest first, so that a batch stays in the first-level cache. */
#include "shader/graph.h"
#include "shader/warp.h"

#include <stdlib.h>

/* Uniform words this close are taken in one copy, with those between. */
enum { COPY_GAP = 8 };

typedef struct uniform_word {
    uint64_t address; /* block, then word */
    gr_ref ref;
} uniform_word;

typedef struct census {
    size_t steps, wide_places, scalars, values;
} census;

static bool is_wide(const gr_node *node) {
    return node->opcode == GR_CODE_LOOKUP || gr_is_memory_access(node->opcode) || node->opcode == GR_STEP_GATHER ||
           node->opcode == GR_STEP_NORMALIZE || gr_is_warp_op(node->opcode);
}

static census take_census(const gr_graph *graph) {
    census count = {0};
    for (gr_ref ref = 0; ref < graph->count; ref++) {
        gr_node *node = &graph->nodes[ref];
        if (node->opcode == GR_STEP_LABEL) node->place = (uint32_t)count.steps;
        if (!node->live) continue;
        count.steps += gr_is_step(node);
        count.wide_places += is_wide(node) ? 4 + node->arg_count : 0;
        count.scalars += node->uniform;
        count.values++;
    }
    return count;
}

static int by_address(const void *left, const void *right) {
    const uniform_word *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static void plan_copies(gr_node *nodes, uniform_word *words, size_t count, gr_uniform_plan *plan) {
    qsort(words, count, sizeof *words, by_address);
    gr_scalar_copy *copy = NULL;
    for (size_t i = 0; i < count; i++) {
        gr_node *node = &nodes[words[i].ref];
        uint32_t block = node->immediates[0], word = node->immediates[1];
        if (!copy || copy->block != block || word - copy->word > copy->count + COPY_GAP) {
            copy = &plan->copies[plan->copy_count++];
            *copy = (gr_scalar_copy){block, word, plan->scalar_count, 0};
        }
        copy->count = word - copy->word + 1;
        plan->scalar_count = copy->to + copy->count;
        node->place = 4 * (plan->scalar_count - 1);
    }
}

static bool is_plain_word(const gr_node *node) { return node->opcode == GR_CODE_UNIFORM && node->args[0] == 0; }

static void plan_uniforms(const gr_graph *graph, uniform_word *words, gr_uniform_plan *plan) {
    gr_node *nodes = graph->nodes;
    size_t word_count = 0;
    for (gr_ref ref = 0; ref < graph->count; ref++) {
        gr_node *node = &nodes[ref];
        if (!node->live) continue;
        if (node->opcode == GR_STEP_GATHER) plan->whole_mask |= 1u << node->immediates[0];
        if (is_plain_word(node))
            words[word_count++] = (uniform_word){(uint64_t)node->immediates[0] << 32 | node->immediates[1], ref};
        if (node->opcode != GR_CODE_CONSTANT) continue;
        node->place = 4 * plan->constant_count;
        plan->constants[plan->constant_count++] = node->immediates[0];
    }
    plan->scalar_count = plan->constant_count;
    plan_copies(nodes, words, word_count, plan);
    for (gr_ref ref = 1; ref < graph->count; ref++) {
        gr_node *node = &nodes[ref];
        if (!node->live || !node->uniform || node->opcode == GR_CODE_CONSTANT || is_plain_word(node)) continue;
        gr_scalar_step step = {.opcode = node->opcode, .to = plan->scalar_count++};
        for (uint32_t i = 0; i < 3; i++) step.from[i] = nodes[node->args[i]].place / 4;
        if (node->opcode == GR_CODE_UNIFORM)
            step = (gr_scalar_step){step.opcode, step.to, {node->immediates[0], node->immediates[1], step.from[0]}};
        node->place = 4 * step.to;
        plan->steps[plan->step_count++] = step;
    }
}

/* A value made before a loop and used in it must last to the loop's end. `loops` has the open loops' first labels. */
static void note_use(gr_node *nodes, gr_ref value, gr_ref user, const gr_ref *loops, uint32_t depth) {
    while (depth && loops[depth - 1] > value) user = nodes[loops[--depth]].jump;
    nodes[value].last_use = gr_max_u32(nodes[value].last_use, user);
}

static void find_last_uses(const gr_graph *graph) {
    gr_node *nodes = graph->nodes;
    gr_ref loops[GR_MAX_NESTING];
    uint32_t depth = 0;
    for (gr_ref ref = 1; ref < graph->count; ref++) {
        const gr_node *node = &nodes[ref];
        if (node->opcode == GR_STEP_LABEL && node->jump) loops[depth++] = ref;
        if (!gr_is_step(node)) continue;
        for (uint32_t i = 0; i < node->arg_count; i++) note_use(nodes, node->args[i], ref, loops, depth);
        note_use(nodes, node->cell, ref, loops, depth);
        if (node->opcode == GR_STEP_JUMP_IF_ANY && depth) depth--;
    }
    gr_ref stop = graph->count - 1;
    for (uint32_t slot = 0; slot < GR_SLOT_COUNT; slot++) nodes[graph->outputs[slot]].last_use = stop;
    nodes[graph->discard].last_use = nodes[graph->fault].last_use = nodes[graph->turns].last_use = stop;
}

typedef struct register_file {
    gr_node *nodes;
    uint32_t *spare; /* places */
    uint32_t spare_count, count, bytes_each;
} register_file;

static void take_register(register_file *file, gr_ref value, gr_ref now) {
    gr_node *node = &file->nodes[value], *last = &file->nodes[gr_max_u32(node->last_use, now + 1)];
    node->place = file->spare_count ? file->spare[--file->spare_count] : file->bytes_each * file->count++;
    node->next_expiring = last->first_expiring;
    last->first_expiring = value;
}

/* A plain step works lane by lane, so its result may replace an operand. A wide step's may not. */
static void give_registers(const gr_graph *graph, register_file *file) {
    gr_node *nodes = graph->nodes;
    for (gr_ref ref = 1; ref + 1 < graph->count; ref++) {
        gr_node *node = &nodes[ref];
        bool wide = node->live && is_wide(node),
             jumps = node->opcode == GR_STEP_JUMP_IF_NONE || node->opcode == GR_STEP_JUMP_IF_ANY;
        for (int i = 0; wide && i < 4; i++)
            if (node->results[i] && nodes[node->results[i]].live) take_register(file, node->results[i], ref);
        for (gr_ref value = node->first_expiring; value; value = nodes[value].next_expiring)
            file->spare[file->spare_count++] = nodes[value].place;
        if (node->cell)
            node->place = nodes[node->cell].place;
        else if ((gr_is_step(node) && !wide && !jumps) || (node->live && node->opcode == GR_CODE_INPUT))
            take_register(file, ref, ref);
    }
}

static gr_kernel *choose_chain(const gr_node *node, const gr_step *step, const gr_arithmetic_kernels *kernels) {
    uint32_t terms = node->arg_count / 2;
    gr_factors factors = GR_FACTORS_SQUARE;
    for (size_t i = 0; i < terms; i++)
        if (node->args[2 * i] != node->args[2 * i + 1]) factors = GR_FACTORS_VARYING;
    if (step->uniform_args & 2) factors = GR_FACTORS_UNIFORM;
    gr_addend addend = step->uniform_args >> 2 * terms ? GR_ADDEND_UNIFORM : GR_ADDEND_VARYING;
    if (node->opcode == GR_STEP_MUL_ADD) return kernels->mul_add[factors == GR_FACTORS_UNIFORM][addend];
    return kernels->chain[terms - 1][factors][node->arg_count % 2 ? addend : GR_ADDEND_NONE];
}

static gr_kernel *choose_kernel(const gr_node *node, const gr_step *step, const gr_kernels *kernels) {
    switch (node->opcode) {
    case GR_OP_ADD: return kernels->arithmetic->add[step->uniform_args != 0];
    case GR_OP_SUB: return kernels->arithmetic->subtract[step->uniform_args != 0];
    case GR_STEP_CHAIN:
    case GR_STEP_MUL_ADD: return choose_chain(node, step, kernels->arithmetic);
    case GR_STEP_NORMALIZE: return kernels->arithmetic->normalize;
    default: break;
    }
    if (node->opcode >= GR_OP_COUNT || gr_is_warp_op(node->opcode)) return kernels->others[node->opcode];
    return kernels->ops->by_op[node->opcode] ? kernels->ops->by_op[node->opcode] : kernels->ops->by_lane;
}

static uint32_t wide_place(const gr_node *nodes, gr_ref ref) {
    return ref && nodes[ref].live ? nodes[ref].place : GR_NO_PLACE;
}

static void write_steps(const gr_graph *graph, const gr_kernels *kernels, gr_step *steps, uint32_t *wide) {
    const gr_node *nodes = graph->nodes;
    uint32_t count = 0;
    for (gr_ref ref = 1; ref < graph->count; ref++) {
        const gr_node *node = &nodes[ref];
        if (!gr_is_step(node)) continue;
        gr_step *step = &steps[count];
        *step = (gr_step){.to = node->place,
                          .arg_count = (uint8_t)node->arg_count,
                          .zero_terms = node->zero_terms,
                          .immediate = node->clamp};
        if (is_wide(node)) {
            step->wide = wide;
            step->immediate = node->instruction;
            for (int i = 0; i < 4; i++) *wide++ = wide_place(nodes, node->results[i]);
            for (uint32_t i = 0; i < node->arg_count; i++) *wide++ = wide_place(nodes, node->args[i]);
        }
        for (uint32_t i = 0; !step->wide && i < node->arg_count; i++) {
            step->from[i] = nodes[node->args[i]].place;
            step->uniform_args |= (uint16_t)(nodes[node->args[i]].uniform << i);
        }
        if (node->opcode == GR_STEP_GATHER || node->opcode == GR_STEP_ENTER)
            memcpy(&step->from[GR_STEP_IMMEDIATES], node->immediates, sizeof node->immediates);
        if (node->jump) step->immediate = nodes[node->jump].place - count;
        step->run = choose_kernel(node, step, kernels);
        if (step->run == kernels->ops->by_lane) step->immediate = node->opcode;
        count++;
    }
}

static void write_ports(const gr_graph *graph, gr_compiled *compiled) {
    gr_program *program = &compiled->program;
    const gr_node *nodes = graph->nodes;
    for (const gr_node *node = nodes + 1; node->opcode == GR_CODE_INPUT; node++) {
        uint32_t slot = node->immediates[0];
        if (node->live)
            compiled->inputs[program->input_count++] =
                (gr_port){slot, (gr_interpolation)graph->listing->interpolation[slot], node->place / 4};
    }
    for (uint32_t slot = 0; slot < GR_SLOT_COUNT; slot++)
        if (graph->outputs[slot])
            compiled->outputs[program->output_count++] =
                (gr_port){.slot = slot, .offset = nodes[graph->outputs[slot]].place / 4};
    program->discard_offset = nodes[graph->discard].place / 4;
    compiled->fault_offset = nodes[graph->fault].place / 4;
    compiled->turns_offset = nodes[graph->turns].place / 4;
}

bool gr_graph_schedule(gr_graph *graph, const gr_kernels *kernels, gr_compiled *compiled) {
    census count = take_census(graph);
    gr_uniform_plan *plan = &compiled->uniforms;
    plan->constants = malloc((count.scalars + 1) * sizeof *plan->constants);
    plan->copies = malloc((count.scalars + 1) * sizeof *plan->copies);
    plan->steps = malloc((count.scalars + 1) * sizeof *plan->steps);
    compiled->steps = malloc((count.steps + 1) * sizeof *compiled->steps);
    compiled->step_operands = malloc((count.wide_places + 1) * sizeof *compiled->step_operands);
    uniform_word *words = malloc((count.scalars + 1) * sizeof *words);
    register_file file = {graph->nodes, malloc((count.values + 1) * sizeof *file.spare),
                          .bytes_each = 4 * compiled->port_words};
    bool allocated = plan->constants && plan->copies && plan->steps && compiled->steps && compiled->step_operands &&
                     words && file.spare;
    if (allocated) {
        plan_uniforms(graph, words, plan);
        find_last_uses(graph);
        give_registers(graph, &file);
        write_steps(graph, kernels, compiled->steps, compiled->step_operands);
        write_ports(graph, compiled);
        compiled->step_count = (uint32_t)count.steps;
        compiled->array_offset = gr_max_u32(file.count, 1) * compiled->port_words;
        compiled->program.workspace_bytes =
            4 * (compiled->array_offset + gr_array_words(graph->listing, compiled->port_words));
        compiled->run = kernels->run;
    }
    free(words);
    free(file.spare);
    return allocated;
}
