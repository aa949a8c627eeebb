/* The arithmetic instructions. */
#include "d3d9/bytecode_translator.h"

enum { X, Y, Z, W };

/* From the last component to the first, like fixed function, so that the two give a position the same bits. */
gr_value gr_d3d9_dot(const gr_d3d9_translator *t, const gr_value *a, const gr_value *b, uint32_t count) {
    count--;
    gr_value sum = gr_d3d9_times(t, a[count], b[count]);
    while (count--) sum = gr_d3d9_mad(t, a[count], b[count], sum);
    return sum;
}

gr_value gr_d3d9_compare_sources(gr_d3d9_translator *t, const gr_d3d9_instruction *in, uint32_t c) {
    static const struct comparison {
        gr_op op;
        bool swapped;
    } comparisons[] = {
        {GR_OP_LT, true},  {GR_OP_EQ, false}, {GR_OP_LE, true},  /* gt, eq, ge */
        {GR_OP_LT, false}, {GR_OP_NE, false}, {GR_OP_LE, false}, /* lt, ne, le */
    };
    const struct comparison *how = &comparisons[in->control - 1];
    gr_value a = gr_d3d9_read_source(t, &in->sources[0], c), b = gr_d3d9_read_source(t, &in->sources[1], c);
    return how->swapped ? gr_d3d9_op2(t, how->op, b, a) : gr_d3d9_op2(t, how->op, a, b);
}

static gr_value one_if(const gr_d3d9_translator *t, gr_op comparison, gr_value a, gr_value b) {
    return gr_d3d9_op2(t, GR_OP_AND, gr_d3d9_op2(t, comparison, a, b), t->e->one);
}

static gr_value sign(const gr_d3d9_translator *t, gr_value x) {
    gr_value positive = one_if(t, GR_OP_LT, t->e->zero, x);
    return gr_d3d9_op2(t, GR_OP_SUB, positive, one_if(t, GR_OP_LT, x, t->e->zero));
}

/* Before ps_1_4, a cnd that is co-issued as the colour half of a pair takes its first choice, as on Windows. */
static gr_value conditional(const gr_d3d9_translator *t, const gr_d3d9_instruction *in, const gr_value s[3]) {
    if (in->coissued && t->bytecode->profile < GR_D3D9_PS_1_4 && in->destination.select != 1 << W) return s[1];
    return gr_d3d9_pick(t, gr_d3d9_op2(t, GR_OP_LT, gr_ir_float(t->e->ir, 0.5f), s[0]), s[1], s[2]);
}

static gr_value compute_component(gr_d3d9_translator *t, const gr_d3d9_instruction *in, uint32_t c) {
    if (in->opcode->code == D3DSIO_SETP) return gr_d3d9_compare_sources(t, in, c);
    gr_value s[3] = {0};
    for (uint32_t i = 0; i < 3 && in->opcode->operands[i + 1] == 's'; i++)
        s[i] = gr_d3d9_read_source(t, &in->sources[i], c);
    switch (in->opcode->code) {
    case D3DSIO_ADD: return gr_d3d9_op2(t, GR_OP_ADD, s[0], s[1]);
    case D3DSIO_SUB: return gr_d3d9_op2(t, GR_OP_SUB, s[0], s[1]);
    case D3DSIO_MUL: return gr_d3d9_times(t, s[0], s[1]);
    case D3DSIO_MAD: return gr_d3d9_mad(t, s[0], s[1], s[2]);
    case D3DSIO_LRP: return gr_d3d9_mad(t, s[0], gr_d3d9_op2(t, GR_OP_SUB, s[1], s[2]), s[2]);
    case D3DSIO_MIN: return gr_d3d9_op2(t, GR_OP_MIN, s[0], s[1]);
    case D3DSIO_MAX: return gr_d3d9_op2(t, GR_OP_MAX, s[0], s[1]);
    case D3DSIO_SLT: return one_if(t, GR_OP_LT, s[0], s[1]);
    case D3DSIO_SGE: return one_if(t, GR_OP_LE, s[1], s[0]);
    case D3DSIO_FRC: return gr_d3d9_op1(t, GR_OP_FRACT, s[0]);
    case D3DSIO_ABS: return gr_d3d9_op1(t, GR_OP_ABS, s[0]);
    case D3DSIO_SGN: return sign(t, s[0]);
    case D3DSIO_CND: return conditional(t, in, s);
    case D3DSIO_CMP: return gr_d3d9_pick(t, gr_d3d9_op2(t, GR_OP_LE, t->e->zero, s[0]), s[1], s[2]);
    case D3DSIO_DSX: return gr_d3d9_op1(t, GR_OP_DDX, s[0]);
    case D3DSIO_DSY: return gr_d3d9_op1(t, GR_OP_DDY, s[0]);
    default: return s[0]; /* mov and mova */
    }
}

