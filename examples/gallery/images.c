/* The gallery's textures, render targets and flat drawing. */
#include "kit.h"

#include <math.h>
#include <string.h>

vec3 rainbow(double turns) {
    return (vec3){0.58 + 0.42 * cosine(turns), 0.55 + 0.42 * cosine(turns - 0.33), 0.58 + 0.42 * cosine(turns - 0.67)};
}

double scatter(int index, int stream) { return noise(index, stream, 4096, 1); }

D3DCOLOR chequer_at(double u, double v) { return (u < 0.5) == (v < 0.5) ? 0xffe8e4dc : 0xff9aa4b4; }

/* A flower off the centre of a gradient, so that flips show. The corners fade out. */
D3DCOLOR emblem_at(double u, double v) {
    double x = u - 0.42, y = v - 0.42, r = sqrt(x * x + y * y), c = x / (r + 1e-9);
    double petals = 0.27 + 0.08 * c * (5 + c * c * (16 * c * c - 20)); /* the cosine of five times the angle */
    vec3 color = mix((vec3){0.1 + 0.7 * u, 0.25 + 0.55 * v, 0.9 - 0.6 * u * v}, (vec3){1, 0.95 - 2.2 * r, 0.25},
                     ramp(0.015, -0.015, r - petals));
    return pack_color(mix(color, (vec3){0.25, 0.08, 0.1}, ramp(0.08, 0.06, r)), ramp(0.8, 0.4, r));
}

static void write_level(IDirect3DTexture9 *texture, UINT level, const void *data, size_t row_bytes, UINT rows) {
    D3DLOCKED_RECT locked;
    CALL(texture, LockRect, level, &locked, NULL, 0);
    for (size_t y = 0; y < rows; y++)
        memcpy((char *)locked.pBits + y * locked.Pitch, (const char *)data + y * row_bytes, row_bytes);
    CALL(texture, UnlockRect, level);
}

IDirect3DTexture9 *load_texture(UINT side, D3DFORMAT format, const void *data, size_t row_bytes, UINT rows) {
    IDirect3DTexture9 *texture;
    DEVICE(CreateTexture, side, side, 1, 0, format, D3DPOOL_MANAGED, &texture, NULL);
    write_level(texture, 0, data, row_bytes, rows);
    return keep(texture);
}

/* Averages each two by two texels, in place. */
static void halve(BYTE *texels, UINT side) {
    BYTE *out = texels;
    for (UINT y = 0; y < side; y += 2) {
        const BYTE *top = texels + 4 * side * y, *bottom = top + 4 * side;
        for (UINT x = 0; x < 4 * side; x += 8)
            for (UINT i = x; i < x + 4; i++) *out++ = (BYTE)((top[i] + top[i + 4] + bottom[i] + bottom[i + 4] + 2) / 4);
    }
}

IDirect3DTexture9 *make_texture(UINT side, painter *paint) {
    IDirect3DTexture9 *texture;
    D3DCOLOR *texels = scratch(sizeof *texels * side * side);
    for (UINT y = 0; y < side; y++)
        for (UINT x = 0; x < side; x++) texels[y * side + x] = paint((x + 0.5) / side, (y + 0.5) / side);
    DEVICE(CreateTexture, side, side, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &texture, NULL);
    for (UINT level = 0; side > 0; level++, side /= 2) {
        write_level(texture, level, texels, sizeof *texels * side, side);
        if (side > 1) halve((BYTE *)texels, side);
    }
    return keep(texture);
}

IDirect3DTexture9 *make_target(UINT side, D3DFORMAT format, DWORD usage) {
    IDirect3DTexture9 *texture;
    DEVICE(CreateTexture, side, side, 1, usage, format, D3DPOOL_DEFAULT, &texture, NULL);
    return keep(texture);
}

IDirect3DSurface9 *surface_of(IDirect3DTexture9 *texture) {
    IDirect3DSurface9 *surface;
    if (texture)
        CALL(texture, GetSurfaceLevel, 0, &surface);
    else
        DEVICE(GetBackBuffer, 0, 0, D3DBACKBUFFER_TYPE_MONO, &surface);
    return keep(surface);
}

void set_target(IDirect3DTexture9 *texture) { DEVICE(SetRenderTarget, 0, surface_of(texture)); }

