/* The shader IR and its builder. A shader is a list of scalar operations on 32-bit values, which have no type of
 * their own: each operation reads the bits as it needs. A boolean is 0 or all ones.
 *
 * A value is set once, and is visible until the end of the branch or loop that made it. Variables carry data out of
 * branches and round loops. Variables, outputs and arrays start as zero. Control flow is structured.
 *
 * The builder keeps its first error and then ignores calls, so check only gr_shader_create. */
#ifndef GOLDRAST_IR_H
#define GOLDRAST_IR_H

#include "resource.h"

typedef struct gr_ir gr_ir;
typedef uint32_t gr_value;    /* 0: none */
typedef uint32_t gr_variable; /* one word for each invocation */
typedef uint32_t gr_array;    /* words that are indexed at run time */

typedef enum gr_stage { GR_STAGE_VERTEX, GR_STAGE_FRAGMENT, GR_STAGE_COMPUTE } gr_stage;

/* Limits on one shader. */
enum {
    GR_MAX_SHADER_WORDS = 1 << 20, /* of its encoding, in which an operation takes about three */
    GR_MAX_VARIABLES = 4096,
    GR_MAX_NESTING = 64,     /* of branches and loops */
    GR_MAX_BRANCHES = 16384, /* ifs, loops, breaks and continues together */
    GR_MAX_ARRAYS = 256,
    GR_MAX_ARRAY_WORDS = 16384,   /* in all private arrays, and again in all shared ones */
    GR_MAX_GROUP_SIZE = 1536,     /* invocations */
    GR_MAX_GROUP_WORDS = 1 << 26, /* values, variables and private words of all invocations in a group */
    GR_MAX_LOOP_TURNS = 1 << 16,  /* of one invocation, in all its loops */
};

/* Inputs and outputs. Slots below GR_SLOT_BUILTIN are `4 * location + component`: vertex attributes, varyings
 * and, out of a fragment shader, the colour targets. A missing attribute or varying reads as (0, 0, 0, 1). */
typedef enum gr_slot {
    GR_SLOT_BUILTIN = 4 * GR_MAX_LOCATIONS,
    /* Four slots. Out of a vertex shader: the position. Into a fragment shader: the pixel's centre by the draw's
     * convention, its depth, and 1/w. */
    GR_SLOT_POSITION = GR_SLOT_BUILTIN,
    GR_SLOT_CLIP_DISTANCE = GR_SLOT_POSITION + 4,                    /* vertex out; GR_MAX_CLIP_PLANES slots */
    GR_SLOT_POINT_SIZE = GR_SLOT_CLIP_DISTANCE + GR_MAX_CLIP_PLANES, /* vertex out */
    GR_SLOT_VERTEX_ID,                                               /* vertex in; includes first and base vertex */
    GR_SLOT_INSTANCE_ID,                                             /* vertex in; counts from 0 */
    GR_SLOT_FRONT_FACING,                                            /* fragment in; a boolean */
    GR_SLOT_DEPTH,                                                   /* fragment out */
    GR_SLOT_SAMPLE_MASK,                                             /* fragment out; ANDed with coverage */
    GR_SLOT_LOCAL_ID,                                                /* compute in; three slots */
    GR_SLOT_GROUP_ID = GR_SLOT_LOCAL_ID + 3,                         /* compute in; three slots */
    GR_SLOT_LANE = GR_SLOT_GROUP_ID + 3,                             /* in; the invocation's place in its warp */
    GR_SLOT_HELPER,                                                  /* fragment in; a boolean: it covers nothing */
    GR_SLOT_COUNT,
} gr_slot;

typedef enum gr_interpolation {
    GR_INTERPOLATE_PERSPECTIVE,
    GR_INTERPOLATE_LINEAR, /* linear on the screen */
    GR_INTERPOLATE_FLAT,   /* the provoking vertex's bits */
    GR_INTERPOLATE_PERSPECTIVE_CENTROID,
    GR_INTERPOLATE_LINEAR_CENTROID,
} gr_interpolation;

