/* Turns Direct3D 9 shader assembly into bytecode, for vs_1_1 to vs_3_0 and ps_1_1 to ps_3_0, without D3DX.
 *
 * It checks spelling and operand counts. Whether the shader's version allows an instruction or a register is left to
 * CreateVertexShader and CreatePixelShader. Comments start with ; or //, or are C's. There is no preprocessor.
 * One extension: `def` takes a float's bits in hexadecimal, as in 0x7f800000 for infinity. */
#ifndef EXAMPLES_ASSEMBLER_H
#define EXAMPLES_ASSEMBLER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ASSEMBLY_CAPACITY = 8192 };

typedef struct assembly {
    uint32_t tokens[ASSEMBLY_CAPACITY]; /* from the version to the end token */
    size_t count;
    char error[160]; /* "line 3: ...", or "" */
} assembly;

/* On failure, returns false with no tokens and the first error. */
bool assemble(const char *text, assembly *out);

#endif
