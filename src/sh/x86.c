#include "sh/x86.h"

#include "sh/x86_alu.h"
#include "sh/x86_cpu.h"
#include "sh/x86_imports.h"

GR_INLINE uint32_t get_register(const gr_x86_cpu *cpu, uint32_t reg, uint32_t size) {
    if (size == 1) return cpu->r[reg & 3] >> 2 * (reg & 4) & 255;
    return cpu->r[reg] & gr_x86_mask(size);
}

GR_INLINE void set_register(gr_x86_cpu *cpu, uint32_t reg, uint32_t size, uint32_t value) {
    uint32_t shift = size == 1 ? 2 * (reg & 4) : 0, mask = gr_x86_mask(size) << shift;
    uint32_t *whole = &cpu->r[size == 1 ? reg & 3 : reg];
    *whole = (*whole & ~mask) | (value << shift & mask);
}

GR_INLINE uint32_t get(gr_x86_cpu *cpu, const gr_x86_instruction *in, const gr_x86_operand *operand) {
    if (operand->kind == GR_X86_IMMEDIATE) return in->immediate;
    if (operand->kind == GR_X86_REGISTER) return get_register(cpu, operand->reg, operand->size);
    return gr_x86_load(cpu, cpu->address, operand->size);
}

GR_INLINE void set(gr_x86_cpu *cpu, const gr_x86_operand *operand, uint32_t value) {
    if (operand->kind == GR_X86_REGISTER)
        set_register(cpu, operand->reg, operand->size, value);
    else
        gr_x86_store(cpu, cpu->address, operand->size, value);
}

/* Every block pushes and pops to leave, so those skip the search for the address's owner. */
GR_INLINE void push(gr_x86_cpu *cpu, uint32_t size, uint32_t value) {
    uint32_t at = (cpu->r[GR_ESP] -= size) - GR_X86_STACK;
    if (at <= GR_X86_STACK_SIZE - size && at + size >= cpu->stack_from) {
        gr_x86_put(cpu->stack + at, size, value);
        cpu->stack_from = gr_min_u32(cpu->stack_from, at);
    } else {
        gr_x86_store(cpu, cpu->r[GR_ESP], size, value);
    }
}

GR_INLINE uint32_t pop(gr_x86_cpu *cpu, uint32_t size) {
    uint32_t address = cpu->r[GR_ESP], at = address - GR_X86_STACK;
    cpu->r[GR_ESP] += size;
    if (size == 4 && at <= GR_X86_STACK_SIZE - 4 && at >= cpu->stack_from) return gr_le32(cpu->stack + at);
    return gr_x86_load(cpu, address, size);
}

GR_INLINE void count_step(gr_x86_cpu *cpu) {
    if (++cpu->job->steps > GR_X86_MAX_STEPS)
        gr_x86_fault(cpu, GR_ERR_LIMIT, "it passes the limit of %d steps; an endless loop?", GR_X86_MAX_STEPS);
}

GR_INLINE uint32_t find_function(const gr_sh_module *module, uint32_t address) {
    uint32_t import = (address - GR_X86_WINDOWS) / GR_X86_WINDOW_SIZE;
    if (address >= GR_X86_WINDOWS && address % GR_X86_WINDOW_SIZE == 0 && import < module->import_count) return import;
    return gr_x86_import_at(module, address - module->base);
}

/* An import runs at once, and then returns to the address on top of the stack, which may be another import. */
static void jump(gr_x86_cpu *cpu, uint32_t address) {
    const gr_sh_module *module = cpu->module;
    gr_x86_role role = GR_X86_INPUT;
    while (role == GR_X86_INPUT && !cpu->stopped) {
        uint32_t import = find_function(module, address);
        if (import == GR_X86_NO_IMPORT) break;
        const char *name = module->imports[import].name;
        role = gr_x86_role_of(name);
        if (role == GR_X86_ABORT) gr_x86_fault(cpu, GR_ERR_CORRUPT, "it calls %s, which would end the game", name);
        address = pop(cpu, 4);
        if (role != GR_X86_INPUT) break;
        cpu->r[GR_EAX] = (uint32_t)cpu->job->values[import];
        cpu->r[GR_ESP] += gr_x86_popped_bytes(name);
        count_step(cpu);
    }
    cpu->next = address - module->base;
    if (cpu->next >= module->size)
        gr_x86_fault(cpu, GR_ERR_UNSUPPORTED,
                     "it %s address 0x%08" PRIx32 ", outside the shape; fixed addresses in the game are not supported",
                     role == GR_X86_RESUME ? "resumes at" : "jumps to", address);
    if (role == GR_X86_RESUME) cpu->stopped = true;
}

