#include "host.h"

#include <goldrast/d3d9.h>
#include <goldrast/guest.h>

/* The guest has called a shim's address, and `esp` points at its return address. */
static void run_shim(machine *m, void *bridge, uint32_t shim, uint32_t esp) {
    gr_guest_result result;
    gr_error error;

    /* A bad pointer or object. A port may log it and go on instead, since `result` is then a refusal. */
    if (gr_guest_call(bridge, shim, esp, &result, &error) != GR_OK) fail("%s", error.message);

    /* This host also stops at a call that Direct3D refuses, so that no picture lacks a draw. */
    struct IDirect3DDevice9 *device = gr_guest_device(bridge);
    if (device && *gr_d3d9_device_message(device)) fail("%s", gr_d3d9_device_message(device));

    machine_return(m, result.eax, result.has_float ? &result.st0 : NULL, result.pop_bytes);
}

/* Only DirectDraw's enumerations call back into the guest. */
static bool call_guest(void *m, uint32_t function, const uint32_t *arguments, uint32_t count, uint32_t *eax) {
    *eax = machine_call(m, function, arguments, count);
    return true;
}

gr_guest *add_bridge(machine *m) {
    gr_guest_desc desc = {
        .memory = machine_bytes(m, 0, MEMORY_SIZE),
        .memory_size = MEMORY_SIZE,
        .allocate = machine_allocate, /* for objects, vtables and what Lock returns */
        .release = machine_release,
        .resolve = machine_find, /* from "IDirect3DDevice9::Clear" to the address given to it below */
        .call = call_guest,
        .user = m,
    };
    gr_guest *bridge;
    gr_error error;
    if (gr_guest_create(&desc, &bridge, &error) != GR_OK) fail("%s", error.message);

    /* Give each shim an address. The loader binds imports, such as "d3d9.dll::Direct3DCreate9", to these too. */
    for (uint32_t shim = 0; shim < gr_guest_shim_count(); shim++)
        machine_add_trap(m, gr_guest_get_shim(shim).name, run_shim, bridge, shim);
    return bridge;
}
