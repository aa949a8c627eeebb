/* Turns a routine into machine code. A value fills a bank of GR_NATIVE_VECTORS registers, and each operation is one
 * instruction for each of them. When banks run out, the value that is needed last goes to memory. At a label every
 * value is in memory. */
#include "shader/routine.h"

#include <stdlib.h>

enum { BANKS = GR_X86_VECTOR_REGISTERS / GR_NATIVE_VECTORS, NO_BANK = BANKS, NEVER = INT32_MAX - 2 };

/* The function's arguments, as the System V convention passes them. The fifth, in r8, is where the lanes end. */
enum { WORKSPACE = GR_X86_RDI, FRAME = GR_X86_RSI, CONSTANTS = GR_X86_RDX, SCALARS = GR_X86_RCX };

typedef struct assembler {
    gr_routine *r;
    gr_x86_code *code;
    uint32_t now; /* the operation */
    gr_temp held[BANKS];
    bool unsaved[BANKS];
    uint32_t *slot_ends; /* for each place in the frame, the last use of its value */
    uint32_t slot_count;
} assembler;

/* Where the vectors of a value are. */
typedef struct location {
    gr_x86_operand first;
    uint32_t stride; /* of memory */
} location;

static bool is_repeated(const gr_temp_info *temp) {
    return temp->home == GR_HOME_CONSTANT || temp->home == GR_HOME_UNIFORM;
}

/* A value from before a loop that the loop touches must outlast it. */
static void keep_through_loop(const gr_routine *r, uint32_t head, uint32_t end) {
    for (uint32_t at = head; at <= end; at++)
        for (int i = 0; i < 4; i++) {
            gr_temp_info *temp = &r->temps[i < 3 ? r->operations[at].args[i] : r->operations[at].to];
            if (temp->first < head) temp->last_use = gr_max_u32(temp->last_use, end + 1);
        }
}

static void find_last_uses(const gr_routine *r) {
    for (uint32_t at = 1; at < r->operation_count; at++) {
        const gr_operation *o = &r->operations[at];
        gr_temp_info *made = &r->temps[o->op == GR_DO_LABEL ? o->label : o->to];
        if (!made->first) made->first = at;
        made->last_use = made->home == GR_HOME_WORKSPACE ? NEVER : gr_max_u32(made->last_use, at);
        for (int i = 0; i < 3; i++) r->temps[o->args[i]].last_use = gr_max_u32(r->temps[o->args[i]].last_use, at);
        if (o->op == GR_DO_JUMP_IF_ANY) keep_through_loop(r, r->temps[o->label].first, at);
    }
}

/* A constant or a uniform is not worth a bank, so it has no next use. */
static void find_next_uses(const gr_routine *r) {
    for (gr_temp temp = 0; temp < r->temp_count; temp++) r->temps[temp].next_use = NEVER;
    for (uint32_t at = r->operation_count; --at;) {
        gr_operation *o = &r->operations[at];
        o->next_uses[3] = r->temps[o->to].next_use;
        r->temps[o->to].next_use = NEVER;
        for (int i = 0; i < 3; i++) o->next_uses[i] = r->temps[o->args[i]].next_use;
        for (int i = 0; i < 3; i++)
            if (!is_repeated(&r->temps[o->args[i]])) r->temps[o->args[i]].next_use = at;
    }
}

static location in_bank(uint32_t bank) { return (location){{.number = (uint8_t)(bank * GR_NATIVE_VECTORS)}, 0}; }

static location at_home(const gr_temp_info *temp) {
    uint8_t base = temp->home == GR_HOME_WORKSPACE ? WORKSPACE : temp->home == GR_HOME_CONSTANT ? CONSTANTS : FRAME;
    return (location){{base, true, temp->offset}, is_repeated(temp) ? 0 : GR_X86_VECTOR_BYTES};
}

static gr_x86_operand vector_of(location where, uint32_t i) {
    if (where.first.in_memory)
        where.first.offset += i * where.stride;
    else
        where.first.number += (uint8_t)i;
    return where.first;
}

static uint32_t bank_of(const assembler *s, gr_temp temp) {
    uint32_t bank = 0;
    while (bank < BANKS && s->held[bank] != temp) bank++;
    return bank;
}

