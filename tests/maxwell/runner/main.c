/* Runs a folder of Maxwell shader cases through NVN, and compares the results with the answers beside them. */
#include "run.h"

#include <errno.h>
#include <fnmatch.h>
#include <goldrast/compare.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char usage[] =
    "Usage: maxwell-cases DIR --out OUT [--nvn] [--only PATTERN]...\n"
    "Runs the cases of DIR/cases.tsv, and writes OUT/NAME.png for a draw or OUT/NAME.bin for a dispatch.\n"
    "  --nvn           repackage each DKSH file in NVN's blobs and binding slots\n"
    "  --only PATTERN  run the cases whose names start with this shell pattern, such as 23 or '*tex'\n"
    "Each case gets a line: pass, FAIL, ERROR or ran (it has no expected file), its name, its hash and its distance.\n"
    "Exit status: 0 no case failed, 1 some did, 2 bad arguments or cases.tsv.\n";

typedef struct options {
    const char *folder, *out;
    bool nvn;
    char **patterns;
    int pattern_count;
} options;

typedef struct outcome {
    bool compared, matches;
    gr_hash hash;
    char distance[128];
} outcome;

/* The patterns are gathered at the start of `argv`. */
static bool read_options(int argc, char **argv, options *o) {
    *o = (options){.patterns = argv};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--nvn") == 0)
            o->nvn = true;
        else if (strcmp(argv[i], "--out") == 0 && i + 1 < argc)
            o->out = argv[++i];
        else if (strcmp(argv[i], "--only") == 0 && i + 1 < argc)
            o->patterns[o->pattern_count++] = argv[++i];
        else if (argv[i][0] != '-' && !o->folder)
            o->folder = argv[i];
        else
            return false;
    }
    return o->folder && o->out;
}

static bool is_chosen(const options *o, const char *name) {
    char pattern[PATH_SIZE];
    for (int i = 0; i < o->pattern_count; i++)
        if (fnmatch(make_path(pattern, "%s*", o->patterns[i]), name, 0) == 0) return true;
    return o->pattern_count == 0;
}

static gr_status compare_picture(const gr_image *picture, const char *path, uint32_t tolerance, outcome *result,
                                 gr_error *error) {
    gr_image expected;
    gr_diff diff;
    GR_TRY(gr_image_read(path, &expected, error));
    gr_status status = gr_image_diff(picture, &expected, &(gr_diff_desc){.tolerance = tolerance}, &diff, error);
    gr_image_free(&expected);
    GR_TRY(status);
    if (diff.sizes_differ) return gr_fail(error, GR_ERR_CORRUPT, "%s is not %dx%d", path, TARGET_SIZE, TARGET_SIZE);
    result->matches = diff.passed;
    if (diff.over[0].pixels)
        (void)snprintf(result->distance, sizeof result->distance,
                       "%" PRIu64 " pixels differ, by up to %u at (%u, %u); %u allowed", diff.over[0].pixels,
                       diff.worst_pixel.difference, diff.worst_pixel.x, diff.worst_pixel.y, tolerance);
    return GR_OK;
}

static gr_status compare_words(const uint8_t *answer, const char *path, outcome *result, gr_error *error) {
    blob expected;
    GR_TRY(read_file(path, &expected, error));
    size_t wrong = 0, first = 0;
    for (size_t at = 0; expected.size == COMPUTE_ANSWER_BYTES && at < expected.size; at += 4)
        if (memcmp(answer + at, expected.bytes + at, 4) != 0 && wrong++ == 0) first = at;
    free(expected.bytes);
    if (expected.size != COMPUTE_ANSWER_BYTES)
        return gr_fail(error, GR_ERR_CORRUPT, "%s has %zu bytes, not %d", path, expected.size, COMPUTE_ANSWER_BYTES);
    result->matches = wrong == 0;
    if (wrong)
        (void)snprintf(result->distance, sizeof result->distance, "%zu words differ, from byte %zu", wrong, first);
    return GR_OK;
}

/* A dispatch's answer is hashed as a picture of one row of bytes. A case that cannot run leaves no older result. */
static gr_status run_case(const options *o, const shader_case *what, outcome *result, gr_error *error) {
    static uint8_t answer[PICTURE_BYTES];
    char path[PATH_SIZE];
    const char *extension = what->compute ? "bin" : "png";
    gr_image image = what->compute ? (gr_image){COMPUTE_ANSWER_BYTES, 1, GR_FORMAT_R8, 0, answer}
                                   : (gr_image){TARGET_SIZE, TARGET_SIZE, GR_FORMAT_RGBA8, 0, answer};
    (void)remove(make_path(path, "%s/%s.%s", o->out, what->name, extension));
    GR_TRY(case_run(o->folder, what, o->nvn, answer, error));
    GR_TRY(gr_image_hash(&image, &result->hash, error));
    GR_TRY(what->compute ? write_file(path, answer, COMPUTE_ANSWER_BYTES, error)
                         : gr_image_write_png(&image, path, error));
    result->compared = file_exists(make_path(path, "%s/cases/%s.expected.%s", o->folder, what->name, extension));
    if (!result->compared) return GR_OK;
    return what->compute ? compare_words(answer, path, result, error)
                         : compare_picture(&image, path, what->tolerance, result, error);
}

static int run_cases(const options *o, const case_list *list) {
    size_t passed = 0, failed = 0, unjudged = 0;
    for (const shader_case *what = list->cases; what < list->cases + list->count; what++) {
        if (!is_chosen(o, what->name)) continue;
        outcome result = {.distance = "exact"};
        gr_error error;
        if (run_case(o, what, &result, &error) != GR_OK) {
            printf("ERROR %-24s %s\n", what->name, error.message);
            failed++;
        } else if (!result.compared) {
            printf("ran   %-24s %s  no expected file\n", what->name, result.hash.text);
            unjudged++;
        } else {
            printf("%-5s %-24s %s  %s\n", result.matches ? "pass" : "FAIL", what->name, result.hash.text,
                   result.distance);
            ++*(result.matches ? &passed : &failed);
        }
        (void)fflush(stdout);
    }
    if (passed + failed + unjudged == 0) {
        (void)fprintf(stderr, "maxwell-cases: no case of %s was chosen\n", o->folder);
        return 2;
    }
    printf("%zu passed, %zu failed, %zu not compared\n", passed, failed, unjudged);
    return failed != 0;
}

static gr_status make_folders(const char *folder, gr_error *error) {
    char path[PATH_SIZE];
    make_path(path, "%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return gr_fail(error, GR_ERR_IO, "cannot make the folder %s: %s", path, strerror(errno));
        *slash = '/';
    }
    return GR_OK;
}

int main(int argc, char **argv) {
    options o;
    bool help = argc == 2 && strcmp(argv[1], "--help") == 0;
    if (help || !read_options(argc, argv, &o) || !*o.out) {
        (void)fputs(usage, help ? stdout : stderr);
        return help ? 0 : 2;
    }
    case_list list;
    gr_error error;
    int status = 2;
    if (case_list_read(o.folder, &list, &error) == GR_OK && make_folders(o.out, &error) == GR_OK)
        status = run_cases(&o, &list);
    else
        (void)fprintf(stderr, "maxwell-cases: %s\n", error.message);
    case_list_free(&list);
    return status;
}
