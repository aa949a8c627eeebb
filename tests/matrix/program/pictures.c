#include "pictures.h"

#include "base/error.h"

#include <goldrast/goldrast.h>
#include <stdio.h>
#include <stdlib.h>

gr_status print_hash(const gr_image *image, const char *name, gr_error *error) {
    gr_hash hash;
    GR_TRY(gr_image_hash(image, &hash, error));
    printf("%s  %s\n", hash.text, name);
    return GR_OK;
}

/* A capture may present several frames, and the last is its golden. */
static gr_status replay_frames(gr_context *context, gr_replay *replay, gr_image *image) {
    for (;;) {
        gr_step *step = NULL;
        GR_TRY(gr_replay_frame(replay, &step));
        if (step->kind == GR_STEP_END) return GR_OK;
        free(image->pixels);
        *image =
            (gr_image){.width = step->texture.width, .height = step->texture.height, .format = step->texture.format};
        image->pixels = calloc(image->height, gr_format_row_bytes(image->format, image->width));
        GR_TRY(gr_texture_read(context, &(gr_region){.texture = step->presented}, image->pixels, (gr_pitch){0}));
    }
}

gr_status print_capture(const char *path, gr_error *error) {
    gr_context *context = NULL;
    gr_replay *replay = NULL;
    gr_image image = {0};
    GR_TRY(gr_context_create(&(gr_context_desc){0}, &context, error));
    gr_status status = gr_replay_open(context, path, &replay);
    if (status == GR_OK) status = replay_frames(context, replay, &image);
    if (status == GR_OK)
        status = print_hash(&image, path, error);
    else
        gr_error_set(error, status, "%s", gr_context_message(context));
    free(image.pixels);
    gr_replay_close(replay);
    gr_context_destroy(context);
    return status;
}
