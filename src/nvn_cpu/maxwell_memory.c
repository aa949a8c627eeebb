/* Loads, stores and atomics on the constant banks and on local, shared and global memory. An address is rounded down
 * to a multiple of the access's size. */
#include "nvn_cpu/maxwell_atomic.h"

#include <stddef.h>

/* A byte address in one of the IR's arrays. */
typedef struct place {
    gr_array array;
    gr_value address;
} place;

/* Past the end of every array, whatever is added for the words of one access. */
#define NOWHERE UINT32_C(0xfffffff0)

static gr_value word_of(gr_sm_translator *t, gr_value address, uint32_t bytes) {
    return gr_sm_opk(t, GR_OP_SHR, gr_sm_opk(t, GR_OP_AND, address, ~(bytes - 1)), 2);
}

static gr_value shift_of(gr_sm_translator *t, gr_value address, uint32_t bytes) {
    return gr_sm_opk(t, GR_OP_SHL, gr_sm_opk(t, GR_OP_AND, address, 4 - bytes), 3);
}

static void set_loaded(gr_sm_translator *t, uint32_t size, gr_value address, gr_value words[4]) {
    uint32_t bytes = gr_sm_size_bytes(size);
    if (bytes < 4) {
        uint32_t spare = 32 - 8 * bytes;
        gr_value low = gr_sm_op2(t, GR_OP_SHR, words[0], shift_of(t, address, bytes));
        words[0] = gr_sm_opk(t, size & 1 ? GR_OP_SAR : GR_OP_SHR, gr_sm_opk(t, GR_OP_SHL, low, spare), spare);
    }
    for (uint32_t i = 0; 4 * i < bytes; i++) gr_sm_set(t, gr_sm_get_field(t, 0, 8) + i, words[i]);
}

static void load(gr_sm_translator *t, place from, uint32_t size) {
    gr_value first = word_of(t, from.address, gr_sm_size_bytes(size)), words[4] = {0};
    for (uint32_t i = 0; 4 * i < gr_sm_size_bytes(size); i++)
        words[i] = gr_ir_array_load(t->ir, from.array, gr_sm_opk(t, GR_OP_OR, first, i));
    set_loaded(t, size, from.address, words);
}

/* Lanes may write different parts of one word, so each part has a turn of its own. */
static void store_part(gr_sm_translator *t, place to, uint32_t bytes, gr_value value) {
    gr_value index = word_of(t, to.address, bytes), shift = shift_of(t, to.address, bytes);
    gr_value mask = gr_sm_op2(t, GR_OP_SHL, gr_sm_bits(t, (1u << (8 * bytes)) - 1), shift);
    gr_value part = gr_sm_op2(t, GR_OP_AND, gr_sm_op2(t, GR_OP_SHL, value, shift), mask);
    for (uint32_t turn = 0; turn < 32; turn += 8 * bytes) {
        gr_value at = gr_sm_op2(t, GR_OP_OR, index, gr_sm_opk(t, GR_OP_INE, shift, turn));
        gr_value rest = gr_sm_op2(t, GR_OP_AND, gr_ir_array_load(t->ir, to.array, at), gr_sm_op1(t, GR_OP_NOT, mask));
        gr_ir_array_store(t->ir, to.array, at, gr_sm_op2(t, GR_OP_OR, rest, part));
    }
}

static void store(gr_sm_translator *t, place to, uint32_t size) {
    uint32_t bytes = gr_sm_size_bytes(size), reg = gr_sm_get_field(t, 0, 8);
    if (bytes < 4) {
        store_part(t, to, bytes, gr_sm_get(t, reg));
        return;
    }
    gr_value first = word_of(t, to.address, bytes);
    for (uint32_t i = 0; 4 * i < bytes; i++)
        gr_ir_array_store(t->ir, to.array, gr_sm_opk(t, GR_OP_OR, first, i), gr_sm_get(t, reg + i));
}

/* Constant banks */

enum { LINEAR = 1, SEGMENTED_LIMITED = 3, LAST_LIMITED_BANK = 13 };

