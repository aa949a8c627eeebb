/* The words of a shader. After GR_CODE_MAGIC and the stage come instructions: an opcode, its immediates, and then the
 * numbers of the values that it reads. Values, variables and arrays are numbered from 1 in the order they are made. */
#ifndef GR_SHADER_CODE_H
#define GR_SHADER_CODE_H

#include "base/util.h"

#include <goldrast/ir.h>

enum { GR_CODE_MAGIC = 0x31524947 /* "GIR1" */, GR_CODE_HEADER = 2, GR_MAX_ARGS = 15 };

/* Opcodes below these are gr_op. They are stored in captures: only append. Comments give immediates; values. */
typedef enum gr_opcode {
    GR_CODE_CONSTANT = 128, /* bits */
    GR_CODE_INPUT,          /* slot, interpolation */
    GR_CODE_OUTPUT,         /* slot; value */
    GR_CODE_UNIFORM,        /* block, word; optional index */
    GR_CODE_VARIABLE,
    GR_CODE_LOAD,  /* variable */
    GR_CODE_STORE, /* variable; value */
    GR_CODE_IF,    /* ; condition */
    GR_CODE_ELSE,
    GR_CODE_END_IF,
    GR_CODE_LOOP,
    GR_CODE_BREAK_IF,    /* ; condition */
    GR_CODE_CONTINUE_IF, /* ; condition */
    GR_CODE_END_LOOP,
    GR_CODE_DISCARD_IF,   /* ; condition */
    GR_CODE_LOOKUP,       /* slot, kind, component; the optional values of gr_lookup, in its order */
    GR_CODE_ARRAY,        /* gr_array_kind, words or slot */
    GR_CODE_ARRAY_LOAD,   /* array; index */
    GR_CODE_ARRAY_STORE,  /* array; index, value */
    GR_CODE_ARRAY_ATOMIC, /* array, atomic; index, value, optional expected */
    GR_CODE_IMAGE_LOAD,   /* slot; optional x, y, z */
    GR_CODE_IMAGE_STORE,  /* slot; optional x, y, z and four channels */
    GR_CODE_IMAGE_ATOMIC, /* slot, atomic; optional x, y, z, then value, optional expected */
    GR_CODE_GROUP_SIZE,   /* x, y, z */
    GR_CODE_BARRIER,
    GR_CODE_FAULT_IF, /* ; condition */
    GR_CODE_EARLY_TESTS,
    GR_CODE_END,
} gr_opcode;

/* The slot of an image load or store has this much added for each byte of a raw element. */
enum { GR_RAW_UNIT = 1 << 24 };

static inline bool gr_is_memory_access(uint32_t opcode) {
    return opcode >= GR_CODE_ARRAY_LOAD && opcode <= GR_CODE_IMAGE_ATOMIC;
}

typedef enum gr_array_kind { GR_ARRAY_PRIVATE, GR_ARRAY_SHARED, GR_ARRAY_BUFFER } gr_array_kind;

typedef struct gr_opcode_info {
    const char *name;
    uint8_t immediates, args, results;
    uint16_t optional; /* the args that may be 0, which reads as zero */
} gr_opcode_info;

/* NULL for a word that is no opcode. */
const gr_opcode_info *gr_opcode_find(uint32_t opcode);

const char *gr_stage_name(gr_stage stage);

#endif
