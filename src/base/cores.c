/* How many cores this process may use. */
#include "base/pool.h"
#include "base/util.h"

#ifdef _WIN32
#include <windows.h>

uint32_t gr_usable_cores(void) {
    DWORD_PTR process = 1, system = 1;
    GetProcessAffinityMask(GetCurrentProcess(), &process, &system);
    return gr_max_u32((uint32_t)__builtin_popcountll(process), 1);
}

#elif defined(__linux__)
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LINE = 1024 };

/* Reads up to two numbers from the start of a file. Anything else, such as "max" or -1, gives 0. */
static void read_numbers(const char *path, long long numbers[2]) {
    char line[LINE] = "", *end = NULL;
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file)) line[0] = '\0';
        (void)fclose(file);
    }
    numbers[0] = strtoll(line, &end, 10);
    numbers[1] = strtoll(end, NULL, 10);
}

static uint32_t quota_cores(long long quota, long long period) {
    return quota > 0 && period > 0 ? (uint32_t)gr_clamp_i64((quota - 1) / period + 1, 1, UINT32_MAX) : UINT32_MAX;
}

/* The group of version 2 is on the line "0::PATH". */
static void read_group(char group[LINE]) {
    char line[LINE];
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file) return;
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, "0::", 3) == 0) (void)snprintf(group, LINE, "%s", line + 3);
    }
    (void)fclose(file);
}

/* A container's quota does not show in its affinity. The tightest of the enclosing groups counts. */
static uint32_t group_cores(void) {
    long long quota[2], period[2];
    read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", quota);
    read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us", period);
    uint32_t cores = quota_cores(quota[0], period[0]);
    char group[LINE] = "", path[2 * LINE];
    read_group(group);
    for (;;) {
        (void)snprintf(path, sizeof path, "/sys/fs/cgroup%s/cpu.max", group);
        read_numbers(path, quota);
        cores = gr_min_u32(cores, quota_cores(quota[0], quota[1]));
        char *slash = strrchr(group, '/');
        if (!slash) return cores;
        *slash = '\0';
    }
}

uint32_t gr_usable_cores(void) {
    cpu_set_t set;
    long cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)gr_clamp_i64(cores, 1, group_cores());
}

#else
#include <unistd.h>

uint32_t gr_usable_cores(void) { return (uint32_t)gr_clamp_i64(sysconf(_SC_NPROCESSORS_ONLN), 1, INT32_MAX); }

#endif
