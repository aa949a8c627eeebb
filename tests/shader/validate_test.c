#include "harness.h"
#include "shader/code.h"

#include <stdlib.h>

/* Destroys `ir`. */
static void expect_refusal(gr_ir *ir, gr_status status, const char *phrase) {
    gr_shader_code code;
    gr_error error = {0};
    gr_status got = gr_ir_code(ir, &code, &error);
    if (got == GR_OK) got = gr_shader_validate(code, NULL, &error);
    cr_expect(got == status && strstr(error.message, phrase), "wanted \"%s\", got \"%s\"", phrase, error.message);
    gr_ir_destroy(ir);
}

#define REFUSED(stage, status, phrase, ...)                                                                            \
    do {                                                                                                               \
        gr_ir *ir = gr_ir_create(GR_STAGE_##stage);                                                                    \
        gr_value one = gr_ir_bits(ir, 1), four[4] = {one};                                                             \
        (void)four;                                                                                                    \
        __VA_ARGS__;                                                                                                   \
        expect_refusal(ir, GR_ERR_##status, phrase);                                                                   \
    } while (0)

Test(validate, operands) {
    REFUSED(VERTEX, INVALID, "instruction 1 (add): value 0 has not", gr_ir_op2(ir, GR_OP_ADD, one, 0));
    REFUSED(VERTEX, INVALID, "value 2 has not", gr_ir_op1(ir, GR_OP_NEG, 2));
    REFUSED(VERTEX, INVALID, "use gr_ir_op3", gr_ir_op2(ir, GR_OP_FMA, one, one));
    REFUSED(VERTEX, INVALID, "no gr_op", gr_ir_op1(ir, (gr_op)GR_CODE_IF, one));
    REFUSED(VERTEX, INVALID, "variable 1 has not", gr_ir_load(ir, 1));
    REFUSED(VERTEX, INVALID, "array 1 has not", gr_ir_array_load(ir, 1, one));
    REFUSED(VERTEX, INVALID, "block is 20", gr_ir_uniform(ir, GR_MAX_UNIFORM_BLOCKS, 0));
    REFUSED(VERTEX, INVALID, "texture slot is 32", gr_ir_lookup(ir, &(gr_lookup){.slot = 32}, four));
    REFUSED(VERTEX, INVALID, "component is 4", gr_ir_lookup(ir, &(gr_lookup){.component = 4}, four));
    REFUSED(VERTEX, INVALID, "lookup is NULL", gr_ir_lookup(ir, NULL, four));
    REFUSED(COMPUTE, INVALID, "needs `expected`", gr_ir_image_atomic(ir, 0, four, GR_ATOMIC_COMPARE_EXCHANGE, one, 0));
    expect_refusal(NULL, GR_ERR_MEMORY, "ir is NULL");
    expect_refusal(gr_ir_create(3), GR_ERR_INVALID, "stage is 3");
}

Test(validate, structure) {
    REFUSED(VERTEX, INVALID, "never ended", gr_ir_loop(ir));
    REFUSED(VERTEX, INVALID, "no matching if", gr_ir_loop(ir), gr_ir_end_if(ir));
    REFUSED(VERTEX, INVALID, "no matching loop", gr_ir_if(ir, one), gr_ir_end_loop(ir));
    REFUSED(VERTEX, INVALID, "no matching if", gr_ir_if(ir, one), gr_ir_else(ir), gr_ir_else(ir));
    REFUSED(VERTEX, INVALID, "outside any loop", gr_ir_if(ir, one), gr_ir_continue_if(ir, one));
    REFUSED(VERTEX, INVALID, "has ended", gr_ir_if(ir, one), one = gr_ir_bits(ir, 2), gr_ir_else(ir),
            gr_ir_output(ir, 0, one));
}

Test(validate, stages) {
    REFUSED(VERTEX, INVALID, "derivatives", gr_ir_op1(ir, GR_OP_DDX, one));
    REFUSED(VERTEX, INVALID, "a discard", gr_ir_discard_if(ir, one));
    REFUSED(VERTEX, INVALID, "no input of a vertex", gr_ir_input(ir, GR_SLOT_POSITION));
    REFUSED(VERTEX, INVALID, "no varying", gr_ir_varying(ir, 0, GR_INTERPOLATE_FLAT));
    REFUSED(VERTEX, UNSUPPORTED, "may not write", gr_ir_array_store(ir, gr_ir_storage_buffer(ir, 0), one, one));
    REFUSED(FRAGMENT, INVALID, "no output of a fragment", gr_ir_output(ir, 4 * GR_MAX_TARGETS, one));
    REFUSED(FRAGMENT, INVALID, "two interpolations", gr_ir_input(ir, 3), gr_ir_varying(ir, 3, GR_INTERPOLATE_FLAT));
    REFUSED(FRAGMENT, INVALID, "a barrier", gr_ir_barrier(ir));
    REFUSED(FRAGMENT, INVALID, "a shared array", gr_ir_array(ir, 1, true));
    REFUSED(COMPUTE, INVALID, "no output of a compute", gr_ir_output(ir, 0, one));
    REFUSED(COMPUTE, INVALID, "a side is 0", gr_ir_group_size(ir, 1, 0, 1));
}

Test(validate, limits) {
    REFUSED(VERTEX, LIMIT, "65 nested", for (int i = 0; i <= GR_MAX_NESTING; i++) gr_ir_if(ir, one));
    REFUSED(VERTEX, LIMIT, "4097 variables", for (int i = 0; i <= GR_MAX_VARIABLES; i++) gr_ir_variable(ir));
    REFUSED(VERTEX, LIMIT, "257 arrays", for (int i = 0; i <= GR_MAX_ARRAYS; i++) gr_ir_array(ir, 1, false));
    REFUSED(VERTEX, LIMIT, "16385 ifs", gr_ir_loop(ir);
            for (int i = 0; i < GR_MAX_BRANCHES; i++) gr_ir_break_if(ir, one));
    REFUSED(VERTEX, LIMIT, "longer than", for (int i = 0; i < GR_MAX_SHADER_WORDS / 2; i++) gr_ir_bits(ir, 0));
    REFUSED(VERTEX, LIMIT, "words in arrays", gr_ir_array(ir, 2, false), gr_ir_array(ir, UINT32_MAX, false));
    REFUSED(COMPUTE, LIMIT, "invocations", gr_ir_group_size(ir, 1024, 1u << 22, 1));
    REFUSED(COMPUTE, LIMIT, "words of state", gr_ir_group_size(ir, 1024, 1, 1);
            for (int i = 0; i < 65536; i++) gr_ir_bits(ir, 0));
}

/* Captures hold these words, so they must not change. */
Test(validate, encoding_text_and_info) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value u = gr_ir_varying(ir, 4, GR_INTERPOLATE_LINEAR), half = gr_ir_float(ir, 0.5f), texel[4];
    gr_ir_if(ir, gr_ir_uniform(ir, 2, 7));
    gr_ir_discard_if(ir, gr_ir_op2(ir, GR_OP_LT, u, half));
    gr_ir_end_if(ir);
    const uint32_t words[] = {0x31524947, 1, 129, 4, 1, 128, 0x3f000000, 131, 2, 7, 0, 135, 3, 29, 1, 2, 142, 4, 137};
    cr_assert_eq(code_of(ir).count, GR_COUNT_OF(words));
    cr_assert_arr_eq(code_of(ir).words, words, sizeof words);

    gr_ir_lookup(ir, &(gr_lookup){.slot = 3, .coord = {u, 0, half}}, texel);
    char *text = NULL;
    cr_assert_eq(gr_shader_disassemble(code_of(ir), &text, NULL), GR_OK);
    cr_assert_str_eq(text,
                     "fragment\n%1 = input 4 1\n%2 = constant 0x3f000000\n%3 = uniform 2 7\nif %3\n  %4 = lt %1 %2\n"
                     "  discard_if %4\nend_if\n%5 %6 %7 %8 = lookup 3 0 0 %1 _ %2\n");
    gr_shader_info info;
    cr_assert_eq(gr_shader_validate(code_of(ir), &info, NULL), GR_OK);
    cr_assert(info.uniform_mask == 4 && info.texture_mask == 8 && info.discards && !info.has_effects);
    free(text);
    gr_ir_destroy(ir);
}
