/* Direct3D 9, with the fixed function and with shaders. */
#include "assembler.h"
#include "play.h"

#include <d3d9.h>
#include <goldrast/d3d9.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 80, BRIEF_SIDE = 8, TEXTURE_SIDE = 8, MOST_OBJECTS = 32, CROWD = 300, DUST = 13000 };

typedef struct vertex {
    float x, y, z;
    D3DCOLOR color;
    float u, v;
} vertex;

typedef struct state {
    IDirect3D9 *direct3d;
    IDirect3DDevice9 *device;
    IDirect3DSurface9 *back_buffer;
    IDirect3DStateBlock9 *defaults;
    void *objects[MOST_OBJECTS]; /* of this frame */
    uint32_t object_count;
    assembly code;
    vertex dust[DUST];
} state;

#define FVF (D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX1)

static const vertex corners[] = {{-0.9f, -0.8f, 0.2f, 0xc0ff4020, 0, 0},
                                 {-0.7f, 1.4f, 0.4f, 0x8020ff40, 0, 2},
                                 {0.9f, 0.7f, 0.6f, 0xff4020ff, 2, 2},
                                 {0.8f, -0.9f, 0.3f, 0x40ffffff, 2, 0}};
static const WORD order[] = {0, 1, 2, 0, 2, 3};

static bool check(play *p, HRESULT result) {
    const state *s = p->state;
    if (SUCCEEDED(result)) return true;
    if (!p->errors) p->blames_caller = result == D3DERR_INVALIDCALL;
    return play_check(p, false, s->device ? gr_d3d9_device_message(s->device) : gr_d3d9_message(s->direct3d));
}

#define FIRST(first, ...) (first)
#define CALL(method, ...) check(p, FIRST(__VA_ARGS__, 0)->lpVtbl->method(__VA_ARGS__))
#define DEVICE(method, ...) CALL(method, ((state *)p->state)->device, __VA_ARGS__)

/* A place for an interface, which is released at the end of the frame. */
static void *slot(play *p) {
    state *s = p->state;
    if (s->object_count == MOST_OBJECTS) abort();
    s->objects[s->object_count] = NULL;
    return (void *)&s->objects[s->object_count++];
}

static void release(void *object) {
    if (object) IUnknown_Release((IUnknown *)object);
}

static UINT side_of(const play *p) { return p->brief ? BRIEF_SIDE : SIDE; }

static void open_device(play *p) {
    state *s = p->state;
    s->direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    if (!play_check(p, s->direct3d, "Direct3DCreate9 has only NULL to say that it is out of memory")) return;
    gr_d3d9_configure(s->direct3d, &(gr_context_desc){.threads = p->threads});
    D3DPRESENT_PARAMETERS parameters = {side_of(p),
                                        side_of(p),
                                        D3DFMT_A8R8G8B8,
                                        .SwapEffect = D3DSWAPEFFECT_COPY,
                                        .Windowed = TRUE,
                                        .EnableAutoDepthStencil = TRUE,
                                        .AutoDepthStencilFormat = D3DFMT_D24S8};
    if (!CALL(CreateDevice, s->direct3d, 0, D3DDEVTYPE_HAL, NULL, D3DCREATE_MIXED_VERTEXPROCESSING, &parameters,
              &s->device))
        return;
    if (!p->brief && !DEVICE(Reset, &parameters)) return;
    DEVICE(GetBackBuffer, 0, 0, D3DBACKBUFFER_TYPE_MONO, &s->back_buffer);
    DEVICE(SetRenderState, D3DRS_LIGHTING, FALSE);
    DEVICE(CreateStateBlock, D3DSBT_ALL, &s->defaults);
}

static void close_device(play *p) {
    state *s = p->state;
    release(s->defaults);
    release(s->back_buffer);
    release(s->device);
    release(s->direct3d);
}

static IDirect3DTexture9 *make_texture(play *p, DWORD usage, D3DFORMAT format, D3DPOOL pool, uint32_t seed) {
    IDirect3DTexture9 **texture = slot(p);
    D3DLOCKED_RECT locked;
    if (!DEVICE(CreateTexture, TEXTURE_SIDE, TEXTURE_SIDE, 1, usage, format, pool, texture, NULL)) return NULL;
    if (pool == D3DPOOL_DEFAULT || !CALL(LockRect, *texture, 0, &locked, NULL, 0)) return *texture;
    int rows = format == D3DFMT_DXT1 ? TEXTURE_SIDE / 4 : TEXTURE_SIDE;
    for (int i = 0; i < rows * locked.Pitch; i++) ((uint8_t *)locked.pBits)[i] = (uint8_t)(seed + 37u * (uint32_t)i);
    memcpy(locked.pBits, &seed, sizeof seed);
    CALL(UnlockRect, *texture, 0);
    return *texture;
}