static void loop(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    bool again = in->op == GR_X86_LOOP || (in->op == GR_X86_LOOPE) == ((cpu->flags & GR_ZF) != 0);
    if (--cpu->r[GR_ECX] && again) jump(cpu, in->immediate);
}

/* ADD to CMP, and TEST. */
GR_INLINE void combine(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    uint32_t a = get(cpu, in, &in->a), b = get(cpu, in, &in->b), *flags = &cpu->flags, result;
    uint32_t carry = in->op == GR_X86_ADC || in->op == GR_X86_SBB ? *flags & GR_CF : 0;
    switch (in->op) {
    case GR_X86_OR: result = gr_x86_logic(flags, a | b, in->size); break;
    case GR_X86_XOR: result = gr_x86_logic(flags, a ^ b, in->size); break;
    case GR_X86_AND:
    case GR_X86_TEST: result = gr_x86_logic(flags, a & b, in->size); break;
    case GR_X86_ADD:
    case GR_X86_ADC: result = gr_x86_sum(flags, a, b, carry, false, in->size); break;
    default: result = gr_x86_sum(flags, a, b, carry, true, in->size); break;
    }
    if (in->op != GR_X86_CMP && in->op != GR_X86_TEST) set(cpu, &in->a, result);
}

static void step_by_one(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    uint32_t before = cpu->flags;
    set(cpu, &in->a, gr_x86_sum(&cpu->flags, get(cpu, in, &in->a), 1, 0, in->op == GR_X86_DEC, in->size));
    gr_x86_set_flags(&cpu->flags, GR_CF, before);
}

static void shift(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    uint32_t fill = in->c.kind ? get(cpu, in, &in->b) : 0, count = get(cpu, in, in->c.kind ? &in->c : &in->b);
    set(cpu, &in->a, gr_x86_shift(&cpu->flags, in->op, get(cpu, in, &in->a), fill, count, in->size));
}

/* The register that holds the upper half of a product or dividend: AH, DX or EDX. */
static uint32_t upper_half(uint32_t size) { return size == 1 ? 4 : GR_EDX; }

static void multiply(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    uint32_t size = in->size, a = get(cpu, in, in->c.kind ? &in->c : &in->a);
    uint32_t b = in->b.kind ? get(cpu, in, &in->b) : get_register(cpu, GR_EAX, size);
    uint64_t product = gr_x86_multiply(&cpu->flags, in->op == GR_X86_IMUL, a, b, size);
    set_register(cpu, in->b.kind ? in->a.reg : GR_EAX, size, (uint32_t)product);
    if (!in->b.kind) set_register(cpu, upper_half(size), size, (uint32_t)(product >> 8 * size));
}

static void divide(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    uint32_t size = in->size, divisor = get(cpu, in, &in->a), quotient, remainder;
    uint64_t dividend =
        (uint64_t)get_register(cpu, upper_half(size), size) << 8 * size | get_register(cpu, GR_EAX, size);
    if (divisor == 0) {
        gr_x86_fault(cpu, GR_ERR_CORRUPT, "it divides by zero");
    } else if (!gr_x86_divide(in->op == GR_X86_IDIV, dividend, divisor, size, &quotient, &remainder)) {
        gr_x86_fault(cpu, GR_ERR_CORRUPT, "a quotient does not fit in %" PRIu32 " bits", 8 * size);
    } else {
        set_register(cpu, GR_EAX, size, quotient);
        set_register(cpu, upper_half(size), size, remainder);
    }
}

/* A bit's number in a register is signed, and reaches beyond an operand in memory. */
static void test_bit(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    uint32_t number = get(cpu, in, &in->b), bit = 1u << (number & (8u * in->size - 1));
    if (in->b.kind == GR_X86_REGISTER)
        cpu->address += (uint32_t)(gr_x86_signed(number, in->size) >> 3) & ~(in->size - 1u);
    uint32_t value = get(cpu, in, &in->a);
    gr_x86_set_flags(&cpu->flags, GR_CF, (value & bit) != 0);
    if (in->op != GR_X86_BT)
        set(cpu, &in->a, in->op == GR_X86_BTS ? value | bit : in->op == GR_X86_BTR ? value & ~bit : value ^ bit);
}

static void scan_bits(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    uint32_t value = get(cpu, in, &in->b);
    gr_x86_set_flags(&cpu->flags, GR_ZF, value ? 0 : GR_ZF);
    if (value) set(cpu, &in->a, (uint32_t)(in->op == GR_X86_BSF ? __builtin_ctz(value) : 31 - __builtin_clz(value)));
}

