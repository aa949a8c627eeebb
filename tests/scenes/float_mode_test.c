/* The caller's floating-point mode changes no byte, and is still there after each call. */
#include "range.h"

#include <fenv.h>

#if defined(__x86_64__) || defined(__i386__)
#include <xmmintrin.h>
enum { FLUSH_BITS = 0x8040 }; /* flush to zero, and denormals are zero */
static uint32_t get_control(void) { return _mm_getcsr() & ~0x3fu; }
static void set_control(uint32_t control) { _mm_setcsr(control); }
#elif defined(__aarch64__)
enum { FLUSH_BITS = 3 << 24 }; /* flush to zero, and default NaN */
static uint32_t get_control(void) {
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return (uint32_t)control;
}
static void set_control(uint32_t control) { __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)control)); }
#else
enum { FLUSH_BITS = 0 };
static uint32_t get_control(void) { return 0; }
static void set_control(uint32_t control) { (void)control; }
#endif

typedef struct caller {
    int rounding;
    uint32_t flush_bits;
    uint32_t control, calls, calls_that_changed_it;
} caller;

/* The mode holds only during calls, so that the generator's own arithmetic stays the same. */
static void switch_mode(void *user, bool before) {
    caller *c = user;
    if (before) {
        fesetround(c->rounding);
        set_control(get_control() | c->flush_bits);
        c->control = get_control();
        return;
    }
    c->calls++;
    c->calls_that_changed_it += get_control() != c->control || fegetround() != c->rounding;
    fesetenv(FE_DFL_ENV);
}

static void check_mode(int rounding, uint32_t flush_bits) {
    scene_range range = scenes_to_run(20);
    for (uint32_t number = range.first; number < range.end; number++) {
        caller c = {.rounding = rounding, .flush_bits = flush_bits};
        scene_options options = {
            .isa = number % 8 ? GR_ISA_DEFAULT : GR_ISA_SCALAR, .threads = 1 + number % 3, .user = &c};
        uint64_t expected = hash_of_scene(number, &options);
        options.around_call = switch_mode;
        cr_assert_eq(hash_of_scene(number, &options), expected, "scene %u depends on the caller's mode", number);
        cr_assert(c.calls > 0 && c.calls_that_changed_it == 0, "scene %u: %u calls of %u changed the caller's mode",
                  number, c.calls_that_changed_it, c.calls);
    }
}

Test(float_mode, rounding_up) { check_mode(FE_UPWARD, 0); }
Test(float_mode, rounding_down) { check_mode(FE_DOWNWARD, 0); }
Test(float_mode, flushing_and_rounding_toward_zero) { check_mode(FE_TOWARDZERO, FLUSH_BITS); }
