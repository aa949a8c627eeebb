/* Compiles, binds and runs a shader on ranges. The bound words are the high ends of its scalars, and then
 * what gr_uniforms_bind makes, with the low ends for scalars. */
#include "range/program.h"
#include "base/error.h"
#include "base/fpmode.h"
#include "shader/warp.h"

#include <stdlib.h>

enum { REGISTER_WORDS = 2 * GR_BATCH, PASS_LANES = 16 };

typedef struct compiled_ranges {
    gr_range_program program; /* first, so that its address is this one's */
    gr_compiled *compiled;
    const gr_kernels *kernels, *plain_kernels;
} compiled_ranges;

static const compiled_ranges *ranges_of(const gr_range_program *program) { return (const compiled_ranges *)program; }

/* Every set gives the same ranges, so the scalar one borrows the kernels of the narrowest. */
static bool choose_kernels(compiled_ranges *ranges, gr_isa isa) {
    static const gr_kernels *const kernels[GR_ISA_COUNT] = {GR_ISA_ROWS(gr_range_kernels)};
    static const gr_kernels *const plain[GR_ISA_COUNT] = {GR_ISA_ROWS(gr_shader_kernels)};
    while ((uint32_t)isa < GR_ISA_COUNT && !(kernels[isa] && gr_isa_available(isa))) isa++;
    if ((uint32_t)isa >= GR_ISA_COUNT) return false;
    ranges->kernels = kernels[isa];
    ranges->plain_kernels = plain[isa];
    return true;
}

static gr_status schedule(gr_compiled *compiled, const gr_kernels *kernels) {
    gr_fpmode mode = gr_fpmode_enter(); /* for folding constants */
    gr_graph graph;
    gr_graph_init(&graph, &compiled->listing);
    graph.on_ranges = true;
    if (graph.status == GR_OK) gr_graph_lower(&graph);
    if (graph.status == GR_OK) {
        graph.fault = 0; /* the reference reports faults */
        gr_range_rewrite(&graph);
        gr_graph_mark_live(&graph);
        if (!gr_graph_schedule(&graph, kernels, compiled)) graph.status = GR_ERR_MEMORY;
    }
    gr_graph_free(&graph);
    gr_fpmode_leave(mode);
    return graph.status;
}

static gr_status compile(compiled_ranges *ranges, gr_shader_code code, gr_isa isa, gr_error *error) {
    gr_compiled *compiled = ranges->compiled;
    gr_status status = gr_listing_init(&compiled->listing, code, error);
    if (status != GR_OK) return status;
    const gr_shader_info *info = &compiled->listing.info;
    if (info->stage == GR_STAGE_COMPUTE) return gr_fail(error, GR_ERR_INVALID, "a compute shader cannot run on ranges");
    if (!choose_kernels(ranges, isa))
        return gr_fail(error, GR_ERR_UNSUPPORTED, "shaders on ranges need SSE2 or NEON, which this build lacks");
    gr_program *plain = &compiled->program;
    *plain = (gr_program){.info = *info, .inputs = compiled->inputs, .outputs = compiled->outputs};
    compiled->port_words = REGISTER_WORDS;
    status = schedule(compiled, ranges->kernels);
    if (status != GR_OK)
        return gr_fail(error, status, "a shader of %" PRIu32 " instructions is too large to run on ranges",
                       compiled->listing.count);
    ranges->program = (gr_range_program){.info = *info,
                                         .input_count = plain->input_count,
                                         .output_count = plain->output_count,
                                         .inputs = plain->inputs,
                                         .outputs = plain->outputs,
                                         .discard_offset = plain->discard_offset,
                                         .reasons_offset = (uint32_t)(plain->workspace_bytes / 4),
                                         .workspace_bytes = plain->workspace_bytes + GR_HIGH_BYTES};
    return GR_OK;
}

gr_status gr_range_program_create(gr_shader_code code, gr_isa isa, gr_range_program **program, gr_error *error) {
    *program = NULL;
    compiled_ranges *ranges = calloc(1, sizeof *ranges);
    if (ranges) ranges->compiled = calloc(1, sizeof *ranges->compiled);
    gr_status status = ranges && ranges->compiled ? compile(ranges, code, isa, error)
                                                  : gr_fail(error, GR_ERR_MEMORY, "no memory for a shader program");
    if (status == GR_OK)
        *program = (gr_range_program *)ranges;
    else
        gr_range_program_destroy((gr_range_program *)ranges);
    return status;
}

void gr_range_program_destroy(gr_range_program *program) {
    if (!program) return;
    gr_program_destroy((gr_program *)ranges_of(program)->compiled);
    free(program);
}

static size_t high_words(const gr_range_program *program) {
    return gr_round_up(ranges_of(program)->compiled->uniforms.scalar_count, 4);
}

size_t gr_range_program_bound_bytes(const gr_range_program *program, const gr_uniform_block *blocks, uint32_t count) {
    return 4 * high_words(program) + gr_uniforms_bytes(&ranges_of(program)->compiled->uniforms, blocks, count);
}

