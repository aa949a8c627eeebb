/* A guest that makes random calls. Most arguments suit their type in the header, and a few are bad. */
#ifndef TESTS_GUEST_WILD_H
#define TESTS_GUEST_WILD_H

#include "fixture.h"
#include "headers.h"

enum { WILD_MEMORY = 8 << 20, WILD_OBJECTS = 128, WILD_SHIMS = 1024 };

typedef struct wild_objects {
    uint32_t count, list[WILD_OBJECTS];
} wild_objects;

/* Opens a guest with an object of every class, and a device that is ready to draw. */
void wild_open(guest_fixture *g, bool ex, wild_objects *objects);

/* The first object with this interface, looking from number `start`; 0 if none lives. */
uint32_t wild_find(const guest_fixture *g, const wild_objects *objects, const char *interface_name, uint32_t start);

typedef struct wild_tally {
    uint32_t calls, faults, successes, draws, locks;
    bool succeeded[WILD_SHIMS];
} wild_tally;

/* Makes this many calls in a new guest. */
void wild_run(uint64_t seed, uint32_t calls, wild_tally *tally);

#endif
