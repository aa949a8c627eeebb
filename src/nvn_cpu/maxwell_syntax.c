#include "nvn_cpu/maxwell_syntax.h"

#include "base/util.h"

/* clang-format off */
/* Modifiers. A value without a meaning is written ".?". */
#define IF(bit, text) "{" #bit ":;" text "}"
#define SAT(bit) IF(bit, ".SAT")
#define FTZ(bit) IF(bit, ".FTZ")
#define FMZ(bit) "{" #bit ":;.FTZ;.FMZ;.?}"
#define X(bit) IF(bit, ".X")
#define ROUND(bit) "{" #bit ":;.RM;.RP;.RZ}"
#define JOIN(bit) "{" #bit ":.AND;.OR;.XOR;.?}"
#define U32 "{48:.U32;}"
#define ORDERED ".F;.LT;.EQ;.LE;.GT;.NE;.GE;"
#define UNORDERED ORDERED ".NUM;.NAN;.LTU;.EQU;.LEU;.GTU;.NEU;.GEU;.T"
#define ICOMPARE(bit) "{" #bit ":" ORDERED ".T}"
#define FCOMPARE(bit) "{" #bit ":" UNORDERED "}"
#define FLAG_TEST(bit) "{" #bit ":" UNORDERED ";.OFF;.LO;.SFF;.LS;.HI;.SFT;.HS;.OFT;.CSM_TA;.CSM_TR;.CSM_MX;" \
    ".FCSM_TA;.FCSM_TR;.FCSM_MX;.RLE;.RGT}"
#define SIGNS(a, b) "{" #a ":{" #b ":.U32.U32;.U32.S32};{" #b ":.S32.U32;}}"
#define XMAD_ADDEND "{50:;.CLO;.CHI;.CSFU}"
#define XMAD_MODES IF(36, ".PSL") "{50:;.CLO;.CHI;.CSFU;.CBCC;.?;.?;.?}" IF(37, ".MRG") X(38)
#define PLUS_ONE(bit) "{" #bit ".2=3:.PO;}"
#define TO_WHOLE "{42:{39.2=0:;.PASS};{39:.ROUND;.FLOOR;.CEIL;.TRUNC}}"
#define FTYPE(bit) "{" #bit ":.?;.F16;.F32;.F64}"
#define ITYPE(sign, size) "{" #sign ":.U;.S}{" #size ":8;16;32;64}"

/* Operands. */
#define D " %r0" IF(47, ".CC") ", "
#define LONG_D " %r0" IF(52, ".CC") ", "
#define TWO_P " %p3, %p0, "
#define PREDICATE(bit, inverse) IF(inverse, "!") "%p" #bit
#define LAST_P ", " PREDICATE(39, 42)
#define OPTIONAL_P(bit) "{" #bit ".3=7:; %p" #bit ",}"
#define OPTIONAL(field, text) "{" #field "=0:;" text "}"
#define NEG(bit) IF(bit, "-")
#define BARS(bit, text) IF(bit, "|") text IF(bit, "|")
#define A(neg, abs) NEG(neg) BARS(abs, "%r8")
#define B(neg, abs, b) "{i:" NEG(neg) BARS(abs, b) ";" b IF(neg, ".NEG") IF(abs, ".ABS") "}"
#define NEG_B(bit, b) "{i:" NEG(bit) b ";" b IF(bit, ".NEG") "}"
#define NOT_B(bit, b) "{i:" IF(bit, "~") b ";" b IF(bit, ".INV") "}"
#define SUM_A(bit) "{" #bit ".2=2:-;}%r8, "
#define SUM_B(bit) "{" #bit ".2=1:{i:-%i;%i.NEG};%i}"
#define SELECTED(b, part) "{i:" NEG(45) BARS(49, b part) ";" b IF(45, ".NEG") IF(49, ".ABS") part "}"
#define BYTE "{41:;.B1;.B2;.B3}"
#define INTEGER_PART "{10.2=1:{41:;.?;.H1;.?};" BYTE "}"
#define FLOAT_SOURCE "{10:%f;" SELECTED("%h", IF(41, ".H1")) ";" B(45, 49, "%f") ";" B(45, 49, "%d") "}"
#define SET(b) D A(43, 54) ", " B(53, 44, b) LAST_P
#define SETP(b) JOIN(45) TWO_P A(43, 7) ", " B(6, 44, b) LAST_P
#define TWO_TERMS(b) D A(48, 46) ", " B(45, 49, b)

/* Halves. The register form keeps its modifiers elsewhere than the others. */
#define BY_FORM(with_register, other) "{f:;" with_register ";" other "}"
#define SWIZZLE(bit) "{" #bit ":;.F32;.H0_H0;.H1_H1}"
#define MERGE "{49:;.F32;.MRG_H0;.MRG_H1}"
#define HALF_A NEG(43) BARS(44, "%r8" SWIZZLE(47)) ", "
#define HALF_B(constant) "{f:;" NEG(31) BARS(30, "%h" SWIZZLE(28)) ";" constant ";%h}"
#define HALF_COMPARE BY_FORM(FCOMPARE(35), FCOMPARE(49))

