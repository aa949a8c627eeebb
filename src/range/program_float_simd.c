/* The kernels for operations on floats. Each error is the loosest of Vulkan's ("Precision and Operation of SPIR-V
 * Instructions") and Direct3D 11's, plus the reference's own, since the ends are computed with its functions. */
#include "range/program_sums.h"

#define RECIPROCAL_ERROR 0x1p-21f /* 2.5 units in the last place; 2 for the reciprocal root */
#define ROOT_ERROR 0x1p-20f       /* that of the reciprocal of a reciprocal root */
#define LOG_ERROR 0x1p-20f        /* 2^-21: absolute from 1/2 to 2, and relative elsewhere */
#define POWER_ERROR 0x1p-20f      /* 3 units in the last place, and 2 more for each of the exponent */
#define POWER_ERROR_GROWTH 0x1p-22f
#define SINE_ERROR 0.0008f         /* absolute, in Direct3D 11 */
#define SINE_ERROR_GROWTH 0x1p-22f /* an angle is first scaled to turns, in floats */

GR_INLINE bool same_operands(const gr_step *step) {
    return step->from[0] == step->from[1] && !((step->uniform_args ^ step->uniform_args >> 1) & 1);
}

GR_INLINE gr_vrange intersect(gr_vi lanes, gr_vrange a, gr_vrange b) {
    return (gr_vrange){gr_select_f(lanes & (b.low > a.low), b.low, a.low),
                       gr_select_f(lanes & (b.high < a.high), b.high, a.high)};
}

/* For t from 0 to 1 a mix rises with both a and b, which `plain` does not know. Its roundings are of terms no larger
 * than |a| + |b|. */
GR_INLINE gr_vrange tighten_lerp(gr_vrange plain, gr_vrange a, gr_vrange b, gr_vrange t) {
    gr_vf size = gr_vrange_abs(a).high + gr_vrange_abs(b).high, error = size * (4 * GR_ROUNDING_ERROR) + FLT_MIN;
    gr_vf low_rise = b.low - a.low, high_rise = b.high - a.high;
    gr_vrange tight = {a.low + gr_min_f(t.low * low_rise, t.high * low_rise) - error,
                       a.high + gr_max_f(t.low * high_rise, t.high * high_rise) + error};
    return intersect((t.low >= 0.0f) & (t.high <= 1.0f) & (size < 0x1p120f), plain, tight);
}

/* Where x is largest, the sum of squares is above its least by the spread s of x's square, so the scale is at most
 * r / sqrt(1 + s r^2). Likewise where x is smallest. The series bound those from the safe side. */
GR_INLINE gr_vrange tighten_unit(gr_vrange plain, gr_vrange x, gr_vrange r) {
    gr_vrange size = gr_vrange_abs(x);
    gr_vf spread = (size.high - size.low) * (size.high + size.low);
    gr_vf rise = spread * r.low * r.low, fall = spread * r.high * r.high;
    gr_vrange tight = {size.low * r.low * (0.5f * rise + (1.0f - 4 * GR_ROUNDING_ERROR)),
                       size.high * r.high * ((0.375f * fall - 0.5f) * fall + (1.0f + 4 * GR_ROUNDING_ERROR))};
    tight = gr_vrange_select(gr_sign_mask(x.low), gr_vrange_negate(tight), tight);
    return intersect((size.low > 0x1p-50f) & (r.low > 0x1p-50f) & (r.high < 0x1p50f) & (fall < 0.5f), plain, tight);
}

GR_RANGE_FUNCTION(sum) { return gr_vrange_sum(args[0], args[1]); }
GR_RANGE_FUNCTION(sum_lerp) { return tighten_lerp(sum(args, place), args[1], args[2], args[3]); }

GR_KERNEL(add) {
    return step->zero_terms ? gr_range_map(step, machine, 4, sum_lerp, 0) : gr_range_map(step, machine, 2, sum, 0);
}

GR_RANGE_KERNEL(subtract, 2) { return gr_vrange_sum(args[0], gr_vrange_negate(args[1])); }