/* Operations on values alone. docs/rules.md gives each one's exact result. Values are stored: only append. */
typedef enum gr_op {
    /* floats */
    GR_OP_ADD,
    GR_OP_SUB,
    GR_OP_MUL,
    GR_OP_FMA,      /* a * b + c, rounded once */
    GR_OP_MUL_ZERO, /* as MUL, but zero times infinity or NaN is +0 */
    GR_OP_FMA_ZERO, /* as FMA, likewise */
    GR_OP_DIV,
    GR_OP_MIN, /* MIN and MAX give the other operand if one is NaN */
    GR_OP_MAX,
    GR_OP_NEG,
    GR_OP_ABS,
    GR_OP_SATURATE, /* to [0, 1]; NaN gives 0 */
    GR_OP_FLUSH,    /* a denormal becomes zero of the same sign */
    GR_OP_FLOOR,
    GR_OP_CEIL,
    GR_OP_TRUNC,
    GR_OP_ROUND, /* ties to even */
    GR_OP_FRACT, /* a - floor(a) */
    GR_OP_RCP,
    GR_OP_SQRT,
    GR_OP_RSQRT,
    GR_OP_EXP2,
    GR_OP_LOG2,
    GR_OP_SIN,
    GR_OP_COS,
    GR_OP_DDX, /* right less left, within the pixel's row of its 2x2 quad */
    GR_OP_DDY, /* lower less upper, within the pixel's column */
    GR_OP_EQ,  /* comparisons give a boolean; with a NaN only NE holds */
    GR_OP_NE,
    GR_OP_LT,
    GR_OP_LE,
    /* integers, which wrap */
    GR_OP_IADD,
    GR_OP_ISUB,
    GR_OP_IMUL,
    GR_OP_IMUL_HIGH,
    GR_OP_UMUL_HIGH,
    GR_OP_IMIN,
    GR_OP_IMAX,
    GR_OP_UMIN,
    GR_OP_UMAX,
    GR_OP_AND,
    GR_OP_OR,
    GR_OP_XOR,
    GR_OP_NOT,
    GR_OP_SHL, /* shifts use the low five bits of b */
    GR_OP_SHR,
    GR_OP_SAR,
    GR_OP_POPCOUNT,
    GR_OP_LEADING_ZEROS,
    GR_OP_BIT_REVERSE,
    GR_OP_IEQ,
    GR_OP_INE,
    GR_OP_ILT,
    GR_OP_ILE,
    GR_OP_ULT,
    GR_OP_ULE,
    GR_OP_SELECT, /* a != 0 ? b : c */
    /* conversions */
    GR_OP_F2I, /* F2I and F2U truncate and saturate; NaN gives 0 */
    GR_OP_F2U,
    GR_OP_I2F,
    GR_OP_U2F,
    GR_OP_F2H, /* to a half float in the low 16 bits */
    GR_OP_H2F,
    /* A warp is 32 consecutive invocations of a compute group, a quad (lanes 0 1 over 2 3), or one vertex. */
    GR_OP_SHUFFLE, /* a as lane b of the warp has it, b being taken modulo the warp's size */
    GR_OP_BALLOT,  /* a bit for each lane of the warp that is executing this and has a != 0 */
    GR_OP_COUNT,
} gr_op;

/* NULL if out of memory; every function accepts that. */
GR_API gr_ir *gr_ir_create(gr_stage stage);
GR_API void gr_ir_destroy(gr_ir *ir);

GR_API gr_value gr_ir_float(gr_ir *ir, float constant);
GR_API gr_value gr_ir_bits(gr_ir *ir, uint32_t constant);
GR_API gr_value gr_ir_op1(gr_ir *ir, gr_op op, gr_value a);
GR_API gr_value gr_ir_op2(gr_ir *ir, gr_op op, gr_value a, gr_value b);
GR_API gr_value gr_ir_op3(gr_ir *ir, gr_op op, gr_value a, gr_value b, gr_value c);

/* An attribute, a perspective-correct varying or a built-in input. */
GR_API gr_value gr_ir_input(gr_ir *ir, uint32_t slot);
/* A varying. One slot has one interpolation throughout a shader. */
GR_API gr_value gr_ir_varying(gr_ir *ir, uint32_t slot, gr_interpolation interpolation);
/* May be called anywhere and often; the last value stored counts. */
GR_API void gr_ir_output(gr_ir *ir, uint32_t slot, gr_value value);

/* Word number `word` of a uniform block; 0 past its end. */
GR_API gr_value gr_ir_uniform(gr_ir *ir, uint32_t block, uint32_t word);
/* Word number `word + index`, with a signed `index`; 0 outside the block. */
GR_API gr_value gr_ir_uniform_at(gr_ir *ir, uint32_t block, uint32_t word, gr_value index);

GR_API gr_variable gr_ir_variable(gr_ir *ir);
GR_API gr_value gr_ir_load(gr_ir *ir, gr_variable variable);
GR_API void gr_ir_store(gr_ir *ir, gr_variable variable, gr_value value);

/* A condition holds if it is not zero. */
GR_API void gr_ir_if(gr_ir *ir, gr_value condition);
GR_API void gr_ir_else(gr_ir *ir);
GR_API void gr_ir_end_if(gr_ir *ir);
/* Repeats until a break. */
GR_API void gr_ir_loop(gr_ir *ir);
GR_API void gr_ir_break_if(gr_ir *ir, gr_value condition);
GR_API void gr_ir_continue_if(gr_ir *ir, gr_value condition);
GR_API void gr_ir_end_loop(gr_ir *ir);
/* Drops the fragment. It goes on running without effects, so its neighbours keep their derivatives. */
GR_API void gr_ir_discard_if(gr_ir *ir, gr_value condition);
/* Says that the shader did something wrong. It runs on, and the next read or finish fails. `condition` is 0 or a mask
 * of causes. The lowest is reported, so true names an address; so do bits that are none of these. */
