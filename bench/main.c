/* The benchmark's options and its table. */
#include "measure.h"
#include "support.h"

#include <errno.h>
#include <getopt.h>
#include <goldrast/base.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The renderers round filter weights, levels of detail and blends differently, and disagree on a few edge pixels.
 * Leaving out the mip levels, for one, puts over 0.7% of the pixels of the spheres far off. */
static const double MAX_MEAN_DIFFERENCE = 1.0, MAX_FAR_SHARE = 0.002;

enum { RENDERER_CHOICES = 3 };
static const renderer *const renderers[RENDERER_CHOICES] = {&goldrast_renderer, &llvmpipe_renderer, &device_renderer};

static void print_usage(void) {
    puts("usage: bench [OPTION]... [SCENE]...\n"
         "Times goldrast and llvmpipe from clear to read-back, and checks that their pictures agree.\n\n"
         "  --frames N      timed frames of each scene (default 21)\n"
         "  --threads N     threads of each renderer (default: the usable cores)\n"
         "  --only NAME     run goldrast, llvmpipe or device (OpenGL on EGL's first) alone, in this process;\n"
         "                  peak memory and the first frame then hold only for the first scene run\n"
         "  --pictures DIR  write each scene's last frame there as PNG\n"
         "  --record DIR    time nothing; write each scene's first frame there as PNG, and goldrast's capture\n\n"
         "GOLDRAST_ISA chooses goldrast's instruction set. LD_LIBRARY_PATH chooses another Mesa.\n"
         "Exit status: 0 the pictures agree, 1 they do not, 2 error.\n\nScenes (default: all):");
    for (size_t i = 0; i < scene_recipe_count; i++)
        printf("  %-10s %s\n", scene_recipes[i].name, scene_recipes[i].summary);
}

static uint32_t parse_count(const char *option, const char *text, uint32_t limit) {
    char *end = NULL;
    unsigned long value = strtoul(text, &end, 10);
    if (*end || value < 1 || value > limit) die("--%s is \"%s\"; use 1 to %u", option, text, limit);
    return (uint32_t)value;
}

static const renderer *find_renderer(const char *name) {
    for (size_t i = 0; i < RENDERER_CHOICES; i++)
        if (strcmp(renderers[i]->name, name) == 0) return renderers[i];
    die("there is no renderer \"%s\"; use goldrast, llvmpipe or device", name);
}

static size_t find_scene(const char *name) {
    for (size_t i = 0; i < scene_recipe_count; i++)
        if (strcmp(scene_recipes[i].name, name) == 0) return i;
    die("there is no scene \"%s\"; --help lists them", name);
}

static uint32_t usable_cores(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (uint32_t)CPU_COUNT(&set) : 1;
}

static settings parse_options(int argc, char **argv) {
    static const struct option options[] = {{"frames", 1, NULL, 'f'},
                                            {"threads", 1, NULL, 't'},
                                            {"only", 1, NULL, 'o'},
                                            {"pictures", 1, NULL, 'p'},
                                            {"record", 1, NULL, 'r'},
                                            {"help", 0, NULL, 'h'},
                                            {0}};
    settings s = {{renderers[0], renderers[1]}, MAX_RENDERERS, .frames = 21, .threads = usable_cores()};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'f': s.frames = parse_count("frames", optarg, MAX_FRAMES); break;
        case 't': s.threads = parse_count("threads", optarg, GR_MAX_THREADS); break;
        case 'p': s.picture_folder = optarg; break;
        case 'r':
            s.picture_folder = optarg;
            s.records = true;
            break;
        case 'o':
            s.renderers[0] = find_renderer(optarg);
            s.renderer_count = 1;
            break;
        case 'h': print_usage(); exit(0);
        default: die("--help lists the options");
        }
    }
    return s;
}

static void print_heading(const settings *s, const measurement *m) {
    for (uint32_t i = 0; i < s->renderer_count; i++) puts(m->timings[i].description);
    printf("%u thread%s, %u frames; times are the median (and the best)\n\n%-10s", s->threads,
           s->threads == 1 ? "" : "s", s->frames, "scene");
    for (uint32_t i = 0; i < s->renderer_count; i++) printf(" %14s ms %9s", s->renderers[i]->name, "peak MiB");
    puts(s->renderer_count == 2 ? "  speed-up  mean diff  far off" : "");
}

static double speed_up(const measurement *m) { return m->timings[1].median_ms / m->timings[0].median_ms; }

static bool pictures_agree(const measurement *m) {
    return m->mean_difference <= MAX_MEAN_DIFFERENCE && m->far_share <= MAX_FAR_SHARE;
}

static void print_row(const char *name, const settings *s, const measurement *m) {
    printf("%-10s", name);
    for (const timing *t = m->timings; t < m->timings + s->renderer_count; t++)
        printf(" %8.2f (%6.1f) %9.1f", t->median_ms, t->best_ms, t->peak_mib);
    if (s->renderer_count == 2)
        printf(" %8.2fx %10.3f %7.3f%%%s", speed_up(m), m->mean_difference, 100 * m->far_share,
               pictures_agree(m) ? "" : "  PICTURES DIFFER");
    puts("");
    (void)fflush(stdout);
}

int main(int argc, char **argv) {
    settings s = parse_options(argc, argv);
    uint64_t chosen = optind == argc ? UINT64_MAX : 0;
    for (int i = optind; i < argc; i++) chosen |= (uint64_t)1 << find_scene(argv[i]);
    if (s.picture_folder && mkdir(s.picture_folder, 0777) != 0 && errno != EEXIST)
        die("cannot make %s: %s", s.picture_folder, strerror(errno));

    uint32_t rows = 0, steady_rows = 0;
    double log_sum = 0;
    bool agree = true;
    for (size_t i = 0; i < scene_recipe_count; i++) {
        if (!(chosen >> i & 1)) continue;
        if (s.records) {
            record(&scene_recipes[i], &s);
            continue;
        }
        measurement m = measure(&scene_recipes[i], &s);
        if (rows++ == 0) print_heading(&s, &m);
        print_row(scene_recipes[i].name, &s, &m);
        agree &= pictures_agree(&m);
        if (s.renderer_count == 1 || scene_recipes[i].first_frame) continue;
        log_sum += log(speed_up(&m));
        steady_rows++;
    }
    if (steady_rows)
        printf("\nsteady frames, geometric mean: %.2f times llvmpipe's speed\n", exp(log_sum / steady_rows));
    if (!agree)
        printf("pictures must have a mean difference of at most %g in 255, and at most %g%% of pixels over %d apart\n",
               MAX_MEAN_DIFFERENCE, 100 * MAX_FAR_SHARE, FAR_DIFFERENCE);
    return agree ? 0 : 1;
}
