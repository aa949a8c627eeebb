/* Measures what the project's targets of speed and memory are about, and says which are met. */
#ifndef BENCH_TARGETS_H
#define BENCH_TARGETS_H

#include "measure.h"

typedef enum row {
    ROW_STEADY,
    ROW_AVX2,
    ROW_FIRST,
    ROW_WINE,
    ROW_CORES,
    ROW_MEMORY,
    ROW_GROWTH,
    ROW_TINY,
    ROW_COUNT
} row;

typedef struct settings {
    uint32_t rows;   /* a bit for each */
    uint64_t scenes; /* a bit for each of scene_recipes */
    uint32_t frames, threads;
    const char *mesa, *wine, *picture_folder; /* NULL: none */
    const char *without_wine;                 /* why `wine` is NULL */
    bool without_system_mesa;
} settings;

/* Adds the system's llvmpipe, and the other Mesa's if there is one. */
void enter_peers(contest *c, const settings *s, uint32_t threads);

/* Prints each measurement, and then the table of targets. Returns whether all pictures agreed. */
bool measure_targets(const settings *s);

#endif
