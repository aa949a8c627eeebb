/* Draws scenes through Direct3D 9 as a tuned program would: static buffers and textures, no redundant
 * state change, and a read-back by GetRenderTargetData. */
#include "assembler.h"
#include "assets.h"
#include "d3d9_host.h"
#include "programs.h"
#include "read_back.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OBJECTS = 2 * MAX_MESHES + MAX_TEXTURES + 2 * PROGRAM_COUNT + 8 };

typedef struct targets {
    IDirect3DSurface9 *color, *depth;
    uint32_t width, height;
} targets;

typedef struct state {
    IDirect3DDevice9 *device;
    targets drawn, shadows;
    IDirect3DVertexBuffer9 *vertices[MAX_MESHES];
    IDirect3DIndexBuffer9 *indices[MAX_MESHES];
    IDirect3DTexture9 *textures[MAX_TEXTURES], *shadow_map, *bound_textures[DRAW_TEXTURES];
    IDirect3DVertexShader9 *vertex_shaders[PROGRAM_COUNT];
    IDirect3DPixelShader9 *pixel_shaders[PROGRAM_COUNT];
    IUnknown *objects[MAX_OBJECTS]; /* all of the above, to be released */
    uint32_t object_count;
    read_back read_back;
    void *pixels;
} state;

#define CALL(r, method, ...) check(r, IDirect3DDevice9_##method((r)->device, __VA_ARGS__))

static void check(const state *r, HRESULT result) { host_check(r->device, result); }

static void keep(state *r, void *object) { r->objects[r->object_count++] = object; }

static void make_targets(state *r, const scene *s) {
    D3DMULTISAMPLE_TYPE samples = (D3DMULTISAMPLE_TYPE)s->samples;
    r->read_back = read_back_open(r->device, s);
    r->drawn = (targets){r->read_back.back_buffer, NULL, s->width, s->height};
    if (samples) {
        CALL(r, CreateRenderTarget, s->width, s->height, D3DFMT_A8R8G8B8, samples, 0, FALSE, &r->drawn.color, NULL);
        keep(r, r->drawn.color);
    }
    if (s->has_depth) {
        CALL(r, CreateDepthStencilSurface, s->width, s->height, D3DFMT_D24S8, samples, 0, FALSE, &r->drawn.depth, NULL);
        keep(r, r->drawn.depth);
    }
}

static void make_shadow_map(state *r, uint32_t size) {
    const D3DFORMAT no_memory = (D3DFORMAT)MAKEFOURCC('N', 'U', 'L', 'L');
    r->shadows.width = r->shadows.height = size;
    CALL(r, CreateTexture, size, size, 1, D3DUSAGE_DEPTHSTENCIL, D3DFMT_D24X8, D3DPOOL_DEFAULT, &r->shadow_map, NULL);
    check(r, IDirect3DTexture9_GetSurfaceLevel(r->shadow_map, 0, &r->shadows.depth));
    CALL(r, CreateRenderTarget, size, size, no_memory, D3DMULTISAMPLE_NONE, 0, FALSE, &r->shadows.color, NULL);
    keep(r, r->shadows.color);
    keep(r, r->shadows.depth);
    keep(r, r->shadow_map);
    CALL(r, SetSamplerState, 1, D3DSAMP_MIPFILTER, D3DTEXF_NONE);
    CALL(r, SetSamplerState, 1, D3DSAMP_ADDRESSU, D3DTADDRESS_CLAMP);
    CALL(r, SetSamplerState, 1, D3DSAMP_ADDRESSV, D3DTADDRESS_CLAMP);
}

