#include "shader/evaluate.h"
#include "base/util.h"
#include "shader/polynomials.h"
#include "texture/format.h"

static bool is_nan(float x) { return __builtin_isnan(x); }
static uint32_t result(float x) { return is_nan(x) ? GR_NAN_BITS : gr_float_bits(x); }
static uint32_t boolean(bool holds) { return holds ? UINT32_MAX : 0; }
static float with_sign_of(float magnitude, float x) {
    return gr_bits_float((gr_float_bits(magnitude) & ~GR_SIGN_BIT) | (gr_float_bits(x) & GR_SIGN_BIT));
}

/* The product is exact in double. The sum is rounded to odd, by way of its exact error (Knuth's two-sum), and so
 * keeps enough to be rounded a second time correctly. */
static float fused(float a, float b, float c) {
    double product = (double)a * (double)b, addend = (double)c, sum = product + addend;
    double addend_part = sum - product;
    double error = (product - (sum - addend_part)) + (addend - addend_part);
    if (error < 0.0 || error > 0.0) {
        uint64_t bits;
        memcpy(&bits, &sum, sizeof bits);
        bits = (bits - ((error < 0.0) != (sum < 0.0))) | 1;
        memcpy(&sum, &bits, sizeof sum);
    }
    return (float)sum;
}

static bool zero_wins(float a, float b) { return (a == 0.0f || b == 0.0f) && is_nan(a * b); }

/* -0 is less than +0. */
static uint32_t minimum(float a, float b) {
    if (a == b) return gr_float_bits(a) | gr_float_bits(b);
    return result(a < b || is_nan(b) ? a : b);
}

static uint32_t maximum(float a, float b) {
    if (a == b) return gr_float_bits(a) & gr_float_bits(b);
    return result(a > b || is_nan(b) ? a : b);
}

/* Each rounding keeps the sign, also of a zero. From 2^23 on every float is an integer. */
static float round_even(float x) {
    float size = __builtin_fabsf(x);
    return size < 0x1p23f ? with_sign_of((size + 0x1p23f) - 0x1p23f, x) : x;
}

static float round_down(float x) {
    float nearest = round_even(x);
    return nearest > x ? nearest - 1.0f : nearest;
}

static float horner(const float *terms, size_t count, float x) {
    float sum = terms[0];
    for (size_t i = 1; i < count; i++) sum = fused(sum, x, terms[i]);
    return sum;
}

/* Results below 2^-126 are zero, so that a fading specular term makes no slow denormals. */
static uint32_t power_of_two(float x) {
    if (is_nan(x)) return GR_NAN_BITS;
    if (x < -126.0f) return 0;
    if (x >= 128.0f) return GR_INFINITY_BITS;
    float rounded = x + GR_ROUNDER, f = x - (rounded - GR_ROUNDER);
    float power = fused(horner(gr_exp2_terms, GR_COUNT_OF(gr_exp2_terms), f), f, 1.0f);
    return gr_float_bits(power) + (gr_float_bits(rounded) << 23);
}

static uint32_t logarithm(float x) {
    if (x == 0.0f) return GR_INFINITY_BITS | GR_SIGN_BIT;
    if (!(x > 0.0f)) return GR_NAN_BITS;
    if (gr_float_bits(x) == GR_INFINITY_BITS) return GR_INFINITY_BITS;
    bool denormal = x < 0x1p-126f;
    uint32_t bits = gr_float_bits(denormal ? x * 0x1p24f : x);
    int32_t exponent = (int32_t)(bits - GR_SQRT_HALF_BITS) >> 23;
    float f = gr_bits_float(bits - ((uint32_t)exponent << 23)) - 1.0f;
    float whole = (float)(denormal ? exponent - 24 : exponent);
    return gr_float_bits(fused(horner(gr_log2_terms, GR_COUNT_OF(gr_log2_terms), f), f, whole));
}

/* The sine of |x| plus some quarter turns, with `sign` then XORed in. */
static uint32_t sine(float x, uint32_t quarters, uint32_t sign) {
    float r = __builtin_fabsf(x);
    if (gr_float_bits(r) >= GR_INFINITY_BITS) return GR_NAN_BITS;
    if (r >= GR_ANGLE_LIMIT) r = 0.0f;
    float rounded = fused(r, GR_QUARTERS_PER_RADIAN, GR_ROUNDER);
    for (size_t i = 0; i < GR_COUNT_OF(gr_quarter_turn_parts); i++)
        r = fused(rounded - GR_ROUNDER, gr_quarter_turn_parts[i], r);
    quarters += gr_float_bits(rounded);
    float s = r * r;
    float y = quarters & 1 ? fused(horner(gr_cos_terms, GR_COUNT_OF(gr_cos_terms), s), s, 1.0f)
                           : fused(horner(gr_sin_terms, GR_COUNT_OF(gr_sin_terms), s) * s, r, r);
    return gr_float_bits(y) ^ ((quarters & 2) << 30) ^ sign;
}

static uint32_t reverse_bits(uint32_t x) {
    uint32_t reversed = 0;
    for (int i = 0; i < 32; i++) reversed |= (x >> i & 1) << (31 - i);
    return reversed;
}

