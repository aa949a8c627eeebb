#include "base/error.h"
#include "base/fpmode.h"
#include "base/settings.h"
#include "shader/native.h"
#include "shader/warp.h"

#include <stdlib.h>

static gr_status optimise(gr_compiled *compiled, const gr_kernels *kernels, gr_isa isa, bool generates) {
    gr_fpmode mode = gr_fpmode_enter(); /* for folding constants */
    gr_graph graph;
    gr_graph_init(&graph, &compiled->listing);
    if (graph.status == GR_OK) gr_graph_lower(&graph);
    if (graph.status == GR_OK) gr_graph_fuse(&graph);
    if (graph.status == GR_OK && !gr_graph_schedule(&graph, kernels, compiled)) graph.status = GR_ERR_MEMORY;
    if (graph.status == GR_OK && generates) gr_native_generate(&graph, isa, compiled);
    gr_graph_free(&graph);
    gr_fpmode_leave(mode);
    return graph.status;
}

static gr_status read_codegen_setting(bool *generates, gr_error *error) {
    const char *text = gr_setting("GOLDRAST_CODEGEN");
    *generates = !text || strcmp(text, "1") == 0;
    if (*generates || strcmp(text, "0") == 0) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID, "GOLDRAST_CODEGEN is \"%s\"; use 0 or 1", text);
}

/* The oracle also takes a fragment shader with effects, whose quads must run one after another, and a shader that
 * grows past GR_MAX_NODES. */
static gr_status prepare(gr_compiled *compiled, gr_isa isa, gr_error *error) {
    static const gr_kernels *const kernels[GR_ISA_COUNT] = {GR_ISA_ROWS(gr_shader_kernels)};
    const gr_shader_info *info = &compiled->listing.info;
    bool generates = false;
    GR_TRY(read_codegen_setting(&generates, error));
    if ((uint32_t)isa < GR_ISA_COUNT && kernels[isa] && !(info->stage == GR_STAGE_FRAGMENT && info->has_effects)) {
        gr_status status = optimise(compiled, kernels[isa], isa, generates);
        if (status == GR_OK) return GR_OK;
        if (status == GR_ERR_MEMORY)
            return gr_fail(error, GR_ERR_MEMORY, "no memory to optimise a shader of %" PRIu32 " instructions",
                           compiled->listing.count);
    }
    gr_oracle_prepare(compiled);
    return GR_OK;
}

gr_status gr_program_create(gr_shader_code code, gr_isa isa, gr_program **program, gr_error *error) {

    *program = NULL;
    gr_compiled *compiled = calloc(1, sizeof *compiled);
    if (!compiled) return gr_fail(error, GR_ERR_MEMORY, "no memory for a shader program");
    gr_status status = gr_listing_init(&compiled->listing, code, error);
    if (status == GR_OK) {
        const gr_listing *listing = &compiled->listing;
        compiled->program =
            (gr_program){.info = listing->info, .inputs = compiled->inputs, .outputs = compiled->outputs};
        compiled->program.group_lanes = listing->group_lanes;
        compiled->port_words = listing->info.stage == GR_STAGE_COMPUTE
                                   ? (uint32_t)gr_round_up(listing->group_lanes, GR_NATIVE_LANES)
                                   : GR_BATCH;
        status = prepare(compiled, isa, error);
    }
    if (status == GR_OK)
        *program = &compiled->program;
    else
        gr_program_destroy(&compiled->program);
    return status;
}

void gr_program_destroy(gr_program *program) {
    if (!program) return;
    gr_compiled *compiled = (gr_compiled *)program;
    gr_listing_free(&compiled->listing);
    free(compiled->uniforms.constants);
    free(compiled->uniforms.copies);
    free(compiled->uniforms.steps);
    gr_native_destroy(compiled->native);
    free(compiled->steps);
    free(compiled->step_operands);
    free(compiled);
}

size_t gr_program_bound_bytes(const gr_program *program, const gr_uniform_block *blocks, uint32_t count) {
    return gr_uniforms_bytes(&gr_compiled_of(program)->uniforms, blocks, count);
}