static void string_once(gr_x86_cpu *cpu, gr_x86_op op, uint32_t size) {
    uint32_t stride = cpu->flags & GR_DF ? -size : size, value = get_register(cpu, GR_EAX, size);
    if (op != GR_X86_STOS && op != GR_X86_SCAS) {
        value = gr_x86_load(cpu, cpu->r[GR_ESI], size);
        cpu->r[GR_ESI] += stride;
    }
    if (op == GR_X86_LODS) {
        set_register(cpu, GR_EAX, size, value);
        return;
    }
    if (op == GR_X86_MOVS || op == GR_X86_STOS)
        gr_x86_store(cpu, cpu->r[GR_EDI], size, value);
    else
        gr_x86_sum(&cpu->flags, value, gr_x86_load(cpu, cpu->r[GR_EDI], size), 0, true, size);
    cpu->r[GR_EDI] += stride;
}

static void string(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    bool compares = in->op == GR_X86_CMPS || in->op == GR_X86_SCAS;
    if (!in->repeat) string_once(cpu, in->op, in->size);
    while (in->repeat && cpu->r[GR_ECX] && !cpu->stopped) {
        string_once(cpu, in->op, in->size);
        count_step(cpu);
        cpu->r[GR_ECX]--;
        if (compares && (in->repeat == GR_X86_REP) != ((cpu->flags & GR_ZF) != 0)) break;
    }
}

static void push_all(gr_x86_cpu *cpu, uint32_t size) {
    uint32_t before = cpu->r[GR_ESP];
    for (uint32_t reg = 0; reg < 8; reg++) push(cpu, size, reg == GR_ESP ? before : cpu->r[reg]);
}

static void pop_all(gr_x86_cpu *cpu, uint32_t size) {
    for (uint32_t reg = 8; reg-- > 0;) {
        uint32_t value = pop(cpu, size);
        if (reg != GR_ESP) set_register(cpu, reg, size, value);
    }
}

/* An address that uses ESP sees it after the pop. */
GR_INLINE void pop_into(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    if (in->base == GR_ESP) cpu->address += in->size;
    set(cpu, &in->a, pop(cpu, in->size));
}

static void exchange(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    uint32_t a = get(cpu, in, &in->a);
    set(cpu, &in->a, get(cpu, in, &in->b));
    set(cpu, &in->b, a);
}

static void refuse(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    char text[GR_X86_TEXT_SIZE];
    gr_x86_format(cpu->module, cpu->job->code, cpu->offset, in, text);
    gr_x86_fault(cpu, GR_ERR_UNSUPPORTED, "%s", text);
}

/* Kept apart so that the loop over the common instructions stays small. */
static __attribute__((noinline)) void execute_rare(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    enum { RESERVED = 2 };
    uint32_t size = in->size, *r = cpu->r, *flags = &cpu->flags, value;
    switch (in->op) {
    case GR_X86_INC:
    case GR_X86_DEC: step_by_one(cpu, in); break;
    case GR_X86_NOT: set(cpu, &in->a, ~get(cpu, in, &in->a)); break;
    case GR_X86_NEG: set(cpu, &in->a, gr_x86_sum(flags, 0, get(cpu, in, &in->a), 0, true, size)); break;
    case GR_X86_MUL:
    case GR_X86_IMUL: multiply(cpu, in); break;
    case GR_X86_DIV:
    case GR_X86_IDIV: divide(cpu, in); break;
    case GR_X86_BT:
    case GR_X86_BTS:
    case GR_X86_BTR:
    case GR_X86_BTC: test_bit(cpu, in); break;
    case GR_X86_BSF:
    case GR_X86_BSR: scan_bits(cpu, in); break;
    case GR_X86_BSWAP: r[in->a.reg] = __builtin_bswap32(r[in->a.reg]); break;
    case GR_X86_MOVZX: set(cpu, &in->a, get(cpu, in, &in->b)); break;
    case GR_X86_MOVSX: set(cpu, &in->a, (uint32_t)gr_x86_signed(get(cpu, in, &in->b), in->b.size)); break;
    case GR_X86_CMOV:
        value = get(cpu, in, &in->b);
        if (gr_x86_holds(*flags, in->condition)) set(cpu, &in->a, value);
        break;
    case GR_X86_SET: set(cpu, &in->a, gr_x86_holds(*flags, in->condition)); break;
    case GR_X86_LEA: set(cpu, &in->a, cpu->address); break;
    case GR_X86_XCHG: exchange(cpu, in); break;
    case GR_X86_XLAT: set_register(cpu, GR_EAX, 1, gr_x86_load(cpu, r[GR_EBX] + (r[GR_EAX] & 255), 1)); break;
    case GR_X86_CWDE: set_register(cpu, GR_EAX, size, (uint32_t)gr_x86_signed(r[GR_EAX], size / 2)); break;
    case GR_X86_CDQ: set_register(cpu, GR_EDX, size, -gr_x86_top_bit(r[GR_EAX], size)); break;
    case GR_X86_NOP: break;
    case GR_X86_PUSHA: push_all(cpu, size); break;
    case GR_X86_POPA: pop_all(cpu, size); break;
    case GR_X86_PUSHF: push(cpu, size, *flags | RESERVED); break;
    case GR_X86_POPF: *flags = pop(cpu, size) & (GR_X86_STATUS | GR_DF); break;
    case GR_X86_LEAVE:
        r[GR_ESP] = r[GR_EBP];
        r[GR_EBP] = pop(cpu, 4);
        break;
    case GR_X86_LAHF: set_register(cpu, upper_half(1), 1, *flags | RESERVED); break;
    case GR_X86_SAHF: gr_x86_set_flags(flags, GR_X86_STATUS & 255, r[GR_EAX] >> 8); break;
    case GR_X86_CLC: gr_x86_set_flags(flags, GR_CF, 0); break;
    case GR_X86_STC: *flags |= GR_CF; break;
    case GR_X86_CMC: *flags ^= GR_CF; break;
    case GR_X86_CLD: gr_x86_set_flags(flags, GR_DF, 0); break;
    case GR_X86_STD: *flags |= GR_DF; break;
    case GR_X86_MOVS:
    case GR_X86_CMPS:
    case GR_X86_STOS:
    case GR_X86_LODS:
    case GR_X86_SCAS: string(cpu, in); break;
    case GR_X86_JECXZ:
        if (r[GR_ECX] == 0) jump(cpu, in->immediate);
        break;
    case GR_X86_LOOP:
    case GR_X86_LOOPE:
    case GR_X86_LOOPNE: loop(cpu, in); break;
    default: refuse(cpu, in); break;
    }
}

