/* Direct3D 9 shader bytecode, decoded and checked. Whatever gr_d3d9_bytecode_create accepts is safe to translate. */
#ifndef GR_D3D9_BYTECODE_H
#define GR_D3D9_BYTECODE_H

#include "d3d9/linkage.h"

typedef enum gr_d3d9_profile {
    GR_D3D9_VS_1_1,
    GR_D3D9_VS_2_0,
    GR_D3D9_VS_2_X,
    GR_D3D9_VS_3_0,
    GR_D3D9_PS_1_1,
    GR_D3D9_PS_1_2,
    GR_D3D9_PS_1_3,
    GR_D3D9_PS_1_4,
    GR_D3D9_PS_2_0,
    GR_D3D9_PS_2_X,
    GR_D3D9_PS_3_0,
    GR_D3D9_PROFILES,
} gr_d3d9_profile;

/* The register files that all versions' registers are mapped to. */
typedef enum gr_d3d9_file {
    GR_D3D9_FILE_FLOAT,
    GR_D3D9_FILE_INT,
    GR_D3D9_FILE_BOOL,
    GR_D3D9_FILE_TEMP, /* up to ps_1_3, t# follows r1 */
    GR_D3D9_FILE_INPUT,
    GR_D3D9_FILE_OUTPUT,
    GR_D3D9_FILE_ADDRESS,
    GR_D3D9_FILE_LOOP,
    GR_D3D9_FILE_PREDICATE,
    GR_D3D9_FILE_SAMPLER,
    GR_D3D9_FILE_LABEL,
    GR_D3D9_FILE_PIXEL, /* vPos and vFace */
} gr_d3d9_file;

enum {
    GR_D3D9_CONSTANT_FILES = 3,
    GR_D3D9_TEMPS = 32,
    GR_D3D9_PORTS = 16,       /* input registers, and output registers */
    GR_D3D9_FIRST_T = 2,      /* where t0 is among the inputs or temporaries, before shader model 3 */
    GR_D3D9_DEPTH_OUTPUT = 4, /* oDepth follows the colours */
    GR_D3D9_LABELS = 2048,
    GR_D3D9_NO_SEMANTIC = 255,
    GR_D3D9_FOG = GR_D3D9_SEMANTIC(D3DDECLUSAGE_FOG, 0),

    GR_D3D9_MAX_TOKENS = 1 << 22,
    GR_D3D9_MAX_INSTRUCTIONS = 32768, /* as written, and again with subroutines expanded */
    GR_D3D9_MAX_NESTING = 60,         /* of branches, loops and calls together */
};

typedef enum gr_d3d9_indexing { GR_D3D9_DIRECT, GR_D3D9_BY_ADDRESS, GR_D3D9_BY_LOOP } gr_d3d9_indexing;

typedef struct gr_d3d9_operand {
    uint16_t index;
    uint8_t file;     /* gr_d3d9_file */
    uint8_t select;   /* a source's swizzle, or a destination's write mask */
    uint8_t modifier; /* a D3DSPSM_ value or D3DSPDM_ bits, shifted down */
    int8_t shift;     /* a destination is scaled by 2 to this power */
    uint8_t indexing; /* gr_d3d9_indexing */
    uint8_t address_component;
} gr_d3d9_operand;

/* Declarations, definitions and comments are not kept as instructions. */
typedef struct gr_d3d9_instruction {
    const struct gr_d3d9_opcode *opcode;
    uint32_t offset; /* of its first token */
    uint32_t target; /* the instruction that ends a loop, or the label that a call goes to */
    uint32_t cost;   /* instructions from here to the end of the routine, with calls expanded */
    uint8_t control; /* a comparison, or the kind of a texld */
    bool coissued, predicated;
    bool breaks; /* a loop that can end early */
    gr_d3d9_operand destination, predicate, sources[4];
} gr_d3d9_instruction;

/* The inputs, or the outputs. */
typedef struct gr_d3d9_ports {
    uint32_t declared;                   /* a bit for each register */
    uint8_t semantics[GR_D3D9_PORTS][4]; /* of each component */
} gr_d3d9_ports;

typedef struct gr_d3d9_definition {
    bool defined;
    uint32_t bits[4];
} gr_d3d9_definition;

struct gr_d3d9_bytecode {
    gr_d3d9_profile profile;
    uint32_t *tokens; /* from the version to the end token */
    uint32_t token_count;
    gr_d3d9_instruction *instructions; /* each routine ends with a ret, the main one too */
    uint32_t instruction_count;

    gr_d3d9_definition *definitions[GR_D3D9_CONSTANT_FILES]; /* by register */
    size_t definition_counts[GR_D3D9_CONSTANT_FILES];
    gr_d3d9_ports inputs, outputs;
    uint16_t centroid[16]; /* by usage, a bit for each usage index */

    uint32_t temps, written_outputs, samplers; /* a bit for each register in use */
    uint32_t nesting;
    bool indexes_floats;
    bool needs_software; /* it passes the limits of hardware vertex processing */
    bool discards;
};

/* Reads up to the end token, and no more than `limit` tokens. `software` allows what only software vertex processing
 * has. A refusal names the token and the cause. */
gr_status gr_d3d9_bytecode_create(const uint32_t *tokens, size_t limit, gr_stage stage, bool software,
                                  gr_d3d9_bytecode **out, gr_error *error);

/* Refuses a shader whose translation is too long for the IR, so that creation fails rather than a draw. */
gr_status gr_d3d9_bytecode_check_size(const gr_d3d9_bytecode *bytecode, gr_error *error);

/* Accepts NULL. */
void gr_d3d9_bytecode_destroy(gr_d3d9_bytecode *bytecode);

/* The value that def, defi or defb gave a constant, or NULL. */
static inline const uint32_t *gr_d3d9_defined(const gr_d3d9_bytecode *bytecode, uint32_t file, uint32_t index) {
    if (index >= bytecode->definition_counts[file] || !bytecode->definitions[file][index].defined) return NULL;
    return bytecode->definitions[file][index].bits;
}

static inline bool gr_d3d9_is_vertex(gr_d3d9_profile profile) { return profile <= GR_D3D9_VS_3_0; }
static inline bool gr_d3d9_is_ps_1(gr_d3d9_profile profile) {
    return profile >= GR_D3D9_PS_1_1 && profile <= GR_D3D9_PS_1_4;
}
static inline bool gr_d3d9_is_model_3(gr_d3d9_profile profile) {
    return profile == GR_D3D9_VS_3_0 || profile == GR_D3D9_PS_3_0;
}

#endif
