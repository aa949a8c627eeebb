/* The state of a running x86 block, and the memory that it sees. */
#ifndef GR_SH_X86_CPU_H
#define GR_SH_X86_CPU_H

#include "base/error.h"
#include "sh/x86.h"
#include "sh/x86_decode.h"

/* Beside the code, at the address in its file, lie the stack and a window for each import. A window starts with the
 * import's value, and the rest reads as zeros, like a structure that the game has not filled. */
#define GR_X86_STACK 0xe0000000u
#define GR_X86_WINDOWS 0xf0000000u
enum { GR_X86_STACK_SIZE = 1024, GR_X86_WINDOW_SIZE = 4096 };

typedef struct gr_x86_cpu {
    uint32_t r[GR_X86_NO_REGISTER + 1]; /* the last stays 0 */
    uint32_t flags;
    uint32_t offset, next; /* of this instruction and the one to follow */
    uint32_t address;      /* of this instruction's operand in memory */
    bool stopped;          /* by a fault, or by going back to bytecode at `next` */
    gr_status status;
    gr_x86_job *job;
    const gr_sh_module *module;
    gr_error *error;
    uint32_t stack_from; /* the stack is cleared only as it is reached: below this it is unset */
    uint8_t *stack;
} gr_x86_cpu;

/* Stops the block. The first fault is the one reported, and no memory is written after it. */
GR_PRINTF(3, 4) void gr_x86_fault(gr_x86_cpu *cpu, gr_status status, const char *format, ...);

uint32_t gr_x86_load(gr_x86_cpu *cpu, uint32_t address, uint32_t size);
void gr_x86_store(gr_x86_cpu *cpu, uint32_t address, uint32_t size, uint32_t value);

/* Takes the word at byte `at` of this instruction as a pointer that may be added to. If it is relocated and points at a
 * thunk, gives the import's window, so that its fields are not taken for the thunks that follow. */
uint32_t gr_x86_pointer(const gr_x86_cpu *cpu, uint32_t at, uint32_t word);

GR_INLINE void gr_x86_put(uint8_t *bytes, uint32_t size, uint32_t value) {
    if (size == 4) {
        GR_UNROLL
        for (uint32_t i = 0; i < 4; i++) bytes[i] = (uint8_t)(value >> 8 * i);
    } else {
        bytes[size - 1] = (uint8_t)(value >> 8 * (size - 1));
        bytes[0] = (uint8_t)value;
    }
}

#endif
