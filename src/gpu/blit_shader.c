#include "gpu/blit_shader.h"

#define OP(op, a, b) gr_ir_op2(ir, GR_OP_##op, a, b)
#define UNIFORM(field) gr_ir_uniform(ir, 0, offsetof(gr_blit_uniforms, field) / 4)

/* The two texels around a place on one axis, and the weight of the second. */
typedef struct axis {
    gr_value texels[2], weight;
} axis;

typedef struct color {
    gr_value c[4];
} color;

/* The IR has no integer division. A float quotient is off by at most one, which the remainder corrects. */
static gr_value divide(gr_ir *ir, gr_value n, gr_value d, gr_value *remainder) {
    gr_value rough = OP(DIV, gr_ir_op1(ir, GR_OP_I2F, n), gr_ir_op1(ir, GR_OP_I2F, d));
    gr_value q = gr_ir_op1(ir, GR_OP_F2I, gr_ir_op1(ir, GR_OP_FLOOR, rough)), r = OP(ISUB, n, OP(IMUL, q, d));
    q = OP(ISUB, OP(IADD, q, OP(ILT, r, gr_ir_bits(ir, 0))), OP(ILE, d, r));
    *remainder = OP(ISUB, n, OP(IMUL, q, d));
    return q;
}

static axis find_texels(gr_ir *ir, uint32_t number, bool linear) {
    gr_value from = gr_ir_uniform(ir, 0, 4 * number), from_size = gr_ir_uniform(ir, 0, 4 * number + 1);
    gr_value to = gr_ir_uniform(ir, 0, 4 * number + 2), to_size = gr_ir_uniform(ir, 0, 4 * number + 3);
    gr_value pixel = number == 2 ? UNIFORM(z) : gr_ir_op1(ir, GR_OP_F2I, gr_ir_input(ir, GR_SLOT_POSITION + number));
    gr_value i = OP(ISUB, pixel, to), one = gr_ir_bits(ir, 1), d = OP(IADD, to_size, to_size), r = 0;
    gr_value n = OP(IMUL, OP(IADD, OP(IADD, i, i), one), from_size);
    gr_value first = divide(ir, linear ? OP(ISUB, n, to_size) : n, d, &r);
    axis found = {.weight = OP(DIV, gr_ir_op1(ir, GR_OP_I2F, r), gr_ir_op1(ir, GR_OP_I2F, d))};
    for (uint32_t tap = 0; tap < 2; tap++) {
        gr_value texel = OP(IMAX, OP(IADD, first, gr_ir_bits(ir, tap)), gr_ir_bits(ir, 0));
        found.texels[tap] = OP(IADD, from, OP(IMIN, texel, OP(ISUB, from_size, one)));
    }
    return found;
}

static color fetch(gr_ir *ir, gr_value x, gr_value y, gr_value z, uint32_t averaged) {
    color sum = {{0}}, texel;
    for (uint32_t s = 0; s < averaged; s++) {
        gr_lookup lookup = {
            .kind = GR_LOOKUP_FETCH, .coord = {x, y, z}, .lod = OP(IADD, UNIFORM(sample), gr_ir_bits(ir, s))};
        gr_ir_lookup(ir, &lookup, texel.c);
        for (int c = 0; c < 4; c++) sum.c[c] = s ? OP(ADD, sum.c[c], texel.c[c]) : texel.c[c];
    }
    for (int c = 0; c < 4 && averaged > 1; c++) sum.c[c] = OP(MUL, sum.c[c], gr_ir_float(ir, 1 / (float)averaged));
    return sum;
}

static color mix(gr_ir *ir, const color taps[2], uint32_t count, gr_value weight) {
    color mixed = taps[0];
    for (int c = 0; c < 4 && count == 2; c++) {
        gr_value a = taps[0].c[c], b = taps[1].c[c];
        gr_value between = OP(ADD, OP(MUL, a, OP(SUB, gr_ir_float(ir, 1), weight)), OP(MUL, b, weight));
        mixed.c[c] = gr_ir_op3(ir, GR_OP_SELECT, OP(EQ, a, b), a, between);
    }
    return mixed;
}

void gr_blit_shader_build(gr_ir *ir, const void *key_bytes) {
    const gr_blit_key *key = key_bytes;
    uint32_t across = key->taps[0], deep = key->taps[1];
    axis x = find_texels(ir, 0, across == 2), y = find_texels(ir, 1, across == 2), z = find_texels(ir, 2, deep == 2);
    color slices[2] = {{{0}}}, rows[2] = {{{0}}}, texels[2] = {{{0}}};
    for (uint32_t k = 0; k < deep; k++) {
        for (uint32_t j = 0; j < across; j++) {
            for (uint32_t i = 0; i < across; i++)
                texels[i] = fetch(ir, x.texels[i], y.texels[j], z.texels[k], key->averaged);
            rows[j] = mix(ir, texels, across, x.weight);
        }
        slices[k] = mix(ir, rows, across, y.weight);
    }
    color result = mix(ir, slices, deep, z.weight);
    for (uint32_t c = 0; c < 4 && key->result == GR_BLIT_COLOR; c++) gr_ir_output(ir, c, result.c[c]);
    if (key->result == GR_BLIT_DEPTH) gr_ir_output(ir, GR_SLOT_DEPTH, result.c[0]);
    if (key->result != GR_BLIT_STENCIL_BIT) return;
    gr_value byte = gr_ir_op1(ir, GR_OP_F2U, gr_ir_op1(ir, GR_OP_ROUND, OP(MUL, result.c[0], gr_ir_float(ir, 255))));
    gr_ir_discard_if(ir, OP(IEQ, OP(AND, byte, UNIFORM(bit)), gr_ir_bits(ir, 0)));
}
