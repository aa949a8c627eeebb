#include "film.h"
#include "support/polygon_scene.h"
#include "support/scene.h"

#include <stdlib.h>

TestSuite(replay, .init = enter_folder, .fini = leave_folder);

enum { SCENES = 200, MAX_TEXTURES = 1024 };

typedef struct pictures {
    gr_hash hashes[MAX_TEXTURES];
    uint32_t count;
} pictures;

static void keep_picture(void *user, uint32_t texture, const gr_image *image) {
    (void)texture;
    pictures *live = user;
    if (gr_image_hash(image, &live->hashes[live->count], NULL) == GR_OK) live->count++;
}

/* How many of the live pictures the replay's textures have, in the order of their making. */
static uint32_t count_matches(gr_context *context, const char *path, const pictures *live) {
    gr_texture textures[MAX_TEXTURES];
    uint32_t count = 0, matches = 0;
    gr_replay *replay = NULL;
    gr_step *step = NULL;
    RIG_ASSERT(gr_replay_open(context, path, &replay) == GR_OK, "%s", gr_context_message(context));
    do {
        RIG_ASSERT(gr_replay_next(replay, &step) == GR_OK && gr_replay_run(replay) == GR_OK, "%s",
                   gr_context_message(context));
        if (step->kind == GR_STEP_CREATE_TEXTURE) textures[count++].id = step->object;
    } while (step->kind != GR_STEP_END);
    for (uint32_t i = 0; i < count && matches < live->count; i++) {
        gr_texture_desc desc;
        if (gr_replay_texture(replay, textures[i], &desc) != GR_OK) continue;
        matches += strcmp(hash_texture(context, textures[i], &desc).text, live->hashes[matches].text) == 0;
    }
    gr_replay_close(replay);
    return matches;
}

Test(replay, random_scenes_give_the_live_pixels) {
    gr_context *context = new_context();
    setenv("GOLDRAST_CAPTURE", "scene.grc", 1);
    char path[32] = "scene.grc";
    for (uint32_t number = 1; number <= SCENES; number++) {
        pictures live = {0};
        scene_result result =
            scene_run(number, &(scene_options){.threads = 1, .on_picture = keep_picture, .user = &live});
        RIG_ASSERT(result.error.status == GR_OK && live.count, "%s", result.error.message);
        if (number > 1) (void)snprintf(path, sizeof path, "scene.%u.grc", number);
        RIG_ASSERT(count_matches(context, path, &live) == live.count, "scene %u differs", number);
    }
    gr_context_destroy(context);
}

Test(replay, polygon_scenes_give_the_live_pixels) {
    enum { FRAMES = 16, FIRST_SEED = 3 };
    gr_hash live[FRAMES];
    gr_context *context = new_context();
    cr_assert_eq(gr_capture_start(context, &(gr_capture_desc){.path = "polygons.grc"}), GR_OK);
    for (uint32_t i = 0; i < FRAMES; i++) live[i] = polygon_scene(context, FIRST_SEED + i);
    gr_context_destroy(context);
    context = new_context();
    film seen = film_replay(context, "polygons.grc");
    gr_context_destroy(context);
    cr_assert_eq(seen.count, FRAMES, "%s", seen.error.message);
    for (uint32_t i = 0; i < FRAMES; i++) cr_assert_str_eq(seen.frames[i].text, live[i].text);
}

static void expect_frames(const char *path, const film *live, uint32_t first, uint32_t count) {
    gr_context *context = new_context();
    film seen = film_replay(context, path);
    gr_context_destroy(context);
    cr_assert(seen.error.status == GR_OK && !seen.unfinished, "%s", seen.error.message);
    cr_assert_eq(seen.count, count);
    for (uint32_t i = first; i < first + count; i++) cr_expect_str_eq(seen.frames[i].text, live->frames[i].text);
}

Test(replay, every_range_gives_the_live_frames) {
    for (uint32_t first = 0; first < 8; first++) {
        film live = film_record(&(gr_capture_desc){.path = "a.grc", .first_frame = first, .frame_count = 3}, 12);
        cr_assert_str_neq(live.frames[1].text, live.frames[11].text);
        expect_frames("a.grc", &live, first, 3);
    }
}

Test(replay, skipped_frames_take_no_room) {
    film live = film_record(&(gr_capture_desc){.path = "a.grc", .first_frame = 60, .frame_count = 0}, 62);
    film early = film_record(&(gr_capture_desc){.path = "b.grc", .first_frame = 1, .frame_count = 0}, 2);
    cr_expect_lt(live.sizes[60], early.sizes[1] + 2 * 4 * 32 * 32 * 4, "at most the targets' samples are added");
    expect_frames("a.grc", &live, 60, 2);
}

Test(replay, the_environment_gives_a_range) {
    setenv("GOLDRAST_CAPTURE", "a.grc", 1);
    setenv("GOLDRAST_CAPTURE_FRAMES", "2-4", 1);
    film first = film_record(NULL, 8);
    setenv("GOLDRAST_CAPTURE_FRAMES", "5-", 1);
    film second = film_record(NULL, 7);
    static const char *const bad[] = {"4-2", "-3", "x", "1-2x", "99999999999"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        gr_context *context = NULL;
        gr_error error;
        setenv("GOLDRAST_CAPTURE_FRAMES", bad[i], 1);
        cr_expect_eq(gr_context_create(NULL, &context, &error), GR_ERR_INVALID);
        cr_expect(strstr(error.message, bad[i]));
    }
    unsetenv("GOLDRAST_CAPTURE");
    expect_frames("a.grc", &first, 2, 3);
    expect_frames("a.2.grc", &second, 5, 2);
}

Test(replay, steps_are_numbered_and_can_be_left_out) {
    film live = film_record(&(gr_capture_desc){.path = "a.grc"}, 3);
    gr_context *context = new_context();
    gr_replay *replay = NULL;
    gr_step *step = NULL;
    cr_assert_eq(gr_replay_open(context, "a.grc", &replay), GR_OK);
    const char *text = NULL;
    cr_assert(gr_replay_next(replay, &step) == GR_OK && gr_replay_disassemble(replay, &text) == GR_OK);
    cr_expect(step->stage == GR_STAGE_FRAGMENT && strcmp(step->label, "tint") == 0 && strstr(text, "mul"));
    gr_texture screen = {0};
    uint32_t frames = 0;
    cr_assert_eq(gr_replay_run(replay), GR_OK);
    while (gr_replay_next(replay, &step) == GR_OK && step->kind != GR_STEP_END) {
        if (step->kind != GR_STEP_DRAW) cr_assert_eq(gr_replay_run(replay), GR_OK);
        if (step->kind != GR_STEP_PRESENT) continue;
        screen = step->presented;
        cr_expect(step->frame == frames++ && step->draw_index == 1 && strcmp(step->label, "screen") == 0);
        cr_expect_str_eq(hash_texture(context, screen, &step->texture).text, live.frames[0].text, "it is still empty");
    }
    cr_expect_eq(frames, 3);
    gr_replay_close(replay);
    cr_expect_eq(gr_present(context, screen), GR_ERR_HANDLE);
    gr_context_destroy(context);
}

/* The file was written once and never changes: it shows that old captures still replay. */
Test(sample, version_1_replays) {
    gr_context *context = new_context();
    film seen = film_replay(context, "tests/capture/version_1.grc");
    cr_assert(seen.error.status == GR_OK && seen.count == 3, "%s", seen.error.message);
    cr_expect_str_eq(seen.frames[7].text, "1172aca0a92192109704f4b7a9ccaabe");
    gr_context_destroy(context);
}
