/* Turns a routine into machine code. A value fills a bank of GR_NATIVE_VECTORS registers, and each operation is one
 * instruction for each of them. When banks run out, the value that is needed last goes to memory. At a label every
 * value is in memory. A constant or a uniform takes only the last register of its bank, which is overwritten last. */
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
    uint32_t stride; /* in bytes or registers */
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

static location in_bank(uint32_t bank) { return (location){{.number = (uint8_t)(bank * GR_NATIVE_VECTORS)}, 1}; }

static const location UNUSED = {{0}, 0};

static location at_home(const gr_temp_info *temp) {
    uint8_t base = temp->home == GR_HOME_WORKSPACE ? WORKSPACE : temp->home == GR_HOME_CONSTANT ? CONSTANTS : FRAME;
    return (location){{base, true, temp->offset}, is_repeated(temp) ? 0 : GR_X86_VECTOR_BYTES};
}

static gr_x86_operand vector_of(location where, uint32_t i) {
    if (where.first.in_memory)
        where.first.offset += i * where.stride;
    else
        where.first.number += (uint8_t)(i * where.stride);
    return where.first;
}

static uint32_t bank_of(const assembler *s, gr_temp temp) {
    uint32_t bank = 0;
    while (bank < BANKS && s->held[bank] != temp) bank++;
    return bank;
}

static location locate(const assembler *s, gr_temp temp) {
    uint32_t bank = bank_of(s, temp);
    const gr_temp_info *info = &s->r->temps[temp];
    if (bank == NO_BANK) return at_home(info);
    return is_repeated(info) ? (location){vector_of(in_bank(bank), GR_NATIVE_VECTORS - 1), 0} : in_bank(bank);
}

static void repeat(const assembler *s, gr_x86_op op, uint32_t bank, location a, location b) {
    for (uint32_t i = 0; i < GR_NATIVE_VECTORS; i++)
        gr_x86_vector(s->code, op, bank * GR_NATIVE_VECTORS + i, vector_of(a, i).number, vector_of(b, i), 0);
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
    repeat(s, GR_X86_STORE, bank, UNUSED, at_home(temp));
    s->unsaved[bank] = false;
}

