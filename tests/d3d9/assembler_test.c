/* The expected tokens are put together from d3d9types.h, and the expected floats by the compiler. */
#include "assembler.h"

#include <criterion/criterion.h>
#include <d3d9.h>
#include <stdio.h>
#include <string.h>

#define REGISTER(type, index)                                                                                          \
    (0x80000000u | ((DWORD)(type) << D3DSP_REGTYPE_SHIFT & D3DSP_REGTYPE_MASK) |                                       \
     ((DWORD)(type) << D3DSP_REGTYPE_SHIFT2 & D3DSP_REGTYPE_MASK2) | (index))
#define TO(type, index) (REGISTER(type, index) | D3DSP_WRITEMASK_ALL)
#define FROM(type, index) (REGISTER(type, index) | D3DSP_NOSWIZZLE)
#define REPLICATE(component) (0x55u * (component) << D3DSP_SWIZZLE_SHIFT)
#define OP(name, length) (D3DSIO_##name | (length) << D3DSI_INSTLENGTH_SHIFT)

static assembly result;

Test(assembler, writes_the_documented_tokens) {
    static const struct {
        const char *text;
        uint32_t tokens[12];
    } cases[] = {
        {"vs.1.1 ; old spelling\r\n\n MOV oT3, c2[a0.x + 5] // index",
         {D3DVS_VERSION(1, 1), OP(MOV, 0), TO(D3DSPR_TEXCRDOUT, 3), FROM(D3DSPR_CONST, 7) | D3DSHADER_ADDRMODE_RELATIVE,
          D3DSIO_END}},
        {"vs_3_0\nsub o[aL + 1], c4100, -r1_abs",
         {D3DVS_VERSION(3, 0), OP(ADD, 4), TO(D3DSPR_OUTPUT, 1) | D3DSHADER_ADDRMODE_RELATIVE, FROM(D3DSPR_LOOP, 0),
          FROM(D3DSPR_CONST3, 4), FROM(D3DSPR_TEMP, 1) | D3DSPSM_ABS, D3DSIO_END}},
        {"ps_1_4\n+sub_d2_sat r2.a, 1-v1, -r3_bx2.g",
         {D3DPS_VERSION(1, 4), OP(SUB, 0) | D3DSI_COISSUE,
          REGISTER(D3DSPR_TEMP, 2) | D3DSP_WRITEMASK_3 | D3DSPDM_SATURATE | D3DSP_DSTSHIFT_MASK,
          FROM(D3DSPR_INPUT, 1) | D3DSPSM_COMP, REGISTER(D3DSPR_TEMP, 3) | REPLICATE(1) | D3DSPSM_SIGNNEG, D3DSIO_END}},
        {"ps_2_x\n(!p0.w) mov_pp oC1, t4",
         {D3DPS_VERSION(2, 1), OP(MOV, 3) | D3DSHADER_INSTRUCTION_PREDICATED,
          TO(D3DSPR_COLOROUT, 1) | D3DSPDM_PARTIALPRECISION, REGISTER(D3DSPR_PREDICATE, 0) | REPLICATE(3) | D3DSPSM_NOT,
          FROM(D3DSPR_TEXTURE, 4), D3DSIO_END}},
        {"ps_3_0\ndcl_color1_centroid v2\nbreak_le r0, c1",
         {D3DPS_VERSION(3, 0), OP(DCL, 2), 0x80000000u | D3DDECLUSAGE_COLOR | 1 << D3DSP_DCL_USAGEINDEX_SHIFT,
          TO(D3DSPR_INPUT, 2) | D3DSPDM_MSAMPCENTROID, OP(BREAKC, 2) | D3DSPC_LE << D3DSP_OPCODESPECIFICCONTROL_SHIFT,
          FROM(D3DSPR_TEMP, 0), FROM(D3DSPR_CONST, 1), D3DSIO_END}},
        {"vs_2_0\ndefi i3, 7, -2, 0, 255\ndefb b1, true",
         {D3DVS_VERSION(2, 0), OP(DEFI, 5), TO(D3DSPR_CONSTINT, 3), 7, 0xfffffffe, 0, 255, OP(DEFB, 2),
          TO(D3DSPR_CONSTBOOL, 1), 1, D3DSIO_END}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_assert(assemble(cases[i].text, &result), "%s", result.error);
        cr_assert_leq(result.count, 12);
        for (size_t k = 0; k < result.count; k++)
            cr_expect_eq(result.tokens[k], cases[i].tokens[k], "token %zu of %s", k, cases[i].text);
    }
}

Test(assembler, reads_floats_as_the_compiler_does) {
#define NUMBER(x)                                                                                                      \
    { #x, (float)(x) }
    static const struct {
        const char *text;
        float value;
    } cases[] = {NUMBER(0.1),           NUMBER(-0.0),         NUMBER(.5f),
                 NUMBER(16777217),      NUMBER(1.5e-3),       NUMBER(-2.E+7),
                 NUMBER(3.40282347e38), NUMBER(1.401298e-45), NUMBER(3.14159265358979323846),
                 {"0x3fc00000", 1.5f}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[80];
        snprintf(text, sizeof text, "ps_2_0\ndef c0, 0, 0, 0, %s", cases[i].text);
        cr_assert(assemble(text, &result), "%s", result.error);
        cr_expect_arr_eq(&result.tokens[6], &cases[i].value, sizeof(float), "%s", cases[i].text);
    }
}

Test(assembler, names_the_line_and_the_fault) {
    static const char *const cases[][2] = {
        {"", "line 1: expected a version"},
        {"\nvs_1_4", "line 2: expected a version"},
        {"vs_2_0\n/* two\nlines */\nmove r0, r1", "line 4: unknown instruction \"move r0, r1\""},
        {"vs_2_0\nadd r0, r1\nnop", "line 2: expected ','"},
        {"vs_2_0\nmov r0, r1, r2", "line 2: expected the end of the line"},
        {"vs_2_0\nmov r0.yx, r1", "line 2: components out of order"},
        {"vs_2_0\nmov r0, r1.xq", "line 2: no such components"},
        {"vs_2_0\nmov r0, q1", "line 2: expected a register"},
        {"vs_2_0\nmov r0, c8192", "line 2: too large a register number"},
        {"vs_1_1\nmov r0, c[a0.y]", "line 2: this version can only index"},
        {"ps_1_1\nmov r0, 1-r1_bias", "line 2: unknown or conflicting source modifier"},
        {"ps_1_1\nmov_x2_d2 r0, r1", "line 2: a second scale"},
        {"ps_2_0\ndef c0, 1e39, 0, 0, 0", "line 2: too large a number"},
        {"ps_2_0\n/* open", "line 2: no end to the comment"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_expect_not(assemble(cases[i][0], &result), "%s", cases[i][0]);
        cr_expect_eq(result.count, 0);
        cr_expect_eq(strstr(result.error, cases[i][1]), result.error, "%s", result.error);
    }
}