static gr_value constant_in_any_bank(gr_sm_translator *t, gr_value bank, uint32_t word, gr_value index) {
    uint32_t end = gr_sm_get_field(t, 44, 2) == SEGMENTED_LIMITED ? LAST_LIMITED_BANK + 1 : GR_MAXWELL_BANKS;
    gr_value value = gr_sm_bits(t, 0);
    for (uint32_t i = gr_sm_get_field(t, 36, 5); i < end; i++) {
        gr_value candidate = gr_sm_constant(t, i, word, index);
        value = gr_sm_select(t, gr_sm_opk(t, GR_OP_IEQ, bank, i), candidate, value);
    }
    return value;
}

/* In the index modes the top half of the register (IS, ISL), or of its sum with the offset (IL), adds to the bank. */
static void ldc(gr_sm_translator *t) {
    uint32_t size = gr_sm_get_field(t, 48, 3), bytes = gr_sm_size_bytes(size), mode = gr_sm_get_field(t, 44, 2);
    uint32_t bank = gr_sm_get_field(t, 36, 5), offset = gr_sm_get_field(t, 20, 16);
    gr_value words[4] = {0};
    if (gr_sm_get_field(t, 8, 8) == GR_SM_ZERO) {
        for (uint32_t i = 0; 4 * i < bytes; i++) words[i] = gr_sm_constant(t, bank, (offset & ~(bytes - 1)) / 4 + i, 0);
        set_loaded(t, size, gr_sm_bits(t, offset), words);
        return;
    }
    gr_value base = gr_sm_a(t), address = gr_sm_opk(t, GR_OP_IADD, base, (uint32_t)gr_sm_signed(&t->in, 20, 16));
    gr_value chosen = gr_sm_opk(t, GR_OP_IADD, gr_sm_opk(t, GR_OP_SHR, mode == LINEAR ? address : base, 16), bank);
    /* Compilers write the top half of a bank as an offset too, where it looks negative. */
    if (mode || offset >= 0x8000) address = gr_sm_opk(t, GR_OP_AND, address, 0xffff);
    gr_value index = word_of(t, address, bytes);
    for (uint32_t i = 0; 4 * i < bytes; i++)
        words[i] = mode ? constant_in_any_bank(t, chosen, i, index) : gr_sm_constant(t, bank, i, index);
    set_loaded(t, size, address, words);
}

/* Local and shared memory, whose addresses have 24 bits */

static place near_place(gr_sm_translator *t, gr_array array, const char *name, uint32_t offset) {
    if (!array) gr_sm_refuse(t, "the program declares no %s memory", name);
    return (place){array, gr_sm_opk(t, GR_OP_AND, gr_sm_opk(t, GR_OP_IADD, gr_sm_a(t), offset), 0xffffff)};
}

static place local_place(gr_sm_translator *t) { return near_place(t, t->local, "local", gr_sm_get_field(t, 20, 24)); }
static place shared_place(gr_sm_translator *t, uint32_t offset) { return near_place(t, t->shared, "shared", offset); }

static void ldl(gr_sm_translator *t) { load(t, local_place(t), gr_sm_get_field(t, 48, 3)); }
static void stl(gr_sm_translator *t) { store(t, local_place(t), gr_sm_get_field(t, 48, 3)); }
static void lds(gr_sm_translator *t) {
    load(t, shared_place(t, gr_sm_get_field(t, 20, 24)), gr_sm_get_field(t, 48, 3));
}
static void sts(gr_sm_translator *t) {
    store(t, shared_place(t, gr_sm_get_field(t, 20, 24)), gr_sm_get_field(t, 48, 3));
}

/* Global memory */

#define WINDOW(t, member, window)                                                                                      \
    gr_sm_table(t, offsetof(gr_maxwell_table, windows) + offsetof(gr_maxwell_window, member),                          \
                gr_sm_opk(t, GR_OP_SHL, window, 2))
_Static_assert(sizeof(gr_maxwell_window) == 16, "WINDOW takes four words to a window");

/* The last window that starts at or before an address, by bisection: a loop would use up the shader's turns. */
static gr_value find_window(gr_sm_translator *t, gr_value low, gr_value high, gr_value count) {
    gr_value window = gr_sm_bits(t, 0);
    for (uint32_t step = GR_MAXWELL_WINDOWS / 2; step; step /= 2) {
        gr_value next = gr_sm_opk(t, GR_OP_OR, window, step), start_high = WINDOW(t, address_high, next);
        gr_value low_fits = gr_sm_op2(t, GR_OP_ULE, WINDOW(t, address_low, next), low);
        gr_value high_fits = gr_sm_op2(t, GR_OP_ULT, start_high, high);
        gr_value fits = gr_sm_select(t, gr_sm_op2(t, GR_OP_IEQ, start_high, high), low_fits, high_fits);
        window = gr_sm_select(t, gr_sm_op2(t, GR_OP_AND, fits, gr_sm_op2(t, GR_OP_ULT, next, count)), next, window);
    }
    return window;
}

