/* The optimiser and the executor against the oracle, and the validator against damaged code. */
#include "harness.h"

#include <stdlib.h>

static void compare_random_shaders(gr_stage stage, uint32_t count) {
    static bench start;
    for (uint32_t seed = 0; seed < count; seed++) {
        rng r = {3 * (uint64_t)seed + stage};
        gr_ir *ir = random_shader(&r, stage);
        random_bench(&r, stage, &start);
        expect_same_everywhere(code_of(ir), &start, seed);
        gr_ir_destroy(ir);
    }
}

Test(random, vertex_shaders_match_the_oracle) { compare_random_shaders(GR_STAGE_VERTEX, shader_seeds(1500)); }
Test(random, fragment_shaders_match_the_oracle) { compare_random_shaders(GR_STAGE_FRAGMENT, shader_seeds(3000)); }
Test(random, compute_shaders_match_the_oracle) { compare_random_shaders(GR_STAGE_COMPUTE, shader_seeds(1000)); }

static bool has_loop(gr_shader_code code) {
    char *text = NULL;
    if (gr_shader_disassemble(code, &text, NULL) != GR_OK) abort();
    bool found = strstr(text, "loop") != NULL;
    free(text);
    return found;
}

/* Damaged loops may run to their limit, which takes too long for so many cases, so those are only compiled. */
Test(random, damaged_code_is_refused_or_safe) {
    static bench start;
    uint32_t accepted = 0, count = shader_seeds(6000);
    for (uint32_t seed = 0; seed < count; seed++) {
        rng r = {seed};
        gr_ir *ir = random_shader(&r, seed % 3);
        gr_shader_code code = code_of(ir);
        if (rng_one_in(&r, 8)) code.count = 1 + rng_below(&r, code.count);
        uint32_t *words = memcpy(malloc(4 * code.count), code.words, 4 * code.count);
        code.words = words;
        for (uint32_t changes = 1 + rng_below(&r, 2); changes; changes--) {
            uint32_t *word = &words[rng_below(&r, code.count)], how = rng_below(&r, 4);
            *word = how == 0 ? awkward_bits(&r) : how == 1 ? rng_below(&r, 160) : *word + rng_below(&r, 7) - 3;
        }
        gr_shader_info info;
        gr_error error = {0};
        if (gr_shader_validate(code, &info, &error) == GR_OK) {
            accepted++;
            random_bench(&r, info.stage, &start);
            if (!has_loop(code)) expect_same_everywhere(code, &start, seed);
            EACH_ISA(isa) gr_program_destroy(compile(code, isa));
        } else if (!error.message[0]) {
            cr_assert_fail("seed %u was refused with no message", seed);
        }
        free(words);
        gr_ir_destroy(ir);
    }
    cr_assert(accepted > count / 10 && accepted < count - count / 10, "%u of %u were accepted", accepted, count);
}
