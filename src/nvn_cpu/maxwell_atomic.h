/* Maxwell's atomic operations, on memory and on images alike. */
#ifndef GR_MAXWELL_ATOMIC_H
#define GR_MAXWELL_ATOMIC_H

#include "nvn_cpu/maxwell_translate.h"

/* As the instructions number them; CAS has opcodes of its own. */
typedef enum gr_sm_atomic_op {
    GR_SM_ATOMIC_ADD,
    GR_SM_ATOMIC_MIN,
    GR_SM_ATOMIC_MAX,
    GR_SM_ATOMIC_INC,
    GR_SM_ATOMIC_DEC,
    GR_SM_ATOMIC_AND,
    GR_SM_ATOMIC_OR,
    GR_SM_ATOMIC_XOR,
    GR_SM_ATOMIC_EXCH,
    GR_SM_ATOMIC_CAS = 16,
} gr_sm_atomic_op;

typedef enum gr_sm_atomic_type {
    GR_SM_ATOMIC_U32,
    GR_SM_ATOMIC_S32,
    GR_SM_ATOMIC_U64,
    GR_SM_ATOMIC_F32,
    GR_SM_ATOMIC_F16X2,
    GR_SM_ATOMIC_S64,
} gr_sm_atomic_type;

/* Words of an array from `index` on or, if `array` is 0, a texel of the image in `slot`. */
typedef struct gr_sm_cell {
    gr_array array;
    gr_value index;
    uint32_t slot;
    gr_value coord[3];
} gr_sm_cell;

typedef struct gr_sm_atomic {
    gr_sm_atomic_op op;
    gr_sm_atomic_type type;
    gr_value value[2], expected[2]; /* low word first; only CAS has `expected` */
} gr_sm_atomic;

/* The size field of a load or store: U8, S8, U16, S16, 32, 64, 128 and U.128. */
static inline uint32_t gr_sm_size_bytes(uint32_t size) {
    return size < 4 ? 1 + size / 2 : size < 6 ? 4 * (size - 3) : 16;
}

static inline uint32_t gr_sm_atomic_words(gr_sm_atomic_type type) {
    return type == GR_SM_ATOMIC_U64 || type == GR_SM_ATOMIC_S64 ? 2 : 1;
}

/* Reads the operands from `reg` on: for CAS, the expected value and then the new one. */
gr_sm_atomic gr_sm_atomic_operands(gr_sm_translator *t, uint32_t op, uint32_t type, uint32_t reg);

/* Lanes take effect in order. `old` gets what each found. */
void gr_sm_apply_atomic(gr_sm_translator *t, const gr_sm_cell *cell, const gr_sm_atomic *atomic, gr_value old[2]);

#endif