static gr_value through_windows(gr_sm_translator *t, gr_value low, gr_value high, uint32_t bytes) {
    gr_value count = gr_sm_table(t, offsetof(gr_maxwell_table, window_count), 0);
    gr_value window = find_window(t, low, high, count), start = WINDOW(t, address_low, window);
    gr_value into = gr_sm_op2(t, GR_OP_ISUB, low, start), borrow = gr_sm_op2(t, GR_OP_ULT, low, start);
    gr_value same_high = gr_sm_op2(t, GR_OP_IADD, high, borrow), size = WINDOW(t, size, window);
    gr_value inside = gr_sm_op2(t, GR_OP_IEQ, same_high, WINDOW(t, address_high, window));
    inside = gr_sm_op2(t, GR_OP_AND, inside, gr_sm_op2(t, GR_OP_ULT, into, size));
    inside = gr_sm_op2(t, GR_OP_AND, inside, gr_sm_op2(t, GR_OP_ULE, gr_sm_opk(t, GR_OP_IADD, into, bytes), size));
    inside = gr_sm_op2(t, GR_OP_AND, inside, gr_sm_opk(t, GR_OP_INE, count, 0));
    gr_ir_fault_if(t->ir, gr_sm_op1(t, GR_OP_NOT, inside));
    gr_value address = gr_sm_op2(t, GR_OP_IADD, into, WINDOW(t, offset, window));
    return gr_sm_select(t, inside, address, gr_sm_bits(t, NOWHERE));
}

/* With the bit `wide`, the address is a pair of registers. */
static place global_place(gr_sm_translator *t, int32_t offset, uint32_t wide, uint32_t bytes, bool writes) {
    gr_value base = gr_sm_a(t), low = gr_sm_opk(t, GR_OP_IADD, base, (uint32_t)offset), high = gr_sm_bits(t, 0);
    if (gr_sm_has(t, wide)) {
        high = gr_sm_opk(t, GR_OP_ISUB, gr_sm_get(t, gr_sm_get_field(t, 8, 8) + 1), offset < 0);
        high = gr_sm_op2(t, GR_OP_ISUB, high, gr_sm_op2(t, GR_OP_ULT, low, base));
    }
    t->needs->reads_global = true;
    t->needs->writes_global |= writes;
    return (place){t->global, through_windows(t, gr_sm_opk(t, GR_OP_AND, low, ~(bytes - 1)), high, bytes)};
}

static void ldg(gr_sm_translator *t) {
    uint32_t size = gr_sm_get_field(t, 48, 3);
    load(t, global_place(t, gr_sm_signed(&t->in, 20, 24), 45, gr_sm_size_bytes(size), false), size);
}

static void stg(gr_sm_translator *t) {
    uint32_t size = gr_sm_get_field(t, 48, 3);
    store(t, global_place(t, gr_sm_signed(&t->in, 20, 24), 45, gr_sm_size_bytes(size), true), size);
}

/* Generic addresses are global ones: neither driver maps local or shared memory among them. */
static void ld(gr_sm_translator *t) {
    uint32_t size = gr_sm_get_field(t, 53, 3);
    load(t, global_place(t, gr_sm_signed(&t->in, 20, 32), 52, gr_sm_size_bytes(size), false), size);
}

static void st(gr_sm_translator *t) {
    uint32_t size = gr_sm_get_field(t, 53, 3);
    store(t, global_place(t, gr_sm_signed(&t->in, 20, 32), 52, gr_sm_size_bytes(size), true), size);
}

/* Atomics */

static void apply(gr_sm_translator *t, place at, const gr_sm_atomic *atomic, gr_value old[2]) {
    gr_sm_cell cell = {.array = at.array, .index = word_of(t, at.address, 4 * gr_sm_atomic_words(atomic->type))};
    if (t->status == GR_OK) gr_sm_apply_atomic(t, &cell, atomic, old);
}

static void set_old(gr_sm_translator *t, const gr_value old[2]) {
    for (uint32_t i = 0; i < 2 && old[i]; i++) gr_sm_set(t, gr_sm_get_field(t, 0, 8) + i, old[i]);
}

