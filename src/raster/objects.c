#include "raster/objects.h"
#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

static void clear_ports(gr_cpu_shader *shader) {
    *shader = (gr_cpu_shader){0};
    memset(shader->input_at, 0xff, sizeof shader->input_at);
    memset(shader->output_at, 0xff, sizeof shader->output_at);
}

void gr_cpu_shader_none(gr_cpu_shader *shader, gr_stage stage) {
    clear_ports(shader);
    if (stage != GR_STAGE_VERTEX) return;
    for (uint32_t slot = 0; slot < GR_SLOT_BUILTIN; slot++)
        shader->input_at[slot] = shader->output_at[slot] = slot * GR_BATCH;
    for (uint32_t i = 0; i < 4; i++) shader->output_at[GR_SLOT_POSITION + i] = shader->input_at[i];
    shader->input_locations = shader->output_locations = UINT32_MAX;
    shader->workspace_bytes = sizeof(uint32_t) * GR_SLOT_BUILTIN * GR_BATCH;
}

static void index_ports(gr_cpu_shader *shader) {
    const gr_program *program = shader->program;
    shader->workspace_bytes = program->workspace_bytes;
    for (uint32_t i = 0; i < program->input_count; i++) {
        const gr_port *port = &program->inputs[i];
        shader->input_at[port->slot] = port->offset;
        if (port->slot >= GR_SLOT_BUILTIN) continue;
        shader->input_locations |= 1u << port->slot / 4;
        shader->varying_slot[shader->varying_count] = (uint8_t)port->slot;
        shader->interpolation[shader->varying_count++] = (uint8_t)port->interpolation;
    }
    for (uint32_t i = 0; i < program->output_count; i++) {
        const gr_port *port = &program->outputs[i];
        shader->output_at[port->slot] = port->offset;
        if (port->slot < GR_SLOT_BUILTIN) shader->output_locations |= 1u << port->slot / 4;
    }
}

static gr_status make_shader(gr_cpu_object *object, gr_shader_code code, gr_isa isa, gr_error *error) {
    object->shader = malloc(sizeof *object->shader);
    if (!object->shader) return gr_fail(error, GR_ERR_MEMORY, "out of memory");
    clear_ports(object->shader);
    GR_TRY(gr_program_create(code, isa, &object->shader->program, error));
    index_ports(object->shader);
    return GR_OK;
}

static gr_status make_buffer(gr_cpu_object *object, uint32_t size, const void *data, gr_error *error) {
    object->size = size;
    object->bytes = calloc(1, (size_t)size + GR_BUFFER_SLACK);
    if (!object->bytes) return gr_fail(error, GR_ERR_MEMORY, "out of memory for %" PRIu32 " bytes", size);
    if (data) memcpy(object->bytes, data, size);
    return GR_OK;
}

static gr_status make_contents(gr_cpu_object *object, const gr_command *command, gr_isa isa, gr_error *error) {
    switch (command->kind) {
    case GR_COMMAND_CREATE_BUFFER: return make_buffer(object, command->buffer->size, command->buffer->data, error);
    case GR_COMMAND_CREATE_TEXTURE: return gr_store_create(command->texture, &object->store, error);
    case GR_COMMAND_CREATE_SHADER: return make_shader(object, command->shader, isa, error);
    default: return GR_OK;
    }
}

gr_status gr_cpu_object_create(gr_cpu_objects *objects, const gr_command *command, gr_isa isa, gr_error *error) {
    size_t slot = gr_handle_slot(command->object);
    bool room = gr_reserve(&objects->by_slot, &objects->capacity, slot + 1, sizeof(gr_cpu_object *));
    gr_cpu_object *object = room ? calloc(1, sizeof *object) : NULL;
    if (!object) return gr_fail(error, GR_ERR_MEMORY, "out of memory");
    gr_status status = make_contents(object, command, isa, error);
    if (status == GR_OK)
        objects->by_slot[slot] = object;
    else
        gr_cpu_object_destroy(object);
    return status;
}

gr_cpu_object *gr_cpu_object_clone(const gr_cpu_object *object) {
    gr_cpu_object *copy = calloc(1, sizeof *copy);
    if (!copy) return NULL;
    if (object->companion)
        copy->companion = object->companion->clone(object->companion, &copy->store);
    else if (object->store)
        copy->store = gr_store_clone(object->store);
    if (object->store ? copy->store != NULL : make_buffer(copy, object->size, object->bytes, NULL) == GR_OK)
        return copy;
    gr_cpu_object_destroy(copy);
    return NULL;
}

void gr_cpu_object_destroy(gr_cpu_object *object) {
    if (!object) return;
    if (object->shader && object->shader->program) gr_program_destroy(object->shader->program);
    if (object->companion)
        object->companion->destroy(object->companion);
    else if (object->store)
        gr_store_destroy(object->store);
    free(object->shader);
    free(object->bytes);
    free(object);
}

void gr_cpu_objects_free(gr_cpu_objects *objects) {
    for (size_t slot = 0; slot < objects->capacity; slot++) gr_cpu_object_destroy(objects->by_slot[slot]);
    free(objects->by_slot);
}