/* Video. */
#define VIDEO_TYPE(sign, part) "{" #sign ":.U;.S}{" #part ":8;8;8;8;16;16;32;?}"
#define VIDEO_PART(bit) "{" #bit ":;.B1;.B2;.B3;;.H1;;}"
#define BOTH_TYPES VIDEO_TYPE(48, 36) "{50:{49:.U16;.S16};" VIDEO_TYPE(49, 28) "}"
#define VIDEO_TYPES "{48.2=3:{36.3=6:{50:;{28.3=6:;" BOTH_TYPES "}};" BOTH_TYPES "};" BOTH_TYPES "}"
#define VIDEO_A "%r8" VIDEO_PART(36) ", "
#define VIDEO_B "{50:{49:%x20.16;%s20.16};%r20" VIDEO_PART(28) "}"
#define SUMMED_B "{50:%x20.16;" VIDEO_B "}"
#define STAGE "{51:.MRG_16H;.MRG_16L;.MRG_8B0;.MRG_8B2;.ACC;.MIN;.MAX;}"
#define VIDEO_END STAGE D VIDEO_A VIDEO_B ", %r39"
#define SHIFT_TYPES VIDEO_TYPE(48, 36) "{50:.U16;.U{28:8;8;8;8;16;16;32;?}}"
#define VIDEO_SHIFT "{54:.UD;}{48:" SHIFT_TYPES ";{36.3=6:{50:;{28.3=6:;" SHIFT_TYPES "}};" SHIFT_TYPES "}}" \
    IF(49, ".W") SAT(55) STAGE D VIDEO_A "{50:%x20.16;%r20" VIDEO_PART(28) "}, %r39"

/* Textures and surfaces. */
#define NDV IF(35, ".NDV")
#define NODEP IF(49, ".NODEP")
#define DC IF(50, ".DC")
#define AOFFI(bit) IF(bit, ".AOFFI")
#define LOD(bit) "{" #bit ":;.LZ;.LB;.LL;.?;.?;.LBA;.LLA}"
#define GATHER(bit) "{" #bit ":.R;.G;.B;.A}"
#define OFFSETS(bit) "{" #bit ":;.AOFFI;.PTP;.?}"
#define SHAPE ", {28:1D;ARRAY_1D;2D;ARRAY_2D;3D;ARRAY_3D;CUBE;ARRAY_CUBE}, %x31.4"
#define UNLESS_RZ(bit) "{" #bit ".8=255:;, %r" #bit "}"
#define LONG_LOOKUP(second, index) NODEP OPTIONAL_P(51) " %r0, %r8" second ", " index SHAPE
#define LOOKUP(index) LONG_LOOKUP(UNLESS_RZ(20), index)
#define FETCH "{55:.LZ;.LL}" AOFFI(35) IF(50, ".MS") IF(54, ".CL")
#define SHORT_LOOKUP(second) NODEP " %r28, %r0, %r8" second ", %x36.13"
#define CHANNELS ", {28.8=255:{50:R;G;B;A;RG;RA;GA;BA};{50:RGB;RGA;RBA;GBA;RGBA;?;?;?}}"
#define QUERY NODEP " %r0, %r8, {22.6=1:TEX_HEADER_DIMENSION;{22.6=2:TEX_HEADER_TEXTURE_TYPE;" \
    "{22.6=5:TEX_HEADER_SAMPLER_POS;{22.6=16:TEX_SAMPLER_FILTER;{22.6=18:TEX_SAMPLER_LOD;{22.6=20:TEX_SAMPLER_WRAP;" \
    "{22.6=22:TEX_SAMPLER_BORDER_COLOR;%u22.6}}}}}}}, "
#define SURFACE "{33:.1D;.1D_BUFFER;.1D_ARRAY;.2D;.2D_ARRAY;.3D;.?;.?}"
#define CLAMP "{49:.IGN;;.TRAP;.?}"
#define SURFACE_KIND "{52:.P;.D" IF(23, ".BA") "}" SURFACE
#define SURFACE_DATA "{52:{20:.?;.R;.G;.RG;.B;.RB;.GB;.RGB;.A;.RA;.GA;.RGA;.BA;.RBA;.GBA;};" SIZE(20, ".?") "}" CLAMP
#define HANDLE "{51:%r39;%x36.13}"
#define SURFACE_TYPE(bit) "{" #bit ":;.S32;.U64;.F32.FTZ.RN;.F16x2.FTZ.RN;.S64;.SD32;.SD64}"
#define SURFACE_ATOMIC(formatted, operation, fault) \
    "{52.3=" #formatted ":.P" SURFACE operation CLAMP fault " %r0, [%r8], %r20, " HANDLE ";.D" IF(28, ".BA") SURFACE \
    operation "{54:" SURFACE_TYPE(51) ";" SURFACE_TYPE(36) "}" CLAMP fault " %r0, [%r8], %r20, {54:%x36.13;%r39}}"

