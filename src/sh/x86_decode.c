#include "sh/x86_decode.h"

/* Operands, after Intel's opcode map: E is a register or memory and G a register, both from the ModRM byte; M is an E
 * in memory; Z is a register in the opcode; O is an address; I is an immediate, IS a signed byte and J a branch's
 * distance. B and W fix a byte or a word; the rest have the operation's size. Those from E on need ModRM. */
enum { NONE, ACC, CL, ONE, Z, O, I, IS, IB, IW, JB, J, E, EB, EW, M, G };

/* Opcodes whose operation is chosen by the middle of the ModRM byte. */
enum { ALU = GR_X86_OP_COUNT, SHIFT, UNARY, STEP_BYTE, STEP, BIT, MOVE, POP_TO };

typedef struct form {
    uint8_t op;
    bool bytewise;
    uint8_t a, b, c;
} form;

// clang-format off
#define V(name, ...) {.op = GR_X86_##name, .a = __VA_ARGS__}
#define B(name, ...) {.op = GR_X86_##name, .bytewise = true, .a = __VA_ARGS__}
#define PAIR(op, ...) B(op, __VA_ARGS__), V(op, __VA_ARGS__)
#define GROUP(group, bytewise, a, b) {group, bytewise, a, b, NONE}
#define SIX(op) PAIR(op, E, G), PAIR(op, G, E), PAIR(op, ACC, I)
#define EIGHT(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define SIXTEEN(...) EIGHT(__VA_ARGS__), EIGHT(__VA_ARGS__)

static const form plain_forms[256] = {
    [0x00] = SIX(ADD), [0x08] = SIX(OR), [0x10] = SIX(ADC), [0x18] = SIX(SBB),
    [0x20] = SIX(AND), [0x28] = SIX(SUB), [0x30] = SIX(XOR), [0x38] = SIX(CMP),
    [0x40] = EIGHT(V(INC, Z)), EIGHT(V(DEC, Z)), EIGHT(V(PUSH, Z)), EIGHT(V(POP, Z)),
    [0x60] = V(PUSHA, NONE), V(POPA, NONE),
    [0x68] = V(PUSH, I), V(IMUL, G, E, I), V(PUSH, IS), V(IMUL, G, E, IS),
    [0x70] = SIXTEEN(V(J, JB)),
    [0x80] = GROUP(ALU, true, E, I), GROUP(ALU, false, E, I), GROUP(ALU, true, E, I), GROUP(ALU, false, E, IS),
    [0x84] = PAIR(TEST, E, G), PAIR(XCHG, E, G), PAIR(MOV, E, G), PAIR(MOV, G, E),
    [0x8d] = V(LEA, G, M), [0x8f] = GROUP(POP_TO, false, E, NONE),
    [0x90] = V(NOP, NONE), V(XCHG, ACC, Z), V(XCHG, ACC, Z), V(XCHG, ACC, Z),
    [0x94] = V(XCHG, ACC, Z), V(XCHG, ACC, Z), V(XCHG, ACC, Z), V(XCHG, ACC, Z),
    [0x98] = V(CWDE, NONE), V(CDQ, NONE), [0x9c] = V(PUSHF, NONE), V(POPF, NONE), V(SAHF, NONE), V(LAHF, NONE),
    [0xa0] = PAIR(MOV, ACC, O), PAIR(MOV, O, ACC), PAIR(MOVS, NONE), PAIR(CMPS, NONE),
    [0xa8] = PAIR(TEST, ACC, I), PAIR(STOS, NONE), PAIR(LODS, NONE), PAIR(SCAS, NONE),
    [0xb0] = EIGHT(B(MOV, Z, I)), EIGHT(V(MOV, Z, I)),
    [0xc0] = GROUP(SHIFT, true, E, IB), GROUP(SHIFT, false, E, IB), V(RET, IW), V(RET, NONE),
    [0xc6] = GROUP(MOVE, true, E, I), GROUP(MOVE, false, E, I), [0xc9] = V(LEAVE, NONE),
    [0xd0] = GROUP(SHIFT, true, E, ONE), GROUP(SHIFT, false, E, ONE),
    [0xd2] = GROUP(SHIFT, true, E, CL), GROUP(SHIFT, false, E, CL), [0xd7] = B(XLAT, NONE),
    [0xe0] = V(LOOPNE, JB), V(LOOPE, JB), V(LOOP, JB), V(JECXZ, JB),
    [0xe8] = V(CALL, J), V(JMP, J), [0xeb] = V(JMP, JB),
    [0xf5] = V(CMC, NONE), GROUP(UNARY, true, E, NONE), GROUP(UNARY, false, E, NONE), V(CLC, NONE), V(STC, NONE),
    [0xfc] = V(CLD, NONE), V(STD, NONE), GROUP(STEP_BYTE, true, E, NONE), GROUP(STEP, false, E, NONE),
};

