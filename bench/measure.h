/* Times one scene on several renderers, and compares their pictures. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "runner.h"

enum { MAX_ENTRANTS = 8, MAX_FRAMES = 100000, FAR_DIFFERENCE = 16 };

typedef struct contest {
    entrant entrants[MAX_ENTRANTS]; /* the rest are held against the first; a lone one runs in this process */
    uint32_t count, frames;
    const char *picture_folder; /* NULL: none */
} contest;

typedef struct timing {
    char description[DESCRIPTION_SIZE];
    double median_ms, best_ms, peak_mib;
    /* Of its last frame from the first entrant's, unless its scene has grown: */
    double mean_difference; /* for each channel, in steps of 1/255 */
    double far_share;       /* of pixels with a channel more than FAR_DIFFERENCE apart */
} timing;

typedef struct measurement {
    timing timings[MAX_ENTRANTS];
} measurement;

static inline void enter(contest *c, entrant e) { c->entrants[c->count++] = e; }

measurement measure(const scene_recipe *recipe, const contest *c);

/* Prints a line for each entrant. Returns whether the peers' pictures are near the first, and goldrast's equal to it.
 */
bool report(const scene_recipe *recipe, const contest *c, const measurement *m);
void report_heading(void);

/* Draws the scene's first frame with each entrant, and leaves the pictures and goldrast's capture in the folder. */
void record(const scene_recipe *recipe, const contest *c);

#endif
