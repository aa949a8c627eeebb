/* Encodes the few x86-64 instructions that generated code uses. */
#ifndef GR_SHADER_X86_H
#define GR_SHADER_X86_H

#include "base/util.h"

enum { GR_X86_VECTOR_BYTES = 32, GR_X86_VECTOR_REGISTERS = 16 };

/* On 256 bits, and on floats unless the name says otherwise. */
typedef enum gr_x86_op {
    /* a and b may be swapped */
    GR_X86_ADD,
    GR_X86_MUL,
    GR_X86_AND,
    GR_X86_OR,
    GR_X86_XOR,
    GR_X86_EQ,
    GR_X86_NE,
    GR_X86_UNORDERED,
    GR_X86_IADD,
    GR_X86_IMUL,
    GR_X86_IMIN,
    GR_X86_IMAX,
    GR_X86_UMIN,
    GR_X86_UMAX,
    GR_X86_IEQ,
    /* they may not */
    GR_X86_SUB,
    GR_X86_DIV,
    GR_X86_MIN, /* MIN and MAX give b if the two are equal or one is NaN */
    GR_X86_MAX,
    GR_X86_AND_NOT, /* ~a & b */
    GR_X86_LT,
    GR_X86_LE,
    GR_X86_GE,
    GR_X86_ISUB,
    GR_X86_IGT,
    GR_X86_ISIGN, /* a times the sign of b */
    GR_X86_SHL,
    GR_X86_SHR,
    GR_X86_SAR,
    GR_X86_BLEND,  /* b where the sign of a third register is set, and else a */
    GR_X86_FMA132, /* to = to * b + a */
    GR_X86_FMA213, /* to = to * a + b */
    GR_X86_FMA231, /* to = a * b + to */
    /* one operand */
    GR_X86_MOVE,
    GR_X86_STORE, /* the other way */
    GR_X86_SQRT,
    GR_X86_ROUND,   /* by the immediate */
    GR_X86_PERMUTE, /* within each quad, by the immediate */
    GR_X86_TO_FLOAT,
    GR_X86_TRUNCATE,
    GR_X86_BROADCAST,
    GR_X86_TEST,        /* sets the zero flag if `to` and b share no bit */
    GR_X86_TAKE_LOWEST, /* the first lane of `to` into the general register b */
    GR_X86_OP_COUNT,
} gr_x86_op;

static inline bool gr_x86_commutes(uint32_t op) { return op < GR_X86_SUB; }

typedef enum gr_x86_base { GR_X86_RAX, GR_X86_RCX, GR_X86_RDX, GR_X86_RSI = 6, GR_X86_RDI } gr_x86_base;

/* A register, or the memory at a gr_x86_base plus `offset`. */
typedef struct gr_x86_operand {
    uint8_t number;
    bool in_memory;
    uint32_t offset;
} gr_x86_operand;

typedef struct gr_x86_code {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed; /* out of memory */
} gr_x86_code;

void gr_x86_append(gr_x86_code *code, const uint8_t *bytes, size_t size);
/* Fills with instructions that do nothing. */
void gr_x86_align(gr_x86_code *code, size_t alignment);

/* `a` is 0 for an operation with one operand. The immediate of BLEND is its third register. */
void gr_x86_vector(gr_x86_code *code, gr_x86_op op, uint32_t to, uint32_t a, gr_x86_operand b, uint32_t immediate);

/* Each lane of `to` from `from` plus four times that lane of `index`. `mask` is all ones, and is cleared. The three
 * registers must differ. */
void gr_x86_gather(gr_x86_code *code, uint32_t to, gr_x86_operand from, uint32_t index, uint32_t mask);

typedef enum gr_x86_condition { GR_X86_BELOW = 2, GR_X86_ZERO = 4, GR_X86_NOT_ZERO = 5 } gr_x86_condition;

/* Gives the end of the jump, for gr_x86_aim. */
uint32_t gr_x86_jump(gr_x86_code *code, gr_x86_condition condition);
void gr_x86_aim(const gr_x86_code *code, uint32_t jump_end, uint32_t target);

#endif