static uint32_t to_signed(float x) {
    if (is_nan(x)) return 0;
    if (x >= 0x1p31f) return INT32_MAX;
    return x <= -0x1p31f ? GR_SIGN_BIT : (uint32_t)(int32_t)x;
}

static uint32_t to_unsigned(float x) {
    if (!(x > 0.0f)) return 0;
    return x >= 0x1p32f ? UINT32_MAX : (uint32_t)x;
}

uint32_t gr_evaluate(gr_op op, uint32_t a, uint32_t b, uint32_t c) {
    float x = gr_bits_float(a), y = gr_bits_float(b), z = gr_bits_float(c);
    int32_t i = (int32_t)a, j = (int32_t)b;
    switch (op) {
    case GR_OP_ADD: return result(x + y);
    case GR_OP_DDX:
    case GR_OP_DDY:
    case GR_OP_SUB: return result(x - y);
    case GR_OP_MUL: return result(x * y);
    case GR_OP_FMA: return result(fused(x, y, z));
    case GR_OP_MUL_ZERO: return zero_wins(x, y) ? 0 : result(x * y);
    case GR_OP_FMA_ZERO: return result(zero_wins(x, y) ? fused(0.0f, 0.0f, z) : fused(x, y, z));
    case GR_OP_DIV: return result(x / y);
    case GR_OP_MIN: return minimum(x, y);
    case GR_OP_MAX: return maximum(x, y);
    case GR_OP_NEG: return a ^ GR_SIGN_BIT;
    case GR_OP_ABS: return a & ~GR_SIGN_BIT;
    case GR_OP_SATURATE: return gr_float_bits(gr_clamp_float(x, 0.0f, 1.0f));
    case GR_OP_FLUSH: return a & GR_INFINITY_BITS ? a : a & GR_SIGN_BIT;
    case GR_OP_FLOOR: return result(round_down(x));
    case GR_OP_CEIL: return result(with_sign_of(round_down(-x), x));
    case GR_OP_TRUNC: return result(with_sign_of(round_down(__builtin_fabsf(x)), x));
    case GR_OP_ROUND: return result(round_even(x));
    case GR_OP_FRACT: return result(x - round_down(x));
    case GR_OP_RCP: return result(1.0f / x);
    case GR_OP_SQRT: return result(__builtin_sqrtf(x));
    case GR_OP_RSQRT: return result(1.0f / __builtin_sqrtf(x));
    case GR_OP_EXP2: return power_of_two(x);
    case GR_OP_LOG2: return logarithm(x);
    case GR_OP_SIN: return sine(x, 0, a & GR_SIGN_BIT);
    case GR_OP_COS: return sine(x, 1, 0);
    case GR_OP_EQ: return boolean(x == y);
    case GR_OP_NE: return boolean(x != y);
    case GR_OP_LT: return boolean(x < y);
    case GR_OP_LE: return boolean(x <= y);
    case GR_OP_IADD: return a + b;
    case GR_OP_ISUB: return a - b;
    case GR_OP_IMUL: return a * b;
    case GR_OP_IMUL_HIGH: return (uint32_t)((uint64_t)((int64_t)i * j) >> 32);
    case GR_OP_UMUL_HIGH: return (uint32_t)((uint64_t)a * b >> 32);
    case GR_OP_IMIN: return i < j ? a : b;
    case GR_OP_IMAX: return i > j ? a : b;
    case GR_OP_UMIN: return a < b ? a : b;
    case GR_OP_UMAX: return a > b ? a : b;
    case GR_OP_AND: return a & b;
    case GR_OP_OR: return a | b;
    case GR_OP_XOR: return a ^ b;
    case GR_OP_NOT: return ~a;
    case GR_OP_SHL: return a << (b & 31);
    case GR_OP_SHR: return a >> (b & 31);
    case GR_OP_SAR: return (uint32_t)(i >> (b & 31));
    case GR_OP_POPCOUNT: return (uint32_t)__builtin_popcount(a);
    case GR_OP_LEADING_ZEROS: return a ? (uint32_t)__builtin_clz(a) : 32;
    case GR_OP_BIT_REVERSE: return reverse_bits(a);
    case GR_OP_IEQ: return boolean(a == b);
    case GR_OP_INE: return boolean(a != b);
    case GR_OP_ILT: return boolean(i < j);
    case GR_OP_ILE: return boolean(i <= j);
    case GR_OP_ULT: return boolean(a < b);
    case GR_OP_ULE: return boolean(a <= b);
    case GR_OP_SELECT: return a ? b : c;
    case GR_OP_F2I: return to_signed(x);
    case GR_OP_F2U: return to_unsigned(x);
    case GR_OP_I2F: return gr_float_bits((float)i);
    case GR_OP_U2F: return gr_float_bits((float)a);
    case GR_OP_F2H: return is_nan(x) ? 0x7fff : gr_float_to_half(x);
    case GR_OP_H2F: return result(gr_half_to_float((uint16_t)a));
    case GR_OP_SHUFFLE: /* warp.h has these two */
    case GR_OP_BALLOT:
    case GR_OP_COUNT: break;
    }
    return 0;
}
