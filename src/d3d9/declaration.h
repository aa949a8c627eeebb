/* IDirect3DVertexDeclaration9. An FVF code is a name for a declaration that the device makes and keeps. */
#ifndef GR_D3D9_DECLARATION_H
#define GR_D3D9_DECLARATION_H

#include "d3d9/device.h"

typedef struct gr_d3d9_declaration {
    gr_d3d9_object object;
    struct gr_d3d9_declaration *next; /* in the device's list of those made from FVF codes */
    DWORD fvf;                        /* what GetFVF gives */
    gr_d3d9_layout layout;
    UINT count; /* with D3DDECL_END */
    D3DVERTEXELEMENT9 elements[];
} gr_d3d9_declaration;

/* NULL if out of memory. */
gr_d3d9_declaration *gr_d3d9_declaration_of_fvf(gr_d3d9_device *device, DWORD fvf);

void gr_d3d9_drop_fvf_declarations(gr_d3d9_device *device);

#endif
