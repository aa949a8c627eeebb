/* The executor's code: a list of steps, each of which applies one kernel to all lanes of a batch. */
#ifndef GR_SHADER_STEP_H
#define GR_SHADER_STEP_H

#include "base/isa.h"
#include "shader/access.h"

/* What the optimiser adds to gr_op and gr_opcode. Masks hold 0 or all ones in each lane. */
typedef enum gr_step_code {
    GR_STEP_COPY = GR_CODE_END,
    GR_STEP_PART,      /* one result of the node that is its operand; no step */
    GR_STEP_LABEL,     /* no step */
    GR_STEP_CLAMP,     /* from zero up to `clamp` */
    GR_STEP_CHAIN,     /* a0 b0 a1 b1 ... and perhaps c: a MUL, or an FMA onto c, and then FMAs onto that */
    GR_STEP_MUL_ADD,   /* a b c: a MUL and then an ADD */
    GR_STEP_NORMALIZE, /* x y z: gives each times r, and r, which is the RSQRT of the chain of their squares */
    GR_STEP_GATHER,    /* index; immediates block and word: gives four words */
    GR_STEP_ENTER, /* condition, mask; immediate: all ones to invert. Gives the lanes with both, and jumps if none. */
    GR_STEP_TURN,  /* turns, mask: counts a turn. Gives the lanes past the limit, and jumps if none. */
    GR_STEP_JUMP_IF_NONE,
    GR_STEP_JUMP_IF_ANY,
    GR_STEP_STOP,
    /* On ranges a lane may or may not be in a mask, so these differ from the operations that they stand for. */
    GR_STEP_JOIN,   /* OR of masks */
    GR_STEP_NARROW, /* AND of a mask and its loop's running lanes */
    GR_STEP_LEAVE,  /* XOR of the running lanes and some of them */
    GR_STEP_MERGE,  /* SELECT by a branch's mask */
    GR_STEP_ASSUME, /* mask, value, other: the value, but the other where a lane may or may not have left */
    GR_STEP_KEEP,   /* SELECT by a mask; a fourth operand has the lanes in which the third may be wanted too */
    GR_STEP_END,
} gr_step_code;

enum {
    GR_MAX_TERMS = 4,
    GR_STEP_ARGS = 2 * GR_MAX_TERMS + 1,
    GR_STEP_IMMEDIATES = GR_STEP_ARGS - 2, /* where in `from` a GATHER or ENTER has its immediates */
};

typedef struct gr_machine {
    uint8_t *registers;
    const uint8_t *scalars;
    size_t bytes; /* of each register that are in use: the lanes, and padding to a whole pass */
    uint32_t lanes;
    gr_memory memory;
} gr_machine;

typedef struct gr_step gr_step;
/* Gives the next step, or NULL at the end. */
typedef const gr_step *gr_kernel(const gr_step *step, const gr_machine *machine);

#define GR_NO_PLACE UINT32_MAX

/* Operands are byte offsets of registers or, where `uniform_args` has their bit, of scalars. A step with several
 * results keeps its places in `wide`: four results and then the operands, with GR_NO_PLACE for those left out. */
struct gr_step {
    gr_kernel *run;
    uint32_t to, from[GR_STEP_ARGS];
    uint16_t uniform_args;
    uint8_t arg_count, zero_terms;
    uint32_t immediate; /* a clamp, a gr_op, an instruction's number, or the distance of a jump */
    const uint32_t *wide;
};

typedef enum gr_factors { GR_FACTORS_VARYING, GR_FACTORS_UNIFORM, GR_FACTORS_SQUARE } gr_factors;
typedef enum gr_addend { GR_ADDEND_VARYING, GR_ADDEND_UNIFORM, GR_ADDEND_NONE } gr_addend;

/* Sums and products are most of any shader, so each mix of uniform and varying operands has a kernel. */
typedef struct gr_arithmetic_kernels {
    gr_kernel *chain[GR_MAX_TERMS][3][3]; /* by terms less one, gr_factors and gr_addend */
    gr_kernel *mul_add[2][2];             /* by gr_factors and gr_addend */
    gr_kernel *add[2], *subtract[2];      /* by whether ADD's second or SUB's first operand is uniform */
    gr_kernel *normalize;
} gr_arithmetic_kernels;

typedef struct gr_op_kernels {
    gr_kernel *by_op[GR_OP_COUNT]; /* NULL: `by_lane` */
    gr_kernel *by_lane;
} gr_op_kernels;

typedef struct gr_kernels {
    bool (*run)(const gr_bound_program *bound, uint32_t *workspace, uint32_t lanes, const uint8_t *live);
    const gr_arithmetic_kernels *arithmetic;
    const gr_op_kernels *ops;
    gr_kernel *others[GR_STEP_END];
} gr_kernels;

GR_ISA_DECLARE(const gr_arithmetic_kernels, gr_shader_arithmetic);
GR_ISA_DECLARE(const gr_op_kernels, gr_shader_ops);
GR_ISA_DECLARE(const gr_kernels, gr_shader_kernels);

#endif
