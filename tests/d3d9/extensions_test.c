/* What drivers add to Direct3D 9, and the depth textures that go with it. */
#include "canvas.h"

#include <string.h>

#define INTZ ((D3DFORMAT)MAKEFOURCC('I', 'N', 'T', 'Z'))
#define DF16 ((D3DFORMAT)MAKEFOURCC('D', 'F', '1', '6'))
#define DF24 ((D3DFORMAT)MAKEFOURCC('D', 'F', '2', '4'))
#define RESZ 0x7fa05000

TestSuite(extensions, .init = canvas_open, .fini = canvas_close);

/* The device keeps what is bound alive. */
static void use_target(D3DMULTISAMPLE_TYPE samples) {
    IDirect3DSurface9 *target;
    CANVAS(CreateRenderTarget, CANVAS_SIZE, CANVAS_SIZE, D3DFMT_A8R8G8B8, samples, 0, FALSE, &target, NULL);
    CANVAS(SetRenderTarget, 0, target);
    IDirect3DSurface9_Release(target);
}

static void use_depth(D3DMULTISAMPLE_TYPE samples) {
    IDirect3DSurface9 *depth;
    CANVAS(CreateDepthStencilSurface, CANVAS_SIZE, CANVAS_SIZE, D3DFMT_D24S8, samples, 0, FALSE, &depth, NULL);
    CANVAS(SetDepthStencilSurface, depth);
    IDirect3DSurface9_Release(depth);
}

/* Resolves the target into the back buffer, and goes back to that. */
static void leave_target(void) {
    IDirect3DSurface9 *target, *back_buffer;
    CANVAS(GetRenderTarget, 0, &target);
    CANVAS(GetBackBuffer, 0, 0, D3DBACKBUFFER_TYPE_MONO, &back_buffer);
    CANVAS(StretchRect, target, NULL, back_buffer, NULL, D3DTEXF_NONE);
    CANVAS(SetRenderTarget, 0, back_buffer);
    IDirect3DSurface9_Release(target);
    IDirect3DSurface9_Release(back_buffer);
}

/* Binds a texture to sampler 0 whose depth is `z` throughout, and leaves no depth buffer. */
static void use_depth_texture(D3DFORMAT format, float z) {
    IDirect3DTexture9 *texture;
    IDirect3DSurface9 *surface;
    CANVAS(CreateTexture, CANVAS_SIZE, CANVAS_SIZE, 1, D3DUSAGE_DEPTHSTENCIL, format, D3DPOOL_DEFAULT, &texture, NULL);
    cr_assert(SUCCEEDED(IDirect3DTexture9_GetSurfaceLevel(texture, 0, &surface)));
    CANVAS(SetDepthStencilSurface, surface);
    CANVAS(Clear, 0, NULL, D3DCLEAR_ZBUFFER, 0, z, 0);
    CANVAS(SetDepthStencilSurface, NULL);
    CANVAS(SetTexture, 0, (IDirect3DBaseTexture9 *)texture);
    IDirect3DSurface9_Release(surface);
    IDirect3DTexture9_Release(texture);
}

static void look_up(float u, float v, float w) {
    canvas_fill_with(D3DFVF_XYZ | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0), 0, (float[]){u, v, w}, sizeof(float[3]));
}

/* Over zero, so the result is the colour times the share of four samples that it covers. */
static void fill_four_samples(D3DCOLOR color) {
    use_target(D3DMULTISAMPLE_4_SAMPLES);
    CANVAS(SetDepthStencilSurface, NULL);
    CANVAS(Clear, 0, NULL, D3DCLEAR_TARGET, 0, 1, 0);
    canvas_fill(0, color);
    leave_target();
}

Test(extensions, nvidias_alpha_to_coverage_replaces_the_alpha_test) {
    canvas_state(D3DRS_ADAPTIVETESS_Y, MAKEFOURCC('A', 'T', 'O', 'C'));
    fill_four_samples(0x80ff0000);
    EXPECT_MIDDLE(0x80ff0000, 0);
    canvas_state(D3DRS_ALPHATESTENABLE, TRUE);
    canvas_state(D3DRS_ALPHAFUNC, D3DCMP_NEVER);
    fill_four_samples(0x80ff0000);
    EXPECT_MIDDLE(0x40800000, 1);
    fill_four_samples(RED);
    EXPECT_MIDDLE(RED, 2);
    fill_four_samples(0x00ff0000);
    EXPECT_MIDDLE(0, 3);
}

Test(extensions, amds_alpha_to_coverage_outlasts_a_point_size) {
    canvas_state(D3DRS_POINTSIZE, MAKEFOURCC('A', '2', 'M', '1'));
    canvas_float_state(D3DRS_POINTSIZE, 2);
    fill_four_samples(0x80ff0000);
    EXPECT_MIDDLE(0x40800000, 0);
    canvas_state(D3DRS_POINTSIZE, MAKEFOURCC('A', '2', 'M', '0'));
    fill_four_samples(0x80ff0000);
    EXPECT_MIDDLE(0x80ff0000, 1);
}

