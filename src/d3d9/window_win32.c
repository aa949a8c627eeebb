/* Windows: going full-screen, and following the focus through the focus window's procedure.
 *
 * Direct3D requires CreateDevice, Reset and the last Release on the focus window's thread, so the screen cannot go
 * away while another thread is in the procedure. */
#include "d3d9/platform.h"

#ifdef _WIN32

/* Properties of a hooked window. The first stays for as long as our procedure is in the window's chain. */
static const WCHAR previous_property[] = L"goldrast.procedure";
static const WCHAR screen_property[] = L"goldrast.screen";

static UINT refit_message(void) { return RegisterWindowMessageW(L"goldrast.refit"); }

static bool is_display_in(D3DDISPLAYMODE mode) {
    D3DDISPLAYMODE now = gr_d3d9_platform_desktop_mode();
    return now.Width == mode.Width && now.Height == mode.Height &&
           (!mode.RefreshRate || now.RefreshRate == mode.RefreshRate);
}

/* The depth is left alone, since GDI converts. If the display refuses, frames are stretched to the mode it has. */
static void set_mode(gr_d3d9_screen *screen) {
    DEVMODEW mode = {.dmSize = sizeof mode,
                     .dmFields = DM_PELSWIDTH | DM_PELSHEIGHT | (screen->mode.RefreshRate ? DM_DISPLAYFREQUENCY : 0),
                     .dmPelsWidth = screen->mode.Width,
                     .dmPelsHeight = screen->mode.Height,
                     .dmDisplayFrequency = screen->mode.RefreshRate};
    if (!is_display_in(screen->mode)) ChangeDisplaySettingsW(&mode, CDS_FULLSCREEN);
    screen->mode = gr_d3d9_platform_desktop_mode();
}

/* To the user's own settings, whatever the mode was when the display was taken. */
static void restore_mode(void) { ChangeDisplaySettingsW(NULL, 0); }

/* The window keeps its styles. */
static void fit_window(const gr_d3d9_screen *screen) {
    if (screen->keeps_windows) return;
    SetWindowPos(screen->window, NULL, 0, 0, (int)screen->mode.Width, (int)screen->mode.Height,
                 SWP_NOACTIVATE | SWP_NOZORDER);
}

static void occupy_display(gr_d3d9_screen *screen) {
    set_mode(screen);
    if (!screen->keeps_windows && IsIconic(screen->window)) ShowWindow(screen->window, SW_SHOWNOACTIVATE);
    fit_window(screen);
    screen->disturbed = false;
}

static void raise_window(gr_d3d9_screen *screen) {
    screen->raised = true;
    if (screen->keeps_windows) return;
    if (!IsWindowVisible(screen->window)) ShowWindow(screen->window, SW_SHOW);
    SetWindowPos(screen->window, HWND_TOPMOST, 0, 0, 0, 0, SWP_NOACTIVATE | SWP_NOMOVE | SWP_NOSIZE);
}

static void deactivate(gr_d3d9_screen *screen) {
    restore_mode();
    if (!screen->keeps_windows && IsWindowVisible(screen->window)) ShowWindow(screen->window, SW_MINIMIZE);
    screen->disturbed = true;
    screen->inactive = true;
}

/* Only Direct3D 9Ex takes the display back by itself; otherwise that waits for Reset. */
static void reactivate(gr_d3d9_screen *screen) {
    if (screen->ex)
        occupy_display(screen);
    else
        fit_window(screen);
    screen->inactive = false;
}

/* The first move after Reset is undone, once the program is back in its message loop. */
static void notice_move(gr_d3d9_screen *screen, HWND window, const WINDOWPOS *to) {
    bool fits = !to->x && !to->y && to->cx == (int)screen->mode.Width && to->cy == (int)screen->mode.Height;
    bool still = to->flags & SWP_NOMOVE && to->flags & SWP_NOSIZE;
    if (window != screen->window || !screen->may_refit || fits || still) return;
    screen->may_refit = false;
    PostMessageW(window, refit_message(), 0, 0);
}

static void observe(gr_d3d9_screen *screen, HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    screen->changing = true;
    if (message == WM_ACTIVATEAPP && wparam && screen->inactive)
        reactivate(screen);
    else if (message == WM_ACTIVATEAPP && !wparam && !screen->inactive)
        deactivate(screen);
    else if (message == WM_DISPLAYCHANGE && !is_display_in(screen->mode))
        screen->disturbed = true;
    else if (message == WM_WINDOWPOSCHANGED)
        notice_move(screen, window, (const WINDOWPOS *)lparam);
    else if (message >= MAXINTATOM && message == refit_message() && !screen->inactive && !IsIconic(window))
        fit_window(screen);
    screen->changing = false;
}

