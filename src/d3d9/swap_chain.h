/* IDirect3DSwapChain9 and its Ex form. */
#ifndef GR_D3D9_SWAP_CHAIN_H
#define GR_D3D9_SWAP_CHAIN_H

#include "d3d9/surface.h"

typedef struct gr_d3d9_swap_chain {
    gr_d3d9_object object;
    D3DPRESENT_PARAMETERS parameters;
    gr_d3d9_surface *buffers[D3DPRESENT_BACK_BUFFERS_MAX_EX];
    gr_texture front; /* the last frame presented; none before the first */
    UINT present_count;
} gr_d3d9_swap_chain;

/* It has no buffers until it is configured. NULL if out of memory. */
gr_d3d9_swap_chain *gr_d3d9_swap_chain_create(gr_d3d9_device *device);

/* Validates the parameters, and fills in a size, format and count that were left zero. */
HRESULT gr_d3d9_complete_parameters(gr_d3d9_device *device, D3DPRESENT_PARAMETERS *parameters);

/* A back buffer or depth buffer to suit complete parameters. */
gr_d3d9_image_desc gr_d3d9_buffer_desc(const D3DPRESENT_PARAMETERS *parameters, D3DFORMAT format, DWORD usage);

/* Replaces the buffers to suit complete parameters. A failure changes nothing. */
HRESULT gr_d3d9_swap_chain_configure(gr_d3d9_swap_chain *chain, const D3DPRESENT_PARAMETERS *parameters);

/* The mode that the display has while the swap chain is shown. */
D3DDISPLAYMODE gr_d3d9_swap_chain_mode(const gr_d3d9_swap_chain *chain);

/* present.c */

HRESULT gr_d3d9_present(gr_d3d9_swap_chain *chain, const RECT *source, const RECT *destination, HWND window);
HRESULT gr_d3d9_read_front(gr_d3d9_swap_chain *chain, const gr_d3d9_surface *destination);

/* display.c */

/* Takes the display or gives it back, to suit the implicit swap chain. */
void gr_d3d9_update_screen(gr_d3d9_device *device);

/* Fails while the device is lost. */
HRESULT gr_d3d9_check_can_reset(gr_d3d9_device *device);

/* What TestCooperativeLevel and Present answer. */
HRESULT gr_d3d9_cooperative_level(const gr_d3d9_device *device);
HRESULT gr_d3d9_presentation_state(gr_d3d9_device *device);

#endif
