/* Long runs hold no more memory late than early. Caches fill and empty, so it is the least that a stretch of frames
 * holds that must not rise at all: a leak raises that, and so does a cache with no bound. */
#include "heap.h"
#include "play.h"
#include "scratch.h"

#include <criterion/criterion.h>

enum {
    FRAMES = 10000,
    WARM_UP_PERCENT = 42, /* enough to fill a capture's window of 8,192 blobs */
    SLACK_BYTES = 4096, /* blocks vary a little in size; leaking the smallest in every tenth frame is more than this */
};

static void endure(const script *s) {
    uint32_t frames = is_whole_run() ? 5 * FRAMES : FRAMES;
    uint32_t warm_up = frames / 100 * WARM_UP_PERCENT, middle = (warm_up + frames) / 2;
    int64_t before = heap_held().bytes, least[2] = {INT64_MAX, INT64_MAX}, most[2] = {0};
    play p = {s, 1, .brief = true, .path = scratch_find("*.grc")};
    play_open(&p);
    for (uint32_t i = 0; i < frames && !p.errors && play_frame(&p, i); i++) {
        int64_t bytes = heap_held().bytes - before;
        bool late = i >= middle;
        if (bytes > most[late]) most[late] = bytes;
        if (bytes < least[late] && i >= warm_up) least[late] = bytes;
    }
    play_close(&p);
    cr_assert_eq(p.errors, 0, "%s: %s", s->name, p.message);
    cr_log_info("%s holds %lld to %lld bytes early, and %lld to %lld late", s->name, (long long)least[0],
                (long long)most[0], (long long)least[1], (long long)most[1]);
    cr_expect(least[0] > 0 && least[1] <= least[0] + SLACK_BYTES, "%s: the least rose by %lld bytes", s->name,
              (long long)(least[1] - least[0]));
    cr_expect(most[1] <= most[0] + most[0] / 50, "%s: the most rose by %lld bytes", s->name,
              (long long)(most[1] - most[0]));
}

/* The long form records every play. */
static void start(void) {
    heap_tune();
    scratch_make();
    scratch_capture(is_whole_run());
}

TestSuite(endurance, .init = start, .fini = scratch_remove);

Test(endurance, d3d9_fixed) { endure(&d3d9_fixed_script); }
Test(endurance, d3d9_shaders) { endure(&d3d9_shaders_script); }
Test(endurance, sh) { endure(&sh_script); }
Test(endurance, nvn) { endure(&nvn_script); }

Test(endurance, guest_recorded_and_replayed) {
    scratch_capture(true);
    endure(&guest_script);
    scratch_capture(false);
    endure(&replay_script);
}