void gr_program_bind(const gr_program *program, const gr_uniform_block *blocks, uint32_t count, void *bound) {
    gr_uniforms_bind(&gr_compiled_of(program)->uniforms, blocks, count, bound);
}

static bool is_live(const gr_program *program, const uint8_t *live, uint32_t lane) {
    return !live || program->info.stage != GR_STAGE_FRAGMENT || (live[lane / 4] >> lane % 4 & 1);
}

/* The lane and helper inputs, whose ports come last. */
static void give_warp_inputs(const gr_program *program, uint32_t *workspace, uint32_t lanes, const uint8_t *live) {
    uint32_t last_lane = gr_warp_size(program->info.stage) - 1;
    for (uint32_t i = program->input_count; i-- && program->inputs[i].slot >= GR_SLOT_LANE;) {
        uint32_t *port = workspace + program->inputs[i].offset;
        for (uint32_t lane = 0; lane < lanes; lane++)
            port[lane] = program->inputs[i].slot == GR_SLOT_LANE ? lane & last_lane : is_live(program, live, lane) - 1u;
    }
}

bool gr_program_run(const gr_bound_program *bound, uint32_t *workspace, uint32_t lanes, const uint8_t *live) {
    give_warp_inputs(bound->program, workspace, lanes, live);
    return gr_compiled_of(bound->program)->run(bound, workspace, lanes, live);
}

/* Only a status travels back from the threads that shade, so each cause has its own. */
static const struct {
    uint32_t cause;
    gr_status status;
    const char *text;
} faults[] = {
    {GR_FAULT_ADDRESS, GR_ERR_INVALID, "used an address outside its memory"},
    {GR_FAULT_HANDLE, GR_ERR_HANDLE, "used a texture or image handle that is not among those it can reach"},
    {GR_FAULT_JUMP, GR_ERR_CORRUPT, "jumped to a place that is not in its table of targets"},
    {GR_FAULT_BARRIER, GR_ERR_UNSUPPORTED, "waited at a barrier for invocations that had not arrived"},
};

gr_status gr_fault_status(uint32_t causes) {
    if (!causes) return GR_OK;
    for (size_t i = 0; i < GR_COUNT_OF(faults); i++)
        if (causes & faults[i].cause) return faults[i].status;
    return GR_ERR_INVALID;
}

gr_status gr_program_fault(const gr_program *program, const uint32_t *workspace, uint32_t lanes, const uint8_t *live) {
    uint32_t causes = 0;
    for (uint32_t lane = 0; program->info.faults && lane < lanes; lane++) {
        uint32_t own = workspace[gr_compiled_of(program)->fault_offset + lane];
        if (own && is_live(program, live, lane)) causes |= own;
    }
    return gr_fault_status(causes);
}

gr_status gr_program_try(const gr_bound_program *bound, uint32_t *workspace, uint32_t lanes, const uint8_t *live) {
    if (!gr_program_run(bound, workspace, lanes, live)) return GR_ERR_LIMIT;
    return gr_program_fault(bound->program, workspace, lanes, live);
}

const char *gr_program_failure(gr_status status) {
    for (size_t i = 0; i < GR_COUNT_OF(faults); i++)
        if (status == faults[i].status) return faults[i].text;
    _Static_assert(GR_MAX_LOOP_TURNS == 65536, "the message states it");
    return "passed the limit on loop steps, 65536 turns";
}

bool gr_program_run_group(const gr_bound_program *bound, uint32_t *workspace, const uint32_t group[3]) {
    const gr_program *program = bound->program;
    const gr_listing *listing = &gr_compiled_of(program)->listing;
    const uint32_t *size = listing->group_size, pitch[3] = {1, size[0], size[0] * size[1]};
    for (uint32_t i = 0; i < program->input_count && program->inputs[i].slot < GR_SLOT_LANE; i++) {
        const gr_port *port = &program->inputs[i];
        uint32_t axis = (port->slot - GR_SLOT_LOCAL_ID) % 3;
        for (uint32_t lane = 0; lane < listing->group_lanes; lane++)
            workspace[port->offset + lane] =
                port->slot < GR_SLOT_GROUP_ID ? lane / pitch[axis] % size[axis] : group[axis];
    }
    return gr_program_run(bound, workspace, listing->group_lanes, NULL);
}
