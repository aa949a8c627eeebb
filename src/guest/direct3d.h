/* What the bridge knows of Direct3D 9 beyond the method table. */
#ifndef GR_GUEST_DIRECT3D_H
#define GR_GUEST_DIRECT3D_H

#include "guest/bridge.h"

#include <d3d9.h>

/* methods.c */

extern const gr_guest_class gr_guest_d3d9, gr_guest_IDirect3D9, gr_guest_IDirect3D9Ex, gr_guest_IDirect3DDevice9,
    gr_guest_IDirect3DDevice9Ex, gr_guest_IDirect3DSwapChain9, gr_guest_IDirect3DSwapChain9Ex,
    gr_guest_IDirect3DResource9, gr_guest_IDirect3DSurface9, gr_guest_IDirect3DVolume9, gr_guest_IDirect3DBaseTexture9,
    gr_guest_IDirect3DTexture9, gr_guest_IDirect3DCubeTexture9, gr_guest_IDirect3DVolumeTexture9,
    gr_guest_IDirect3DVertexBuffer9, gr_guest_IDirect3DIndexBuffer9, gr_guest_IDirect3DVertexDeclaration9,
    gr_guest_IDirect3DVertexShader9, gr_guest_IDirect3DPixelShader9, gr_guest_IDirect3DStateBlock9,
    gr_guest_IDirect3DQuery9;

/* lifetime.c */

typedef struct gr_guest_identity {
    const gr_guest_class *type;
    void *owner; /* the texture that it is a level of, or NULL */
    bool is_direct3d;
} gr_guest_identity;

/* What an object really is, which a method gave out as `type`. */
gr_guest_identity gr_guest_identify(const gr_guest_frame *frame, void *host, const gr_guest_class *type);

/* Has the entry of a Direct3D object forgotten when the object goes. */
void gr_guest_watch(gr_guest *guest, gr_guest_entry *entry);

/* Frees an object's private data, through which it could keep itself alive. That may free any entry. */
void gr_guest_break_cycles(gr_guest *guest, gr_guest_entry *entry);

/* Cuts an object's ties to the bridge and to guest memory. */
void gr_guest_leave_to_host(gr_guest_entry *entry);

void gr_guest_get_private_data(gr_guest_frame *frame);
extern const gr_guest_kind gr_guest_private_data, gr_guest_resources;

/* locks.c */

extern const gr_guest_kind gr_guest_locked_bytes, gr_guest_locked_rect, gr_guest_locked_box, gr_guest_shared_handle;
void gr_guest_before_unlock(gr_guest_frame *frame);
void gr_guest_recall_memory(gr_guest_entry *entry);

/* structures.c */

extern const gr_guest_kind gr_guest_parameters, gr_guest_chain_parameters, gr_guest_creation, gr_guest_identifier,
    gr_guest_statistics, gr_guest_text;

/* lengths.c */

extern const gr_guest_kind gr_guest_tokens, gr_guest_function, gr_guest_elements, gr_guest_declaration,
    gr_guest_vertices, gr_guest_indices, gr_guest_indexed_vertices, gr_guest_region;
void gr_guest_create_shader(gr_guest_frame *frame, bool pixel);

#endif
