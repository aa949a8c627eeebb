/* Each arithmetic instruction against its formula in the specification. */
#include "assembler.h"
#include "shaded.h"

#include <math.h>

TestSuite(bytecode_arithmetic, .init = shaded_open, .fini = canvas_close);

typedef struct example {
    const char *code; /* leaves its result in r0 */
    vector expected;
} example;

/* c0 to c3 */
static const vector a = {0.75f, -1.5f, 2.25f, -0.625f}, b = {-0.5f, 3, 2.25f, 1.75f}, c = {4, 0.125f, -3, 0.5f},
                    d = {1.5f, -2, 0.25f, 8};

static void set_operands(void) {
    const vector operands[] = {a, b, c, d, {1, 2, 3, 4}};
    for (UINT i = 0; i < COUNT_OF(operands); i++) shaded_constant(i, operands[i]);
}

static vector all(float x) { return (vector){x, x, x, x}; }
static float dot3(vector p, vector q) { return p.x * q.x + p.y * q.y + p.z * q.z; }
static float dot4(vector p, vector q) { return dot3(p, q) + p.w * q.w; }

#define EACH(formula)                                                                                                  \
    { formula(x), formula(y), formula(z), formula(w) }
#define SUM(i) (a.i + b.i)
#define DIFFERENCE(i) (a.i - b.i)
#define PRODUCT(i) (a.i * b.i)
#define MAD(i) (a.i * b.i + c.i)
#define LERP(i) (a.i * b.i + (1 - a.i) * c.i)
#define LEAST(i) fminf(a.i, b.i)
#define GREATEST(i) fmaxf(a.i, b.i)
#define FRACTION(i) (a.i - floorf(a.i))
#define MAGNITUDE(i) fabsf(a.i)
#define UNIT(i) (a.i / sqrtf(dot3(a, a)))

static void check_vertex(const char *version, const example *examples, size_t count) {
    bool named = version[3] == '3';
    shaded_use("ps_2_0\ndcl t0\nmov oC0, t0");
    for (size_t i = 0; i < count; i++) {
        shaded_use("%s\ndcl_position v0\n%s\n%s\nmov %s, r0\nmov %s, v0", version,
                   named ? "dcl_position o0\ndcl_texcoord o1" : "", examples[i].code, named ? "o1" : "oT0",
                   named ? "o0" : "oPos");
        shaded_expect(shaded_fill(NULL, 0), examples[i].expected, 1e-5f, examples[i].code);
    }
}

static void check_pixel(const char *version, const example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        shaded_use("%s\n%s\n%s", version, examples[i].code, version[3] == '1' ? "" : "mov oC0, r0");
        shaded_expect(shaded_fill(NULL, 0), examples[i].expected, 1e-5f, examples[i].code);
    }
}

#define CHECK(stage, version, examples) check_##stage(version, examples, COUNT_OF(examples))

Test(bytecode_arithmetic, what_every_float_version_has) {
    const vector e = {1, 2, 3, 4};
    const example examples[] = {
        {"mov r0, -c0.wzyx", {-a.w, -a.z, -a.y, -a.x}},
        {"mov r0, c0\nmov r0.xy, r0.yxzw", {a.y, a.x, a.z, a.w}},
        {"add r0, c0, c1", EACH(SUM)},
        {"sub r0, c0, c1", EACH(DIFFERENCE)},
        {"mul r0, c0, c1", EACH(PRODUCT)},
        {"mad r0, c0, c1, c2", EACH(MAD)},
        {"min r0, c0, c1", EACH(LEAST)},
        {"max r0, c0, c1", EACH(GREATEST)},
        {"frc r0, c0", EACH(FRACTION)},
        {"dp3 r0, c0, c1", all(dot3(a, b))},
        {"dp4 r0.yw, c0, c1", {0, dot4(a, b), 0, dot4(a, b)}},
        {"rcp r0, c0.y", all(1 / a.y)},
        {"rcp r0, c0", all(1 / a.w)},
        {"rsq r0, c0.y", all(1 / sqrtf(-a.y))},
        {"exp r0, c0.y", all(exp2f(a.y))},
        {"log r0, c0.y", all(log2f(-a.y))},
        {"m4x4 r0, c0, c1", {dot4(a, b), dot4(a, c), dot4(a, d), dot4(a, e)}},
        {"m4x3 r0.xyz, c0, c1", {dot4(a, b), dot4(a, c), dot4(a, d), 0}},
        {"m3x4 r0, c0, c1", {dot3(a, b), dot3(a, c), dot3(a, d), dot3(a, e)}},
        {"m3x3 r0.xyz, c0, c1", {dot3(a, b), dot3(a, c), dot3(a, d), 0}},
        {"m3x2 r0.xy, c0, c1", {dot3(a, b), dot3(a, c), 0, 0}},
        {"def c1, 9, 8, 7, 6\nnop\nmov r0, c1", {9, 8, 7, 6}},
    };
    set_operands();
    CHECK(pixel, "ps_2_0", examples);
    CHECK(pixel, "ps_3_0", examples);
    CHECK(vertex, "vs_1_1", examples);
    CHECK(vertex, "vs_3_0", examples);
}