/* Memory. */
#define SIZE(bit, last) "{" #bit ":.U8;.S8;.U16;.S16;;.64;.128;" last "}"
#define LOAD_CACHE(bit) "{" #bit ":;.CG;.CI;.CV}"
#define STORE_CACHE(bit) "{" #bit ":;.CG;.CS;.WT}"
#define E(bit) IF(bit, ".E")
#define AT(field) ADDRESS(s, x, field)
#define WORD_AT(field) ADDRESS(w, v, field)
#define ADDRESS(kind, whole, field) "[{" #field "=0:%r8;{8.8=255:%" #whole #field ";%r8+%" #kind #field "}}]"
#define OPERATIONS ".ADD;.MIN;.MAX;.INC;.DEC;.AND;.OR;.XOR"
#define ATOMIC(bit) "{" #bit ":" OPERATIONS ";.EXCH;.?;.SAFEADD;.?;.?;.?;.?;.?}"
#define ATOMIC_TYPE(bit) "{" #bit ":;.S32;.U64;.F32.FTZ.RN;.F16x2.FTZ.RN;.S64;.?;.?}"
#define CACHE_OPERATION "{0:.QRY1;.PF1;.PF1.5;.PF2;.WB;.IV;.IVALL;.RS;.?;.RSLB;.?;.?;.?;.?;.?;.?}"
#define WORDS "{47:;.64;.96;.128}"
#define ATTRIBUTE "{8.8=255:{20.10=0:[RZ];[%x20.10]};" AT(20.11) "}"
#define PHYSICAL "{31:{8.8=255:;.PHYS};.P}" WORDS

/* Control. */
#define WHEN(text) "{0.5=15:; CC" FLAG_TEST(0) text "}"
#define CONSTANT_TARGET "c[%x36.5][%s20.16]"
#define RELATIVE " {5:%t;" CONSTANT_TARGET "}"
#define ABSOLUTE " {5:%x20.32;" CONSTANT_TARGET "}"
#define INDIRECT(field) IF(6, ".LMT") WHEN(",") " {5:%r8" OPTIONAL(field, " %s" #field) ";c[%x36.5]" AT(20.16) "}"

