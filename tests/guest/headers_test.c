/* The method table and the converted structures, against mingw-w64's headers. */
#include "guest/bridge.h"
#include "wild.h"

#include <criterion/criterion.h>
#include <d3d9.h>
#include <ddraw.h>
#include <stdio.h>

enum { OUT = GUEST_DATA, IN = GUEST_DATA + 0x1000 };

static bool is_among(const char *word, const char *list) {
    char padded[100];
    (void)snprintf(padded, sizeof padded, " %s ", word);
    return strstr(list, padded);
}

/* No object has the first two alone. */
static bool is_offered(const header_function *f) {
    if (!f->owner) return strcmp(f->name, "DirectDrawCreateClipper") != 0;
    if (is_among(f->owner, " IDirect3DResource9 IDirect3DBaseTexture9 ")) return false;
    return !strncmp(f->owner, "IDirect3D", 9) || is_among(f->owner, " IDirectDraw IDirectDraw7 ");
}

static void check_vtable(guest_fixture *g, uint32_t object, const char *interface_name) {
    for (const header_function *f = header_functions(); f->name; f++) {
        if (!f->owner || strcmp(f->owner, interface_name) != 0) continue;
        uint32_t shim = guest_get(g, guest_get(g, object) + 4 * f->slot) - GUEST_SHIMS;
        gr_guest_shim got = shim < gr_guest_shim_count() ? gr_guest_get_shim(shim) : (gr_guest_shim){.name = "::"};
        if (strcmp(strstr(got.name, "::") + 2, f->name) != 0 || got.argument_bytes != f->argument_bytes)
            cr_expect_fail("slot %u of an %s has %s, not %s", f->slot, interface_name, got.name, f->name);
    }
}

Test(headers, every_method_has_its_slot_and_size) {
    static bool seen[1024];
    const header_function *all = header_functions();
    for (uint32_t i = 0; i < gr_guest_shim_count(); i++) {
        gr_guest_shim shim = gr_guest_get_shim(i);
        const header_function *f = header_find(shim.name);
        if (!f) cr_assert_fail("the headers have no %s", shim.name);
        if (seen[f - all] || shim.slot != f->slot || shim.argument_bytes != f->argument_bytes)
            cr_expect_fail("%s has slot %u and %u bytes, and must have %u and %u, once", shim.name, shim.slot,
                           shim.argument_bytes, f->slot, f->argument_bytes);
        seen[f - all] = true;
    }
    for (const header_function *f = all; f->name; f++)
        if (is_offered(f) && !seen[f - all]) cr_expect_fail("%s::%s is missing", f->owner ? f->owner : "", f->name);

    for (int ex = 0; ex < 2; ex++) {
        guest_fixture g;
        wild_objects objects;
        wild_open(&g, ex, &objects);
        for (const header_function *f = all; f->name; f++) {
            if (!f->owner || f->slot != 0 || !is_offered(f) || (!ex && strstr(f->owner, "9Ex"))) continue;
            uint32_t object = wild_find(&g, &objects, f->owner, 0);
            cr_assert(object, "there is no %s", f->owner);
            check_vtable(&g, object, f->owner);
        }
        guest_close(&g);
    }
}

/* Calls with one structure at `address`, and harmless other arguments. */
static gr_status place(guest_fixture *g, const char *name, uint32_t self, uint32_t at, uint32_t address,
                       uint32_t size) {
    const header_function *f = header_find(name);
    uint32_t words[12] = {self};
    for (uint32_t i = 1; i < f->count; i++)
        if (f->parameters[i].stars > (f->parameters[i].type[0] == 'I')) words[i] = IN + 0x800 * i;
    words[at] = address;
    memset(g->memory + IN, 0, 12 * 0x800);
    memset(g->memory + address, 0, WILD_MEMORY - address);
    if (!strncmp(f->parameters[at].type, "DD", 2)) guest_put(g, address, &size, sizeof size);
    guest_invoke(g, name, words, f->count, false);
    return g->status;
}

/* Arrays, and structures that are never read because their feature is absent. */
#define NOT_SINGLE " D3DRECT PALETTEENTRY D3DVERTEXELEMENT9 RGNDATA D3DRECTPATCH_INFO D3DTRIPATCH_INFO SIZE "

