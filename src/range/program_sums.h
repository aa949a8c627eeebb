/* Sums and products of ranges. For files named NAME_simd.c. Rounding keeps order, so the results at the ends bound the
 * reference's. They are then widened, unless the result is one value that took no rounding. A lane's result never
 * depends on which path its vector takes. */
#ifndef GR_RANGE_PROGRAM_SUMS_H
#define GR_RANGE_PROGRAM_SUMS_H

#include "range/program_kernel.h"

#include <float.h>

/* Vulkan lets a sum or product round either way, which is 2^-23 at most. As much again is for the roundings that a
 * compiler moves by fusing or regrouping. */
#define GR_ROUNDING_ERROR 0x1p-22f

#define GR_SELDOM __attribute__((noinline, unused)) static

GR_INLINE gr_vf gr_flush_f(gr_vf x) { return (gr_vf)((gr_vi)x & ((((gr_vu)x & GR_INFINITY_BITS) != 0) | INT32_MIN)); }

/* With the zeros that its denormals may be taken for. */
GR_INLINE gr_vrange gr_vrange_flushed(gr_vrange a) {
    return (gr_vrange){gr_select_f(gr_sign_mask(a.low), a.low, gr_flush_f(a.low)),
                       gr_select_f(gr_sign_mask(a.high), gr_flush_f(a.high), a.high)};
}

/* By a share of each end, so zeros and infinities stay. */
GR_INLINE gr_vrange gr_vrange_widen(gr_vrange a, float error) {
    return (gr_vrange){gr_min_f(a.low * (1.0f - error), a.low * (1.0f + error)),
                       gr_max_f(a.high * (1.0f - error), a.high * (1.0f + error))};
}

GR_INLINE gr_vrange gr_vrange_negate(gr_vrange a) { return (gr_vrange){-a.high, -a.low}; }

GR_INLINE gr_vrange gr_vrange_abs(gr_vrange a) {
    gr_vi low = (gr_vi)gr_abs_f(a.low), high = (gr_vi)gr_abs_f(a.high);
    return (gr_vrange){(gr_vf)(gr_min_i(low, high) & ~(((gr_vi)a.low ^ (gr_vi)a.high) >> 31)),
                       (gr_vf)gr_max_i(low, high)};
}

/* Finite, and more than one value. The bits of such a width are from 1 to those of FLT_MAX. */
GR_INLINE bool gr_all_ordinary(gr_vrange a) {
    gr_vu width = (gr_vu)(a.high - a.low) - 1;
    return !gr_any_lane((gr_vi)(width | (width + (GR_SIGN_BIT - GR_INFINITY_BITS + 1))));
}

GR_INLINE gr_vi gr_is_finite(gr_vrange a) { return (gr_abs_f(a.low) <= FLT_MAX) & (gr_abs_f(a.high) <= FLT_MAX); }
GR_INLINE gr_vi gr_has_zero(gr_vrange a) { return (a.low <= 0.0f) & (a.high >= 0.0f); }
GR_INLINE gr_vi gr_is_zero(gr_vrange a) { return (a.low == 0.0f) & (a.high == 0.0f); }
GR_INLINE gr_vi gr_sum_is_exact(gr_vf a, gr_vf b) { return ((a + b) - a == b) & ((a + b) - b == a); }

/* An end at which infinities cancel is no bound. */
GR_INLINE gr_vrange gr_vrange_cancelled(gr_vrange a) {
    return (gr_vrange){gr_select_f(gr_is_nan_f(a.low), -gr_infinity(), a.low),
                       gr_select_f(gr_is_nan_f(a.high), gr_infinity(), a.high)};
}

GR_SELDOM gr_vrange gr_sum_not_finite(gr_vrange a, gr_vrange b) {
    gr_vrange x = gr_vrange_numbers(a), y = gr_vrange_numbers(b);
    gr_vrange ends = gr_vrange_cancelled((gr_vrange){x.low + y.low, x.high + y.high});
    gr_vi cancels = gr_is_nan_f(x.low + y.high) | gr_is_nan_f(x.high + y.low);
    return gr_vrange_with_nan(gr_vrange_widen(ends, GR_ROUNDING_ERROR), gr_may_be_nan(a) | gr_may_be_nan(b) | cancels,
                              gr_must_be_nan(a) | gr_must_be_nan(b) |
                                  (cancels & (x.low == x.high) & (y.low == y.high)));
}

GR_INLINE gr_vrange gr_vrange_sum(gr_vrange a, gr_vrange b) {
    gr_vrange ends = {a.low + b.low, a.high + b.high}, result = gr_vrange_widen(ends, GR_ROUNDING_ERROR);
    if (gr_all_ordinary(ends)) return result;
    gr_vi single = ends.low == ends.high, finite = gr_is_finite(ends);
    result = gr_vrange_select(single & gr_sum_is_exact(a.low, b.low), ends, result);
    result = gr_vrange_select(single, gr_vrange_flushed(result), result);
    return gr_any_lane(~finite) ? gr_vrange_select(finite, result, gr_sum_not_finite(a, b)) : result;
}

/* What a product has. All but `zero_wins` are known where it is inlined. */
typedef struct gr_product_form {
    bool adds, square, zero_wins;
} gr_product_form;

GR_INLINE gr_vf gr_product_at(gr_vf a, gr_vf b, gr_vf c, bool adds) { return adds ? gr_fused_f(a, b, c) : a * b; }

/* Whether the product is rounded by itself shows in proportion to the addend. It never changes the sign. */
GR_INLINE gr_vf gr_fusing_error(gr_vf result, gr_vf addend) {
    gr_vf size = gr_abs_f(result);
    return gr_min_f((size + gr_abs_f(addend)) * GR_ROUNDING_ERROR, size);
}

