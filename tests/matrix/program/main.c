/* One build's side of `make matrix`: every front end and the random scenes in one program, which prints hashes. */
#include "pictures.h"
#include "support/polygon_scene.h"
#include "support/scene.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_ERROR = 2, EXIT_NO_SUCH_ISA = 3 };

static const char USAGE[] =
    "usage: matrix-hashes SCENES POLYGON_SCENES [GOLDEN | CAPTURE.grc]...\n"
    "Prints \"HASH  NAME\" for that many random scenes of each kind, and for each golden. Run it from the top of the\n"
    "repository. GOLDRAST_THREADS and GOLDRAST_ISA choose the path.\n"
    "Exit status: 0 done, 2 error, 3 this machine or build lacks the instruction set.\n";

static const char *const hazard_names[HAZARD_COUNT] = {
    [HAZARD_NAN] = "NaN",       [HAZARD_INFINITY] = "infinity",     [HAZARD_DENORMAL] = "denormal",
    [HAZARD_HUGE] = "huge",     [HAZARD_DEGENERATE] = "degenerate", [HAZARD_FEEDBACK] = "feedback",
    [HAZARD_ATOMIC] = "atomic",
};

static bool read_count(const char *text, uint32_t *count) {
    char *end = NULL;
    *count = (uint32_t)strtoul(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

/* Agreement on scenes that lack a hazard says nothing about it, so that is an error. */
static bool print_hazards(const uint32_t hazards[HAZARD_COUNT]) {
    bool all_met = true;
    printf("# draws with hazards:");
    for (size_t i = 0; i < HAZARD_COUNT; i++) {
        printf(" %s %" PRIu32, hazard_names[i], hazards[i]);
        if (hazards[i]) continue;
        fprintf(stderr, "These scenes have no draw with the hazard \"%s\"; run more.\n", hazard_names[i]);
        all_met = false;
    }
    putchar('\n');
    return all_met;
}

static bool print_scenes(uint32_t count) {
    uint32_t hazards[HAZARD_COUNT] = {0};
    for (uint32_t number = 0; number < count; number++) {
        scene_result result = scene_run(number, &(scene_options){0});
        if (result.error.status != GR_OK) {
            fprintf(stderr, "scene %" PRIu32 ": %s\n", number, result.error.message);
            return false;
        }
        printf("%016" PRIx64 "  scene-%" PRIu32 "\n", result.hash, number);
        for (size_t i = 0; i < HAZARD_COUNT; i++) hazards[i] += result.hazards[i];
    }
    return !count || print_hazards(hazards);
}

static bool print_picture(char *name) {
    gr_error error = {.status = GR_ERR_UNSUPPORTED, .message = "this build has no front ends; give it a capture"};
    gr_status status = error.status;
    if (strstr(name, ".grc")) status = print_capture(name, &error);
#ifndef WITHOUT_FRONT_ENDS
    if (!strstr(name, ".grc")) status = print_golden(name, &error);
#endif
    if (status != GR_OK) fprintf(stderr, "%s: %s\n", name, error.message);
    return status == GR_OK;
}

int main(int argc, char **argv) {
    uint32_t scenes = 0, polygon_scenes = 0;
    if (argc < 3 || !read_count(argv[1], &scenes) || !read_count(argv[2], &polygon_scenes)) {
        fputs(USAGE, stderr);
        return EXIT_ERROR;
    }
    gr_context *context = NULL;
    gr_error error;
    gr_status status = gr_context_create(&(gr_context_desc){0}, &context, &error);
    if (status != GR_OK) {
        fprintf(stderr, "%s\n", error.message);
        return status == GR_ERR_UNSUPPORTED ? EXIT_NO_SUCH_ISA : EXIT_ERROR;
    }
    printf("# path: %s %" PRIu32 "\n", gr_isa_name(gr_context_isa(context)), gr_context_threads(context));
    for (uint32_t number = 0; number < polygon_scenes; number++)
        printf("%s  polygons-%" PRIu32 "\n", polygon_scene(context, number).text, number);
    gr_context_destroy(context);

    bool done = print_scenes(scenes);
    for (int i = 3; i < argc; i++) done &= print_picture(argv[i]);
    return done ? 0 : EXIT_ERROR;
}
