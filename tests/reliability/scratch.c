#include "scratch.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[] = "/tmp/goldrast-reliability-XXXXXX";

void scratch_make(void) {
    if (!mkdtemp(folder)) abort();
}

void scratch_remove(void) {
    scratch_empty();
    if (rmdir(folder)) abort();
}

const char *scratch_folder(void) { return folder; }

void scratch_empty(void) {
    for (const char *path; (path = scratch_find("*"));)
        if (unlink(path)) abort();
}

const char *scratch_find(const char *pattern) {
    static char path[256];
    glob_t found;
    (void)snprintf(path, sizeof path, "%s/%s", folder, pattern);
    if (glob(path, 0, NULL, &found)) return NULL;
    (void)snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

void scratch_capture(bool on) {
    char path[256];
    (void)snprintf(path, sizeof path, "%s/play.grc", folder);
    if (on ? setenv("GOLDRAST_CAPTURE", path, 1) : unsetenv("GOLDRAST_CAPTURE")) abort();
}
