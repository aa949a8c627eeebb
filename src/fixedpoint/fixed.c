#include "fixedpoint/fixed.h"

#include <stdbool.h>

/* 32-bit targets have no 128-bit type. */
typedef struct wide {
    uint64_t high, low;
} wide;

static wide multiply(uint64_t a, uint64_t b) {
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t bottom = a0 * b0;
    uint64_t left = a1 * b0 + (bottom >> 32);
    uint64_t right = a0 * b1 + (uint32_t)left;
    return (wide){.high = a1 * b1 + (left >> 32) + (right >> 32), .low = a * b};
}

/* One step of long division in base 2^32: brings `digit` down beside `*rest`, which is below `divisor`. With the
 * divisor's top bit set, a guess from its top digit is at most 2 too large (Knuth's algorithm D). */
static uint64_t divide_step(uint64_t *rest, uint32_t digit, uint64_t divisor) {
    uint64_t top = divisor >> 32, bottom = (uint32_t)divisor;
    uint64_t guess = *rest / top, left = *rest % top;
    while (left <= UINT32_MAX && (guess > UINT32_MAX || guess * bottom > (left << 32 | digit))) {
        guess--;
        left += top;
    }
    *rest = (*rest << 32 | digit) - guess * divisor; /* the bits that wrap away cancel */
    return guess;
}

/* Rounds down. `n.high` is below `divisor`, so the quotient fits. */
static uint64_t divide(wide n, uint64_t divisor) {
    if (n.high == 0) return n.low / divisor;
    int shift = __builtin_clzll(divisor);
    uint64_t rest = shift ? n.high << shift | n.low >> (64 - shift) : n.high;
    uint64_t low = n.low << shift;
    uint64_t upper = divide_step(&rest, (uint32_t)(low >> 32), divisor << shift);
    return upper << 32 | divide_step(&rest, (uint32_t)low, divisor << shift);
}

int64_t gr_muldiv64(int64_t a, int64_t b, int64_t c) {
    if (a == 0 || b == 0) return 0;
    bool negative = (a ^ b ^ c) < 0;
    uint64_t divisor = gr_magnitude64(c);
    wide n = multiply(gr_magnitude64(a), gr_magnitude64(b));

    /* Half the divisor, added before rounding the magnitude down, sends ties away from zero. */
    n.low += divisor / 2;
    n.high += n.low < divisor / 2;
    uint64_t quotient = n.high < divisor ? divide(n, divisor) : UINT64_MAX;
    if (quotient > INT64_MAX) return negative ? INT64_MIN : INT64_MAX;
    return negative ? -(int64_t)quotient : (int64_t)quotient;
}

uint32_t gr_isqrt64(uint64_t x) {
    if (x == 0) return 0;
    uint32_t root = 0;
    for (uint32_t bit = UINT32_C(1) << ((63 - __builtin_clzll(x)) / 2); bit; bit >>= 1) {
        uint64_t trial = root | bit;
        if (trial * trial <= x) root |= bit;
    }
    return root;
}

/* (root + 1/2)^2 is root^2 + root + 1/4. */
uint64_t gr_isqrt64_nearest(uint64_t x) {
    uint64_t root = gr_isqrt64(x);
    return root + (x - root * root > root);
}

gr_fixed gr_fixed_from_float_bits(uint32_t bits) {
    uint32_t magnitude = bits & 0x7fffffffu;
    if (magnitude > 0x7f800000u) return 0;

    /* The result is significand * 2^shift. Below 2^-17, denormals included, it rounds to 0. */
    int32_t shift = (int32_t)(magnitude >> 23) - 127 - 23 + GR_FIXED_BITS;
    int64_t significand = (magnitude & 0x7fffffu) | 0x800000u;
    if (shift < -24) return 0;
    int64_t value =
        shift < 0 ? gr_round_shift64(significand, (uint32_t)-shift) : significand << (shift < 9 ? shift : 9);
    return gr_fixed_saturate(bits >> 31 ? -value : value);
}
