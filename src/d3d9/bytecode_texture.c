/* The texture instructions, with the addressing modes of ps_1_x. */
#include "d3d9/bytecode_translator.h"
#include "d3d9/fetch4.h"
#include "d3d9/fixed_pixel.h"

enum { RED, GREEN, BLUE, ALPHA, TEXLD_PROJECT = 1, TEXLD_BIAS = 2 };

/* The bound texture decides how many coordinates count, whatever the shader declared. */
static uint32_t coordinate_count(const gr_d3d9_translator *t, uint32_t sampler) {
    uint32_t shape = t->key->shapes[sampler];
    if (shape == GR_D3D9_NO_TEXTURE) return 0;
    return shape == GR_D3D9_TEXTURE_SOLID || shape == GR_D3D9_TEXTURE_SHADOW ? 3 : 2;
}

/* With no texture the result is opaque black. */
static void look_up(gr_d3d9_translator *t, gr_lookup lookup, gr_value result[4]) {
    uint32_t shape = t->key->shapes[lookup.slot];
    if (shape == GR_D3D9_NO_TEXTURE) {
        result[RED] = result[GREEN] = result[BLUE] = t->e->zero;
        result[ALPHA] = t->e->one;
        return;
    }
    if (shape == GR_D3D9_TEXTURE_SHADOW) lookup.reference = lookup.coord[2] ? lookup.coord[2] : t->e->zero;
    if (!lookup.coord[1]) lookup.coord[1] = t->e->zero;
    if (shape != GR_D3D9_TEXTURE_SOLID) lookup.coord[2] = lookup.ddx[2] = lookup.ddy[2] = 0;
    if (shape == GR_D3D9_TEXTURE_FETCH4)
        gr_d3d9_emit_fetch4(t->e, &lookup, result);
    else
        gr_d3d9_emit_lookup(t->e, &lookup, result);
}

static void divide(const gr_d3d9_translator *t, gr_value *coord, uint32_t count, gr_value divisor) {
    gr_value scale = gr_d3d9_op1(t, GR_OP_RCP, divisor);
    for (uint32_t c = 0; c < count; c++) coord[c] = gr_d3d9_times(t, coord[c], scale);
}

/* texld and its kin, from shader model 2 on. The sampler's swizzle applies to the texel. */
static void sample(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    const gr_d3d9_operand *place = &in->sources[0], *sampler = &in->sources[1];
    uint32_t count = coordinate_count(t, sampler->index), code = in->opcode->code;
    gr_lookup lookup = {.slot = sampler->index};
    gr_d3d9_read_vector(t, place, count, lookup.coord);
    if (in->control == TEXLD_PROJECT) divide(t, lookup.coord, count, gr_d3d9_read_source(t, place, 3));
    if (in->control == TEXLD_BIAS || code == D3DSIO_TEXLDL) lookup.lod = gr_d3d9_read_source(t, place, 3);
    if (code == D3DSIO_TEXLDL) lookup.kind = GR_LOOKUP_LOD;
    if (code == D3DSIO_TEXLDD) {
        lookup.kind = GR_LOOKUP_GRADIENT;
        gr_d3d9_read_vector(t, &in->sources[2], count, lookup.ddx);
        gr_d3d9_read_vector(t, &in->sources[3], count, lookup.ddy);
    }
    gr_value texel[4];
    look_up(t, lookup, texel);
    for (uint32_t c = 0; c < 4; c++) result[c] = texel[sampler->select >> 2 * c & 3];
}

/* Up to ps_1_3 the number of t# is that of a texture stage: its coordinates, sampler and bump matrix. */
static uint32_t stage_of(const gr_d3d9_instruction *in) { return in->destination.index - (uint32_t)GR_D3D9_FIRST_T; }

static gr_value stage_coordinate(gr_d3d9_translator *t, const gr_d3d9_instruction *in, uint32_t c) {
    return gr_d3d9_read_input(t, in->destination.index, c);
}

static gr_value stage_value(gr_d3d9_translator *t, uint32_t stage, size_t field, uint32_t index) {
    size_t stages = offsetof(gr_d3d9_pixel_values, stages);
    return gr_d3d9_emit_uniform(t->e, GR_D3D9_BLOCK_VALUES, stages + stage * sizeof(gr_d3d9_stage_values) + field,
                                index);
}

