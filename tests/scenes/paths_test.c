/* Every instruction set and thread count gives the oracle's bytes. */
#include "range.h"

enum { PARTS = 8 };

static const uint32_t thread_counts[] = {1, 2, 3, 16};

static void check_path(uint32_t number, uint64_t expected, gr_isa isa, uint32_t threads, const char *codegen) {
    setenv("GOLDRAST_CODEGEN", codegen, 1);
    if (hash_of_scene(number, &(scene_options){.isa = isa, .threads = threads}) == expected) return;
    cr_assert_fail("scene %u differs from the oracle. For its cause: make build/scene-hashes; "
                   "GOLDRAST_CODEGEN=%s GOLDRAST_ISA=%s GOLDRAST_THREADS=%u build/scene-hashes --reduce %u",
                   number, codegen, gr_isa_name(isa), threads, number);
}

/* The widest set runs at every thread count. The narrower ones, and now and then the oracle, take them in turn.
 * Generated code stands in for many kernels, so a set that has it runs both with it and without. */
static void check_scene(uint32_t number) {
    uint64_t expected = hash_of_scene(number, &(scene_options){.isa = GR_ISA_SCALAR, .threads = 1});
    uint32_t turn = number / PARTS;
    bool widest = true;
    for (gr_isa isa = GR_ISA_COUNT - 1; isa >= GR_ISA_SCALAR; isa--) {
        if (!gr_isa_available(isa)) continue;
        bool generates = isa == GR_ISA_AVX2 || isa == GR_ISA_AVX512;
        for (uint32_t i = 0; i < 4; i++) {
            bool without = generates && i == (turn + 1) % 4;
            if (widest || without || i == turn % (isa == GR_ISA_SCALAR ? 64 : 4))
                check_path(number, expected, isa, thread_counts[i], without ? "0" : "1");
        }
        widest = false;
    }
}

static void check_part(uint32_t part) {
    scene_range range = scenes_to_run(1);
    for (uint32_t number = range.first; number < range.end; number++)
        if (number % PARTS == part) check_scene(number);
}

Test(paths, match_the_oracle_0) { check_part(0); }
Test(paths, match_the_oracle_1) { check_part(1); }
Test(paths, match_the_oracle_2) { check_part(2); }
Test(paths, match_the_oracle_3) { check_part(3); }
Test(paths, match_the_oracle_4) { check_part(4); }
Test(paths, match_the_oracle_5) { check_part(5); }
Test(paths, match_the_oracle_6) { check_part(6); }
Test(paths, match_the_oracle_7) { check_part(7); }
