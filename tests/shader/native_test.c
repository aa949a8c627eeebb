/* Generated code against the oracle, and the ways of doing without it. random_test.c tries it on whole shaders. */
#include "harness.h"
#include "shader/compiled.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static void need_generated_code(void) {
#ifdef __x86_64__
    setenv("GOLDRAST_CODEGEN", "1", 1);
    if (gr_isa_available(GR_ISA_AVX2)) return;
#endif
    cr_skip_test("code is generated only for x86-64 with AVX2");
}

TestSuite(native, .init = need_generated_code);

static bool is_generated(const gr_ir *ir) {
    gr_program *program = compile(code_of(ir), GR_ISA_AVX2);
    bool generated = gr_compiled_of(program)->native != NULL;
    gr_program_destroy(program);
    return generated;
}

static gr_value apply(gr_ir *ir, gr_op op, gr_value a, gr_value b, gr_value c) {
    uint32_t args = gr_opcode_find(op)->args;
    return args == 1 ? gr_ir_op1(ir, op, a) : args == 2 ? gr_ir_op2(ir, op, a, b) : gr_ir_op3(ir, op, a, b, c);
}

static gr_value with_bits(gr_ir *ir, gr_op op, gr_value a, uint32_t bits) {
    return gr_ir_op2(ir, op, a, gr_ir_bits(ir, bits));
}

/* `op` on inputs, a constant, a uniform, and operands that are flushed or have no sign. */
static gr_ir *operand_mixes(gr_op op, uint32_t constant) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value a = gr_ir_input(ir, 0), b = gr_ir_input(ir, 1), c = gr_ir_input(ir, 2), k = gr_ir_bits(ir, constant);
    gr_value flushed = gr_ir_op1(ir, GR_OP_FLUSH, a), size = gr_ir_op1(ir, GR_OP_ABS, a);
    gr_value uniform = gr_ir_uniform(ir, 0, 0), negative = gr_ir_op1(ir, GR_OP_NEG, size);
    const gr_value mixes[][3] = {
        {a, b, c}, {flushed, k, c}, {k, flushed, k}, {size, uniform, a}, {uniform, negative, b}};
    for (uint32_t i = 0; i < GR_COUNT_OF(mixes); i++)
        gr_ir_output(ir, i, apply(ir, op, mixes[i][0], mixes[i][1], mixes[i][2]));
    return ir;
}

Test(native, operations_match_the_oracle_on_special_values) {
    static bench b;
    b.lanes = gr_round_up(special_count, 4);
    for (gr_op op = 0; op < GR_OP_SHUFFLE; op++)
        for (uint32_t n = 0; n < special_count; n++) {
            rng r = {n};
            b.uniforms[0] = special_bits[n];
            for (uint32_t lane = 0; lane < b.lanes; lane++) {
                b.inputs[0][lane] = special_bits[lane % special_count];
                b.inputs[1][lane] = special_bits[(lane + n) % special_count];
                b.inputs[2][lane] = awkward_bits(&r);
            }
            gr_ir *ir = operand_mixes(op, special_bits[n]);
            if (n == 0 && op < GR_OP_IMUL_HIGH) cr_assert(is_generated(ir), "%s", gr_opcode_find(op)->name);
            expect_same_everywhere(code_of(ir), &b, n);
            gr_ir_destroy(ir);
        }
}

/* A batch has neighbouring floats, since one that LOG2 leaves to the steps takes the rest with it. */
Test(native, functions_match_the_oracle_over_all_sizes) {
    static bench b = {.lanes = GR_BATCH};
    static const gr_op groups[][3] = {
        {GR_OP_EXP2, GR_OP_SIN, GR_OP_COS}, {GR_OP_LOG2, GR_OP_RSQRT, GR_OP_FRACT}, {GR_OP_F2I, GR_OP_F2U, GR_OP_U2F}};
    for (size_t g = 0; g < GR_COUNT_OF(groups); g++) {
        gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
        for (uint32_t i = 0; i < 3; i++) gr_ir_output(ir, i, gr_ir_op1(ir, groups[g][i], gr_ir_input(ir, 0)));
        cr_assert(is_generated(ir));
        rng r = {g};
        for (uint32_t top = 0; top < 512; top++) {
            for (uint32_t lane = 0; lane < b.lanes; lane++)
                b.inputs[0][lane] = (lane || top % 256 == 255 ? top << 23 | lane << 15 | rng_below(&r, 1 << 15) : 0);
            expect_same_everywhere(code_of(ir), &b, top);
        }
        gr_ir_destroy(ir);
    }
}

