/* Each request for memory, a thread or a stream is refused in turn. Every frame must then either report the shortage or
 * be right; a frame that reported it must be right when it is tried again; and nothing may be left at the end. */
#include "heap.h"
#include "play.h"
#include "scratch.h"
#include "support/scene.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 2 };

/* The short form has one, and tries it again after a failure. */
static uint32_t frame_count(void) { return is_whole_run() ? FRAMES : 1; }

typedef struct trial {
    play play; /* before it is opened */
    bool recorded;
    uint64_t hashes[FRAMES], replayed[FRAMES];
    uint32_t turn;
    heap_shortage kind;
} trial;

static const char *const kind_names[] = {"", " and the rest", " of helper threads"};

#define EXPECT(t, condition, format, ...)                                                                              \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            cr_expect_fail("%s, %u threads, refusing request %u%s: " format, (t)->play.script->name,                   \
                           (t)->play.threads, (t)->turn, kind_names[(t)->kind], __VA_ARGS__);                          \
    } while (0)

static bool names_a_shortage(const char *message) { return strstr(message, "memory") || strstr(message, "thread"); }

static void play_through(play p, uint64_t hashes[FRAMES]) {
    play_open(&p);
    for (uint32_t i = 0; i < frame_count() && !p.errors && play_frame(&p, i); i++) hashes[i] = p.hash;
    play_close(&p);
    if (p.errors) cr_assert_fail("%s, with nothing refused: %s", p.script->name, p.message);
}

static void replay_capture(uint64_t hashes[FRAMES]) {
    scratch_capture(false);
    play_through((play){&replay_script, 1, .path = scratch_find("*.grc")}, hashes);
}

static void prepare(const trial *t) {
    if (t->play.script != &replay_script) scratch_empty();
    scratch_capture(t->recorded);
}

/* Gives whether later frames can be drawn. */
static bool judge_frame(const trial *t, play *p, uint32_t number) {
    if (!play_frame(p, number)) {
        /* The failure of a capture lasts. */
        if (t->recorded || p->script->stops_at_errors) return false;
        heap_relent();
        play again = *p;
        p->errors = 0;
        /* A lasting shortage can also fail work that was put off after the frame's last read. The next one tells. */
        bool recovered = play_frame(p, number) || (t->kind == HEAP_LASTING && play_frame(p, number));
        EXPECT(t, recovered, "after \"%s\", frame %u fails again: %s", again.message, number, p->message);
        again.hash = p->hash;
        *p = again;
        if (!recovered) return false;
    }
    EXPECT(t, p->hash == t->hashes[number], "frame %u is wrong, after \"%s\"", number, p->message);
    return true;
}

/* Gives whether the play came to the request. */
static bool try_turn(const trial *t) {
    prepare(t);
    int64_t held = heap_held().things;
    play p = t->play;
    heap_refuse_after(t->turn, t->kind);
    bool going = play_open(&p);
    for (uint32_t i = 0; i < frame_count() && going; i++) going = judge_frame(t, &p, i);
    play_close(&p);
    heap_relent();
    EXPECT(t, heap_held().things == held, "%d things leak, after \"%s\"", (int)(heap_held().things - held), p.message);
    EXPECT(t, !p.errors || (names_a_shortage(p.message) && !p.blames_caller), "the wrong report or code: \"%s\"",
           p.message);
    if (t->recorded && !p.errors) {
        uint64_t replayed[FRAMES] = {0};
        replay_capture(replayed);
        EXPECT(t, !memcmp(replayed, t->replayed, sizeof replayed), "%s", "the capture is wrong");
    }
    return heap_has_refused();
}

