#include "canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

IDirect3DDevice9 *canvas;

void canvas_open(void) {
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    cr_assert(direct3d);
    D3DPRESENT_PARAMETERS parameters = {
        .BackBufferWidth = CANVAS_SIZE,
        .BackBufferHeight = CANVAS_SIZE,
        .BackBufferFormat = D3DFMT_A8R8G8B8,
        .SwapEffect = D3DSWAPEFFECT_COPY,
        .Windowed = TRUE,
        .EnableAutoDepthStencil = TRUE,
        .AutoDepthStencilFormat = D3DFMT_D24S8,
    };
    HRESULT result = IDirect3D9_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, NULL,
                                             D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters, &canvas);
    cr_assert(SUCCEEDED(result), "%s", gr_d3d9_message(direct3d));
    IDirect3D9_Release(direct3d);
    canvas_state(D3DRS_LIGHTING, FALSE);
    canvas_state(D3DRS_CULLMODE, D3DCULL_NONE);
    canvas_clear();
    cr_assert(SUCCEEDED(IDirect3DDevice9_BeginScene(canvas)));
}

void canvas_close(void) {
    if (canvas) IDirect3DDevice9_Release(canvas);
}

static DWORD bits_of(float value) {
    DWORD bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void canvas_state(D3DRENDERSTATETYPE state, DWORD value) { CANVAS(SetRenderState, state, value); }
void canvas_float_state(D3DRENDERSTATETYPE state, float value) { canvas_state(state, bits_of(value)); }
void canvas_sampler(D3DSAMPLERSTATETYPE state, DWORD value) { CANVAS(SetSamplerState, 0, state, value); }
void canvas_transform(D3DTRANSFORMSTATETYPE which, D3DMATRIX matrix) { CANVAS(SetTransform, which, &matrix); }

void canvas_stage(DWORD stage, D3DTEXTURESTAGESTATETYPE state, DWORD value) {
    CANVAS(SetTextureStageState, stage, state, value);
}

void canvas_float_stage(DWORD stage, D3DTEXTURESTAGESTATETYPE state, float value) {
    canvas_stage(stage, state, bits_of(value));
}

D3DMATRIX canvas_translation(float x, float y, float z) {
    return (D3DMATRIX){.m = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, y, z, 1}}};
}

void canvas_clear(void) {
    CANVAS(Clear, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, CANVAS_CLEAR, 1, 0);
}

void canvas_draw(D3DPRIMITIVETYPE type, UINT count, const canvas_screen_vertex *vertices) {
    CANVAS(SetFVF, D3DFVF_XYZRHW | D3DFVF_DIFFUSE);
    CANVAS(DrawPrimitiveUP, type, count, vertices, sizeof *vertices);
}

void canvas_fill_with(DWORD fvf, float z, const void *rest, size_t size) {
    uint8_t vertices[4 * 128];
    size_t stride = sizeof(float[3]) + size;
    cr_assert(4 * stride <= sizeof vertices);
    for (size_t i = 0; i < 4; i++) {
        const float position[3] = {i & 2 ? 1 : -1, i & 1 ? 1 : -1, z};
        memcpy(&vertices[i * stride], position, sizeof position);
        if (size) memcpy(&vertices[i * stride + sizeof position], rest, size);
    }
    if (fvf) CANVAS(SetFVF, fvf);
    CANVAS(DrawPrimitiveUP, D3DPT_TRIANGLESTRIP, 2, vertices, (UINT)stride);
}

void canvas_fill(float z, D3DCOLOR color) { canvas_fill_with(D3DFVF_XYZ | D3DFVF_DIFFUSE, z, &color, sizeof color); }