GR_INLINE void execute(gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    uint32_t op = in->op;
    if (op == GR_X86_PUSH) {
        push(cpu, in->size, get(cpu, in, &in->a));
    } else if (op == GR_X86_RET) {
        uint32_t target = pop(cpu, 4);
        cpu->r[GR_ESP] += in->immediate;
        jump(cpu, target);
    } else if ((op >= GR_X86_ADD && op <= GR_X86_CMP) || op == GR_X86_TEST) {
        combine(cpu, in);
    } else if (op == GR_X86_J) {
        if (gr_x86_holds(cpu->flags, in->condition)) jump(cpu, in->immediate);
    } else if (op == GR_X86_MOV) {
        bool pointer = in->immediate_at != 0;
        set(cpu, &in->a, pointer ? gr_x86_pointer(cpu, in->immediate_at, in->immediate) : get(cpu, in, &in->b));
    } else if (op == GR_X86_CALL || op == GR_X86_JMP) {
        uint32_t target = get(cpu, in, &in->a);
        if (op == GR_X86_CALL) push(cpu, 4, cpu->module->base + cpu->next);
        jump(cpu, target);
    } else if (op == GR_X86_POP) {
        pop_into(cpu, in);
    } else if ((op >= GR_X86_ROL && op <= GR_X86_SAR) || op == GR_X86_SHLD || op == GR_X86_SHRD) {
        shift(cpu, in);
    } else {
        execute_rare(cpu, in);
    }
}

GR_INLINE uint32_t operand_address(const gr_x86_cpu *cpu, const gr_x86_instruction *in) {
    uint32_t displacement = in->displacement;
    if (in->displacement_at &&
        (in->base != GR_X86_NO_REGISTER || in->index != GR_X86_NO_REGISTER || in->op == GR_X86_LEA))
        displacement = gr_x86_pointer(cpu, in->displacement_at, displacement);
    return cpu->r[in->base] + (cpu->r[in->index] << in->scale) + displacement;
}

/* ESI is the game's pointer into the bytecode. What the other registers hold there is unknown; here they are 0. */
gr_status gr_x86_run(gr_x86_job *job, uint32_t start, uint32_t *resume, gr_error *error) {
    const gr_sh_module *module = job->module;
    uint8_t stack[GR_X86_STACK_SIZE];
    gr_x86_cpu cpu = {
        .r = {[GR_ESP] = GR_X86_STACK + GR_X86_STACK_SIZE, [GR_ESI] = module->base + start},
        .next = start,
        .job = job,
        .module = module,
        .error = error,
        .stack_from = GR_X86_STACK_SIZE,
        .stack = stack,
    };
    while (!cpu.stopped) {
        cpu.offset = cpu.next;
        if (cpu.offset >= module->size) gr_x86_fault(&cpu, GR_ERR_CORRUPT, "it runs off the end of the code");
        count_step(&cpu);
        if (cpu.stopped) break;
        gr_x86_instruction in;
        gr_x86_decode(module, job->code, cpu.offset, &in);
        cpu.next = cpu.offset + in.length;
        cpu.address = operand_address(&cpu, &in);
        execute(&cpu, &in);
    }
    if (cpu.status == GR_OK) *resume = cpu.next;
    return cpu.status;
}
