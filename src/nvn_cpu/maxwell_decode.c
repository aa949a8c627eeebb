#include "nvn_cpu/maxwell_decode.h"

#include "base/util.h"

/* The top 16 bits of a word decide which instruction it is. */
typedef struct encoding {
    uint16_t value, mask;
    uint8_t op, form;
} encoding;

/* clang-format off */
#define ROW(op, form, value, mask) { value, mask, GR_SM_##op, GR_SM_FORM_##form }
#define OWN(op, value, mask) ROW(op, OWN, value, mask)
#define LONG(op, value, mask) ROW(op, IMMEDIATE32, value, mask)
/* An immediate's sign lies among the bits of the opcode. */
#define FORMS(op, with_register, with_constant, with_immediate, mask) \
    ROW(op, REGISTER, with_register, mask), ROW(op, CONSTANT, with_constant, mask), \
    ROW(op, IMMEDIATE, with_immediate, (mask) & 0xfeff)
/* The two large families of arithmetic, by the low byte of the opcode. */
#define BINARY(op, low) FORMS(op, 0x5c00 | (low), 0x4c00 | (low), 0x3800 | (low), 0xfff8)
#define COMPARE(op, low) FORMS(op, 0x5b00 | (low), 0x4b00 | (low), 0x3600 | (low), 0xfff0)
#define TERNARY(op, low) COMPARE(op, low), ROW(op, CONSTANT_C, 0x5300 | (low), 0xfff0)
#define HALF(op, with_register, with_immediate) \
    ROW(op, REGISTER, with_register, 0xfff8), ROW(op, IMMEDIATE, with_immediate, 0xfe80), \
    ROW(op, CONSTANT, (with_immediate) | 0x80, 0xfe80)

