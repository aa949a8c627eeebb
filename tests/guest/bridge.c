/* The bridge's objects, structures, locks and refusals. */
#include "fixture.h"

#include <criterion/criterion.h>
#include <d3d9.h>
#include <stdio.h>

enum { END = 8 << 20, RESULT = GUEST_DATA, FIRST = GUEST_DATA + 0x101, SECOND = GUEST_DATA + 0x1002 }; /* unaligned */

static guest_fixture fixture, *const g = &fixture;

static void open_device(void) { guest_open_device(g, END); }
static void close_guest(void) { guest_close(g); }
TestSuite(bridge, .init = open_device, .fini = close_guest);

#define PASS(name, ...) cr_assert_eq(GUEST_CALL(g, "IDirect3D" name, __VA_ARGS__), 0, name)
#define DEVICE(name, ...) PASS("Device9::" name, g->device, __VA_ARGS__)
#define PUT(address, ...)                                                                                              \
    guest_put(g, address, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))
#define WORD_AT(address) guest_get(g, address)

static uint32_t make_buffer(uint32_t size) {
    DEVICE("CreateVertexBuffer", size, D3DUSAGE_DYNAMIC, 0, D3DPOOL_DEFAULT, RESULT, 0);
    return WORD_AT(RESULT);
}

static uint32_t make_texture(void) {
    DEVICE("CreateTexture", 4, 4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, RESULT, 0);
    return WORD_AT(RESULT);
}

static uint32_t put_iid(const IID *iid) { return guest_put(g, FIRST, iid, sizeof *iid); }

static void blames(gr_status status, const char *start) {
    cr_assert_eq(g->status, status, "%s", start);
    cr_assert(strncmp(g->error.message, start, strlen(start)) == 0, "%s", g->error.message);
}

static uint32_t first_pixel(void) {
    DEVICE("GetRenderTarget", 0, RESULT);
    uint32_t target = WORD_AT(RESULT);
    DEVICE("CreateOffscreenPlainSurface", 64, 64, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, RESULT, 0);
    uint32_t copy = WORD_AT(RESULT);
    DEVICE("GetRenderTargetData", target, copy);
    PASS("Surface9::LockRect", copy, RESULT, 0, D3DLOCK_READONLY);
    return WORD_AT(WORD_AT(RESULT + 4));
}

Test(bridge, an_object_has_one_address_for_as_long_as_it_lives) {
    uint32_t objects = gr_guest_object_count(g->bridge), texture = make_texture(), shim;
    cr_assert(gr_guest_find_shim("IDirect3DTexture9::LockRect", &shim));
    cr_assert_eq(WORD_AT(WORD_AT(texture) + 19 * 4), GUEST_SHIMS + shim);
    cr_assert_neq(WORD_AT(texture + 8), 0);

    PASS("Texture9::GetSurfaceLevel", texture, 1, RESULT);
    uint32_t level = WORD_AT(RESULT);
    PASS("Surface9::GetContainer", level, put_iid(&IID_IDirect3DBaseTexture9), RESULT);
    cr_assert_eq(WORD_AT(RESULT), texture);
    PASS("Texture9::QueryInterface", texture, put_iid(&IID_IUnknown), RESULT);
    cr_assert_eq(WORD_AT(RESULT), texture);
    DEVICE("SetTexture", 0, texture);
    for (uint32_t left = 4; left--;) cr_assert_eq(GUEST_CALL(g, "IDirect3DSurface9::Release", level), left);
    GUEST_TRY(g, "IDirect3DTexture9::Release", texture);
    blames(GR_ERR_HANDLE, "IDirect3DTexture9::Release: this:");

    PASS("Surface9::GetDesc", level, FIRST);
    cr_assert_eq(WORD_AT(FIRST + offsetof(D3DSURFACE_DESC, Width)), 2);
    DEVICE("GetTexture", 0, RESULT);
    cr_assert_eq(WORD_AT(RESULT), texture);
    PASS("Texture9::Release", texture);
    DEVICE("SetTexture", 0, 0);
    cr_assert_eq(gr_guest_object_count(g->bridge), objects);
    cr_assert_null(gr_guest_object(g->bridge, level, "IUnknown"));

    uint32_t buffer = make_buffer(16);
    cr_assert_eq(GUEST_CALL(g, "IDirect3DDevice9::Release", g->device), 1);
    GUEST_TRY(g, "IDirect3DDevice9::Release", g->device);
    blames(GR_ERR_HANDLE, "IDirect3DDevice9::Release: this:");
    DEVICE("SetStreamSource", 0, buffer, 0, 16);
    cr_assert_eq(gr_guest_device(g->bridge), gr_guest_object(g->bridge, g->device, "IDirect3DDevice9"));
    PASS("VertexBuffer9::Release", buffer);
    cr_assert_null(gr_guest_device(g->bridge));
    cr_assert_eq(gr_guest_object_count(g->bridge), 1);
}

