#include "nvn_cpu/maxwell_atomic.h"

static bool is_float(gr_sm_atomic_type type) { return type == GR_SM_ATOMIC_F32 || type == GR_SM_ATOMIC_F16X2; }

static bool exists(uint32_t op, uint32_t type) {
    if (type > GR_SM_ATOMIC_S64 || (op > GR_SM_ATOMIC_EXCH && op != GR_SM_ATOMIC_CAS)) return false;
    if (op == GR_SM_ATOMIC_INC || op == GR_SM_ATOMIC_DEC) return type <= GR_SM_ATOMIC_S32;
    return true;
}

gr_sm_atomic gr_sm_atomic_operands(gr_sm_translator *t, uint32_t op, uint32_t type, uint32_t reg) {
    gr_sm_atomic atomic = {0};
    if (exists(op, type))
        atomic = (gr_sm_atomic){.op = (gr_sm_atomic_op)op, .type = (gr_sm_atomic_type)type};
    else
        gr_sm_refuse(t, "atomic operation %u on type %u is not supported", (unsigned)op, (unsigned)type);
    uint32_t words = gr_sm_atomic_words(atomic.type);
    for (uint32_t i = 0; i < words && atomic.op == GR_SM_ATOMIC_CAS; i++) atomic.expected[i] = gr_sm_get(t, reg++);
    for (uint32_t i = 0; i < words; i++) atomic.value[i] = gr_sm_get(t, reg++);
    return atomic;
}

static gr_value on_word(gr_sm_translator *t, const gr_sm_cell *cell, uint32_t word, gr_atomic op, gr_value value,
                        gr_value expected) {
    if (!cell->array) return gr_ir_image_atomic(t->ir, cell->slot, cell->coord, op, value, expected);
    return gr_ir_array_atomic(t->ir, cell->array, gr_sm_opk(t, GR_OP_OR, cell->index, word), op, value, expected);
}

/* The core's operation that does the job a word at a time, if there is one. */
static bool find_direct(const gr_sm_atomic *atomic, gr_atomic *direct) {
    static const gr_atomic bitwise[] = {GR_ATOMIC_AND, GR_ATOMIC_OR, GR_ATOMIC_XOR, GR_ATOMIC_EXCHANGE};
    bool is_signed = atomic->type == GR_SM_ATOMIC_S32, is_word = atomic->type <= GR_SM_ATOMIC_S32;
    switch (atomic->op) {
    case GR_SM_ATOMIC_ADD: *direct = GR_ATOMIC_ADD; return !is_float(atomic->type);
    case GR_SM_ATOMIC_MIN: *direct = is_signed ? GR_ATOMIC_IMIN : GR_ATOMIC_UMIN; return is_word;
    case GR_SM_ATOMIC_MAX: *direct = is_signed ? GR_ATOMIC_IMAX : GR_ATOMIC_UMAX; return is_word;
    case GR_SM_ATOMIC_CAS: *direct = GR_ATOMIC_COMPARE_EXCHANGE; return gr_sm_atomic_words(atomic->type) == 1;
    case GR_SM_ATOMIC_INC:
    case GR_SM_ATOMIC_DEC: return false;
    default: *direct = bitwise[atomic->op - GR_SM_ATOMIC_AND]; return true;
    }
}

static gr_value update_floats(gr_sm_translator *t, const gr_sm_atomic *atomic, gr_value old) {
    gr_op op = atomic->op == GR_SM_ATOMIC_ADD ? GR_OP_ADD : atomic->op == GR_SM_ATOMIC_MIN ? GR_OP_MIN : GR_OP_MAX;
    gr_value value = atomic->value[0];
    if (atomic->type == GR_SM_ATOMIC_F32) {
        gr_value exact = gr_sm_op2(t, op, gr_sm_op1(t, GR_OP_FLUSH, old), gr_sm_op1(t, GR_OP_FLUSH, value));
        return gr_sm_op1(t, GR_OP_FLUSH, exact);
    }
    gr_value halves[2];
    for (uint32_t i = 0; i < 2; i++) {
        gr_value a = gr_sm_op1(t, GR_OP_H2F, gr_sm_opk(t, GR_OP_SHR, old, 16 * i));
        gr_value b = gr_sm_op1(t, GR_OP_H2F, gr_sm_opk(t, GR_OP_SHR, value, 16 * i));
        halves[i] = gr_sm_opk(t, GR_OP_SHL, gr_sm_op1(t, GR_OP_F2H, gr_sm_op2(t, op, a, b)), 16 * i);
    }
    return gr_sm_op2(t, GR_OP_OR, halves[0], halves[1]);
}

