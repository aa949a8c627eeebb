/* IDirect3DVertexShader9 and IDirect3DPixelShader9, as a binding sees them. */
#ifndef GR_D3D9_SHADER_H
#define GR_D3D9_SHADER_H

#include "d3d9/device.h"

typedef struct gr_d3d9_shader {
    gr_d3d9_object object;
    gr_d3d9_bytecode *bytecode;
} gr_d3d9_shader;

/* CreateVertexShader or CreatePixelShader, which reads no more than `limit` tokens. */
HRESULT gr_d3d9_shader_create(gr_d3d9_device *device, gr_stage stage, const DWORD *code, size_t limit, void **out);

#endif
