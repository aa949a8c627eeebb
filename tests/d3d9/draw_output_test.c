/* Rasterization, the tests, blending and targets. */
#include "canvas.h"
#include "support/random.h"

#include <math.h>

TestSuite(draw_output, .init = canvas_open, .fini = canvas_close);

enum { ALL_PIXELS = CANVAS_SIZE * CANVAS_SIZE };

static void draw_box(float left, float top, float right, float bottom, float z, D3DCOLOR color) {
    const canvas_screen_vertex corners[] = {
        {left, top, z, 1, color}, {right, top, z, 1, color}, {right, bottom, z, 1, color}, {left, bottom, z, 1, color}};
    canvas_draw(D3DPT_TRIANGLEFAN, 2, corners);
}

Test(draw_output, pixel_centres_are_at_integers) {
    draw_box(2.75f, 4.75f, 3.25f, 5.25f, 0, RED);
    draw_box(8.25f, 8.25f, 8.75f, 8.75f, 0, RED);
    cr_expect_eq(canvas_count(RED), 1);
    EXPECT_PIXEL(3, 5, RED);
}

Test(draw_output, the_viewport_and_scissor_bound_a_draw) {
    const D3DVIEWPORT9 viewport = {4, 8, 16, 10, 0, 1};
    const RECT scissor = {10, -5, 100, 12};
    CANVAS(SetViewport, &viewport);
    CANVAS(SetScissorRect, &scissor);
    canvas_fill(0, RED);
    cr_expect_eq(canvas_count(RED), 16 * 10);
    canvas_state(D3DRS_SCISSORTESTENABLE, TRUE);
    draw_box(0, 0, 32, 32, 0, GREEN);
    cr_expect_eq(canvas_count(GREEN), 10 * 4);
    EXPECT_PIXEL(10, 8, GREEN);
}

Test(draw_output, culling_fill_and_shade_modes) {
    const canvas_screen_vertex clockwise[] = {
        {4, 4, 0, 1, RED}, {20, 4, 0, 1, GREEN}, {4, 20, 0, 1, BLUE}, {20, 20, 0, 1, WHITE}};
    canvas_state(D3DRS_CULLMODE, D3DCULL_CW);
    canvas_draw(D3DPT_TRIANGLESTRIP, 2, clockwise);
    cr_expect_eq(canvas_count(CANVAS_CLEAR), ALL_PIXELS);
    canvas_state(D3DRS_CULLMODE, D3DCULL_CCW);
    canvas_draw(D3DPT_TRIANGLESTRIP, 2, clockwise);
    EXPECT_NEAR(8, 8, 0xff804040, 1, 0);

    canvas_state(D3DRS_SHADEMODE, D3DSHADE_FLAT);
    canvas_draw(D3DPT_TRIANGLESTRIP, 2, clockwise);
    EXPECT_PIXEL(8, 8, RED);
    EXPECT_PIXEL(18, 18, GREEN);
    canvas_draw(D3DPT_TRIANGLEFAN, 1, clockwise); /* a fan's triangle takes its second vertex */
    EXPECT_PIXEL(8, 8, GREEN);

    canvas_clear();
    canvas_state(D3DRS_FILLMODE, D3DFILL_WIREFRAME);
    canvas_draw(D3DPT_TRIANGLELIST, 1, clockwise);
    cr_expect_eq(canvas_count(RED), 3 * 16);
    canvas_clear();
    canvas_state(D3DRS_FILLMODE, D3DFILL_POINT);
    canvas_draw(D3DPT_TRIANGLELIST, 1, clockwise);
    cr_expect_eq(canvas_count(CANVAS_CLEAR), ALL_PIXELS - 3);
}

/* From D3DCMP_NEVER on, the value less 1 has a bit for each of less, equal and greater. */
static bool passes(DWORD function, int outcome) { return (function - 1) >> outcome & 1; }

Test(draw_output, depth_and_alpha_comparisons) {
    for (DWORD function = D3DCMP_NEVER; function <= D3DCMP_ALWAYS; function++) {
        for (int outcome = 0; outcome < 3; outcome++) {
            CANVAS(Clear, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 0.5f, 0);
            canvas_state(D3DRS_ALPHATESTENABLE, FALSE);
            canvas_state(D3DRS_ZFUNC, function);
            canvas_fill(0.25f * (float)(1 + outcome), RED);
            EXPECT_MIDDLE(passes(function, outcome) ? RED : 0, function);

            D3DCOLOR color = D3DCOLOR_ARGB(0x6fu + outcome, 0, 255, 0);
            canvas_clear();
            canvas_state(D3DRS_ZFUNC, D3DCMP_ALWAYS);
            canvas_state(D3DRS_ALPHATESTENABLE, TRUE);
            canvas_state(D3DRS_ALPHAFUNC, function);
            canvas_state(D3DRS_ALPHAREF, 0x170); /* only its low byte counts */
            canvas_fill(0, color);
            EXPECT_MIDDLE(passes(function, outcome) ? color : CANVAS_CLEAR, function);
        }
    }
}

