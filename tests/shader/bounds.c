#include "bounds.h"
#include "base/util.h"

#include <math.h>

/* Testing the domain here keeps libm off its slow ways of reporting errors. */
static double wanted_rsqrt(double x) { return x < 0 ? NAN : 1 / sqrt(x); }
static double wanted_exp2(double x) { return x < -126 ? 0 : x >= 128 ? INFINITY : exp2(x); }
static double wanted_log2(double x) { return x < 0 ? NAN : log2(x); }
static bool counts_as_zero(double angle) { return isfinite(angle) && fabs(angle) >= 0x1p20; }
static double wanted_sin(double x) { return counts_as_zero(x) ? 0 : sin(x); }
static double wanted_cos(double x) { return counts_as_zero(x) ? 1 : cos(x); }

const error_bound *bound_of(gr_op op) {
    static const error_bound bounds[] = {
        {GR_OP_RSQRT, wanted_rsqrt, 0x1.8p-24, true}, {GR_OP_EXP2, wanted_exp2, 0x1p-22, true},
        {GR_OP_LOG2, wanted_log2, 0x1.8p-22, true},   {GR_OP_SIN, wanted_sin, 0x1p-23, false},
        {GR_OP_COS, wanted_cos, 0x1p-23, false},
    };
    for (size_t i = 0; i < GR_COUNT_OF(bounds); i++)
        if (bounds[i].op == op) return &bounds[i];
    return NULL;
}

double error_of(const error_bound *bound, uint32_t input, uint32_t result) {
    double wanted = bound->wanted(gr_bits_float(input)), got = gr_bits_float(result);
    if (isnan(wanted)) return result == GR_NAN_BITS ? 0 : INFINITY;
    if (isinf(wanted) || wanted == 0) return got == wanted ? 0 : INFINITY;
    if (isnan(got)) return INFINITY;
    return fabs(bound->relative ? (got - wanted) / wanted : got - wanted);
}
