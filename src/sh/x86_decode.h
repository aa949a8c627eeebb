/* Instructions of 32-bit x86 in decoded form, for the interpreter and the explorer. */
#ifndef GR_SH_X86_DECODE_H
#define GR_SH_X86_DECODE_H

#include "base/bytes.h"
#include "sh/module.h"

/* The first two lines are in the order of their encodings. */
// clang-format off
#define GR_X86_OPS(X) \
    X(ADD) X(OR) X(ADC) X(SBB) X(AND) X(SUB) X(XOR) X(CMP) \
    X(ROL) X(ROR) X(RCL) X(RCR) X(SHL) X(SHR) X(SAL) X(SAR) \
    X(TEST) X(INC) X(DEC) X(NOT) X(NEG) X(SHLD) X(SHRD) X(MUL) X(IMUL) X(DIV) X(IDIV) \
    X(BT) X(BTS) X(BTR) X(BTC) X(BSF) X(BSR) X(BSWAP) \
    X(MOV) X(MOVZX) X(MOVSX) X(CMOV) X(SET) X(LEA) X(XCHG) X(XLAT) X(CWDE) X(CDQ) X(NOP) \
    X(PUSH) X(POP) X(PUSHA) X(POPA) X(PUSHF) X(POPF) X(LEAVE) X(LAHF) X(SAHF) X(CLC) X(STC) X(CMC) X(CLD) X(STD) \
    X(MOVS) X(CMPS) X(STOS) X(LODS) X(SCAS) X(J) X(JECXZ) X(LOOP) X(LOOPE) X(LOOPNE) X(JMP) X(CALL) X(RET)
// clang-format on

#define GR_X86_ENUMERATOR(name) GR_X86_##name,
typedef enum gr_x86_op { GR_X86_UNKNOWN, GR_X86_OPS(GR_X86_ENUMERATOR) GR_X86_OP_COUNT } gr_x86_op;

enum { GR_EAX, GR_ECX, GR_EDX, GR_EBX, GR_ESP, GR_EBP, GR_ESI, GR_EDI, GR_X86_NO_REGISTER };
enum { GR_X86_ABSENT, GR_X86_REGISTER, GR_X86_MEMORY, GR_X86_IMMEDIATE };
enum { GR_X86_REPNE = 0xf2, GR_X86_REP = 0xf3 };

typedef struct gr_x86_operand {
    uint8_t kind;
    uint8_t size; /* bytes */
    uint8_t reg;  /* as encoded: with a size of 1, 4 to 7 are AH to BH */
} gr_x86_operand;

/* It has at most one operand in memory, and one immediate. */
typedef struct gr_x86_instruction {
    uint8_t op;
    uint8_t length;
    uint8_t size;      /* of the operation, in bytes */
    uint8_t condition; /* of J, SET and CMOV */
    uint8_t repeat;    /* the prefix, or 0 */
    uint8_t base, index, scale;
    uint8_t displacement_at, immediate_at; /* where a 32-bit one lies in the instruction, or 0 */
    gr_x86_operand a, b, c;
    uint32_t displacement;
    uint32_t immediate; /* cut to its operand's size; of a branch, the target's address */
} gr_x86_instruction;

/* `code` is the module's or a copy, and `offset` lies in it. What is unknown or runs past the end gives
 * GR_X86_UNKNOWN, with the length of the bytes that show it. */
void gr_x86_decode(const gr_sh_module *module, const uint8_t *code, uint32_t offset, gr_x86_instruction *instruction);

enum { GR_X86_TEXT_SIZE = 160 };

/* In Intel's syntax, with imports by name and other addresses as offsets in the code. */
void gr_x86_format(const gr_sh_module *module, const uint8_t *code, uint32_t offset,
                   const gr_x86_instruction *instruction, char text[GR_X86_TEXT_SIZE]);

GR_INLINE uint32_t gr_x86_mask(uint32_t size) { return UINT32_MAX >> (32 - 8 * size); }

GR_INLINE int32_t gr_x86_signed(uint32_t value, uint32_t size) {
    return (int32_t)(value << (32 - 8 * size)) >> (32 - 8 * size);
}

GR_INLINE uint32_t gr_x86_get(const uint8_t *bytes, uint32_t size) {
    return size == 1 ? bytes[0] : size == 2 ? gr_le16(bytes) : gr_le32(bytes);
}

#endif
