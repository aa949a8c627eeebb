/* Runs seeded random x86 programs on our interpreter and on Unicorn, and compares registers, flags, memory and whether
 * they fault. Usage: x86 COUNT [FIRST]. Our decoder picks the instructions, but Unicorn sees only bytes, so a wrong
 * length or operand shows as a difference. What Intel leaves undefined is masked or avoided. */
#include "sh/x86_alu.h"
#include "sh/x86_cpu.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <unicorn/unicorn.h>

enum { BASE = 0x11000, PAGE = 0x1000, THUNK = PAGE - 16, DATA = PAGE, DATA_SIZE = 512, SIZE = 2 * PAGE, LENGTH = 40 };
enum { MIDDLE = BASE + DATA + DATA_SIZE / 2, RESULTS = BASE + DATA + DATA_SIZE };

typedef struct program {
    rng random;
    uint8_t code[SIZE + GR_SH_CODE_SLACK];
    uint32_t at;
} program;

static void emit(program *p, uint32_t size, uint32_t value) {
    for (uint32_t i = 0; i < size; i++) p->code[p->at++] = (uint8_t)(value >> 8 * i);
}

static void emit_word(program *p, uint32_t opcode_size, uint32_t opcode, uint32_t word) {
    emit(p, opcode_size, opcode);
    emit(p, 4, word);
}

static void emit_move(program *p, uint32_t reg, uint32_t value) { emit_word(p, 1, 0xb8 + reg, value); }

/* Carries and overflows turn on the edges of each size. */
static uint32_t draw_value(rng *random) {
    static const uint32_t edges[] = {0, 0x80, 0x100, 0x8000, 0x10000, 0x80000000, 0xffffff80, 0xffff8000};
    uint32_t edge = edges[rng_below(random, GR_COUNT_OF(edges))];
    return rng_one_in(random, 2) ? rng_bits(random) : edge + rng_below(random, 3) - 1;
}

static uint32_t undefined_flags(const gr_x86_instruction *in, uint32_t count) {
    uint32_t op = in->op, overflow = count == 1 ? 0 : GR_OF;
    if (op == GR_X86_AND || op == GR_X86_OR || op == GR_X86_XOR || op == GR_X86_TEST) return GR_AF;
    if (op >= GR_X86_ROL && op <= GR_X86_RCR) return count ? overflow : 0;
    if (op >= GR_X86_SHL && op <= GR_X86_SAR) return count ? overflow | GR_AF | (count >= 8u * in->size) * GR_CF : 0;
    if (op == GR_X86_SHLD || op == GR_X86_SHRD) return count ? overflow | GR_AF : 0;
    if (op == GR_X86_MUL || op == GR_X86_IMUL) return GR_SF | GR_ZF | GR_AF | GR_PF;
    if (op >= GR_X86_BT && op <= GR_X86_BTC) return GR_OF | GR_SF | GR_AF | GR_PF;
    if (op == GR_X86_BSF || op == GR_X86_BSR) return GR_X86_STATUS - GR_ZF;
    return op == GR_X86_DIV || op == GR_X86_IDIV ? GR_X86_STATUS : 0;
}

static bool is_esp(gr_x86_operand o) { return o.kind == GR_X86_REGISTER && o.reg == GR_ESP && o.size > 1; }
static bool addresses_with(const gr_x86_instruction *in, uint32_t reg) { return in->base == reg || in->index == reg; }

/* Sets registers, or the displacement, so that the operand lies among the data or on the stack. */
static bool aim(program *p, const gr_x86_instruction *in, uint8_t *bytes) {
    uint32_t index = in->index == GR_X86_NO_REGISTER ? 0 : rng_below(&p->random, 8);
    uint32_t address = MIDDLE + rng_below(&p->random, 64) - (index << in->scale);
    if (in->index != GR_X86_NO_REGISTER) emit_move(p, in->index, index);
    if (in->base == GR_X86_NO_REGISTER)
        gr_x86_put(bytes + in->displacement_at, 4, address);
    else if (in->base != GR_ESP)
        emit_move(p, in->base, address - in->displacement);
    else if (in->displacement_at)
        gr_x86_put(bytes + in->displacement_at, 4, 5);
    return in->base != in->index || in->base == GR_X86_NO_REGISTER;
}