static location locate(const assembler *s, gr_temp temp) {
    uint32_t bank = bank_of(s, temp);
    return bank == NO_BANK ? at_home(&s->r->temps[temp]) : in_bank(bank);
}

/* `a` is a bank, or NO_BANK; so is the immediate of a blend. */
static void repeat(const assembler *s, gr_x86_op op, uint32_t to, uint32_t a, location b, uint32_t immediate) {
    for (uint32_t i = 0; i < GR_NATIVE_VECTORS; i++)
        gr_x86_vector(s->code, op, to * GR_NATIVE_VECTORS + i, a == NO_BANK ? 0 : a * GR_NATIVE_VECTORS + i,
                      vector_of(b, i), op == GR_X86_BLEND ? immediate * GR_NATIVE_VECTORS + i : immediate);
}

static void give_slot(assembler *s, gr_temp_info *temp) {
    uint32_t slot = 0;
    while (slot < s->slot_count && s->slot_ends[slot] >= s->now) slot++;
    s->slot_count += slot == s->slot_count;
    s->slot_ends[slot] = temp->last_use;
    temp->home = GR_HOME_FRAME;
    temp->offset = s->r->frame_bytes + slot * GR_NATIVE_BYTES;
}

/* Whether the bank has the only copy of a value that operation `from` or a later one needs. */
static bool must_save(const assembler *s, uint32_t bank, uint32_t from) {
    return s->held[bank] && s->unsaved[bank] && s->r->temps[s->held[bank]].last_use >= from;
}

static void save(assembler *s, uint32_t bank, uint32_t from) {
    if (!must_save(s, bank, from)) return;
    gr_temp_info *temp = &s->r->temps[s->held[bank]];
    if (temp->home == GR_HOME_NONE) give_slot(s, temp);
    repeat(s, GR_X86_STORE, bank, NO_BANK, at_home(temp), 0);
    s->unsaved[bank] = false;
}

static void save_all(assembler *s) {
    for (uint32_t bank = 0; bank < BANKS; bank++) save(s, bank, s->now + 1);
}

static bool is_operand(const assembler *s, gr_temp temp) {
    const gr_temp *args = s->r->operations[s->now].args;
    return temp && (temp == args[0] || temp == args[1] || temp == args[2]);
}

/* Best of all is an operand that is finished with, since a move or an FMA then needs no copy. */
static uint32_t ease_of_emptying(const assembler *s, uint32_t bank) {
    uint32_t next = s->held[bank] ? s->r->temps[s->held[bank]].next_use : NEVER;
    if (next != NEVER || must_save(s, bank, s->now + 1)) return next;
    return NEVER + 1 + is_operand(s, s->held[bank]);
}

/* A result may take the bank of an operand, and another operand may not. */
static uint32_t empty_bank(assembler *s, bool for_result) {
    uint32_t best = NO_BANK;
    for (uint32_t bank = 0; bank < BANKS; bank++)
        if ((for_result || !is_operand(s, s->held[bank])) &&
            (best == NO_BANK || ease_of_emptying(s, bank) > ease_of_emptying(s, best)))
            best = bank;
    save(s, best, s->now + 1);
    s->held[best] = 0;
    return best;
}

static uint32_t load(assembler *s, gr_temp temp) {
    uint32_t bank = bank_of(s, temp);
    if (bank != NO_BANK) return bank;
    bank = empty_bank(s, false);
    repeat(s, GR_X86_MOVE, bank, NO_BANK, at_home(&s->r->temps[temp]), 0);
    s->held[bank] = temp;
    s->unsaved[bank] = false;
    return bank;
}

static void hold_result(assembler *s, const gr_operation *o, uint32_t bank) {
    s->held[bank] = o->to;
    s->unsaved[bank] = true;
    s->r->temps[o->to].next_use = o->next_uses[3];
}

/* Call it after locating the operands, as it may take the bank of one. */
static uint32_t result_bank(assembler *s, const gr_operation *o) {
    uint32_t old = o->to ? bank_of(s, o->to) : NO_BANK;
    if (old != NO_BANK) s->held[old] = 0;
    uint32_t bank = empty_bank(s, true);
    hold_result(s, o, bank);
    return bank;
}

