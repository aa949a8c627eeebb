/* What devices do about displays, cursors and GDI where there are none. tests/dll covers real windows. */
#include "rig.h"

#include "d3d9/exports.h"

TestSuite(display, .init = rig_open, .fini = rig_close);

static D3DPRESENT_PARAMETERS full_screen(void) {
    D3DPRESENT_PARAMETERS parameters = rig_parameters();
    parameters.BackBufferWidth = 640;
    parameters.BackBufferHeight = 480;
    parameters.BackBufferFormat = D3DFMT_A8R8G8B8;
    parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
    parameters.Windowed = FALSE;
    parameters.Flags = 0;
    return parameters;
}

static HRESULT set_cursor(UINT width, UINT height, D3DFORMAT format, D3DPOOL pool) {
    IDirect3DSurface9 *bitmap = rig_plain(width, height, format, pool);
    HRESULT result = CALL(SetCursorProperties, rig, 0, 0, bitmap);
    rig_release(bitmap);
    return result;
}

Test(display, a_cursor_is_visible_only_once_it_has_a_picture) {
    cr_expect(!CALL(ShowCursor, rig, TRUE));
    cr_expect(!CALL(ShowCursor, rig, TRUE));
    cr_expect_eq(set_cursor(32, 32, D3DFMT_A8R8G8B8, D3DPOOL_SCRATCH), D3D_OK);
    cr_expect(!CALL(ShowCursor, rig, TRUE));
    cr_expect(CALL(ShowCursor, rig, FALSE));
    cr_expect(!CALL(ShowCursor, rig, FALSE));
}

Test(display, a_cursor_is_argb_in_powers_of_two_that_fit_the_mode) {
    INVALID(SetCursorProperties, rig, 0, 0, NULL);
    cr_expect_eq(set_cursor(32, 32, D3DFMT_X8R8G8B8, D3DPOOL_SCRATCH), D3DERR_INVALIDCALL);
    cr_expect_eq(set_cursor(24, 32, D3DFMT_A8R8G8B8, D3DPOOL_SCRATCH), D3DERR_INVALIDCALL);
    cr_expect_eq(set_cursor(1, 512, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT), D3D_OK);
    D3DPRESENT_PARAMETERS parameters = full_screen();
    OK(Reset, rig, &parameters);
    cr_expect_eq(set_cursor(1, 512, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT), D3DERR_INVALIDCALL);
    cr_expect(rig_said("640x480"));
}

Test(display, full_screen_dialog_boxes_need_a_lockable_back_buffer) {
    D3DPRESENT_PARAMETERS parameters = full_screen();
    OK(Reset, rig, &parameters);
    INVALID(SetDialogBoxMode, rig, TRUE);
    OK(SetDialogBoxMode, rig, FALSE);
    parameters.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
    OK(Reset, rig, &parameters);
    OK(SetDialogBoxMode, rig, TRUE);
}

Test(display, a_refused_device_context_leaves_the_surface_unlocked) {
    IDirect3DSurface9 *surface = rig_plain(4, 4, D3DFMT_X8R8G8B8, D3DPOOL_SYSTEMMEM);
    HDC dc = NULL;
    GIVES(E_NOTIMPL, GetDC, surface, &dc);
    cr_expect(rig_said("GDI"));
    INVALID(ReleaseDC, surface, dc);
    D3DLOCKED_RECT locked;
    OK(LockRect, surface, &locked, NULL, 0);
    INVALID(GetDC, surface, &dc);
    OK(UnlockRect, surface);
    rig_release(surface);
}

Test(display, an_ex_swap_chain_counts_its_frames_and_hides_other_windows) {
    IDirect3D9Ex *direct3d;
    IDirect3DDevice9Ex *device;
    IDirect3DSwapChain9 *plain;
    IDirect3DSwapChain9Ex *chain;
    OK(GetSwapChain, rig, 0, &plain);
    GIVES(E_NOINTERFACE, QueryInterface, plain, &IID_IDirect3DSwapChain9Ex, (void **)&chain);
    rig_release(plain);

    D3DPRESENT_PARAMETERS parameters = full_screen();
    parameters.SwapEffect = D3DSWAPEFFECT_FLIPEX;
    parameters.hDeviceWindow = (HWND)&parameters;
    INVALID(Reset, rig, &parameters);
    cr_assert_eq(Direct3DCreate9Ex(D3D_SDK_VERSION, &direct3d), D3D_OK);
    OK(CreateDevice, direct3d, 0, D3DDEVTYPE_HAL, NULL, D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters,
       (IDirect3DDevice9 **)&device);
    OK(CheckDeviceState, device, parameters.hDeviceWindow);
    GIVES(S_PRESENT_OCCLUDED, CheckDeviceState, device, NULL);
    for (int i = 0; i < 3; i++) OK(PresentEx, device, NULL, NULL, NULL, NULL, 0);
    OK(GetSwapChain, device, 0, &plain);
    OK(QueryInterface, plain, &IID_IDirect3DSwapChain9Ex, (void **)&chain);
    UINT count = 0;
    OK(GetLastPresentCount, chain, &count);
    cr_expect_eq(count, 3);
    rig_release(chain);
    rig_release(plain);
    cr_expect_eq(rig_release(device), 0);
    cr_expect_eq(rig_release(direct3d), 0);
}

static HRESULT WINAPI note_line(const char *file, int line, uintptr_t severity, uintptr_t id, const char *message,
                                void *context) {
    (void)file, (void)severity, (void)id;
    cr_expect(*message);
    *(int *)context = line;
    return S_OK;
}

Test(display, the_validator_names_the_line_that_reads_an_undeclared_input) {
    static const DWORD version = D3DPS_VERSION(3, 0), declare_v1[] = {0x0200001f, 0x80000005, 0x900f0001};
    gr_d3d9_validator *validator = Direct3DShaderValidatorCreate9();
    for (DWORD input = 0; input < 3; input++) {
        int line = 0;
        const DWORD move[] = {0x02000001, 0x800f0000, 0x90e40000 | input};
        OK(Begin, validator, note_line, &line, 0);
        OK(Instruction, validator, "a", 1, &version, 1);
        OK(Instruction, validator, "a", 2, declare_v1, 3);
        OK(Instruction, validator, "a", 3, move, 3);
        GIVES(input == 1 ? S_OK : E_FAIL, End, validator);
        cr_expect_eq(line, input == 1 ? 0 : 3);
    }
    GIVES(E_FAIL, Instruction, validator, "a", 1, &version, 0);
    cr_expect_eq(CALL(Release, validator), 0);
}
