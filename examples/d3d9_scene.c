/* A colonnade at sunset, in Direct3D 9's fixed function: five lights with highlights, cube-map reflections, a
 * mirroring floor, stencil shadows, fog and multisampling. Usage: d3d9_scene OUT.png */
#include "frame.h"
#include "scene/meshes.h"
#include "scene/textures.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 1280, HEIGHT = 720, COLUMNS = 14, SUN = 0, FILL = 1, FIRST_LAMP = 2, LAMPS = 3 };

typedef struct finish {
    vec3 color, highlight;
    float power;
    double mirror; /* how much of its colour is its surroundings */
    vec3 tint;     /* of that reflection */
    bool marble;
} finish;

static const finish stone = {.color = {0.95, 0.93, 0.9}, .highlight = {0.3, 0.3, 0.3}, .power = 24, .marble = true};
static const finish gold = {{0.8, 0.5, 0.1}, {1, 0.85, 0.5}, 48, 0.55, {1, 0.74, 0.26}, false};
static const finish chrome = {{0.4, 0.4, 0.45}, {1, 1, 1}, 90, 0.9, {0.56, 0.58, 0.6}, false};
static const finish ruby = {{0.85, 0.04, 0.08}, {1, 1, 1}, 70, 0.2, {0.7, 0.55, 0.55}, false};
static const finish jade = {{0.03, 0.65, 0.45}, {1, 1, 1}, 70, 0.2, {0.55, 0.7, 0.65}, false};
static const finish rock = {.color = {0.3, 0.26, 0.5}};
static const finish paving = {.color = {1, 1, 1}};

typedef struct object {
    shape shape;
    const finish *finish;
    vec3 position;
    double size, turns;
} object;

static const object exhibits[] = {
    {PEDESTAL, &stone, {0, 0, 0}, 1, 0},         {KNOT, &gold, {0, 3.0, 0}, 1.2, 0.02},
    {SPHERE, &chrome, {4.2, 1.1, -1.6}, 1.1, 0}, {SPHERE, &ruby, {-3.5, 0.8, -2.6}, 0.8, 0},
    {SPHERE, &jade, {2, 0.45, -4.6}, 0.45, 0},   {LINTEL, &stone, {0, 0, 0}, 1, 0},
};

static const struct lamp {
    vec3 position, color;
} lamps[LAMPS] = {
    {{-0.9, 0.4, -4.6}, {1, 0.5, 0.12}},
    {{7.3, 1.3, -0.2}, {0.15, 0.65, 1}},
    {{-6.6, 1.2, 0.4}, {1, 0.2, 0.7}},
};

static const vec3 eye = {0.9, 2.0, -11.2}, focus = {0.15, 2.05, 0}, origin = {0, 0, 0};

typedef struct scene {
    IDirect3DDevice9 *device;
    mesh meshes[SHAPES];
    IDirect3DBaseTexture9 *textures[PATTERNS];
} scene;

static void set_state(const scene *s, D3DRENDERSTATETYPE state, DWORD value) {
    IDirect3DDevice9_SetRenderState(s->device, state, value);
}

static void set_float_state(const scene *s, D3DRENDERSTATETYPE state, float value) {
    DWORD bits;
    memcpy(&bits, &value, sizeof bits);
    set_state(s, state, bits);
}

static void set_stage(const scene *s, DWORD stage, D3DTEXTUREOP op, DWORD first, DWORD second) {
    IDirect3DDevice9_SetTextureStageState(s->device, stage, D3DTSS_COLOROP, op);
    IDirect3DDevice9_SetTextureStageState(s->device, stage, D3DTSS_COLORARG1, first);
    IDirect3DDevice9_SetTextureStageState(s->device, stage, D3DTSS_COLORARG2, second);
    IDirect3DDevice9_SetTextureStageState(s->device, stage + 1, D3DTSS_COLOROP, D3DTOP_DISABLE);
}

