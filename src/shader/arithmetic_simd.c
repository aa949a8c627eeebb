/* Kernels for sums and products. Products are computed plainly until a NaN appears, since only then can it matter that
 * zero wins, or which NaN it is; `finish_carefully` takes over from there. */
#include "shader/kernel.h"

GR_INLINE gr_vf clamp_from_zero(gr_vf x, gr_vf limit) { return gr_clamp_f(x, gr_splat_f(0.0f), limit); }

GR_INLINE gr_vf load_either(const gr_step *step, const gr_machine *machine, size_t arg, size_t at) {
    return step->uniform_args >> arg & 1 ? gr_step_scalar(step, machine, arg)
                                         : gr_load_f(gr_step_register(step, machine, arg) + at);
}

/* Any chain, or without `fused` a MUL_ADD, from byte `at` on. */
__attribute__((noinline)) static const gr_step *finish_carefully(const gr_step *step, const gr_machine *machine,
                                                                 size_t at, bool fused) {
    size_t terms = step->arg_count / 2;
    for (; at < machine->bytes; at += sizeof(gr_vf)) {
        gr_vf sum = step->arg_count % 2 ? load_either(step, machine, 2 * terms, at) : gr_splat_f(-0.0f);
        for (size_t i = 0; i < terms; i++) {
            gr_vf a = load_either(step, machine, 2 * i, at), b = load_either(step, machine, 2 * i + 1, at);
            if (step->zero_terms >> i & 1) {
                gr_vi zero = gr_zero_wins(a, b);
                a = gr_zero_where(zero, a);
                b = gr_zero_where(zero, b);
            }
            sum = fused ? gr_fused_f(a, b, sum) : a * b + sum;
        }
        sum = step->immediate ? clamp_from_zero(sum, gr_splat_bits(step->immediate)) : gr_canonical_f(sum);
        gr_store_f(machine->registers + step->to + at, sum);
    }
    return step + 1;
}

typedef struct chain_shape {
    size_t terms;
    gr_factors factors;
    gr_addend addend;
    bool fused;
} chain_shape;

typedef struct chain_operands {
    const uint8_t *registers[GR_STEP_ARGS];
    gr_vf scalars[GR_STEP_ARGS];
} chain_operands;

GR_INLINE gr_vf chain_sum(chain_shape shape, const chain_operands *in, size_t at) {
    size_t last = 2 * shape.terms;
    gr_vf sum = gr_splat_f(0.0f);
    if (shape.addend != GR_ADDEND_NONE)
        sum = shape.addend == GR_ADDEND_UNIFORM ? in->scalars[last] : gr_load_f(in->registers[last] + at);
    GR_UNROLL
    for (size_t i = 0; i < last; i += 2) {
        gr_vf a = gr_load_f(in->registers[i] + at), b = a;
        if (shape.factors != GR_FACTORS_SQUARE)
            b = shape.factors == GR_FACTORS_UNIFORM ? in->scalars[i + 1] : gr_load_f(in->registers[i + 1] + at);
        if (i == 0 && shape.addend == GR_ADDEND_NONE)
            sum = a * b;
        else
            sum = shape.fused ? gr_fused_f(a, b, sum) : a * b + sum;
    }
    return sum;
}

GR_INLINE const gr_step *run_chain(const gr_step *step, const gr_machine *machine, chain_shape shape) {
    chain_operands in;
    GR_UNROLL
    for (size_t i = 0; i <= 2 * shape.terms; i++) {
        bool uniform =
            i == 2 * shape.terms ? shape.addend == GR_ADDEND_UNIFORM : i % 2 && shape.factors == GR_FACTORS_UNIFORM;
        if (uniform)
            in.scalars[i] = gr_step_scalar(step, machine, i);
        else
            in.registers[i] = gr_step_register(step, machine, i);
    }
    uint8_t *to = machine->registers + step->to;
    uint32_t clamp = step->immediate;
    gr_vf limit = gr_splat_bits(clamp);
    size_t at = 0, end = machine->bytes, second = GR_PASS_BYTES - sizeof(gr_vf);
    do {
        gr_vf low = chain_sum(shape, &in, at), high = GR_PASS == 1 ? low : chain_sum(shape, &in, at + second);
        if (__builtin_expect(gr_any_nan(low, high), 0)) return finish_carefully(step, machine, at, shape.fused);
        if (__builtin_expect(clamp != 0, 0)) {
            low = clamp_from_zero(low, limit);
            high = clamp_from_zero(high, limit);
        }
        gr_store_f(to + at, low);
        gr_store_f(to + at + second, high);
        at += GR_PASS_BYTES;
    } while (at < end);
    return step + 1;
}