static gr_value with_float(gr_ir *ir, gr_op op, gr_value a, float b) { return with_bits(ir, op, a, gr_float_bits(b)); }

/* Random operations on a value whose bounds are known, with constants on both sides of each rule's limit. */
static gr_value bounded_chain(gr_ir *ir, rng *r, gr_value x) {
    static const float constants[] = {0,
                                      -0.0f,
                                      0x1p-149f,
                                      0x1p-126f,
                                      0x1p-45f,
                                      0x1p-32f,
                                      0.001f,
                                      0.5f,
                                      1,
                                      5,
                                      126,
                                      127,
                                      128,
                                      129,
                                      0x1p127f,
                                      -1,
                                      -0x1p-32f,
                                      -126,
                                      -127,
                                      -0x1p127f,
                                      __builtin_inff(),
                                      __builtin_nanf("")};
    static const gr_op ops[] = {GR_OP_MIN,      GR_OP_MAX,      GR_OP_ADD,     GR_OP_SUB,   GR_OP_MUL,
                                GR_OP_MUL_ZERO, GR_OP_FMA_ZERO, GR_OP_FLUSH,   GR_OP_FLUSH, GR_OP_LOG2,
                                GR_OP_EXP2,     GR_OP_NEG,      GR_OP_SATURATE};
    for (uint32_t i = 0, count = 3 + rng_below(r, 4); i < count; i++) {
        gr_value k = gr_ir_float(ir, constants[rng_below(r, GR_COUNT_OF(constants))]);
        gr_op op = i < 2 && rng_below(r, 4) ? ops[i] : ops[rng_below(r, GR_COUNT_OF(ops))];
        x = apply(ir, op, x, i < 2 || rng_below(r, 4) ? k : x, k);
    }
    return x;
}

/* Each value fills a batch, since one that is left to the steps takes the rest with it. */
static void expect_same_on_each_special_value(const gr_ir *ir, uint32_t seed) {
    static bench b = {.lanes = 4};
    for (uint32_t n = 0; n < special_count; n++) {
        for (uint32_t lane = 0; lane < b.lanes; lane++) b.inputs[0][lane] = special_bits[n];
        expect_same_everywhere(code_of(ir), &b, seed);
    }
}

Test(native, bounds_leave_out_only_what_cannot_arise) {
    static bench b;
    b.lanes = gr_round_up(special_count, 4);
    for (uint32_t lane = 0; lane < b.lanes; lane++) b.inputs[0][lane] = special_bits[lane % special_count];
    for (uint32_t seed = 0; seed < 4000; seed++) {
        gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
        gr_ir_output(ir, 0, bounded_chain(ir, &(rng){seed}, gr_ir_input(ir, 0)));
        expect_same_everywhere(code_of(ir), &b, seed);
        gr_ir_destroy(ir);
    }
}

Test(native, a_flush_goes_only_where_nothing_can_tell) {
    static const float addends[] = {0, 0x1p-64f, 0x1p-42f, 0x1p-32f, -0x1p-32f, 1, __builtin_inff()};
    for (uint32_t i = 0; i < 4 * GR_COUNT_OF(addends); i++) {
        gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
        gr_value x = gr_ir_input(ir, 0), flushed = gr_ir_op1(ir, GR_OP_FLUSH, i & 1 ? gr_ir_op1(ir, GR_OP_ABS, x) : x);
        gr_value y = gr_ir_op1(ir, i & 2 ? GR_OP_LOG2 : GR_OP_SQRT, flushed);
        gr_ir_output(ir, 0, with_float(ir, GR_OP_ADD, y, addends[i / 4]));
        gr_ir_output(ir, 1, gr_ir_op1(ir, GR_OP_SATURATE, with_float(ir, GR_OP_ADD, x, 0)));
        expect_same_on_each_special_value(ir, i);
        gr_ir_destroy(ir);
    }
}