Test(draw_output, alpha_is_tested_at_eight_bits) {
    canvas_texture(0, D3DFMT_A32B32G32R32F, 1, 1, (float[]){1, 0, 0, 100.3f / 255}, sizeof(float[4]));
    canvas_state(D3DRS_ALPHATESTENABLE, TRUE);
    canvas_state(D3DRS_ALPHAFUNC, D3DCMP_EQUAL);
    canvas_state(D3DRS_ALPHAREF, 100);
    canvas_fill(0, WHITE);
    EXPECT_MIDDLE(0x64ff0000, 0);
}

Test(draw_output, constant_depth_bias_is_absolute) {
    canvas_fill(0.5f, RED);
    canvas_float_state(D3DRS_DEPTHBIAS, -0.19f);
    canvas_fill(0.7f, GREEN);
    EXPECT_MIDDLE(RED, 0);
    canvas_float_state(D3DRS_DEPTHBIAS, -0.21f);
    canvas_fill(0.7f, GREEN);
    EXPECT_MIDDLE(GREEN, 1);
}

Test(draw_output, pretransformed_depth_is_clipped_only_while_tested) {
    draw_box(0, 0, 32, 32, -0.5f, RED);
    EXPECT_MIDDLE(CANVAS_CLEAR, 0);
    canvas_state(D3DRS_ZENABLE, D3DZB_FALSE);
    canvas_fill(-0.5f, RED);
    EXPECT_MIDDLE(CANVAS_CLEAR, 1);
    draw_box(0, 0, 32, 32, -0.5f, RED);
    EXPECT_MIDDLE(RED, 2);
}

Test(draw_output, two_sided_stencil) {
    canvas_state(D3DRS_STENCILENABLE, TRUE);
    canvas_state(D3DRS_TWOSIDEDSTENCILMODE, TRUE);
    canvas_state(D3DRS_STENCILPASS, D3DSTENCILOP_INCR);
    canvas_state(D3DRS_CCW_STENCILPASS, D3DSTENCILOP_DECR);
    canvas_state(D3DRS_STENCILWRITEMASK, 0x3f);
    draw_box(0, 0, 8, 8, 0, RED);
    draw_box(16, 0, 12, 8, 0, RED);

    canvas_state(D3DRS_STENCILPASS, D3DSTENCILOP_KEEP);
    canvas_state(D3DRS_STENCILFUNC, D3DCMP_EQUAL);
    canvas_state(D3DRS_STENCILREF, 1);
    canvas_fill(0, GREEN);
    cr_expect_eq(canvas_count(GREEN), 8 * 8);
    canvas_state(D3DRS_STENCILREF, 0xbf);
    canvas_state(D3DRS_STENCILMASK, 0x7f);
    canvas_fill(0, BLUE);
    cr_expect_eq(canvas_count(BLUE), 4 * 8);
}

static double blended(const DWORD states[3], const double *s, const double *d, const double *k, int c) {
    const double factors[] = {0,        0,        1,        s[c],    1 - s[c], s[3],
                              1 - s[3], d[3],     1 - d[3], d[c],    1 - d[c], c == 3 ? 1 : fmin(s[3], 1 - d[3]),
                              s[3],     1 - s[3], k[c],     1 - k[c]};
    bool both = states[1] == D3DBLEND_BOTHSRCALPHA || states[1] == D3DBLEND_BOTHINVSRCALPHA;
    double source = s[c] * factors[states[1]],
           destination = d[c] * (both ? 1 - factors[states[1]] : factors[states[2]]);
    const double results[] = {
        0, source + destination, source - destination, destination - source, fmin(s[c], d[c]), fmax(s[c], d[c])};
    return results[states[0]];
}

Test(draw_output, random_blending_follows_the_formulas) {
    static const DWORD names[2][3] = {{D3DRS_BLENDOP, D3DRS_SRCBLEND, D3DRS_DESTBLEND},
                                      {D3DRS_BLENDOPALPHA, D3DRS_SRCBLENDALPHA, D3DRS_DESTBLENDALPHA}};
    canvas_state(D3DRS_ALPHABLENDENABLE, TRUE);
    for (int number = 0; number < 300; number++) {
        rng r = {number};
        DWORD states[2][3];
        for (int i = 0; i < 2; i++) {
            states[i][0] = D3DBLENDOP_ADD + rng_below(&r, 5);
            states[i][1] = D3DBLEND_ZERO + rng_below(&r, 15);
            states[i][2] = D3DBLEND_ZERO + rng_below(&r, 10);
            for (int j = 0; j < 3; j++) canvas_state(names[i][j], states[i][j]);
        }
        D3DCOLOR source = rng_bits(&r), destination = rng_bits(&r), constant = rng_bits(&r);
        DWORD separate = rng_below(&r, 2), mask = rng_one_in(&r, 2) ? 15 : rng_below(&r, 16);
        canvas_state(D3DRS_SEPARATEALPHABLENDENABLE, separate);
        canvas_state(D3DRS_COLORWRITEENABLE, mask);
        canvas_state(D3DRS_BLENDFACTOR, constant);
        CANVAS(Clear, 0, NULL, D3DCLEAR_TARGET, destination, 1, 0);
        canvas_fill(0, source);

        double s[4], d[4], k[4], expected[4];
        canvas_unpack(source, s);
        canvas_unpack(destination, d);
        canvas_unpack(constant, k);
        for (int c = 0; c < 4; c++)
            expected[c] = mask >> c & 1 ? blended(states[c == 3 && separate], s, d, k, c) : d[c];
        EXPECT_MIDDLE(canvas_pack(expected), number);
    }
}

