#include "player.h"

#include "assets.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

static void grow(scene *s, const workload *w) {
    if (w->more_draws) {
        free(s->draws);
        s->draw_count *= GROWTH;
        s->draws = allocate(s->draw_count, sizeof *s->draws);
    }
    if (w->more_pixels) {
        s->width = (uint32_t)lround(s->width * sqrt(GROWTH));
        s->height = (uint32_t)lround(s->height * sqrt(GROWTH));
    }
}

static void prepare(player *p) {
    p->recipe->build(&p->scene);
    grow(&p->scene, &p->workload);
    size_t pixels = (size_t)p->scene.width * p->scene.height;
    if (pixels > MAX_PICTURE_PIXELS) die("scene %s has over %d pixels", p->recipe->name, MAX_PICTURE_PIXELS);
    p->picture->width = p->scene.width;
    p->picture->height = p->scene.height;
}

static double time_frame(player *p, uint32_t frame) {
    if (!p->opened) prepare(p);
    p->scene.frame = frame;
    if (p->recipe->animate) p->recipe->animate(&p->scene, frame);
    double start = now_ms();
    if (!p->opened) {
        p->opened = p->renderer->open(&p->scene, p->threads, p->picture->description);
        scene_free_assets(&p->scene);
    }
    p->renderer->frame(p->opened, &p->scene, p->picture->pixels);
    return now_ms() - start;
}

double player_frame(player *p, uint32_t frame) {
    uint32_t count = p->workload.repeats + 1;
    double time = 0;
    for (uint32_t i = 0; i < count; i++) time += time_frame(p, frame * count + i);
    return time;
}

void player_close(player *p) {
    p->picture->peak_mib = peak_resident_mib();
    if (p->opened) p->renderer->close(p->opened);
    free(p->scene.draws);
}

void player_serve(player *p, int input, int output) {
    uint32_t frame = 0;
    while (read_all(input, &frame, sizeof frame) && frame != END_OF_FRAMES) {
        double time = player_frame(p, frame);
        if (!write_all(output, &time, sizeof time)) break;
    }
    player_close(p);
}