/* The first source with the register `row` places after the second. */
static gr_value dot_sources(gr_d3d9_translator *t, const gr_d3d9_instruction *in, uint32_t count, uint32_t row) {
    gr_d3d9_operand second = in->sources[1];
    second.index = (uint16_t)(second.index + row);
    gr_value a[4], b[4];
    gr_d3d9_read_vector(t, &in->sources[0], count, a);
    gr_d3d9_read_vector(t, &second, count, b);
    return gr_d3d9_dot(t, a, b, count);
}

/* A scalar operand is the last component of its swizzle. */
static gr_value scalar(gr_d3d9_translator *t, const gr_d3d9_instruction *in, uint32_t source) {
    return gr_d3d9_read_source(t, &in->sources[source], W);
}

static gr_value magnitude(gr_d3d9_translator *t, const gr_d3d9_instruction *in) {
    return gr_d3d9_op1(t, GR_OP_ABS, scalar(t, in, 0));
}

static gr_value dot_2_add(gr_d3d9_translator *t, const gr_d3d9_instruction *in) {
    gr_value a[2], b[2];
    gr_d3d9_read_vector(t, &in->sources[0], 2, a);
    gr_d3d9_read_vector(t, &in->sources[1], 2, b);
    return gr_d3d9_mad(t, a[X], b[X], gr_d3d9_mad(t, a[Y], b[Y], scalar(t, in, 2)));
}

static gr_value compute_scalar(gr_d3d9_translator *t, const gr_d3d9_instruction *in) {
    switch (in->opcode->code) {
    case D3DSIO_DP3: return dot_sources(t, in, 3, 0);
    case D3DSIO_DP4: return dot_sources(t, in, 4, 0);
    case D3DSIO_DP2ADD: return dot_2_add(t, in);
    case D3DSIO_RCP: return gr_d3d9_op1(t, GR_OP_RCP, scalar(t, in, 0));
    case D3DSIO_RSQ: return gr_d3d9_op1(t, GR_OP_RSQRT, magnitude(t, in));
    case D3DSIO_EXP:
    case D3DSIO_EXPP: return gr_d3d9_op1(t, GR_OP_EXP2, scalar(t, in, 0));
    case D3DSIO_POW: {
        gr_value base = magnitude(t, in);
        return gr_d3d9_emit_power(t->e, base, scalar(t, in, 1));
    }
    default: return gr_d3d9_op1(t, GR_OP_LOG2, magnitude(t, in)); /* log and logp */
    }
}

static void split_exponential(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    gr_value x = scalar(t, in, 0);
    result[X] = gr_d3d9_op1(t, GR_OP_EXP2, gr_d3d9_op1(t, GR_OP_FLOOR, x));
    result[Y] = gr_d3d9_op1(t, GR_OP_FRACT, x);
    result[Z] = gr_d3d9_op1(t, GR_OP_EXP2, x);
    result[W] = t->e->one;
}

