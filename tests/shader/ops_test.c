/* Each operation against C's own arithmetic and libm, on every instruction set. */
#include "bounds.h"
#include "harness.h"
#include "shader/code.h"

#include <math.h>
#include <stdlib.h>

static uint32_t bits_of(float x) { return isnan(x) ? GR_NAN_BITS : gr_float_bits(x); }
static uint32_t truth(bool holds) { return holds ? UINT32_MAX : 0; }

static uint32_t extreme(float x, float y, bool greatest) {
    if (isnan(x) || isnan(y)) return bits_of(isnan(x) ? y : x);
    bool x_less = x < y || (x == y && signbit(x));
    return bits_of(x_less == greatest ? y : x);
}

static uint32_t to_half(float x) {
    if (isnan(x)) return 0x7fff;
    uint32_t sign = signbit(x) ? 0x8000 : 0;
    if (fabsf(x) >= 65520.0f) return sign | 0x7c00;
    int exponent = fabsf(x) < 0x1p-14f ? -14 : ilogbf(x);
    return sign | (((uint32_t)(exponent + 14) << 10) + (uint32_t)nearbyint(ldexp(fabs((double)x), 10 - exponent)));
}

static uint32_t from_half(uint32_t half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? ldexpf(1024 + fraction, exponent - 25)
                                : ldexpf(fraction, -24);
    return bits_of(half & 0x8000 ? -size : size);
}

static uint32_t count_bits(gr_op op, uint32_t a) {
    uint32_t ones = 0, leading = 32, reversed = 0;
    for (uint32_t bit = 0; bit < 32; bit++) {
        if (!(a >> bit & 1)) continue;
        ones++;
        leading = 31 - bit;
        reversed |= 0x80000000u >> bit;
    }
    return op == GR_OP_POPCOUNT ? ones : op == GR_OP_LEADING_ZEROS ? leading : reversed;
}

static uint32_t exact(gr_op op, uint32_t a, uint32_t b, uint32_t c) {
    float x = gr_bits_float(a), y = gr_bits_float(b), z = gr_bits_float(c);
    int64_t i = (int32_t)a, j = (int32_t)b;
    bool zero_wins = (x == 0 && !isfinite(y)) || (y == 0 && !isfinite(x));
    switch (op) {
    case GR_OP_ADD: return bits_of(x + y);
    case GR_OP_SUB: return bits_of(x - y);
    case GR_OP_MUL: return bits_of(x * y);
    case GR_OP_FMA: return bits_of(fmaf(x, y, z));
    case GR_OP_MUL_ZERO: return zero_wins ? 0 : bits_of(x * y);
    case GR_OP_FMA_ZERO: return bits_of(zero_wins ? (z == 0 ? 0 : z) : fmaf(x, y, z));
    case GR_OP_DIV: return bits_of(x / y);
    case GR_OP_MIN: return extreme(x, y, false);
    case GR_OP_MAX: return extreme(x, y, true);
    case GR_OP_NEG: return a + 0x80000000u;
    case GR_OP_ABS: return a << 1 >> 1;
    case GR_OP_SATURATE: return x >= 1 ? bits_of(1) : x > 0 ? a : 0;
    case GR_OP_FLUSH: return fpclassify(x) == FP_SUBNORMAL ? bits_of(copysignf(0, x)) : a;
    case GR_OP_FLOOR: return bits_of(floorf(x));
    case GR_OP_CEIL: return bits_of(ceilf(x));
    case GR_OP_TRUNC: return bits_of(truncf(x));
    case GR_OP_ROUND: return bits_of(nearbyintf(x));
    case GR_OP_FRACT: return bits_of(x - floorf(x));
    case GR_OP_RCP: return bits_of(1 / x);
    case GR_OP_SQRT: return bits_of(sqrtf(x));
    case GR_OP_RSQRT: return bits_of(1 / sqrtf(x));
    case GR_OP_EQ: return truth(x == y);
    case GR_OP_NE: return truth(x != y);
    case GR_OP_LT: return truth(x < y);
    case GR_OP_LE: return truth(x <= y);
    case GR_OP_IADD: return i + j;
    case GR_OP_ISUB: return i - j;
    case GR_OP_IMUL: return i * j;
    case GR_OP_IMUL_HIGH: return i * j >> 32;
    case GR_OP_UMUL_HIGH: return (uint64_t)a * b >> 32;
    case GR_OP_IMIN: return i < j ? i : j;
    case GR_OP_IMAX: return i < j ? j : i;
    case GR_OP_UMIN: return a < b ? a : b;
    case GR_OP_UMAX: return a < b ? b : a;
    case GR_OP_AND: return a & b;
    case GR_OP_OR: return a | b;
    case GR_OP_XOR: return a ^ b;
    case GR_OP_NOT: return -1 - i;
    case GR_OP_SHL: return (uint64_t)a << b % 32;
    case GR_OP_SHR: return a / (1u << b % 32);
    case GR_OP_SAR: return (int64_t)floor(ldexp(i, -(int)(b % 32)));
    case GR_OP_IEQ: return truth(i == j);
    case GR_OP_INE: return truth(i != j);
    case GR_OP_ILT: return truth(i < j);
    case GR_OP_ILE: return truth(i <= j);
    case GR_OP_ULT: return truth(a < b);
    case GR_OP_ULE: return truth(a <= b);
    case GR_OP_SELECT: return a ? b : c;
    case GR_OP_F2I: return isnan(x) ? 0 : (int64_t)fmin(fmax(x, INT32_MIN), INT32_MAX);
    case GR_OP_F2U: return isnan(x) ? 0 : (int64_t)fmin(fmax(x, 0), UINT32_MAX);
    case GR_OP_I2F: return bits_of((float)(double)i);
    case GR_OP_U2F: return bits_of((float)(double)a);
    case GR_OP_F2H: return to_half(x);
    case GR_OP_H2F: return from_half(a);
    default: return count_bits(op, a);
    }
}

