#include "kit.h"

#include "../assembler.h"
#include "../frame.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

IDirect3DDevice9 *device;

static const char *picture;

/* What the scene has made. */
typedef struct possession {
    struct possession *next;
    IUnknown *object;
    max_align_t bytes[];
} possession;

static possession *possessions;

void check(HRESULT result, const char *what) {
    if (SUCCEEDED(result)) return;
    fprintf(stderr, "%s is not written: %s failed with 0x%08lx. %s\n", picture, what, (unsigned long)(DWORD)result,
            frame_refusal(device));
    exit(2);
}

void *scratch(size_t bytes) {
    possession *p = calloc(1, sizeof *p + bytes);
    check(p ? S_OK : E_OUTOFMEMORY, "calloc");
    p->next = possessions;
    possessions = p;
    return p->bytes;
}

void *keep(void *object) {
    scratch(0);
    possessions->object = object;
    return object;
}

bool run_scene(void (*scene)(void), const char *path) {
    picture = path;
    for (DWORD i = 0; i < 4; i++) {
        set_filter(i, D3DTEXF_LINEAR);
        set_sampler(i, D3DSAMP_MIPFILTER, D3DTEXF_LINEAR);
    }
    set_light(0, (D3DLIGHT9){D3DLIGHT_DIRECTIONAL, color_value((vec3){0.85, 0.82, 0.75}), color_value((vec3){1, 1, 1}),
                             .Direction = to_d3d(scale(to_light, -1))});
    set_state(D3DRS_AMBIENT, 0x383c4c);
    set_state(D3DRS_NORMALIZENORMALS, TRUE);
    check(IDirect3DDevice9_BeginScene(device), "BeginScene");
    scene();
    check(IDirect3DDevice9_EndScene(device), "EndScene");
    bool saved = frame_save(device, path);

    while (possessions) {
        possession *p = possessions;
        possessions = p->next;
        if (p->object) p->object->lpVtbl->Release(p->object);
        free(p);
    }
    IDirect3DDevice9_Release(device);
    return saved;
}

bool has_format(D3DFORMAT format) {
    IDirect3D9 *direct3d;
    DEVICE(GetDirect3D, &direct3d);
    keep(direct3d);
    return SUCCEEDED(IDirect3D9_CheckDeviceFormat(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, 0,
                                                  D3DRTYPE_TEXTURE, format));
}

DWORD float_bits(float value) {
    DWORD bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void set_state(D3DRENDERSTATETYPE state, DWORD value) { DEVICE(SetRenderState, state, value); }

void set_sampler(DWORD sampler, D3DSAMPLERSTATETYPE state, DWORD value) {
    DEVICE(SetSamplerState, sampler, state, value);
}

void set_filter(DWORD sampler, D3DTEXTUREFILTERTYPE filter) {
    set_sampler(sampler, D3DSAMP_MINFILTER, filter);
    set_sampler(sampler, D3DSAMP_MAGFILTER, filter);
}

void set_address(DWORD sampler, D3DTEXTUREADDRESS mode) {
    set_sampler(sampler, D3DSAMP_ADDRESSU, mode);
    set_sampler(sampler, D3DSAMP_ADDRESSV, mode);
}

void set_stage_state(DWORD stage, D3DTEXTURESTAGESTATETYPE state, DWORD value) {
    DEVICE(SetTextureStageState, stage, state, value);
}

void set_stage(DWORD stage, D3DTEXTUREOP op, DWORD first, DWORD second) {
    set_stage_state(stage, D3DTSS_COLOROP, op);
    set_stage_state(stage, D3DTSS_COLORARG1, first);
    set_stage_state(stage, D3DTSS_COLORARG2, second);
}

void set_texture(DWORD sampler, void *texture) { DEVICE(SetTexture, sampler, texture); }

void set_blend(D3DBLEND source, D3DBLEND destination) {
    set_state(D3DRS_SRCBLEND, source);
    set_state(D3DRS_DESTBLEND, destination);
    set_state(D3DRS_ALPHABLENDENABLE, source != D3DBLEND_ONE || destination != D3DBLEND_ZERO);
}

D3DCOLORVALUE color_value(vec3 color) { return (D3DCOLORVALUE){(float)color.x, (float)color.y, (float)color.z, 1}; }

void set_light(DWORD index, D3DLIGHT9 light) {
    DEVICE(SetLight, index, &light);
    DEVICE(LightEnable, index, TRUE);
}

void set_material(vec3 color, float power) {
    D3DMATERIAL9 material = {color_value(color), color_value(color), {0.7f, 0.7f, 0.7f, 0}, .Power = power};
    DEVICE(SetMaterial, &material);
    set_state(D3DRS_SPECULARENABLE, power > 0);
    set_pixel_constant(0, color, 1);
}

static const DWORD *bytecode(const char *text) {
    static assembly result;
    check(assemble(text, &result) ? S_OK : E_INVALIDARG, result.error);
    return (const DWORD *)result.tokens;
}

void set_shaders(const char *vertex_text, const char *pixel_text) {
    IDirect3DVertexShader9 *vertex_shader = NULL;
    IDirect3DPixelShader9 *pixel_shader = NULL;
    if (vertex_text) DEVICE(CreateVertexShader, bytecode(vertex_text), &vertex_shader);
    if (pixel_text) DEVICE(CreatePixelShader, bytecode(pixel_text), &pixel_shader);
    DEVICE(SetVertexShader, keep(vertex_shader));
    DEVICE(SetPixelShader, keep(pixel_shader));
}

void set_vertex_constant(UINT index, vec3 xyz, double w) {
    const float values[4] = {(float)xyz.x, (float)xyz.y, (float)xyz.z, (float)w};
    DEVICE(SetVertexShaderConstantF, index, values, 1);
}

void set_pixel_constant(UINT index, vec3 xyz, double w) {
    const float values[4] = {(float)xyz.x, (float)xyz.y, (float)xyz.z, (float)w};
    DEVICE(SetPixelShaderConstantF, index, values, 1);
}

void set_vertex_matrix(UINT index, D3DMATRIX matrix, UINT columns) {
    for (UINT i = 0; i < columns; i++)
        set_vertex_constant(index + i, (vec3){matrix.m[0][i], matrix.m[1][i], matrix.m[2][i]}, matrix.m[3][i]);
}
