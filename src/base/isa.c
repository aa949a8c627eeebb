#include "base/isa.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>

static bool has_avx2(void) {
    unsigned int a = 0, b = 0, c = 0, d = 0;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2") &&
           __get_cpuid(1, &a, &b, &c, &d) && (c & bit_F16C);
}

static bool has_avx512(void) {
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512cd");
}
#endif

bool gr_isa_available(gr_isa isa) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_cpu_init();
    if (isa == GR_ISA_SSE2) return GR_IF_SSE2(true);
    if (isa == GR_ISA_AVX2) return has_avx2() && GR_IF_AVX2(true);
    if (isa == GR_ISA_AVX512) return has_avx512() && GR_IF_AVX512(true);
#endif
    if (isa == GR_ISA_NEON) return GR_IF_NEON(true);
    return isa == GR_ISA_SCALAR;
}

const char *gr_isa_name(gr_isa isa) {
    static const char *const names[GR_ISA_COUNT] = {"default", "scalar", "sse2", "avx2", "avx512", "neon"};
    return (uint32_t)isa < GR_ISA_COUNT ? names[isa] : "invalid";
}

static gr_isa widest(void) {
    gr_isa isa = GR_ISA_COUNT - 1;
    while (!gr_isa_available(isa)) isa--;
    return isa;
}

static gr_status from_environment(gr_isa *isa, gr_error *error) {
    const char *name = getenv("GOLDRAST_ISA");
    *isa = widest();
    if (!name || !*name) return GR_OK;
    for (*isa = GR_ISA_SCALAR; *isa < GR_ISA_COUNT; ++*isa)
        if (strcmp(name, gr_isa_name(*isa)) == 0) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID, "GOLDRAST_ISA is \"%s\"; use scalar, sse2, avx2, avx512 or neon", name);
}

gr_status gr_isa_resolve(gr_isa wanted, gr_isa *isa, gr_error *error) {
    const char *origin = wanted == GR_ISA_DEFAULT ? "GOLDRAST_ISA: " : "";
    if (wanted == GR_ISA_DEFAULT) GR_TRY(from_environment(&wanted, error));
    if (!gr_isa_available(wanted))
        return gr_fail(error, GR_ERR_UNSUPPORTED, "%sthis machine or build has no instruction set %s; the widest is %s",
                       origin, gr_isa_name(wanted), gr_isa_name(widest()));
    *isa = wanted;
    return GR_OK;
}
