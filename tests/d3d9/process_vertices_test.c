#include "assembler.h"
#include "canvas.h"

#include <string.h>

typedef struct input {
    float x, y, z;
    D3DCOLOR diffuse;
    float u, v;
} input;

typedef struct output {
    float position[4];
    D3DCOLOR diffuse, specular;
    float sets[2][3];
} output;

enum {
    COUNT = 300, /* more than one batch */
    FILLER = 0x55,
    OUTPUT_FVF = D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_SPECULAR | D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE3(0) |
                 D3DFVF_TEXCOORDSIZE3(1),
};

static IDirect3DVertexBuffer9 *buffer;
static output *out; /* its memory */

static IDirect3DVertexBuffer9 *make_buffer(UINT size, DWORD fvf, void *memory) {
    IDirect3DVertexBuffer9 *made;
    CANVAS(CreateVertexBuffer, size, 0, fvf, D3DPOOL_SYSTEMMEM, &made, NULL);
    cr_assert(SUCCEEDED(IDirect3DVertexBuffer9_Lock(made, 0, 0, memory, 0)));
    IDirect3DVertexBuffer9_Unlock(made);
    return made;
}

/* Each four vertices are a strip over the middle of the canvas, in a colour that holds their number. */
static void set_up(void) {
    canvas_open();
    input *in;
    IDirect3DVertexBuffer9 *source = make_buffer(COUNT * sizeof *in, 0, (void *)&in);
    for (unsigned i = 0; i < COUNT; i++)
        in[i] = (input){i & 2 ? 0.5f : -0.5f, i & 1 ? 0.5f : -0.5f, 0.25f, 0x80ff0000 + i / 4, (float)i, 2};
    CANVAS(SetFVF, D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX1);
    CANVAS(SetStreamSource, 0, source, 0, sizeof *in);
    IDirect3DVertexBuffer9_Release(source);
    buffer = make_buffer(COUNT * sizeof *out, OUTPUT_FVF, (void *)&out);
    memset(out, FILLER, COUNT * sizeof *out);
}

static void tear_down(void) {
    IDirect3DVertexBuffer9_Release(buffer);
    canvas_close();
}

TestSuite(process_vertices, .init = set_up, .fini = tear_down);

static bool kept(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (((const uint8_t *)bytes)[i] != FILLER) return false;
    return true;
}

#define EXPECT_FLOATS(got, ...) cr_expect_arr_eq(got, ((float[]){__VA_ARGS__}), sizeof((float[]){__VA_ARGS__}))

Test(process_vertices, positions_go_through_the_viewport_and_the_rest_is_copied) {
    CANVAS(SetViewport, &(D3DVIEWPORT9){4, 8, 16, 8, 0.5f, 1});
    canvas_transform(D3DTS_PROJECTION, (D3DMATRIX){.m = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 2}}});
    CANVAS(ProcessVertices, 3, 1, COUNT - 3, buffer, NULL, 0);
    cr_expect(kept(&out[0], sizeof *out) && kept(&out[COUNT - 2], sizeof *out));
    const output *last = &out[COUNT - 3];
    EXPECT_FLOATS(last->position, 14, 11, 0.5625f, 0.5f);
    cr_expect_eq(last->diffuse, 0x80ff0000 + (COUNT - 1) / 4);
    cr_expect_eq(last->specular, 0);
    EXPECT_FLOATS(last->sets[0], COUNT - 1, 2);
    cr_expect(kept(&last->sets[0][2], sizeof(float)));
}

Test(process_vertices, the_result_draws_as_the_source_does) {
    canvas_transform(D3DTS_WORLD, canvas_translation(0.25f, 0.125f, 0));
    CANVAS(DrawPrimitive, D3DPT_TRIANGLESTRIP, 8, 2);
    CANVAS(ProcessVertices, 8, 0, 4, buffer, NULL, 0);
    CANVAS(DrawPrimitive, D3DPT_TRIANGLESTRIP, 8, 2);
    cr_expect_eq(canvas_count(0x80ff0002), 16 * 16);
    uint32_t direct = canvas_checksum();
    canvas_clear();
    CANVAS(SetFVF, OUTPUT_FVF);
    CANVAS(SetStreamSource, 0, buffer, 0, sizeof *out);
    CANVAS(DrawPrimitive, D3DPT_TRIANGLESTRIP, 0, 2);
    cr_expect_eq(canvas_checksum(), direct);
}

Test(process_vertices, without_copying_only_what_is_computed_is_written) {
    CANVAS(ProcessVertices, 0, 0, 1, buffer, NULL, D3DPV_DONOTCOPYDATA);
    cr_expect(kept(&out->diffuse, sizeof *out - sizeof out->position));

    canvas_state(D3DRS_LIGHTING, TRUE);
    CANVAS(SetMaterial, &(D3DMATERIAL9){.Emissive = {0, 1, 0.2f, 0}});
    canvas_state(D3DRS_FOGENABLE, TRUE);
    canvas_state(D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR);
    CANVAS(ProcessVertices, 0, 0, 1, buffer, NULL, D3DPV_DONOTCOPYDATA);
    cr_expect_eq(out->diffuse, 0x8000ff33);
    cr_expect_eq(out->specular, 0xbf555555);
    cr_expect(kept(out->sets, sizeof out->sets));
}

Test(process_vertices, sets_follow_the_stages_once_one_makes_coordinates) {
    for (DWORD stage = 0; stage < 3; stage++) {
        canvas_texture(stage, D3DFMT_L8, 1, 1, "", 1);
        canvas_stage(stage, D3DTSS_COLOROP, D3DTOP_MODULATE);
        canvas_stage(stage, D3DTSS_TEXCOORDINDEX, stage == 2 ? D3DTSS_TCI_CAMERASPACEPOSITION : 0);
    }
    canvas_transform(D3DTS_VIEW, canvas_translation(1, 0, 0));
    CANVAS(ProcessVertices, 5, 0, 1, buffer, NULL, 0);
    EXPECT_FLOATS(out->sets[0], 5, 2);
    EXPECT_FLOATS(out->sets[1], 0.5f, 0.5f, 0.25f);
}

