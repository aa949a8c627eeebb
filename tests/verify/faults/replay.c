#include "replay.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

_Noreturn void die(const char *what, const char *why) {
    (void)fprintf(stderr, "%s: %s\n", what, why);
    exit(2);
}

static void need(gr_context *context, gr_status status) {
    if (status != GR_OK) die("replay", gr_context_message(context));
}

gr_image replay_picture(gr_context *context, const char *path, injection *in) {
    gr_replay *replay = NULL;
    gr_step *step = NULL;
    gr_status status = GR_OK;
    need(context, gr_replay_open(context, path, &replay));
    for (uint64_t index = 0; status == GR_OK && (!step || step->kind != GR_STEP_PRESENT); index++) {
        need(context, gr_replay_next(replay, &step));
        if (step->kind == GR_STEP_END) die(path, "it has no frame");
        if (!in || inject(in, context, index, step)) status = gr_replay_run(replay);
    }
    gr_image rgba = {0};
    if (status != GR_ERR_UNSUPPORTED) {
        need(context, status);
        gr_image frame = {.width = step->texture.width, .height = step->texture.height, .format = step->texture.format};
        frame.pixels = calloc(frame.height, gr_format_row_bytes(frame.format, frame.width));
        need(context, gr_texture_read(context, &(gr_region){.texture = step->presented}, frame.pixels, (gr_pitch){0}));
        if (gr_image_to_rgba8(&frame, &rgba, NULL) != GR_OK) die(path, "its frame cannot be converted");
        free(frame.pixels);
    }
    gr_replay_close(replay);
    return rgba;
}

/* Its depth, or infinity if it will not do. */
static float depth_if_small(const gr_draw_desc *draw, const gr_clip_vertex corners[3]) {
    float x[3], y[3], depth = 0;
    for (int i = 0; i < 3; i++) {
        const float *p = corners[i].position;
        if (!(fabsf(p[0]) < p[3] && fabsf(p[1]) < p[3])) return INFINITY;
        x[i] = p[0] / p[3] * draw->viewport.width / 2, y[i] = p[1] / p[3] * draw->viewport.height / 2;
        depth += p[2] / p[3];
    }
    float area = fabsf((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 2;
    return area >= 2 && area <= 16 ? depth : INFINITY;
}

uint32_t find_small_triangle(gr_context *cpu, const char *path, uint32_t draw) {
    gr_replay *replay = NULL;
    gr_step *step = NULL;
    need(cpu, gr_replay_open(cpu, path, &replay));
    do {
        need(cpu, gr_replay_next(replay, &step));
        if (step->kind == GR_STEP_END) die(path, "it has no such draw");
        need(cpu, gr_replay_run(replay));
    } while (step->kind != GR_STEP_DRAW || step->draw_index != draw);
    gr_clip_vertex *vertices = calloc(step->draw.count, sizeof *vertices);
    if (!vertices) die(path, "out of memory");
    need(cpu, gr_clip_vertices(cpu, &step->draw, 0, 0, step->draw.count, vertices));
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i + 3 <= step->draw.count; i += 3) {
        float depth = depth_if_small(&step->draw, &vertices[i]);
        if (depth < least) least = depth, nearest = i / 3;
    }
    if (isinf(least)) die(path, "the draw has no small triangle");
    free(vertices);
    gr_replay_close(replay);
    return nearest;
}
