#include "d3d9/bytecode_tables.h"

#include "base/util.h"

/* Sets of profiles. A name that ends in _UP includes the later versions of its stage. */
enum {
    VS11 = 1 << GR_D3D9_VS_1_1,
    VS20 = 1 << GR_D3D9_VS_2_0,
    VS2X = 1 << GR_D3D9_VS_2_X,
    VS30 = 1 << GR_D3D9_VS_3_0,
    PS11 = 1 << GR_D3D9_PS_1_1,
    PS12 = 1 << GR_D3D9_PS_1_2,
    PS13 = 1 << GR_D3D9_PS_1_3,
    PS14 = 1 << GR_D3D9_PS_1_4,
    PS20 = 1 << GR_D3D9_PS_2_0,
    PS2X = 1 << GR_D3D9_PS_2_X,
    PS30 = 1 << GR_D3D9_PS_3_0,

    VS2_UP = VS20 | VS2X | VS30,
    VS = VS11 | VS2_UP,
    OLD_VS = VS11 | VS20 | VS2X,
    OLD_PS = PS11 | PS12 | PS13,
    PS2X_UP = PS2X | PS30,
    PS2_UP = PS20 | PS2X_UP,
    PS = OLD_PS | PS14 | PS2_UP,
    ALL = VS | PS,
    FLOATING = VS | PS2_UP,
    MODEL2_UP = VS2_UP | PS2_UP,
    STATIC_FLOW = VS2_UP | PS2X_UP,
    DYNAMIC_FLOW = VS2X | VS30 | PS2X_UP,
};

