/* Decoding operands, and the rules for which register may stand where. */
#include "base/util.h"
#include "d3d9/bytecode_decoder.h"

enum {
    VALUES = 1 << GR_D3D9_FILE_FLOAT | 1 << GR_D3D9_FILE_TEMP | 1 << GR_D3D9_FILE_INPUT | 1 << GR_D3D9_FILE_PIXEL,
    CONDITIONS = 1 << GR_D3D9_FILE_BOOL | 1 << GR_D3D9_FILE_PREDICATE,
};

/* The files that a letter of gr_d3d9_opcode.operands allows, or P, which is an instruction's predicate. */
static uint32_t files_for(char letter) {
    switch (letter) {
    case 'd': return 1 << GR_D3D9_FILE_TEMP | 1 << GR_D3D9_FILE_OUTPUT;
    case 'k': return 1 << GR_D3D9_FILE_TEMP | 1 << GR_D3D9_FILE_INPUT;
    case 'm': return VALUES & ~(1 << GR_D3D9_FILE_PIXEL);
    case 't':
    case 'T':
    case 'r': return 1 << GR_D3D9_FILE_TEMP;
    case 'a': return 1 << GR_D3D9_FILE_ADDRESS;
    case 'p':
    case 'P': return 1 << GR_D3D9_FILE_PREDICATE;
    case 'S': return 1 << GR_D3D9_FILE_SAMPLER;
    case 'i': return 1 << GR_D3D9_FILE_INT;
    case 'b': return CONDITIONS;
    case 'L': return 1 << GR_D3D9_FILE_LOOP;
    case 'l': return 1 << GR_D3D9_FILE_LABEL;
    default: return VALUES;
    }
}

static uint32_t type_of(uint32_t token) {
    return (token & D3DSP_REGTYPE_MASK) >> D3DSP_REGTYPE_SHIFT | (token & D3DSP_REGTYPE_MASK2) >> D3DSP_REGTYPE_SHIFT2;
}

/* vs_1_1 always indexes by a0.x. Later versions name the index in a further token. */
static gr_status decode_index(gr_d3d9_decoder *d, gr_d3d9_operand *operand) {
    gr_d3d9_profile profile = d->bytecode->profile;
    bool constant = operand->file == GR_D3D9_FILE_FLOAT && gr_d3d9_is_vertex(profile);
    bool port = (operand->file == GR_D3D9_FILE_INPUT && gr_d3d9_is_model_3(profile)) ||
                (operand->file == GR_D3D9_FILE_OUTPUT && profile == GR_D3D9_VS_3_0);
    if (!constant && !port) return GR_D3D9_MALFORMED(d, "%s cannot index this register", gr_d3d9_profile_name(profile));
    d->bytecode->indexes_floats |= constant;
    operand->indexing = GR_D3D9_BY_ADDRESS;
    if (profile == GR_D3D9_VS_1_1) return GR_OK;

    uint32_t token;
    GR_TRY(gr_d3d9_next_parameter(d, &token));
    bool by_loop = type_of(token) == D3DSPR_LOOP, vertex = gr_d3d9_is_vertex(profile);
    if (!(by_loop || (vertex && type_of(token) == D3DSPR_ADDR)) || token & D3DSP_REGNUM_MASK)
        return GR_D3D9_MALFORMED(d, "the index must be %s", vertex ? "a0 or aL" : "aL");
    if (by_loop) operand->indexing = GR_D3D9_BY_LOOP;
    operand->address_component = token >> D3DSP_SWIZZLE_SHIFT & 3;
    return GR_OK;
}