Test(process_vertices, a_declaration_chooses_the_types) {
    const D3DVERTEXELEMENT9 elements[] = {
        {0, 0, D3DDECLTYPE_SHORT2, 0, D3DDECLUSAGE_POSITIONT, 0},
        {0, 4, D3DDECLTYPE_FLOAT16_2, 0, D3DDECLUSAGE_TEXCOORD, 0},
        {0, 8, D3DDECLTYPE_USHORT4N, 0, D3DDECLUSAGE_COLOR, 0},
        D3DDECL_END(),
    };
    IDirect3DVertexDeclaration9 *declaration;
    CANVAS(CreateVertexDeclaration, elements, &declaration);
    CANVAS(ProcessVertices, 4, 1, 1, buffer, declaration, 0);
    const uint16_t expected[] = {8, 24, 0x4400, 0x4000, 0xffff, 0, 0x0101, 0x8080};
    cr_expect_arr_eq((uint8_t *)out + sizeof expected, expected, sizeof expected);
    IDirect3DVertexDeclaration9_Release(declaration);
}

Test(process_vertices, clip_codes_gather_in_the_clip_status) {
    D3DCLIPSTATUS9 status;
    canvas_transform(D3DTS_WORLD, canvas_translation(1, 0, 1));
    canvas_state(D3DRS_CLIPPING, FALSE);
    CANVAS(ProcessVertices, 0, 0, 4, buffer, NULL, 0);
    CANVAS(GetClipStatus, &status);
    cr_expect_eq(status.ClipUnion, 0);
    canvas_state(D3DRS_CLIPPING, TRUE);
    canvas_state(D3DRS_CLIPPLANEENABLE, D3DCLIPPLANE1);
    CANVAS(SetClipPlane, 1, (float[]){0, 1, 0, 0});
    CANVAS(ProcessVertices, 0, 0, 4, buffer, NULL, 0);
    CANVAS(GetClipStatus, &status);
    cr_expect_eq(status.ClipUnion, D3DCS_RIGHT | D3DCS_BACK | D3DCS_PLANE1);
    cr_expect_eq(status.ClipIntersection, D3DCS_BACK);
}

static void use_shader(const char *text) {
    static assembly code;
    IDirect3DVertexShader9 *shader;
    cr_assert(assemble(text, &code), "%s", code.error);
    CANVAS(CreateVertexShader, (const DWORD *)code.tokens, &shader);
    CANVAS(SetVertexShader, shader);
    IDirect3DVertexShader9_Release(shader);
}

Test(process_vertices, an_early_shader_fills_an_fvf_and_its_fog_is_the_specular_alpha) {
    use_shader("vs_1_1\ndcl_position v0\nmov oPos, v0\nmov oD0, c0\nmov oD1, c0\nmov oT1, c0\nmov oFog, v0.z");
    CANVAS(SetVertexShaderConstantF, 0, (float[]){2, -1, 0.2f, 1}, 1);
    canvas_state(D3DRS_FOGENABLE, TRUE);
    CANVAS(ProcessVertices, 0, 0, 1, buffer, NULL, 0);
    EXPECT_FLOATS(out->position, 8, 24, 0.25f, 1);
    cr_expect_eq(out->diffuse, 0xffff0033);
    cr_expect_eq(out->specular, 0x40ff0033);
    EXPECT_FLOATS(out->sets[1], 2, -1, 0.2f);
}

Test(process_vertices, shader_model_3_fills_a_declaration_by_semantic) {
    const D3DVERTEXELEMENT9 elements[] = {
        {0, 0, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TANGENT, 3},
        {0, 8, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_POSITION, 0},
        D3DDECL_END(),
    };
    IDirect3DVertexDeclaration9 *declaration;
    CANVAS(CreateVertexDeclaration, elements, &declaration);
    use_shader("vs_3_0\ndcl_position v0\ndcl_texcoord v1\ndcl_position o0\ndcl_tangent3 o1\nmov o0, v0\nmov o1, -v1");
    CANVAS(ProcessVertices, 7, 0, 1, buffer, declaration, 0);
    EXPECT_FLOATS(out->position, -7, -2, 0.5f, 0.5f);
    IDirect3DVertexDeclaration9_Release(declaration);
}

static void expect_refusal(UINT first_out, IDirect3DVertexBuffer9 *to, const char *text) {
    cr_expect_eq(IDirect3DDevice9_ProcessVertices(canvas, 0, first_out, 2, to, NULL, 0), D3DERR_INVALIDCALL);
    cr_expect(strstr(gr_d3d9_device_message(canvas), text), "%s", gr_d3d9_device_message(canvas));
}

Test(process_vertices, an_output_that_does_not_suit_is_refused) {
    expect_refusal(0, NULL, "is NULL");
    expect_refusal(COUNT - 1, buffer, "do not fit");
    expect_refusal(UINT32_MAX, buffer, "do not fit");
    for (DWORD fvf = 0; fvf <= D3DFVF_XYZ; fvf += D3DFVF_XYZ) {
        void *memory;
        IDirect3DVertexBuffer9 *other = make_buffer(64, fvf, (void *)&memory);
        expect_refusal(0, other, fvf ? "D3DFVF_XYZRHW" : "no FVF");
        IDirect3DVertexBuffer9_Release(other);
    }
    cr_expect(kept(out, COUNT * sizeof *out));
}
