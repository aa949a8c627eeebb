/* Creating shaders: what is accepted, what is refused and why, and how long they live. */
#include "assembler.h"
#include "d3d9/bytecode.h"
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

TestSuite(bytecode_object, .init = rig_open, .fini = rig_close);

static assembly code;

static const DWORD *assembled(const char *text) {
    cr_assert(assemble(text, &code), "%s in\n%s", code.error, text);
    return (const DWORD *)code.tokens;
}

/* A `cause` of NULL means that it is accepted. */
static void expect_creation(const DWORD *tokens, const char *cause) {
    void *shader = &code;
    HRESULT result = tokens[0] >> 16 == 0xfffe
                         ? CALL(CreateVertexShader, rig, tokens, (IDirect3DVertexShader9 **)&shader)
                         : CALL(CreatePixelShader, rig, tokens, (IDirect3DPixelShader9 **)&shader);
    if (cause)
        cr_expect(result == D3DERR_INVALIDCALL && !shader && rig_said(cause), "\"%s\" is not in \"%s\"", cause,
                  gr_d3d9_device_message(rig));
    else
        cr_expect_eq(result, D3D_OK, "%s", gr_d3d9_device_message(rig));
    if (SUCCEEDED(result)) rig_release(shader);
}

Test(bytecode_object, wrong_programs_are_refused_with_the_token_and_cause) {
    static const char *const cases[][2] = {
        {"vs_1_1\nmov r0, c0\npow r0, c0.x, c0.y", "token 4 (pow): vs_1_1 has no such instruction"},
        {"ps_2_0\nif b0\nendif", "ps_2_0 has no such instruction"},
        {"vs_2_sw\nmov oPos, c0", "token 0: a _sw version needs"},
        {"vs_2_0\nmov oPos, c256", "token 3 (mov): vs_2_0 has no register c256 without software"},
        {"vs_2_0\nm4x4 oPos, r0, c253", "no register c256"},
        {"ps_1_1\nmov r2, c0", "no register r2"},
        {"ps_1_4\ntexld r0, t6", "no register t6"},
        {"ps_2_0\nmov oC4, c0", "no register oC4"},
        {"vs_3_0\ndefb b16, true", "no register b16"},
        {"ps_2_0\nmov oPos, c0", "no register of type 4"},
        {"ps_2_0\nmov c0, r0", "cannot be this operand"},
        {"vs_2_0\nmov r0, oPos", "cannot be this operand"},
        {"vs_2_0\nmov a0.x, c0", "cannot be this operand"},
        {"ps_1_1\ntex r0", "cannot be this operand"},
        {"vs_1_1\nmov oPos, v0", "the input has not been declared"},
        {"ps_3_0\nmov oC0, vFace", "the input has not been declared"},
        {"vs_3_0\nmov o0, c0", "the output has not been declared"},
        {"ps_2_0\ntexld r0, r0, s0", "the sampler has not been declared"},
        {"ps_2_0\ndcl r0", "cannot be declared"},
        {"ps_3_0\ndcl_position v0", "use vPos"},
        {"vs_2_0\ndef r0, 0, 0, 0, 0", "cannot define this register"},
        {"ps_3_0\nloop aL, i0\nmov r0, c[aL]\nendloop", "ps_3_0 cannot index this register"},
        {"ps_3_0\ndcl_color v0\nmov r0, v[a0.x]", "the index must be aL"},
        {"vs_2_0\nrep i0\nmov r0, c[aL]\nendrep", "aL is used outside any loop"},
        {"ps_2_0\nmov r0, c0_bx2", "no source modifier 4"},
        {"ps_1_3\nmov r0, c0_x2", "no source modifier 7"},
        {"ps_2_0\nmov_x2 r0, c0", "only ps_1_x can scale"},
        {"ps_2_0\nmov r0.xyz, c0\n+mov r0.w, c0", "only ps_1_x has co-issue"},
        {"ps_1_1\ntex t0\n+mov r0.a, c0", "co-issue needs a pair"},
        {"ps_1_1\ntex t0\ntexm3x2tex t1, t0", "must follow a texm3x2pad"},
        {"ps_1_1\ntexm3x3pad t1, t0\ntexm3x3tex t2, t0", "must follow two texm3x3pad"},
        {"vs_2_0\nif b0", "the if at token 1 has not ended"},
        {"vs_2_0\nrep i0\nendloop", "token 3 (endloop): it does not match"},
        {"vs_2_0\nif b0\nelse\nelse\nendif", "token 4 (else): it does not match"},
        {"vs_2_x\nbreak", "outside any loop"},
        {"vs_2_0\ncall l1", "no label l1 follows"},
        {"vs_2_0\nret\nlabel l0\ncall l0\nret", "no label l0 follows"},
        {"vs_2_0\nret\nlabel l0\nret\nlabel l0\nret", "labels two subroutines"},
        {"vs_2_0\nlabel l0\nret", "a label must follow a ret"},
        {"vs_2_0\nret\nmov r0, c0", "only a label may follow"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) expect_creation(assembled(cases[i][0]), cases[i][1]);
}

Test(bytecode_object, damaged_tokens_are_refused) {
    static const struct {
        const char *text;
        uint32_t token, flipped;
        const char *cause;
    } cases[] = {
        {"ps_2_0\nmov r0, c0", 0, 0x600, "0xffff0400 is no version of a pixel shader"},
        {"ps_2_0\nmov r0, c0", 1, 0x200, "token 1: 0x02000201 is no instruction"},
        {"ps_2_0\nmov r0, c0", 1, 0x03000000, "length leaves out an operand"},
        {"ps_2_0\nmov r0, c0", 1, 0x01000000, "length is greater than its operands"},
        {"ps_2_0\nmov r0, c0", 1, 0x00010000, "no control value 1"},
        {"ps_2_0\nmov r0, c0", 2, 0x000f0000, "the write mask is empty"},
        {"ps_2_0\nmov r0, c0", 2, 0x00800000, "is no result modifier"},
        {"ps_1_1\nmov r0, c0", 2, 0x04000000, "shift is 4"},
        {"ps_1_1\nmov r0, c0", 1, D3DSIO_MOV ^ D3DSIO_ADD, "token 4 (add): 0x0000ffff is no operand"},
        {"ps_3_0\nsetp_gt p0, c0, c1", 1, 0x00010000, "the comparison is 0"},
        {"ps_3_0\nif b0\nendif", 1, D3DSHADER_INSTRUCTION_PREDICATED, "cannot be predicated"},
        {"ps_2_0\ndcl_2d s0", 2, 0x40000000, "is no type of sampler"},
        {"vs_2_0\ndcl_position v0", 2, 14, "14 is no usage"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const DWORD *tokens = assembled(cases[i].text);
        code.tokens[cases[i].token] ^= cases[i].flipped;
        expect_creation(tokens, cases[i].cause);
    }
    IDirect3DPixelShader9 *shader;
    INVALID(CreatePixelShader, rig, assembled("vs_1_1\nmov oPos, c0"), &shader);
    INVALID(CreatePixelShader, rig, NULL, &shader);
    INVALID(CreatePixelShader, rig, assembled("ps_1_1\nmov r0, c0"), NULL);
}

/* Each copy has just its own size, so that a sanitizer sees a read past it. */
Test(bytecode_object, a_stream_that_is_cut_short_is_not_read_past_its_limit) {
    (void)assembled("vs_3_0\ndef c0, 1, 2, 3, 4\ndcl_position o0\nloop aL, i0\n(p0) add o0, c[aL], c0\nendloop");
    for (size_t count = 1; count <= code.count; count++) {
        uint32_t *copy = malloc(count * sizeof *copy);
        cr_assert(copy);
        memcpy(copy, code.tokens, count * sizeof *copy);
        gr_d3d9_bytecode *bytecode;
        gr_error error;
        gr_status status = gr_d3d9_bytecode_create(copy, count, GR_STAGE_VERTEX, false, &bytecode, &error);
        cr_expect(count == code.count ? status == GR_OK
                                      : status == GR_ERR_INVALID && strstr(error.message, "no end token"));
        gr_d3d9_bytecode_destroy(bytecode);
        free(copy);
    }
}

/* Each of `levels` subroutines calls the next `calls` times, and the last does `work`. */
static const DWORD *chain(int levels, int calls, const char *work) {
    static char text[8192];
    int size = snprintf(text, sizeof text, "vs_3_0\ndcl_position o0\n");
    for (int level = 0; level < levels; level++) {
        for (int i = 0; i < calls; i++) size += snprintf(text + size, sizeof text - (size_t)size, "call l%d\n", level);
        size += snprintf(text + size, sizeof text - (size_t)size, "ret\nlabel l%d\n", level);
    }
    (void)snprintf(text + size, sizeof text - (size_t)size, "%s\nret", work);
    return assembled(text);
}

Test(bytecode_object, expansion_and_nesting_are_bounded) {
    expect_creation(chain(12, 2, "mad o0, r0, c0, r1"), NULL);
    expect_creation(chain(40, 2, "nop"), "expand to more than 32768 instructions");
    expect_creation(chain(4, 10, "m4x4 o0, r0, c0"), "too large once translated");
    expect_creation(chain(59, 1, "if b0\nendif"), NULL);
    expect_creation(chain(60, 1, "if b0\nendif"), "nest more than 60 deep");
}

Test(bytecode_object, the_function_comes_back_with_its_comments) {
    const DWORD tokens[] = {0xffff0101, D3DSHADER_COMMENT(2), MAKEFOURCC('C', 'T', 'A', 'B'), 0x0000ffff, D3DSIO_MOV,
                            0x800f0000, 0x90e40000,           D3DSHADER_COMMENT(0),           0x0000ffff};
    DWORD copy[sizeof tokens / sizeof *tokens + 1] = {0};
    IDirect3DPixelShader9 *shader, *same;
    UINT size = 0;
    OK(CreatePixelShader, rig, tokens, &shader);
    OK(GetFunction, shader, NULL, &size);
    cr_expect_eq(size, sizeof tokens);
    INVALID(GetFunction, shader, copy, &(UINT){size - 1});
    INVALID(GetFunction, shader, copy, NULL);
    OK(GetFunction, shader, copy, &(UINT){sizeof copy});
    cr_expect_arr_eq(copy, tokens, sizeof tokens);
    GIVES(E_NOINTERFACE, QueryInterface, shader, &IID_IDirect3DVertexShader9, (void **)&same);
    OK(QueryInterface, shader, &IID_IDirect3DPixelShader9, (void **)&same);
    cr_expect_eq(rig_release(same), 1);
    cr_expect_eq(rig_release(shader), 0);
}

static HRESULT draw_triangle(void) {
    static const float triangle[3][3] = {{-1, -1, 0}, {-1, 3, 0}, {3, -1, 0}};
    OK(SetFVF, rig, D3DFVF_XYZ);
    return CALL(DrawPrimitiveUP, rig, D3DPT_TRIANGLELIST, 1, triangle, sizeof *triangle);
}

static void use_vertex_shader(const DWORD *tokens) {
    IDirect3DVertexShader9 *shader;
    OK(CreateVertexShader, rig, tokens, &shader);
    OK(SetVertexShader, rig, shader);
    rig_release(shader);
}

/* The allocator hands out the same addresses again, so a variant that outlived its shader would be found. */
Test(bytecode_object, variants_die_with_their_shader) {
    OK(SetRenderState, rig, D3DRS_ZENABLE, FALSE);
    for (int i = 0; i < 40; i++) {
        char text[128];
        (void)snprintf(text, sizeof text, "vs_1_1\ndef c0, 0, 0, %f, 0\ndcl_position v0\nmov oPos, v0\nmov oD0, c0",
                       i / 255.0);
        use_vertex_shader(assembled(text));
        cr_assert_eq(draw_triangle(), D3D_OK);
        OK(SetVertexShader, rig, NULL);
        cr_expect_eq(rig_pixel(NULL, 1, 1), (D3DCOLOR)i);
    }
}

Test(bytecode_object, software_processing_has_8192_constants) {
    rig_close();
    rig_open_with(D3DCREATE_MIXED_VERTEXPROCESSING, rig_parameters());
    OK(SetRenderState, rig, D3DRS_ZENABLE, FALSE);
    OK(SetVertexShaderConstantF, rig, 8191, (const float[]){0, 1, 0, 1}, 1);
    use_vertex_shader(assembled(
        "vs_2_0\ndef c0, 8190, 0, 0, 0\ndcl_position v0\nmov oPos, v0\nmova a0.x, c0.x\nmov oD0, c[a0.x + 1]"));
    for (BOOL software = FALSE; software <= TRUE; software++) {
        OK(SetSoftwareVertexProcessing, rig, software);
        cr_assert_eq(draw_triangle(), D3D_OK);
        cr_expect_eq(rig_pixel(NULL, 1, 1), software ? 0xff00ff00 : 0);
    }
    use_vertex_shader(assembled("vs_2_sw\ndcl_position v0\nmov oPos, v0\nmov oD0, c8191.yxzw"));
    cr_assert_eq(draw_triangle(), D3D_OK);
    cr_expect_eq(rig_pixel(NULL, 1, 1), 0xffff0000);
    OK(SetSoftwareVertexProcessing, rig, FALSE);
    cr_expect(draw_triangle() == D3DERR_INVALIDCALL && rig_said("needs software vertex processing"));
    cr_expect_eq(draw_triangle(), D3D_OK);
    expect_creation(assembled("vs_2_sw\nm4x4 oPos, r0, c8189"), "no register c8192");
}