/* The specification holds the exponent to what 8.8 fixed point can store. */
static void lighting(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    const float most = 127.9961f;
    gr_d3d9_emitter *e = t->e;
    gr_value s[4];
    gr_d3d9_read_vector(t, &in->sources[0], 4, s);
    gr_value exponent = gr_d3d9_op2(t, GR_OP_MAX, s[W], gr_ir_float(e->ir, -most));
    gr_value power = gr_d3d9_emit_power(e, s[Y], gr_d3d9_op2(t, GR_OP_MIN, exponent, gr_ir_float(e->ir, most)));
    gr_value facing = gr_d3d9_op2(t, GR_OP_LT, e->zero, s[X]);
    result[X] = result[W] = e->one;
    result[Y] = gr_d3d9_op2(t, GR_OP_AND, facing, s[X]);
    result[Z] =
        gr_d3d9_pick(t, gr_d3d9_op2(t, GR_OP_AND, facing, gr_d3d9_op2(t, GR_OP_LT, e->zero, s[Y])), power, e->zero);
}

static void distance(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    gr_value y = gr_d3d9_read_source(t, &in->sources[0], Y);
    result[X] = t->e->one;
    result[Y] = gr_d3d9_times(t, y, gr_d3d9_read_source(t, &in->sources[1], Y));
    result[Z] = gr_d3d9_read_source(t, &in->sources[0], Z);
    result[W] = gr_d3d9_read_source(t, &in->sources[1], W);
}

/* Both products are rounded, so that a vector crossed with itself is zero. */
static void cross(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    gr_value a[3], b[3];
    gr_d3d9_read_vector(t, &in->sources[0], 3, a);
    gr_d3d9_read_vector(t, &in->sources[1], 3, b);
    for (uint32_t c = 0; c < 3; c++) {
        gr_value first = gr_d3d9_times(t, a[(c + 1) % 3], b[(c + 2) % 3]);
        result[c] = gr_d3d9_op2(t, GR_OP_SUB, first, gr_d3d9_times(t, a[(c + 2) % 3], b[(c + 1) % 3]));
    }
}

static void normalize(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    uint32_t count = in->destination.select >> W ? 4 : 3;
    gr_d3d9_read_vector(t, &in->sources[0], count, result);
    gr_value scale = gr_d3d9_op1(t, GR_OP_RSQRT, gr_d3d9_dot(t, result, result, 3));
    for (uint32_t c = 0; c < count; c++) result[c] = gr_d3d9_times(t, result[c], scale);
}

static void compute_vector(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    uint32_t code = in->opcode->code;
    switch (code) {
    case D3DSIO_EXPP: split_exponential(t, in, result); break;
    case D3DSIO_LIT: lighting(t, in, result); break;
    case D3DSIO_DST: distance(t, in, result); break;
    case D3DSIO_CRS: cross(t, in, result); break;
    case D3DSIO_NRM: normalize(t, in, result); break;
    case D3DSIO_SINCOS:
        result[X] = gr_d3d9_op1(t, GR_OP_COS, scalar(t, in, 0));
        result[Y] = gr_d3d9_op1(t, GR_OP_SIN, scalar(t, in, 0));
        break;
    default:
        for (uint32_t row = 0; row < gr_d3d9_matrix_rows(code); row++)
            result[row] = dot_sources(t, in, code == D3DSIO_M4x4 || code == D3DSIO_M4x3 ? 4 : 3, row);
    }
}

void gr_d3d9_compute_arithmetic(gr_d3d9_translator *t, const gr_d3d9_instruction *in, gr_value result[4]) {
    if (in->opcode->family == GR_D3D9_VECTOR) {
        compute_vector(t, in, result);
    } else if (in->opcode->family == GR_D3D9_SCALAR) {
        result[X] = result[Y] = result[Z] = result[W] = compute_scalar(t, in);
    } else {
        GR_EACH_BIT(c, in->destination.select) result[c] = compute_component(t, in, c);
    }
}
