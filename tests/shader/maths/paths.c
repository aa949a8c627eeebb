#include "paths.h"
#include "shader/evaluate.h"
#include "shader/routine.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const path paths[PATH_COUNT] = {
    {"scalar", GR_ISA_SCALAR, false}, {"sse2", GR_ISA_SSE2, false},     {"avx2", GR_ISA_AVX2, false},
    {"generated", GR_ISA_AVX2, true}, {"avx512", GR_ISA_AVX512, false}, {"neon", GR_ISA_NEON, false},
};

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(2);
}

/* One step is too few to be generated, so there the operation stands between two XORs with a uniform zero. */
static gr_value pad(gr_ir *ir, gr_value x, const path *on) {
    return on->generated ? gr_ir_op2(ir, GR_OP_XOR, x, gr_ir_uniform(ir, 0, 0)) : x;
}

static gr_program *compile(gr_op op, const path *on) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    gr_ir_output(ir, 0, pad(ir, gr_ir_op1(ir, op, pad(ir, gr_ir_input(ir, 0), on)), on));
    setenv("GOLDRAST_CODEGEN", on->generated ? "1" : "0", 1);
    gr_shader_code code;
    gr_program *program = NULL;
    gr_error error;
    if (gr_ir_code(ir, &code, &error) != GR_OK || gr_program_create(code, on->isa, &program, &error) != GR_OK)
        die("%s: %s", on->name, error.message);
    gr_ir_destroy(ir);
    return program;
}

bool function_init(function *f, gr_op op, const path *on) {
    *f = (function){.op = op, .path = on};
    if (on->isa == GR_ISA_SCALAR) return true;
    if (on->generated && !gr_routine_has_op(op)) return false;
    f->program = compile(op, on);
    const gr_compiled *compiled = gr_compiled_of(f->program);
    if (!compiled->steps || (on->generated && !compiled->native)) die("%s: the shader took another path", on->name);
    if (f->program->workspace_bytes > WORKSPACE_WORDS * sizeof(uint32_t) ||
        gr_program_bound_bytes(f->program, NULL, 0) > sizeof f->uniforms)
        die("%s: the shader needs more memory than this program gives it", on->name);
    gr_program_bind(f->program, NULL, 0, f->uniforms);
    return true;
}

void function_run(const function *f, const uint32_t *inputs, uint32_t *workspace, uint32_t *results) {
    if (!f->program) {
        for (uint32_t lane = 0; lane < GR_BATCH; lane++) results[lane] = gr_evaluate(f->op, inputs[lane], 0, 0);
        return;
    }
    memcpy(workspace + f->program->inputs[0].offset, inputs, GR_BATCH * sizeof *inputs);
    gr_program_run(&(gr_bound_program){.program = f->program, .uniforms = f->uniforms}, workspace, GR_BATCH, NULL);
    memcpy(results, workspace + f->program->outputs[0].offset, GR_BATCH * sizeof *results);
}
