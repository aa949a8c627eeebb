/* Vertex blending, texture coordinates, point size and user clip planes. */
#include "canvas.h"

#include <fenv.h>
#include <math.h>

TestSuite(fixed_vertex, .init = canvas_open, .fini = canvas_close);

static D3DCOLOR at_coordinates(double u, double v) { return D3DCOLOR_XRGB((int)(256 * u), (int)(256 * v), 0); }

/* Draws a vertex as one pixel, and expects it at a position in clip space. */
static void expect_point(const void *vertex, UINT size, double x, double y) {
    canvas_clear();
    CANVAS(DrawPrimitiveUP, D3DPT_POINTLIST, 1, vertex, size);
    EXPECT_PIXEL((int)lround(CANVAS_MIDDLE * (1 + x)), (int)lround(CANVAS_MIDDLE * (1 - y)), WHITE);
    cr_expect_eq(canvas_count(WHITE), 1);
}

Test(fixed_vertex, the_last_matrix_has_the_weight_that_is_left) {
    const float vertex[6] = {0, 0, 0.5f, 0.125f, 0.25f, 0.5f};
    canvas_transform(D3DTS_WORLDMATRIX(0), canvas_translation(1, 0, 0));
    canvas_transform(D3DTS_WORLDMATRIX(1), canvas_translation(0, 1, 0));
    canvas_transform(D3DTS_WORLDMATRIX(2), canvas_translation(-1, 0, 0));
    canvas_transform(D3DTS_WORLDMATRIX(3), canvas_translation(0, -1, 0));
    CANVAS(SetFVF, D3DFVF_XYZB3);
    canvas_state(D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS);
    expect_point(vertex, sizeof vertex, 0.125, 0.875);
    canvas_state(D3DRS_VERTEXBLEND, D3DVBF_2WEIGHTS);
    expect_point(vertex, sizeof vertex, -0.5, 0.25);
    canvas_state(D3DRS_VERTEXBLEND, D3DVBF_3WEIGHTS);
    expect_point(vertex, sizeof vertex, -0.375, 0.125);
    canvas_transform(D3DTS_VIEW, canvas_translation(0.5f, 0, 0));
    expect_point(vertex, sizeof vertex, 0.125, 0.125);
}

Test(fixed_vertex, indices_choose_from_256_matrices) {
    const struct {
        float position[3], weights[2];
        uint8_t indices[4];
    } vertex = {{0, 0, 0.5f}, {0.25f}, {255, 17, 0, 0}};
    canvas_transform(D3DTS_WORLDMATRIX(255), canvas_translation(0.5f, 0, 0));
    canvas_transform(D3DTS_WORLDMATRIX(17), canvas_translation(0, -1, 0));
    canvas_state(D3DRS_INDEXEDVERTEXBLENDENABLE, TRUE);
    canvas_state(D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS);
    CANVAS(SetFVF, D3DFVF_XYZB3 | D3DFVF_LASTBETA_UBYTE4);
    expect_point(&vertex, sizeof vertex, 0.125, -0.75);
    canvas_transform(D3DTS_WORLDMATRIX(17), canvas_translation(0, 1, 0));
    CANVAS(SetFVF, D3DFVF_XYZB3 | D3DFVF_LASTBETA_D3DCOLOR);
    expect_point(&vertex, sizeof vertex, 0.125, 0.75);
    canvas_state(D3DRS_VERTEXBLEND, D3DVBF_0WEIGHTS);
    expect_point(&vertex, sizeof vertex, 0.5, 0);
}

Test(fixed_vertex, tweening) {
    const D3DVERTEXELEMENT9 elements[] = {{0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0},
                                          {0, 12, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 1},
                                          D3DDECL_END()};
    const float vertex[6] = {-0.5f, 0, 0.5f, 0.5f, 1, 0.5f};
    IDirect3DVertexDeclaration9 *declaration;
    CANVAS(CreateVertexDeclaration, elements, &declaration);
    CANVAS(SetVertexDeclaration, declaration);
    IDirect3DVertexDeclaration9_Release(declaration);
    canvas_state(D3DRS_VERTEXBLEND, D3DVBF_TWEENING);
    canvas_float_state(D3DRS_TWEENFACTOR, 0.25f);
    expect_point(vertex, sizeof vertex, -0.25, 0.25);
}

