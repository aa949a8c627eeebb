#include "cli/verify_input.h"
#include "cli/sh_scene.h"
#include "cli/walk.h"

#include <errno.h>
#include <goldrast/compare.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

gr_status gr_verify_find_image(const char *stem, char path[GR_VERIFY_PATH_BYTES], gr_error *error) {
    static const char *const extensions[] = {"png", "bmp", "tga", "raw", "bgra", "PNG", "BMP", "TGA"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        snprintf(path, GR_VERIFY_PATH_BYTES, "%s.%s", stem, extensions[i]);
        if (gr_files_is_regular(path)) return GR_OK;
    }
    return gr_input_fail(error, GR_ERR_IO, stem, "there is no .png, .bmp, .tga, .raw or .bgra image of this name");
}

static gr_status make_temporary(gr_verified *v, gr_error *error) {
    const char *folder = getenv("TMPDIR");
    v->recording = gr_files_join(folder && *folder ? folder : "/tmp", "goldrast-XXXXXX");
    int file = v->recording ? mkstemp(v->recording) : -1;
    if (file >= 0 && close(file) == 0) return GR_OK;
    gr_status status = gr_input_fail(error, GR_ERR_IO, v->capture, "cannot make a temporary file: %s", strerror(errno));
    free(v->recording);
    v->recording = NULL;
    return status;
}

/* Only a new context can be recorded. */
static gr_status record_shapes(const gr_worker *worker, const gr_input_request *request, gr_verified *v,
                               gr_error *error) {
    gr_context *context = NULL;
    gr_input_picture picture = {.frame = 0};
    gr_status status = make_temporary(v, error);
    if (status == GR_OK)
        status =
            gr_context_create(&(gr_context_desc){.threads = worker->threads, .sink = GR_SINK_CPU}, &context, error);
    if (status != GR_OK) return status;
    status = gr_capture_start(context, &(gr_capture_desc){.path = v->recording});
    if (status != GR_OK) gr_input_fail(error, status, v->capture, "%s", gr_context_message(context));
    if (status == GR_OK) status = gr_input_render(context, v->capture, request, &picture, error);
    gr_context_destroy(context);
    free(picture.image.pixels);
    if (picture.failures) return gr_input_fail(error, GR_ERR_INVALID, v->capture, "some shapes could not be drawn");
    v->capture = v->recording;
    return status;
}

static gr_status note_size(gr_walk *walk, const gr_step *step) {
    gr_step *present = walk->user;
    walk->stop = step->kind == GR_STEP_PRESENT && step->frame == present->frame;
    if (walk->stop) *present = *step;
    return GR_OK;
}

/* A raw dump has the size of the frame. */
static gr_status read_image(gr_context *cpu, const gr_verified *v, const char *path, gr_image *image, gr_error *error) {
    if (!gr_files_has_extension(path, ".raw") && !gr_files_has_extension(path, ".bgra"))
        return gr_image_read(path, image, error);
    gr_step present = {.frame = v->frame};
    gr_walk walk = {
        .context = cpu, .path = v->capture, .error = error, .skims = true, .visit = note_size, .user = &present};
    gr_status status = gr_walk_run(&walk);
    return status == GR_OK ? gr_image_read_raw(path, present.texture.width, present.texture.height, image, error)
                           : status;
}

static void flip(gr_image *image) {
    size_t size = gr_format_row_bytes(image->format, image->width);
    for (uint32_t y = 0; y < image->height / 2; y++) {
        uint8_t *top = (uint8_t *)image->pixels + y * size;
        uint8_t *bottom = (uint8_t *)image->pixels + (image->height - 1 - y) * size;
        for (size_t i = 0; i < size; i++) {
            uint8_t kept = top[i];
            top[i] = bottom[i], bottom[i] = kept;
        }
    }
}

/* A message about a recording is put as one about its input. */
static gr_status name_input(gr_status status, const gr_verified *v, const char *path, gr_error *error) {
    size_t length = v->recording ? strlen(v->recording) : 0;
    if (status == GR_OK || !length || strncmp(error->message, v->recording, length) != 0) return status;
    gr_error given = *error;
    return gr_input_fail(error, status, path, "%s", given.message + length + strspn(given.message + length, ": "));
}

gr_status gr_verify_input(gr_worker *worker, const gr_verify_options *options, const char *path, const char *image,
                          gr_verified *v, gr_error *error) {
    *v = (gr_verified){.capture = path};
    gr_context *cpu = NULL;
    gr_status status = gr_worker_context(worker, GR_SINK_CPU, &cpu, error);
    if (status != GR_OK) return status;
    gr_input_request shapes = {.frame = options->request.frame, .scene = options->scene};
    if (gr_scene_accepts(path, options->scene))
        status = record_shapes(worker, &shapes, v, error);
    else
        status = gr_walk_find(cpu, path, &options->request, &v->frame, &v->unfinished, error);

    gr_image given = {0};
    gr_verify_desc desc = {.path = v->capture,
                           .frame = v->frame,
                           .image = image ? &given : NULL,
                           .ignore_alpha = options->ignore_alpha,
                           .picture_only = options->picture_only,
                           .wants_images = options->wants_images};
    if (status == GR_OK)
        status = image ? read_image(cpu, v, image, &given, error)
                       : gr_worker_context(worker, options->sink, &desc.subject, error);
    if (status == GR_OK) status = gr_worker_context(worker, GR_SINK_RANGE, &desc.ranges, error);
    if (status == GR_OK && options->flip) flip(&given);
    if (status == GR_OK) status = gr_verify(&desc, &v->result, error);
    gr_image_free(&given);
    return name_input(status, v, path, error);
}

void gr_verified_close(gr_verified *verified) {
    gr_verification_free(&verified->result);
    if (verified->recording) remove(verified->recording);
    free(verified->recording);
    verified->capture = verified->recording = NULL;
}
