/* Times one scene on goldrast and on its peer, and compares their pictures. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "renderer.h"

enum { MAX_RENDERERS = 2, MAX_FRAMES = 100000 };

typedef struct settings {
    const renderer *renderers[MAX_RENDERERS]; /* a lone renderer runs in this process */
    uint32_t renderer_count, frames, threads;
    const char *picture_folder; /* NULL: none */
    bool records;
} settings;

typedef struct timing {
    char description[DESCRIPTION_SIZE];
    double median_ms, best_ms, peak_mib;
} timing;

typedef struct measurement {
    timing timings[MAX_RENDERERS];
    /* With two renderers, of their last frames: */
    double mean_difference; /* for each channel, in steps of 1/255 */
    double far_share;       /* of pixels with a channel more than FAR_DIFFERENCE apart */
} measurement;

enum { FAR_DIFFERENCE = 16 };

measurement measure(const scene_recipe *recipe, const settings *s);

/* Draws the scene's first frame with each renderer, and leaves the pictures and goldrast's capture in the folder. */
void record(const scene_recipe *recipe, const settings *s);

#endif
