/* Vectors of ranges, and the loop of a kernel on them. For files named NAME_simd.c. */
#ifndef GR_RANGE_PROGRAM_KERNEL_H
#define GR_RANGE_PROGRAM_KERNEL_H

#include "range/program.h"
#include "shader/kernel.h"

typedef struct gr_vrange {
    gr_vf low, high;
} gr_vrange;

GR_INLINE bool gr_any_lane(gr_vi mask) { return gr_sign_bits(mask) != 0; }
GR_INLINE gr_vi gr_sign_mask(gr_vf x) { return (gr_vi)x < 0; }
GR_INLINE gr_vf gr_infinity(void) { return gr_splat_bits(GR_INFINITY_BITS); }
GR_INLINE gr_vrange gr_vrange_of(gr_vf x) { return (gr_vrange){x, x}; }

GR_INLINE gr_vrange gr_vrange_whole(void) {
    return (gr_vrange){gr_splat_bits(GR_RANGE_LOWEST), gr_splat_bits(GR_RANGE_HIGHEST)};
}

GR_INLINE gr_vrange gr_vrange_select(gr_vi mask, gr_vrange yes, gr_vrange no) {
    return (gr_vrange){gr_select_f(mask, yes.low, no.low), gr_select_f(mask, yes.high, no.high)};
}

/* The order of ranges, for any bits. */
GR_INLINE gr_vi gr_rank(gr_vf x) { return (gr_vi)x ^ (gr_vi)((gr_vu)((gr_vi)x >> 31) >> 1); }
GR_INLINE gr_vf gr_lower(gr_vf a, gr_vf b) { return gr_select_f(gr_rank(a) < gr_rank(b), a, b); }
GR_INLINE gr_vf gr_higher(gr_vf a, gr_vf b) { return gr_select_f(gr_rank(a) > gr_rank(b), a, b); }

GR_INLINE gr_vrange gr_vrange_unite(gr_vrange a, gr_vrange b) {
    return (gr_vrange){gr_lower(a.low, b.low), gr_higher(a.high, b.high)};
}

GR_INLINE gr_vi gr_may_be_nan(gr_vrange a) { return gr_is_nan_f(a.low) | gr_is_nan_f(a.high); }

GR_INLINE gr_vi gr_must_be_nan(gr_vrange a) {
    return gr_is_nan_f(a.low) & gr_is_nan_f(a.high) & (((gr_vi)a.low ^ (gr_vi)a.high) >= 0);
}

/* Without its NaNs. A range that has nothing else becomes an infinity. */
GR_INLINE gr_vrange gr_vrange_numbers(gr_vrange a) {
    return (gr_vrange){gr_select_f(gr_is_nan_f(a.low), gr_with_sign_of(gr_infinity(), a.low), a.low),
                       gr_select_f(gr_is_nan_f(a.high), gr_with_sign_of(gr_infinity(), a.high), a.high)};
}

/* The NaN that arithmetic makes is the highest word. */
GR_INLINE gr_vrange gr_vrange_with_nan(gr_vrange a, gr_vi may, gr_vi must) {
    return (gr_vrange){gr_nan_where(must, a.low), gr_nan_where(may | must, a.high)};
}

/* As a condition. */
GR_INLINE gr_vi gr_may_hold(gr_vrange a) { return ((gr_vi)a.low | (gr_vi)a.high) != 0; }
GR_INLINE gr_vi gr_may_fail(gr_vrange a) { return ((gr_vi)a.low <= 0) & ((gr_vi)a.high >= 0); }

GR_INLINE gr_vrange gr_vrange_boolean(gr_vi may_hold, gr_vi may_fail) {
    return (gr_vrange){(gr_vf)may_hold, (gr_vf)(may_hold & ~(may_fail & INT32_MIN))};
}

typedef struct gr_range_operand {
    gr_operand low, high;
} gr_range_operand;

GR_INLINE gr_range_operand gr_range_operand_of(const gr_step *step, const gr_machine *machine, size_t arg,
                                               gr_vrange *spare) {
    if (!(step->uniform_args >> arg & 1)) {
        const uint8_t *low = gr_step_register(step, machine, arg);
        return (gr_range_operand){{low, SIZE_MAX}, {low + GR_HIGH_BYTES, SIZE_MAX}};
    }
    uint32_t high;
    memcpy(&high, gr_range_machine_of(machine)->high_scalars + step->from[arg], sizeof high);
    *spare = (gr_vrange){gr_step_scalar(step, machine, arg), gr_splat_bits(high)};
    return (gr_range_operand){{(const uint8_t *)&spare->low, 0}, {(const uint8_t *)&spare->high, 0}};
}

GR_INLINE gr_vrange gr_vrange_load(gr_range_operand from, size_t at) {
    return (gr_vrange){(gr_vf)gr_operand_load(from.low, at), (gr_vf)gr_operand_load(from.high, at)};
}

/* What a lane function has beside its operands. */
typedef struct gr_range_place {
    uint8_t *reasons;
    uint32_t option;
} gr_range_place;

GR_INLINE void gr_add_reason(gr_range_place place, gr_vi lanes, int32_t reason) {
    gr_store_i(place.reasons, gr_load_i(place.reasons) | (lanes & reason));
}

typedef gr_vrange gr_range_function(const gr_vrange *args, gr_range_place place);

/* The whole of a kernel that applies `function` to `arity` operands. */
GR_INLINE const gr_step *gr_range_map(const gr_step *step, const gr_machine *machine, size_t arity,
                                      gr_range_function *function, uint32_t option) {
    gr_vrange spare[4];
    gr_range_operand operands[4];
    GR_UNROLL
    for (size_t i = 0; i < arity; i++) operands[i] = gr_range_operand_of(step, machine, i, &spare[i]);
    uint8_t *to = machine->registers + step->to, *reasons = (uint8_t *)gr_range_machine_of(machine)->reasons;
    for (size_t at = 0, end = machine->bytes; at < end; at += sizeof(gr_vf)) {
        gr_vrange args[4];
        GR_UNROLL
        for (size_t i = 0; i < arity; i++) args[i] = gr_vrange_load(operands[i], at);
        gr_vrange result = function(args, (gr_range_place){reasons + at, option});
        gr_store_f(to + at, result.low);
        gr_store_f(to + GR_HIGH_BYTES + at, result.high);
    }
    return step + 1;
}

/* Inlining is not forced, since GCC fails to do that through a pointer at low optimisation levels. */
#define GR_RANGE_FUNCTION(name)                                                                                        \
    static inline gr_vrange name(const gr_vrange *args, __attribute__((unused)) gr_range_place place)

/* Defines a kernel; the body of its lane function follows. */
#define GR_RANGE_KERNEL(name, arity)                                                                                   \
    GR_RANGE_FUNCTION(name##_lanes);                                                                                   \
    GR_KERNEL(name) { return gr_range_map(step, machine, arity, name##_lanes, step->immediate); }                      \
    GR_RANGE_FUNCTION(name##_lanes)

#endif
