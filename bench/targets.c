#include "targets.h"

#include "support.h"

#include "base/pool.h"

#include <goldrast/base.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MANY_CORES = 16, TINY_CYCLES = 1000, SLOW_FRAMES = 3 };

/* Equal work does not take equal time, so "no slower" leaves this much room. */
static const double NOISE = 1.05;

/* One ratio for each scene. */
typedef struct ratios {
    uint32_t count;
    double log_sum, least, most;
    const char *least_scene, *most_scene;
} ratios;

static const struct growth {
    const char *scene, *target;
    bool pixels;
} growths[] = {{"triangles", "10 times the triangles", false},
               {"draws", "10 times the draws", false},
               {"layers", "10 times the pixels", true}};

typedef struct figures {
    ratios steady, avx2, first, wine, wined3d, memory, scaling, lead_at_two, lead_at_many, growth[COUNT_OF(growths)],
        tiny;
    char renderers[MAX_ENTRANTS][DESCRIPTION_SIZE + 20];
    bool pictures_differ;
} figures;

static void add(ratios *r, const scene_recipe *recipe, double ratio) {
    if (!r->count || ratio < r->least) {
        r->least = ratio;
        r->least_scene = recipe->name;
    }
    if (!r->count || ratio > r->most) {
        r->most = ratio;
        r->most_scene = recipe->name;
    }
    r->log_sum += log(ratio);
    r->count++;
}

static double mean(const ratios *r) { return r->count ? exp(r->log_sum / r->count) : 0; }

static bool wants(const settings *s, row r) { return s->rows >> r & 1; }

void enter_peers(contest *c, const settings *s, uint32_t threads) {
    if (!s->without_system_mesa) enter(c, (entrant){.name = "llvmpipe", .threads = threads, .opengl = true});
    if (s->mesa) enter(c, (entrant){.name = "mesa", .threads = threads, .opengl = true, .driver = {.mesa = s->mesa}});
}

/* The least time and the least memory of the peers with that many threads. */
static timing best_peer(const contest *c, const measurement *m, uint32_t threads) {
    timing best = {.median_ms = HUGE_VAL, .peak_mib = HUGE_VAL};
    for (uint32_t i = 0; i < c->count; i++) {
        if (!c->entrants[i].opengl || c->entrants[i].threads != threads) continue;
        best.median_ms = fmin(best.median_ms, m->timings[i].median_ms);
        best.peak_mib = fmin(best.peak_mib, m->timings[i].peak_mib);
    }
    return best;
}

static measurement run(const scene_recipe *recipe, const contest *c, figures *f) {
    measurement m = measure(recipe, c);
    f->pictures_differ |= !report(recipe, c, &m);
    return m;
}

static entrant goldrast(uint32_t threads) { return (entrant){.name = "goldrast", .threads = threads}; }

static uint32_t slow_frames(const settings *s) { return s->frames < SLOW_FRAMES ? s->frames : SLOW_FRAMES; }

static void measure_against_peers(const settings *s, const scene_recipe *recipe, figures *f) {
    bool timed = wants(s, recipe->first_frame ? ROW_FIRST : ROW_STEADY);
    bool avx2 = wants(s, ROW_AVX2) && !recipe->first_frame && gr_isa_available(GR_ISA_AVX2);
    if (!timed && !avx2 && !wants(s, ROW_MEMORY)) return;
    contest c = {.frames = s->frames, .picture_folder = s->picture_folder};
    enter(&c, goldrast(s->threads));
    enter_peers(&c, s, s->threads);
    if (avx2) enter(&c, (entrant){.name = "goldrast-avx2", .threads = s->threads, .isa = "avx2"});
    measurement m = run(recipe, &c, f);
    timing peer = best_peer(&c, &m, s->threads);
    if (timed) add(recipe->first_frame ? &f->first : &f->steady, recipe, peer.median_ms / m.timings[0].median_ms);
    if (avx2) add(&f->avx2, recipe, peer.median_ms / m.timings[c.count - 1].median_ms);
    if (wants(s, ROW_MEMORY)) add(&f->memory, recipe, m.timings[0].peak_mib / peer.peak_mib);
    for (uint32_t i = 0; i < c.count; i++)
        if (!*f->renderers[i])
            (void)snprintf(f->renderers[i], sizeof f->renderers[i], "%s: %s", c.entrants[i].name,
                           m.timings[i].description);
}

