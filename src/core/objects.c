/* The table of handles. A slot's generation grows each time it is taken, so a stale handle never finds an object. */
#include "base/memory.h"
#include "core/context.h"

static const char *const kind_names[] = {"nothing", "buffer", "texture", "shader", "query"};

void gr_object_explain(gr_context *context, gr_object_kind kind, uint64_t id, const char *use) {
    uint32_t slot = gr_handle_slot(id);
    const gr_object *found = slot && slot < context->object_count ? &context->objects[slot] : NULL;
    const char *why = "was not made by this context";
    if (!id)
        why = "is null";
    else if (found && id >> 32 <= found->generation)
        why = found->kind && id >> 32 == found->generation ? "is of another kind" : "has been destroyed";
    gr_error_set(&context->error, GR_ERR_HANDLE, "%s: the %s handle %s", use, kind_names[kind], why);
}

static uint32_t take_slot(gr_context *context) {
    uint32_t slot = context->first_free;
    if (slot) {
        context->first_free = context->objects[slot].next_free;
        return slot;
    }
    slot = gr_max_u32(context->object_count, 1);
    if (slot == UINT32_MAX || !gr_reserve(&context->objects, &context->object_capacity, slot + 1, sizeof(gr_object)))
        return 0;
    context->object_count = slot + 1;
    return slot;
}

/* A slot whose generations have run out is never used again. */
static void release_slot(gr_context *context, uint32_t slot) {
    gr_object *object = &context->objects[slot];
    object->kind = GR_OBJECT_FREE;
    if (object->generation == UINT32_MAX) return;
    object->next_free = context->first_free;
    context->first_free = slot;
}

gr_status gr_object_create(gr_context *context, const gr_object *object, const char *label, gr_command *command,
                           uint64_t *id) {
    label = gr_label(label);
    uint32_t slot = take_slot(context);
    if (!slot)
        return gr_fail(&context->error, GR_ERR_MEMORY, "%s \"%s\": out of memory", kind_names[object->kind], label);
    gr_object *made = &context->objects[slot];
    uint32_t generation = made->generation + 1;
    *made = *object;
    made->generation = generation;
    memcpy(made->label, label, strnlen(label, sizeof made->label - 1));
    command->object = (uint64_t)generation << 32 | slot;
    gr_status status = gr_submit(context, command);
    if (status != GR_OK) {
        release_slot(context, slot);
        return gr_fail(&context->error, status, "%s \"%s\": %s", kind_names[object->kind], label,
                       context->error.message);
    }
    *id = command->object;
    return GR_OK;
}

gr_status gr_object_destroy(gr_context *context, gr_object_kind kind, uint64_t id) {
    if (!context) return GR_ERR_INVALID;
    if (!id) return GR_OK;
    const gr_object *object = NULL;
    GR_TRY(gr_object_find(context, kind, id, "destroy", &object));
    release_slot(context, gr_handle_slot(id));
    return gr_submit(context, &(gr_command){.kind = GR_COMMAND_DESTROY, .object = id});
}