Test(bridge, bad_pointers_are_named) {
    uint32_t buffer = make_buffer(16), stale = make_texture(), forged = guest_put(g, SECOND, g->memory + buffer, 16);
    PASS("Texture9::Release", stale);
    uint32_t end = PUT(END - 8, D3DPS_VERSION(2, 0), D3DSIO_NOP), region = PUT(FIRST, 32, 1, 1u << 28);
    const struct {
        const char *method, *argument;
        gr_status status;
        uint32_t words[9];
    } cases[] = {
        {"SetTexture", "pTexture", GR_ERR_HANDLE, {g->device, 0, stale}},
        {"SetTexture", "pTexture", GR_ERR_HANDLE, {g->device, 0, buffer}},
        {"SetStreamSource", "pStreamData", GR_ERR_HANDLE, {g->device, 0, forged}},
        {"BeginScene", "this", GR_ERR_HANDLE, {0}},
        {"BeginScene", "this", GR_ERR_HANDLE, {g->direct3d}},
        {"QueryInterface", "riid", GR_ERR_INVALID, {g->device, 0, RESULT}},
        {"GetViewport", "pViewport", GR_ERR_INVALID, {g->device, END - 23}},
        {"CreateQuery", "ppQuery", GR_ERR_INVALID, {g->device, D3DQUERYTYPE_EVENT, 0xfffffffe}},
        {"SetVertexShaderConstantF", "data", GR_ERR_INVALID, {g->device, 0, FIRST, 1u << 28}},
        {"Clear", "rects", GR_ERR_INVALID, {g->device, 1u << 28, FIRST, D3DCLEAR_TARGET}},
        {"CreatePixelShader", "byte_code", GR_ERR_INVALID, {g->device, end, RESULT}},
        {"CreateVertexDeclaration", "elements", GR_ERR_INVALID, {g->device, end, RESULT}},
        {"DrawPrimitiveUP", "data", GR_ERR_INVALID, {g->device, D3DPT_LINELIST, 1u << 31, FIRST, 1u << 31}},
        {"DrawIndexedPrimitiveUP",
         "index_data",
         GR_ERR_INVALID,
         {g->device, D3DPT_TRIANGLELIST, 0, 3, 1, end, D3DFMT_INDEX32, FIRST, 4}},
        {"DrawIndexedPrimitiveUP",
         "data",
         GR_ERR_INVALID,
         {g->device, D3DPT_TRIANGLELIST, ~0u, 2, 1, end, D3DFMT_INDEX16, FIRST, 4}},
        {"Present", "dirty_region", GR_ERR_INVALID, {g->device, 0, 0, 0, region}},
    };
    uint32_t blocks = g->blocks;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char name[64], start[128];
        snprintf(name, sizeof name, "IDirect3DDevice9::%s", cases[i].method);
        snprintf(start, sizeof start, "%s: %s:", name, cases[i].argument);
        uint32_t shim;
        cr_assert(gr_guest_find_shim(name, &shim));
        uint32_t eax = guest_invoke(g, name, cases[i].words, gr_guest_get_shim(shim).argument_bytes / 4, false);
        cr_assert_eq(eax, (uint32_t)D3DERR_INVALIDCALL, "%s", name);
        blames(cases[i].status, start);
    }
    cr_assert_eq(g->blocks, blocks);
    cr_assert_eq(gr_guest_call(g->bridge, 0, END - 4, &g->result, NULL), GR_ERR_INVALID);
    cr_assert_eq(gr_guest_call(g->bridge, gr_guest_shim_count(), GUEST_STACK, &g->result, NULL), GR_ERR_INVALID);
}

