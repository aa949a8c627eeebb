#include "machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

/* Trap N is a `hlt` at TRAPS + N, which stops the emulator. Nothing is mapped below the traps. */
enum { TRAPS = 0x10000, MAX_TRAPS = 0xf00, CALL_DONE = TRAPS + MAX_TRAPS, LOAD_FLOAT = CALL_DONE + 1 };
enum { FLOAT_CELL = 0x20000, STACK_TOP = IMAGE_START - 16, HEAP = IMAGE_END, MAX_BLOCKS = 4096 };

typedef struct trap {
    const char *name;
    trap_function *function;
    void *user;
    uint32_t number, extra_pop;
} trap;

struct machine {
    uc_engine *cpu;
    uint8_t *memory;
    uint32_t eip, trap_count;
    trap traps[MAX_TRAPS];
    const trap *running;
    struct block {
        uint32_t start, end;
    } blocks[MAX_BLOCKS]; /* in order of address */
    machine_counts counts;
};

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(2);
}

static void check(uc_err error) {
    if (error) fail("Unicorn: %s", uc_strerror(error));
}

static uint32_t get(machine *m, int name) {
    uint32_t value = 0;
    check(uc_reg_read(m->cpu, name, &value));
    return value;
}

static void set(machine *m, int name, uint32_t value) { check(uc_reg_write(m->cpu, name, &value)); }

static void map(machine *m, uint32_t start, uint32_t end, uint32_t rights) {
    check(uc_mem_map_ptr(m->cpu, start, end - start, rights, m->memory + start));
}

machine *machine_create(void) {
    machine *m = calloc(1, sizeof *m);
    if (!m || !(m->memory = aligned_alloc(4096, MEMORY_SIZE))) fail("out of memory");
    memset(m->memory, 0, MEMORY_SIZE);
    memset(m->memory + TRAPS, 0xf4, MAX_TRAPS + 1);
    memcpy(m->memory + LOAD_FLOAT, (uint8_t[]){0xd9, 0x05, 0, 0, 0, 0, 0xc3}, 7); /* fld dword [FLOAT_CELL]; ret */
    machine_set_word(m, LOAD_FLOAT + 2, FLOAT_CELL);
    check(uc_open(UC_ARCH_X86, UC_MODE_32, &m->cpu));
    map(m, TRAPS, FLOAT_CELL, UC_PROT_READ | UC_PROT_EXEC);
    map(m, FLOAT_CELL, IMAGE_START, UC_PROT_READ | UC_PROT_WRITE);
    map(m, IMAGE_START, IMAGE_END, UC_PROT_ALL);
    map(m, HEAP, MEMORY_SIZE, UC_PROT_READ | UC_PROT_WRITE);
    set(m, UC_X86_REG_ESP, STACK_TOP);
    return m;
}

void machine_destroy(machine *m) {
    uc_close(m->cpu);
    free(m->memory);
    free(m);
}

void *machine_bytes(machine *m, uint32_t address, uint64_t size) {
    if (size > MEMORY_SIZE || address > MEMORY_SIZE - size) fail("a range at 0x%08x leaves guest memory", address);
    return m->memory + address;
}

const char *machine_string(machine *m, uint32_t address) {
    const char *text = machine_bytes(m, address, 1);
    if (!memchr(text, 0, MEMORY_SIZE - address)) fail("the string at 0x%08x has no end", address);
    return text;
}

uint32_t machine_word(machine *m, uint32_t address) {
    uint32_t value;
    memcpy(&value, machine_bytes(m, address, 4), 4);
    return value;
}

void machine_set_word(machine *m, uint32_t address, uint32_t value) { memcpy(machine_bytes(m, address, 4), &value, 4); }

/* First fit. */
uint32_t machine_allocate(void *self, uint32_t size) {
    machine *m = self;
    uint64_t rounded = ((uint64_t)size + 16) & ~UINT64_C(15);
    uint32_t start = HEAP, i = 0, count = m->counts.live_blocks;
    for (; i < count && m->blocks[i].start - start < rounded; i++) start = m->blocks[i].end;
    if (count == MAX_BLOCKS || start + rounded > MEMORY_SIZE) return 0;
    memmove(&m->blocks[i + 1], &m->blocks[i], (count - i) * sizeof *m->blocks);
    m->blocks[i] = (struct block){start, start + (uint32_t)rounded};
    m->counts.live_blocks++;
    return start;
}