const char *const gr_sm_syntax[GR_SM_COUNT] = {
    [GR_SM_FADD] = FTZ(44) ROUND(39) SAT(50) TWO_TERMS("%f"),
    [GR_SM_FADD32I] = FTZ(55) LONG_D A(56, 54) ", " B(53, 57, "%f"),
    [GR_SM_FMUL] = FMZ(44) "{41:;.D2;.D4;.D8;.M8;.M4;.M2;.?}" ROUND(39) SAT(50) D "%r8, " NEG_B(48, "%f"),
    [GR_SM_FMUL32I] = FMZ(53) SAT(55) LONG_D "%r8, %f",
    [GR_SM_FFMA] = FMZ(53) ROUND(51) SAT(50) D "%r8, " NEG_B(48, "%f") ", " NEG(49) "%c",
    [GR_SM_FFMA32I] = FMZ(53) SAT(55) LONG_D NEG(56) "%r8, %f, " NEG(57) "%r0",
    [GR_SM_FMNMX] = FTZ(44) TWO_TERMS("%f") LAST_P,
    [GR_SM_FCHK] = "{39.6=0:.DIVIDE;.?} %p3, " A(48, 46) ", " B(45, 49, "%f"),
    [GR_SM_RRO] = "{39:.SINCOS;.EX2} %r0, " B(45, 49, "%f"),
    [GR_SM_MUFU] = "{20:.COS;.SIN;.EX2;.LG2;.RCP;.RSQ;.RCP64H;.RSQ64H;.SQRT;.?;.?;.?;.?;.?;.?;.?}" SAT(50) " %r0, "
        A(48, 46),
    [GR_SM_FSET] = IF(52, ".BF") FCOMPARE(48) FTZ(55) JOIN(45) SET("%f"),
    [GR_SM_FSETP] = FCOMPARE(48) FTZ(47) SETP("%f"),
    [GR_SM_FCMP] = "{48.4=4:;" FCOMPARE(48) "}" FTZ(47) " %r0, %r8, %f, %c",
    [GR_SM_FSWZADD] = FTZ(44) ROUND(39) IF(38, ".NDV") D
        "%r8, %r20, {34:PP;NP;PN;ZP}{32:PP;NP;PN;ZP}{30:PP;NP;PN;ZP}{28:PP;NP;PN;ZP}",
    [GR_SM_DADD] = ROUND(39) TWO_TERMS("%d"),
    [GR_SM_DMUL] = ROUND(39) D "%r8, " NEG_B(48, "%d"),
    [GR_SM_DFMA] = ROUND(50) D "%r8, " NEG_B(48, "%d") ", " NEG(49) "%c",
    [GR_SM_DMNMX] = TWO_TERMS("%d") LAST_P,
    [GR_SM_DSET] = IF(52, ".BF") FCOMPARE(48) JOIN(45) SET("%d"),
    [GR_SM_DSETP] = FCOMPARE(48) SETP("%d"),
    [GR_SM_HADD2] = MERGE FTZ(39) BY_FORM(SAT(32), SAT(52)) " %r0, " HALF_A HALF_B(B(56, 54, "%h")),
    [GR_SM_HMUL2] = MERGE FMZ(39) BY_FORM(SAT(32), SAT(52)) " %r0, {f:;;;" NEG(43) "}" BARS(44, "%r8" SWIZZLE(47))
        ", " HALF_B(B(43, 54, "%h")),
    [GR_SM_HFMA2] = MERGE BY_FORM(FMZ(37) SAT(32), FMZ(57) SAT(52)) " %r0, %r8" SWIZZLE(47) ", {f:;"
        NEG(31) "%h" SWIZZLE(28) ", " NEG(30) "%c" SWIZZLE(35) ";" NEG(56) "%h, " NEG(51) "%c" SWIZZLE(53) ";%h, "
        NEG(51) "%c" SWIZZLE(53) ";" NEG(56) "%h" SWIZZLE(53) ", " NEG(51) "%c}",
    [GR_SM_HSET2] = BY_FORM(IF(49, ".BF"), IF(53, ".BF")) HALF_COMPARE BY_FORM(FTZ(50), FTZ(54)) JOIN(45) " %r0, "
        HALF_A HALF_B(NEG(56) "%h") LAST_P,
    [GR_SM_HSETP2] = HALF_COMPARE BY_FORM(IF(49, ".H_AND"), IF(53, ".H_AND")) FTZ(6) JOIN(45) TWO_P HALF_A
        HALF_B(B(56, 54, "%h")) LAST_P,
    [GR_SM_HADD2_32I] = FTZ(55) SAT(52) " %r0, " NEG(56) "%r8" SWIZZLE(53) ", %h",
    [GR_SM_HMUL2_32I] = FMZ(55) SAT(52) " %r0, %r8" SWIZZLE(53) ", %h",
    [GR_SM_HFMA2_32I] = FMZ(55) " %r0, %r8" SWIZZLE(53) ", %h, " NEG(52) "%r0",
    [GR_SM_F2F] = FTZ(44) FTYPE(8) FTYPE(10) "{8.4=5:" TO_WHOLE ";{8.4=10:" TO_WHOLE ";{8.4=15:" TO_WHOLE ";"
        ROUND(39) "}}}"
        SAT(50) D FLOAT_SOURCE,
    [GR_SM_F2I] = FTZ(44) ITYPE(12, 8) FTYPE(10) "{39:;.FLOOR;.CEIL;.TRUNC}" D FLOAT_SOURCE,
    [GR_SM_I2F] = FTYPE(8) ITYPE(13, 10) ROUND(39) D SELECTED("%i", INTEGER_PART),
    [GR_SM_I2I] = ITYPE(12, 8) ITYPE(13, 10) SAT(50) D SELECTED("%i", INTEGER_PART),

    [GR_SM_IADD] = PLUS_ONE(48) SAT(50) X(43) D SUM_A(48) SUM_B(48),
    [GR_SM_IADD32I] = PLUS_ONE(55) SAT(54) X(53) LONG_D SUM_A(55) SUM_B(55),
    [GR_SM_IADD3] = BY_FORM("{37:;.RS;.LS;.?}", "") X(48) D NEG(51) "%r8" BY_FORM("{35:;.H0;.H1;.?}", "") ", "
        NEG_B(50, "%i")
        BY_FORM("{33:;.H0;.H1;.?}", "") ", " NEG(49) "%c" BY_FORM("{31:;.H0;.H1;.?}", ""),
    [GR_SM_ISCADD] = PLUS_ONE(48) D SUM_A(48) SUM_B(48) ", %x39.5",
    [GR_SM_ISCADD32I] = LONG_D "%r8, %i, %x53.5",
    [GR_SM_LEA] = X(46) OPTIONAL_P(48) D NEG(45) "%r8, %i" OPTIONAL(39.5, ", %x39.5"),
    [GR_SM_LEA_HI] = ".HI" BY_FORM(X(38), X(57)) OPTIONAL_P(48) D BY_FORM(NEG(37), NEG(56)) "%r8, %i, %c"
        BY_FORM(OPTIONAL(28.5, ", %x28.5"), OPTIONAL(51.5, ", %x51.5")),
    [GR_SM_IMUL] = SIGNS(40, 41) IF(39, ".HI") D "%r8, %i",
    [GR_SM_IMUL32I] = SIGNS(54, 55) IF(53, ".HI") LONG_D "%r8, %i",
    [GR_SM_IMAD] = SIGNS(48, 53) IF(54, ".HI") PLUS_ONE(51) SAT(50) X(49) D SUM_A(51) "%i, {51.2=1:-;}%c",
    [GR_SM_IMAD32I] = SIGNS(54, 57) IF(53, ".HI") PLUS_ONE(55) LONG_D SUM_A(55) "%i, {55.2=1:-;}%r0",
    [GR_SM_IMADSP] = "{48:.U;.S}{49:32;24;16H0;16H1}{53:.U;.S}{54:24;16H0}{48:{53:.U;.S};.S}{51:32;24;16H0;?}" D
        "%r8, %i, %c",
    [GR_SM_XMAD] = "{48:;.S16.U16;.U16.S16;.S16.S16}{f:;" XMAD_MODES ";" IF(55, ".PSL") XMAD_ADDEND IF(56, ".MRG") X(54)
        ";" XMAD_MODES ";" XMAD_ADDEND X(54) "}" D "%r8" IF(53, ".H1")
        ", {i:%i" BY_FORM(IF(35, ".H1"), IF(52, ".H1")) ";{49:%x20.16;%s20.16}}, %c",
    [GR_SM_IMNMX] = U32 "{43:;.XLO;.XMED;.XHI}" D "%r8, %i" LAST_P,
    [GR_SM_ICMP] = ICOMPARE(49) U32 " %r0, %r8, %i, %c",
    [GR_SM_ISET] = IF(44, ".BF") ICOMPARE(49) U32 X(43) JOIN(45) D "%r8, %i" LAST_P,
    [GR_SM_ISETP] = ICOMPARE(49) U32 X(43) JOIN(45) TWO_P "%r8, %i" LAST_P,
    [GR_SM_IDP] = " %r0, %r8, %i, %c",
    [GR_SM_MOV] = " %r0, %i{39.4=15:;, %x39.4}",
    [GR_SM_MOV32I] = " %r0, %x20.32{12.4=15:;, %x12.4}",
    [GR_SM_SEL] = " %r0, %r8, %i" LAST_P,
    [GR_SM_PRMT] = "{51:{48:;.F4E;.B4E;.RC8;.ECL;.ECR;.RC16;.?};.?} %r0, %r8, %i, %c",
    [GR_SM_LOP] = "{41:.AND;.OR;.XOR;.PASS_B}" X(43) "{44:;.T;.Z;.NZ}" OPTIONAL_P(48) D IF(39, "~") "%r8, "
        NOT_B(40, "%i"),
    [GR_SM_LOP32I] = "{53:.AND;.OR;.XOR;.PASS_B}" X(57) LONG_D IF(55, "~") "%r8, " NOT_B(56, "%x20.32"),
    [GR_SM_LOP3] = ".LUT{f:;" X(38) "{36:;.T;.Z;.NZ}" OPTIONAL_P(48) ";" X(56) ";" X(57) "}" D "%r8, %i, %c, "
        BY_FORM("%x28.8", "%x48.8"),
    [GR_SM_SHL] = IF(39, ".W") X(43) D "%r8, %i",
    [GR_SM_SHR] = U32 IF(39, ".W") "{43:;.?;.X;.XHI}" IF(40, ".BREV") D "%r8, %i",
    [GR_SM_SHF_L] = ".L" IF(50, ".W") "{37:;.?;.U64;.S64}{48:;.HI;.X;.XHI}" D "%r8, {i:%i;%x20.6}, %c",
    [GR_SM_SHF_R] = ".R" IF(50, ".W") "{37:;.?;.U64;.S64}{48:;.HI;.X;.XHI}" D "%r8, {i:%i;%x20.6}, %c",
    [GR_SM_BFE] = U32 IF(40, ".BREV") D "%r8, %i",
    [GR_SM_BFI] = D "%r8, %i, %c",
    [GR_SM_FLO] = U32 IF(41, ".SH") D NOT_B(40, "%i"),
    [GR_SM_POPC] = " %r0, " NOT_B(40, "%i"),
    [GR_SM_P2R] = BYTE " %r0, {40:PR;CC}, %r8, %i",
    [GR_SM_R2P] = " {40:PR;CC}, %r8" BYTE ", %i",
    [GR_SM_PSET] = IF(44, ".BF") JOIN(24) JOIN(45) D PREDICATE(12, 15) ", " PREDICATE(29, 32) LAST_P,
    [GR_SM_PSETP] = JOIN(24) JOIN(45) TWO_P PREDICATE(12, 15) ", " PREDICATE(29, 32) LAST_P,
    [GR_SM_CSET] = IF(44, ".BF") FLAG_TEST(8) JOIN(45) D "CC" LAST_P,
    [GR_SM_CSETP] = FLAG_TEST(8) JOIN(45) TWO_P "CC" LAST_P,
    [GR_SM_VADD] = "{54:.UD;}" VIDEO_TYPES PLUS_ONE(56) SAT(55) STAGE D "{56.2=2:-;}" VIDEO_A
        "{56.2=1:-;}" SUMMED_B ", %r39",
    [GR_SM_VABSDIFF] = IF(54, ".SD") VIDEO_TYPES SAT(55) VIDEO_END,
    [GR_SM_VMNMX] = "{54:.UD;}" VIDEO_TYPES IF(56, ".MX") SAT(55) VIDEO_END,
    [GR_SM_VSET] = ICOMPARE(54) VIDEO_TYPES VIDEO_END,
    [GR_SM_VSETP] = "{47:{43:.F;.LT;.EQ;.LE};{43:.GT;.NE;.GE;.T}}" VIDEO_TYPES JOIN(45) TWO_P VIDEO_A VIDEO_B LAST_P,
    [GR_SM_VSHL] = VIDEO_SHIFT,
    [GR_SM_VSHR] = VIDEO_SHIFT,
    [GR_SM_VMAD] = VIDEO_TYPES PLUS_ONE(53) "{51:;.SHR_7;.SHR_15;.?}" SAT(55) D "{53.2=2:-;}" VIDEO_A SUMMED_B
        ", {53.2=1:-;}%r39",
    [GR_SM_VABSDIFF4] = IF(38, ".SD") "{48:.U8.U8;.S8.U8;.U8.S8;}" SAT(50) "{53:;.ACC;.?;.?}" D "%r8, %r20, %r39",

    [GR_SM_TEX] = LOD(55) IF(58, ".LC") AOFFI(54) DC NDV LOOKUP("%x36.13"),
    [GR_SM_TEX_B] = ".B" LOD(37) IF(40, ".LC") AOFFI(36) DC NDV LOOKUP("0x0"),
    [GR_SM_TLD] = FETCH LOOKUP("%x36.13"),
    [GR_SM_TLD_B] = ".B" FETCH LOOKUP("0x0"),
    [GR_SM_TLD4] = GATHER(56) OFFSETS(54) DC NDV LOOKUP("%x36.13"),
    [GR_SM_TLD4_B] = GATHER(38) ".B" OFFSETS(36) DC NDV LOOKUP("0x0"),
    [GR_SM_TXD] = IF(50, ".LC") AOFFI(35) LONG_LOOKUP(", %r20", "%x36.13"),
    [GR_SM_TXD_B] = ".B" IF(50, ".LC") AOFFI(35) LONG_LOOKUP(", %r20", "0x0"),
    [GR_SM_TEXS] = "{59:.F16;}{53:.LZ;;.LZ;.LL;.DC;.LL.DC;.LZ.DC;;.LZ;.LZ.DC;;.LZ;;.LL;.?;.?}"
        SHORT_LOOKUP(UNLESS_RZ(20))
        ", {53:1D;2D;2D;2D;2D;2D;2D;ARRAY_2D;ARRAY_2D;ARRAY_2D;3D;3D;CUBE;CUBE;?;?}" CHANNELS,
    [GR_SM_TLDS] = "{59:.F16;}{53:.LZ;.LL;.LZ;.?;.LZ.AOFFI;.LL;.LZ.MS;.LZ;.LZ;.?;.?;.?;.LL.AOFFI;.?;.?;.?}"
        SHORT_LOOKUP(UNLESS_RZ(20))
        ", {53:1D;1D;2D;?;2D;2D;2D;3D;ARRAY_2D;?;?;?;2D;?;?;?}" CHANNELS,
    [GR_SM_TLD4S] = IF(55, ".F16") GATHER(52) AOFFI(51) DC SHORT_LOOKUP(", %r20"),
    [GR_SM_TXQ] = QUERY "%x36.13, %x31.4",
    [GR_SM_TXQ_B] = ".B" QUERY "0x0, %x31.4",
    [GR_SM_TMML] = ".LOD" NDV NODEP " %r0, %r8, %x36.13" SHAPE,
    [GR_SM_TMML_B] = ".B.LOD" NDV NODEP " %r0, %r8" UNLESS_RZ(20) ", 0x0" SHAPE,
    [GR_SM_TXA] = NDV NODEP " %r0, %r8, %x36.13, %x31.4",
    [GR_SM_SULD] = SURFACE_KIND LOAD_CACHE(24) SURFACE_DATA "{30.3=0:; %q30,} %r0, [%r8], " HANDLE,
    [GR_SM_SUST] = SURFACE_KIND STORE_CACHE(24) SURFACE_DATA " [%r8], %r0, " HANDLE,
    [GR_SM_SURED] = SURFACE_KIND "{24:" OPERATIONS "}" IF(52, SURFACE_TYPE(20)) CLAMP " [%r8], %r0, " HANDLE,
    [GR_SM_SUATOM] = SURFACE_ATOMIC(6, ATOMIC(29), ""),
    [GR_SM_SUATOM_CAS] = SURFACE_ATOMIC(4, ".CAS", "{30.3=0:; %q30,}"),

    [GR_SM_LD] = E(52) LOAD_CACHE(56) SIZE(53, ".U.128") " %r0, " AT(20.32) "{58.3=7:;, %p58}",
    [GR_SM_ST] = E(52) STORE_CACHE(56) SIZE(53, ".?") " " AT(20.32) ", %r0{58.3=7:;, %p58}",
    [GR_SM_LDG] = E(45) LOAD_CACHE(46) SIZE(48, ".U.128") " %r0, " AT(20.24),
    [GR_SM_STG] = E(45) STORE_CACHE(46) SIZE(48, ".?") " " AT(20.24) ", %r0",
    [GR_SM_LDL] = "{44:;.LU;.CI;.CV}" SIZE(48, ".?") " %r0, " AT(20.24),
    [GR_SM_STL] = STORE_CACHE(44) SIZE(48, ".?") " " AT(20.24) ", %r0",
    [GR_SM_LDS] = "{44:" SIZE(48, ".?") ";.U{48.3=4:.32;" SIZE(48, ".?") "}} %r0, " AT(20.24),
    [GR_SM_STS] = SIZE(48, ".?") " " AT(20.24) ", %r0",
    [GR_SM_LDC] = SIZE(48, ".?") "{44:;.IL;.IS;.ISL} %r0, c[%x36.5]{8.8=255:[%x20.16];" AT(20.16) "}",
    [GR_SM_RED] = E(48) "{23:" OPERATIONS "}" ATOMIC_TYPE(20) " " AT(28.20) ", %r0",
    [GR_SM_ATOM] = E(48) ATOMIC(52) ATOMIC_TYPE(49) " %r0, " AT(28.20) ", %r20",
    [GR_SM_ATOMS] = ATOMIC(52) "{28:;.S32;.U64;.S64} %r0, " WORD_AT(30.22) ", %r20",
    [GR_SM_ATOM_CAS] = E(48) ".CAS" IF(49, ".64") " %r0, " AT(28.20)
        ", {50:%r20, {49:%n20.1;%n20.2};%r20, RZ;RZ, %r20;?}",
    [GR_SM_ATOMS_CAS] = "{53:.CAST;.CAST.SPIN;.CAS;.?}" IF(52, ".64") " %r0, " WORD_AT(30.22)
        ", {28:%r20, {52:%n20.1;%n20.2};%r20, RZ;RZ, %r20;?}",
    [GR_SM_CCTL] = E(52) "{4:;.U;.C;.I}" CACHE_OPERATION "{0.4=6:; " WORD_AT(22.30) "}",
    [GR_SM_CCTLL] = CACHE_OPERATION "{0.4=6:; " WORD_AT(22.22) "}",
    [GR_SM_CCTLT] = "{51:{0:.?;.IVALL;.IVTH %x36.13;.?};.IVTH %r39}",
    [GR_SM_MEMBAR] = "{8:.CTA;.GL;.SYS;.VC}{0:;.IVALLD;.IVALLT;.IVALLTD}",
    [GR_SM_STP] = IF(31, ".WAIT") " %x20.8",

    [GR_SM_ALD] = IF(32, ".O") PHYSICAL " %r0, a" ATTRIBUTE UNLESS_RZ(39),
    [GR_SM_AST] = PHYSICAL " a" ATTRIBUTE ", %r0" UNLESS_RZ(39),
    [GR_SM_AL2P] = IF(32, ".O") WORDS OPTIONAL_P(44) " %r0" UNLESS_RZ(8) OPTIONAL(20.11, ", %s20.11"),
    [GR_SM_IPA] = IF(38, ".IDX") "{54:.PASS;;.CONSTANT;.SC}{52:;.CENTROID;.OFFSET;.?}" SAT(51)
        " %r0, a[{38:%x28.10;%r8}]"
        ", %r20" UNLESS_RZ(39) "{47.4=7:;, " PREDICATE(47, 50) "}",
    [GR_SM_ISBERD] = IF(32, ".O") "{33:;.PATCH;.PRIM;.ATTR}" IF(31, ".SKEW") "{47:;.U16;.32;.?} %r0, [%r8]",
    [GR_SM_PIXLD] = "{31:;.COVMASK;.COVERED;.OFFSET;.CENTROID_OFFSET;.MY_INDEX;.?;.?} %r0{45.3=7:;, %p45}"
        "{8.8=255:" OPTIONAL(20.8, ", [%x20.8]") ";, " AT(20.8) "}",
    [GR_SM_OUT] = "{39:.?;.EMIT;.CUT;.EMIT_THEN_CUT} %r0, %r8, %i",

    [GR_SM_BRA] = IF(7, ".U") IF(6, ".LMT") WHEN(",") RELATIVE,
    [GR_SM_JMP] = IF(7, ".U") IF(6, ".LMT") WHEN(",") ABSOLUTE,
    [GR_SM_BRX] = INDIRECT(20.24), [GR_SM_JMX] = INDIRECT(20.32),
    [GR_SM_CAL] = "{6:.NOINC;}" RELATIVE, [GR_SM_PRET] = "{6:.NOINC;}" RELATIVE, [GR_SM_JCAL] = "{6:.NOINC;}" ABSOLUTE,
    [GR_SM_SSY] = RELATIVE, [GR_SM_PBK] = RELATIVE, [GR_SM_PCNT] = RELATIVE, [GR_SM_PLONGJMP] = RELATIVE,
    [GR_SM_PEXIT] = " %t", [GR_SM_EXIT] = IF(5, ".KEEPREFCOUNT") WHEN(""),
    [GR_SM_SYNC] = WHEN(""), [GR_SM_BRK] = WHEN(""), [GR_SM_CONT] = WHEN(""), [GR_SM_RET] = WHEN(""),
    [GR_SM_KIL] = WHEN(""), [GR_SM_LONGJMP] = WHEN(""),
    [GR_SM_GETCRSPTR] = " %r0", [GR_SM_GETLMEMBASE] = " %r0", [GR_SM_LEPC] = " %r0",
    [GR_SM_SETCRSPTR] = " %r8", [GR_SM_SETLMEMBASE] = " %r8", [GR_SM_SAM] = "", [GR_SM_RAM] = "",
    [GR_SM_RTT] = "{0:;.TERMINATE;.FALLTHROUGH;.PREEMPTED}",
    [GR_SM_IDE] = "{5:.EN;} %x20.16",
    [GR_SM_BPT] = "{6:.DRAIN_ILLEGAL;.CAL;.PAUSE;.TRAP;.INT;.DRAIN;.?;.?}" OPTIONAL(20.20, " %x20.20"),
    [GR_SM_NOP] = IF(13, ".TRIG") "{8.5=15:" OPTIONAL(20.16, " %x20.16") "; CC" FLAG_TEST(8)
        OPTIONAL(20.16, ", %x20.16") "}",
    [GR_SM_S2R] = " %r0, %y", [GR_SM_CS2R] = " %r0, %y",
    [GR_SM_VOTE] = "{48:.ALL;.ANY;.EQ;.?}{0.8=255:; %r0,} %p45" LAST_P,
    [GR_SM_VOTE_VTG] = ".VTG{48:.R;.A;.RA;.?} %x20.28",
    [GR_SM_SHFL] = "{30:.IDX;.UP;.DOWN;.BFLY} %p48, %r0, %r8, {28:%r20;%x20.5}, {29:%r39;%x34.13}",
    [GR_SM_BAR] = "{32:.SYNC;.ARV;.RED{35:.POPC;.AND;.OR;.?};.SCAN;.SYNCALL;.?;.?;.?} {44:%r8;%x8.8}"
        "{43:, %r20;" OPTIONAL(20.12, ", %x20.12") "}{33:;" LAST_P "}",
    [GR_SM_B2R] = "{32: %r0, %x8.8;.RESULT %r0{45.3=7:;, %p45};.WARP %r0;.?}",
    [GR_SM_R2B] = "{32:;.RESULT;.WARP;.?} %x28.4, %r20",
    [GR_SM_DEPBAR] = "{29:" OPTIONAL(0.6, " %m") ";.LE SB%u26.3, %x20.6" OPTIONAL(0.6, ", %m") "}",
};