/* Output 0 is `op` of inputs 0 to 2. */
static gr_program *compile_op(gr_op op, gr_isa isa) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value a = gr_ir_input(ir, 0), b = gr_ir_input(ir, 1), c = gr_ir_input(ir, 2);
    uint32_t args = gr_opcode_find(op)->args;
    gr_ir_output(ir, 0,
                 args == 1   ? gr_ir_op1(ir, op, a)
                 : args == 2 ? gr_ir_op2(ir, op, a, b)
                             : gr_ir_op3(ir, op, a, b, c));
    gr_program *program = compile(code_of(ir), isa);
    gr_ir_destroy(ir);
    return program;
}

static void expect_exact(const gr_program *program, gr_op op, gr_isa isa, bench *b) {
    run_program(program, b);
    for (uint32_t lane = 0; lane < b->lanes; lane++) {
        uint32_t x = b->inputs[0][lane], y = b->inputs[1][lane], z = b->inputs[2][lane], wanted = exact(op, x, y, z);
        if (b->outputs[0][lane] != wanted)
            cr_assert_fail("%s(%08x, %08x, %08x) on %s is %08x, not %08x", gr_opcode_find(op)->name, x, y, z,
                           gr_isa_name(isa), b->outputs[0][lane], wanted);
    }
}

Test(ops, exact_operations_match_c) {
    static bench b = {.lanes = GR_BATCH};
    for (gr_op op = 0; op < GR_OP_COUNT; op++) {
        if ((op >= GR_OP_EXP2 && op <= GR_OP_DDY) || op == GR_OP_SHUFFLE || op == GR_OP_BALLOT) continue;
        EACH_ISA(isa) {
            gr_program *program = compile_op(op, isa);
            rng r = {op};
            for (uint32_t n = 0; n < 48 * GR_BATCH; n++) {
                bool pairs = n < special_count * special_count;
                b.inputs[0][n % GR_BATCH] = pairs ? special_bits[n % special_count] : awkward_bits(&r);
                b.inputs[1][n % GR_BATCH] = pairs ? special_bits[n / special_count] : awkward_bits(&r);
                b.inputs[2][n % GR_BATCH] = awkward_bits(&r);
                if (n % GR_BATCH == GR_BATCH - 1) expect_exact(program, op, isa, &b);
            }
            gr_program_destroy(program);
        }
    }
}