/* Moves `coord` by the red and green of `source`, through the stage's bump matrix. */
static void perturb(gr_d3d9_translator *t, uint32_t stage, const gr_d3d9_operand *source, gr_value coord[2]) {
    for (uint32_t i = 0; i < 2; i++) {
        gr_value delta = gr_d3d9_read_source(t, source, i);
        for (uint32_t j = 0; j < 2; j++)
            coord[j] =
                gr_d3d9_mad(t, delta, stage_value(t, stage, offsetof(gr_d3d9_stage_values, bump), 2 * i + j), coord[j]);
    }
}

/* tex, texbem and texbeml */
static void sample_stage(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    uint32_t stage = stage_of(in), count = coordinate_count(t, stage);
    gr_lookup lookup = {.slot = stage};
    for (uint32_t c = 0; c < count; c++) lookup.coord[c] = stage_coordinate(t, in, c);
    if (count && t->key->projected >> stage & 1) divide(t, lookup.coord, count, stage_coordinate(t, in, 3));
    if (count && in->opcode->code != D3DSIO_TEX) perturb(t, stage, &in->sources[0], lookup.coord);
    look_up(t, lookup, result);
    if (in->opcode->code != D3DSIO_TEXBEML) return;

    gr_value scale = stage_value(t, stage, offsetof(gr_d3d9_stage_values, luminance_scale), 0);
    gr_value offset = stage_value(t, stage, offsetof(gr_d3d9_stage_values, luminance_offset), 0);
    gr_value luminance = gr_d3d9_mad(t, gr_d3d9_read_source(t, &in->sources[0], BLUE), scale, offset);
    luminance = gr_d3d9_op1(t, GR_OP_SATURATE, luminance);
    for (uint32_t c = 0; c < 4; c++) result[c] = gr_d3d9_times(t, result[c], luminance);
}

/* The coordinates are `count` components of the source, from `first` on and round to red. */
static void sample_at_register(gr_d3d9_translator *t, const gr_d3d9_instruction *in, uint32_t slot, uint32_t first,
                               uint32_t count, gr_value result[4]) {
    gr_lookup lookup = {.slot = slot};
    for (uint32_t c = 0; c < count; c++) lookup.coord[c] = gr_d3d9_read_source(t, &in->sources[0], (first + c) % 4);
    look_up(t, lookup, result);
}

static void set_depth(gr_d3d9_translator *t, gr_value z, gr_value w) {
    gr_value quotient = gr_d3d9_op1(t, GR_OP_SATURATE, gr_d3d9_op2(t, GR_OP_DIV, z, w));
    gr_value depth = gr_d3d9_pick(t, gr_d3d9_op2(t, GR_OP_EQ, w, t->e->zero), t->e->one, quotient);
    gr_ir_store(t->e->ir, t->outputs[GR_D3D9_DEPTH_OUTPUT][0], depth);
}

/* Turns the normal `n`, of any length, into the reflection of the eye vector. */
static void reflect(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value n[3]) {
    gr_value eye[3];
    for (uint32_t c = 0; c < 3; c++)
        eye[c] = in->opcode->code == D3DSIO_TEXM3x3SPEC ? gr_d3d9_read_source(t, &in->sources[1], c)
                                                        : stage_coordinate(t, in - 2 + c, 3);
    gr_value along = gr_d3d9_dot(t, n, eye, 3), twice = gr_d3d9_op2(t, GR_OP_ADD, along, along);
    divide(t, &twice, 1, gr_d3d9_dot(t, n, n, 3));
    for (uint32_t c = 0; c < 3; c++) n[c] = gr_d3d9_mad(t, twice, n[c], gr_d3d9_op1(t, GR_OP_NEG, eye[c]));
}

