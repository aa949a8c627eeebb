/* The constants of exp2, log2, sine and cosine, which the scalar and SIMD forms share. Coefficients are minimax fits,
 * from the highest power down, and are applied by Horner's rule with fused multiply-adds. */
#ifndef GR_SHADER_POLYNOMIALS_H
#define GR_SHADER_POLYNOMIALS_H

/* 2^f = 1 + f P(f) for |f| <= 1/2. */
static const float gr_exp2_terms[] = {0x1.5be4a2p-10f, 0x1.3ce944p-7f, 0x1.c6b6c6p-5f, 0x1.ebf9c0p-3f, 0x1.62e42ap-1f};

/* log2(1 + f) = f P(f) for 1 + f from sqrt(1/2) to sqrt(2). */
static const float gr_log2_terms[] = {-0x1.2c0ff4p-3f, 0x1.df33f2p-3f, -0x1.fd1558p-3f, 0x1.25f934p-2f,
                                      -0x1.70ea88p-2f, 0x1.ec77bap-2f, -0x1.71550cp-1f, 0x1.715474p+0f};

/* sin r = r (1 + s P(s)) and cos r = 1 + s P(s), with s = r r, for |r| <= 0.83. */
static const float gr_sin_terms[] = {-0x1.986592p-13f, 0x1.11048cp-7f, -0x1.55553ep-3f};
static const float gr_cos_terms[] = {0x1.993e7ap-16f, -0x1.6c09c6p-10f, 0x1.555546p-5f, -0x1.000000p-1f};

/* These sum to -pi/2. */
static const float gr_quarter_turn_parts[] = {-0x1.921fb6p+0f, 0x1.777a5cp-25f, 0x1.ee59dap-50f};

#define GR_QUARTERS_PER_RADIAN 0x1.45f306p-1f
/* A finite angle of this size or more counts as zero. */
#define GR_ANGLE_LIMIT 0x1p20f
/* Adding this rounds a small float to an integer, which the low bits of the sum then hold. */
#define GR_ROUNDER 0x1.8p23f
#define GR_SQRT_HALF_BITS 0x3f3504f3u
#define GR_INFINITY_BITS 0x7f800000u
#define GR_SIGN_BIT 0x80000000u

#endif
