/* The token stream: its version, comments, declarations and instructions. */
#include "base/memory.h"
#include "d3d9/bytecode_decoder.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void gr_d3d9_describe_fault(const gr_d3d9_decoder *d, const char *format, ...) {
    char cause[160];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (d->name)
        gr_error_set(d->error, GR_ERR_INVALID, "token %" PRIu32 " (%s): %s", d->at, d->name, cause);
    else
        gr_error_set(d->error, GR_ERR_INVALID, "token %" PRIu32 ": %s", d->at, cause);
}

static gr_status out_of_memory(const gr_d3d9_decoder *d) {
    return gr_fail(d->error, GR_ERR_MEMORY, "no memory to decode a shader");
}

static gr_status next_token(gr_d3d9_decoder *d, uint32_t *token) {
    d->at = d->next;
    if (d->next >= d->limit) return GR_D3D9_MALFORMED(d, "there is no end token in %" PRIu32 " tokens", d->limit);
    if (d->end && d->next >= d->end) return GR_D3D9_MALFORMED(d, "the instruction's length leaves out an operand");
    memcpy(token, (const char *)d->tokens + sizeof *token * d->next++, sizeof *token);
    return GR_OK;
}

gr_status gr_d3d9_next_parameter(gr_d3d9_decoder *d, uint32_t *token) {
    GR_TRY(next_token(d, token));
    return *token >> 31 ? GR_OK : GR_D3D9_MALFORMED(d, "0x%08" PRIx32 " is no operand", *token);
}

static gr_status decode_version(gr_d3d9_decoder *d, gr_stage stage) {
    static const struct version {
        uint32_t token;
        gr_d3d9_profile profile;
    } versions[] = {
        {D3DVS_VERSION(1, 0), GR_D3D9_VS_1_1},   {D3DVS_VERSION(1, 1), GR_D3D9_VS_1_1},
        {D3DVS_VERSION(2, 0), GR_D3D9_VS_2_0},   {D3DVS_VERSION(2, 1), GR_D3D9_VS_2_X},
        {D3DVS_VERSION(2, 255), GR_D3D9_VS_2_X}, {D3DVS_VERSION(3, 0), GR_D3D9_VS_3_0},
        {D3DVS_VERSION(3, 255), GR_D3D9_VS_3_0}, {D3DPS_VERSION(1, 0), GR_D3D9_PS_1_1},
        {D3DPS_VERSION(1, 1), GR_D3D9_PS_1_1},   {D3DPS_VERSION(1, 2), GR_D3D9_PS_1_2},
        {D3DPS_VERSION(1, 3), GR_D3D9_PS_1_3},   {D3DPS_VERSION(1, 4), GR_D3D9_PS_1_4},
        {D3DPS_VERSION(2, 0), GR_D3D9_PS_2_0},   {D3DPS_VERSION(2, 1), GR_D3D9_PS_2_X},
        {D3DPS_VERSION(3, 0), GR_D3D9_PS_3_0},
    };
    uint32_t token;
    GR_TRY(next_token(d, &token));
    bool vertex = stage == GR_STAGE_VERTEX;
    for (size_t i = 0; i < GR_COUNT_OF(versions); i++) {
        if (versions[i].token != token || gr_d3d9_is_vertex(versions[i].profile) != vertex) continue;
        d->bytecode->profile = versions[i].profile;
        d->bytecode->needs_software = D3DSHADER_VERSION_MINOR(token) == 255;
        if (d->bytecode->needs_software && !d->software)
            return GR_D3D9_MALFORMED(d, "a _sw version needs a device with software vertex processing");
        return GR_OK;
    }
    return GR_D3D9_MALFORMED(d, "0x%08" PRIx32 " is no version of a %s shader", token, vertex ? "vertex" : "pixel");
}

/* A later definition replaces an earlier one. */
static gr_status define(gr_d3d9_decoder *d, gr_d3d9_file file) {
    gr_d3d9_bytecode *bytecode = d->bytecode;
    gr_d3d9_operand constant;
    GR_TRY(gr_d3d9_decode_destination(d, &constant));
    if (constant.file != file || constant.indexing) return GR_D3D9_MALFORMED(d, "it cannot define this register");
    if (!gr_reserve(&bytecode->definitions[file], &bytecode->definition_counts[file], constant.index + 1u,
                    sizeof(gr_d3d9_definition)))
        return out_of_memory(d);
    gr_d3d9_definition *definition = &bytecode->definitions[file][constant.index];
    definition->defined = true;
    for (int c = 0; c < (file == GR_D3D9_FILE_BOOL ? 1 : 4); c++) GR_TRY(next_token(d, &definition->bits[c]));
    return GR_OK;
}

void gr_d3d9_mark_centroid(gr_d3d9_bytecode *bytecode, uint32_t input, uint32_t mask) {
    GR_EACH_BIT(c, mask) {
        uint32_t semantic = bytecode->inputs.semantics[input][c];
        bytecode->centroid[gr_d3d9_usage_of(semantic)] |= (uint16_t)(1u << gr_d3d9_index_of(semantic));
    }
}