#define PRODUCT(name, addend, ...)                                                                                     \
    GR_RANGE_FUNCTION(name) {                                                                                          \
        return gr_vrange_product(args[0], args[1], args[addend], (gr_product_form){__VA_ARGS__, place.option});        \
    }
PRODUCT(product, 0, false, false)
PRODUCT(square, 0, false, true)
PRODUCT(product_sum, 2, true, false)
PRODUCT(square_sum, 2, true, true)
GR_RANGE_FUNCTION(product_unit) { return tighten_unit(product(args, place), args[0], args[1]); }
GR_RANGE_FUNCTION(product_lerp) { return tighten_lerp(product_sum(args, place), args[2], args[3], args[0]); }

static const gr_step *multiply(const gr_step *step, const gr_machine *machine, bool zero_wins) {
    if (step->arg_count == 2) {
        if (step->zero_terms) return gr_range_map(step, machine, 2, product_unit, zero_wins);
        if (same_operands(step)) return gr_range_map(step, machine, 2, square, zero_wins);
        return gr_range_map(step, machine, 2, product, zero_wins);
    }
    if (step->zero_terms) return gr_range_map(step, machine, 4, product_lerp, zero_wins);
    if (same_operands(step)) return gr_range_map(step, machine, 3, square_sum, zero_wins);
    return gr_range_map(step, machine, 3, product_sum, zero_wins);
}

GR_KERNEL(multiply_plainly) { return multiply(step, machine, false); }
GR_KERNEL(multiply_zero) { return multiply(step, machine, true); }

/* GPUs' tables and polynomials are exact at powers of two. */
GR_INLINE gr_vi is_power_of_two(gr_vrange a) { return (a.low == a.high) & (((gr_vi)a.low & 0x7fffff) == 0); }

GR_INLINE gr_vrange approximate(gr_vrange operand, gr_vrange ends, float error) {
    return gr_vrange_select(is_power_of_two(operand) & is_power_of_two(ends), ends, gr_vrange_widen(ends, error));
}

GR_INLINE gr_vrange operand_numbers(gr_vrange a) { return gr_vrange_flushed(gr_vrange_numbers(a)); }

/* A quotient is a product with this, so overflow and underflow must not lose the true value. */
GR_INLINE gr_vrange reciprocal(gr_vrange a) {
    gr_vrange x = operand_numbers(a), size = gr_vrange_abs(x);
    gr_vrange r = approximate(size, (gr_vrange){1.0f / size.high, 1.0f / size.low}, RECIPROCAL_ERROR);
    r.low = gr_select_f(size.high == 0.0f, r.low, gr_flush_f(gr_min_f(r.low, gr_splat_f(FLT_MAX))));
    r.high = gr_select_f(size.low > FLT_MAX, r.high, gr_max_f(r.high, gr_splat_f(FLT_MIN)));
    r = (gr_vrange){gr_select_f(gr_sign_mask(x.low), -r.high, r.low),
                    gr_select_f(gr_sign_mask(x.high), -r.low, r.high)};
    return gr_vrange_with_nan(r, gr_may_be_nan(a), gr_must_be_nan(a));
}

GR_RANGE_KERNEL(op_rcp, 1) { return reciprocal(args[0]); }
GR_RANGE_KERNEL(op_div, 2) { return gr_vrange_product(args[0], reciprocal(args[1]), args[0], (gr_product_form){0}); }

/* Roots and logarithms take the numbers from -0 on, and the others give NaN. */
GR_INLINE gr_vrange from_zero(gr_vrange a) {
    gr_vrange x = operand_numbers(a);
    return (gr_vrange){gr_max_f(gr_splat_f(-0.0f), x.low), gr_max_f(gr_splat_f(-0.0f), x.high)};
}

GR_INLINE gr_vrange nan_below_zero(gr_vrange result, gr_vrange a) {
    return gr_vrange_with_nan(result, gr_may_be_nan(a) | (a.low < 0.0f), gr_must_be_nan(a) | (a.high <= -FLT_MIN));
}

