/* Reading and writing a shader's registers. */
#include "d3d9/bytecode_translator.h"

static void make_variables(gr_ir *ir, gr_variable *variables, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) variables[i] = gr_ir_variable(ir);
}

void gr_d3d9_make_registers(gr_d3d9_translator *t) {
    gr_ir *ir = t->e->ir;
    GR_EACH_BIT(i, t->bytecode->temps) make_variables(ir, t->temps[i], 4);
    GR_EACH_BIT(i, t->bytecode->written_outputs) make_variables(ir, t->outputs[i], 4);
    make_variables(ir, t->address, 4);
    make_variables(ir, t->predicate, 4);
    make_variables(ir, t->turns, t->bytecode->nesting);
    t->loop_index = gr_ir_bits(ir, 0);
}

/* ps_1_x holds its constants to [-1, 1]. */
gr_value gr_d3d9_read_constant(gr_d3d9_translator *t, gr_d3d9_file file, uint32_t index, uint32_t c) {
    static const gr_d3d9_uniform_block blocks[] = {GR_D3D9_BLOCK_FLOATS, GR_D3D9_BLOCK_INTS, GR_D3D9_BLOCK_BOOLS};
    gr_d3d9_emitter *e = t->e;
    const uint32_t *defined = gr_d3d9_defined(t->bytecode, file, index);
    uint32_t word = file == GR_D3D9_FILE_BOOL ? index : 4 * index + c;
    gr_value value = defined ? gr_ir_bits(e->ir, defined[c]) : gr_d3d9_emit_uniform(e, blocks[file], 0, word);
    if (!gr_d3d9_is_ps_1(t->bytecode->profile)) return value;
    return gr_d3d9_op2(t, GR_OP_MIN, gr_d3d9_op2(t, GR_OP_MAX, value, gr_ir_float(e->ir, -1)), e->one);
}

/* Four times the index of an indexed operand. */
static gr_value index_words(const gr_d3d9_translator *t, const gr_d3d9_operand *operand) {
    if (operand->indexing == GR_D3D9_BY_ADDRESS) return gr_ir_load(t->e->ir, t->address[operand->address_component]);
    return gr_d3d9_op2(t, GR_OP_SHL, t->loop_index, gr_ir_bits(t->e->ir, 2));
}

/* The draw puts the shader's definitions among the constants. An index outside them reads zero. */
static gr_value read_indexed_constant(gr_d3d9_translator *t, const gr_d3d9_operand *source, uint32_t c) {
    gr_d3d9_emitter *e = t->e;
    uint32_t count = t->key->software ? GR_D3D9_VERTEX_FLOATS : GR_D3D9_HARDWARE_VERTEX_FLOATS;
    e->needs.uniform_sizes[GR_D3D9_BLOCK_FLOATS] = count * (uint32_t)sizeof(float[4]);
    return gr_ir_uniform_at(e->ir, GR_D3D9_BLOCK_FLOATS, 4u * source->index + c, index_words(t, source));
}

/* Colours are always sampled at the centroid of a multisampled pixel. */
gr_value gr_d3d9_read_input(gr_d3d9_translator *t, uint32_t index, uint32_t c) {
    const gr_d3d9_bytecode *bytecode = t->bytecode;
    uint32_t semantic = bytecode->inputs.semantics[index][c], usage = gr_d3d9_usage_of(semantic);
    if (gr_d3d9_is_vertex(bytecode->profile)) return gr_d3d9_emit_attribute(t->e, semantic, c);
    bool marked = usage == D3DDECLUSAGE_COLOR || bytecode->centroid[usage] >> gr_d3d9_index_of(semantic) & 1;
    bool centroid = marked && t->key->multisampled;
    return gr_d3d9_emit_varying(t->e, semantic, c,
                                centroid ? GR_INTERPOLATE_PERSPECTIVE_CENTROID : GR_INTERPOLATE_PERSPECTIVE);
}

