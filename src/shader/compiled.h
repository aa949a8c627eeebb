/* What stands behind a gr_program, and the two engines that run one. */
#ifndef GR_SHADER_COMPILED_H
#define GR_SHADER_COMPILED_H

#include "shader/listing.h"
#include "shader/uniforms.h"

typedef struct gr_compiled {
    gr_program program; /* first, so that its address is this one's */
    gr_listing listing;
    gr_uniform_plan uniforms;
    gr_port inputs[GR_SLOT_COUNT], outputs[GR_SLOT_COUNT];
    uint32_t port_words;   /* of each port and register */
    uint32_t array_offset; /* word of the workspace where gr_memory's arrays start; the oracle's state follows them */
    uint32_t fault_offset; /* with `info.faults`: lanes that are not zero where one was met */
    bool (*run)(const gr_bound_program *bound, uint32_t *workspace, uint32_t lanes, const uint8_t *live);
    /* The executor's alone. */
    struct gr_step *steps;
    uint32_t *step_operands;
    struct gr_native *native; /* NULL if no step runs generated code */
    uint32_t step_count;
    uint32_t turns_offset; /* word of the workspace where the lanes count their loop turns */
} gr_compiled;

static inline const gr_compiled *gr_compiled_of(const gr_program *program) { return (const gr_compiled *)program; }

/* Fills in a gr_compiled that has its listing and `port_words`. */
void gr_oracle_prepare(gr_compiled *compiled);

#endif
