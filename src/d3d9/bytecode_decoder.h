/* What the parts of the bytecode decoder share. */
#ifndef GR_D3D9_BYTECODE_DECODER_H
#define GR_D3D9_BYTECODE_DECODER_H

#include "base/error.h"
#include "d3d9/bytecode_tables.h"

typedef struct gr_d3d9_decoder {
    gr_d3d9_bytecode *bytecode;
    const uint32_t *tokens;
    uint32_t next, limit;
    uint32_t end;     /* of the instruction, if it states its length; otherwise 0 */
    uint32_t at;      /* the token that a refusal names, */
    const char *name; /* and its instruction, or NULL */
    bool software;
    uint32_t declared_samplers, declared_pixel_inputs, input_declarations;
    size_t capacity; /* of the instructions */
    gr_error *error;
} gr_d3d9_decoder;

GR_PRINTF(2, 3) void gr_d3d9_describe_fault(const gr_d3d9_decoder *d, const char *format, ...);

/* A macro, so that analysers see the failure. */
#define GR_D3D9_MALFORMED(d, ...) (gr_d3d9_describe_fault(d, __VA_ARGS__), GR_ERR_INVALID)

/* A token that must have its top bit set. The end token lacks it, so an instruction cannot run past that. */
gr_status gr_d3d9_next_parameter(gr_d3d9_decoder *d, uint32_t *token);

/* Checks the register's range, but not how it is used. */
gr_status gr_d3d9_decode_destination(gr_d3d9_decoder *d, gr_d3d9_operand *operand);

/* Reads and checks the operands that the instruction's opcode lists. */
gr_status gr_d3d9_decode_operands(gr_d3d9_decoder *d, gr_d3d9_instruction *in);

/* Once all instructions are read: checks how they nest and call, and fills in their targets and costs. */
gr_status gr_d3d9_check_structure(gr_d3d9_decoder *d);

/* Makes the input's components be sampled at the centroid. */
void gr_d3d9_mark_centroid(gr_d3d9_bytecode *bytecode, uint32_t input, uint32_t mask);

#endif