/* The Windows program has the scenes of the common renderer. */
static void measure_wine(const settings *s, const scene_recipe *recipe, figures *f) {
    if (!s->wine || recipe->goldrast || recipe->first_frame) return;
    contest c = {{goldrast(s->threads)}, 1, s->frames, s->picture_folder};
    enter(&c, (entrant){.name = "wine-goldrast", .threads = s->threads, .wine = s->wine});
    enter(&c, (entrant){.name = "wine-wined3d", .threads = s->threads, .wine = s->wine, .wined3d = true});
    measurement m = run(recipe, &c, f);
    add(&f->wine, recipe, m.timings[1].median_ms / m.timings[0].median_ms);
    add(&f->wined3d, recipe, m.timings[2].median_ms / m.timings[1].median_ms);
}

static void measure_cores(const settings *s, const scene_recipe *recipe, figures *f) {
    contest c = {{goldrast(1), goldrast(2), goldrast(MANY_CORES)}, 3, .frames = slow_frames(s)};
    enter_peers(&c, s, 2);
    enter_peers(&c, s, MANY_CORES);
    measurement m = run(recipe, &c, f);
    double scaling = m.timings[0].median_ms / m.timings[2].median_ms;
    double at_two = best_peer(&c, &m, 2).median_ms / m.timings[1].median_ms;
    double at_many = best_peer(&c, &m, MANY_CORES).median_ms / m.timings[2].median_ms;
    printf("%-14s 16 threads over 1: %.2f; speed-up over llvmpipe: %.2f at 2 and %.2f at 16\n", recipe->name, scaling,
           at_two, at_many);
    add(&f->scaling, recipe, scaling);
    add(&f->lead_at_two, recipe, at_two);
    add(&f->lead_at_many, recipe, at_many);
}

static void measure_growth(const settings *s, const scene_recipe *recipe, figures *f) {
    for (size_t i = 0; i < COUNT_OF(growths); i++) {
        if (strcmp(growths[i].scene, recipe->name) != 0) continue;
        bool pixels = growths[i].pixels;
        entrant grown = {.name = pixels ? "10x pixels" : "10x draws",
                         .threads = s->threads,
                         .workload = {.more_draws = !pixels, .more_pixels = pixels}};
        contest c = {{goldrast(s->threads), grown}, 2, .frames = slow_frames(s)};
        measurement m = run(recipe, &c, f);
        add(&f->growth[i], recipe, m.timings[1].median_ms / m.timings[0].median_ms);
    }
}

static void measure_tiny(const settings *s, figures *f) {
    contest c = {{goldrast(1), goldrast(s->threads)}, 2, .frames = s->frames};
    c.entrants[0].workload.repeats = c.entrants[1].workload.repeats = TINY_CYCLES - 1;
    measurement m = run(&tiny_recipe, &c, f);
    add(&f->tiny, &tiny_recipe, m.timings[1].median_ms / m.timings[0].median_ms);
}

static void print_cells(const char *subject, const char *target, const char *figure, const char *verdict) {
    printf("| %-43s | %-18s | %-34s | %-3s |\n", subject, target, figure, verdict);
}

typedef enum bound { AT_LEAST, AT_MOST } bound;

/* `note` goes with the figure, or says why there is none. */
static void print_target(const char *subject, bound b, double limit, const ratios *r, double figure, const char *note) {
    char target[64], text[64] = "not measured";
    (void)snprintf(target, sizeof target, "at %s %.3g", b == AT_LEAST ? "least" : "most", limit);
    if (r->count)
        (void)snprintf(text, sizeof text, note ? "%.2f (%s)" : "%.2f", figure, note);
    else if (note)
        (void)snprintf(text, sizeof text, "not measured (%s)", note);
    bool met = b == AT_LEAST ? figure >= limit : figure <= limit;
    print_cells(subject, target, text, !r->count ? "" : met ? "yes" : "NO");
}

