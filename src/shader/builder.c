/* Turns the calls of goldrast/ir.h into words. The validator judges them, so only what words cannot hold is refused
 * here. */
#include "base/error.h"
#include "base/memory.h"
#include "base/reserved.h"
#include "base/util.h"
#include "shader/code.h"
#include "shader/program.h"

#include <stdlib.h>

struct gr_ir {
    uint32_t *words;
    size_t count, capacity;
    uint32_t values, variables, arrays;
    gr_error error;
};

static bool usable(const gr_ir *ir) { return ir && ir->error.status == GR_OK; }

static uint32_t *extend(gr_ir *ir, size_t count) {
    size_t total = ir->count + count;
    if (total > GR_MAX_SHADER_WORDS) {
        gr_error_set(&ir->error, GR_ERR_LIMIT, "the code is longer than %d words", GR_MAX_SHADER_WORDS);
        return NULL;
    }
    if (total > ir->capacity && !gr_reserve(&ir->words, &ir->capacity, total, sizeof *ir->words)) {
        gr_error_set(&ir->error, GR_ERR_MEMORY, "no memory for %zu words of shader code", total);
        return NULL;
    }
    ir->count = total;
    return ir->words + total - count;
}

/* `words` is the opcode and all its operands. Gives the first result. */
static gr_value append(gr_ir *ir, const uint32_t *words, size_t count) {
    uint32_t *to = usable(ir) ? extend(ir, count) : NULL;
    if (!to) return 0;
    memcpy(to, words, count * sizeof *words);
    gr_value first = ir->values + 1;
    ir->values += gr_opcode_find(words[0])->results;
    return first;
}

