/* A kernel for each gr_op that is not a sum or a product. */
#include "shader/evaluate.h"
#include "shader/kernel.h"

/* Defines a kernel from an expression of its operands: a, b and c as integers, u and v unsigned, x and y as floats. */
#define MAP(name, arity, expression)                                                                                   \
    GR_INLINE gr_vi name##_lanes(gr_vi a, gr_vi b, gr_vi c) {                                                          \
        gr_vu u = (gr_vu)a, v = (gr_vu)b;                                                                              \
        gr_vf x = (gr_vf)a, y = (gr_vf)b;                                                                              \
        (void)c, (void)u, (void)v, (void)x, (void)y;                                                                   \
        return (gr_vi)(expression);                                                                                    \
    }                                                                                                                  \
    GR_KERNEL(op_##name) { return gr_step_map(step, machine, arity, name##_lanes); }

GR_INLINE gr_vu count_ones(gr_vu u) {
    u -= u >> 1 & 0x55555555;
    u = (u & 0x33333333) + (u >> 2 & 0x33333333);
    return ((u + (u >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

GR_INLINE gr_vu count_leading_zeros(gr_vu u) {
    GR_UNROLL
    for (int shift = 1; shift < 32; shift *= 2) u |= u >> shift;
    return count_ones(~u);
}

GR_INLINE gr_vu reverse_bits(gr_vu u) {
    static const uint32_t low_halves[] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};
    GR_UNROLL
    for (uint32_t i = 0; i < 5; i++) u = (u >> (1u << i) & low_halves[i]) | (u & low_halves[i]) << (1u << i);
    return u;
}

// clang-format off
MAP(div, 2, gr_canonical_f(x / y))
MAP(min, 2, gr_extreme_f(x, y, false))
MAP(max, 2, gr_extreme_f(x, y, true))
MAP(neg, 1, u ^ GR_SIGN_BIT)
MAP(abs, 1, gr_abs_f(x))
MAP(flush, 1, a & (((u & GR_INFINITY_BITS) != 0) | INT32_MIN))
MAP(floor, 1, gr_canonical_f(gr_round_down_f(x)))
MAP(ceil, 1, gr_canonical_f(gr_with_sign_of(gr_round_down_f(-x), x)))
MAP(trunc, 1, gr_canonical_f(gr_with_sign_of(gr_round_down_f(gr_abs_f(x)), x)))
MAP(round, 1, gr_canonical_f(gr_round_even_f(x)))
MAP(fract, 1, gr_canonical_f(x - gr_round_down_f(x)))
MAP(rcp, 1, gr_canonical_f(1.0f / x))
MAP(sqrt, 1, gr_canonical_f(gr_sqrt_f(x)))
MAP(rsqrt, 1, gr_canonical_f(1.0f / gr_sqrt_f(x)))
MAP(exp2, 1, gr_exp2_f(x))
MAP(log2, 1, gr_log2_f(x))
MAP(sin, 1, gr_sine_f(x, 0, u & GR_SIGN_BIT))
MAP(cos, 1, gr_sine_f(x, 1, u & 0))
MAP(ddx, 1, gr_canonical_f(GR_QUAD_SWIZZLE(x, 1, 1, 3, 3) - GR_QUAD_SWIZZLE(x, 0, 0, 2, 2)))
MAP(ddy, 1, gr_canonical_f(GR_QUAD_SWIZZLE(x, 2, 3, 2, 3) - GR_QUAD_SWIZZLE(x, 0, 1, 0, 1)))
MAP(eq, 2, x == y)
MAP(ne, 2, x != y)
MAP(lt, 2, x < y)
MAP(le, 2, x <= y)
MAP(iadd, 2, u + v)
MAP(isub, 2, u - v)
MAP(imul, 2, u * v)
MAP(imin, 2, gr_min_i(a, b))
MAP(imax, 2, gr_max_i(a, b))
MAP(umin, 2, gr_select_i(u < v, a, b))
MAP(umax, 2, gr_select_i(u < v, b, a))
MAP(and, 2, a & b)
MAP(or, 2, a | b)
MAP(xor, 2, a ^ b)
MAP(not, 1, ~a)
MAP(shl, 2, u << (v & 31))
MAP(shr, 2, u >> (v & 31))
MAP(sar, 2, a >> (b & 31))
MAP(popcount, 1, count_ones(u))
MAP(leading_zeros, 1, count_leading_zeros(u))
MAP(bit_reverse, 1, reverse_bits(u))
MAP(ieq, 2, a == b)
MAP(ine, 2, a != b)
MAP(ilt, 2, a < b)
MAP(ile, 2, a <= b)
MAP(ult, 2, u < v)
MAP(ule, 2, u <= v)
MAP(select, 3, gr_select_i(a == 0, c, b))
MAP(f2i, 1, gr_to_signed(x))
MAP(f2u, 1, gr_to_unsigned(x))
MAP(i2f, 1, gr_to_float(a))
MAP(u2f, 1, gr_unsigned_to_float(u))

#if GR_LANES == 16
MAP(f2h, 1, _mm512_cvtepu16_epi32(_mm512_cvtps_ph(gr_canonical_f(x), _MM_FROUND_TO_NEAREST_INT)))
MAP(h2f, 1, gr_canonical_f(_mm512_cvtph_ps(_mm512_cvtepi32_epi16((gr_vraw)a))))
#elif GR_LANES == 8
MAP(f2h, 1, _mm256_cvtepu16_epi32(_mm256_cvtps_ph(gr_canonical_f(x), _MM_FROUND_TO_NEAREST_INT)))
MAP(h2f, 1, gr_canonical_f(_mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128((gr_vraw)(a & 0xffff)),
                                                            _mm256_extracti128_si256((gr_vraw)(a & 0xffff), 1)))))
#endif
// clang-format on

/* For the few operations with no short vector form. */
GR_KERNEL(by_lane) {
    gr_vf spare[2];
    gr_operand a = gr_step_operand(step, machine, 0, &spare[0]);
    gr_operand b = step->arg_count > 1 ? gr_step_operand(step, machine, 1, &spare[1]) : a;
    for (size_t at = 0; at < machine->bytes; at += sizeof(gr_vi)) {
        gr_vu u = (gr_vu)gr_operand_load(a, at), v = (gr_vu)gr_operand_load(b, at);
        for (int lane = 0; lane < GR_LANES; lane++) u[lane] = gr_evaluate((gr_op)step->immediate, u[lane], v[lane], 0);
        gr_store_i(machine->registers + step->to + at, (gr_vi)u);
    }
    return step + 1;
}

const gr_op_kernels GR_ISA(gr_shader_ops) = {
    .by_lane = by_lane,
    .by_op =
        {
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
            [GR_OP_IADD] = op_iadd,
            [GR_OP_ISUB] = op_isub,
            [GR_OP_IMUL] = op_imul,
            [GR_OP_IMIN] = op_imin,
            [GR_OP_IMAX] = op_imax,
            [GR_OP_UMIN] = op_umin,
            [GR_OP_UMAX] = op_umax,
            [GR_OP_AND] = op_and,
            [GR_OP_OR] = op_or,
            [GR_OP_XOR] = op_xor,
            [GR_OP_NOT] = op_not,
            [GR_OP_SHL] = op_shl,
            [GR_OP_SHR] = op_shr,
            [GR_OP_SAR] = op_sar,
            [GR_OP_POPCOUNT] = op_popcount,
            [GR_OP_LEADING_ZEROS] = op_leading_zeros,
            [GR_OP_BIT_REVERSE] = op_bit_reverse,
            [GR_OP_IEQ] = op_ieq,
            [GR_OP_INE] = op_ine,
            [GR_OP_ILT] = op_ilt,
            [GR_OP_ILE] = op_ile,
            [GR_OP_ULT] = op_ult,
            [GR_OP_ULE] = op_ule,
            [GR_OP_SELECT] = op_select,
            [GR_OP_F2I] = op_f2i,
            [GR_OP_F2U] = op_f2u,
            [GR_OP_I2F] = op_i2f,
            [GR_OP_U2F] = op_u2f,
#if GR_LANES > 4
            [GR_OP_F2H] = op_f2h,
            [GR_OP_H2F] = op_h2f,
#endif
        },
};