/* Emits what the instruction needs before it. False if it cannot be compared. */
static bool prepare(program *p, const gr_x86_instruction *in, uint8_t *bytes, uint32_t *count) {
    uint32_t op = in->op;
    bool memory = (in->a.kind == GR_X86_MEMORY || in->b.kind == GR_X86_MEMORY) && op != GR_X86_LEA;
    bool double_shift = op == GR_X86_SHLD || op == GR_X86_SHRD;
    if (op == GR_X86_UNKNOWN || op >= GR_X86_JMP || op == GR_X86_LEAVE || op == GR_X86_POPF) return false;
    if (is_esp(in->a) || (op == GR_X86_XCHG && is_esp(in->b)) || (op == GR_X86_NOP && in->repeat)) return false;
    if (memory && !aim(p, in, bytes)) return false;
    *count = in->immediate & 31;
    if ((double_shift || (op >= GR_X86_ROL && op <= GR_X86_SAR)) && (double_shift ? in->c : in->b).reg == GR_ECX) {
        if (addresses_with(in, GR_ECX)) return false;
        uint32_t cl = rng_below(&p->random, 256);
        emit(p, 2, 0xb1 | cl << 8);
        *count = cl & 31;
    }
    if (op >= GR_X86_BT && op <= GR_X86_BTC && memory && in->b.kind == GR_X86_REGISTER) {
        if (addresses_with(in, in->b.reg) || is_esp(in->b)) return false;
        emit_move(p, in->b.reg, rng_below(&p->random, 256) - 128);
    }
    if ((op == GR_X86_DIV || op == GR_X86_IDIV) && !rng_one_in(&p->random, 4)) {
        if (addresses_with(in, GR_EAX) || addresses_with(in, GR_EDX)) return false;
        if (in->size < 4) emit(p, 1, 0x66);
        emit(p, 1, in->size == 1 ? 0x98 : 0x99);
    }
    if (op >= GR_X86_MOVS && op <= GR_X86_SCAS) {
        emit_move(p, GR_ESI, MIDDLE + rng_below(&p->random, 16));
        emit_move(p, GR_EDI, MIDDLE + rng_below(&p->random, 16));
        emit_move(p, GR_ECX, rng_below(&p->random, 8));
    }
    if (op == GR_X86_XLAT) emit_move(p, GR_EBX, BASE + DATA);
    /* Unicorn 2 can garble the flags across these, even setting a reserved bit, unless PUSHFD and POPFD come first. */
    if (op == GR_X86_LOOPE || op == GR_X86_LOOPNE) emit(p, 2, 0x9d9c);
    return !double_shift || *count <= 8u * in->size;
}

/* Gives the operation, or GR_X86_UNKNOWN if nothing was emitted. */
static uint32_t try_instruction(program *p) {
    uint8_t bytes[16 + GR_SH_CODE_SLACK] = {0};
    uint32_t start = p->at, used = 0, count;
    for (int i = 0; i < 16; i++) bytes[i] = (uint8_t)rng_bits(&p->random);
    if (rng_one_in(&p->random, 3)) bytes[used++] = 0x66;
    if (rng_one_in(&p->random, 8)) bytes[used++] = (uint8_t)(GR_X86_REPNE + rng_below(&p->random, 2));
    if (rng_one_in(&p->random, 4)) bytes[used] = 0x0f;
    if (rng_one_in(&p->random, 8)) bytes[used] = (uint8_t) "\xc0\xc1\xd2\xd3\xf6\xf7"[rng_below(&p->random, 6)];
    gr_x86_instruction in;
    gr_x86_decode(&(gr_sh_module){.size = 16}, bytes, 0, &in);
    if (!prepare(p, &in, bytes, &count)) {
        p->at = start;
        return GR_X86_UNKNOWN;
    }
    if (in.op >= GR_X86_J) { /* it branches over NOT EBP */
        uint32_t size = bytes[0] == 0x0f || (in.length > 5 && bytes[in.length - 6] == 0x0f) ? 4 : 1;
        gr_x86_put(bytes + in.length - size, size, 2);
    }
    for (uint32_t i = 0; i < in.length; i++) emit(p, 1, bytes[i]);
    if (in.op >= GR_X86_J) emit(p, 2, 0xd5f7);
    if (undefined_flags(&in, count)) { /* PUSHFD; AND [ESP], mask; POPFD */
        emit_word(p, 4, 0x2424819c, ~undefined_flags(&in, count));
        emit(p, 1, 0x9d);
    }
    return in.op;
}

