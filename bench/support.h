/* What every file of the benchmark needs. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Prints the message and exits with status 2. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory; never NULL. */
void *allocate(size_t count, size_t size);

void copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t bytes, size_t rows);

/* False if the file ends or fails first. */
bool read_all(int file, void *bytes, size_t size);
bool write_all(int file, const void *bytes, size_t size);

double now_ms(void);
double peak_resident_mib(void);

/* Leaves the values in ascending order. */
double median(double *values, size_t count);

#endif