Test(fixed_vertex, texture_matrices_and_projection) {
    const DWORD two = D3DFVF_TEXCOORDSIZE2(0), three = D3DFVF_TEXCOORDSIZE3(0), four = D3DFVF_TEXCOORDSIZE4(0);
    const struct {
        DWORD size, flags;
        double u, v;
    } cases[] = {
        {two, D3DTTFF_DISABLE, 0.1, 0.3},
        {two, D3DTTFF_COUNT1, 0.1, 0.3},
        {two, D3DTTFF_COUNT2, 0.3 + 0.1, 0.1},          /* the third component is 1, and the fourth 0 */
        {three, D3DTTFF_COUNT2, 0.3 + 0.2, 0.1 + 0.05}, /* the fourth is 1 */
        {four, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, 0.5 / 2, 0.3 / 2},
        {four, D3DTTFF_COUNT4 | D3DTTFF_PROJECTED, 0.5 / 4, 0.3 / 4},
        {two, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, 0.4, 0.1},
        {three, D3DTTFF_PROJECTED, 0.1 / 2, 0.3 / 2},
    };
    const float coordinates[4] = {0.1f, 0.3f, 2, 4};
    canvas_show_coordinates(0);
    canvas_transform(D3DTS_TEXTURE0, (D3DMATRIX){.m = {{0, 1, 0, 0}, {1, 0, 0, 0}, {0.1f, 0, 1, 0}, {0, 0.05f, 0, 1}}});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas_stage(0, D3DTSS_TEXTURETRANSFORMFLAGS, cases[i].flags);
        canvas_fill_with(D3DFVF_XYZ | D3DFVF_TEX1 | cases[i].size, 0, coordinates, sizeof coordinates);
        EXPECT_MIDDLE(at_coordinates(cases[i].u, cases[i].v), i);
    }
}

Test(fixed_vertex, generated_coordinates) {
    /* In camera space the vertex is at (0.48, 0.6, 0.64), one unit away, and its normal is (0, 0.6, -0.8). */
    const float vertex[] = {0.48f, 0.6f, 0.14f, 0, 0.6f, -0.8f, 0.9f, 0.9f, 0.7f, 0.2f};
    const double along = 0.6 * 0.6 - 0.64 * 0.8, r[3] = {0.48, 0.6 - 2 * along * 0.6, 0.64 + 2 * along * 0.8};
    const double m = 2 * sqrt(r[0] * r[0] + r[1] * r[1] + (r[2] - 1) * (r[2] - 1));
    const struct {
        DWORD index;
        double u, v;
    } cases[] = {
        {1, 0.7, 0.2},
        {5, 0, 0},
        {D3DTSS_TCI_CAMERASPACEPOSITION, 0.48, 0.6},
        {D3DTSS_TCI_CAMERASPACENORMAL, 0, 0.6},
        {D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR, r[0], r[1]},
        {D3DTSS_TCI_SPHEREMAP, r[0] / m + 0.5, r[1] / m + 0.5},
    };
    canvas_show_coordinates(0);
    canvas_transform(D3DTS_VIEW, canvas_translation(0, 0, 0.5f));
    canvas_transform(D3DTS_PROJECTION, (D3DMATRIX){.m[3] = {0, 0, 0.5f, 1}});
    CANVAS(SetFVF, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX2);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas_stage(0, D3DTSS_TEXCOORDINDEX, cases[i].index);
        CANVAS(DrawPrimitiveUP, D3DPT_POINTLIST, 1, vertex, sizeof vertex);
        EXPECT_MIDDLE(at_coordinates(cases[i].u, cases[i].v), i);
    }
}

static int point_area(DWORD fvf) {
    const float vertex[4] = {0, 0, 0.5f, 7};
    canvas_clear();
    CANVAS(SetFVF, fvf);
    CANVAS(DrawPrimitiveUP, D3DPT_POINTLIST, 1, vertex, sizeof vertex);
    return canvas_count(WHITE);
}