/* Gives the offset of its exit. */
static uint32_t generate(program *p, uint32_t *uses) {
    for (uint32_t i = 0; i < DATA_SIZE; i += 4) gr_x86_put(p->code + DATA + i, 4, draw_value(&p->random));
    emit_move(p, GR_ESP, GR_X86_STACK + GR_X86_STACK_SIZE / 2);
    emit(p, 3, 0x9d006a); /* PUSH 0; POPFD */
    for (uint32_t reg = 0; reg < 8; reg++)
        if (reg != GR_ESP) emit_move(p, reg, draw_value(&p->random));
    for (uint32_t done = 0, length = 1 + rng_below(&p->random, LENGTH); done < length;) {
        uint32_t op = try_instruction(p);
        uses[op]++;
        done += op != GR_X86_UNKNOWN;
    }
    for (uint32_t reg = 0; reg < 8; reg++) emit_word(p, 2, 0x0589 | reg << 11, RESULTS + 4 * reg);
    emit_word(p, 3, 0x058f9c, RESULTS + 32); /* PUSHFD; POP [address] */
    uint32_t end = p->at;
    emit_word(p, 1, 0x68, BASE);
    emit_word(p, 1, 0x68, BASE + THUNK);
    emit(p, 1, 0xc3);
    gr_x86_put(p->code + THUNK, 2, 0x25ff);
    return end;
}

static void require(uc_err error) {
    if (error == UC_ERR_OK) return;
    fprintf(stderr, "Unicorn: %s\n", uc_strerror(error));
    exit(2);
}

static uc_err run_peer(const program *p, uint32_t end, uint8_t *memory) {
    uc_engine *engine;
    require(uc_open(UC_ARCH_X86, UC_MODE_32, &engine));
    require(uc_mem_map(engine, BASE, SIZE, UC_PROT_ALL));
    require(uc_mem_map(engine, GR_X86_STACK, PAGE, UC_PROT_ALL));
    require(uc_mem_write(engine, BASE, p->code, SIZE));
    uc_err result = uc_emu_start(engine, BASE, BASE + end, 0, 0);
    require(uc_mem_read(engine, BASE, memory, SIZE));
    require(uc_close(engine));
    return result;
}

static void print_instruction(void *user, uint32_t offset, uint32_t size, const char *text) {
    (void)size;
    fprintf(user, "  %04X  %s\n", offset, text);
}

static bool agree(uint32_t seed, uint32_t *uses, uint32_t *faults) {
    program p = {.random = {seed}};
    uint32_t end = generate(&p, uses), resume;
    uint8_t ours[sizeof p.code], theirs[SIZE];
    memcpy(ours, p.code, sizeof ours);
    gr_sh_module module = {"random", p.code, SIZE, BASE, &(gr_sh_import){"do_start_interp", THUNK}, NULL, 1, 0};
    gr_x86_job job = {.module = &module, .code = ours, .values = &(int32_t){0}};
    gr_error error = {0};
    gr_status status = gr_x86_run(&job, 0, &resume, &error);
    uc_err result = run_peer(&p, end, theirs);
    *faults += status != GR_OK;
    if (result == (status == GR_OK ? UC_ERR_OK : UC_ERR_EXCEPTION) && memcmp(ours, theirs, SIZE) == 0) return true;
    printf("program %u differs. Ours: %s. Unicorn: %s\n", seed, status ? error.message : "OK", uc_strerror(result));
    for (uint32_t at = 0; at < SIZE; at += 4)
        if (memcmp(ours + at, theirs + at, 4) != 0)
            printf("  at %04X: %08X, not %08X\n", at, gr_le32(ours + at), gr_le32(theirs + at));
    gr_x86_explore(&module, 0, &(gr_x86_visitor){.instruction = print_instruction, .user = stdout});
    return false;
}

int main(int argc, char **argv) {
    uint32_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1, first = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;
    uint32_t uses[GR_X86_OP_COUNT] = {0}, faults = 0, instructions = 0, kinds = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!agree(first + i, uses, &faults)) return 1;
    for (uint32_t op = GR_X86_UNKNOWN + 1; op < GR_X86_OP_COUNT; op++) {
        instructions += uses[op];
        kinds += uses[op] > 0;
    }
    printf(
        "%u programs agree with Unicorn: %u random instructions, of %u of our %d kinds; %u end in a division fault\n",
        count, instructions, kinds, GR_X86_OP_COUNT - 1, faults);
    return 0;
}
