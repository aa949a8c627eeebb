/* How textures are addressed and filtered. */
#include "scenes.h"

#include <math.h>

void address_modes_scene(void) {
    static const struct {
        const char *name;
        D3DTEXTUREADDRESS u, v;
    } modes[] = {
        {"WRAP", D3DTADDRESS_WRAP, D3DTADDRESS_WRAP},
        {"MIRROR", D3DTADDRESS_MIRROR, D3DTADDRESS_MIRROR},
        {"CLAMP", D3DTADDRESS_CLAMP, D3DTADDRESS_CLAMP},
        {"BORDER", D3DTADDRESS_BORDER, D3DTADDRESS_BORDER},
        {"MIRRORONCE", D3DTADDRESS_MIRRORONCE, D3DTADDRESS_MIRRORONCE},
        {"WRAP BORDER", D3DTADDRESS_WRAP, D3DTADDRESS_BORDER},
        {"CLAMP MIRROR", D3DTADDRESS_CLAMP, D3DTADDRESS_MIRROR},
        {"MIRROR WRAP", D3DTADDRESS_MIRROR, D3DTADDRESS_WRAP},
        {"BORDER MIRRORONCE", D3DTADDRESS_BORDER, D3DTADDRESS_MIRRORONCE},
    };
    set_texture(0, make_texture(32, emblem_at));
    set_sampler(0, D3DSAMP_BORDERCOLOR, 0xff402858);
    for (int i = 0; i < COUNT(modes); i++) {
        set_sampler(0, D3DSAMP_ADDRESSU, modes[i].u);
        set_sampler(0, D3DSAMP_ADDRESSV, modes[i].v);
        draw_rect(set_panel(i, 3, 3), WHITE, -1.25f, 1.75f);
        draw_label(modes[i].name);
    }
}

static D3DCOLOR road_at(double u, double v) {
    if (fabs(u - 0.5) < 0.04 && v < 0.6) return 0xffffd040;
    return u < 0.06 || v > 0.94 ? 0xfff0f0f0 : 0xff283040;
}

/* The same ground, seen at a glancing angle through four filters. */
void texture_filters_scene(void) {
    static const struct {
        const char *name;
        D3DTEXTUREFILTERTYPE minify, mip;
    } filters[] = {{"POINT", D3DTEXF_POINT, D3DTEXF_NONE},
                   {"BILINEAR", D3DTEXF_LINEAR, D3DTEXF_POINT},
                   {"TRILINEAR", D3DTEXF_LINEAR, D3DTEXF_LINEAR},
                   {"ANISOTROPIC 16", D3DTEXF_ANISOTROPIC, D3DTEXF_LINEAR}};
    model ground = make_model(square_at, 1, 1, 60, 60);
    set_camera((vec3){0.2, 0.9, -20}, (vec3){0.5, 0, -17.5}, 1.6);
    set_state(D3DRS_LIGHTING, FALSE);
    set_texture(0, make_texture(64, road_at));
    for (int i = 0; i < COUNT(filters); i++) {
        set_panel(i, 2, 2);
        draw_backdrop(0xff4070c0, WHITE);
        set_sampler(0, D3DSAMP_MINFILTER, filters[i].minify);
        set_sampler(0, D3DSAMP_MAGFILTER, i ? D3DTEXF_LINEAR : D3DTEXF_POINT);
        set_sampler(0, D3DSAMP_MIPFILTER, filters[i].mip);
        set_sampler(0, D3DSAMP_MAXANISOTROPY, filters[i].minify == D3DTEXF_ANISOTROPIC ? 16 : 1);
        draw_model(&ground, placement(origin, 30, 0));
        draw_label(filters[i].name);
    }
}

