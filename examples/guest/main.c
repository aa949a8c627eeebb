/* Runs a 32-bit Windows program in an emulator, with goldrast's guest bridge as its Direct3D 9.
 * Usage: guest_host PROGRAM.exe OUT.png [SHIM]. A shim that is named pops too much, which must end the run. */
#include "host.h"

#include <stdio.h>
#include <string.h>

static uint32_t copy_string(machine *m, const char *text) {
    uint32_t size = (uint32_t)strlen(text) + 1, address = machine_allocate(m, size);
    memcpy(machine_bytes(m, address, size), text, size);
    return address;
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 4) fail("usage: guest_host PROGRAM.exe OUT.png [SHIM]");
    machine *m = machine_create();
    gr_guest *bridge = add_bridge(m);
    add_services(m);
    if (argc == 4) machine_spoil(m, argv[3]);

    uint32_t entry = load_program(m, argv[1]), path = copy_string(m, argv[2]);
    uint32_t status = machine_call(m, entry, &path, 1), objects = gr_guest_object_count(bridge);
    machine_release(m, path);
    gr_guest_destroy(bridge);
    machine_counts counts = machine_count(m);
    machine_destroy(m);

    if (status) return (int)status;
    if (objects || counts.live_blocks) fail("%u objects and %u guest blocks are left", objects, counts.live_blocks);
    printf("the stack balanced after %u calls (%u with a float result) and %u callbacks\n", counts.stdcalls,
           counts.floats, counts.callbacks);
    return 0;
}
