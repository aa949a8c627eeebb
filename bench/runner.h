/* Runs one scene on one renderer, a frame at a time. In a process of its own, it has a true first frame and its own
 * peak memory. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "opengl.h"
#include "player.h"

#include <sys/types.h>

/* Who draws, and how. */
typedef struct entrant {
    const char *name;
    uint32_t threads;
    const char *isa; /* goldrast's; NULL: as the environment says */
    bool opengl;
    opengl_driver driver;
    const char *wine; /* the folder of bench.exe and goldrast's d3d9.dll, to run those under Wine; an absolute path */
    bool wined3d;     /* with Wine's own d3d9.dll instead */
    workload workload;
} entrant;

typedef struct runner {
    entrant entrant;
    const scene_recipe *recipe;
    bool in_process;
    /* The rest starts as zero. */
    picture *picture; /* shared with the runner's process */
    player player;
    pid_t child;
    int to_child, from_child;
} runner;

void runner_start(runner *r);

/* As player_frame. */
double runner_frame(runner *r, uint32_t frame);

/* The picture is complete after this, and stays until runner_release. */
void runner_stop(runner *r);
void runner_release(runner *r);

#endif
