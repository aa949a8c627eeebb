/* Fuzzes the library. An input is added as a LIB archive, and each name in it is read. */
#include <goldrast/sh_files.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void read_all(const gr_sh_library *library) {
    for (uint32_t i = 0; i < gr_sh_library_count(library); i++) {
        const char *name = gr_sh_library_name(library, i);
        if (!gr_sh_library_has(library, name)) abort();
        void *bytes = NULL;
        size_t size = 0;
        gr_error error = {0};
        if (gr_sh_library_read(library, name, &bytes, &size, &error) != error.status) abort();
        /* An entry that passed the directory's checks lies within the file. */
        if (error.status == GR_ERR_IO || (error.status == GR_OK) != (bytes != NULL)) abort();
        if (bytes && size) ((uint8_t *)bytes)[size - 1] = 0;
        free(bytes);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("archive", 0);
    if (file < 0 || write(file, data, size) != (ssize_t)size) abort();
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    gr_sh_library *library = NULL;
    gr_error error = {0};
    if (gr_sh_library_create(&library, NULL) != GR_OK) abort();
    if (gr_sh_library_add(library, path, &error) != error.status || error.status == GR_ERR_IO) abort();
    if (error.status != GR_OK && gr_sh_library_count(library)) abort();
    read_all(library);
    gr_sh_library_destroy(library);
    close(file);
    return 0;
}
