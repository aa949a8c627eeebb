/* Clears, fills, copies, read-back and queries. */
#include "rig.h"

TestSuite(copy, .init = rig_open, .fini = rig_close);

static const D3DCOLOR red = 0xffff0000, green = 0xff00ff00, blue = 0xff0000ff;

Test(copy, a_clear_keeps_to_its_rectangles_the_viewport_and_the_scissor) {
    OK(Clear, rig, 0, NULL, D3DCLEAR_TARGET, blue, 0, 0);
    OK(SetViewport, rig, &(D3DVIEWPORT9){2, 0, 100, 100, 0, 1});
    OK(SetScissorRect, rig, &(RECT){0, 0, 12, 8});
    OK(SetRenderState, rig, D3DRS_SCISSORTESTENABLE, TRUE);
    const D3DRECT rects[] = {{-5, -5, 4, 50}, {9, 0, 6, 8}, {10, 0, 50, 8}};
    OK(Clear, rig, 3, rects, D3DCLEAR_TARGET, red, 0, 0);
    OK(Clear, rig, 0, rects, D3DCLEAR_TARGET, green, 0, 0);
    for (UINT x = 0; x < RIG_WIDTH; x++)
        cr_expect_eq(rig_pixel(NULL, x, 7), "..##......##...."[x] == '#' ? red : blue, "column %u", x);
}