void canvas_texture(DWORD stage, D3DFORMAT format, UINT width, UINT height, const void *texels, size_t texel_size) {
    IDirect3DTexture9 *texture;
    D3DLOCKED_RECT locked;
    CANVAS(CreateTexture, width, height, 1, 0, format, D3DPOOL_MANAGED, &texture, NULL);
    cr_assert(SUCCEEDED(IDirect3DTexture9_LockRect(texture, 0, &locked, NULL, 0)));
    for (size_t y = 0; y < height; y++)
        memcpy((uint8_t *)locked.pBits + y * locked.Pitch, (const uint8_t *)texels + y * width * texel_size,
               width * texel_size);
    IDirect3DTexture9_UnlockRect(texture, 0);
    CANVAS(SetTexture, stage, (IDirect3DBaseTexture9 *)texture);
    IDirect3DTexture9_Release(texture);
}

void canvas_show_coordinates(DWORD stage) {
    static D3DCOLOR texels[256 * 256];
    for (unsigned i = 0; i < COUNT_OF(texels); i++) texels[i] = D3DCOLOR_XRGB(i % 256, i / 256, 0);
    canvas_texture(stage, D3DFMT_A8R8G8B8, 256, 256, texels, sizeof *texels);
    canvas_stage(stage, D3DTSS_COLOROP, D3DTOP_SELECTARG1);
}

static void read_back(D3DCOLOR pixels[CANVAS_SIZE][CANVAS_SIZE]) {
    IDirect3DSurface9 *back_buffer, *copy;
    D3DLOCKED_RECT locked;
    CANVAS(GetBackBuffer, 0, 0, D3DBACKBUFFER_TYPE_MONO, &back_buffer);
    CANVAS(CreateOffscreenPlainSurface, CANVAS_SIZE, CANVAS_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, &copy, NULL);
    CANVAS(GetRenderTargetData, back_buffer, copy);
    cr_assert(SUCCEEDED(IDirect3DSurface9_LockRect(copy, &locked, NULL, D3DLOCK_READONLY)));
    for (size_t y = 0; y < CANVAS_SIZE; y++)
        memcpy(pixels[y], (uint8_t *)locked.pBits + y * locked.Pitch, sizeof *pixels);
    IDirect3DSurface9_UnlockRect(copy);
    IDirect3DSurface9_Release(copy);
    IDirect3DSurface9_Release(back_buffer);
}

D3DCOLOR canvas_pixel(int x, int y) {
    D3DCOLOR pixels[CANVAS_SIZE][CANVAS_SIZE];
    read_back(pixels);
    return pixels[y][x];
}

int canvas_count(D3DCOLOR color) {
    D3DCOLOR pixels[CANVAS_SIZE][CANVAS_SIZE];
    read_back(pixels);
    int count = 0;
    for (int y = 0; y < CANVAS_SIZE; y++)
        for (int x = 0; x < CANVAS_SIZE; x++) count += pixels[y][x] == color;
    return count;
}

uint32_t canvas_checksum(void) {
    D3DCOLOR pixels[CANVAS_SIZE][CANVAS_SIZE];
    read_back(pixels);
    uint32_t sum = 0;
    for (int y = 0; y < CANVAS_SIZE; y++)
        for (int x = 0; x < CANVAS_SIZE; x++) sum = (sum ^ sum >> 15 ^ pixels[y][x]) * 0x9e3779b1u;
    return sum;
}

static const int shifts[4] = {16, 8, 0, 24};

D3DCOLOR canvas_pack(const double color[4]) {
    D3DCOLOR packed = 0;
    for (int c = 0; c < 4; c++) packed |= (D3DCOLOR)lround(255 * fmin(fmax(color[c], 0), 1)) << shifts[c];
    return packed;
}

void canvas_unpack(D3DCOLOR packed, double color[4]) {
    for (int c = 0; c < 4; c++) color[c] = (packed >> shifts[c] & 255) / 255.0;
}

bool canvas_near(D3DCOLOR a, D3DCOLOR b, int tolerance) {
    for (int c = 0; c < 4; c++)
        if (abs((int)(a >> shifts[c] & 255) - (int)(b >> shifts[c] & 255)) > tolerance) return false;
    return true;
}
