#include "cli/input.h"
#include "cli/input_capture.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct input_kind {
    const char *extension;
    gr_status (*render)(gr_context *context, const char *path, const gr_input_request *request,
                        gr_input_picture *picture, gr_error *error);
    gr_status (*render_all)(gr_context *context, const char *path, gr_input_plane plane, gr_input_visit *visit,
                            void *user, bool *unfinished, gr_error *error);
} input_kind;

static const input_kind kinds[] = {{".grc", gr_capture_render, gr_capture_render_all}};

static bool is_named_as(const char *path, const input_kind *kind) {
    size_t length = strlen(path), tail = strlen(kind->extension);
    return length > tail && strcasecmp(path + length - tail, kind->extension) == 0;
}

static const input_kind *kind_of(const char *path) {
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (is_named_as(path, &kinds[i])) return &kinds[i];
    return &kinds[0];
}

bool gr_is_input(const char *path) { return is_named_as(path, kind_of(path)); }

gr_status gr_input_render(gr_context *context, const char *path, const gr_input_request *request,
                          gr_input_picture *picture, gr_error *error) {
    return kind_of(path)->render(context, path, request ? request : &(gr_input_request){0}, picture, error);
}

gr_status gr_input_render_all(gr_context *context, const char *path, gr_input_plane plane, gr_input_visit *visit,
                              void *user, bool *unfinished, gr_error *error) {
    return kind_of(path)->render_all(context, path, plane, visit, user, unfinished, error);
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