enum { GR_FAULT_ADDRESS = 1, GR_FAULT_HANDLE = 2, GR_FAULT_JUMP = 4, GR_FAULT_BARRIER = 8 };
GR_API void gr_ir_fault_if(gr_ir *ir, gr_value condition);
/* The depth and stencil tests and their writes come before this fragment shader, which runs only where they pass. */
GR_API void gr_ir_early_tests(gr_ir *ir);

typedef enum gr_lookup_kind {
    GR_LOOKUP_SAMPLE,    /* level of detail from the quad, plus `lod` if given; level 0 outside a fragment shader */
    GR_LOOKUP_LOD,       /* level of detail `lod` */
    GR_LOOKUP_GRADIENT,  /* level of detail from `ddx` and `ddy` */
    GR_LOOKUP_GATHER,    /* `component` of the four texels of a bilinear footprint in the first level */
    GR_LOOKUP_FETCH,     /* one texel: `coord` and `lod` (the level, or the sample) are integers */
    GR_LOOKUP_SIZE,      /* integers: width, height and depth or layers of level `lod`, and the level count */
    GR_LOOKUP_QUERY_LOD, /* the level of detail that SAMPLE would use: clamped, then unclamped */
} gr_lookup_kind;

/* The bound texture's kind decides what the coordinates mean: (u, v), (u, v, layer), (x, y, z), (x, y, z, cube)
 * or (u, v, w). One that is left out is zero. */
typedef struct gr_lookup {
    gr_lookup_kind kind;
    uint32_t slot;
    gr_value coord[4];
    gr_value lod;
    gr_value reference; /* compared with each texel if the sampler has a comparison */
    gr_value ddx[3], ddy[3];
    gr_value offset[3]; /* integers, in texels */
    uint32_t component;
    uint64_t reserved[2];
} gr_lookup;

GR_API void gr_ir_lookup(gr_ir *ir, const gr_lookup *lookup, gr_value result[4]);

/* Memory. A read out of range gives 0 and a write there is dropped. */
typedef enum gr_atomic {
    GR_ATOMIC_ADD,
    GR_ATOMIC_IMIN,
    GR_ATOMIC_IMAX,
    GR_ATOMIC_UMIN,
    GR_ATOMIC_UMAX,
    GR_ATOMIC_AND,
    GR_ATOMIC_OR,
    GR_ATOMIC_XOR,
    GR_ATOMIC_EXCHANGE,
    GR_ATOMIC_COMPARE_EXCHANGE, /* stores `value` if the word equals `expected` */
} gr_atomic;

/* An array belongs to one invocation or, if `shared`, to a compute group. */
GR_API gr_array gr_ir_array(gr_ir *ir, uint32_t words, bool shared);
/* The words of a bound storage buffer, as an array. */
GR_API gr_array gr_ir_storage_buffer(gr_ir *ir, uint32_t slot);
GR_API gr_value gr_ir_array_load(gr_ir *ir, gr_array array, gr_value index);
GR_API void gr_ir_array_store(gr_ir *ir, gr_array array, gr_value index, gr_value value);
/* Atomics give the old word. Only COMPARE_EXCHANGE takes `expected`. */
GR_API gr_value gr_ir_array_atomic(gr_ir *ir, gr_array array, gr_value index, gr_atomic atomic, gr_value value,
                                   gr_value expected);

/* Storage images take integer coordinates: x, y, and the slice or layer. Atomics need a 32-bit integer format. */
GR_API void gr_ir_image_load(gr_ir *ir, uint32_t slot, const gr_value coord[3], gr_value result[4]);
GR_API void gr_ir_image_store(gr_ir *ir, uint32_t slot, const gr_value coord[3], const gr_value color[4]);
GR_API gr_value gr_ir_image_atomic(gr_ir *ir, uint32_t slot, const gr_value coord[3], gr_atomic atomic, gr_value value,
                                   gr_value expected);
/* A row's bytes as they are stored, whatever the format: x counts elements of `bytes`, which is 1, 2, 4, 8 or 16.
 * An element fills the words from the lowest bit, and a load clears the rest. */
GR_API void gr_ir_image_load_raw(gr_ir *ir, uint32_t slot, const gr_value coord[3], uint32_t bytes, gr_value result[4]);
GR_API void gr_ir_image_store_raw(gr_ir *ir, uint32_t slot, const gr_value coord[3], uint32_t bytes,
                                  const gr_value words[4]);

/* Compute shaders: the invocations in a group, and a point that all of them reach before any goes on. */
GR_API void gr_ir_group_size(gr_ir *ir, uint32_t x, uint32_t y, uint32_t z);
GR_API void gr_ir_barrier(gr_ir *ir);

typedef struct gr_shader {
    uint64_t id;
} gr_shader;

typedef struct gr_shader_desc {
    const gr_ir *ir;   /* required; the caller may destroy it afterwards */
    const char *label; /* NULL: "unnamed"; quoted in errors */
    uint64_t reserved[2];
} gr_shader_desc;

GR_API gr_status gr_shader_create(gr_context *context, const gr_shader_desc *desc, gr_shader *shader);
GR_API gr_status gr_shader_destroy(gr_context *context, gr_shader shader);

#endif
