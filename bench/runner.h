/* Runs one scene on one renderer, a frame at a time. In a process of its own, it has a true first frame and its own
 * peak memory. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "renderer.h"

#include <sys/types.h>

enum { MAX_PICTURE_PIXELS = 3840 * 2160 };

/* The last frame. This memory is shared with the runner's process. */
typedef struct picture {
    char description[DESCRIPTION_SIZE]; /* of the renderer */
    uint32_t width, height;
    _Alignas(64) uint8_t pixels[]; /* BGRA8 */
} picture;

typedef struct runner {
    const renderer *renderer;
    const scene_recipe *recipe;
    uint32_t threads;
    bool in_process;
    /* The rest starts as zero. */
    picture *picture;
    scene scene;
    void *opened;
    pid_t child;
    int socket;
} runner;

void runner_start(runner *r);

/* Milliseconds from the clear to the end of the read-back. The first call also counts opening the renderer. */
double runner_frame(runner *r, uint32_t frame);

/* Returns the process's peak resident memory in MiB. The picture stays until runner_release. */
double runner_stop(runner *r);
void runner_release(runner *r);

#endif
