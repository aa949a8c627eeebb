#include "harness.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void require(bool holds, const char *what) {
    if (holds) return;
    (void)fprintf(stderr, "expected that %s\n", what);
    abort();
}

static char folder[] = "/tmp/goldrast-fuzz-XXXXXX";

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) { (void)nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

scratch_path scratch(const char *name) {
    static bool made;
    if (!made) require(mkdtemp(folder) && atexit(remove_folder) == 0, "there is a temporary folder");
    made = true;
    scratch_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

/* Some file systems write a file that was truncated through to the disk, so a new one is made. */
void write_file(const char *path, const void *data, size_t size) {
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "a file can be written");
}

char *text_of(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    if (!text) abort();
    return memcpy(text, data, size);
}
