/* The functions of program/host.def. They are cdecl, so they pop nothing. */
#include "host.h"

#include <goldrast/image.h>
#include <stdio.h>

static uint32_t argument(machine *m, uint32_t esp, uint32_t index) { return machine_word(m, esp + 4 + 4 * index); }

static uint32_t write_text(machine *m, uint32_t esp) {
    uint32_t size = argument(m, esp, 2);
    FILE *stream = argument(m, esp, 0) == 1 ? stdout : stderr;
    return (uint32_t)fwrite(machine_bytes(m, argument(m, esp, 1), size), 1, size, stream);
}

/* The guest's gr_image is five words. */
static gr_image image_at(machine *m, uint32_t address) {
    uint32_t height = machine_word(m, address + 4), pitch = machine_word(m, address + 12);
    if (!pitch) fail("the guest's image has no pitch");
    return (gr_image){machine_word(m, address), height, (gr_format)machine_word(m, address + 8), pitch,
                      machine_bytes(m, machine_word(m, address + 16), (uint64_t)height * pitch)};
}

static uint32_t hash_image(machine *m, uint32_t esp) {
    gr_image image = image_at(m, argument(m, esp, 0));
    return gr_image_hash(&image, machine_bytes(m, argument(m, esp, 1), sizeof(gr_hash)),
                         machine_bytes(m, argument(m, esp, 2), sizeof(gr_error)));
}

static uint32_t write_png(machine *m, uint32_t esp) {
    gr_image image = image_at(m, argument(m, esp, 0));
    return gr_image_write_png(&image, machine_string(m, argument(m, esp, 1)),
                              machine_bytes(m, argument(m, esp, 2), sizeof(gr_error)));
}

static const struct service {
    const char *name;
    uint32_t (*function)(machine *m, uint32_t esp);
} services[] = {
    {"host.dll::host_write", write_text},
    {"host.dll::gr_image_hash", hash_image},
    {"host.dll::gr_image_write_png", write_png},
};

static void serve(machine *m, void *user, uint32_t number, uint32_t esp) {
    (void)user;
    machine_return(m, services[number].function(m, esp), NULL, 0);
}

void add_services(machine *m) {
    for (uint32_t i = 0; i < sizeof services / sizeof *services; i++)
        machine_add_trap(m, services[i].name, serve, NULL, i);
}
