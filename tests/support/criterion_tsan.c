/* Lets Criterion run under ThreadSanitizer on x86-64; mk/sanitize.mk links this there alone.
 *
 * Criterion's sandbox maps its shared memory at 0x200000000000 + rand_r() * 2^24, and gives up when that lands in the
 * sanitizer's shadow, as it nearly always does. This rand_r steers it to the range that the sanitizer leaves to the
 * program, below where the kernel loads one. Tests take their own random numbers from random.h. */
#include <stdlib.h>

enum { FIRST_SLOT = (0x550000000000 - 0x200000000000) >> 24, SLOTS = 0x4000 };

int rand_r(unsigned int *seed) { return FIRST_SLOT + (int)(++*seed % SLOTS); }