/* Whether an indexed operand is now register `index`. */
static gr_value reaches(gr_d3d9_translator *t, const gr_d3d9_operand *operand, uint32_t index) {
    gr_value words = index_words(t, operand);
    return gr_d3d9_op2(t, GR_OP_IEQ, words, gr_ir_bits(t->e->ir, 4 * (index - operand->index)));
}

static gr_value read_indexed_input(gr_d3d9_translator *t, const gr_d3d9_operand *source, uint32_t c) {
    gr_value value = t->e->zero;
    GR_EACH_BIT(i, t->bytecode->inputs.declared) {
        gr_value reached = reaches(t, source, i);
        value = gr_d3d9_pick(t, reached, gr_d3d9_read_input(t, i, c), value);
    }
    return value;
}

static gr_value read_pixel_input(gr_d3d9_translator *t, uint32_t index, uint32_t c) {
    gr_ir *ir = t->e->ir;
    if (index == D3DSMO_POSITION) return gr_ir_input(ir, GR_SLOT_POSITION + c);
    gr_value front = gr_ir_input(ir, GR_SLOT_FRONT_FACING);
    return gr_d3d9_pick(t, front, t->e->one, gr_ir_float(ir, -1));
}

static gr_value read_register(gr_d3d9_translator *t, const gr_d3d9_operand *source, uint32_t c) {
    switch (source->file) {
    case GR_D3D9_FILE_TEMP: return gr_ir_load(t->e->ir, t->temps[source->index][c]);
    case GR_D3D9_FILE_PREDICATE: return gr_ir_load(t->e->ir, t->predicate[c]);
    case GR_D3D9_FILE_PIXEL: return read_pixel_input(t, source->index, c);
    case GR_D3D9_FILE_BOOL: return gr_d3d9_read_constant(t, GR_D3D9_FILE_BOOL, source->index, 0);
    case GR_D3D9_FILE_INPUT:
        return source->indexing ? read_indexed_input(t, source, c) : gr_d3d9_read_input(t, source->index, c);
    default:
        if (source->indexing) return read_indexed_constant(t, source, c);
        return gr_d3d9_read_constant(t, GR_D3D9_FILE_FLOAT, source->index, c);
    }
}

static gr_value read_swizzled(gr_d3d9_translator *t, const gr_d3d9_operand *source, uint32_t c) {
    return read_register(t, source, source->select >> 2 * c & 3);
}

/* _dz and _dw give 1 for a divisor of zero. */
static gr_value project(gr_d3d9_translator *t, gr_value value, gr_value divisor) {
    gr_value quotient = gr_d3d9_times(t, value, gr_d3d9_op1(t, GR_OP_RCP, divisor));
    return gr_d3d9_pick(t, gr_d3d9_op2(t, GR_OP_EQ, divisor, t->e->zero), t->e->one, quotient);
}

gr_value gr_d3d9_read_source(gr_d3d9_translator *t, const gr_d3d9_operand *source, uint32_t c) {
    gr_ir *ir = t->e->ir;
    gr_value x = read_swizzled(t, source, c);
    switch ((uint32_t)source->modifier << D3DSP_SRCMOD_SHIFT) {
    case D3DSPSM_NEG: return gr_d3d9_op1(t, GR_OP_NEG, x);
    case D3DSPSM_BIAS: return gr_d3d9_op2(t, GR_OP_SUB, x, gr_ir_float(ir, 0.5f));
    case D3DSPSM_BIASNEG: return gr_d3d9_op2(t, GR_OP_SUB, gr_ir_float(ir, 0.5f), x);
    case D3DSPSM_SIGN: return gr_d3d9_op2(t, GR_OP_SUB, gr_d3d9_op2(t, GR_OP_ADD, x, x), t->e->one);
    case D3DSPSM_SIGNNEG: return gr_d3d9_mad(t, x, gr_ir_float(ir, -2), t->e->one);
    case D3DSPSM_COMP: return gr_d3d9_op2(t, GR_OP_SUB, t->e->one, x);
    case D3DSPSM_X2: return gr_d3d9_op2(t, GR_OP_ADD, x, x);
    case D3DSPSM_X2NEG: return gr_d3d9_times(t, x, gr_ir_float(ir, -2));
    case D3DSPSM_DZ: return c < 2 ? project(t, x, read_swizzled(t, source, 2)) : x;
    case D3DSPSM_DW: return c < 2 ? project(t, x, read_swizzled(t, source, 3)) : x;
    case D3DSPSM_ABS: return gr_d3d9_op1(t, GR_OP_ABS, x);
    case D3DSPSM_ABSNEG: return gr_d3d9_op1(t, GR_OP_NEG, gr_d3d9_op1(t, GR_OP_ABS, x));
    case D3DSPSM_NOT: return gr_d3d9_op2(t, GR_OP_IEQ, x, t->e->zero);
    default: return x;
    }
}

