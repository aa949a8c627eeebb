/* How shaders meet each other, fixed function and the rest of the state. */
#include "shaded.h"

TestSuite(bytecode_stage, .init = shaded_open, .fini = canvas_close);

#define OLD_VERTEX "vs_2_0\ndcl_position v0\nmov oPos, v0\n"
#define NEW_VERTEX "vs_3_0\ndcl_position v0\ndcl_position o0\n"

Test(bytecode_stage, colours_are_clamped_before_vs_3_0) {
    shaded_constant(0, (vector){2, -1, 0.5f, 3});
    shaded_use("ps_3_0\ndcl_color1 v0\nmov oC0, v0");
    shaded_use(OLD_VERTEX "mov oD1, c0");
    EXPECT_RESULT("vs_2_0", 1, 0, 0.5f, 1);
    shaded_use(NEW_VERTEX "dcl_color1 o7\nmov o0, v0\nmov o7, c0");
    EXPECT_RESULT("vs_3_0", 2, -1, 0.5f, 3);
}

Test(bytecode_stage, unwritten_outputs) {
    shaded_use(OLD_VERTEX "mov oD0.y, c0\nmov oT1.x, -c0");
    EXPECT_RESULT("diffuse, to fixed function", 1, 0, 1, 1);
    shaded_use("ps_2_0\ndcl v1\nmov oC0, v1");
    EXPECT_RESULT("specular", 0, 0, 0, 0);
    shaded_use("ps_2_0\ndcl t1\ndcl t2\nadd oC0, t1, t2");
    EXPECT_RESULT("coordinates", 0, 0, 0, 2);
}

Test(bytecode_stage, semantics_share_registers) {
    shaded_constant(0, (vector){1, 2, 3, 4});
    shaded_use(NEW_VERTEX
               "dcl_tangent2 o1.xy\ndcl_fog o1.z\ndcl_texcoord9 o2\nmov o0, v0\nmov o1.xyz, c0\nadd o2, c0, c0");
    shaded_use("ps_3_0\ndcl_texcoord9 v4.xy\ndcl_fog v4.z\ndcl_tangent2 v0.xy\nmov oC0.xyz, v4\nmov oC0.w, v0.y");
    EXPECT_RESULT("packed", 2, 4, 3, 2);
}

Test(bytecode_stage, pretransformed_vertices_bypass_the_vertex_shader) {
    const canvas_screen_vertex triangle[] = {{0, 0, 0, 1, GREEN}, {64, 0, 0, 1, GREEN}, {0, 64, 0, 1, GREEN}};
    shaded_use(OLD_VERTEX "mov oD0, c0");
    shaded_use("ps_3_0\ndcl_color v0\nmov oC0, v0.yxzw");
    canvas_draw(D3DPT_TRIANGLELIST, 1, triangle);
    shaded_expect(shaded_pixel(0, 9, 9), (vector){1, 0, 0, 1}, 1e-5f, "pretransformed");
}

Test(bytecode_stage, fog_follows_shaders_before_ps_3_0) {
    canvas_state(D3DRS_FOGENABLE, TRUE);
    canvas_state(D3DRS_FOGCOLOR, BLUE);
    shaded_constant(0, (vector){1, 0.25f, 0, 0.5f});
    shaded_use(OLD_VERTEX "mov oFog, c0.y");
    shaded_use("ps_2_0\nmov oC0, c0");
    EXPECT_RESULT("oFog", 0.25f, 0.0625f, 0.75f, 0.5f);
    shaded_use("ps_1_1\nmov_x4 r0, c0");
    EXPECT_RESULT("after the clamp of ps_1_x", 0.25f, 0.25f, 0.75f, 1);
    canvas_state(D3DRS_FOGTABLEMODE, D3DFOG_LINEAR);
    EXPECT_RESULT("table fog at a depth of 0.5", 0.5f, 0.5f, 0.5f, 1);
    shaded_use("ps_3_0\nmov oC0, c0");
    EXPECT_RESULT("ps_3_0", 1, 0.25f, 0, 0.5f);
}

Test(bytecode_stage, a_later_target_is_written_while_the_first_is_masked) {
    for (DWORD i = 1; i < 4; i++) shaded_target(i);
    shaded_constant(0, (vector){2, 3, 4, 5});
    shaded_use("ps_2_0\nmov oC0, c0\nmov oC1, -c0\nmov oC3, c0.wzyx");
    canvas_state(D3DRS_COLORWRITEENABLE, 0);
    canvas_state(D3DRS_COLORWRITEENABLE3, D3DCOLORWRITEENABLE_GREEN);
    EXPECT_RESULT("masked", 1, 1, 1, 1);
    shaded_expect(shaded_pixel(1, 4, 4), (vector){-2, -3, -4, -5}, 0, "oC1");
    shaded_expect(shaded_pixel(2, 4, 4), (vector){1, 1, 1, 1}, 0, "unwritten");
    shaded_expect(shaded_pixel(3, 4, 4), (vector){1, 4, 1, 1}, 0, "oC3");
}

