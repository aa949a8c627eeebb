/* Numbered random scenes over the whole public API. A number gives the same commands with every compiler and CPU,
 * so its hash must be the same too. Nothing here needs Criterion or libm. */
#ifndef TESTS_SUPPORT_SCENE_H
#define TESTS_SUPPORT_SCENE_H

#include <goldrast/goldrast.h>
#include <stdio.h>

enum { SCENE_MAX_STEPS = 64 };

typedef struct scene_options {
    gr_isa isa;
    uint32_t threads;
    gr_sink_kind sink;
    uint64_t skipped_steps; /* bit N: step N is made up as usual, but not given to the context */
    bool skip_draws;
    FILE *trace; /* NULL: none; gets a line for each texture, step and result */
    /* Called with the first level and layer of each texture at the end. Texture 0 is the main colour target. */
    void (*on_picture)(void *user, uint32_t texture, const gr_image *image);
    /* Called with every level that is hashed, as `slices` pictures one after another. */
    void (*on_level)(void *user, gr_context *context, const gr_region *region, const gr_image *image, uint32_t slices);
    /* Called just before and just after each call on the context. */
    void (*around_call)(void *user, bool before);
    void *user;
} scene_options;

/* The kinds of input that machines are most apt to disagree on. */
typedef enum scene_hazard {
    HAZARD_NAN,        /* in a float attribute */
    HAZARD_INFINITY,   /* likewise */
    HAZARD_DENORMAL,   /* likewise */
    HAZARD_HUGE,       /* a finite coordinate of 2^20 or more */
    HAZARD_DEGENERATE, /* two vertices running at one place, or one with a w of 0 */
    HAZARD_FEEDBACK,   /* a shader looks up a target of its own draw */
    HAZARD_ATOMIC,     /* on memory that invocations share */
    HAZARD_COUNT,
} scene_hazard;

typedef struct scene_result {
    uint64_t hash; /* of every texture that can have changed, every storage buffer and every query */
    uint32_t step_count;
    uint32_t hazards[HAZARD_COUNT]; /* how many draws and dispatches have each */
    gr_error error;                 /* the first call that failed; a scene makes only valid ones */
} scene_result;

scene_result scene_run(uint32_t number, const scene_options *options);

/* For a scene that hashes differently under `a` and `b`: steps that can be skipped with a difference still left. */
uint64_t scene_reduce(uint32_t number, scene_options a, scene_options b);

#endif