/* Components that no declaration names belong to the register's first semantic. */
static gr_status name_port(gr_d3d9_decoder *d, gr_d3d9_ports *ports, gr_d3d9_operand port, uint32_t token) {
    uint32_t usage = token & D3DSP_DCL_USAGE_MASK, index = token >> D3DSP_DCL_USAGEINDEX_SHIFT & 15;
    if (usage > MAXD3DDECLUSAGE) return GR_D3D9_MALFORMED(d, "%" PRIu32 " is no usage", usage);
    uint32_t mask = ports->declared >> port.index & 1 ? port.select : 15;
    GR_EACH_BIT(c, mask) ports->semantics[port.index][c] = GR_D3D9_SEMANTIC(usage, index);
    return GR_OK;
}

static gr_status declare_input(gr_d3d9_decoder *d, gr_d3d9_operand input, uint32_t token) {
    gr_d3d9_bytecode *bytecode = d->bytecode;
    if (++d->input_declarations > GR_D3D9_LOCATIONS)
        return GR_D3D9_MALFORMED(d, "more than %d inputs are declared", GR_D3D9_LOCATIONS);
    if (gr_d3d9_is_vertex(bytecode->profile) || bytecode->profile == GR_D3D9_PS_3_0)
        GR_TRY(name_port(d, &bytecode->inputs, input, token));
    bytecode->inputs.declared |= 1u << input.index;
    if (gr_d3d9_is_vertex(bytecode->profile)) return GR_OK;
    if (bytecode->inputs.semantics[input.index][__builtin_ctz(input.select)] == GR_D3D9_POSITION)
        return GR_D3D9_MALFORMED(d, "position0 is no input of a pixel shader; use vPos");
    if (input.modifier & D3DSPDM_MSAMPCENTROID >> D3DSP_DSTMOD_SHIFT)
        gr_d3d9_mark_centroid(bytecode, input.index, input.select);
    return GR_OK;
}

/* A sampler's declared type is checked and then forgotten: the bound texture decides how it is read. */
static gr_status declare(gr_d3d9_decoder *d) {
    gr_d3d9_bytecode *bytecode = d->bytecode;
    uint32_t token;
    gr_d3d9_operand operand;
    GR_TRY(gr_d3d9_next_parameter(d, &token));
    GR_TRY(gr_d3d9_decode_destination(d, &operand));
    if (operand.indexing) return GR_D3D9_MALFORMED(d, "a declaration cannot be indexed");
    if (operand.file == GR_D3D9_FILE_INPUT) return declare_input(d, operand, token);
    if (operand.file == GR_D3D9_FILE_SAMPLER) {
        uint32_t type = token & D3DSP_TEXTURETYPE_MASK;
        if (type > D3DSTT_VOLUME)
            return GR_D3D9_MALFORMED(d, "%" PRIu32 " is no type of sampler", type >> D3DSP_TEXTURETYPE_SHIFT);
        d->declared_samplers |= 1u << operand.index;
    } else if (operand.file == GR_D3D9_FILE_PIXEL) {
        d->declared_pixel_inputs |= 1u << operand.index;
    } else if (operand.file == GR_D3D9_FILE_OUTPUT && bytecode->profile == GR_D3D9_VS_3_0) {
        GR_TRY(name_port(d, &bytecode->outputs, operand, token));
        bytecode->outputs.declared |= 1u << operand.index;
    } else {
        return GR_D3D9_MALFORMED(d, "this register cannot be declared");
    }
    return GR_OK;
}

static gr_status decode_declaration(gr_d3d9_decoder *d, uint32_t code) {
    switch (code) {
    case D3DSIO_DCL: return declare(d);
    case D3DSIO_DEF: return define(d, GR_D3D9_FILE_FLOAT);
    case D3DSIO_DEFI: return define(d, GR_D3D9_FILE_INT);
    case D3DSIO_DEFB: return define(d, GR_D3D9_FILE_BOOL);
    default: return GR_OK;
    }
}

static gr_status append(gr_d3d9_decoder *d, const gr_d3d9_instruction *in) {
    gr_d3d9_bytecode *bytecode = d->bytecode;
    if (bytecode->instruction_count > GR_D3D9_MAX_INSTRUCTIONS)
        return GR_D3D9_MALFORMED(d, "there are more than %d instructions", GR_D3D9_MAX_INSTRUCTIONS);
    if (!gr_reserve(&bytecode->instructions, &d->capacity, bytecode->instruction_count + 1, sizeof *in))
        return out_of_memory(d);
    bytecode->instructions[bytecode->instruction_count++] = *in;
    return GR_OK;
}