GR_RANGE_KERNEL(op_sqrt, 1) {
    gr_vrange x = from_zero(args[0]);
    return nan_below_zero(approximate(x, (gr_vrange){gr_sqrt_f(x.low), gr_sqrt_f(x.high)}, ROOT_ERROR), args[0]);
}

/* The root of -0 is -0, and its reciprocal is the one negative result. */
GR_RANGE_KERNEL(op_rsqrt, 1) {
    gr_vrange x = from_zero(args[0]), ends = {1.0f / gr_sqrt_f(x.high), 1.0f / gr_sqrt_f(x.low)};
    gr_vrange result = approximate(x, ends, RECIPROCAL_ERROR);
    gr_vrange signed_zero = {-gr_infinity(), gr_with_sign_of(gr_infinity(), x.high)};
    return nan_below_zero(gr_vrange_select(gr_sign_mask(x.low), signed_zero, result), args[0]);
}

GR_INLINE gr_vf log_error(gr_vf y) { return gr_clamp_f(gr_abs_f(y), gr_splat_f(1.0f), gr_splat_f(256.0f)) * LOG_ERROR; }

GR_RANGE_KERNEL(op_log2, 1) {
    gr_vrange x = from_zero(args[0]), ends = {gr_log2_f(x.low), gr_log2_f(x.high)};
    gr_vrange wide = {ends.low - log_error(ends.low), ends.high + log_error(ends.high)};
    return nan_below_zero(gr_vrange_select(is_power_of_two(x), ends, wide), args[0]);
}

GR_INLINE gr_vf power_error(gr_vf x) {
    return gr_min_f(gr_abs_f(x), gr_splat_f(128.0f)) * POWER_ERROR_GROWTH + POWER_ERROR;
}

/* The reference gives zero for what would be a denormal, and a GPU need not. */
GR_RANGE_KERNEL(op_exp2, 1) {
    gr_vrange x = gr_vrange_numbers(args[0]), ends = {gr_exp2_f(x.low), gr_exp2_f(x.high)};
    gr_vrange wide = {ends.low * (1.0f - power_error(x.low)), ends.high * (1.0f + power_error(x.high))};
    gr_vrange result = gr_vrange_select((x.low == x.high) & (gr_round_down_f(x.low) == x.low), ends, wide);
    result.high = gr_select_f((x.high < -126.0f) & (x.high > -151.0f), gr_splat_f(FLT_MIN), result.high);
    return gr_vrange_with_nan(result, gr_may_be_nan(args[0]), gr_must_be_nan(args[0]));
}

/* The slope is at most one. */
GR_INLINE gr_vrange sine(gr_vrange a, uint32_t quarter_turns) {
    gr_vf middle = 0.5f * a.low + 0.5f * a.high, size = gr_vrange_abs(a).high, one = gr_splat_f(1.0f);
    gr_vf y = gr_sine_f(middle, quarter_turns, (gr_vu)middle & (quarter_turns ? 0 : GR_SIGN_BIT));
    gr_vf reach = 0.5f * (a.high - a.low) + size * SINE_ERROR_GROWTH + SINE_ERROR;
    gr_vrange result = {gr_max_f(y - reach, -one), gr_min_f(y + reach, one)};
    result = gr_vrange_select(size < GR_ANGLE_LIMIT, result, (gr_vrange){-one, one});
    result = gr_vrange_select(size == 0.0f, quarter_turns ? gr_vrange_of(one) : a, result);
    return gr_vrange_with_nan(result, ~gr_is_finite(a), (gr_vi)gr_vrange_abs(a).low >= (int32_t)GR_INFINITY_BITS);
}

GR_RANGE_KERNEL(op_sin, 1) { return sine(args[0], 0); }
GR_RANGE_KERNEL(op_cos, 1) { return sine(args[0], 1); }

