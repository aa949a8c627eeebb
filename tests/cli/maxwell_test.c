#include "sandbox.h"

#include <criterion/criterion.h>

/* Overwrites bytes of a copy of the vertex shader. */
#define PATCHED(offset, bytes)                                                                                         \
    "cp v.dksh x.dksh && printf '" bytes "' | dd of=x.dksh bs=1 seek=" #offset " conv=notrunc && "

Test(maxwell, commands, .init = sandbox_enter, .fini = sandbox_leave) {
    static const struct {
        const char *line;
        int status;
        const char *text;
    } rows[] = {
        {"S=\"$TOP/tests/maxwell/samples/cases\"; cat \"$S/03_transform.vert.dksh\" >v.dksh && "
         "cat \"$S/36_compute_shared.comp.dksh\" >c.dksh",
         0, ""},
        {"$G maxwell --help", 0, "disasm CODE CONTROL"},
        {"$G maxwell disasm v.dksh", 0, "  e30000000007000f  EXIT;\n"},
        {"head -c 256 v.dksh >control && tail -c +257 v.dksh >code && $G maxwell disasm code control", 0, "EXIT;"},
        {"$G info v.dksh", 0, "stage=vertex"},
        {"$G info c.dksh --json", 0, "\"shared_bytes\""},
        {"$G info c.dksh --draws", 2, "takes only --json"},
        {"$G maxwell disasm", 2, "maxwell takes disasm"},
        {"$G maxwell disasm none.dksh", 2, "cannot open"},
        {"$G maxwell disasm code", 2, "not a DKSH file"},
        {"$G maxwell disasm control code", 2, "the control section starts with"},
        {"head -c 100 v.dksh >x.dksh && $G info x.dksh", 2, "the control section is cut short"},
        {"head -c 300 v.dksh >x.dksh && $G info x.dksh", 2, "the code section is cut short"},
        {PATCHED(17, "\\377") "$G info x.dksh", 2, "outside the control section"},
        {PATCHED(24, "\\002") "$G info x.dksh", 2, "geometry shaders are not supported"},
        {PATCHED(24, "\\001") "$G info x.dksh", 2, "the shader program header has stage 1"},
        {PATCHED(31, "\\377") "$G info x.dksh", 2, "the instructions start at"},
        {PATCHED(42, "\\377") "$G info x.dksh", 2, "overrun"},
        {PATCHED(397, "\\040\\334\\356") "$G info x.dksh", 0, "a vertex shader may not write"},
        {PATCHED(398, "\\130\\337") "$G info x.dksh", 0, "only a fragment shader may"},
        {PATCHED(398, "\\377\\377") "$G info x.dksh", 0, "refused="},
        {"$G maxwell disasm x.dksh", 0, "unknown;"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) expect(rows[i].line, rows[i].status, rows[i].text);
}