Test(fixed_vertex, point_size) {
    canvas_float_state(D3DRS_POINTSIZE, 3);
    cr_expect_eq(point_area(D3DFVF_XYZ), 3 * 3);
    cr_expect_eq(point_area(D3DFVF_XYZ | D3DFVF_PSIZE), 7 * 7);
    canvas_float_state(D3DRS_POINTSIZE_MIN, 5);
    cr_expect_eq(point_area(D3DFVF_XYZ), 5 * 5);

    canvas_state(D3DRS_POINTSCALEENABLE, TRUE); /* 32 * 3 / sqrt(14 + 60 / 2 + 80 / 4) */
    canvas_float_state(D3DRS_POINTSCALE_A, 14);
    canvas_float_state(D3DRS_POINTSCALE_B, 60);
    canvas_float_state(D3DRS_POINTSCALE_C, 80);
    cr_expect_eq(point_area(D3DFVF_XYZ), 12 * 12);
    canvas_float_state(D3DRS_POINTSIZE_MAX, 9);
    cr_expect_eq(point_area(D3DFVF_XYZ), 9 * 9);
}

Test(fixed_vertex, a_sprite_spans_its_texture) {
    canvas_show_coordinates(0);
    canvas_float_state(D3DRS_POINTSIZE, 16);
    canvas_state(D3DRS_POINTSPRITEENABLE, TRUE);
    point_area(D3DFVF_XYZ);
    EXPECT_NEAR(12, 20, at_coordinates(0.25, 0.75), 1, 0);
}

Test(fixed_vertex, clip_planes_are_in_world_space) {
    const float right_of[4] = {1, 0, 0, -0.22f}, below[4] = {0, -1, 0, 0.03f};
    canvas_transform(D3DTS_WORLD, canvas_translation(0.5f, 0, 0));
    canvas_transform(D3DTS_VIEW, canvas_translation(-0.5f, 0, 0));
    CANVAS(SetClipPlane, 0, right_of);
    CANVAS(SetClipPlane, 5, below);
    canvas_state(D3DRS_CLIPPLANEENABLE, D3DCLIPPLANE0 | D3DCLIPPLANE5);
    canvas_fill(0.5f, RED);
    cr_expect_eq(canvas_count(RED), 20 * 16);
    EXPECT_PIXEL(12, 16, RED);
}

/* A target of floats shows every bit of the lit colour. */
static void draw_lit(int rounding, float color[4]) {
    IDirect3DSurface9 *target;
    D3DLOCKED_RECT locked;
    const float normal[3] = {0.1f, 0.3f, -0.7f};
    const D3DLIGHT9 light = {D3DLIGHT_DIRECTIONAL, .Diffuse = {0.7f, 0.3f, 0.9f, 1}, .Direction = {0.3f, 0.1f, 0.7f}};
    const D3DMATERIAL9 material = {.Diffuse = {1, 1, 1, 1}, .Ambient = {1, 1, 1, 1}};
    CANVAS(CreateRenderTarget, 1, 1, D3DFMT_A32B32G32R32F, D3DMULTISAMPLE_NONE, 0, TRUE, &target, NULL);
    CANVAS(SetRenderTarget, 0, target);
    cr_assert_eq(fesetround(rounding), 0);
    canvas_transform(D3DTS_VIEW,
                     (D3DMATRIX){.m = {{3.3f, 0.1f, 0, 0}, {0, 2.7f, 0, 0}, {0, 0, 0.9f, 0}, {0, 0, 0, 1}}});
    CANVAS(SetLight, 0, &light);
    CANVAS(LightEnable, 0, TRUE);
    CANVAS(SetMaterial, &material);
    canvas_fill_with(D3DFVF_XYZ | D3DFVF_NORMAL, 0.5f, normal, sizeof normal);
    cr_assert(SUCCEEDED(IDirect3DSurface9_LockRect(target, &locked, NULL, D3DLOCK_READONLY)));
    cr_expect_eq(fegetround(), rounding);
    fesetround(FE_TONEAREST);
    for (int c = 0; c < 4; c++) color[c] = ((const float *)locked.pBits)[c];
    IDirect3DSurface9_UnlockRect(target);
    IDirect3DSurface9_Release(target);
}

Test(fixed_vertex, the_callers_rounding_mode_changes_no_bit) {
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    float colors[3][4];
    for (int i = 0; i < 3; i++) {
        if (i > 0) canvas_close(), canvas_open();
        canvas_state(D3DRS_LIGHTING, TRUE);
        canvas_state(D3DRS_AMBIENT, 0x0b1725);
        draw_lit(modes[i], colors[i]);
        for (int c = 0; c < 3; c++) cr_expect(colors[i][c] > 0.1f && colors[i][c] == colors[0][c]);
    }
}