static void make_mesh(state *r, uint32_t i, const mesh *m) {
    void *data = NULL;
    UINT size = m->vertex_count * (UINT)sizeof *m->vertices;
    CALL(r, CreateVertexBuffer, size, D3DUSAGE_WRITEONLY, 0, D3DPOOL_DEFAULT, &r->vertices[i], NULL);
    check(r, IDirect3DVertexBuffer9_Lock(r->vertices[i], 0, 0, &data, 0));
    memcpy(data, m->vertices, size);
    check(r, IDirect3DVertexBuffer9_Unlock(r->vertices[i]));
    keep(r, r->vertices[i]);

    size = m->index_count * (UINT)sizeof *m->indices;
    CALL(r, CreateIndexBuffer, size, D3DUSAGE_WRITEONLY, D3DFMT_INDEX16, D3DPOOL_DEFAULT, &r->indices[i], NULL);
    check(r, IDirect3DIndexBuffer9_Lock(r->indices[i], 0, 0, &data, 0));
    memcpy(data, m->indices, size);
    check(r, IDirect3DIndexBuffer9_Unlock(r->indices[i]));
    keep(r, r->indices[i]);
}

/* In the default pool, since OpenGL's textures have no lockable copy either. */
static void make_texture(state *r, uint32_t i, const texture *t) {
    static const D3DFORMAT formats[] = {
        [TEXELS_BGRA8] = D3DFMT_A8R8G8B8, [TEXELS_DXT1] = D3DFMT_DXT1, [TEXELS_DXT5] = D3DFMT_DXT5};
    IDirect3DTexture9 *staged = NULL;
    D3DFORMAT format = formats[t->format];
    CALL(r, CreateTexture, t->size, t->size, t->level_count, 0, format, D3DPOOL_SYSTEMMEM, &staged, NULL);
    CALL(r, CreateTexture, t->size, t->size, t->level_count, 0, format, D3DPOOL_DEFAULT, &r->textures[i], NULL);
    keep(r, r->textures[i]);
    for (uint32_t level = 0; level < t->level_count; level++) {
        D3DLOCKED_RECT locked;
        size_t bytes = level_row_bytes(t, level);
        check(r, IDirect3DTexture9_LockRect(staged, level, &locked, NULL, 0));
        copy_rows(locked.pBits, (size_t)locked.Pitch, t->levels[level], bytes, bytes, level_rows(t, level));
        check(r, IDirect3DTexture9_UnlockRect(staged, level));
    }
    CALL(r, UpdateTexture, (IDirect3DBaseTexture9 *)staged, (IDirect3DBaseTexture9 *)r->textures[i]);
    IDirect3DTexture9_Release(staged);
}

static const DWORD *assembled(const char *text, assembly *code) {
    if (!assemble(text, code)) die("shader assembly: %s", code->error);
    return (const DWORD *)code->tokens;
}

static void make_shaders(state *r, program p) {
    assembly code;
    CALL(r, CreateVertexShader, assembled(d3d9_programs[p].vertex, &code), &r->vertex_shaders[p]);
    CALL(r, CreatePixelShader, assembled(d3d9_programs[p].fragment, &code), &r->pixel_shaders[p]);
    keep(r, r->vertex_shaders[p]);
    keep(r, r->pixel_shaders[p]);
}

static D3DCOLOR pack_color(const float color[4]) {
    D3DCOLOR packed = 0;
    for (int i = 0; i < 4; i++) packed = packed << 8 | (D3DCOLOR)(color[(i + 3) % 4] * 255 + 0.5f);
    return packed;
}

/* Direct3D 9 has the centres of its pixels at whole coordinates, so a program moves everything by half a pixel. */
static void move_half_pixel(float to_clip[4][4], const targets *t) {
    for (int j = 0; j < 4; j++) {
        to_clip[0][j] -= to_clip[3][j] / (float)t->width;
        to_clip[1][j] += to_clip[3][j] / (float)t->height;
    }
}

static void set_matrix(const state *r, D3DTRANSFORMSTATETYPE which, const float *rows, int row_count) {
    D3DMATRIX matrix = {.m = {[3] = {0, 0, 0, 1}}};
    for (int i = 0; i < 4 * row_count; i++) matrix.m[i % 4][i / 4] = rows[i];
    CALL(r, SetTransform, which, &matrix);
}