void machine_release(void *self, uint32_t address) {
    machine *m = self;
    uint32_t i = 0;
    while (i < m->counts.live_blocks && m->blocks[i].start != address) i++;
    if (i == m->counts.live_blocks) fail("0x%08x is released, but is not a block", address);
    memmove(&m->blocks[i], &m->blocks[i + 1], (--m->counts.live_blocks - i) * sizeof *m->blocks);
}

void machine_add_trap(machine *m, const char *name, trap_function *function, void *user, uint32_t number) {
    if (m->trap_count == MAX_TRAPS) fail("no room for the trap %s", name);
    m->traps[m->trap_count++] = (trap){name, function, user, number, 0};
}

uint32_t machine_find(void *self, const char *name) {
    const machine *m = self;
    for (uint32_t i = 0; i < m->trap_count; i++)
        if (strcmp(m->traps[i].name, name) == 0) return TRAPS + i;
    return 0;
}

void machine_spoil(machine *m, const char *name) {
    uint32_t address = machine_find(m, name);
    if (!address) fail("no trap is named %s", name);
    m->traps[address - TRAPS].extra_pop = 4;
}

/* The program is compiled to keep ESP fixed in each function (see mk/guest_demo.mk). So the compiler follows a call
 * that pops N bytes with `sub esp, N`, and it took N from the stock headers' prototype. */
static uint32_t expected_pop(machine *m, uint32_t return_address) {
    const uint8_t *code = machine_bytes(m, return_address, 3);
    return code[0] == 0x83 && code[1] == 0xec ? code[2] : 0;
}

void machine_return(machine *m, uint32_t eax, const float *st0, uint32_t pop_bytes) {
    uint32_t esp = get(m, UC_X86_REG_ESP);
    m->eip = machine_word(m, esp);
    pop_bytes += m->running->extra_pop;
    if (pop_bytes != expected_pop(m, m->eip))
        fail("%s unbalances the stack: it pops %u bytes, and the code at 0x%08x expects %u", m->running->name,
             pop_bytes, m->eip, expected_pop(m, m->eip));
    m->counts.stdcalls += pop_bytes > 0;
    esp += 4 + pop_bytes;
    if (st0) {
        memcpy(m->memory + FLOAT_CELL, st0, 4);
        machine_set_word(m, esp -= 4, m->eip);
        m->eip = LOAD_FLOAT;
        m->counts.floats++;
    }
    set(m, UC_X86_REG_EAX, eax);
    set(m, UC_X86_REG_ESP, esp);
}

static void run(machine *m) {
    for (;;) {
        uc_err error = uc_emu_start(m->cpu, m->eip, 0, 0, 0);
        uint32_t eip = get(m, UC_X86_REG_EIP), number = eip - 1 - TRAPS;
        if (!error && eip - 1 == CALL_DONE) return;
        if (error || number >= m->trap_count) fail("the guest stopped at 0x%08x: %s", eip, uc_strerror(error));
        const trap *t = m->running = &m->traps[number];
        t->function(m, t->user, t->number, get(m, UC_X86_REG_ESP));
    }
}

uint32_t machine_call(machine *m, uint32_t function, const uint32_t *arguments, uint32_t count) {
    const trap *caller = m->running;
    uint32_t before = get(m, UC_X86_REG_ESP), esp = before;
    for (uint32_t i = count; i-- > 0;) machine_set_word(m, esp -= 4, arguments[i]);
    machine_set_word(m, esp -= 4, CALL_DONE);
    set(m, UC_X86_REG_ESP, esp);
    m->eip = function;
    run(m);
    m->running = caller;
    m->counts.callbacks += caller != NULL;
    if (get(m, UC_X86_REG_ESP) != before)
        fail("the function at 0x%08x unbalances the stack: it was given %u arguments", function, count);
    return get(m, UC_X86_REG_EAX);
}

machine_counts machine_count(const machine *m) { return m->counts; }