/* The program hears nothing of what we do to its focus window, except that the display has changed. */
static LRESULT hooked(bool wide, HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    WNDPROC previous = (WNDPROC)(uintptr_t)GetPropW(window, previous_property);
    WNDPROC standard = wide ? DefWindowProcW : DefWindowProcA;
    gr_d3d9_screen *screen = GetPropW(window, screen_property);
    if (!previous || (screen && screen->changing && message != WM_DISPLAYCHANGE))
        return standard(window, message, wparam, lparam);
    if (screen && !screen->changing) observe(screen, window, message, wparam, lparam);
    if (screen && message == WM_SYSCOMMAND && (wparam & 0xfff0) == SC_RESTORE)
        standard(window, message, wparam, lparam);
    return (wide ? CallWindowProcW : CallWindowProcA)(previous, window, message, wparam, lparam);
}

static LRESULT CALLBACK hooked_wide(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    return hooked(true, window, message, wparam, lparam);
}

static LRESULT CALLBACK hooked_narrow(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    return hooked(false, window, message, wparam, lparam);
}

/* In the window's own character set, which the other call would change. */
static LONG_PTR get_procedure(HWND window) {
    return (IsWindowUnicode(window) ? GetWindowLongPtrW : GetWindowLongPtrA)(window, GWLP_WNDPROC);
}

static void set_procedure(HWND window, LONG_PTR procedure) {
    (IsWindowUnicode(window) ? SetWindowLongPtrW : SetWindowLongPtrA)(window, GWLP_WNDPROC, procedure);
}

static LONG_PTR our_procedure(HWND window) { return (LONG_PTR)(IsWindowUnicode(window) ? hooked_wide : hooked_narrow); }

static void hook(gr_d3d9_screen *screen) {
    HWND window = screen->focus;
    DWORD process = 0;
    GetWindowThreadProcessId(window, &process);
    if (process != GetCurrentProcessId() || !SetPropW(window, screen_property, screen)) return;
    if (!GetPropW(window, previous_property) && SetPropW(window, previous_property, (HANDLE)get_procedure(window)))
        set_procedure(window, our_procedure(window));
}

/* If the program has put a procedure of its own in front of ours, ours stays and passes everything on. */
static void unhook(const gr_d3d9_screen *screen) {
    HWND window = screen->focus;
    if (GetPropW(window, screen_property) != screen) return;
    RemovePropW(window, screen_property);
    if (get_procedure(window) != our_procedure(window)) return;
    set_procedure(window, (LONG_PTR)GetPropW(window, previous_property));
    RemovePropW(window, previous_property);
}

static void activate(HWND window) { SetWindowPos(window, HWND_TOP, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE); }

/* Windows shows the window and makes it topmost if the program had the focus already, or if it is hidden and the
 * device is not an Ex one. Otherwise it shows frames with no help from the window, which we raise at Present. */
void gr_d3d9_screen_take(gr_d3d9_screen *screen, HWND focus, HWND window, D3DDISPLAYMODE mode) {
    if (!focus) focus = window;
    bool had_focus = screen->full ? !screen->inactive : GetForegroundWindow() == focus;
    if (!screen->full && !had_focus) activate(focus);
    screen->changing = true;
    if (screen->full && screen->focus != focus) unhook(screen);
    if (screen->inactive) activate(focus);
    screen->full = screen->may_refit = true;
    screen->raised = false;
    screen->focus = focus;
    screen->window = window;
    screen->mode = mode;
    hook(screen);
    occupy_display(screen);
    if (had_focus || (!screen->ex && !IsWindowVisible(window))) raise_window(screen);
    screen->inactive = false;
    screen->changing = false;
}

/* The window stays as it is: putting it back is the program's job. */
void gr_d3d9_screen_leave(gr_d3d9_screen *screen) {
    if (!screen->full) return;
    screen->changing = true;
    if (!screen->inactive) restore_mode();
    unhook(screen);
    screen->full = false;
    screen->inactive = false;
    screen->disturbed = false;
    screen->changing = false;
}

/* Any thread may present, and the window's own may be waiting for it, so this must not wait for that one. */
void gr_d3d9_screen_raise(gr_d3d9_screen *screen) {
    if (!screen->full || screen->raised || screen->keeps_windows || atomic_exchange(&screen->changing, true)) return;
    screen->raised = true;
    SetWindowPos(screen->window, HWND_TOPMOST, 0, 0, 0, 0,
                 SWP_ASYNCWINDOWPOS | SWP_SHOWWINDOW | SWP_NOACTIVATE | SWP_NOMOVE | SWP_NOSIZE);
    screen->changing = false;
}

#endif