static void bind_buffers(play *p, uint32_t number) {
    IDirect3DVertexBuffer9 **vertices = slot(p);
    IDirect3DIndexBuffer9 **indices = slot(p);
    void *bytes;
    if (DEVICE(CreateVertexBuffer, sizeof corners, D3DUSAGE_DYNAMIC, FVF, D3DPOOL_DEFAULT, vertices, NULL) &&
        CALL(Lock, *vertices, 0, 0, &bytes, D3DLOCK_DISCARD)) {
        memcpy(bytes, corners, sizeof corners);
        ((vertex *)bytes)->color = play_bits(number);
        CALL(Unlock, *vertices);
    }
    if (DEVICE(CreateIndexBuffer, sizeof order, 0, D3DFMT_INDEX16, D3DPOOL_MANAGED, indices, NULL) &&
        CALL(Lock, *indices, 0, 0, &bytes, 0)) {
        memcpy(bytes, order, sizeof order);
        CALL(Unlock, *indices);
    }
    DEVICE(SetStreamSource, 0, *vertices, 0, sizeof *corners);
    DEVICE(SetIndices, *indices);
}

static void draw(play *p) { DEVICE(DrawIndexedPrimitive, D3DPT_TRIANGLELIST, 0, 0, 4, 0, 2); }

static void draw_with(play *p, void *texture) {
    DEVICE(SetTexture, 0, texture);
    draw(p);
}