void gr_d3d9_read_vector(gr_d3d9_translator *t, const gr_d3d9_operand *source, uint32_t count, gr_value *out) {
    for (uint32_t c = 0; c < count; c++) out[c] = gr_d3d9_read_source(t, source, c);
}

/* The mov of vs_1_1 rounds an address down, and mova rounds it to the nearest. */
static gr_value finish(gr_d3d9_translator *t, const gr_d3d9_operand *destination, gr_value value) {
    static const float scales[] = {0.125f, 0.25f, 0.5f, 1, 2, 4, 8};
    gr_ir *ir = t->e->ir;
    if (destination->file == GR_D3D9_FILE_PREDICATE) return value;
    if (destination->shift) value = gr_d3d9_times(t, value, gr_ir_float(ir, scales[destination->shift + 3]));
    if (destination->modifier & D3DSPDM_SATURATE >> D3DSP_DSTMOD_SHIFT) value = gr_d3d9_op1(t, GR_OP_SATURATE, value);
    if (destination->file != GR_D3D9_FILE_ADDRESS) return value;
    value = gr_d3d9_op1(t, t->bytecode->profile == GR_D3D9_VS_1_1 ? GR_OP_FLOOR : GR_OP_ROUND, value);
    return gr_d3d9_op1(t, GR_OP_F2I, gr_d3d9_times(t, value, gr_ir_float(ir, 4)));
}

/* A `condition` of 0 always holds. */
static void store_if(gr_d3d9_translator *t, gr_value condition, gr_variable variable, gr_value value) {
    if (condition) value = gr_d3d9_pick(t, condition, value, gr_ir_load(t->e->ir, variable));
    gr_ir_store(t->e->ir, variable, value);
}

static const gr_variable *variables_of(const gr_d3d9_translator *t, const gr_d3d9_operand *destination) {
    switch (destination->file) {
    case GR_D3D9_FILE_ADDRESS: return t->address;
    case GR_D3D9_FILE_PREDICATE: return t->predicate;
    case GR_D3D9_FILE_OUTPUT: return t->outputs[destination->index];
    default: return t->temps[destination->index];
    }
}

void gr_d3d9_write_result(gr_d3d9_translator *t, const gr_d3d9_instruction *in, const gr_value result[4]) {
    const gr_d3d9_operand *destination = &in->destination;
    gr_value allowed[4] = {0};
    if (in->predicated) gr_d3d9_read_vector(t, &in->predicate, 4, allowed);
    for (uint32_t c = 0; c < 4; c++) {
        if (!(destination->select >> c & 1) || !result[c]) continue;
        gr_value value = finish(t, destination, result[c]);
        if (!destination->indexing) {
            store_if(t, allowed[c], variables_of(t, destination)[c], value);
            continue;
        }
        GR_EACH_BIT(i, t->bytecode->written_outputs) {
            gr_value reached = reaches(t, destination, i);
            store_if(t, allowed[c] ? gr_d3d9_op2(t, GR_OP_AND, allowed[c], reached) : reached, t->outputs[i][c], value);
        }
    }
}