/* Of two operands, whether `b` should be the one in a bank: it is there already, or is needed again sooner. */
static bool prefers_second(const assembler *s, gr_temp a, gr_temp b) {
    return bank_of(s, a) == NO_BANK && (bank_of(s, b) != NO_BANK || s->r->temps[b].next_use < s->r->temps[a].next_use);
}

static void assemble_plain(assembler *s, const gr_operation *o) {
    gr_temp a = o->args[1] ? o->args[0] : 0, b = o->args[1] ? o->args[1] : o->args[0];
    if (gr_x86_commutes(o->op) && prefers_second(s, a, b)) a = o->args[1], b = o->args[0];
    uint32_t first = a ? load(s, a) : NO_BANK, immediate = o->args[2] ? load(s, o->args[2]) : o->immediate;
    uint32_t second_bank = bank_of(s, b);
    location second = locate(s, b);
    uint32_t to = result_bank(s, o);
    if (o->op != GR_X86_MOVE || to != second_bank) repeat(s, (gr_x86_op)o->op, to, first, second, immediate);
}

/* An FMA overwrites one operand, and may have one other in memory. */
static void assemble_fma(assembler *s, const gr_operation *o) {
    bool swapped = prefers_second(s, o->args[0], o->args[1]);
    gr_temp b = o->args[!swapped], c = o->args[2];
    uint32_t a_bank = load(s, o->args[swapped]);
    if (bank_of(s, b) == NO_BANK && bank_of(s, c) == NO_BANK)
        load(s, s->r->temps[b].next_use > s->r->temps[c].next_use ? b : c);
    uint32_t b_bank = bank_of(s, b), c_bank = bank_of(s, c);
    location factor = locate(s, b), addend = locate(s, c);
    uint32_t to = result_bank(s, o);
    if (to == b_bank) {
        repeat(s, GR_X86_FMA213, to, a_bank, addend, 0);
    } else if (to == a_bank && b_bank != NO_BANK) {
        repeat(s, GR_X86_FMA213, to, b_bank, addend, 0);
    } else if (to == a_bank) {
        repeat(s, GR_X86_FMA132, to, c_bank, factor, 0);
    } else {
        if (to != c_bank) repeat(s, GR_X86_MOVE, to, NO_BANK, addend, 0);
        repeat(s, GR_X86_FMA231, to, a_bank, factor, 0);
    }
}

/* The first vector goes last, since the result may be in the operand's bank. */
static void assemble_broadcast(assembler *s, const gr_operation *o) {
    static const uint8_t find_scalar[] = {0x48, 0x8d, 0x04, 0x81}; /* lea rax, [rcx + 4 rax] */
    gr_x86_operand from = in_bank(load(s, o->args[0])).first;
    if (o->op == GR_DO_LOAD_WORD) {
        gr_x86_vector(s->code, GR_X86_TAKE_LOWEST, from.number, 0, (gr_x86_operand){.number = GR_X86_RAX}, 0);
        gr_x86_append(s->code, find_scalar, sizeof find_scalar);
        from = (gr_x86_operand){GR_X86_RAX, true, 4 * o->immediate};
    }
    uint32_t to = result_bank(s, o) * GR_NATIVE_VECTORS;
    for (uint32_t i = GR_NATIVE_VECTORS; i--;) gr_x86_vector(s->code, GR_X86_BROADCAST, to + i, 0, from, 0);
}

static void assemble_gather(assembler *s, const gr_operation *o) {
    uint32_t index = load(s, o->args[0]), mask = load(s, o->args[1]), to = empty_bank(s, false);
    for (uint32_t i = 0; i < GR_NATIVE_VECTORS; i++)
        gr_x86_gather(s->code, to * GR_NATIVE_VECTORS + i, (gr_x86_operand){SCALARS, true, 4 * o->immediate},
                      index * GR_NATIVE_VECTORS + i, mask * GR_NATIVE_VECTORS + i);
    s->held[mask] = 0;
    hold_result(s, o, to);
}