/* Runs an operation's kernel on one pass of lanes. */
static gr_word_range operate(const compiled_ranges *ranges, const gr_scalar_step *scalar, const uint32_t *low,
                             const uint32_t *high) {
    uint32_t registers[REGISTER_WORDS], reasons[PASS_LANES] = {0};
    gr_step step = {.arg_count = gr_opcode_find(scalar->opcode)->args, .immediate = scalar->opcode};
    for (uint32_t i = 0; i < step.arg_count; i++) {
        uint32_t from = scalar->from[i];
        for (uint32_t lane = 0; lane < PASS_LANES; lane++)
            gr_range_put(registers, i * PASS_LANES + lane, (gr_word_range){low[from], high[from]});
        step.from[i] = from == scalar->from[0] ? 0 : 4 * i * PASS_LANES;
    }
    gr_kernel *kernel = ranges->kernels->ops->by_op[scalar->opcode];
    if (scalar->opcode == GR_OP_SATURATE) {
        kernel = ranges->kernels->others[GR_STEP_CLAMP];
        step.immediate = gr_float_bits(1.0f);
    }
    gr_range_machine machine = {{.registers = (uint8_t *)registers, .bytes = sizeof reasons, .lanes = PASS_LANES},
                                .plain_kernels = ranges->plain_kernels,
                                .reasons = reasons};
    (kernel ? kernel : gr_range_integer_step)(&step, &machine.plain);
    return gr_range_get(registers, 0);
}

void gr_range_program_bind(const gr_range_program *program, const gr_uniform_block *blocks, uint32_t count,
                           void *bound) {
    const gr_uniform_plan *plan = &ranges_of(program)->compiled->uniforms;
    uint32_t *high = bound, *low = high + high_words(program);
    gr_uniforms_bind(plan, blocks, count, low);
    memcpy(high, low, 4 * (size_t)plan->scalar_count);
    memset(high + plan->scalar_count, 0, 4 * (high_words(program) - plan->scalar_count));
    for (uint32_t i = 0; i < plan->step_count; i++) {
        const gr_scalar_step *step = &plan->steps[i];
        const uint32_t *from = step->from;
        gr_word_range result;
        if (step->opcode == GR_CODE_UNIFORM) {
            gr_uniform_block block = from[0] < count && blocks[from[0]].data ? blocks[from[0]] : (gr_uniform_block){0};
            result = gr_range_words(block.data, block.size / 4, from[1], (gr_word_range){low[from[2]], high[from[2]]});
        } else {
            result = operate(ranges_of(program), step, low, high);
        }
        low[step->to] = result.low;
        high[step->to] = result.high;
    }
}

/* Lanes up to a whole pass repeat the first warp. */
static void give_inputs(const gr_range_program *program, uint32_t *workspace, uint32_t lanes, uint32_t padded) {
    uint32_t last = gr_warp_size(program->info.stage) - 1;
    for (uint32_t i = 0; i < program->input_count; i++) {
        uint32_t *port = workspace + program->inputs[i].offset, slot = program->inputs[i].slot;
        for (uint32_t lane = 0; slot == GR_SLOT_LANE && lane < lanes; lane++)
            port[lane] = port[GR_BATCH + lane] = lane & last;
        for (uint32_t lane = lanes; lane < padded; lane++) gr_range_put(port, lane, gr_range_get(port, lane & last));
    }
}

/* A lane that was stopped may have told its neighbours anything. */
static void give_up_endless_warps(const gr_range_program *program, uint32_t *workspace, uint32_t lanes) {
    const uint32_t *turns = workspace + ranges_of(program)->compiled->turns_offset;
    uint32_t size = gr_warp_size(program->info.stage);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        uint32_t most = 0;
        for (uint32_t i = 0; i < size; i++) most = gr_max_u32(most, turns[lane ^ i]);
        if (most <= GR_MAX_LOOP_TURNS) continue;
        for (uint32_t i = 0; i < program->output_count; i++)
            gr_range_put(workspace + program->outputs[i].offset, lane, GR_ANY_WORD);
        if (program->info.discards) gr_range_put(workspace + program->discard_offset, lane, GR_ANY_WORD);
        workspace[program->reasons_offset + lane] |= GR_REASON_UNBOUNDED;
    }
}

void gr_range_program_run(const gr_range_bound *bound, uint32_t *workspace, uint32_t lanes) {
    const gr_range_program *program = bound->program;
    const gr_compiled *compiled = ranges_of(program)->compiled;
    const uint32_t padded = (uint32_t)gr_round_up(lanes, PASS_LANES);
    const uint8_t *low = (const uint8_t *)bound->uniforms + 4 * high_words(program);
    const gr_bound_program plain = {&compiled->program, low, NULL, bound->buffers, bound->images};
    bool doubt = false;
    const gr_range_machine machine = {{(uint8_t *)workspace,
                                       low,
                                       4 * (size_t)padded,
                                       padded,
                                       {&compiled->listing, &plain, workspace + compiled->array_offset}},
                                      bound->uniforms,
                                      ranges_of(program)->plain_kernels,
                                      bound->textures,
                                      workspace + program->reasons_offset,
                                      &doubt};
    memset(machine.reasons, 0, machine.plain.bytes);
    memset(machine.plain.memory.arrays, 0, 4 * gr_array_words(&compiled->listing, 2 * padded));
    give_inputs(program, workspace, lanes, padded);
    for (const gr_step *step = compiled->steps; step;) step = step->run(step, &machine.plain);
    if (compiled->listing.has_loops) give_up_endless_warps(program, workspace, lanes);
}