/* Generated coordinates are in camera space, and the texture matrix turns them back to the world's. */
static void set_texture(const scene *s, pattern which, DWORD generator) {
    IDirect3DDevice9_SetTexture(s->device, 0, s->textures[which]);
    IDirect3DDevice9_SetTextureStageState(s->device, 0, D3DTSS_TEXCOORDINDEX, generator);
    IDirect3DDevice9_SetTextureStageState(s->device, 0, D3DTSS_TEXTURETRANSFORMFLAGS,
                                          generator ? D3DTTFF_COUNT3 : D3DTTFF_DISABLE);
}

static void set_blend(const scene *s, D3DBLEND source, D3DBLEND destination) {
    set_state(s, D3DRS_ALPHABLENDENABLE, destination != D3DBLEND_ZERO);
    set_state(s, D3DRS_SRCBLEND, source);
    set_state(s, D3DRS_DESTBLEND, destination);
}

static D3DCOLORVALUE color_value(vec3 color) {
    return (D3DCOLORVALUE){(float)color.x, (float)color.y, (float)color.z, 1};
}

static void set_finish(const scene *s, const finish *f) {
    D3DMATERIAL9 material = {color_value(f->color), color_value(f->color), color_value(f->highlight),
                             .Power = f->power};
    IDirect3DDevice9_SetMaterial(s->device, &material);
    set_state(s, D3DRS_SPECULARENABLE, f->power > 0);
    if (f->mirror > 0) {
        set_texture(s, SURROUNDINGS, D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR);
        set_state(s, D3DRS_TEXTUREFACTOR, pack_color(f->tint, f->mirror));
        set_stage(s, 0, D3DTOP_MODULATE2X, D3DTA_TEXTURE, D3DTA_TFACTOR);
        set_stage(s, 1, D3DTOP_BLENDFACTORALPHA, D3DTA_CURRENT, D3DTA_DIFFUSE);
    } else {
        set_texture(s, MARBLE, D3DTSS_TCI_PASSTHRU);
        set_stage(s, 0, f->marble ? D3DTOP_MODULATE : D3DTOP_SELECTARG2, D3DTA_TEXTURE, D3DTA_DIFFUSE);
    }
}

static void draw_mesh(const scene *s, shape which, D3DMATRIX world) {
    IDirect3DDevice9_SetTransform(s->device, D3DTS_WORLD, &world);
    mesh_draw(s->device, &s->meshes[which]);
}

static void draw_object(const scene *s, const object *o) {
    set_finish(s, o->finish);
    draw_mesh(s, o->shape, placement(o->position, o->size, o->turns));
}

static void draw_objects(const scene *s) {
    for (size_t i = 0; i < sizeof exhibits / sizeof *exhibits; i++) draw_object(s, &exhibits[i]);
    for (int i = 0; i < COLUMNS; i++) {
        double angle = (double)i / COLUMNS;
        vec3 position = {COLONNADE_RADIUS * cosine(angle), 0, COLONNADE_RADIUS * sine(angle)};
        if (position.z > -5) draw_object(s, &(object){COLUMN, &stone, position, 1, angle * 3});
    }
}

/* Unlit and unfogged. */
static void set_luminous(const scene *s, bool luminous) {
    set_state(s, D3DRS_LIGHTING, !luminous);
    set_state(s, D3DRS_FOGENABLE, !luminous);
    set_state(s, D3DRS_ZWRITEENABLE, !luminous);
    set_state(s, D3DRS_SPECULARENABLE, FALSE);
}

static void draw_sky(const scene *s) {
    set_luminous(s, true);
    set_texture(s, SURROUNDINGS, D3DTSS_TCI_CAMERASPACEPOSITION);
    set_stage(s, 0, D3DTOP_SELECTARG1, D3DTA_TEXTURE, D3DTA_DIFFUSE);
    set_state(s, D3DRS_CULLMODE, D3DCULL_NONE);
    draw_mesh(s, SPHERE, placement(origin, 500, 0));
    set_luminous(s, false);
}