/* A triangle of XYZRHW and DIFFUSE that covers the first pixel. */
static uint32_t put_triangle(uint32_t address, uint32_t color) {
    const struct {
        float position[4];
        uint32_t color;
    } corners[] = {{{-1, -1, 0, 1}, color}, {{9, -1, 0, 1}, color}, {{-1, 9, 0, 1}, color}};
    return guest_put(g, address, corners, sizeof corners);
}

Test(bridge, draws_see_guest_memory) {
    DEVICE("SetRenderState", D3DRS_ZENABLE, FALSE);
    DEVICE("SetFVF", D3DFVF_XYZRHW | D3DFVF_DIFFUSE);
    DEVICE("DrawPrimitiveUP", D3DPT_TRIANGLELIST, 1, put_triangle(END - 60, 0xff102030), 20);
    cr_assert_eq(first_pixel(), 0xff102030);
    DEVICE("DrawIndexedPrimitiveUP", D3DPT_TRIANGLELIST, 0, 3, 1, PUT(SECOND, 0, 1, 2), D3DFMT_INDEX32,
           put_triangle(FIRST, 0xff405060), 20);
    cr_assert_eq(first_pixel(), 0xff405060);

    /* Nested and partial locks, and a draw while one is open. */
    uint32_t buffer = make_buffer(120);
    DEVICE("SetStreamSource", 0, buffer, 0, 20);
    PASS("VertexBuffer9::Lock", buffer, 0, 60, RESULT, D3DLOCK_DISCARD);
    uint32_t start = put_triangle(WORD_AT(RESULT), 0xff708090), blocks = g->blocks;
    PASS("VertexBuffer9::Lock", buffer, 60, 60, RESULT, D3DLOCK_NOOVERWRITE);
    cr_assert_eq(put_triangle(WORD_AT(RESULT), 0xffa0b0c0), start + 60);
    cr_assert_eq(g->blocks, blocks);
    PASS("VertexBuffer9::Unlock", buffer);
    DEVICE("DrawPrimitive", D3DPT_TRIANGLELIST, 3, 1);
    cr_assert_eq(first_pixel(), 0xffa0b0c0);
    PASS("VertexBuffer9::Unlock", buffer);
    DEVICE("DrawPrimitive", D3DPT_TRIANGLELIST, 0, 1);
    cr_assert_eq(first_pixel(), 0xff708090);

    /* The comment and the constant hold what looks like an end token. */
    const uint32_t code[] = {D3DPS_VERSION(2, 0), 0x0001fffe, 0xffff,     0x05000051, 0xa00f0000, 0x3f800000, 0xffff, 0,
                             0x3f800000,          0x02000001, 0x800f0800, 0xa0e40000, 0xffff};
    DEVICE("CreatePixelShader", guest_put(g, END - sizeof code, code, sizeof code), RESULT);
    uint32_t shader = WORD_AT(RESULT);
    PASS("PixelShader9::GetFunction", shader, FIRST, PUT(SECOND, ~0u));
    cr_assert_arr_eq(g->memory + FIRST, code, sizeof code);
    DEVICE("SetPixelShader", shader);
    DEVICE("DrawPrimitive", D3DPT_TRIANGLELIST, 0, 1);
    cr_assert_eq(first_pixel(), 0xffff0000);
}

