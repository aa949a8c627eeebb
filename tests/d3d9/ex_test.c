/* Where Direct3D 9Ex differs. */
#include "rig.h"

TestSuite(ex, .init = rig_open_ex, .fini = rig_close);

#define DEVICE ((IDirect3DDevice9Ex *)rig)
#define DIRECT3D ((IDirect3D9Ex *)rig_direct3d)

static bool offers(void *object, const IID *iid) {
    void *found;
    if (FAILED(IUnknown_QueryInterface((IUnknown *)object, iid, &found))) return false;
    rig_release(found);
    return found == object;
}

Test(ex, its_objects_offer_both_interfaces) {
    cr_assert(offers(rig, &IID_IDirect3DDevice9) && offers(rig, &IID_IDirect3DDevice9Ex));
    cr_assert(offers(rig_direct3d, &IID_IDirect3D9) && offers(rig_direct3d, &IID_IDirect3D9Ex));
}

Test(not_ex, its_objects_offer_one_interface_and_take_no_handle, .init = rig_open, .fini = rig_close) {
    cr_assert_not(offers(rig, &IID_IDirect3DDevice9Ex) || offers(rig_direct3d, &IID_IDirect3D9Ex));
    IDirect3DSurface9 *surface;
    D3DCOLOR pixel;
    HANDLE memory = &pixel;
    GIVES(E_NOTIMPL, CreateOffscreenPlainSurface, rig, 1, 1, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, &surface, &memory);
}