static const gr_d3d9_opcode opcodes[] = {
    {D3DSIO_MOV, ALL, GR_D3D9_EACH, "mov", "ds"},
    {D3DSIO_MOVA, VS2_UP, GR_D3D9_EACH, "mova", "as"},
    {D3DSIO_ADD, ALL, GR_D3D9_EACH, "add", "dss"},
    {D3DSIO_SUB, ALL, GR_D3D9_EACH, "sub", "dss"},
    {D3DSIO_MUL, ALL, GR_D3D9_EACH, "mul", "dss"},
    {D3DSIO_MAD, ALL, GR_D3D9_EACH, "mad", "dsss"},
    {D3DSIO_LRP, VS2_UP | PS, GR_D3D9_EACH, "lrp", "dsss"},
    {D3DSIO_MIN, FLOATING, GR_D3D9_EACH, "min", "dss"},
    {D3DSIO_MAX, FLOATING, GR_D3D9_EACH, "max", "dss"},
    {D3DSIO_SLT, VS, GR_D3D9_EACH, "slt", "dss"},
    {D3DSIO_SGE, VS, GR_D3D9_EACH, "sge", "dss"},
    {D3DSIO_FRC, FLOATING, GR_D3D9_EACH, "frc", "ds"},
    {D3DSIO_ABS, MODEL2_UP, GR_D3D9_EACH, "abs", "ds"},
    {D3DSIO_SGN, VS2_UP, GR_D3D9_EACH, "sgn", "ds??"},
    {D3DSIO_CND, OLD_PS | PS14, GR_D3D9_EACH, "cnd", "dsss"},
    {D3DSIO_CMP, PS & ~PS11, GR_D3D9_EACH, "cmp", "dsss"},
    {D3DSIO_DSX, PS2X_UP, GR_D3D9_EACH, "dsx", "ds"},
    {D3DSIO_DSY, PS2X_UP, GR_D3D9_EACH, "dsy", "ds"},
    {D3DSIO_SETP, DYNAMIC_FLOW, GR_D3D9_EACH, "setp", "pss"},

    {D3DSIO_DP3, ALL, GR_D3D9_SCALAR, "dp3", "dss"},
    {D3DSIO_DP4, ALL & ~PS11, GR_D3D9_SCALAR, "dp4", "dss"},
    {D3DSIO_DP2ADD, PS2_UP, GR_D3D9_SCALAR, "dp2add", "dsss"},
    {D3DSIO_RCP, FLOATING, GR_D3D9_SCALAR, "rcp", "ds"},
    {D3DSIO_RSQ, FLOATING, GR_D3D9_SCALAR, "rsq", "ds"},
    {D3DSIO_EXP, FLOATING, GR_D3D9_SCALAR, "exp", "ds"},
    {D3DSIO_LOG, FLOATING, GR_D3D9_SCALAR, "log", "ds"},
    {D3DSIO_EXPP, VS2_UP, GR_D3D9_SCALAR, "expp", "ds"},
    {D3DSIO_LOGP, VS, GR_D3D9_SCALAR, "logp", "ds"},
    {D3DSIO_POW, MODEL2_UP, GR_D3D9_SCALAR, "pow", "dss"},

    {D3DSIO_EXPP, VS11, GR_D3D9_VECTOR, "expp", "ds"},
    {D3DSIO_LIT, VS, GR_D3D9_VECTOR, "lit", "ds"},
    {D3DSIO_DST, VS, GR_D3D9_VECTOR, "dst", "dss"},
    {D3DSIO_M4x4, FLOATING, GR_D3D9_VECTOR, "m4x4", "dsm"},
    {D3DSIO_M4x3, FLOATING, GR_D3D9_VECTOR, "m4x3", "dsm"},
    {D3DSIO_M3x4, FLOATING, GR_D3D9_VECTOR, "m3x4", "dsm"},
    {D3DSIO_M3x3, FLOATING, GR_D3D9_VECTOR, "m3x3", "dsm"},
    {D3DSIO_M3x2, FLOATING, GR_D3D9_VECTOR, "m3x2", "dsm"},
    {D3DSIO_CRS, MODEL2_UP, GR_D3D9_VECTOR, "crs", "dss"},
    {D3DSIO_NRM, MODEL2_UP, GR_D3D9_VECTOR, "nrm", "ds"},
    {D3DSIO_SINCOS, VS20 | VS2X | PS20 | PS2X, GR_D3D9_VECTOR, "sincos", "dsss"},
    {D3DSIO_SINCOS, VS30 | PS30, GR_D3D9_VECTOR, "sincos", "ds"},

    {D3DSIO_TEX, OLD_PS, GR_D3D9_TEXTURE, "tex", "t"},
    {D3DSIO_TEX, PS14, GR_D3D9_TEXTURE, "texld", "rs"},
    {D3DSIO_TEX, PS2_UP, GR_D3D9_TEXTURE, "texld", "dsS"},
    {D3DSIO_TEXLDD, PS2X_UP, GR_D3D9_TEXTURE, "texldd", "dsSss"},
    {D3DSIO_TEXLDL, VS30 | PS30, GR_D3D9_TEXTURE, "texldl", "dsS"},
    {D3DSIO_TEXKILL, PS, GR_D3D9_TEXTURE, "texkill", "k"},
    {D3DSIO_TEXCOORD, OLD_PS, GR_D3D9_TEXTURE, "texcoord", "t"},
    {D3DSIO_TEXCOORD, PS14, GR_D3D9_TEXTURE, "texcrd", "rs"},
    {D3DSIO_TEXBEM, OLD_PS, GR_D3D9_TEXTURE, "texbem", "tT"},
    {D3DSIO_TEXBEML, OLD_PS, GR_D3D9_TEXTURE, "texbeml", "tT"},
    {D3DSIO_BEM, PS14, GR_D3D9_TEXTURE, "bem", "rss"},
    {D3DSIO_TEXREG2AR, OLD_PS, GR_D3D9_TEXTURE, "texreg2ar", "tT"},
    {D3DSIO_TEXREG2GB, OLD_PS, GR_D3D9_TEXTURE, "texreg2gb", "tT"},
    {D3DSIO_TEXREG2RGB, PS12 | PS13, GR_D3D9_TEXTURE, "texreg2rgb", "tT"},
    {D3DSIO_TEXDP3, PS12 | PS13, GR_D3D9_TEXTURE, "texdp3", "tT"},
    {D3DSIO_TEXDP3TEX, PS12 | PS13, GR_D3D9_TEXTURE, "texdp3tex", "tT"},
    {D3DSIO_TEXM3x2PAD, OLD_PS, GR_D3D9_TEXTURE, "texm3x2pad", "tT"},
    {D3DSIO_TEXM3x2TEX, OLD_PS, GR_D3D9_TEXTURE, "texm3x2tex", "tT"},
    {D3DSIO_TEXM3x2DEPTH, PS13, GR_D3D9_TEXTURE, "texm3x2depth", "tT"},
    {D3DSIO_TEXM3x3PAD, OLD_PS, GR_D3D9_TEXTURE, "texm3x3pad", "tT"},
    {D3DSIO_TEXM3x3, PS12 | PS13, GR_D3D9_TEXTURE, "texm3x3", "tT"},
    {D3DSIO_TEXM3x3TEX, OLD_PS, GR_D3D9_TEXTURE, "texm3x3tex", "tT"},
    {D3DSIO_TEXM3x3SPEC, OLD_PS, GR_D3D9_TEXTURE, "texm3x3spec", "tTs"},
    {D3DSIO_TEXM3x3VSPEC, OLD_PS, GR_D3D9_TEXTURE, "texm3x3vspec", "tT"},
    {D3DSIO_TEXDEPTH, PS14, GR_D3D9_TEXTURE, "texdepth", "k"},

    {D3DSIO_IF, STATIC_FLOW, GR_D3D9_FLOW, "if", "b"},
    {D3DSIO_IFC, DYNAMIC_FLOW, GR_D3D9_FLOW, "if_comp", "ss"},
    {D3DSIO_ELSE, STATIC_FLOW, GR_D3D9_FLOW, "else", ""},
    {D3DSIO_ENDIF, STATIC_FLOW, GR_D3D9_FLOW, "endif", ""},
    {D3DSIO_REP, STATIC_FLOW, GR_D3D9_FLOW, "rep", "i"},
    {D3DSIO_ENDREP, STATIC_FLOW, GR_D3D9_FLOW, "endrep", ""},
    {D3DSIO_LOOP, VS2_UP | PS30, GR_D3D9_FLOW, "loop", "Li"},
    {D3DSIO_ENDLOOP, VS2_UP | PS30, GR_D3D9_FLOW, "endloop", ""},
    {D3DSIO_BREAK, DYNAMIC_FLOW, GR_D3D9_FLOW, "break", ""},
    {D3DSIO_BREAKC, DYNAMIC_FLOW, GR_D3D9_FLOW, "break_comp", "ss"},
    {D3DSIO_BREAKP, DYNAMIC_FLOW, GR_D3D9_FLOW, "breakp", "b"},
    {D3DSIO_CALL, STATIC_FLOW, GR_D3D9_FLOW, "call", "l"},
    {D3DSIO_CALLNZ, STATIC_FLOW, GR_D3D9_FLOW, "callnz", "lb"},
    {D3DSIO_LABEL, STATIC_FLOW, GR_D3D9_FLOW, "label", "l"},
    {D3DSIO_RET, STATIC_FLOW, GR_D3D9_FLOW, "ret", ""},

    {D3DSIO_NOP, ALL, GR_D3D9_DECLARATION, "nop", ""},
    {D3DSIO_PHASE, PS14, GR_D3D9_DECLARATION, "phase", ""},
    {D3DSIO_DCL, FLOATING, GR_D3D9_DECLARATION, "dcl", ""},
    {D3DSIO_DEF, ALL, GR_D3D9_DECLARATION, "def", ""},
    {D3DSIO_DEFI, STATIC_FLOW, GR_D3D9_DECLARATION, "defi", ""},
    {D3DSIO_DEFB, STATIC_FLOW, GR_D3D9_DECLARATION, "defb", ""},
};

