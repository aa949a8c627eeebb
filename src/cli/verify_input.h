/* Verifying one input. Threads may do so at once, each with a worker of its own. */
#ifndef GR_CLI_VERIFY_INPUT_H
#define GR_CLI_VERIFY_INPUT_H

#include "cli/check_suite.h"

#include <goldrast/verify.h>

enum { GR_VERIFY_PATH_BYTES = 8192 };

typedef struct gr_verify_options {
    gr_input_request request;             /* its frame */
    const struct gr_scene_options *scene; /* for each input that is not a capture */
    gr_sink_kind sink;                    /* used if there is no image */
    bool flip, ignore_alpha, picture_only, wants_images;
} gr_verify_options;

typedef struct gr_verified {
    gr_verification result;
    uint32_t frame;
    bool unfinished;
    const char *capture; /* the input, or else `recording` */
    char *recording;     /* a temporary capture of a shape or scene */
} gr_verified;

/* `image` is a file, or NULL for the sink. Close the result even after a failure, when it says whether that was a
 * refusal. Closing frees its files and images, and leaves its numbers. */
gr_status gr_verify_input(gr_worker *worker, const gr_verify_options *options, const char *path, const char *image,
                          gr_verified *verified, gr_error *error);
void gr_verified_close(gr_verified *verified);

/* Finds STEM.png, or the same with the extension of another format that can be read. */
gr_status gr_verify_find_image(const char *stem, char path[GR_VERIFY_PATH_BYTES], gr_error *error);

#endif
