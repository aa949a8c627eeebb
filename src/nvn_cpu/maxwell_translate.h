/* What the translators of each family of instructions share. Registers, predicates and flags are variables of the IR,
 * whose optimiser removes what is unused, so a translator computes every result plainly. */
#ifndef GR_MAXWELL_TRANSLATE_H
#define GR_MAXWELL_TRANSLATE_H

#include "base/error.h"
#include "nvn_cpu/maxwell.h"
#include "nvn_cpu/maxwell_decode.h"

/* The condition codes, each a boolean. CF2 is the second carry of a sum of three terms. */
typedef enum gr_sm_flag { GR_SM_ZF, GR_SM_SF, GR_SM_CF, GR_SM_OF, GR_SM_CF2, GR_SM_FLAGS } gr_sm_flag;

/* What a register is known to hold: the OR of `fixed` and some words of the constant banks; or, if `indexed`, a word
 * from `words[0]` on, chosen at run time. */
typedef struct gr_sm_origin {
    bool known, indexed;
    uint32_t word_count, fixed;
    gr_maxwell_word words[2];
} gr_sm_origin;

typedef struct gr_sm_translator {
    gr_ir *ir;
    const gr_maxwell_source *source;
    const gr_maxwell_key *key;
    gr_maxwell_needs *needs;
    gr_error *error;
    gr_status status; /* the first failure */

    gr_sm_instruction in; /* the one being translated */
    gr_value guard;       /* its predicate, under which results are stored; 0: always */

    gr_variable registers[GR_SM_ZERO], predicates[GR_SM_TRUE], flags[GR_SM_FLAGS]; /* made before any branch */
    gr_array local, shared, global; /* likewise; 0 if the program has none */
    struct gr_sm_flow *flow;        /* the graph of its blocks */

    gr_array barriers;                        /* shared: who has reached each; 0 if the program counts nothing */
    gr_variable reduced_count, reduced_truth; /* of the last BAR.RED */

    gr_variable killed;                     /* a boolean, in a fragment shader */
    gr_variable outputs[GR_SLOT_COUNT];     /* of a vertex shader */
    bool written[GR_SLOT_COUNT];            /* those that an instruction stores */
    uint8_t interpolation[GR_SLOT_BUILTIN]; /* 1 + that of each varying that has been read */
    uint64_t *noted; /* in a dry run, a bit is set here for each register that is set, and then for each predicate */
} gr_sm_translator;

/* Each family has a table of these that ends with GR_SM_UNKNOWN. */
typedef struct gr_sm_rule {
    gr_sm_op op;
    void (*translate)(gr_sm_translator *t);
    bool branches; /* a predicate puts it in a branch: it has effects, is costly, or sees which lanes are active */
} gr_sm_rule;

extern const gr_sm_rule gr_sm_float_rules[], gr_sm_half_rules[], gr_sm_double_rules[], gr_sm_convert_rules[];
extern const gr_sm_rule gr_sm_integer_rules[], gr_sm_logic_rules[];
extern const gr_sm_rule gr_sm_texture_rules[], gr_sm_surface_rules[], gr_sm_memory_rules[];
extern const gr_sm_rule gr_sm_attribute_rules[], gr_sm_varying_rules[], gr_sm_warp_rules[], gr_sm_system_rules[];
extern const gr_sm_rule gr_sm_barrier_rules[];

/* Fails the translation with GR_ERR_UNSUPPORTED. The message gains the instruction's name, offset and bits. */
GR_PRINTF(2, 3) void gr_sm_refuse(gr_sm_translator *t, const char *format, ...);

/* Read every operand before setting a result. Registers from GR_SM_ZERO up read as 0 and ignore what is set, and so,
 * as true, does GR_SM_TRUE. Setting obeys the guard. */
gr_value gr_sm_get(gr_sm_translator *t, uint32_t reg);
void gr_sm_set(gr_sm_translator *t, uint32_t reg, gr_value value);
gr_value gr_sm_get_predicate(gr_sm_translator *t, uint32_t predicate, bool negated);
void gr_sm_set_predicate(gr_sm_translator *t, uint32_t predicate, gr_value value);
gr_value gr_sm_get_flag(gr_sm_translator *t, gr_sm_flag flag);
void gr_sm_set_flag(gr_sm_translator *t, gr_sm_flag flag, gr_value value);

/* One of the 32 tests of the flags, as branches and CSET name them. */
gr_value gr_sm_test_flags(gr_sm_translator *t, uint32_t test);

/* Word `word + index` of a bank, noted in `needs`; `index` may be 0 for none. */
gr_value gr_sm_constant(gr_sm_translator *t, uint32_t bank, uint32_t word, gr_value index);

/* The same for the member of gr_maxwell_table at a byte offset. */
gr_value gr_sm_table(gr_sm_translator *t, size_t offset, gr_value index);

/* The operands by the instruction's form. A short immediate is the top of a float, or a signed integer. */
gr_value gr_sm_a(gr_sm_translator *t);
gr_value gr_sm_float_b(gr_sm_translator *t);
gr_value gr_sm_integer_b(gr_sm_translator *t);
gr_value gr_sm_c(gr_sm_translator *t);

/* AND, OR or XOR, as comparisons join their result with a predicate. */
gr_value gr_sm_combine(gr_sm_translator *t, uint32_t operation, gr_value a, gr_value b);

/* What `reg` holds just before the current instruction, on every path to it. */
gr_sm_origin gr_sm_trace(gr_sm_translator *t, uint32_t reg);

static inline uint32_t gr_sm_get_field(const gr_sm_translator *t, uint32_t first, uint32_t count) {
    return gr_sm_field(&t->in, first, count);
}
static inline bool gr_sm_has(const gr_sm_translator *t, uint32_t bit) { return gr_sm_bit(&t->in, bit); }
static inline void gr_sm_set_result(gr_sm_translator *t, gr_value v) { gr_sm_set(t, gr_sm_get_field(t, 0, 8), v); }

/* The predicate at bit 39, which many instructions take as their last operand. */
static inline gr_value gr_sm_last_predicate(gr_sm_translator *t) {
    return gr_sm_get_predicate(t, gr_sm_get_field(t, 39, 3), gr_sm_has(t, 42));
}

static inline gr_value gr_sm_bits(gr_sm_translator *t, uint32_t bits) { return gr_ir_bits(t->ir, bits); }
static inline gr_value gr_sm_op1(gr_sm_translator *t, gr_op op, gr_value a) { return gr_ir_op1(t->ir, op, a); }
static inline gr_value gr_sm_op2(gr_sm_translator *t, gr_op op, gr_value a, gr_value b) {
    return gr_ir_op2(t->ir, op, a, b);
}
/* With a constant second operand. */
static inline gr_value gr_sm_opk(gr_sm_translator *t, gr_op op, gr_value a, uint32_t b) {
    return gr_ir_op2(t->ir, op, a, gr_ir_bits(t->ir, b));
}
static inline gr_value gr_sm_select(gr_sm_translator *t, gr_value condition, gr_value a, gr_value b) {
    return gr_ir_op3(t->ir, GR_OP_SELECT, condition, a, b);
}

#endif
