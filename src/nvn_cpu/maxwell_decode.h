/* Maxwell (SM 5.3) instructions: which one a 64-bit word is, and the fields that most of them share. */
#ifndef GR_MAXWELL_DECODE_H
#define GR_MAXWELL_DECODE_H

#include <goldrast/base.h>

/* NVIDIA's mnemonics. `_B` takes its handle from a register, and `32I` has a 32-bit immediate and other modifiers. */
/* clang-format off */
#define GR_MAXWELL_OPS(X) \
    X(AL2P) X(ALD) X(AST) X(ATOM) X(ATOM_CAS) X(ATOMS) X(ATOMS_CAS) X(B2R) X(BAR) X(BFE) X(BFI) X(BPT) X(BRA) X(BRK) \
    X(BRX) X(CAL) X(CCTL) X(CCTLL) X(CCTLT) X(CONT) X(CS2R) X(CSET) X(CSETP) X(DADD) X(DEPBAR) X(DFMA) X(DMNMX) \
    X(DMUL) X(DSET) X(DSETP) X(EXIT) X(F2F) X(F2I) X(FADD) X(FADD32I) X(FCHK) X(FCMP) X(FFMA) X(FFMA32I) X(FLO) \
    X(FMNMX) X(FMUL) X(FMUL32I) X(FSET) X(FSETP) X(FSWZADD) X(GETCRSPTR) X(GETLMEMBASE) X(HADD2) X(HADD2_32I) \
    X(HFMA2) X(HFMA2_32I) X(HMUL2) X(HMUL2_32I) X(HSET2) X(HSETP2) X(I2F) X(I2I) X(IADD) X(IADD3) X(IADD32I) X(ICMP) \
    X(IDE) X(IDP) X(IMAD) X(IMAD32I) X(IMADSP) X(IMNMX) X(IMUL) X(IMUL32I) X(IPA) X(ISBERD) X(ISCADD) X(ISCADD32I) \
    X(ISET) X(ISETP) X(JCAL) X(JMP) X(JMX) X(KIL) X(LD) X(LDC) X(LDG) X(LDL) X(LDS) X(LEA) X(LEA_HI) X(LEPC) \
    X(LONGJMP) X(LOP) X(LOP3) X(LOP32I) X(MEMBAR) X(MOV) X(MOV32I) X(MUFU) X(NOP) X(OUT) X(P2R) X(PBK) X(PCNT) \
    X(PEXIT) X(PIXLD) X(PLONGJMP) X(POPC) X(PRET) X(PRMT) X(PSET) X(PSETP) X(R2B) X(R2P) X(RAM) X(RED) X(RET) X(RRO) \
    X(RTT) X(S2R) X(SAM) X(SEL) X(SETCRSPTR) X(SETLMEMBASE) X(SHF_L) X(SHF_R) X(SHFL) X(SHL) X(SHR) X(SSY) X(ST) \
    X(STG) X(STL) X(STP) X(STS) X(SUATOM) X(SUATOM_CAS) X(SULD) X(SURED) X(SUST) X(SYNC) X(TEX) X(TEX_B) X(TEXS) \
    X(TLD) X(TLD_B) X(TLD4) X(TLD4_B) X(TLD4S) X(TLDS) X(TMML) X(TMML_B) X(TXA) X(TXD) X(TXD_B) X(TXQ) X(TXQ_B) \
    X(VABSDIFF) X(VABSDIFF4) X(VADD) X(VMAD) X(VMNMX) X(VOTE) X(VOTE_VTG) X(VSET) X(VSETP) X(VSHL) X(VSHR) X(XMAD)
/* clang-format on */

#define GR_MAXWELL_ENUMERATOR(name) GR_SM_##name,
typedef enum gr_sm_op { GR_SM_UNKNOWN, GR_MAXWELL_OPS(GR_MAXWELL_ENUMERATOR) GR_SM_COUNT } gr_sm_op;

/* Where the second and third operands come from. The first is a register, at bit 8. */
typedef enum gr_sm_form {
    GR_SM_FORM_OWN,         /* the instruction has one encoding, with a layout of its own */
    GR_SM_FORM_REGISTER,    /* b: a register at bit 20; c: a register at bit 39 */
    GR_SM_FORM_CONSTANT,    /* b: a constant, with its word at bit 20 and its bank at bit 34; c: at bit 39 */
    GR_SM_FORM_IMMEDIATE,   /* b: 19 bits at bit 20, and their sign at bit 56; c: at bit 39 */
    GR_SM_FORM_CONSTANT_C,  /* b: a register at bit 39; c: a constant */
    GR_SM_FORM_IMMEDIATE32, /* b: 32 bits at bit 20 */
} gr_sm_form;

enum {
    GR_SM_ZERO = 255, /* RZ, the register that reads as zero */
    GR_SM_TRUE = 7,   /* PT, the predicate that holds */
    GR_SM_GROUP = 32, /* bytes: a scheduling word and three instructions */
};

typedef struct gr_sm_instruction {
    uint64_t bits;
    uint32_t offset; /* bytes from the first scheduling word */
    gr_sm_op op;
    gr_sm_form form;
} gr_sm_instruction;

gr_sm_instruction gr_sm_decode(uint64_t bits, uint32_t offset);
const char *gr_sm_name(gr_sm_op op);

/* `count` is from 1 to 32. */
static inline uint32_t gr_sm_field(const gr_sm_instruction *in, uint32_t first, uint32_t count) {
    return (uint32_t)((in->bits >> first) & ((UINT64_C(1) << count) - 1));
}

static inline int32_t gr_sm_signed(const gr_sm_instruction *in, uint32_t first, uint32_t count) {
    int64_t sign = INT64_C(1) << (count - 1);
    return (int32_t)(((int64_t)gr_sm_field(in, first, count) ^ sign) - sign);
}

static inline bool gr_sm_bit(const gr_sm_instruction *in, uint32_t bit) { return (in->bits >> bit) & 1; }

#endif