/* A NaN gives way to the other operand. */
GR_INLINE gr_vrange extreme(gr_vrange a, gr_vrange b, bool greatest) {
    gr_vrange x = gr_vrange_numbers(a), y = gr_vrange_numbers(b);
    gr_vrange result = {gr_extreme_f(x.low, y.low, greatest), gr_extreme_f(x.high, y.high, greatest)};
    gr_vi a_may = gr_may_be_nan(a), b_may = gr_may_be_nan(b);
    if (!gr_any_lane(a_may | b_may)) return result;
    gr_vi a_must = gr_must_be_nan(a), b_must = gr_must_be_nan(b);
    result = gr_vrange_select(a_may, gr_vrange_unite(result, y), result);
    result = gr_vrange_select(b_may, gr_vrange_unite(result, x), result);
    result = gr_vrange_select(a_must, y, gr_vrange_select(b_must, x, result));
    return gr_vrange_with_nan(result, a_may & b_may, a_must & b_must);
}

GR_RANGE_KERNEL(op_min, 2) { return extreme(args[0], args[1], false); }
GR_RANGE_KERNEL(op_max, 2) { return extreme(args[0], args[1], true); }
GR_RANGE_KERNEL(op_neg, 1) { return gr_vrange_negate(args[0]); }
GR_RANGE_KERNEL(op_abs, 1) { return gr_vrange_abs(args[0]); }
GR_RANGE_KERNEL(op_flush, 1) { return (gr_vrange){gr_flush_f(args[0].low), gr_flush_f(args[0].high)}; }

#define ROUNDING(name, expression)                                                                                     \
    GR_INLINE gr_vf name##_at(gr_vf x) { return expression; }                                                          \
    GR_RANGE_KERNEL(name, 1) {                                                                                         \
        gr_vrange x = operand_numbers(args[0]), ends = {name##_at(x.low), name##_at(x.high)};                          \
        return gr_vrange_with_nan(ends, gr_may_be_nan(args[0]), gr_must_be_nan(args[0]));                              \
    }
ROUNDING(op_floor, gr_round_down_f(x))
ROUNDING(op_ceil, gr_with_sign_of(gr_round_down_f(-x), x))
ROUNDING(op_trunc, gr_with_sign_of(gr_round_down_f(gr_abs_f(x)), x))
ROUNDING(op_round, gr_round_even_f(x))

/* Where the reference rounds up to one, most GPUs stay just below it. */
GR_RANGE_KERNEL(op_fract, 1) {
    gr_vrange x = operand_numbers(args[0]), any = {gr_splat_f(0.0f), gr_splat_f(1.0f)};
    gr_vf whole = gr_round_down_f(x.low);
    gr_vrange ends = {gr_min_f(x.low - whole, gr_splat_f(0x1.fffffep-1f)), x.high - whole};
    gr_vi finite = gr_is_finite(x);
    return gr_vrange_with_nan(gr_vrange_select(finite & (whole == gr_round_down_f(x.high)), ends, any), ~finite,
                              gr_vrange_abs(x).low > FLT_MAX);
}

#define SWIZZLE(a, ...) ((gr_vrange){GR_QUAD_SWIZZLE((a).low, __VA_ARGS__), GR_QUAD_SWIZZLE((a).high, __VA_ARGS__)})

/* A coarse derivative is that of either row or column of the quad. */
GR_INLINE gr_vrange derivative(gr_vrange to, gr_vrange from, gr_range_place place) {
    gr_vrange both = gr_vrange_sum(to, gr_vrange_negate(from));
    gr_vi flags = gr_load_i(place.reasons);
    flags |= GR_QUAD_SWIZZLE(flags, 1, 0, 3, 2);
    flags |= GR_QUAD_SWIZZLE(flags, 2, 3, 0, 1);
    return gr_vrange_select((flags & (place.option ? GR_LANE_SUPPOSED : 0)) != 0, gr_vrange_whole(),
                            gr_vrange_unite(both, SWIZZLE(both, 3, 2, 1, 0)));
}

GR_RANGE_FUNCTION(across) { return derivative(SWIZZLE(args[0], 1, 1, 3, 3), SWIZZLE(args[0], 0, 0, 2, 2), place); }
GR_RANGE_FUNCTION(down) { return derivative(SWIZZLE(args[0], 2, 3, 2, 3), SWIZZLE(args[0], 0, 1, 0, 1), place); }
GR_KERNEL(op_ddx) { return gr_range_map(step, machine, 1, across, step->zero_terms); }
GR_KERNEL(op_ddy) { return gr_range_map(step, machine, 1, down, step->zero_terms); }

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, SAME_OPERANDS = 16 };