/* The suites below draw to the 8-bit back buffer. */
TestSuite(bytecode_raster, .init = canvas_open, .fini = canvas_close);

Test(bytecode_raster, clip_planes_are_in_clip_space) {
    canvas_transform(D3DTS_VIEW, canvas_translation(0.5f, 0, 0));
    CANVAS(SetClipPlane, 2, ((const float[]){1, 0, 0, -0.49f}));
    canvas_state(D3DRS_CLIPPLANEENABLE, D3DCLIPPLANE2);
    shaded_use(OLD_VERTEX);
    canvas_fill(0.5f, RED);
    cr_expect_eq(canvas_count(WHITE), CANVAS_SIZE * CANVAS_SIZE / 4);
    EXPECT_PIXEL(CANVAS_SIZE - 1, 0, WHITE);
}

Test(bytecode_raster, point_size_comes_from_the_shader_or_else_the_state) {
    static const struct {
        const char *code;
        int side;
    } cases[] = {
        {OLD_VERTEX, 3}, {OLD_VERTEX "mov oPts, c0.x", 5}, {NEW_VERTEX "dcl_psize o1\nmov o0, v0\nmov o1, c0.y", 9}};
    shaded_constant(0, (vector){5, 30, 0, 0});
    canvas_float_state(D3DRS_POINTSIZE, 3);
    canvas_float_state(D3DRS_POINTSIZE_MAX, 9);
    CANVAS(SetFVF, D3DFVF_XYZ);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas_clear();
        shaded_use("%s", cases[i].code);
        CANVAS(DrawPrimitiveUP, D3DPT_POINTLIST, 1, (const float[3]){0}, sizeof(float[3]));
        cr_expect_eq(canvas_count(WHITE), cases[i].side * cases[i].side, "case %zu", i);
    }
}

/* The triangle's left edge passes just right of the centres of column 8, and u is the distance from it. */
static D3DCOLOR edge_pixel(const char *declaration) {
    const float triangle[3][5] = {{8.05f, -64, 0, 1, 0}, {40.05f, 16, 0, 1, 32}, {8.05f, 96, 0, 1, 0}};
    IDirect3DSurface9 *target, *back_buffer;
    CANVAS(GetBackBuffer, 0, 0, D3DBACKBUFFER_TYPE_MONO, &back_buffer);
    CANVAS(CreateRenderTarget, CANVAS_SIZE, CANVAS_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_4_SAMPLES, 0, FALSE, &target,
           NULL);
    CANVAS(SetRenderTarget, 0, target);
    CANVAS(SetDepthStencilSurface, NULL);
    shaded_use("ps_2_0\ndef c0, 1, 0, 0, 0\n%s t0\ncmp oC0, t0.x, c0.yxyy, c0.xyyy", declaration);
    CANVAS(SetFVF, D3DFVF_XYZRHW | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE1(0));
    CANVAS(DrawPrimitiveUP, D3DPT_TRIANGLELIST, 1, triangle, sizeof *triangle);
    CANVAS(StretchRect, target, NULL, back_buffer, NULL, D3DTEXF_NONE);
    IDirect3DSurface9_Release(target);
    IDirect3DSurface9_Release(back_buffer);
    return canvas_pixel(8, CANVAS_MIDDLE);
}

Test(bytecode_raster, a_centroid_input_stays_inside_its_triangle) {
    cr_expect(canvas_near(edge_pixel("dcl"), 0x00800000, 1));
    cr_expect(canvas_near(edge_pixel("dcl_centroid"), 0x00008000, 1));
}

/* Passes that mix the two must have the same depth. */
Test(bytecode_raster, m4x4_gives_the_position_that_fixed_function_does) {
    const D3DMATRIX m = {
        .m = {{1.7f, 0.1f, 0.13f, 0.07f}, {0.2f, 1.9f, 0.11f, 0.03f}, {0, 0, 0.37f, 0.1f}, {0, 0, 0.3f, 1.1f}}};
    canvas_transform(D3DTS_PROJECTION, m);
    canvas_fill(0.3f, RED);
    for (UINT j = 0; j < 4; j++) shaded_constant(j, (vector){m.m[0][j], m.m[1][j], m.m[2][j], m.m[3][j]});
    shaded_use("vs_1_1\ndcl_position v0\nm4x4 oPos, v0, c0");
    canvas_state(D3DRS_ZFUNC, D3DCMP_EQUAL);
    canvas_fill(0.3f, RED);
    cr_expect_eq(canvas_count(WHITE), CANVAS_SIZE * CANVAS_SIZE);
}
