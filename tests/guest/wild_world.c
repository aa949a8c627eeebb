#include "wild.h"

#include <criterion/criterion.h>
#include <d3d9.h>
#include <ddraw.h>

enum { OUT = GUEST_DATA, IN = GUEST_DATA + 16 };

static uint32_t keep(guest_fixture *g, wild_objects *objects, uint32_t result) {
    if (result != 0) cr_assert_fail("making object %u gave %#x", objects->count, result);
    return objects->list[objects->count++] = guest_get(g, OUT);
}

#define MAKE(name, ...) keep(g, objects, GUEST_CALL(g, name, __VA_ARGS__))
#define DEVICE(method, ...) GUEST_CALL(g, "IDirect3DDevice9::" #method, g->device, __VA_ARGS__)
#define CREATE(kind, ...) keep(g, objects, DEVICE(Create##kind, __VA_ARGS__))
#define PUT(...) guest_put(g, IN, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

static void fill(guest_fixture *g, const char *lock, const char *unlock, uint32_t buffer, const void *bytes,
                 size_t size) {
    GUEST_CALL(g, lock, buffer, 0, 0, OUT, 0);
    guest_put(g, guest_get(g, OUT), bytes, size);
    GUEST_CALL(g, unlock, buffer);
}

void wild_open(guest_fixture *g, bool ex, wild_objects *objects) {
    guest_open(g, WILD_MEMORY);
    objects->count = 0;
    if (ex)
        g->direct3d = MAKE("d3d9.dll::Direct3DCreate9Ex", D3D_SDK_VERSION, OUT);
    else
        g->direct3d = objects->list[objects->count++] = GUEST_CALL(g, "d3d9.dll::Direct3DCreate9", D3D_SDK_VERSION);
    PUT(16, 16, D3DFMT_A8R8G8B8, 1, 0, 0, D3DSWAPEFFECT_DISCARD, 0, TRUE, TRUE, D3DFMT_D24S8, 1, 0, 0);
    g->device =
        MAKE("IDirect3D9::CreateDevice", g->direct3d, 0, D3DDEVTYPE_HAL, 1, D3DCREATE_MIXED_VERTEXPROCESSING, IN, OUT);
    uint32_t first = MAKE("ddraw.dll::DirectDrawCreate", 0, OUT, 0);
    MAKE("IDirectDraw::QueryInterface", first, guest_put(g, IN, &IID_IDirectDraw7, sizeof(GUID)), OUT);

    D3DPOOL pool = ex ? D3DPOOL_SYSTEMMEM : D3DPOOL_MANAGED;
    keep(g, objects, DEVICE(GetSwapChain, 0, OUT));
    keep(g, objects, DEVICE(GetRenderTarget, 0, OUT));
    CREATE(OffscreenPlainSurface, 16, 16, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, OUT, 0);
    CREATE(CubeTexture, 8, 0, 0, D3DFMT_DXT1, pool, OUT, 0);
    uint32_t volumes = CREATE(VolumeTexture, 8, 8, 4, 0, 0, D3DFMT_R5G6B5, pool, OUT, 0);
    MAKE("IDirect3DVolumeTexture9::GetVolumeLevel", volumes, 1, OUT);
    uint32_t texture = CREATE(Texture, 16, 16, 0, D3DUSAGE_DYNAMIC, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, OUT, 0);
    MAKE("IDirect3DTexture9::GetSurfaceLevel", texture, 0, OUT);
    uint32_t vertices = CREATE(VertexBuffer, 1024, D3DUSAGE_DYNAMIC, D3DFVF_XYZ, D3DPOOL_DEFAULT, OUT, 0);
    uint32_t indices = CREATE(IndexBuffer, 256, 0, D3DFMT_INDEX16, D3DPOOL_DEFAULT, OUT, 0);
    CREATE(VertexDeclaration, PUT(0, D3DDECLTYPE_FLOAT3, 0xff, D3DDECLTYPE_UNUSED), OUT);
    CREATE(VertexShader, PUT(0xfffe0101, 31, 0x80000000, 0x900f0000, 1, 0xc00f0000, 0x90e40000, 0xffff), OUT);
    CREATE(PixelShader, PUT(0xffff0101, 1, 0x800f0000, 0xa0e40000, 0xffff), OUT);
    CREATE(StateBlock, D3DSBT_ALL, OUT);
    CREATE(Query, D3DQUERYTYPE_OCCLUSION, OUT);

    static const float corners[] = {-1, -1, 0, -1, 1, 0, 1, 1, 0, 1, -1, 0.5f};
    static const uint16_t order[] = {0, 1, 2, 0, 2, 3, 3, 1, 0};
    fill(g, "IDirect3DVertexBuffer9::Lock", "IDirect3DVertexBuffer9::Unlock", vertices, corners, sizeof corners);
    fill(g, "IDirect3DIndexBuffer9::Lock", "IDirect3DIndexBuffer9::Unlock", indices, order, sizeof order);
    DEVICE(SetStreamSource, 0, vertices, 0, 12);
    DEVICE(SetIndices, indices);
    DEVICE(SetTexture, 0, texture);
    DEVICE(SetFVF, D3DFVF_XYZ);
    GUEST_CALL(g, "IDirect3DDevice9::BeginScene", g->device);
}

uint32_t wild_find(const guest_fixture *g, const wild_objects *objects, const char *interface_name, uint32_t start) {
    for (uint32_t i = 0; i < objects->count; i++) {
        uint32_t address = objects->list[(start + i) % objects->count];
        if (gr_guest_object(g->bridge, address, interface_name)) return address;
    }
    return 0;
}