static void print_speed(const char *subject, const ratios *r, double mean_limit, double worst_limit) {
    char count[32];
    (void)snprintf(count, sizeof count, "%u scene%s", r->count, r->count == 1 ? "" : "s");
    print_target(subject, AT_LEAST, mean_limit, r, mean(r), r->count ? count : NULL);
    print_target("  and of the worst scene", AT_LEAST, worst_limit, r, r->least, r->least_scene);
}

static void print_wine(const settings *s, const figures *f) {
    char text[64];
    (void)snprintf(text, sizeof text, "most %.2f, %s", f->wine.most, f->wine.count ? f->wine.most_scene : "");
    print_target("64-bit DLL under Wine, time over native", AT_MOST, 1.15, &f->wine, mean(&f->wine),
                 f->wine.count ? text
                 : s->wine     ? NULL
                               : s->without_wine);
    (void)snprintf(text, sizeof text, "%.2f", mean(&f->wined3d));
    print_cells("  and its speed-up over Wine's own", "", f->wined3d.count ? text : "not measured", "");
}

static void print_cores(const settings *s, const figures *f) {
    char text[64];
    if (f->scaling.count && gr_usable_cores() >= MANY_CORES)
        (void)snprintf(text, sizeof text, "least %.2f, %s", f->scaling.least, f->scaling.least_scene);
    else
        (void)snprintf(text, sizeof text, "on %u cores", gr_usable_cores());
    print_target("16 cores over 1", AT_LEAST, 10, &f->scaling, mean(&f->scaling), wants(s, ROW_CORES) ? text : NULL);
    print_target("  and speed-up at 16 over speed-up at 2", AT_LEAST, 1, &f->scaling,
                 f->scaling.count ? mean(&f->lead_at_many) / mean(&f->lead_at_two) : 0, NULL);
}

static void print_table(const settings *s, const figures *f) {
    print_cells("", "Target", "Measured", "Met");
    puts("|---|---|---|---|");
    print_speed("steady speed-up, geometric mean", &f->steady, 3, 1.5);
    print_speed("the same with GOLDRAST_ISA=avx2", &f->avx2, 2, 1);
    print_target("first small frame, speed-up", AT_LEAST, 20, &f->first, f->first.least, NULL);
    print_wine(s, f);
    print_cores(s, f);
    print_target("peak memory over llvmpipe's, worst scene", AT_MOST, 0.5, &f->memory, f->memory.most,
                 f->memory.most_scene);
    for (size_t i = 0; i < COUNT_OF(growths); i++)
        print_target(growths[i].target, AT_MOST, 11, &f->growth[i], f->growth[i].most, NULL);
    print_target("1,000 tiny cycles, threads over one thread", AT_MOST, NOISE, &f->tiny, f->tiny.most, NULL);
}

bool measure_targets(const settings *s) {
    figures f = {0};
    report_heading();
    for (size_t i = 0; i < scene_recipe_count; i++) {
        const scene_recipe *recipe = &scene_recipes[i];
        if (!(s->scenes >> i & 1)) continue;
        measure_against_peers(s, recipe, &f);
        if (wants(s, ROW_WINE)) measure_wine(s, recipe, &f);
        if (wants(s, ROW_GROWTH)) measure_growth(s, recipe, &f);
        if (wants(s, ROW_CORES) && !recipe->first_frame && s->threads >= MANY_CORES) measure_cores(s, recipe, &f);
    }
    if (wants(s, ROW_TINY) && s->threads > 1) measure_tiny(s, &f);
    puts("");
    for (size_t i = 0; i < MAX_ENTRANTS && *f.renderers[i]; i++) puts(f.renderers[i]);
    puts("");
    print_table(s, &f);
    return !f.pictures_differ;
}