static gr_status check_control(const gr_d3d9_decoder *d, const gr_d3d9_instruction *in) {
    gr_d3d9_profile profile = d->bytecode->profile;
    uint32_t code = in->opcode->code;
    bool compares = code == D3DSIO_IFC || code == D3DSIO_BREAKC || code == D3DSIO_SETP;
    if (compares && (in->control < 1 || in->control > 6))
        return GR_D3D9_MALFORMED(d, "the comparison is %d; use 1 to 6", in->control);
    if (!compares && in->control > (code == D3DSIO_TEX && profile >= GR_D3D9_PS_2_0 ? 2 : 0))
        return GR_D3D9_MALFORMED(d, "it has no control value %d", in->control);
    if (in->coissued && !gr_d3d9_is_ps_1(profile)) return GR_D3D9_MALFORMED(d, "only ps_1_x has co-issue");
    if (in->predicated && (in->opcode->family == GR_D3D9_FLOW || in->opcode->family == GR_D3D9_DECLARATION))
        return GR_D3D9_MALFORMED(d, "it cannot be predicated");
    return GR_OK;
}

/* Instructions state their length from shader model 2 on. */
static gr_status decode_instruction(gr_d3d9_decoder *d, uint32_t token) {
    gr_d3d9_profile profile = d->bytecode->profile;
    gr_d3d9_instruction in = {
        .opcode = token >> 31 ? NULL : gr_d3d9_find_opcode(token & D3DSI_OPCODE_MASK, profile),
        .offset = d->at,
        .control = (uint8_t)(token >> D3DSP_OPCODESPECIFICCONTROL_SHIFT),
        .coissued = token & D3DSI_COISSUE,
        .predicated = token & D3DSHADER_INSTRUCTION_PREDICATED,
    };
    if (!in.opcode) return GR_D3D9_MALFORMED(d, "0x%08" PRIx32 " is no instruction", token);
    d->name = in.opcode->name;
    if (!(in.opcode->profiles >> profile & 1))
        return GR_D3D9_MALFORMED(d, "%s has no such instruction", gr_d3d9_profile_name(profile));
    GR_TRY(check_control(d, &in));

    if (profile != GR_D3D9_VS_1_1 && !gr_d3d9_is_ps_1(profile))
        d->end = d->next + ((token & D3DSI_INSTLENGTH_MASK) >> D3DSI_INSTLENGTH_SHIFT);
    bool declares = in.opcode->family == GR_D3D9_DECLARATION;
    GR_TRY(declares ? decode_declaration(d, in.opcode->code) : gr_d3d9_decode_operands(d, &in));
    d->at = in.offset;
    if (d->next < d->end) return GR_D3D9_MALFORMED(d, "its length is greater than its operands");
    return declares ? GR_OK : append(d, &in);
}

static gr_status decode_stream(gr_d3d9_decoder *d) {
    for (;;) {
        uint32_t token;
        d->name = NULL;
        d->end = 0;
        GR_TRY(next_token(d, &token));
        if (token == D3DSIO_END) return GR_OK;
        if ((token & ~(uint32_t)D3DSI_COMMENTSIZE_MASK) == D3DSIO_COMMENT)
            d->next += token >> D3DSI_COMMENTSIZE_SHIFT;
        else
            GR_TRY(decode_instruction(d, token));
    }
}

static gr_status decode(gr_d3d9_decoder *d, gr_stage stage) {
    gr_d3d9_bytecode *bytecode = d->bytecode;
    GR_TRY(decode_version(d, stage));
    gr_d3d9_imply_semantics(bytecode);
    GR_TRY(decode_stream(d));
    uint32_t count = bytecode->instruction_count;
    if (count == 0 || bytecode->instructions[count - 1].opcode->code != D3DSIO_RET) {
        gr_d3d9_instruction end = {.opcode = gr_d3d9_find_opcode(D3DSIO_RET, bytecode->profile), .offset = d->at};
        GR_TRY(append(d, &end));
    }
    GR_TRY(gr_d3d9_check_structure(d));
    if (gr_d3d9_is_ps_1(bytecode->profile)) { /* r0 is the colour */
        bytecode->temps |= 1;
        bytecode->written_outputs |= 1;
    }
    bytecode->token_count = d->next;
    bytecode->tokens = malloc(d->next * sizeof *d->tokens);
    if (!bytecode->tokens) return out_of_memory(d);
    memcpy(bytecode->tokens, d->tokens, d->next * sizeof *d->tokens);
    return GR_OK;
}

gr_status gr_d3d9_bytecode_create(const uint32_t *tokens, size_t limit, gr_stage stage, bool software,
                                  gr_d3d9_bytecode **out, gr_error *error) {
    gr_d3d9_decoder d = {
        .bytecode = calloc(1, sizeof(gr_d3d9_bytecode)),
        .tokens = tokens,
        .limit = limit < GR_D3D9_MAX_TOKENS ? (uint32_t)limit : GR_D3D9_MAX_TOKENS,
        .software = software && stage == GR_STAGE_VERTEX,
        .error = error,
    };
    gr_status status = d.bytecode ? decode(&d, stage) : out_of_memory(&d);
    *out = status == GR_OK ? d.bytecode : NULL;
    if (status != GR_OK) gr_d3d9_bytecode_destroy(d.bytecode);
    return status;
}

void gr_d3d9_bytecode_destroy(gr_d3d9_bytecode *bytecode) {
    if (!bytecode) return;
    for (int file = 0; file < GR_D3D9_CONSTANT_FILES; file++) free(bytecode->definitions[file]);
    free(bytecode->instructions);
    free(bytecode->tokens);
    free(bytecode);
}
