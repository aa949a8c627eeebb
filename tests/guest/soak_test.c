/* Long runs. GUEST_CALLS=N makes more random calls, and GUEST_SEED=N starts from another seed. */
#include "wild.h"

#include <criterion/criterion.h>
#include <d3d9.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTNEXTLINE: the sanitizers' name. Under them, the C library's count stays 0. */
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static size_t host_bytes(void) {
    if (__sanitizer_get_current_allocated_bytes) return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}

static uint32_t create_buffer(guest_fixture *g, bool indices, uint32_t size) {
    uint32_t result =
        GUEST_CALL(g, indices ? "IDirect3DDevice9::CreateIndexBuffer" : "IDirect3DDevice9::CreateVertexBuffer",
                   g->device, size, 0, indices ? D3DFMT_INDEX16 : 0, D3DPOOL_MANAGED, GUEST_DATA, 0);
    if (result != 0) cr_assert_fail("a buffer was refused with %#x", result);
    return guest_get(g, GUEST_DATA);
}

/* Each is locked. Every other vertex buffer is still bound when the guest lets go of it. */
static void churn(guest_fixture *g, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bool indices = i % 2;
        uint32_t buffer = create_buffer(g, indices, 64 + i % 4 * 100);
        uint32_t result = GUEST_CALL(g, indices ? "IDirect3DIndexBuffer9::Lock" : "IDirect3DVertexBuffer9::Lock",
                                     buffer, 0, 0, GUEST_DATA, 0);
        result |= GUEST_CALL(g, indices ? "IDirect3DIndexBuffer9::Unlock" : "IDirect3DVertexBuffer9::Unlock", buffer);
        if (i % 4 == 0) result |= GUEST_CALL(g, "IDirect3DDevice9::SetStreamSource", g->device, 0, buffer, 0, 16);
        result |= GUEST_CALL(g, indices ? "IDirect3DIndexBuffer9::Release" : "IDirect3DVertexBuffer9::Release", buffer);
        if (result != 0) cr_assert_fail("buffer %u gave %#x", i, result);
    }
}

Test(soak, released_buffers_leave_memory_flat) {
    guest_fixture g;
    guest_open_device(&g, 1 << 20);
    churn(&g, 1000);
    guest_fixture before = g;
    uint32_t objects = gr_guest_object_count(g.bridge);
    size_t host = host_bytes();
    churn(&g, 140000);
    size_t host_after = host_bytes();
    cr_expect(host > 0 && host_after <= host + 4096, "the host's heap went from %zu to %zu bytes", host, host_after);
    cr_expect(g.bytes == before.bytes && g.blocks == before.blocks && g.top == before.top);
    cr_expect_eq(gr_guest_object_count(g.bridge), objects);
    guest_close(&g);
}

Test(soak, a_stray_primitive_count_is_refused) {
    guest_fixture g;
    wild_open(&g, false, &(wild_objects){0});
    cr_expect_eq(GUEST_CALL(&g, "IDirect3DDevice9::DrawPrimitive", g.device, D3DPT_POINTLIST, 0, 1 << 24),
                 (uint32_t)D3DERR_INVALIDCALL);
    guest_close(&g);
}

static uint32_t setting(const char *name, uint32_t usual) {
    const char *text = getenv(name);
    return text ? (uint32_t)strtoul(text, NULL, 0) : usual;
}

Test(soak, random_calls_are_survived) {
    enum { CALLS_PER_GUEST = 500 };
    uint32_t calls = setting("GUEST_CALLS", 100000), shims = gr_guest_shim_count(), reached = 0;
    cr_assert_leq(shims, WILD_SHIMS);
    wild_tally tally = {0};
    for (uint32_t seed = setting("GUEST_SEED", 1); tally.calls < calls; seed++) wild_run(seed, CALLS_PER_GUEST, &tally);
    for (uint32_t i = 0; i < shims; i++) {
        reached += tally.succeeded[i];
        if (!tally.succeeded[i]) cr_log_info("%s never succeeded", gr_guest_get_shim(i).name);
    }
    printf("guest: of %u random calls %u succeeded (%u draws, %u locks) and %u were faults; %u of %u shims succeeded\n",
           tally.calls, tally.successes, tally.draws, tally.locks, tally.faults, reached, shims);
    /* A run that is refused at the door proves little. */
    cr_expect(tally.successes > calls / 3 && tally.faults > calls / 30);
    cr_expect(tally.draws > calls / 200 && tally.locks > calls / 200 && reached > shims * 4 / 5);
}
