/* A libFuzzer target for the x86 blocks of shapes. The input is the code, and thunks follow it. Any bytes must resume
 * inside the code or be refused with a message, and change the code only where the job says. */
#include "sh/x86.h"
#include "sh/x86_cpu.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { BASE = 0x1000, BODY = 256, IMPORTS = 6, SIZE = BODY + 6 * IMPORTS, STEPS = 2000 };

static void require(bool holds, const char *what) {
    if (holds) return;
    (void)fprintf(stderr, "%s\n", what);
    abort();
}

static void check_instruction(void *user, uint32_t offset, uint32_t size, const char *text) {
    bool *seen = user;
    require(size > 0 && gr_fits(offset, size, SIZE) && text[0], "an instruction is empty or outside the code");
    require(!seen[offset], "an instruction is visited twice");
    seen[offset] = true;
}

static void check_exit(void *user, uint32_t resume) {
    (void)user;
    require(resume < SIZE, "an exit is outside the code");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gr_sh_import imports[IMPORTS] = {{.name = "do_start_interp"}, {.name = "_ErrorExit"},
                                     {.name = "_PLgearPos"},      {.name = "@Fast@12"},
                                     {.name = "_CATGUYDraw@4"},   {.name = "_Huge@99999999999"}};
    uint8_t code[SIZE + GR_SH_CODE_SLACK] = {0}, copy[sizeof code];
    uint32_t relocations[BODY];
    int32_t values[IMPORTS] = {0, 0, -8191, 1, INT32_MIN, BASE};
    gr_sh_module module = {"F.SH", code, SIZE, BASE, imports, relocations, IMPORTS, 0};
    if (size) memcpy(code, data, size < BODY ? size : BODY);
    for (uint32_t i = 0; i < IMPORTS; i++) {
        imports[i].thunk = BODY + 6 * i;
        gr_x86_put(code + imports[i].thunk, 2, 0x25ff);
        gr_x86_put(code + imports[i].thunk + 2, 4, 2 * BASE + 4 * i);
    }
    for (uint32_t at = 0; at < BODY; at++)
        if (gr_le32(code + at) - BASE < SIZE) relocations[module.relocation_count++] = at;
    memcpy(copy, code, sizeof code);

    /* Most of the steps are spent already, or endless loops would take all the time. */
    gr_x86_job job = {.module = &module, .code = copy, .values = values, .steps = GR_X86_MAX_STEPS - STEPS};
    gr_error error = {0};
    uint32_t resume = UINT32_MAX;
    if (gr_x86_run(&job, 0, &resume, &error) == GR_OK)
        require(resume < SIZE, "it resumes outside the code");
    else
        require(strncmp(error.message, "F.SH: offset 0x", 15) == 0, "the refusal names no place");
    require(job.written_from <= job.written_to && job.written_to <= SIZE, "the written range is outside the code");
    memcpy(copy + job.written_from, code + job.written_from, job.written_to - job.written_from);
    require(memcmp(copy, code, sizeof code) == 0, "it wrote outside the written range");

    bool seen[SIZE] = {0};
    require(gr_x86_explore(&module, 0, &(gr_x86_visitor){check_instruction, check_exit, seen}) == GR_OK, "no memory");
    return 0;
}