const gr_d3d9_opcode *gr_d3d9_find_opcode(uint32_t code, gr_d3d9_profile profile) {
    const gr_d3d9_opcode *found = NULL;
    for (size_t i = 0; i < GR_COUNT_OF(opcodes); i++) {
        if (opcodes[i].code != code) continue;
        found = &opcodes[i];
        if (found->profiles >> profile & 1) break;
    }
    return found;
}

/* Before vs_3_0 the outputs are oPos, oFog, oPts, oD# and oT#, in that order. */
enum { FIRST_COLOR_OUTPUT = 3, FIRST_COORDINATE_OUTPUT = 5, BANK = 2048 };

static const gr_d3d9_register registers[] = {
    {D3DSPR_TEMP, VS11, "r", GR_D3D9_FILE_TEMP, 0, 12, 12},
    {D3DSPR_TEMP, OLD_PS, "r", GR_D3D9_FILE_TEMP, 0, 2, 2},
    {D3DSPR_TEMP, PS14, "r", GR_D3D9_FILE_TEMP, 0, 6, 6},
    {D3DSPR_TEMP, MODEL2_UP, "r", GR_D3D9_FILE_TEMP, 0, GR_D3D9_TEMPS, GR_D3D9_TEMPS},
    {D3DSPR_INPUT, VS, "v", GR_D3D9_FILE_INPUT, 0, 16, 16},
    {D3DSPR_INPUT, PS & ~PS30, "v", GR_D3D9_FILE_INPUT, 0, 2, 2},
    {D3DSPR_INPUT, PS30, "v", GR_D3D9_FILE_INPUT, 0, 10, 10},
    {D3DSPR_CONST, VS, "c", GR_D3D9_FILE_FLOAT, 0, GR_D3D9_HARDWARE_VERTEX_FLOATS, BANK},
    {D3DSPR_CONST2, VS, "c", GR_D3D9_FILE_FLOAT, BANK, 0, BANK},
    {D3DSPR_CONST3, VS, "c", GR_D3D9_FILE_FLOAT, 2 * BANK, 0, BANK},
    {D3DSPR_CONST4, VS, "c", GR_D3D9_FILE_FLOAT, 3 * BANK, 0, BANK},
    {D3DSPR_CONST, OLD_PS | PS14, "c", GR_D3D9_FILE_FLOAT, 0, 8, 8},
    {D3DSPR_CONST, PS20 | PS2X, "c", GR_D3D9_FILE_FLOAT, 0, 32, 32},
    {D3DSPR_CONST, PS30, "c", GR_D3D9_FILE_FLOAT, 0, GR_D3D9_PIXEL_FLOATS, GR_D3D9_PIXEL_FLOATS},
    {D3DSPR_CONSTINT, STATIC_FLOW, "i", GR_D3D9_FILE_INT, 0, 16, GR_D3D9_VERTEX_INTS},
    {D3DSPR_CONSTBOOL, STATIC_FLOW, "b", GR_D3D9_FILE_BOOL, 0, 16, GR_D3D9_VERTEX_INTS},
    {D3DSPR_ADDR, VS, "a", GR_D3D9_FILE_ADDRESS, 0, 1, 1},
    {D3DSPR_TEXTURE, OLD_PS, "t", GR_D3D9_FILE_TEMP, GR_D3D9_FIRST_T, 4, 4},
    {D3DSPR_TEXTURE, PS14, "t", GR_D3D9_FILE_INPUT, GR_D3D9_FIRST_T, 6, 6},
    {D3DSPR_TEXTURE, PS20 | PS2X, "t", GR_D3D9_FILE_INPUT, GR_D3D9_FIRST_T, 8, 8},
    {D3DSPR_RASTOUT, OLD_VS, "oRast", GR_D3D9_FILE_OUTPUT, 0, 3, 3},
    {D3DSPR_ATTROUT, OLD_VS, "oD", GR_D3D9_FILE_OUTPUT, FIRST_COLOR_OUTPUT, 2, 2},
    {D3DSPR_TEXCRDOUT, OLD_VS, "oT", GR_D3D9_FILE_OUTPUT, FIRST_COORDINATE_OUTPUT, 8, 8},
    {D3DSPR_OUTPUT, VS30, "o", GR_D3D9_FILE_OUTPUT, 0, 12, GR_D3D9_PORTS},
    {D3DSPR_COLOROUT, PS2_UP, "oC", GR_D3D9_FILE_OUTPUT, 0, GR_D3D9_TARGETS, GR_D3D9_TARGETS},
    {D3DSPR_DEPTHOUT, PS2_UP, "oDepth", GR_D3D9_FILE_OUTPUT, GR_D3D9_DEPTH_OUTPUT, 1, 1},
    {D3DSPR_SAMPLER, VS30, "s", GR_D3D9_FILE_SAMPLER, 0, GR_D3D9_VERTEX_SAMPLERS, GR_D3D9_VERTEX_SAMPLERS},
    {D3DSPR_SAMPLER, PS2_UP, "s", GR_D3D9_FILE_SAMPLER, 0, GR_D3D9_PIXEL_SAMPLERS, GR_D3D9_PIXEL_SAMPLERS},
    {D3DSPR_LOOP, VS2_UP | PS30, "aL", GR_D3D9_FILE_LOOP, 0, 1, 1},
    {D3DSPR_PREDICATE, DYNAMIC_FLOW, "p", GR_D3D9_FILE_PREDICATE, 0, 1, 1},
    {D3DSPR_LABEL, STATIC_FLOW, "l", GR_D3D9_FILE_LABEL, 0, GR_D3D9_LABELS, GR_D3D9_LABELS},
    {D3DSPR_MISCTYPE, PS30, "vMisc", GR_D3D9_FILE_PIXEL, 0, 2, 2},
};