Test(extensions, depth_bounds_go_by_the_stored_depth) {
    canvas_fill(0.5f, RED);
    canvas_state(D3DRS_ZWRITEENABLE, FALSE);
    canvas_state(D3DRS_ADAPTIVETESS_X, MAKEFOURCC('N', 'V', 'D', 'B'));
    const struct {
        float low, high;
        bool drawn;
    } cases[] = {{0, 0.4f, false}, {0.4f, 0.6f, true}, {0.6f, 1, false}, {0.9f, 0.8f, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CANVAS(Clear, 0, NULL, D3DCLEAR_TARGET, RED, 0, 0);
        canvas_float_state(D3DRS_ADAPTIVETESS_Z, cases[i].low);
        canvas_float_state(D3DRS_ADAPTIVETESS_W, cases[i].high);
        canvas_fill(0.25f, GREEN);
        EXPECT_MIDDLE(cases[i].drawn ? GREEN : RED, i);
    }
}

Test(extensions, a_clear_skips_depth_of_another_sample_count) {
    use_target(D3DMULTISAMPLE_2_SAMPLES);
    CANVAS(Clear, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BLUE, 0, 0);
    cr_expect(strstr(gr_d3d9_device_message(canvas), "depth was left alone"));
    leave_target();
    EXPECT_MIDDLE(BLUE, 0);
    canvas_fill(0.5f, GREEN);
    EXPECT_MIDDLE(GREEN, 1);
}

Test(extensions, resz_copies_multisampled_depth_to_sampler_0) {
    canvas_state(D3DRS_POINTSIZE, RESZ);
    cr_expect(strstr(gr_d3d9_device_message(canvas), "no depth texture"));
    use_depth_texture(INTZ, 1);
    use_target(D3DMULTISAMPLE_4_SAMPLES);
    use_depth(D3DMULTISAMPLE_4_SAMPLES);
    canvas_clear();
    canvas_fill(0.25f, RED);
    canvas_state(D3DRS_POINTSIZE, RESZ); /* the state has this value already */
    leave_target();
    CANVAS(SetDepthStencilSurface, NULL);
    look_up(0.5f, 0.5f, 0);
    EXPECT_MIDDLE(0x40404040, 0);
}

Test(extensions, some_depth_textures_read_as_depth) {
    const D3DFORMAT formats[] = {INTZ, DF16, DF24};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        use_depth_texture(formats[i], 0.75f);
        look_up(0.5f, 0.5f, 0.9f);
        EXPECT_MIDDLE(formats[i] == INTZ ? 0xbfbfbfbf : 0xffbf0000, i);
    }
}

Test(extensions, the_others_are_compared_with_the_third_coordinate) {
    const D3DFORMAT formats[] = {D3DFMT_D16, D3DFMT_D24X8, D3DFMT_D24S8};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        use_depth_texture(formats[i], 0.75f);
        look_up(0.5f, 0.5f, 0.7f);
        EXPECT_MIDDLE(WHITE, i);
        look_up(0.5f, 0.5f, 0.8f);
        EXPECT_MIDDLE(0, i);
    }
    canvas_stage(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT4 | D3DTTFF_PROJECTED);
    canvas_fill_with(D3DFVF_XYZ | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE4(0), 0, (float[]){1, 1, 1.4f, 2}, sizeof(float[4]));
    EXPECT_MIDDLE(WHITE, 3);
}

Test(extensions, fetch4_gives_the_nearest_texel_and_those_after_it) {
    const uint8_t texels[] = {0x10, 0x20, 0x30, 0x40, 0x50, 0x60};
    canvas_sampler(D3DSAMP_MIPMAPLODBIAS, MAKEFOURCC('G', 'E', 'T', '4'));
    for (int i = 0; i < 2; i++) {
        canvas_texture(0, i ? D3DFMT_L8 : D3DFMT_A8, 3, 2, texels, 1);
        look_up(0.34f, 0.49f, 0);
        EXPECT_MIDDLE(0x20305060, i);
        look_up(0.9f, 0.9f, 0);
        EXPECT_MIDDLE(0x60403010, i);
    }
    canvas_sampler(D3DSAMP_MIPMAPLODBIAS, MAKEFOURCC('G', 'E', 'T', '1'));
    look_up(0.9f, 0.9f, 0);
    EXPECT_MIDDLE(0xff606060, 2);
}

Test(extensions, amds_codes_leave_the_point_size_as_it_was) {
    canvas_float_state(D3DRS_POINTSIZE, 4);
    canvas_state(D3DRS_POINTSIZE, RESZ);
    canvas_state(D3DRS_POINTSIZE, MAKEFOURCC('A', '2', 'M', '0'));
    canvas_draw(D3DPT_POINTLIST, 1, &(canvas_screen_vertex){8.5f, 8.5f, 0, 1, RED});
    cr_expect_eq(canvas_count(RED), 16);
}