static void set_up_fixed_function(const state *r, const scene *s) {
    const float fog_end = FOG_END;
    float projection[4][4];
    DWORD fog_end_bits = 0;
    memcpy(&fog_end_bits, &fog_end, sizeof fog_end_bits);
    memcpy(projection, s->projection, sizeof projection);
    move_half_pixel(projection, &r->drawn);
    set_matrix(r, D3DTS_PROJECTION, (const float *)projection, 4);
    CALL(r, SetRenderState, D3DRS_NORMALIZENORMALS, TRUE);
    CALL(r, SetRenderState, D3DRS_FOGCOLOR, pack_color(s->clear_color));
    CALL(r, SetRenderState, D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR);
    CALL(r, SetRenderState, D3DRS_FOGEND, fog_end_bits);
    CALL(r, SetRenderState, D3DRS_ALPHAFUNC, D3DCMP_GREATEREQUAL);
    CALL(r, SetRenderState, D3DRS_ALPHAREF, 128);
    CALL(r, SetTextureStageState, 0, D3DTSS_ALPHAOP, D3DTOP_MODULATE);
    CALL(r, SetTextureStageState, 0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2);
    CALL(r, SetTextureStageState, 1, D3DTSS_COLOROP, D3DTOP_MODULATE2X);
    CALL(r, SetTextureStageState, 1, D3DTSS_ALPHAOP, D3DTOP_SELECTARG2);
    CALL(r, SetTextureStageState, 1, D3DTSS_TEXCOORDINDEX, 0);
    CALL(r, LightEnable, 0, TRUE);
}

