/* What only a Windows program can see of d3d9.dll: windows, the display, GDI, stacks and the end of the process.
 * It loads the DLL as a game's engine would, and needs a desktop whose mode it may change. */
#include <d3d9.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__declspec(dllimport) void release_at_exit(IUnknown *object);

static int failures;
static IDirect3D9 *direct3d;
static IDirect3DDevice9 *device;
static HWND window;

static void expect(bool holds, const char *text, int line) {
    if (!holds) printf("%s:%d: not so: %s\n", __FILE__, line, text);
    failures += !holds;
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define GIVES(result, method, ...) EXPECT(device->lpVtbl->method(device, ##__VA_ARGS__) == (result))
#define OK(...) GIVES(D3D_OK, __VA_ARGS__)

static void pump(void) {
    for (MSG message; PeekMessageA(&message, NULL, 0, 0, PM_REMOVE);) DispatchMessageA(&message);
}

static D3DPRESENT_PARAMETERS parameters_of(UINT width, UINT height, BOOL windowed) {
    return (D3DPRESENT_PARAMETERS){.BackBufferWidth = width,
                                   .BackBufferHeight = height,
                                   .BackBufferFormat = D3DFMT_X8R8G8B8,
                                   .SwapEffect = D3DSWAPEFFECT_COPY,
                                   .Windowed = windowed,
                                   .Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER};
}

static void open_device(D3DPRESENT_PARAMETERS parameters, DWORD flags) {
    if (FAILED(IDirect3D9_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, window, D3DCREATE_HARDWARE_VERTEXPROCESSING | flags,
                                       &parameters, &device))) {
        puts("CreateDevice failed");
        exit(1);
    }
    pump();
}

static void close_device(void) {
    EXPECT(IDirect3DDevice9_Release(device) == 0);
    device = NULL;
}

static COLORREF seen(HDC dc, int x, int y) {
    COLORREF color = GetPixel(dc, x, y);
    ReleaseDC(window, dc);
    return color;
}

/* Red, with the top left quarter of a 16 by 16 corner blue. */
static void paint(void) {
    OK(Clear, 0, NULL, D3DCLEAR_TARGET, 0xff0000, 1, 0);
    OK(Clear, 1, &(D3DRECT){0, 0, 8, 8}, D3DCLEAR_TARGET, 0x0000ff, 1, 0);
}

static void frames_reach_the_window(D3DFORMAT format) {
    D3DPRESENT_PARAMETERS parameters = parameters_of(16, 16, TRUE);
    parameters.BackBufferFormat = format;
    open_device(parameters, 0);
    paint();
    OK(Present, NULL, NULL, NULL, NULL);
    EXPECT(seen(GetDC(window), 40, 40) == RGB(0, 0, 255));
    EXPECT(seen(GetDC(window), 40, 130) == RGB(255, 0, 0));
    OK(Present, &(RECT){0, 0, 4, 4}, &(RECT){30, 120, 50, 140}, NULL, NULL);
    EXPECT(seen(GetDC(window), 40, 130) == RGB(0, 0, 255));
    EXPECT(seen(GetDC(window), 60, 130) == RGB(255, 0, 0));
    close_device();
}

static void front_buffer_is_where_the_window_is(void) {
    open_device(parameters_of(16, 16, TRUE), 0);
    paint();
    OK(Present, NULL, NULL, NULL, NULL);
    IDirect3DSurface9 *desktop;
    OK(CreateOffscreenPlainSurface, 1024, 768, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, &desktop, NULL);
    OK(GetFrontBufferData, 0, desktop);
    POINT corner = {0, 0};
    ClientToScreen(window, &corner);
    HDC dc = NULL;
    EXPECT(IDirect3DSurface9_GetDC(desktop, &dc) == D3D_OK);
    EXPECT(GetPixel(dc, corner.x + 7, corner.y + 7) == RGB(0, 0, 255));
    EXPECT(GetPixel(dc, corner.x + 8, corner.y + 7) == RGB(255, 0, 0));
    EXPECT(IDirect3DSurface9_ReleaseDC(desktop, dc) == D3D_OK);
    IDirect3DSurface9_Release(desktop);
    close_device();
}

static void gdi_draws_in_the_back_buffer(void) {
    open_device(parameters_of(16, 16, TRUE), 0);
    paint();
    IDirect3DSurface9 *back;
    OK(GetBackBuffer, 0, 0, D3DBACKBUFFER_TYPE_MONO, &back);
    HDC dc = NULL;
    D3DLOCKED_RECT locked;
    EXPECT(IDirect3DSurface9_GetDC(back, &dc) == D3D_OK);
    EXPECT(IDirect3DSurface9_LockRect(back, &locked, NULL, 0) == D3DERR_INVALIDCALL);
    PatBlt(dc, 0, 8, 16, 8, WHITENESS);
    EXPECT(IDirect3DSurface9_ReleaseDC(back, dc) == D3D_OK);
    IDirect3DSurface9_Release(back);
    OK(Present, NULL, NULL, NULL, NULL);
    EXPECT(seen(GetDC(window), 40, 40) == RGB(0, 0, 255));
    EXPECT(seen(GetDC(window), 40, 130) == RGB(255, 255, 255));
    close_device();
}

static void full_screen_is_taken_lost_and_given_back(void) {
    int desktop_width = GetSystemMetrics(SM_CXSCREEN);
    LONG_PTR procedure = GetWindowLongPtrA(window, GWLP_WNDPROC);
    D3DPRESENT_PARAMETERS parameters = parameters_of(640, 480, FALSE);
    open_device(parameters, 0);
    EXPECT(GetSystemMetrics(SM_CXSCREEN) == 640);
    D3DGAMMARAMP half;
    for (int i = 0; i < 256; i++) half.red[i] = half.green[i] = half.blue[i] = (WORD)(i << 7);
    IDirect3DDevice9_SetGammaRamp(device, 0, 0, &half);
    paint();
    OK(Present, NULL, NULL, NULL, NULL);
    EXPECT(seen(GetWindowDC(window), 320, 240) == RGB(127, 0, 0));

    SetForegroundWindow(GetDesktopWindow());
    EXPECT(GetSystemMetrics(SM_CXSCREEN) == desktop_width && IsIconic(window));
    GIVES(D3DERR_DEVICELOST, Present, NULL, NULL, NULL, NULL);
    GIVES(D3DERR_DEVICELOST, Reset, &parameters);
    ShowWindow(window, SW_RESTORE);
    SetForegroundWindow(window);
    GIVES(D3DERR_DEVICENOTRESET, TestCooperativeLevel);
    OK(Reset, &parameters);
    EXPECT(GetSystemMetrics(SM_CXSCREEN) == 640);
    close_device();
    EXPECT(GetSystemMetrics(SM_CXSCREEN) == desktop_width);
    EXPECT(GetWindowLongPtrA(window, GWLP_WNDPROC) == procedure);
}

static uint16_t x87_after_creation(DWORD flags) {
    uint16_t control = 0x0f7f; /* extended precision, rounding to zero */
    __asm__ volatile("fldcw %0" : : "m"(control));
    open_device(parameters_of(16, 16, TRUE), flags);
    __asm__ volatile("fnstcw %0; fninit" : "=m"(control));
    close_device();
    return control;
}

/* Lit and textured, and finished by the Present. */
static void draw_frame(void) {
    static const float quad[4][8] = {{-1, -1, 0.5f, 0, 0, -1, 0, 0},
                                     {-1, 1, 0.5f, 0, 0, -1, 0, 40},
                                     {1, -1, 0.5f, 0, 0, -1, 9, 0},
                                     {1, 1, 0.5f, 0, 0, -1, 9, 40}};
    IDirect3DTexture9 *texture;
    OK(CreateTexture, 64, 64, 0, 0, D3DFMT_DXT5, D3DPOOL_MANAGED, &texture, NULL);
    OK(SetTexture, 0, (IDirect3DBaseTexture9 *)texture);
    IDirect3DTexture9_Release(texture);
    OK(SetSamplerState, 0, D3DSAMP_MINFILTER, D3DTEXF_ANISOTROPIC);
    OK(SetSamplerState, 0, D3DSAMP_MIPFILTER, D3DTEXF_LINEAR);
    OK(SetSamplerState, 0, D3DSAMP_MAXANISOTROPY, 16);
    OK(LightEnable, 0, TRUE);
    OK(SetFVF, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1);
    paint();
    OK(BeginScene);
    OK(DrawPrimitiveUP, D3DPT_TRIANGLESTRIP, 2, quad, sizeof *quad);
    OK(EndScene);
    OK(Present, NULL, NULL, NULL, NULL);
    EXPECT(seen(GetDC(window), 40, 130) == RGB(0, 0, 0));
}

/* Fills the stack below the caller with a pattern, or finds how much of that has been written over. */
static __attribute__((noinline)) size_t probe_stack(bool fill) {
    enum { SIZE = 512 << 10, PATTERN = 0xa5 };
    uint8_t below[SIZE];
    if (fill) memset(below, PATTERN, SIZE);
    __asm__ volatile("" : "+m"(below));
    size_t untouched = 0;
    while (untouched < SIZE && below[untouched] == PATTERN) untouched++;
    return SIZE - untouched;
}

static void a_frame_fits_a_small_stack(void) {
    _putenv("GOLDRAST_THREADS=1");
    open_device(parameters_of(256, 256, TRUE), 0);
    _putenv("GOLDRAST_THREADS=4");
    probe_stack(true);
    draw_frame();
    size_t used = probe_stack(false);
    printf("a frame used %u KB of the caller's stack\n", (unsigned)(used >> 10));
    EXPECT(used < 100 << 10);
    close_device();
}

int main(void) {
    HMODULE dll = LoadLibraryA("d3d9.dll");
    IDirect3D9 *(WINAPI * create)(UINT) = (void *)GetProcAddress(dll, "Direct3DCreate9");
    RegisterClassA(&(WNDCLASSA){.lpfnWndProc = DefWindowProcA, .lpszClassName = "game"});
    window = CreateWindowA("game", "game", WS_OVERLAPPEDWINDOW | WS_VISIBLE, 50, 60, 200, 200, NULL, NULL, NULL, NULL);
    if (!create || !window || !(direct3d = create(D3D_SDK_VERSION))) {
        puts("there is no d3d9.dll, or no desktop");
        return 1;
    }
    frames_reach_the_window(D3DFMT_X8R8G8B8);
    frames_reach_the_window(D3DFMT_R5G6B5);
    front_buffer_is_where_the_window_is();
    gdi_draws_in_the_back_buffer();
    a_frame_fits_a_small_stack();
    EXPECT(x87_after_creation(0) == (sizeof(void *) == 4 ? 0x007f : 0x0f7f));
    EXPECT(x87_after_creation(D3DCREATE_FPU_PRESERVE) == 0x0f7f);
    full_screen_is_taken_lost_and_given_back();

    /* A device outlives FreeLibrary, and the process ends while its threads wait for work. */
    open_device(parameters_of(256, 256, TRUE), 0);
    FreeLibrary(dll);
    draw_frame();
    release_at_exit((IUnknown *)device);
    return failures != 0;
}