RECT set_panel(int index, int columns, int rows) {
    int x = index % columns, y = index / columns;
    RECT r = {x * EXTENT / columns, y * EXTENT / rows, (x + 1) * EXTENT / columns, (y + 1) * EXTENT / rows};
    D3DVIEWPORT9 viewport = {r.left, r.top, r.right - r.left, r.bottom - r.top, 0, 1};
    DEVICE(SetViewport, &viewport);
    return r;
}

/* Pixel centres are at whole numbers, so a rectangle's edges lie half a pixel up and to the left. */
static void draw_gradient(RECT rect, D3DCOLOR top, D3DCOLOR bottom, float low, float high) {
    float left = (float)rect.left - 0.5f, right = (float)rect.right - 0.5f;
    float upper = (float)rect.top - 0.5f, lower = (float)rect.bottom - 0.5f;
    const struct {
        float x, y, z, rhw;
        D3DCOLOR color;
        float u, v;
    } corners[4] = {{left, upper, 0, 1, top, low, low},
                    {right, upper, 0, 1, top, high, low},
                    {left, lower, 0, 1, bottom, low, high},
                    {right, lower, 0, 1, bottom, high, high}};
    DWORD depth_test;
    DEVICE(GetRenderState, D3DRS_ZENABLE, &depth_test);
    set_state(D3DRS_ZENABLE, D3DZB_FALSE);
    DEVICE(SetFVF, D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1);
    DEVICE(DrawPrimitiveUP, D3DPT_TRIANGLESTRIP, 2, corners, sizeof *corners);
    set_state(D3DRS_ZENABLE, depth_test);
}

void draw_rect(RECT rect, D3DCOLOR color, float low, float high) { draw_gradient(rect, color, color, low, high); }

static RECT get_viewport(void) {
    D3DVIEWPORT9 v;
    DEVICE(GetViewport, &v);
    return (RECT){(LONG)v.X, (LONG)v.Y, (LONG)(v.X + v.Width), (LONG)(v.Y + v.Height)};
}

void draw_backdrop(D3DCOLOR top, D3DCOLOR bottom) {
    IDirect3DStateBlock9 *saved;
    DEVICE(CreateStateBlock, D3DSBT_ALL, &saved);
    DEVICE(Clear, 0, NULL, D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0, 1, 0);
    set_shaders(NULL, NULL);
    set_texture(0, NULL);
    set_blend(D3DBLEND_ONE, D3DBLEND_ZERO);
    set_state(D3DRS_FOGENABLE, FALSE);
    set_state(D3DRS_ALPHATESTENABLE, FALSE);
    set_state(D3DRS_SHADEMODE, D3DSHADE_GOURAUD);
    draw_gradient(get_viewport(), top, bottom, 0, 1);
    check(IDirect3DStateBlock9_Apply(saved), "Apply");
    keep(saved);
}

void draw_dusk(void) { draw_backdrop(0xff141c34, 0xff5a6488); }

/* Three by five pixels: one octal digit for each row. The digits come first, then the letters. */
static const WORD glyphs[36] = {
    075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717, 025755, 065656,
    034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555,
    025552, 065644, 025573, 065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247,
};

/* Clear takes rectangles, and disturbs no state. */
void draw_label(const char *text) {
    RECT panel = get_viewport();
    LONG dot = panel.right - panel.left >= EXTENT / 2 ? 2 : 1;
    D3DRECT plate = {panel.left, panel.top, panel.left + dot * (4 * (LONG)strlen(text) + 1), panel.top + 7 * dot};
    DEVICE(Clear, 1, &plate, D3DCLEAR_TARGET, 0xff101018, 1, 0);
    for (LONG i = 0; text[i]; i++) {
        D3DRECT dots[15];
        DWORD count = 0, glyph = text[i] == ' ' ? 0 : glyphs[text[i] <= '9' ? text[i] - '0' : text[i] - 'A' + 10];
        for (LONG bit = 0; bit < 15; bit++) {
            LONG x = panel.left + dot * (4 * i + 1 + bit % 3), y = panel.top + dot * (1 + bit / 3);
            if (glyph >> (14 - bit) & 1) dots[count++] = (D3DRECT){x, y, x + dot, y + dot};
        }
        if (count) DEVICE(Clear, count, dots, D3DCLEAR_TARGET, WHITE, 1, 0);
    }
}
