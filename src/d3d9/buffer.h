/* IDirect3DVertexBuffer9 and IDirect3DIndexBuffer9. The program locks `memory`, whose address never changes, and
 * a draw first copies what was locked to the core's buffer. */
#ifndef GR_D3D9_BUFFER_H
#define GR_D3D9_BUFFER_H

#include "d3d9/device.h"

typedef struct gr_d3d9_buffer {
    gr_d3d9_object object;
    gr_buffer buffer;
    uint8_t *memory;
    bool borrowed; /* `memory` was moved into a guest before the first lock returned, and is not ours to free */
    UINT size;
    DWORD usage, fvf;
    D3DFORMAT format;
    D3DPOOL pool;
    uint32_t locks;
    UINT dirty_start, dirty_end; /* the end is 0 if the copy is up to date */
} gr_d3d9_buffer;

/* Tells the buffer that these bytes of its memory change. */
static inline void gr_d3d9_buffer_touch(gr_d3d9_buffer *buffer, UINT start, UINT end) {
    buffer->dirty_start = buffer->dirty_end ? gr_min_u32(buffer->dirty_start, start) : start;
    buffer->dirty_end = gr_max_u32(buffer->dirty_end, end);
}

HRESULT gr_d3d9_buffer_upload(gr_d3d9_buffer *buffer);

/* Brings the core's buffer up to date, before it is read. Accepts NULL. */
static inline HRESULT gr_d3d9_buffer_prepare(gr_d3d9_object *object) {
    gr_d3d9_buffer *buffer = (gr_d3d9_buffer *)object;
    return buffer && buffer->dirty_end ? gr_d3d9_buffer_upload(buffer) : D3D_OK;
}

#endif
