/* Topologies, declarations, streams and samplers. */
#include "canvas.h"

#include <string.h>

TestSuite(draw_input, .init = canvas_open, .fini = canvas_close);

static void set_stream(UINT stream, const void *data, UINT size, UINT offset, UINT stride) {
    IDirect3DVertexBuffer9 *buffer;
    void *memory;
    CANVAS(CreateVertexBuffer, size, 0, 0, D3DPOOL_MANAGED, &buffer, NULL);
    cr_assert(SUCCEEDED(IDirect3DVertexBuffer9_Lock(buffer, 0, 0, &memory, 0)));
    memcpy(memory, data, size);
    IDirect3DVertexBuffer9_Unlock(buffer);
    CANVAS(SetStreamSource, stream, buffer, offset, stride);
    IDirect3DVertexBuffer9_Release(buffer);
}

static void set_indices(D3DFORMAT format, const void *data, UINT size) {
    IDirect3DIndexBuffer9 *buffer;
    void *memory;
    CANVAS(CreateIndexBuffer, size, 0, format, D3DPOOL_MANAGED, &buffer, NULL);
    cr_assert(SUCCEEDED(IDirect3DIndexBuffer9_Lock(buffer, 0, 0, &memory, 0)));
    memcpy(memory, data, size);
    IDirect3DIndexBuffer9_Unlock(buffer);
    CANVAS(SetIndices, buffer);
    IDirect3DIndexBuffer9_Release(buffer);
}

static void set_declaration(D3DVERTEXELEMENT9 first, D3DVERTEXELEMENT9 second) {
    const D3DVERTEXELEMENT9 elements[] = {first, second, D3DDECL_END()};
    IDirect3DVertexDeclaration9 *declaration;
    CANVAS(CreateVertexDeclaration, elements, &declaration);
    CANVAS(SetVertexDeclaration, declaration);
    IDirect3DVertexDeclaration9_Release(declaration);
}

static const canvas_screen_vertex square[] = {
    {4, 4, 0, 1, RED}, {12, 4, 0, 1, RED}, {12, 12, 0, 1, RED}, {4, 12, 0, 1, RED}};

Test(draw_input, topologies) {
    /* The strip's second triangle shares a quarter of the square with its first, so the two cover 36 + 28 - 16. */
    static const struct {
        D3DPRIMITIVETYPE type;
        UINT count;
        int pixels;
    } cases[] = {{D3DPT_POINTLIST, 4, 4},     {D3DPT_LINELIST, 2, 18},      {D3DPT_LINESTRIP, 3, 25},
                 {D3DPT_TRIANGLELIST, 1, 36}, {D3DPT_TRIANGLESTRIP, 2, 48}, {D3DPT_TRIANGLEFAN, 2, 64}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas_clear();
        canvas_draw(cases[i].type, cases[i].count, square);
        cr_expect_eq(canvas_count(RED), cases[i].pixels, "case %zu: %d pixels", i, canvas_count(RED));
    }
    canvas_clear();
    canvas_state(D3DRS_LASTPIXEL, FALSE);
    canvas_draw(D3DPT_LINELIST, 2, square);
    cr_expect_eq(canvas_count(RED), 16);
}

Test(draw_input, the_four_calls_find_their_vertices) {
    const canvas_screen_vertex vertices[] = {{.rhw = 1}, {.rhw = 1}, square[0], square[1], square[2], square[3]};
    const WORD short_indices[] = {0, 1, 2, 3, 4};
    const DWORD long_indices[] = {2, 3, 4, 5};
    CANVAS(SetFVF, D3DFVF_XYZRHW | D3DFVF_DIFFUSE);
    for (int call = 0; call < 5; call++) {
        canvas_clear();
        set_stream(0, vertices, sizeof vertices, call == 0 ? sizeof *vertices : 0, sizeof *vertices);
        set_indices(D3DFMT_INDEX16, short_indices, sizeof short_indices);
        if (call == 0) CANVAS(DrawPrimitive, D3DPT_TRIANGLEFAN, 1, 2);
        if (call == 1) CANVAS(DrawPrimitiveUP, D3DPT_TRIANGLEFAN, 2, square, sizeof *square);
        if (call == 2) CANVAS(DrawIndexedPrimitive, D3DPT_TRIANGLEFAN, 1, 1, 4, 1, 2);
        if (call == 3)
            CANVAS(DrawIndexedPrimitiveUP, D3DPT_TRIANGLEFAN, 2, 4, 2, long_indices, D3DFMT_INDEX32, vertices,
                   sizeof *vertices);
        if (call == 4) CANVAS(DrawPrimitive, D3DPT_TRIANGLEFAN, 2, 2);
        cr_expect_eq(canvas_count(RED), 64, "call %d", call);
    }
}

