/* Choosing among the builds of a kernel. The Makefile compiles each NAME_simd.c once for every instruction set of the
 * target, and GR_ISA(name) in base/lanes.h gives each build's symbols their suffix. */
#ifndef GR_BASE_ISA_H
#define GR_BASE_ISA_H

#include <goldrast/base.h>

/* GR_ISA_DECLARE(const table, name) declares the builds of one object, and GR_ISA_ROWS(name) gives their addresses
 * as rows of an array indexed by gr_isa. The Makefile's ISAS says which there are. */
#define GR_ISA_DECLARE(type, name) extern type name##_sse2, name##_avx2, name##_avx512, name##_neon
#define GR_ISA_ROWS(name)                                                                                              \
    [GR_ISA_SSE2] = GR_IF_SSE2(&name##_sse2), [GR_ISA_AVX2] = GR_IF_AVX2(&name##_avx2),                                \
    [GR_ISA_AVX512] = GR_IF_AVX512(&name##_avx512), [GR_ISA_NEON] = GR_IF_NEON(&name##_neon),

#ifdef GR_WITH_sse2
#define GR_IF_SSE2(x) (x)
#else
#define GR_IF_SSE2(x) 0
#endif
#ifdef GR_WITH_avx2
#define GR_IF_AVX2(x) (x)
#else
#define GR_IF_AVX2(x) 0
#endif
#ifdef GR_WITH_avx512
#define GR_IF_AVX512(x) (x)
#else
#define GR_IF_AVX512(x) 0
#endif
#ifdef GR_WITH_neon
#define GR_IF_NEON(x) (x)
#else
#define GR_IF_NEON(x) 0
#endif

/* Turns GR_ISA_DEFAULT into GOLDRAST_ISA or the widest set, and refuses one that the machine lacks. */
gr_status gr_isa_resolve(gr_isa wanted, gr_isa *isa, gr_error *error);

#endif
