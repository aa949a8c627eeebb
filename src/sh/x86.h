/* A small, bounded interpreter for the x86 blocks in shapes. It sees only the shape's code, its own stack and the
 * imports, and never runs an instruction natively. */
#ifndef GR_SH_X86_H
#define GR_SH_X86_H

#include "sh/module.h"

/* For all the blocks of one job together. Each round of a repeated string instruction is a step. */
enum { GR_X86_MAX_STEPS = 1 << 18 };

/* One run of a shape. */
typedef struct gr_x86_job {
    const gr_sh_module *module;
    uint8_t *code;   /* a copy of the module's with its slack, which blocks may write */
    int32_t *values; /* for each import: a variable's value, which blocks may write, or what a function returns */
    uint32_t written_from, written_to; /* widened to hold every byte of `code` that is written, for restoring it */
    uint32_t steps;                    /* taken so far: 0 when a shape starts */
} gr_x86_job;

/* Runs from the offset `start` until the block goes back to bytecode, at the offset `*resume`. A message has the file,
 * the offset and the cause. */
gr_status gr_x86_run(gr_x86_job *job, uint32_t start, uint32_t *resume, gr_error *error);

/* Whether a state can set this import: all but those that only pass control. */
bool gr_x86_is_input(const char *import);

typedef struct gr_x86_visitor {
    void (*instruction)(void *user, uint32_t offset, uint32_t size, const char *text);
    void (*exit)(void *user, uint32_t resume); /* a place where bytecode may go on */
    void *user;
} gr_x86_visitor;

/* Without running it, visits each instruction that some path from `start` reaches, once. An unknown instruction is
 * visited with text that says so, and ends its path. Fails only for want of memory. */
gr_status gr_x86_explore(const gr_sh_module *module, uint32_t start, const gr_x86_visitor *visitor);

#endif
