#include "shaded.h"

#include "assembler.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void shaded_target(DWORD index) {
    IDirect3DSurface9 *target;
    CANVAS(CreateRenderTarget, CANVAS_SIZE, CANVAS_SIZE, D3DFMT_A32B32G32R32F, D3DMULTISAMPLE_NONE, 0, TRUE, &target,
           NULL);
    CANVAS(SetRenderTarget, index, target);
    IDirect3DSurface9_Release(target);
}

void shaded_open(void) {
    canvas_open();
    shaded_target(0);
}

void shaded_use(const char *format, ...) {
    static assembly code;
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cr_assert(assemble(text, &code), "%s in\n%s", code.error, text);
    if (text[0] == 'v') {
        IDirect3DVertexShader9 *shader;
        CANVAS(CreateVertexShader, (const DWORD *)code.tokens, &shader);
        CANVAS(SetVertexShader, shader);
        IDirect3DVertexShader9_Release(shader);
    } else {
        IDirect3DPixelShader9 *shader;
        CANVAS(CreatePixelShader, (const DWORD *)code.tokens, &shader);
        CANVAS(SetPixelShader, shader);
        IDirect3DPixelShader9_Release(shader);
    }
}

void shaded_constant(UINT index, vector value) {
    CANVAS(SetVertexShaderConstantF, index, (const float *)&value, 1);
    CANVAS(SetPixelShaderConstantF, index, (const float *)&value, 1);
}

void shaded_texture(DWORD sampler, UINT width, UINT height, const vector *texels) {
    canvas_texture(sampler, D3DFMT_A32B32G32R32F, width, height, texels, sizeof *texels);
}

vector shaded_pixel(DWORD target, int x, int y) {
    IDirect3DSurface9 *surface;
    D3DLOCKED_RECT locked;
    vector pixel;
    const RECT rect = {x, y, x + 1, y + 1};
    CANVAS(GetRenderTarget, target, &surface);
    cr_assert(SUCCEEDED(IDirect3DSurface9_LockRect(surface, &locked, &rect, D3DLOCK_READONLY)));
    memcpy(&pixel, locked.pBits, sizeof pixel);
    IDirect3DSurface9_UnlockRect(surface);
    IDirect3DSurface9_Release(surface);
    return pixel;
}

vector shaded_fill(const vector *coordinates, UINT count) {
    DWORD fvf = D3DFVF_XYZ | count << D3DFVF_TEXCOUNT_SHIFT;
    for (UINT i = 0; i < count; i++) fvf |= D3DFVF_TEXCOORDSIZE4(i);
    CANVAS(Clear, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, WHITE, 1, 0);
    canvas_fill_with(fvf, 0.5f, coordinates, count * sizeof *coordinates);
    return shaded_pixel(0, CANVAS_MIDDLE, CANVAS_MIDDLE);
}

static bool close_to(float got, float expected, float tolerance) {
    return isinf(expected) ? got == expected : fabsf(got - expected) <= tolerance * fmaxf(1, fabsf(expected));
}

void shaded_expect(vector got, vector expected, float tolerance, const char *label) {
    cr_expect(close_to(got.x, expected.x, tolerance) && close_to(got.y, expected.y, tolerance) &&
                  close_to(got.z, expected.z, tolerance) && close_to(got.w, expected.w, tolerance),
              "%s: got (%g, %g, %g, %g), not (%g, %g, %g, %g)", label, got.x, got.y, got.z, got.w, expected.x,
              expected.y, expected.z, expected.w);
}
