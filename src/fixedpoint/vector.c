#include "fixedpoint/vector.h"

/* Two products can overflow 64 bits, so their whole and fractional steps are summed apart. */
gr_fixed gr_fixed_dot(const gr_fixed *a, const gr_fixed *b, uint16_t count) {
    int64_t whole = 0, fraction = 0;
    for (uint32_t i = 0; i < count; i++) {
        int64_t product = (int64_t)a[i] * b[i];
        whole += product >> GR_FIXED_BITS;
        fraction += product & (GR_FIXED_ONE - 1);
    }
    int64_t negative = whole + (fraction >> GR_FIXED_BITS) < 0;
    return gr_fixed_saturate(whole + ((fraction + GR_FIXED_ONE / 2 - negative) >> GR_FIXED_BITS));
}

gr_vec3 gr_vec3_add(gr_vec3 a, gr_vec3 b) {
    return (gr_vec3){gr_fixed_add(a.x, b.x), gr_fixed_add(a.y, b.y), gr_fixed_add(a.z, b.z)};
}

gr_vec3 gr_vec3_sub(gr_vec3 a, gr_vec3 b) {
    return (gr_vec3){gr_fixed_sub(a.x, b.x), gr_fixed_sub(a.y, b.y), gr_fixed_sub(a.z, b.z)};
}

gr_vec3 gr_vec3_scale(gr_vec3 v, gr_fixed factor) {
    return (gr_vec3){gr_fixed_mul(v.x, factor), gr_fixed_mul(v.y, factor), gr_fixed_mul(v.z, factor)};
}

gr_fixed gr_vec3_dot(gr_vec3 a, gr_vec3 b) {
    return gr_fixed_dot((const gr_fixed[]){a.x, a.y, a.z}, (const gr_fixed[]){b.x, b.y, b.z}, 3);
}

/* a * b - c * d. A product lies in (-2^62, 2^62], so the difference fits. */
static gr_fixed determinant(gr_fixed a, gr_fixed b, gr_fixed c, gr_fixed d) {
    return gr_fixed_saturate(gr_round_shift64((int64_t)a * b - (int64_t)c * d, GR_FIXED_BITS));
}

gr_vec3 gr_vec3_cross(gr_vec3 a, gr_vec3 b) {
    return (gr_vec3){determinant(a.y, b.z, a.z, b.y), determinant(a.z, b.x, a.x, b.z), determinant(a.x, b.y, a.y, b.x)};
}

/* At most 3 * 2^62. */
static uint64_t length_squared(gr_vec3 v) {
    return (uint64_t)((int64_t)v.x * v.x) + (uint64_t)((int64_t)v.y * v.y) + (uint64_t)((int64_t)v.z * v.z);
}

gr_fixed gr_vec3_length(gr_vec3 v) { return gr_fixed_saturate((int64_t)gr_isqrt64_nearest(length_squared(v))); }

/* The length is scaled up to 32 significant bits, so that short vectors are as accurate as long ones. */
gr_unit3 gr_vec3_normalize(gr_vec3 v) {
    uint64_t square = length_squared(v);
    if (square == 0) return (gr_unit3){0, 0, 0};
    int shift = __builtin_clzll(square) / 2;
    int64_t length = (int64_t)gr_isqrt64_nearest(square << (2 * shift));
    int64_t scale = INT64_C(1) << (shift + GR_Q15_BITS);
    return (gr_unit3){gr_q15_saturate(gr_muldiv64(v.x, scale, length)),
                      gr_q15_saturate(gr_muldiv64(v.y, scale, length)),
                      gr_q15_saturate(gr_muldiv64(v.z, scale, length))};
}

gr_q15 gr_unit3_dot(gr_unit3 a, gr_unit3 b) {
    return gr_q15_saturate(gr_round_shift64(gr_unit3_reach(a, (gr_vec3){b.x, b.y, b.z}), GR_Q15_BITS));
}