Test(bytecode_arithmetic, shader_model_2) {
    const example examples[] = {
        {"lrp r0, c0, c1, c2", EACH(LERP)},
        {"abs r0, c0", EACH(MAGNITUDE)},
        {"mov r0, -c0_abs", {-a.x, a.y, -a.z, a.w}},
        {"mov_sat r0, c0", {a.x, 0, 1, 0}},
        {"mov_pp r0, c0", a},
        {"pow r0, c0.y, c1.w", all(powf(-a.y, b.w))},
        {"nrm r0, c0", EACH(UNIT)},
        {"crs r0.xyz, c0, c1", {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x, 0}},
        {"sincos r0.xy, c0.z, c1, c2", {cosf(a.z), sinf(a.z), 0, 0}},
    };
    const example pixel_only[] = {
        {"cmp r0, c0, c1, c2", {b.x, c.y, b.z, c.w}},
        {"cmp r0, -c9, c1, c2", b},
        {"dp2add r0, c0, c1, c2.z", all(a.x * b.x + a.y * b.y + c.z)},
    };
    const example model_3[] = {{"sincos r0.y, c0.y", {0, sinf(a.y), 0, 0}}};
    set_operands();
    CHECK(pixel, "ps_2_0", examples);
    CHECK(pixel, "ps_2_0", pixel_only);
    CHECK(pixel, "ps_3_0", model_3);
    CHECK(vertex, "vs_2_0", examples);
}

Test(bytecode_arithmetic, vertex_shaders_alone) {
    const example examples[] = {
        {"slt r0, c0, c1", {0, 1, 0, 1}},
        {"sge r0, c0, c1", {1, 0, 1, 0}},
        {"dst r0, c0, c1", {1, a.y * b.y, a.z, b.w}},
        {"lit r0, c2", {1, c.x, powf(c.y, c.w), 1}},
        {"lit r0, c0", {1, a.x, 0, 1}},
        {"lit r0, c1", {1, 0, 0, 1}},
        {"def c9, 1, 1.0625, 0, 500\nlit r0, c9", {1, 1, powf(1.0625f, 127.9961f), 1}},
        {"logp r0, c0.z", all(log2f(a.z))},
    };
    const example first[] = {{"expp r0, c0.y", {0.25f, 0.5f, exp2f(a.y), 1}}};
    const example later[] = {
        {"expp r0, c0.y", all(exp2f(a.y))},
        {"mov r1.xyz, c0\nsgn r0, r1, r2, r3", {1, -1, 1, 0}},
    };
    set_operands();
    CHECK(vertex, "vs_1_1", examples);
    CHECK(vertex, "vs_1_1", first);
    CHECK(vertex, "vs_2_0", later);
}

/* Assemblers write `sub` as an add, but other tools emit the opcode. */
Test(bytecode_arithmetic, the_sub_opcode) {
    static assembly code;
    IDirect3DPixelShader9 *shader;
    cr_assert(assemble("ps_2_0\nadd oC0, c0, c1", &code));
    code.tokens[1] += D3DSIO_SUB - D3DSIO_ADD;
    CANVAS(CreatePixelShader, (const DWORD *)code.tokens, &shader);
    CANVAS(SetPixelShader, shader);
    IDirect3DPixelShader9_Release(shader);
    set_operands();
    shaded_expect(shaded_fill(NULL, 0), (vector)EACH(DIFFERENCE), 0, "sub");
}