/* A sum passes down a line of variables, one a turn, and only the last is seen as bits. */
Test(native, a_nan_keeps_its_pattern_through_a_loops_variables) {
    for (uint32_t count = 1; count < 8; count++) {
        gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
        gr_variable turn = gr_ir_variable(ir), line[8];
        for (uint32_t i = 0; i < count; i++) line[i] = gr_ir_variable(ir);
        gr_ir_loop(ir);
        gr_ir_break_if(ir, with_bits(ir, GR_OP_IEQ, gr_ir_load(ir, turn), count));
        for (uint32_t i = count - 1; i; i--) gr_ir_store(ir, line[i], gr_ir_load(ir, line[i - 1]));
        gr_ir_store(ir, line[0], gr_ir_op2(ir, GR_OP_SUB, gr_ir_input(ir, 0), gr_ir_input(ir, 0)));
        gr_ir_store(ir, turn, with_bits(ir, GR_OP_IADD, gr_ir_load(ir, turn), 1));
        gr_ir_end_loop(ir);
        gr_ir_output(ir, 0, gr_ir_load(ir, line[count - 1]));
        cr_assert(is_generated(ir));
        expect_same_on_each_special_value(ir, count);
        gr_ir_destroy(ir);
    }
}

/* Its results take the registers of its inputs, and the zero that wins is then hidden by a clamp. */
static gr_ir *clamped_product(void) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    gr_value a = gr_ir_input(ir, 0), b = gr_ir_input(ir, 1);
    gr_ir_output(ir, 0, gr_ir_op1(ir, GR_OP_FRACT, gr_ir_input(ir, 2)));
    gr_value sum = gr_ir_op3(ir, GR_OP_FMA_ZERO, a, b, gr_ir_float(ir, 0.25f));
    gr_ir_output(ir, 1, gr_ir_op1(ir, GR_OP_SATURATE, gr_ir_op1(ir, GR_OP_SQRT, sum)));
    return ir;
}

static void expect_zero_to_win(const gr_ir *ir, uint32_t rare_lane) {
    static bench b;
    b = (bench){.lanes = 200};
    rng r = {rare_lane};
    for (uint32_t i = 0; i < 3 * b.lanes; i++) b.inputs[i % 3][i / 3] = gr_float_bits(rng_float(&r, 0, 2));
    b.inputs[0][rare_lane] = 0;
    b.inputs[1][rare_lane] = 0x7f800000;
    expect_same_everywhere(code_of(ir), &b, rare_lane);
    run_code(code_of(ir), GR_ISA_AVX2, &b);
    cr_assert_eq(b.outputs[1][rare_lane], gr_float_bits(0.5f));
}

Test(native, the_steps_take_over_at_any_lane) {
    gr_ir *ir = clamped_product();
    cr_assert(is_generated(ir));
    for (uint32_t lane = 0; lane < 200; lane++) expect_zero_to_win(ir, lane);
    gr_ir_destroy(ir);
}

