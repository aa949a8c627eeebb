#include "support.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
/* It needs the one above. */
#include <psapi.h>
#else
#include <sys/resource.h>
#endif

enum { MAX_TRANSFER = 1 << 20 };

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("bench: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) die("out of memory for %" PRIu64 " items of %" PRIu64 " bytes", (uint64_t)count, (uint64_t)size);
    return memory;
}

void copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t bytes, size_t rows) {
    for (size_t y = 0; y < rows; y++) memcpy((char *)to + y * to_pitch, (const char *)from + y * from_pitch, bytes);
}

static unsigned int transfer_size(size_t left) { return left < MAX_TRANSFER ? (unsigned int)left : MAX_TRANSFER; }

bool read_all(int file, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = read(file, (char *)bytes + done, transfer_size(size - done));
        if (count <= 0) return false;
        done += (size_t)count;
    }
    return true;
}

bool write_all(int file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, (const char *)bytes + done, transfer_size(size - done));
        if (count <= 0) return false;
        done += (size_t)count;
    }
    return true;
}

double peak_resident_mib(void) {
#ifdef _WIN32
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return (double)counters.PeakWorkingSetSize / (1 << 20);
#else
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
#endif
}

double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static int by_value(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