/* INC and DEC count round from 0 to the operand. */
static gr_value update_counter(gr_sm_translator *t, const gr_sm_atomic *atomic, gr_value old) {
    gr_value top = atomic->value[0];
    if (atomic->op == GR_SM_ATOMIC_INC)
        return gr_sm_op2(t, GR_OP_AND, gr_sm_op2(t, GR_OP_ULT, old, top), gr_sm_opk(t, GR_OP_IADD, old, 1));
    return gr_sm_op2(t, GR_OP_UMIN, gr_sm_opk(t, GR_OP_ISUB, old, 1), top);
}

/* Whether a 64-bit MIN, MAX or CAS stores its operand. */
static gr_value replaces(gr_sm_translator *t, const gr_sm_atomic *atomic, const gr_value old[2]) {
    if (atomic->op == GR_SM_ATOMIC_CAS) {
        gr_value low = gr_sm_op2(t, GR_OP_IEQ, old[0], atomic->expected[0]);
        return gr_sm_op2(t, GR_OP_AND, low, gr_sm_op2(t, GR_OP_IEQ, old[1], atomic->expected[1]));
    }
    const gr_value *a = atomic->op == GR_SM_ATOMIC_MIN ? atomic->value : old;
    const gr_value *b = atomic->op == GR_SM_ATOMIC_MIN ? old : atomic->value;
    gr_value low = gr_sm_op2(t, GR_OP_ULT, a[0], b[0]);
    gr_value high = gr_sm_op2(t, atomic->type == GR_SM_ATOMIC_S64 ? GR_OP_ILT : GR_OP_ULT, a[1], b[1]);
    return gr_sm_select(t, gr_sm_op2(t, GR_OP_IEQ, a[1], b[1]), low, high);
}

static gr_value update(gr_sm_translator *t, const gr_sm_atomic *atomic, const gr_value old[2], uint32_t word) {
    if (gr_sm_atomic_words(atomic->type) == 2)
        return gr_sm_select(t, replaces(t, atomic, old), atomic->value[word], old[word]);
    return is_float(atomic->type) ? update_floats(t, atomic, old[0]) : update_counter(t, atomic, old[0]);
}

/* In each turn every waiting lane swaps a marker into its cell. The first lane of each cell gets something else back,
 * and does its update. The marker is never 0, which is what a lane without effects gets, so that lane leaves at once.
 */
static void take_turns(gr_sm_translator *t, const gr_sm_cell *cell, const gr_sm_atomic *atomic, gr_value old[2]) {
    uint32_t words = gr_sm_atomic_words(atomic->type);
    gr_variable kept[2] = {0};
    gr_value found[2] = {0};
    for (uint32_t i = 0; i < words; i++) kept[i] = gr_ir_variable(t->ir);
    gr_ir_loop(t->ir);
    for (uint32_t i = 0; i < words; i++) {
        found[i] = on_word(t, cell, i, GR_ATOMIC_OR, gr_sm_bits(t, 0), 0);
        gr_ir_store(t->ir, kept[i], found[i]);
    }
    gr_value marker = gr_sm_opk(t, GR_OP_OR, gr_sm_op1(t, GR_OP_NOT, found[0]), 2);
    gr_value first = gr_sm_op2(t, GR_OP_INE, on_word(t, cell, 0, GR_ATOMIC_EXCHANGE, marker, 0), marker);
    gr_ir_if(t->ir, first);
    for (uint32_t i = 0; i < words; i++) on_word(t, cell, i, GR_ATOMIC_EXCHANGE, update(t, atomic, found, i), 0);
    gr_ir_end_if(t->ir);
    gr_ir_break_if(t->ir, first);
    gr_ir_end_loop(t->ir);
    for (uint32_t i = 0; i < words; i++) old[i] = gr_ir_load(t->ir, kept[i]);
}

void gr_sm_apply_atomic(gr_sm_translator *t, const gr_sm_cell *cell, const gr_sm_atomic *atomic, gr_value old[2]) {
    gr_atomic direct = GR_ATOMIC_ADD;
    if (!find_direct(atomic, &direct)) {
        take_turns(t, cell, atomic, old);
        return;
    }
    old[0] = on_word(t, cell, 0, direct, atomic->value[0], atomic->expected[0]);
    if (gr_sm_atomic_words(atomic->type) == 1) return;
    /* Both words see the lanes in one order, so each lane can carry for itself. */
    gr_value high = atomic->value[1];
    if (direct == GR_ATOMIC_ADD) {
        gr_value carry = gr_sm_op2(t, GR_OP_ULT, gr_sm_op2(t, GR_OP_IADD, old[0], atomic->value[0]), old[0]);
        high = gr_sm_op2(t, GR_OP_ISUB, high, carry);
    }
    old[1] = on_word(t, cell, 1, direct, high, 0);
}