#define EMIT(ir, ...)                                                                                                  \
    append(ir, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static bool given(gr_ir *ir, const void *pointer, const char *name) {
    if (!pointer && usable(ir)) gr_error_set(&ir->error, GR_ERR_INVALID, "%s is NULL", name);
    return pointer != NULL;
}

static void give_four(gr_value first, gr_value result[4]) {
    for (uint32_t i = 0; i < 4; i++) result[i] = first ? first + i : 0;
}

gr_ir *gr_ir_create(gr_stage stage) {
    gr_ir *ir = calloc(1, sizeof *ir);
    uint32_t *header = ir ? extend(ir, GR_CODE_HEADER) : NULL;
    if (!header) {
        free(ir);
        return NULL;
    }
    header[0] = GR_CODE_MAGIC;
    header[1] = stage;
    return ir;
}

void gr_ir_destroy(gr_ir *ir) {
    if (ir) free(ir->words);
    free(ir);
}

gr_status gr_ir_code(const gr_ir *ir, gr_shader_code *code, gr_error *error) {
    if (!ir) return gr_fail(error, GR_ERR_MEMORY, "ir is NULL, as gr_ir_create gives when out of memory");
    if (!usable(ir)) return gr_fail(error, ir->error.status, "%s", ir->error.message);
    *code = (gr_shader_code){ir->words, ir->count};
    return GR_OK;
}

static gr_value operation(gr_ir *ir, const uint32_t *words, uint32_t args) {
    if (!usable(ir)) return 0;
    const gr_opcode_info *info = words[0] < GR_OP_COUNT ? gr_opcode_find(words[0]) : NULL;
    if (!info)
        gr_error_set(&ir->error, GR_ERR_INVALID, "op is %" PRIu32 ", which is no gr_op", words[0]);
    else if (info->args != args)
        gr_error_set(&ir->error, GR_ERR_INVALID, "%s was given %" PRIu32 " operands; use gr_ir_op%d", info->name, args,
                     info->args);
    return append(ir, words, 1 + args);
}

gr_value gr_ir_op1(gr_ir *ir, gr_op op, gr_value a) { return operation(ir, (const uint32_t[]){op, a}, 1); }
gr_value gr_ir_op2(gr_ir *ir, gr_op op, gr_value a, gr_value b) {
    return operation(ir, (const uint32_t[]){op, a, b}, 2);
}
gr_value gr_ir_op3(gr_ir *ir, gr_op op, gr_value a, gr_value b, gr_value c) {
    return operation(ir, (const uint32_t[]){op, a, b, c}, 3);
}

gr_value gr_ir_bits(gr_ir *ir, uint32_t constant) { return EMIT(ir, GR_CODE_CONSTANT, constant); }
gr_value gr_ir_float(gr_ir *ir, float constant) { return gr_ir_bits(ir, gr_float_bits(constant)); }

gr_value gr_ir_input(gr_ir *ir, uint32_t slot) { return gr_ir_varying(ir, slot, GR_INTERPOLATE_PERSPECTIVE); }
gr_value gr_ir_varying(gr_ir *ir, uint32_t slot, gr_interpolation interpolation) {
    return EMIT(ir, GR_CODE_INPUT, slot, interpolation);
}
void gr_ir_output(gr_ir *ir, uint32_t slot, gr_value value) { EMIT(ir, GR_CODE_OUTPUT, slot, value); }

gr_value gr_ir_uniform(gr_ir *ir, uint32_t block, uint32_t word) { return gr_ir_uniform_at(ir, block, word, 0); }
gr_value gr_ir_uniform_at(gr_ir *ir, uint32_t block, uint32_t word, gr_value index) {
    return EMIT(ir, GR_CODE_UNIFORM, block, word, index);
}

gr_variable gr_ir_variable(gr_ir *ir) { return EMIT(ir, GR_CODE_VARIABLE) ? ++ir->variables : 0; }
gr_value gr_ir_load(gr_ir *ir, gr_variable variable) { return EMIT(ir, GR_CODE_LOAD, variable); }
void gr_ir_store(gr_ir *ir, gr_variable variable, gr_value value) { EMIT(ir, GR_CODE_STORE, variable, value); }

void gr_ir_if(gr_ir *ir, gr_value condition) { EMIT(ir, GR_CODE_IF, condition); }
void gr_ir_else(gr_ir *ir) { EMIT(ir, GR_CODE_ELSE); }
void gr_ir_end_if(gr_ir *ir) { EMIT(ir, GR_CODE_END_IF); }
void gr_ir_loop(gr_ir *ir) { EMIT(ir, GR_CODE_LOOP); }
void gr_ir_break_if(gr_ir *ir, gr_value condition) { EMIT(ir, GR_CODE_BREAK_IF, condition); }
void gr_ir_continue_if(gr_ir *ir, gr_value condition) { EMIT(ir, GR_CODE_CONTINUE_IF, condition); }
void gr_ir_end_loop(gr_ir *ir) { EMIT(ir, GR_CODE_END_LOOP); }
void gr_ir_discard_if(gr_ir *ir, gr_value condition) { EMIT(ir, GR_CODE_DISCARD_IF, condition); }
void gr_ir_fault_if(gr_ir *ir, gr_value condition) { EMIT(ir, GR_CODE_FAULT_IF, condition); }
void gr_ir_early_tests(gr_ir *ir) { EMIT(ir, GR_CODE_EARLY_TESTS); }

void gr_ir_lookup(gr_ir *ir, const gr_lookup *lookup, gr_value result[4]) {
    if (!given(ir, result, "the result of a look-up")) return;
    gr_value first = 0;
    if (lookup && usable(ir)) (void)GR_RESERVED_STATUS(gr_lookup, lookup, &ir->error);
    if (given(ir, lookup, "lookup")) {
        const gr_value *at = lookup->coord, *ddx = lookup->ddx, *ddy = lookup->ddy, *offset = lookup->offset;
        first = EMIT(ir, GR_CODE_LOOKUP, lookup->slot, lookup->kind, lookup->component, at[0], at[1], at[2], at[3],
                     lookup->lod, lookup->reference, ddx[0], ddx[1], ddx[2], ddy[0], ddy[1], ddy[2], offset[0],
                     offset[1], offset[2]);
    }
    give_four(first, result);
}

gr_array gr_ir_array(gr_ir *ir, uint32_t words, bool shared) {
    return EMIT(ir, GR_CODE_ARRAY, shared ? GR_ARRAY_SHARED : GR_ARRAY_PRIVATE, words) ? ++ir->arrays : 0;
}
gr_array gr_ir_storage_buffer(gr_ir *ir, uint32_t slot) {
    return EMIT(ir, GR_CODE_ARRAY, GR_ARRAY_BUFFER, slot) ? ++ir->arrays : 0;
}
gr_value gr_ir_array_load(gr_ir *ir, gr_array array, gr_value index) {
    return EMIT(ir, GR_CODE_ARRAY_LOAD, array, index);
}
void gr_ir_array_store(gr_ir *ir, gr_array array, gr_value index, gr_value value) {
    EMIT(ir, GR_CODE_ARRAY_STORE, array, index, value);
}
gr_value gr_ir_array_atomic(gr_ir *ir, gr_array array, gr_value index, gr_atomic atomic, gr_value value,
                            gr_value expected) {
    return EMIT(ir, GR_CODE_ARRAY_ATOMIC, array, atomic, index, value, expected);
}

void gr_ir_image_load(gr_ir *ir, uint32_t slot, const gr_value coord[3], gr_value result[4]) {
    if (!given(ir, result, "the result of an image load")) return;
    give_four(given(ir, coord, "coord") ? EMIT(ir, GR_CODE_IMAGE_LOAD, slot, coord[0], coord[1], coord[2]) : 0, result);
}
void gr_ir_image_store(gr_ir *ir, uint32_t slot, const gr_value coord[3], const gr_value color[4]) {
    if (given(ir, coord, "coord") && given(ir, color, "color"))
        EMIT(ir, GR_CODE_IMAGE_STORE, slot, coord[0], coord[1], coord[2], color[0], color[1], color[2], color[3]);
}
/* A bad slot or size stays bad, for validation to name. */
static uint32_t raw_slot(uint32_t slot, uint32_t bytes) {
    return gr_min_u32(slot, GR_RAW_UNIT - 1) + GR_RAW_UNIT * (bytes && bytes < 255 ? bytes : 255);
}
void gr_ir_image_load_raw(gr_ir *ir, uint32_t slot, const gr_value coord[3], uint32_t bytes, gr_value result[4]) {
    gr_ir_image_load(ir, raw_slot(slot, bytes), coord, result);
}
void gr_ir_image_store_raw(gr_ir *ir, uint32_t slot, const gr_value coord[3], uint32_t bytes, const gr_value words[4]) {
    gr_ir_image_store(ir, raw_slot(slot, bytes), coord, words);
}
gr_value gr_ir_image_atomic(gr_ir *ir, uint32_t slot, const gr_value coord[3], gr_atomic atomic, gr_value value,
                            gr_value expected) {
    if (!given(ir, coord, "coord")) return 0;
    return EMIT(ir, GR_CODE_IMAGE_ATOMIC, slot, atomic, coord[0], coord[1], coord[2], value, expected);
}

void gr_ir_group_size(gr_ir *ir, uint32_t x, uint32_t y, uint32_t z) { EMIT(ir, GR_CODE_GROUP_SIZE, x, y, z); }
void gr_ir_barrier(gr_ir *ir) { EMIT(ir, GR_CODE_BARRIER); }