/* Not finite if an operand is not. */
GR_INLINE gr_vrange gr_product_ends(gr_vrange a, gr_vrange b, gr_vrange c, gr_product_form form) {
    if (form.square)
        return (gr_vrange){gr_product_at(a.low, a.low, c.low, form.adds),
                           gr_product_at(a.high, a.high, c.high, form.adds)};
    gr_vi low_falls = gr_sign_mask(a.low), high_falls = gr_sign_mask(a.high);
    gr_vf low0 = gr_product_at(a.low, gr_select_f(low_falls, b.high, b.low), c.low, form.adds);
    gr_vf low1 = gr_product_at(a.high, gr_select_f(high_falls, b.high, b.low), c.low, form.adds);
    gr_vf high0 = -gr_product_at(a.low, gr_select_f(low_falls, b.low, b.high), c.high, form.adds);
    gr_vf high1 = -gr_product_at(a.high, gr_select_f(high_falls, b.low, b.high), c.high, form.adds);
    return (gr_vrange){(gr_vf)((gr_vi)gr_min_f(low0, low1) | (gr_vi)gr_min_f(low1, low0)),
                       -(gr_vf)((gr_vi)gr_min_f(high0, high1) | (gr_vi)gr_min_f(high1, high0))};
}

/* The product and then the sum. A product that overflows need not do so when fused, so the high end of a negative one
 * and the low end of a positive one stay finite if they can. */
GR_SELDOM gr_vrange gr_product_not_finite(gr_vrange a, gr_vrange b, gr_vrange c, gr_product_form form) {
    gr_vrange x = gr_vrange_numbers(a), y = gr_vrange_numbers(b), zeros = {gr_splat_f(-0.0f), gr_splat_f(0.0f)};
    gr_vrange x_size = gr_vrange_abs(x), y_size = gr_vrange_abs(y);
    gr_vf corners[4] = {x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high};
    gr_vrange product = {gr_infinity(), -gr_infinity()};
    GR_UNROLL
    for (int i = 0; i < 4; i++)
        product = gr_vrange_unite(product, gr_vrange_of(gr_zero_where(gr_is_nan_f(corners[i]), corners[i])));
    gr_vi infinite = (x_size.low > FLT_MAX) | (y_size.low > FLT_MAX);
    product.low = gr_select_f(infinite, product.low, gr_min_f(product.low, gr_splat_f(FLT_MAX)));
    product.high = gr_select_f(infinite, product.high, gr_max_f(product.high, gr_splat_f(-FLT_MAX)));
    gr_vi clash = (gr_has_zero(x) & (y_size.high > FLT_MAX)) | (gr_has_zero(y) & (x_size.high > FLT_MAX));
    if (form.square) clash &= 0;
    product = gr_vrange_widen(gr_vrange_select(clash, gr_vrange_unite(product, zeros), product), GR_ROUNDING_ERROR);
    gr_vi zero = gr_is_zero(a) | gr_is_zero(b), may = gr_may_be_nan(a) | gr_may_be_nan(b);
    gr_vi must = gr_must_be_nan(a) | gr_must_be_nan(b);
    product = form.zero_wins ? gr_vrange_with_nan(product, may & ~zero, must & ~clash)
                             : gr_vrange_with_nan(product, may | clash, must | (zero & infinite));
    if (!form.adds) return product;
    /* Nor need it underflow. */
    gr_vi small_low = ~zero & (gr_abs_f(product.low) < FLT_MIN),
          small_high = ~zero & (gr_abs_f(product.high) < FLT_MIN);
    product.low =
        gr_select_f(small_low, gr_select_f(gr_sign_mask(product.low), gr_splat_f(-FLT_MIN), zeros.high), product.low);
    product.high =
        gr_select_f(small_high, gr_select_f(gr_sign_mask(product.high), zeros.low, gr_splat_f(FLT_MIN)), product.high);
    return gr_vrange_sum(product, c);
}

GR_INLINE gr_vrange gr_vrange_product(gr_vrange a, gr_vrange b, gr_vrange c, gr_product_form form) {
    if (form.square) a = b = gr_vrange_abs(a);
    gr_vrange ends = gr_product_ends(a, b, c, form), result = gr_vrange_widen(ends, GR_ROUNDING_ERROR);
    if (form.adds)
        result =
            (gr_vrange){ends.low - gr_fusing_error(ends.low, c.low), ends.high + gr_fusing_error(ends.high, c.high)};
    if (gr_all_ordinary(ends)) return result;
    gr_vi single = ends.low == ends.high, finite = gr_is_finite(ends);
    gr_vf product = a.low * b.low;
    gr_vi exact = gr_fused_f(a.low, b.low, -product) == 0.0f;
    if (form.adds) exact &= gr_sum_is_exact(product, c.low);
    result = gr_vrange_select(single & exact, ends, result);
    gr_vi denormal =
        single & ((gr_flush_f(a.low) != a.low) | (gr_flush_f(b.low) != b.low) | (gr_flush_f(ends.low) != ends.low));
    if (gr_any_lane(denormal)) {
        gr_vf without = gr_flush_f(gr_product_at(gr_flush_f(a.low), gr_flush_f(b.low), c.low, form.adds));
        result = gr_vrange_select(denormal, gr_vrange_unite(result, gr_vrange_of(without)), result);
    }
    return gr_any_lane(~finite) ? gr_vrange_select(finite, result, gr_product_not_finite(a, b, c, form)) : result;
}

#endif