GR_INLINE const gr_step *run_sum(const gr_step *step, const gr_machine *machine, bool subtract, bool uniform) {
    gr_vf scalar = uniform ? gr_step_scalar(step, machine, subtract ? 0 : 1) : gr_splat_f(0.0f);
    const uint8_t *first = uniform && subtract ? NULL : gr_step_register(step, machine, 0);
    const uint8_t *second = uniform && !subtract ? NULL : gr_step_register(step, machine, 1);
    uint8_t *to = machine->registers + step->to;
    uint32_t clamp = step->immediate;
    gr_vf limit = gr_splat_bits(clamp);
    for (size_t at = 0, end = machine->bytes; at < end; at += GR_PASS_BYTES) {
        gr_vf sums[GR_PASS];
        GR_UNROLL
        for (size_t i = 0; i < GR_PASS; i++) {
            gr_vf a = uniform && subtract ? scalar : gr_load_f(first + at + i * sizeof(gr_vf));
            gr_vf b = uniform && !subtract ? scalar : gr_load_f(second + at + i * sizeof(gr_vf));
            sums[i] = subtract ? a - b : a + b;
        }
        if (__builtin_expect(clamp || gr_any_nan(sums[0], sums[GR_PASS - 1]), 0)) {
            GR_UNROLL
            for (size_t i = 0; i < GR_PASS; i++)
                sums[i] = clamp ? clamp_from_zero(sums[i], limit) : gr_canonical_f(sums[i]);
        }
        GR_UNROLL
        for (size_t i = 0; i < GR_PASS; i++) gr_store_f(to + at + i * sizeof(gr_vf), sums[i]);
    }
    return step + 1;
}

GR_KERNEL(add) { return run_sum(step, machine, false, false); }
GR_KERNEL(add_uniform) { return run_sum(step, machine, false, true); }
GR_KERNEL(subtract) { return run_sum(step, machine, true, false); }
GR_KERNEL(subtract_from_uniform) { return run_sum(step, machine, true, true); }

GR_KERNEL(normalize) {
    uint8_t *registers = machine->registers;
    uint32_t places[7], zero_terms = step->zero_terms;
    memcpy(places, step->wide, sizeof places);
    for (size_t at = 0, end = machine->bytes; at < end; at += sizeof(gr_vf)) {
        gr_vf v[3], out[4];
        GR_UNROLL
        for (int i = 0; i < 3; i++) v[i] = gr_load_f(registers + places[4 + i] + at);
        gr_vf squares = gr_fused_f(v[2], v[2], gr_fused_f(v[1], v[1], v[0] * v[0]));
        out[3] = 1.0f / gr_sqrt_f(squares);
        GR_UNROLL
        for (int i = 0; i < 3; i++) out[i] = v[i] * out[3];
        /* A positive finite sum makes no NaN. Testing it need not wait for the divider. */
        if (__builtin_expect(gr_sign_bits((gr_vi)((gr_vu)squares + 0x00800000) > 0x00800000) != (1u << GR_LANES) - 1,
                             0)) {
            GR_UNROLL
            for (int i = 0; i < 4; i++) {
                if (i < 3 && zero_terms >> i & 1) out[i] = gr_zero_where(gr_zero_wins(v[i], out[3]), out[i]);
                out[i] = gr_canonical_f(out[i]);
            }
        }
        GR_UNROLL
        for (int i = 0; i < 4; i++)
            if (places[i] != GR_NO_PLACE) gr_store_f(registers + places[i] + at, out[i]);
    }
    return step + 1;
}

// clang-format off
#define CHAIN(name, terms, factors, addend, fused) \
    GR_KERNEL(name) { return run_chain(step, machine, (chain_shape){terms, GR_FACTORS_##factors, GR_ADDEND_##addend, fused}); }
#define CHAINS_OF(terms, factors) \
    CHAIN(chain_##terms##_##factors##_onto_varying, terms, factors, VARYING, true) \
    CHAIN(chain_##terms##_##factors##_onto_uniform, terms, factors, UNIFORM, true) \
    CHAIN(chain_##terms##_##factors, terms, factors, NONE, true)
#define CHAINS(terms) CHAINS_OF(terms, VARYING) CHAINS_OF(terms, UNIFORM) CHAINS_OF(terms, SQUARE)
#define ROW_OF(terms, factors) \
    {chain_##terms##_##factors##_onto_varying, chain_##terms##_##factors##_onto_uniform, chain_##terms##_##factors}
#define ROWS(terms) {ROW_OF(terms, VARYING), ROW_OF(terms, UNIFORM), ROW_OF(terms, SQUARE)}

CHAINS(1)
CHAINS(2)
CHAINS(3)
CHAINS(4)
CHAIN(mul_add, 1, VARYING, VARYING, false)
CHAIN(mul_add_uniform, 1, VARYING, UNIFORM, false)
CHAIN(scale_add, 1, UNIFORM, VARYING, false)
CHAIN(scale_add_uniform, 1, UNIFORM, UNIFORM, false)

const gr_arithmetic_kernels GR_ISA(gr_shader_arithmetic) = {
    .chain = {ROWS(1), ROWS(2), ROWS(3), ROWS(4)},
    .mul_add = {{mul_add, mul_add_uniform}, {scale_add, scale_add_uniform}},
    .add = {add, add_uniform},
    .subtract = {subtract, subtract_from_uniform},
    .normalize = normalize,
};
// clang-format on
