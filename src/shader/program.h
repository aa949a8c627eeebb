/* A shader compiled for the CPU, and running it on a batch of lanes. */
#ifndef GR_SHADER_PROGRAM_H
#define GR_SHADER_PROGRAM_H

#include "texture/view.h"

#include <goldrast/draw.h>

/* A shader as a sink receives and stores it. */
typedef struct gr_shader_code {
    const uint32_t *words;
    size_t count;
} gr_shader_code;

/* Gives the builder's words, which live as long as it does, or its first error. They are not yet validated. */
gr_status gr_ir_code(const gr_ir *ir, gr_shader_code *code, gr_error *error);

/* What a shader declares, before any optimisation, so that it is the same for every instruction set. */
typedef struct gr_shader_info {
    gr_stage stage;
    uint32_t uniform_mask, texture_mask, buffer_mask, image_mask; /* the slots that it names */
    bool discards, faults, loops, early_tests;
    bool has_effects; /* it writes a storage buffer or image */
    bool in_order;    /* its results depend on fragments that are hidden, or on those before */
} gr_shader_info;

/* Accepts any words: what passes is safe to compile and run. */
gr_status gr_shader_validate(gr_shader_code code, gr_shader_info *info, gr_error *error);

/* Writes valid code as text, one instruction to a line. The caller frees `*text`. */
gr_status gr_shader_disassemble(gr_shader_code code, char **text, gr_error *error);

/* Where an input or output lives: GR_BATCH words, starting at word `offset` of the workspace. */
typedef struct gr_port {
    uint32_t slot;
    gr_interpolation interpolation;
    uint32_t offset;
} gr_port;

typedef struct gr_program {
    gr_shader_info info;
    uint32_t input_count, output_count;
    const gr_port *inputs;   /* by slot; the optimiser leaves out those that nothing depends on */
    const gr_port *outputs;  /* by slot; every one that the shader names. They may share words with other ports. */
    uint32_t discard_offset; /* with `info.discards`: lanes that are all ones where the fragment was dropped */
    uint32_t group_lanes;
    size_t workspace_bytes;
} gr_program;

/* `code` has passed gr_shader_validate. With GR_ISA_SCALAR the program is the oracle: the shader as written. */
gr_status gr_program_create(gr_shader_code code, gr_isa isa, gr_program **program, gr_error *error);
void gr_program_destroy(gr_program *program);

/* Once for each draw: takes what the program needs from its uniform blocks, and computes what is the same for all
 * lanes. `bound` has gr_program_bound_bytes bytes, aligned to 16. Blocks past `count` are empty. */
size_t gr_program_bound_bytes(const gr_program *program, const gr_uniform_block *blocks, uint32_t count);
void gr_program_bind(const gr_program *program, const gr_uniform_block *blocks, uint32_t count, void *bound);

typedef struct gr_storage_buffer {
    uint8_t *bytes;
    uint32_t size;
} gr_storage_buffer;

typedef struct gr_storage_image {
    const gr_store *store; /* uncompressed, with one sample; NULL for an empty slot */
    uint32_t level;
} gr_storage_image;

/* A program with all that it reads. The arrays are indexed by slot, and filled for the slots that it names. */
typedef struct gr_bound_program {
    const gr_program *program;
    const void *uniforms;
    const gr_view *const *textures;
    const gr_storage_buffer *buffers;
    const gr_storage_image *images;
} gr_bound_program;

/* Runs `lanes` invocations, from 1 to GR_BATCH; fragments come in whole quads. The caller has filled the inputs in
 * `workspace`, which is aligned to GR_ALIGN and otherwise holds any bits. Inputs do not survive.
 * Bit N of live[Q] says that pixel N of quad Q is covered, and so may have effects; NULL says that all are.
 * Returns false if an invocation passed GR_MAX_LOOP_TURNS; it then left its loops, so the outputs are
 * still defined. The caller has set the floating-point mode, here and for gr_program_bind. */
bool gr_program_run(const gr_bound_program *bound, uint32_t *workspace, uint32_t lanes, const uint8_t *live);

/* The status of the first of these GR_FAULT_ causes. */
gr_status gr_fault_status(uint32_t causes);
/* After a run with these arguments: the status of the first cause that a live lane gave to a FAULT_IF. */
gr_status gr_program_fault(const gr_program *program, const uint32_t *workspace, uint32_t lanes, const uint8_t *live);

/* gr_program_run, giving GR_ERR_LIMIT for too many turns or the status of a fault. */
gr_status gr_program_try(const gr_bound_program *bound, uint32_t *workspace, uint32_t lanes, const uint8_t *live);
/* What a shader did to get one of those, as a predicate. */
const char *gr_program_failure(gr_status status);

/* Runs one group of a compute shader, filling its inputs itself. */
bool gr_program_run_group(const gr_bound_program *bound, uint32_t *workspace, const uint32_t group[3]);

#endif
