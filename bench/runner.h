/* Runs one scene on one renderer, a frame at a time. In a process of its own, it has a true first frame and its own
 * peak memory. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "opengl.h"
#include "renderer.h"

#include <sys/types.h>

enum { MAX_PICTURE_PIXELS = 1 << 25, GROWTH = 10 };

/* Who draws, and how. */
typedef struct entrant {
    const char *name;
    uint32_t threads;
    const char *isa; /* goldrast's; NULL: as the environment says */
    bool opengl;
    opengl_driver driver;
    bool more_draws, more_pixels; /* GROWTH times the scene's */
    uint32_t repeats;             /* further frames that are timed with each one */
} entrant;

/* The last frame. This memory is shared with the runner's process. */
typedef struct picture {
    char description[DESCRIPTION_SIZE]; /* of the renderer */
    double peak_mib;                    /* of resident memory, before the renderer is closed */
    uint32_t width, height;
    _Alignas(64) uint8_t pixels[]; /* BGRA8 */
} picture;

typedef struct runner {
    entrant entrant;
    const scene_recipe *recipe;
    bool in_process;
    /* The rest starts as zero. */
    const renderer *renderer;
    picture *picture;
    scene scene;
    void *opened;
    pid_t child;
    int socket;
} runner;

void runner_start(runner *r);

/* Milliseconds from the clear to the end of the read-back. The first call also counts opening the renderer. */
double runner_frame(runner *r, uint32_t frame);

/* The picture is complete after this, and stays until runner_release. */
void runner_stop(runner *r);
void runner_release(runner *r);

#endif
