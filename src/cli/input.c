#include "cli/input.h"
#include "cli/files.h"
#include "cli/input_capture.h"
#include "cli/input_sh.h"
#include "cli/sh_scene.h"
#include "cli/sh_source.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct input_kind {
    const char *extension;
    gr_status (*render)(gr_context *context, const char *path, const gr_input_request *request,
                        gr_input_picture *picture, gr_error *error);
    gr_status (*render_all)(gr_context *context, const char *path, const gr_input_request *request,
                            gr_input_visit *visit, void *user, bool *unfinished, gr_error *error);
} input_kind;

enum { CAPTURE, SHAPE, SCENE, KIND_COUNT };

static const input_kind kinds[KIND_COUNT] = {
    [CAPTURE] = {".grc", gr_capture_render, gr_capture_render_all},
    [SHAPE] = {".sh", gr_input_sh_render, gr_input_sh_render_all},
    [SCENE] = {GR_SCENE_EXTENSION, gr_input_sh_render, gr_input_sh_render_all},
};

static const input_kind *kind_of(const char *path, const gr_input_request *request) {
    if (request && request->scene) return &kinds[SCENE];
    for (size_t i = 0; i < KIND_COUNT; i++)
        if (gr_files_has_extension(path, kinds[i].extension)) return &kinds[i];
    return &kinds[CAPTURE];
}

bool gr_is_input(const char *path) {
    const input_kind *kind = kind_of(path, NULL);
    return gr_files_has_extension(path, kind->extension) && (kind != &kinds[SHAPE] || !gr_source_is_script(path));
}

gr_status gr_input_render(gr_context *context, const char *path, const gr_input_request *request,
                          gr_input_picture *picture, gr_error *error) {
    return kind_of(path, request)->render(context, path, request ? request : &(gr_input_request){0}, picture, error);
}

gr_status gr_input_render_all(gr_context *context, const char *path, const gr_input_request *request,
                              gr_input_visit *visit, void *user, bool *unfinished, gr_error *error) {
    return kind_of(path, request)->render_all(context, path, request, visit, user, unfinished, error);
}

void gr_input_warn(const char *path, const char *message) {
    size_t length = strlen(path);
    if (strncmp(message, path, length) == 0 && strncmp(message + length, ": ", 2) == 0) message += length + 2;
    fprintf(stderr, "goldrast: warning: %s: %s\n", path, message);
}

gr_status gr_input_fail(gr_error *error, gr_status status, const char *path, const char *format, ...) {
    if (!error) return status;
    error->status = status;
    size_t used = (size_t)snprintf(error->message, sizeof error->message, "%.300s: ", path);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
    return status;
}