/* The operand is the first of `rows` registers. */
static gr_status decode_register(gr_d3d9_decoder *d, uint32_t token, uint32_t rows, gr_d3d9_operand *operand) {
    const char *profile = gr_d3d9_profile_name(d->bytecode->profile);
    const gr_d3d9_register *kind = gr_d3d9_find_register(type_of(token), d->bytecode->profile);
    if (!kind) return GR_D3D9_MALFORMED(d, "%s has no register of type %" PRIu32, profile, type_of(token));
    uint32_t number = token & D3DSP_REGNUM_MASK, last = number + rows - 1;
    bool constant = kind->file == GR_D3D9_FILE_FLOAT;
    bool beyond_hardware = last >= kind->count;
    bool beyond_software = constant ? kind->first + last >= GR_D3D9_VERTEX_FLOATS : last >= kind->software_count;
    if (d->software ? beyond_software : beyond_hardware) {
        bool software_has_it = !beyond_software && gr_d3d9_is_vertex(d->bytecode->profile);
        return GR_D3D9_MALFORMED(d, "%s has no register %s%" PRIu32 "%s", profile, kind->name,
                                 constant ? kind->first + last : last,
                                 software_has_it ? " without software vertex processing" : "");
    }
    d->bytecode->needs_software |= beyond_hardware;
    operand->file = (uint8_t)kind->file;
    operand->index = (uint16_t)(kind->first + number);
    return token & D3DSHADER_ADDRMODE_RELATIVE ? decode_index(d, operand) : GR_OK;
}

gr_status gr_d3d9_decode_destination(gr_d3d9_decoder *d, gr_d3d9_operand *operand) {
    uint32_t token;
    GR_TRY(gr_d3d9_next_parameter(d, &token));
    *operand = (gr_d3d9_operand){
        .select = token >> 16 & 15,
        .modifier = token >> D3DSP_DSTMOD_SHIFT & 15,
        .shift = (int8_t)((int)((token >> D3DSP_DSTSHIFT_SHIFT & 15) ^ 8) - 8),
    };
    if (operand->select == 0) return GR_D3D9_MALFORMED(d, "the write mask is empty");
    if (operand->modifier > 7) return GR_D3D9_MALFORMED(d, "%d is no result modifier", operand->modifier);
    if (operand->shift && !gr_d3d9_is_ps_1(d->bytecode->profile))
        return GR_D3D9_MALFORMED(d, "only ps_1_x can scale a result");
    if (operand->shift < -3 || operand->shift > 3)
        return GR_D3D9_MALFORMED(d, "the result's shift is %d; use -3 to 3", operand->shift);

    /* oFog, oPts and oDepth have one component, whatever the mask says. */
    uint32_t type = type_of(token);
    if (type == D3DSPR_DEPTHOUT || (type == D3DSPR_RASTOUT && token & D3DSP_REGNUM_MASK)) operand->select = 1;
    return decode_register(d, token, 1, operand);
}

static bool modifier_fits(gr_d3d9_profile profile, uint32_t modifier, uint32_t file) {
    if (modifier == D3DSPSM_NONE) return true;
    if (CONDITIONS >> file & 1) return modifier == D3DSPSM_NOT;
    if (!(VALUES >> file & 1) || modifier >= D3DSPSM_NOT) return false;
    if (modifier == D3DSPSM_NEG) return true;
    if (modifier >= D3DSPSM_ABS) return profile != GR_D3D9_VS_1_1 && !gr_d3d9_is_ps_1(profile);
    return modifier >= D3DSPSM_X2 ? profile == GR_D3D9_PS_1_4 : gr_d3d9_is_ps_1(profile);
}

static gr_status decode_source(gr_d3d9_decoder *d, uint32_t rows, gr_d3d9_operand *operand) {
    uint32_t token;
    GR_TRY(gr_d3d9_next_parameter(d, &token));
    *operand = (gr_d3d9_operand){
        .select = (uint8_t)(token >> D3DSP_SWIZZLE_SHIFT),
        .modifier = token >> D3DSP_SRCMOD_SHIFT & 15,
    };
    GR_TRY(decode_register(d, token, rows, operand));
    if (modifier_fits(d->bytecode->profile, token & D3DSP_SRCMOD_MASK, operand->file)) return GR_OK;
    return GR_D3D9_MALFORMED(d, "%s has no source modifier %d for this register",
                             gr_d3d9_profile_name(d->bytecode->profile), operand->modifier);
}