static void save_all(assembler *s, uint32_t from) {
    for (uint32_t bank = 0; bank < BANKS; bank++) save(s, bank, from);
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

/* Only a result may take the bank of an operand. An FMA starts from what the bank holds, so that must be whole. */
static bool may_take(const assembler *s, uint32_t bank, bool for_result) {
    if (!is_operand(s, s->held[bank])) return true;
    return for_result && !(s->r->operations[s->now].op == GR_DO_FMA && is_repeated(&s->r->temps[s->held[bank]]));
}

static uint32_t empty_bank(assembler *s, bool for_result) {
    uint32_t best = NO_BANK;
    for (uint32_t bank = 0; bank < BANKS; bank++)
        if (may_take(s, bank, for_result) && (best == NO_BANK || ease_of_emptying(s, bank) > ease_of_emptying(s, best)))
            best = bank;
    save(s, best, s->now + 1);
    s->held[best] = 0;
    return best;
}

static location load(assembler *s, gr_temp temp) {
    if (bank_of(s, temp) != NO_BANK) return locate(s, temp);
    uint32_t bank = empty_bank(s, false);
    s->held[bank] = temp;
    s->unsaved[bank] = false;
    location to = locate(s, temp), from = at_home(&s->r->temps[temp]);
    for (uint32_t i = 0; i < (to.stride ? GR_NATIVE_VECTORS : 1); i++)
        gr_x86_vector(s->code, GR_X86_MOVE, vector_of(to, i).number, 0, vector_of(from, i), 0);
    return to;
}

static bool fills(location where, uint32_t bank) {
    return !where.first.in_memory && where.first.number == bank * GR_NATIVE_VECTORS;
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
    location first = a ? load(s, a) : UNUSED, third = o->args[2] ? load(s, o->args[2]) : UNUSED, second = locate(s, b);
    uint32_t to = result_bank(s, o);
    if (o->op == GR_X86_MOVE && fills(second, to)) return;
    for (uint32_t i = 0; i < GR_NATIVE_VECTORS; i++)
        gr_x86_vector(s->code, (gr_x86_op)o->op, to * GR_NATIVE_VECTORS + i, vector_of(first, i).number,
                      vector_of(second, i), o->args[2] ? vector_of(third, i).number : o->immediate);
}

/* An FMA overwrites one operand, and may have one other in memory. Without one to overwrite, it copies the addend. */
static void assemble_fma(assembler *s, const gr_operation *o) {
    const gr_temp_info *temps = s->r->temps;
    bool swapped = is_repeated(&temps[o->args[0]]) ||
                   (!is_repeated(&temps[o->args[1]]) && prefers_second(s, o->args[0], o->args[1]));
    gr_temp b = o->args[!swapped], c = o->args[2];
    location first = load(s, o->args[swapped]);
    if (bank_of(s, b) == NO_BANK && bank_of(s, c) == NO_BANK) load(s, is_repeated(&temps[b]) ? b : c);
    location second = locate(s, b), addend = locate(s, c);
    uint32_t to = result_bank(s, o);
    if (fills(second, to)) {
        repeat(s, GR_X86_FMA213, to, first, addend);
    } else if (fills(first, to) && !second.first.in_memory) {
        repeat(s, GR_X86_FMA213, to, second, addend);
    } else if (fills(first, to)) {
        repeat(s, GR_X86_FMA132, to, addend, second);
    } else {
        if (!fills(addend, to)) repeat(s, GR_X86_MOVE, to, UNUSED, addend);
        repeat(s, GR_X86_FMA231, to, first, second);
    }
}

/* The first vector goes last, since the result may be in the operand's bank. */
static void assemble_broadcast(assembler *s, const gr_operation *o) {
    static const uint8_t find_scalar[] = {0x48, 0x8d, 0x04, 0x81}; /* lea rax, [rcx + 4 rax] */
    gr_x86_operand from = load(s, o->args[0]).first;
    if (o->op == GR_DO_LOAD_WORD) {
        gr_x86_vector(s->code, GR_X86_TAKE_LOWEST, from.number, 0, (gr_x86_operand){.number = GR_X86_RAX}, 0);
        gr_x86_append(s->code, find_scalar, sizeof find_scalar);
        from = (gr_x86_operand){GR_X86_RAX, true, 4 * o->immediate};
    }
    uint32_t to = result_bank(s, o) * GR_NATIVE_VECTORS;
    for (uint32_t i = GR_NATIVE_VECTORS; i--;) gr_x86_vector(s->code, GR_X86_BROADCAST, to + i, 0, from, 0);
}

static void assemble_gather(assembler *s, const gr_operation *o) {
    location index = load(s, o->args[0]), mask = load(s, o->args[1]);
    uint32_t to = empty_bank(s, false);
    for (uint32_t i = 0; i < GR_NATIVE_VECTORS; i++)
        gr_x86_gather(s->code, to * GR_NATIVE_VECTORS + i, (gr_x86_operand){SCALARS, true, 4 * o->immediate},
                      vector_of(index, i).number, vector_of(mask, i).number);
    hold_result(s, o, to);
}

/* The vectors are joined in pairs, and then into one. */
static void assemble_test(assembler *s, gr_operation *o) {
    location tested = load(s, o->args[0]);
    if (o->label) save_all(s, gr_max_u32(s->now + 1, s->r->temps[o->label].first));
    location spare = in_bank(result_bank(s, o));
    uint32_t sum = spare.first.number;
    for (uint32_t i = 0; i < GR_NATIVE_VECTORS; i += 2) {
        gr_x86_vector(s->code, o->op == GR_DO_GIVE_UP_IF_NAN ? GR_X86_UNORDERED : GR_X86_OR, sum + i,
                      vector_of(tested, i).number, vector_of(tested, i + 1), 0);
        if (i) gr_x86_vector(s->code, GR_X86_OR, sum, sum, vector_of(spare, i), 0);
    }
    gr_x86_vector(s->code, GR_X86_TEST, sum, 0, spare.first, 0);
    o->jump_end = gr_x86_jump(s->code, o->op == GR_DO_JUMP_IF_NONE ? GR_X86_ZERO : GR_X86_NOT_ZERO);
}

/* The turns that are left are in r9d. */
static void reset_turns(const assembler *s) {
    static const uint8_t set[] = {0x41, 0xb9}; /* mov r9d, */
    gr_x86_append(s->code, set, sizeof set);
    gr_x86_append(s->code, (const uint8_t *)&(uint32_t){GR_MAX_LOOP_TURNS}, sizeof(uint32_t));
}

static void assemble_turn(const assembler *s, gr_operation *o) {
    static const uint8_t count[] = {0x41, 0x83, 0xe9, 0x01}; /* sub r9d, 1 */
    gr_x86_append(s->code, count, sizeof count);
    o->jump_end = gr_x86_jump(s->code, GR_X86_BELOW);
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
        save_all(s, s->now);
        memset(s->held, 0, sizeof s->held);
        s->r->temps[o->label].offset = (uint32_t)s->code->size;
    } else if (o->op == GR_DO_COUNT_TURN) {
        assemble_turn(s, o);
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
        reset_turns(&s);
        for (s.now = 1; s.now < r->operation_count; s.now++) assemble_operation(&s, &r->operations[s.now]);
        save_all(&s, s.now);
        assemble_exit(&s, top);
        r->frame_bytes += s.slot_count * GR_NATIVE_BYTES;
    }
    free(s.slot_ends);
}
