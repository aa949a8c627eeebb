/* The bridge's refusals join those of Direct3D in a trace. */
#include "fixture.h"

#include <criterion/criterion.h>
#include <stdio.h>

static char text[4096];

static void keep(void *user, const char *line) {
    (void)user;
    size_t length = strlen(text);
    (void)snprintf(text + length, sizeof text - length, "%s\n", line);
}

Test(trace, bad_pointers_are_tallied) {
    guest_trace = (gr_d3d9_trace_desc){.topics = GR_D3D9_TRACE_REFUSALS, .write = keep};
    guest_fixture g;
    guest_open_device(&g, 1 << 20);
    GUEST_TRY(&g, "IDirect3DDevice9::GetViewport", g.device, 0xfffffff0);
    gr_error pointer = g.error;
    cr_expect(strstr(pointer.message, "IDirect3DDevice9::GetViewport: "), "%s", pointer.message);
    uint32_t shim;
    cr_assert(gr_guest_find_shim("IDirect3DDevice9::GetViewport", &shim));
    cr_expect_neq(gr_guest_call(g.bridge, shim, GUEST_STACK, &g.result, NULL), GR_OK);
    GUEST_CALL(&g, "IDirect3DDevice9::EndScene", g.device);
    cr_assert_eq(GUEST_CALL(&g, "IDirect3DDevice9::Release", g.device), 0);
    GUEST_TRY(&g, "IDirect3DDevice9::EndScene", g.device); /* stale, and with no device left to count it */
    guest_close(&g);

    char expected[sizeof text];
    (void)snprintf(expected, sizeof expected,
                   "frame 0: refused %s\nframe 0: refused EndScene: no scene has begun\n"
                   "tally: 3 refusals\n  2 x %s\n  1 x EndScene: no scene has begun\n"
                   "refused %s\ntally: 1 refusal\n  1 x %s\n",
                   pointer.message, pointer.message, g.error.message, g.error.message);
    cr_expect(strcmp(text, expected) == 0, "got:\n%s", text);
}
