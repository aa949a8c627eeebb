/* One run on its way to machine code: a list of AVX2 operations on any number of values. native_translate.c writes it
 * from the graph, with the arithmetic of native_math.c, and native_assemble.c gives it registers and encodes it. */
#ifndef GR_SHADER_ROUTINE_H
#define GR_SHADER_ROUTINE_H

#include "shader/native.h"
#include "shader/x86.h"

typedef uint32_t gr_temp; /* a value's number; 0 is none */

typedef enum gr_home {
    GR_HOME_NONE, /* it gets a place in the frame if it must leave the processor's registers */
    GR_HOME_FRAME,
    GR_HOME_WORKSPACE,
    GR_HOME_CONSTANT, /* one vector among the program's constants */
    GR_HOME_UNIFORM,  /* one vector in the frame, which the routine first fills from a scalar */
    GR_HOME_LABEL,    /* no value, but a place in the code */
} gr_home;

typedef struct gr_temp_info {
    gr_home home;
    uint32_t offset;                    /* bytes into its home */
    uint32_t source;                    /* a constant's bits, or the byte offset of a uniform's scalar */
    uint32_t first, last_use, next_use; /* operations, counted from 1 */
} gr_temp_info;

/* Operations beside those of gr_x86_op. */
typedef enum gr_routine_op {
    GR_DO_FMA = GR_X86_OP_COUNT, /* a * b + c, with at most one factor a constant or uniform */
    GR_DO_FIRST_LANE,            /* of a, in every lane */
    GR_DO_LOAD_WORD,             /* in every lane, the scalar whose number is `immediate` plus the first lane of a */
    GR_DO_GATHER,                /* the same by each lane's own a; b is all ones, and is used up */
    GR_DO_LABEL,
    GR_DO_JUMP_IF_NONE, /* these test the lanes of a */
    GR_DO_JUMP_IF_ANY,
    GR_DO_GIVE_UP_IF_ANY,
    GR_DO_GIVE_UP_IF_NAN,
    GR_DO_COUNT_TURN, /* gives up once the vectors have together been through more than GR_MAX_LOOP_TURNS */
} gr_routine_op;

typedef struct gr_operation {
    uint32_t op; /* gr_x86_op or gr_routine_op */
    uint32_t immediate;
    gr_temp to, args[3], label;
    uint32_t next_uses[4]; /* of the operands, and of the result */
    uint32_t jump_end;     /* where its jump ends in the code */
} gr_operation;

/* Each stands for a vector of 32 bytes. The routines of a program share them. */
typedef struct gr_constants {
    uint32_t *bits;
    size_t count, capacity;
} gr_constants;

typedef struct gr_routine {
    gr_operation *operations;
    gr_temp_info *temps;
    size_t operation_capacity, temp_capacity;
    uint32_t operation_count, temp_count; /* each includes the unused number 0 */
    gr_constants constants;
    uint32_t frame_bytes;
    bool failed; /* out of memory; every new value is then 0 */
} gr_routine;

/* Empties it, but for the constants. */
void gr_routine_begin(gr_routine *r);
void gr_routine_free(gr_routine *r);

gr_temp gr_routine_temp(gr_routine *r, gr_home home, uint32_t offset);
gr_temp gr_routine_bits(gr_routine *r, uint32_t bits);
gr_temp gr_routine_uniform(gr_routine *r, uint32_t scalar_offset);
/* Gives the result, which is a new value unless `to` names one. Only a move may overwrite a value. */
gr_temp gr_routine_add(gr_routine *r, gr_operation operation);

static inline gr_temp gr_routine_do(gr_routine *r, uint32_t op, gr_temp a, gr_temp b, gr_temp c) {
    return gr_routine_add(r, (gr_operation){.op = op, .args = {a, b, c}});
}

static inline gr_temp gr_routine_with(gr_routine *r, uint32_t op, gr_temp a, uint32_t bits) {
    return gr_routine_do(r, op, a, gr_routine_bits(r, bits), 0);
}

/* If `known`, a value is no NaN, and lies from `low` to `high`. */
typedef struct gr_bounds {
    bool known;
    float low, high;
} gr_bounds;

static inline bool gr_is_within(gr_bounds a, float low, float high) {
    return a.known && a.low >= low && a.high <= high;
}

/* native_math.c. The result is a new value. A NaN in it may have any bits. */
bool gr_routine_has_op(uint32_t opcode);
gr_temp gr_routine_operate(gr_routine *r, gr_op op, gr_temp a, gr_temp b);
gr_temp gr_routine_exp2(gr_routine *r, gr_temp x, gr_bounds bounds);
/* It gives up on all but zeros and positive normal numbers. */
gr_temp gr_routine_log2(gr_routine *r, gr_temp x, gr_bounds bounds);

/* What native_facts.c finds out about each node. */
typedef struct gr_node_facts {
    bool is_mask;       /* each lane is 0 or all ones */
    bool bits_seen;     /* something tells one NaN from another */
    bool nan_hidden;    /* something may give a number for a NaN */
    bool denormal_used; /* by something other than LOG2, which gives up on one */
    bool in_loop;
    gr_bounds bounds;
    gr_ref first_jump; /* to a label; 0 if none */
    /* For native_translate.c. */
    gr_temp temp;
    gr_ref temp_run; /* the first node of the run that `temp` belongs to */
    bool unsure;     /* if it is NaN, a zero should perhaps have won */
} gr_node_facts;

/* `facts` starts as zeros. */
void gr_native_find_facts(const gr_graph *graph, gr_node_facts *facts);
/* From those of its operands. */
gr_bounds gr_native_bounds(const gr_node *node, const gr_node_facts *facts);

typedef struct gr_node_range {
    gr_ref first, end;
} gr_node_range;

bool gr_native_can_translate(const gr_node *node, const gr_node_facts *facts);
void gr_native_translate(const gr_graph *graph, const gr_compiled *compiled, gr_node_facts *facts, gr_node_range run,
                         gr_routine *r);

/* Appends a function, of the type that native.c calls, and sets `frame_bytes`. */
void gr_native_assemble(gr_routine *r, gr_x86_code *code);

#endif
