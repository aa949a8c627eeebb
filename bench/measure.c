#include "measure.h"

#include "support.h"

#include <goldrast/image.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WARM_UP_FRAMES = 2, MAX_FIRST_FRAMES = 7 };

/* Wine's own Direct3D keeps a thread spinning after a frame, which would slow the next entrant. */
enum { WINED3D_REST_MICROSECONDS = 200000 };

static void compare(const picture *a, const picture *b, timing *m) {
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
    (void)snprintf(path, sizeof path, "%s/%s-%s.png", folder, r->recipe->name, r->entrant.name);
    gr_image image = {r->picture->width, r->picture->height, format, 0, r->picture->pixels};
    gr_error error;
    if (gr_image_write_png(&image, path, &error) != GR_OK) die("%s", error.message);
}

/* The life of one process for each entrant. They take turns frame by frame, so that a change in the machine's speed
 * touches all. Their times go to `times[entrant][first]` and on. */
static void run_round(const scene_recipe *recipe, const contest *c, uint32_t first, uint32_t count,
                      double *const times[MAX_ENTRANTS], measurement *m) {
    runner runners[MAX_ENTRANTS];
    uint32_t n = c->count, warm_up = recipe->first_frame ? 0 : WARM_UP_FRAMES;
    for (uint32_t i = 0; i < n; i++) {
        runners[i] = (runner){.entrant = c->entrants[i], .recipe = recipe, .in_process = n == 1};
        runner_start(&runners[i]);
    }
    for (uint32_t frame = first; frame < first + warm_up + count; frame++)
        for (uint32_t i = 0; i < n; i++) {
            double time = runner_frame(&runners[i], frame);
            if (frame >= first + warm_up) times[i][frame - warm_up] = time;
            if (c->entrants[i].wined3d) usleep(WINED3D_REST_MICROSECONDS);
        }
    for (uint32_t i = 0; i < n; i++) runner_stop(&runners[i]);
    for (uint32_t i = 0; i < n; i++) {
        const runner *r = &runners[i];
        timing *t = &m->timings[i];
        t->peak_mib = fmax(t->peak_mib, r->picture->peak_mib);
        memcpy(t->description, r->picture->description, DESCRIPTION_SIZE);
        if (i && !r->entrant.workload.more_draws && !r->entrant.workload.more_pixels)
            compare(runners[0].picture, r->picture, t);
        if (c->picture_folder) write_picture(r, c->picture_folder, GR_FORMAT_BGRX8);
    }
    for (uint32_t i = 0; i < n; i++) runner_release(&runners[i]);
}

void record(const scene_recipe *recipe, const contest *c) {
    char capture[4096];
    (void)snprintf(capture, sizeof capture, "%s/%s.grc", c->picture_folder, recipe->name);
    setenv("GOLDRAST_CAPTURE", capture, 1);
    for (uint32_t i = 0; i < c->count; i++) {
        runner r = {.entrant = c->entrants[i], .recipe = recipe};
        runner_start(&r);
        runner_frame(&r, 0);
        runner_stop(&r);
        write_picture(&r, c->picture_folder, GR_FORMAT_BGRA8);
        printf("%s: %s\n", recipe->name, r.picture->description);
        runner_release(&r);
    }
}

measurement measure(const scene_recipe *recipe, const contest *c) {
    uint32_t count = c->frames;
    if (recipe->first_frame) count = c->count == 1 ? 1 : count < MAX_FIRST_FRAMES ? count : MAX_FIRST_FRAMES;
    double *times[MAX_ENTRANTS];
    for (uint32_t i = 0; i < MAX_ENTRANTS; i++) times[i] = allocate(count, sizeof(double));

    measurement m = {0};
    uint32_t per_round = recipe->first_frame ? 1 : count;
    for (uint32_t first = 0; first < count; first += per_round) run_round(recipe, c, first, per_round, times, &m);

    for (uint32_t i = 0; i < MAX_ENTRANTS; i++) {
        m.timings[i].median_ms = median(times[i], count);
        m.timings[i].best_ms = times[i][0];
        free(times[i]);
    }
    return m;
}

/* The renderers round filter weights, levels of detail and blends differently, and disagree on a few edge pixels.
 * Leaving out the mip levels, for one, puts over 0.7% of the pixels of the spheres far off. */
static const double MAX_MEAN_DIFFERENCE = 1.0, MAX_FAR_SHARE = 0.002;

bool report(const scene_recipe *recipe, const contest *c, const measurement *m) {
    bool all_agree = true;
    for (uint32_t i = 0; i < c->count; i++) {
        const entrant *e = &c->entrants[i];
        const timing *t = &m->timings[i];
        bool is_peer = e->opengl || e->wined3d;
        bool agrees = is_peer ? t->mean_difference <= MAX_MEAN_DIFFERENCE && t->far_share <= MAX_FAR_SHARE
                              : t->mean_difference == 0;
        printf("%-14s %-14s %7u %9.2f %9.2f %9.1f", i ? "" : recipe->name, e->name, e->threads, t->median_ms,
               t->best_ms, t->peak_mib);
        if (i) printf(" %8.2f", t->median_ms / m->timings[0].median_ms);
        if (i && (is_peer || !agrees)) printf(" %10.3f %7.3f%%", t->mean_difference, 100 * t->far_share);
        puts(agrees ? "" : "  PICTURES DIFFER");
        all_agree &= agrees;
    }
    return all_agree;
}

void report_heading(void) {
    printf("%-14s %-14s %7s %9s %9s %9s %8s %10s %8s\n", "scene", "renderer", "threads", "median ms", "best ms",
           "peak MiB", "ratio", "mean diff", "far off");
}
