/* Direct3D 9 through the guest bridge. The guest's allocator is refused in its turn, like the host's. */
#include "heap.h"
#include "play.h"

#include <d3d9.h>
#include <goldrast/guest.h>
#include <stdlib.h>
#include <string.h>

enum { STACK = 0x100, OUT = 0x200, DATA = 0x300, HEAP = 0x1000, BLOCK = 0x1000, BLOCKS = 48, SIDE = 8 };

typedef struct state {
    gr_guest *bridge;
    uint32_t direct3d, device;
    bool in_use[BLOCKS];
    _Alignas(16) uint32_t words[(HEAP + BLOCKS * BLOCK) / 4];
} state;

static uint32_t allocate(void *user, uint32_t size) {
    state *s = user;
    if (heap_refuses()) return 0;
    bool *free_block = memchr(s->in_use, false, sizeof s->in_use);
    if (!free_block || size > BLOCK) abort();
    *free_block = true;
    return HEAP + (uint32_t)(free_block - s->in_use) * BLOCK;
}

static void release(void *user, uint32_t address) { ((state *)user)->in_use[(address - HEAP) / BLOCK] = false; }

static uint32_t resolve(void *user, const char *name) {
    (void)user;
    uint32_t number;
    return gr_guest_find_shim(name, &number) ? 0x70000000 + number : 0;
}

static uint32_t invoke(play *p, const char *name, const uint32_t *arguments, size_t size) {
    state *s = p->state;
    uint32_t shim;
    gr_guest_result result;
    gr_error error;
    if (!gr_guest_find_shim(name, &shim)) abort();
    memcpy(&s->words[STACK / 4 + 1], arguments, size);
    play_status(p, gr_guest_call(s->bridge, shim, STACK, &result, &error), &error);
    return result.eax;
}

/* A guest sees only the HRESULT. */
static bool check(play *p, uint32_t eax) {
    bool is_shortage = (HRESULT)eax == E_OUTOFMEMORY || (HRESULT)eax == D3DERR_OUTOFVIDEOMEMORY;
    return play_check(p, SUCCEEDED((HRESULT)eax), is_shortage ? "out of memory" : "refused");
}

#define INVOKE(name, ...) invoke(p, name, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))
#define CALL(name, ...) check(p, INVOKE("IDirect3D" name, __VA_ARGS__))
#define MAKE(name, ...) (CALL(name, __VA_ARGS__) ? s->words[OUT / 4] : 0)

static void open_guest(play *p) {
    state *s = p->state;
    gr_guest_desc desc = {.memory = s->words,
                          .memory_size = sizeof s->words,
                          .allocate = allocate,
                          .release = release,
                          .resolve = resolve,
                          .user = s,
                          .context.threads = p->threads};
    gr_error error;
    if (!play_status(p, gr_guest_create(&desc, &s->bridge, &error), &error)) return;
    s->direct3d = INVOKE("d3d9.dll::Direct3DCreate9", D3D_SDK_VERSION);
    if (!play_check(p, s->direct3d, "Direct3DCreate9 has only NULL to say that it is out of memory")) return;
    const uint32_t parameters[14] = {SIDE, SIDE, D3DFMT_A8R8G8B8, 1, 0, 0, D3DSWAPEFFECT_COPY, 0, TRUE};
    memcpy(&s->words[DATA / 4], parameters, sizeof parameters);
    s->device =
        MAKE("9::CreateDevice", s->direct3d, 0, D3DDEVTYPE_HAL, 1, D3DCREATE_HARDWARE_VERTEXPROCESSING, DATA, OUT);
}

static void close_guest(play *p) {
    state *s = p->state;
    gr_guest_destroy(s->bridge);
    if (memchr(s->in_use, true, sizeof s->in_use)) abort(); /* guest memory has leaked */
}

static void draw(play *p, uint32_t number) {
    const float corners[3][6] = {
        {0, 0, 0, 1, 1 / (float)(number + 1), 0}, {SIDE, 0, 0, 1, 1, 0}, {0, SIDE, 0, 1, 0, 1}};
    state *s = p->state;
    uint32_t texture = MAKE("Device9::CreateTexture", s->device, 4, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, OUT, 0);
    if (texture && CALL("Texture9::LockRect", texture, 0, OUT, 0, 0)) {
        s->words[s->words[OUT / 4 + 1] / 4] = play_bits(number);
        CALL("Texture9::UnlockRect", texture, 0);
    }
    uint32_t buffer = MAKE("Device9::CreateVertexBuffer", s->device, sizeof corners, 0, 0, D3DPOOL_MANAGED, OUT, 0);
    if (buffer && CALL("VertexBuffer9::Lock", buffer, 0, 0, OUT, 0)) {
        memcpy(&s->words[s->words[OUT / 4] / 4], corners, sizeof corners);
        CALL("VertexBuffer9::Unlock", buffer);
    }
    CALL("Device9::SetTexture", s->device, 0, texture);
    CALL("Device9::SetStreamSource", s->device, 0, buffer, 0, sizeof *corners);
    CALL("Device9::SetFVF", s->device, D3DFVF_XYZRHW | D3DFVF_TEX1);
    CALL("Device9::DrawPrimitive", s->device, D3DPT_TRIANGLELIST, 0, 1);
    if (texture) INVOKE("IDirect3DTexture9::Release", texture);
    if (buffer) INVOKE("IDirect3DVertexBuffer9::Release", buffer);
}

static void read_back(play *p) {
    state *s = p->state;
    uint32_t target = MAKE("Device9::GetRenderTarget", s->device, 0, OUT);
    uint32_t copy =
        MAKE("Device9::CreateOffscreenPlainSurface", s->device, SIDE, SIDE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, OUT, 0);
    if (target && copy && CALL("Device9::GetRenderTargetData", s->device, target, copy) &&
        CALL("Surface9::LockRect", copy, OUT, 0, D3DLOCK_READONLY)) {
        play_hash(p, &s->words[s->words[OUT / 4 + 1] / 4], (size_t)s->words[OUT / 4] * SIDE);
        CALL("Surface9::UnlockRect", copy);
    }
    if (target) INVOKE("IDirect3DSurface9::Release", target);
    if (copy) INVOKE("IDirect3DSurface9::Release", copy);
}

static void frame(play *p, uint32_t number) {
    state *s = p->state;
    CALL("Device9::Clear", s->device, 0, 0, D3DCLEAR_TARGET, number, 0, 0);
    CALL("Device9::BeginScene", s->device);
    draw(p, number);
    CALL("Device9::EndScene", s->device);
    CALL("Device9::Present", s->device, 0, 0, 0, 0);
    read_back(p);
}

const script guest_script = {"guest", sizeof(state), open_guest, frame, close_guest};
