/* Replaying a capture; and PNG files with their comparison and goldens. */
#include "play.h"

#include <goldrast/capture.h>
#include <goldrast/compare.h>
#include <goldrast/goldens.h>
#include <stdio.h>

typedef struct state {
    gr_context *context;
    gr_replay *replay;
    gr_error error;
} state;

#define CALL(function, ...) play_status(p, function(__VA_ARGS__, &s->error), &s->error)

static void close_context(play *p) {
    state *s = p->state;
    gr_replay_close(s->replay);
    gr_context_destroy(s->context);
}

static void open_replay(play *p) {
    state *s = p->state;
    if (CALL(gr_context_create, &(gr_context_desc){.threads = p->threads}, &s->context))
        play_call(p, gr_replay_open(s->context, p->path, &s->replay), s->context);
}

static void replay_frame(play *p, uint32_t number) {
    (void)number;
    state *s = p->state;
    gr_step *step;
    if (play_call(p, gr_replay_frame(s->replay, &step), s->context) &&
        play_check(p, step->kind == GR_STEP_PRESENT, "the capture ends early"))
        play_hash_texture(p, s->context, step->presented,
                          gr_format_row_bytes(step->texture.format, step->texture.width) * step->texture.height);
}

const script replay_script = {"replay", sizeof(state), open_replay, replay_frame, close_context, true};

enum { SIDE = 16 };

static void open_files(play *p) {
    state *s = p->state;
    CALL(gr_context_create, &(gr_context_desc){.threads = p->threads, .frames_dir = p->path}, &s->context);
}

static void hash_image(play *p, const gr_image *image) {
    state *s = p->state;
    gr_hash hash;
    if (CALL(gr_image_hash, image, &hash)) play_hash(p, &hash, sizeof hash);
}

static void write_and_compare(play *p, const gr_image *image) {
    state *s = p->state;
    char path[256];
    (void)snprintf(path, sizeof path, "%s/picture.png", p->path);
    gr_image read = {0}, map = {0};
    gr_diff diff;
    if (CALL(gr_image_write_png, image, path) && CALL(gr_image_read, path, &read)) {
        hash_image(p, &read);
        if (CALL(gr_image_diff, image, &read, NULL, &diff)) play_check(p, diff.passed, "the file differs");
        if (CALL(gr_image_heat_map, image, &read, NULL, &map)) hash_image(p, &map);
    }
    gr_image_free(&read);
    gr_image_free(&map);
}

static void bless_and_check(play *p, const gr_image *image) {
    state *s = p->state;
    gr_goldens *goldens;
    if (!CALL(gr_goldens_open, p->path, &goldens)) return;
    bool blessed = CALL(gr_goldens_bless, goldens, "golden", image, NULL) && CALL(gr_goldens_commit, goldens);
    gr_goldens_close(goldens);
    if (blessed) play_check(p, gr_golden_check(p->path, "golden", image, &s->error), s->error.message);
}

static void files_frame(play *p, uint32_t number) {
    state *s = p->state;
    uint16_t texels[SIDE * SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++) texels[i] = (uint16_t)play_bits(number + i);
    gr_image image = {SIDE, SIDE, GR_FORMAT_B5G6R5, .pixels = texels};
    write_and_compare(p, &image);
    bless_and_check(p, &image);

    gr_texture texture;
    gr_texture_desc desc = {.width = SIDE, .height = SIDE};
    if (!play_call(p, gr_texture_create(s->context, &desc, &texture), s->context)) return;
    play_call(p, gr_present(s->context, texture), s->context);
    play_call(p, gr_finish(s->context), s->context);
    play_call(p, gr_texture_destroy(s->context, texture), s->context);
}

const script files_script = {"files", sizeof(state), open_files, files_frame, close_context};
