#include "cli/wine.h"
#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DLL "d3d9.dll"

int gr_wine_program_bits(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    char stub[2], header[6];
    uint32_t header_at = 0;
    bool whole = pread(file, stub, sizeof stub, 0) == sizeof stub && memcmp(stub, "MZ", 2) == 0 &&
                 pread(file, &header_at, sizeof header_at, 60) == sizeof header_at &&
                 pread(file, header, sizeof header, (off_t)header_at) == sizeof header;
    close(file);
    if (!whole) return 0;
    return memcmp(header, "PE\0\0\x64\x86", 6) == 0 ? 64 : memcmp(header, "PE\0\0\x4c\x01", 6) == 0 ? 32 : 0;
}

/* In the build folder, or where `make install` puts it. */
static bool find_own_dll(int bits, char found[PATH_MAX]) {
    static const char *const places[] = {".", "../lib/goldrast"};
    char self[PATH_MAX], path[PATH_MAX + 64];
    const char *folder = realpath("/proc/self/exe", self) ? dirname(self) : ".";
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        (void)snprintf(path, sizeof path, "%s/%s/win%d/" DLL, folder, places[i], bits);
        if (realpath(path, found)) return true;
    }
    gr_command_fail("there is no win%d/" DLL " beside %s/goldrast; run 'make dll', or give --dll", bits, folder);
    return false;
}

static bool find_dll(const char *given, int bits, char found[PATH_MAX]) {
    if (!given) return find_own_dll(bits, found);
    if (!realpath(given, found))
        gr_command_fail("%s: %s", given, strerror(errno));
    else if (gr_wine_program_bits(found) != bits)
        gr_command_fail("%s is not a %d-bit DLL, which the program needs", given, bits);
    else
        return true;
    return false;
}

/* Later entries win, so the user's other overrides stay. */
static bool prefer_native(void) {
    const char *others = getenv("WINEDLLOVERRIDES");
    char *value = NULL;
    if (asprintf(&value, "%s%sd3d9=n", others ? others : "", others && *others ? ";" : "") < 0) value = NULL;
    bool set = value && setenv("WINEDLLOVERRIDES", value, 1) == 0;
    free(value);
    if (!set) gr_command_fail("out of memory");
    return set;
}

/* A d3d9.dll that is there already is never replaced. */
static bool make_link(const char *folder, const char *dll, gr_wine_link *link) {
    struct stat there, ours, entry;
    link->temporary = true;
    if (symlinkat(dll, link->folder, DLL) == 0) return true;
    if (errno != EEXIST) {
        gr_command_fail("%s: cannot link " DLL " beside the program: %s", folder, strerror(errno));
        return false;
    }
    if (fstatat(link->folder, DLL, &there, 0) == 0 && stat(dll, &ours) == 0 && there.st_dev == ours.st_dev &&
        there.st_ino == ours.st_ino) {
        link->temporary = fstatat(link->folder, DLL, &entry, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(entry.st_mode);
        return true;
    }
    gr_command_fail("%s/" DLL " is in the way; move it, or name it with --dll if it is goldrast's", folder);
    return false;
}

bool gr_wine_link_dll(const char *program, int bits, const char *dll, gr_wine_link *link) {
    char found[PATH_MAX], copy[PATH_MAX];
    if (!find_dll(dll, bits, found) || !prefer_native()) return false;
    (void)snprintf(copy, sizeof copy, "%s", program);
    const char *folder = dirname(copy);
    link->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (link->folder < 0) {
        gr_command_fail("%s: %s", folder, strerror(errno));
        return false;
    }
    (void)flock(link->folder, LOCK_SH);
    if (make_link(folder, found, link)) return true;
    close(link->folder);
    return false;
}

void gr_wine_unlink_dll(const gr_wine_link *link) {
    if (link->temporary && flock(link->folder, LOCK_EX | LOCK_NB) == 0) (void)unlinkat(link->folder, DLL, 0);
    close(link->folder);
}
