/* Plays one scene on one renderer in this process, and times its frames. The Windows program has this part too. */
#ifndef BENCH_PLAYER_H
#define BENCH_PLAYER_H

#include "renderer.h"

enum { MAX_PICTURE_PIXELS = 1 << 25, GROWTH = 10 };

/* The last frame. */
typedef struct picture {
    char description[DESCRIPTION_SIZE]; /* of the renderer */
    double peak_mib;                    /* of resident memory, before the renderer is closed */
    uint32_t width, height;
    _Alignas(64) uint8_t pixels[]; /* BGRA8 */
} picture;

/* Pages that are never touched cost nothing. */
#define PICTURE_BYTES (sizeof(picture) + (size_t)MAX_PICTURE_PIXELS * 4)

typedef struct workload {
    bool more_draws, more_pixels; /* GROWTH times the scene's */
    uint32_t repeats;             /* further frames that are timed with each one */
} workload;

typedef struct player {
    const scene_recipe *recipe;
    const renderer *renderer;
    uint32_t threads;
    workload workload;
    picture *picture; /* PICTURE_BYTES of the caller's */
    /* The rest starts as zero. */
    scene scene;
    void *opened;
} player;

/* Milliseconds from the clear to the end of the read-back. The first call also counts opening the renderer. */
double player_frame(player *p, uint32_t frame);

/* The picture is complete after this. */
void player_close(player *p);

/* Answers each uint32_t frame number from `input` with a double time on `output`, until END_OF_FRAMES. Then closes. */
#define END_OF_FRAMES UINT32_MAX
void player_serve(player *p, int input, int output);

#endif
