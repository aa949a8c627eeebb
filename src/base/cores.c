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

static FILE *open_in(const char *folder, const char *name) {
    char path[3 * LINE];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "re");
}

/* Reads up to two numbers from the start of a file. Anything else, such as "max" or -1, gives 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
    char line[LINE] = "", *end = NULL;
    FILE *file = open_in(folder, name);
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

static uint32_t version_1_cores(const char *folder) {
    long long quota[2], period[2];
    read_numbers(folder, "cpu.cfs_quota_us", quota);
    read_numbers(folder, "cpu.cfs_period_us", period);
    return quota_cores(quota[0], period[0]);
}

static uint32_t version_2_cores(const char *folder) {
    long long numbers[2];
    read_numbers(folder, "cpu.max", numbers);
    return quota_cores(numbers[0], numbers[1]);
}

/* Where each version is mounted, and the controller that names it in /proc/self/cgroup. */
static const struct hierarchy {
    const char *mount, *controller;
    uint32_t (*cores)(const char *folder);
} hierarchies[] = {
    {"", "", version_2_cores}, {"/cpu", "cpu", version_1_cores}, {"/cpu,cpuacct", "cpu", version_1_cores}};

static bool lists(char *names, const char *wanted) {
    while (names)
        if (strcmp(strsep(&names, ","), wanted) == 0) return true;
    return false;
}

/* Each line is "NUMBER:CONTROLLERS:PATH". */
static void read_group(const char *root, const char *controller, char group[LINE]) {
    char line[LINE];
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file) return;
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        line[strcspn(line, "\n")] = '\0';
        (void)strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && lists(controllers, controller)) (void)snprintf(group, LINE, "%s", rest);
    }
    (void)fclose(file);
}

/* The tightest of the enclosing groups counts. A container may see its own group at the top, under any path. */
uint32_t gr_quota_cores(const char *root) {
    uint32_t cores = UINT32_MAX;
    for (const struct hierarchy *h = hierarchies; h < hierarchies + GR_COUNT_OF(hierarchies); h++) {
        char group[LINE] = "", folder[2 * LINE];
        read_group(root, h->controller, group);
        for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
            *end = '\0';
            (void)snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, h->mount, group);
            cores = gr_min_u32(cores, h->cores(folder));
        }
    }
    return cores;
}

/* A container's quota does not show in its affinity. */
uint32_t gr_usable_cores(void) {
    cpu_set_t set;
    long cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)gr_clamp_i64(cores, 1, gr_quota_cores(""));
}

#else
#include <unistd.h>

uint32_t gr_usable_cores(void) { return (uint32_t)gr_clamp_i64(sysconf(_SC_NPROCESSORS_ONLN), 1, INT32_MAX); }

#endif