Test(ex, the_default_pool_takes_the_place_of_the_managed_one) {
    IDirect3DTexture9 *texture;
    IDirect3DIndexBuffer9 *indices;
    INVALID(CreateTexture, rig, 4, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &texture, NULL);
    INVALID(CreateIndexBuffer, rig, 4, 0, D3DFMT_INDEX16, D3DPOOL_MANAGED, &indices, NULL);
    cr_assert(rig_said("no D3DPOOL_MANAGED"));
    UINT before = CALL(GetAvailableTextureMem, rig);
    texture = rig_texture(1024, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    cr_assert_eq(CALL(GetAvailableTextureMem, rig), before);
    cr_assert_eq(CALL(SetPriority, texture, 5), 0);
    cr_assert_eq(CALL(GetPriority, texture), 5);
    OK(CheckResourceResidency, DEVICE, (IDirect3DResource9 **)&texture, 1);
    rig_release(texture);
}

Test(ex, reset_keeps_state_and_resources) {
    IDirect3DSurface9 *old, *target = rig_target(4, 4, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE);
    OK(ColorFill, rig, target, NULL, 0xff102030);
    OK(GetRenderTarget, rig, 0, &old);
    OK(SetRenderTarget, rig, 1, target);
    OK(SetRenderState, rig, D3DRS_FOGCOLOR, 77);
    D3DVIEWPORT9 viewport = {1, 1, 2, 2, 0.25f, 0.5f};
    OK(SetViewport, rig, &viewport);
    D3DPRESENT_PARAMETERS parameters = rig_parameters();
    parameters.BackBufferWidth = 5;
    OK(ResetEx, DEVICE, &parameters, NULL);

    cr_assert_eq(rig_state(D3DRS_FOGCOLOR), 77);
    cr_assert_eq(rig_pixel(target, 3, 3), 0xff102030);
    OK(GetViewport, rig, &viewport);
    cr_assert_arr_eq(&viewport, (&(D3DVIEWPORT9){0, 0, 5, RIG_HEIGHT, 0.25f, 0.5f}), sizeof viewport);
    D3DSURFACE_DESC desc;
    OK(GetDesc, old, &desc);
    cr_assert_eq(desc.Width, RIG_WIDTH);
    rig_release(old);
    rig_release(target);
    GIVES(D3DERR_NOTFOUND, GetRenderTarget, rig, 1, &target);
}

Test(ex, a_mode_must_suit_the_back_buffer_and_a_failed_reset_loses_nothing) {
    D3DDISPLAYMODEFILTER filter = {sizeof filter, D3DFMT_X8R8G8B8, D3DSCANLINEORDERING_UNKNOWN};
    D3DDISPLAYMODEEX mode = {.Size = sizeof mode};
    OK(EnumAdapterModesEx, DIRECT3D, 0, &filter, 0, &mode);
    D3DPRESENT_PARAMETERS parameters = rig_parameters();
    INVALID(ResetEx, DEVICE, &parameters, &mode);
    parameters.Windowed = FALSE;
    INVALID(ResetEx, DEVICE, &parameters, &mode);
    INVALID(Reset, rig, &parameters);
    OK(TestCooperativeLevel, rig);
    parameters.BackBufferWidth = mode.Width;
    parameters.BackBufferHeight = mode.Height;
    INVALID(ResetEx, DEVICE, &parameters, NULL);
    OK(ResetEx, DEVICE, &parameters, &mode);
}

Test(ex, the_adapter_has_the_same_modes_and_none_is_interlaced) {
    D3DDISPLAYMODEFILTER filter = {sizeof filter, D3DFMT_X8R8G8B8, D3DSCANLINEORDERING_PROGRESSIVE};
    cr_assert_eq(CALL(GetAdapterModeCountEx, DIRECT3D, 0, &filter),
                 CALL(GetAdapterModeCount, DIRECT3D, 0, filter.Format));
    filter.ScanLineOrdering = D3DSCANLINEORDERING_INTERLACED;
    cr_assert_eq(CALL(GetAdapterModeCountEx, DIRECT3D, 0, &filter), 0);
    D3DDISPLAYMODE plain;
    D3DDISPLAYMODEEX mode = {0};
    INVALID(GetAdapterDisplayModeEx, DIRECT3D, 0, &mode, NULL);
    mode.Size = sizeof mode;
    OK(GetAdapterDisplayModeEx, DIRECT3D, 0, &mode, NULL);
    OK(GetAdapterDisplayMode, DIRECT3D, 0, &plain);
    cr_assert(mode.Width == plain.Width && mode.Height == plain.Height && mode.Format == plain.Format);
}

Test(ex, a_texture_can_use_the_programs_memory_with_no_gap_between_rows) {
    BYTE texels[3][3] = {{10, 20, 30}, {40, 50, 60}, {70, 80, 90}};
    HANDLE memory = texels;
    IDirect3DTexture9 *source, *texture = rig_texture(3, 1, 0, D3DFMT_L8, D3DPOOL_DEFAULT);
    INVALID(CreateTexture, rig, 3, 3, 0, 0, D3DFMT_L8, D3DPOOL_SYSTEMMEM, &source, &memory);
    INVALID(CreateTexture, rig, 3, 3, 1, 0, D3DFMT_L8, D3DPOOL_SCRATCH, &source, &memory);
    OK(CreateTexture, rig, 3, 3, 1, 0, D3DFMT_L8, D3DPOOL_SYSTEMMEM, &source, &memory);
    D3DLOCKED_RECT locked;
    OK(LockRect, source, 0, &locked, NULL, 0);
    cr_assert(locked.pBits == memory && locked.Pitch == 3);
    OK(UnlockRect, source, 0);
    OK(UpdateTexture, rig, (IDirect3DBaseTexture9 *)source, (IDirect3DBaseTexture9 *)texture);
    OK(SetRenderState, rig, D3DRS_ZENABLE, FALSE);
    rig_show(texture, 3);
    cr_assert_eq(rig_pixel(NULL, 1, RIG_HEIGHT - 1), 0xff505050);
    rig_release(source);
    rig_release(texture);
}

Test(ex, a_frame_can_be_read_into_the_programs_memory) {
    D3DCOLOR pixels[2] = {0};
    HANDLE memory = pixels;
    IDirect3DSurface9 *copy, *target;
    OK(CreateRenderTargetEx, DEVICE, 2, 1, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE, 0, FALSE, &target, NULL,
       D3DUSAGE_RESTRICTED_CONTENT);
    OK(CreateOffscreenPlainSurfaceEx, DEVICE, 2, 1, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, &copy, &memory, 0);
    OK(ColorFill, rig, target, NULL, 0x01020304);
    OK(GetRenderTargetData, rig, target, copy);
    rig_release(copy);
    rig_release(target);
    cr_assert_eq(pixels[1], 0x01020304);
    INVALID(CreateRenderTargetEx, DEVICE, 2, 1, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE, 0, FALSE, &target, NULL,
            D3DUSAGE_RENDERTARGET);
}

Test(ex, latency_and_priority_are_kept_within_their_ranges) {
    UINT latency;
    INT priority;
    OK(GetMaximumFrameLatency, DEVICE, &latency);
    cr_assert_eq(latency, 3);
    OK(SetMaximumFrameLatency, DEVICE, 30);
    INVALID(SetMaximumFrameLatency, DEVICE, 31);
    OK(GetMaximumFrameLatency, DEVICE, &latency);
    cr_assert_eq(latency, 30);
    OK(SetGPUThreadPriority, DEVICE, -7);
    INVALID(SetGPUThreadPriority, DEVICE, 8);
    OK(GetGPUThreadPriority, DEVICE, &priority);
    cr_assert_eq(priority, -7);
}

Test(ex, what_is_missing_names_itself) {
    HANDLE shared = NULL;
    IDirect3DTexture9 *texture;
    IDirect3DVertexBuffer9 *buffer;
    GIVES(E_NOTIMPL, CreateTexture, rig, 4, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, &texture, &shared);
    cr_assert(rig_said("sharing resources"));
    GIVES(D3DERR_NOTAVAILABLE, CreateVertexBuffer, rig, 4, 0, 0, D3DPOOL_SYSTEMMEM, &buffer, &shared);
    INVALID(SetConvolutionMonoKernel, DEVICE, 1, 1, NULL, NULL);
    cr_assert(rig_said("D3DTEXF_CONVOLUTIONMONO"));
    INVALID(ComposeRects, DEVICE, NULL, NULL, NULL, 0, NULL, D3DCOMPOSERECTS_COPY, 0, 0);
    cr_assert(rig_said("D3DFMT_A1"));
}
