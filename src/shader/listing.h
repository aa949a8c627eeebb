/* Valid code, decoded. The oracle, the optimiser and the disassembler all read this. */
#ifndef GR_SHADER_LISTING_H
#define GR_SHADER_LISTING_H

#include "shader/code.h"
#include "shader/program.h"

typedef struct gr_instruction {
    uint32_t opcode;
    gr_value result; /* the first */
    uint32_t end;    /* of an if, else or loop: the number of the instruction that ends its body */
    uint32_t arg_count;
    const uint32_t *immediates;
    const gr_value *args;
} gr_instruction;

typedef struct gr_array_layout {
    gr_array_kind kind;
    uint32_t start; /* word among those of its kind, or a buffer's slot */
    uint32_t words;
} gr_array_layout;

/* Outputs and the discard and fault flags behave as variables, and are numbered after the declared ones. */
typedef struct gr_listing {
    gr_shader_info info;
    uint32_t *words;
    gr_instruction *instructions;
    uint32_t count;
    uint32_t value_count, variable_count; /* each includes the unused number 0 */
    uint32_t depth;                       /* of the deepest nesting */
    bool has_loops;
    uint32_t array_count, private_words, shared_words;
    gr_array_layout arrays[GR_MAX_ARRAYS + 1];
    uint32_t group_size[3], group_lanes;
    bool reads[GR_SLOT_COUNT];
    uint8_t interpolation[GR_SLOT_COUNT];
    gr_variable output[GR_SLOT_COUNT]; /* 0: never named */
    gr_variable discard, fault;
} gr_listing;

/* Validates any words, and keeps a copy of them. On failure there is nothing to free. */
gr_status gr_listing_init(gr_listing *listing, gr_shader_code code, gr_error *error);
void gr_listing_free(gr_listing *listing);

/* The variable that an instruction sets; 0 if none. */
static inline gr_variable gr_stored_variable(const gr_listing *listing, const gr_instruction *instruction) {
    switch (instruction->opcode) {
    case GR_CODE_STORE: return instruction->immediates[0];
    case GR_CODE_OUTPUT: return listing->output[instruction->immediates[0]];
    case GR_CODE_DISCARD_IF: return listing->discard;
    case GR_CODE_FAULT_IF: return listing->fault;
    default: return 0;
    }
}

#endif
