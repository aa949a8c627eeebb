/* Ending a frame and, if the context was asked to, writing it as a PNG file or stopping at a limit. */
#include "capture/writer.h"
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

void gr_context_before_exit(gr_context *context, void (*hook)(void *user), void *user) {
    if (context) context->before_exit = (gr_hook){hook, user};
}

/* The program is in the middle of a call, and a front end holds its locks, so exit handlers are not safe to run.
 * No caller is left to take a failure, which is why this alone prints. */
static _Noreturn void end_process(gr_context *context, const gr_error *failure) {
    if (context->before_exit.call) context->before_exit.call(context->before_exit.user);
    if (failure) (void)fprintf(stderr, "goldrast: at the frame limit: %s\n", failure->message);
    (void)fflush(NULL);
    _Exit(failure ? 2 : 0);
}

/* `status` is that of the last present. */
static gr_status stop_at_limit(gr_context *context, gr_status status) {
    if (context->writer) status = gr_writer_end(context->writer, status);
    free(context->frames_dir);
    context->frames_dir = NULL;
    context->frame_limit = 0;
    const gr_error *earlier = context->frame_failure.status != GR_OK ? &context->frame_failure : NULL;
    if (!context->on_frame_limit.call) end_process(context, status != GR_OK ? &context->error : earlier);
    context->on_frame_limit.call(context->on_frame_limit.user);
    return status;
}

gr_status gr_present(gr_context *context, gr_texture texture) {
    if (!context) return GR_ERR_INVALID;
    const gr_object *object = NULL;
    GR_TRY(gr_texture_find(context, texture, 0, "present", &object));
    uint32_t frame = context->frame++;
    gr_status status = gr_submit(context, &(gr_command){.kind = GR_COMMAND_PRESENT, .object = texture.id});
    if (context->frames_dir && frame % context->frames_every == 0) {
        if (status == GR_OK) status = write_frame(context, texture, &object->texture, frame);
        if (status != GR_OK && context->frame_failure.status == GR_OK) context->frame_failure = context->error;
    }
    return context->frame_limit && context->frame == context->frame_limit ? stop_at_limit(context, status) : status;
}