static void global_atomic(gr_sm_translator *t, gr_sm_atomic atomic, bool returns) {
    gr_value old[2] = {0};
    apply(t, global_place(t, gr_sm_signed(&t->in, 28, 20), 48, 4 * gr_sm_atomic_words(atomic.type), true), &atomic,
          old);
    if (returns) set_old(t, old);
}

/* `zero` is 1 if the new value is RZ, and 2 if the expected one is; the other is then at the operand's register. */
static gr_sm_atomic cas_operands(gr_sm_translator *t, bool wide, uint32_t zero) {
    uint32_t type = wide ? GR_SM_ATOMIC_U64 : GR_SM_ATOMIC_U32;
    gr_sm_atomic atomic = gr_sm_atomic_operands(t, GR_SM_ATOMIC_CAS, type, gr_sm_get_field(t, 20, 8));
    for (uint32_t i = 0; i < gr_sm_atomic_words(atomic.type) && zero; i++) {
        atomic.value[i] = zero & 1 ? gr_sm_bits(t, 0) : atomic.expected[i];
        if (zero & 2) atomic.expected[i] = gr_sm_bits(t, 0);
    }
    return atomic;
}

static void atom(gr_sm_translator *t) {
    uint32_t op = gr_sm_get_field(t, 52, 4), type = gr_sm_get_field(t, 49, 3);
    global_atomic(t, gr_sm_atomic_operands(t, op, type, gr_sm_get_field(t, 20, 8)), true);
}

static void atom_cas(gr_sm_translator *t) {
    global_atomic(t, cas_operands(t, gr_sm_has(t, 49), gr_sm_get_field(t, 50, 2)), true);
}

static void red(gr_sm_translator *t) {
    uint32_t op = gr_sm_get_field(t, 23, 3), type = gr_sm_get_field(t, 20, 3);
    global_atomic(t, gr_sm_atomic_operands(t, op, type, gr_sm_get_field(t, 0, 8)), false);
}

static void atoms(gr_sm_translator *t) {
    static const uint8_t types[] = {GR_SM_ATOMIC_U32, GR_SM_ATOMIC_S32, GR_SM_ATOMIC_U64, GR_SM_ATOMIC_S64};
    uint32_t op = gr_sm_get_field(t, 52, 4), type = types[gr_sm_get_field(t, 28, 2)];
    gr_sm_atomic atomic = gr_sm_atomic_operands(t, op, type, gr_sm_get_field(t, 20, 8));
    gr_value old[2] = {0};
    apply(t, shared_place(t, 4 * gr_sm_get_field(t, 30, 22)), &atomic, old);
    set_old(t, old);
}

/* CAST gives 1 if it stored and 0 if not, where CAS gives the old value. */
static void atoms_cas(gr_sm_translator *t) {
    gr_sm_atomic atomic = cas_operands(t, gr_sm_has(t, 52), gr_sm_get_field(t, 28, 2));
    gr_value old[2] = {0}, stored = gr_sm_bits(t, 1);
    apply(t, shared_place(t, 4 * gr_sm_get_field(t, 30, 22)), &atomic, old);
    if (gr_sm_has(t, 54)) {
        set_old(t, old);
        return;
    }
    for (uint32_t i = 0; i < 2 && old[i]; i++)
        stored = gr_sm_op2(t, GR_OP_AND, stored, gr_sm_op2(t, GR_OP_IEQ, old[i], atomic.expected[i]));
    gr_sm_set_result(t, stored);
}

const gr_sm_rule gr_sm_memory_rules[] = {
    {GR_SM_LDC, ldc, false},
    {GR_SM_LDL, ldl, false},
    {GR_SM_STL, stl, true},
    {GR_SM_LDS, lds, false},
    {GR_SM_STS, sts, true},
    {GR_SM_LDG, ldg, true},
    {GR_SM_STG, stg, true},
    {GR_SM_LD, ld, true},
    {GR_SM_ST, st, true},
    {GR_SM_ATOM, atom, true},
    {GR_SM_ATOM_CAS, atom_cas, true},
    {GR_SM_RED, red, true},
    {GR_SM_ATOMS, atoms, true},
    {GR_SM_ATOMS_CAS, atoms_cas, true},
    {GR_SM_UNKNOWN, NULL, false},
};