Test(draw_output, srgb_is_encoded_on_request) {
    canvas_state(D3DRS_SRGBWRITEENABLE, TRUE);
    canvas_fill(0, 0x808040ff);
    EXPECT_MIDDLE(0x80bc89ff, 0);
}

static IDirect3DSurface9 *use_multisampling(void) {
    IDirect3DSurface9 *target;
    CANVAS(CreateRenderTarget, CANVAS_SIZE, CANVAS_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_4_SAMPLES, 0, FALSE, &target,
           NULL);
    CANVAS(SetRenderTarget, 0, target);
    CANVAS(Clear, 0, NULL, D3DCLEAR_TARGET, 0, 1, 0);
    canvas_state(D3DRS_ZENABLE, D3DZB_FALSE); /* the depth buffer has one sample, which does not matter now */
    return target;
}

static void resolve(IDirect3DSurface9 *target) {
    IDirect3DSurface9 *back_buffer;
    CANVAS(GetBackBuffer, 0, 0, D3DBACKBUFFER_TYPE_MONO, &back_buffer);
    CANVAS(StretchRect, target, NULL, back_buffer, NULL, D3DTEXF_NONE);
    IDirect3DSurface9_Release(back_buffer);
    IDirect3DSurface9_Release(target);
}

Test(draw_output, multisample_states) {
    IDirect3DSurface9 *target = use_multisampling();
    draw_box(4, -1, 8, 4, 0, WHITE);
    canvas_state(D3DRS_MULTISAMPLEANTIALIAS, FALSE);
    draw_box(12, -1, 16, 4, 0, WHITE);
    canvas_state(D3DRS_MULTISAMPLEANTIALIAS, TRUE);
    canvas_state(D3DRS_MULTISAMPLEMASK, 4);
    draw_box(20, -1, 24, 4, 0, WHITE);
    resolve(target);
    EXPECT_NEAR(4, 2, 0x80808080, 1, 0);
    EXPECT_PIXEL(12, 2, WHITE);
    EXPECT_NEAR(22, 2, 0x40404040, 1, 0);
}

Test(draw_output, a_depth_buffer_of_another_sample_count_stops_tested_draws) {
    IDirect3DSurface9 *target, *depth;
    CANVAS(CreateRenderTarget, CANVAS_SIZE, CANVAS_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONMASKABLE, 0, FALSE, &target,
           NULL);
    CANVAS(CreateDepthStencilSurface, CANVAS_SIZE, CANVAS_SIZE, D3DFMT_D24S8, D3DMULTISAMPLE_NONMASKABLE, 1, FALSE,
           &depth, NULL);
    CANVAS(SetRenderTarget, 0, target);
    CANVAS(SetDepthStencilSurface, depth);
    IDirect3DSurface9_Release(depth);
    canvas_state(D3DRS_ZFUNC, D3DCMP_ALWAYS);
    canvas_state(D3DRS_ZENABLE, D3DZB_FALSE);
    canvas_fill(0, GREEN);
    canvas_state(D3DRS_ZENABLE, D3DZB_TRUE);
    canvas_fill(0, RED);
    resolve(target);
    EXPECT_MIDDLE(GREEN, 0);
}

/* Whatever is left in a state, a draw succeeds. */
Test(draw_output, any_state_values_are_safe) {
    const float rest[20] = {0.25f, 0.5f, 0.125f, 1, 0.75f, 0.5f};
    canvas_show_coordinates(0);
    CANVAS(LightEnable, 0, TRUE);
    for (int number = 0; number < 200; number++) {
        rng r = {number};
        for (int i = 0; i < 60; i++) {
            DWORD value = rng_one_in(&r, 4)    ? rng_bits(&r)
                          : rng_one_in(&r, 20) ? 0x7fc00000
                                               : rng_below(&r, 1 + i % 28);
            DWORD state = rng_below(&r, 210);
            (void)IDirect3DDevice9_SetRenderState(canvas, state, value);
            (void)IDirect3DDevice9_SetTextureStageState(canvas, i % 3, state % 33, value);
            (void)IDirect3DDevice9_SetSamplerState(canvas, 0, state % 14, value);
        }
        canvas_fill_with(D3DFVF_XYZB2 | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_TEX2, 0.5f, rest, sizeof rest);
        canvas_pixel(0, 0);
    }
}
