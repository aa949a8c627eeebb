/* Inputs: the files that goldrast can render. Each kind is a row in input.c. Threads may use these functions at
 * once, each with a context of its own. */
#ifndef GR_CLI_INPUT_H
#define GR_CLI_INPUT_H

#include <goldrast/context.h>
#include <goldrast/image.h>

typedef enum gr_input_plane { GR_INPUT_COLOR, GR_INPUT_DEPTH_STENCIL } gr_input_plane;

/* All zeros asks for the last frame as it was presented. Frames, and the draws of a frame, count from 0. */
typedef struct gr_input_request {
    uint32_t frame, draw;
    bool has_frame;
    bool has_draw;        /* the target just after that draw */
    gr_input_plane plane; /* without `has_draw`, the depth buffer is the one last used with the presented target */
    const char *scope;    /* of a capture; NULL: none. Only the draws in it are made */
    const struct gr_scene_options *scene; /* makes the input a shape, scene file or sheet, whatever its name */
} gr_input_request;

typedef struct gr_input_picture {
    gr_image image; /* in the target's own format, tightly packed; the caller frees `pixels` */
    uint32_t frame;
    bool unfinished;   /* the input ends early, as when its program was killed; known only for the last frame */
    uint32_t failures; /* shapes that a contact sheet lacks, whose errors have been printed */
} gr_input_picture;

/* Judges by the name, except that a shell script is not a shape. A file that is named otherwise is rendered as a
 * capture. */
bool gr_is_input(const char *path);

/* `request` may be NULL. The context is left with no object of the input's, so it can be used again.
 * The message of a failure names the file, and then there is nothing to free. */
gr_status gr_input_render(gr_context *context, const char *path, const gr_input_request *request,
                          gr_input_picture *picture, gr_error *error);

/* The pixels last only for the call. A failure ends the rendering, and its message is in `error`. */
typedef gr_status gr_input_visit(void *user, const gr_input_picture *picture, gr_error *error);

/* Gives every frame in order, and says whether the input ends early. */
gr_status gr_input_render_all(gr_context *context, const char *path, const gr_input_request *request,
                              gr_input_visit *visit, void *user, bool *unfinished, gr_error *error);

/* Fills in `error` with "PATH: " and the message, and returns `status`. */
gr_status gr_input_fail(gr_error *error, gr_status status, const char *path, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Prints a warning about an input on the standard error. */
void gr_input_warn(const char *path, const char *message);

#endif