/* Sums the words at byte (turn + input 0 << shift) + offset and the next ones, as machine code addresses them. */
static gr_ir *indexing_loop(uint32_t shift, uint32_t offset) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    gr_variable turn = gr_ir_variable(ir), sum = gr_ir_variable(ir);
    gr_ir_loop(ir);
    gr_ir_break_if(ir, with_bits(ir, GR_OP_IEQ, gr_ir_load(ir, turn), 3));
    gr_value start =
        with_bits(ir, GR_OP_SHL, gr_ir_op2(ir, GR_OP_IADD, gr_ir_load(ir, turn), gr_ir_input(ir, 0)), shift);
    for (uint32_t i = 0; i < 4; i++) {
        gr_value address = with_bits(ir, GR_OP_AND, with_bits(ir, GR_OP_IADD, start, offset + 4 * i), ~3u);
        gr_value word = gr_ir_uniform_at(ir, 0, 0, with_bits(ir, GR_OP_SHR, address, 2));
        gr_ir_store(ir, sum, gr_ir_op2(ir, GR_OP_IADD, with_bits(ir, GR_OP_IMUL, gr_ir_load(ir, sum), 3), word));
    }
    gr_ir_store(ir, turn, with_bits(ir, GR_OP_IADD, gr_ir_load(ir, turn), 1));
    gr_ir_end_loop(ir);
    gr_ir_output(ir, 0, gr_ir_load(ir, sum));
    return ir;
}

Test(native, a_loop_indexes_uniforms_alike_or_by_lane) {
    static bench b;
    for (uint32_t seed = 0; seed < 300; seed++) {
        rng r = {seed};
        gr_ir *ir = indexing_loop(seed % 6, rng_below(&r, 80) - 24);
        random_bench(&r, GR_STAGE_VERTEX, &b);
        b.lanes = 96;
        for (uint32_t lane = 0; lane < b.lanes; lane++)
            b.inputs[0][lane] = lane < 48 ? seed % 7 - 3 : lane < 80 ? rng_below(&r, 12) - 4 : awkward_bits(&r);
        cr_assert(is_generated(ir));
        expect_same_everywhere(code_of(ir), &b, seed);
        gr_ir_destroy(ir);
    }
}

/* Every term is made before the first is added, so nearly all wait in the frame. */
static gr_ir *many_terms(uint32_t count) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    gr_value *terms = calloc(count, sizeof *terms), sum = gr_ir_input(ir, 0);
    cr_assert_not_null(terms);
    for (uint32_t i = 0; i < count; i++) terms[i] = with_bits(ir, GR_OP_IMUL, gr_ir_input(ir, 1), 2 * i + 3);
    while (count--) sum = gr_ir_op2(ir, count % 2 ? GR_OP_XOR : GR_OP_IADD, sum, terms[count]);
    gr_ir_output(ir, 0, sum);
    free(terms);
    return ir;
}

Test(native, long_shaders_match_the_oracle_on_both_sides_of_the_limit) {
    static bench b;
    for (uint32_t count = 5000; count <= 6000; count += 1000) {
        gr_ir *ir = many_terms(count);
        random_bench(&(rng){count}, GR_STAGE_VERTEX, &b);
        cr_assert_eq(is_generated(ir), count == 5000);
        expect_same_everywhere(code_of(ir), &b, count);
        gr_ir_destroy(ir);
    }
}

Test(native, the_environment_turns_it_off) {
    gr_ir *ir = clamped_product();
    setenv("GOLDRAST_CODEGEN", "0", 1);
    cr_assert_not(is_generated(ir));
    setenv("GOLDRAST_CODEGEN", "no", 1);
    gr_program *program = NULL;
    gr_error error;
    cr_assert_eq(gr_program_create(code_of(ir), GR_ISA_AVX2, &program, &error), GR_ERR_INVALID);
    cr_assert_str_eq(error.message, "GOLDRAST_CODEGEN is \"no\"; use 0 or 1");
    gr_ir_destroy(ir);
}

#ifdef __linux__
/* Each test has a process of its own, and this one asks Linux to refuse it executable memory. */
Test(native, shaders_run_without_executable_memory) {
    enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
    if (prctl(SET_MDWE, (long)REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0) cr_skip_test("this needs Linux 6.3");
    gr_ir *ir = clamped_product();
    cr_assert_not(is_generated(ir));
    expect_zero_to_win(ir, 40);
    gr_ir_destroy(ir);
}
#endif