const gr_d3d9_register *gr_d3d9_find_register(uint32_t type, gr_d3d9_profile profile) {
    for (size_t i = 0; i < GR_COUNT_OF(registers); i++)
        if (registers[i].type == type && registers[i].profiles >> profile & 1) return &registers[i];
    return NULL;
}

const char *gr_d3d9_profile_name(gr_d3d9_profile profile) {
    static const char *const names[GR_D3D9_PROFILES] = {"vs_1_1", "vs_2_0", "vs_2_x", "vs_3_0", "ps_1_1", "ps_1_2",
                                                        "ps_1_3", "ps_1_4", "ps_2_0", "ps_2_x", "ps_3_0"};
    return names[profile];
}

static void name_ports(gr_d3d9_ports *ports, uint32_t first, uint32_t count, int semantic) {
    for (uint32_t i = 0; i < count; i++) memset(ports->semantics[first + i], semantic + (int)i, 4);
}

void gr_d3d9_imply_semantics(gr_d3d9_bytecode *bytecode) {
    gr_d3d9_ports *inputs = &bytecode->inputs, *outputs = &bytecode->outputs;
    memset(inputs->semantics, GR_D3D9_NO_SEMANTIC, sizeof inputs->semantics);
    memset(outputs->semantics, GR_D3D9_NO_SEMANTIC, sizeof outputs->semantics);
    if (bytecode->profile != GR_D3D9_VS_3_0) outputs->declared = (1u << GR_D3D9_PORTS) - 1;
    if (gr_d3d9_is_ps_1(bytecode->profile)) inputs->declared = (1u << GR_D3D9_PORTS) - 1;
    if (gr_d3d9_is_model_3(bytecode->profile)) return;
    if (gr_d3d9_is_vertex(bytecode->profile)) {
        name_ports(outputs, D3DSRO_POSITION, 1, GR_D3D9_POSITION);
        name_ports(outputs, D3DSRO_FOG, 1, GR_D3D9_FOG);
        name_ports(outputs, D3DSRO_POINT_SIZE, 1, GR_D3D9_POINT_SIZE);
        name_ports(outputs, FIRST_COLOR_OUTPUT, 2, GR_D3D9_DIFFUSE);
        name_ports(outputs, FIRST_COORDINATE_OUTPUT, 8, GR_D3D9_TEXCOORD);
    } else {
        name_ports(inputs, 0, 2, GR_D3D9_DIFFUSE);
        name_ports(inputs, GR_D3D9_FIRST_T, 8, GR_D3D9_TEXCOORD);
    }
}

uint32_t gr_d3d9_pads_before(uint32_t code) {
    switch (code) {
    case D3DSIO_TEXM3x2TEX:
    case D3DSIO_TEXM3x2DEPTH: return 1;
    case D3DSIO_TEXM3x3:
    case D3DSIO_TEXM3x3TEX:
    case D3DSIO_TEXM3x3SPEC:
    case D3DSIO_TEXM3x3VSPEC: return 2;
    default: return 0;
    }
}
