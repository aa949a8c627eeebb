/* Ending a frame, and writing it as a PNG file if the context was asked to. */
#include "core/context.h"

#include <goldrast/image.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static gr_status make_folder(gr_context *context) {
#ifdef _WIN32
    int result = mkdir(context->frames_dir);
#else
    int result = mkdir(context->frames_dir, 0777);
#endif
    if (result == 0 || errno == EEXIST) return GR_OK;
    return gr_fail(&context->error, GR_ERR_IO, "%s: cannot make the folder for frames: %s", context->frames_dir,
                   strerror(errno));
}

static gr_status save_frame(gr_context *context, gr_texture texture, const gr_image *image, const char *path) {
    gr_region region = {.texture = texture, .box = {.width = image->width, .height = image->height}};
    GR_TRY(gr_texture_read(context, &region, image->pixels, (gr_pitch){0}));
    GR_TRY(make_folder(context));
    return gr_image_write_png(image, path, &context->error);
}

static gr_status write_frame(gr_context *context, gr_texture texture, const gr_texture_desc *desc, uint32_t frame) {
    size_t path_size = strlen(context->frames_dir) + 32;
    size_t bytes = gr_format_row_bytes(desc->format, desc->width) * gr_format_row_count(desc->format, desc->height);
    char *memory = malloc(bytes + path_size);
    if (!memory) return gr_fail(&context->error, GR_ERR_MEMORY, "out of memory for frame %" PRIu32, frame);
    (void)snprintf(memory + bytes, path_size, "%s/frame-%06" PRIu32 ".png", context->frames_dir, frame);
    gr_image image = {.width = desc->width, .height = desc->height, .format = desc->format, .pixels = memory};
    gr_status status = save_frame(context, texture, &image, memory + bytes);
    free(memory);
    return status;
}

gr_status gr_present(gr_context *context, gr_texture texture) {
    if (!context) return GR_ERR_INVALID;
    const gr_object *object = NULL;
    GR_TRY(gr_texture_find(context, texture, 0, "present", &object));
    uint32_t frame = context->frame++;
    GR_TRY(gr_submit(context, &(gr_command){.kind = GR_COMMAND_PRESENT, .object = texture.id}));
    return context->frames_dir ? write_frame(context, texture, &object->texture, frame) : GR_OK;
}