Test(copy, update_texture_copies_the_dirty_region_once) {
    IDirect3DTexture9 *from = rig_texture(8, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    IDirect3DTexture9 *to = rig_texture(4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    IDirect3DSurface9 *level;
    OK(GetSurfaceLevel, to, 0, &level);
    INVALID(UpdateTexture, rig, (void *)to, (void *)from);
    rig_paint(from, 1, NULL, 0, red);
    OK(UpdateTexture, rig, (void *)from, (void *)to);
    rig_paint(from, 1, NULL, D3DLOCK_NO_DIRTY_UPDATE, green);
    OK(AddDirtyRect, from, &(RECT){4, 4, 8, 8});
    OK(UpdateTexture, rig, (void *)from, (void *)to);
    cr_expect_eq(rig_pixel(level, 1, 1), red);
    cr_expect_eq(rig_pixel(level, 2, 2), green);
    rig_release(level);
    rig_release(from);
    rig_release(to);
}

Test(copy, update_texture_converts_formats) {
    IDirect3DTexture9 *from = rig_texture(4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    IDirect3DTexture9 *blocks = rig_texture(4, 1, 0, D3DFMT_DXT1, D3DPOOL_DEFAULT);
    IDirect3DTexture9 *narrow = rig_texture(4, 1, 0, D3DFMT_R5G6B5, D3DPOOL_DEFAULT);
    rig_paint(from, 0, NULL, 0, green);
    INVALID(UpdateTexture, rig, (void *)from, (void *)blocks);
    OK(UpdateTexture, rig, (void *)from, (void *)narrow);
    rig_show(narrow, 4);
    cr_expect_eq(rig_pixel(NULL, 3, 7), green);
    rig_release(from);
    rig_release(blocks);
    rig_release(narrow);
}

Test(copy, update_surface_moves_a_rectangle) {
    IDirect3DTexture9 *texture = rig_texture(4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    IDirect3DSurface9 *from, *to = rig_target(8, 8, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE);
    OK(GetSurfaceLevel, texture, 0, &from);
    rig_paint(texture, 0, &(RECT){2, 1, 3, 2}, 0, red);
    INVALID(UpdateSurface, rig, from, NULL, to, &(POINT){5, 0});
    INVALID(UpdateSurface, rig, from, NULL, to, &(POINT){-1, 0});
    OK(UpdateSurface, rig, from, &(RECT){1, 1, 3, 3}, to, &(POINT){6, 5});
    cr_expect_eq(rig_pixel(to, 7, 5), red);
    cr_expect_eq(rig_pixel(to, 6, 5), 0);
    rig_release(texture);
    rig_release(from);
    rig_release(to);
}

Test(copy, stretch_rect_scales_converts_and_resolves) {
    static const D3DFORMAT formats[] = {D3DFMT_R5G6B5, D3DFMT_R8G8B8, D3DFMT_A32B32G32R32F};
    IDirect3DSurface9 *samples = rig_target(8, 8, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_4_SAMPLES);
    IDirect3DSurface9 *to = rig_target(8, 8, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        IDirect3DSurface9 *from = rig_plain(2, 2, formats[i], D3DPOOL_DEFAULT);
        OK(ColorFill, rig, from, NULL, blue);
        OK(ColorFill, rig, from, &(RECT){1, 1, 2, 2}, green);
        INVALID(StretchRect, rig, to, NULL, from, NULL, D3DTEXF_POINT);
        OK(StretchRect, rig, from, NULL, samples, NULL, D3DTEXF_POINT);
        OK(StretchRect, rig, samples, NULL, to, NULL, D3DTEXF_NONE);
        cr_expect_eq(rig_pixel(to, 3, 3), blue);
        cr_expect_eq(rig_pixel(to, 4, 4), green);
        rig_release(from);
    }
    IDirect3DSurface9 *memory = rig_plain(8, 8, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    INVALID(GetRenderTargetData, rig, samples, memory);
    cr_assert(rig_said("multisampled"));
    rig_release(memory);
    rig_release(samples);
    rig_release(to);
}

Test(copy, planar_video_becomes_rgb) {
    IDirect3DSurface9 *from = rig_plain(4, 2, MAKEFOURCC('N', 'V', '1', '2'), D3DPOOL_DEFAULT);
    IDirect3DSurface9 *to = rig_target(4, 2, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE);
    const uint8_t planes[3][4] = {{16, 235, 81, 81}, {16, 16, 81, 81}, {128, 128, 90, 240}};
    D3DLOCKED_RECT locked;
    OK(LockRect, from, &locked, NULL, 0);
    memcpy(locked.pBits, planes, sizeof planes);
    OK(UnlockRect, from);
    OK(StretchRect, rig, from, NULL, to, NULL, D3DTEXF_NONE);
    cr_expect_eq(rig_pixel(to, 1, 0), 0xffffffff);
    cr_expect_eq(rig_pixel(to, 1, 1), 0xff000000);
    cr_expect_eq(rig_pixel(to, 3, 1), red);
    rig_release(from);
    rig_release(to);
}

Test(copy, a_lockable_target_is_read_and_written) {
    IDirect3DSurface9 *target;
    D3DLOCKED_RECT locked;
    OK(CreateRenderTarget, rig, 4, 4, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE, 0, TRUE, &target, NULL);
    OK(ColorFill, rig, target, NULL, 0x01020304);
    OK(LockRect, target, &locked, &(RECT){2, 3, 3, 4}, 0);
    ++*(D3DCOLOR *)locked.pBits;
    OK(UnlockRect, target);
    cr_expect_eq(rig_pixel(target, 2, 3), 0x01020305);
    cr_expect_eq(rig_pixel(target, 3, 3), 0x01020304);
    rig_release(target);
}

Test(copy, overlapping_occlusion_queries_each_count_their_draws) {
    IDirect3DQuery9 *queries[2];
    DWORD count;
    for (int i = 0; i < 2; i++) OK(CreateQuery, rig, D3DQUERYTYPE_OCCLUSION, &queries[i]);
    rig_show(NULL, 16);
    OK(Issue, queries[0], D3DISSUE_BEGIN);
    rig_show(NULL, 1);
    OK(Issue, queries[1], D3DISSUE_BEGIN);
    rig_show(NULL, 2);
    OK(Issue, queries[0], D3DISSUE_END);
    rig_show(NULL, 4);
    GIVES(S_FALSE, GetData, queries[1], &count, sizeof count, 0);
    OK(Issue, queries[1], D3DISSUE_END);
    rig_show(NULL, 8);
    for (int i = 0; i < 2; i++) {
        OK(GetData, queries[i], &count, sizeof count, D3DGETDATA_FLUSH);
        cr_expect_eq(count, (i ? 2 + 4 : 1 + 2) * RIG_HEIGHT);
        OK(Issue, queries[i], D3DISSUE_BEGIN);
    }
    for (int i = 0; i < 2; i++) rig_release(queries[i]);
    rig_show(NULL, 1);
}
