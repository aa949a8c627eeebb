/* A DirectDraw object. It answers the questions that programs ask at start-up, and makes no surfaces. */
#ifndef GR_DDRAW_DRIVER_H
#define GR_DDRAW_DRIVER_H

#include "d3d9/direct3d.h"

#include <ddraw.h>

typedef struct gr_ddraw {
    IDirectDraw7 com;
    IDirectDraw first;                        /* the interface that DirectDrawCreate gives */
    atomic_uint references, first_references; /* as on Windows, each interface has its own count */
    atomic_uint holds;                        /* those, and enumerations under way */
    gr_d3d9_direct3d *direct3d;               /* has the modes, the identifier, the lock and the message */
    D3DDISPLAYMODE mode;                      /* from SetDisplayMode; Width is 0 for the desktop's */
    DWORD scan_line;
    bool in_blank;
} gr_ddraw;

extern const IDirectDraw7Vtbl gr_ddraw_methods;
extern const IDirectDrawVtbl gr_ddraw_first_methods;

/* Change one interface's count, and give its new value. */
ULONG gr_ddraw_hold(gr_ddraw *ddraw, atomic_uint *references);
ULONG gr_ddraw_drop(gr_ddraw *ddraw, atomic_uint *references);

#endif
