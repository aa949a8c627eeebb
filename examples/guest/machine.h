/* A 32-bit x86 machine on the Unicorn emulator: flat memory, a heap, and addresses that trap to the host. A port that
 * translates its game ahead of time has its own of each. Every failure ends the process with a message. */
#ifndef EXAMPLES_GUEST_MACHINE_H
#define EXAMPLES_GUEST_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

enum { MEMORY_SIZE = 128 << 20, IMAGE_START = 0x400000, IMAGE_END = 0x800000 };

typedef struct machine machine;

/* Runs when the guest calls its address. `esp` points at the return address. It ends with `machine_return`. */
typedef void trap_function(machine *m, void *user, uint32_t number, uint32_t esp);

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

machine *machine_create(void);
void machine_destroy(machine *m);

/* The host's view of a range, of a string, and of one word. */
void *machine_bytes(machine *m, uint32_t address, uint64_t size);
const char *machine_string(machine *m, uint32_t address);
uint32_t machine_word(machine *m, uint32_t address);
void machine_set_word(machine *m, uint32_t address, uint32_t value);

/* These take a machine, in the form that gr_guest_desc wants. `machine_find` gives a trap's address, or 0. */
uint32_t machine_allocate(void *self, uint32_t size);
void machine_release(void *self, uint32_t address);
uint32_t machine_find(void *self, const char *name);

/* Runs a stdcall function to its return, and gives EAX. A trap may do so: the emulator is stopped while it runs. */
uint32_t machine_call(machine *m, uint32_t function, const uint32_t *arguments, uint32_t count);

void machine_add_trap(machine *m, const char *name, trap_function *function, void *user, uint32_t number);

/* Does a `ret pop_bytes`, after pushing `*st0` on the x87 stack unless it is NULL. Fails unless the caller's code
 * expects just that many bytes to be popped. */
void machine_return(machine *m, uint32_t eax, const float *st0, uint32_t pop_bytes);

/* Makes the trap of this name pop four bytes too many, to show that the check above works. */
void machine_spoil(machine *m, const char *name);

typedef struct machine_counts {
    uint32_t stdcalls, floats, callbacks, live_blocks;
} machine_counts;

machine_counts machine_count(const machine *m);

#endif