Test(headers, every_structure_may_end_with_memory_and_no_later) {
    guest_fixture g;
    wild_objects objects;
    wild_open(&g, true, &objects);
    uint32_t checked = 0;
    for (uint32_t shim = 0; shim < gr_guest_shim_count(); shim++) {
        const char *name = gr_guest_get_shim(shim).name;
        const header_function *f = header_find(name);
        if (!f->owner || is_among(f->name, " CreateSurface EnumSurfaces EnumDisplayModes Initialize ")) continue;
        for (uint32_t at = 1; at < f->count; at++) {
            const char *type = f->parameters[at].type;
            if (f->parameters[at].stars != 1 || is_among(type, NOT_SINGLE) || !header_is_struct(type)) continue;
            uint32_t size = header_size(type), self = wild_find(&g, &objects, f->owner, 0);
            if (place(&g, name, self, at, WILD_MEMORY - size, size) != GR_OK) cr_expect_fail("%s", g.error.message);
            if (place(&g, name, self, at, WILD_MEMORY - size + 1, size) == GR_OK)
                cr_expect_fail("%s takes a %s of under %u bytes", name, type, size);
            checked++;
        }
    }
    cr_expect_gt(checked, 100);
    guest_close(&g);
}

#define FIELD(address, Type, field) guest_get(&g, (address) + header_offset(#Type, #field))

Test(headers, structures_with_pointers_are_converted) {
    static const struct {
        const char *field;
        uint32_t value;
    } fields[] = {{"BackBufferWidth", 40},
                  {"BackBufferHeight", 24},
                  {"BackBufferFormat", D3DFMT_X8R8G8B8},
                  {"BackBufferCount", 2},
                  {"MultiSampleType", 4},
                  {"MultiSampleQuality", 0},
                  {"SwapEffect", D3DSWAPEFFECT_DISCARD},
                  {"hDeviceWindow", 0xabcd1234},
                  {"Windowed", TRUE},
                  {"EnableAutoDepthStencil", TRUE},
                  {"AutoDepthStencilFormat", D3DFMT_D16},
                  {"Flags", D3DPRESENTFLAG_DEVICECLIP},
                  {"FullScreen_RefreshRateInHz", 0},
                  {"PresentationInterval", D3DPRESENT_INTERVAL_IMMEDIATE}};
    enum { COUNT = sizeof fields / sizeof *fields };
    guest_fixture g;
    wild_objects objects;
    wild_open(&g, false, &objects);
    for (int i = 0; i < COUNT; i++)
        guest_put(&g, IN + header_offset("D3DPRESENT_PARAMETERS", fields[i].field), &fields[i].value, 4);
    cr_assert_eq(GUEST_CALL(&g, "IDirect3D9::CreateDevice", g.direct3d, 0, D3DDEVTYPE_REF, 0x8765, 0x40, IN, OUT), 0);
    uint32_t device = guest_get(&g, OUT);
    GUEST_CALL(&g, "IDirect3DDevice9::GetSwapChain", device, 0, OUT);
    GUEST_CALL(&g, "IDirect3DSwapChain9::GetPresentParameters", guest_get(&g, OUT), OUT);
    cr_expect_arr_eq(g.memory + OUT, g.memory + IN, header_size("D3DPRESENT_PARAMETERS"));
    IDirect3DSwapChain9 *chain;
    D3DPRESENT_PARAMETERS host;
    IDirect3DDevice9_GetSwapChain((IDirect3DDevice9 *)gr_guest_object(g.bridge, device, "IDirect3DDevice9"), 0, &chain);
    IDirect3DSwapChain9_GetPresentParameters(chain, &host);
    IDirect3DSwapChain9_Release(chain);
    cr_expect(host.BackBufferHeight == 24 && host.AutoDepthStencilFormat == D3DFMT_D16 &&
              host.Flags == D3DPRESENTFLAG_DEVICECLIP && host.PresentationInterval == D3DPRESENT_INTERVAL_IMMEDIATE);

    GUEST_CALL(&g, "IDirect3DDevice9::GetCreationParameters", device, OUT);
    cr_expect_eq(FIELD(OUT, D3DDEVICE_CREATION_PARAMETERS, DeviceType), D3DDEVTYPE_REF);
    cr_expect_eq(FIELD(OUT, D3DDEVICE_CREATION_PARAMETERS, hFocusWindow), 0x8765);
    cr_expect_eq(FIELD(OUT, D3DDEVICE_CREATION_PARAMETERS, BehaviorFlags), 0x40);
    GUEST_CALL(&g, "IDirect3D9::GetAdapterIdentifier", g.direct3d, 0, D3DENUM_WHQL_LEVEL, OUT);
    cr_expect_eq(FIELD(OUT, D3DADAPTER_IDENTIFIER9, WHQLLevel), 1);
    GUEST_CALL(&g, "IDirect3DTexture9::LockRect", wild_find(&g, &objects, "IDirect3DTexture9", 0), 0, OUT, 0, 0);
    cr_expect(FIELD(OUT, D3DLOCKED_RECT, Pitch) == 64 && FIELD(OUT, D3DLOCKED_RECT, pBits) - GUEST_HEAP < g.top);
    GUEST_CALL(&g, "IDirect3DVolume9::LockBox", wild_find(&g, &objects, "IDirect3DVolume9", 0), OUT, 0, 0);
    cr_expect(FIELD(OUT, D3DLOCKED_BOX, RowPitch) == 8 && FIELD(OUT, D3DLOCKED_BOX, SlicePitch) == 32 &&
              FIELD(OUT, D3DLOCKED_BOX, pBits) - GUEST_HEAP < g.top);
    guest_close(&g);
}