/* After 0F. */
static const form escaped_forms[256] = {
    [0x40] = SIXTEEN(V(CMOV, G, E)),
    [0x80] = SIXTEEN(V(J, J)), SIXTEEN(B(SET, E)),
    [0xa3] = V(BT, E, G), V(SHLD, E, G, IB), V(SHLD, E, G, CL),
    [0xab] = V(BTS, E, G), V(SHRD, E, G, IB), V(SHRD, E, G, CL), [0xaf] = V(IMUL, G, E),
    [0xb3] = V(BTR, E, G), [0xb6] = V(MOVZX, G, EB), V(MOVZX, G, EW),
    [0xba] = GROUP(BIT, false, E, IB), V(BTC, E, G), V(BSF, G, E), V(BSR, G, E), V(MOVSX, G, EB), V(MOVSX, G, EW),
    [0xc8] = EIGHT(V(BSWAP, Z)),
};

static const uint8_t groups[][8] = {
    [0] = {GR_X86_ADD, GR_X86_OR, GR_X86_ADC, GR_X86_SBB, GR_X86_AND, GR_X86_SUB, GR_X86_XOR, GR_X86_CMP},
    [SHIFT - ALU] = {GR_X86_ROL, GR_X86_ROR, GR_X86_RCL, GR_X86_RCR, GR_X86_SHL, GR_X86_SHR, GR_X86_SAL, GR_X86_SAR},
    [UNARY - ALU] = {GR_X86_TEST, 0, GR_X86_NOT, GR_X86_NEG, GR_X86_MUL, GR_X86_IMUL, GR_X86_DIV, GR_X86_IDIV},
    [STEP_BYTE - ALU] = {GR_X86_INC, GR_X86_DEC},
    [STEP - ALU] = {GR_X86_INC, GR_X86_DEC, GR_X86_CALL, 0, GR_X86_JMP, 0, GR_X86_PUSH},
    [BIT - ALU] = {[4] = GR_X86_BT, GR_X86_BTS, GR_X86_BTR, GR_X86_BTC},
    [MOVE - ALU] = {GR_X86_MOV},
    [POP_TO - ALU] = {GR_X86_POP},
};
// clang-format on

/* The segments that these name all span the same memory. FS, GS, LOCK and 16-bit addressing stay unknown. */
enum { SEGMENT = 1, NARROW, REPEAT, MAX_PREFIXES = 4 };
static const uint8_t prefixes[256] = {[0x26] = SEGMENT, [0x2e] = SEGMENT,        [0x36] = SEGMENT,     [0x3e] = SEGMENT,
                                      [0x66] = NARROW,  [GR_X86_REPNE] = REPEAT, [GR_X86_REP] = REPEAT};

/* Reading past the end is safe, since no instruction is as long as the code's slack. */
typedef struct reader {
    const uint8_t *bytes;
    uint32_t at;
    uint32_t address; /* of `bytes` */
    uint8_t opcode, modrm, size;
} reader;

GR_INLINE uint32_t take(reader *r, uint32_t size) {
    r->at += size;
    return gr_x86_get(r->bytes + r->at - size, size);
}

GR_INLINE uint32_t take_signed_byte(reader *r) { return (uint32_t)(int8_t)take(r, 1); }

GR_INLINE void take_displacement(reader *r, gr_x86_instruction *in) {
    in->displacement_at = (uint8_t)r->at;
    in->displacement = take(r, 4);
}

GR_INLINE void take_address(reader *r, gr_x86_instruction *in) {
    uint32_t mode = r->modrm >> 6, base = r->modrm & 7u;
    if (base == GR_ESP) {
        uint32_t sib = take(r, 1), index = sib >> 3 & 7;
        base = sib & 7;
        in->scale = (uint8_t)(sib >> 6);
        if (index != GR_ESP) in->index = (uint8_t)index;
    }
    bool absolute = mode == 0 && base == GR_EBP;
    if (!absolute) in->base = (uint8_t)base;
    if (mode == 1) in->displacement = take_signed_byte(r);
    if (mode == 2 || absolute) take_displacement(r, in);
}