/* A square of light that faces the camera. */
static void draw_glow(const scene *s, vec3 center, double radius, vec3 color) {
    vec3 forward = normalize(subtract(focus, eye)), right = normalize(cross((vec3){0, 1, 0}, forward));
    vec3 up = cross(forward, right);
    struct {
        D3DVECTOR position;
        D3DCOLOR color;
        float u, v;
    } corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i].u = i & 1 ? 1 : 0;
        corners[i].v = i & 2 ? 1 : 0;
        vec3 offset = add(scale(right, i & 1 ? radius : -radius), scale(up, i & 2 ? radius : -radius));
        corners[i].position = to_d3d(add(center, offset));
        corners[i].color = pack_color(color, 1);
    }
    IDirect3DDevice9_DrawPrimitiveUP(s->device, D3DPT_TRIANGLESTRIP, 2, corners, sizeof *corners);
}

static void draw_glows(const scene *s) {
    D3DMATRIX identity = placement(origin, 1, 0);
    IDirect3DDevice9_SetTransform(s->device, D3DTS_WORLD, &identity);
    IDirect3DDevice9_SetFVF(s->device, D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX1);
    set_luminous(s, true);
    set_texture(s, GLOW, D3DTSS_TCI_PASSTHRU);
    set_stage(s, 0, D3DTOP_MODULATE2X, D3DTA_TEXTURE, D3DTA_DIFFUSE);
    set_blend(s, D3DBLEND_ONE, D3DBLEND_INVSRCCOLOR);
    set_state(s, D3DRS_CULLMODE, D3DCULL_NONE);
    draw_glow(s, scale(to_sun, 400), 70, (vec3){1, 0.85, 0.55});
    for (int i = 0; i < LAMPS; i++) draw_glow(s, lamps[i].position, 0.3, (vec3){1, 1, 1});

    set_state(s, D3DRS_ZENABLE, D3DZB_FALSE); /* glare spills over what is in front */
    draw_glow(s, scale(to_sun, 400), 260, (vec3){0.3, 0.19, 0.08});
    for (int i = 0; i < LAMPS; i++) draw_glow(s, lamps[i].position, 1.3, scale(lamps[i].color, 0.5));
    set_state(s, D3DRS_ZENABLE, D3DZB_TRUE);
    set_blend(s, D3DBLEND_ONE, D3DBLEND_ZERO);
    set_luminous(s, false);
}

/* Everything above the floor. Seen in a mirror, triangles wind the other way. */
static void draw_world(const scene *s, const D3DMATRIX *view, D3DCULL cull) {
    D3DMATRIX to_world = inverse_rotation(view);
    IDirect3DDevice9_SetTransform(s->device, D3DTS_VIEW, view);
    IDirect3DDevice9_SetTransform(s->device, D3DTS_TEXTURE0, &to_world);
    set_state(s, D3DRS_CULLMODE, cull);
    draw_objects(s);
    draw_object(s, &(object){HILLS, &rock, origin, 1, 0});
    set_state(s, D3DRS_CLIPPLANEENABLE, D3DCLIPPLANE0);
    draw_sky(s);
    set_state(s, D3DRS_CLIPPLANEENABLE, 0);
    draw_glows(s);
}

/* Marks the shadows in the stencil buffer by pressing the objects flat, then draws the floor with the sun outside
 * them and without it inside. */
