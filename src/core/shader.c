/* The public calls on shaders. */
#include "core/context.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static gr_status name_in_error(gr_context *context, gr_status status, const char *label) {
    if (status == GR_OK) return GR_OK;
    return gr_fail(&context->error, status, "shader \"%s\": %s", gr_label(label), context->error.message);
}

gr_status gr_shader_create_from_code(gr_context *context, gr_shader_code code, const char *label, gr_shader *shader) {
    gr_object object = {.kind = GR_OBJECT_SHADER};
    gr_command command = {.kind = GR_COMMAND_CREATE_SHADER, .shader = code};
    GR_TRY(name_in_error(context, gr_shader_validate(code, &object.shader, &context->error), label));
    object.shader_hash = XXH3_64bits(code.words, code.count * sizeof *code.words);
    return gr_object_create(context, &object, label, &command, &shader->id);
}

gr_status gr_shader_create(gr_context *context, const gr_shader_desc *desc, gr_shader *shader) {
    GR_NEEDS(context, desc && shader);
    *shader = (gr_shader){0};
    GR_CHECK_RESERVED(gr_shader_desc, desc, &context->error);
    gr_shader_code code = {0};
    GR_TRY(name_in_error(context, gr_ir_code(desc->ir, &code, &context->error), desc->label));
    return gr_shader_create_from_code(context, code, desc->label, shader);
}

gr_status gr_shader_destroy(gr_context *context, gr_shader shader) {
    return gr_object_destroy(context, GR_OBJECT_SHADER, shader.id);
}

uint64_t gr_shader_hash(const gr_context *context, gr_shader shader) {
    uint32_t slot = gr_handle_slot(shader.id);
    const gr_object *object = context && slot < context->object_count ? &context->objects[slot] : NULL;
    return object && object->kind == GR_OBJECT_SHADER && object->generation == shader.id >> 32 ? object->shader_hash
                                                                                               : 0;
}
