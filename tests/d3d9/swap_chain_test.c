/* Present and Reset. */
#include "rig.h"

TestSuite(swap_chain, .init = rig_open, .fini = rig_close);

Test(swap_chain, reset_brings_new_buffers_and_default_state) {
    IDirect3DTexture9 *managed = rig_texture(2, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
    rig_paint(managed, 0, NULL, 0, 0xff102030);
    rig_show(managed, 4);
    OK(SetRenderState, rig, D3DRS_COLORWRITEENABLE, 0);
    D3DPRESENT_PARAMETERS parameters = {.BackBufferHeight = 8, .SwapEffect = D3DSWAPEFFECT_COPY, .Windowed = TRUE};
    OK(Reset, rig, &parameters);
    cr_assert(parameters.BackBufferWidth == 640 && parameters.BackBufferCount == 1);
    cr_assert_eq(parameters.BackBufferFormat, D3DFMT_X8R8G8B8);
    D3DVIEWPORT9 viewport;
    IDirect3DSurface9 *depth;
    OK(GetViewport, rig, &viewport);
    cr_assert_eq(viewport.Width, 640);
    cr_assert_eq(rig_state(D3DRS_ZENABLE), D3DZB_FALSE);
    GIVES(D3DERR_NOTFOUND, GetDepthStencilSurface, rig, &depth);
    rig_show(managed, 640);
    cr_assert_eq(rig_pixel(NULL, 639, 7) & 0xffffff, 0x102030);
    rig_release(managed);
}

Test(swap_chain, a_failed_reset_changes_nothing) {
    OK(Clear, rig, 0, NULL, D3DCLEAR_TARGET, 0x11223344, 0, 0);
    OK(SetRenderState, rig, D3DRS_ALPHAREF, 9);
    D3DPRESENT_PARAMETERS parameters = rig_parameters();
    IDirect3DVertexBuffer9 *buffer = rig_vertices(4, D3DPOOL_DEFAULT);
    OK(SetStreamSource, rig, 0, buffer, 0, 4);
    INVALID(Reset, rig, &parameters);
    cr_assert(rig_said("1 default-pool"));
    rig_release(buffer);
    parameters.AutoDepthStencilFormat = D3DFMT_A8;
    INVALID(Reset, rig, &parameters);
    cr_assert_eq(parameters.BackBufferCount, 0);
    GIVES(D3DERR_DEVICENOTRESET, TestCooperativeLevel, rig);
    cr_assert_eq(rig_state(D3DRS_ALPHAREF), 9);
    cr_assert_eq(rig_pixel(NULL, 0, 0), 0x11223344);
    parameters = rig_parameters();
    OK(Reset, rig, &parameters);
    OK(TestCooperativeLevel, rig);
}

static D3DCOLOR front_pixel(void) {
    IDirect3DSurface9 *copy = rig_plain(32, 32, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    D3DLOCKED_RECT locked;
    OK(GetFrontBufferData, rig, 0, copy);
    OK(LockRect, copy, &locked, NULL, 0);
    D3DCOLOR color = *(D3DCOLOR *)locked.pBits;
    rig_release(copy);
    return color;
}

Test(swap_chain, present_moves_frames_along_the_chain) {
    static const struct {
        D3DSWAPEFFECT effect;
        UINT count, age; /* of the frame that the back buffer holds after Present */
    } cases[] = {{D3DSWAPEFFECT_COPY, 1, 0},
                 {D3DSWAPEFFECT_DISCARD, 3, 2},
                 {D3DSWAPEFFECT_FLIP, 1, 1},
                 {D3DSWAPEFFECT_FLIP, 2, 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        D3DPRESENT_PARAMETERS parameters = rig_parameters();
        parameters.SwapEffect = cases[i].effect;
        parameters.BackBufferCount = cases[i].count;
        OK(Reset, rig, &parameters);
        for (D3DCOLOR frame = 1; frame <= 5; frame++) {
            OK(Clear, rig, 0, NULL, D3DCLEAR_TARGET, frame, 0, 0);
            OK(Present, rig, NULL, NULL, NULL, NULL);
            cr_expect_eq(front_pixel(), frame);
        }
        cr_expect_eq(rig_pixel(NULL, 0, 0), 5 - cases[i].age, "case %zu", i);
    }
}

Test(swap_chain, a_back_buffer_outlives_an_additional_chain) {
    IDirect3DSwapChain9 *chain;
    IDirect3DSurface9 *buffer;
    D3DPRESENT_PARAMETERS parameters = rig_parameters();
    OK(CreateAdditionalSwapChain, rig, &parameters, &chain);
    INVALID(GetBackBuffer, chain, 1, D3DBACKBUFFER_TYPE_MONO, &buffer);
    OK(GetBackBuffer, chain, 0, D3DBACKBUFFER_TYPE_MONO, &buffer);
    OK(ColorFill, rig, buffer, NULL, 0x55667788);
    OK(Present, chain, NULL, NULL, NULL, NULL, 0);
    cr_assert_eq(rig_release(chain), 0);
    cr_assert_eq(rig_pixel(buffer, 1, 1), 0x55667788);
    rig_release(buffer);
}
