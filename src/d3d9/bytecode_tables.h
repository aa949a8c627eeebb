/* What each shader version has: its instructions and its registers. */
#ifndef GR_D3D9_BYTECODE_TABLES_H
#define GR_D3D9_BYTECODE_TABLES_H

#include "d3d9/bytecode.h"

/* Who translates an instruction. */
typedef enum gr_d3d9_family {
    GR_D3D9_DECLARATION, /* nobody: the decoder takes it in */
    GR_D3D9_EACH,        /* arithmetic on each component apart */
    GR_D3D9_SCALAR,      /* arithmetic with one result, for every component */
    GR_D3D9_VECTOR,      /* other arithmetic */
    GR_D3D9_TEXTURE,
    GR_D3D9_FLOW,
} gr_d3d9_family;

typedef struct gr_d3d9_opcode {
    uint16_t code;     /* D3DSIO_ */
    uint16_t profiles; /* a bit for each gr_d3d9_profile */
    gr_d3d9_family family;
    const char *name;
    /* A letter for each operand.
     * Destinations: d an ordinary one, t a t# of ps_1_1 to ps_1_3, r a temporary, a the address, p the predicate,
     *               k one that is only read.
     * Sources: s an ordinary one, m the first row of a matrix, T a t# of ps_1_1 to ps_1_3, S a sampler, i an integer,
     *          b a boolean or the predicate, L aL, l a label, ? an ordinary one that may be left out. */
    const char *operands;
} gr_d3d9_opcode;

/* The row for `profile`, or else one for another profile, or else NULL. */
const gr_d3d9_opcode *gr_d3d9_find_opcode(uint32_t code, gr_d3d9_profile profile);

typedef struct gr_d3d9_register {
    uint8_t type; /* D3DSPR_ */
    uint16_t profiles;
    const char *name;
    gr_d3d9_file file;
    uint16_t first; /* its place in that file */
    uint16_t count, software_count;
} gr_d3d9_register;

/* NULL if the profile has none. */
const gr_d3d9_register *gr_d3d9_find_register(uint32_t type, gr_d3d9_profile profile);

const char *gr_d3d9_profile_name(gr_d3d9_profile profile);

/* The semantics that registers have by their names alone, before shader model 3. */
void gr_d3d9_imply_semantics(gr_d3d9_bytecode *bytecode);

/* Of m4x4 and its like. */
static inline uint32_t gr_d3d9_matrix_rows(uint32_t code) {
    if (code == D3DSIO_M3x2) return 2;
    return code == D3DSIO_M4x4 || code == D3DSIO_M3x4 ? 4 : 3;
}

/* How many pad instructions lead up to a texm instruction. */
uint32_t gr_d3d9_pads_before(uint32_t code);

#endif
