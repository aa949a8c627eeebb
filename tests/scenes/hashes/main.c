/* Prints the hash of each random scene in a range. It needs only the library, so cross builds can run it. */
#include "support/polygon_scene.h"
#include "support/scene.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: scene-hashes [--png DIR] [--trace] [--skip MASK] [--reduce] [--polygons] FIRST [COUNT]\n"
    "  --png DIR    write each scene's targets there\n"
    "  --trace      describe each step and result\n"
    "  --skip MASK  leave out the steps whose bits are set\n"
    "  --reduce     compare with the oracle; trace the fewest steps that differ, and exit with 1\n"
    "  --polygons   run the scenes of polygons instead; the other options do not apply to them\n"
    "GOLDRAST_THREADS and GOLDRAST_ISA choose the path.\n";

typedef struct job {
    const char *folder;
    uint32_t number;
} job;

static _Noreturn void fail(const char *message) {
    fputs(message, stderr);
    exit(2);
}

static uint64_t parse_number(const char *text) {
    char *end = NULL;
    uint64_t value = strtoull(text, &end, 0);
    if (end == text || *end) fail(USAGE);
    return value;
}

static void write_picture(void *user, uint32_t texture, const gr_image *image) {
    const job *j = user;
    char path[4096];
    snprintf(path, sizeof path, "%s/%" PRIu32 "-%" PRIu32 ".png", j->folder, j->number, texture);
    gr_error error;
    if (gr_image_write_png(image, path, &error) == GR_OK) return;
    fputs(error.message, stderr);
    fail("\n");
}

static bool matches_oracle(uint32_t number, scene_options options, uint64_t hash) {
    scene_options oracle = {.isa = GR_ISA_SCALAR, .threads = 1, .skipped_steps = options.skipped_steps};
    if (scene_run(number, &oracle).hash == hash) return true;
    options = (scene_options){0};
    options.skipped_steps = oracle.skipped_steps = scene_reduce(number, options, oracle);
    options.trace = oracle.trace = stdout;
    printf("differs from the oracle with --skip 0x%" PRIx64 ":\n", options.skipped_steps);
    scene_run(number, &options);
    puts("the oracle:");
    scene_run(number, &oracle);
    return false;
}

static void print_polygon_scene(uint32_t number) {
    gr_context *context = NULL;
    gr_error error;
    if (gr_context_create(&(gr_context_desc){0}, &context, &error) != GR_OK) fail(error.message);
    printf("polygons-%" PRIu32 " %s\n", number, polygon_scene(context, number).text);
    gr_context_destroy(context);
}

int main(int argc, char **argv) {
    job j = {0};
    scene_options options = {.user = &j};
    bool reduce = false, polygons = false;
    int i = 1;
    for (; i + 1 < argc && argv[i][0] == '-'; i++) {
        if (strcmp(argv[i], "--png") == 0)
            j.folder = argv[++i];
        else if (strcmp(argv[i], "--skip") == 0)
            options.skipped_steps = parse_number(argv[++i]);
        else if (strcmp(argv[i], "--trace") == 0)
            options.trace = stdout;
        else if (strcmp(argv[i], "--reduce") == 0)
            reduce = true;
        else if (strcmp(argv[i], "--polygons") == 0)
            polygons = true;
        else
            fail(USAGE);
    }
    if (i >= argc || i + 2 < argc) fail(USAGE);
    if (j.folder) options.on_picture = write_picture;
    j.number = (uint32_t)parse_number(argv[i]);

    int status = 0;
    for (uint64_t count = i + 1 < argc ? parse_number(argv[i + 1]) : 1; count--; j.number++) {
        if (polygons) {
            print_polygon_scene(j.number);
            continue;
        }
        scene_result result = scene_run(j.number, &options);
        if (result.error.status != GR_OK) {
            fprintf(stderr, "scene %" PRIu32 ": %s\n", j.number, result.error.message);
            status = 2;
            continue;
        }
        printf("%" PRIu32 " %016" PRIx64 "\n", j.number, result.hash);
        if (reduce && !matches_oracle(j.number, options, result.hash) && !status) status = 1;
        fflush(stdout);
    }
    return status;
}
