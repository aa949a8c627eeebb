#include "exact.h"
#include "fixedpoint/fixed.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

Test(fixed, muldiv_matches_128_bit_arithmetic) {
    rng r = {1};
    for (int i = 0; i < 1000000; i++) {
        int64_t a = any_signed(&r, 64), b = any_signed(&r, 64), c = any_signed(&r, 64);
        if (c == 0) continue;
        int64_t expected = exact_clamp(exact_divide((exact)a * b, c), INT64_MIN, INT64_MAX);
        if (gr_muldiv64(a, b, c) != expected) cr_assert_fail("%" PRId64 " * %" PRId64 " / %" PRId64, a, b, c);
    }
}

Test(fixed, muldiv_boundaries) {
    static const int64_t cases[][4] = {
        {1, 1, 2, 1},
        {-1, 1, 2, -1},
        {5, 1, -2, -3},
        {1, 1, 3, 0},
        {INT64_MIN, 1, 1, INT64_MIN},
        {INT64_MIN, -1, 1, INT64_MAX},
        {INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN},
        {INT64_MAX, INT64_MAX, INT64_MAX, INT64_MAX},
        {3, 4, 0, INT64_MAX},
        {-3, 4, 0, INT64_MIN},
        {0, 4, 0, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        cr_assert_eq(gr_muldiv64(cases[i][0], cases[i][1], cases[i][2]), cases[i][3], "case %zu", i);
}

Test(fixed, arithmetic_rounds_once_and_saturates) {
    rng r = {2};
    for (int i = 0; i < 200000; i++) {
        gr_fixed a = any_fixed(&r), b = any_fixed(&r);
        cr_assert_eq(gr_fixed_add(a, b), exact_fixed((exact)a + b, 1), "%d + %d", a, b);
        cr_assert_eq(gr_fixed_sub(a, b), exact_fixed((exact)a - b, 1), "%d - %d", a, b);
        cr_assert_eq(gr_fixed_mul(a, b), exact_fixed((exact)a * b, 65536), "%d * %d", a, b);
        if (b) cr_assert_eq(gr_fixed_div(a, b), exact_fixed((exact)a * 65536, b), "%d / %d", a, b);
    }
    cr_assert(gr_fixed_div(1, 0) == INT32_MAX && gr_fixed_div(-1, 0) == INT32_MIN && gr_fixed_div(0, 0) == 0);
}

Test(fixed, q15_rounds_once_and_saturates) {
    rng r = {3};
    for (int i = 0; i < 200000; i++) {
        gr_q15 a = any_q15(&r), b = any_q15(&r);
        gr_fixed x = any_fixed(&r);
        cr_assert_eq(gr_q15_mul(a, b), exact_q15((exact)a * b, 32768), "%d * %d", a, b);
        cr_assert_eq(gr_q15_scale(a, x), exact_fixed((exact)a * x, 32768), "%d * %d", a, x);
        cr_assert_eq(gr_q15_from_fixed(x), exact_q15(x, 2), "%d", x);
        cr_assert_eq(gr_fixed_from_q15(a) / 65536.0, a / 32768.0);
    }
}

Test(fixed, integers_convert_both_ways) {
    rng r = {4};
    for (int i = 0; i < 100000; i++) {
        gr_fixed x = any_fixed(&r);
        cr_assert_eq(gr_fixed_from_int(x), exact_fixed((exact)x * 65536, 1), "%d", x);
        cr_assert_eq(gr_fixed_floor(x), floor(x / 65536.0), "%d", x);
        cr_assert_eq(gr_fixed_ceil(x), ceil(x / 65536.0), "%d", x);
        cr_assert_eq(gr_fixed_round(x), round(x / 65536.0), "%d", x);
    }
}

/* Scaling a float by 2^16 is exact in double, and round() sends ties away from zero. */
Test(fixed, floats_of_every_sign_and_exponent_convert) {
    rng r = {5};
    for (uint32_t top = 0; top < 512; top++) {
        for (int i = 0; i < 1000; i++) {
            uint32_t bits = top << 23 | (i ? (uint32_t)any_signed(&r, 24) & 0x7fffff : 0);
            float x;
            memcpy(&x, &bits, sizeof x);
            double expected = isnan(x) ? 0 : fmin(fmax(round((double)x * 65536), INT32_MIN), INT32_MAX);
            cr_assert_eq(gr_fixed_from_float_bits(bits), expected, "%08x", bits);
        }
    }
}

static void check_roots(uint64_t x) {
    exact down = gr_isqrt64(x), twice = 2 * (exact)gr_isqrt64_nearest(x);
    cr_assert(down * down <= x && x < (down + 1) * (down + 1), "%" PRIu64, x);
    cr_assert(4 * (exact)x < (twice + 1) * (twice + 1), "%" PRIu64, x);
    cr_assert(twice == 0 || 4 * (exact)x > (twice - 1) * (twice - 1), "%" PRIu64, x);
}

Test(fixed, square_roots_bracket_their_argument) {
    rng r = {6};
    for (int i = 0; i < 50000; i++) {
        check_roots((uint64_t)any_signed(&r, 64));
        uint64_t root = (uint32_t)any_fixed(&r);
        for (uint64_t step = 0; step < 2; step++) {
            check_roots(root * root - step);
            check_roots(root * root + root + step);
        }
        gr_fixed x = any_fixed(&r);
        cr_assert_eq(gr_fixed_sqrt(x), x < 0 ? 0 : round(sqrt(x * 65536.0)), "%d", x);
    }
}