GR_INLINE gr_x86_operand in_register(uint32_t reg, uint8_t size) {
    return (gr_x86_operand){GR_X86_REGISTER, size, (uint8_t)(reg & 7)};
}

GR_INLINE gr_x86_operand immediate(gr_x86_instruction *in, uint32_t value, uint8_t size) {
    in->immediate = value;
    return (gr_x86_operand){GR_X86_IMMEDIATE, size, 0};
}

GR_INLINE gr_x86_operand branch(const reader *r, gr_x86_instruction *in, uint32_t distance) {
    return immediate(in, r->address + r->at + distance, 4);
}

GR_INLINE gr_x86_operand register_or_memory(const reader *r, uint8_t size) {
    return r->modrm >= 0xc0 ? in_register(r->modrm, size) : (gr_x86_operand){GR_X86_MEMORY, size, 0};
}

GR_INLINE gr_x86_operand take_operand(reader *r, gr_x86_instruction *in, uint8_t kind) {
    switch (kind) {
    case ACC: return in_register(GR_EAX, r->size);
    case CL: return in_register(GR_ECX, 1);
    case Z: return in_register(r->opcode, r->size);
    case G: return in_register(r->modrm >> 3u, r->size);
    case ONE: return immediate(in, 1, 1);
    case O: take_displacement(r, in); return (gr_x86_operand){GR_X86_MEMORY, r->size, 0};
    case I:
        if (r->size == 4) in->immediate_at = (uint8_t)r->at;
        return immediate(in, take(r, r->size), r->size);
    case IS: return immediate(in, take_signed_byte(r) & gr_x86_mask(r->size), r->size);
    case IB: return immediate(in, take(r, 1), 1);
    case IW: return immediate(in, take(r, 2), 2);
    case JB: return branch(r, in, take_signed_byte(r));
    case J: return branch(r, in, take(r, 4));
    case EB: return register_or_memory(r, 1);
    case EW: return register_or_memory(r, 2);
    default: return register_or_memory(r, r->size);
    }
}

/* A 16-bit branch or frame would cut a pointer, and F3 turns BSF and BSR into other instructions on later CPUs. */
static bool takes_prefixes(uint32_t op, uint32_t size, uint32_t repeat) {
    if (size == 2 && (op >= GR_X86_J || op == GR_X86_LEAVE || op == GR_X86_BSWAP)) return false;
    return !repeat || (op >= GR_X86_MOVS && op <= GR_X86_SCAS) || op == GR_X86_RET || op == GR_X86_NOP;
}

void gr_x86_decode(const gr_sh_module *module, const uint8_t *code, uint32_t offset, gr_x86_instruction *in) {
    reader r = {.bytes = code + offset, .address = module->base + offset, .size = 4};
    uint32_t left = module->size - offset;
    *in = (gr_x86_instruction){.base = GR_X86_NO_REGISTER, .index = GR_X86_NO_REGISTER};
    for (r.opcode = (uint8_t)take(&r, 1); prefixes[r.opcode] && r.at <= MAX_PREFIXES; r.opcode = (uint8_t)take(&r, 1)) {
        if (prefixes[r.opcode] == NARROW) r.size = 2;
        if (prefixes[r.opcode] == REPEAT) in->repeat = r.opcode;
    }
    bool prefixed = r.at > 1;
    form f = plain_forms[r.opcode];
    if (r.opcode == 0x0f) {
        r.opcode = (uint8_t)take(&r, 1);
        f = escaped_forms[r.opcode];
    }
    if (f.bytewise) r.size = 1;
    if (f.a >= E) {
        r.modrm = (uint8_t)take(&r, 1);
        if (f.op >= ALU) {
            f.op = groups[f.op - ALU][r.modrm >> 3 & 7];
            if (f.op == GR_X86_TEST) f.b = I;
        }
        if (r.modrm < 0xc0)
            take_address(&r, in);
        else if (f.b == M)
            f.op = GR_X86_UNKNOWN;
    }
    if (f.a) in->a = take_operand(&r, in, f.a);
    if (f.b) in->b = take_operand(&r, in, f.b);
    if (f.c) in->c = take_operand(&r, in, f.c);
    bool known = r.at <= left && (!prefixed || takes_prefixes(f.op, r.size, in->repeat));
    in->op = known ? f.op : GR_X86_UNKNOWN;
    in->length = (uint8_t)gr_min_u32(r.at, left);
    in->size = r.size;
    in->condition = r.opcode & 15;
}