Test(bridge, images_lock_into_the_guest) {
    uint32_t texture = make_texture();
    g->full = true;
    cr_assert_eq(GUEST_CALL(g, "IDirect3DTexture9::LockRect", texture, 0, RESULT, 0, 0), (uint32_t)E_OUTOFMEMORY);
    cr_assert_eq(GUEST_CALL(g, "IDirect3DDevice9::CreateQuery", g->device, D3DQUERYTYPE_EVENT, RESULT),
                 (uint32_t)E_OUTOFMEMORY);
    cr_assert_eq(GUEST_CALL(g, "d3d9.dll::Direct3DCreate9", D3D_SDK_VERSION), 0);
    g->full = false;

    /* Level 1 follows the 64 bytes of level 0. */
    PASS("Texture9::LockRect", texture, 0, RESULT, 0, 0);
    uint32_t bits = WORD_AT(RESULT + 4);
    cr_assert_eq(WORD_AT(RESULT), 16);
    PUT(bits + 64, 1, 2, 3, 4);
    PASS("Texture9::UnlockRect", texture, 0);
    PASS("Texture9::LockRect", texture, 1, RESULT, PUT(FIRST, 1, 1, 2, 2), D3DLOCK_READONLY);
    cr_assert_eq(WORD_AT(WORD_AT(RESULT + 4)), 4);

    DEVICE("CreateVolumeTexture", 2, 2, 2, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, RESULT, 0);
    PASS("VolumeTexture9::LockBox", WORD_AT(RESULT), 0, FIRST, 0, 0);
    cr_assert(WORD_AT(FIRST) == 8 && WORD_AT(FIRST + 4) == 16 && WORD_AT(FIRST + 8) >= GUEST_HEAP);

    DEVICE("CreateRenderTarget", 64, 64, D3DFMT_A8R8G8B8, 0, 0, TRUE, RESULT, 0);
    uint32_t target = WORD_AT(RESULT), blocks = g->blocks;
    DEVICE("ColorFill", target, 0, 0x11223344);
    PASS("Surface9::LockRect", target, RESULT, 0, 0);
    cr_assert_eq(WORD_AT(WORD_AT(RESULT + 4)), 0x11223344);
    PUT(WORD_AT(RESULT + 4), 0x55667788);
    PASS("Surface9::UnlockRect", target);
    cr_assert_eq(g->blocks, blocks);
    DEVICE("SetRenderTarget", 0, target);
    cr_assert_eq(first_pixel(), 0x55667788);

    /* What the host holds outlives the bridge and the guest's memory. */
    IDirect3DTexture9 *kept = gr_guest_object(g->bridge, texture, "IDirect3DTexture9");
    IDirect3DTexture9_AddRef(kept);
    guest_close(g);
    D3DLOCKED_RECT locked;
    cr_assert_eq(IDirect3DTexture9_LockRect(kept, 0, &locked, NULL, 0), D3D_OK);
    cr_assert_eq(((uint32_t *)locked.pBits)[16], 1);
    cr_assert_eq(IDirect3DTexture9_Release(kept), 0);
    guest_open(g, END);
}

