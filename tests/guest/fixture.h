/* A guest with no processor: flat memory, an allocator that counts, and calls made by writing a stack. */
#ifndef TESTS_GUEST_FIXTURE_H
#define TESTS_GUEST_FIXTURE_H

#include <goldrast/guest.h>

enum {
    GUEST_STACK = 0x1000,
    GUEST_DATA = 0x2000, /* up to GUEST_HEAP, for a test's own structures */
    GUEST_HOLE = 0x1f000,
    GUEST_HEAP = 0x20000,
    GUEST_SHIMS = 0x70000000, /* shim N is at GUEST_SHIMS + N */
};

typedef struct guest_fixture {
    gr_guest *bridge;
    uint8_t *memory;
    uint32_t size;
    uint32_t *headers;
    uint32_t top, free_lists[32]; /* blocks are powers of 2 */
    uint32_t blocks;              /* in use */
    uint64_t bytes;
    bool full; /* set it to make the allocator fail */

    /* Set it to stand for the guest's functions. */
    bool (*call)(struct guest_fixture *g, uint32_t function, const uint32_t *arguments, uint32_t count, uint32_t *eax);

    gr_status status; /* of the last call */
    gr_guest_result result;
    gr_error error;
    uint32_t direct3d, device;
} guest_fixture;

extern gr_d3d9_trace_desc guest_trace; /* for the bridges that are opened from now on */

/* Any window but 0 is 48x32. */
void guest_open(guest_fixture *g, uint32_t size);

/* The bridge gets `map` in place of `memory`, and cannot reach from GUEST_HOLE to GUEST_HEAP. */
void guest_open_with_hole(guest_fixture *g, uint32_t size);

/* Also makes `direct3d`, and a 64x64 `device` with a depth buffer. */
void guest_open_device(guest_fixture *g, uint32_t size);

/* Checks that the bridge gave back every block. */
void guest_close(guest_fixture *g);

uint32_t guest_get(const guest_fixture *g, uint32_t address);
uint32_t guest_put(guest_fixture *g, uint32_t address, const void *bytes, size_t size); /* gives `address` */

/* Gives EAX, and checks that the shim pops these words. GUEST_CALL also checks that the status is GR_OK. */
uint32_t guest_invoke(guest_fixture *g, const char *name, const uint32_t *words, size_t count, bool must_pass);
#define GUEST_WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define GUEST_CALL(g, name, ...) guest_invoke(g, name, GUEST_WORDS(__VA_ARGS__), true)
#define GUEST_TRY(g, name, ...) guest_invoke(g, name, GUEST_WORDS(__VA_ARGS__), false)

#endif