/* A lit ball and a strip of two filtered texels, with and without sRGB on reading and on writing. */
void srgb_scene(void) {
    static const char *const names[] = {"NEITHER", "READ", "WRITE", "READ AND WRITE"};
    static const D3DCOLOR texels[4] = {0xffff0000, 0xff00ff00, 0xffff0000, 0xff00ff00};
    IDirect3DTexture9 *emblem = make_texture(64, emblem_at), *pair = load_texture(2, D3DFMT_A8R8G8B8, texels, 8, 2);
    model ball = make_model(sphere_at, 32, 16, 2, 1);
    set_camera((vec3){0, 0, -3.2}, (vec3){0, -0.08, 0}, 2.2);
    set_state(D3DRS_AMBIENT, 0x101010);
    set_material((vec3){1.2, 1.2, 1.2}, 0);
    for (int i = 0; i < COUNT(names); i++) {
        RECT strip = set_panel(i, 2, 2);
        strip.top = strip.bottom - 14;
        set_sampler(0, D3DSAMP_SRGBTEXTURE, i & 1);
        set_state(D3DRS_SRGBWRITEENABLE, i >> 1);
        draw_backdrop(0xff000000, 0xff303848);
        set_texture(0, emblem);
        draw_model(&ball, placement(origin, 1, 0.03));
        set_texture(0, pair);
        draw_rect(strip, WHITE, 0.25f, 0.75f);
        set_state(D3DRS_SRGBWRITEENABLE, FALSE);
        draw_label(names[i]);
    }
}

static D3DCOLOR agate_at(double x, double y, double z) {
    double radius = sqrt(x * x + 0.6 * y * y + z * z) + 0.12 * noise(5 * x + 9 + 2 * z, 5 * y + 9 - 3 * z, 64, 2);
    return pack_color(mix(rainbow(0.5 + 1.1 * radius), (vec3){1, 1, 0.95}, 0.7 * ramp(0.2, 1, sine(8 * radius))), 1);
}

/* Shapes carved from one block: a vs_1_1 shader makes their place in the world the texture coordinate. */
void volume_texture_scene(void) {
    enum { SIDE = 32 };
    IDirect3DVolumeTexture9 *volume;
    D3DLOCKED_BOX locked;
    DEVICE(CreateVolumeTexture, SIDE, SIDE, SIDE, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &volume, NULL);
    CALL(volume, LockBox, 0, &locked, NULL, 0);
    for (int z = 0; z < SIDE; z++) {
        for (int y = 0; y < SIDE; y++) {
            D3DCOLOR *row = (D3DCOLOR *)((char *)locked.pBits + z * locked.SlicePitch + y * locked.RowPitch);
            for (int x = 0; x < SIDE; x++)
                row[x] = agate_at((x + 0.5) / SIDE - 0.5, (y + 0.5) / SIDE - 0.5, (z + 0.5) / SIDE - 0.5);
        }
    }
    CALL(volume, UnlockBox, 0);

    draw_dusk();
    set_camera((vec3){3.6, 3.2, -4.8}, (vec3){0, -0.2, 0}, 2.5);
    set_texture(0, keep(volume));
    set_vertex_constant(8, normalize((vec3){0.2, 0.8, -0.55}), 0);
    set_shaders("vs_1_1\n"
                "def c9, 0.24, 0.5, 0.55, 0\n"
                "dcl_position v0\n"
                "dcl_normal v1\n"
                "m4x4 oPos, v0, c0\n"
                "m4x3 r0.xyz, v0, c4\n"
                "mad oT0.xyz, r0, c9.x, c9.y\n"
                "dp3 r1.x, v1, c8\n"
                "mad oD0, r1.x, c9.y, c9.z\n",
                NULL);
    model box = make_box(), ball = make_model(sphere_at, 32, 16, 1, 1);
    for (int i = 0; i < 8; i++) {
        vec3 corner = {i & 1 ? 0.8 : -0.8, i & 2 ? 0.8 : -0.8, i & 4 ? 0.8 : -0.8};
        draw_model(i == 3 ? &ball : &box, placement(corner, i == 3 ? 0.5 : 0.74, 0));
    }
}
