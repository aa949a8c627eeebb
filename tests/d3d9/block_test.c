/* State blocks, and the state that is more than a stored value. */
#include "rig.h"

#include <fenv.h>

TestSuite(block, .init = rig_open, .fini = rig_close);

Test(block, recording_changes_nothing_until_apply) {
    IDirect3DStateBlock9 *block;
    OK(BeginStateBlock, rig);
    INVALID(BeginStateBlock, rig);
    OK(SetRenderState, rig, D3DRS_ALPHAREF, 1);
    OK(SetRenderState, rig, D3DRS_ALPHAREF, 2);
    OK(EndStateBlock, rig, &block);
    cr_assert_eq(rig_state(D3DRS_ALPHAREF), 0);
    OK(SetRenderState, rig, D3DRS_STENCILREF, 7);
    OK(Apply, block);
    cr_assert_eq(rig_state(D3DRS_ALPHAREF), 2);

    OK(SetRenderState, rig, D3DRS_ALPHAREF, 3);
    OK(Capture, block);
    OK(SetRenderState, rig, D3DRS_ALPHAREF, 4);
    OK(SetRenderState, rig, D3DRS_STENCILREF, 8);
    OK(Apply, block);
    cr_assert_eq(rig_state(D3DRS_ALPHAREF), 3);
    cr_assert_eq(rig_state(D3DRS_STENCILREF), 8);
    rig_release(block);
}

Test(block, each_predefined_block_restores_its_part) {
    for (D3DSTATEBLOCKTYPE type = D3DSBT_ALL; type <= D3DSBT_VERTEXSTATE; type++) {
        IDirect3DStateBlock9 *block;
        D3DPRESENT_PARAMETERS parameters = rig_parameters();
        OK(Reset, rig, &parameters);
        OK(LightEnable, rig, 1000, TRUE);
        OK(CreateStateBlock, rig, type, &block);
        OK(SetRenderState, rig, D3DRS_ZFUNC, D3DCMP_NEVER);
        OK(SetRenderState, rig, D3DRS_LIGHTING, FALSE);
        OK(SetSamplerState, rig, 15, D3DSAMP_MAXANISOTROPY, 8);
        OK(LightEnable, rig, 1000, FALSE);
        OK(SetScissorRect, rig, &(RECT){1, 1, 2, 2});
        OK(Apply, block);
        DWORD anisotropy;
        BOOL lit;
        RECT scissor;
        OK(GetSamplerState, rig, 15, D3DSAMP_MAXANISOTROPY, &anisotropy);
        OK(GetLightEnable, rig, 1000, &lit);
        OK(GetScissorRect, rig, &scissor);
        cr_expect_eq(rig_state(D3DRS_ZFUNC) == D3DCMP_LESSEQUAL, type != D3DSBT_VERTEXSTATE);
        cr_expect_eq(anisotropy == 1, type != D3DSBT_VERTEXSTATE);
        cr_expect_eq(rig_state(D3DRS_LIGHTING) == TRUE, type != D3DSBT_PIXELSTATE);
        cr_expect_eq(lit != FALSE, type != D3DSBT_PIXELSTATE);
        cr_expect_eq(scissor.right == RIG_WIDTH, type == D3DSBT_ALL);
        rig_release(block);
    }
}

Test(block, a_block_keeps_what_it_names_alive) {
    IDirect3DStateBlock9 *block;
    IDirect3DVertexBuffer9 *buffer = rig_vertices(64, D3DPOOL_MANAGED), *bound;
    UINT offset, stride;
    OK(SetStreamSource, rig, 15, buffer, 4, 12);
    OK(CreateStateBlock, rig, D3DSBT_ALL, &block);
    OK(SetStreamSource, rig, 15, buffer, 0, 8);
    OK(SetStreamSource, rig, 15, NULL, 0, 0);
    cr_assert_eq(rig_release(buffer), 0);
    OK(Apply, block);
    rig_release(block);
    OK(GetStreamSource, rig, 15, &bound, &offset, &stride);
    cr_assert(bound == buffer && offset == 4 && stride == 12);
    rig_release(bound);
}

Test(block, apply_reaches_the_next_draw) {
    IDirect3DStateBlock9 *block;
    OK(CreateStateBlock, rig, D3DSBT_ALL, &block);
    OK(SetRenderState, rig, D3DRS_COLORWRITEENABLE, D3DCOLORWRITEENABLE_RED);
    rig_show(NULL, 16);
    OK(Apply, block);
    rig_show(NULL, 8);
    cr_expect_eq(rig_pixel(NULL, 12, 4), 0x00ff0000);
    cr_expect_eq(rig_pixel(NULL, 4, 4), 0xffffffff);
    rig_release(block);
}

Test(block, multiply_transform_puts_its_matrix_first_in_any_rounding_mode) {
    const D3DMATRIX scale = {.m = {{3, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    const D3DMATRIX move = {.m = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0x1.555556p-2f, 0, 0, 1}}};
    D3DMATRIX product;
    OK(SetTransform, rig, D3DTS_WORLDMATRIX(255), &scale);
    fesetround(FE_UPWARD);
    OK(MultiplyTransform, rig, D3DTS_WORLDMATRIX(255), &move);
    cr_assert_eq(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    OK(GetTransform, rig, D3DTS_WORLDMATRIX(255), &product);
    cr_assert_eq(product._41, 1.0f); /* exactly 1 + 2^-25 */
}
