/* What is refused, and what the refusal says. */
#include "rig.h"

TestSuite(validation, .init = rig_open, .fini = rig_close);

Test(validation, textures) {
    static const struct {
        UINT size, levels;
        DWORD usage;
        D3DFORMAT format;
        D3DPOOL pool;
        const char *reason;
    } cases[] = {
        {0, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, "0x0x1"},
        {16385, 1, 0, D3DFMT_A8, D3DPOOL_SCRATCH, "from 1 to 16384"},
        {4, 4, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, "this size has 3"},
        {6, 1, 0, D3DFMT_DXT1, D3DPOOL_MANAGED, "multiples of 4"},
        {4, 1, 0, D3DFMT_UNKNOWN, D3DPOOL_MANAGED, "not supported"},
        {4, 1, 0, D3DFMT_D16, D3DPOOL_MANAGED, "D16 texture needs D3DPOOL_DEFAULT"},
        {4, 1, D3DUSAGE_RENDERTARGET, D3DFMT_DXT5, D3DPOOL_DEFAULT, "DXT5 does not serve"},
        {4, 1, D3DUSAGE_RENDERTARGET, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, "D3DPOOL_DEFAULT"},
        {4, 1, D3DUSAGE_DYNAMIC, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, "D3DUSAGE_DYNAMIC"},
        {4, 1, D3DUSAGE_WRITEONLY, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, "only for buffers"},
        {4, 2, D3DUSAGE_AUTOGENMIPMAP, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, "0 or 1 levels"},
        {4, 1, 0, D3DFMT_A8R8G8B8, 7, "not a pool"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        IDirect3DTexture9 *texture = (void *)rig;
        INVALID(CreateTexture, rig, cases[i].size, cases[i].size, cases[i].levels, cases[i].usage, cases[i].format,
                cases[i].pool, &texture, NULL);
        cr_expect_null(texture);
        cr_expect(rig_said("CreateTexture: ") && rig_said(cases[i].reason), "%s", gr_d3d9_device_message(rig));
    }
}

Test(validation, device_creation) {
    IDirect3DDevice9 *device;
    D3DPRESENT_PARAMETERS parameters = rig_parameters();
    INVALID(CreateDevice, rig_direct3d, 1, D3DDEVTYPE_HAL, NULL, D3DCREATE_MIXED_VERTEXPROCESSING, &parameters,
            &device);
    INVALID(CreateDevice, rig_direct3d, 0, D3DDEVTYPE_HAL, NULL, 0, &parameters, &device);
    parameters.Windowed = FALSE;
    INVALID(CreateDevice, rig_direct3d, 0, D3DDEVTYPE_HAL, NULL, D3DCREATE_MIXED_VERTEXPROCESSING, &parameters,
            &device);
    cr_assert_null(device);
    cr_assert_str_eq(gr_d3d9_message(rig_direct3d), "CreateDevice: the display has no 16x8 mode of format 0x15");
}

Test(validation, draws_and_scenes) {
    const float vertices[9] = {0};
    INVALID(EndScene, rig);
    OK(BeginScene, rig);
    INVALID(BeginScene, rig);
    INVALID(DrawPrimitive, rig, D3DPT_TRIANGLELIST, 0, 1);
    cr_assert(rig_said("DrawPrimitive: there is no vertex declaration"));
    OK(SetFVF, rig, D3DFVF_XYZ);
    INVALID(DrawPrimitiveUP, rig, D3DPT_TRIANGLELIST, 1, vertices, 0);
    INVALID(DrawPrimitiveUP, rig, 9, 1, vertices, 12);
    OK(SetDepthStencilSurface, rig, NULL);
    INVALID(Clear, rig, 0, NULL, D3DCLEAR_ZBUFFER, 0, 1, 0);
    INVALID(SetRenderTarget, rig, 0, NULL);
}

Test(validation, constants_depend_on_the_vertex_processing) {
    const float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    float back[4];
    INVALID(SetVertexShaderConstantF, rig, 255, values, 2);
    INVALID(SetPixelShaderConstantF, rig, UINT32_MAX, values, 2);
    rig_close();
    rig_open_with(D3DCREATE_SOFTWARE_VERTEXPROCESSING, rig_parameters());
    OK(SetVertexShaderConstantF, rig, 8190, values, 2);
    OK(GetVertexShaderConstantF, rig, 8191, back, 1);
    cr_assert_arr_eq(back, values + 4, sizeof back);
    INVALID(GetVertexShaderConstantF, rig, 8192, back, 1);
}

Test(validation, what_is_missing_names_itself) {
    INVALID(DrawRectPatch, rig, 1, NULL, NULL);
    cr_assert(rig_said("DrawRectPatch: goldrast does not implement patches"));
}

Test(validation, an_fvf_and_its_declaration_name_each_other) {
    const D3DVERTEXELEMENT9 expected[] = {{0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0},
                                          {0, 12, D3DDECLTYPE_D3DCOLOR, 0, D3DDECLUSAGE_COLOR, 1},
                                          {0, 16, D3DDECLTYPE_FLOAT1, 0, D3DDECLUSAGE_TEXCOORD, 0},
                                          {0, 20, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_TEXCOORD, 1},
                                          D3DDECL_END()};
    const DWORD code = D3DFVF_XYZ | D3DFVF_SPECULAR | D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE1(0) | D3DFVF_TEXCOORDSIZE4(1);
    IDirect3DVertexDeclaration9 *declaration;
    D3DVERTEXELEMENT9 elements[MAXD3DDECLLENGTH + 1];
    UINT count;
    DWORD fvf;
    OK(SetFVF, rig, code);
    OK(GetVertexDeclaration, rig, &declaration);
    OK(GetDeclaration, declaration, elements, &count);
    cr_assert_eq(count, 5);
    cr_assert_arr_eq(elements, expected, sizeof expected);
    rig_release(declaration);

    for (WORD gap = 0; gap <= 4; gap += 4) {
        elements[3].Offset += gap;
        OK(CreateVertexDeclaration, rig, elements, &declaration);
        OK(SetVertexDeclaration, rig, declaration);
        OK(GetFVF, rig, &fvf);
        cr_assert_eq(fvf, gap ? 0 : code);
        rig_release(declaration);
    }
    elements[3].Offset++;
    GIVES(E_FAIL, CreateVertexDeclaration, rig, elements, &declaration);
    cr_assert(rig_said("element 3"));
}
