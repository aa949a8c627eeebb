/* What the fuzzers of files and text share. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Ends the run with a finding unless `holds`. */
void require(bool holds, const char *what);

typedef struct scratch_path {
    char text[256];
} scratch_path;

/* The path of `name` in a temporary folder, which is removed when the fuzzer exits. */
scratch_path scratch(const char *name);

void write_file(const char *path, const void *data, size_t size);

/* A copy with a zero byte after it, which the caller frees. */
char *text_of(const uint8_t *data, size_t size);

#endif