Test(bytecode_arithmetic, ps_1_x) {
    shaded_constant(0, (vector){0.125f, 0.25f, 0.625f, 0.75f});
    shaded_constant(1, (vector){0.5f, 0.5f, 0.25f, 1});
    shaded_constant(2, (vector){3, -3, 0.5f, 0});
    const example examples[] = {
        {"mov r0, 1-c0", {0.875f, 0.75f, 0.375f, 0.25f}},
        {"mov r0, c0_bias", {0, 0, 0.125f, 0.25f}},
        {"mov r0, -c0_bias", {0.375f, 0.25f, 0, 0}},
        {"mov r0, c0_bx2", {0, 0, 0.25f, 0.5f}},
        {"mov r0, -c0_bx2", {0.75f, 0.5f, 0, 0}},
        {"mov_x2 r0, c0", {0.25f, 0.5f, 1, 1}},
        {"mov_x4 r1, c0\nmul_d2 r0, r1, c1", {0.125f, 0.25f, 0.3125f, 1}},
        {"mov_x4_sat r1, c0\nmul r0, r1, c1", {0.25f, 0.5f, 0.25f, 1}},
        {"sub r0, c1, c0", {0.375f, 0.25f, 0, 0.25f}},
        {"mad_d2 r0, c2, c0, c1", {0.3125f, 0.125f, 0.28125f, 0.5f}}, /* c2 is held to [-1, 1] */
        {"def c3, 3, -3, 0.5, 0\nmad_d2 r0, c3, c0, c1", {0.3125f, 0.125f, 0.28125f, 0.5f}},
        {"mov r0, c0\ncnd r0, r0.a, c1, c0", {0.5f, 0.5f, 0.25f, 1}},
        {"mov r0, c1.r\ncnd r0, r0.a, c1, c0", {0.125f, 0.25f, 0.625f, 0.75f}},
        {"mov r0, c0\nmov r0.rgb, r0.a\n+mov r0.a, r0.b", {0.75f, 0.75f, 0.75f, 0.625f}},
    };
    const example last[] = {
        {"mov r0, c0_x2", {0.25f, 0.5f, 1, 1}},
        {"add r0, -c0_x2, c1", {0.25f, 0, 0, 0}},
        {"mov_x8 r1, c0\nmov_d4 r2, r1\nmov_d8 r0, r2", {0.03125f, 0.0625f, 0.15625f, 0.1875f}},
        {"cnd r0, c0, c1, c0", {0.125f, 0.25f, 0.25f, 1}},
    };
    CHECK(pixel, "ps_1_1", examples);
    CHECK(pixel, "ps_1_4", examples);
    CHECK(pixel, "ps_1_4", last);
}

/* The operands come from a texture too, since arithmetic on constants is done once, by other code. */
Test(bytecode_arithmetic, zero_times_infinity_or_nan_is_zero) {
    const vector wild = {INFINITY, -INFINITY, NAN, INFINITY}, zero = {0}, one = all(1);
    static const char *const loads[] = {"mov r1, c0\nmov r2, c1",
                                        "dcl t0\ndcl_2d s0\ndcl_2d s1\ntexld r1, t0, s0\ntexld r2, t0, s1"};
    const example examples[] = {
        {"mul r0, r1, r2", zero},
        {"mul r0, -r2, r1", zero},
        {"mad r0, r1, r2, c2", one},
        {"dp3 r0, r1, r2", zero},
        {"dp4 r0, r2, r1", zero},
        {"dp2add r0, r1.zx, r2, c2.x", one},
        {"lrp r0, r2, r1, c2", one},
        {"crs r0.xyz, r1, r2", zero},
        {"mov r3, r2\nm3x2 r0.xy, r1, r2", zero},
        {"nrm r0, r2", zero},
        {"pow r0, r2.x, r2.x", one},
        {"rcp r0.x, r2.x\nrcp r0.y, -r2.x\nrsq r0.z, -r2.x\nlog r0.w, r2.x",
         {INFINITY, -INFINITY, INFINITY, -INFINITY}},
    };
    shaded_constant(0, wild);
    shaded_constant(2, one);
    shaded_texture(0, 1, 1, &wild);
    shaded_texture(1, 1, 1, &zero);
    for (size_t i = 0; i < COUNT_OF(examples) * 2; i++) {
        shaded_use("ps_2_0\n%s\n%s\nmov oC0, r0", loads[i % 2], examples[i / 2].code);
        shaded_expect(shaded_fill(NULL, 0), examples[i / 2].expected, 0, examples[i / 2].code);
    }
    shaded_use("ps_2_0\ndcl t0\nmov oC0, t0");
    shaded_use("vs_1_1\ndcl_position v0\ndcl_texcoord v1\nmov oPos, v0\nmad oT0, v1, c1, c2");
    shaded_expect(shaded_fill(&wild, 1), one, 1e-6f, "a vertex shader");
}

Test(bytecode_arithmetic, position_face_and_derivatives) {
    shaded_use("ps_3_0\ndcl vPos.xy\ndcl vFace\nmov oC0, vFace\nmov oC0.xy, vPos");
    (void)shaded_fill(NULL, 0);
    shaded_expect(shaded_pixel(0, 3, 20), (vector){3, 20, 1, 1}, 0, "clockwise");
    canvas_transform(D3DTS_WORLD, (D3DMATRIX){.m = {{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}});
    EXPECT_RESULT("counter-clockwise", CANVAS_MIDDLE, CANVAS_MIDDLE, -1, -1);
    shaded_use("ps_3_0\ndef c0, 3, -5, 0, 0\ndcl vPos.xy\nmul r0.xy, vPos, c0\ndsx oC0.xy, r0\ndsy oC0.zw, r0.xyxy");
    EXPECT_RESULT("dsx and dsy", 3, 0, 0, -5);
}