/* The first row that matches counts. */
static const encoding encodings[] = {
    /* floats */
    FORMS(FFMA, 0x5980, 0x4980, 0x3280, 0xff80), ROW(FFMA, CONSTANT_C, 0x5180, 0xff80),
    BINARY(FADD, 0x58), BINARY(FMNMX, 0x60), BINARY(FMUL, 0x68), BINARY(FCHK, 0x88), BINARY(RRO, 0x90),
    LONG(FADD32I, 0x0800, 0xfc00), LONG(FFMA32I, 0x0c00, 0xfc00), LONG(FMUL32I, 0x1e00, 0xff00),
    FORMS(FSET, 0x5800, 0x4800, 0x3000, 0xff00), COMPARE(FSETP, 0xb0), TERNARY(FCMP, 0xa0),
    OWN(MUFU, 0x5080, 0xfff8), OWN(FSWZADD, 0x50f8, 0xfff8),
    /* doubles, halves and conversions */
    BINARY(DMNMX, 0x50), BINARY(DADD, 0x70), BINARY(DMUL, 0x80), TERNARY(DFMA, 0x70), COMPARE(DSETP, 0x80),
    FORMS(DSET, 0x5900, 0x4900, 0x3200, 0xff80),
    HALF(HMUL2, 0x5d08, 0x7800), HALF(HADD2, 0x5d10, 0x7a00), HALF(HSET2, 0x5d18, 0x7c00), HALF(HSETP2, 0x5d20, 0x7e00),
    ROW(HFMA2, REGISTER, 0x5d00, 0xfff8), ROW(HFMA2, IMMEDIATE, 0x7000, 0xf880), ROW(HFMA2, CONSTANT, 0x7080, 0xf880),
    ROW(HFMA2, CONSTANT_C, 0x6080, 0xf880),
    LONG(HFMA2_32I, 0x2800, 0xfe00), LONG(HMUL2_32I, 0x2a00, 0xfe00), LONG(HADD2_32I, 0x2c00, 0xfe00),
    BINARY(F2F, 0xa8), BINARY(F2I, 0xb0), BINARY(I2F, 0xb8), BINARY(I2I, 0xe0),
    /* integers */
    BINARY(IADD, 0x10), BINARY(ISCADD, 0x18), BINARY(IMNMX, 0x20), BINARY(IMUL, 0x38),
    FORMS(IADD3, 0x5cc0, 0x4cc0, 0x38c0, 0xfff0),
    LONG(IMAD32I, 0x1000, 0xfc00), LONG(ISCADD32I, 0x1400, 0xfc00), LONG(IADD32I, 0x1c00, 0xfe00),
    LONG(IMUL32I, 0x1f00, 0xff00),
    FORMS(IMAD, 0x5a00, 0x4a00, 0x3400, 0xff80), ROW(IMAD, CONSTANT_C, 0x5200, 0xff80),
    FORMS(IMADSP, 0x5a80, 0x4a80, 0x3480, 0xff80), ROW(IMADSP, CONSTANT_C, 0x5280, 0xff80),
    ROW(XMAD, REGISTER, 0x5b00, 0xffc0), ROW(XMAD, CONSTANT, 0x4e00, 0xfe00), ROW(XMAD, IMMEDIATE, 0x3600, 0xfec0),
    ROW(XMAD, CONSTANT_C, 0x5100, 0xff80),
    FORMS(LEA, 0x5bd0, 0x4bd0, 0x36d0, 0xfff8),
    ROW(LEA_HI, REGISTER, 0x5bd8, 0xfff8), ROW(LEA_HI, CONSTANT, 0x1800, 0xfc00),
    TERNARY(ICMP, 0x40), COMPARE(ISET, 0x50), COMPARE(ISETP, 0x60),
    ROW(IDP, REGISTER, 0x53f8, 0xfff8), ROW(IDP, CONSTANT, 0x53d8, 0xfff8),
    /* moves, logic and bits */
    BINARY(MOV, 0x98), LONG(MOV32I, 0x0100, 0xfff0), BINARY(SEL, 0xa0), TERNARY(PRMT, 0xc0),
    BINARY(LOP, 0x40), LONG(LOP32I, 0x0400, 0xfc00),
    ROW(LOP3, REGISTER, 0x5be0, 0xfff8), ROW(LOP3, CONSTANT, 0x0200, 0xfe00), ROW(LOP3, IMMEDIATE, 0x3c00, 0xfc00),
    BINARY(BFE, 0x00), BINARY(POPC, 0x08), BINARY(SHR, 0x28), BINARY(FLO, 0x30), BINARY(SHL, 0x48),
    FORMS(BFI, 0x5bf0, 0x4bf0, 0x36f0, 0xfff8), ROW(BFI, CONSTANT_C, 0x53f0, 0xfff8),
    ROW(SHF_L, REGISTER, 0x5bf8, 0xfff8), ROW(SHF_L, IMMEDIATE, 0x36f8, 0xfef8),
    ROW(SHF_R, REGISTER, 0x5cf8, 0xfff8), ROW(SHF_R, IMMEDIATE, 0x38f8, 0xfef8),
    BINARY(P2R, 0xe8), BINARY(R2P, 0xf0),
    OWN(PSET, 0x5088, 0xfff8), OWN(PSETP, 0x5090, 0xfff8), OWN(CSET, 0x5098, 0xfff8), OWN(CSETP, 0x50a0, 0xfff8),
    /* video */
    OWN(VADD, 0x2000, 0xfc00), OWN(VMNMX, 0x3a00, 0xfe00), OWN(VSET, 0x4000, 0xfe00), OWN(VABSDIFF4, 0x5000, 0xff80),
    OWN(VSETP, 0x50f0, 0xfff8), OWN(VABSDIFF, 0x5400, 0xff00), OWN(VSHR, 0x5600, 0xff00), OWN(VSHL, 0x5700, 0xff00),
    OWN(VMAD, 0x5f00, 0xff00),
    /* textures; bit 59 of TEXS and TLDS is clear, and bit 55 of TLD4S set, for results in half floats */
    OWN(TEX, 0xc000, 0xf800), OWN(TLD4, 0xc800, 0xfc00), OWN(TEXS, 0xd000, 0xf600), OWN(TLDS, 0xd200, 0xf600),
    OWN(TLD, 0xdc00, 0xff00), OWN(TLD_B, 0xdd00, 0xff00), OWN(TXD, 0xde00, 0xffc0), OWN(TXD_B, 0xde40, 0xffc0),
    OWN(TEX_B, 0xde80, 0xffc0), OWN(TLD4_B, 0xdec0, 0xffc0), OWN(TLD4S, 0xdf00, 0xff40), OWN(TXA, 0xdf40, 0xfff8),
    OWN(TXQ, 0xdf48, 0xfff8), OWN(TXQ_B, 0xdf50, 0xfff8), OWN(TMML, 0xdf58, 0xfff8), OWN(TMML_B, 0xdf60, 0xfff8),
    /* surfaces */
    OWN(SUATOM, 0xea00, 0xff80), OWN(SUATOM_CAS, 0xea80, 0xff80),
    OWN(SULD, 0xeb00, 0xffe0), OWN(SUST, 0xeb20, 0xffe0), OWN(SURED, 0xeb40, 0xffe0),
    /* memory */
    OWN(LD, 0x8000, 0xe000), OWN(ST, 0xa000, 0xe000), OWN(LDG, 0xeed0, 0xfff8), OWN(STG, 0xeed8, 0xfff8),
    OWN(LDL, 0xef40, 0xfff8), OWN(LDS, 0xef48, 0xfff8), OWN(STL, 0xef50, 0xfff8), OWN(STS, 0xef58, 0xfff8),
    OWN(LDC, 0xef90, 0xfff8), OWN(STP, 0xeea0, 0xfff8), OWN(RED, 0xebf8, 0xfff8), OWN(ATOMS, 0xec00, 0xff00),
    OWN(ATOM, 0xed00, 0xff00), OWN(ATOMS_CAS, 0xee00, 0xffc0), OWN(ATOMS_CAS, 0xee40, 0xffe0), OWN(ATOM_CAS, 0xeef0, 0xfff0),
    OWN(CCTL, 0xef60, 0xffe0), OWN(CCTLL, 0xef80, 0xfff8), OWN(CCTLT, 0xebe8, 0xfff8), OWN(CCTLT, 0xebf0, 0xfff8),
    OWN(MEMBAR, 0xef98, 0xfff8),
    /* attributes */
    OWN(IPA, 0xe000, 0xff00), OWN(AL2P, 0xefa0, 0xfff8), OWN(ISBERD, 0xefd0, 0xfff8), OWN(ALD, 0xefd8, 0xfff8),
    OWN(PIXLD, 0xefe8, 0xfff8), OWN(AST, 0xeff0, 0xfff8), FORMS(OUT, 0xfbe0, 0xebe0, 0xf6e0, 0xfff8),
    /* control */
    OWN(JMX, 0xe200, 0xfff0), OWN(JMP, 0xe210, 0xfff0), OWN(JCAL, 0xe220, 0xfff0), OWN(PEXIT, 0xe230, 0xfff0),
    OWN(BRA, 0xe240, 0xfff0), OWN(BRX, 0xe250, 0xfff0), OWN(CAL, 0xe260, 0xfff0), OWN(PRET, 0xe270, 0xfff0),
    OWN(PLONGJMP, 0xe280, 0xfff0), OWN(SSY, 0xe290, 0xfff0), OWN(PBK, 0xe2a0, 0xfff0), OWN(PCNT, 0xe2b0, 0xfff0),
    OWN(GETCRSPTR, 0xe2c0, 0xfff0), OWN(GETLMEMBASE, 0xe2d0, 0xfff0), OWN(SETCRSPTR, 0xe2e0, 0xfff0),
    OWN(SETLMEMBASE, 0xe2f0, 0xfff0), OWN(EXIT, 0xe300, 0xfff0), OWN(LONGJMP, 0xe310, 0xfff0),
    OWN(RET, 0xe320, 0xfff0), OWN(KIL, 0xe330, 0xfff0), OWN(BRK, 0xe340, 0xfff0), OWN(CONT, 0xe350, 0xfff0),
    OWN(RTT, 0xe360, 0xfff0), OWN(SAM, 0xe370, 0xfff0), OWN(RAM, 0xe380, 0xfff0), OWN(IDE, 0xe390, 0xfff0),
    OWN(BPT, 0xe3a0, 0xfff0), OWN(SYNC, 0xf0f8, 0xfff8), OWN(NOP, 0x50b0, 0xfff8), OWN(LEPC, 0x50d0, 0xfff8),
    /* warps and system registers */
    OWN(CS2R, 0x50c8, 0xfff8), OWN(VOTE, 0x50d8, 0xfff8), OWN(VOTE_VTG, 0x50e0, 0xfff8), OWN(SHFL, 0xef10, 0xfff8),
    OWN(BAR, 0xf0a8, 0xfff8), OWN(B2R, 0xf0b8, 0xfff8), OWN(R2B, 0xf0c0, 0xfff8), OWN(S2R, 0xf0c8, 0xfff8),
    OWN(DEPBAR, 0xf0f0, 0xfff8),
};
/* clang-format on */

gr_sm_instruction gr_sm_decode(uint64_t bits, uint32_t offset) {
    uint32_t top = (uint32_t)(bits >> 48);
    for (const encoding *row = encodings; row < encodings + GR_COUNT_OF(encodings); row++) {
        if ((top & row->mask) == row->value)
            return (gr_sm_instruction){bits, offset, (gr_sm_op)row->op, (gr_sm_form)row->form};
    }
    return (gr_sm_instruction){bits, offset, GR_SM_UNKNOWN, GR_SM_FORM_OWN};
}

const char *gr_sm_name(gr_sm_op op) {
#define NAME(name) #name,
    static const char *const names[GR_SM_COUNT] = {"unknown", GR_MAXWELL_OPS(NAME)};
    return names[op < GR_SM_COUNT ? op : GR_SM_UNKNOWN];
}