static void draw_floor(const scene *s, const D3DMATRIX *view) {
    D3DMATRIX flatten = placement(origin, 1, 0);
    flatten.m[1][0] = (float)(-to_sun.x / to_sun.y);
    flatten.m[1][1] = 0;
    flatten.m[1][2] = (float)(-to_sun.z / to_sun.y);
    D3DMATRIX flat_view = product(&flatten, view);
    IDirect3DDevice9_SetTransform(s->device, D3DTS_VIEW, &flat_view);
    set_state(s, D3DRS_ZENABLE, D3DZB_FALSE);
    set_state(s, D3DRS_CULLMODE, D3DCULL_NONE);
    set_state(s, D3DRS_COLORWRITEENABLE, 0);
    set_state(s, D3DRS_STENCILENABLE, TRUE);
    set_state(s, D3DRS_STENCILREF, 1);
    set_state(s, D3DRS_STENCILPASS, D3DSTENCILOP_REPLACE);
    draw_objects(s);

    IDirect3DDevice9_SetTransform(s->device, D3DTS_VIEW, view);
    set_state(s, D3DRS_COLORWRITEENABLE, 15);
    set_state(s, D3DRS_STENCILPASS, D3DSTENCILOP_KEEP);
    set_finish(s, &paving);
    set_texture(s, TILES, D3DTSS_TCI_PASSTHRU);
    set_stage(s, 0, D3DTOP_MODULATE, D3DTA_TEXTURE, D3DTA_DIFFUSE);
    set_blend(s, D3DBLEND_SRCALPHA, D3DBLEND_INVSRCALPHA);
    IDirect3DDevice9_SetSamplerState(s->device, 0, D3DSAMP_MINFILTER, D3DTEXF_ANISOTROPIC);
    for (int sunlit = 0; sunlit < 2; sunlit++) {
        IDirect3DDevice9_LightEnable(s->device, SUN, sunlit);
        set_state(s, D3DRS_STENCILFUNC, sunlit ? D3DCMP_NOTEQUAL : D3DCMP_EQUAL);
        draw_mesh(s, FLOOR, placement(origin, 1, 0));
    }
    IDirect3DDevice9_SetSamplerState(s->device, 0, D3DSAMP_MINFILTER, D3DTEXF_LINEAR);
    set_blend(s, D3DBLEND_ONE, D3DBLEND_ZERO);
    set_state(s, D3DRS_STENCILENABLE, FALSE);
    set_state(s, D3DRS_ZENABLE, D3DZB_TRUE);
}

static void set_light(const scene *s, DWORD index, D3DLIGHT9 light) {
    IDirect3DDevice9_SetLight(s->device, index, &light);
    IDirect3DDevice9_LightEnable(s->device, index, TRUE);
}

