/* Blocks leave by pushing addresses and returning, so each path keeps what it knows of the top of the stack. A jump
 * to an address that is computed, or read from memory, is not followed. */
#include "base/memory.h"
#include "sh/x86.h"
#include "sh/x86_decode.h"
#include "sh/x86_imports.h"

#include <stdlib.h>

/* Paths that have pushed different addresses may share their last instructions, which are then walked again. */
enum { DEPTH = 8, MAX_WALKS = 32, EXIT_SEEN = 0x80 };
#define UNKNOWN UINT32_MAX

typedef struct path {
    uint32_t offset;
    uint32_t stack[DEPTH]; /* offsets in the code, or UNKNOWN; the top is first */
} path;

typedef struct explorer {
    const gr_sh_module *module;
    const gr_x86_visitor *visitor;
    uint8_t *marks; /* for each offset: how often it was walked, and EXIT_SEEN */
    path *waiting;
    size_t count, capacity;
    bool failed;
} explorer;

static path fresh_path(uint32_t offset) {
    path p = {.offset = offset};
    for (uint32_t i = 0; i < DEPTH; i++) p.stack[i] = UNKNOWN;
    return p;
}

static void push(path *p, uint32_t offset) {
    memmove(p->stack + 1, p->stack, sizeof p->stack - sizeof *p->stack);
    p->stack[0] = offset;
}

static uint32_t pop(path *p) {
    uint32_t top = p->stack[0];
    memmove(p->stack, p->stack + 1, sizeof p->stack - sizeof *p->stack);
    p->stack[DEPTH - 1] = UNKNOWN;
    return top;
}

/* Follows an addition to ESP. */
static void move_stack(path *p, int64_t bytes) {
    if (bytes % 4) *p = fresh_path(p->offset);
    int64_t words = gr_clamp_i64(bytes / 4, -DEPTH, DEPTH);
    for (; words > 0; words--) pop(p);
    for (; words < 0; words++) push(p, UNKNOWN);
}

static bool knows_nothing(const path *p) {
    for (uint32_t i = 0; i < DEPTH; i++)
        if (p->stack[i] != UNKNOWN) return false;
    return true;
}

static void postpone(explorer *e, path p) {
    if (gr_reserve(&e->waiting, &e->capacity, e->count + 1, sizeof p))
        e->waiting[e->count++] = p;
    else
        e->failed = true;
}

static void enter_import(explorer *e, path *p, const char *name) {
    gr_x86_role role = gr_x86_role_of(name);
    uint32_t target = pop(p);
    move_stack(p, gr_x86_popped_bytes(name));
    p->offset = role == GR_X86_INPUT ? target : UNKNOWN;
    if (role != GR_X86_RESUME || target >= e->module->size || e->marks[target] & EXIT_SEEN) return;
    e->marks[target] |= EXIT_SEEN;
    if (e->visitor->exit) e->visitor->exit(e->visitor->user, target);
}

/* A call to a POP only asks for its own address. Any other subroutine is taken to return. */
static void call(explorer *e, path *p, uint32_t target) {
    if (target >= e->module->size) return;
    gr_x86_instruction first;
    gr_x86_decode(e->module, e->module->code, target, &first);
    if (first.op == GR_X86_POP || gr_x86_import_at(e->module, target) != GR_X86_NO_IMPORT) {
        push(p, p->offset);
        p->offset = target;
    } else {
        postpone(e, fresh_path(target));
    }
}

/* `p` is past the instruction already. */
static void follow(explorer *e, path *p, const gr_x86_instruction *in) {
    uint32_t target = in->immediate - e->module->base;
    if (in->a.kind != GR_X86_IMMEDIATE || in->a.size != 4 || target >= e->module->size) target = UNKNOWN;
    bool adjusts_stack = in->a.kind == GR_X86_REGISTER && in->a.reg == GR_ESP && in->size == 4 &&
                         in->b.kind == GR_X86_IMMEDIATE && (in->op == GR_X86_ADD || in->op == GR_X86_SUB);
    if (adjusts_stack) move_stack(p, (in->op == GR_X86_ADD ? 1 : -1) * (int64_t)(int32_t)in->immediate);
    switch (in->op) {
    case GR_X86_UNKNOWN: p->offset = UNKNOWN; break;
    case GR_X86_PUSH:
    case GR_X86_PUSHF:
        move_stack(p, -in->size);
        p->stack[0] = target;
        break;
    case GR_X86_POP:
    case GR_X86_POPF: move_stack(p, in->size); break;
    case GR_X86_PUSHA:
    case GR_X86_POPA:
    case GR_X86_LEAVE: *p = fresh_path(p->offset); break;
    case GR_X86_JMP: p->offset = target; break;
    case GR_X86_CALL: call(e, p, target); break;
    case GR_X86_RET:
        p->offset = pop(p);
        move_stack(p, in->immediate);
        break;
    default:
        if (in->op >= GR_X86_J && in->op <= GR_X86_LOOPNE) {
            path taken = *p;
            taken.offset = target;
            postpone(e, taken);
        }
    }
}

static void walk(explorer *e, path p) {
    const gr_sh_module *module = e->module;
    while (p.offset < module->size) {
        uint32_t offset = p.offset, import = gr_x86_import_at(module, offset), walks = e->marks[offset] % EXIT_SEEN;
        if (import != GR_X86_NO_IMPORT) {
            enter_import(e, &p, module->imports[import].name);
            continue;
        }
        if (walks == MAX_WALKS || (walks && knows_nothing(&p))) return;
        e->marks[offset]++;
        gr_x86_instruction in;
        gr_x86_decode(module, module->code, offset, &in);
        if (walks == 0 && e->visitor->instruction) {
            char text[GR_X86_TEXT_SIZE];
            gr_x86_format(module, module->code, offset, &in, text);
            e->visitor->instruction(e->visitor->user, offset, in.length, text);
        }
        p.offset += in.length;
        follow(e, &p, &in);
    }
}

gr_status gr_x86_explore(const gr_sh_module *module, uint32_t start, const gr_x86_visitor *visitor) {
    if (start >= module->size) return GR_OK;
    explorer e = {.module = module, .visitor = visitor, .marks = calloc(module->size, 1)};
    if (!e.marks) return GR_ERR_MEMORY;
    walk(&e, fresh_path(start));
    while (e.count && !e.failed) walk(&e, e.waiting[--e.count]);
    free(e.waiting);
    free(e.marks);
    return e.failed ? GR_ERR_MEMORY : GR_OK;
}
