/* Runs the kernels that NVIDIA's compiler made of ptx_cases.c. */
#include "ptx_cases.h"
#include "support.h"

#include <inttypes.h>
#include <stdio.h>

enum { LANES = 1024, SLOTS = 128, OPERANDS = 3, MOST_BYTES = 1 << 15, LOCAL_BYTES = 64, SHARED_BYTES = 256 };

/* Words of c[0] in CUDA. */
enum { GROUP_SIZE_WORD = 2, STACK_WORD = 8, PARAMETER_WORD = 0x50 };

struct ptx_check {
    const uint64_t *lane;
    uint32_t number, slot;
    bool reported[SLOTS];
};

uint32_t ptx_lane(const ptx_check *k) { return k->number; }

void ptx_expect(ptx_check *k, const char *text, uint64_t expected) {
    uint32_t slot = k->slot++;
    uint64_t got = k->lane[slot];
    if (got == expected || k->reported[slot]) return;
    if (expected == DOUBLE_NAN && isnan(from_double(got))) return;
    if (expected == ANY_SINGLE_NAN && isnan(from_single(got))) return;
    k->reported[slot] = true;
    cr_expect_fail("%s: %#" PRIx64 ", not %#" PRIx64 ", from %#" PRIx64 " %#" PRIx64 " %#" PRIx64, text, got, expected,
                   k->lane[0], k->lane[1], k->lane[2]);
}

/* CUDA keeps a program's constants in c[2], and graphics drivers in c[1], where the translator looks for jump tables.
 */
static void load_from_bank_1(uint64_t *code, uint32_t size) {
    for (uint32_t i = 0; i < size / 8; i++) {
        gr_sm_instruction in = gr_sm_decode(code[i], 8 * i);
        if (i % 4 && in.op == GR_SM_LDC && gr_sm_field(&in, 36, 5) == 2) code[i] ^= SM_AT(2 ^ 1, 36);
    }
}

static void run(gr_context *context, const char *name, uint64_t lanes[LANES][SLOTS]) {
    static uint64_t file[MOST_BYTES / 8];
    char path[256];
    snprintf(path, sizeof path, "tests/maxwell/ptx/%s.bin", name);
    FILE *stream = fopen(path, "rb");
    cr_assert(stream, "cannot open %s", path);
    uint32_t size = (uint32_t)fread(file, 1, sizeof file, stream), bytes = LANES * sizeof *lanes;
    fclose(stream);

    gr_maxwell_source source = {.stage = GR_STAGE_COMPUTE,
                                .code = (const uint8_t *)&file[1],
                                .code_size = (uint32_t)file[0],
                                .local_bytes = LOCAL_BYTES,
                                .shared_bytes = SHARED_BYTES,
                                .group_size = {SM_GROUP, 1, 1}};
    source.constants = source.code + source.code_size;
    source.constant_size = size - 8 - source.code_size;
    load_from_bank_1(&file[1], source.code_size);
    /* The buffer crosses a multiple of 2^32, so addresses need their carries. */
    gr_maxwell_table table = {.window_count = 1, .windows = {{0xffff0000, 5, bytes, 0}}};
    uint32_t driver[] = {[GROUP_SIZE_WORD] = SM_GROUP, [STACK_WORD] = LOCAL_BYTES, [PARAMETER_WORD] = 0xffff0000, 5};
    gr_uniform_block banks[GR_MAXWELL_BANKS + 1] = {
        [0] = {.data = driver, .size = sizeof driver},
        [1] = {.data = source.constants, .size = source.constant_size},
        [2] = {.data = source.constants, .size = source.constant_size},
        [GR_MAXWELL_BANKS] = {.data = &table, .size = sizeof table},
    };
    gr_buffer_binding global = {0};
    gr_dispatch_desc desc = {
        .compute = {.uniforms = banks, .uniform_count = GR_MAXWELL_BANKS + 1, .buffers = &global, .buffer_count = 1},
        .groups = {LANES / SM_GROUP}};
    gr_ir *ir;
    gr_error error;
    gr_status status = gr_maxwell_translate(&source, &(gr_maxwell_key){0}, &ir, &(gr_maxwell_needs){0}, &error);
    cr_assert_eq(status, GR_OK, "%s: %s", name, error.message);
    status = gr_shader_create(context, &(gr_shader_desc){.ir = ir}, &desc.compute.shader);
    gr_ir_destroy(ir);
    if (!status) status = gr_buffer_create(context, &(gr_buffer_desc){.size = bytes, .data = lanes}, &global.buffer);
    if (!status) status = gr_dispatch(context, &desc);
    if (!status) status = gr_buffer_read(context, global.buffer, 0, bytes, lanes);
    cr_assert_eq(status, GR_OK, "%s: %s", name, gr_context_message(context));
}

Test(maxwell_ptx, compiled_kernels_give_what_the_specification_says) {
    static uint64_t lanes[LANES][SLOTS];
    gr_context *context;
    cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = 1}, &context, NULL), GR_OK);
    for (const ptx_kernel *kernel = ptx_kernels; kernel->name; kernel++) {
        memset(lanes, 0, sizeof lanes);
        for (uint32_t i = 0; i < LANES; i++) exact_operands(kernel->kind, i, lanes[i]);
        run(context, kernel->name, lanes);
        ptx_check check = {0};
        for (uint32_t i = 0; i < LANES; i++) {
            check.lane = lanes[i];
            check.number = i;
            check.slot = OPERANDS;
            kernel->expect(&check, lanes[i][0], lanes[i][1], lanes[i][2]);
        }
    }
    gr_context_destroy(context);
}