static void try_every_turn(trial *t) {
    char threads[12];
    (void)snprintf(threads, sizeof threads, "%u", t->play.threads);
    cr_assert_eq(setenv("GOLDRAST_THREADS", threads, 1), 0); /* NVN has no other way to ask */
    prepare(t);
    play_through(t->play, t->hashes);
    cr_assert_neq(t->hashes[0], t->hashes[1], "frames must differ, and hash something");
    if (t->recorded) replay_capture(t->replayed);
    /* On a busy machine, helper threads may miss a pass. */
    for (uint32_t misses = 0; misses < (t->kind == HEAP_HELPERS && !t->turn ? 100 : 1);) {
        bool reached = try_turn(t);
        t->turn += reached;
        misses = reached ? 0 : misses + 1;
    }
    cr_assert_gt(t->turn, t->kind == HEAP_HELPERS ? 0 : 20, "the requests are not being seen");
    cr_log_info("%s, %u threads: %u requests%s", t->play.script->name, t->play.threads, t->turn, kind_names[t->kind]);
}

static void try_play(play p, bool recorded) {
    try_every_turn(&(trial){p, recorded});
    if (!is_whole_run()) return;
    try_every_turn(&(trial){p, recorded, .kind = HEAP_LASTING});
    p.threads = p.threads == 1 ? 4 : 1;
    try_every_turn(&(trial){p, recorded});
    try_every_turn(&(trial){p, recorded, .kind = HEAP_LASTING});
}

static void try_replay(play recorded) {
    uint64_t hashes[FRAMES];
    scratch_capture(true);
    play_through(recorded, hashes);
    char path[256];
    (void)snprintf(path, sizeof path, "%s", scratch_find("*.grc"));
    try_play((play){&replay_script, 1, .path = path}, false);
    scratch_empty();
}

static void start(void) {
    heap_tune();
    heap_watch_arenas(is_whole_run());
    scratch_make();
}

TestSuite(shortage, .init = start, .fini = scratch_remove);

Test(shortage, d3d9_fixed) { try_play((play){&d3d9_fixed_script, 1}, false); }
Test(shortage, helper_threads) { try_every_turn(&(trial){{&d3d9_crowd_script, 4}, .kind = HEAP_HELPERS}); }
Test(shortage, d3d9_shaders) { try_play((play){&d3d9_shaders_script, 1}, false); }
Test(shortage, guest) { try_play((play){&guest_script, 1}, false); }
Test(shortage, sh) { try_play((play){&sh_script, 1}, false); }
Test(shortage, nvn) { try_play((play){&nvn_script, 1}, false); }
Test(shortage, files) { try_play((play){&files_script, 1, .path = scratch_folder()}, false); }

Test(shortage, d3d9_crowd) {
    heap_watch_arenas(false); /* hundreds of draws use them alike */
    try_play((play){&d3d9_crowd_script, 4, .brief = true}, false);
}

static const script *const front_ends[] = {&d3d9_fixed_script, &sh_script, &nvn_script};

Test(shortage, recording) {
    for (size_t i = 0; i < 3; i++) try_play((play){front_ends[i], 1, .brief = !is_whole_run()}, true);
}

Test(shortage, replaying) {
    for (size_t i = 0; i < 3; i++) try_replay((play){front_ends[i], 1, .brief = !is_whole_run()});
}

static void only_in_calls(void *user, bool before) {
    (void)user;
    heap_pause(!before);
}

/* The random scenes reach all of the core's state. */
static void try_random_scene(uint32_t number, uint32_t threads) {
    scene_options options = {.threads = threads, .around_call = only_in_calls};
    uint64_t expected = scene_run(number, &options).hash;
    int64_t held = heap_held().things;
    /* A few make thousands of like requests, so later turns are sampled. */
    for (uint32_t turn = 0;; turn += turn < 700 ? 1 : turn / 50) {
        heap_refuse_after(turn, HEAP_ONCE);
        scene_result result = scene_run(number, &options);
        heap_relent();
        bool is_fair = result.error.status ? result.error.status == GR_ERR_MEMORY : result.hash == expected;
        if (!is_fair || heap_held().things != held)
            cr_assert_fail("scene %u, refusing request %u: %d things leak, after \"%s\"", number, turn,
                           (int)(heap_held().things - held), result.error.message);
        if (heap_has_refused()) continue;
        cr_log_info("scene %u, %u threads: %u requests", number, threads, turn);
        return;
    }
}

Test(shortage, random_scenes) {
    for (uint32_t number = 0; number < (is_whole_run() ? 20 : 1); number++)
        try_random_scene(number, 1 + number % 2 * 3);
}
