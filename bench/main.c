/* The benchmark's options. */
#include "support.h"
#include "targets.h"

#include "base/pool.h"

#include <errno.h>
#include <getopt.h>
#include <goldrast/base.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const row_names[ROW_COUNT] = {
    [ROW_STEADY] = "steady", [ROW_AVX2] = "avx2",     [ROW_FIRST] = "first",   [ROW_WINE] = "wine",
    [ROW_CORES] = "cores",   [ROW_MEMORY] = "memory", [ROW_GROWTH] = "growth", [ROW_TINY] = "tiny"};

typedef struct options {
    settings settings;
    const char *only;
    bool records;
} options;

static void print_usage(void) {
    puts("usage: bench [OPTION]... [SCENE]...\n"
         "Times goldrast and llvmpipe from clear to read-back, checks that their pictures agree, and prints\n"
         "which targets are met.\n\n"
         "  --rows LIST     the targets to measure (default: steady,avx2,first,wine,cores,memory,growth,tiny)\n"
         "  --mesa DIR      also time the llvmpipe of this conda prefix; the faster one is the peer\n"
         "  --wine DIR      run DIR/bench.exe under wine, on DIR/d3d9.dll and on Wine's own; needs an X display\n"
         "  --no-wine WHY   what the table gives as the reason for having no --wine\n"
         "  --frames N      timed frames of each scene (default 11)\n"
         "  --threads N     threads of each renderer (default: the usable cores); the cores row needs 16\n"
         "  --only NAME     run goldrast, llvmpipe, mesa or device (OpenGL on EGL's first) alone, in this\n"
         "                  process; peak memory and the first frame then hold only for the first scene run\n"
         "  --pictures DIR  write each scene's last frame there as PNG\n"
         "  --record DIR    time nothing; write each scene's first frame there as PNG, and goldrast's capture\n\n"
         "A ratio is a line's time over that of its scene's first line. GOLDRAST_ISA chooses goldrast's\n"
         "instruction set. Exit status: 0 the pictures agree, 1 they do not, 2 error.\n\nScenes (default: all):");
    for (size_t i = 0; i < scene_recipe_count; i++)
        printf("  %-14s %s\n", scene_recipes[i].name, scene_recipes[i].summary);
}

static uint32_t parse_count(const char *option, const char *text, uint32_t limit) {
    char *end = NULL;
    unsigned long value = strtoul(text, &end, 10);
    if (*end || value < 1 || value > limit) die("--%s is \"%s\"; use 1 to %u", option, text, limit);
    return (uint32_t)value;
}

static uint32_t find_row(const char *name) {
    for (uint32_t i = 0; i < ROW_COUNT; i++)
        if (strcmp(row_names[i], name) == 0) return i;
    die("there is no row \"%s\"; --help lists them", name);
}

static uint32_t parse_rows(char *list) {
    uint32_t rows = 0;
    while (list) rows |= 1u << find_row(strsep(&list, ","));
    return rows;
}

static const char *absolute_folder(const char *option, const char *path, char absolute[PATH_MAX]) {
    if (!realpath(path, absolute)) die("--%s is \"%s\": %s", option, path, strerror(errno));
    return absolute;
}

static options parse_options(int argc, char **argv) {
    static const struct option known[] = {{"frames", 1, NULL, 'f'},
                                          {"threads", 1, NULL, 't'},
                                          {"only", 1, NULL, 'o'},
                                          {"pictures", 1, NULL, 'p'},
                                          {"record", 1, NULL, 'r'},
                                          {"rows", 1, NULL, 'w'},
                                          {"mesa", 1, NULL, 'm'},
                                          {"wine", 1, NULL, 'W'},
                                          {"no-wine", 1, NULL, 'N'},
                                          {"help", 0, NULL, 'h'},
                                          {0}};
    static char mesa[PATH_MAX], wine[PATH_MAX];
    options o = {
        .settings = {.without_wine = "no --wine", .rows = UINT32_MAX, .frames = 11, .threads = gr_usable_cores()}};
    settings *s = &o.settings;
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 'f': s->frames = parse_count("frames", optarg, MAX_FRAMES); break;
        case 't': s->threads = parse_count("threads", optarg, GR_MAX_THREADS); break;
        case 'w': s->rows = parse_rows(optarg); break;
        case 'm': s->mesa = absolute_folder("mesa", optarg, mesa); break;
        case 'W': s->wine = absolute_folder("wine", optarg, wine); break;
        case 'N': s->without_wine = optarg; break;
        case 'o': o.only = optarg; break;
        case 'p': s->picture_folder = optarg; break;
        case 'r':
            s->picture_folder = optarg;
            o.records = true;
            break;
        case 'h': print_usage(); exit(0);
        default: die("--help lists the options");
        }
    }
    s->scenes = optind == argc ? UINT64_MAX : 0;
    for (int i = optind; i < argc; i++) s->scenes |= (uint64_t)1 << find_scene(argv[i]);
    return o;
}

static contest choose_entrants(const settings *s, const char *only) {
    contest c = {.frames = s->frames, .picture_folder = s->picture_folder};
    enter(&c, (entrant){.name = "goldrast", .threads = s->threads});
    enter_peers(&c, s, s->threads);
    if (!only) return c;
    enter(&c, (entrant){.name = "device", .threads = s->threads, .opengl = true, .driver = {.device = true}});
    for (uint32_t i = 0; i < c.count; i++)
        if (strcmp(c.entrants[i].name, only) == 0) return (contest){{c.entrants[i]}, 1, c.frames, c.picture_folder};
    die("there is no renderer \"%s\"; use goldrast, llvmpipe, device, or mesa with --mesa", only);
}

int main(int argc, char **argv) {
    options o = parse_options(argc, argv);
    settings *s = &o.settings;
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    s->without_system_mesa = s->mesa && !o.only && !opengl_works((opengl_driver){0});
    if (s->without_system_mesa) puts("The system has no llvmpipe, so the only peer is that of --mesa.");
    if (s->picture_folder && mkdir(s->picture_folder, 0777) != 0 && errno != EEXIST)
        die("cannot make %s: %s", s->picture_folder, strerror(errno));
    if (!o.only && !o.records) return measure_targets(s) ? 0 : 1;

    contest c = choose_entrants(s, o.only);
    if (!o.records) report_heading();
    for (size_t i = 0; i < scene_recipe_count; i++) {
        if (!(s->scenes >> i & 1)) continue;
        if (o.records) {
            record(&scene_recipes[i], &c);
        } else {
            measurement m = measure(&scene_recipes[i], &c);
            report(&scene_recipes[i], &c, &m);
        }
    }
    return 0;
}