static void set_up(const scene *s) {
    set_light(s, SUN,
              (D3DLIGHT9){D3DLIGHT_DIRECTIONAL, color_value((vec3){3.6, 2.2, 1}), color_value((vec3){1, 0.8, 0.5}),
                          .Direction = to_d3d(scale(to_sun, -1))});
    set_light(s, FILL,
              (D3DLIGHT9){D3DLIGHT_DIRECTIONAL, color_value((vec3){0.42, 0.36, 0.42}),
                          color_value((vec3){0.8, 0.8, 0.9}), .Direction = {0.65f, -0.35f, 0.6f}});
    for (int i = 0; i < LAMPS; i++) {
        D3DCOLORVALUE color = color_value(lamps[i].color);
        set_light(s, FIRST_LAMP + i,
                  (D3DLIGHT9){D3DLIGHT_POINT, color, color, .Position = to_d3d(lamps[i].position), .Range = 30,
                              .Attenuation0 = 0.6f, .Attenuation2 = 0.09f});
    }
    set_state(s, D3DRS_AMBIENT, D3DCOLOR_XRGB(38, 38, 66));
    set_state(s, D3DRS_NORMALIZENORMALS, TRUE);
    set_luminous(s, false);
    set_state(s, D3DRS_FOGCOLOR, pack_color(haze, 1));
    set_state(s, D3DRS_FOGTABLEMODE, D3DFOG_EXP);
    set_float_state(s, D3DRS_FOGDENSITY, 0.0045f);

    IDirect3DDevice9_SetSamplerState(s->device, 0, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
    IDirect3DDevice9_SetSamplerState(s->device, 0, D3DSAMP_MINFILTER, D3DTEXF_LINEAR);
    IDirect3DDevice9_SetSamplerState(s->device, 0, D3DSAMP_MAXANISOTROPY, 8);
    IDirect3DDevice9_SetSamplerState(s->device, 0, D3DSAMP_MIPFILTER, D3DTEXF_LINEAR);
    const float above_floor[4] = {0, 1, 0, 0};
    IDirect3DDevice9_SetClipPlane(s->device, 0, above_floor);
    D3DMATRIX projection = perspective(2.1, (double)WIDTH / HEIGHT, 0.5, 1000);
    IDirect3DDevice9_SetTransform(s->device, D3DTS_PROJECTION, &projection);
}

static void draw_scene(const scene *s) {
    D3DMATRIX view = look_at(eye, focus), mirror = placement(origin, 1, 0);
    mirror.m[1][1] = -1;
    D3DMATRIX mirrored_view = product(&mirror, &view);
    set_up(s);
    IDirect3DDevice9_Clear(s->device, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL,
                           pack_color(haze, 1), 1, 0);
    IDirect3DDevice9_BeginScene(s->device);
    draw_world(s, &mirrored_view, D3DCULL_CW);
    draw_floor(s, &view);
    IDirect3DDevice9_Clear(s->device, 0, NULL, D3DCLEAR_ZBUFFER, 0, 1, 0);
    draw_world(s, &view, D3DCULL_CCW);
    IDirect3DDevice9_EndScene(s->device);
}

/* Draws with four samples a pixel, and resolves them to the back buffer. */
static void draw_frame(const scene *s) {
    IDirect3DSurface9 *back_buffer = NULL, *color = NULL, *depth = NULL;
    if (SUCCEEDED(IDirect3DDevice9_GetRenderTarget(s->device, 0, &back_buffer)) &&
        SUCCEEDED(IDirect3DDevice9_CreateRenderTarget(s->device, WIDTH, HEIGHT, D3DFMT_X8R8G8B8,
                                                      D3DMULTISAMPLE_4_SAMPLES, 0, FALSE, &color, NULL)) &&
        SUCCEEDED(IDirect3DDevice9_CreateDepthStencilSurface(s->device, WIDTH, HEIGHT, D3DFMT_D24S8,
                                                             D3DMULTISAMPLE_4_SAMPLES, 0, FALSE, &depth, NULL))) {
        IDirect3DDevice9_SetRenderTarget(s->device, 0, color);
        IDirect3DDevice9_SetDepthStencilSurface(s->device, depth);
        draw_scene(s);
        IDirect3DDevice9_StretchRect(s->device, color, NULL, back_buffer, NULL, D3DTEXF_NONE);
    }
    if (depth) IDirect3DSurface9_Release(depth);
    if (color) IDirect3DSurface9_Release(color);
    if (back_buffer) IDirect3DSurface9_Release(back_buffer);
}

static bool load(scene *s) {
    for (int i = 0; i < SHAPES; i++)
        if (!mesh_create(s->device, i, &s->meshes[i])) return false;
    for (int i = 0; i < PATTERNS; i++) {
        s->textures[i] = texture_create(s->device, i);
        if (!s->textures[i]) return false;
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: d3d9_scene OUT.png\n", stderr);
        return 2;
    }
    scene s = {.device = frame_create_device(WIDTH, HEIGHT)};
    if (!s.device) return 2;
    if (load(&s)) draw_frame(&s);
    bool saved = frame_save(s.device, argv[1]); /* it reports any call that failed */

    for (int i = 0; i < SHAPES; i++) mesh_release(&s.meshes[i]);
    for (int i = 0; i < PATTERNS; i++)
        if (s.textures[i]) IDirect3DBaseTexture9_Release(s.textures[i]);
    IDirect3DDevice9_Release(s.device);
    return saved ? 0 : 2;
}
