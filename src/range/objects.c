/* The companions that make the CPU sink's textures ranges, and let its shaders run on them. */
#include "base/error.h"
#include "range/variant.h"

#include <stdlib.h>

typedef struct companion {
    gr_companion base;
    gr_range_store store; /* whose `low` is the object's store */
    gr_range_program *program;
} companion;

static void destroy(gr_companion *base) {
    companion *c = (companion *)base;
    if (c->program) gr_range_program_destroy(c->program);
    gr_range_store_destroy(&c->store);
    free(c);
}

static gr_companion *clone(const gr_companion *base, gr_store **store) {
    companion *copy = calloc(1, sizeof *copy);
    if (!copy || gr_range_store_clone(&((const companion *)base)->store, &copy->store, NULL) != GR_OK) {
        free(copy);
        return NULL;
    }
    copy->base = *base;
    *store = copy->store.low;
    return &copy->base;
}

gr_status gr_range_object_extend(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    gr_cpu_object *object = gr_cpu_object_at(&cpu->objects, command->object);
    if (!object->store && !object->shader) return GR_OK;
    if (object->shader && object->shader->program->info.stage == GR_STAGE_COMPUTE) return GR_OK;
    companion *c = calloc(1, sizeof *c);
    if (!c) return gr_fail(error, GR_ERR_MEMORY, "out of memory");
    c->base = (gr_companion){clone, destroy};
    object->companion = &c->base;
    if (object->shader) return gr_range_program_create(command->shader, cpu->isa, &c->program, error);
    gr_store_destroy(object->store);
    gr_status status = gr_range_store_create(command->texture, &c->store, error);
    object->store = c->store.low;
    return status;
}

gr_range_store *gr_range_store_of(const gr_cpu_object *texture) { return &((companion *)texture->companion)->store; }

const gr_range_program *gr_range_program_of(const gr_cpu_object *shader) {
    return ((const companion *)shader->companion)->program;
}
