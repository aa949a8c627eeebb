#include "exact.h"

#include "base/util.h"

#include <fenv.h>
#include <string.h>

/* Operands and results are volatile, so that the arithmetic stays between the changes of mode. */
static void round_as(int rounding) {
    static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    fesetround(modes[rounding]);
}

double from_half(uint64_t bits) {
    int field = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double size = field ? ldexp(1024 + fraction, field - 25) : ldexp(fraction, -24);
    if (field == 31) size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

double from_single(uint64_t bits) {
    float x;
    memcpy(&x, &(uint32_t){(uint32_t)bits}, sizeof x);
    return x;
}

double from_double(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

uint32_t to_half(int rounding, double x) {
    if (isnan(x)) return 0x7fff;
    uint32_t sign = signbit(x) ? 0x8000 : 0;
    bool inwards = rounding == RZ || rounding == (sign ? RP : RM);
    if (fabs(x) >= 65536) return sign | (inwards && !isinf(x) ? 0x7bff : 0x7c00);
    int exponent = fabs(x) < 0x1p-14 ? -14 : ilogb(x);
    return sign | (uint32_t)((exponent + 14) * 1024 + (int)fabs(exact_whole(rounding, ldexp(x, 10 - exponent))));
}

uint32_t to_single(int rounding, double x) {
    volatile double wide = x;
    round_as(rounding);
    volatile float narrow = (float)wide;
    round_as(RN);
    uint32_t bits;
    memcpy(&bits, &(float){narrow}, sizeof bits);
    return isnan(x) ? 0x7fffffff : bits;
}

uint64_t to_double(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return isnan(x) ? DOUBLE_NAN : bits;
}

uint32_t exact_single(int rounding, char op, double a, double b, double c) {
    volatile float x = (float)a, y = (float)b, z = (float)c, r;
    round_as(rounding);
    switch (op) {
    case '+': r = x + y; break;
    case '*': r = x * y; break;
    case '/': r = x / y; break;
    case 'r': r = sqrtf(x); break;
    default: r = fmaf(x, y, z);
    }
    round_as(RN);
    return single(r);
}

uint64_t exact_double(int rounding, char op, double a, double b, double c) {
    volatile double x = a, y = b, z = c, r;
    round_as(rounding);
    switch (op) {
    case '+': r = x + y; break;
    case '*': r = x * y; break;
    case '/': r = x / y; break;
    case 'r': r = sqrt(x); break;
    default: r = fma(x, y, z);
    }
    round_as(RN);
    return to_double(r);
}

double exact_whole(int rounding, double x) {
    static double (*const functions[])(double) = {nearbyint, floor, ceil, trunc};
    return functions[rounding](x);
}

uint64_t exact_integer(int rounding, double x, int bits, bool is_signed, uint64_t for_nan) {
    if (isnan(x)) return for_nan;
    double whole = exact_whole(rounding, x), limit = ldexp(1, bits - is_signed);
    if (whole >= limit) return UINT64_MAX >> (64 - bits + is_signed);
    return is_signed ? (uint64_t)(int64_t)fmax(whole, -limit) : (uint64_t)fmax(whole, 0);
}

uint32_t single_from_integer(int rounding, uint64_t n, bool is_signed) {
    volatile uint64_t x = n;
    round_as(n ? rounding : RN);
    volatile float r = is_signed ? (float)(int64_t)x : (float)x;
    round_as(RN);
    return single(r);
}

uint64_t double_from_integer(int rounding, uint64_t n, bool is_signed) {
    volatile uint64_t x = n;
    round_as(n ? rounding : RN);
    volatile double r = is_signed ? (double)(int64_t)x : (double)x;
    round_as(RN);
    return to_double(r);
}

bool exact_test(uint32_t test, double a, double b) {
    if (isunordered(a, b)) return test >= 8;
    const bool ordered[] = {false, (a < b), a == b, a <= b, (a > b), a != b, a >= b, true};
    return ordered[test % 8];
}

double exact_min(double a, double b) { return isnan(b) || a < b || (a == b && signbit(a)) ? a : b; }

static uint64_t next(uint64_t *state) {
    uint64_t x = *state += UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static uint64_t integer_operand(uint64_t *state) {
    static const uint32_t edges[] = {0, 0, 1, 31, 32, 0x80, 0x8000, 0xffff, 0x7fffffff, 0x80000000, ~0u, ~0u};
    uint64_t word = next(state);
    switch (next(state) % 4) {
    case 0: return edges[word % GR_COUNT_OF(edges)];
    case 1: return word % 70;
    default: return (uint32_t)word;
    }
}

/* Exponents gather at the ends and near 1. Fractions with long runs of zeros or ones make ties and carries. */
static uint64_t float_operand(uint64_t *state, int exponent_bits, int fraction_bits) {
    uint64_t all = (UINT64_C(1) << exponent_bits) - 1, one = all / 2, r = next(state);
    const uint64_t fields[] = {
        0, all, r % 3, all - 1, one, one - 2 + r % 5, one - 3 + r % 8, one - 28 + r % 96, one / 2 + r % 3, r};
    uint64_t run = UINT64_MAX << next(state) % (uint64_t)fraction_bits;
    r = next(state);
    const uint64_t fractions[] = {0, r & run, r | ~run, run, ~run, r, r};
    uint64_t field = fields[next(state) % GR_COUNT_OF(fields)] & all;
    uint64_t fraction = fractions[next(state) % GR_COUNT_OF(fractions)] & ((UINT64_C(1) << fraction_bits) - 1);
    return (r >> 63 << exponent_bits | field) << fraction_bits | fraction;
}

static uint64_t word_operand(operand_kind kind, uint64_t *state) {
    if (kind == INTEGERS) return integer_operand(state);
    if (kind == SINGLES) return float_operand(state, 8, 23);
    uint64_t low = float_operand(state, 5, 10);
    return low | float_operand(state, 5, 10) << 16;
}

void exact_operands(operand_kind kind, uint32_t seed, uint64_t operands[3]) {
    uint64_t state = seed;
    for (int i = 0; i < 3; i++) {
        operands[i] = kind == DOUBLES ? float_operand(&state, 11, 52) : word_operand(kind, &state);
        if (kind != DOUBLES) operands[i] |= word_operand(kind, &state) << 32;
    }
    uint64_t a = operands[0], b = operands[1], sign = kind == DOUBLES ? UINT64_C(1) << 63 : 1u << 31;
    if (seed % 8 == 0) operands[1] = a ^ (next(&state) & (sign | 1));
    if (seed % 8 == 1 && kind == SINGLES) operands[2] = single(-from_single(a) * from_single(b));
    if (seed % 8 == 1 && kind == DOUBLES) operands[2] = to_double(-from_double(a) * from_double(b));
}
