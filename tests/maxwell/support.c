#include "support.h"

#include "base/util.h"
#include "nvn_cpu/maxwell_driver.h"

#include <stdlib.h>

enum { LANE_WORDS = sizeof(sm_lane) / 4 };

gr_maxwell_source sm_source(const sm_program *program) {
    uint32_t size = sm_offset(program->count) + 8;
    uint64_t *code = calloc(1, size);
    for (uint32_t i = 0; i <= program->count; i++)
        code[sm_offset(i) / 8] = i < program->count ? program->code[i] : SM_EXIT;
    return (gr_maxwell_source){.driver = program->driver,
                               .stage = GR_STAGE_COMPUTE,
                               .code = (const uint8_t *)code,
                               .code_size = size,
                               .constants = program->banks[1].data,
                               .constant_size = program->banks[1].size,
                               .local_bytes = program->local_bytes,
                               .shared_bytes = program->shared_bytes,
                               .group_size = {program->group_size ? program->group_size : SM_GROUP, 1, 1}};
}

static void unpack(gr_sm_translator *t, gr_value word, const gr_variable *booleans, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        gr_ir_store(t->ir, booleans[i], gr_sm_opk(t, GR_OP_INE, gr_sm_opk(t, GR_OP_AND, word, 1u << i), 0));
}

/* A value that is not a proper boolean sets the top bit. */
static gr_value pack(gr_sm_translator *t, const gr_variable *booleans, uint32_t count) {
    gr_value word = gr_sm_bits(t, 0);
    for (uint32_t i = 0; i < count; i++) {
        gr_value value = gr_ir_load(t->ir, booleans[i]);
        gr_value improper = gr_sm_op2(t, GR_OP_INE, value, gr_sm_opk(t, GR_OP_INE, value, 0));
        word = gr_sm_op2(t, GR_OP_OR, word, gr_sm_opk(t, GR_OP_AND, value, 1u << i));
        word = gr_sm_op2(t, GR_OP_OR, word, gr_sm_opk(t, GR_OP_AND, improper, 1u << 31));
    }
    return word;
}

/* The lanes are in storage buffer 1. */
static gr_status translate(sm_program *program, const gr_maxwell_source *source, gr_ir **ir) {
    gr_sm_translator translator = {
        .source = source, .key = &program->key, .needs = &program->needs, .error = &program->error};
    gr_sm_translator *t = &translator;
    gr_sm_begin(t);
    gr_array lanes = gr_ir_storage_buffer(t->ir, 1);
    gr_value group = gr_sm_opk(t, GR_OP_IMUL, gr_ir_input(t->ir, GR_SLOT_GROUP_ID), source->group_size[0]);
    gr_value lane = gr_sm_op2(t, GR_OP_IADD, group, gr_ir_input(t->ir, GR_SLOT_LOCAL_ID)), at[LANE_WORDS];
    for (uint32_t i = 0; i < LANE_WORDS; i++)
        at[i] = gr_sm_opk(t, GR_OP_IADD, gr_sm_opk(t, GR_OP_IMUL, lane, LANE_WORDS), i);
    for (uint32_t i = 0; i < SM_REGISTERS; i++) gr_sm_set(t, i, gr_ir_array_load(t->ir, lanes, at[i]));
    unpack(t, gr_ir_array_load(t->ir, lanes, at[SM_REGISTERS]), t->predicates, GR_SM_TRUE);
    unpack(t, gr_ir_array_load(t->ir, lanes, at[SM_REGISTERS + 1]), t->flags, GR_SM_FLAGS);
    gr_sm_emit_program(t);
    for (uint32_t i = 0; i < SM_REGISTERS; i++) gr_ir_array_store(t->ir, lanes, at[i], gr_sm_get(t, i));
    gr_ir_array_store(t->ir, lanes, at[SM_REGISTERS], pack(t, t->predicates, GR_SM_TRUE));
    gr_ir_array_store(t->ir, lanes, at[SM_REGISTERS + 1], pack(t, t->flags, GR_SM_FLAGS));
    gr_status status = gr_sm_finish(t);
    *ir = t->ir;
    return status;
}

static gr_status dispatch(sm_program *program, gr_context *context, const gr_ir *ir, uint32_t group_size,
                          sm_lane *lanes, uint32_t lane_count) {
    uint32_t groups = (lane_count + group_size - 1) / group_size, lane_bytes = sizeof *lanes;
    gr_buffer_binding buffers[2] = {0};
    gr_dispatch_desc desc = {.compute = {.uniforms = program->banks,
                                         .uniform_count = GR_COUNT_OF(program->banks),
                                         .textures = program->textures,
                                         .texture_count = program->texture_count,
                                         .images = program->images,
                                         .image_count = program->image_count,
                                         .buffers = buffers,
                                         .buffer_count = 2},
                             .groups = {groups}};
    GR_TRY(gr_shader_create(context, &(gr_shader_desc){.ir = ir, .label = "test"}, &desc.compute.shader));
    gr_buffer_desc global = {.size = program->global ? program->global_size : 4, .data = program->global};
    GR_TRY(gr_buffer_create(context, &global, &buffers[0].buffer));
    GR_TRY(gr_buffer_create(context, &(gr_buffer_desc){.size = groups * group_size * lane_bytes}, &buffers[1].buffer));
    GR_TRY(gr_buffer_write(context, buffers[1].buffer, 0, lane_count * lane_bytes, lanes));
    for (uint32_t i = lane_count; i < groups * group_size; i++)
        GR_TRY(gr_buffer_write(context, buffers[1].buffer, i * lane_bytes, lane_bytes, &lanes[lane_count - 1]));
    GR_TRY(gr_dispatch(context, &desc));
    GR_TRY(gr_buffer_read(context, buffers[1].buffer, 0, lane_count * lane_bytes, lanes));
    if (program->global) GR_TRY(gr_buffer_read(context, buffers[0].buffer, 0, program->global_size, program->global));
    for (uint32_t i = 0; i < 2; i++) GR_TRY(gr_buffer_destroy(context, buffers[i].buffer));
    return gr_shader_destroy(context, desc.compute.shader);
}

gr_status sm_try(sm_program *program, sm_lane *lanes, uint32_t lane_count) {
    gr_maxwell_source source = sm_source(program);
    gr_context *context = program->context;
    gr_ir *ir;
    gr_status status = translate(program, &source, &ir);
    if (status == GR_OK && !context)
        status = gr_context_create(&(gr_context_desc){.threads = 1, .isa = program->isa}, &context, &program->error);
    if (status == GR_OK) {
        status = dispatch(program, context, ir, source.group_size[0], lanes, lane_count);
        if (status != GR_OK) gr_error_set(&program->error, status, "%s", gr_context_message(context));
    }
    if (!program->context) gr_context_destroy(context);
    gr_ir_destroy(ir);
    free((void *)source.code);
    return status;
}

void sm_run(sm_program *program, sm_lane *lanes, uint32_t lane_count) {
    if (sm_try(program, lanes, lane_count) != GR_OK) cr_assert_fail("%s", program->error.message);
}