static gr_status require_declared(const gr_d3d9_decoder *d, uint32_t used, uint32_t declared, const char *what) {
    return used & ~declared ? GR_D3D9_MALFORMED(d, "the %s has not been declared", what) : GR_OK;
}

static gr_status note_use(gr_d3d9_decoder *d, const gr_d3d9_operand *operand, uint32_t rows) {
    gr_d3d9_bytecode *bytecode = d->bytecode;
    uint32_t used = operand->indexing ? 0 : ((1u << rows) - 1) << operand->index % 32;
    switch (operand->file) {
    case GR_D3D9_FILE_TEMP: bytecode->temps |= used; return GR_OK;
    case GR_D3D9_FILE_INPUT: return require_declared(d, used, bytecode->inputs.declared, "input");
    case GR_D3D9_FILE_PIXEL: return require_declared(d, used, d->declared_pixel_inputs, "input");
    case GR_D3D9_FILE_OUTPUT:
        bytecode->written_outputs |= operand->indexing ? bytecode->outputs.declared : used;
        return require_declared(d, used, bytecode->outputs.declared, "output");
    case GR_D3D9_FILE_SAMPLER:
        bytecode->samplers |= used;
        return require_declared(d, used, d->declared_samplers, "sampler");
    default: return GR_OK;
    }
}

/* vs_1_1 sets a0 with mov. */
static gr_status decode_operand(gr_d3d9_decoder *d, const gr_d3d9_instruction *in, char letter,
                                gr_d3d9_operand *operand) {
    uint32_t rows = letter == 'm' ? gr_d3d9_matrix_rows(in->opcode->code) : 1, files = files_for(letter);
    if (letter == 'd' && in->opcode->code == D3DSIO_MOV && d->bytecode->profile == GR_D3D9_VS_1_1)
        files |= 1 << GR_D3D9_FILE_ADDRESS;
    GR_TRY(operand == &in->destination ? gr_d3d9_decode_destination(d, operand) : decode_source(d, rows, operand));
    if (!(files >> operand->file & 1) || ((letter == 't' || letter == 'T') && operand->index < GR_D3D9_FIRST_T))
        return GR_D3D9_MALFORMED(d, "this kind of register cannot be this operand");
    return note_use(d, operand, rows);
}

/* In ps_1_x the destination's number is also the sampler's. */
static void note_texture_effects(gr_d3d9_bytecode *bytecode, const gr_d3d9_instruction *in) {
    uint32_t code = in->opcode->code;
    bytecode->discards |= code == D3DSIO_TEXKILL;
    if (code == D3DSIO_TEXDEPTH || code == D3DSIO_TEXM3x2DEPTH) bytecode->written_outputs |= 1 << GR_D3D9_DEPTH_OUTPUT;
    if (in->opcode->operands[0] == 't') bytecode->samplers |= 1u << (in->destination.index - GR_D3D9_FIRST_T);
    if (in->opcode->operands[0] == 'r') bytecode->samplers |= 1u << in->destination.index;
    if (in->destination.modifier & D3DSPDM_MSAMPCENTROID >> D3DSP_DSTMOD_SHIFT &&
        in->sources[0].file == GR_D3D9_FILE_INPUT)
        gr_d3d9_mark_centroid(bytecode, in->sources[0].index, 15);
}

gr_status gr_d3d9_decode_operands(gr_d3d9_decoder *d, gr_d3d9_instruction *in) {
    const char *letter = in->opcode->operands;
    if (in->opcode->family != GR_D3D9_FLOW) GR_TRY(decode_operand(d, in, *letter++, &in->destination));
    if (in->predicated) GR_TRY(decode_operand(d, in, 'P', &in->predicate));
    for (gr_d3d9_operand *source = in->sources; *letter; letter++, source++)
        if (*letter != '?' || d->next < d->end) GR_TRY(decode_operand(d, in, *letter, source));
    if (in->opcode->family == GR_D3D9_TEXTURE) note_texture_effects(d->bytecode, in);
    return GR_OK;
}
