/* Windows: the process, the primary monitor's modes, and drawing through GDI. */
#include "d3d9/platform.h"

#ifdef _WIN32

#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>

typedef void any_function(void);

/* For functions that mingw-w64's headers or import libraries lack. */
static any_function *system_function(const WCHAR *module, const char *name) {
    return (any_function *)GetProcAddress(GetModuleHandleW(module), name);
}

/* Direct3D leaves a 32-bit thread's x87 in single precision, rounding to nearest, with no traps. Games depend on it. */
static void set_up_x87(void) {
#ifdef __i386__
    enum { TRAP_MASKS = 0x3f, PRECISION_AND_ROUNDING = 0xf00 };
    uint16_t control;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    control = (uint16_t)((control & ~PRECISION_AND_ROUNDING) | TRAP_MASKS);
    __asm__ volatile("fldcw %0" : : "m"(control));
#endif
}

/* A device's threads and its window procedure may outlive FreeLibrary, so their code stays loaded for good. */
void gr_d3d9_platform_start(DWORD behavior) {
    static const WCHAR inside_module[] = L"";
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, inside_module, &module);
    if (!(behavior & D3DCREATE_FPU_PRESERVE)) set_up_x87();
}

bool gr_d3d9_platform_exiting(void) {
    BOOLEAN(WINAPI * in_progress)
    (void) = (BOOLEAN(WINAPI *)(void))system_function(L"ntdll", "RtlDllShutdownInProgress");
    return in_progress && in_progress();
}

void gr_d3d9_platform_log(const char *message) {
    char line[640];
    (void)snprintf(line, sizeof line, "goldrast: %s\n", message);
    OutputDebugStringA(line);
}

/* Frequencies of 0 and 1 stand for the hardware's default. */
static D3DDISPLAYMODE mode_of(const DEVMODEW *mode, D3DFORMAT format) {
    UINT rate = mode->dmDisplayFrequency > 1 ? mode->dmDisplayFrequency : 60;
    return (D3DDISPLAYMODE){mode->dmPelsWidth, mode->dmPelsHeight, rate, format};
}

D3DDISPLAYMODE gr_d3d9_platform_desktop_mode(void) {
    DEVMODEW mode = {.dmSize = sizeof mode};
    if (!EnumDisplaySettingsW(NULL, ENUM_CURRENT_SETTINGS, &mode) || !mode.dmPelsWidth)
        mode = (DEVMODEW){.dmPelsWidth = 1024, .dmPelsHeight = 768}; /* there is no display */
    return mode_of(&mode, mode.dmBitsPerPel == 16 ? D3DFMT_R5G6B5 : D3DFMT_X8R8G8B8);
}

static uint64_t rank(const D3DDISPLAYMODE *mode) {
    return (uint64_t)mode->Width << 40 | (uint64_t)mode->Height << 20 | mode->RefreshRate;
}

/* Keeps the list in order and without repeats. */
static void insert_mode(gr_d3d9_modes *modes, D3DDISPLAYMODE mode) {
    UINT at = 0;
    while (at < modes->count && rank(&modes->list[at]) < rank(&mode)) at++;
    if (modes->count == GR_COUNT_OF(modes->list) || (at < modes->count && rank(&modes->list[at]) == rank(&mode)))
        return;
    memmove(&modes->list[at + 1], &modes->list[at], (modes->count++ - at) * sizeof mode);
    modes->list[at] = mode;
}

void gr_d3d9_platform_list_modes(gr_d3d9_modes *modes) {
    modes->count = 0;
    insert_mode(modes, gr_d3d9_platform_desktop_mode());
    DEVMODEW mode = {.dmSize = sizeof mode};
    for (DWORD i = 0; EnumDisplaySettingsW(NULL, i, &mode); i++)
        if (mode.dmBitsPerPel == 32) insert_mode(modes, mode_of(&mode, D3DFMT_X8R8G8B8));
}

HMONITOR gr_d3d9_platform_monitor(void) { return MonitorFromPoint((POINT){0, 0}, MONITOR_DEFAULTTOPRIMARY); }

/* Direct3D gives a window with no inside, such as a minimised one, a back buffer of 8 by 8. */
gr_rect gr_d3d9_platform_window_area(HWND window) {
    RECT inside;
    POINT corner = {0, 0};
    if (!GetClientRect(window, &inside)) return (gr_rect){0, 0, 640, 480}; /* no window, as on other systems */
    ClientToScreen(window, &corner);
    return (gr_rect){corner.x, corner.y, inside.right > 0 ? (uint32_t)inside.right : 8,
                     inside.bottom > 0 ? (uint32_t)inside.bottom : 8};
}

