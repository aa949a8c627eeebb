/* What the executor's kernels share. For files named NAME_simd.c. */
#ifndef GR_SHADER_KERNEL_H
#define GR_SHADER_KERNEL_H

#include "shader/lane_math.h"
#include "shader/step.h"

/* A pass of a kernel's loop covers this many vectors, and never more than 16 lanes. */
enum { GR_PASS = GR_LANES == 16 ? 1 : 2, GR_PASS_BYTES = GR_PASS * 4 * GR_LANES };

#define GR_KERNEL(name) static const gr_step *name(const gr_step *step, const gr_machine *machine)

GR_INLINE gr_vf gr_step_scalar(const gr_step *step, const gr_machine *machine, size_t arg) {
    uint32_t bits;
    memcpy(&bits, machine->scalars + step->from[arg], sizeof bits);
    return gr_splat_bits(bits);
}

GR_INLINE const uint8_t *gr_step_register(const gr_step *step, const gr_machine *machine, size_t arg) {
    return machine->registers + step->from[arg];
}

/* An operand of either kind. A uniform one is a single vector, which every offset masks down to. */
typedef struct gr_operand {
    const uint8_t *bytes;
    size_t offset_mask;
} gr_operand;

GR_INLINE gr_operand gr_step_operand(const gr_step *step, const gr_machine *machine, size_t arg, gr_vf *spare) {
    if (!(step->uniform_args >> arg & 1)) return (gr_operand){gr_step_register(step, machine, arg), SIZE_MAX};
    *spare = gr_step_scalar(step, machine, arg);
    return (gr_operand){(const uint8_t *)spare, 0};
}

GR_INLINE gr_vi gr_operand_load(gr_operand operand, size_t at) {
    return gr_load_i(operand.bytes + (at & operand.offset_mask));
}

typedef gr_vi gr_lane_function(gr_vi a, gr_vi b, gr_vi c);

/* The whole of a kernel that applies `function` to `arity` operands. A lone operand is always in a register. */
GR_INLINE const gr_step *gr_step_map(const gr_step *step, const gr_machine *machine, size_t arity,
                                     gr_lane_function *function) {
    gr_vf spare[3];
    gr_operand operands[3];
    operands[0] = (gr_operand){gr_step_register(step, machine, 0), SIZE_MAX};
    GR_UNROLL
    for (size_t i = 0; i < 3; i++)
        operands[i] = arity > 1 && i < arity ? gr_step_operand(step, machine, i, &spare[i]) : operands[0];
    uint8_t *to = machine->registers + step->to;
    for (size_t at = 0, end = machine->bytes; at < end; at += GR_PASS_BYTES) {
        gr_vi results[GR_PASS];
        GR_UNROLL
        for (size_t i = 0; i < GR_PASS; i++) {
            size_t here = at + i * sizeof(gr_vi);
            results[i] = function(gr_operand_load(operands[0], here), gr_operand_load(operands[1], here),
                                  gr_operand_load(operands[2], here));
        }
        GR_UNROLL
        for (size_t i = 0; i < GR_PASS; i++) gr_store_i(to + at + i * sizeof(gr_vi), results[i]);
    }
    return step + 1;
}

#endif
