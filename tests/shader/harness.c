#include "harness.h"
#include "base/memory.h"

#include <stdlib.h>

const uint32_t special_bits[] = {
    0,          0x80000000, 1,          0x80000001, 0x007fffff, 0x00800000, 0x3f800000, 0xbf800000,
    0x3f000000, 0xbf000000, 0x3effffff, 0x3f7fffff, 0x3fc00000, 0x40200000, 0xc0200000, 0x4affffff,
    0x4b000000, 0x4effffff, 0x4f000000, 0xcf000000, 0xcf000001, 0x4f7fffff, 0x4f800000, 0x7f7fffff,
    0xff7fffff, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00001, 0x7f800001, 0x7fffffff, 0xffffffff,
    0x43000000, 0x42ffffff, 0xc2fc0000, 0xc2fc0001, 0x49800000, 0x497fffff, 0x477fe000, 0x477ff000,
    0x33000000, 0x33000001, 0x7c00,     0xfe01,     31,         32,
};
const size_t special_count = GR_COUNT_OF(special_bits);

uint32_t awkward_bits(rng *r) {
    switch (rng_below(r, 8)) {
    case 0: return special_bits[rng_below(r, special_count)];
    case 1: return rng_bits(r);
    case 2: return rng_below(r, 16) - 3;
    case 3: return gr_float_bits((float)rng_below(r, 5) - 2.0f);
    default: return gr_float_bits(rng_float(r, -3.0f, 3.0f));
    }
}

static uint32_t mix(uint32_t hash, const void *lanes, uint32_t lane) {
    return (hash ^ hash >> 13 ^ (lanes ? ((const uint32_t *)lanes)[lane] : 0)) * 0x9e3779b1u + 1;
}

/* A hash of every operand, and of the quad's coordinates where a real look-up would depend on them. */
static void mock_lookup(const gr_view *view, const gr_lookup_batch *batch) {
    (void)view;
    if (batch->lanes % 4 || batch->lanes > GR_BATCH || (uintptr_t)batch->coord[0] % GR_ALIGN) abort();
    for (uint32_t lane = 0; lane < gr_round_up(batch->lanes, 16); lane++) {
        uint32_t hash = mix(mix(batch->kind * 4 + batch->component, batch->lod, lane), batch->reference, lane);
        for (uint32_t i = 0; i < 4; i++) hash = mix(hash, batch->coord[i], lane);
        for (uint32_t i = 0; i < 3; i++)
            hash = mix(mix(mix(hash, batch->ddx[i], lane), batch->ddy[i], lane), batch->offset[i], lane);
        if (batch->kind == GR_LOOKUP_SAMPLE || batch->kind == GR_LOOKUP_QUERY_LOD)
            for (uint32_t i = 1; i < 4; i++) hash = mix(hash, batch->coord[0], lane ^ i);
        for (uint32_t i = 0; i < 4; i++)
            if (batch->result[i]) ((float *)batch->result[i])[lane] = (float)(hash >> 4 * i & 0xffff) * 0x1p-16f;
    }
}

gr_shader_code code_of(const gr_ir *ir) {
    gr_shader_code code = {0};
    gr_error error;
    if (gr_ir_code(ir, &code, &error) != GR_OK) cr_assert_fail("%s", error.message);
    return code;
}

gr_program *compile(gr_shader_code code, gr_isa isa) {
    gr_program *program = NULL;
    gr_error error;
    if (gr_program_create(code, isa, &program, &error) != GR_OK) cr_assert_fail("%s", error.message);
    return program;
}

void *rubbish(size_t bytes) {
    void *block = NULL;
    if (posix_memalign(&block, GR_ALIGN, bytes + !bytes) != 0) abort();
    static const uint32_t words[] = {0xffffffff, 0x7f800000, 0x12345678, 0, 0xff800001};
    for (size_t i = 0; i < bytes / 4; i++) ((uint32_t *)block)[i] = words[i % GR_COUNT_OF(words)];
    return block;
}

static void run_lanes(const gr_bound_program *bound, uint32_t *workspace, bench *b) {
    const gr_program *program = bound->program;
    size_t bytes = b->lanes * sizeof *workspace;
    for (uint32_t i = 0; i < program->input_count; i++)
        memcpy(workspace + program->inputs[i].offset, b->inputs[program->inputs[i].slot % LANE_SLOTS], bytes);
    b->finished = gr_program_run(bound, workspace, b->lanes, b->live);
    for (uint32_t i = 0; i < program->output_count; i++)
        memcpy(b->outputs[program->outputs[i].slot % LANE_SLOTS], workspace + program->outputs[i].offset, bytes);
    if (program->info.discards) memcpy(b->discarded, workspace + program->discard_offset, bytes);
}

void bind_bench(bench *b, bench_bindings *to) {
    *to = (bench_bindings){
        .blocks = {{b->uniforms, sizeof b->uniforms}, {b->uniforms + BLOCK_WORDS / 2, sizeof b->uniforms / 2}},
        .buffers = {{(uint8_t *)b->buffers[0], sizeof b->buffers[0]}, {(uint8_t *)b->buffers[1], sizeof b->buffers[1]}},
        .store = {.texel_format = GR_FORMAT_R32_UINT,
                  .levels = {{.texels = (uint8_t *)b->image,
                              .width = IMAGE_SIDE,
                              .height = IMAGE_SIDE,
                              .depth = 1,
                              .row_pitch = sizeof b->image[0]}}},
        .images = {{&to->store, 0}}};
}

void run_program(const gr_program *program, bench *b) {
    bench_bindings memory;
    bind_bench(b, &memory);
    void *uniforms = rubbish(gr_program_bound_bytes(program, memory.blocks, 2));
    gr_program_bind(program, memory.blocks, 2, uniforms);

    const gr_view mock = {.lookup = mock_lookup}, *textures[GR_MAX_TEXTURES];
    for (int slot = 0; slot < GR_MAX_TEXTURES; slot++) textures[slot] = b->view ? b->view : &mock;
    const gr_bound_program bound = {program, uniforms, textures, memory.buffers, memory.images};

    uint32_t *workspace = rubbish(program->workspace_bytes);
    if (program->info.stage == GR_STAGE_COMPUTE)
        b->finished = gr_program_run_group(&bound, workspace, b->group);
    else
        run_lanes(&bound, workspace, b);
    uint32_t lanes = program->info.stage == GR_STAGE_COMPUTE ? program->group_lanes : b->lanes;
    b->faulted = gr_program_fault(program, workspace, lanes, b->live) != GR_OK;
    free(workspace);
    free(uniforms);
}

void run_code(gr_shader_code code, gr_isa isa, bench *b) {
    gr_program *program = compile(code, isa);
    run_program(program, b);
    gr_program_destroy(program);
}

uint32_t shader_seeds(uint32_t usual) {
    const char *wanted = getenv("SHADER_SEEDS");
    return wanted ? (uint32_t)strtoul(wanted, NULL, 10) : usual;
}
