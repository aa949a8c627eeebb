/* The public calls on buffers. */
#include "core/context.h"

gr_status gr_buffer_create(gr_context *context, const gr_buffer_desc *desc, gr_buffer *buffer) {
    GR_NEEDS(context, desc && buffer);
    *buffer = (gr_buffer){0};
    GR_CHECK_RESERVED(gr_buffer_desc, desc, &context->error);
    if (!desc->size || desc->size > INT32_MAX)
        return GR_REFUSE(context, "buffer \"%s\": size is %" PRIu32 "; use 1 to %" PRId32, gr_label(desc->label),
                         desc->size, INT32_MAX);
    gr_object object = {.kind = GR_OBJECT_BUFFER, .buffer_size = desc->size};
    gr_command command = {.kind = GR_COMMAND_CREATE_BUFFER, .buffer = desc};
    return gr_object_create(context, &object, desc->label, &command, &buffer->id);
}

gr_status gr_buffer_destroy(gr_context *context, gr_buffer buffer) {
    return gr_object_destroy(context, GR_OBJECT_BUFFER, buffer.id);
}

static gr_status transfer(gr_context *context, const gr_command *command, const char *use) {
    const gr_object *buffer = NULL;
    GR_TRY(gr_object_find(context, GR_OBJECT_BUFFER, command->object, use, &buffer));
    if ((uint64_t)command->range.offset + command->range.size > buffer->buffer_size)
        return GR_REFUSE(context, "%s: %" PRIu32 " bytes at %" PRIu32 " pass the end of \"%s\", which has %" PRIu32,
                         use, command->range.size, command->range.offset, buffer->label, buffer->buffer_size);
    return gr_submit(context, command);
}

gr_status gr_buffer_write(gr_context *context, gr_buffer buffer, uint32_t offset, uint32_t size, const void *data) {
    GR_NEEDS(context, data);
    gr_command command = {.kind = GR_COMMAND_WRITE_BUFFER, .object = buffer.id, .range = {offset, size}, .input = data};
    return transfer(context, &command, "buffer write");
}

gr_status gr_buffer_read(gr_context *context, gr_buffer buffer, uint32_t offset, uint32_t size, void *data) {
    GR_NEEDS(context, data);
    gr_command command = {.kind = GR_COMMAND_READ_BUFFER, .object = buffer.id, .range = {offset, size}, .output = data};
    return transfer(context, &command, "buffer read");
}