bool gr_d3d9_platform_is_visible(HWND window) { return window && IsWindowVisible(window) && !IsIconic(window); }

void gr_d3d9_platform_show(gr_d3d9_picture picture, HWND window, const RECT *destination, bool full_screen) {
    RECT area;
    if (!(full_screen ? GetWindowRect(window, &area) : GetClientRect(window, &area))) return;
    OffsetRect(&area, -area.left, -area.top);
    if (destination) area = *destination;
    HDC dc = GetDCEx(window, NULL, DCX_CACHE | DCX_CLIPSIBLINGS | (full_screen ? DCX_WINDOW : DCX_CLIPCHILDREN));
    if (!dc) return;
    int width = (int)picture.width, height = (int)picture.height;
    BITMAPINFO info = {
        .bmiHeader = {
            .biSize = sizeof info.bmiHeader, .biWidth = width, .biHeight = -height, .biPlanes = 1, .biBitCount = 32}};
    SetStretchBltMode(dc, COLORONCOLOR);
    StretchDIBits(dc, area.left, area.top, area.right - area.left, area.bottom - area.top, 0, 0, width, height,
                  picture.pixels, &info, DIB_RGB_COLORS, SRCCOPY);
    ReleaseDC(window, dc);
}

/* Windows goes by alpha unless all of it is zero. The mask then keeps the cursor transparent. */
bool gr_d3d9_platform_create_cursor(gr_d3d9_picture picture, UINT hot_x, UINT hot_y, HANDLE *cursor) {
    size_t row = (picture.width + 15) / 16 * 2;
    uint8_t *mask = calloc(row, picture.height);
    if (!mask) return false;
    for (size_t y = 0; y < picture.height; y++) {
        for (size_t x = 0; x < picture.width; x++) {
            D3DCOLOR *pixel = &picture.pixels[y * picture.width + x];
            if (*pixel >> 24) continue;
            *pixel = 0;
            mask[y * row + x / 8] |= (uint8_t)(0x80 >> x % 8);
        }
    }
    int width = (int)picture.width, height = (int)picture.height;
    ICONINFO icon = {FALSE, hot_x, hot_y, CreateBitmap(width, height, 1, 1, mask),
                     CreateBitmap(width, height, 1, 32, picture.pixels)};
    *cursor = icon.hbmMask && icon.hbmColor ? CreateIconIndirect(&icon) : NULL;
    DeleteObject(icon.hbmMask);
    DeleteObject(icon.hbmColor);
    free(mask);
    return *cursor != NULL;
}

void gr_d3d9_platform_destroy_cursor(HANDLE cursor) {
    if (cursor) DestroyCursor(cursor);
}

void gr_d3d9_platform_set_cursor(HANDLE cursor) { SetCursor(cursor); }

/* Programs call this for each WM_MOUSEMOVE, and moving to the same place would send another. */
void gr_d3d9_platform_move_cursor(int x, int y) {
    POINT now;
    if (!GetCursorPos(&now) || now.x != x || now.y != y) SetCursorPos(x, y);
}

/* D3DKMT_CREATEDCFROMMEMORY. A gr_d3d9_dc is laid out as D3DKMT_DESTROYDCFROMMEMORY. */
typedef struct memory_dc {
    void *memory;
    D3DFORMAT format;
    UINT width, height, pitch;
    HDC compatible;
    PALETTEENTRY *palette;
    gr_d3d9_dc made;
} memory_dc;

static bool call_kernel_thunk(const char *name, void *argument) {
    LONG(WINAPI * thunk)(void *) = (LONG(WINAPI *)(void *))system_function(L"gdi32", name);
    return thunk && thunk(argument) == 0;
}

HRESULT gr_d3d9_platform_create_dc(D3DFORMAT format, UINT width, UINT height, D3DLOCKED_RECT memory, gr_d3d9_dc *dc) {
    memory_dc request = {memory.pBits, format, width, height, (UINT)memory.Pitch, CreateCompatibleDC(NULL), NULL, {0}};
    bool made = call_kernel_thunk("D3DKMTCreateDCFromMemory", &request);
    DeleteDC(request.compatible);
    if (made) *dc = request.made;
    return made ? D3D_OK : E_FAIL;
}

void gr_d3d9_platform_destroy_dc(gr_d3d9_dc dc) {
    GdiFlush();
    call_kernel_thunk("D3DKMTDestroyDCFromMemory", &dc);
}

#endif