Test(bridge, structures_have_their_32_bit_layout) {
    DEVICE("GetCreationParameters", FIRST);
    cr_assert(WORD_AT(FIRST + 8) == 0x1234 && WORD_AT(FIRST + 12) == D3DCREATE_HARDWARE_VERTEXPROCESSING);
    DEVICE("Reset",
           PUT(FIRST, 0, 0, 0, 0, 0, 0, D3DSWAPEFFECT_COPY, 0x77, TRUE, 0, 0, 0, 0, D3DPRESENT_INTERVAL_ONE, 9));
    const uint32_t expected[] = {48, 32, D3DFMT_X8R8G8B8,         1, 0, 0, D3DSWAPEFFECT_COPY, 0x77, TRUE, 0, 0,
                                 0,  0,  D3DPRESENT_INTERVAL_ONE, 9};
    cr_assert_arr_eq(g->memory + FIRST, expected, sizeof expected);
    DEVICE("GetBackBuffer", 0, 0, 0, RESULT);
    PASS("Surface9::GetContainer", WORD_AT(RESULT), put_iid(&IID_IDirect3DSwapChain9), RESULT);
    PASS("SwapChain9::GetPresentParameters", WORD_AT(RESULT), END - 56);
    cr_assert_arr_eq(g->memory + END - 56, expected, 56);
    PASS("9::GetAdapterIdentifier", g->direct3d, 0, D3DENUM_WHQL_LEVEL, END - 1100);
    cr_assert_eq(WORD_AT(END - 4), 1);
    GUEST_CALL(g, "IDirect3DDevice9::GetNPatchMode", g->device);
    cr_assert(g->result.has_float);

    /* Private data can hold an object, even its own. */
    uint32_t buffer = make_buffer(4), guid = put_iid(&IID_IUnknown);
    PASS("VertexBuffer9::SetPrivateData", buffer, guid, buffer, 4, D3DSPD_IUNKNOWN);
    PASS("VertexBuffer9::GetPrivateData", buffer, guid, RESULT, PUT(SECOND, 100));
    cr_assert(WORD_AT(RESULT) == buffer && WORD_AT(SECOND) == 4);
    cr_assert_eq(GUEST_CALL(g, "IDirect3DVertexBuffer9::Release", buffer), 2);
    cr_assert_eq(GUEST_CALL(g, "IDirect3DDevice9::CreateTexture", g->device, 2, 2, 1, 0, D3DFMT_A8R8G8B8,
                            D3DPOOL_SYSTEMMEM, RESULT, PUT(SECOND, 1)),
                 (uint32_t)E_NOTIMPL);

    cr_assert_eq(GUEST_CALL(g, "d3d9.dll::Direct3DCreate9Ex", D3D_SDK_VERSION, RESULT), 0);
    PASS("9Ex::CreateDeviceEx", WORD_AT(RESULT), 0, D3DDEVTYPE_HAL, 0, D3DCREATE_HARDWARE_VERTEXPROCESSING,
         guest_put(g, SECOND, expected, 56), 0, RESULT);
    g->device = WORD_AT(RESULT);
    PASS("Device9Ex::PresentEx", g->device, 0, 0, 0x99, 0, 0);
    DEVICE("GetSwapChain", 0, RESULT);
    PASS("SwapChain9Ex::GetPresentStats", WORD_AT(RESULT), END - 28);
    cr_assert_eq(WORD_AT(END - 28), 1);
    DEVICE("CreateOffscreenPlainSurface", 2, 2, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, RESULT, PUT(SECOND, END - 16));
    PASS("Surface9::LockRect", WORD_AT(RESULT), FIRST, 0, 0);
    cr_assert_eq(WORD_AT(FIRST + 4), END - 16);
    GUEST_TRY(g, "IDirect3DDevice9::CreateOffscreenPlainSurface", g->device, 2, 3, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM,
              RESULT, SECOND);
    blames(GR_ERR_INVALID, "IDirect3DDevice9::CreateOffscreenPlainSurface: pSharedHandle:");
}

Test(bridge, many_objects_live_at_once) {
    enum { COUNT = 70000 };
    static uint32_t queries[COUNT];
    uint32_t shims[2];
    cr_assert(gr_guest_find_shim("IDirect3DDevice9::CreateQuery", shims) &&
              gr_guest_find_shim("IDirect3DQuery9::Release", shims + 1));
    bool passed = true;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            PUT(GUEST_STACK + 4, g->device, D3DQUERYTYPE_EVENT, RESULT);
            passed &= gr_guest_call(g->bridge, shims[0], GUEST_STACK, &g->result, NULL) == GR_OK && !g->result.eax;
            queries[i] = WORD_AT(RESULT);
            passed &= WORD_AT(queries[i] + 4) < COUNT + 2; /* its slot */
        }
        cr_assert_eq(gr_guest_object_count(g->bridge), COUNT + 2);
        for (uint32_t i = 0; i < COUNT; i++) {
            PUT(GUEST_STACK + 4, queries[i]);
            passed &= gr_guest_call(g->bridge, shims[1], GUEST_STACK, &g->result, NULL) == GR_OK;
        }
    }
    cr_assert(passed);
    cr_assert_eq(gr_guest_object_count(g->bridge), 2);
}

Test(bridge, a_guest_may_have_holes) {
    guest_close(g);
    guest_open_with_hole(g, END);
    uint32_t direct3d = GUEST_CALL(g, "d3d9.dll::Direct3DCreate9", D3D_SDK_VERSION);
    PASS("9::GetAdapterDisplayMode", direct3d, 0, GUEST_HOLE - 16);
    cr_assert_eq(WORD_AT(GUEST_HOLE - 4), D3DFMT_X8R8G8B8);
    GUEST_TRY(g, "IDirect3D9::GetAdapterDisplayMode", direct3d, 0, GUEST_HOLE - 15);
    blames(GR_ERR_INVALID, "IDirect3D9::GetAdapterDisplayMode: pMode:");
    GUEST_TRY(g, "IDirect3D9::AddRef", GUEST_HOLE);
    blames(GR_ERR_HANDLE, "IDirect3D9::AddRef: this:");
}
