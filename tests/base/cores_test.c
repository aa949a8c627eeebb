#include "base/pool.h"
#include "support/folder.h"

#include <criterion/criterion.h>

#ifdef __linux__
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define GROUPS "sys/fs/cgroup/"

typedef struct file {
    const char *path, *text;
} file;

static void write_file(const char *root, file f) {
    char path[512];
    (void)snprintf(path, sizeof path, "%s/%s", root, f.path);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(path, 0700);
    }
    FILE *out = fopen(path, "w");
    cr_assert(out && fputs(f.text, out) >= 0 && fclose(out) == 0, "%s", path);
}

Test(cores, the_tightest_enclosing_quota_counts) {
    static const struct {
        uint32_t cores;
        const char *groups;
        file files[5];
    } cases[] = {
        {UINT32_MAX, "", {{0}}},
        {UINT32_MAX, "0::/\n", {{GROUPS "cpu.max", "max 100000\n"}}},
        {UINT32_MAX, "nonsense\n", {{GROUPS "cpu.max", "5 0"}}},
        {3, "0::/\n", {{GROUPS "cpu.max", "250000 100000\n"}}},
        {1, "0::/hidden\n", {{GROUPS "cpu.max", "1000 100000\n"}}},
        {2,
         "1:name=x:/other\n0::/a/b/c\n",
         {{GROUPS "a/cpu.max", "200000 100000\n"},
          {GROUPS "a/b/c/cpu.max", "400000 100000\n"},
          {GROUPS "other/cpu.max", "100000 100000\n"}}},
        {UINT32_MAX, "3:cpu:/\n", {{GROUPS "cpu/cpu.cfs_quota_us", "-1\n"}, {GROUPS "cpu/cpu.cfs_period_us", "100\n"}}},
        {4,
         "3:cpu,cpuacct:/docker/1\n",
         {{GROUPS "cpu/cpu.cfs_quota_us", "400\n"}, {GROUPS "cpu/cpu.cfs_period_us", "100\n"}}},
        {5,
         "3:cpuacct,cpu:/a/b\n2:cpuset:/other\n0::/\n",
         {{GROUPS "cpu,cpuacct/a/cpu.cfs_quota_us", "500\n"},
          {GROUPS "cpu,cpuacct/a/cpu.cfs_period_us", "100\n"},
          {GROUPS "cpu,cpuacct/a/b/cpu.cfs_quota_us", "-1\n"},
          {GROUPS "cpu,cpuacct/a/b/cpu.cfs_period_us", "100\n"}}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char root[] = "/tmp/goldrast-cores-XXXXXX";
        cr_assert_not_null(mkdtemp(root));
        write_file(root, (file){"proc/self/cgroup", cases[i].groups});
        for (const file *f = cases[i].files; f->path; f++) write_file(root, *f);
        uint32_t cores = gr_quota_cores(root);
        cr_assert_eq(remove_tree(root), 0);
        cr_expect_eq(cores, cases[i].cores, "case %zu gives %u", i, cores);
    }
}

Test(cores, affinity_limits_them) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    cr_assert_eq(gr_usable_cores(), 1);
}
#endif
