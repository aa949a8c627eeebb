#include "d3d9/emit.h"

#include "base/util.h"

gr_d3d9_emitter gr_d3d9_emit_start(gr_stage stage) {
    gr_d3d9_emitter e = {.ir = gr_ir_create(stage)};
    e.zero = gr_ir_float(e.ir, 0);
    e.one = gr_ir_float(e.ir, 1);
    return e;
}

static uint32_t input_slot(gr_d3d9_emitter *e, uint32_t semantic, uint32_t component) {
    gr_d3d9_linkage *inputs = &e->needs.inputs;
    uint32_t location = 0;
    while (location < inputs->count && inputs->semantics[location] != semantic) location++;
    if (location == GR_D3D9_LOCATIONS) {
        e->too_many_inputs = true;
        return 0;
    }
    if (location == inputs->count) inputs->semantics[inputs->count++] = (uint8_t)semantic;
    inputs->components[location] |= (uint8_t)(1u << component);
    return 4 * location + component;
}

gr_value gr_d3d9_emit_attribute(gr_d3d9_emitter *e, uint32_t semantic, uint32_t component) {
    return gr_ir_input(e->ir, input_slot(e, semantic, component));
}

gr_value gr_d3d9_emit_varying(gr_d3d9_emitter *e, uint32_t semantic, uint32_t component,
                              gr_interpolation interpolation) {
    return gr_ir_varying(e->ir, input_slot(e, semantic, component), interpolation);
}

gr_value gr_d3d9_emit_uniform(gr_d3d9_emitter *e, gr_d3d9_uniform_block block, size_t offset, uint32_t index) {
    uint32_t word = (uint32_t)offset / 4 + index;
    e->needs.uniform_sizes[block] = gr_max_u32(e->needs.uniform_sizes[block], 4 * word + 4);
    return gr_ir_uniform(e->ir, block, word);
}

void gr_d3d9_emit_lookup(gr_d3d9_emitter *e, const gr_lookup *lookup, gr_value result[4]) {
    e->needs.texture_count = gr_max_u32(e->needs.texture_count, lookup->slot + 1);
    gr_ir_lookup(e->ir, lookup, result);
}

gr_value gr_d3d9_emit_add(gr_d3d9_emitter *e, gr_value a, gr_value b) {
    if (a == e->zero) return b;
    return b == e->zero ? a : gr_ir_op2(e->ir, GR_OP_ADD, a, b);
}

gr_value gr_d3d9_emit_sub(gr_d3d9_emitter *e, gr_value a, gr_value b) {
    return b == e->zero ? a : gr_ir_op2(e->ir, GR_OP_SUB, a, b);
}

gr_value gr_d3d9_emit_mul(gr_d3d9_emitter *e, gr_value a, gr_value b) {
    if (a == e->zero || b == e->one) return a;
    if (b == e->zero || a == e->one) return b;
    return gr_ir_op2(e->ir, GR_OP_MUL, a, b);
}

gr_value gr_d3d9_emit_fma(gr_d3d9_emitter *e, gr_value a, gr_value b, gr_value c) {
    bool simpler = a == e->zero || a == e->one || b == e->zero || b == e->one || c == e->zero;
    return simpler ? gr_d3d9_emit_add(e, gr_d3d9_emit_mul(e, a, b), c) : gr_ir_op3(e->ir, GR_OP_FMA, a, b, c);
}

gr_value gr_d3d9_emit_saturate(gr_d3d9_emitter *e, gr_value a) {
    return a == e->zero || a == e->one ? a : gr_ir_op1(e->ir, GR_OP_SATURATE, a);
}

gr_value gr_d3d9_emit_lerp(gr_d3d9_emitter *e, gr_value from, gr_value to, gr_value t) {
    return gr_d3d9_emit_fma(e, t, gr_d3d9_emit_sub(e, to, from), from);
}

gr_value gr_d3d9_emit_dot(gr_d3d9_emitter *e, const gr_value *a, const gr_value *b, uint32_t count) {
    gr_value sum = e->zero;
    while (count--) sum = gr_d3d9_emit_fma(e, a[count], b[count], sum);
    return sum;
}

void gr_d3d9_emit_normalize(gr_d3d9_emitter *e, gr_value v[3]) {
    gr_value scale = gr_ir_op1(e->ir, GR_OP_RSQRT, gr_d3d9_emit_dot(e, v, v, 3));
    for (int c = 0; c < 3; c++) v[c] = gr_ir_op2(e->ir, GR_OP_MUL_ZERO, v[c], scale);
}

gr_value gr_d3d9_emit_power(gr_d3d9_emitter *e, gr_value base, gr_value exponent) {
    gr_value logarithm = gr_ir_op1(e->ir, GR_OP_LOG2, base);
    return gr_ir_op1(e->ir, GR_OP_EXP2, gr_ir_op2(e->ir, GR_OP_MUL_ZERO, logarithm, exponent));
}
