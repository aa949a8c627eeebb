#include "rig.h"

IDirect3D9 *rig_direct3d;
IDirect3DDevice9 *rig;

D3DPRESENT_PARAMETERS rig_parameters(void) {
    return (D3DPRESENT_PARAMETERS){.BackBufferWidth = RIG_WIDTH,
                                   .BackBufferHeight = RIG_HEIGHT,
                                   .BackBufferFormat = D3DFMT_A8R8G8B8,
                                   .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                   .Windowed = TRUE,
                                   .EnableAutoDepthStencil = TRUE,
                                   .AutoDepthStencilFormat = D3DFMT_D24S8};
}

static void open_device(IDirect3D9 *direct3d, DWORD flags, D3DPRESENT_PARAMETERS parameters) {
    rig_direct3d = direct3d;
    cr_assert_not_null(rig_direct3d);
    gr_d3d9_configure(rig_direct3d, &(gr_context_desc){.threads = 1});
    HRESULT result = CALL(CreateDevice, rig_direct3d, 0, D3DDEVTYPE_HAL, NULL, flags, &parameters, &rig);
    cr_assert_eq(result, D3D_OK, "%s", gr_d3d9_message(rig_direct3d));
}

void rig_open_with(DWORD flags, D3DPRESENT_PARAMETERS parameters) {
    open_device(Direct3DCreate9(D3D_SDK_VERSION), flags, parameters);
}

void rig_open_ex(void) {
    IDirect3D9Ex *direct3d;
    cr_assert_eq(Direct3DCreate9Ex(D3D_SDK_VERSION, &direct3d), D3D_OK);
    open_device((IDirect3D9 *)direct3d, D3DCREATE_HARDWARE_VERTEXPROCESSING, rig_parameters());
}

void rig_open(void) { rig_open_with(D3DCREATE_HARDWARE_VERTEXPROCESSING, rig_parameters()); }

void rig_close(void) {
    if (rig_release(rig) != 0 || rig_release(rig_direct3d) != 0) abort(); /* Criterion ignores assertions here */
}

void rig_expect(HRESULT expected, HRESULT got, const char *file, int line) {
    if (got != expected)
        cr_assert_fail("%s:%d: got %#x, not %#x; the last refusal was \"%s\"", file, line, (UINT)got, (UINT)expected,
                       gr_d3d9_device_message(rig));
}

bool rig_said(const char *text) { return strstr(gr_d3d9_device_message(rig), text) != NULL; }

ULONG rig_release(void *object) { return IUnknown_Release((IUnknown *)object); }

ULONG rig_references(void *object) {
    IUnknown_AddRef((IUnknown *)object);
    return rig_release(object);
}

IDirect3DTexture9 *rig_texture(UINT size, UINT levels, DWORD usage, D3DFORMAT format, D3DPOOL pool) {
    IDirect3DTexture9 *texture;
    OK(CreateTexture, rig, size, size, levels, usage, format, pool, &texture, NULL);
    return texture;
}

IDirect3DSurface9 *rig_plain(UINT width, UINT height, D3DFORMAT format, D3DPOOL pool) {
    IDirect3DSurface9 *surface;
    OK(CreateOffscreenPlainSurface, rig, width, height, format, pool, &surface, NULL);
    return surface;
}

IDirect3DSurface9 *rig_target(UINT width, UINT height, D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample) {
    IDirect3DSurface9 *surface;
    OK(CreateRenderTarget, rig, width, height, format, multisample, 0, FALSE, &surface, NULL);
    return surface;
}

IDirect3DVertexBuffer9 *rig_vertices(UINT size, D3DPOOL pool) {
    IDirect3DVertexBuffer9 *buffer;
    OK(CreateVertexBuffer, rig, size, 0, 0, pool, &buffer, NULL);
    return buffer;
}

DWORD rig_state(D3DRENDERSTATETYPE state) {
    DWORD value;
    OK(GetRenderState, rig, state, &value);
    return value;
}

void rig_paint(IDirect3DTexture9 *texture, UINT level, const RECT *rect, DWORD flags, D3DCOLOR color) {
    D3DSURFACE_DESC desc;
    D3DLOCKED_RECT locked;
    OK(GetLevelDesc, texture, level, &desc);
    OK(LockRect, texture, level, &locked, rect, flags);
    RECT area = rect ? *rect : (RECT){0, 0, desc.Width, desc.Height};
    for (LONG y = 0; y < area.bottom - area.top; y++)
        for (LONG x = 0; x < area.right - area.left; x++) ((D3DCOLOR *)locked.pBits)[y * locked.Pitch / 4 + x] = color;
    OK(UnlockRect, texture, level);
}

D3DCOLOR rig_pixel(IDirect3DSurface9 *surface, UINT x, UINT y) {
    if (surface)
        CALL(AddRef, surface);
    else
        OK(GetBackBuffer, rig, 0, 0, D3DBACKBUFFER_TYPE_MONO, &surface);
    D3DSURFACE_DESC desc;
    D3DLOCKED_RECT locked;
    OK(GetDesc, surface, &desc);
    IDirect3DSurface9 *copy = rig_plain(desc.Width, desc.Height, desc.Format, D3DPOOL_SYSTEMMEM);
    OK(GetRenderTargetData, rig, surface, copy);
    OK(LockRect, copy, &locked, NULL, D3DLOCK_READONLY);
    D3DCOLOR color = ((D3DCOLOR *)locked.pBits)[y * locked.Pitch / 4 + x];
    rig_release(copy);
    rig_release(surface);
    return color;
}

void rig_show(void *texture, UINT width) {
    float right = (float)width - 0.5f, bottom = RIG_HEIGHT - 0.5f;
    const float quad[4][6] = {{-0.5f, -0.5f, 0, 1, 0, 0},
                              {right, -0.5f, 0, 1, 1, 0},
                              {-0.5f, bottom, 0, 1, 0, 1},
                              {right, bottom, 0, 1, 1, 1}};
    OK(SetTexture, rig, 0, texture);
    OK(SetFVF, rig, D3DFVF_XYZRHW | D3DFVF_TEX1);
    OK(DrawPrimitiveUP, rig, D3DPT_TRIANGLESTRIP, 2, quad, sizeof *quad);
}
