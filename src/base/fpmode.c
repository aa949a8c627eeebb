#include "base/fpmode.h"

#if defined(__x86_64__) || defined(__i386__)
#include <xmmintrin.h>

/* The x87 unit matters too: 32-bit code converts 64-bit integers with it, and Direct3D 9 programs leave it in
 * single precision. */
enum { MXCSR_DEFAULT = 0x1f80, MXCSR_FLAGS = 0x3f, X87_DEFAULT = 0x037f };

static void set_x87(uint16_t word) { __asm__ volatile("fldcw %0" : : "m"(word)); }

gr_fpmode gr_fpmode_enter(void) {
    uint16_t x87 = 0;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    gr_fpmode saved = {_mm_getcsr(), x87};
    if ((saved.control & ~(uint32_t)MXCSR_FLAGS) != MXCSR_DEFAULT) _mm_setcsr(MXCSR_DEFAULT);
    if (x87 != X87_DEFAULT) set_x87(X87_DEFAULT);
    return saved;
}

void gr_fpmode_leave(gr_fpmode saved) {
    if (_mm_getcsr() != saved.control) _mm_setcsr(saved.control);
    if (saved.extra == X87_DEFAULT) return;
    __asm__ volatile("fnclex"); /* a flag that we raised would trap once the caller's mask is back */
    set_x87((uint16_t)saved.extra);
}

#elif defined(__aarch64__)

gr_fpmode gr_fpmode_enter(void) {
    uint64_t control = 0, flags = 0;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(control), "=r"(flags));
    if (control) __asm__ volatile("msr fpcr, xzr");
    return (gr_fpmode){(uint32_t)control, (uint32_t)flags};
}

void gr_fpmode_leave(gr_fpmode saved) {
    if (saved.control) __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)saved.control));
    __asm__ volatile("msr fpsr, %0" : : "r"((uint64_t)saved.extra));
}

#else
#include <fenv.h>

gr_fpmode gr_fpmode_enter(void) {
    gr_fpmode saved = {(uint32_t)fegetround(), 0};
    (void)fesetround(FE_TONEAREST);
    return saved;
}

void gr_fpmode_leave(gr_fpmode saved) { (void)fesetround((int)saved.control); }

#endif