/* The last instruction of a texm sequence also does the rows of the pads before it. */
static void multiply_by_coordinates(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    uint32_t code = in->opcode->code, pads = gr_d3d9_pads_before(code);
    gr_lookup lookup = {.slot = stage_of(in)};
    gr_value *product = lookup.coord;
    for (uint32_t i = 0; i <= pads; i++) {
        const gr_d3d9_instruction *row = in - pads + i;
        gr_value coord[3], vector[3];
        for (uint32_t c = 0; c < 3; c++) coord[c] = stage_coordinate(t, row, c);
        gr_d3d9_read_vector(t, &row->sources[0], 3, vector);
        product[i] = gr_d3d9_dot(t, coord, vector, 3);
    }
    if (code == D3DSIO_TEXM3x3SPEC || code == D3DSIO_TEXM3x3VSPEC) reflect(t, in, product);
    if (code == D3DSIO_TEXDP3) {
        result[RED] = result[GREEN] = result[BLUE] = result[ALPHA] = product[0];
    } else if (code == D3DSIO_TEXM3x3) {
        memcpy(result, product, 3 * sizeof *result);
        result[ALPHA] = t->e->one;
    } else if (code == D3DSIO_TEXM3x2DEPTH) {
        set_depth(t, product[0], product[1]);
    } else {
        look_up(t, lookup, result);
    }
}

/* ps_1_x tests three components, and up to ps_1_3 they are the stage's coordinates. */
static void discard(gr_d3d9_translator *t, const gr_d3d9_instruction *in) {
    gr_d3d9_profile profile = t->bytecode->profile;
    gr_d3d9_operand tested = in->destination;
    tested.select = D3DSP_NOSWIZZLE >> D3DSP_SWIZZLE_SHIFT;
    tested.modifier = 0;
    if (profile < GR_D3D9_PS_1_4) tested.file = GR_D3D9_FILE_INPUT;
    GR_EACH_BIT(c, gr_d3d9_is_ps_1(profile) ? 7 : in->destination.select) {
        gr_value negative = gr_d3d9_op2(t, GR_OP_LT, gr_d3d9_read_source(t, &tested, c), t->e->zero);
        if (in->predicated) negative = gr_d3d9_op2(t, GR_OP_AND, negative, gr_d3d9_read_source(t, &in->predicate, c));
        gr_ir_discard_if(t->e->ir, negative);
    }
}

/* Hardware holds the divisor to at most 1. */
static void depth_from_register(gr_d3d9_translator *t, const gr_d3d9_instruction *in) {
    gr_d3d9_operand source = {.file = in->destination.file, .index = in->destination.index, .select = GREEN << 2 | RED};
    gr_value value[2];
    gr_d3d9_read_vector(t, &source, 2, value);
    set_depth(t, value[RED], gr_d3d9_op2(t, GR_OP_MIN, value[GREEN], t->e->one));
}

static void compute_ps_1_4(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    uint32_t stage = in->destination.index;
    switch (in->opcode->code) {
    case D3DSIO_TEX: sample_at_register(t, in, stage, RED, coordinate_count(t, stage), result); break;
    case D3DSIO_TEXDEPTH: depth_from_register(t, in); break;
    case D3DSIO_BEM:
        gr_d3d9_read_vector(t, &in->sources[0], 2, result);
        perturb(t, stage, &in->sources[1], result);
        break;
    default: /* texcrd */ GR_EACH_BIT(c, in->destination.select) result[c] = gr_d3d9_read_source(t, &in->sources[0], c);
    }
}

static void compute_ps_1_1(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    switch (in->opcode->code) {
    case D3DSIO_TEX:
    case D3DSIO_TEXBEM:
    case D3DSIO_TEXBEML: sample_stage(t, in, result); break;
    case D3DSIO_TEXCOORD:
        for (uint32_t c = 0; c < 3; c++) result[c] = gr_d3d9_op1(t, GR_OP_SATURATE, stage_coordinate(t, in, c));
        result[ALPHA] = t->e->one;
        break;
    case D3DSIO_TEXREG2AR: sample_at_register(t, in, stage_of(in), ALPHA, 2, result); break;
    case D3DSIO_TEXREG2GB: sample_at_register(t, in, stage_of(in), GREEN, 2, result); break;
    case D3DSIO_TEXREG2RGB: sample_at_register(t, in, stage_of(in), RED, 3, result); break;
    case D3DSIO_TEXM3x2PAD:
    case D3DSIO_TEXM3x3PAD: break;
    default: multiply_by_coordinates(t, in, result);
    }
}

void gr_d3d9_compute_texture(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    gr_d3d9_profile profile = t->bytecode->profile;
    if (in->opcode->code == D3DSIO_TEXKILL)
        discard(t, in);
    else if (profile == GR_D3D9_PS_1_4)
        compute_ps_1_4(t, in, result);
    else if (gr_d3d9_is_ps_1(profile))
        compute_ps_1_1(t, in, result);
    else
        sample(t, in, result);
}
