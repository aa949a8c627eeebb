/* Loads samples and hand-built programs, and writes what they reach as text. */
#ifndef TESTS_SH_MACHINE_SUPPORT_H
#define TESTS_SH_MACHINE_SUPPORT_H

#include "sh/shape.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#define EACH_DISPATCH(name) for (gr_sh_dispatch name = GR_SH_DISPATCH_THREADED; (name) <= GR_SH_DISPATCH_LOOP; (name)++)

/* With a zero after it. */
static inline char *read_sample(const char *folder, const char *name, const char *suffix, size_t *size) {
    char path[200];
    snprintf(path, sizeof path, "tests/sh/samples/%s/%s%s", folder, name, suffix);
    FILE *file = fopen(path, "rb");
    cr_assert(file, "%s", path);
    char *bytes = calloc(1, 1 << 17);
    size_t got = fread(bytes, 1, (1 << 17) - 1, file);
    cr_assert(feof(file));
    fclose(file);
    if (size) *size = got;
    return bytes;
}

static inline gr_sh_shape *load_sample(const char *name) {
    size_t size;
    char *bytes = read_sample("files", name, "", &size);
    gr_sh_shape *shape;
    gr_error error;
    cr_assert_eq(gr_sh_shape_load(name, bytes, size, &shape, &error), GR_OK, "%s", error.message);
    free(bytes);
    return shape;
}

/* Cuts up `text`, which is like "frame=1 detail=2", or "-". */
static inline gr_sh_state parse_state(char *text, gr_sh_input *inputs) {
    gr_sh_state state = {inputs, 0};
    for (char *word; (word = strsep(&text, " "));) {
        char *name = strsep(&word, "=");
        if (word) inputs[state.input_count++] = (gr_sh_input){name, (int32_t)strtol(word, NULL, 10)};
    }
    return state;
}

#endif