/* The option says in which cases the comparison holds. */
GR_RANGE_FUNCTION(compare) {
    gr_vrange x = operand_numbers(args[0]), y = operand_numbers(args[1]);
    gr_vi cases =
        ((x.low < y.high) & LESS) | ((x.high > y.low) & GREATER) | ((x.low <= y.high) & (x.high >= y.low) & EQUAL);
    if (place.option & SAME_OPERANDS) cases &= EQUAL;
    cases &= ~(gr_must_be_nan(args[0]) | gr_must_be_nan(args[1]));
    cases |= (gr_may_be_nan(args[0]) | gr_may_be_nan(args[1])) & UNORDERED;
    gr_vi may_hold = (cases & (int32_t)place.option) != 0, may_fail = (cases & ~(int32_t)place.option) != 0;
    gr_add_reason(place, may_hold & may_fail, GR_REASON_DECISION);
    return gr_vrange_boolean(may_hold, may_fail);
}

static const gr_step *compare_for(const gr_step *step, const gr_machine *machine, uint32_t cases) {
    return gr_range_map(step, machine, 2, compare, cases | (same_operands(step) ? SAME_OPERANDS : 0));
}

GR_KERNEL(op_eq) { return compare_for(step, machine, EQUAL); }
GR_KERNEL(op_ne) { return compare_for(step, machine, LESS | GREATER | UNORDERED); }
GR_KERNEL(op_lt) { return compare_for(step, machine, LESS); }
GR_KERNEL(op_le) { return compare_for(step, machine, LESS | EQUAL); }

GR_RANGE_KERNEL(op_select, 3) {
    gr_vi may_hold = gr_may_hold(args[0]), either = may_hold & gr_may_fail(args[0]);
    gr_vrange result = gr_vrange_select(may_hold, args[1], args[2]);
    if (!gr_any_lane(either)) return result;
    gr_add_reason(place, either, GR_REASON_DECISION);
    return gr_vrange_select(either, gr_vrange_unite(args[1], args[2]), result);
}

const gr_arithmetic_kernels GR_ISA(gr_range_sums) = {.add = {add, add}, .subtract = {subtract, subtract}};

const gr_op_kernels GR_ISA(gr_range_ops) = {
    .by_lane = gr_range_integer_step,
    .by_op =
        {
            [GR_OP_ADD] = add,
            [GR_OP_SUB] = subtract,
            [GR_OP_MUL] = multiply_plainly,
            [GR_OP_FMA] = multiply_plainly,
            [GR_OP_MUL_ZERO] = multiply_zero,
            [GR_OP_FMA_ZERO] = multiply_zero,
            [GR_OP_DIV] = op_div,
            [GR_OP_MIN] = op_min,
            [GR_OP_MAX] = op_max,
            [GR_OP_NEG] = op_neg,
            [GR_OP_ABS] = op_abs,
            [GR_OP_FLUSH] = op_flush,
            [GR_OP_FLOOR] = op_floor,
            [GR_OP_CEIL] = op_ceil,
            [GR_OP_TRUNC] = op_trunc,
            [GR_OP_ROUND] = op_round,
            [GR_OP_FRACT] = op_fract,
            [GR_OP_RCP] = op_rcp,
            [GR_OP_SQRT] = op_sqrt,
            [GR_OP_RSQRT] = op_rsqrt,
            [GR_OP_EXP2] = op_exp2,
            [GR_OP_LOG2] = op_log2,
            [GR_OP_SIN] = op_sin,
            [GR_OP_COS] = op_cos,
            [GR_OP_DDX] = op_ddx,
            [GR_OP_DDY] = op_ddy,
            [GR_OP_EQ] = op_eq,
            [GR_OP_NE] = op_ne,
            [GR_OP_LT] = op_lt,
            [GR_OP_LE] = op_le,
            [GR_OP_SELECT] = op_select,
        },
};