static void *open_d3d9(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]) {
    state *r = allocate(1, sizeof *r);
    r->device = host_device(s, threads, description);
    CALL(r, SetFVF, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1);
    CALL(r, SetRenderState, D3DRS_ZFUNC, D3DCMP_LESS);
    CALL(r, SetRenderState, D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
    for (DWORD i = 0; i < DRAW_TEXTURES; i++) {
        CALL(r, SetSamplerState, i, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
        CALL(r, SetSamplerState, i, D3DSAMP_MINFILTER, D3DTEXF_LINEAR);
        CALL(r, SetSamplerState, i, D3DSAMP_MIPFILTER, D3DTEXF_LINEAR);
    }
    make_targets(r, s);
    if (s->shadow_size) make_shadow_map(r, s->shadow_size);
    for (uint32_t i = 0; i < s->mesh_count; i++) make_mesh(r, i, &s->meshes[i]);
    for (uint32_t i = 0; i < s->texture_count; i++) make_texture(r, i, &s->textures[i]);
    for (program p = 0; !program_is_fixed(p); p++)
        if (s->program_mask >> p & 1) make_shaders(r, p);
    if (s->program_mask >> PROGRAM_LEVEL) set_up_fixed_function(r, s);
    return r;
}

static void bind_texture(state *r, uint32_t slot, IDirect3DTexture9 *t) {
    if (r->bound_textures[slot] != t) CALL(r, SetTexture, slot, (IDirect3DBaseTexture9 *)t);
    r->bound_textures[slot] = t;
}

/* `last` is the pass's previous draw, if any. */
static void change_state(state *r, const draw *d, const draw *last) {
    if (!last || d->program != last->program) {
        CALL(r, SetVertexShader, r->vertex_shaders[d->program]);
        CALL(r, SetPixelShader, r->pixel_shaders[d->program]);
        CALL(r, SetRenderState, D3DRS_FOGENABLE, program_is_fixed(d->program));
        CALL(r, SetRenderState, D3DRS_ALPHATESTENABLE, d->program == PROGRAM_CUTOUT);
    }
    if (!last || d->mesh != last->mesh) {
        CALL(r, SetStreamSource, 0, r->vertices[d->mesh], 0, sizeof(vertex));
        CALL(r, SetIndices, r->indices[d->mesh]);
    }
    if (!last || d->cull != last->cull) CALL(r, SetRenderState, D3DRS_CULLMODE, d->cull ? D3DCULL_CW : D3DCULL_NONE);
    if (!last || d->depth != last->depth) {
        CALL(r, SetRenderState, D3DRS_ZENABLE, d->depth != DEPTH_NONE);
        CALL(r, SetRenderState, D3DRS_ZWRITEENABLE, d->depth == DEPTH_TEST_AND_WRITE);
    }
    if (!last || d->blend != last->blend) {
        CALL(r, SetRenderState, D3DRS_ALPHABLENDENABLE, d->blend != BLEND_NONE);
        CALL(r, SetRenderState, D3DRS_DESTBLEND, d->blend == BLEND_ADD ? D3DBLEND_ONE : D3DBLEND_INVSRCALPHA);
    }
    for (uint32_t i = 0; i < program_texture_count(d->program); i++) bind_texture(r, i, r->textures[d->textures[i]]);
}

static void set_fixed_uniforms(const state *r, const vertex_uniforms *v) {
    const float *uv = v->uv_transform, uv_rows[] = {uv[0], 0, uv[2], 0, 0, uv[1], uv[3], 0};
    D3DCOLORVALUE color = {v->color[0], v->color[1], v->color[2], v->color[3]};
    D3DMATERIAL9 material = {.Diffuse = color, .Ambient = color};
    D3DLIGHT9 light = {.Type = D3DLIGHT_DIRECTIONAL,
                       .Diffuse = {0.4f, 0.4f, 0.4f, 0},
                       .Ambient = {0.6f, 0.6f, 0.6f, 0},
                       .Direction = {-v->light[0], -v->light[1], -v->light[2]}};
    set_matrix(r, D3DTS_WORLD, (const float *)v->to_world, 3);
    set_matrix(r, D3DTS_TEXTURE0, uv_rows, 2);
    CALL(r, SetMaterial, &material);
    CALL(r, SetLight, 0, &light);
}

static void set_constants(const state *r, const draw *d, const targets *t) {
    vertex_uniforms moved = d->vertex;
    move_half_pixel(moved.to_clip, t);
    CALL(r, SetVertexShaderConstantF, 0, (const float *)&moved, program_vertex_rows(d->program));
    if (d->program != PROGRAM_GOURAUD && d->program != PROGRAM_CASTER)
        CALL(r, SetPixelShaderConstantF, 0, (const float *)&d->fragment, sizeof d->fragment / 16);
}

static void draw_pass(state *r, const scene *s, const targets *t, DWORD cleared, uint32_t first, uint32_t end) {
    CALL(r, SetRenderTarget, 0, t->color);
    CALL(r, SetDepthStencilSurface, t->depth);
    CALL(r, Clear, 0, NULL, cleared, pack_color(s->clear_color), 1, 0);
    for (uint32_t i = first; i < end; i++) {
        const draw *d = &s->draws[i];
        const mesh *m = &s->meshes[d->mesh];
        change_state(r, d, i > first ? d - 1 : NULL);
        if (program_is_fixed(d->program))
            set_fixed_uniforms(r, &d->vertex);
        else
            set_constants(r, d, t);
        CALL(r, DrawIndexedPrimitive, D3DPT_TRIANGLELIST, 0, 0, m->vertex_count, 0, m->index_count / 3);
    }
}

static void draw_frame(void *opened, const scene *s, void *pixels) {
    state *r = opened;
    check(r, IDirect3DDevice9_BeginScene(r->device));
    if (s->shadow_size) {
        bind_texture(r, 1, NULL);
        draw_pass(r, s, &r->shadows, D3DCLEAR_ZBUFFER, 0, s->shadow_draw_count);
        bind_texture(r, 1, r->shadow_map);
    }
    DWORD cleared = D3DCLEAR_TARGET | (s->has_depth ? D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL : 0);
    draw_pass(r, s, &r->drawn, cleared, s->shadow_draw_count, s->draw_count);
    check(r, IDirect3DDevice9_EndScene(r->device));
    if (s->samples) CALL(r, StretchRect, r->drawn.color, NULL, r->read_back.back_buffer, NULL, D3DTEXF_NONE);
    read_back_frame(&r->read_back);
    r->pixels = pixels;
}

static void close_d3d9(void *opened) {
    state *r = opened;
    read_back_close(&r->read_back, r->pixels);
    for (uint32_t i = 0; i < r->object_count; i++) r->objects[i]->lpVtbl->Release(r->objects[i]);
    IDirect3DDevice9_Release(r->device);
    free(r);
}

const renderer goldrast_renderer = {"goldrast", open_d3d9, draw_frame, close_d3d9};