static void begin_frame(play *p, uint32_t number) {
    state *s = p->state;
    if (!p->brief) CALL(Apply, s->defaults);
    DEVICE(Clear, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, play_bits(number), 1, 0);
    CALL(BeginScene, s->device);
    bind_buffers(p, number);
    DEVICE(SetRenderState, D3DRS_ALPHABLENDENABLE, TRUE);
    DEVICE(SetRenderState, D3DRS_SRCBLEND, D3DBLEND_SRCALPHA + 2 * (number % 3));
    DEVICE(SetRenderState, D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
}

static void end_frame(play *p) {
    state *s = p->state;
    CALL(EndScene, s->device);
    DEVICE(Present, NULL, NULL, NULL, NULL);
    IDirect3DSurface9 **copy = slot(p);
    D3DLOCKED_RECT locked;
    if (DEVICE(CreateOffscreenPlainSurface, side_of(p), side_of(p), D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, copy, NULL) &&
        DEVICE(GetRenderTargetData, s->back_buffer, *copy) && CALL(LockRect, *copy, &locked, NULL, D3DLOCK_READONLY)) {
        play_hash(p, locked.pBits, (size_t)locked.Pitch * side_of(p));
        CALL(UnlockRect, *copy);
    }
    while (s->object_count) release(s->objects[--s->object_count]);
}

/* Each kind of texture that has a way of its own to the core. */
static void draw_textures(play *p, uint32_t number) {
    draw_with(p, make_texture(p, D3DUSAGE_AUTOGENMIPMAP, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, number));
    draw_with(p, make_texture(p, 0, D3DFMT_DXT1, D3DPOOL_MANAGED, number));

    PALETTEENTRY palette[256];
    for (int i = 0; i < 256; i++) palette[i] = (PALETTEENTRY){(BYTE)i, (BYTE)number, (BYTE)(3 * i), 255};
    if (DEVICE(SetPaletteEntries, number, palette)) DEVICE(SetCurrentTexturePalette, number);
    draw_with(p, make_texture(p, 0, D3DFMT_P8, D3DPOOL_MANAGED, number));

    IDirect3DTexture9 *from = make_texture(p, 0, D3DFMT_R5G6B5, D3DPOOL_SYSTEMMEM, number);
    IDirect3DTexture9 *to = make_texture(p, 0, D3DFMT_R5G6B5, D3DPOOL_DEFAULT, 0);
    if (from && to) DEVICE(UpdateTexture, (void *)from, (void *)to);
    if (to) CALL(SetPrivateData, to, &(GUID){1}, &number, sizeof number, 0);
    draw_with(p, to);

    IDirect3DCubeTexture9 **cube = slot(p);
    DEVICE(CreateCubeTexture, 4, 0, 0, D3DFMT_X8R8G8B8, D3DPOOL_MANAGED, cube, NULL);
    draw_with(p, *cube);
    IDirect3DVolumeTexture9 **volume = slot(p);
    DEVICE(CreateVolumeTexture, 4, 4, 4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, volume, NULL);
    draw_with(p, *volume);
    DEVICE(SetTexture, 0, NULL);
}

static void draw_lit_in_a_block(play *p) {
    state *s = p->state;
    IDirect3DStateBlock9 **block = slot(p);
    if (!CALL(BeginStateBlock, s->device)) return;
    DEVICE(SetRenderState, D3DRS_LIGHTING, TRUE);
    DEVICE(SetLight, 3, &(D3DLIGHT9){D3DLIGHT_DIRECTIONAL, .Ambient = {0.5f, 0.7f, 0.9f}, .Direction = {0, 0, 1}});
    DEVICE(LightEnable, 3, TRUE);
    DEVICE(SetMaterial, &(D3DMATERIAL9){.Ambient = {1, 1, 1}});
    if (!DEVICE(EndStateBlock, block)) return;
    CALL(Apply, *block);
    draw(p);
    DEVICE(SetRenderState, D3DRS_LIGHTING, FALSE);
}

static void draw_processed(play *p) {
    enum { STRIDE = 20 };
    IDirect3DVertexBuffer9 **out = slot(p);
    void *bytes;
    if (DEVICE(CreateVertexBuffer, 4 * STRIDE, 0, D3DFVF_XYZRHW | D3DFVF_DIFFUSE, D3DPOOL_SYSTEMMEM, out, NULL) &&
        DEVICE(ProcessVertices, 0, 0, 4, *out, NULL, 0) && CALL(Lock, *out, 0, 0, &bytes, D3DLOCK_READONLY)) {
        play_hash(p, bytes, (size_t)4 * STRIDE);
        CALL(Unlock, *out);
    }
}

/* A multisampled target is resolved, and then stretched over a corner. */
static void draw_elsewhere(play *p) {
    state *s = p->state;
    IDirect3DSurface9 **samples = slot(p), **plain = slot(p);
    if (!DEVICE(CreateRenderTarget, 16, 16, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_4_SAMPLES, 0, FALSE, samples, NULL) ||
        !DEVICE(CreateRenderTarget, 16, 16, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE, 0, TRUE, plain, NULL))
        return;
    DEVICE(SetRenderState, D3DRS_ZENABLE, FALSE);
    DEVICE(SetRenderTarget, 0, *samples);
    DEVICE(ColorFill, *samples, NULL, 0xff204060);
    draw(p);
    DEVICE(SetRenderTarget, 0, s->back_buffer);
    DEVICE(StretchRect, *samples, NULL, *plain, NULL, D3DTEXF_NONE);
    DEVICE(StretchRect, *plain, NULL, s->back_buffer, &(RECT){0, 0, 23, 21}, D3DTEXF_LINEAR);
    DEVICE(StretchRect, *plain, NULL, s->back_buffer, &(RECT){30, 0, 41, 9}, D3DTEXF_POINT);
}

/* Enough draws for helper threads to start on the pass while it is still being bound. */
static void draw_crowd(play *p) {
    IDirect3DQuery9 **query = slot(p);
    if (DEVICE(CreateQuery, D3DQUERYTYPE_OCCLUSION, query)) CALL(Issue, *query, D3DISSUE_BEGIN);
    for (int i = 0; i < CROWD; i++) {
        float x = (float)(i % 20) / 10 - 1, y = (float)(i % 17) / 9 - 1;
        const vertex small[] = {{x, y, 0, 0x80ff8000}, {x, y + 0.1f, 0, 0xff0080ff}, {x + 0.1f, y, 0, 0x4000ff80}};
        DEVICE(SetRenderState, D3DRS_BLENDFACTOR, (DWORD)i);
        DEVICE(DrawPrimitiveUP, i % 50 ? D3DPT_TRIANGLEFAN : D3DPT_LINESTRIP, 1, small, sizeof *small);
    }
    DWORD count = 0;
    if (*query && CALL(Issue, *query, D3DISSUE_END)) CALL(GetData, *query, &count, sizeof count, D3DGETDATA_FLUSH);
    play_hash(p, &count, sizeof count);
}

/* In a long run, states keep coming that need a new shader. */
static void choose_stages(play *p, uint32_t bits) {
    for (DWORD stage = 0; stage < 3; stage++, bits >>= 8) {
        DEVICE(SetTextureStageState, stage, D3DTSS_COLOROP, D3DTOP_MODULATE + bits % 8);
        DEVICE(SetTextureStageState, stage, D3DTSS_COLORARG1,
               (stage ? D3DTA_TFACTOR : D3DTA_TEXTURE) | (bits & (D3DTA_COMPLEMENT | D3DTA_ALPHAREPLICATE)));
    }
}

static void fixed_frame(play *p, uint32_t number) {
    begin_frame(p, number);
    DEVICE(SetFVF, FVF);
    DEVICE(SetRenderState, D3DRS_TEXTUREFACTOR, play_bits(number + 1));
    choose_stages(p, play_bits(number));
    draw_with(p, make_texture(p, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, number));
    if (!p->brief) {
        DEVICE(SetTextureStageState, 1, D3DTSS_COLOROP, D3DTOP_DISABLE);
        draw_textures(p, number);
        draw_lit_in_a_block(p);
        draw_processed(p);
        draw_elsewhere(p);
    }
    end_frame(p);
}

/* Several chunks, for helper threads to bin. */
static void draw_dust(play *p) {
    state *s = p->state;
    for (int i = 0; i < DUST; i++)
        s->dust[i] = (vertex){(float)(i % 127) / 64 - 1, (float)(i % 131) / 66 - 1, 0, play_bits((uint32_t)i)};
    DEVICE(DrawPrimitiveUP, D3DPT_POINTLIST, DUST, s->dust, sizeof *s->dust);
}

static void crowd_frame(play *p, uint32_t number) {
    begin_frame(p, number);
    DEVICE(SetFVF, FVF);
    if (!p->brief) draw_dust(p);
    draw_crowd(p);
    end_frame(p);
}

static const DWORD *bytecode(play *p, const char *text) {
    state *s = p->state;
    if (!assemble(text, &s->code)) abort();
    return (const DWORD *)s->code.tokens;
}

static void bind_shaders(play *p, const char *vertex_text, const char *pixel_text) {
    IDirect3DVertexShader9 **vertex_shader = slot(p);
    IDirect3DPixelShader9 **pixel_shader = slot(p);
    DEVICE(CreateVertexShader, bytecode(p, vertex_text), vertex_shader);
    DEVICE(CreatePixelShader, bytecode(p, pixel_text), pixel_shader);
    DEVICE(SetVertexShader, *vertex_shader);
    DEVICE(SetPixelShader, *pixel_shader);
}

static void draw_with_flow(play *p) {
    bind_shaders(p,
                 "vs_3_0\n dcl_position v0\n dcl_texcoord v1\n dcl_position o0\n dcl_texcoord o1\n"
                 "mova a0.x, v1.x\n add o0, v0, c[a0.x + 1]\n mov o1, v1",
                 "ps_3_0\n defi i0, 3, 0, 0, 0\n def c1, 0.5, 0.25, 0.125, 0.5\n dcl_texcoord v0\n dcl_2d s0\n"
                 "texld r0, v0, s0\n rep i0\n if_gt r0.x, c1.x\n call l0\n else\n add r0, r0, c1\n endif\n endrep\n"
                 "mov oC0, r0\n ret\n label l0\n mul r0, r0, c0\n ret");
    draw(p);
}

static void shaders_frame(play *p, uint32_t number) {
    static const D3DVERTEXELEMENT9 elements[] = {{0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0},
                                                 {0, 16, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0},
                                                 D3DDECL_END()};
    begin_frame(p, number);
    IDirect3DVertexDeclaration9 **declaration = slot(p);
    if (DEVICE(CreateVertexDeclaration, elements, declaration)) DEVICE(SetVertexDeclaration, *declaration);
    char pixel_text[160];
    (void)snprintf(pixel_text, sizeof pixel_text,
                   "ps_2_0\n def c1, 0.%u, 0.1, 0, 0\n dcl t0\n dcl_2d s0\n texld r0, t0, s0\n mad r0, r0, c0, c1\n"
                   "mov oC0, r0",
                   number);
    if (!p->brief || number % 8 == 0)
        bind_shaders(p, "vs_1_1\n dcl_position v0\n dcl_texcoord v1\n mov oPos, v0\n mov oT0, v1", pixel_text);
    DEVICE(SetPixelShaderConstantF, 0, (float[]){0.5f, 0.75f, (float)(number % 7) / 7, 0.9f}, 1);
    draw_with(p, make_texture(p, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, number));
    if (!p->brief) {
        /* Shaders that have run for long enough are compiled to machine code. */
        for (int i = 0; i < 8; i++) draw(p);
        draw_with_flow(p);
    }
    end_frame(p);
}

const script d3d9_fixed_script = {"d3d9 fixed", sizeof(state), open_device, fixed_frame, close_device};
const script d3d9_crowd_script = {"d3d9 crowd", sizeof(state), open_device, crowd_frame, close_device};
const script d3d9_shaders_script = {"d3d9 shaders", sizeof(state), open_device, shaders_frame, close_device};
