#include "measure.h"

#include "runner.h"
#include "support.h"

#include <goldrast/image.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP_FRAMES = 2, MAX_FIRST_FRAMES = 7 };

static void compare(const picture *a, const picture *b, measurement *m) {
    size_t count = (size_t)a->width * a->height, sum = 0, far = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_far = false;
        for (size_t c = 4 * i; c < 4 * i + 4; c++) {
            int difference = abs(a->pixels[c] - b->pixels[c]);
            sum += (size_t)difference;
            is_far |= difference > FAR_DIFFERENCE;
        }
        far += is_far;
    }
    m->mean_difference = (double)sum / (4 * (double)count);
    m->far_share = (double)far / (double)count;
}

static void write_picture(const runner *r, const char *folder, gr_format format) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s-%s.png", folder, r->recipe->name, r->renderer->name);
    gr_image image = {r->picture->width, r->picture->height, format, 0, r->picture->pixels};
    gr_error error;
    if (gr_image_write_png(&image, path, &error) != GR_OK) die("%s", error.message);
}

/* The life of one process for each renderer. They take turns frame by frame, so that a change in the machine's speed
 * touches both. Their times go to `times[renderer][first]` and on. */
static void run_round(const scene_recipe *recipe, const settings *s, uint32_t first, uint32_t count,
                      double *const times[MAX_RENDERERS], measurement *m) {
    runner runners[MAX_RENDERERS];
    uint32_t n = s->renderer_count, warm_up = recipe->first_frame ? 0 : WARM_UP_FRAMES;
    for (uint32_t i = 0; i < n; i++) {
        runners[i] =
            (runner){.renderer = s->renderers[i], .recipe = recipe, .threads = s->threads, .in_process = n == 1};
        runner_start(&runners[i]);
    }
    for (uint32_t frame = first; frame < first + warm_up + count; frame++)
        for (uint32_t i = 0; i < n; i++) {
            double time = runner_frame(&runners[i], frame);
            if (frame >= first + warm_up) times[i][frame - warm_up] = time;
        }
    for (uint32_t i = 0; i < n; i++) {
        m->timings[i].peak_mib = fmax(m->timings[i].peak_mib, runner_stop(&runners[i]));
        memcpy(m->timings[i].description, runners[i].picture->description, DESCRIPTION_SIZE);
    }
    if (n == 2) compare(runners[0].picture, runners[1].picture, m);
    for (uint32_t i = 0; i < n; i++) {
        if (s->picture_folder) write_picture(&runners[i], s->picture_folder, GR_FORMAT_BGRX8);
        runner_release(&runners[i]);
    }
}

void record(const scene_recipe *recipe, const settings *s) {
    char capture[4096];
    (void)snprintf(capture, sizeof capture, "%s/%s.grc", s->picture_folder, recipe->name);
    setenv("GOLDRAST_CAPTURE", capture, 1);
    for (uint32_t i = 0; i < s->renderer_count; i++) {
        runner r = {.renderer = s->renderers[i], .recipe = recipe, .threads = s->threads};
        runner_start(&r);
        runner_frame(&r, 0);
        runner_stop(&r);
        write_picture(&r, s->picture_folder, GR_FORMAT_BGRA8);
        printf("%s: %s\n", recipe->name, r.picture->description);
        runner_release(&r);
    }
}

measurement measure(const scene_recipe *recipe, const settings *s) {
    uint32_t count = s->frames;
    if (recipe->first_frame) count = s->renderer_count == 1 ? 1 : count < MAX_FIRST_FRAMES ? count : MAX_FIRST_FRAMES;
    double *times[MAX_RENDERERS];
    for (uint32_t i = 0; i < MAX_RENDERERS; i++) times[i] = allocate(count, sizeof(double));

    measurement m = {0};
    uint32_t per_round = recipe->first_frame ? 1 : count;
    for (uint32_t first = 0; first < count; first += per_round) run_round(recipe, s, first, per_round, times, &m);

    for (uint32_t i = 0; i < MAX_RENDERERS; i++) {
        m.timings[i].median_ms = median(times[i], count);
        m.timings[i].best_ms = times[i][0];
        free(times[i]);
    }
    return m;
}