/* The vectors are joined in pairs, and then into one. */
static void assemble_test(assembler *s, gr_operation *o) {
    location tested = in_bank(load(s, o->args[0]));
    if (o->label) save_all(s);
    location spare = in_bank(result_bank(s, o));
    uint32_t sum = spare.first.number;
    for (uint32_t i = 0; i < GR_NATIVE_VECTORS; i += 2) {
        gr_x86_vector(s->code, o->op == GR_DO_GIVE_UP_IF_NAN ? GR_X86_UNORDERED : GR_X86_OR, sum + i,
                      tested.first.number + i, vector_of(tested, i + 1), 0);
        if (i) gr_x86_vector(s->code, GR_X86_OR, sum, sum, vector_of(spare, i), 0);
    }
    gr_x86_vector(s->code, GR_X86_TEST, sum, 0, spare.first, 0);
    o->jump_end = gr_x86_jump(s->code, o->op == GR_DO_JUMP_IF_NONE ? GR_X86_ZERO : GR_X86_NOT_ZERO);
}

static void assemble_operation(assembler *s, gr_operation *o) {
    for (int i = 0; i < 3; i++) s->r->temps[o->args[i]].next_use = o->next_uses[i];
    if (o->op < GR_X86_OP_COUNT) {
        assemble_plain(s, o);
    } else if (o->op == GR_DO_FMA) {
        assemble_fma(s, o);
    } else if (o->op == GR_DO_GATHER) {
        assemble_gather(s, o);
    } else if (o->op < GR_DO_LABEL) {
        assemble_broadcast(s, o);
    } else if (o->op == GR_DO_LABEL) {
        save_all(s);
        memset(s->held, 0, sizeof s->held);
        s->r->temps[o->label].offset = (uint32_t)s->code->size;
    } else {
        assemble_test(s, o);
    }
}

static void assemble_entry(const assembler *s) {
    static const uint8_t call_target[] = {0xf3, 0x0f, 0x1e, 0xfa}; /* endbr64 */
    gr_x86_append(s->code, call_target, sizeof call_target);
    for (const gr_temp_info *temp = s->r->temps; temp < s->r->temps + s->r->temp_count; temp++) {
        if (temp->home != GR_HOME_UNIFORM) continue;
        gr_x86_vector(s->code, GR_X86_BROADCAST, 0, 0, (gr_x86_operand){SCALARS, true, temp->source}, 0);
        gr_x86_vector(s->code, GR_X86_STORE, 0, 0, at_home(temp).first, 0);
    }
}

static void assemble_exit(const assembler *s, uint32_t top) {
    /* add rdi, GR_NATIVE_BYTES; cmp rdi, r8 */
    static const uint8_t advance[] = {0x48, 0x81, 0xc7, GR_NATIVE_BYTES, 0, 0, 0, 0x4c, 0x39, 0xc7};
    static const uint8_t leave[] = {0x48, 0x89, 0xf8, 0xc5, 0xf8, 0x77, 0xc3}; /* mov rax, rdi; vzeroupper; ret */
    gr_x86_append(s->code, advance, sizeof advance);
    gr_x86_aim(s->code, gr_x86_jump(s->code, GR_X86_BELOW), top);
    for (const gr_operation *o = s->r->operations + 1; o < s->r->operations + s->r->operation_count; o++)
        if (o->jump_end)
            gr_x86_aim(s->code, o->jump_end, o->label ? s->r->temps[o->label].offset : (uint32_t)s->code->size);
    gr_x86_append(s->code, leave, sizeof leave);
}

void gr_native_assemble(gr_routine *r, gr_x86_code *code) {
    assembler s = {.r = r, .code = code, .slot_ends = calloc(r->temp_count, sizeof *s.slot_ends)};
    r->failed = r->failed || !s.slot_ends;
    if (!r->failed) {
        find_last_uses(r);
        find_next_uses(r);
        assemble_entry(&s);
        uint32_t top = (uint32_t)code->size;
        for (s.now = 1; s.now < r->operation_count; s.now++) assemble_operation(&s, &r->operations[s.now]);
        save_all(&s);
        assemble_exit(&s, top);
        r->frame_bytes += s.slot_count * GR_NATIVE_BYTES;
    }
    free(s.slot_ends);
}
