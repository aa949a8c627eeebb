/* Branches, loops, subroutines, predicates and indexing. */
#include "shaded.h"

#include <stdio.h>

TestSuite(bytecode_flow, .init = shaded_open, .fini = canvas_close);

/* `body` leaves its result in r0. */
static void use_vertex_body(const char *version, const char *body, const char *subroutines) {
    shaded_use("ps_2_0\ndcl t0\nmov oC0, t0");
    shaded_use("%s\ndcl_position v0\n%s\nmov oT0, r0\nmov oPos, v0\n%s", version, body, subroutines);
}

/* c1 to c19 hold their own numbers. */
static void number_constants(void) {
    for (UINT i = 1; i < 20; i++) shaded_constant(i, (vector){(float)i, 1, 0, 0});
}

Test(bytecode_flow, each_comparison) {
    static const struct {
        const char *name;
        float below, equal, above;
    } cases[] = {{"gt", 0, 0, 1}, {"eq", 0, 1, 0}, {"ge", 0, 1, 1}, {"lt", 1, 0, 0}, {"ne", 1, 0, 1}, {"le", 1, 1, 0}};
    static const char *const uses[][2] = {
        {"if_", " vPos.x, c0.x\nmov r0, c0.y\nelse\nmov r0, c0.z\nendif"},
        {"setp_", " p0, vPos.x, c0.x\n(p0) mov r0, c0.y"},
        {"setp_", " p0.z, vPos.x, c0.x\nmov r0, c0.y\n(!p0.z) mov r0, c0.z"},
        {"setp_", " p0.y, vPos.x, c0.x\nif p0.y\nmov r0, c0.y\nendif"},
        {"mov r0, c0.y\nrep i0\nbreak_", " vPos.x, c0.x\nmov r0, c0.z\nendrep"},
        {"setp_", " p0.w, vPos.x, c0.x\nrep i0\nbreakp !p0.w\nmov r0, c0.y\nbreak\nmov r0, c0.x\nendrep"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t j = 0; j < COUNT_OF(uses); j++) {
            shaded_use("ps_3_0\ndef c0, 5, 1, 0, 0\ndefi i0, 2, 0, 0, 0\ndcl vPos.xy\n%s%s%s\nmov oC0, r0", uses[j][0],
                       cases[i].name, uses[j][1]);
            (void)shaded_fill(NULL, 0);
            vector got = {shaded_pixel(0, 4, 0).x, shaded_pixel(0, 5, 0).y, shaded_pixel(0, 6, 0).w, 0};
            shaded_expect(got, (vector){cases[i].below, cases[i].equal, cases[i].above, 0}, 0, uses[j][1]);
        }
    }
}

Test(bytecode_flow, each_pixel_leaves_a_loop_in_its_own_turn) {
    shaded_use("ps_3_0\ndef c0, 1, 0, 0, 0\ndefi i0, 20, 0, 0, 0\ndcl vPos.xy\n"
               "rep i0\nbreak_ge r0.x, vPos.x\nadd r0.x, r0.x, c0.x\nadd r0.y, r0.y, r0.x\nendrep\nmov oC0, r0");
    (void)shaded_fill(NULL, 0);
    for (int x = 0; x < CANVAS_SIZE; x++) {
        float turns = (float)(x < 20 ? x : 20);
        shaded_expect(shaded_pixel(0, x, 1), (vector){turns, turns * (turns + 1) / 2, 0, 0}, 0, "turns");
    }
}

/* A defined count is unrolled, and one that is set is not. */
Test(bytecode_flow, loops_count_from_their_start_by_their_step) {
    static const int loops[][4] = {{4, 2, 3}, {3, 10, -2}, {0, 1, 1}, {-1, 1, 1}, {1000, 1, 0}};
    number_constants();
    for (size_t i = 0; i < 2 * COUNT_OF(loops); i++) {
        const int *loop = loops[i / 2];
        char body[200];
        (void)snprintf(body, sizeof body, "defi i%d, %d, %d, %d, 0\nloop aL, i0\nadd r0, r0, c[aL + 1]\nendloop",
                       (int)(i % 2), loop[0], loop[1], loop[2]);
        if (i % 2) CANVAS(SetVertexShaderConstantI, 0, loop, 1);
        use_vertex_body("vs_2_0", body, "");
        vector sum = {0};
        for (int turn = 0; turn < loop[0] && turn < 255; turn++)
            sum = (vector){sum.x + (float)(loop[1] + turn * loop[2] + 1), sum.y + 1, 0, 0};
        shaded_expect(shaded_fill(NULL, 0), sum, 1e-5f, body);
    }
}

