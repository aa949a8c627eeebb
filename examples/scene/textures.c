#include "textures.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

const vec3 to_sun = {-0.417, 0.125, 0.9}, haze = {0.93, 0.56, 0.40};

enum { SIDE = 512 };

static D3DCOLOR to_byte(double x) { return x <= 0 ? 0 : x >= 1 ? 255 : (D3DCOLOR)(x * 255 + 0.5); }

D3DCOLOR pack_color(vec3 color, double alpha) {
    return to_byte(alpha) << 24 | to_byte(color.x) << 16 | to_byte(color.y) << 8 | to_byte(color.z);
}

/* 1 on a vein, and 0 far from one. */
static double veins(double u, double v) {
    double x = 1 - fabs(sine(u + 2 * v + 2.2 * noise(4 * u, 4 * v, 4, 6)));
    return x * x * x * x;
}

D3DCOLOR marble_at(double u, double v) {
    vec3 stone = mix((vec3){0.86, 0.82, 0.78}, (vec3){1, 0.98, 0.94}, noise(8 * u, 8 * v, 8, 3));
    return pack_color(mix(stone, (vec3){0.5, 0.46, 0.48}, 0.55 * veins(u, v)), 1);
}

static bool is_dark_tile(double u, double v) { return (u - floor(u) < 0.5) != (v - floor(v) < 0.5); }

/* Alpha is how much of the reflection a tile hides. */
D3DCOLOR tiles_at(double u, double v) {
    bool dark = is_dark_tile(u, v);
    double vein = dark ? veins(v, u) : veins(u, v);
    vec3 stone = dark ? mix((vec3){0.07, 0.09, 0.14}, (vec3){0.34, 0.38, 0.44}, 0.6 * vein)
                      : mix((vec3){0.86, 0.8, 0.74}, (vec3){0.48, 0.43, 0.42}, 0.6 * vein);
    double inside = ramp(0.008, 0.025, fabs(sine(u))) * ramp(0.008, 0.025, fabs(sine(v)));
    return pack_color(mix((vec3){0.3, 0.22, 0.14}, stone, inside), 1 - inside * (dark ? 0.42 : 0.33));
}

D3DCOLOR glow_at(double u, double v) {
    double squared = 4 * ((u - 0.5) * (u - 0.5) + (v - 0.5) * (v - 0.5));
    double brightness = 1.3 * ramp(1, 0, sqrt(squared)) / (1 + 45 * squared);
    return pack_color((vec3){brightness, brightness, brightness}, 1);
}

static vec3 sky(vec3 direction) {
    double height = direction.y, gap = 1 - dot(direction, to_sun);
    vec3 color = mix(haze, (vec3){0.55, 0.36, 0.52}, ramp(-0.02, 0.2, height));
    color = mix(color, (vec3){0.13, 0.19, 0.42}, ramp(0.08, 0.42, height));
    color = mix(color, (vec3){1, 0.76, 0.42}, ramp(0, 0.06, height) / (1 + 22 * gap));

    double reach = 1.3 / (height + 0.1);
    double cloud = ramp(0.48, 0.74, noise(0.7 * direction.x * reach + 20, 1.3 * direction.z * reach + 7, 64, 6));
    vec3 lit = mix((vec3){0.85, 0.48, 0.48}, (vec3){1, 0.88, 0.6}, 1 / (1 + 9 * gap));
    return mix(color, lit, 0.8 * cloud * ramp(0.02, 0.14, height));
}

/* The sky, and below it roughly what the floor looks like from above. */
D3DCOLOR surroundings_at(vec3 direction) {
    if (direction.y >= 0) return pack_color(sky(direction), 1);
    double reach = -0.45 / direction.y;
    bool dark = is_dark_tile((direction.x + direction.z) * reach, (direction.x - direction.z) * reach);
    vec3 tile = dark ? (vec3){0.1, 0.09, 0.15} : (vec3){0.5, 0.38, 0.36};
    return pack_color(mix(haze, tile, ramp(0, -0.1, direction.y)), 1);
}

vec3 cube_direction(int face, double s, double t) {
    const vec3 directions[6] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
    return normalize(directions[face]);
}

static void paint(const D3DLOCKED_RECT *locked, pattern which, int face) {
    static D3DCOLOR (*const flat[])(double u, double v) = {[MARBLE] = marble_at, [TILES] = tiles_at, [GLOW] = glow_at};
    for (int y = 0; y < SIDE; y++) {
        D3DCOLOR *row = (D3DCOLOR *)((uint8_t *)locked->pBits + (ptrdiff_t)y * locked->Pitch);
        for (int x = 0; x < SIDE; x++) {
            double u = (x + 0.5) / SIDE, v = (y + 0.5) / SIDE;
            row[x] =
                which == SURROUNDINGS ? surroundings_at(cube_direction(face, 2 * u - 1, 2 * v - 1)) : flat[which](u, v);
        }
    }
}

static IDirect3DBaseTexture9 *cube_create(IDirect3DDevice9 *device) {
    IDirect3DCubeTexture9 *cube;
    if (FAILED(IDirect3DDevice9_CreateCubeTexture(device, SIDE, 0, D3DUSAGE_AUTOGENMIPMAP, D3DFMT_A8R8G8B8,
                                                  D3DPOOL_MANAGED, &cube, NULL)))
        return NULL;
    for (int face = 0; face < 6; face++) {
        D3DLOCKED_RECT locked;
        if (FAILED(IDirect3DCubeTexture9_LockRect(cube, face, 0, &locked, NULL, 0))) continue;
        paint(&locked, SURROUNDINGS, face);
        IDirect3DCubeTexture9_UnlockRect(cube, face, 0);
    }
    return (IDirect3DBaseTexture9 *)cube;
}

IDirect3DBaseTexture9 *texture_create(IDirect3DDevice9 *device, pattern which) {
    if (which == SURROUNDINGS) return cube_create(device);
    IDirect3DTexture9 *texture;
    if (FAILED(IDirect3DDevice9_CreateTexture(device, SIDE, SIDE, 0, D3DUSAGE_AUTOGENMIPMAP, D3DFMT_A8R8G8B8,
                                              D3DPOOL_MANAGED, &texture, NULL)))
        return NULL;
    D3DLOCKED_RECT locked;
    if (SUCCEEDED(IDirect3DTexture9_LockRect(texture, 0, &locked, NULL, 0))) {
        paint(&locked, which, 0);
        IDirect3DTexture9_UnlockRect(texture, 0);
    }
    return (IDirect3DBaseTexture9 *)texture;
}
