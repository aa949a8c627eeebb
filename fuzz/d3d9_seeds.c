/* Usage: d3d9_seeds FOLDER < d3d9_seeds.asm
 * Assembles shaders, which blank lines separate, into the fuzzer's first inputs. Each must be valid. */
#include "assembler.h"
#include "d3d9/bytecode.h"

#include <stdio.h>
#include <string.h>

static bool write_seed(const char *folder, int number, const char *text) {
    static assembly code;
    gr_error error = {0};
    gr_d3d9_bytecode *bytecode = NULL;
    if (assemble(text, &code)) {
        gr_stage stage = code.tokens[0] >> 16 == 0xfffe ? GR_STAGE_VERTEX : GR_STAGE_FRAGMENT;
        (void)gr_d3d9_bytecode_create(code.tokens, code.count, stage, true, &bytecode, &error);
    }
    if (!bytecode) {
        (void)fprintf(stderr, "shader %d: %s%s\n", number, code.error, error.message);
        return false;
    }
    gr_d3d9_bytecode_destroy(bytecode);

    char path[4096];
    (void)snprintf(path, sizeof path, "%s/seed-%d", folder, number);
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(code.tokens, sizeof *code.tokens, code.count, file) == code.count;
    if (file && fclose(file) != 0) written = false;
    if (!written) perror(path);
    return written;
}

int main(int argc, char **argv) {
    static char text[1 << 16];
    if (argc != 2 || fread(text, 1, sizeof text - 1, stdin) == 0 || !feof(stdin)) {
        (void)fputs("usage: d3d9_seeds FOLDER < SHADERS, with less than 64 KiB of them\n", stderr);
        return 2;
    }
    int number = 0;
    for (char *shader = text, *end; shader; shader = end ? end + 2 : NULL) {
        end = strstr(shader, "\n\n");
        if (end) *end = '\0';
        if (!write_seed(argv[1], ++number, shader)) return 1;
    }
    return 0;
}
