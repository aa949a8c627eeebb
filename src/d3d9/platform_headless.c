/* No display: a fixed list of modes, and windows that are all alike and show nothing. */
#include "d3d9/platform.h"

#include "base/util.h"

#ifndef _WIN32

enum { REFRESH_RATE = 60 };

static const struct {
    UINT width, height;
} sizes[] = {{640, 480},  {800, 600},  {1024, 768},  {1280, 720},  {1280, 800},  {1280, 1024}, {1366, 768},
             {1440, 900}, {1600, 900}, {1600, 1200}, {1920, 1080}, {1920, 1200}, {2560, 1440}, {3840, 2160}};

void gr_d3d9_platform_start(DWORD behavior) { (void)behavior; }

bool gr_d3d9_platform_exiting(void) { return false; }

void gr_d3d9_platform_log(const char *message) { (void)message; }

D3DDISPLAYMODE gr_d3d9_platform_desktop_mode(void) {
    return (D3DDISPLAYMODE){1920, 1080, REFRESH_RATE, D3DFMT_X8R8G8B8};
}

void gr_d3d9_platform_list_modes(gr_d3d9_modes *modes) {
    modes->count = GR_COUNT_OF(sizes);
    for (UINT i = 0; i < modes->count; i++)
        modes->list[i] = (D3DDISPLAYMODE){sizes[i].width, sizes[i].height, REFRESH_RATE, D3DFMT_X8R8G8B8};
}

HMONITOR gr_d3d9_platform_monitor(void) { return NULL; }

gr_rect gr_d3d9_platform_window_area(HWND window) {
    (void)window;
    return (gr_rect){0, 0, sizes[0].width, sizes[0].height};
}

bool gr_d3d9_platform_is_visible(HWND window) {
    (void)window;
    return false;
}

void gr_d3d9_platform_show(gr_d3d9_picture picture, HWND window, const RECT *destination, bool full_screen) {
    (void)picture, (void)window, (void)destination, (void)full_screen;
}

void gr_d3d9_screen_take(gr_d3d9_screen *screen, HWND focus, HWND window, D3DDISPLAYMODE mode) {
    screen->full = true;
    screen->focus = focus;
    screen->window = window;
    screen->mode = mode;
}

void gr_d3d9_screen_leave(gr_d3d9_screen *screen) { screen->full = false; }
void gr_d3d9_screen_raise(gr_d3d9_screen *screen) { screen->raised = true; }

bool gr_d3d9_platform_create_cursor(gr_d3d9_picture picture, UINT hot_x, UINT hot_y, HANDLE *cursor) {
    (void)picture, (void)hot_x, (void)hot_y;
    *cursor = NULL;
    return true;
}

void gr_d3d9_platform_destroy_cursor(HANDLE cursor) { (void)cursor; }
void gr_d3d9_platform_set_cursor(HANDLE cursor) { (void)cursor; }
void gr_d3d9_platform_move_cursor(int x, int y) { (void)x, (void)y; }

HRESULT gr_d3d9_platform_create_dc(D3DFORMAT format, UINT width, UINT height, D3DLOCKED_RECT memory, gr_d3d9_dc *dc) {
    (void)format, (void)width, (void)height, (void)memory, (void)dc;
    return E_NOTIMPL;
}

void gr_d3d9_platform_destroy_dc(gr_d3d9_dc dc) { (void)dc; }

#endif
