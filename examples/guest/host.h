/* The parts of the example host. */
#ifndef EXAMPLES_GUEST_HOST_H
#define EXAMPLES_GUEST_HOST_H

#include "machine.h"

#include <goldrast/guest.h>

/* Each adds traps: for Direct3D and DirectDraw, and for the functions of program/host.def. */
gr_guest *add_bridge(machine *m);
void add_services(machine *m);

/* Loads a PE32 program where it asks to be, binds its imports to the traps "DLL::NAME", and returns its entry point. */
uint32_t load_program(machine *m, const char *path);

#endif
