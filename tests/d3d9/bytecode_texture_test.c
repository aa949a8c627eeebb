/* The texture instructions. Most read a texture whose texels hold their own places. */
#include "shaded.h"

enum { SIDE = 16 };

static void open_with_textures(void) {
    vector texels[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) texels[y][x] = (vector){(float)x / SIDE, (float)y / SIDE, 0.5f, 1};
    shaded_open();
    for (DWORD sampler = 0; sampler < 4; sampler++) shaded_texture(sampler, SIDE, SIDE, *texels);
    shaded_texture(D3DVERTEXTEXTURESAMPLER2, SIDE, SIDE, *texels);
}

TestSuite(bytecode_texture, .init = open_with_textures, .fini = canvas_close);

/* For coordinates in [0, 1). */
static vector texel_at(float u, float v) {
    return (vector){(float)(int)(u * SIDE) / SIDE, (float)(int)(v * SIDE) / SIDE, 0.5f, 1};
}

static void expect(const char *code, const vector coordinates[4], vector expected) {
    shaded_use("%s", code);
    shaded_expect(shaded_fill(coordinates, 4), expected, 1e-5f, code);
}

static float dot(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static const vector places[4] = {
    {0.1f, 0.3f, 0.7f, 0.5f}, {0.2f, 0.4f, 0.6f, 2}, {0.9f, 0.1f, 0.3f, -1}, {1.5f, -0.5f, 0.1f, 0.25f}};

Test(bytecode_texture, plain_and_projected) {
    expect("ps_1_1\ntex t1\nmov r0, t1", places, texel_at(0.2f, 0.4f));
    expect("ps_1_1\ntexcoord t3\nmul_d2 r0, t3, t3", places, (vector){0.5f, 0, 0.005f, 0.5f});
    expect("ps_1_4\ntexld r0, t1", places, texel_at(0.2f, 0.4f));
    expect("ps_1_4\ntexld r0, t1_dw.xyw", places, texel_at(0.1f, 0.2f));
    expect("ps_1_4\ntexcrd r1.xyz, t1\nphase\ntexld r0, r1_dz", places, texel_at(0.2f / 0.6f, 0.4f / 0.6f));
    expect("ps_1_4\ntexcrd r1.xyz, t3\nmov_d2 r0, r1", places, (vector){0.75f, 0, 0.05f, 0});
    expect("ps_1_4\ntexcrd r0.xy, t0_dw.xyw", (const vector[4]){{0.1f, 0.2f, 0, 0}}, (vector){1, 1, 0, 0});
    expect("ps_2_0\ndcl t0\ndcl_2d s3\ntexldp r0, t0, s3\nmov oC0, r0", places, texel_at(0.2f, 0.6f));
    expect("ps_3_0\ndcl_texcoord1 v0\ndcl_2d s0\ntexld oC0, v0.yxzw, s0.wzyx", places,
           (vector){1, 0.5f, 3.0f / SIDE, 6.0f / SIDE});
    expect("ps_2_0\ndcl t0\ndcl_cube s9\ntexld r0, t0, s9\nmov oC0, r0", places, (vector){0, 0, 0, 1});
    expect("ps_2_0\ndcl t0\ndcl_volume s0\ntexld r0, t0, s0\nmov oC0, r0", places, texel_at(0.1f, 0.3f));

    canvas_stage(1, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_PROJECTED | D3DTTFF_COUNT4);
    expect("ps_1_1\ntex t1\nmov r0, t1", places, texel_at(0.1f, 0.2f));
    expect("ps_1_4\ntexld r1, t1\nmov r0, r1", places, texel_at(0.2f, 0.4f));
}

Test(bytecode_texture, dependent_reads) {
    const vector source = {0.3f, 0.55f, 0.8f, 0.15f};
    float rows[4];
    for (int i = 1; i < 4; i++) rows[i] = dot(places[i], source);
    shaded_texture(0, 1, 1, &source);
    expect("ps_1_1\ntex t0\ntexreg2ar t1, t0\nmov r0, t1", places, texel_at(source.w, source.x));
    expect("ps_1_1\ntex t0\ntexreg2gb t1, t0\nmov r0, t1", places, texel_at(source.y, source.z));
    expect("ps_1_2\ntex t0\ntexreg2rgb t1, t0\nmov r0, t1", places, texel_at(source.x, source.y));
    expect("ps_1_2\ntex t0\ntexdp3 t1, t0\nmov r0, t1", places, (vector){rows[1], rows[1], rows[1], rows[1]});
    expect("ps_1_2\ntex t0\ntexdp3tex t1, t0\nmov r0, t1", places, texel_at(rows[1], 0));
    expect("ps_1_1\ntex t0\ntexm3x2pad t1, t0\ntexm3x2tex t2, t0\nmov r0, t2", places, texel_at(rows[1], rows[2]));

#define PADS "ps_1_2\ntex t0\ntexm3x3pad t1, t0\ntexm3x3pad t2, t0\n"
    const vector normal = {rows[1], rows[2], rows[3], 1};
    expect(PADS "texm3x3 t3, t0\nmov r0, t3", places, normal);
    expect(PADS "texm3x3tex t3, t0\nmov r0, t3", places, texel_at(rows[1], rows[2]));
    const vector eye = {0.5f, 0.1f, 0.2f, 0};
    float scale = 2 * dot(normal, eye) / dot(normal, normal);
    vector reflected = texel_at(scale * normal.x - eye.x, scale * normal.y - eye.y),
           with_eye[4] = {places[0], places[1], places[2], places[3]};
    shaded_constant(0, eye);
    expect(PADS "texm3x3spec t3, t0, c0\nmov r0, t3", places, reflected);
    with_eye[1].w = eye.x, with_eye[2].w = eye.y, with_eye[3].w = eye.z;
    expect(PADS "texm3x3vspec t3, t0\nmov r0, t3", with_eye, reflected);
}

Test(bytecode_texture, bump_mapping_uses_the_stage_that_is_written) {
    const vector delta = {0.5f, -0.25f, 0.5f, 1};
    const float matrix[4] = {0.4f, 0.1f, -0.6f, 0.8f};
    shaded_texture(0, 1, 1, &delta);
    for (int i = 0; i < 4; i++) canvas_float_stage(1, D3DTSS_BUMPENVMAT00 + i, matrix[i]);
    canvas_float_stage(1, D3DTSS_BUMPENVLSCALE, 0.5f);
    canvas_float_stage(1, D3DTSS_BUMPENVLOFFSET, 0.25f);
    float u = 0.1f + matrix[0] * delta.x + matrix[2] * delta.y, v = 0.3f + matrix[1] * delta.x + matrix[3] * delta.y;
    const vector coordinates[4] = {{0}, places[0]}, moved = texel_at(u, v);
    expect("ps_1_1\ntex t0\ntexbem t1, t0\nmov r0, t1", coordinates, moved);
    expect("ps_1_1\ntex t0\ntexbeml t1, t0\nmov r0, t1", coordinates, (vector){moved.x / 2, moved.y / 2, 0.25f, 0.5f});
    expect("ps_1_4\ntexld r0, t0\ntexcrd r2.xyz, t1\nbem r1.xy, r2, r0\nmov r0, r1", coordinates, (vector){u, v, 0, 0});
}

/* With colour writes off, so only the depth buffer shows what the shader did. */
static void expect_depth(const char *code, const vector coordinates[4], float depth) {
    shaded_use("%s", code);
    canvas_state(D3DRS_COLORWRITEENABLE, 0);
    (void)shaded_fill(coordinates, 4);
    canvas_state(D3DRS_COLORWRITEENABLE, 15);
    CANVAS(SetPixelShader, NULL);
    canvas_stage(0, D3DTSS_COLOROP, D3DTOP_DISABLE);
    if (depth < 1) canvas_fill(depth + 0.001f, BLUE);
    cr_expect_eq(shaded_pixel(0, 5, 5).x, 1, "%s: the depth is above %g", code, depth);
    canvas_fill(depth - 0.001f, BLUE);
    cr_expect_eq(shaded_pixel(0, 5, 5).x, 0, "%s: the depth is below %g", code, depth);
}

Test(bytecode_texture, depth_is_replaced_and_pixels_are_killed) {
    const vector source = {0.3f, 0.55f, 0.8f, 0}, swapped[4] = {{0}, places[2], places[1]},
                 negative_w[4] = {{1, 1, 1, -1}};
    shaded_texture(0, 1, 1, &source);
    const struct {
        const char *code;
        const vector *coordinates;
        float depth;
    } cases[] = {
        {"ps_2_0\ndcl t0\nmov oC0, t0\nmov oDepth, t0.z", places, 0.7f},
        {"ps_1_4\ntexcrd r5.xyz, t0\nphase\ntexdepth r5\nmov r0, c0", places, 0.1f / 0.3f},
        {"ps_1_3\ntex t0\ntexm3x2pad t1, t0\ntexm3x2depth t2, t0\nmov r0, t0", swapped,
         dot(places[2], source) / dot(places[1], source)},
        {"ps_1_1\ntexkill t3\nmov r0, c0", places, 1},
        {"ps_1_4\ntexkill t0\nmov r0, c0", negative_w, 0.5f},
        {"ps_2_0\ndcl t0\ntexkill t0\nmov oC0, c0", negative_w, 1},
        {"ps_2_x\ndcl t0\n(p0) texkill t0\nmov oC0, c0", negative_w, 0.5f},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) expect_depth(cases[i].code, cases[i].coordinates, cases[i].depth);
}

/* Each level holds its number. */
Test(bytecode_texture, bias_level_and_gradients_choose_a_level) {
    IDirect3DTexture9 *texture;
    CANVAS(CreateTexture, 32, 32, 0, 0, D3DFMT_R32F, D3DPOOL_MANAGED, &texture, NULL);
    for (UINT level = 0; level < 6; level++) {
        D3DLOCKED_RECT locked;
        cr_assert(SUCCEEDED(IDirect3DTexture9_LockRect(texture, level, &locked, NULL, 0)));
        for (UINT i = 0; i < (32u >> level) * (UINT)locked.Pitch / 4; i++) ((float *)locked.pBits)[i] = (float)level;
        IDirect3DTexture9_UnlockRect(texture, level);
    }
    CANVAS(SetTexture, 0, (IDirect3DBaseTexture9 *)texture);
    IDirect3DTexture9_Release(texture);
    canvas_sampler(D3DSAMP_MIPFILTER, D3DTEXF_POINT);
    shaded_use(
        "ps_3_0\ndef c0, 0.0625, 0.5, 0, 2\ndcl vPos.xy\ndcl_2d s0\nmul r0.xy, vPos, c0.x\nmov r0.w, c0.w\n"
        "texld oC0.x, r0, s0.x\ntexldb oC0.y, r0, s0.x\ntexldl oC0.z, r0, s0.x\ntexldd oC0.w, r0, s0.x, c0.z, c0.zy");
    EXPECT_RESULT("two texels a pixel", 1, 3, 2, 4);
}

Test(bytecode_texture, a_depth_texture_is_compared_with_the_third_coordinate) {
    IDirect3DTexture9 *texture;
    IDirect3DSurface9 *surface;
    CANVAS(CreateTexture, CANVAS_SIZE, CANVAS_SIZE, 1, D3DUSAGE_DEPTHSTENCIL, D3DFMT_D24S8, D3DPOOL_DEFAULT, &texture,
           NULL);
    cr_assert(SUCCEEDED(IDirect3DTexture9_GetSurfaceLevel(texture, 0, &surface)));
    IDirect3DSurface9 *usual;
    CANVAS(GetDepthStencilSurface, &usual);
    CANVAS(SetDepthStencilSurface, surface);
    CANVAS(Clear, 0, NULL, D3DCLEAR_ZBUFFER, 0, 0.5f, 0);
    CANVAS(SetDepthStencilSurface, usual);
    CANVAS(SetTexture, 0, (IDirect3DBaseTexture9 *)texture);
    IDirect3DSurface9_Release(usual);
    IDirect3DSurface9_Release(surface);
    IDirect3DTexture9_Release(texture);
    expect("ps_2_0\ndcl t1\ndcl_2d s0\ntexld r0, t1, s0\ntexldp r1, t1, s0\nmov r0.yzw, r1.x\nmov oC0, r0", places,
           (vector){0, 1, 1, 1});
}

Test(bytecode_texture, a_vertex_shader_has_its_own_samplers) {
    shaded_use("vs_3_0\ndcl_position v0\ndcl_texcoord v1\ndcl_2d s1\ndcl_2d s2\ndcl_position o0\ndcl_texcoord o1\n"
               "mov o0, v0\ntexldl r0, v1, s2\ntexldl r1, v1, s1\nadd o1, r0, r1");
    expect("ps_3_0\ndcl_texcoord v0\nmov oC0, v0", places, (vector){1.0f / SIDE, 4.0f / SIDE, 0.5f, 2});
}