/* Each is read as a colour, which is held to [0, 1]. */
Test(draw_input, every_declaration_type) {
    static const struct {
        BYTE type;
        D3DCOLOR expected;
        union {
            float f[4];
            uint8_t u8[4];
            int16_t i16[4];
            uint16_t u16[4];
            uint32_t u32;
        } data;
    } cases[] = {
        {D3DDECLTYPE_FLOAT1, 0xff330000, {.f = {0.2f, 0.4f, 0.6f, 0.8f}}},
        {D3DDECLTYPE_FLOAT2, 0xff336600, {.f = {0.2f, 0.4f, 0.6f, 0.8f}}},
        {D3DDECLTYPE_FLOAT3, 0xff336699, {.f = {0.2f, 0.4f, 0.6f, 0.8f}}},
        {D3DDECLTYPE_FLOAT4, 0xcc336699, {.f = {0.2f, 0.4f, 0.6f, 0.8f}}},
        {D3DDECLTYPE_D3DCOLOR, 0x10203040, {.u32 = 0x10203040}},
        {D3DDECLTYPE_UBYTE4, 0x00ff00ff, {.u8 = {1, 0, 200, 0}}},
        {D3DDECLTYPE_SHORT2, 0xff00ff00, {.i16 = {-1, 1, 1, 0}}},
        {D3DDECLTYPE_SHORT4, 0x0000ffff, {.i16 = {-1, 1, 1, 0}}},
        {D3DDECLTYPE_UBYTE4N, 0x10403020, {.u32 = 0x10203040}},
        {D3DDECLTYPE_SHORT2N, 0xff004000, {.i16 = {-8192, 8192, 16384, 4096}}},
        {D3DDECLTYPE_SHORT4N, 0x20004080, {.i16 = {-8192, 8192, 16384, 4096}}},
        {D3DDECLTYPE_USHORT2N, 0xffcc3300, {.u16 = {0xcccc, 0x3333, 0x6666, 0x1111}}},
        {D3DDECLTYPE_USHORT4N, 0x11cc3366, {.u16 = {0xcccc, 0x3333, 0x6666, 0x1111}}},
        {D3DDECLTYPE_UDEC3, 0xffff00ff, {.u32 = 1 | 1000 << 20}},
        {D3DDECLTYPE_DEC3N, 0xff40ff00, {.u32 = 128 | 511 << 10 | 1000 << 20}},
        {D3DDECLTYPE_FLOAT16_2, 0xff40ff00, {.u16 = {0x3400, 0x3c00, 0x3a00, 0x3000}}},
        {D3DDECLTYPE_FLOAT16_4, 0x2040ffbf, {.u16 = {0x3400, 0x3c00, 0x3a00, 0x3000}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_declaration((D3DVERTEXELEMENT9){0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0},
                        (D3DVERTEXELEMENT9){0, 12, cases[i].type, 0, D3DDECLUSAGE_COLOR, 0});
        canvas_fill_with(0, 0, &cases[i].data, sizeof cases[i].data);
        EXPECT_MIDDLE(cases[i].expected, i);
    }
}

Test(draw_input, instances_step_through_the_last_stream) {
    const D3DCOLOR colors[] = {0x00010000, 0x00000100, 0x00000001, 0x01000000};
    const WORD indices[] = {0, 1, 2, 3};
    set_declaration((D3DVERTEXELEMENT9){0, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_POSITIONT, 0},
                    (D3DVERTEXELEMENT9){15, 0, D3DDECLTYPE_D3DCOLOR, 0, D3DDECLUSAGE_COLOR, 0});
    set_stream(0, square, sizeof square, 0, sizeof *square);
    set_stream(15, colors, sizeof colors, 0, sizeof *colors);
    set_indices(D3DFMT_INDEX16, indices, sizeof indices);
    CANVAS(SetStreamSourceFreq, 0, D3DSTREAMSOURCE_INDEXEDDATA | 5);
    CANVAS(SetStreamSourceFreq, 15, D3DSTREAMSOURCE_INSTANCEDATA | 2);
    canvas_state(D3DRS_ALPHABLENDENABLE, TRUE);
    canvas_state(D3DRS_DESTBLEND, D3DBLEND_ONE);
    CANVAS(DrawIndexedPrimitive, D3DPT_TRIANGLEFAN, 0, 0, 4, 0, 2);
    EXPECT_PIXEL(8, 6, CANVAS_CLEAR + 0x020201);
    CANVAS(DrawPrimitive, D3DPT_TRIANGLEFAN, 0, 2); /* only the first instance */
    EXPECT_PIXEL(8, 6, CANVAS_CLEAR + 0x030201);
}

static void fill_at(float u) { canvas_fill_with(D3DFVF_XYZ | D3DFVF_TEX1, 0, (float[]){u, 0.5f}, sizeof(float[2])); }

Test(draw_input, address_modes_and_filters) {
    static const struct {
        DWORD mode;
        D3DCOLOR before, after; /* at -0.375 and 1.375 */
    } cases[] = {{D3DTADDRESS_WRAP, BLUE, GREEN},
                 {D3DTADDRESS_MIRROR, GREEN, BLUE},
                 {D3DTADDRESS_CLAMP, RED, WHITE},
                 {D3DTADDRESS_BORDER, 0x12345678, 0x12345678},
                 {D3DTADDRESS_MIRRORONCE, GREEN, WHITE}};
    canvas_texture(0, D3DFMT_A8R8G8B8, 4, 1, (D3DCOLOR[]){RED, GREEN, BLUE, WHITE}, sizeof(D3DCOLOR));
    canvas_sampler(D3DSAMP_BORDERCOLOR, 0x12345678);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas_sampler(D3DSAMP_ADDRESSU, cases[i].mode);
        fill_at(-0.375f);
        EXPECT_MIDDLE(cases[i].before, i);
        fill_at(1.375f);
        EXPECT_MIDDLE(cases[i].after, i);
    }
    canvas_sampler(D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
    fill_at(0.1875f);
    EXPECT_MIDDLE(0xffbf4000, 0);
}

Test(draw_input, srgb_is_decoded_on_request) {
    canvas_texture(0, D3DFMT_A8R8G8B8, 1, 1, (D3DCOLOR[]){0x80bc89ff}, sizeof(D3DCOLOR));
    canvas_sampler(D3DSAMP_SRGBTEXTURE, TRUE);
    fill_at(0);
    EXPECT_MIDDLE(0x808040ff, 0);
}

Test(draw_input, the_largest_level_is_limited_by_set_lod_and_the_sampler) {
    static const D3DCOLOR colors[] = {RED, GREEN, BLUE};
    static const struct {
        DWORD filter, largest, lod, level;
    } cases[] = {{D3DTEXF_NONE, 2, 0, 0},  {D3DTEXF_NONE, 2, 1, 1},  {D3DTEXF_POINT, 1, 0, 1},
                 {D3DTEXF_POINT, 1, 2, 2}, {D3DTEXF_POINT, 2, 1, 2}, {D3DTEXF_LINEAR, 9, 0, 2}};
    IDirect3DTexture9 *texture;
    CANVAS(CreateTexture, 4, 1, 3, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &texture, NULL);
    for (UINT level = 0; level < 3; level++) {
        D3DLOCKED_RECT locked;
        cr_assert(SUCCEEDED(IDirect3DTexture9_LockRect(texture, level, &locked, NULL, 0)));
        *(D3DCOLOR *)locked.pBits = colors[level];
        IDirect3DTexture9_UnlockRect(texture, level);
    }
    CANVAS(SetTexture, 0, (IDirect3DBaseTexture9 *)texture);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas_sampler(D3DSAMP_MIPFILTER, cases[i].filter);
        canvas_sampler(D3DSAMP_MAXMIPLEVEL, cases[i].largest);
        IDirect3DTexture9_SetLOD(texture, cases[i].lod);
        fill_at(0.1f);
        EXPECT_MIDDLE(colors[cases[i].level], i);
    }
    IDirect3DTexture9_Release(texture);
}

Test(draw_input, wrapping_takes_the_short_way_round) {
    const float vertices[][5] = {
        {-1, -1, 0, 0.1f, 0.1f}, {-1, 1, 0, 0.1f, 0.1f}, {1, -1, 0, 0.7f, 0.7f}, {1, 1, 0, 0.7f, 0.7f}};
    canvas_show_coordinates(0);
    canvas_state(D3DRS_WRAP0, D3DWRAP_U);
    CANVAS(SetFVF, D3DFVF_XYZ | D3DFVF_TEX1);
    CANVAS(DrawPrimitiveUP, D3DPT_TRIANGLESTRIP, 2, vertices, sizeof *vertices);
    EXPECT_MIDDLE(canvas_pack((double[]){0.9, 0.4, 0, 1}), 0);
}
