/* Seeds each fault into what a sink is given, and counts those that gr_verify catches at the right step. With a GPU
 * sink it also counts what the tightest fixed thresholds catch that pass every unfaulted capture of the folder. */
#include "core/sinks.h"
#include "replay.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEVELS = 256, REQUIRED_PERCENT = 95 };

/* For each tolerance, the share of pixels that differ by more. */
typedef struct shares {
    double over[LEVELS];
} shares;

typedef struct trial {
    gr_context *cpu, *ranges, *subject;
    const char *folder;
    shares unfaulted; /* the greatest of any capture */
    uint32_t tried, refused, right, caught_by_share[LEVELS];
} trial;

static shares compare(const gr_image *a, const gr_image *b) {
    shares s = {{0}};
    size_t count = (size_t)a->width * a->height, at_level[LEVELS] = {0}, over = 0;
    const uint8_t *from = a->pixels, *to = b->pixels;
    for (size_t i = 0; i < count; i++) {
        int most = 0;
        for (size_t c = 4 * i; c < 4 * i + 4; c++)
            if (abs(from[c] - to[c]) > most) most = abs(from[c] - to[c]);
        at_level[most]++;
    }
    for (int level = LEVELS; level--; over += at_level[level]) s.over[level] = (double)over / (double)count;
    return s;
}

static void measure_unfaulted(trial *t) {
    char pattern[4096];
    glob_t found;
    (void)snprintf(pattern, sizeof pattern, "%s/*.grc", t->folder);
    if (glob(pattern, 0, NULL, &found) != 0) die(t->folder, "it has no capture");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        gr_image reference = replay_picture(t->cpu, found.gl_pathv[i], NULL);
        gr_image actual = replay_picture(t->subject, found.gl_pathv[i], NULL);
        shares s = actual.pixels ? compare(&reference, &actual) : (shares){{0}};
        for (int level = 0; level < LEVELS; level++)
            if (s.over[level] > t->unfaulted.over[level]) t->unfaulted.over[level] = s.over[level];
        gr_image_free(&reference);
        gr_image_free(&actual);
    }
    globfree(&found);
}

static void try_seed(trial *t, const seed *s) {
    static injection in;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.grc", t->folder, s->scene);
    in = (injection){.seed = s};
    if (s->fault == &missing_triangle) in.triangle = find_small_triangle(t->cpu, path, (uint32_t)s->at);
    gr_verify_desc desc = {
        .path = path, .ranges = t->ranges, .subject = t->subject, .wants_images = true, .alter = inject, .user = &in};
    gr_verification r;
    gr_error error;
    if (gr_verify(&desc, &r, &error) != GR_OK && !r.refused) die(s->fault->name, error.message);
    if (!r.refused && (in.failed || !in.first_step)) die(path, "the fault does not fit this capture");
    bool right = r.first.kind == s->fault->kind && r.first.index >= in.first_step && r.first.index <= in.last_step;
    t->tried += !r.refused;
    t->refused += r.refused;
    t->right += right;
    printf("%-9s  %-24s %-21s %3d  %6" PRIu64 " wrong in the picture, %6" PRIu64 " outside it\n",
           r.refused  ? "REFUSED"
           : r.passed ? "MISSED"
           : right    ? "caught"
                      : "MISPLACED",
           s->fault->name, s->scene, s->at, r.picture.wrong, r.other_wrong);
    shares found = r.refused ? (shares){{0}} : compare(&r.reference, &r.actual);
    for (int level = 0; level < LEVELS; level++)
        t->caught_by_share[level] += found.over[level] > t->unfaulted.over[level];
    gr_verification_free(&r);
}

static void print_thresholds(const trial *t) {
    int tightest = 0, best = 0;
    while (t->unfaulted.over[tightest] > 0) tightest++;
    for (int level = 0; level < LEVELS; level++)
        if (t->caught_by_share[level] > t->caught_by_share[best]) best = level;
    printf("The tightest limit on every pixel is %d levels, and catches %" PRIu32 ".\n", tightest,
           t->caught_by_share[tightest]);
    printf("The best limit on a share, with hindsight, is %.3f%% of pixels over %d levels, and catches %" PRIu32 ".\n",
           100 * t->unfaulted.over[best], best, t->caught_by_share[best]);
}

static gr_context *open_context(gr_sink_kind sink) {
    gr_context *context = NULL;
    gr_error error;
    if (gr_context_create(&(gr_context_desc){.sink = sink}, &context, &error) != GR_OK) die("context", error.message);
    return context;
}

int main(int argc, char **argv) {
    gr_sink_kind sink;
    gr_error error;
    if (argc != 3 && argc != 4)
        die("usage", "seeded-faults SINK FOLDER [SCENE], where the folder has the goldens' captures");
    if (gr_sink_parse("SINK", argv[1], &sink, &error) != GR_OK) die("usage", error.message);
    trial t = {open_context(GR_SINK_CPU), open_context(GR_SINK_RANGE), open_context(sink), .folder = argv[2]};
    bool has_thresholds = sink != GR_SINK_CPU && argc == 3;
    if (has_thresholds) measure_unfaulted(&t);
    for (size_t i = 0; i < seed_count; i++)
        if (argc == 3 || strcmp(argv[3], seeds[i].scene) == 0) try_seed(&t, &seeds[i]);
    printf("%" PRIu32 " of %" PRIu32 " faults are caught at the right step, on %s.\n", t.right, t.tried,
           gr_context_device(t.subject));
    if (t.refused) printf("%" PRIu32 " more could not be tried, as the sink refuses the scene.\n", t.refused);
    if (has_thresholds) print_thresholds(&t);
    gr_context_destroy(t.cpu);
    gr_context_destroy(t.ranges);
    gr_context_destroy(t.subject);
    return t.tried && 100 * t.right >= REQUIRED_PERCENT * t.tried ? 0 : 1;
}
