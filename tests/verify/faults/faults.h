/* Faults that a port to a GPU API could have, as changes to the steps of a golden's capture. */
#ifndef TESTS_VERIFY_FAULTS_H
#define TESTS_VERIFY_FAULTS_H

#include <goldrast/goldrast.h>

typedef struct injection injection;

typedef struct fault {
    const char *name;
    gr_step_kind kind;
    bool (*inject)(injection *in, gr_step *step); /* false: the step is left out */
} fault;

enum { EVERY_STEP = -1 };

typedef struct seed {
    const fault *fault;
    const char *scene;
    int32_t at; /* which step of the fault's kind, from 0 */
} seed;

extern const seed seeds[];
extern const size_t seed_count;

/* The state of one seed. It has room for what a changed step points to. */
struct injection {
    const seed *seed;
    gr_context *subject;
    int32_t seen;                   /* steps of the fault's kind, in this replay */
    uint64_t first_step, last_step; /* that it was given */
    uint32_t triangle;              /* a small one of the draw; set if the fault is missing_triangle */
    bool failed;                    /* a command of its own did */
    gr_texture_binding textures[GR_MAX_TEXTURES];
    gr_rect rect;
    uint8_t bytes[1 << 16];
};

/* For gr_verify_desc; `user` is an injection. */
bool inject(void *user, gr_context *subject, uint64_t index, gr_step *step);

extern const fault half_pixel_shift, wrong_fill_rule, mip_bias_up, mip_bias_down, no_srgb_decoding, no_srgb_encoding,
    swapped_blend_factors, tint, missing_triangle, nearest_filter, no_trilinear, wrong_address_mode, wrong_culling,
    no_depth_write, no_depth_bias, wrong_depth_range, wrong_stencil_reference, no_clip_planes, wrong_provoking_vertex,
    missing_instance, scissor_off_by_one, no_alpha_test, nearest_blit, polygons_shifted, nvn_block_height,
    nvn_d16_clear, nvn_unwritten_inputs, nvn_stale_alias;

#endif
