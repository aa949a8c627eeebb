/* All that the front end knows of displays and windows. The *_win32.c files implement it for Windows, and
 * platform_headless.c for every other system. */
#ifndef GR_D3D9_PLATFORM_H
#define GR_D3D9_PLATFORM_H

#include <goldrast/resource.h>

#include <d3d9.h>
#include <stdatomic.h>

/* Readies the process and the calling thread for a device with these D3DCREATE_ flags. */
void gr_d3d9_platform_start(DWORD behavior);

/* Whether the system has already ended the other threads, so that waiting for one would never return. */
bool gr_d3d9_platform_exiting(void);

/* Tells a debugger, where there is a way to. */
void gr_d3d9_platform_log(const char *message);

/* The mode that the display has now. */
D3DDISPLAYMODE gr_d3d9_platform_desktop_mode(void);

/* From the smallest. Their formats mean nothing: each serves every format. */
typedef struct gr_d3d9_modes {
    UINT count;
    D3DDISPLAYMODE list[512];
} gr_d3d9_modes;

void gr_d3d9_platform_list_modes(gr_d3d9_modes *modes);

HMONITOR gr_d3d9_platform_monitor(void);

/* The inside of a window, in the desktop's coordinates. It is never empty. */
gr_rect gr_d3d9_platform_window_area(HWND window);

/* Rows of A8R8G8B8 from the top, with no padding. */
typedef struct gr_d3d9_picture {
    uint32_t width, height;
    D3DCOLOR *pixels;
} gr_d3d9_picture;

bool gr_d3d9_platform_is_visible(HWND window);

/* Stretches a picture over part of a window's inside, or with NULL over all of it. Full-screen, it also covers the
 * window's frame. */
void gr_d3d9_platform_show(gr_d3d9_picture picture, HWND window, const RECT *destination, bool full_screen);

/* A device's hold on the display. The focus window's procedure changes it too. */
typedef struct gr_d3d9_screen {
    bool ex, keeps_windows; /* the latter is D3DCREATE_NOWINDOWCHANGES */
    bool full;
    HWND focus, window;
    D3DDISPLAYMODE mode;
    bool raised;           /* the window has been shown above all others */
    bool may_refit;        /* the window has not yet been put back after a move */
    atomic_bool changing;  /* we are changing modes or windows, and so are inside any message that arrives */
    atomic_bool inactive;  /* another program has the display */
    atomic_bool disturbed; /* the display has left `mode` since the last Reset */
} gr_d3d9_screen;

/* Takes the display, or keeps it with another mode or window. */
void gr_d3d9_screen_take(gr_d3d9_screen *screen, HWND focus, HWND window, D3DDISPLAYMODE mode);

/* Gives the display back, if it was taken. */
void gr_d3d9_screen_leave(gr_d3d9_screen *screen);

/* Makes sure that a frame presented now is seen. */
void gr_d3d9_screen_raise(gr_d3d9_screen *screen);

/* The handle is NULL where there is no pointer to draw. False if out of memory. */
bool gr_d3d9_platform_create_cursor(gr_d3d9_picture picture, UINT hot_x, UINT hot_y, HANDLE *cursor);
void gr_d3d9_platform_destroy_cursor(HANDLE cursor);
void gr_d3d9_platform_set_cursor(HANDLE cursor); /* NULL hides the pointer */
void gr_d3d9_platform_move_cursor(int x, int y);

/* A GDI device context that draws straight into memory of ours. */
typedef struct gr_d3d9_dc {
    HDC handle;
    HANDLE bitmap;
} gr_d3d9_dc;

/* E_NOTIMPL where there is no GDI. */
HRESULT gr_d3d9_platform_create_dc(D3DFORMAT format, UINT width, UINT height, D3DLOCKED_RECT memory, gr_d3d9_dc *dc);
void gr_d3d9_platform_destroy_dc(gr_d3d9_dc dc);

#endif