static struct {
    uint32_t calls, count, arguments[5], release;
    uint8_t seen[124];
} callback;

/* Keeps its arguments and the bytes that one of them points at, and releases an object. */
static bool record(guest_fixture *g, uint32_t function, const uint32_t *arguments, uint32_t count, uint32_t *eax) {
    callback.calls++;
    callback.count = count;
    memcpy(callback.arguments, arguments, count * sizeof *arguments);
    memcpy(callback.seen, g->memory + arguments[count == 2 ? 0 : 2], sizeof callback.seen);
    if (callback.release) cr_expect_eq(GUEST_CALL(g, "IDirectDraw7::Release", callback.release), 0);
    callback.release = 0;
    *eax = DDENUMRET_OK;
    return function == 0x401000;
}

static void check_mode(guest_fixture g, const char *type) {
    uint32_t format = OUT + header_offset(type, "ddpfPixelFormat");
    cr_expect_eq(guest_get(&g, OUT), header_size(type));
    cr_expect(FIELD(OUT, DDSURFACEDESC, dwHeight) == 600 && FIELD(OUT, DDSURFACEDESC, lPitch) == 1600);
    cr_expect(FIELD(format, DDPIXELFORMAT, dwRGBBitCount) == 16 && FIELD(format, DDPIXELFORMAT, dwBBitMask) == 0x1f);
}

Test(headers, directdraw_converts_and_calls_back) {
    guest_fixture g;
    wild_objects objects;
    wild_open(&g, false, &objects);
    g.call = record;
    uint32_t first = wild_find(&g, &objects, "IDirectDraw", 0), ddraw = wild_find(&g, &objects, "IDirectDraw7", 0);
    cr_expect_eq(GUEST_CALL(&g, "ddraw.dll::DirectDrawEnumerateA", 0x401000, 77), DD_OK);
    cr_expect(callback.count == 4 && callback.arguments[3] == 77 && !strcmp((char *)callback.seen, "display"));
    cr_expect_eq(GUEST_CALL(&g, "ddraw.dll::DirectDrawEnumerateExW", 0x401000, 78, 1), DD_OK);
    cr_expect(callback.count == 5 && callback.arguments[3] == 78 && !memcmp(callback.seen, u"display", 16));
    cr_expect(FAILED(GUEST_TRY(&g, "ddraw.dll::DirectDrawEnumerateW", 0xbad, 0)) && g.status == GR_ERR_INVALID);
    cr_expect_eq(GUEST_CALL(&g, "IDirectDraw7::CreateSurface", ddraw, IN, OUT, 0), (uint32_t)DDERR_UNSUPPORTED);
    cr_expect_eq(guest_get(&g, OUT), 0);
    guest_put(&g, OUT, &(uint32_t){header_size("DDCAPS")}, 4);
    cr_expect(GUEST_CALL(&g, "IDirectDraw7::GetCaps", ddraw, OUT, 0) == DD_OK &&
              FIELD(OUT, DDCAPS, dwVidMemTotal) == 2047u << 20);

    cr_expect_eq(GUEST_CALL(&g, "IDirectDraw::SetDisplayMode", first, 800, 600, 16), DD_OK);
    guest_put(&g, OUT, &(uint32_t){header_size("DDSURFACEDESC")}, 4);
    cr_expect_eq(GUEST_CALL(&g, "IDirectDraw::GetDisplayMode", first, OUT), DD_OK);
    check_mode(g, "DDSURFACEDESC");
    GUEST_CALL(&g, "IDirectDraw::Release", first);

    /* That mode, as a filter, finds only itself, even though the callback drops the last reference. */
    callback.calls = 0;
    callback.release = ddraw;
    cr_expect_eq(GUEST_CALL(&g, "IDirectDraw7::EnumDisplayModes", ddraw, 0, OUT, 79, 0x401000), DD_OK);
    cr_expect(callback.calls == 1 && callback.arguments[1] == 79);
    guest_put(&g, OUT, callback.seen, sizeof callback.seen);
    check_mode(g, "DDSURFACEDESC2");
    cr_expect_null(gr_guest_object(g.bridge, ddraw, "IDirectDraw7"));

    g.bridge->desc.call = NULL;
    GUEST_TRY(&g, "ddraw.dll::DirectDrawEnumerateA", 0x401000, 0);
    cr_expect(g.status == GR_ERR_UNSUPPORTED && strstr(g.error.message, "gr_guest_desc.call"));
    guest_close(&g);
}
