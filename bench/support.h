/* What every file of the benchmark needs. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Prints the message and exits with status 2. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory; never NULL. */
void *allocate(size_t count, size_t size);

double now_ms(void);

/* Leaves the values in ascending order. */
double median(double *values, size_t count);

#endif