const char *gr_sm_system_register(uint32_t number) {
    static const char *const names[] = {
        "SR_LANEID", "SR_CLOCK", "SR_VIRTCFG", "SR_VIRTID", "SR_PM0", "SR_PM1", "SR_PM2", "SR_PM3", "SR_PM4", "SR_PM5",
        "SR_PM6", "SR_PM7", [15] = "SR_ORDERING_TICKET", "SR_PRIM_TYPE", "SR_INVOCATION_ID", "SR_Y_DIRECTION",
        "SR_THREAD_KILL", "SM_SHADER_TYPE", [28] = "SR_AFFINITY", "SR_INVOCATION_INFO", "SR_WSCALEFACTOR_XY",
        "SR_WSCALEFACTOR_Z", "SR_TID", "SR_TID.X", "SR_TID.Y", "SR_TID.Z", "SR_CTA_PARAM", "SR_CTAID.X", "SR_CTAID.Y",
        "SR_CTAID.Z", "SR_NTID", [48] = "SR_SWINLO", "SR_SWINSZ", "SR_SMEMSZ", "SR_SMEMBANKS", "SR_LWINLO", "SR_LWINSZ",
        "SR_LMEMLOSZ", "SR_LMEMHIOFF", "SR_EQMASK", "SR_LTMASK", "SR_LEMASK", "SR_GTMASK", "SR_GEMASK", "SR_REGALLOC",
        [80] = "SR_CLOCKLO", "SR_CLOCKHI", "SR_GLOBALTIMERLO", "SR_GLOBALTIMERHI",
    };
    return number < GR_COUNT_OF(names) ? names[number] : NULL;
}
/* clang-format on */