Test(bytecode_flow, an_inner_loop_restores_the_index_and_a_subroutine_sees_it) {
    number_constants();
    CANVAS(SetVertexShaderConstantI, 0, ((const int[]){2, 1, 1, 0, 3, 10, 2, 0}), 2);
    use_vertex_body("vs_2_x",
                    "loop aL, i0\nloop aL, i1\nadd r0.x, r0.x, c[aL].x\nendloop\nrep i1\ncall l3\nendrep\nendloop",
                    "ret\nlabel l3\nadd r0.y, r0.y, c[aL].x\nret");
    EXPECT_RESULT("nested", 2 * (10 + 12 + 14), 3 * (1 + 2), 0, 0);
}

Test(bytecode_flow, booleans_choose_branches_and_calls) {
    number_constants();
    use_vertex_body("vs_2_0",
                    "defb b2, false\nif b0\nmov r0.x, c5.x\nelse\nmov r0.x, c6.x\nendif\ncallnz l0, b1\ncallnz l1, "
                    "!b1\ncallnz l1, b2",
                    "ret\nlabel l0\nmov r0.y, c7.x\ncall l1\ncall l1\nret\nlabel l1\nadd r0.z, r0.z, c1.x\nret");
    CANVAS(SetVertexShaderConstantB, 0, ((const BOOL[]){FALSE, 2, TRUE}), 3);
    EXPECT_RESULT("false, true", 6, 7, 2, 0);
    CANVAS(SetVertexShaderConstantB, 0, ((const BOOL[]){TRUE, FALSE}), 2);
    EXPECT_RESULT("true, false", 5, 0, 1, 0);
}

Test(bytecode_flow, an_address_is_floored_by_mov_and_rounded_by_mova) {
    static const float cases[][3] = {{1.6f, 11, 12}, {-0.4f, 9, 10}, {-1.6f, 8, 8}, {-11, 0, 0},
                                     {246, 0, 0},    {1e30f, 0, 0},  {-1e30f, 0, 0}};
    number_constants();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const vector address = {cases[i][0], cases[i][0], 0, 0};
        use_vertex_body("vs_1_1", "dcl_texcoord v1\nmov a0.x, v1.x\nmov r0.x, c[a0.x + 10].x", "");
        shaded_expect(shaded_fill(&address, 1), (vector){cases[i][1], 0, 0, 0}, 1e-5f, "mov");
        use_vertex_body("vs_2_0", "dcl_texcoord v1\nmova a0.y, v1\nmov r0.x, c[a0.y + 10].x", "");
        shaded_expect(shaded_fill(&address, 1), (vector){cases[i][2], 0, 0, 0}, 1e-5f, "mova");
    }
}

Test(bytecode_flow, an_index_finds_definitions_and_the_latest_constants) {
    const vector address = {3, 4, 0, 0};
    const char *reads = "dcl_texcoord v1\nmova a0.xy, v1\nmov r0.x, c[a0.x].x\nmov r0.y, c[a0.y].x";
    number_constants();
    for (int i = 0; i < 2; i++) {
        char body[200];
        (void)snprintf(body, sizeof body, "def c3, %d, 0, 0, 0\n%s", 50 + i, reads);
        use_vertex_body("vs_2_0", body, "");
        shaded_expect(shaded_fill(&address, 1), (vector){(float)(50 + i), 4, 0, 0}, 1e-5f, "a new shader");
    }
    shaded_constant(4, (vector){40, 0, 0, 0});
    shaded_expect(shaded_fill(&address, 1), (vector){51, 40, 0, 0}, 1e-5f, "a new constant");
    use_vertex_body("vs_2_0", reads, "");
    shaded_expect(shaded_fill(&address, 1), (vector){3, 40, 0, 0}, 1e-5f, "no definition");
}

Test(bytecode_flow, inputs_and_outputs_are_indexed) {
    const vector coordinates[] = {{1, 2, 3, 4}, {10, 20, 30, 40}};
    const char *ports = "vs_3_0\ndcl_position v0\ndcl_texcoord0 v1\ndcl_texcoord1 v2\n"
                        "dcl_position o0\ndcl_texcoord5 o3\ndcl_normal o4\nmov o0, v0";
    CANVAS(SetVertexShaderConstantI, 0, ((const int[]){2, 0, 1, 0}), 1);
    CANVAS(SetPixelShaderConstantI, 0, ((const int[]){2, 1, -1, 0}), 1);
    shaded_use("ps_3_0\ndef c0, 3, 0, 0, 0\ndcl_texcoord5 v2\ndcl_normal v3\nloop aL, i0\nmad r0, r0, c0.x, v[aL + "
               "2]\nendloop\nmov oC0, r0");
    shaded_use("%s\nloop aL, i0\nmov o[aL + 3], v[aL + 1]\nendloop", ports);
    shaded_expect(shaded_fill(coordinates, 2), (vector){31, 62, 93, 124}, 1e-5f, "by aL");
    shaded_use("%s\nmova a0.x, v1.x\nmov o[a0.x + 2], v[a0.x + 1]\nmov o[a0.x + 3], v[a0.x]", ports);
    shaded_expect(shaded_fill(coordinates, 2), (vector){13, 26, 39, 52}, 1e-5f, "by a0");
}
