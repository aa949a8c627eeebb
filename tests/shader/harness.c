#include "harness.h"
#include "base/memory.h"

#include <stdlib.h>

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

static void expect_same(gr_shader_code code, gr_isa isa, const bench *start, const bench *expected, uint32_t seed) {
    static bench got;
    got = *start;
    run_code(code, isa, &got);
    if (memcmp(&got, expected, offsetof(bench, finished)) == 0 && got.finished == expected->finished) return;
    char *text = NULL;
    gr_shader_disassemble(code, &text, NULL);
    cr_assert_fail("seed %u differs on %s, with GOLDRAST_CODEGEN=%s:\n%.900s", seed, gr_isa_name(isa),
                   getenv("GOLDRAST_CODEGEN"), text);
}

void expect_same_everywhere(gr_shader_code code, const bench *start, uint32_t seed) {
    static bench expected;
    expected = *start;
    run_code(code, GR_ISA_SCALAR, &expected);
    EACH_ISA(isa) {
        if (isa == GR_ISA_AVX2 || isa == GR_ISA_AVX512) {
            setenv("GOLDRAST_CODEGEN", "0", 1);
            expect_same(code, isa, start, &expected, seed);
        }
        setenv("GOLDRAST_CODEGEN", "1", 1);
        if (isa != GR_ISA_SCALAR) expect_same(code, isa, start, &expected, seed);
    }
}

/* Half the benches have ordinary numbers alone, since one NaN sends the rest of a batch down the careful path. */
void random_bench(rng *r, gr_stage stage, bench *b) {
    *b = (bench){.lanes = 1 + rng_below(r, rng_one_in(r, 16) ? GR_BATCH : 40), .group = {1, 0, 7}};
    if (stage == GR_STAGE_FRAGMENT) b->lanes = gr_round_up(b->lanes, 4);
    bool tame = rng_one_in(r, 2);
    for (int slot = 0; slot < LANE_SLOTS; slot++)
        for (uint32_t lane = 0; lane < b->lanes; lane++)
            b->inputs[slot][lane] = tame ? gr_float_bits(rng_float(r, -2, 2)) : awkward_bits(r);
    for (int i = 0; i < BLOCK_WORDS; i++) b->uniforms[i] = tame ? gr_float_bits(rng_float(r, -2, 2)) : awkward_bits(r);
    for (uint32_t quad = 0; quad < b->lanes / 4; quad++) b->live[quad] = rng_below(r, 16);
    for (int i = 0; i < 8; i++) b->buffers[0][i] = b->image[i / 4][i % 4] = awkward_bits(r);
}