/* (1 + e)(1 - e) is a hair under one. Scaled to half an ulp of the addend, it looks like a tie in double. */
Test(ops, fma_is_rounded_once) {
    static bench b = {.lanes = GR_BATCH};
    EACH_ISA(isa) {
        gr_program *program = compile_op(GR_OP_FMA, isa);
        rng r = {1};
        for (uint32_t n = 0; n < 64 * GR_BATCH; n++) {
            int exponent = n / GR_BATCH % 2 ? -126 : (int)rng_below(&r, 200) - 100;
            float addend = ldexpf(rng_float(&r, -2, 2), exponent), e = ldexpf(1 + rng_below(&r, 200), -23);
            int half_ulp = (fabsf(addend) < 0x1p-126f ? -126 : ilogbf(addend)) - 24;
            b.inputs[0][n % GR_BATCH] = bits_of(ldexpf(1 + e, half_ulp / 2));
            b.inputs[1][n % GR_BATCH] = bits_of(ldexpf(1 - e, half_ulp - half_ulp / 2));
            b.inputs[2][n % GR_BATCH] = bits_of(addend);
            if (n % GR_BATCH == GR_BATCH - 1) expect_exact(program, GR_OP_FMA, isa, &b);
        }
        gr_program_destroy(program);
    }
}

/* The special values and a sample of the others. `make check-maths` tries them all. */
static void sweep(gr_op op) {
    static bench b = {.lanes = GR_BATCH};
    static uint32_t first[GR_BATCH];
    const error_bound *bound = bound_of(op);
    const uint64_t stride = 16411;
    gr_program *programs[GR_ISA_COUNT] = {0};
    EACH_ISA(isa) programs[isa] = compile_op(op, isa);
    double worst = 0;
    for (uint64_t start = 0; start < 1ull << 32; start += stride * GR_BATCH) {
        for (uint32_t lane = 0; lane < GR_BATCH; lane++) b.inputs[0][lane] = start + lane * stride;
        if (start == 0) memcpy(b.inputs[0], special_bits, special_count * sizeof *special_bits);
        for (gr_isa isa = GR_ISA_SCALAR; isa < GR_ISA_COUNT; isa++) {
            if (!programs[isa]) continue;
            run_program(programs[isa], &b);
            if (isa == GR_ISA_SCALAR) memcpy(first, b.outputs[0], sizeof first);
            if (memcmp(first, b.outputs[0], sizeof first) != 0)
                cr_assert_fail("%s differs from %08x on", gr_isa_name(isa), b.inputs[0][0]);
        }
        for (uint32_t lane = 0; lane < GR_BATCH; lane++)
            worst = fmax(worst, error_of(bound, b.inputs[0][lane], first[lane]) / bound->most);
    }
    EACH_ISA(isa) gr_program_destroy(programs[isa]);
    cr_assert(worst <= 1, "the error is %g times the bound", worst);
}

Test(ops, exp2_keeps_its_bound) { sweep(GR_OP_EXP2); }
Test(ops, log2_keeps_its_bound) { sweep(GR_OP_LOG2); }
Test(ops, sin_keeps_its_bound) { sweep(GR_OP_SIN); }
Test(ops, cos_keeps_its_bound) { sweep(GR_OP_COS); }

static uint32_t result_of(gr_op op, gr_isa isa, const float quad[4], uint32_t lane) {
    static bench b = {.lanes = 4};
    memcpy(b.inputs[0], quad, 4 * sizeof *quad);
    gr_program *program = compile_op(op, isa);
    run_program(program, &b);
    gr_program_destroy(program);
    return b.outputs[0][lane];
}

Test(ops, powers_of_two_and_zero_angles_are_exact) {
    EACH_ISA(isa) {
        for (int n = -149; n < 128; n++) {
            cr_assert_eq(result_of(GR_OP_LOG2, isa, (float[4]){ldexpf(1, n)}, 0), bits_of(n));
            cr_assert_eq(result_of(GR_OP_EXP2, isa, (float[4]){n}, 0), n < -126 ? 0 : bits_of(ldexpf(1, n)));
        }
        cr_assert_eq(result_of(GR_OP_COS, isa, (float[4]){0}, 0), bits_of(1));
        cr_assert_eq(result_of(GR_OP_SIN, isa, (float[4]){0}, 0), 0);
        cr_assert_eq(result_of(GR_OP_SIN, isa, (float[4]){-0.0f}, 0), bits_of(-0.0f));
    }
}

Test(ops, derivatives_use_the_pixels_own_row_and_column) {
    const float quad[4] = {1, 2, 10, 50}, ddx[4] = {1, 1, 40, 40}, ddy[4] = {9, 48, 9, 48};
    EACH_ISA(isa) {
        for (uint32_t lane = 0; lane < 4; lane++) {
            cr_assert_eq(result_of(GR_OP_DDX, isa, quad, lane), bits_of(ddx[lane]));
            cr_assert_eq(result_of(GR_OP_DDY, isa, quad, lane), bits_of(ddy[lane]));
        }
    }
}
