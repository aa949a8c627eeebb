#include "fixture.h"

#include <criterion/criterion.h>
#include <d3d9.h>
#include <stdlib.h>

/* The allocator keeps its own words apart, where a wild guest cannot spoil them and they hide no overrun. */
static uint32_t *header(guest_fixture *g, uint32_t address) { return g->headers + (size_t)address / 16 * 2; }

static uint32_t allocate(void *user, uint32_t size) {
    guest_fixture *g = user;
    if (g->full || size > 1u << 30) return 0;
    uint32_t order = 4;
    while (1u << order < size) order++;
    uint32_t address = g->free_lists[order];
    if (address) {
        g->free_lists[order] = header(g, address)[1];
    } else {
        if (1u << order > g->size - g->top) return 0;
        address = g->top;
        g->top += 1u << order;
    }
    header(g, address)[0] = order;
    g->blocks++;
    g->bytes += 1u << order;
    return address;
}

static void release(void *user, uint32_t address) {
    guest_fixture *g = user;
    uint32_t *words = header(g, address), order = words[0];
    if (!order) cr_assert_fail("%#x is not a block in use", address);
    words[0] = 0;
    words[1] = g->free_lists[order];
    g->free_lists[order] = address;
    g->blocks--;
    g->bytes -= 1u << order;
}

static bool call(void *user, uint32_t function, const uint32_t *arguments, uint32_t count, uint32_t *eax) {
    guest_fixture *g = user;
    return g->call && g->call(g, function, arguments, count, eax);
}

static uint32_t resolve(void *user, const char *name) {
    (void)user;
    uint32_t number;
    return gr_guest_find_shim(name, &number) ? GUEST_SHIMS + number : 0;
}

static bool window_size(void *user, uint32_t window, uint32_t *width, uint32_t *height) {
    (void)user;
    *width = 48;
    *height = 32;
    return window != 0;
}

gr_d3d9_trace_desc guest_trace;

static void *map(void *user, uint32_t address, uint32_t size, bool writing) {
    (void)writing;
    guest_fixture *g = user;
    uint64_t end = (uint64_t)address + size;
    return end <= GUEST_HOLE || (address >= GUEST_HEAP && end <= g->size) ? g->memory + address : NULL;
}

static void open_guest(guest_fixture *g, uint32_t size, bool hole) {
    *g =
        (guest_fixture){.memory = calloc(1, size), .headers = calloc(1, size / 2 + 8), .size = size, .top = GUEST_HEAP};
    cr_assert(g->memory && g->headers);
    gr_guest_desc desc = {.memory = hole ? NULL : g->memory,
                          .map = hole ? map : NULL,
                          .memory_size = size,
                          .allocate = allocate,
                          .release = release,
                          .resolve = resolve,
                          .window_size = window_size,
                          .call = call,
                          .user = g,
                          .context.threads = 1,
                          .trace = guest_trace};
    cr_assert_eq(gr_guest_create(&desc, &g->bridge, &g->error), GR_OK, "%s", g->error.message);
}

void guest_open(guest_fixture *g, uint32_t size) { open_guest(g, size, false); }
void guest_open_with_hole(guest_fixture *g, uint32_t size) { open_guest(g, size, true); }

void guest_open_device(guest_fixture *g, uint32_t size) {
    guest_open(g, size);
    g->direct3d = GUEST_CALL(g, "d3d9.dll::Direct3DCreate9", D3D_SDK_VERSION);
    const uint32_t parameters[14] = {64,   64,   D3DFMT_A8R8G8B8, 1, 0, 0, D3DSWAPEFFECT_DISCARD, 0,
                                     TRUE, TRUE, D3DFMT_D24S8};
    guest_put(g, GUEST_DATA + 4, parameters, sizeof parameters);
    cr_assert_eq(GUEST_CALL(g, "IDirect3D9::CreateDevice", g->direct3d, 0, D3DDEVTYPE_HAL, 0x1234,
                            D3DCREATE_HARDWARE_VERTEXPROCESSING, GUEST_DATA + 4, GUEST_DATA),
                 0);
    g->device = guest_get(g, GUEST_DATA);
}

void guest_close(guest_fixture *g) {
    gr_guest_destroy(g->bridge);
    cr_assert_eq(g->blocks, 0, "%u blocks were left", g->blocks);
    free(g->memory);
    free(g->headers);
}

uint32_t guest_get(const guest_fixture *g, uint32_t address) {
    uint32_t word;
    memcpy(&word, g->memory + address, sizeof word);
    return word;
}

uint32_t guest_put(guest_fixture *g, uint32_t address, const void *bytes, size_t size) {
    memcpy(g->memory + address, bytes, size);
    return address;
}

uint32_t guest_invoke(guest_fixture *g, const char *name, const uint32_t *words, size_t count, bool must_pass) {
    uint32_t shim;
    if (!gr_guest_find_shim(name, &shim)) cr_assert_fail("there is no %s", name);
    if (count) guest_put(g, GUEST_STACK + 4, words, count * sizeof *words);
    g->status = gr_guest_call(g->bridge, shim, GUEST_STACK, &g->result, &g->error);
    if (must_pass && g->status != GR_OK) cr_assert_fail("%s", g->error.message);
    if (g->result.pop_bytes != count * sizeof *words) cr_assert_fail("%s pops %u bytes", name, g->result.pop_bytes);
    return g->result.eax;
}
