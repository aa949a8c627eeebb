/* A libFuzzer target for Direct3D 9 shader bytecode. Any bytes must be refused with a message, or else translate, under
 * any state, to IR that validates and compiles. */
#include "base/isa.h"
#include "d3d9/bytecode_stage.h"
#include "d3d9/fixed_pixel.h"
#include "shader/program.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static void require(bool holds, const char *what, const gr_error *error) {
    if (holds) return;
    (void)fprintf(stderr, "%s: %s\n", what, error->message);
    abort();
}

/* Mostly what the shader writes, and sometimes what it does not. */
static void choose_outputs(gr_d3d9_linkage *outputs, const gr_d3d9_bytecode *bytecode, rng *random) {
    outputs->count = (uint8_t)rng_below(random, GR_D3D9_LOCATIONS + 1);
    for (uint32_t i = 0; i < outputs->count; i++) {
        uint8_t written = bytecode->outputs.semantics[rng_below(random, GR_D3D9_PORTS)][0];
        outputs->semantics[i] = written == GR_D3D9_NO_SEMANTIC ? GR_D3D9_FOG_FACTOR : written;
        outputs->components[i] = (uint8_t)rng_below(random, 16);
    }
}

static gr_d3d9_bytecode_key choose_key(const gr_d3d9_bytecode *bytecode, rng *random) {
    gr_d3d9_bytecode_key key = {.bytecode = bytecode};
    for (size_t i = 0; i < sizeof key.shapes; i++)
        key.shapes[i] = (uint8_t)rng_below(random, GR_D3D9_TEXTURE_FETCH4 + 1);
    key.channels = (uint16_t)(rng_below(random, 2) ? UINT16_MAX : rng_below(random, UINT16_MAX));
    key.projected = (uint8_t)rng_below(random, 16);
    key.multisampled = rng_below(random, 2);
    key.software = rng_below(random, 2);
    key.points = rng_below(random, 2);
    if (bytecode->profile < GR_D3D9_PS_3_0) {
        key.fog.source = (uint8_t)rng_below(random, GR_D3D9_FOG_FROM_W + 1);
        key.fog.mode = (uint8_t)(D3DFOG_EXP + rng_below(random, 3));
    }
    choose_outputs(&key.outputs, bytecode, random);
    return key;
}

/* Only the IR's limits on size may stop it. */
static void translate(const gr_d3d9_bytecode_key *key, gr_stage stage) {
    gr_error error = {0};
    gr_d3d9_emitter e = gr_d3d9_emit_start(stage);
    gr_d3d9_emit_bytecode(&e, key);
    require(!e.too_many_inputs, "it reads too many semantics", &error);
    gr_shader_code code;
    gr_program *program = NULL;
    gr_status status = gr_ir_code(e.ir, &code, &error);
    if (status == GR_OK) status = gr_shader_validate(code, NULL, &error);
    require(status == GR_OK || status == GR_ERR_LIMIT, "the IR is invalid", &error);
    if (status == GR_OK) {
        gr_isa isa;
        require(gr_isa_resolve(GR_ISA_DEFAULT, &isa, &error) == GR_OK, "there is no instruction set", &error);
        require(gr_program_create(code, isa, &program, &error) == GR_OK, "the IR does not compile", &error);
        gr_program_destroy(program);
    }
    gr_ir_destroy(e.ir);
}

/* The API gives no length, so the decoder must stop at the end token by itself. The shader's own copy ends there. */
static void decode_without_limit(const gr_d3d9_bytecode *bytecode, gr_stage stage) {
    gr_error error = {0};
    gr_d3d9_bytecode *again;
    gr_status status =
        gr_d3d9_bytecode_create(bytecode->tokens, SIZE_MAX, stage, bytecode->needs_software, &again, &error);
    require(status == GR_OK && again->token_count == bytecode->token_count, "its copy decodes differently", &error);
    gr_d3d9_bytecode_destroy(again);
}

static void try_stage(const uint32_t *tokens, size_t count, gr_stage stage, rng *random) {
    gr_error error = {0};
    gr_d3d9_bytecode *bytecode;
    if (gr_d3d9_bytecode_create(tokens, count, stage, rng_below(random, 2), &bytecode, &error) != GR_OK) {
        require(strncmp(error.message, "token ", 6) == 0, "the refusal names no token", &error);
        return;
    }
    decode_without_limit(bytecode, stage);
    gr_status status = gr_d3d9_bytecode_check_size(bytecode, &error);
    require(status == GR_OK || status == GR_ERR_LIMIT, "the trial translation is invalid", &error);
    if (status == GR_OK) {
        gr_d3d9_bytecode_key key = choose_key(bytecode, random);
        translate(&key, stage);
    }
    gr_d3d9_bytecode_destroy(bytecode);
}

/* The state comes from a hash of the input, so that a finding can be replayed. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t count = size / sizeof(uint32_t);
    uint32_t *tokens = count ? malloc(count * sizeof *tokens) : NULL;
    if (!tokens) return 0;
    memcpy(tokens, data, count * sizeof *tokens);
    rng random = {0};
    for (size_t i = 0; i < size; i++) random.state = random.state * 131 + data[i];
    try_stage(tokens, count, GR_STAGE_VERTEX, &random);
    try_stage(tokens, count, GR_STAGE_FRAGMENT, &random);
    free(tokens);
    return 0;
}

/* Half of the changes remove or repeat whole tokens, since moving bytes spoils all that follows. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    rng random = {seed};
    uint32_t count = (uint32_t)(size / 4), choice = rng_below(&random, 4);
    size_t length = 4 * (size_t)(1 + rng_below(&random, 6));
    if (count < 8 || choice < 2 || size + length > max_size) return LLVMFuzzerMutate(data, size, max_size);
    uint8_t run[24];
    memcpy(run, data + 4 * (size_t)rng_below(&random, count - 6), length);
    size_t at = 4 * (size_t)(1 + rng_below(&random, count - 7));
    if (choice == 2) {
        memmove(data + at, data + at + length, size - at - length);
        return size - length;
    }
    memmove(data + at + length, data + at, size - at);
    memcpy(data + at, run, length);
    return size + length;
}
