/* Which scenes the tests run. GOLDRAST_SCENE=N replays one, and GOLDRAST_SCENES=N sets how many there are. */
#ifndef TESTS_SCENES_RANGE_H
#define TESTS_SCENES_RANGE_H

#include "support/scene.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { DEFAULT_SCENE_COUNT = 2000 };

typedef struct scene_range {
    uint32_t first, end;
} scene_range;

static inline uint32_t number_in(const char *variable, uint32_t otherwise) {
    const char *text = getenv(variable);
    if (!text || !*text) return otherwise;
    char *end = NULL;
    unsigned long value = strtoul(text, &end, 10);
    cr_assert(!*end && value < UINT32_MAX, "%s is \"%s\"; use a number", variable, text);
    return (uint32_t)value;
}

/* One `divisor`th of them, rounded up. */
static inline scene_range scenes_to_run(uint32_t divisor) {
    uint32_t only = number_in("GOLDRAST_SCENE", UINT32_MAX);
    if (only != UINT32_MAX) return (scene_range){only, only + 1};
    return (scene_range){0, (number_in("GOLDRAST_SCENES", DEFAULT_SCENE_COUNT) + divisor - 1) / divisor};
}

static inline uint64_t hash_of_scene(uint32_t number, const scene_options *options) {
    scene_result result = scene_run(number, options);
    if (result.error.status != GR_OK)
        cr_assert_fail("scene %u on %s: %s", number, gr_isa_name(options->isa), result.error.message);
    return result.hash;
}

#endif
