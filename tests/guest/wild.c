#include "wild.h"

#include "support/random.h"

#include <criterion/criterion.h>
#include <d3d9.h>
#include <ddraw.h>

/* Each argument has its own room in guest memory. */
enum { ROOM = 2048, FILLED = 256 };

typedef struct wild {
    guest_fixture g; /* first, so that the bridge's `user` is also this */
    wild_objects objects;
    rng random;
    wild_tally *tally;
    uint32_t depth;
} wild;

static uint32_t below(wild *w, uint32_t count) { return rng_below(&w->random, count); }
static bool one_in(wild *w, uint32_t count) { return rng_one_in(&w->random, count); }
#define PICK(w, ...) ((const uint32_t[]){__VA_ARGS__})[below(w, sizeof((const uint32_t[]){__VA_ARGS__}) / 4)]

static bool named(const header_parameter *p, const char *part) { return strcasestr(p->name, part); }
static bool typed(const header_parameter *p, const char *part) { return strstr(p->type, part); }

static uint32_t edge_number(wild *w) {
    return PICK(w, 0, 255, 256, 257, 0x10001, 0x40000001, 0x7fffffff, 0x80000000, 0xfffffff0, 0xffffffff, 0x7f800000);
}

static uint32_t real(wild *w) {
    float value = rng_float(&w->random, -1, 1.5f);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint32_t number(wild *w, const header_function *f, const header_parameter *p) {
    /* Vast numbers of instances or primitives are valid, and would only take time. */
    if (!strcmp(f->name, "SetStreamSourceFreq") && p == &f->parameters[2])
        return PICK(w, 0, 1, 1, D3DSTREAMSOURCE_INDEXEDDATA | 3, D3DSTREAMSOURCE_INSTANCEDATA | 1, 0xffffffff);
    if (one_in(w, 40)) {
        uint32_t edge = edge_number(w);
        return edge == 0x10001 && !strncmp(f->name, "Draw", 4) ? 0x1000000 : edge;
    }
    if (typed(p, "float")) return real(w);
    if (typed(p, "D3DFORMAT"))
        return strstr(f->name, "Index")
                   ? D3DFMT_INDEX16 + below(w, 2)
                   : PICK(w, D3DFMT_A8R8G8B8, D3DFMT_A8R8G8B8, D3DFMT_X8R8G8B8, D3DFMT_X8R8G8B8, D3DFMT_R5G6B5,
                          D3DFMT_DXT1, D3DFMT_DXT5, D3DFMT_D24S8, D3DFMT_INDEX16, D3DFMT_D16_LOCKABLE, D3DFMT_YUY2,
                          MAKEFOURCC('A', 'T', 'I', '2'), D3DFMT_A32B32G32R32F, D3DFMT_P8, D3DFMT_R8G8B8);
    if (typed(p, "DEVTYPE")) return D3DDEVTYPE_HAL;
    if (typed(p, "MULTISAMPLE")) return PICK(w, 0, 0, 0, 4);
    if (typed(p, "PRIMITIVE")) return 1 + below(w, 6);
    if (typed(p, "RENDERSTATE")) return below(w, 210);
    if (typed(p, "STATETYPE") || typed(p, "QUERY")) return below(w, 14);
    if (typed(p, "D3D") && !typed(p, "BACKBUFFER")) return below(w, 4);
    if (named(p, "bpp")) return PICK(w, 16, 32);
    if (named(p, "dwWidth")) return 640;
    if (named(p, "dwHeight")) return 480;
    if (named(p, "width") || named(p, "height") || named(p, "edge")) return PICK(w, 1, 3, 4, 8, 16, 16, 16, 33);
    if (named(p, "length") || named(p, "size")) return PICK(w, 0, 4, 4, 16, 64, 250, 1024);
    if (named(p, "stride")) return PICK(w, 0, 12, 12, 16, 20, 32);
    if (named(p, "fvf")) return PICK(w, 0, D3DFVF_XYZ, D3DFVF_XYZ, D3DFVF_XYZRHW, D3DFVF_XYZ | D3DFVF_TEX1);
    if (named(p, "usage"))
        return PICK(w, 0, 0, 0, 0, D3DUSAGE_DYNAMIC, D3DUSAGE_RENDERTARGET, D3DUSAGE_AUTOGENMIPMAP, D3DUSAGE_WRITEONLY);
    if (named(p, "flags") && strstr(f->name, "CreateDevice")) return PICK(w, 0x20, 0x44, 0x80);
    if (named(p, "flags") && strstr(f->name, "Lock"))
        return PICK(w, 0, 0, D3DLOCK_DISCARD, D3DLOCK_READONLY, D3DLOCK_NOOVERWRITE);
    if (named(p, "flags")) return PICK(w, 0, 0, 1, 1, 2, 7, 8);
    if (named(p, "value") || named(p, "count") || named(p, "num")) return below(w, 9);
    return PICK(w, 0, 0, 0, 0, 0, 1, 1, 2, 4);
}

static uint32_t bad_address(wild *w) {
    switch (below(w, 5)) {
    case 0: return 0;
    case 1: return edge_number(w) | 0x80000000;
    case 2: return WILD_MEMORY - below(w, 8);
    case 3: return w->objects.list[below(w, w->objects.count)] + 4 * below(w, 4);
    default: return WILD_MEMORY - below(w, one_in(w, 2) ? 80 : 1600);
    }
}

static uint32_t object(wild *w, const char *type, uint32_t room) {
    uint32_t any = w->objects.list[below(w, w->objects.count)];
    if (!one_in(w, 20)) return wild_find(&w->g, &w->objects, type, one_in(w, 2) ? 0 : below(w, w->objects.count));
    if (one_in(w, 2)) return any; /* stale, or of another class */
    return one_in(w, 2) ? bad_address(w) : guest_put(&w->g, room, w->g.memory + any, 16);
}

#define SET(...) memcpy(words, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

static void contents(wild *w, const header_function *f, const header_parameter *p, uint32_t *words) {
    static const GUID *const iids[] = {&IID_IUnknown,         &IID_IDirect3DTexture9, &IID_IDirect3DResource9,
                                       &IID_IDirect3DDevice9, &IID_IDirectDraw7,      &IID_IDirectDraw};
    bool reals = typed(p, "float") || typed(p, "MATRIX") || (typed(p, "void") && !named(p, "index"));
    for (uint32_t i = 0; i < FILLED / 4; i++) words[i] = reals ? real(w) : below(w, 4);
    uint32_t side = 4 * below(w, 5), start = side ? 4 * below(w, 2) : 0;
    if (typed(p, "GUID") || typed(p, "IID"))
        memcpy(words, iids[below(w, 6)], sizeof(GUID));
    else if (typed(p, "PRESENT_PARAMETERS"))
        SET(side, side, D3DFMT_X8R8G8B8, 1, 0, 0, 1, 1, 1, start / 4, D3DFMT_D16, 0, 0, 0);
    else if (typed(p, "RECT"))
        SET(start, start, side, side);
    else if (typed(p, "BOX"))
        SET(start, start, side, side, 0, 1);
    else if (typed(p, "VIEWPORT"))
        SET(0, 0, side, side, 0, 0x3f800000);
    else if (typed(p, "ELEMENT"))
        SET(0, D3DDECLTYPE_FLOAT3, 12 << 16, 0xa0004, 0xff, D3DDECLTYPE_UNUSED);
    else if (typed(p, "MODEEX"))
        SET(24);
    else if (typed(p, "MODEFILTER"))
        SET(12, D3DFMT_X8R8G8B8, 1);
    else if (typed(p, "DDSURFACEDESC"))
        SET(start ? 108 : 124);
    else if (typed(p, "DDCAPS"))
        SET(start ? 316 : 380);
    else if (typed(p, "HANDLE"))
        SET(start ? GUEST_DATA + side / 4 : bad_address(w));
    else if (typed(p, "RGNDATA"))
        SET(32, 1, start);
    else if (named(p, "size"))
        SET(side * 8);
    else if (strstr(f->name, "CreateVertexShader"))
        SET(0xfffe0101, 31, 1u << 31, 0x900f0000, 1, 0xc00f0000, 0x90e40000, 0xffff);
    else if (strstr(f->name, "CreatePixelShader"))
        SET(0xffff0101, 0x1fffe, 7, 66, 0xb00f0000, 1, 0x800f0000, 0xb0e40000, 0xffff);
    if (one_in(w, 12)) {
        uint32_t spoilt = below(w, 8);
        words[spoilt] = edge_number(w);
    }
}

static uint32_t argument(wild *w, const header_function *f, const header_parameter *p, uint32_t room) {
    if (p->stars == 1 && !strncmp(p->type, "IDirect", 7)) return object(w, p->type, room);
    if (!p->stars) return number(w, f, p);
    if (typed(p, "void") && !strcmp(f->name, "SetPrivateData") && one_in(w, 2)) return object(w, "IUnknown", room);
    bool optional = (typed(p, "RECT") && !typed(p, "LOCKED")) || !strcmp(p->type, "D3DBOX") || typed(p, "RGNDATA") ||
                    typed(p, "POINT") || (typed(p, "GUID") && !*p->name);
    if ((typed(p, "HANDLE") || typed(p, "IUnknown")) ? !one_in(w, 5) : optional && one_in(w, 2)) return 0;
    uint32_t words[FILLED / 4];
    contents(w, f, p, words);
    if (!one_in(w, 12)) return guest_put(&w->g, room + (one_in(w, 8) ? below(w, 8) : 0), words, sizeof words);
    /* What starts near the end of memory is as good as it can be until it is cut off. */
    uint32_t address = bad_address(w), left = WILD_MEMORY - address;
    if (left < ROOM) guest_put(&w->g, address, words, left < sizeof words ? left : sizeof words);
    return address;
}

static void remember(wild *w, uint32_t address) {
    wild_objects *objects = &w->objects;
    if (!gr_guest_object(w->g.bridge, address, "IUnknown")) return;
    for (uint32_t i = 0; i < objects->count; i++)
        if (objects->list[i] == address) return;
    objects->list[objects->count < WILD_OBJECTS ? objects->count++ : 32 + below(w, WILD_OBJECTS - 32)] = address;
}

/* Takes the objects that a call gave, and writes to the memory that it locked. */
static void use_results(wild *w, const header_function *f, const uint32_t *words) {
    if (!strcmp(f->name, "Direct3DCreate9")) remember(w, w->g.result.eax);
    for (uint32_t i = 0; i < f->count; i++) {
        const header_parameter *p = &f->parameters[i];
        if (!p->stars || !words[i] || words[i] > WILD_MEMORY - 12) continue;
        if (strncmp(f->name, "Lock", 4) != 0) {
            remember(w, guest_get(&w->g, words[i]));
        } else if (p->stars == 2 || typed(p, "LOCKED")) {
            uint32_t bits = guest_get(&w->g, words[i] + (p->stars == 2 ? 0 : typed(p, "BOX") ? 8 : 4));
            if (bits < WILD_MEMORY) w->g.memory[bits] = (uint8_t)below(w, 256);
            w->tally->locks++;
        }
    }
}

static const header_function *function_of(uint32_t shim) {
    static const header_function *known[WILD_SHIMS];
    if (!known[shim]) known[shim] = header_find(gr_guest_get_shim(shim).name);
    return known[shim];
}

/* Draws and locks come more often than their share, and methods that have no object less often. */
static uint32_t choose_shim(wild *w) {
    uint32_t mood = below(w, 12), count = gr_guest_shim_count();
    for (;;) {
        uint32_t shim = below(w, count);
        const header_function *f = function_of(shim);
        if (!f || (mood == 0 && strncmp(f->name, "Draw", 4) != 0) || (mood == 1 && !strstr(f->name, "ock"))) continue;
        if (!f->owner || one_in(w, 20) || wild_find(&w->g, &w->objects, f->owner, 0)) return shim;
    }
}

static void call_once(wild *w) {
    guest_fixture *g = &w->g;
    uint32_t shim = choose_shim(w), words[12];
    const header_function *f = function_of(shim);
    for (uint32_t i = 0; i < f->count; i++)
        words[i] = argument(w, f, &f->parameters[i], GUEST_DATA + (12 * w->depth + i) * ROOM);
    uint32_t esp = one_in(w, 200) ? WILD_MEMORY - below(w, 24) : GUEST_STACK;
    bool fits = esp + 4 + f->argument_bytes <= WILD_MEMORY;
    if (fits) guest_put(g, esp + 4, words, f->argument_bytes);
    g->full = one_in(w, 50);
    gr_error error = {0};
    gr_guest_result result;
    gr_status status = gr_guest_call(g->bridge, shim, esp, &result, &error);
    g->full = false;
    g->result = result;

    const char *name = gr_guest_get_shim(shim).name;
    bool has_status = !strcmp(f->returns, "HRESULT");
    if (result.pop_bytes != f->argument_bytes) cr_assert_fail("%s popped %u bytes", name, result.pop_bytes);
    if (result.has_float != !strcmp(f->returns, "float")) cr_assert_fail("%s unbalanced the x87 stack", name);
    if (status != GR_OK && !strstr(error.message, f->name)) cr_assert_fail("%s said: %s", name, error.message);
    if (status != GR_OK && has_status && SUCCEEDED(result.eax)) cr_assert_fail("%s hid: %s", name, error.message);
    if (status == GR_OK && !fits && f->count) cr_assert_fail("%s read past the end of the stack", name);
    w->tally->calls++;
    w->tally->faults += status != GR_OK;
    if (status != GR_OK || (has_status && FAILED(result.eax))) return;
    w->tally->successes++;
    w->tally->succeeded[shim] = true;
    w->tally->draws += !strncmp(f->name, "Draw", 4);
    use_results(w, f, words);
}

/* A guest's callback calls shims too. */
static bool call_back(guest_fixture *g, uint32_t function, const uint32_t *arguments, uint32_t count, uint32_t *eax) {
    (void)arguments, (void)count;
    wild *w = (wild *)g;
    if (w->depth < 3) {
        w->depth++;
        call_once(w);
        w->depth--;
    }
    *eax = below(w, 8);
    return function < WILD_MEMORY;
}

void wild_run(uint64_t seed, uint32_t calls, wild_tally *tally) {
    wild w = {.random = {seed}, .tally = tally};
    wild_open(&w.g, seed % 3 == 0, &w.objects);
    w.g.call = call_back;
    for (uint32_t end = tally->calls + calls; tally->calls < end;) call_once(&w);
    guest_close(&w.g);
}
